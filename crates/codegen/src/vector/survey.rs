//! What a loop with one path does: how its values change, what may stop it, and what memory it touches.

use std::collections::HashMap;

use cortado_abi::ARRAY_DATA_OFFSET;
use cortado_ir::low::{Base, Comparison, Index, Location, Low, Order};
use cortado_ir::{Binary, Block, Body, Condition, Constant, Incoming, Loop, Op, Value};
use cortado_model::Kind;

use super::reduction::{Reduction, reduction};
use crate::layout::Layout;

const MAX_INSTRUCTIONS: usize = 100;
/// By a profile. A loop that runs fewer would only pay for the guards.
const MIN_ITERATIONS: f32 = 8.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Invariant,
    /// An int that grows by this in each iteration.
    Linear(i32),
    Varying,
}

/// What must hold for an iteration to go on.
#[derive(Clone, Copy)]
pub struct Requirement {
    pub comparison: Comparison,
    pub left: Value,
    pub right: Value,
}

#[derive(Clone, Copy)]
pub struct Access {
    pub value: Value,
    pub array: Value,
    pub index: Value,
    /// In elements, added to the index.
    pub offset: i32,
    pub size: u32,
    pub is_store: bool,
}

/// What a kernel must do.
#[derive(Clone, Copy)]
pub enum Work {
    Compute(Value),
    Access(Access),
    Require(Requirement),
}

pub struct Survey {
    pub header: Block,
    /// The edges into the loop.
    pub entries: Vec<Incoming>,
    /// By parameter of the header: what the next iteration gets.
    pub next: Vec<Value>,
    /// Of the values that the loop defines.
    forms: HashMap<Value, Form>,
    /// In the loop's order, as is the next. The right is invariant, and the left is too or steps by one.
    pub requirements: Vec<Requirement>,
    pub work: Vec<Work>,
    /// The objects that invariant loads of primitives read, which no store may change.
    pub read_objects: Vec<Value>,
    pub reduction: Option<Reduction>,
}

/// The value without the constants that are added to it, and their sum.
pub fn split(body: &Body, mut value: Value) -> (Value, i32) {
    let mut sum = 0i32;
    while let (Op::Binary(op @ (Binary::Add | Binary::Sub)), &[left, right]) =
        (body[value].op, body.operands(value))
    {
        (value, sum) = match (op, body.constant(left), body.constant(right)) {
            (Binary::Add, _, Some(Constant::Int(addend))) => (left, sum.wrapping_add(addend)),
            (Binary::Sub, _, Some(Constant::Int(addend))) => (left, sum.wrapping_sub(addend)),
            (Binary::Add, Some(Constant::Int(addend)), _) => (right, sum.wrapping_add(addend)),
            _ => break,
        };
    }
    (value, sum)
}

/// Each block from the header on, with the number of its edge that stays in the loop.
fn path(body: &Body, layout: &Layout, id: Loop) -> Option<Vec<(Block, usize)>> {
    let header = layout.loops[id].header;
    let (mut path, mut block, mut length) = (Vec::new(), header, 0);
    loop {
        let edges = body[block].edges.iter().enumerate();
        let mut inside = edges.filter(|(_, edge)| layout.loops.contains(id, edge.target));
        let (number, edge) = inside.next()?;
        length += 1 + body[block].instructions.len();
        if inside.next().is_some() || edge.is_catch() || length > MAX_INSTRUCTIONS {
            return None;
        }
        path.push((block, number));
        block = edge.target;
        if block == header {
            return Some(path);
        } else if layout.cfg.incoming(block).len() > 1 || !body[block].params.is_empty() {
            return None;
        }
    }
}

pub fn survey(body: &Body, layout: &Layout, id: Loop) -> Option<Survey> {
    let header = layout.loops[id].header;
    let path = path(body, layout, id).filter(|_| !layout.is_cold(header))?;
    let is_measured =
        path.iter().all(|&(block, edge)| body[block].edges[edge].weight != 0 || !is_branch(body, block));
    if is_measured && layout.frequencies.iterations(header) < MIN_ITERATIONS {
        return None;
    }
    let &(latch, back) = path.last()?;
    let entries = layout.cfg.incoming(header).iter().filter(|edge| edge.from != latch).copied().collect();
    let next = body[body[latch].edges[back].arguments].to_vec();
    let (forms, requirements, work, read_objects) = Default::default();
    let mut survey =
        Survey { header, entries, next, forms, requirements, work, read_objects, reduction: None };
    for (&param, &next) in body[header].params.iter().zip(&survey.next) {
        let form = match split(body, next) {
            (root, 0) if root == param => Form::Invariant,
            (root, step) if root == param => Form::Linear(step),
            _ => Form::Varying,
        };
        survey.forms.insert(param, form);
    }
    for (block, edge) in path {
        body[block].instructions.iter().try_for_each(|&value| survey.instruction(body, value))?;
        match (body.exit(block), body.operands(body[block].terminator)) {
            (Op::If(condition), &[left, right]) => {
                let condition = if edge == 0 { condition } else { condition.negated() };
                survey.require(body, Comparison { condition, is_unsigned: false }, left, right)?;
            }
            (Op::Goto | Op::Try(_), _) => {}
            _ => return None,
        }
    }
    let carried: Vec<_> = (0..survey.next.len())
        .filter(|&index| survey.form(body[header].params[index]) == Form::Varying)
        .collect();
    survey.reduction = match carried[..] {
        [] => None,
        [index] if !survey.is_search() => Some(reduction(body, &survey, index)?),
        _ => return None,
    };
    let is_counted = survey.requirements.iter().any(|test| survey.form(test.left) != Form::Invariant);
    (is_counted && survey.accesses().next().is_some()).then_some(survey)
}

fn is_branch(body: &Body, block: Block) -> bool {
    matches!(body.exit(block), Op::If(_))
}

impl Survey {
    pub fn form(&self, value: Value) -> Form {
        self.forms.get(&value).copied().unwrap_or(Form::Invariant)
    }

    pub fn defines(&self, value: Value) -> bool {
        self.forms.contains_key(&value)
    }

    pub fn accesses(&self) -> impl Iterator<Item = Access> + Clone {
        self.work.iter().filter_map(|work| if let Work::Access(access) = work { Some(*access) } else { None })
    }

    /// Whether it is what a faster copy of itself leaves to be done, which is seldom more than one iteration.
    pub fn finishes(&self, body: &Body, layout: &Layout, copy: &Self) -> bool {
        let position = |survey: &Self| survey.accesses().next().map(|access| body[access.value].position);
        let follows = |entry: &Incoming| {
            let before = layout.cfg.incoming(entry.from).iter().map(|edge| edge.from);
            before
                .chain([entry.from])
                .any(|block| layout.loops.innermost(block) == layout.loops.innermost(copy.header))
        };
        position(self) == position(copy) && self.entries.iter().any(follows)
    }

    /// Whether what it loads may end it.
    pub fn is_search(&self) -> bool {
        self.work.iter().any(|work| matches!(work, Work::Require(_)))
    }

    fn instruction(&mut self, body: &Body, value: Value) -> Option<()> {
        let (op, operands) = (body[value].op, body.operands(value));
        let is_invariant = operands.iter().all(|&operand| self.form(operand) == Form::Invariant);
        let step = |operand: Value| match self.form(operand) {
            Form::Invariant => Some(0),
            Form::Linear(step) => Some(step),
            Form::Varying => None,
        };
        let form = match op {
            // The kernel ends within the length of an array.
            Op::Low(Low::Poll) => return Some(()),
            Op::Low(Low::Trap(test, _)) => {
                let passes = Comparison { condition: test.condition.negated(), ..test };
                return self.require(body, passes, operands[0], operands[1]);
            }
            Op::Low(Low::Load(at)) if is_invariant => return self.invariant_load(body, value, at),
            Op::Low(Low::Load(at) | Low::Store(at)) => return self.access(body, value, at),
            Op::Binary(Binary::Div | Binary::Rem) if !body[value].kind.is_float() => {
                return None;
            }
            _ if crate::machine::has_effect(op) => return None,
            _ if is_invariant => Form::Invariant,
            Op::Binary(op @ (Binary::Add | Binary::Sub))
                if let (Kind::Int, Some(left), Some(right)) =
                    (body[value].kind, step(operands[0]), step(operands[1])) =>
            {
                Form::Linear(if op == Binary::Add {
                    left.wrapping_add(right)
                } else {
                    left.wrapping_sub(right)
                })
            }
            _ => {
                self.work.push(Work::Compute(value));
                Form::Varying
            }
        };
        self.forms.insert(value, form);
        Some(())
    }

    fn invariant_load(&mut self, body: &Body, value: Value, at: Location) -> Option<()> {
        // The guards make it ahead of a search's test, which may be all that keeps an element within its array.
        let may_be_element =
            at.index != Index::None || at.base == Base::Object && at.offset >= ARRAY_DATA_OFFSET as i32;
        if crate::select::is_ordered(at) || may_be_element && self.is_search() {
            return None;
        }
        if at.base == Base::Object
            && at.order == Order::Plain
            && may_be_element
            && at.scalar.kind() != Kind::Reference
        {
            self.read_objects.push(body.operands(value)[0]);
        }
        self.forms.insert(value, Form::Invariant);
        Some(())
    }

    fn access(&mut self, body: &Body, value: Value, at: Location) -> Option<()> {
        if (at.base, at.index) != (Base::Object, Index::Element)
            || crate::select::is_ordered(at)
            || at.scalar.kind() == Kind::Reference
        {
            return None;
        }
        let (operands, size) = (body.operands(value), at.scalar.size(0));
        let (array, index, bytes) =
            (operands[0], operands[1], at.offset.checked_sub(ARRAY_DATA_OFFSET as i32)?);
        let is_store = operands.len() > 2;
        self.work.push(Work::Access(Access {
            value,
            array,
            index,
            offset: bytes / size as i32,
            size,
            is_store,
        }));
        self.forms.insert(value, Form::Varying);
        let is_stream = self.form(array) == Form::Invariant && self.form(index) == Form::Linear(1);
        (is_stream && bytes % size as i32 == 0).then_some(())
    }

    fn require(&mut self, body: &Body, comparison: Comparison, left: Value, right: Value) -> Option<()> {
        let requirement = Requirement { comparison, left, right };
        match (self.form(left), self.form(right)) {
            (Form::Linear(_), _) if comparison.condition == Condition::Eq => return None,
            (Form::Invariant, Form::Linear(_) | Form::Varying) => {
                let condition = comparison.condition.swapped();
                return self.require(body, Comparison { condition, ..comparison }, right, left);
            }
            (Form::Invariant | Form::Linear(-1 | 1), Form::Invariant) => {
                self.requirements.push(requirement);
                return (body[left].kind == Kind::Int || !comparison.is_unsigned).then_some(());
            }
            (Form::Varying, form) if is_long_search(body, requirement, form) => {}
            _ => return None,
        }
        // The kernel leaves before iterations, so none of them may have stored yet.
        self.work.push(Work::Require(requirement));
        (!comparison.is_unsigned && self.accesses().all(|access| !access.is_store)).then_some(())
    }
}

/// Whether it looks for a value, a difference, or something beyond a constant. A scan along sorted elements or
/// over a run of equal ones tends to stop too soon.
fn is_long_search(
    body: &Body,
    Requirement { comparison, left, right }: Requirement,
    right_form: Form,
) -> bool {
    match (comparison.condition, body[left].op) {
        (Condition::Ne, _)
        | (Condition::Eq, Op::Compare(_) | Op::Binary(Binary::And | Binary::Shr | Binary::Ushr)) => true,
        (Condition::Eq, _) => right_form == Form::Varying,
        (_, Op::Compare(_) | Op::Binary(Binary::Add)) => false,
        _ => body.constant(right).is_some(),
    }
}
