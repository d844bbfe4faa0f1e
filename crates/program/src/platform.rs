//! What the analysis must be told by the back end that will run the program.

use cortado_ir::{Body, Value};
use cortado_model::{MethodRef, Symbol};

use crate::{Editor, Method, Universe};

/// Why an instruction can only throw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    NoClass,
    NoMethod,
    NoField,
    IncompatibleChange,
    AbstractMethod,
    NoNativeCode,
    Instantiation,
    IllegalAccess,
    /// Something that the platform does not do.
    Unsupported = 9,
}

pub trait Platform: Sync {
    /// Emits what the platform itself does for a call of `method`, and returns the result, or
    /// [`Value::NONE`] for none. Returns `None`, having emitted nothing, for an ordinary call.
    fn intrinsic(
        &self,
        universe: &Universe,
        editor: &mut Editor,
        method: MethodRef,
        arguments: &[Value],
    ) -> Option<Value>;

    /// Gives a native method its code, after the entry block's parameters. Returns `false` if it has none.
    fn native_code(&self, universe: &Universe, method: &Method, body: &mut Body) -> bool;

    /// The last changes to a body that has been linked.
    fn finish(&self, body: &mut Body);

    /// A static method from a [`Failure`], as an int, and a message to the `Throwable` to throw.
    fn error_factory(&self) -> MethodRef;

    /// What a call with this constant first argument asks of the analysis, if anything.
    fn directive(&self, method: MethodRef) -> Option<fn(Symbol) -> Directive>;

    fn gates(&self) -> &'static [crate::Gate];
}

#[derive(Clone, Copy)]
pub enum Directive {
    /// Make a class, given by its binary name, findable and constructible.
    KeepClass(Symbol),
    /// The caller is about to throw because of this.
    Unsupported(Symbol),
}
