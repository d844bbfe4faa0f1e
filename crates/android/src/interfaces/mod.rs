//! The default, static and private methods of interfaces, below the level that has them.
//!
//! Their code moves to a companion class, under the names that D8 gives, and classes get a forwarder for each
//! default method that they would select. The platform's interfaces are left alone: a device that has one of
//! their default or static methods can run it.

mod companion;
mod forwarders;
mod initialization;
mod platform_supers;
mod selection;

use cortado_classfile::MethodDefinition;
use cortado_dexfile::Api;
use cortado_ir::{Body, CallEffect, Invoke, Op, Value};
use cortado_model::{Access, Kind, MethodRef, Type};

use self::companion::moved;
pub(crate) use self::companion::restore_defaults;
use self::selection::super_target;
use crate::code::{set_op, splice};
use crate::host::Host;
use crate::{Need, Unsupported};

pub(crate) fn lower(host: &mut Host) {
    for index in 0..host.class.methods.len() {
        if let Some(mut body) = host.class.methods[index].body.take() {
            rewrite_calls(host, &mut body);
            host.class.methods[index].body = Some(body);
        }
    }
    companion::follow_enclosing_method(host);
    if host.is_interface() {
        companion::split(host);
    } else if !host.class.interfaces.is_empty() {
        forwarders::add(host);
    }
}

/// For a build that does not desugar. These methods stay, for no throw could stand for them.
pub(crate) fn report(host: &mut Host) {
    let has_code =
        |method: &&MethodDefinition| method.body.is_some() && !method.reference.is_class_initializer();
    let is_interface = host.is_interface();
    let found =
        host.class.methods.iter().filter(|_| is_interface).filter(has_code).map(|method| Unsupported {
            method: method.reference,
            what: "a method of an interface that has code".to_owned(),
            needs: Some(Api::INTERFACE_METHODS),
        });
    host.lowered.unsupported.extend(found);
}

/// The platform's classes are never lowered, so it does not matter whether one is missing.
fn miss(host: &mut Host, interface: Type) {
    if !["java/", "android/"].iter().any(|package| interface.name().starts_with(package.as_bytes())) {
        host.lowered.miss(interface, Need::InterfaceMethods);
    }
}

enum Change {
    /// It first checks the receiver.
    Call(MethodRef),
    Refuse(MethodRef),
}

fn rewrite_calls(host: &mut Host, body: &mut Body) {
    let will_move = host.is_interface() && !body.method.is_class_initializer();
    let call = |value: Value| match body[value].op {
        Op::Invoke(Invoke::Static, _, method) if method.owner_is_interface => Some((value, true, method)),
        Op::Invoke(Invoke::Special, _, method)
            if method.owner_is_interface || will_move && !method.is_constructor() =>
        {
            Some((value, false, method))
        }
        _ => None,
    };
    let mut changes = Vec::new();
    for (value, is_static, method) in body.instructions().filter_map(call).collect::<Vec<_>>() {
        let callee = if is_static { static_callee(host, method) } else { special_callee(host, method) };
        host.lowered.is_changed |= callee.is_some();
        match callee {
            Some(callee) if is_static || Some(body.original(body.operands(value)[0])) == body.receiver() => {
                cortado_desugar::redirect(body, value, callee);
            }
            Some(callee) => changes.push((value, Change::Call(callee))),
            // Only an instance method can make a special call.
            None if will_move && !is_static => match platform_supers::declare(host, method) {
                Some(bridge) => {
                    set_op(body, value, Op::Invoke(Invoke::Interface, CallEffect::Unknown, bridge))
                }
                None => changes.push((value, Change::Refuse(method))),
            },
            None => {}
        }
    }
    let home = body.method;
    splice(body, changes, |mut splice, change| match change {
        Change::Call(callee) => {
            splice.replace(|code, operands| {
                code.emit(Op::NullCheck, Kind::Void, &operands[..1]);
                Some(code.call(Invoke::Static, callee, operands))
            });
        }
        Change::Refuse(method) => {
            let what =
                format!("a call of {}.super.{} in an interface", method.owner.source_name(), method.name);
            host.lowered.refuse(&mut splice, home, what, Some(Api::INTERFACE_METHODS));
        }
    });
}

fn static_callee(host: &mut Host, method: MethodRef) -> Option<MethodRef> {
    if method.owner != host.class.ty {
        if host.hierarchy.info(method.owner).is_none() {
            miss(host, method.owner);
        }
        host.hierarchy.is_lowered(method.owner).then_some(())?;
    }
    moved(method, Access::STATIC)
}

fn special_callee(host: &mut Host, method: MethodRef) -> Option<MethodRef> {
    if let Some(own) = host.find(method).map(|index| &host.class.methods[index]) {
        return moved(own.reference, own.access)
            .filter(|_| !own.access.intersects(Access::ABSTRACT | Access::STATIC));
    }
    let (found, access) = super_target(host.hierarchy, method)?;
    moved(found, access).filter(|_| host.hierarchy.is_lowered(found.owner))
}
