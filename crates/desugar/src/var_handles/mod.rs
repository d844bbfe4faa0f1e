//! `VarHandle`s whose making can be seen, as calls of `jdk.internal.misc.Unsafe`. Only for native code.
//!
//! The call that made such a handle goes, and a static final field that held it stays null. Where the field is read
//! for more than an access, an equal handle is made on first use. Other handles are left to the overlay.

mod access;
mod mode;
mod origin;

use cortado_ir::{Body, CallEffect, Checks, Constant, Invoke, Op, Value};
use cortado_model::{Kind, Origin, Result};

pub use origin::HandleCache;

use crate::builder::method;
use crate::handles::polymorphic_call;
use crate::{Desugared, Source, instructions, redirect};
use mode::Mode;
use origin::{Tracer, Variable};

const VAR_HANDLE: &[u8] = b"java/lang/invoke/VarHandle";
const METHOD_HANDLE: &[u8] = b"java/lang/invoke/MethodHandle";
const METHOD_HANDLES: &[u8] = b"java/lang/invoke/MethodHandles";
const LOOKUP: &[u8] = b"java/lang/invoke/MethodHandles$Lookup";
const UNSAFE: &str = "jdk/internal/misc/Unsafe";

/// Lowers fences and signature-polymorphic calls, and drops the making of handles that are known. It must see every method, initializers included.
pub fn lower_var_handles(body: &mut Body, source: &dyn Source, result: &mut Desugared) -> Result<()> {
    let is_relevant = |value: &Value| match body[*value].op {
        Op::Invoke(_, _, method) => method.owner.name().starts_with(b"java/lang/invoke/"),
        Op::GetStatic(field) => field.ty.name() == VAR_HANDLE,
        _ => false,
    };
    let relevant: Vec<Value> = instructions(body).filter(is_relevant).collect();
    if relevant.is_empty() {
        return Ok(());
    }
    let tracer = Tracer::new(source);
    let host = body.method.owner;
    for &value in &relevant {
        let Op::Invoke(invoke, _, called) = body[value].op else { continue };
        match (called.owner.name(), called.name.bytes()) {
            (VAR_HANDLE, name) if invoke == Invoke::Static => lower_fence(body, value, name),
            (VAR_HANDLE, name) => {
                let Some(mode) = Mode::parse(name) else { continue };
                let operands = body.operands(value).to_vec();
                let Some(handle) = tracer.handle(body, operands[0]) else {
                    redirect(body, value, polymorphic_call(host, called, result));
                    continue;
                };
                body[value].operands = body.add_list(&operands[1..]);
                redirect(body, value, result.add(access::class(host, handle, mode, called, source)));
            }
            (METHOD_HANDLE, b"invoke" | b"invokeExact") if invoke == Invoke::Virtual => {
                redirect(body, value, polymorphic_call(host, called, result));
            }
            _ => {}
        }
    }
    drop_handles(body, &relevant, &tracer, result);
    body.sweep();
    // Values that are reported stay in their blocks, or go with them.
    if body.prune_catch_edges() {
        body.remove_unreachable(&cortado_ir::Cfg::of(body));
        let remaining: Vec<Value> = instructions(body).collect();
        result.unsupported.retain(|(value, _)| remaining.contains(value));
    }
    Ok(())
}

fn lower_fence(body: &mut Body, value: Value, name: &[u8]) {
    let fence = match name {
        b"fullFence" => "fullFence",
        b"acquireFence" | b"loadLoadFence" => "loadFence",
        b"releaseFence" | b"storeStoreFence" => "storeFence",
        _ => return,
    };
    let null = body.intern(Constant::Null);
    body[value].operands = body.add_list(&[null]);
    body[value].op = Op::Invoke(Invoke::Virtual, CallEffect::Unknown, method(UNSAFE, fence, "()V"));
    body[value].checks = Checks::empty();
}

/// The instructions and terminators that need the value. One that passes it along an edge counts.
fn users(body: &Body, value: Value) -> Vec<Value> {
    let needs = |&user: &Value| {
        !body.is_gone(user) && !body[user].op.is_marker() && body.operands(user).contains(&value)
    };
    let mut users: Vec<Value> = instructions(body).filter(needs).collect();
    for data in body.layout.iter().map(|&block| &body[block]) {
        if needs(&data.terminator) || data.edges.iter().any(|edge| body[edge.arguments].contains(&value)) {
            users.push(data.terminator);
        }
    }
    users
}

/// Whether the handle is used as an object: other than to fill a field that is known to hold it.
fn escapes(body: &Body, handle: Value, tracer: &Tracer) -> bool {
    users(body, handle).into_iter().any(|user| match body[user].op {
        Op::PutStatic(field) => tracer.field(field).is_none(),
        Op::Invoke(_, _, called) if origin::exactness(called).is_some() => escapes(body, user, tracer),
        Op::Copy => escapes(body, user, tracer),
        _ => true,
    })
}

fn drop_handles(body: &mut Body, relevant: &[Value], tracer: &Tracer, result: &mut Desugared) {
    let (mut dropped, mut escaping) = (Vec::new(), Vec::new());
    for &value in relevant {
        let handle = tracer.handle(body, value);
        let is_needed = handle.is_none() || escapes(body, value, tracer);
        match (body[value].op, handle) {
            (Op::GetStatic(field), Some(handle)) if is_needed => escaping.push((value, field, handle)),
            (Op::Invoke(..), Some(handle)) if !is_needed => dropped.push((value, handle)),
            _ => {}
        }
    }
    for (value, field, handle) in escaping {
        redirect(body, value, result.add(access::object_class(field, handle)));
    }
    let (null, host) = (body.intern(Constant::Null), body.method.owner);
    let mut lookups = Vec::new();
    for (value, handle) in dropped {
        lookups.extend(body.operands(value).first());
        match handle.variable {
            // Making a handle for a static field initializes its class.
            Variable::Static(field) if field.owner != host => {
                body[value].operands = body.add_list(&[]);
                redirect(body, value, result.add(access::initializing_class(host, field)));
            }
            _ => body.replace(value, null),
        }
    }
    let is_platform = tracer.source.class(host).is_some_and(|class| class.origin == Origin::Library);
    for lookup in lookups {
        drop_lookup(body, lookup, is_platform || host.name().starts_with(b"java/"));
    }
}

/// Drops a `Lookup` that served only to make handles, and what served only to make it.
fn drop_lookup(body: &mut Body, value: Value, is_platform: bool) {
    let mut dead = vec![value];
    match body[value].op {
        Op::Invoke(_, _, called)
            if called.owner.name() == METHOD_HANDLES && called.proto.result.name() == LOOKUP => {}
        // The JDK gets one in a privileged action, which does nothing else.
        Op::CheckCast(ty) if ty.name() == LOOKUP && is_platform => {
            dead.extend(privileged_action(body, body.operands(value)[0]).into_iter().flatten());
        }
        _ => return,
    }
    if !users(body, value).is_empty() {
        return;
    }
    let (null, operands) = (body.intern(Constant::Null), body.operands(value).to_vec());
    for value in dead {
        if body[value].kind == Kind::Void { body.remove(value) } else { body.replace(value, null) }
    }
    operands.into_iter().for_each(|operand| drop_lookup(body, operand, is_platform));
}

/// The three instructions of `doPrivileged(new Action())`, if that is all that uses them.
fn privileged_action(body: &Body, call: Value) -> Option<[Value; 3]> {
    let (Op::Invoke(_, _, called), &[action]) = (body[call].op, body.operands(call)) else { return None };
    let [constructor, _] = users(body, action)[..] else { return None };
    let is_fresh = matches!(body[action].op, Op::New(_))
        && matches!(body[constructor].op, Op::Invoke(_, _, method) if method.is_constructor());
    (is_fresh && called.name.bytes() == b"doPrivileged" && users(body, call).len() == 1).then_some([
        call,
        constructor,
        action,
    ])
}
