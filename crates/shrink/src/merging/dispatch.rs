//! Builds the methods that stand for several: one that chooses by the tag of its receiver, or runs initializers in turn.
//!
//! Each contains the code of those that it stands for, at positions that do not mention it. So a stack trace has the
//! frames that it had, but for a call that is left: of a superclass's method, or of one that cannot be copied.

use cortado_ir::{Block, Body, CallEffect, Catch, Checks, Condition, Constant, Invoke, Op, Position, Value};
use cortado_model::{Access, FieldRef, Kind, MethodRef, Proto, Result, Type};
use cortado_program::{Item, Method, SCRATCH};
use hashbrown::HashSet;
use rayon::prelude::*;

use crate::substitute::Table;
use crate::{Config, Program, methods};

/// The instructions that a dispatcher takes in. HotSpot compiles no method of more than 8,000 bytes.
const SIZE_LIMIT: usize = 600;
/// ART compiles none of more than 20,000.
const DEX_SIZE_LIMIT: usize = 2500;

/// In terms of the program before the substitution.
pub(super) struct Dispatcher {
    pub host: Type,
    /// By tag, in increasing order.
    pub cases: Vec<(i32, MethodRef)>,
    /// The call of `super` for objects with other tags, if any can receive the call.
    pub inherited: Option<MethodRef>,
}

/// A method that is yet to take in what it calls.
pub(super) struct Outline {
    body: Body,
    parts: Vec<MethodRef>,
}

impl Dispatcher {
    pub fn outline(&self, table: &Table, tag: FieldRef) -> Outline {
        let first = self.cases[0].1;
        let (name, proto) = table.signature(first.name, first.proto);
        let mut body =
            Method::synthetic(MethodRef::new(self.host, name, proto, false), Access::PUBLIC).empty_body();
        let parts: Vec<MethodRef> = self.cases.iter().map(|&(_, old)| moved(table, old)).collect();
        let inherited = self.inherited.map(|it| MethodRef::new(it.owner, name, proto, it.owner_is_interface));
        // A name that the input lacks, so that its own frame is told from that of the method which it replaces.
        body.positions[Position::UNKNOWN].method = parts[0];
        let arguments = body[Block::ENTRY].params.clone();
        let mut arms: Vec<Block> = Vec::new();
        for callee in parts.iter().copied().chain(inherited) {
            let block = body.add_block();
            let result = call(&mut body, block, Invoke::Special, callee, &arguments);
            let results = [result];
            let results = if proto.result.kind == Kind::Void { &[][..] } else { &results };
            body.terminate(block, Op::Return, results, Position::UNKNOWN);
            arms.push(block);
        }
        let otherwise = arms.pop().expect("there are two at least");
        let keys: Vec<i32> = self.cases[..arms.len()].iter().map(|&(key, _)| key).collect();
        let tag = body.append(Block::ENTRY, Op::GetField(tag), Kind::Int, &arguments[..1], Position::UNKNOWN);
        body[tag].checks = Checks::empty();
        branch(&mut body, tag, &keys, &arms, otherwise);
        Outline { body, parts }
    }
}

/// A switch takes about twenty bytes before its cases, and so is longer than a few comparisons.
fn branch(body: &mut Body, tag: Value, keys: &[i32], arms: &[Block], otherwise: Block) {
    const COMPARISON_LIMIT: usize = 3;
    if keys.len() > COMPARISON_LIMIT {
        let keys = body.add_switch_keys(keys.iter().copied());
        body.terminate(Block::ENTRY, Op::Switch(keys), &[tag], Position::UNKNOWN);
        return [otherwise]
            .iter()
            .chain(arms)
            .for_each(|&arm| body.add_edge(Block::ENTRY, arm, &[], Catch::Nothing));
    }
    let (mut layout, mut block) = (Vec::new(), Block::ENTRY);
    for (index, (&key, &arm)) in keys.iter().zip(arms).enumerate() {
        let next = if index + 1 == keys.len() { otherwise } else { body.add_block() };
        let key = body.intern(Constant::Int(key));
        body.terminate(block, Op::If(Condition::Ne), &[tag, key], Position::UNKNOWN);
        [next, arm].into_iter().for_each(|target| body.add_edge(block, target, &[], Catch::Nothing));
        layout.extend([block, arm]);
        block = next;
    }
    layout.push(otherwise);
    body.layout = layout;
}

/// The initializer of `host`, from those of the classes that were merged into it.
pub(super) fn joined_initializer(
    table: &Table,
    host: Type,
    is_interface: bool,
    old: &[MethodRef],
) -> Outline {
    let proto = Proto::parse(b"()V").expect("a valid descriptor");
    let reference = MethodRef::new(host, "<clinit>".into(), proto, is_interface);
    let mut body = Method::synthetic(reference, Access::STATIC).empty_body();
    let parts: Vec<MethodRef> = old.iter().map(|&old| moved(table, old)).collect();
    parts.iter().for_each(|&part| _ = call(&mut body, Block::ENTRY, Invoke::Static, part, &[]));
    body.terminate(Block::ENTRY, Op::Return, &[], Position::UNKNOWN);
    Outline { body, parts }
}

fn moved(table: &Table, old: MethodRef) -> MethodRef {
    table.method(old).expect("it was moved")
}

fn call(body: &mut Body, block: Block, invoke: Invoke, callee: MethodRef, arguments: &[Value]) -> Value {
    let op = Op::Invoke(invoke, CallEffect::Unknown, callee);
    let result = body.append(block, op, callee.proto.result.kind, arguments, Position::UNKNOWN);
    body[result].checks = Checks::empty();
    result
}

/// Adds the methods to their classes. The parts that nothing else calls go with the next analysis.
pub(super) fn add_methods(program: &mut Program, config: &Config, outlines: Vec<Outline>) -> Result<()> {
    let joined: HashSet<MethodRef> = (outlines.iter().filter(|it| it.body.is_static()))
        .flat_map(|outline| outline.parts.iter().copied())
        .collect();
    let bodies: Vec<_> = outlines.into_par_iter().map(|outline| fill(program, config, outline)).collect();
    let bodies = bodies.into_iter().collect::<Result<Vec<Body>>>()?;
    program.bodies.retain(|body| !joined.contains(&body.method));
    for bodies in bodies.chunk_by(|a, b| a.method.owner == b.method.owner) {
        program.universe.class_mut(bodies[0].method.owner).edit_methods(|methods| {
            methods.retain(|method| !joined.contains(&method.reference));
            methods.extend(bodies.iter().map(|body| Method::synthetic(body.method, body.access)));
        });
    }
    for body in bodies {
        program.origins.insert(Item::Method(body.method), None);
        program.bodies.insert(body);
    }
    Ok(())
}

fn fill(program: &Program, config: &Config, Outline { mut body, parts }: Outline) -> Result<Body> {
    let mut parts: Vec<(usize, &Body)> = (parts.iter().filter_map(|&part| program.bodies.get(part)))
        .map(|part| (part.instructions().count() + part.layout.len(), part))
        .collect();
    // Only an initializer may write final fields, so that takes in all. It is inert, and so has no monitors.
    if !body.is_static() {
        let mut room = if program.is_for_dex() { DEX_SIZE_LIMIT } else { SIZE_LIMIT };
        parts.sort_by_key(|&(size, _)| size);
        parts.retain(|&(size, part)| {
            !part.has_monitors && room.checked_sub(size).map(|it| room = it).is_some()
        });
    }
    SCRATCH.with_borrow_mut(|scratch| {
        scratch.inliner.run(&mut body, &mut |body, call, context| {
            let Op::Invoke(_, _, callee) = body[call].op else { return None };
            parts.iter().map(|&(_, part)| part).find(|part| context.depth == 0 && part.method == callee)
        });
        for position in body.positions.values_mut() {
            position.caller = position.caller.filter(|&caller| caller != Position::UNKNOWN);
        }
        methods::tidy(program, config, &mut body, scratch)
    })?;
    Ok(body)
}
