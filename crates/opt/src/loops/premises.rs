//! The code in front of a fast loop: it computes the values of the first iteration, tests what the loop assumes, and
//! finds how far the loop may count before one of its ranges could be left.

use cortado_ir::low::{CLASS_OF_OBJECT, Low};
use cortado_ir::{Binary, Block, Body, Catch, Checks, Condition, Constant, Op, Position, StaticType, Value};
use cortado_model::{Answer, Kind, Type};
use hashbrown::HashMap;

use super::hot_path::HotPath;
use crate::{Program, fold};

const FAILING_ODDS: f32 = 0.004;

/// A value that moves by `stride` in each iteration, and must stay on one side of an invariant.
#[derive(Clone, Copy, PartialEq)]
struct Range {
    first: Value,
    stride: i32,
    bound: Value,
    is_inclusive: bool,
}

pub(super) struct Premises<'p> {
    pub body: &'p mut Body,
    program: &'p dyn Program,
    path: &'p HotPath,
    /// Where the next instruction goes.
    pub block: Block,
    /// The original loop's header, where a failed test goes, and the arguments for it.
    fallback: (Block, Vec<Value>),
    /// What values of the loop are in its first iteration.
    firsts: HashMap<Value, Value>,
    ranges: Vec<Range>,
    /// Values that move away from their bounds, and must not wrap around to them.
    fleeing: Vec<(Value, i32)>,
}

impl<'p> Premises<'p> {
    /// `block` has the same parameters as the loop's header, and no terminator yet.
    pub fn new(body: &'p mut Body, program: &'p dyn Program, path: &'p HotPath, block: Block) -> Self {
        let (header, arguments) = (path.blocks[0].0, body[block].params.clone());
        let firsts = body[header].params.iter().copied().zip(arguments.iter().copied()).collect();
        Self {
            body,
            program,
            path,
            block,
            fallback: (header, arguments),
            firsts,
            ranges: Vec::new(),
            fleeing: Vec::new(),
        }
    }

    fn emit(&mut self, op: Op, kind: Kind, operands: &[Value]) -> Value {
        let value = self.body.append(self.block, op, kind, operands, Position::UNKNOWN);
        self.body[value].checks = Checks::empty();
        value
    }

    fn int(&mut self, value: i32) -> Value {
        self.body.intern(Constant::Int(value))
    }

    fn binary(&mut self, op: Binary, a: Value, b: Value) -> Value {
        self.emit(Op::Binary(op), Kind::Int, &[a, b])
    }

    fn with_constant(&mut self, op: Binary, a: Value, b: i32) -> Value {
        let b = self.int(b);
        self.binary(op, a, b)
    }

    /// Goes on only where the condition holds.
    pub fn require(&mut self, condition: Condition, compared: [Value; 2]) {
        let next = self.body.add_block();
        self.body.terminate(self.block, Op::If(condition), &compared, Position::UNKNOWN);
        self.body.add_edge(self.block, next, &[], Catch::Nothing);
        self.body.add_edge(self.block, self.fallback.0, &self.fallback.1, Catch::Nothing);
        self.body.set_odds(std::mem::replace(&mut self.block, next), 1.0 - FAILING_ODDS);
    }

    /// Zero, or null.
    fn require_against_zero(&mut self, condition: Condition, value: Value) {
        let zero = self.body.intern(fold::zero(self.body[value].kind));
        if self.body[value].kind != Kind::Long {
            return self.require(condition, [value, zero]);
        }
        let order = self.emit(Op::Compare(cortado_ir::NanBias::Less), Kind::Int, &[value, zero]);
        self.require_against_zero(condition, order);
    }

    fn require_instance(&mut self, object: Value, ty: Type) {
        let is_instance = self.emit(Op::InstanceOf(ty), Kind::Int, &[object]);
        self.require_against_zero(Condition::Ne, is_instance);
    }

    pub fn require_initialized(&mut self, value: Value) {
        let class = self.body[value].op.initialized_class().expect("it has such a check");
        let location = self.program.initialization_state().expect("without it the check is a barrier");
        let class = self.emit(Op::ClassConstant(class), Kind::Reference, &[]);
        let state = self.emit(Op::Low(Low::Load(location)), Kind::Int, &[class]);
        self.require_against_zero(Condition::Eq, state);
    }

    /// A value with a stride, in the first iteration. [`Premises::compute`] has seen it unless it is from outside.
    pub fn first(&self, value: Value) -> Value {
        self.firsts.get(&value).copied().unwrap_or(value)
    }

    /// Runs an instruction that has a stride. A check that was cleared held only at its place, so all are tested.
    pub fn compute(&mut self, value: Value) {
        let (op, kind) = (self.body[value].op, self.body[value].kind);
        let mut operands: Vec<Value> = self.body.operands(value).iter().map(|&it| self.first(it)).collect();
        match op {
            Op::CheckCast(ty) => self.require_instance(operands[0], ty),
            Op::GetStatic(field) if self.program.needs_initialization(field.owner, self.body.method) => {
                self.require_initialized(value)
            }
            Op::GetField(field) => {
                let holder = field.declaration.map_or(field.owner, |declared| declared.holder);
                self.require_against_zero(Condition::Ne, operands[0]);
                // A call that was made direct may have left its receiver with a type that says too little.
                if !matches!(self.body.static_type(operands[0]), StaticType::Of(ty) if self.program.is_subtype(ty, holder) == Answer::Yes)
                {
                    self.require_instance(operands[0], holder);
                    operands[0] = self.emit(Op::CheckCast(holder), Kind::Reference, &[operands[0]]);
                }
            }
            Op::Low(Low::Load(CLASS_OF_OBJECT)) => self.require_against_zero(Condition::Ne, operands[0]),
            _ => self.require_checks(value, op.checks(kind)),
        }
        let first = self.emit(op, kind, &operands);
        self.firsts.insert(value, first);
    }

    /// Makes sure of an instruction's null, bounds and zero checks, among `checks`, in all iterations of the fast loop.
    pub fn require_checks(&mut self, value: Value, checks: Checks) {
        let operands = self.body.operands(value).to_vec();
        if checks.intersects(Checks::NULL | Checks::BOUNDS) {
            self.require_against_zero(Condition::Ne, self.first(operands[0]));
        }
        if checks.contains(Checks::BOUNDS) {
            let (length, zero) =
                (self.emit(Op::ArrayLength, Kind::Int, &[self.first(operands[0])]), self.int(0));
            self.require_always(Condition::Ge, operands[1], zero);
            self.require_always(Condition::Lt, operands[1], length);
        }
        if checks.contains(Checks::ZERO) {
            self.require_against_zero(Condition::Ne, self.first(operands[1]));
        }
    }

    /// `moving` is an int of the loop with a stride, and `bound` is at hand. `condition` is not `Eq`.
    pub fn require_always(&mut self, mut condition: Condition, moving: Value, bound: Value) {
        let (first, stride) =
            (self.first(moving), self.path.stride(self.body, moving).expect("it has a stride"));
        if condition == Condition::Ne && stride != 0 {
            condition = if stride > 0 { Condition::Lt } else { Condition::Gt };
        }
        self.require(condition, [first, bound]);
        let is_inclusive = matches!(condition, Condition::Le | Condition::Ge);
        let range = Range { first, stride, bound, is_inclusive };
        match matches!(condition, Condition::Lt | Condition::Le) == (stride > 0) {
            _ if stride == 0 => {}
            true if !self.ranges.contains(&range) => self.ranges.push(range),
            true => {}
            false => self.fleeing.push((first, stride)),
        }
    }

    /// All ranges hold for this many more `iterations` while a counter that starts at `start`, and moves by `step`, has not reached the result.
    /// The size of `step` is a power of two, so a limit that wraps is still met exactly, only sooner.
    pub fn limit(&mut self, start: Value, step: i32, iterations: i32) -> Option<Value> {
        for (first, stride) in std::mem::take(&mut self.fleeing) {
            if self.ranges.iter().all(|range| range.first != first) {
                let bound = self.int(if stride > 0 { i32::MAX } else { i32::MIN });
                self.require(Condition::Ne, [first, bound]);
                self.ranges.push(Range { first, stride, bound, is_inclusive: false });
            }
        }
        let limits: Vec<Value> =
            std::mem::take(&mut self.ranges).into_iter().map(|it| self.limit_of(it, start, step)).collect();
        let nearer = if step > 0 { Condition::Lt } else { Condition::Gt };
        let limit = limits.into_iter().reduce(|a, b| {
            let is_nearer = self.emit(Op::Test(nearer), Kind::Int, &[a, b]);
            self.emit(Op::Select(None), Kind::Int, &[is_nearer, a, b])
        })?;
        if iterations == 1 {
            return Some(limit);
        }
        let earlier = self.with_constant(Binary::Sub, limit, (iterations - 1) * step);
        self.require(nearer, [earlier, limit]);
        Some(earlier)
    }

    fn limit_of(
        &mut self,
        Range { first, stride, bound, is_inclusive }: Range,
        start: Value,
        step: i32,
    ) -> Value {
        if first == start && step.abs() == 1 {
            return self.with_constant(Binary::Add, bound, step * i32::from(is_inclusive));
        }
        // Unsigned, since the first value passed its test.
        let distance = if stride > 0 {
            self.binary(Binary::Sub, bound, first)
        } else {
            self.binary(Binary::Sub, first, bound)
        };
        let room = self.with_constant(Binary::Sub, distance, i32::from(!is_inclusive));
        let further = if stride.unsigned_abs().is_power_of_two() {
            self.with_constant(Binary::Ushr, room, stride.trailing_zeros() as i32)
        } else {
            self.require_against_zero(Condition::Ge, room);
            self.with_constant(Binary::Div, room, stride.abs())
        };
        let iterations = self.with_constant(Binary::Add, further, 1);
        let span = self.with_constant(Binary::Mul, iterations, step);
        self.binary(Binary::Add, start, span)
    }
}
