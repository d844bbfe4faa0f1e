//! What the optimizer may ask about code outside the body.

use cortado_ir::low::Location;
use cortado_ir::{CallEffect, Invoke};
use cortado_model::{Access, ClassInfo, Classes, FieldRef, MethodRef, Type};

/// What is known of every reference that a call returns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Returned {
    Unknown,
    NonNull,
    /// The call's own receiver.
    Receiver,
}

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

    /// The one method that a virtual or interface call reaches when its receiver is an instance of `receiver`,
    /// or with `is_exact` of that very class. An interface call of which nothing is known asks with `Object`.
    /// Only [`Pipeline::Native`](crate::Pipeline::Native) asks this and the questions below.
    fn devirtualize(
        &self,
        _invoke: Invoke,
        _method: MethodRef,
        _receiver: Type,
        _is_exact: bool,
    ) -> Option<MethodRef> {
        None
    }

    /// Whether code anywhere in `from` may find that `class`, or a superclass, has yet to be initialized.
    fn needs_initialization(&self, _class: Type, _from: MethodRef) -> bool {
        true
    }

    /// Whether an instance of `class`, or an initialized subclass, shows that it is initialized. In general neither does:
    /// its initializer may make them, and then fail, or go on while another thread uses them (JVMS 5.5).
    fn is_initialized_before_use(&self, _class: Type) -> bool {
        false
    }

    /// Where a class holds an int that is 0 once it is initialized.
    fn initialization_state(&self) -> Option<Location> {
        None
    }

    /// The class that declares a static method, which is the one that calling it initializes.
    fn declaring_class(&self, _method: MethodRef) -> Option<Type> {
        None
    }

    fn returned(&self, _invoke: Invoke, _method: MethodRef) -> Returned {
        Returned::Unknown
    }

    /// No array is longer. Counters that run to a length cannot wrap if this leaves them room.
    fn longest_array(&self) -> i32 {
        i32::MAX
    }

    /// The length of the array that a static field always holds, if it never holds another or null.
    fn static_array_length(&self, _field: FieldRef) -> Option<i32> {
        None
    }

    /// Whether every value whose static type is this interface is null or implements it.
    fn is_trusted_interface(&self, _interface: Type) -> bool {
        false
    }

    /// Whether a constant can name the class of an instance of this very type.
    fn has_class_object(&self, class: Type) -> bool {
        self.is_loadable(class)
    }

    /// Whether making an instance of `class` can be observed even if nothing uses it.
    fn has_finalizer(&self, _class: Type) -> bool {
        true
    }

    /// Whether every instance of `class` belongs to no subclass. Never true of an interface.
    fn is_leaf(&self, class: Type) -> bool {
        self.class(class).is_some_and(|class| class.access.contains(Access::FINAL))
    }
}

impl Program for Vec<ClassInfo> {}
