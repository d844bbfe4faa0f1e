//! Lambdas and method references: the class that `LambdaMetafactory` would define.

use cortado_ir::{Condition, Constant, Element, Invoke, Loadable, Op, Value};
use cortado_model::{
    Access, CallSite, FieldRef, Kind, MethodHandle, MethodRef, Primitive, Proto, Referent, Symbol, Type,
};

use crate::SyntheticClass;
use crate::builder::{Builder, PUBLIC_STATIC, method, proto};
use crate::convert::{primitive, unwrapped, widens, wrapper};

const FLAG_SERIALIZABLE: i32 = 1;
const FLAG_MARKERS: i32 = 2;
const FLAG_BRIDGES: i32 = 4;

/// A method or constructor that a handle names, seen as a function.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    pub method: MethodRef,
    /// `None` makes an object.
    pub invoke: Option<Invoke>,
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
        (method.is_constructor() == invoke.is_none()).then(|| Self::new(invoke, method))
    }

    pub fn new(invoke: Option<Invoke>, method: MethodRef) -> Self {
        let receiver = invoke.filter(|&invoke| invoke != Invoke::Static).map(|_| method.owner);
        let parameters = receiver.into_iter().chain(method.proto.parameters().iter().copied()).collect();
        let result = if invoke.is_some() { method.proto.result } else { method.owner };
        Self { method, invoke, parameters, result }
    }

    pub fn call(&self, code: &mut Builder, arguments: &[Value]) -> Value {
        match self.invoke {
            Some(invoke) => code.call(invoke, self.method, arguments),
            None => code.construct(self.method, arguments),
        }
    }
}

/// What a site of `LambdaMetafactory` asks for.
#[derive(Clone, Debug)]
pub struct Lambda {
    /// The functional interface first.
    pub interfaces: Vec<Type>,
    /// Of the interface's method, then of its bridges.
    pub protos: Vec<Proto>,
    pub target: Target,
    pub instantiated: Proto,
}

impl Lambda {
    /// `None` if the metafactory would refuse the arguments.
    pub fn of(site: CallSite, arguments: &[Loadable]) -> Option<Self> {
        use Loadable::{MethodHandle, MethodType};
        let [MethodType(erased), MethodHandle(handle), MethodType(instantiated), options @ ..] = arguments
        else {
            return None;
        };
        let (mut interfaces, mut protos) = (vec![site.proto.result], vec![*erased]);
        read_options(options, &mut interfaces, &mut protos)?;
        let lambda = Self { interfaces, protos, target: Target::of(*handle)?, instantiated: *instantiated };
        // The constructor needs a word for its receiver.
        let is_valid = site.proto.result.kind == Kind::Reference
            && site.proto.parameter_words < 255
            && lambda.protos.iter().all(|&proto| lambda.fits(site.proto.parameters(), proto));
        is_valid.then_some(lambda)
    }

    fn fits(&self, captured: &[Type], proto: Proto) -> bool {
        let Some((bound, wanted)) = self.target.parameters.split_at_checked(captured.len()) else {
            return false;
        };
        wanted.len() == proto.parameters.len()
            && wanted.len() == self.instantiated.parameters.len()
            && captured.iter().zip(bound).all(|(from, to)| from.kind == to.kind)
            && (0..wanted.len()).all(|index| is_convertible(self.received(proto, index), wanted[index]))
            && is_convertible(self.target.result, proto.result)
    }

    /// The type that an argument of the interface's method is cast to.
    fn received(&self, proto: Proto, index: usize) -> Type {
        let (erased, specific) = (proto.parameters[index], self.instantiated.parameters[index]);
        if erased.kind == Kind::Reference && specific.kind == Kind::Reference { specific } else { erased }
    }

    /// Ends a method with one of the [`Lambda::protos`]: calls the target, and returns its result.
    pub fn forward(&self, code: &mut Builder, captured: &[Value], arguments: &[Value]) {
        let (proto, mut passed) = (code.body.method.proto, captured.to_vec());
        for (index, &to) in self.target.parameters[captured.len()..].iter().enumerate() {
            let from = self.received(proto, index);
            let value = code.cast(arguments[index], proto.parameters[index], from);
            passed.push(convert(code, value, from, to));
        }
        let result = self.target.call(code, &passed);
        let result = convert(code, result, self.target.result, proto.result);
        code.give(result);
    }
}

pub fn class(site: CallSite, arguments: &[Loadable]) -> Option<SyntheticClass> {
    let lambda = Lambda::of(site, arguments)?;
    let mut class = SyntheticClass::for_site(site, "Lambda");
    class.info.interfaces = lambda.interfaces[..].into();
    let fields: Vec<FieldRef> = (site.proto.parameters().iter().zip(1..))
        .map(|(&ty, number)| class.add_field(&format!("arg${number}"), ty, Access::PRIVATE | Access::FINAL))
        .collect();
    let constructor = Builder::storing_constructor(class.info.ty, &fields, Access::PRIVATE);
    let factory = factory(&mut class, site.proto, constructor.body.method);
    class = class.with(factory).with(constructor);
    for &proto in &lambda.protos {
        let (mut code, arguments) = class.begin(site.name, proto, Access::PUBLIC);
        let captured: Vec<Value> = fields.iter().map(|&field| code.get(field, arguments[0])).collect();
        lambda.forward(&mut code, &captured, &arguments[1..]);
        class = class.with(code);
    }
    if let [_, Loadable::MethodHandle(handle), _, Loadable::Constant(Constant::Int(flags)), ..] = *arguments
        && flags & FLAG_SERIALIZABLE != 0
    {
        let code = write_replace(&class, site, &lambda, handle.reference_kind.into(), &fields);
        class = class.with(code);
    }
    Some(class)
}

/// A stream holds a `SerializedLambda`, from which the capturing class's `$deserializeLambda$` makes the lambda again.
fn write_replace(
    class: &SyntheticClass,
    site: CallSite,
    lambda: &Lambda,
    kind: i32,
    fields: &[FieldRef],
) -> Builder {
    let (object, access) = (Type::object(), Access::PRIVATE | Access::FINAL);
    let (mut code, this) = class.begin("writeReplace".into(), proto(&[], object), access);
    let length = code.int(fields.len() as i32);
    let captured =
        code.emit(Op::NewArray(object.array_of().expect("one dimension")), Kind::Reference, &[length]);
    for (index, &field) in (0..).zip(fields) {
        let (index, value) = (code.int(index), code.get(field, this[0]));
        let value = convert(&mut code, value, field.ty, object);
        code.emit(Op::ArrayStore(Element::Reference), Kind::Void, &[captured, index, value]);
    }
    let target = lambda.target.method;
    let mut texts =
        |texts: &[&[u8]]| texts.iter().map(|text| code.string(Symbol::new(text))).collect::<Vec<_>>();
    let interface = texts(&[site.proto.result.name(), site.name.bytes(), &lambda.protos[0].descriptor]);
    let implementation = texts(&[
        target.owner.name(),
        target.name.bytes(),
        &target.proto.descriptor,
        &lambda.instantiated.descriptor,
    ]);
    let arguments =
        [vec![code.class(site.holder)], interface, vec![code.int(kind)], implementation, vec![captured]];
    let text = "Ljava/lang/String;";
    let descriptor = format!("(Ljava/lang/Class;{}I{}[Ljava/lang/Object;)V", text.repeat(3), text.repeat(4));
    let constructor = method("java/lang/invoke/SerializedLambda", "<init>", &descriptor);
    let replacement = code.construct(constructor, &arguments.concat());
    code.give(replacement);
    code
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

impl Builder {
    /// The constructor of a subclass of `Object`, which stores each argument in its field.
    pub fn storing_constructor(class: Type, fields: &[FieldRef], access: Access) -> Self {
        let types: Vec<Type> = fields.iter().map(|field| field.ty).collect();
        let proto = proto(&types, Type::primitive(Primitive::Void));
        let (mut code, arguments) = Self::begin(MethodRef::new(class, "<init>".into(), proto, false), access);
        code.call(Invoke::Special, method("java/lang/Object", "<init>", "()V"), &arguments[..1]);
        for (&field, &argument) in fields.iter().zip(&arguments[1..]) {
            code.emit(Op::PutField(field), Kind::Void, &[arguments[0], argument]);
        }
        code.exit(Op::Return, &[]);
        code
    }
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

fn is_convertible(from: Type, to: Type) -> bool {
    match (primitive(from), primitive(to)) {
        (_, Some(Primitive::Void)) | (None, None) => true,
        (Some(Primitive::Void), _) => false,
        (Some(from), Some(to)) => widens(from, to),
        (Some(from), None) => unwrapped(to).is_none_or(|boxed| widens(from, boxed)),
        (None, Some(to)) => unwrapped(from).is_none_or(|exact| widens(exact, to)),
    }
}

/// The metafactory's conversions. Unlike `asType`, they unbox any `Number`, and widen before boxing.
fn convert(code: &mut Builder, value: Value, from: Type, to: Type) -> Value {
    match (primitive(from), primitive(to)) {
        (_, Some(Primitive::Void)) => value,
        (Some(_), Some(to)) => code.widen(value, to),
        (Some(from), None) => {
            let boxed = unwrapped(to).unwrap_or(from);
            let value = code.widen(value, boxed);
            code.wrap(value, boxed)
        }
        (None, None) => code.cast(value, from, to),
        (None, Some(to)) => match (unwrapped(from), to) {
            (Some(exact), _) => {
                let value = code.unwrap(value, from, from, exact);
                code.widen(value, to)
            }
            (None, Primitive::Boolean | Primitive::Char) => code.unwrap(value, from, wrapper(to), to),
            (None, _) => code.unwrap(value, from, Type::known("java/lang/Number"), to),
        },
    }
}
