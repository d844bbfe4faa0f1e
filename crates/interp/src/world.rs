//! What a running body asks of everything outside it.

use std::fmt;

use cortado_ir::low::Low;
use cortado_ir::{Body, CallEffect, Invoke, Position};
use cortado_model::{CallSite, DynamicConstant, MethodRef, Type};

use crate::{Datum, Heap, Location, ObjectId};

/// The frames that an instruction adds to a stack trace, innermost first, each with its line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Trace(pub Vec<(MethodRef, Option<u16>)>);

impl Trace {
    pub fn of(body: &Body, position: Position) -> Self {
        let frame = |position| &body.positions[position];
        let frames = std::iter::successors(Some(frame(position)), |inner| inner.caller.map(frame));
        Self(frames.map(|frame| (frame.method, frame.line)).collect())
    }
}

impl fmt::Display for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, (method, line)) in self.0.iter().enumerate() {
            write!(f, "{} {method}", if index == 0 { "at" } else { " from" })?;
            line.iter().try_for_each(|line| write!(f, ":{line}"))?;
        }
        Ok(())
    }
}

/// Why a run ended in a way that no program could.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stop {
    OutOfFuel,
    /// The body is wrong: a check that was cleared would have failed, or the verifier would reject it.
    Fault(String),
}

/// Why an instruction did not complete.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Abrupt {
    Throw(ObjectId),
    Stop(Stop),
}

impl From<Stop> for Abrupt {
    fn from(stop: Stop) -> Self {
        Self::Stop(stop)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Callee {
    Method(Invoke, CallEffect, MethodRef),
    Dynamic(CallSite),
}

/// A call whose own checks have passed.
pub struct Call<'a> {
    pub callee: Callee,
    /// The receiver first, if there is one.
    pub arguments: &'a [Datum],
    pub trace: Trace,
}

/// Work that runs outside code once, at the first instruction that needs it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Prerequisite {
    /// JVMS 5.5.
    Initialization(Type),
    /// JVMS 5.4.3.6.
    Resolution(DynamicConstant),
}

/// A point where this thread may see, or be seen by, others. An unresolved field counts as volatile.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Synchronization {
    /// Announced before the location is read.
    VolatileRead(Location),
    /// Announced after the location is written.
    VolatileWrite(Location),
    Lock(ObjectId),
    Unlock(ObjectId),
}

pub trait World {
    fn is_instance(&self, heap: &Heap, object: ObjectId, ty: Type) -> bool;

    /// Whether a symbolic reference to this class or array type resolves.
    fn links(&self, ty: Type) -> bool;

    /// Whether [`World::satisfy`] would succeed and do nothing.
    fn is_satisfied(&self, prerequisite: Prerequisite) -> bool;

    /// Called only while it is not satisfied.
    fn satisfy(&mut self, heap: &mut Heap, prerequisite: Prerequisite, trace: Trace) -> Result<(), Abrupt>;

    /// The value of a constant that has been resolved.
    fn dynamic_constant(&mut self, heap: &mut Heap, constant: DynamicConstant) -> Datum;

    /// What a location holds when the heap has no write for it.
    fn unwritten(&mut self, heap: &mut Heap, location: Location) -> Datum;

    /// Returns `None` exactly if the callee is void.
    fn call(&mut self, heap: &mut Heap, call: Call) -> Result<Option<Datum>, Abrupt>;

    /// A lowered operation that is more than arithmetic. With `None` it arrives as a [`World::call`].
    fn execute_lowered(
        &mut self,
        _heap: &mut Heap,
        _low: Low,
        _operands: &[Datum],
    ) -> Option<Result<Option<Datum>, Abrupt>> {
        None
    }

    fn synchronize(&mut self, heap: &mut Heap, action: Synchronization) -> Result<(), Stop>;
}
