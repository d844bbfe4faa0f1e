//! The types that ART's verifier infers. It reads no frames, so the declared type of a merge means nothing to it.
//!
//! Most values tell their type by their operation alone. The table for the others is made at the first question.

use cortado_ir::{Binary, Block, Body, Cfg, Constant, Conversion, Element, Op, StaticType, Value, refill};
use cortado_model::{Kind, Primitive, Shape, Type};
use cranelift_entity::EntityRef;

bitflags::bitflags! {
    /// The narrow types that hold an int whatever its value, and that the verifier lets it be returned as.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(super) struct Fits: u8 {
        const BOOLEAN = 1;
        const BYTE = 2;
        const SHORT = 4;
        const CHAR = 8;
    }
}

impl Fits {
    /// What a value must fit to pass for `ty`.
    pub fn needed_for(ty: Type) -> Self {
        match ty.shape {
            Shape::Primitive(Primitive::Boolean) => Self::BOOLEAN,
            Shape::Primitive(Primitive::Byte) => Self::BYTE,
            Shape::Primitive(Primitive::Short) => Self::SHORT,
            Shape::Primitive(Primitive::Char) => Self::CHAR,
            _ => Self::empty(),
        }
    }

    /// With the wider types that follow. A boolean is no char: merged with a small constant it becomes a byte, and
    /// returns are merged after this.
    fn widened(self) -> Self {
        match self {
            Self::BOOLEAN => Self::all() - Self::CHAR,
            Self::BYTE => Self::BYTE | Self::SHORT,
            _ => self,
        }
    }

    fn of_constant(value: i32) -> Self {
        let mut fits = Self::empty();
        fits.set(Self::BOOLEAN, matches!(value, 0 | 1));
        fits.set(Self::BYTE, i8::try_from(value).is_ok());
        fits.set(Self::SHORT, i16::try_from(value).is_ok());
        fits.set(Self::CHAR, u16::try_from(value).is_ok());
        fits
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Inferred {
    /// Only null, or nothing yet.
    Null,
    Int(Fits),
    Reference(Type),
    /// A merge of different types, which is their common superclass at best.
    Mixed,
}

impl Inferred {
    fn of_type(ty: Type) -> Self {
        if ty.kind == Kind::Reference {
            Self::Reference(ty)
        } else {
            Self::Int(Fits::needed_for(ty).widened())
        }
    }

    fn merge(self, other: Self) -> Self {
        match (self, other) {
            (Self::Null, only) | (only, Self::Null) => only,
            (Self::Int(a), Self::Int(b)) => Self::Int(a & b),
            _ if self == other => self,
            _ => Self::Mixed,
        }
    }

    pub fn fits(self) -> Fits {
        match self {
            Self::Int(fits) => fits,
            Self::Null => Fits::all(),
            Self::Reference(_) | Self::Mixed => Fits::empty(),
        }
    }
}

#[derive(Default)]
pub(super) struct Typing {
    /// By value. Empty until needed.
    table: Vec<Inferred>,
}

impl Typing {
    pub fn reset(&mut self) {
        self.table.clear();
    }

    /// `value` must be an int or a reference. The graph must not have changed since the reset.
    #[inline]
    pub fn of(&mut self, body: &Body, cfg: &mut Cfg, value: Value) -> Inferred {
        evident(body, value).unwrap_or_else(|| {
            if self.table.is_empty() {
                self.solve(body, cfg);
            }
            self.table[value.index()]
        })
    }

    /// Every step loses information, of which a value has a few bits.
    fn solve(&mut self, body: &Body, cfg: &mut Cfg) {
        cfg.compute(body);
        refill(&mut self.table, body.value_count(), Inferred::Null);
        let mut is_stale = true;
        while std::mem::take(&mut is_stale) {
            for &block in cfg.reverse_postorder() {
                for &value in &body[block].instructions {
                    if let Some(derived) = self.derive(body, value) {
                        self.table[value.index()] = self.table[value.index()].merge(derived);
                    }
                }
                for edge in &body[block].edges {
                    if edge.is_catch() {
                        self.table[body[edge.target].params[0].index()] = Inferred::Mixed;
                    }
                    for (&argument, &param) in body[edge.arguments].iter().zip(body.edge_params(edge)) {
                        let merged = self.table[param.index()].merge(self.known(body, argument));
                        let has_changed = std::mem::replace(&mut self.table[param.index()], merged) != merged;
                        is_stale |= has_changed && cfg.is_retreating(block, edge.target);
                    }
                }
            }
        }
    }

    fn known(&self, body: &Body, value: Value) -> Inferred {
        evident(body, value).unwrap_or(self.table[value.index()])
    }

    /// The type of an instruction that depends on its operands.
    fn derive(&self, body: &Body, value: Value) -> Option<Inferred> {
        let operand = |index: usize| self.known(body, body.operands(value)[index]);
        Some(match body[value].op {
            Op::Copy | Op::Materialize => operand(0),
            Op::Select(_) => operand(1).merge(operand(2)),
            Op::ArrayLoad(Element::Reference | Element::Byte) => match operand(0) {
                Inferred::Reference(array) => array.element().map_or(Inferred::Mixed, Inferred::of_type),
                other => other,
            },
            Op::Binary(op @ (Binary::And | Binary::Or | Binary::Xor)) if body[value].kind == Kind::Int => {
                let (a, b) = (operand(0).fits(), operand(1).fits());
                let has_boolean = if op == Binary::And { a | b } else { a & b }.contains(Fits::BOOLEAN);
                Inferred::Int(if has_boolean { Fits::BOOLEAN.widened() } else { Fits::empty() })
            }
            _ => return None,
        })
    }
}

/// Whether the verifier's type for the value can grow as it follows more paths.
pub(super) fn is_derived(body: &Body, value: Value) -> bool {
    evident(body, value).is_none()
}

/// The type of a value, unless it depends on others. Arguments are taken to be of their declared types.
#[inline]
fn evident(body: &Body, value: Value) -> Option<Inferred> {
    let narrow = |fits: Fits| Inferred::Int(fits.widened());
    Some(match body[value].op {
        Op::Const(Constant::Int(constant)) => Inferred::Int(Fits::of_constant(constant)),
        Op::Param(_) if body[value].block == Block::ENTRY => Inferred::of_type(argument_type(body, value)),
        Op::Param(_) | Op::Copy | Op::Materialize | Op::Select(_) => return None,
        Op::ArrayLoad(Element::Reference | Element::Byte) => return None,
        Op::Binary(Binary::And | Binary::Or | Binary::Xor) => return None,
        Op::Test(_) | Op::InstanceOf(_) => narrow(Fits::BOOLEAN),
        Op::Convert(Conversion::ToByte) => narrow(Fits::BYTE),
        Op::Convert(Conversion::ToShort) | Op::ArrayLoad(Element::Short) => narrow(Fits::SHORT),
        Op::Convert(Conversion::ToChar) | Op::ArrayLoad(Element::Char) => narrow(Fits::CHAR),
        Op::GetField(field) | Op::GetStatic(field) => Inferred::of_type(field.ty),
        Op::Invoke(_, _, method) => Inferred::of_type(method.proto.result),
        Op::InvokeDynamic(site) => Inferred::of_type(site.proto.result),
        _ if body[value].kind != Kind::Reference => Inferred::Int(Fits::empty()),
        _ => match body.static_type(value) {
            StaticType::Null => Inferred::Null,
            StaticType::Of(ty) => Inferred::Reference(ty),
            StaticType::Unknown => Inferred::Mixed,
        },
    })
}

fn argument_type(body: &Body, param: Value) -> Type {
    let index =
        body[Block::ENTRY].params.iter().position(|&other| other == param).expect("it is the entry's");
    match index.checked_sub(usize::from(!body.is_static())) {
        Some(index) => body.method.proto.parameters[index],
        None => body.method.owner,
    }
}
