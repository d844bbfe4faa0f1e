//! The code of one method. Addresses count 16-bit units from its start.

use cortado_model::{FieldRef, MethodHandle, MethodRef, Proto, Symbol, Type};

use crate::CallSite;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Code {
    pub registers: u16,
    /// The arguments arrive in the last `ins` registers.
    pub ins: u16,
    pub outs: u16,
    /// Instructions and payloads, with zero for every index. Writing widens a `const-string` where it must.
    pub units: Box<[u16]>,
    /// What the indices stand for, each with the address of its instruction, in order. `invoke-polymorphic`
    /// has its method and then its prototype.
    pub references: Box<[(u32, Reference)]>,
    /// In order, and disjoint.
    pub tries: Box<[Try]>,
    pub handlers: Box<[Handler]>,
    pub call_sites: Box<[CallSite]>,
    pub debug: DebugInfo,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reference {
    String(Symbol),
    Type(Type),
    Field(FieldRef),
    Method(MethodRef),
    Proto(Proto),
    MethodHandle(MethodHandle),
    /// A position in [`Code::call_sites`].
    CallSite(u32),
}

/// It may be of any length. Writing splits one that the format cannot hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Try {
    pub start: u32,
    pub end: u32,
    /// A position in [`Code::handlers`].
    pub handler: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Handler {
    pub catches: Vec<(Type, u32)>,
    pub catch_all: Option<u32>,
}

/// An empty one is not written.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct DebugInfo {
    /// Without the receiver. Those past the end have no name.
    pub parameter_names: Box<[Option<Symbol>]>,
    /// Addresses in order, each with the line that starts there.
    pub lines: Box<[(u32, u32)]>,
    /// Each with its address, in order.
    pub events: Box<[(u32, DebugEvent)]>,
}

impl DebugInfo {
    /// Gives each address of a method the line `first_line + address`. Writing shares one item among all such
    /// methods with as many parameters.
    pub fn by_address(first_line: u32, units: usize) -> Self {
        let lines = (0..units as u32).map(|address| (address, first_line.wrapping_add(address))).collect();
        Self { lines, ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty() && self.events.is_empty() && self.parameter_names.iter().all(Option::is_none)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DebugEvent {
    StartLocal { register: u16, name: Option<Symbol>, ty: Option<Type>, signature: Option<Symbol> },
    EndLocal(u16),
    RestartLocal(u16),
    PrologueEnd,
    EpilogueBegin,
    SourceFile(Option<Symbol>),
}
