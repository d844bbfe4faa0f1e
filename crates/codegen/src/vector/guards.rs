//! Puts a kernel before its loop, behind the tests that decide how far it may run.
//!
//! The tests come in the loop's order, and each passes only if the first iteration would get that far. So an invariant
//! load is made here only where the loop would have made it.

use std::collections::HashMap;

use cortado_abi::ARRAY_LENGTH_OFFSET;
use cortado_ir::low::{Base, Comparison, Index, Location, Low, Order, Scalar};
use cortado_ir::{Binary, Block, Body, Catch, Condition, Constant, Conversion, Op, Position, Value};
use cortado_model::Kind;

use super::lanes::{Input, Plan};
use super::survey::{Access, Form, Requirement, Survey, split};

/// For the way on from a guard, beside 1 for the way to the scalar loop.
const PASSES: u16 = 15;

const LENGTH: Location = Location {
    base: Base::Object,
    index: Index::None,
    scalar: Scalar::Int,
    order: Order::Immutable,
    offset: ARRAY_LENGTH_OFFSET as i32,
};

struct Guards<'a> {
    body: &'a mut Body,
    survey: &'a Survey,
    lanes: i32,
    position: Position,
    block: Block,
    /// Where a guard that fails leads.
    skip: Block,
    /// What the loop's values are in its first iteration.
    firsts: HashMap<Value, Value>,
    /// How many iterations pass every test so far, as a long.
    count: Option<Value>,
}

pub fn insert(body: &mut Body, survey: &Survey, plan: &Plan, number: u16) {
    let params = body[survey.header].params.clone();
    let position = survey.accesses().next().map_or(Position::UNKNOWN, |access| body[access.value].position);
    let [block, skip, join] = [(); 3].map(|()| body.add_block());
    let new_params = |body: &mut Body, block| -> Vec<Value> {
        params.iter().map(|&param| body.add_param(block, body[param].kind, None)).collect()
    };
    let starts = match survey.entries[..] {
        [only] => {
            let arguments = std::mem::take(&mut body[only.from].edges[only.edge as usize].arguments);
            body[arguments].to_vec()
        }
        _ => new_params(body, block),
    };
    survey.entries.iter().for_each(|entry| body[entry.from].edges[entry.edge as usize].target = block);
    let joined = new_params(body, join);
    let firsts = params.iter().copied().zip(starts.iter().copied()).collect();
    let mut guards =
        Guards { body, survey, lanes: plan.kernel.lanes.into(), position, block, skip, firsts, count: None };
    guards.test_all(plan);
    let ends = guards.run_kernel(plan, number, &params);
    for (from, to, arguments) in
        [(guards.block, join, ends), (skip, join, starts), (join, survey.header, joined)]
    {
        body.terminate(from, Op::Goto, &[], position);
        body.add_edge(from, to, &arguments, Catch::Nothing);
    }
}

impl Guards<'_> {
    fn emit(&mut self, op: Op, kind: Kind, operands: &[Value]) -> Value {
        self.body.append(self.block, op, kind, operands, self.position)
    }

    fn binary(&mut self, op: Binary, left: Value, right: Value) -> Value {
        match self.body.constant(right) {
            Some(Constant::Int(0) | Constant::Long(0)) if op != Binary::And && op != Binary::Mul => left,
            Some(Constant::Int(1)) if op == Binary::Mul => left,
            _ => self.emit(Op::Binary(op), self.body[left].kind, &[left, right]),
        }
    }

    fn with_int(&mut self, op: Binary, left: Value, right: i32) -> Value {
        let right = self.body.intern(Constant::Int(right));
        self.binary(op, left, right)
    }

    fn long(&mut self, number: i64) -> Value {
        self.body.intern(Constant::Long(number))
    }

    fn extend(&mut self, int: Value, is_unsigned: bool) -> Value {
        match self.body.constant(int) {
            Some(Constant::Int(int)) => self.long(if is_unsigned { (int as u32).into() } else { int.into() }),
            _ if is_unsigned => self.emit(Op::Low(Low::ZeroExtend), Kind::Long, &[int]),
            _ => self.emit(Op::Convert(Conversion::ToLong), Kind::Long, &[int]),
        }
    }

    /// Recursion is no deeper than the loop is long, which is capped.
    fn first(&mut self, value: Value) -> Value {
        if !self.survey.defines(value) {
            return value;
        } else if let Some(&first) = self.firsts.get(&value) {
            return first;
        }
        let operands: Vec<_> =
            self.body.operands(value).to_vec().into_iter().map(|operand| self.first(operand)).collect();
        let first = self.emit(self.body[value].op, self.body[value].kind, &operands);
        self.firsts.insert(value, first);
        first
    }

    fn require(&mut self, condition: Condition, left: Value, right: Value) {
        let next = self.body.add_block();
        let block = std::mem::replace(&mut self.block, next);
        self.body.terminate(block, Op::If(condition), &[left, right], self.position);
        for (target, weight) in [(next, PASSES), (self.skip, 1)] {
            self.body.add_edge(block, target, &[], Catch::Nothing);
            self.body[block].edges.last_mut().expect("it was just added").weight = weight;
        }
    }

    fn require_comparison(&mut self, comparison: Comparison, left: Value, right: Value) {
        let [left, right] =
            [left, right].map(|side| if comparison.is_unsigned { self.extend(side, true) } else { side });
        self.require(comparison.condition, left, right);
    }

    fn test_all(&mut self, plan: &Plan) {
        for &Requirement { comparison, left, right } in &self.survey.requirements {
            let (start, limit) = (self.first(left), self.first(right));
            match self.survey.form(left) {
                Form::Linear(step) => self.bound(comparison, start, limit, step > 0),
                _ => self.require_comparison(comparison, start, limit),
            }
        }
        let accesses = self.survey.accesses();
        if self.survey.is_search() {
            accesses.clone().for_each(|access| self.bound_by_length(access));
        }
        for (index, earlier) in accesses.clone().enumerate() {
            accesses.clone().skip(index + 1).for_each(|later| self.keep_order(earlier, later));
            for &object in self.survey.read_objects.iter().filter(|_| earlier.is_store) {
                let (array, object) = (self.first(earlier.array), self.first(object));
                self.require(Condition::Ne, array, object);
            }
        }
        for &(value, is_signed) in &plan.narrow {
            let (value, spare) = (self.first(value), 32 - i32::from(plan.kernel.lane.bits()));
            let high = self.with_int(Binary::Shl, value, spare);
            let fitted = self.with_int(if is_signed { Binary::Shr } else { Binary::Ushr }, high, spare);
            self.require(Condition::Eq, fitted, value);
        }
    }

    /// Limits the count to the iterations in which an int that steps by one meets the comparison without wrapping.
    fn bound(&mut self, comparison: Comparison, start: Value, mut limit: Value, rises: bool) {
        let condition = if rises { comparison.condition } else { comparison.condition.swapped() };
        if matches!(condition, Condition::Gt | Condition::Ge) {
            self.require_comparison(comparison, start, limit);
            let least = if comparison.is_unsigned { 0 } else { i32::MIN };
            limit = self.body.intern(Constant::Int(if rises { !least } else { least }));
        }
        let [start, limit] = [start, limit].map(|side| self.extend(side, comparison.is_unsigned));
        let distance = if rises {
            self.binary(Binary::Sub, limit, start)
        } else {
            self.binary(Binary::Sub, start, limit)
        };
        let last = self.long((!matches!(condition, Condition::Lt | Condition::Ne)).into());
        let (room, lanes) = (self.binary(Binary::Add, distance, last), self.long(self.lanes.into()));
        self.require(Condition::Ge, room, lanes);
        self.count = Some(self.count.map_or(room, |count| {
            let is_less = self.emit(Op::Test(Condition::Lt), Kind::Int, &[room, count]);
            self.emit(Op::Select(None), Kind::Long, &[is_less, room, count])
        }));
    }

    /// A search reads ahead of the element that ends it, which may be all that kept the loop within the array.
    fn bound_by_length(&mut self, access: Access) {
        let is_checked = |test: &Requirement| {
            let Comparison { condition, is_unsigned } = test.comparison;
            (condition, test.left, access.offset) == (Condition::Lt, access.index, 0)
                && is_unsigned
                && self.body[test.right].op == Op::Low(Low::Load(LENGTH))
                && self.body.operands(test.right) == [access.array]
        };
        if !self.survey.requirements.iter().any(is_checked) {
            let (array, start) = (self.first(access.array), self.start(access));
            let length = self.emit(Op::Low(Low::Load(LENGTH)), Kind::Int, &[array]);
            self.bound(Comparison { condition: Condition::Lt, is_unsigned: true }, start, length, true);
        }
    }

    fn start(&mut self, access: Access) -> Value {
        let index = self.first(access.index);
        self.with_int(Binary::Add, index, access.offset)
    }

    /// A vector makes the earlier access for all its lanes first. That is wrong if one of the two stores, and the later
    /// one is ahead by less than the lanes, in the same array.
    fn keep_order(&mut self, earlier: Access, later: Access) {
        let [(root, behind), (other_root, ahead)] = [earlier, later].map(|access| {
            let (root, addend) = split(self.body, access.index);
            (root, addend.wrapping_add(access.offset))
        });
        let is_known = root == other_root && earlier.size == later.size;
        if !earlier.is_store && !later.is_store
            || is_known && !(1..self.lanes).contains(&ahead.wrapping_sub(behind))
        {
            return;
        }
        let arrays = [earlier, later].map(|access| self.first(access.array));
        if is_known || earlier.size != later.size {
            return self.require(Condition::Ne, arrays[0], arrays[1]);
        }
        let (behind, ahead) = (self.start(earlier), self.start(later));
        let (lead, none) = (self.binary(Binary::Sub, ahead, behind), self.body.intern(Constant::Int(0)));
        let is_same = self.emit(Op::Test(Condition::Eq), Kind::Int, &arrays);
        let lead = if arrays[0] == arrays[1] {
            lead
        } else {
            self.emit(Op::Select(None), Kind::Int, &[is_same, lead, none])
        };
        let (beyond_one, limit) =
            (self.with_int(Binary::Sub, lead, 1), self.body.intern(Constant::Int(self.lanes - 1)));
        self.require_comparison(
            Comparison { condition: Condition::Ge, is_unsigned: true },
            beyond_one,
            limit,
        );
    }

    /// The collector does not see it, so no safepoint may come before its last use.
    fn address(&mut self, access: Access) -> Value {
        let (array, start) = (self.first(access.array), self.start(access));
        let start = self.extend(start, false);
        let bytes = self.with_int(Binary::Shl, start, access.size.ilog2() as i32);
        self.emit(Op::Binary(Binary::Add), Kind::Long, &[array, bytes])
    }

    /// Gives the header's parameters as they are afterwards.
    fn run_kernel(&mut self, plan: &Plan, number: u16, params: &[Value]) -> Vec<Value> {
        let whole = self.long((-self.lanes).into());
        let count = self.binary(Binary::And, self.count.expect("the loop is counted"), whole);
        let mut operands = vec![count];
        operands.extend(plan.inputs.iter().map(|input| match *input {
            Input::Scalar(value) => self.first(value),
            Input::Address(access) => self.address(access),
        }));
        let reduction = self.survey.reduction;
        let kind = reduction.map_or(Kind::Long, |reduction| self.body[params[reduction.index]].kind);
        let result = self.emit(Op::Low(Low::Kernel(number)), kind, &operands);
        let done = self.emit(
            Op::Convert(Conversion::ToInt),
            Kind::Int,
            &[if reduction.is_some() { count } else { result }],
        );
        let end = |&param: &Value| match (self.survey.form(param), self.first(param)) {
            (Form::Invariant, start) => start,
            (Form::Linear(step), start) => {
                let distance = self.with_int(Binary::Mul, done, step);
                self.binary(Binary::Add, distance, start)
            }
            (Form::Varying, start) => match reduction.and_then(|reduction| reduction.fold.counting()) {
                Some(op) => self.binary(op, result, start),
                None => result,
            },
        };
        params.iter().map(end).collect()
    }
}
