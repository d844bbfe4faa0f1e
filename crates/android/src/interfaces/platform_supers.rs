//! A default method's `super` call of a default method of the platform.
//!
//! A companion's static method cannot make that call, but the receiver's class can. So the interface gets an
//! abstract method for it, and each class that implements the interface gets a bridge.

use cortado_classfile::MethodDefinition;
use cortado_desugar::digest;
use cortado_ir::Invoke;
use cortado_model::{Access, MethodRef, Symbol, Type};

use super::selection::super_target;
use crate::code::function;
use crate::hierarchy::Hierarchy;
use crate::host::Host;

const BRIDGE: Access = Access::PUBLIC.union(Access::SYNTHETIC);

/// The platform's method that the call leads to, if it does.
fn target(hierarchy: Hierarchy, call: MethodRef) -> Option<MethodRef> {
    super_target(hierarchy, call)
        .map(|(method, _)| method)
        .filter(|method| !hierarchy.is_lowered(method.owner))
}

/// One name serves all the interfaces that call one target.
fn bridge(host: &Host, target: MethodRef) -> MethodRef {
    let suffix = format!("${:x}", digest(&[target.owner.name()]) >> 32);
    host.method(Symbol::new(&[b"$super$", target.name.bytes(), suffix.as_bytes()].concat()), target.proto)
}

/// The abstract method that the host, an interface, calls instead. `None` if its implementers will not have it.
pub(super) fn declare(host: &mut Host, call: MethodRef) -> Option<MethodRef> {
    host.hierarchy.outline(host.class.ty).filter(|outline| outline.super_calls.contains(&call))?;
    let reference = bridge(host, target(host.hierarchy, call)?);
    if host.find(reference).is_none() {
        let access = BRIDGE | Access::ABSTRACT;
        host.add_method(MethodDefinition { reference, access, body: None, attributes: Vec::new() });
    }
    Some(reference)
}

/// Gives the host, a class, the bridges that these interfaces of its own call.
pub(super) fn implement(host: &mut Host, interfaces: &[Type]) {
    let hierarchy = host.hierarchy;
    let outlines =
        interfaces.iter().filter(|&&ty| hierarchy.is_lowered(ty)).filter_map(|&ty| hierarchy.outline(ty));
    for target in
        outlines.flat_map(|outline| &outline.super_calls).filter_map(|&call| target(hierarchy, call))
    {
        let method = bridge(host, target);
        if host.find(method).is_none() {
            let bridge = call_super(host, method, BRIDGE, target);
            host.add_method(bridge);
        }
    }
}

/// A method of a class that calls a default method of the platform. The JVM allows that only for an interface
/// that the class lists, and listing one that it has anyway changes no selection.
pub(super) fn call_super(
    host: &mut Host,
    method: MethodRef,
    access: Access,
    target: MethodRef,
) -> MethodDefinition {
    if !host.class.interfaces.contains(&target.owner) {
        host.class.interfaces.push(target.owner);
    }
    function(method, access, |code, arguments| code.call(Invoke::Special, target, arguments))
}
