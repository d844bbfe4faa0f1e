//! What an instruction does besides producing its result. This is stated once, and every pass asks here.

use cortado_model::{Access, FieldRef};

use crate::{Body, CallEffect, Checks, Element, Op, Value, ValueData};

/// Locations in different classes never overlap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AliasClass {
    /// Always [`FieldRef::canonical`].
    Field(FieldRef),
    Array(Element),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Memory {
    None,
    Read(AliasClass),
    Write(AliasClass),
    /// May read any location.
    ReadAll,
    /// Earlier stores must have happened, but nothing changes.
    ReleaseFence,
    /// May read and write any location, or synchronize with another thread.
    Barrier,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Effects {
    pub memory: Memory,
    pub may_throw: bool,
    /// Whether it must run as often as written: it makes a fresh object, or a debugger sees it.
    pub is_pinned: bool,
}

impl Effects {
    /// Whether the instruction can go when its result is unused.
    #[inline]
    pub fn is_removable(self) -> bool {
        !self.may_throw
            && !self.is_pinned
            && matches!(self.memory, Memory::None | Memory::Read(_) | Memory::ReadAll)
    }
}

impl Body {
    #[inline]
    pub fn effects(&self, value: Value) -> Effects {
        self.effects_of(&self[value])
    }

    /// What an instruction does to memory after any class initializer that it starts has run.
    #[inline]
    pub fn access_once_initialized(&self, value: Value) -> Memory {
        self.effects_of(&ValueData { checks: self[value].checks - Checks::INIT, ..self[value] }).memory
    }

    #[inline]
    fn effects_of(&self, data: &ValueData) -> Effects {
        let mut effects =
            Effects { memory: Memory::None, may_throw: !data.checks.is_empty(), is_pinned: false };
        match data.op {
            Op::Const(_) | Op::Param(_) | Op::Alias(_) | Op::Removed => {
                return Effects { may_throw: false, ..effects };
            }
            Op::Binary(_) | Op::Negate | Op::Convert(_) | Op::Compare(_) | Op::Test(_) | Op::Select(_) => {}
            Op::Materialize
            | Op::ClassConstant(_)
            | Op::MethodTypeConstant(_)
            | Op::MethodHandleConstant(_) => {}
            Op::ArrayLength | Op::CheckCast(_) | Op::InstanceOf(_) | Op::NullCheck | Op::Initialize(_) => {}
            Op::Goto | Op::If(_) | Op::Switch(_) | Op::Return | Op::Try(_) => {}
            Op::Low(low) => return low.effects(),
            Op::Throw => effects.may_throw = true,
            Op::Copy | Op::Forget | Op::LocalStart(_) | Op::LocalEnd(_) | Op::LocalSuspend(_) | Op::Line => {
                effects.is_pinned = true;
            }
            // Programs catch `OutOfMemoryError`, so an allocation always may throw.
            Op::New(_) | Op::NewArray(_) => (effects.may_throw, effects.is_pinned) = (true, true),
            Op::ArrayLoad(element) => effects.memory = Memory::Read(AliasClass::Array(element)),
            Op::ArrayStore(element) => effects.memory = Memory::Write(AliasClass::Array(element)),
            Op::GetField(field) | Op::GetStatic(field) => effects.memory = field_access(field, Memory::Read),
            Op::PutField(field) | Op::PutStatic(field) => effects.memory = field_access(field, Memory::Write),
            // Its bootstrap method runs when it is linked.
            Op::DynamicConstant(_) if data.checks.contains(Checks::LINK) => effects.memory = Memory::Barrier,
            Op::DynamicConstant(_) | Op::Invoke(_, CallEffect::Pure, _) => {}
            Op::Invoke(_, CallEffect::ReadOnly, _) => effects.memory = Memory::ReadAll,
            Op::Invoke(_, CallEffect::ReleaseFence, _) => effects.memory = Memory::ReleaseFence,
            Op::Invoke(_, CallEffect::Unknown, _)
            | Op::InvokeDynamic(_)
            | Op::MonitorEnter
            | Op::MonitorExit => {
                (effects.memory, effects.may_throw) = (Memory::Barrier, true);
            }
        }
        if data.checks.contains(Checks::INIT) {
            effects.memory = Memory::Barrier;
        }
        effects
    }
}

#[inline]
fn field_access(field: FieldRef, plain: fn(AliasClass) -> Memory) -> Memory {
    let is_plain = field.declaration.is_some_and(|declared| !declared.access.contains(Access::VOLATILE));
    match field.canonical() {
        Some(canonical) if is_plain => plain(AliasClass::Field(canonical)),
        _ => Memory::Barrier,
    }
}
