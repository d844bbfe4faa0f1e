//! What can be told from the classes alone about a field access: that it links, and that the field no
//! longer changes.

use cortado_ir::{Body, Op, Value};
use cortado_model::{Access, Answer, FieldRef, Origin, Type};

use crate::Program;

/// Whether a field instruction in `body` is sure to resolve and be allowed (JVMS 5.4.4, 6.5).
pub(crate) fn field_links(program: &dyn Program, body: &Body, op: Op, field: FieldRef) -> bool {
    let Some(declared) = field.declaration else { return false };
    let (from, holder, access) = (body.method.owner, declared.holder, declared.access);
    let may_write_final = match op {
        Op::PutField(_) => holder == from && body.method.is_constructor(),
        Op::PutStatic(_) => holder == from && body.method.is_class_initializer(),
        _ => true,
    };
    if access.contains(Access::FINAL) && !may_write_final {
        return false;
    }
    if holder == from {
        return field.owner == from || program.is_resolvable(field.owner, from);
    }
    // Nestmates may reach private fields too, but checking a nest loads its host, which can fail.
    if access.contains(Access::PRIVATE) {
        return false;
    }
    let is_in_package = || {
        holder.package() == from.package()
            && program.class(holder).is_some_and(|class| class.origin == Origin::Program)
    };
    let is_inherited = || field.owner == from && program.is_subtype(from, holder) == Answer::Yes;
    let is_allowed = access.contains(Access::PUBLIC)
        || is_in_package()
        || access.contains(Access::PROTECTED) && is_inherited();
    // A class resolves itself whatever it extends, but another version of a dependency may lack the field.
    is_allowed
        && if field.owner == from {
            program.is_loadable(holder)
        } else {
            program.is_resolvable(field.owner, from)
        }
}

/// Whether every load that succeeds while `body` runs gives the same value, for one object.
///
/// If the class is still being initialized, its initializer is further up this thread's stack and cannot
/// go on before `body` returns.
pub(crate) fn is_invariant(program: &dyn Program, body: &Body, load: Value) -> bool {
    let (Op::GetField(field) | Op::GetStatic(field)) = body[load].op else { return false };
    let Some(declared) = field.declaration.filter(|declared| declared.access.contains(Access::FINAL)) else {
        return false;
    };
    let is_own = declared.holder == body.method.owner;
    if matches!(body[load].op, Op::GetField(_)) {
        return program.is_trusted_final(field) && !is_in_constructor(body, load, declared.holder);
    }
    let may_change =
        is_own && body.method.is_class_initializer() || is_write_protected(declared.holder, field);
    !may_change && program.class(declared.holder).is_some_and(|class| class.has_strict_finals)
}

/// Whether an inner class holds its outer instance or a local in this field, which only the start of a constructor
/// writes. The flags alone do not tell, since obfuscators call everything synthetic.
pub(crate) fn is_capture(field: FieldRef) -> bool {
    field.declaration.is_some_and(|declared| declared.access.contains(Access::FINAL | Access::SYNTHETIC))
        && [&b"this$"[..], b"val$"].iter().any(|prefix| field.name.bytes().starts_with(prefix))
}

/// Whether a constructor of `class` is among the instruction's frames, which inlining adds to.
fn is_in_constructor(body: &Body, value: Value, class: Type) -> bool {
    let frame = |position| &body.positions[position];
    std::iter::successors(Some(frame(body[value].position)), |inner| inner.caller.map(frame))
        .any(|frame| frame.method.owner == class && frame.method.is_constructor())
}

/// Final fields that the platform changes all the same (JLS 17.5.4).
fn is_write_protected(holder: Type, field: FieldRef) -> bool {
    holder.name() == b"java/lang/System" && matches!(field.name.bytes(), b"in" | b"out" | b"err")
}
