//! Encodes single instructions, each in its shortest form.

use cortado_ir::{Binary, Body, Constant, Invoke, NanBias, Op, Position, Value};
use cortado_model::{Kind, MethodRef, Proto, Shape, Type};

use super::Unfit;
use crate::build::LineNumbers;
use crate::narrow::NarrowConstants;
use crate::opcode::*;
use crate::output::Output;
use crate::pool::{Item, Pool};

pub(crate) struct Assembler<'o, 'c, 'a> {
    pub out: &'o mut Output,
    pub pool: &'o mut Pool<'c, 'a>,
    pub narrow: &'o mut NarrowConstants,
    /// Numbers the lines, unless they are those of the positions.
    pub lines: Option<&'o mut dyn LineNumbers>,
}

impl Assembler<'_, '_, '_> {
    #[inline]
    pub fn line(&mut self, body: &Body, position: Position) -> Option<u16> {
        match &mut self.lines {
            None => body.positions[position].line,
            Some(lines) => lines.line(body, position),
        }
    }

    #[inline]
    pub fn load(&mut self, kind: Kind, slot: u16) {
        self.local(ILOAD, ILOAD_0, kind, slot);
    }

    #[inline]
    pub fn store(&mut self, kind: Kind, slot: u16) {
        self.local(ISTORE, ISTORE_0, kind, slot);
    }

    #[inline]
    fn local(&mut self, family: u8, short_family: u8, kind: Kind, slot: u16) {
        let [high, low] = slot.to_be_bytes();
        match slot {
            0..4 => self.out.u8(short_family + kind as u8 * 4 + low),
            4..256 => self.out.array([family + kind as u8, low]),
            _ => self.out.array([WIDE, family + kind as u8, high, low]),
        }
    }

    pub fn increment(&mut self, slot: u16, by: i16) {
        let ([slot_high, slot_low], [by_high, by_low]) = (slot.to_be_bytes(), by.to_be_bytes());
        if slot_high == 0 && i8::try_from(by).is_ok() {
            self.out.array([IINC, slot_low, by_low]);
        } else {
            self.out.array([WIDE, IINC, slot_high, slot_low, by_high, by_low]);
        }
    }

    #[inline]
    pub fn constant(&mut self, constant: Constant) -> Result<(), Unfit> {
        match (constant, constant.immediate_size()) {
            (Constant::Null, _) => self.out.u8(ACONST_NULL),
            (Constant::Int(value), Some(1)) => self.out.u8(ICONST_0.wrapping_add(value as u8)),
            (Constant::Int(value), Some(2)) => self.out.array([BIPUSH, value as u8]),
            (Constant::Int(value), Some(_)) => self.out.array([SIPUSH, (value >> 8) as u8, value as u8]),
            (Constant::Long(value), Some(_)) => self.out.u8(LCONST_0 + value as u8),
            (Constant::Float(bits), Some(_)) => self.out.u8(FCONST_0 + f32::from_bits(bits) as u8),
            (Constant::Double(bits), Some(_)) => self.out.u8(DCONST_0 + f64::from_bits(bits) as u8),
            _ => return self.load_item(Item::Constant(constant), constant.kind()),
        }
        Ok(())
    }

    fn load_item(&mut self, item: Item, kind: Kind) -> Result<(), Unfit> {
        let index = self.pool.index_of(item)?;
        if kind.width() == 1 && self.narrow.admits(index) {
            self.out.u8(LDC);
            self.out.narrow_index(index);
        } else {
            self.out.u8(if kind.width() == 1 { LDC_W } else { LDC2_W });
            self.out.index(index);
        }
        Ok(())
    }

    #[inline]
    fn with_item(&mut self, opcode: u8, item: Item) -> Result<(), Unfit> {
        self.out.u8(opcode);
        self.out.index(self.pool.index_of(item)?);
        Ok(())
    }

    /// An instruction whose operands are on the stack.
    #[inline]
    pub fn instruction(&mut self, body: &Body, value: Value) -> Result<(), Unfit> {
        let (kind, operands) = (body[value].kind, body.operands(value));
        let opcode = match body[value].op {
            Op::Invoke(invoke, _, method) => return self.invoke(invoke, method),
            Op::GetStatic(field) => return self.with_item(GETSTATIC, Item::Field(field)),
            Op::PutStatic(field) => return self.with_item(PUTSTATIC, Item::Field(field)),
            Op::GetField(field) => return self.with_item(GETFIELD, Item::Field(field)),
            Op::PutField(field) => return self.with_item(PUTFIELD, Item::Field(field)),
            Op::New(ty) => return self.with_item(NEW, Item::Class(ty)),
            Op::CheckCast(ty) => return self.with_item(CHECKCAST, Item::Class(ty)),
            Op::InstanceOf(ty) => return self.with_item(INSTANCEOF, Item::Class(ty)),
            Op::NewArray(ty) => return self.new_array(ty, operands.len()),
            Op::ClassConstant(ty) => return self.load_item(Item::Class(ty), kind),
            Op::MethodTypeConstant(proto) => return self.load_item(Item::MethodType(proto), kind),
            Op::MethodHandleConstant(handle) => return self.load_item(Item::MethodHandle(handle), kind),
            Op::DynamicConstant(constant) => return self.load_item(Item::Dynamic(constant), kind),
            Op::Materialize => {
                return self.constant(body.constant(operands[0]).expect("the checker demands a constant"));
            }
            Op::Copy => return Ok(()),
            Op::InvokeDynamic(site) => {
                self.with_item(INVOKEDYNAMIC, Item::CallSite(site))?;
                self.out.u16(0);
                return Ok(());
            }
            Op::NullCheck => {
                // Unlike `Objects.requireNonNull`, this adds no frame to the stack trace.
                let proto = Proto::parse(b"()Ljava/lang/Class;").expect("a valid descriptor");
                self.invoke(
                    Invoke::Virtual,
                    MethodRef::new(Type::object(), "getClass".into(), proto, false),
                )?;
                POP
            }
            Op::Binary(binary) if (binary as u8) < Binary::Shl as u8 => IADD + binary as u8 * 4 + kind as u8,
            Op::Binary(binary) => ISHL + (binary as u8 - Binary::Shl as u8) * 2 + kind as u8,
            Op::Negate => INEG + kind as u8,
            Op::Convert(conversion) => {
                let wanted = (body[operands[0]].kind, conversion);
                I2L + CONVERSIONS.iter().position(|&row| row == wanted).expect("the checker allows no other")
                    as u8
            }
            Op::Compare(bias) => match body[operands[0]].kind {
                Kind::Long => LCMP,
                Kind::Float => FCMPL + u8::from(bias == NanBias::Greater),
                _ => DCMPL + u8::from(bias == NanBias::Greater),
            },
            Op::ArrayLength => ARRAYLENGTH,
            Op::ArrayLoad(element) => IALOAD + element as u8,
            Op::ArrayStore(element) => IASTORE + element as u8,
            Op::MonitorEnter => MONITORENTER,
            Op::MonitorExit => MONITOREXIT,
            Op::Throw => ATHROW,
            Op::Return => IRETURN + body.method.proto.result.kind as u8,
            op => unreachable!("{op:?} has no instruction of its own"),
        };
        self.out.u8(opcode);
        Ok(())
    }

    #[inline]
    fn invoke(&mut self, invoke: Invoke, method: MethodRef) -> Result<(), Unfit> {
        self.with_item(INVOKEVIRTUAL + invoke as u8, Item::Method(method))?;
        if invoke == Invoke::Interface {
            self.out.array([(method.proto.parameter_words + 1) as u8, 0]);
        }
        Ok(())
    }

    fn new_array(&mut self, ty: Type, dimensions: usize) -> Result<(), Unfit> {
        let element = ty.element().expect("the checker demands an array type");
        match (element.shape, dimensions) {
            (Shape::Primitive(primitive), _) => self.out.array([NEWARRAY, T_BOOLEAN + primitive as u8]),
            (_, 1) => self.with_item(ANEWARRAY, Item::Class(element))?,
            _ => {
                self.with_item(MULTIANEWARRAY, Item::Class(ty))?;
                self.out.u8(dimensions as u8);
            }
        }
        Ok(())
    }
}
