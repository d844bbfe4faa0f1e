//! The ends of blocks. An edge of a branch that has moves gets a piece of its own, and so does every way into a
//! handler: its landing takes the exception, makes the moves, and goes on to the handler's block.

use cortado_dexfile::Opcode;
use cortado_ir::{Block, Catch, Edge, Op, Value};
use cortado_model::{ClassInfo, Kind, Shape};
use cortado_regalloc::dalvik::{MIDDLE, SCRATCH, Transfer};

use super::Emitter;
use super::contents::Contents;
use crate::code::pieces::{Exit, Label, NO_ORIGIN, Piece};
use crate::code::select::opcodes;

/// How many of a handler's landings, or of a method's returns, are searched for an equal one.
const MOST_COMPARED: usize = 16;

/// Where a piece goes among those of one block.
#[derive(Clone, Copy)]
enum Rank {
    Landing,
    Before,
    Own,
    After,
}

fn rank(place: usize, rank: Rank) -> u32 {
    4 * place as u32 + rank as u32
}

#[derive(Clone, Copy)]
pub(super) struct Landing {
    label: Label,
    /// What it catches, if that must be one type.
    catch: Option<Catch>,
    /// Another of the same handler.
    previous: Option<u32>,
}

impl Emitter<'_> {
    fn code_end(&self) -> u32 {
        self.pieces.code.len() as u32
    }

    /// `start` is where the block's code begins.
    pub(super) fn end_block(&mut self, block: Block, start: u32, branch: Option<(Opcode, [u16; 3])>) {
        let (place, edges) = (self.code.method.flow.place(block), &self.body[block].edges[..]);
        self.origin = NO_ORIGIN;
        let op = self.body.exit(block);
        let op = if op == Op::Goto && self.returns_early(&edges[0]) { Op::Return } else { op };
        let (mut end, thrown) = (self.code_end(), self.thrown);
        let exit = match (op, branch) {
            (Op::Goto | Op::Try(_), _) => {
                let exit = Exit::Goto(self.pass(&edges[0], 0));
                end = self.code_end();
                exit
            }
            (Op::Return, _) => {
                let exit = self.share_return(place);
                end -= u32::from(exit != Exit::None);
                exit
            }
            (Op::If(_), Some((opcode, registers))) => {
                let targets = [0, 1].map(|index| self.branch_target(&edges[index], place));
                Exit::If(opcodes::encode(opcode, registers, 0)[0], targets)
            }
            (Op::Switch(keys), Some((_, [register, ..]))) => {
                let first = self.pieces.targets.len() as u32;
                for edge in edges {
                    let target = self.branch_target(edge, place);
                    self.pieces.targets.push(target);
                }
                Exit::Switch(register, keys, first..first + edges.len() as u32)
            }
            _ => Exit::None,
        };
        self.pieces[place as Label] = Piece::new(start..end, exit, rank(place, Rank::Own));
        let first = self.pieces.catches.len() as u32;
        for edge in edges.iter().skip_while(|edge| !edge.is_catch()) {
            self.replay.iter_mut().for_each(|replay| replay.resume(thrown));
            let landing = self.landing(edge);
            self.pieces.catches.push((edge.catch, landing));
        }
        self.pieces.handlers.push(first..self.pieces.catches.len() as u32);
    }

    /// A jump to a block that only returns its parameter needs no move: it can return the argument.
    fn returns_early(&mut self, edge: &Edge) -> bool {
        let (body, target) = (self.body, &self.body[edge.target]);
        if let (&[param], &[argument]) = (&target.params[..], &body[edge.arguments])
            && target.instructions.is_empty()
            && body[target.terminator].op == Op::Return
            && body.operands(target.terminator) == [param]
            && let Some(register) = self.selection.var(argument).map(|var| self.home(var))
            && usize::from(register) < MIDDLE
        {
            let opcode = Opcode::Return.plus(opcodes::kind_distance(body[param].kind));
            if Some(register) != self.selection.var(param).map(|var| self.home(var)) {
                self.reads(argument, register);
                self.push(opcode, opcodes::encode(opcode, [register, 0, 0], 0), target.terminator);
                return true;
            }
        }
        false
    }

    /// Moves the return that was just emitted to a piece that all equal ones share.
    fn share_return(&mut self, place: usize) -> Exit {
        let method = self.code.method;
        let result = self.body.method.proto.result;
        // The verifier merges arrays of different classes into an array of their superclass, never of an interface.
        let may_merge = || {
            let is_class = |class: &ClassInfo| !class.is_interface();
            result.element().is_none()
                || result.base().shape != Shape::Class
                || method.classes.class(result.base()).is_some_and(is_class)
        };
        if method.is_debug || method.flow.order.len() == 1 || result.kind == Kind::Reference && !may_merge() {
            return Exit::None;
        }
        let (end, rank) = (self.code_end(), rank(place, Rank::After));
        let unit = self.pieces.code[end as usize - 1].units[0];
        let known =
            self.e.returns.iter().take(MOST_COMPARED).find(|known| known.0 == unit).map(|known| known.1);
        let label = known.unwrap_or_else(|| {
            let label = self.pieces.add(Piece::new(end - 1..end, Exit::None, rank));
            self.e.returns.push((unit, label));
            label
        });
        self.pieces[label].rank = rank;
        Exit::Goto(label)
    }

    fn branch_target(&mut self, edge: &Edge, place: usize) -> Label {
        let (start, contents) = (self.code_end(), self.contents);
        let point = self.replay.as_mut().map(|replay| replay.fork());
        let target = self.pass(edge, 0);
        self.contents = contents;
        self.replay.iter_mut().zip(point).for_each(|(replay, point)| replay.resume(point));
        if self.code_end() == start {
            return target;
        }
        let rank = if target as usize > place {
            rank(target as usize, Rank::Before)
        } else {
            rank(place, Rank::After)
        };
        self.pieces.add(Piece::new(start..self.code_end(), Exit::Goto(target), rank))
    }

    /// The parameters that are used, each with its argument and its register.
    fn passed(&self, edge: &Edge) -> impl Iterator<Item = (Value, Value, u16)> + use<'_> {
        let pairs = self.body.edge_params(edge).iter().zip(&self.body[edge.arguments]);
        pairs.filter_map(|(&param, &argument)| Some((param, argument, self.home(self.selection.var(param)?))))
    }

    fn add_moves(&mut self, edge: &Edge) {
        for (&param, &argument) in self.body.edge_params(edge).iter().zip(&self.body[edge.arguments]) {
            if let Some(var) = self.selection.var(param) {
                self.add_move(argument, self.selection.source(param, argument), self.home(var));
            }
        }
    }

    /// Makes the edge's moves, and returns its target. So many spare registers are `taken`.
    #[inline]
    fn pass(&mut self, edge: &Edge, taken: u16) -> Label {
        let place = self.code.method.flow.place(edge.target);
        if !edge.arguments.is_empty() || edge.is_catch() {
            self.add_moves(edge);
            self.finish_moves(taken);
        }
        self.e.entries[place].get_or_insert(self.contents).meet(&self.contents);
        if let Some(mut replay) = self.replay.take() {
            replay.jump(self.body, place, self.passed(edge));
            *self.replay = Some(replay);
        }
        place as Label
    }

    fn landing(&mut self, edge: &Edge) -> Label {
        let (start, api) = (self.code_end(), self.code.method.api);
        self.contents = Contents::UNKNOWN;
        let taken = self.move_exception(edge);
        let target = self.pass(edge, taken.unwrap_or(0));
        self.e.entries[target as usize] = Some(Contents::UNKNOWN);
        let is_kept_apart = api.crashes_on_handler_at_loop_header() && self.code.method.flow.cfg.has_loops();
        if is_kept_apart && self.code_end() == start {
            self.push(Opcode::Nop, [0; 5], Value::NONE);
        }
        if self.code_end() == start {
            return target;
        }
        let catch = (taken.is_some() && api.assumes_one_type_per_move_exception()).then_some(edge.catch);
        let pieces = &*self.pieces;
        let is_equal = |landing: &&Landing| {
            let [old, new] = [pieces.code(landing.label), &pieces.code[start as usize..]]
                .map(|code| code.iter().map(|encoded| (encoded.units, encoded.subject)));
            landing.catch == catch && old.eq(new)
        };
        self.e.last_landings.resize(self.code.method.flow.order.len(), None);
        let previous = self.e.last_landings[target as usize];
        let landing = |index: Option<u32>| index.map(|index| &self.e.landings[index as usize]);
        let known = std::iter::successors(landing(previous), |known| landing(known.previous));
        if let Some(&Landing { label, .. }) = known.take(MOST_COMPARED).find(is_equal) {
            self.pieces.code.truncate(start as usize);
            return label;
        }
        let piece =
            Piece::new(start..self.code_end(), Exit::Goto(target), rank(target as usize, Rank::Landing));
        let label = self.pieces.add(Piece { is_pinned: true, ..piece });
        self.e.last_landings[target as usize] = Some(self.e.landings.len() as u32);
        self.e.landings.push(Landing { label, catch, previous });
        label
    }

    /// If the handler uses the exception, returns how many spare registers that waits in until the moves are made.
    fn move_exception(&mut self, edge: &Edge) -> Option<u16> {
        let exception = self.body[edge.target].params[0];
        let home = self.home(self.selection.var(exception)?);
        let is_source = |(param, argument, _): (Value, Value, u16)| {
            let from = self.selection.source(param, argument).and_then(|var| self.registers.home(var));
            from.is_some_and(|from| (from..from + self.width(argument)).contains(&home))
        };
        let (register, taken) = if usize::from(home) < MIDDLE && !self.passed(edge).any(is_source) {
            (home, 0)
        } else if usize::from(self.registers.count()) > MIDDLE {
            (SCRATCH.start as u16, 0)
        } else {
            (self.registers.spare().start.min(u8::MAX.into()), 1)
        };
        self.push(
            Opcode::MoveException,
            opcodes::encode(Opcode::MoveException, [register, 0, 0], 0),
            Value::NONE,
        );
        self.wrote(exception, register);
        self.e.moves.add(Transfer { to: home, from: register, width: 1, tag: exception });
        Some(taken)
    }
}
