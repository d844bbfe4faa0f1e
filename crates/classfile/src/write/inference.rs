//! Types for the reference parameters that the input's frames did not describe.
//!
//! The type is the join of what flows in. Where a missing class hides that, it is the one type that the
//! uses demand, which the input's verification shows every argument to have. Failing both it stays
//! unknown, and a frame that needs it cannot be written.

use cortado_ir::{Body, Catch, Cfg, Checks, Invoke, Op, StaticType, Value};
use cortado_model::{Answer, Classes, Kind, Shape, Type};

/// Each round lifts some type by one class, and hierarchies are shallow.
const ROUND_LIMIT: usize = 100;

pub(super) fn infer_parameter_types(body: &mut Body, cfg: &Cfg, classes: &dyn Classes) {
    let params =
        cfg.reverse_postorder().iter().flat_map(|&block| body[block].params.iter().copied().enumerate());
    let is_open = |&(_, param): &(usize, Value)| {
        matches!(body[param].op, Op::Param(None)) && body[param].kind == Kind::Reference
    };
    let mut open: Vec<(usize, Value)> = params.filter(is_open).collect();
    // Optimistic first: an argument of unknown type may be a parameter that has not had its turn.
    for trusts_unknown in [true, false] {
        let is_settled = (0..ROUND_LIMIT).any(|_| {
            let mut changed = false;
            open.retain(|&(index, param)| {
                let (ty, is_final) = match join_sources(body, cfg, classes, param, index, trusts_unknown) {
                    Some(ty) => (ty, false),
                    None => (demanded_type(body, classes, param), true),
                };
                changed |= std::mem::replace(&mut body[param].op, Op::Param(ty)) != Op::Param(ty);
                !is_final
            });
            !changed
        });
        if !is_settled {
            return open.iter().for_each(|&(_, param)| body[param].op = Op::Param(None));
        }
    }
}

/// The outer `None` is failure; the inner one means that nothing but null has been seen.
fn join_sources(
    body: &Body,
    cfg: &Cfg,
    classes: &dyn Classes,
    param: Value,
    index: usize,
    trusts_unknown: bool,
) -> Option<Option<Type>> {
    let mut joined = None;
    for incoming in cfg.incoming(body[param].block) {
        let edge = incoming.of(body);
        let source = match (edge.catch, index) {
            (Catch::Class(ty), 0) => StaticType::Of(ty),
            (Catch::All, 0) => StaticType::Of(Type::throwable()),
            _ => body.static_type(body[edge.arguments][index - usize::from(edge.is_catch())]),
        };
        match source {
            StaticType::Of(ty) => joined = Some(joined.map_or(Some(ty), |other| classes.join(ty, other))?),
            StaticType::Unknown if !trusts_unknown => return None,
            StaticType::Unknown | StaticType::Null => {}
        }
    }
    Some(joined)
}

fn demanded_type(body: &Body, classes: &dyn Classes, param: Value) -> Option<Type> {
    let mut demanded = Type::object();
    let mut demand = |ty: Type| {
        if demanded == Type::object() {
            demanded = ty;
        }
        (ty == demanded || ty == Type::object()).then_some(())
    };
    for &block in &body.layout {
        for &user in body[block].instructions.iter().chain([&body[block].terminator]) {
            for (index, _) in body.operands(user).iter().enumerate().filter(|&(_, &operand)| operand == param)
            {
                demand(operand_type(body, classes, user, index)?)?;
            }
        }
        for edge in &body[block].edges {
            let pairs = body[edge.arguments].iter().zip(body.edge_params(edge));
            for (_, &target) in pairs.filter(|&(&argument, &target)| argument == param && target != param) {
                let StaticType::Of(ty) = body.static_type(target) else { return None };
                demand(ty)?;
            }
        }
    }
    Some(demanded)
}

/// The verifier lets an `Object` pass for any interface, but not an array. So an array that the input's
/// frames had made an `Object` before such a use must be made one again.
pub(super) fn widen_arrays(body: &mut Body, classes: &dyn Classes) {
    let refuses_arrays = |ty: Type| {
        ty.shape == Shape::Class && ![Type::object(), Type::cloneable(), Type::serializable()].contains(&ty)
    };
    let is_array = |body: &Body, value: Value| {
        body[value].kind == Kind::Reference
            && matches!(body.static_type(value), StaticType::Of(ty) if ty.element().is_some())
    };
    let mut misfits = Vec::new();
    for &block in &body.layout {
        for &user in body[block].instructions.iter().chain([&body[block].terminator]) {
            let may_expect_interface = matches!(
                body[user].op,
                Op::Invoke(..) | Op::InvokeDynamic(_) | Op::PutField(_) | Op::PutStatic(_) | Op::Return
            );
            if !may_expect_interface {
                continue;
            }
            for (index, &operand) in body.operands(user).iter().enumerate() {
                if is_array(body, operand)
                    && operand_type(body, classes, user, index).is_some_and(refuses_arrays)
                {
                    misfits.push((user, body[user].operands, index));
                }
            }
        }
        for edge in &body[block].edges {
            for (index, (&argument, &param)) in
                body[edge.arguments].iter().zip(body.edge_params(edge)).enumerate()
            {
                if matches!(body[param].op, Op::Param(Some(ty)) if is_array(body, argument) && refuses_arrays(ty))
                {
                    misfits.push((
                        body.guarded(block).unwrap_or(body[block].terminator),
                        edge.arguments,
                        index,
                    ));
                }
            }
        }
    }
    for (user, list, index) in misfits {
        let (block, array) = (body[user].block, body[list][index]);
        let cast =
            body.create(block, Op::CheckCast(Type::object()), Kind::Reference, &[array], body[user].position);
        (body[cast].checks, body[list][index]) = (Checks::empty(), cast);
        let instructions = &mut body[block].instructions;
        instructions
            .insert(instructions.iter().position(|&value| value == user).unwrap_or(instructions.len()), cast);
    }
}

/// What the verifier asks of an operand, if that is one type.
fn operand_type(body: &Body, classes: &dyn Classes, user: Value, index: usize) -> Option<Type> {
    // A protected member of a superclass needs a receiver of the present class (JVMS 4.10.1.8).
    let receiver = |owner: Type| {
        let holder = body.method.owner;
        (owner == holder || classes.is_subtype(holder, owner) == Answer::No).then_some(owner)
    };
    match (body[user].op, index) {
        (Op::Invoke(Invoke::Static, _, method), _) => Some(method.proto.parameters[index]),
        (Op::Invoke(Invoke::Interface, _, method), 0) => Some(method.owner),
        (Op::Invoke(Invoke::Virtual, _, method), 0) => receiver(method.owner),
        (Op::Invoke(_, _, method), 1..) => Some(method.proto.parameters[index - 1]),
        (Op::InvokeDynamic(site), _) => Some(site.proto.parameters[index]),
        (Op::GetField(field) | Op::PutField(field), 0) => receiver(field.owner),
        (Op::PutField(field) | Op::PutStatic(field), _) => Some(field.ty),
        (Op::Return, _) => Some(body.method.proto.result),
        (Op::Throw, _) => Some(Type::throwable()),
        (Op::ArrayStore(_), 2) => Some(Type::object()),
        (
            Op::If(_)
            | Op::CheckCast(_)
            | Op::InstanceOf(_)
            | Op::NullCheck
            | Op::MonitorEnter
            | Op::MonitorExit,
            _,
        ) => Some(Type::object()),
        (op, _) => op.is_marker().then(Type::object),
    }
}
