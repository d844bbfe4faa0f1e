//! Stack code whose locals are still values, and the rewrites that a glance at its last few steps allows.

use cortado_ir::{Binary, Body, Constant, Op, Value};
use cranelift_entity::EntityRef;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Step {
    Load(Value),
    Store(Value),
    /// A constant.
    Push(Value),
    /// An instruction, on operands that are on the stack.
    Run(Value),
    Pop,
    Dup(Value),
    /// `dup2` of two narrow values.
    DupPair,
    Swap,
    /// Load, add and store: `iinc` if the two share a slot.
    Increment {
        from: Value,
        to: Value,
        by: i16,
    },
    /// A debug marker.
    Mark(Value),
    Forget {
        value: Value,
        is_stored: bool,
    },
}

/// The steps of each place of the layout, up to but without its terminator.
#[derive(Default)]
pub(super) struct Steps {
    steps: Vec<Step>,
    starts: Vec<usize>,
    /// Values whose loads a `dup2` has replaced.
    paired: Vec<Value>,
    reads: Vec<u32>,
}

impl Steps {
    pub fn clear(&mut self) {
        self.steps.clear();
        self.starts.clear();
        self.paired.clear();
    }

    pub fn begin_block(&mut self) {
        self.starts.push(self.steps.len());
    }

    #[inline]
    pub fn of(&self, place: usize) -> &[Step] {
        &self.steps[self.starts[place]..self.starts[place + 1]]
    }

    #[inline]
    pub fn push(&mut self, body: &Body, step: Step) {
        let block = &self.steps[self.starts[self.starts.len() - 1]..];
        match (block, step) {
            (&[.., Step::Load(array), index, Step::Load(again)], Step::Load(value) | Step::Push(value))
                if array == again
                    && index == step
                    && body[array].kind.width() + body[value].kind.width() == 2 =>
            {
                self.steps.pop();
                self.steps.push(Step::DupPair);
                self.paired.push(array);
            }
            (&[.., one, other, Step::Run(sum)], Step::Store(to)) if sum == to => {
                match increment(body, one, other, sum) {
                    Some((from, by)) => {
                        self.steps.truncate(self.steps.len() - 3);
                        self.steps.push(Step::Increment { from, to, by });
                    }
                    None => self.steps.push(step),
                }
            }
            _ => self.steps.push(step),
        }
    }

    pub fn finish(&mut self, body: &Body) {
        self.starts.push(self.steps.len());
        if !self.paired.is_empty() {
            self.cancel_pairs(body);
        }
    }

    /// Removes each store that is followed at once by the value's only load.
    fn cancel_pairs(&mut self, body: &Body) {
        body.count_uses(&mut self.reads);
        self.paired.iter().for_each(|value| self.reads[value.index()] -= 1);
        let mut kept = 0;
        for place in 0..self.starts.len() - 1 {
            let range = self.starts[place]..self.starts[place + 1];
            self.starts[place] = kept;
            for index in range {
                match (&self.steps[self.starts[place]..kept], self.steps[index]) {
                    (&[.., Step::Store(stored)], Step::Load(value))
                        if stored == value && self.reads[value.index()] == 1 =>
                    {
                        kept -= 1;
                    }
                    (_, step) => {
                        self.steps[kept] = step;
                        kept += 1;
                    }
                }
            }
        }
        *self.starts.last_mut().expect("the end was added") = kept;
    }
}

/// The local and the amount, if `sum` adds a small constant to a local.
fn increment(body: &Body, one: Step, other: Step, sum: Value) -> Option<(Value, i16)> {
    let (from, constant, sign) = match (one, other, body[sum].op) {
        (Step::Load(from), Step::Push(constant), Op::Binary(Binary::Add))
        | (Step::Push(constant), Step::Load(from), Op::Binary(Binary::Add)) => (from, constant, 1),
        (Step::Load(from), Step::Push(constant), Op::Binary(Binary::Sub)) => (from, constant, -1),
        _ => return None,
    };
    let Some(Constant::Int(amount)) = body.constant(constant) else { return None };
    Some((from, i16::try_from(i64::from(amount) * sign).ok()?))
}
