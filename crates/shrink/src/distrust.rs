//! Pins what code relies on in ways that no Java compiler writes against the classes that are there: a reference
//! that must fail to link, and an interface that some value is passed as without being one. The verifier lets any
//! object pass for an interface, so such a type proves nothing.

use cortado_ir::{Body, Checks, Invoke, Op, StaticType, Value};
use cortado_model::{Answer, Classes, Kind, Result, Type};
use cortado_program::{Item, Pin, Reason};
use rayon::prelude::*;

use crate::{Config, Program};

pub(crate) fn pin_oddities(program: &mut Program, _: &Config) -> Result<bool> {
    let find = |body: &Body| {
        let mut found = Vec::new();
        find_failing_links(program, body, &mut found);
        find_false_interfaces(program, body, &mut found);
        let reason = Reason::Item(Item::Method(body.method));
        found.into_iter().map(move |item| (item, reason))
    };
    let found: Vec<(Item, Reason)> = program.bodies.all.par_iter().flat_map_iter(find).collect();
    found.iter().for_each(|&(item, reason)| program.pin_in_place(item, Pin::SHAPE | Pin::PACKAGE, reason));
    Ok(!found.is_empty())
}

fn find_failing_links(program: &Program, body: &Body, found: &mut Vec<Item>) {
    let universe = &program.universe;
    for value in body.instructions() {
        let op = body[value].op;
        let resolved = |call| universe.resolve(call).ok().map(|method| method.reference);
        if let Op::Invoke(Invoke::Special, _, call) = op
            && !call.is_constructor()
            && let Some(target) = program.only_target(body.method.owner, Invoke::Special, call)
            && resolved(call) != Some(target)
        {
            found.extend(resolved(call).into_iter().chain([target]).map(Item::Method));
        }
        if !body[value].checks.contains(Checks::LINK) || universe.linked(body.method, op).is_some() {
            continue;
        }
        let (owner, member) = match op {
            Op::New(ty)
            | Op::NewArray(ty)
            | Op::ClassConstant(ty)
            | Op::CheckCast(ty)
            | Op::InstanceOf(ty) => (ty.base(), None),
            Op::GetField(field) | Op::PutField(field) | Op::GetStatic(field) | Op::PutStatic(field) => {
                (field.owner, field.id().map(Item::Field))
            }
            Op::Invoke(_, _, call) => (call.owner.base(), resolved(call).map(Item::Method)),
            _ => continue,
        };
        if universe.is_output(owner) && universe.is_complete(owner) {
            found.extend([Item::Class(owner), Item::Class(body.method.owner)].into_iter().chain(member));
        }
    }
}

fn find_false_interfaces(program: &Program, body: &Body, found: &mut Vec<Item>) {
    let universe = &program.universe;
    let mut pass = |value: Value, wanted: Type| {
        if wanted.kind != Kind::Reference {
            return;
        }
        let is_ours =
            || universe.get(wanted.base()).is_some_and(|it| it.is_output() && it.info.is_interface());
        let is_false = match body.static_type(value) {
            StaticType::Null => false,
            StaticType::Of(ty) => ty != wanted && is_ours() && universe.is_subtype(ty, wanted) != Answer::Yes,
            StaticType::Unknown => is_ours(),
        };
        found.extend(is_false.then_some(Item::Class(wanted.base())));
    };
    for &block in &body.layout {
        for &user in body[block].instructions.iter().chain([&body[block].terminator]) {
            let operands = body.operands(user).iter().copied().rev();
            match body[user].op {
                Op::Invoke(_, _, call) => operands
                    .zip(call.proto.parameters().iter().copied().rev().chain([call.owner]))
                    .for_each(|(operand, ty)| pass(operand, ty)),
                Op::InvokeDynamic(site) => operands
                    .zip(site.proto.parameters().iter().rev())
                    .for_each(|(operand, &ty)| pass(operand, ty)),
                Op::PutField(field) | Op::PutStatic(field) => {
                    operands.take(1).for_each(|it| pass(it, field.ty))
                }
                Op::Return => operands.for_each(|operand| pass(operand, body.method.proto.result)),
                _ => {}
            }
        }
        for edge in &body[block].edges {
            for (&argument, &param) in body[edge.arguments].iter().zip(body.edge_params(edge)) {
                if let Op::Param(Some(ty)) = body[param].op {
                    pass(argument, ty);
                }
            }
        }
    }
}
