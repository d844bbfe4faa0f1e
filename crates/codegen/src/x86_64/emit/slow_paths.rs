//! Calls with their sites, and the code after the blocks: detours that come back, traps, and the landings
//! of catch edges. Equal traps, landings and lists of handlers are shared.

use cortado_abi::symbol;
use cortado_ir::Catch;
use cortado_regalloc::linear_scan::Allocation;

use super::Emitter;
use crate::machine::MachineIr;
use crate::x86_64::buffer::{Buffer, Label, Mark};
use crate::x86_64::convention::{FLOAT_SCRATCH, JAVA_SP};
use crate::x86_64::encode::{self, Alu, Unary};
use crate::x86_64::inst::{Inst, Target};
use crate::x86_64::operand::{Flags, RAX, RDX, RSP, Size};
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
}

impl SlowPaths {
    pub fn clear(&mut self) {
        self.stubs.clear();
        self.landings.clear();
        self.handler_lists.clear();
        self.sites.clear();
    }

    pub fn last_return_address(&self) -> Option<Mark> {
        self.sites.last().map(|site| site.0)
    }

    pub fn describe_sites(
        &self,
        buffer: &Buffer,
        ir: &MachineIr<Inst>,
        allocation: &Allocation,
        code: &mut MachineCode,
    ) {
        code.sites.extend(self.sites.iter().map(|&(mark, index, handlers)| CallSite {
            offset: buffer.offset(mark),
            position: ir.instructions[index].position,
            handlers,
            references: allocation.references(index).to_vec(),
        }));
        let place = |&(catch, label): &(Catch, Label)| (catch, buffer.label_offset(label));
        code.handler_lists.extend(self.handler_lists.iter().map(|list| list.iter().map(place).collect()));
    }
}

impl Emitter<'_> {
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

    pub(super) fn call(&mut self, target: Global) {
        if matches!(target, Global::Runtime(_)) {
            self.out.mov(Size::Qword, JAVA_SP, RSP);
        }
        self.out.call(target);
        self.record_site();
    }

    /// Just after a call.
    pub(super) fn record_site(&mut self) {
        self.slow_paths.sites.push((self.out.mark(), self.index, self.handlers()));
    }

    fn add_stub(&mut self, end: End) -> Label {
        let label = self.out.new_label();
        self.slow_paths.stubs.push(Stub { label, index: self.index, handlers: self.handlers(), end });
        label
    }

    /// Jumps to the current instruction's rare case. The caller binds the label that it comes back to.
    pub(super) fn detour(&mut self, flags: Flags) -> Label {
        let resume = self.out.new_label();
        let label = self.add_stub(End::Resume(resume));
        self.out.jump(Some(flags), label);
        resume
    }

    pub(super) fn trap(&mut self, flags: Flags, method: Global) {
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
        let label = shared.unwrap_or_else(|| self.add_stub(End::Trap(method)));
        self.out.jump(Some(flags), label);
    }

    pub(super) fn out_of_line(&mut self) {
        self.tested = None;
        for number in 0..self.slow_paths.stubs.len() {
            let Stub { label, index, handlers, end } = self.slow_paths.stubs[number];
            self.out.bind(label);
            self.enter(index);
            self.slow_paths.handlers = handlers;
            match end {
                End::Trap(method) => self.slow_call(method),
                End::Resume(resume) => {
                    self.rare_case(resume);
                    self.out.jump(None, resume);
                }
            }
        }
        for number in 0..self.slow_paths.landings.len() {
            let Landing { label, edge, handler } = self.slow_paths.landings[number];
            self.out.bind(label);
            self.moves(self.allocation.landing_moves(edge));
            self.out.jump(None, handler);
        }
    }

    fn slow_call(&mut self, target: Global) {
        self.moves(self.allocation.slow_path_entry(self.index));
        self.call(target);
    }

    fn rare_case(&mut self, resume: Label) {
        match self.ir.instructions[self.index].op {
            Inst::Divide { size, .. } => {
                self.out.unary(Unary::Neg, size, RAX);
                return self.out.alu(Alu::Xor, Size::Dword, RDX, RDX);
            }
            Inst::Truncate { from, to } => return self.saturate(from, to, resume),
            Inst::CallIf(_, method) => self.slow_call(method),
            Inst::Poll => self.slow_call(Global::Runtime(symbol::POLL.into())),
            Inst::Allocate { .. } => {
                self.slow_call(Global::Runtime(symbol::ALLOCATE.into()));
                self.copy(Size::Qword, self.result().into(), RAX.into());
            }
            ref other => unreachable!("{other:?} has no rare case"),
        }
        self.moves(self.allocation.slow_path_exit(self.index));
    }

    /// The result is the least integer, which is right for a negative number (JLS 5.1.3).
    fn saturate(&mut self, from: Size, to: Size, resume: Label) {
        let (result, nan) = (self.result(), self.out.new_label());
        self.out.op(encode::XORPS, Size::Dword, FLOAT_SCRATCH, FLOAT_SCRATCH);
        self.out.op(
            encode::UCOMI[usize::from(from == Size::Qword)],
            Size::Dword,
            self.register(0),
            FLOAT_SCRATCH,
        );
        self.out.jump(Some(Flags::Parity), nan);
        self.out.jump(Some(Flags::Below), resume);
        self.out.unary(Unary::Not, to, result);
        self.out.jump(None, resume);
        self.out.bind(nan);
        self.out.alu(Alu::Xor, Size::Dword, result, result);
    }
}
