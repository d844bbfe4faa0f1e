//! What the optimizer may ask about code outside the body.

use cortado_ir::{CallEffect, Invoke};
use cortado_model::{ClassInfo, Classes, FieldRef, MethodRef};

/// The classes, and what a whole-program analysis has proved about them. Every default means "unknown".
pub trait Program: Classes {
    /// What holds for every method that this call can reach.
    fn call_effect(&self, _invoke: Invoke, _method: MethodRef) -> CallEffect {
        CallEffect::Unknown
    }

    /// Whether a final instance field is written only by its class's constructors, never by reflection.
    fn is_trusted_final(&self, _field: FieldRef) -> bool {
        false
    }

    /// Whether a call of this static void method throws if its first argument is null, and otherwise
    /// links and does nothing that can be observed.
    fn is_null_check(&self, _method: MethodRef) -> bool {
        false
    }
}

impl Program for Vec<ClassInfo> {}
