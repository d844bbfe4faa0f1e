//! Pattern switches. `SwitchBootstraps` gives the index of the first label, from a starting one, that the
//! selector matches: -1 for null, and the number of labels if none does.

use cortado_ir::{Block, Condition, Constant, Loadable, Value};
use cortado_model::{CallSite, Kind, Primitive, Referent, Symbol, Type};

use crate::Source;
use crate::builder::Builder;
use crate::convert::wrapper;

impl Builder {
    /// Writes a whole method, which returns what the site gives for the `arguments`.
    pub fn pattern_switch(
        &mut self,
        site: CallSite,
        labels: &[Loadable],
        is_enum: bool,
        arguments: &[Value],
        source: &dyn Source,
    ) -> Option<()> {
        let &[ty, start] = site.proto.parameters() else { return None };
        if (ty.kind, start.kind, site.proto.result.kind) != (Kind::Reference, Kind::Int, Kind::Int) {
            return None;
        }
        let (selector, start, null) = (arguments[0], arguments[1], self.null());
        self.when(Condition::Eq, selector, null, |code| code.give_int(-1));
        for (index, &label) in (0..).zip(labels) {
            let (next, number) = (self.body.add_block(), self.int(index));
            self.leave_if(Condition::Gt, start, number, next);
            match label {
                Loadable::Class(class) if class.kind == Kind::Reference => {
                    require_instance(self, selector, class, next)
                }
                Loadable::Constant(Constant::String(name)) if is_enum => {
                    require_name(self, selector, name, next)
                }
                Loadable::Constant(Constant::String(text)) => require_text(self, selector, text, next),
                Loadable::Constant(Constant::Int(wanted)) => {
                    let wanted = self.int(wanted);
                    let actual = integer(self, selector, next);
                    self.leave_if(Condition::Ne, actual, wanted, next);
                }
                _ => {
                    let (class, name) = enum_description(label, source)?;
                    require_instance(self, selector, class, next);
                    require_name(self, selector, name, next);
                }
            }
            self.give(number);
            self.block = next;
        }
        self.give_int(labels.len() as i32);
        Some(())
    }
}

fn require_instance(code: &mut Builder, selector: Value, class: Type, otherwise: Block) {
    let fits = code.instance_of(selector, class);
    code.leave_unless(fits, otherwise);
}

fn require_text(code: &mut Builder, value: Value, text: Symbol, otherwise: Block) {
    let text = code.string(text);
    let is_equal = code.call_virtual("java/lang/String", "equals", "(Ljava/lang/Object;)Z", &[text, value]);
    code.leave_unless(is_equal, otherwise);
}

/// Comparing names also serves a constant that the enum has lost since the switch was compiled.
fn require_name(code: &mut Builder, selector: Value, name: Symbol, otherwise: Block) {
    let constant = code.cast(selector, Type::object(), Type::known("java/lang/Enum"));
    let actual = code.call_virtual("java/lang/Enum", "name", "()Ljava/lang/String;", &[constant]);
    require_text(code, actual, name, otherwise);
}

/// The value of a `Number` or a `Character`.
fn integer(code: &mut Builder, selector: Value, otherwise: Block) -> Value {
    let done = code.body.add_block();
    for (class, primitive) in
        [(Type::known("java/lang/Number"), Primitive::Int), (wrapper(Primitive::Char), Primitive::Char)]
    {
        let fits = code.instance_of(selector, class);
        code.when_set(fits, |code| {
            let value = code.unwrap(selector, Type::object(), class, primitive);
            code.goto(done, &[value]);
        });
    }
    code.goto(otherwise, &[]);
    code.block = done;
    code.body.add_param(done, Kind::Int, None)
}

/// From Java 21, a qualified enum constant is labelled `EnumDesc.of(ClassDesc.of(class), name)`.
fn enum_description(label: Loadable, source: &dyn Source) -> Option<(Type, Symbol)> {
    let text = |argument| match argument {
        Loadable::Constant(Constant::String(text)) => Some(text),
        _ => None,
    };
    let [class, name] = factory_arguments(label, "java/lang/Enum$EnumDesc", source)?;
    let [class] = factory_arguments(class, "java/lang/constant/ClassDesc", source)?;
    let class: Vec<u8> = text(class)?.bytes().iter().map(|&c| if c == b'.' { b'/' } else { c }).collect();
    Some((Type::named(&class)?, text(name)?))
}

/// The arguments of a dynamic constant that calls `owner.of`.
fn factory_arguments<const N: usize>(
    constant: Loadable,
    owner: &str,
    source: &dyn Source,
) -> Option<[Loadable; N]> {
    let Loadable::Dynamic(constant) = constant else { return None };
    let (_, bootstrap) = source.dynamic_constant(constant).ok()?;
    let [Loadable::MethodHandle(handle), arguments @ ..] = &bootstrap.arguments[..] else { return None };
    let Referent::Method(factory) = handle.referent else { return None };
    arguments.try_into().ok().filter(|_| factory.owner == Type::known(owner) && factory.name.bytes() == b"of")
}
