//! Moves arithmetic with one variable operand down to its first use. No more values are live for it, it often
//! leaves a common path, and `i + 1` comes after the last read of `i`, so that both can have one register.

use cortado_ir::{Binary, Block, Body, Op, Value, refill};
use cranelift_entity::EntityRef;

use crate::layout::Layout;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Uses {
    None,
    In(Block),
    Scattered,
}

#[derive(Default)]
pub struct Sinker {
    /// By value, as is the next. Once an instruction is chosen for, it names the block that it goes to.
    uses: Vec<Uses>,
    /// Whether it has left its place, and not yet found its first use.
    is_waiting: Vec<bool>,
    pending: Vec<Value>,
    /// The instructions of the block that is being rebuilt.
    placed: Vec<Value>,
}

/// The operand that is not a constant, if the value may sink.
fn sole_operand(body: &Body, value: Value) -> Option<Value> {
    let is_cheap = match body[value].op {
        Op::Binary(op) => !matches!(op, Binary::Div | Binary::Rem),
        op => matches!(op, Op::Convert(_) | Op::Negate | Op::Test(_)),
    };
    let mut variables = body.operands(value).iter().filter(|&&operand| body.constant(operand).is_none());
    variables.next().copied().filter(|_| is_cheap && variables.next().is_none())
}

impl Sinker {
    pub fn run(&mut self, body: &mut Body, layout: &Layout) {
        refill(&mut self.uses, body.value_count(), Uses::None);
        refill(&mut self.is_waiting, body.value_count(), false);
        layout.order.iter().rev().for_each(|&block| self.choose(body, layout, block));
        layout.order.iter().for_each(|&block| self.rebuild(body, block));
    }

    fn note_use(&mut self, value: Value, block: Block) {
        let uses = &mut self.uses[value.index()];
        *uses = if [Uses::None, Uses::In(block)].contains(uses) { Uses::In(block) } else { Uses::Scattered };
    }

    /// Every use of the block's values outside it has been noted.
    fn choose(&mut self, body: &Body, layout: &Layout, block: Block) {
        exit_uses(body, block).for_each(|used| self.note_use(used, block));
        for &value in body[block].instructions.iter().rev() {
            let mut home = block;
            let uses = self.uses[value.index()];
            self.is_waiting[value.index()] = uses != Uses::None && sole_operand(body, value).is_some();
            if let Uses::In(user) = uses
                && self.is_waiting[value.index()]
                && layout.loops.innermost(user) == layout.loops.innermost(block)
                && layout.frequencies.of_block(user) <= 1.01 * layout.frequencies.of_block(block)
            {
                home = user;
            }
            self.uses[value.index()] = Uses::In(home);
            body.operands(value).iter().for_each(|&used| self.note_use(used, home));
        }
    }

    fn rebuild(&mut self, body: &mut Body, block: Block) {
        self.placed.clear();
        let instructions = &body[block].instructions;
        for (index, &value) in instructions.iter().enumerate() {
            if self.is_waiting[value.index()] {
                continue;
            }
            if body.guarded(block) == Some(value) {
                self.place_staying(body, block, &instructions[..index]);
                let catches = body[block].edges.iter().filter(|edge| edge.is_catch());
                catches.flat_map(|edge| &body[edge.arguments]).for_each(|&used| self.place(body, used));
            }
            body.operands(value).iter().for_each(|&used| self.place(body, used));
            self.placed.push(value);
        }
        self.place_staying(body, block, instructions);
        exit_uses(body, block).for_each(|used| self.place(body, used));
        self.placed.iter().for_each(|&value| body[value].block = block);
        body[block].instructions.clone_from(&self.placed);
    }

    /// Those that go to no other block.
    fn place_staying(&mut self, body: &Body, block: Block, values: &[Value]) {
        for &value in values {
            if self.uses[value.index()] == Uses::In(block) {
                self.place(body, value);
            }
        }
    }

    /// Adds a value that waits, after the chain of those that it needs.
    fn place(&mut self, body: &Body, mut value: Value) {
        while std::mem::take(&mut self.is_waiting[value.index()]) {
            self.pending.push(value);
            value = sole_operand(body, value).expect("it waits");
        }
        self.placed.extend(self.pending.drain(..).rev());
    }
}

fn exit_uses(body: &Body, block: Block) -> impl Iterator<Item = Value> {
    let arguments = body[block].edges.iter().flat_map(|edge| &body[edge.arguments]);
    arguments.chain(body.operands(body[block].terminator)).copied()
}
