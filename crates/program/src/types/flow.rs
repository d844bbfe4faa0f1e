//! Whole-program type flow: the classes that are likely in each parameter, result and field.
//!
//! A place holds a mixture of what flows into it, weighed by how hot each way in is. Reflection and native methods
//! are not followed, so the result only chooses which classes a call tests for. No proof rests on it.

use cortado_ir::{Body, Element, Op, Value};
use cortado_model::{Kind, MethodRef, Shape, Type};
use hashbrown::HashMap;
use rayon::prelude::*;

use super::{Merges, Mixture, Place, Source};
use crate::ClosedWorld;

/// A class gets this many places far from where it is made.
const ROUND_LIMIT: usize = 9;
/// A virtual call's rarer targets get nothing from it, and give it nothing.
const LEAST_TARGET_SHARE: f32 = 0.01;

#[derive(Default)]
pub(crate) struct TypeFlow {
    indices: HashMap<Place, u32>,
    mixtures: Vec<Mixture>,
}

struct Input<S> {
    source: S,
    filter: Option<Type>,
    weight: f32,
}

#[derive(Clone, Copy)]
enum Origin {
    Class(Type),
    Place(u32),
    Unknown,
}

type Arc = (Place, Input<Source>);

impl TypeFlow {
    /// `weights` are those of the world's bodies. `virtual_calls` has the targets of each call, and their shares.
    pub fn new<'c>(
        world: &ClosedWorld,
        weights: &[f32],
        virtual_calls: impl Iterator<Item = (MethodRef, &'c [(MethodRef, f32)])>,
    ) -> Self {
        let bodies = world.bodies.all.par_iter().zip(weights);
        let mut arcs: Vec<Vec<Arc>> =
            bodies.map(|(body, &weight)| arcs_of_body(world, body, weight)).collect();
        let mut heat: HashMap<MethodRef, f32> = HashMap::new();
        for (place, input) in arcs.iter().flatten() {
            if let Place::Argument(call, _) = *place {
                *heat.entry(call).or_default() += input.weight;
            }
        }
        let of_call =
            |(call, targets)| arcs_of_call(world, call, heat.get(&call).copied().unwrap_or(0.0), targets);
        arcs.extend(virtual_calls.map(of_call));
        let mut flow = Self::default();
        let inputs = flow.number(arcs);
        flow.solve(world, &inputs);
        flow
    }

    fn number(&mut self, arcs: Vec<Vec<Arc>>) -> Vec<Vec<Input<Origin>>> {
        let mut inputs: Vec<Vec<Input<Origin>>> = Vec::new();
        for &(place, _) in arcs.iter().flatten() {
            let next = self.indices.len() as u32;
            self.indices.entry(place).or_insert(next);
        }
        inputs.resize_with(self.indices.len(), Vec::new);
        for (place, Input { source, filter, weight }) in arcs.into_iter().flatten() {
            let origin = |place| self.indices.get(&place).map(|&index| Origin::Place(index));
            let source = match source {
                Source::Class(class) => Some(Origin::Class(class)),
                Source::Place(place) => origin(place),
                Source::Call(_, call) => origin(Place::Outcome(call)),
                Source::Unknown => None,
            };
            inputs[self.indices[&place] as usize].push(Input {
                source: source.unwrap_or(Origin::Unknown),
                filter,
                weight,
            });
        }
        inputs
    }

    /// Each round reads only the last one's mixtures, so the order of the work does not matter.
    fn solve(&mut self, world: &ClosedWorld, inputs: &[Vec<Input<Origin>>]) {
        self.mixtures.resize(inputs.len(), Mixture::default());
        let mut has_changed = vec![true; inputs.len()];
        for round in 0..ROUND_LIMIT {
            let is_news =
                |input: &Input<Origin>| matches!(input.source, Origin::Place(it) if has_changed[it as usize]);
            let mix = |inputs: &Vec<Input<Origin>>| {
                (round == 0 || inputs.iter().any(is_news)).then(|| self.mix(world, inputs))
            };
            let found: Vec<Option<Mixture>> = inputs.par_iter().map(mix).collect();
            for ((old, new), has_changed) in self.mixtures.iter_mut().zip(found).zip(&mut has_changed) {
                *has_changed = new.is_some_and(|new| std::mem::replace(old, new) != *old);
            }
        }
    }

    fn mix(&self, world: &ClosedWorld, inputs: &[Input<Origin>]) -> Mixture {
        let mut mixture = Mixture::default();
        for &Input { source, filter, weight } in inputs {
            match source {
                Origin::Class(class) => mixture.add_class(class, weight),
                Origin::Place(index) => mixture.add(world, &self.mixtures[index as usize], filter, weight),
                Origin::Unknown => mixture.unknown += weight,
            }
        }
        mixture.finish();
        mixture
    }

    pub fn at(&self, place: Place) -> Option<&Mixture> {
        Some(&self.mixtures[*self.indices.get(&place)? as usize])
    }
}

/// Whether the class of a reference with this declared type is in doubt.
fn is_open(world: &ClosedWorld, ty: Type) -> bool {
    ty.shape == Shape::Class && ty.kind == Kind::Reference && world.instances(ty).len() > 1
}

fn arcs_of_body(world: &ClosedWorld, body: &Body, weight: f32) -> Vec<Arc> {
    let (mut arcs, merges) = (Vec::new(), Merges::of(body, |_, _| 1.0));
    let mut add = |place: Place, ty: Type, value: Value| {
        if is_open(world, ty) {
            merges.trace(world, body, value, |source, filter, share| {
                let source = match source {
                    Source::Place(_) | Source::Call(..) | Source::Unknown
                        if let Some(&[only]) = world.classes_of(body, value).as_deref() =>
                    {
                        Source::Class(only)
                    }
                    source => source,
                };
                arcs.push((place, Input { source, filter, weight: weight * share }));
            });
        }
    };
    for value in body.instructions() {
        match (body[value].op, body.operands(value)) {
            (Op::PutField(field), &[_, stored]) | (Op::PutStatic(field), &[stored]) => {
                add(Place::Field(field), field.ty, stored)
            }
            (Op::ArrayStore(Element::Reference), &[array, _, stored]) => {
                if let Some(place @ Place::Element(ty)) = Place::element_of(body, array) {
                    add(place, ty.element().expect("an array type"), stored);
                }
            }
            (Op::Invoke(_, _, method), arguments) => {
                let target = world.only_target(body, value);
                let receiver = Some(method.owner).filter(|_| arguments.len() > method.proto.parameters.len());
                let types = receiver.into_iter().chain(method.proto.parameters().iter().copied());
                for ((ty, &argument), index) in types.zip(arguments).zip(0..=u8::MAX) {
                    let place =
                        target.map_or(Place::Argument(method, index), |it| Place::Parameter(it, index));
                    add(place, ty, argument);
                }
            }
            _ => {}
        }
    }
    for &block in body.layout.iter().filter(|&&block| body.exit(block) == Op::Return) {
        if let &[result] = body.operands(body[block].terminator) {
            add(Place::Result(body.method), body.method.proto.result, result);
        }
    }
    arcs
}

fn arcs_of_call(world: &ClosedWorld, call: MethodRef, heat: f32, targets: &[(MethodRef, f32)]) -> Vec<Arc> {
    let mut arcs = Vec::new();
    let input = |place, filter, weight| Input { source: Source::Place(place), filter, weight };
    for &(target, share) in targets.iter().filter(|it| it.1 >= LEAST_TARGET_SHARE) {
        if is_open(world, call.proto.result) {
            arcs.push((Place::Outcome(call), input(Place::Result(target), None, share)));
        }
        let types = std::iter::once(target.owner).chain(call.proto.parameters().iter().copied());
        for (_, index) in types.zip(0..=u8::MAX).filter(|&(ty, _)| is_open(world, ty)) {
            let filter = (index == 0).then_some(target.owner);
            arcs.push((
                Place::Parameter(target, index),
                input(Place::Argument(call, index), filter, heat * share),
            ));
        }
    }
    arcs
}
