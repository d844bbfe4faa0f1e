//! Calls of library methods that the level lacks, or on which its devices fail.

mod backports;
mod executors;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use cortado_desugar::proto;
use cortado_dexfile::Api;
use cortado_ir::Invoke;
use cortado_model::{FieldRef, MethodRef, Symbol, Type};
use hashbrown::HashSet;

pub(crate) use self::backports::class;
pub(crate) use self::executors::needs_auto_closeable;
use crate::Source;

/// The methods of buffers that take nothing, and those that take an int.
const BUFFER_METHODS: [&[&str]; 2] = [&["clear", "flip", "mark", "reset", "rewind"], &["limit", "position"]];

/// Of all that may be replaced. Nearly every call is dismissed by this, without a look at any text.
static NAMES: LazyLock<HashSet<Symbol>> = LazyLock::new(|| {
    backports::names().chain(BUFFER_METHODS.concat().into_iter().map(Symbol::from)).collect()
});

/// What is called instead, with the same operands. A result of a wider type is cast back.
pub(crate) struct Replacement {
    pub invoke: Invoke,
    /// If its owner is in [`crate::SHARED_PACKAGE`], [`class`] is asked for it.
    pub method: MethodRef,
}

/// Asked for every call in `host`, so it must be quick to say no.
#[inline]
pub(crate) fn replacement(
    invoke: Invoke,
    called: MethodRef,
    host: Type,
    source: &dyn Source,
    api: Api,
) -> Option<Replacement> {
    if !NAMES.contains(&called.name) {
        return None;
    }
    let backport = backports::find(invoke, called, host, source, api)
        .or_else(|| executors::inherited_close(invoke, called, host, source, api));
    match backport {
        Some(method) => Some(Replacement { invoke: Invoke::Static, method }),
        None if invoke == Invoke::Virtual && api.lacks_covariant_buffers() => buffer_method(called),
        None => None,
    }
}

/// The static method to call in place of reading a static field.
#[inline]
pub(crate) fn getter(field: FieldRef, host: Type, source: &dyn Source, api: Api) -> Option<MethodRef> {
    let is_candidate = NAMES.contains(&field.name) && field.owner.name().starts_with(b"android/");
    let called =
        is_candidate.then(|| MethodRef::new(field.owner, field.name, proto(&[], field.ty), false))?;
    backports::find(Invoke::Static, called, host, source, api)
}

/// Java 9 overrode these in each kind of buffer, only to narrow their result.
fn buffer_method(called: MethodRef) -> Option<Replacement> {
    let is_buffer = |ty: Type| {
        let kind = ty.name().strip_prefix(b"java/nio/").and_then(|name| name.strip_suffix(b"Buffer"));
        kind.is_some_and(|kind| !kind.is_empty())
    };
    if !is_buffer(called.owner) || !is_buffer(called.proto.result) {
        return None;
    }
    let parameters = called.proto.parameters();
    let names = BUFFER_METHODS.get(parameters.len())?;
    let is_override = names.iter().any(|name| name.as_bytes() == called.name.bytes())
        && parameters.iter().all(|ty| ty.name() == b"I");
    let buffer = Type::known("java/nio/Buffer");
    let method =
        is_override.then(|| MethodRef::new(buffer, called.name, proto(parameters, buffer), false))?;
    Some(Replacement { invoke: Invoke::Virtual, method })
}
