//! Tells the objects that a merge gets from an allocation apart from its other references.
//!
//! A guard usually tests a receiver's class. After `list.iterator()` was guarded and inlined, that would send both the
//! new iterator and any other of its class the fast way, and the new one would have to exist. Testing where the
//! receiver came from instead leaves the new object to the fast way alone, where escape analysis removes it.

use cortado_ir::{Body, Cfg, Constant, Incoming, Op, Value};
use cortado_model::{Kind, Type};

use super::summary::source_of;

const CLASS_LIMIT: usize = 2;

#[derive(Clone)]
pub(super) struct Origins {
    /// For each class, a parameter that is the object if it was made with that class, and else null.
    pub made: Vec<Value>,
    /// The reference if it is none of those, and else one that is not null.
    pub other: Value,
}

/// The classes that the merge's edges make, each with its share, unless all make the same one.
pub(super) fn made_classes(
    body: &Body,
    cfg: &Cfg,
    merged: Value,
    frequency: impl Fn(Incoming) -> f32,
) -> Vec<(Type, f32)> {
    let (block, mut classes, mut total, mut has_other) =
        (body[merged].block, Vec::<(Type, f32)>::new(), 0.0, false);
    if !matches!(body[merged].op, Op::Param(_)) || cfg.is_loop_header(block) || cfg.is_handler(body, block) {
        return classes;
    }
    let index = index_of(body, merged);
    for &edge in cfg.incoming(block) {
        total += frequency(edge);
        match body[source_of(body, body[edge.of(body).arguments][index])].op {
            Op::New(class) if let Some(known) = classes.iter_mut().find(|it| it.0 == class) => {
                known.1 += frequency(edge)
            }
            Op::New(class) if classes.len() < CLASS_LIMIT => classes.push((class, frequency(edge))),
            _ => has_other = true,
        }
    }
    if !has_other && classes.len() == 1 {
        return Vec::new();
    }
    classes.iter_mut().for_each(|(_, share)| *share /= total.max(f32::MIN_POSITIVE));
    classes.sort_by(|a, b| b.1.total_cmp(&a.1));
    classes
}

fn index_of(body: &Body, param: Value) -> usize {
    body[body[param].block].params.iter().position(|&other| other == param).expect("it is a parameter")
}

impl Origins {
    /// Adds the parameters. Null checks of the merged reference then check `other`.
    pub fn new(body: &mut Body, cfg: &Cfg, merged: Value, classes: &[(Type, f32)]) -> Self {
        let (block, index) = (body[merged].block, index_of(body, merged));
        let made =
            classes.iter().map(|&(class, _)| body.add_param(block, Kind::Reference, Some(class))).collect();
        let other = body.add_param(block, Kind::Reference, None);
        let (null, present) = (body.intern(Constant::Null), body.intern(Constant::String("".into())));
        for edge in cfg.incoming(block) {
            let argument = body[edge.of(body).arguments][index];
            let source = source_of(body, argument);
            let own =
                |&(class, _): &(Type, f32)| if body[source].op == Op::New(class) { source } else { null };
            let mut arguments: Vec<Value> = classes.iter().map(own).collect();
            arguments.push(if arguments.contains(&source) && source != null { present } else { argument });
            body[edge.from].edges[edge.edge as usize].arguments =
                body.extend_list(edge.of(body).arguments, &arguments);
        }
        let is_check = |&value: &Value| body[value].op == Op::NullCheck && body.operands(value)[0] == merged;
        for check in body.instructions().filter(is_check).collect::<Vec<_>>() {
            let operands = body[check].operands;
            body[operands][0] = other;
        }
        Self { made, other }
    }
}
