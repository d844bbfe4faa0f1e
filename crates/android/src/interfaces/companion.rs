//! Moves an interface's code, other than its initializer, into the class `Interface$-CC`.

use cortado_classfile::{AttributeKind, Content, MethodDefinition, ParsedAttribute};
use cortado_ir::Op;
use cortado_model::{Access, MethodRef, Proto, Symbol, Type};

use super::initialization::own_trigger;
use super::selection::is_virtual;
use crate::code::{prefixed, prepend, rehome, with_receiver};
use crate::host::Host;
use crate::outline::has_same_signature;
use crate::synthetic::{empty_class, suffixed};
use crate::{Outline, Source};

const DEFAULT_PREFIX: &str = "$default$";

fn companion_of(interface: Type) -> Type {
    suffixed(interface, "$-CC")
}

/// Where the code of an interface's method goes. `None` only if it has more parameters than any valid method.
pub(super) fn moved(method: MethodRef, access: Access) -> Option<MethodRef> {
    let (name, proto) = match access {
        _ if access.contains(Access::STATIC) => (method.name, method.proto),
        _ if access.contains(Access::PRIVATE) => (prefixed("$private$", method.name), with_receiver(method)?),
        _ => (prefixed(DEFAULT_PREFIX, method.name), with_receiver(method)?),
    };
    Some(MethodRef::new(companion_of(method.owner), name, proto, false))
}

/// Gives an interface that is already lowered the default methods that its companion holds. One that still has
/// code is newer than any companion.
pub(crate) fn restore_defaults(interface: Type, outline: &mut Outline, source: &dyn Source) {
    let has_code = |&(it, access): &(MethodRef, Access)| {
        !access.contains(Access::ABSTRACT) && !it.is_class_initializer()
    };
    if outline.methods.iter().any(has_code) {
        return;
    }
    let origin = |(method, access): (MethodRef, Access)| {
        let name = method.name.bytes().strip_prefix(DEFAULT_PREFIX.as_bytes())?;
        let proto = Proto::new(method.proto.parameters().get(1..)?.iter().copied(), method.proto.result)?;
        Some((MethodRef::new(interface, Symbol::new(name), proto, true), access.difference(Access::STATIC)))
    };
    let held = source.outline(companion_of(interface)).into_iter().flat_map(|companion| companion.methods);
    for default in held.filter_map(origin) {
        outline.methods.retain(|&(method, _)| !has_same_signature(method, default.0));
        outline.methods.push(default);
    }
}

/// A local class of a method that leaves its interface goes on naming it, so reflection finds its type variables.
pub(super) fn follow_enclosing_method(host: &mut Host) {
    let hierarchy = host.hierarchy;
    for attribute in &mut host.class.attributes {
        if let Content::Enclosing(class, Some(method)) = attribute.content
            && hierarchy.is_lowered(class)
            && hierarchy.info(class).is_some_and(|info| info.is_interface())
            && let Some((found, access)) = hierarchy.outline(class).and_then(|it| it.declared(method))
            && let Some(new) =
                moved(found, access).filter(|_| !is_virtual(access) && !found.is_class_initializer())
        {
            attribute.content = Content::Enclosing(new.owner, Some(new));
        }
    }
}

pub(super) fn split(host: &mut Host) {
    let has_code = |it: &MethodDefinition| it.body.is_some() && !it.reference.is_class_initializer();
    if !host.class.methods.iter().any(has_code) {
        return;
    }
    let trigger = own_trigger(host.class);
    let mut companion = empty_class(companion_of(host.class.ty));
    let is_source_file = |it: &&ParsedAttribute| {
        matches!(it.kind, AttributeKind::SourceFile | AttributeKind::SourceDebugExtension)
    };
    companion.attributes.extend(host.class.attributes.iter().filter(is_source_file).cloned());
    for mut method in std::mem::take(&mut host.class.methods) {
        let (old, access) = (method.reference, method.access);
        let Some(new) = has_code(&method).then(|| moved(old, access)).flatten() else {
            host.class.methods.push(method);
            continue;
        };
        let body = method.body.as_deref_mut().expect("it has code");
        if !access.contains(Access::STATIC) {
            // A debugger takes a variable of that name for the receiver.
            body.locals
                .values_mut()
                .filter(|it| it.name.bytes() == b"this")
                .for_each(|it| it.name = Symbol::from("_this"));
            // They describe other parameters than the companion's.
            let attributes = std::mem::take(&mut method.attributes);
            if !access.contains(Access::PRIVATE) {
                let access = access.difference(Access::STRICT) | Access::ABSTRACT;
                host.class.methods.push(MethodDefinition { reference: old, access, body: None, attributes });
            }
        } else if let Some(field) = trigger.filter(|_| !access.contains(Access::PRIVATE)) {
            // An initializer in the companion would do this once, but two threads could then deadlock.
            prepend(body, Op::GetStatic(field), field.ty.kind);
        }
        let access = access.made_public().difference(Access::BRIDGE) | Access::STATIC;
        rehome(&mut method, new, access, host.options.keeps_origins);
        host.lowered.moves.push((old, new));
        companion.methods.push(method);
    }
    host.add_class(companion);
}
