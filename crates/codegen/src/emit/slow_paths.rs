//! Calls with their sites, and the code after the blocks: detours that come back, traps, and the landings
//! of catch edges. Equal traps, landings and lists of handlers are shared.

use cortado_ir::Catch;
use cortado_regalloc::linear_scan::{Allocation, Location, Move};

use super::{Emit, Emitter};
use crate::buffer::{Buffer, Jump, Label, Mark};
use crate::machine::{MachineIr, Target};
use crate::{CallSite, Global, MachineCode};

/// How far back to look for something to share. What is equal comes from one line or one `try`, so is near.
const MAX_CANDIDATES: usize = 16;

#[derive(Clone, Copy)]
struct Stub {
    label: Label,
    /// The first instruction that jumps to it.
    index: usize,
    handlers: Option<usize>,
    end: End,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum End {
    Resume(Label),
    /// The call gives the instruction's result, if it has one.
    CallAndResume(Global, Label),
    Trap(Global),
}

#[derive(Clone, Copy)]
struct Landing {
    label: Label,
    edge: usize,
    handler: Label,
}

#[derive(Default)]
pub struct SlowPaths {
    stubs: Vec<Stub>,
    landings: Vec<Landing>,
    handler_lists: Vec<Vec<(Catch, Label)>>,
    /// Those of the current block, if its instruction is guarded.
    handlers: Option<usize>,
    /// The return address, instruction and handlers of each call.
    sites: Vec<(Mark, usize, Option<usize>)>,
    /// Each access that checks for null, and its trap.
    faults: Vec<(Mark, Label)>,
}

impl SlowPaths {
    pub fn clear(&mut self) {
        self.stubs.clear();
        self.landings.clear();
        self.handler_lists.clear();
        self.sites.clear();
        self.faults.clear();
    }

    pub fn last_return_address(&self) -> Option<Mark> {
        self.sites.last().map(|site| site.0)
    }

    pub fn describe_sites<I: Emit>(
        &self,
        buffer: &Buffer<I::Jump>,
        ir: &MachineIr<I>,
        allocation: &Allocation,
        code: &mut MachineCode,
    ) {
        code.sites.extend(self.sites.iter().map(|&(mark, index, handlers)| CallSite {
            offset: buffer.offset(mark),
            position: ir.instructions[index].position,
            handlers,
            references: allocation.references(index).to_vec(),
        }));
        code.faults
            .extend(self.faults.iter().map(|&(mark, stub)| [buffer.offset(mark), buffer.label_offset(stub)]));
        let place = |&(catch, label): &(Catch, Label)| (catch, buffer.label_offset(label));
        code.handler_lists.extend(self.handler_lists.iter().map(|list| list.iter().map(place).collect()));
    }
}

impl<I: Emit> Emitter<'_, I> {
    pub(super) fn find_handlers(&mut self, block: usize) {
        let catches = self.ir.catches(block);
        self.slow_paths.handlers = (!catches.is_empty()).then(|| {
            let list: Vec<_> = catches
                .iter()
                .map(|catch| (catch.catch, self.landing(catch.edge, Target(catch.target))))
                .collect();
            let lists = &mut self.slow_paths.handler_lists;
            (0..lists.len()).rev().take(MAX_CANDIDATES).find(|&index| lists[index] == list).unwrap_or_else(
                || {
                    lists.push(list);
                    lists.len() - 1
                },
            )
        });
    }

    fn landing(&mut self, edge: usize, handler: Target) -> Label {
        let (handler, moves) = (self.label(handler), self.allocation.landing_moves(edge));
        if moves.is_empty() {
            return handler;
        }
        let is_equal =
            |other: &&Landing| other.handler == handler && self.allocation.landing_moves(other.edge) == moves;
        if let Some(shared) = self.slow_paths.landings.iter().rev().take(MAX_CANDIDATES).find(is_equal) {
            return shared.label;
        }
        let label = self.out.new_label();
        self.slow_paths.landings.push(Landing { label, edge, handler });
        label
    }

    fn handlers(&self) -> Option<usize> {
        self.slow_paths.handlers.filter(|_| self.ir.instructions[self.index].is_guarded)
    }

    /// Just after a call.
    pub fn record_site(&mut self) {
        self.slow_paths.sites.push((self.out.mark(), self.index, self.handlers()));
    }

    pub(super) fn record_fault(&mut self, stub: Label) {
        self.out.note(|| format!("; null leads to L{}", stub.0));
        self.slow_paths.faults.push((self.out.mark(), stub));
    }

    fn add_stub(&mut self, end: End) -> Label {
        let label = self.out.new_label();
        self.slow_paths.stubs.push(Stub { label, index: self.index, handlers: self.handlers(), end });
        label
    }

    /// Jumps to the current instruction's rare case. The caller binds the label that it comes back to.
    pub fn detour(&mut self, jump: impl Into<I::Jump>) -> Label {
        let resume = self.out.new_label();
        let label = self.add_stub(End::Resume(resume));
        self.out.jump(jump, label);
        resume
    }

    /// As [`Self::detour`], to a call that keeps the live registers.
    pub fn detour_to_call(&mut self, jump: impl Into<I::Jump>, target: Global) -> Label {
        let resume = self.out.new_label();
        let label = self.add_stub(End::CallAndResume(target, resume));
        self.out.jump(jump, label);
        resume
    }

    pub fn call_if(&mut self, jump: impl Into<I::Jump>, target: Global) {
        let resume = self.detour_to_call(jump, target);
        self.out.bind(resume);
    }

    pub fn trap(&mut self, jump: impl Into<I::Jump>, method: Global) {
        let label = self.trap_stub(method);
        self.out.jump(jump, label);
    }

    pub(super) fn trap_stub(&mut self, method: Global) -> Label {
        let allocation = self.allocation;
        let traits = |index: usize| {
            let position = self.body.positions[self.ir.instructions[index].position];
            (position, allocation.references(index), allocation.slow_path_entry(index))
        };
        let (own, handlers) = (traits(self.index), self.handlers());
        let is_equal = |stub: &&Stub| {
            stub.end == End::Trap(method) && stub.handlers == handlers && traits(stub.index) == own
        };
        let shared =
            self.slow_paths.stubs.iter().rev().take(MAX_CANDIDATES).find(is_equal).map(|stub| stub.label);
        shared.unwrap_or_else(|| self.add_stub(End::Trap(method)))
    }

    /// For the prologue.
    pub fn jump_to_overflow(&mut self, jump: impl Into<I::Jump>) {
        let label = *self.overflow.insert(self.out.new_label());
        self.out.jump(jump, label);
    }

    pub(super) fn out_of_line(&mut self) {
        if let Some(label) = self.overflow {
            self.bind(label);
            self.keeping_frame(|this| {
                this.note_frame(0, false);
                I::stack_overflow(this);
            });
        }
        for number in 0..self.slow_paths.stubs.len() {
            let Stub { label, index, handlers, end } = self.slow_paths.stubs[number];
            self.bind(label);
            self.enter(index);
            self.note_position(index);
            self.slow_paths.handlers = handlers;
            match end {
                End::Trap(method) => self.slow_call(method),
                End::CallAndResume(target, resume) => {
                    self.slow_call(target);
                    self.take_result();
                    I::moves(self, self.allocation.slow_path_exit(index));
                    self.out.jump(I::Jump::ALWAYS, resume);
                }
                End::Resume(resume) => {
                    I::rare_case(self, resume);
                    self.out.jump(I::Jump::ALWAYS, resume);
                }
            }
        }
        for number in 0..self.slow_paths.landings.len() {
            let Landing { label, edge, handler } = self.slow_paths.landings[number];
            self.bind(label);
            I::moves(self, self.allocation.landing_moves(edge));
            self.out.jump(I::Jump::ALWAYS, handler);
        }
    }

    fn take_result(&mut self) {
        let (function, from) = (&self.ir.function, Location::Register(self.ir.reference_result));
        for (operand, &to) in function.operands(self.index).iter().zip(self.locations) {
            if !operand.is_use() && to != from {
                I::moves(self, &[Move { from, to, size: function.vars[operand.var].size }]);
            }
        }
    }

    /// Saves registers, places the arguments and calls.
    fn slow_call(&mut self, target: Global) {
        I::moves(self, self.allocation.slow_path_entry(self.index));
        I::call(self, target);
    }
}
