//! Lambdas and method references: the class that `LambdaMetafactory` would define.
//!
//! A serializable lambda implements `Serializable`, but has no `writeReplace`.

use cortado_ir::{Condition, Constant, Invoke, Loadable, Op, Value};
use cortado_model::{
    Access, CallSite, FieldRef, Kind, MethodHandle, MethodRef, Primitive, Proto, Referent, Type,
};

use crate::SyntheticClass;
use crate::builder::{Builder, PUBLIC_STATIC, method, named, proto};
use crate::convert::{primitive, unwrapped, widens, wrapper};

const FLAG_SERIALIZABLE: i32 = 1;
const FLAG_MARKERS: i32 = 2;
const FLAG_BRIDGES: i32 = 4;

/// A method or constructor that a handle names, seen as a function.
pub struct Target {
    method: MethodRef,
    /// `None` makes an object.
    invoke: Option<Invoke>,
    /// The receiver first, if it has one.
    pub parameters: Vec<Type>,
    pub result: Type,
}

impl Target {
    pub fn of(handle: MethodHandle) -> Option<Self> {
        let Referent::Method(method) = handle.referent else { return None };
        let invoke = match handle.reference_kind {
            5 => Some(Invoke::Virtual),
            6 => Some(Invoke::Static),
            7 => Some(Invoke::Special),
            8 => None,
            9 => Some(Invoke::Interface),
            _ => return None,
        };
        if method.is_constructor() != invoke.is_none() {
            return None;
        }
        let receiver = invoke.filter(|&invoke| invoke != Invoke::Static).map(|_| method.owner);
        let parameters = receiver.into_iter().chain(method.proto.parameters().iter().copied()).collect();
        let result = if invoke.is_some() { method.proto.result } else { method.owner };
        Some(Self { method, invoke, parameters, result })
    }

    pub fn call(&self, code: &mut Builder, arguments: &[Value]) -> Value {
        match self.invoke {
            Some(invoke) => code.call(invoke, self.method, arguments),
            None => code.construct(self.method, arguments),
        }
    }
}

pub fn class(site: CallSite, arguments: &[Loadable]) -> Option<SyntheticClass> {
    use Loadable::{MethodHandle, MethodType};
    let [MethodType(erased), MethodHandle(handle), MethodType(instantiated), options @ ..] = arguments else {
        return None;
    };
    let (target, captured) = (Target::of(*handle)?, site.proto.parameters());
    let (mut interfaces, mut protos) = (vec![site.proto.result], vec![*erased]);
    read_options(options, &mut interfaces, &mut protos)?;
    // The constructor needs a word for its receiver.
    if site.proto.result.kind != Kind::Reference || site.proto.parameter_words == 255 {
        return None;
    }

    let mut class = SyntheticClass::for_site(site, "Lambda");
    class.info.interfaces = interfaces.into();
    let fields: Vec<FieldRef> = (captured.iter().zip(1..))
        .map(|(&ty, number)| class.add_field(&format!("arg${number}"), ty, Access::PRIVATE | Access::FINAL))
        .collect();
    let constructor = constructor(&class, &fields);
    let factory = factory(&mut class, site.proto, constructor.body.method);
    class = class.with(factory).with(constructor);
    for proto in protos {
        let (mut code, arguments) = class.begin(site.name, proto, Access::PUBLIC);
        forward(&mut code, &arguments, &fields, &target, *instantiated)?;
        class = class.with(code);
    }
    Some(class)
}

/// The further arguments of `altMetafactory`: flags, then a counted list for each of two of them.
fn read_options(options: &[Loadable], interfaces: &mut Vec<Type>, protos: &mut Vec<Proto>) -> Option<()> {
    fn add<T: PartialEq>(list: &mut Vec<T>, item: T) {
        if !list.contains(&item) {
            list.push(item);
        }
    }
    let int = |argument: Option<&Loadable>| match argument? {
        Loadable::Constant(Constant::Int(value)) => Some(*value),
        _ => None,
    };
    let mut rest = options.iter();
    let flags = if options.is_empty() { 0 } else { int(rest.next())? };
    for flag in [FLAG_MARKERS, FLAG_BRIDGES].into_iter().filter(|flag| flags & flag != 0) {
        for _ in 0..int(rest.next())? {
            match (flag, *rest.next()?) {
                (FLAG_MARKERS, Loadable::Class(marker)) => add(interfaces, marker),
                (FLAG_BRIDGES, Loadable::MethodType(bridge)) => add(protos, bridge),
                _ => return None,
            }
        }
    }
    if flags & FLAG_SERIALIZABLE != 0 {
        add(interfaces, Type::serializable());
    }
    Some(())
}

fn constructor(class: &SyntheticClass, fields: &[FieldRef]) -> Builder {
    let types: Vec<Type> = fields.iter().map(|field| field.ty).collect();
    let proto = proto(&types, Type::primitive(Primitive::Void));
    let (mut code, arguments) = class.begin("<init>".into(), proto, Access::PRIVATE);
    code.call(Invoke::Special, method("java/lang/Object", "<init>", "()V"), &arguments[..1]);
    for (&field, &argument) in fields.iter().zip(&arguments[1..]) {
        code.emit(Op::PutField(field), Kind::Void, &[arguments[0], argument]);
    }
    code.exit(Op::Return, &[]);
    code
}

/// A lambda that captures nothing is made on first use, which spares its class an initializer. Threads that
/// race may each make one: it has no state, and its identity is unspecified (JLS 15.27.4).
fn factory(class: &mut SyntheticClass, proto: Proto, constructor: MethodRef) -> Builder {
    let (mut code, arguments) = class.begin("create$".into(), proto, PUBLIC_STATIC);
    let cache = arguments
        .is_empty()
        .then(|| class.add_field("instance", class.info.ty, Access::PRIVATE | Access::STATIC));
    if let Some(cache) = cache {
        let (known, null) = (code.get_static(cache), code.null());
        code.when(Condition::Ne, known, null, |code| code.give(known));
    }
    let object = code.construct(constructor, &arguments);
    if let Some(cache) = cache {
        code.emit(Op::PutStatic(cache), Kind::Void, &[object]);
    }
    code.give(object);
    code
}

fn forward(
    code: &mut Builder,
    arguments: &[Value],
    fields: &[FieldRef],
    target: &Target,
    instantiated: Proto,
) -> Option<()> {
    let proto = code.body.method.proto;
    let (captured, wanted) = target.parameters.split_at_checked(fields.len())?;
    if wanted.len() != proto.parameters.len()
        || wanted.len() != instantiated.parameters.len()
        || fields.iter().zip(captured).any(|(field, ty)| field.ty.kind != ty.kind)
    {
        return None;
    }
    let mut passed: Vec<Value> = fields.iter().map(|&field| code.get(field, arguments[0])).collect();
    for (index, &to) in wanted.iter().enumerate() {
        let (mut value, mut from) = (arguments[index + 1], proto.parameters[index]);
        let specific = instantiated.parameters[index];
        if from.kind == Kind::Reference && specific.kind == Kind::Reference {
            (value, from) = (code.cast(value, from, specific), specific);
        }
        passed.push(convert(code, value, from, to)?);
    }
    let result = target.call(code, &passed);
    let result = convert(code, result, target.result, proto.result)?;
    code.give(result);
    Some(())
}

/// The metafactory's conversions. Unlike `asType`, they unbox any `Number`, and widen before boxing.
fn convert(code: &mut Builder, value: Value, from: Type, to: Type) -> Option<Value> {
    let widen = |code: &mut Builder, value, from, to| widens(from, to).then(|| code.widen(value, to));
    match (primitive(from), primitive(to)) {
        (_, Some(Primitive::Void)) => Some(value),
        (Some(Primitive::Void), _) => None,
        (Some(from), Some(to)) => widen(code, value, from, to),
        (Some(from), None) => {
            let boxed = unwrapped(to).unwrap_or(from);
            widen(code, value, from, boxed).map(|value| code.wrap(value, boxed))
        }
        (None, None) => Some(code.cast(value, from, to)),
        (None, Some(to)) => match (unwrapped(from), to) {
            (Some(exact), _) => {
                let value = code.unwrap(value, from, from, exact);
                widen(code, value, exact, to)
            }
            (None, Primitive::Boolean | Primitive::Char) => Some(code.unwrap(value, from, wrapper(to), to)),
            (None, _) => Some(code.unwrap(value, from, named("java/lang/Number"), to)),
        },
    }
}
