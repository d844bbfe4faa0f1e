//! Where code comes from in the source, through inlined calls, and how its frame grows and shrinks.

use std::collections::HashMap;

use cortado_ir::{Body, Position};
use cortado_model::MethodRef;

/// A scope's number, and a line of its method.
pub type Place = (u32, Option<u16>);

/// As [`cortado_abi::Scope`], before methods have numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Scope {
    pub method: MethodRef,
    pub caller: Option<Place>,
}

#[derive(Default)]
pub struct Scopes {
    /// Each comes after its caller.
    pub list: Vec<Scope>,
    numbers: HashMap<Scope, u32>,
}

impl Scopes {
    /// Recursion is as deep as inlining, which is capped.
    pub fn place(&mut self, body: &Body, position: Position) -> Place {
        let data = body.positions[position];
        let scope = Scope { method: data.method, caller: data.caller.map(|caller| self.place(body, caller)) };
        let number = *self.numbers.entry(scope).or_insert_with(|| {
            self.list.push(scope);
            self.list.len() as u32 - 1
        });
        (number, data.line)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FrameState {
    /// From the stack pointer to the caller's.
    pub depth: u32,
    /// Whether the return address is the word below the caller's stack pointer, and not in the link register.
    pub holds_return_address: bool,
}

/// For debuggers and profilers. Each entry holds from its offset in the code to the next one's.
#[derive(Clone, Debug, Default)]
pub struct DebugInfo {
    /// The first is the method's own.
    pub scopes: Vec<Scope>,
    /// The first is at 0.
    pub places: Vec<(u32, Place)>,
    /// Before the first, it is as the call left it.
    pub frames: Vec<(u32, FrameState)>,
}
