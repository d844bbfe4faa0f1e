//! Edges and block parameters. An edge saves the state that it carries; when its target's turn comes, the
//! live words in which those states differ become parameters. A loop header cannot see all its edges yet,
//! so it takes a parameter for every live word that might change.

use std::ops::Range;

use cortado_ir::{Block, Catch, Op, Value, refill};
use cortado_model::{Access, Kind, Result, Type, bail};

use super::interpret::Builder;
use super::state::{Snapshot, kind_of, upper_half};
use crate::code::FRAMES_VERSION;
use crate::stack_map::{Hint, InputFrames};

#[derive(Clone)]
struct Arrival {
    from: Block,
    edge: usize,
    state: Snapshot,
    /// The one before it to the same node.
    previous: Option<u32>,
}

#[derive(Clone, Default)]
struct Target {
    block: Option<Block>,
    last_arrival: Option<u32>,
    /// Once it is entered: the words that are parameters, and for a loop header its state.
    parameters: Range<usize>,
    entered: Option<Snapshot>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Agreement {
    SameValue,
    /// Different names for one object.
    SameObject,
    SameKind,
    Conflict,
}

#[derive(Default)]
pub(super) struct Merges {
    targets: Vec<Target>,
    arrivals: Vec<Arrival>,
    parameter_words: Vec<usize>,
    agreements: Vec<Agreement>,
    frames: InputFrames,
    has_read_frames: bool,
}

impl Merges {
    pub fn reset(&mut self, node_count: usize) {
        refill(&mut self.targets, node_count, Target::default());
        self.arrivals.clear();
        self.parameter_words.clear();
        self.has_read_frames = false;
    }

    pub fn block(&self, node: u32) -> Block {
        self.targets[node as usize].block.unwrap_or(Block::NONE)
    }
}

impl Builder<'_, '_, '_> {
    /// Adds an edge that carries the present state from the present block to `node`.
    pub(super) fn add_edge(&mut self, node: u32, catch: Catch) -> Result<()> {
        let target = self.r.merges.targets[node as usize].block.unwrap_or_else(|| {
            let data = &self.r.flow.nodes[node as usize];
            self.add_block(data.instructions.start as u32 * 2 + u32::from(!data.is_landing()))
        });
        self.body.add_edge(self.block, target, &[], catch);
        let (edge, state) =
            (self.body[self.block].edges.len() - 1, self.r.state.save(catch == Catch::Nothing));
        let merges = &mut self.r.merges;
        let data = &mut merges.targets[node as usize];
        data.block = Some(target);
        let arrival = Arrival { from: self.block, edge, state, previous: data.last_arrival };
        if let Some(entered) = data.entered.clone() {
            self.check_back_edge(node, &entered, &arrival.state)?;
            self.pass_arguments(node, &arrival);
        } else {
            data.last_arrival = Some(merges.arrivals.len() as u32);
            merges.arrivals.push(arrival);
        }
        Ok(())
    }

    /// Makes `node`'s block the present one, with the state that its edges agree on.
    pub(super) fn enter(&mut self, node: u32) -> Result<()> {
        let data = self.r.flow.nodes[node as usize].clone();
        let last =
            self.r.merges.targets[node as usize].last_arrival.expect("a predecessor was built earlier");
        let arrival = &self.r.merges.arrivals[last as usize];
        let is_merge = arrival.previous.is_some() || data.is_header;
        self.r.state.restore(&arrival.state);
        self.block = self.r.merges.block(node);
        self.offset = self.r.listing.instructions[data.instructions.start].offset;
        let mut exception = None;
        if data.is_landing() {
            let hint = self.hint(self.r.state.locals().len())?;
            exception = Some(self.add_parameter(Kind::Reference, hint)?);
        }
        if is_merge {
            self.compare_arrivals(last)?;
            self.add_parameters(node, data.is_header)?;
            let mut next = Some(last);
            while let Some(index) =
                next.filter(|_| !self.r.merges.targets[node as usize].parameters.is_empty())
            {
                let arrival = self.r.merges.arrivals[index as usize].clone();
                self.pass_arguments(node, &arrival);
                next = arrival.previous;
            }
        }
        if self.r.listing.clears_locals {
            self.drop_locals_out_of_scope(node)?;
        }
        if data.is_header {
            self.r.merges.targets[node as usize].entered = Some(self.r.state.save(true));
        }
        self.r.state.stack.extend(exception);
        Ok(())
    }

    fn compare_arrivals(&mut self, last: u32) -> Result<()> {
        let (merges, state, body) = (&mut self.r.merges, &self.r.state, &*self.body);
        refill(&mut merges.agreements, state.word_count(), Agreement::SameValue);
        let mut next = merges.arrivals[last as usize].previous;
        while let Some(index) = next {
            let arrival = &merges.arrivals[index as usize];
            check_heights(arrival.state.stack.len(), state.stack.len())?;
            state.for_each_difference(&arrival.state, |position, other| {
                let word = state.word(position);
                let agreement = match kind_of(word, body).filter(|&kind| kind_of(other, body) == Some(kind)) {
                    Some(Kind::Reference) if body.original(word) == body.original(other) => {
                        Agreement::SameObject
                    }
                    Some(_) => Agreement::SameKind,
                    None => Agreement::Conflict,
                };
                merges.agreements[position] = merges.agreements[position].max(agreement);
            });
            next = arrival.previous;
        }
        Ok(())
    }

    fn add_parameters(&mut self, node: u32, is_header: bool) -> Result<()> {
        let (first, local_count) = (self.r.merges.parameter_words.len(), self.r.state.locals().len());
        for position in 0..self.r.state.word_count() {
            let (agreement, word) = (self.r.merges.agreements[position], self.r.state.word(position));
            let is_stack = position >= local_count;
            if agreement == Agreement::SameValue && !is_header {
                continue;
            }
            let may_change = || self.r.distrusts_loops || self.r.flow.is_assigned_in_loop(node, position);
            let is_live = is_stack || self.r.flow.is_live(node, position);
            match (agreement, kind_of(word, self.body).filter(|_| is_live)) {
                (Agreement::Conflict, _) if is_stack => {
                    bail!("paths meet with different kinds of value on the operand stack")
                }
                // A dead value need not dominate the loop, so a debugger must not be shown it.
                (Agreement::SameValue, None) if !self.is_debug || word == upper_half() => {}
                (Agreement::SameValue, Some(_)) if !is_stack && !may_change() => {}
                (Agreement::Conflict, _) | (_, None) => self.r.state.set_word(position, Value::NONE),
                (_, Some(kind)) => {
                    let hint = if kind == Kind::Reference { self.hint(position)? } else { Hint::None };
                    // If paths bring different objects the frame is wrong, which version 50 allows.
                    let value = if hint == Hint::Uninitialized && agreement <= Agreement::SameObject {
                        self.body.original(word)
                    } else {
                        self.r.merges.parameter_words.push(position);
                        self.add_parameter(kind, hint)?
                    };
                    self.r.state.set_word(position, value);
                }
            }
        }
        self.r.merges.targets[node as usize].parameters = first..self.r.merges.parameter_words.len();
        Ok(())
    }

    fn pass_arguments(&mut self, node: u32, arrival: &Arrival) {
        let reader = &mut *self.r;
        let words = &reader.merges.parameter_words[reader.merges.targets[node as usize].parameters.clone()];
        reader.operands.clear();
        reader
            .operands
            .extend(words.iter().map(|&position| reader.state.saved_word(&arrival.state, position)));
        self.body[arrival.from].edges[arrival.edge].arguments = self.body.add_list(&reader.operands);
    }

    fn check_back_edge(&self, node: u32, entered: &Snapshot, arriving: &Snapshot) -> Result<()> {
        let (state, body) = (&self.r.state, &*self.body);
        check_heights(arriving.stack.len(), entered.stack.len())?;
        let local_count = state.locals().len();
        let positions = 0..local_count + entered.stack.len();
        for position in
            positions.filter(|&position| position >= local_count || self.r.flow.is_live(node, position))
        {
            let (expected, found) =
                (state.saved_word(entered, position), state.saved_word(arriving, position));
            let Some(kind) = kind_of(expected, body) else { continue };
            let is_parameter = body[expected].block == self.r.merges.block(node)
                && matches!(body[expected].op, Op::Param(_));
            let fits = kind_of(found, body) == Some(kind)
                && (is_parameter || self.body.original(found) == self.body.original(expected))
                && (kind.width() == 1 || state.saved_word(arriving, position + 1) == upper_half());
            match fits {
                true => {}
                false if position < local_count => {
                    bail!("a loop changes the kind of value in local {position}")
                }
                false => bail!("a loop changes the kind of a value on the operand stack"),
            }
        }
        Ok(())
    }

    /// A dead local is remembered in case the program clears it. Once a frame omits it, it is out of
    /// scope, and a later `null` in its slot belongs to another variable.
    fn drop_locals_out_of_scope(&mut self, node: u32) -> Result<()> {
        self.read_frames()?;
        let Some((hints, _)) = self.r.merges.frames.at(self.offset) else { return Ok(()) };
        for slot in 0..self.r.state.locals().len() {
            let is_reference = kind_of(self.r.state.word(slot), self.body) == Some(Kind::Reference);
            if is_reference
                && hints.get(slot).is_none_or(|&hint| hint == Hint::None)
                && !self.r.flow.is_live(node, slot)
            {
                self.r.state.set_word(slot, Value::NONE);
            }
        }
        Ok(())
    }

    fn read_frames(&mut self) -> Result<()> {
        if std::mem::replace(&mut self.r.merges.has_read_frames, true) {
            return Ok(());
        }
        let code = self.code;
        let starts_uninitialized = code.method.is_constructor()
            && code.method.owner != Type::object()
            && !code.access.contains(Access::STATIC);
        let arguments = code.argument_types().enumerate().flat_map(|(index, ty)| {
            let hint = match ty.kind {
                Kind::Reference if index == 0 && starts_uninitialized => Hint::Uninitialized,
                Kind::Reference => Hint::Argument(index as u16),
                _ => Hint::None,
            };
            [hint, Hint::UpperHalf].into_iter().take(ty.kind.width().into())
        });
        match self.r.merges.frames.read(code.frames(), arguments) {
            // In this one version the JVM falls back on inferring types.
            Err(_) if code.class_version == FRAMES_VERSION => {
                self.r.merges.frames.read(None, std::iter::empty())
            }
            result => result.map_err(|error| error.within("StackMapTable")),
        }
    }

    /// What the input's frame says about a word at the present offset.
    fn hint(&mut self, position: usize) -> Result<Hint> {
        self.read_frames()?;
        let depth = position.checked_sub(self.r.state.locals().len());
        let frame = self.r.merges.frames.at(self.offset);
        let hint =
            frame.and_then(|(locals, stack)| depth.map_or(locals.get(position), |depth| stack.get(depth)));
        Ok(hint.copied().unwrap_or(Hint::None))
    }

    fn add_parameter(&mut self, kind: Kind, hint: Hint) -> Result<Value> {
        let ty = match hint {
            Hint::Class(index) => Some(self.pool.class(index)?),
            Hint::Argument(index) => self.code.argument_types().nth(index.into()),
            Hint::None | Hint::UpperHalf | Hint::Uninitialized => None,
        };
        let is_trusted = self.code.class_version > FRAMES_VERSION;
        let param = self.body.add_param(self.block, kind, ty.filter(|_| is_trusted));
        self.r.provenance.untrusted_types.extend(ty.filter(|_| !is_trusted).map(|ty| (param, ty)));
        Ok(param)
    }
}

fn check_heights(one: usize, other: usize) -> Result<()> {
    if one != other {
        bail!("paths meet with different stack heights, {one} and {other}");
    }
    Ok(())
}
