//! Calls of library methods that the level lacks, or on which its devices fail.

use cortado_classfile::Definition;
use cortado_dexfile::Api;
use cortado_ir::Invoke;
use cortado_model::{MethodRef, Result, Type, bail};

use crate::Source;

/// What is called instead, with the same operands. A result of a wider type is cast back.
pub(crate) struct Replacement {
    pub invoke: Invoke,
    /// If its owner is in [`crate::SHARED_PACKAGE`], [`class`] is asked for it.
    pub method: MethodRef,
}

/// Asked for every call in `host`, so it must be quick to say no.
#[inline]
pub(crate) fn replacement(
    _invoke: Invoke,
    _method: MethodRef,
    _host: Type,
    _source: &dyn Source,
    _api: Api,
) -> Option<Replacement> {
    None
}

/// A shared class. Its own calls are replaced in turn, and the shared classes that it calls are asked for.
pub(crate) fn class(ty: Type, _source: &dyn Source) -> Result<Definition> {
    bail!("there is no class {ty}")
}
