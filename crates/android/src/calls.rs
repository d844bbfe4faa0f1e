//! Calls that the level cannot make as they are: those that the library replaces, and signature-polymorphic ones.

use cortado_dexfile::Api;
use cortado_ir::{Body, CallEffect, Invoke, Op, Value};
use cortado_model::{MethodRef, Result, Type};

use crate::code::{set_op, splice};
use crate::host::Host;
use crate::library::{self, Replacement};
use crate::{Options, Sharing, Source};

pub(crate) enum Change {
    Replace(Replacement),
    Refuse(Api),
}

#[inline]
pub(crate) fn change(op: Op, host: Type, source: &dyn Source, options: &Options) -> Option<Change> {
    let (invoke, method) = match op {
        Op::Invoke(invoke, _, method) => (invoke, method),
        Op::GetStatic(field) if options.desugars => {
            let method = library::getter(field, host, source, options.api)?;
            return Some(Change::Replace(Replacement { invoke: Invoke::Static, method }));
        }
        _ => return None,
    };
    if options.api < Api::HANDLE_CONSTANTS
        && options.is_for_dex
        && invoke == Invoke::Virtual
        && let Some(level) = polymorphic_level(method).filter(|&level| options.api < level)
    {
        return Some(Change::Refuse(level));
    }
    options
        .desugars
        .then(|| library::replacement(invoke, method, host, source, options.api))?
        .map(Change::Replace)
}

/// From which level ART runs the call, if it is signature-polymorphic (JVMS 2.9.3). It ran those of `VarHandle`
/// before the class became public.
#[inline]
fn polymorphic_level(method: MethodRef) -> Option<Api> {
    static VAR_HANDLE: std::sync::LazyLock<Type> =
        std::sync::LazyLock::new(|| Type::known("java/lang/invoke/VarHandle"));
    if method.owner == Type::method_handle() {
        return matches!(method.name.bytes(), b"invoke" | b"invokeExact").then_some(Api::DYNAMIC_CALLS);
    }
    let is_access = |name: &[u8]| {
        name != b"getClass"
            && ["get", "set", "compareAnd", "weakCompareAnd"].iter().any(|it| name.starts_with(it.as_bytes()))
    };
    (method.owner == *VAR_HANDLE && is_access(method.name.bytes())).then_some(Api::HANDLE_CONSTANTS)
}

/// Changes the calls of one of the host's methods, and adds the shared classes that they need.
pub(crate) fn lower(host: &mut Host, index: usize) -> Result<()> {
    let Some(mut body) = host.class.methods[index].body.take() else { return Ok(()) };
    let shared = lower_body(host, &mut body);
    host.class.methods[index].body = Some(body);
    for ty in shared {
        if ty != host.class.ty && !host.has_added(ty) {
            host.add_class(library::class(ty)?);
        }
    }
    Ok(())
}

/// Whether it is a shared class that was just added. One in the input came with all that it calls.
pub(crate) fn is_fresh_copy(host: &Host) -> bool {
    Sharing::of(host.class.ty) == Sharing::Shared && host.has_added(host.class.ty)
}

/// Returns the shared classes that it calls.
fn lower_body(host: &mut Host, body: &mut Body) -> Vec<Type> {
    let (ty, source, options, home) = (host.class.ty, host.hierarchy.source, host.options, body.method);
    let planned = |value: Value| Some((value, change(body[value].op, ty, source, &options)?));
    let mut changes: Vec<_> = body.instructions().filter_map(planned).collect();
    host.lowered.is_changed |= !changes.is_empty();
    let mut callees: Vec<MethodRef> = Vec::new();
    changes.retain(|&(value, ref change)| {
        let &Change::Replace(Replacement { invoke, method }) = change else { return true };
        callees.push(method);
        let needs_cast =
            matches!(body[value].op, Op::Invoke(_, _, old) if old.proto.result != method.proto.result);
        if !needs_cast {
            set_op(body, value, Op::Invoke(invoke, CallEffect::Unknown, method));
        }
        needs_cast
    });
    splice(body, changes, |mut splice, change| {
        let Op::Invoke(_, _, old) = splice.op() else { unreachable!("only calls are left") };
        match change {
            Change::Replace(Replacement { invoke, method }) => splice.call(invoke, method, old.proto.result),
            Change::Refuse(level) => {
                let what = format!("a call of {}.{}", old.owner.source_name(), old.name);
                host.lowered.refuse(&mut splice, home, what, Some(level));
            }
        }
    });
    if is_fresh_copy(host) {
        let callee =
            |value: Value| if let Op::Invoke(_, _, method) = body[value].op { Some(method) } else { None };
        callees.extend(body.instructions().filter_map(callee));
    }
    callees.iter().map(|method| method.owner).filter(|&owner| Sharing::of(owner) == Sharing::Shared).collect()
}
