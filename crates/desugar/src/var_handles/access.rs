//! The code of one access through a known handle: conversions, checks, the address, and the `Unsafe` call.

use cortado_abi::{ARRAY_DATA_OFFSET, REFERENCE_SIZE};
use cortado_ir::{Binary, Checks, Condition, Constant, Conversion, Element, Invoke, Op, Value};
use cortado_model::{Access, Declaration, FieldRef, Kind, MethodRef, Primitive, Type};

use super::UNSAFE;
use super::mode::Mode;
use super::origin::{Handle, Variable};
use crate::builder::{Builder, PUBLIC_STATIC, digest, method, proto};
use crate::convert::{is_adaptable, java_name, primitive, wrapper};
use crate::handles::{LOOKUP, lazy_constant};
use crate::{Source, SyntheticClass};

/// An object or null, and an offset from it.
type Address = [Value; 2];

/// A class whose one method has the descriptor of `called`, without the handle.
pub fn class(
    host: Type,
    handle: Handle,
    mode: Mode,
    called: MethodRef,
    source: &dyn Source,
) -> SyntheticClass {
    let key = match handle.variable {
        Variable::Field(field) | Variable::Static(field) => {
            [field.owner.name(), b".", field.name.bytes(), b".", &field.ty.descriptor()].concat()
        }
        Variable::Element(array) => array.descriptor(),
        Variable::View { of, is_buffer, is_big_endian } => {
            vec![of as u8, is_buffer.into(), is_big_endian.into()]
        }
    };
    let hash = digest(&[&key, &[handle.is_exact.into()], called.name.bytes(), &called.proto.descriptor]);
    let class = SyntheticClass::new(host, &format!("VarHandle${hash:x}"));
    let (mut code, arguments) = class.begin(called.name, called.proto, PUBLIC_STATIC);

    let (mut parameters, ty) = shape(handle.variable);
    let coordinate_count = parameters.len();
    parameters.extend(std::iter::repeat_n(ty, mode.value_count()));
    let (own, given) = (proto(&parameters, mode.result(ty)), called.proto);
    let converts = given.parameters.len() == parameters.len()
        && given.parameters.iter().zip(&parameters).all(|(&from, &to)| is_adaptable(from, to, source))
        && is_adaptable(own.result, given.result, source);
    if !is_supported(handle.variable, ty, mode) {
        code.throw_new("java/lang/UnsupportedOperationException", None);
    } else if own != given && (handle.is_exact || !converts) {
        let message = format!("cannot convert {own} to {given}");
        code.throw_new("java/lang/invoke/WrongMethodTypeException", Some(&message));
    } else {
        let adapted: Vec<Value> = (0..parameters.len())
            .map(|i| code.adapt(arguments[i], given.parameters[i], parameters[i]))
            .collect();
        let (coordinates, values) = adapted.split_at(coordinate_count);
        let value = access(&mut code, handle.variable, ty, mode, coordinates, values);
        let value = code.adapt(value, own.result, given.result);
        code.give(value);
    }
    class.with(code)
}

/// A class whose one method initializes the field's class, and returns null for a handle.
pub fn initializing_class(host: Type, field: FieldRef) -> SyntheticClass {
    let hash = digest(&[field.owner.name(), field.name.bytes(), field.ty.name()]);
    let class = SyntheticClass::new(host, &format!("VarHandle${hash:x}"));
    let (mut code, _) = class.begin(
        "initialize".into(),
        proto(&[], Type::known("java/lang/invoke/VarHandle")),
        PUBLIC_STATIC,
    );
    code.get_static(field);
    let null = code.null();
    code.give(null);
    class.with(code)
}

/// A class whose one method gives the handle that a static field would hold.
pub fn object_class(field: FieldRef, handle: Handle) -> SyntheticClass {
    let holder = field.declaration.map_or(field.owner, |declared| declared.holder);
    let class = SyntheticClass::new(holder, &format!("VarHandle${:x}", digest(&[field.name.bytes()])));
    lazy_constant(class, field.ty, |code| {
        // Reading the field initializes its class.
        code.get_static(field.canonical().unwrap_or(field));
        let made = make(code, handle.variable);
        let exact =
            method("java/lang/invoke/VarHandle", "withInvokeExactBehavior", "()Ljava/lang/invoke/VarHandle;");
        if handle.is_exact { code.call(Invoke::Virtual, exact, &[made]) } else { made }
    })
}

fn make(code: &mut Builder, variable: Variable) -> Value {
    let factory = |owner, name, parameters: &str| {
        method(owner, name, &format!("(Ljava/lang/Class;{parameters})Ljava/lang/invoke/VarHandle;"))
    };
    let handles = "java/lang/invoke/MethodHandles";
    match variable {
        Variable::Field(field) | Variable::Static(field) => {
            let name =
                if matches!(variable, Variable::Field(_)) { "findVarHandle" } else { "findStaticVarHandle" };
            let lookup = code.new_lookup(field.declaration.map_or(field.owner, |declared| declared.holder));
            let arguments =
                [lookup, code.class(field.owner), code.string(field.name), code.class_of(field.ty)];
            code.call(
                Invoke::Virtual,
                factory(LOOKUP, name, "Ljava/lang/String;Ljava/lang/Class;"),
                &arguments,
            )
        }
        Variable::Element(array) => {
            let array = code.class(array);
            code.call(Invoke::Static, factory(handles, "arrayElementVarHandle", ""), &[array])
        }
        Variable::View { of, is_buffer, is_big_endian } => {
            let name = if is_buffer { "byteBufferViewVarHandle" } else { "byteArrayViewVarHandle" };
            let (ty, order) = (
                Type::known("java/nio/ByteOrder"),
                if is_big_endian { "BIG_ENDIAN" } else { "LITTLE_ENDIAN" },
            );
            let array = code.class(Type::primitive(of).array_of().expect("one dimension"));
            let arguments = [array, code.get_static(FieldRef::new(ty, order.into(), ty, None))];
            code.call(Invoke::Static, factory(handles, name, "Ljava/nio/ByteOrder;"), &arguments)
        }
    }
}

/// The types of the coordinates, and of the variable.
fn shape(variable: Variable) -> (Vec<Type>, Type) {
    let int = Type::primitive(Primitive::Int);
    match variable {
        Variable::Field(field) => (vec![field.owner], field.ty),
        Variable::Static(field) => (Vec::new(), field.ty),
        Variable::Element(array) => (vec![array, int], array.element().expect("an array")),
        Variable::View { of, is_buffer, .. } => (
            vec![Type::known(if is_buffer { "java/nio/ByteBuffer" } else { "[B" }), int],
            Type::primitive(of),
        ),
    }
}

/// As the factories of `MethodHandles` document it.
fn is_supported(variable: Variable, ty: Type, mode: Mode) -> bool {
    let is_final =
        |field: FieldRef| field.declaration.is_some_and(|found| found.access.contains(Access::FINAL));
    match (variable, mode) {
        (_, Mode::Get(_)) => true,
        (Variable::Field(field) | Variable::Static(field), _) if is_final(field) => false,
        (_, Mode::Set(_)) => true,
        (Variable::View { of, .. }, Mode::GetAndAdd | Mode::Bitwise(_)) => {
            matches!(of, Primitive::Int | Primitive::Long)
        }
        (Variable::View { .. }, _) => size(ty) >= 4,
        (_, Mode::GetAndAdd) => primitive(ty).is_some_and(|ty| ty != Primitive::Boolean),
        (_, Mode::Bitwise(_)) => matches!(ty.kind, Kind::Int | Kind::Long),
        _ => true,
    }
}

fn size(ty: Type) -> u32 {
    match primitive(ty) {
        None => REFERENCE_SIZE,
        Some(Primitive::Boolean | Primitive::Byte | Primitive::Void) => 1,
        Some(Primitive::Char | Primitive::Short) => 2,
        Some(Primitive::Int | Primitive::Float) => 4,
        Some(Primitive::Long | Primitive::Double) => 8,
    }
}

fn access(
    code: &mut Builder,
    variable: Variable,
    ty: Type,
    mode: Mode,
    at: &[Value],
    values: &[Value],
) -> Value {
    let address = match variable {
        Variable::Field(field) => {
            code.emit(Op::NullCheck, Kind::Void, at);
            [at[0], field_offset(code, field)]
        }
        Variable::Static(field) => [code.null(), field_offset(code, field)],
        Variable::Element(array) => {
            // The load is there for its null and bounds checks.
            code.emit(Op::ArrayLoad(element(ty)), ty.kind, at);
            if let Some(&stored) = values.last().filter(|_| ty.kind == Kind::Reference) {
                check_store(code, array, at[0], stored);
            }
            let start = code.body.intern(Constant::Long(ARRAY_DATA_OFFSET.into()));
            [at[0], scaled_offset(code, start, at[1], size(ty))]
        }
        Variable::View { of, is_buffer, is_big_endian } => {
            let address = view_address(code, is_buffer, size(ty), mode, at);
            let value = access_view(code, of, is_big_endian, mode, address, values);
            if is_buffer {
                // A direct buffer's memory is freed once the buffer is unreachable.
                code.call_static(
                    "java/lang/ref/Reference",
                    "reachabilityFence",
                    "(Ljava/lang/Object;)V",
                    &at[..1],
                );
            }
            return value;
        }
    };
    let value = call_unsafe(code, mode, ty, "", address, values);
    if code.body[value].kind != Kind::Reference || ty == Type::object() {
        return value;
    }
    let value = code.cast(value, Type::object(), ty);
    code.body[value].checks.remove(Checks::CAST);
    value
}

fn element(ty: Type) -> Element {
    match primitive(ty) {
        None => Element::Reference,
        Some(Primitive::Boolean | Primitive::Byte | Primitive::Void) => Element::Byte,
        Some(Primitive::Char) => Element::Char,
        Some(Primitive::Short) => Element::Short,
        Some(Primitive::Int) => Element::Int,
        Some(Primitive::Long) => Element::Long,
        Some(Primitive::Float) => Element::Float,
        Some(Primitive::Double) => Element::Double,
    }
}

/// A method that the compiler implements, and which so needs no receiver.
fn call_intrinsic(code: &mut Builder, called: MethodRef, arguments: &[Value]) -> Value {
    let null = code.null();
    let call = code.call(Invoke::Virtual, called, &[&[null], arguments].concat());
    code.body[call].checks = Checks::empty();
    call
}

fn field_offset(code: &mut Builder, field: FieldRef) -> Value {
    let holder = field.declaration.map_or(field.owner, |declared| declared.holder);
    let arguments = [code.class(holder), code.string(field.name)];
    call_intrinsic(
        code,
        method(UNSAFE, "objectFieldOffset", "(Ljava/lang/Class;Ljava/lang/String;)J"),
        &arguments,
    )
}

fn scaled_offset(code: &mut Builder, start: Value, index: Value, size: u32) -> Value {
    let (index, shift) = (code.widen(index, Primitive::Long), code.int(size.ilog2() as i32));
    let scaled = code.binary(Binary::Shl, index, shift);
    code.binary(Binary::Add, scaled, start)
}

/// The value already fits the handle's own array type, so only an array of a subtype can refuse it.
fn check_store(code: &mut Builder, ty: Type, array: Value, stored: Value) {
    let (done, null) = (code.body.add_block(), code.null());
    code.leave_if(Condition::Eq, stored, null, done);
    let actual = code.call_virtual("java/lang/Object", "getClass", "()Ljava/lang/Class;", &[array]);
    let expected = code.class(ty);
    code.leave_if(Condition::Eq, actual, expected, done);
    let descriptor = "([Ljava/lang/Object;Ljava/lang/Object;)V";
    code.call_static("jdk/internal/cortado/Support", "checkStore", descriptor, &[array, stored]);
    code.goto(done, &[]);
    code.block = done;
}

/// `suffix` is `Unaligned` or empty.
fn call_unsafe(
    code: &mut Builder,
    mode: Mode,
    ty: Type,
    suffix: &str,
    address: Address,
    values: &[Value],
) -> Value {
    let (word, ty) = match primitive(ty).map(java_name) {
        Some(name) => (name[..1].to_uppercase() + &name[1..], ty),
        None => ("Reference".to_owned(), Type::object()),
    };
    let is_atomic = matches!(word.as_str(), "Int" | "Long" | "Reference");
    let (name, is_intrinsic) = match mode {
        Mode::Get(ordering) => (format!("get{word}{ordering}{suffix}"), true),
        Mode::Set(ordering) => (format!("put{word}{ordering}{suffix}"), true),
        Mode::CompareAndSet => (format!("compareAndSet{word}"), is_atomic),
        Mode::CompareAndExchange => (format!("compareAndExchange{word}"), is_atomic),
        Mode::GetAndSet => (format!("getAndSet{word}"), is_atomic),
        Mode::GetAndAdd => (format!("getAndAdd{word}"), is_atomic),
        Mode::Bitwise(operation) => (format!("getAndBitwise{operation}{word}"), false),
    };
    let parameters = [Type::object(), Type::primitive(Primitive::Long), ty, ty];
    let proto = proto(&parameters[..2 + values.len()], mode.result(ty));
    let called = MethodRef::new(Type::known(UNSAFE), name.as_str().into(), proto, false);
    if is_intrinsic {
        return call_intrinsic(code, called, &[&address, values].concat());
    }
    let receiver = code.call_static(UNSAFE, "getUnsafe", &format!("()L{UNSAFE};"), &[]);
    code.call(Invoke::Virtual, called, &[&[receiver], &address[..], values].concat())
}

fn view_address(code: &mut Builder, is_buffer: bool, size: u32, mode: Mode, at: &[Value]) -> Address {
    let read = |code: &mut Builder, holder: &str, name: &str, descriptor: &str| {
        let (holder, ty) =
            (Type::known(holder), Type::parse(descriptor.as_bytes()).expect("a valid descriptor"));
        code.get(
            FieldRef::new(holder, name.into(), ty, Some(Declaration { holder, access: Access::empty() })),
            at[0],
        )
    };
    let (base, start, length) = if is_buffer {
        if mode.writes() {
            let is_read_only = read(code, "java/nio/ByteBuffer", "isReadOnly", "Z");
            code.when_set(is_read_only, |code| code.throw_new("java/nio/ReadOnlyBufferException", None));
        }
        let base = read(code, "java/nio/ByteBuffer", "hb", "[B");
        (base, read(code, "java/nio/Buffer", "address", "J"), read(code, "java/nio/Buffer", "limit", "I"))
    } else {
        let start = code.body.intern(Constant::Long(ARRAY_DATA_OFFSET.into()));
        (at[0], start, code.emit(Op::ArrayLength, Kind::Int, &at[..1]))
    };
    let mask = code.int(size as i32 - 1);
    let bound = code.binary(Binary::Sub, length, mask);
    if is_buffer {
        code.call_static("java/util/Objects", "checkIndex", "(II)I", &[at[1], bound]);
    } else {
        check_array_index(code, at[1], bound);
    }
    let offset = scaled_offset(code, start, at[1], 1);
    if !mode.is_plain() {
        let low = code.emit(Op::Convert(Conversion::ToInt), Kind::Int, &[offset]);
        let excess = code.binary(Binary::And, low, mask);
        code.when_set(excess, |code| {
            code.throw_new("java/lang/IllegalStateException", Some("Misaligned access"))
        });
    }
    [base, offset]
}

fn check_array_index(code: &mut Builder, index: Value, bound: Value) {
    let (outside, zero) = (code.body.add_block(), code.int(0));
    code.leave_if(Condition::Lt, index, zero, outside);
    code.leave_if(Condition::Ge, index, bound, outside);
    let inside = std::mem::replace(&mut code.block, outside);
    code.call_static("jdk/internal/cortado/Support", "throwIndex", "(II)V", &[index, bound]);
    code.goto(inside, &[]);
    code.block = inside;
}

/// Memory is accessed as integers of the target's byte order, which is little-endian.
fn access_view(
    code: &mut Builder,
    of: Primitive,
    swaps: bool,
    mode: Mode,
    address: Address,
    values: &[Value],
) -> Value {
    let (bits, to_bits, from_bits) = match of {
        Primitive::Float => (Primitive::Int, Some("floatToRawIntBits"), Some("intBitsToFloat")),
        Primitive::Double => (Primitive::Long, Some("doubleToRawLongBits"), Some("longBitsToDouble")),
        _ => (of, None, None),
    };
    let apply = |code: &mut Builder, owner, name: Option<&str>, from, to, value| {
        let Some(name) = name else { return value };
        let proto = proto(&[Type::primitive(from)], Type::primitive(to));
        code.call(Invoke::Static, MethodRef::new(wrapper(owner), name.into(), proto, false), &[value])
    };
    let swap =
        |code: &mut Builder, value| apply(code, bits, swaps.then_some("reverseBytes"), bits, bits, value);
    let ty = Type::primitive(bits);
    if swaps && mode == Mode::GetAndAdd {
        // Carries would run the wrong way.
        let retry = code.body.add_block();
        code.goto(retry, &[]);
        code.block = retry;
        let seen = call_unsafe(code, Mode::Get("Volatile"), ty, "", address, &[]);
        let old = swap(code, seen);
        let sum = code.binary(Binary::Add, old, values[0]);
        let pair = [seen, swap(code, sum)];
        let succeeded = call_unsafe(code, Mode::CompareAndSet, ty, "", address, &pair);
        code.leave_unless(succeeded, retry);
        return old;
    }
    let encode = |&value: &Value| {
        let value = apply(code, of, to_bits, of, bits, value);
        swap(code, value)
    };
    let values: Vec<Value> = values.iter().map(encode).collect();
    let value = call_unsafe(code, mode, ty, if mode.is_plain() { "Unaligned" } else { "" }, address, &values);
    if matches!(mode, Mode::Set(_) | Mode::CompareAndSet) {
        return value;
    }
    let value = swap(code, value);
    apply(code, of, from_bits, bits, of, value)
}
