//! Which opcode an operation has, and how operands are packed into units.

use cortado_dexfile::{Format, Opcode};
use cortado_ir::{Binary, Body, Constant, Conversion, Element, Invoke, NanBias, Op, Value};
use cortado_model::{Kind, MethodRef, Primitive, Shape, Type};

use crate::Form;

/// The longest instruction has five units.
pub(in crate::code) type Units = [u16; 5];

/// The distance from `move`, `move-result` or `return` to the one for this kind.
#[inline]
pub(in crate::code) fn kind_distance(kind: Kind) -> u8 {
    match kind {
        Kind::Long | Kind::Double => 1,
        Kind::Reference => 2,
        Kind::Int | Kind::Float | Kind::Void => 0,
    }
}

/// The distance from `iget` and the like to the one for this type.
#[inline]
fn field_distance(ty: Type) -> u8 {
    match ty.shape {
        Shape::Primitive(Primitive::Boolean) => 3,
        Shape::Primitive(Primitive::Byte) => 4,
        Shape::Primitive(Primitive::Char) => 5,
        Shape::Primitive(Primitive::Short) => 6,
        _ => kind_distance(ty.kind),
    }
}

#[inline]
fn element_distance(element: Element, form: Form) -> u8 {
    match element {
        Element::Byte if form == Form::Boolean => 3,
        Element::Byte => 4,
        Element::Char => 5,
        Element::Short => 6,
        _ => kind_distance(element.kind()),
    }
}

/// The form with three registers.
#[inline]
pub(super) fn binary(op: Binary, kind: Kind) -> Opcode {
    Opcode::AddInt.plus([0, 11, 22, 27][kind as usize] + binary_distance(op))
}

#[inline]
pub(super) fn binary_distance(op: Binary) -> u8 {
    [0, 1, 2, 3, 4, 8, 9, 10, 5, 6, 7][op as usize]
}

/// Whether a call takes any descriptor (JVMS 2.9.3).
#[inline]
pub(in crate::code) fn is_polymorphic(method: MethodRef) -> bool {
    const VAR_HANDLE_PREFIXES: [&[u8]; 4] = [b"get", b"set", b"compareAnd", b"weakCompareAnd"];
    let name = method.name.bytes();
    match method.owner.name() {
        b"java/lang/invoke/MethodHandle" => matches!(name, b"invoke" | b"invokeExact"),
        b"java/lang/invoke/VarHandle" => {
            name != b"getClass" && VAR_HANDLE_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
        }
        _ => false,
    }
}

/// For an operation that has one form. `None` if it has none.
#[inline]
pub(super) fn of(body: &Body, value: Value, form: Form) -> Option<Opcode> {
    let source = || body[body.operands(value)[0]].kind;
    Some(match body[value].op {
        Op::Negate => Opcode::NegInt.plus([0, 2, 4, 5][body[value].kind as usize]),
        Op::Convert(Conversion::ToByte) => Opcode::IntToByte,
        Op::Convert(Conversion::ToChar) => Opcode::IntToChar,
        Op::Convert(Conversion::ToShort) => Opcode::IntToShort,
        Op::Convert(conversion) => {
            let (from, to) = (source() as u8, conversion.result() as u8);
            Opcode::IntToLong.plus(3 * from + to - u8::from(to > from))
        }
        Op::Compare(bias) => match source() {
            Kind::Float => Opcode::CmplFloat.plus((bias == NanBias::Greater).into()),
            Kind::Double => Opcode::CmplDouble.plus((bias == NanBias::Greater).into()),
            _ => Opcode::CmpLong,
        },
        Op::ClassConstant(_) => Opcode::ConstClass,
        Op::MethodTypeConstant(_) => Opcode::ConstMethodType,
        Op::MethodHandleConstant(_) => Opcode::ConstMethodHandle,
        Op::New(_) => Opcode::NewInstance,
        Op::NewArray(_) if form == Form::Filled => Opcode::FilledNewArray,
        Op::NewArray(_) if body.operands(value).len() == 1 => Opcode::NewArray,
        Op::NullCheck if form == Form::Payload => Opcode::FillArrayData,
        Op::Line if form == Form::Nop => Opcode::Nop,
        Op::ArrayLength => Opcode::ArrayLength,
        Op::ArrayLoad(element) => Opcode::Aget.plus(element_distance(element, form)),
        Op::ArrayStore(element) => Opcode::Aput.plus(element_distance(element, form)),
        Op::GetField(field) => Opcode::Iget.plus(field_distance(field.ty)),
        Op::PutField(field) => Opcode::Iput.plus(field_distance(field.ty)),
        Op::GetStatic(field) => Opcode::Sget.plus(field_distance(field.ty)),
        Op::PutStatic(field) => Opcode::Sput.plus(field_distance(field.ty)),
        Op::Invoke(Invoke::Virtual, _, method) if is_polymorphic(method) => Opcode::InvokePolymorphic,
        Op::Invoke(Invoke::Virtual, ..) => Opcode::InvokeVirtual,
        Op::Invoke(Invoke::Special, ..) if form == Form::Super => Opcode::InvokeSuper,
        Op::Invoke(Invoke::Special, ..) => Opcode::InvokeDirect,
        Op::Invoke(Invoke::Static, ..) => Opcode::InvokeStatic,
        Op::Invoke(Invoke::Interface, ..) => Opcode::InvokeInterface,
        Op::InvokeDynamic(_) => Opcode::InvokeCustom,
        Op::InstanceOf(_) => Opcode::InstanceOf,
        Op::MonitorEnter => Opcode::MonitorEnter,
        Op::MonitorExit => Opcode::MonitorExit,
        Op::Throw => Opcode::Throw,
        Op::Return if body.operands(value).is_empty() => Opcode::ReturnVoid,
        Op::Return => Opcode::Return.plus(kind_distance(source())),
        _ => return None,
    })
}

/// The form of a call that takes a range.
#[inline]
pub(in crate::code) fn with_range(opcode: Opcode) -> Opcode {
    opcode.plus(if (Opcode::InvokeVirtual..=Opcode::InvokeInterface).contains(&opcode) { 6 } else { 1 })
}

/// Whether its registers have four bits.
#[inline]
pub(in crate::code) fn is_narrow(opcode: Opcode) -> bool {
    matches!(opcode.format(), Format::F12x | Format::F22c | Format::F22s | Format::F22t)
}

/// The bits of a number or of null, sign-extended. Registers have no types, so these alone tell constants apart.
#[inline]
pub(in crate::code) fn bits(constant: Constant) -> Option<i64> {
    match constant {
        Constant::Int(value) => Some(value.into()),
        Constant::Long(value) => Some(value),
        Constant::Float(bits) => Some((bits as i32).into()),
        Constant::Double(bits) => Some(bits as i64),
        Constant::Null => Some(0),
        Constant::String(_) => None,
    }
}

/// The shortest instruction that puts the constant in one of the first 256 registers.
#[inline]
pub(in crate::code) fn constant(constant: Constant, register: u16) -> (Opcode, Units) {
    let (opcode, literal) = match (bits(constant), constant.kind().width()) {
        (None, _) => (Opcode::ConstString, 0),
        (Some(bits @ -8..=7), 1) if register < 16 => {
            return (Opcode::Const4, encode(Opcode::Const4, [register, bits as u16 & 15, 0], 0));
        }
        (Some(bits @ -0x8000..=0x7fff), 1) => (Opcode::Const16, bits),
        (Some(bits), 1) if bits as u16 == 0 => (Opcode::ConstHigh16, bits >> 16),
        (Some(bits), 1) => (Opcode::Const, bits),
        (Some(bits @ -0x8000..=0x7fff), _) => (Opcode::ConstWide16, bits),
        (Some(bits), _) if bits << 16 == 0 => (Opcode::ConstWideHigh16, bits >> 48),
        (Some(bits), _) if i32::try_from(bits).is_ok() => (Opcode::ConstWide32, bits),
        (Some(bits), _) => (Opcode::ConstWide, bits),
    };
    let [a, b, c, d] = [0, 16, 32, 48].map(|shift| (literal >> shift) as u16);
    (opcode, [opcode as u16 | register << 8, a, b, c, d])
}

/// In a low register.
#[inline]
pub(in crate::code) fn constant_units(value: Constant) -> u32 {
    constant(value, 0).0.format().units() as u32
}

/// Packs the registers in the order of the specification's letters. An index or offset is left zero.
#[inline]
pub(in crate::code) fn encode(opcode: Opcode, [a, b, c]: [u16; 3], literal: i16) -> Units {
    use Format::*;
    let first = opcode as u16;
    let (fits, [x, y, z]) = match opcode.format() {
        F11n | F12x | F22c | F22s | F22t => (a | b < 16, [first | a << 8 | b << 12, literal as u16, 0]),
        F22b => (a | b < 256, [first | a << 8, b | (literal as u16) << 8, 0]),
        F22x => (a < 256, [first | a << 8, b, 0]),
        F23x => (a | b | c < 256, [first | a << 8, b | c << 8, 0]),
        F32x => (true, [first, a, b]),
        _ => (a < 256, [first | a << 8, 0, 0]),
    };
    assert!(fits, "{} cannot name its registers", opcode.name());
    [x, y, z, 0, 0]
}
