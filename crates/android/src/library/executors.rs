//! Executors of the program, whose `close` is inherited from a default that older devices lack.

use cortado_classfile::Definition;
use cortado_desugar::method;
use cortado_dexfile::Api;
use cortado_ir::Invoke;
use cortado_model::{Access, Answer, MethodRef, Origin, Type};

use super::backports;
use crate::Source;

const EXECUTOR: &str = "java/util/concurrent/ExecutorService";
/// Ends the walk in a hierarchy with a cycle.
const DEPTH_LIMIT: usize = 256;

fn is_close(method: MethodRef) -> bool {
    method.name.bytes() == b"close" && *method.proto.descriptor == *b"()V"
}

/// The backport for a call that names a class of the program, and resolves to the platform's default.
#[inline]
pub(super) fn inherited_close(
    invoke: Invoke,
    called: MethodRef,
    host: Type,
    source: &dyn Source,
    api: Api,
) -> Option<MethodRef> {
    if !is_close(called) || invoke == Invoke::Static || !is_executor(called.owner, source, api) {
        return None;
    }
    if declares_close(called.owner, source, DEPTH_LIMIT) {
        return None;
    }
    match invoke {
        Invoke::Special => Some(backports::stand_in_for("awaitShutdown")),
        _ => backports::find(Invoke::Interface, method(EXECUTOR, "close", "()V"), host, source, api),
    }
}

/// Whether it overrides an executor's `close`. The backport finds the override only through that interface.
pub(crate) fn needs_auto_closeable(class: &Definition, source: &dyn Source, api: Api) -> bool {
    let closeable = || Type::known("java/lang/AutoCloseable");
    class.methods.iter().any(|it| is_close(it.reference) && it.access.contains(Access::PUBLIC))
        && is_executor(class.ty, source, api)
        && !class.interfaces.contains(&closeable())
        // Against a library from before the default, the method overrides nothing.
        && source.is_subtype(Type::known(EXECUTOR), closeable()) == Answer::Yes
}

fn is_executor(ty: Type, source: &dyn Source, api: Api) -> bool {
    api.lacks_closeable_executors() && source.is_subtype(ty, Type::known(EXECUTOR)) == Answer::Yes
}

/// Whether it or a supertype outside the platform does. A missing class may.
fn declares_close(ty: Type, source: &dyn Source, depth: usize) -> bool {
    let Some(info) = source.class(ty).filter(|_| depth > 0) else { return true };
    if info.origin == Origin::Library {
        return false;
    }
    source.outline(ty).is_none_or(|outline| outline.methods.iter().any(|&(method, _)| is_close(method)))
        || info.supertypes().any(|parent| declares_close(parent, source, depth - 1))
}
