//! Removes the parameters that no method of a family uses, results that no call uses, and unused receivers.

use cortado_ir::{Block, Body, Checks, Invoke, Op};
use cortado_model::{Access, Kind, MethodRef, Primitive, Proto, Result, Symbol, Type};
use cortado_program::{Item, Pin};
use cranelift_entity::EntityRef;
use hashbrown::{HashMap, HashSet};
use rayon::prelude::*;

use crate::effects::Effects;
use crate::families::{Families, Family};
use crate::{Config, Program};

/// What must stay of one family's signature.
#[derive(Clone, Copy, Default)]
struct Needs {
    /// One bit for each of the first 64 parameters. The rest always stay.
    parameters: u64,
    receiver: bool,
    result: bool,
}

#[derive(Clone, Copy)]
struct Change {
    needs: Needs,
    name: Symbol,
    proto: Proto,
}

impl Needs {
    fn has_parameter(self, index: usize) -> bool {
        index >= 64 || self.parameters >> index & 1 == 1
    }

    /// `index` counts the receiver, if the method has one.
    fn has_argument(self, index: usize, is_static: bool) -> bool {
        index.checked_sub(usize::from(!is_static)).map_or(self.receiver, |index| self.has_parameter(index))
    }
}

pub(crate) fn trim(program: &mut Program, config: &Config) -> Result<bool> {
    if !config.rules.options.allows_optimization("method/removal/parameter") {
        return Ok(false);
    }
    let (families, effects) = rayon::join(|| Families::find(program), || Effects::compute(program));
    let mut needs = vec![Needs::default(); families.all.len()];
    let found: Vec<_> =
        program.bodies.all.par_iter().flat_map_iter(|body| needs_in(program, &families, body)).collect();
    for (family, more) in found {
        let needs = &mut needs[family];
        needs.parameters |= more.parameters;
        (needs.receiver, needs.result) = (needs.receiver | more.receiver, needs.result | more.result);
    }
    let mut taken = Signatures::of(program);
    let plan = |(family, needs): (&Family, Needs)| plan(program, &effects, family, needs, &mut taken);
    let changes: Vec<Option<Change>> = families.all.iter().zip(needs).map(plan).collect();
    if changes.iter().all(Option::is_none) {
        return Ok(false);
    }
    let mut bodies = std::mem::take(&mut program.bodies.all);
    let change_of = |call: MethodRef| changes[families.closed(program, call)?];
    bodies.par_iter_mut().for_each(|body| rewrite(body, change_of));
    for (family, change) in families.all.iter().zip(changes) {
        change.into_iter().for_each(|change| redeclare(program, family, change));
    }
    program.bodies.all = bodies;
    program.bodies.reindex();
    Ok(true)
}

fn needs_in(program: &Program, families: &Families, body: &Body) -> Vec<(usize, Needs)> {
    let (mut uses, mut found) = (Vec::new(), Vec::new());
    body.count_uses(&mut uses);
    if let Some(family) = families.closed(program, body.method) {
        let parameters = &body[Block::ENTRY].params[usize::from(!body.is_static())..];
        let bits =
            parameters.iter().take(64).enumerate().map(|(bit, it)| u64::from(uses[it.index()] > 0) << bit);
        let receiver = body.receiver().is_some_and(|it| uses[it.index()] > 0)
            || body.access.contains(Access::SYNCHRONIZED);
        found.push((family, Needs { parameters: bits.sum(), receiver, result: false }));
    }
    for value in body.instructions() {
        let Op::Invoke(_, _, call) = body[value].op else { continue };
        let (receiver, result) =
            (!body[value].checks.difference(Checks::INIT).is_empty(), uses[value.index()] > 0);
        if let Some(family) = (receiver || result).then(|| families.closed(program, call)).flatten() {
            found.push((family, Needs { parameters: 0, receiver, result }));
        }
    }
    found
}

/// The names and descriptors that some class has, so that a new one overrides and hides nothing.
pub(crate) struct Signatures(HashSet<(Symbol, Proto, Option<Type>)>, HashMap<Symbol, u32>);

impl Signatures {
    pub fn of(program: &Program) -> Self {
        let is_relevant = |&&ty: &&Type| program.universe.is_output(ty) || program.reached.has_subtypes(ty);
        let classes =
            program.reached.classes.iter().filter(is_relevant).filter_map(|&ty| program.universe.get(ty));
        let methods = classes.flat_map(|class| &class.methods).map(|method| method.reference);
        Self(
            methods.map(|it| (it.name, it.proto, it.is_constructor().then_some(it.owner))).collect(),
            HashMap::new(),
        )
    }

    pub fn claim(&mut self, method: MethodRef, proto: Proto) -> Option<Symbol> {
        if self.0.insert((method.name, proto, method.is_constructor().then_some(method.owner))) {
            return Some(method.name);
        }
        let next = self.1.entry(method.name).or_default();
        let numbered =
            |number: u32| Symbol::new(&[method.name.bytes(), format!("${number}").as_bytes()].concat());
        let mut names = std::iter::repeat_with(|| numbered(std::mem::replace(next, *next + 1)));
        (!method.is_constructor()).then(|| names.find(|&name| self.0.insert((name, proto, None)))).flatten()
    }
}

fn plan(
    program: &Program,
    effects: &Effects,
    family: &Family,
    mut needs: Needs,
    taken: &mut Signatures,
) -> Option<Change> {
    let first = family.members[0];
    let is_listed = |method: &MethodRef| program.pins.has(Item::Class(method.owner), Pin::MEMBERS);
    if family.is_open || first.is_class_initializer() || family.members.iter().any(is_listed) {
        return None;
    }
    let is_static = program.universe.method(first)?.is_static();
    // A static call waits for its class to be initialized, which a call on an object does not.
    needs.receiver |= is_static
        || family.is_dispatched
        || first.is_constructor()
        || first.owner_is_interface
        || !effects.is_quiet(first.owner);
    let void = Type::primitive(Primitive::Void);
    let parameters =
        first.proto.parameters().iter().enumerate().filter(|&(index, _)| needs.has_parameter(index));
    let proto =
        Proto::new(parameters.map(|(_, &ty)| ty), if needs.result { first.proto.result } else { void })?;
    let name = (proto != first.proto || !needs.receiver).then(|| taken.claim(first, proto))??;
    Some(Change { needs, name, proto })
}

fn changed(method: MethodRef, change: Change) -> MethodRef {
    MethodRef::new(method.owner, change.name, change.proto, method.owner_is_interface)
}

/// What computed the arguments and results that go is left for the optimizer.
fn rewrite(body: &mut Body, change_of: impl Fn(MethodRef) -> Option<Change>) {
    for value in body.instructions().collect::<Vec<_>>() {
        let Op::Invoke(invoke, effect, call) = body[value].op else { continue };
        let Some(change) = change_of(call) else { continue };
        let operands = body.operands(value).iter().enumerate();
        let is_static = invoke == Invoke::Static;
        let kept: Vec<_> =
            operands.filter(|&(it, _)| change.needs.has_argument(it, is_static)).map(|(_, &it)| it).collect();
        let operands = body.add_list(&kept);
        let invoke = if change.needs.receiver { invoke } else { Invoke::Static };
        let data = &mut body[value];
        (data.op, data.kind) = (Op::Invoke(invoke, effect, changed(call, change)), change.proto.result.kind);
        data.operands = operands;
    }
    let Some(change) = change_of(body.method) else { return };
    let is_static = body.is_static();
    for (index, param) in body[Block::ENTRY].params.clone().into_iter().enumerate() {
        if !change.needs.has_argument(index, is_static) {
            body.remove(param);
        }
    }
    body.sweep();
    for block in body.layout.clone() {
        if body.exit(block) == Op::Return && change.proto.result.kind == Kind::Void {
            let terminator = body[block].terminator;
            body[terminator].operands.truncate(0);
        }
    }
    (body.method, body.access) = (changed(body.method, change), flags(body.access, change));
}

fn flags(access: Access, change: Change) -> Access {
    let access = access.difference(Access::VARARGS);
    if change.needs.receiver {
        access
    } else {
        access.difference(Access::FINAL | Access::BRIDGE) | Access::STATIC
    }
}

fn redeclare(program: &mut Program, family: &Family, change: Change) {
    for &old in &family.members {
        program.universe.class_mut(old.owner).replace_method(old, |method| {
            (method.reference, method.access) = (changed(old, change), flags(method.access, change));
        });
        program.note_change(Item::Method(old), Item::Method(changed(old, change)));
    }
}
