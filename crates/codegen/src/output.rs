//! What the code generator gives back for one method. It is the same for every target.

use std::fmt;

use cortado_ir::{Catch, Position};
use cortado_model::{FieldRef, MethodRef, Symbol, Type};

use crate::source::DebugInfo;

/// Something whose address is known only once everything is laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Global {
    Method(MethodRef),
    Runtime(Symbol),
    Class(Type),
    String(Symbol),
    StaticField(FieldRef),
    ImageRoot,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RelocationKind {
    /// A call or jump. The only kind for [`Global::Runtime`].
    Branch,
    /// The address, which fits 31 bits.
    Address,
    /// The address as objects hold references.
    ShiftedAddress,
}

#[derive(Clone, Copy, Debug)]
pub struct Relocation {
    /// In the method's code.
    pub offset: u32,
    pub kind: RelocationKind,
    pub target: Global,
    pub addend: i32,
}

/// A call, during which the runtime may look at the frame.
#[derive(Clone, Debug)]
pub struct CallSite {
    /// Of the return address. No two sites have the same, and none is the length of the code.
    pub offset: u32,
    pub position: Position,
    /// An index into [`MachineCode::handler_lists`].
    pub handlers: Option<usize>,
    /// As [`cortado_abi::SiteData::references`].
    pub references: Vec<u32>,
}

#[derive(Clone, Debug, Default)]
pub struct MachineCode {
    /// It starts with the entry point, and works at any address.
    pub bytes: Vec<u8>,
    /// It runs fastest at a multiple of this, a power of two that is 1 unless it is hot or has a tight loop.
    pub alignment: u32,
    pub relocations: Vec<Relocation>,
    /// As [`cortado_abi::encode_method`] takes it.
    pub frame_size: u32,
    /// By offset.
    pub sites: Vec<CallSite>,
    /// As [`cortado_abi::encode_method`] takes them.
    pub faults: Vec<[u32; 2]>,
    /// Each handler with the offset of its landing code.
    pub handler_lists: Vec<Vec<(Catch, u32)>>,
    pub debug_info: Option<DebugInfo>,
}

impl Global {
    pub fn runtime(name: &str) -> Self {
        Self::Runtime(name.into())
    }
}

impl fmt::Display for Global {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Method(method) => write!(f, "{method}"),
            Self::Runtime(name) => write!(f, "{name}"),
            Self::Class(class) => write!(f, "class({class})"),
            Self::String(text) => write!(f, "{:?}", text.to_string()),
            Self::StaticField(field) => write!(f, "static({field})"),
            Self::ImageRoot => f.write_str("image"),
        }
    }
}
