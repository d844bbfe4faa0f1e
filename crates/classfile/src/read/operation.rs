//! What each computing instruction means in the IR, and what it takes from and leaves on the stack.

use cortado_ir::{Binary, CallEffect, Constant, Element, Invoke, NanBias, Op};
use cortado_model::Kind::{Int, Long, Reference, Void};
use cortado_model::{Access, FieldRef, Kind, MethodRef, Primitive, Result, Shape, Type, bail};

use super::decode::Instruction;
use crate::entries::{tag, wrong_entry};
use crate::opcode::*;
use crate::pool::{Item, Pool};

pub(super) struct Operation {
    pub op: Op,
    /// Its operands are `leading`, then `parameters`.
    pub leading: &'static [Kind],
    pub parameters: &'static [Type],
    pub result: Kind,
}

/// A static list of kinds that depends on one kind, or on its index in [`KINDS`].
macro_rules! by_kind {
    ($kind:expr, |$each:ident| $list:expr) => {
        by_kind!($kind, $each, $list, Int, Long, Kind::Float, Kind::Double, Reference)
    };
    ($kind:expr, $each:ident, $list:expr, $($case:expr),*) => {{
        const LISTS: [&[Kind]; 5] = [$(&{ let $each = $case; $list }),*];
        LISTS[$kind as usize]
    }};
}

/// `instruction` is none of the loads, stores, stack shuffles or control transfers.
#[inline]
pub(super) fn operation(instruction: Instruction, pool: &mut Pool) -> Result<Operation> {
    let Instruction { opcode, index, operand, .. } = instruction;
    let nth = |first: u8| usize::from(opcode - first);
    let constant = |constant: Constant| (Op::Const(constant), &[][..], constant.kind());
    let (op, leading, result): (Op, &[Kind], Kind) = match opcode {
        INVOKEVIRTUAL..=INVOKEDYNAMIC => return call(instruction, pool),
        GETSTATIC..=PUTFIELD => {
            let field = field(instruction, pool)?;
            match opcode {
                GETSTATIC => (Op::GetStatic(field), &[], field.ty.kind),
                PUTSTATIC => (Op::PutStatic(field), by_kind!(field.ty.kind, |kind| [kind]), Void),
                GETFIELD => (Op::GetField(field), &[Reference], field.ty.kind),
                _ => (Op::PutField(field), by_kind!(field.ty.kind, |kind| [Reference, kind]), Void),
            }
        }
        ACONST_NULL => constant(Constant::Null),
        SIPUSH => constant(Constant::Int(operand)),
        LCONST_0..=LCONST_1 => constant(Constant::Long(nth(LCONST_0) as i64)),
        FCONST_0..=FCONST_2 => constant(Constant::Float((nth(FCONST_0) as f32).to_bits())),
        DCONST_0..=DCONST_1 => constant(Constant::Double((nth(DCONST_0) as f64).to_bits())),
        LDC | LDC2_W => {
            let (op, kind) = loadable(index, pool)?;
            if (kind.width() == 2) != (opcode == LDC2_W) {
                return Err(wrong_entry(index));
            }
            (op, &[], kind)
        }
        IALOAD..=SALOAD => {
            let element = Element::ALL[nth(IALOAD)];
            (Op::ArrayLoad(element), &[Reference, Int], element.kind())
        }
        IASTORE..=SASTORE => {
            let element = Element::ALL[nth(IASTORE)];
            (Op::ArrayStore(element), by_kind!(element.kind(), |kind| [Reference, Int, kind]), Void)
        }
        IADD..=DREM => {
            let binary = [Binary::Add, Binary::Sub, Binary::Mul, Binary::Div, Binary::Rem][nth(IADD) / 4];
            (Op::Binary(binary), by_kind!(nth(IADD) % 4, |kind| [kind, kind]), KINDS[nth(IADD) % 4])
        }
        INEG..=DNEG => (Op::Negate, by_kind!(nth(INEG), |kind| [kind]), KINDS[nth(INEG)]),
        ISHL..=LXOR => {
            let binary =
                [Binary::Shl, Binary::Shr, Binary::Ushr, Binary::And, Binary::Or, Binary::Xor][nth(ISHL) / 2];
            let kind = KINDS[nth(ISHL) % 2];
            let operands = if binary.is_shift() {
                by_kind!(kind, |kind| [kind, Int])
            } else {
                by_kind!(kind, |kind| [kind, kind])
            };
            (Op::Binary(binary), operands, kind)
        }
        I2L..=I2S => {
            let (source, conversion) = CONVERSIONS[nth(I2L)];
            (Op::Convert(conversion), by_kind!(source, |kind| [kind]), conversion.result())
        }
        LCMP => (Op::Compare(NanBias::Less), &[Long, Long], Int),
        FCMPL..=DCMPG => {
            let bias = [NanBias::Less, NanBias::Greater][nth(FCMPL) % 2];
            let kind = if opcode < DCMPL { Kind::Float } else { Kind::Double };
            (Op::Compare(bias), by_kind!(kind, |kind| [kind, kind]), Int)
        }
        NEW => match pool.class(index)? {
            ty if ty.shape == Shape::Class => (Op::New(ty), &[], Reference),
            ty => bail!("`new` is applied to the array type {ty}"),
        },
        NEWARRAY | ANEWARRAY | MULTIANEWARRAY => {
            let (ty, dimensions) = array(instruction, pool)?;
            (Op::NewArray(ty), &(&[Int; 255])[..dimensions], Reference)
        }
        ARRAYLENGTH => (Op::ArrayLength, &[Reference], Int),
        CHECKCAST => (Op::CheckCast(pool.class(index)?), &[Reference], Reference),
        INSTANCEOF => (Op::InstanceOf(pool.class(index)?), &[Reference], Int),
        MONITORENTER => (Op::MonitorEnter, &[Reference], Void),
        MONITOREXIT => (Op::MonitorExit, &[Reference], Void),
        _ => unreachable!("opcode {opcode} computes nothing"),
    };
    Ok(Operation { op, leading, parameters: &[], result })
}

/// Whether the instruction gets catch edges in a try region. Agrees with [`Op::can_trap`].
#[inline]
pub(super) fn can_trap(instruction: Instruction, pool: &Pool, has_monitors: bool) -> bool {
    match instruction.opcode {
        LDC | LDC2_W => {
            let is_literal = |found: &u8| matches!(*found, tag::INTEGER..=tag::DOUBLE | tag::STRING);
            has_monitors || !pool.entries.get(instruction.index).first().is_some_and(is_literal)
        }
        IALOAD..=SALOAD | IASTORE..=SASTORE | GETSTATIC..=MONITOREXIT | MULTIANEWARRAY => true,
        opcode => [IDIV, IDIV + 1, IREM, IREM + 1].contains(&opcode),
    }
}

#[inline]
fn call(instruction: Instruction, pool: &mut Pool) -> Result<Operation> {
    let (op, leading, proto): (Op, &[Kind], _) = match (instruction.opcode, pool.item(instruction.index)?) {
        (INVOKEDYNAMIC, Item::CallSite(site)) => (Op::InvokeDynamic(site), &[], site.proto),
        (opcode @ ..INVOKEDYNAMIC, Item::Method(method)) => {
            let invoke = [Invoke::Virtual, Invoke::Special, Invoke::Static, Invoke::Interface]
                [usize::from(opcode - INVOKEVIRTUAL)];
            let receiver: &[Kind] = if invoke == Invoke::Static { &[] } else { &[Reference] };
            if method.is_constructor() && (invoke != Invoke::Special || method.proto.result.kind != Void) {
                bail!("{method} is not called as a constructor must be");
            }
            if method.is_class_initializer() {
                bail!("{method} cannot be called");
            }
            // The JVM refuses a constant of the other kind, but code for Android may never have met a JVM.
            let is_interface = invoke == Invoke::Interface;
            let method = match invoke {
                Invoke::Virtual | Invoke::Interface if method.owner_is_interface != is_interface => {
                    MethodRef::new(method.owner, method.name, method.proto, is_interface)
                }
                _ => method,
            };
            (Op::Invoke(invoke, CallEffect::Unknown, method), receiver, method.proto)
        }
        _ => return Err(wrong_entry(instruction.index)),
    };
    Ok(Operation { op, leading, parameters: proto.parameters(), result: proto.result.kind })
}

#[inline]
fn field(instruction: Instruction, pool: &mut Pool) -> Result<FieldRef> {
    let Item::Field(field) = pool.item(instruction.index)? else {
        return Err(wrong_entry(instruction.index));
    };
    let is_static = instruction.opcode <= PUTSTATIC;
    if field.declaration.is_none_or(|declared| declared.access.contains(Access::STATIC) == is_static) {
        return Ok(field);
    }
    // This throws `IncompatibleClassChangeError`, which an unresolved field is free to do.
    let unresolved = FieldRef::new(field.owner, field.name, field.ty, None);
    pool.alias(Item::Field(unresolved), instruction.index);
    Ok(unresolved)
}

fn loadable(index: u16, pool: &mut Pool) -> Result<(Op, Kind)> {
    Ok(match pool.item(index)? {
        Item::Constant(constant) => (Op::Const(constant), constant.kind()),
        Item::Class(ty) => (Op::ClassConstant(ty), Reference),
        Item::MethodType(proto) => (Op::MethodTypeConstant(proto), Reference),
        Item::MethodHandle(handle) => (Op::MethodHandleConstant(handle), Reference),
        Item::Dynamic(constant) => (Op::DynamicConstant(constant), constant.ty.kind),
        Item::Field(_) | Item::Method(_) | Item::CallSite(_) => return Err(wrong_entry(index)),
    })
}

/// The type that the instruction allocates, and how many lengths it takes.
fn array(instruction: Instruction, pool: &mut Pool) -> Result<(Type, usize)> {
    let (ty, dimensions) = match instruction.opcode {
        NEWARRAY => {
            let element =
                Primitive::ELEMENTS.get(usize::from(instruction.index.wrapping_sub(T_BOOLEAN.into())));
            (element.and_then(|&element| Type::primitive(element).array_of()), 1)
        }
        ANEWARRAY => (pool.class(instruction.index)?.array_of(), 1),
        _ => (Some(pool.class(instruction.index)?), instruction.operand as usize),
    };
    let is_deep_enough = |ty: &Type| (0..dimensions).try_fold(*ty, |ty, _| ty.element()).is_some();
    match ty.filter(is_deep_enough) {
        Some(ty) if dimensions > 0 => Ok((ty, dimensions)),
        _ => bail!("an array is allocated with an impossible type or number of dimensions"),
    }
}

/// Applies `pop`, `dup` or `swap` in any form to a stack of words. Fails if the stack is too short, or if
/// a word for which `is_upper_half` holds would be parted from the one beneath it.
#[inline]
pub(super) fn shuffle<T: Copy>(
    opcode: u8,
    stack: &mut Vec<T>,
    is_upper_half: impl Fn(T) -> bool,
) -> Result<()> {
    let (moved, skipped) = match opcode {
        POP | POP2 => (opcode - POP + 1, 0),
        SWAP => (1, 1),
        _ => ((opcode - DUP) / 3 + 1, (opcode - DUP) % 3),
    };
    let (moved, reach) = (usize::from(moved), usize::from(moved + skipped));
    let Some(bottom) = stack.len().checked_sub(reach) else { bail!("the operand stack is too short") };
    let top = stack.len() - moved;
    if is_upper_half(stack[bottom]) || is_upper_half(stack[top]) {
        bail!("half of a long or double is moved on the operand stack");
    }
    match opcode {
        POP | POP2 => stack.truncate(top),
        SWAP => stack.swap(bottom, top),
        DUP => stack.push(stack[top]),
        _ => {
            stack.extend_from_within(top..);
            stack[bottom..bottom + reach].rotate_right(moved);
            stack[bottom..].copy_within(..moved, reach);
        }
    }
    Ok(())
}
