//! Puts parameters in an order that other methods have too. In DEX each prototype takes twelve bytes, and each
//! list of parameters about as many again.

use cortado_ir::{Block, Body, Op, Value};
use cortado_model::{Access, MethodRef, Proto, Result, Symbol, Type};
use cortado_program::{Item, Pin};
use hashbrown::HashMap;
use rayon::prelude::*;

use crate::families::{Families, Family};
use crate::signatures::Signatures;
use crate::{Config, Program};

/// Nothing needs [`Program::reached`] for methods after this, so it reports no change.
pub(crate) fn share(program: &mut Program, config: &Config) -> Result<bool> {
    if !program.is_for_dex() || !config.rules.options.allows_optimization("method/removal/parameter") {
        return Ok(false);
    }
    let (families, mut taken) = rayon::join(|| Families::find(program), || Signatures::of(program));
    let is_free = |family: &Family| {
        let is_listed = |method: &MethodRef| program.pins.has(Item::Class(method.owner), Pin::MEMBERS);
        !family.is_open && !family.members.iter().any(is_listed)
    };
    let mut orders = Orders::default();
    families
        .all
        .iter()
        .filter(|family| !is_free(family))
        .for_each(|it| _ = orders.settle(it.members[0].proto));
    let plan = |family: &Family| {
        let first = Some(family.members[0]).filter(|_| is_free(family))?;
        let proto = Some(orders.settle(first.proto)).filter(|&proto| proto != first.proto)?;
        Some((taken.claim(first, proto)?, proto))
    };
    let changes: Vec<Option<(Symbol, Proto)>> = families.all.iter().map(plan).collect();
    let renamed = |method: MethodRef, (name, proto)| {
        MethodRef::new(method.owner, name, proto, method.owner_is_interface)
    };
    let mut bodies = std::mem::take(&mut program.bodies.all);
    let changed = |call: MethodRef| {
        let family = (call.proto.parameters.len() > 1).then(|| families.closed(program, call))??;
        Some(renamed(call, changes[family]?))
    };
    bodies.par_iter_mut().for_each(|body| rewrite(body, changed));
    for (family, change) in families.all.iter().zip(changes) {
        for (old, new) in family.members.iter().filter_map(|&old| Some((old, renamed(old, change?)))) {
            program.universe.class_mut(old.owner).replace_method(old, |method| {
                (method.reference, method.access) = (new, method.access.difference(Access::VARARGS));
            });
            program.note_change(Item::Method(old), Item::Method(new));
        }
    }
    program.bodies.all = bodies;
    program.bodies.reindex();
    Ok(false)
}

/// By the types of the parameters in any order: the prototypes that are sure to be in the output.
#[derive(Default)]
struct Orders(HashMap<Vec<usize>, Vec<Proto>>);

impl Orders {
    /// The prototype to use for `proto`.
    fn settle(&mut self, proto: Proto) -> Proto {
        if proto.parameters.len() < 2 {
            return proto;
        }
        let mut key: Vec<usize> = proto.parameters.iter().map(|ty| ty.index).collect();
        key.sort_unstable();
        let known = self.0.entry(key).or_default();
        known.iter().copied().find(|other| other.result == proto.result).unwrap_or_else(|| {
            let order = known.first().unwrap_or(&proto).parameters();
            let new = Proto::new(order.iter().copied(), proto.result).expect("it has as many words");
            known.push(new);
            new
        })
    }
}

/// `values` end with the arguments of `old`. Those of one type keep their order.
fn reorder(values: &mut [Value], old: Proto, new: Proto) {
    let start = values.len() - old.parameters.len();
    let mut left: Vec<(Type, Value)> =
        old.parameters.iter().copied().zip(values[start..].iter().copied()).collect();
    for (value, &ty) in values[start..].iter_mut().zip(new.parameters()) {
        *value = left.remove(left.iter().position(|it| it.0 == ty).expect("both have the same types")).1;
    }
}

fn rewrite(body: &mut Body, changed: impl Fn(MethodRef) -> Option<MethodRef>) {
    for value in body.instructions().collect::<Vec<_>>() {
        if let Op::Invoke(invoke, effect, old) = body[value].op
            && let Some(new) = changed(old)
        {
            let operands = body[value].operands;
            reorder(&mut body[operands], old.proto, new.proto);
            body[value].op = Op::Invoke(invoke, effect, new);
        }
    }
    if let Some(new) = changed(body.method) {
        let old = std::mem::replace(&mut body.method, new);
        reorder(&mut body[Block::ENTRY].params, old.proto, new.proto);
    }
}
