//! Checks that every index leads somewhere, and that each block and value is in one list, the right one.

use cranelift_entity::EntityRef;

use super::Report;
use crate::{Block, Body, Op, Position, Value, ValueList};

/// Where a value was found. Parameters have index 0, and instructions count from 1.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub(super) block: Block,
    pub(super) index: u32,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Parameter,
    Instruction,
    Terminator,
}

struct Storage<'a, 'r> {
    body: &'a Body,
    report: &'r mut Report<'a>,
    is_laid_out: Vec<bool>,
    places: Vec<Option<Place>>,
    /// Positions whose callers have been followed.
    is_traced: Vec<bool>,
    is_safe_to_index: bool,
    is_native: bool,
}

/// Returns the place of each value, unless indexing the body could panic.
pub(super) fn check<'a>(
    body: &'a Body,
    is_native: bool,
    report: &mut Report<'a>,
) -> Option<Vec<Option<Place>>> {
    let mut storage = Storage {
        body,
        report,
        is_laid_out: vec![false; body.block_count()],
        places: vec![None; body.value_count()],
        is_traced: vec![false; body.positions.len()],
        is_safe_to_index: true,
        is_native,
    };
    if body.needs_sweep {
        storage.report.in_body("the body was not swept after values were replaced or removed");
    }
    storage.check_layout();
    for &block in body.layout.iter().filter(|block| block.index() < body.block_count()) {
        storage.check_block(block);
    }
    storage.is_safe_to_index.then_some(storage.places)
}

impl Storage<'_, '_> {
    fn check_layout(&mut self) {
        if self.body.layout.first() != Some(&Block::ENTRY) {
            self.report.in_body("the layout does not start with the entry block");
            self.is_safe_to_index = false;
        }
        for &block in &self.body.layout {
            match self.is_laid_out.get_mut(block.index()) {
                Some(seen @ false) => *seen = true,
                Some(true) => self.report.in_block(block, "is in the layout twice"),
                None => {
                    self.report.in_block(block, "is in the layout, but does not exist");
                    self.is_safe_to_index = false;
                }
            }
        }
    }

    fn check_block(&mut self, block: Block) {
        let data = &self.body[block];
        for &param in &data.params {
            self.check_value(param, Place { block, index: 0 }, Role::Parameter);
        }
        for (&value, index) in data.instructions.iter().zip(1..) {
            self.check_value(value, Place { block, index }, Role::Instruction);
        }
        let index = data.instructions.len() as u32 + 1;
        self.check_value(data.terminator, Place { block, index }, Role::Terminator);
        for edge in &data.edges {
            if self.is_laid_out.get(edge.target.index()) != Some(&true) {
                self.dangling(block, data.terminator, "has a target that is not in the layout");
            }
            self.check_list(block, data.terminator, edge.arguments);
        }
    }

    fn dangling(&mut self, block: Block, value: Value, problem: &str) {
        self.report.at(block, value, problem);
        self.is_safe_to_index = false;
    }

    fn check_list(&mut self, block: Block, user: Value, list: ValueList) {
        let exists = |value: &Value| value.index() < self.body.value_count();
        if !self.body.get_list(list).is_some_and(|values| values.iter().all(exists)) {
            self.dangling(block, user, "uses a value that does not exist");
        }
    }

    fn check_value(&mut self, value: Value, place: Place, role: Role) {
        let (body, block) = (self.body, place.block);
        let Some(data) = body.values.get(value.index()) else {
            let is_exit = role == Role::Terminator;
            return self.dangling(
                block,
                value,
                if is_exit { "the block has no terminator" } else { "does not exist" },
            );
        };
        if self.places[value.index()].replace(place).is_some() {
            self.report.at(block, value, "is listed twice");
        } else if data.block != block && !matches!(data.op, Op::Const(_)) {
            self.report.at(block, value, format_args!("claims to be in {}", self.report.block(data.block)));
        }
        if let Some(problem) = misplacement(data.op, role) {
            self.report.at(block, value, problem);
        }
        self.check_list(block, value, data.operands);
        match data.op {
            Op::Switch(keys) if body.get_switch_keys(keys).is_none() => {
                self.dangling(block, value, "has no keys")
            }
            Op::Try(guarded) if guarded.index() >= body.value_count() => {
                self.dangling(block, value, "guards an instruction that does not exist");
            }
            Op::LocalStart(local) | Op::LocalEnd(local) | Op::LocalSuspend(local)
                if !body.locals.is_valid(local) =>
            {
                self.report.at(block, value, "names a variable that does not exist");
            }
            Op::MonitorEnter | Op::MonitorExit if !body.has_monitors && !self.is_native => {
                self.report.at(block, value, "is in a body that claims to have no monitors");
            }
            _ => {}
        }
        if let Some(problem) = self.trace(data.position) {
            self.report.at(block, value, problem);
        }
    }

    /// Follows a position's callers out to the body's own method, as a stack trace will.
    fn trace(&mut self, start: Position) -> Option<&'static str> {
        let is_traced = |position: Position| self.is_traced.get(position.index()) == Some(&true);
        let mut position = start;
        for _ in 0..=self.body.positions.len() {
            let Some(frame) = self.body.positions.get(position) else {
                return Some("has a position that does not exist");
            };
            match frame.caller {
                Some(caller) if !is_traced(position) => position = caller,
                None if frame.method != self.body.method => {
                    return Some("has a position whose outermost frame is in another method");
                }
                _ => {
                    self.is_traced[start.index()] = true;
                    return None;
                }
            }
        }
        Some("has a position that is its own caller")
    }
}

fn misplacement(op: Op, role: Role) -> Option<&'static str> {
    match (op, role) {
        (Op::Alias(_) | Op::Removed, _) => Some("is gone, but still listed"),
        (Op::Const(_), _) => Some("is a constant, which belongs to no block"),
        (Op::Param(_), Role::Parameter) => None,
        (Op::Param(_), _) => Some("is a parameter among the instructions"),
        (_, Role::Parameter) => Some("is an instruction among the parameters"),
        (_, Role::Instruction) => op.is_terminator().then_some("is a terminator in the middle of its block"),
        (_, Role::Terminator) => (!op.is_terminator()).then_some("ends its block, but is no terminator"),
    }
}
