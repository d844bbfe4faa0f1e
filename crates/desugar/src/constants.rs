//! Dynamic constants (JVMS 5.4.3.6). Each gets a class whose initializer resolves it, once, and remembers
//! the value or the error.

use cortado_ir::{Bootstrap, Catch, Condition, Constant, Element, Invoke, Loadable, Op, Value};
use cortado_model::{Access, DynamicConstant, FieldRef, Kind, MethodRef, Primitive, Referent, Symbol, Type};

use crate::builder::{Builder, PUBLIC_STATIC, method, named, proto};
use crate::convert::{class_field, is_adaptable, primitive, wrapper};
use crate::lambda::Target;
use crate::{Desugared, Source, SyntheticClass};

/// How deeply constants may be each other's arguments. It also ends a cycle.
const NESTING_LIMIT: u32 = 16;
const LOOKUP: &str = "java/lang/invoke/MethodHandles$Lookup";

type Typed = (Value, Type);

/// Where the code that resolves a constant will run.
#[derive(Clone, Copy)]
pub enum Runtime<'r> {
    Native,
    /// It checks access, so the method that resolves a constant belongs to the constant's holder, though it is
    /// listed with the new class.
    Vm {
        has_lookups: bool,
        has_handle_constants: bool,
        /// Without lookups, a bootstrap method is understood only if it may be given null.
        ignores_lookup: &'r dyn Fn(MethodRef) -> bool,
    },
}

/// The static method that gives the constant's value. Its class and those of the constants that it needs are
/// added to `result`.
pub fn constant_getter(
    constant: DynamicConstant,
    source: &dyn Source,
    runtime: Runtime,
    result: &mut Desugared,
) -> Option<MethodRef> {
    getter(constant, source, runtime, result, 0)
}

fn getter(
    constant: DynamicConstant,
    source: &dyn Source,
    runtime: Runtime,
    result: &mut Desugared,
    depth: u32,
) -> Option<MethodRef> {
    let mut class = SyntheticClass::new(constant.holder, &format!("Constant${}", constant.entry));
    if let Some(known) = result.classes.iter().find(|known| known.info.ty == class.info.ty) {
        return Some(known.methods[0].method);
    }
    let (name, bootstrap) = source.dynamic_constant(constant).ok().filter(|_| depth < NESTING_LIMIT)?;
    let value = class.add_field("value", constant.ty, Access::PRIVATE | Access::STATIC);
    let error = class.add_field("error", Type::throwable(), Access::PRIVATE | Access::STATIC);

    let (owner, resolve) = match runtime {
        Runtime::Native => (class.info.ty, "resolve".to_owned()),
        Runtime::Vm { .. } => (constant.holder, format!("$constant${}", constant.entry)),
    };
    let is_interface = owner == constant.holder && source.class(owner).is_some_and(|it| it.is_interface());
    let resolve = MethodRef::new(owner, resolve.as_str().into(), proto(&[], constant.ty), is_interface);
    let (code, _) = Builder::begin(resolve, PUBLIC_STATIC);
    let mut resolver = Resolver { code, source, runtime, result, depth };
    let resolved = resolver.resolve(constant, name, &bootstrap)?;
    let resolved = resolver.adapt(resolved, constant.ty)?;
    let mut resolve = resolver.code;
    resolve.give(resolved);

    let (mut get, _) = class.begin("get".into(), proto(&[], constant.ty), PUBLIC_STATIC);
    let (thrown, null) = (get.get_static(error), get.null());
    get.when(Condition::Ne, thrown, null, |code| code.exit(Op::Throw, &[thrown]));
    let known = get.get_static(value);
    get.give(known);

    let initializer = initializer(&class, resolve.body.method, value, error);
    Some(result.add(class.with(get).with(resolve).with(initializer)))
}

fn initializer(class: &SyntheticClass, resolve: MethodRef, value: FieldRef, error: FieldRef) -> Builder {
    let (mut code, _) =
        class.begin("<clinit>".into(), proto(&[], Type::primitive(Primitive::Void)), Access::STATIC);
    let finish = |code: &mut Builder, field, value| {
        code.emit(Op::PutStatic(field), Kind::Void, &[value]);
        code.exit(Op::Return, &[]);
    };
    let resolved = code.call(Invoke::Static, resolve, &[]);
    let (succeeded, failed) = (code.body.add_block(), code.body.add_block());
    code.exit(Op::Try(resolved), &[]);
    code.body.add_edge(code.block, succeeded, &[], Catch::Nothing);
    code.body.add_edge(code.block, failed, &[], Catch::All);
    code.block = succeeded;
    finish(&mut code, value, resolved);

    code.block = failed;
    let thrown = code.body.add_param(failed, Kind::Reference, Some(Type::throwable()));
    let is_error = code.instance_of(thrown, named("java/lang/Error"));
    code.when_set(is_error, |code| finish(code, error, thrown));
    let constructor =
        method("java/lang/BootstrapMethodError", "<init>", "(Ljava/lang/String;Ljava/lang/Throwable;)V");
    let message = code.string("bootstrap method initialization exception");
    let wrapped = code.construct(constructor, &[message, thrown]);
    finish(&mut code, error, wrapped);
    code
}

struct Resolver<'a> {
    code: Builder,
    source: &'a dyn Source,
    runtime: Runtime<'a>,
    result: &'a mut Desugared,
    depth: u32,
}

impl Resolver<'_> {
    fn resolve(&mut self, constant: DynamicConstant, name: Symbol, bootstrap: &Bootstrap) -> Option<Typed> {
        let Referent::Method(linker) = bootstrap.method.referent else { return None };
        if linker.owner != named("java/lang/invoke/ConstantBootstraps") {
            let lookup = self.lookup(constant.holder, linker)?;
            let ty = self.code.literal(Loadable::Class(constant.ty))?;
            let leading = vec![(lookup, named(LOOKUP)), (self.code.string(name), Type::string()), ty];
            return self.call(&Target::of(bootstrap.method)?, leading, &bootstrap.arguments);
        }
        let holder = match (linker.name.bytes(), &bootstrap.arguments[..]) {
            (b"nullConstant", []) => return Some((self.code.null(), Type::object())),
            (b"primitiveClass", []) => return self.code.literal(Loadable::Class(Type::parse(name.bytes())?)),
            (b"invoke", [Loadable::MethodHandle(handle), arguments @ ..]) => {
                return self.call(&Target::of(*handle)?, Vec::new(), arguments);
            }
            (b"enumConstant" | b"getStaticFinal", []) => primitive(constant.ty).map_or(constant.ty, wrapper),
            (b"getStaticFinal", [Loadable::Class(holder)]) => *holder,
            _ => return None,
        };
        let declaration = self.source.resolve_field(holder, name, constant.ty);
        declaration.filter(|found| found.access.contains(Access::STATIC | Access::FINAL))?;
        Some((self.code.get_static(FieldRef::new(holder, name, constant.ty, declaration)), constant.ty))
    }

    fn lookup(&mut self, holder: Type, linker: MethodRef) -> Option<Value> {
        match self.runtime {
            Runtime::Native => {
                let holder = self.code.class(holder);
                Some(self.code.construct(method(LOOKUP, "<init>", "(Ljava/lang/Class;)V"), &[holder]))
            }
            Runtime::Vm { ignores_lookup, .. } if ignores_lookup(linker) => Some(self.code.null()),
            Runtime::Vm { has_lookups, .. } => has_lookups.then(|| {
                self.code.call_static(
                    "java/lang/invoke/MethodHandles",
                    "lookup",
                    &format!("()L{LOOKUP};"),
                    &[],
                )
            }),
        }
    }

    fn call(&mut self, target: &Target, mut given: Vec<Typed>, arguments: &[Loadable]) -> Option<Typed> {
        let has_handles = matches!(self.runtime, Runtime::Vm { has_handle_constants: true, .. });
        for &argument in arguments {
            given.push(match argument {
                Loadable::Dynamic(inner) => {
                    let getter = getter(inner, self.source, self.runtime, self.result, self.depth + 1)?;
                    (self.code.call(Invoke::Static, getter, &[]), inner.ty)
                }
                Loadable::MethodType(proto) if has_handles => {
                    (self.code.emit(Op::MethodTypeConstant(proto), Kind::Reference, &[]), Type::method_type())
                }
                Loadable::MethodHandle(handle) if has_handles => (
                    self.code.emit(Op::MethodHandleConstant(handle), Kind::Reference, &[]),
                    Type::method_handle(),
                ),
                other => self.code.literal(other)?,
            });
        }
        // A last parameter that is an array, and is not given one, can only be of variable arity.
        let count = target.parameters.len();
        if let Some(&array) = target.parameters.last().filter(|ty| ty.element().is_some())
            && given.len() + 1 >= count
            && (given.len() != count || given[count - 1].1.element().is_none())
        {
            let collected = self.collect(array, &given.split_off(count - 1))?;
            given.push((collected, array));
        }
        if given.len() != count {
            return None;
        }
        let passed: Option<Vec<Value>> =
            given.iter().zip(&target.parameters).map(|(&value, &to)| self.adapt(value, to)).collect();
        Some((target.call(&mut self.code, &passed?), target.result))
    }

    fn collect(&mut self, ty: Type, values: &[Typed]) -> Option<Value> {
        let element = ty.element().filter(|element| element.kind == Kind::Reference)?;
        let length = self.code.int(values.len() as i32);
        let array = self.code.emit(Op::NewArray(ty), Kind::Reference, &[length]);
        for (index, &value) in (0..).zip(values) {
            let operands = [array, self.code.int(index), self.adapt(value, element)?];
            self.code.emit(Op::ArrayStore(Element::Reference), Kind::Void, &operands);
        }
        Some(array)
    }

    fn adapt(&mut self, (value, from): Typed, to: Type) -> Option<Value> {
        is_adaptable(from, to, self.source).then(|| self.code.adapt(value, from, to))
    }
}

impl Builder {
    /// A number, a string or a class, with its type.
    pub(crate) fn literal(&mut self, loadable: Loadable) -> Option<Typed> {
        match loadable {
            Loadable::Constant(constant) => {
                let ty = match constant {
                    Constant::Int(_) => Type::primitive(Primitive::Int),
                    Constant::Long(_) => Type::primitive(Primitive::Long),
                    Constant::Float(_) => Type::primitive(Primitive::Float),
                    Constant::Double(_) => Type::primitive(Primitive::Double),
                    Constant::Null | Constant::String(_) => Type::string(),
                };
                Some((self.body.intern(constant), ty))
            }
            Loadable::Class(ty) => match primitive(ty) {
                Some(primitive) => Some((self.get_static(class_field(primitive)), Type::class())),
                None => Some((self.class(ty), Type::class())),
            },
            Loadable::MethodType(_) | Loadable::MethodHandle(_) | Loadable::Dynamic(_) => None,
        }
    }
}
