//! One form for each instruction: what it does, which registers it reads as what, and which it writes.

use std::fmt;
use std::ops::Range;

use cortado_dexfile::{Code, Opcode};
use cortado_ir::{Condition, Op};
use cortado_model::{MethodRef, Proto, Type};

use super::names::{Def, State, UNDEFINED};
use super::types::Kinds;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Operand {
    Narrow(u32),
    /// The first register of a pair.
    Wide(u32),
    Literal(i32),
}

impl fmt::Display for Operand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Narrow(register) | Self::Wide(register) => write!(f, "v{register}"),
            Self::Literal(value) => write!(f, "{value}"),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Source {
    pub operand: Operand,
    /// Only its width counts where the instruction serves several kinds.
    pub needed: Type,
    /// What the register holds, and what the next one does if they are a pair.
    pub def: Def,
    pub upper: Def,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Call {
    Virtual,
    Super,
    Direct,
    Static,
    Interface,
}

/// Operands are in the order of the JVM's stack.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Action {
    Nop,
    /// An error only if it can be reached.
    Invalid(&'static str),
    /// A `move-result`, whose register the step before it writes.
    MovedResult,
    Move(Kinds),
    Narrow(i32),
    Wide(i64),
    Exception,
    /// With the type of its result.
    Compute(Op, Type),
    Monitor(Op),
    Length,
    /// With the kinds that the opcode serves, and the element type that it is named after.
    Load(Kinds, Type),
    Store(Kinds, Type),
    Filled(Type),
    Fill,
    Construct(MethodRef),
    Call(Call, MethodRef),
    Custom(u32, Proto),
    If(Condition),
    Goto,
    Switch,
    /// In a constructor, it reads the register that follows the receiver.
    Return,
    Throw,
}

impl Action {
    /// Whether the next step cannot follow it.
    #[inline]
    pub fn stops(self) -> bool {
        matches!(self, Self::Goto | Self::Return | Self::Throw | Self::Invalid(_))
    }

    /// Where the instruction states it.
    #[inline]
    pub fn result_type(self) -> Option<Type> {
        match self {
            Self::Compute(_, ty) | Self::Filled(ty) => Some(ty),
            Self::Length => Some(Type::primitive(cortado_model::Primitive::Int)),
            Self::Call(_, method) | Self::Construct(method) => Some(method.proto.result),
            Self::Custom(_, proto) => Some(proto.result),
            _ => None,
        }
    }
}

pub(super) struct Step {
    pub address: u32,
    pub opcode: Opcode,
    pub action: Action,
    pub result: Option<Operand>,
    /// In [`Listing::sources`].
    pub sources: Range<u32>,
    /// In [`Listing::targets`].
    pub targets: Range<u32>,
    /// Its list in [`Code::handlers`], if it can throw.
    pub handlers: Option<u32>,
    /// Its result, and the registers that it brings to its handlers or its targets.
    pub def: Def,
    pub state: State,
    /// The registers before it, if they are saved for every step.
    pub before: State,
}

impl Step {
    pub fn new(address: u32, opcode: Opcode) -> Self {
        let (action, sources, targets) = (Action::Nop, 0..0, 0..0);
        Self {
            address,
            opcode,
            action,
            result: None,
            sources,
            targets,
            handlers: None,
            def: UNDEFINED,
            state: 0,
            before: 0,
        }
    }

    #[inline]
    pub fn sources(&self) -> Range<usize> {
        self.sources.start as usize..self.sources.end as usize
    }
}

#[derive(Default)]
pub(super) struct Listing {
    pub steps: Vec<Step>,
    pub sources: Vec<Source>,
    /// Pairs of a switch's key and the index of a step.
    pub targets: Vec<(i32, usize)>,
    pub has_monitors: bool,
}

impl Listing {
    #[inline]
    pub fn sources_of(&self, step: &Step) -> &[Source] {
        &self.sources[step.sources()]
    }

    #[inline]
    pub fn targets_of(&self, step: &Step) -> &[(i32, usize)] {
        &self.targets[step.targets.start as usize..step.targets.end as usize]
    }

    pub fn step_at(&self, address: i64) -> Option<usize> {
        self.steps.binary_search_by_key(&address, |step| step.address.into()).ok()
    }

    pub fn assign_handlers(&mut self, code: &Code) {
        for range in &code.tries {
            let first = self.steps.partition_point(|step| step.address < range.start);
            let covered = self.steps[first..].iter_mut().take_while(|step| step.address < range.end);
            covered
                .filter(|step| step.opcode.can_throw())
                .for_each(|step| step.handlers = Some(range.handler));
        }
    }

    /// Takes the handlers from each `monitor-exit`. Returns whether any had some.
    pub fn unguard_unlocking(&mut self) -> bool {
        let unlocking = self.steps.iter_mut().filter(|step| step.opcode == Opcode::MonitorExit);
        unlocking.filter_map(|step| step.handlers.take()).count() > 0
    }
}
