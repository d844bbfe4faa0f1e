//! Copies one callee into the place of its call.

use cortado_ir::{
    Block, Body, Catch, Checks, Edge, Invoke, Local, Op, Position, PositionData, Value, ValueList, refill,
};
use cortado_model::Kind;
use cranelift_entity::EntityRef;

use super::Item;
use super::sites::{Site, Sites};
use crate::fold;
use crate::range::Range;

#[derive(Default)]
pub(super) struct Copier {
    pub may_blur_frames: bool,
    /// The copies of the callee's values and blocks.
    values: Vec<Value>,
    blocks: Vec<Block>,
    /// New lists that still hold the callee's values, since a use may be laid out before its definition.
    foreign: Vec<ValueList>,
    /// The catch edges of the call.
    handlers: Vec<Edge>,
    items: Vec<Item>,
}

struct Splice<'a> {
    body: &'a mut Body,
    callee: &'a Body,
    state: &'a mut Copier,
    /// The block that is being filled, and where it stands.
    block: Block,
    site: Site,
    /// What to add to the callee's indices.
    first_position: usize,
    first_local: usize,
    /// The callee's instruction that checks the receiver in the call's stead, and the call's position.
    checks_receiver: Option<(Value, Position)>,
}

/// The callee's first instruction, if it uses the receiver as an object and no handler guards it. A field access
/// can throw for no other reason, so it can take the call's position too.
pub(super) fn first_dereference(callee: &Body, may_blur_frames: bool) -> Option<Value> {
    let first = *callee[Block::ENTRY].instructions.first()?;
    let dereferences = match callee[first].op {
        Op::GetField(_) | Op::PutField(_) => true,
        Op::Invoke(Invoke::Virtual | Invoke::Interface, _, _) => may_blur_frames,
        _ => false,
    };
    let is_fit = dereferences
        && callee[first].checks.is_empty()
        && callee.guarded(Block::ENTRY) != Some(first)
        && callee.receiver() == Some(callee.operands(first)[0]);
    is_fit.then_some(first)
}

impl Copier {
    /// Replaces `call`, whose block holds only what comes before it. Returns the code that takes its place.
    pub fn splice(&mut self, body: &mut Body, call: Value, callee: &Body, sites: &Sites) -> &[Item] {
        let block = body[call].block;
        refill(&mut self.values, callee.value_count(), Value::NONE);
        refill(&mut self.blocks, callee.block_count(), block);
        self.items.clear();
        self.handlers.clear();
        if body.exit(block) == Op::Try(call) && body.needs_handlers(call) {
            self.handlers.extend(&body[block].edges[1..]);
        }
        assert_eq!(callee[Block::ENTRY].params.len(), body.operands(call).len(), "{}", callee.method);
        for (param, &argument) in callee[Block::ENTRY].params.iter().zip(body.operands(call)) {
            self.values[param.index()] = argument;
        }
        let (first_position, first_local) = (body.positions.len(), body.locals.len());
        let site = sites.of(Block::ENTRY);
        Splice { body, callee, state: self, block, site, first_position, first_local, checks_receiver: None }
            .run(call, sites);
        &self.items
    }
}

impl Splice<'_> {
    fn run(&mut self, call: Value, sites: &Sites) {
        let callee = self.callee;
        self.copy_tables(self.body[call].position);
        let is_straight = callee.exit(Block::ENTRY) == Op::Return && self.state.handlers.is_empty();
        // It takes over the terminator. If that guarded the call, it is left guarding nothing.
        let after = (!is_straight).then(|| self.body.add_block());
        after.into_iter().for_each(|after| self.body.move_exit(self.block, after));
        for &block in &callee.layout[1..] {
            self.state.blocks[block.index()] = self.body.add_block();
        }
        self.keep_checks(call);
        let mut result = ValueList::default();
        for &block in &callee.layout {
            self.copy_block(block, sites.of(block));
            if callee.exit(block) == Op::Return {
                result = self.returned(callee[block].terminator);
                if let Some(after) = after {
                    self.body.terminate(self.block, Op::Goto, &[], self.position(callee[block].terminator));
                    self.body[self.block].edges.push(Edge::normal(after, result));
                }
            } else {
                self.copy_exit(block);
            }
        }
        self.rename();
        self.state.items.extend(after.map(Item::Block));
        let ty = callee.method.proto.result;
        if ty.kind == Kind::Void {
            return self.body.remove(call);
        }
        let result = match after {
            Some(after) => self.body.add_param(after, ty.kind, (ty.kind == Kind::Reference).then_some(ty)),
            None => self.body[result][0],
        };
        self.body.replace(call, result);
    }

    fn copy_tables(&mut self, call: Position) {
        for frame in self.callee.positions.values() {
            let caller =
                frame.caller.map_or(call, |caller| Position::new(self.first_position + caller.index()));
            self.body.positions.push(PositionData { caller: Some(caller), ..*frame });
        }
        for &local in self.callee.locals.values() {
            self.body.locals.push(local);
        }
    }

    fn position(&self, value: Value) -> Position {
        Position::new(self.first_position + self.callee[value].position.index())
    }

    /// What the call still had to check before the callee ran.
    fn keep_checks(&mut self, call: Value) {
        let data = self.body[call];
        let first = first_dereference(self.callee, self.state.may_blur_frames);
        self.checks_receiver =
            first.filter(|_| data.checks.contains(Checks::NULL)).map(|it| (it, data.position));
        if data.checks.contains(Checks::NULL) && first.is_none() {
            let receiver = self.body.operands(call)[0];
            let check = self.body.create(self.block, Op::NullCheck, Kind::Void, &[receiver], data.position);
            self.emit(check, false);
        }
        if data.checks.contains(Checks::INIT) {
            let op = Op::Initialize(self.callee.method.owner);
            let check = self.body.create(self.block, op, Kind::Void, &[], data.position);
            self.emit(check, false);
        }
    }

    /// Adds an instruction. One that can throw, and has no `try` of its own, gets the call's handlers.
    fn emit(&mut self, value: Value, is_guarded: bool) {
        self.state.items.push(Item::Instruction(value, self.site));
        if !is_guarded && !self.state.handlers.is_empty() && self.body.needs_handlers(value) {
            let next = self.body.add_block();
            self.body.terminate(self.block, Op::Try(value), &[], self.body[value].position);
            self.body.add_edge(self.block, next, &[], Catch::Nothing);
            self.add_handlers();
            self.start(next);
        }
    }

    fn start(&mut self, block: Block) {
        self.block = block;
        self.state.items.push(Item::Block(block));
    }

    fn add_handlers(&mut self) {
        if self.body[self.block].edges.last().is_none_or(|last| last.catch != Catch::All) {
            for handler in &self.state.handlers {
                let arguments = self.body.extend_list(handler.arguments, &[]);
                self.body[self.block].edges.push(Edge { arguments, ..*handler });
            }
        }
    }

    fn copy_list(&mut self, values: &[Value]) -> ValueList {
        let list = self.body.add_list(values);
        self.state.foreign.push(list);
        list
    }

    fn copy_value(&mut self, value: Value) -> Value {
        let data = self.callee[value];
        let local = |local: Local| Local::new(self.first_local + local.index());
        let op = match data.op {
            Op::LocalStart(variable) => Op::LocalStart(local(variable)),
            Op::LocalEnd(variable) => Op::LocalEnd(local(variable)),
            Op::LocalSuspend(variable) => Op::LocalSuspend(local(variable)),
            Op::Switch(keys) => Op::Switch(self.body.add_switch_keys(self.callee[keys].iter().copied())),
            Op::Try(guarded) => Op::Try(self.state.values[guarded.index()]),
            op => op,
        };
        let copy = self.body.create(self.block, op, data.kind, &[], self.position(value));
        self.body[copy].operands = self.copy_list(self.callee.operands(value));
        self.body[copy].checks = data.checks;
        if let Some((_, call)) = self.checks_receiver.filter(|&(first, _)| first == value) {
            self.body[copy].checks |= Checks::NULL;
            if !matches!(op, Op::Invoke(..)) {
                self.body[copy].position = call;
            }
        }
        self.state.values[value.index()] = copy;
        copy
    }

    /// All but the terminator. The entry continues the block of the call.
    fn copy_block(&mut self, block: Block, site: Site) {
        let callee = self.callee;
        self.site = site;
        if block != Block::ENTRY {
            self.start(self.state.blocks[block.index()]);
            for &param in &callee[block].params {
                let copy = self.copy_value(param);
                self.body[self.block].params.push(copy);
            }
        }
        for &value in &callee[block].instructions {
            let copy = self.copy_value(value);
            self.emit(copy, callee.exit(block) == Op::Try(value));
        }
    }

    fn copy_exit(&mut self, block: Block) {
        let (callee, exit) = (self.callee, self.callee.exit(block));
        let mut edges = &callee[block].edges[..];
        if matches!(exit, Op::Try(guarded) if !callee.effects(guarded).may_throw) {
            self.body.terminate(self.block, Op::Goto, &[], self.position(callee[block].terminator));
            edges = &edges[..1];
        } else {
            self.body[self.block].terminator = self.copy_value(callee[block].terminator);
        }
        for edge in edges {
            let (target, arguments) =
                (self.state.blocks[edge.target.index()], self.copy_list(&callee[edge.arguments]));
            self.body[self.block].edges.push(Edge { target, arguments, ..*edge });
        }
        if matches!(self.body.exit(self.block), Op::Try(_) | Op::Throw) {
            self.add_handlers();
        }
    }

    /// A list of what a return gives, narrowed as `ireturn` does (JVMS 6.5).
    fn returned(&mut self, terminator: Value) -> ValueList {
        let (callee, ty) = (self.callee, self.callee.method.proto.result);
        let operands = self.copy_list(callee.operands(terminator));
        let Some((op, mask)) = fold::narrowing(ty) else { return operands };
        if Range::of(callee, callee.operands(terminator)[0]).is_within(Range::of_type(ty)) {
            return operands;
        }
        // The mask is one of the body's values already, so only the first operand waits to be renamed.
        let mask = mask.map(|mask| self.body.intern(mask));
        let narrowed = self.body.create(self.block, op, Kind::Int, &[], self.position(terminator));
        let mut list = self.body.extend_list(operands, mask.as_slice());
        self.body[narrowed].operands = list;
        list.truncate(1);
        self.state.foreign.push(list);
        self.emit(narrowed, false);
        self.body.add_list(&[narrowed])
    }

    fn rename(&mut self) {
        for list in self.state.foreign.drain(..) {
            for index in 0..list.len() {
                let value = self.body[list][index];
                self.body[list][index] = match self.callee.constant(value) {
                    Some(constant) => self.body.intern(constant),
                    None => self.state.values[value.index()],
                };
            }
        }
    }
}
