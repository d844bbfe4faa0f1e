//! Stack scheduling: which values travel on the operand stack, and where the others are loaded.
//!
//! Instructions keep their order. Each result is put on a model of the stack in the hope that its user will
//! find it there. When one does, the user's other operands are loaded where that result's expression began,
//! so that they end up beneath it. When one does not, the value is spilled in hindsight: it is stored at the
//! last point where it was on top, which disturbs nothing else on the stack. A value with several uses
//! stays on the stack while each use can `dup` it.

use cortado_ir::{Block, Body, Constant, Invoke, Op, Value, refill};
use cortado_model::Kind;
use cranelift_entity::EntityRef;

use super::layout::Layout;
use super::merges::Merges;
use super::steps::{Step, Steps};

/// Counts instructions, terminators and block entries in output order, from 1.
type Point = u32;

/// The start of an expression before which nothing can be inserted.
const SEALED: Point = 0;
const NO_LINK: u32 = u32::MAX;
/// How far down the stack a value is sought, past entries that are spilled or will be.
const SEARCH_DEPTH: usize = 64;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Home {
    /// Not defined yet, a constant, or used up on the stack.
    #[default]
    Nowhere,
    Stack,
    Local,
}

#[derive(Clone, Copy, Default)]
struct Info {
    /// Uses not yet scheduled.
    uses: u32,
    is_used: bool,
    /// Whether some use is sure to need a local.
    escapes: bool,
    /// Whether it may be used before it is initialized, other than by its one constructor call.
    is_irregular: bool,
    is_constructed: bool,
    home: Home,
    /// The point after which it is stored, or would be if it were spilled now.
    stored_after: Point,
}

#[derive(Clone, Copy)]
struct Entry {
    value: Value,
    region: usize,
    start: Point,
    /// The value beneath it that its expression begins by duplicating.
    borrowed: Value,
}

#[derive(Clone, Copy)]
struct PointData {
    /// An instruction, a terminator, a stacked parameter or `NONE`.
    value: Value,
    first_inserted: u32,
    stored: Value,
}

#[derive(Default)]
pub(super) struct Scheduler {
    infos: Vec<Info>,
    stack: Vec<Entry>,
    points: Vec<PointData>,
    /// Each with the next at the same point.
    inserted: Vec<(Step, u32)>,
    /// By place: the start of the terminator's expression, and what that borrows.
    exits: Vec<(Point, Value)>,
    operands: Vec<Value>,
}

/// Whether a branch compares with zero or null, which its opcode implies.
#[inline]
pub(super) fn compares_with_zero(body: &Body, branch: Value) -> bool {
    matches!(body.constant(body.operands(branch)[1]), Some(Constant::Int(0) | Constant::Null))
}

/// The operands that an instruction pops, without a stacked argument.
#[inline]
pub(super) fn popped_operands(body: &Body, value: Value) -> &[Value] {
    match body[value].op {
        Op::If(_) if compares_with_zero(body, value) => &body.operands(value)[..1],
        Op::Materialize => &[],
        _ => body.operands(value),
    }
}

impl Scheduler {
    pub fn run(&mut self, body: &Body, layout: &Layout, merges: &Merges, steps: &mut Steps) {
        self.count_uses(body, layout, merges);
        self.points.clear();
        self.inserted.clear();
        self.exits.clear();
        self.add_point(Value::NONE);
        for (place, &block) in layout.order.iter().enumerate() {
            let region = layout.places[place].region;
            self.enter(body, block, layout, merges);
            for &value in &body[block].instructions {
                self.instruction(body, value, region);
            }
            self.exit(body, block, merges, region);
        }
        while let Some(entry) = self.stack.pop() {
            self.spill(entry.value);
        }
        self.write_steps(body, layout, steps);
    }

    fn count_uses(&mut self, body: &Body, layout: &Layout, merges: &Merges) {
        refill(&mut self.infos, body.value_count(), Info::default());
        let has_regions = layout.order.len() > 1;
        for (&block, place) in layout.order.iter().zip(&layout.places) {
            let is_elsewhere = |value: Value| {
                has_regions
                    && body[value].block != Block::NONE
                    && layout.region_of(body[value].block) != place.region
            };
            for &user in body[block].instructions.iter().chain([&body[block].terminator]) {
                let op = body[user].op;
                for (index, &operand) in body.operands(user).iter().enumerate() {
                    let info = &mut self.infos[operand.index()];
                    if matches!(op, Op::Forget) {
                        // It asks for no local, but if there is one then a handler must find it written.
                        info.escapes |= is_elsewhere(operand);
                        continue;
                    }
                    info.uses += 1;
                    info.escapes |= op.is_marker() || is_elsewhere(operand);
                    if matches!(body[operand].op, Op::New(_)) {
                        let constructs = index == 0 && is_constructor_call(op);
                        info.is_irregular |= constructs == info.is_constructed;
                        info.is_constructed |= constructs;
                    }
                }
            }
            for edge in &body[block].edges {
                for (&argument, &param) in body[edge.arguments].iter().zip(body.edge_params(edge)) {
                    let info = &mut self.infos[argument.index()];
                    info.uses += 1;
                    info.escapes |= param != merges.stacked(edge.target) || is_elsewhere(argument);
                }
            }
        }
    }

    #[inline]
    fn add_point(&mut self, value: Value) -> Point {
        self.points.push(PointData { value, first_inserted: NO_LINK, stored: Value::NONE });
        self.points.len() as Point - 1
    }

    fn enter(&mut self, body: &Body, block: Block, layout: &Layout, merges: &Merges) {
        let place = layout.place_of(block);
        while let Some(entry) = self.stack.pop_if(|entry| layout.places[entry.region].region_end < place) {
            self.spill(entry.value);
        }
        let stacked = merges.stacked(block);
        let point = self.add_point(stacked);
        for &param in &body[block].params {
            let info = &mut self.infos[param.index()];
            (info.home, info.stored_after) = (Home::Local, point);
        }
        if stacked != Value::NONE {
            let place = &layout.places[place];
            let (start, borrowed) = place.head.map_or((SEALED, Value::NONE), |head| self.exits[head]);
            self.define(Entry { value: stacked, region: place.region, start, borrowed }, point);
        }
    }

    #[inline]
    fn define(&mut self, entry: Entry, point: Point) {
        let info = &mut self.infos[entry.value.index()];
        (info.home, info.stored_after) = (if info.uses == 0 { Home::Nowhere } else { Home::Stack }, point);
        info.is_used = info.uses > 0;
        if info.is_used {
            self.stack.push(entry);
        }
    }

    #[inline]
    fn instruction(&mut self, body: &Body, value: Value, region: usize) {
        let point = self.add_point(value);
        let data = &body[value];
        if data.op.is_marker() {
            return self.marker(body, value, point);
        }
        let has_result = data.kind != Kind::Void && self.infos[value.index()].uses > 0;
        let (start, borrowed) = self.gather(body, popped_operands(body, value), point, region, has_result);
        if has_result {
            self.define(Entry { value, region, start, borrowed }, point);
        } else if borrowed != Value::NONE {
            // The borrowed value is on top again, so a later spill can store it here. A handler that needs
            // it cannot wait for that, but none can use an object that is not constructed yet.
            let info = &mut self.infos[borrowed.index()];
            let is_in_reach = body[borrowed].block == data.block && body.guarded(data.block) != Some(value);
            let constructs = is_constructor_call(data.op) && body.operands(value)[0] == borrowed;
            let is_fresh = constructs && info.is_constructed && !info.is_irregular;
            if info.home == Home::Stack && (!info.escapes || is_in_reach || is_fresh) {
                info.stored_after = point;
            }
        }
    }

    fn marker(&mut self, body: &Body, marker: Value, point: Point) {
        let step = match (body[marker].op, body.operands(marker)) {
            (Op::Forget, &[value]) => {
                if self.infos[value.index()].escapes {
                    self.spill(value);
                }
                Step::Forget { value, is_stored: self.infos[value.index()].home == Home::Local }
            }
            (_, operands) => {
                operands.iter().for_each(|&operand| self.use_local(operand));
                Step::Mark(marker)
            }
        };
        self.insert(point, step);
    }

    fn exit(&mut self, body: &Body, block: Block, merges: &Merges, region: usize) {
        let mut operands = std::mem::take(&mut self.operands);
        operands.clear();
        for edge in &body[block].edges {
            for (&argument, &param) in body[edge.arguments].iter().zip(body.edge_params(edge)) {
                match param == merges.stacked(edge.target) {
                    false => self.use_local(argument),
                    true => operands.push(argument),
                }
            }
        }
        let terminator = body[block].terminator;
        operands.extend_from_slice(popped_operands(body, terminator));
        let point = self.add_point(terminator);
        let exit = self.gather(body, &operands, point, region, true);
        self.exits.push(exit);
        self.operands = operands;
    }

    fn use_local(&mut self, value: Value) {
        self.infos[value.index()].uses -= 1;
        self.spill(value);
    }

    /// Its entry stays on the model of the stack, to be skipped.
    #[inline]
    fn spill(&mut self, value: Value) {
        let info = &mut self.infos[value.index()];
        if info.home == Home::Stack {
            info.home = Home::Local;
            self.points[info.stored_after as usize].stored = value;
        }
    }

    /// Puts `step` before all that is at `point` so far.
    #[inline]
    fn insert(&mut self, point: Point, step: Step) {
        let first =
            std::mem::replace(&mut self.points[point as usize].first_inserted, self.inserted.len() as u32);
        self.inserted.push((step, first));
    }

    /// Brings `operands` to the top of the stack, last first. Returns where the expression now starts, and
    /// what it borrows.
    #[inline]
    fn gather(
        &mut self,
        body: &Body,
        operands: &[Value],
        point: Point,
        region: usize,
        has_result: bool,
    ) -> (Point, Value) {
        let (mut start, mut borrowed) = (point, Value::NONE);
        for (index, &operand) in operands.iter().enumerate().rev() {
            let info = self.infos[operand.index()];
            let earlier = &operands[..index];
            let is_last_use = info.uses == 1;
            // A value that needs a local anyway gains from `dup` only in a statement such as `<init>`.
            let is_wanted =
                info.home == Home::Stack && (is_last_use || !info.escapes || index == 0 && !has_result);
            if let Some(depth) = is_wanted.then(|| self.reachable(operand, region, is_last_use)).flatten() {
                let entry = self.stack[depth];
                let is_ready = |value: &Value, at: Point| self.infos[value.index()].stored_after < at;
                let fits = !is_last_use || earlier.iter().all(|value| is_ready(value, entry.start));
                let swaps = !fits
                    && matches!(*earlier, [under] if self.infos[under.index()].home != Home::Stack
                    && body[under].kind.width() + body[operand].kind.width() == 2);
                if fits || swaps {
                    self.spill_above(depth);
                    self.infos[operand.index()].uses -= 1;
                    if !is_last_use {
                        self.insert(start, Step::Dup(operand));
                        borrowed = operand;
                        continue;
                    }
                    self.stack.pop();
                    self.infos[operand.index()].home = Home::Nowhere;
                    if swaps {
                        self.insert(start, Step::Swap);
                        self.load(body, earlier[0], start);
                        return (entry.start, entry.borrowed);
                    }
                    (start, borrowed) = (entry.start, entry.borrowed);
                    continue;
                }
            }
            // The load would come between the borrowed value and its `dup`.
            if borrowed != Value::NONE {
                self.spill(std::mem::replace(&mut borrowed, Value::NONE));
            }
            self.load(body, operand, start);
        }
        (start, borrowed)
    }

    #[inline]
    fn load(&mut self, body: &Body, value: Value, at: Point) {
        self.use_local(value);
        self.insert(at, body.constant(value).map_or(Step::Load(value), |_| Step::Push(value)));
    }

    /// Where `value` is on the stack, if clearing the way to it costs no more than spilling it.
    #[inline]
    fn reachable(&self, value: Value, region: usize, is_last_use: bool) -> Option<usize> {
        let mut allowance = u32::from(is_last_use);
        for (depth, entry) in self.stack.iter().enumerate().rev().take(SEARCH_DEPTH) {
            if entry.value == value {
                return (entry.region == region).then_some(depth);
            }
            let info = &self.infos[entry.value.index()];
            allowance = allowance.checked_sub(u32::from(info.home == Home::Stack && !info.escapes))?;
        }
        None
    }

    #[inline]
    fn spill_above(&mut self, depth: usize) {
        while self.stack.len() > depth + 1 {
            let entry = self.stack.pop().expect("the stack is longer");
            self.spill(entry.value);
        }
    }

    fn write_steps(&self, body: &Body, layout: &Layout, steps: &mut Steps) {
        steps.clear();
        let mut points = self.points.iter().enumerate().skip(1);
        // What follows a guarded instruction belongs to its normal successor, which comes next.
        let mut deferred: Option<&PointData> = None;
        for &block in &layout.order {
            steps.begin_block();
            deferred.take().into_iter().for_each(|data| self.write_result(body, data, steps));
            for (index, (point, data)) in points.by_ref().take(body[block].instructions.len() + 2).enumerate()
            {
                let mut link = data.first_inserted;
                while let Some(&(step, next)) = self.inserted.get(link as usize) {
                    let is_stored =
                        |info: &Info| info.home == Home::Local && info.stored_after < point as Point;
                    steps.push(
                        body,
                        match step {
                            Step::Dup(value) if is_stored(&self.infos[value.index()]) => Step::Load(value),
                            step => step,
                        },
                    );
                    link = next;
                }
                let is_instruction = (1..=body[block].instructions.len()).contains(&index);
                if is_instruction && !body[data.value].op.is_marker() {
                    steps.push(body, Step::Run(data.value));
                }
                if is_instruction && body.guarded(block) == Some(data.value) {
                    deferred = Some(data);
                } else if data.value != Value::NONE {
                    self.write_result(body, data, steps);
                }
            }
        }
        steps.finish(body);
    }

    #[inline]
    fn write_result(&self, body: &Body, data: &PointData, steps: &mut Steps) {
        if body[data.value].kind != Kind::Void && !self.infos[data.value.index()].is_used {
            steps.push(body, Step::Pop);
        }
        if data.stored != Value::NONE {
            steps.push(body, Step::Store(data.stored));
        }
    }
}

#[inline]
pub(super) fn is_constructor_call(op: Op) -> bool {
    matches!(op, Op::Invoke(Invoke::Special, _, method) if method.is_constructor())
}
