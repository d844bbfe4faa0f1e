//! SSA to Dalvik bytecode.
//!
//! In order: split switches, select instructions, allocate registers, share constants, emit pieces of code with their
//! moves, merge equal tails, chain the pieces, and assemble them with try ranges and debug information.

mod assemble;
mod chains;
mod debug_info;
mod emit;
mod flow;
mod listing;
mod pieces;
mod replay;
mod select;
mod sharing;
mod switches;
mod tails;
mod tries;

use cortado_dexfile::{Api, Code};
use cortado_ir::Body;
use cortado_model::{Classes, Result, bail};
use cortado_regalloc::Liveness;
use cortado_regalloc::dalvik::Registers;

use self::assemble::Assembler;
use self::chains::Chains;
use self::emit::{Emission, Emitter};
use self::flow::Flow;
use self::pieces::Pieces;
use self::replay::Replay;
use self::select::Selection;
use self::sharing::Sharing;
use self::tails::Tails;
use crate::{Forms, Request};

/// What every step reads.
#[derive(Clone, Copy)]
struct Method<'m> {
    body: &'m Body,
    forms: &'m Forms,
    flow: &'m Flow,
    classes: &'m dyn Classes,
    api: Api,
    is_debug: bool,
}

/// A method whose variables have their registers.
#[derive(Clone, Copy)]
struct Allocated<'a> {
    method: Method<'a>,
    selection: &'a Selection,
    liveness: &'a Liveness,
    registers: &'a Registers,
}

/// Memory that one thread reuses for every method.
#[derive(Default)]
pub(crate) struct Generator {
    flow: Flow,
    selection: Selection,
    liveness: Liveness,
    registers: Registers,
    sharing: Sharing,
    emission: Emission,
    pieces: Pieces,
    tails: Tails,
    chains: Chains,
    assembler: Assembler,
}

impl Generator {
    /// The body must be legal.
    pub fn run(&mut self, body: &mut Body, forms: &Forms, request: &mut Request) -> Result<Code> {
        let Request { api, is_debug, classes, check, .. } = *request;
        if !is_debug {
            switches::split(body);
        }
        self.flow.compute(body);
        let method = Method { body, forms, flow: &self.flow, classes, api, is_debug };
        self.selection.compute(method)?;
        let (selection, liveness) = (&self.selection, &mut self.liveness);
        liveness.compute(&selection.function);
        // Few methods have a cycle of moves, so they are found by trying without registers to break one.
        let mut spare = 0;
        loop {
            self.registers.place(&selection.function, liveness, &selection.constraints, spare);
            self.sharing.compute(method, selection, &mut self.registers);
            if !self.registers.finish(&selection.function) {
                bail!("it needs more than 65,535 registers");
            }
            let code = Allocated { method, selection, liveness, registers: &self.registers };
            let mut replay = check.then(Replay::default);
            let needed = Emitter::run(code, &self.sharing, &mut self.emission, &mut self.pieces, &mut replay);
            if needed <= spare {
                if let Some(Err(errors)) = replay.map(Replay::check) {
                    panic!("the registers of {} are wrong:\n{}\n{body}", body.method, errors.join("\n"));
                }
                self.tails.merge(&mut self.pieces, !is_debug);
                self.chains.compute(&self.pieces);
                return self.assembler.run(code, &self.pieces, &self.chains.order, request);
            }
            spare = needed.max(2 * spare);
        }
    }
}
