//! Method types, method handles and signature-polymorphic calls, as calls of the overlay's `Linkage` with boxed
//! arguments. Only for native code.

use cortado_ir::{Condition, Element, Invoke, Loadable, Op, Value};
use cortado_model::{Access, FieldRef, Kind, MethodHandle, MethodRef, Proto, Referent, Type};

use crate::builder::{Builder, PUBLIC_STATIC, digest, method, proto};
use crate::{Desugared, SyntheticClass};

pub(crate) const LINKAGE: &str = "java/lang/invoke/Linkage";
pub(crate) const LOOKUP: &str = "java/lang/invoke/MethodHandles$Lookup";

const REF_INVOKE_SPECIAL: u8 = 7;
const REF_NEW_INVOKE_SPECIAL: u8 = 8;

/// A class whose one method returns what `make` writes, and remembers that. Threads that race may each make one.
pub(crate) fn lazy_constant(
    mut class: SyntheticClass,
    ty: Type,
    make: impl FnOnce(&mut Builder) -> Value,
) -> SyntheticClass {
    let cache = class.add_field("value", ty, Access::PRIVATE | Access::STATIC | Access::VOLATILE);
    let (mut code, _) = class.begin("get".into(), proto(&[], ty), PUBLIC_STATIC);
    let (known, null) = (code.get_static(cache), code.null());
    code.when(Condition::Ne, known, null, |code| code.give(known));
    let made = make(&mut code);
    code.emit(Op::PutStatic(cache), Kind::Void, &[made]);
    code.give(made);
    class.with(code)
}

/// The static method that gives a `MethodType`.
pub(crate) fn type_getter(host: Type, described: Proto, result: &mut Desugared) -> MethodRef {
    let class = SyntheticClass::new(host, &format!("Type${:x}", digest(&[&described.descriptor])));
    result.add(lazy_constant(class, Type::method_type(), |code| {
        let (returned, count) =
            (code.class_of(described.result), code.int(described.parameters.len() as i32));
        let array_type = Type::class().array_of().expect("one dimension");
        let array = code.emit(Op::NewArray(array_type), Kind::Reference, &[count]);
        for (index, &ty) in (0..).zip(described.parameters()) {
            let operands = [array, code.int(index), code.class_of(ty)];
            code.emit(Op::ArrayStore(Element::Reference), Kind::Void, &operands);
        }
        let factory = proto(&[Type::class(), array_type], Type::method_type());
        let factory = MethodRef::new(Type::method_type(), "methodType".into(), factory, false);
        code.call(Invoke::Static, factory, &[returned, array])
    }))
}

/// The static method that gives a handle, resolved with the access of `host` (JVMS 5.4.3.5).
pub(crate) fn handle_getter(host: Type, handle: MethodHandle, result: &mut Desugared) -> MethodRef {
    let class = SyntheticClass::new(host, &format!("Handle${:x}", digest(&[handle.to_string().as_bytes()])));
    let class = lazy_constant(class, Type::method_handle(), |code| {
        let (finder, owner, name, (described, description)) = match handle.referent {
            Referent::Field(field) => {
                ("field", field.owner, field.name, (code.class_of(field.ty), Type::class()))
            }
            Referent::Method(called) => {
                let finder = match handle.reference_kind {
                    REF_INVOKE_SPECIAL => "special",
                    REF_NEW_INVOKE_SPECIAL => "constructor",
                    _ => "method",
                };
                let described = code.call(Invoke::Static, type_getter(host, called.proto, result), &[]);
                (finder, called.owner, called.name, (described, Type::method_type()))
            }
        };
        let kind = code.int(handle.reference_kind.into());
        let arguments = [code.class(owner), code.string(name), described, kind, code.class(host)];
        let descriptor = format!(
            "(Ljava/lang/Class;Ljava/lang/String;L{description};ILjava/lang/Class;)L{};",
            Type::method_handle()
        );
        code.call_static(LINKAGE, finder, &descriptor, &arguments)
    });
    result.add(class)
}

/// A static method that takes the handle and then the arguments of a signature-polymorphic call.
pub(crate) fn polymorphic_call(host: Type, called: MethodRef, result: &mut Desugared) -> MethodRef {
    let hash = digest(&[called.owner.name(), called.name.bytes(), &called.proto.descriptor]);
    let class = SyntheticClass::new(host, &format!("Invoke${hash:x}"));
    let own = proto(&[&[called.owner], called.proto.parameters()].concat(), called.proto.result);
    let (mut code, arguments) = class.begin(called.name, own, PUBLIC_STATIC);
    code.emit(Op::NullCheck, Kind::Void, &arguments[..1]);
    let ty = code.call(Invoke::Static, type_getter(host, called.proto, result), &[]);
    let boxed = code.boxed_array(&arguments[1..], called.proto.parameters());
    let rest = "Ljava/lang/invoke/MethodType;[Ljava/lang/Object;)Ljava/lang/Object;";
    let returned = if called.owner == Type::method_handle() {
        let descriptor = format!("(L{};{rest}", called.owner);
        code.call_static(LINKAGE, &called.name.to_string(), &descriptor, &[arguments[0], ty, boxed])
    } else {
        let mode = access_mode(called);
        let (descriptor, mode) = (format!("(L{};L{};{rest}", called.owner, mode.ty), code.get_static(mode));
        code.call_static(LINKAGE, "access", &descriptor, &[arguments[0], mode, ty, boxed])
    };
    code.give_unboxed(returned);
    result.add(class.with(code))
}

/// `getAndAdd` is `GET_AND_ADD`.
fn access_mode(called: MethodRef) -> FieldRef {
    let words = called.name.bytes().iter().flat_map(|letter| {
        letter.is_ascii_uppercase().then_some('_').into_iter().chain([letter.to_ascii_uppercase().into()])
    });
    let ty = Type::known("java/lang/invoke/VarHandle$AccessMode");
    FieldRef::new(ty, words.collect::<String>().as_str().into(), ty, None)
}

impl Builder {
    /// The object of any type, a primitive one too.
    pub(crate) fn class_of(&mut self, ty: Type) -> Value {
        self.literal(Loadable::Class(ty)).expect("a class is a literal").0
    }

    /// One with all the access of `class`.
    pub(crate) fn new_lookup(&mut self, class: Type) -> Value {
        let class = self.class(class);
        self.construct(method(LOOKUP, "<init>", "(Ljava/lang/Class;)V"), &[class])
    }
}
