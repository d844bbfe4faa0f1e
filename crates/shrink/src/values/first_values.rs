//! Whether what a field holds at first can be read, or an initializer always replaces it before that.

use cortado_ir::{Block, Body, Checks, Constant, Invoke, Op, Value};
use cortado_model::{Access, FieldId, MethodRef, Type};
use cortado_opt::{Program as _, zero};
use cortado_program::{Class, Item, Pin};

use crate::Program;
use crate::effects::{Effect, Effects, is_plain_constructor};

/// How many superclass constructors are followed.
const DEPTH_LIMIT: u32 = 16;
/// Longer lists of early stores would take quadratic time, and only tables have them.
const STORE_LIMIT: usize = 256;

/// Each field of the class, with its first value unless that is never seen.
pub(super) fn of_fields(program: &Program, effects: &Effects, ty: Type) -> Vec<(FieldId, Option<Constant>)> {
    let class = program.class(ty);
    let mut assigned = assigned_by_initializer(program, effects, class);
    let is_final = |access: Access| access & (Access::FINAL | Access::STATIC) == Access::FINAL;
    if class.info.fields.iter().any(|field| is_final(field.access)) {
        // Another thread may see an object before its fields, unless they are final (JLS 17.5).
        let is_final = |&id: &FieldId| program.universe.field(id).is_some_and(|field| is_final(field.access));
        assigned.extend(assigned_by_constructors(program, class).into_iter().filter(is_final));
    }
    let first = |(field, constant): (FieldId, &Option<Constant>)| {
        (field, (!assigned.contains(&field)).then(|| constant.unwrap_or(zero(field.ty.kind))))
    };
    class.field_ids().zip(&class.constants).map(first).collect()
}

/// The statics that are written before any code that could read them runs.
fn assigned_by_initializer(program: &Program, effects: &Effects, class: &Class) -> Vec<FieldId> {
    let (ty, mut assigned) = (class.info.ty, Vec::new());
    let Some(body) = class.initializer().and_then(|method| program.bodies.get(method.reference)) else {
        return assigned;
    };
    // A quiet superclass reads nothing of a class that is being initialized.
    if !program.universe.initialized_first(class).into_iter().all(|earlier| effects.is_quiet(earlier)) {
        return assigned;
    }
    let is_ready = |other: Type| other == ty || effects.is_quiet(other);
    for &value in &body[Block::ENTRY].instructions {
        let goes_on = match body[value].op {
            Op::PutStatic(field) => {
                field.id().filter(|id| id.holder == ty).map(|id| assigned.push(id)).is_some()
            }
            Op::GetStatic(field) => field
                .id()
                .is_some_and(|id| if id.holder == ty { assigned.contains(&id) } else { is_ready(id.holder) }),
            Op::New(class) => is_ready(class),
            Op::Invoke(invoke, _, call) => program.only_target(ty, invoke, call).is_some_and(|target| {
                (invoke != Invoke::Static || is_ready(target.owner))
                    && Effect::ALLOCATES.contains(effects.of(program, target))
            }),
            Op::InvokeDynamic(_) | Op::DynamicConstant(_) => false,
            _ => !body[value].checks.contains(Checks::INIT),
        };
        if !goes_on || assigned.len() >= STORE_LIMIT {
            break;
        }
    }
    assigned
}

/// The fields that every constructor writes before anything else can get at the object.
fn assigned_by_constructors(program: &Program, class: &Class) -> Vec<FieldId> {
    let ty = class.info.ty;
    let may_lack_constructor = |&instance: &Type| {
        program.pins.has(Item::Class(instance), Pin::INSTANTIATED)
            || program.universe.has_finalizer(instance)
            || program.class(instance).field_ids().any(|field| !program.pins.is_free(Item::Field(field)))
    };
    if program
        .reached
        .instances(ty)
        .iter()
        .filter(|&&it| program.universe.get(it).is_some())
        .any(may_lack_constructor)
    {
        return Vec::new();
    }
    let constructors = class.methods.iter().filter(|method| method.reference.is_constructor());
    let lists = constructors.filter_map(|method| match program.bodies.get(method.reference) {
        Some(body) => assigned_by_constructor(program, body),
        None => Some(Vec::new()),
    });
    let common = lists.reduce(|mut common, assigned| {
        common.retain(|field| assigned.contains(field));
        common
    });
    common.unwrap_or_default()
}

/// `None` if it leaves that to another constructor of its class.
fn assigned_by_constructor(program: &Program, body: &Body) -> Option<Vec<FieldId>> {
    let (this, mut assigned) = (body.receiver()?, Vec::new());
    for &value in &body[Block::ENTRY].instructions {
        if !body.operands(value).contains(&this) {
            continue;
        }
        match body[value].op {
            _ if body.operands(value)[1..].contains(&this) || assigned.len() >= STORE_LIMIT => break,
            Op::PutField(field) => assigned.extend(field.id()),
            Op::Invoke(_, _, call) if call.is_constructor() && call.owner == body.method.owner => {
                return None;
            }
            Op::Invoke(_, _, call) if hides_receiver(program, call, DEPTH_LIMIT) => {}
            _ => break,
        }
    }
    Some(assigned)
}

/// Whether the method is a constructor that only uses the fields of its object.
fn hides_receiver(program: &Program, method: MethodRef, depth: u32) -> bool {
    let Some(body) = program.bodies.get(method).filter(|_| method.is_constructor() && depth > 0) else {
        return is_plain_constructor(method);
    };
    let this = body[Block::ENTRY].params[0];
    let is_harmless = |user: Value| match (body[user].op, body.operands(user)) {
        (_, operands) if !operands.contains(&this) => true,
        (_, [_, rest @ ..]) if rest.contains(&this) => false,
        (Op::GetField(field) | Op::PutField(field), _) => field.id().is_some(),
        (Op::Invoke(_, _, call), _) => hides_receiver(program, call, depth - 1),
        _ => false,
    };
    body.layout.iter().all(|&block| {
        body[block].instructions.iter().chain([&body[block].terminator]).all(|&user| is_harmless(user))
            && body[block].edges.iter().all(|edge| !body[edge.arguments].contains(&this))
    })
}
