//! From allocated machine IR to bytes, for any target: the frame, the blocks and their moves, then the paths
//! that are out of line, the tables of switches and the literals.

mod branches;
mod debug_info;
mod null_checks;
mod order;
mod slow_paths;

use std::collections::HashMap;

use cortado_abi::UNCHECKED_STACK;
use cortado_ir::{Body, Heat};
use cortado_regalloc::linear_scan::{Allocation, Location, Move, Operand};

use self::debug_info::DebugNotes;
pub use self::null_checks::Nullness;
use self::order::BlockOrder;
use self::slow_paths::SlowPaths;
use crate::buffer::{Buffer, Jump, Label};
use crate::layout::Layout;
use crate::machine::{MachineIr, Target};
use crate::select::Selection;
use crate::{Global, MachineCode, Options};

/// A method that makes only rare calls, or calls only the runtime, leaves the check of the stack to its callees
/// if its frame is no larger than this.
const SMALL_FRAME: u32 = 1024;

/// What the order of blocks depends on.
#[derive(Clone, Copy)]
pub enum Flow {
    Jump(Target),
    Branch([Target; 2]),
    Return,
    /// Of compiled code, which may recurse.
    Call,
    RuntimeCall,
    Other,
}

impl Flow {
    pub fn of_call(target: Global) -> Self {
        if matches!(target, Global::Runtime(_)) { Self::RuntimeCall } else { Self::Call }
    }
}

/// A target's machine instruction, and the pieces of code that only the target can write.
pub trait Emit: Sized {
    type Jump: Jump;
    /// What the target knows of the code just before. It is reset at each block and each stub.
    type State: Default;
    const LOOP_ALIGNMENT: u32;
    /// If the processor fetches by lines of this size, a tight loop is padded only to span fewer of them.
    const FETCH_LINE: Option<u32> = None;

    fn flow(&self) -> Flow;
    fn nullness(&self, _: &[Operand]) -> Nullness {
        Nullness::Other
    }
    fn prologue(emitter: &mut Emitter<Self>);
    /// With the return.
    fn epilogue(emitter: &mut Emitter<Self>);
    fn moves(emitter: &mut Emitter<Self>, moves: &[Move]);
    /// Its usual path.
    fn emit(&self, emitter: &mut Emitter<Self>);
    /// It ends with [`Emitter::record_site`].
    fn call(emitter: &mut Emitter<Self>, target: Global);
    /// Where the current instruction's [`Emitter::detour`] leads. A jump to `resume` follows.
    fn rare_case(_: &mut Emitter<Self>, _resume: Label) {
        unreachable!("the target makes no detours");
    }
    /// Where [`Emitter::jump_to_overflow`] leads, if the target uses that.
    fn stack_overflow(_: &mut Emitter<Self>) {
        unreachable!("the target checks the stack in line");
    }
    /// Compares the current switch's key. Gives the jumps for an equal key and for a greater one.
    fn compare_key(emitter: &mut Emitter<Self>, case: i32) -> [Self::Jump; 2];
    /// Jumps to `targets[key - first]`, or else to `default`.
    fn table(emitter: &mut Emitter<Self>, first: i32, targets: Vec<Label>, default: Label);
    fn breakpoint(emitter: &mut Emitter<Self>);

    /// Resets the state, where other code may jump in.
    fn forget(state: &mut Self::State) {
        *state = Self::State::default();
    }

    /// After the last instruction.
    fn finish(_: &mut Emitter<Self>) {}
}

pub struct Emission<I: Emit> {
    pub buffer: Buffer<I::Jump>,
    order: BlockOrder,
    slow_paths: SlowPaths,
    data: Data,
    notes: DebugNotes,
}

impl<I: Emit> Default for Emission<I> {
    fn default() -> Self {
        let (order, slow_paths, data, notes) = Default::default();
        Self { buffer: Buffer::default(), order, slow_paths, data, notes }
    }
}

/// What follows the code.
#[derive(Default)]
struct Data {
    literals: Vec<(Label, u64, bool)>,
    literal_labels: HashMap<(u64, bool), Label>,
    tables: Vec<(Label, Vec<Label>)>,
}

/// Block `n` has label `n`. Each target adds its own methods.
pub struct Emitter<'a, I: Emit> {
    body: &'a Body,
    layout: &'a Layout,
    options: &'a Options,
    pub ir: &'a MachineIr<I>,
    cases: &'a [(i32, Target)],
    pub allocation: &'a Allocation,
    order: &'a BlockOrder,
    pub out: &'a mut Buffer<I::Jump>,
    slow_paths: &'a mut SlowPaths,
    data: &'a mut Data,
    notes: &'a mut DebugNotes,
    /// The current instruction, and where its operands are.
    pub index: usize,
    pub locations: &'a [Location],
    /// Of the block or stub.
    current: Label,
    next_block: Option<Label>,
    overflow: Option<Label>,
    loop_end: Option<Label>,
    pub state: I::State,
}

impl<I: Emit> Emission<I> {
    pub fn run(
        &mut self,
        body: &Body,
        layout: &Layout,
        selection: &Selection<I>,
        allocation: &Allocation,
        options: &Options,
        wants_listing: bool,
    ) -> MachineCode {
        let (Self { buffer, order, slow_paths, data, notes }, ir) = (self, &selection.builder.ir);
        order.compute(body, ir, allocation, layout);
        buffer.reset(ir.function.block_count(), wants_listing);
        slow_paths.clear();
        let mut emitter = Emitter {
            body,
            layout,
            options,
            ir,
            cases: &selection.cases,
            allocation,
            order,
            out: buffer,
            slow_paths,
            data,
            notes,
            index: 0,
            locations: &[],
            current: Label(0),
            next_block: None,
            overflow: None,
            loop_end: None,
            state: I::State::default(),
        };
        I::prologue(&mut emitter);
        for (position, &block) in order.blocks.iter().enumerate() {
            emitter.next_block = order.blocks.get(position + 1).copied().map(Label);
            emitter.block(block as usize);
        }
        emitter.end_tight_loop();
        emitter.out_of_line();
        I::finish(&mut emitter);
        emitter.trailing_data();
        let mut code = buffer.finish();
        code.frame_size = allocation.frame.size;
        if body.heat == Heat::Hot {
            code.alignment = code.alignment.max(I::LOOP_ALIGNMENT);
        }
        slow_paths.describe_sites(buffer, ir, allocation, &mut code);
        code.debug_info = options.has_debug_info.then(|| notes.finish(body, buffer, code.bytes.len() as u32));
        code
    }
}

impl<I: Emit> Emitter<'_, I> {
    fn block(&mut self, block: usize) {
        if self.order.is_aligned[block] || !self.order.is_tight[block] {
            self.end_tight_loop();
        }
        match I::FETCH_LINE {
            _ if !self.order.is_aligned[block] => {}
            Some(line) => {
                let end = *self.loop_end.insert(self.out.new_label());
                let id = self.layout.loops.innermost(self.layout.order[block]).expect("it is in a loop");
                let header = self.layout.loops[id].header;
                // A loop that is entered further down has a jump before it.
                let repeats = self.layout.frequencies.iterations(header)
                    * if header == self.layout.order[block] { 1.0 } else { 4.0 };
                self.out.fit(line, end, repeats);
            }
            None => self.out.align(I::LOOP_ALIGNMENT),
        }
        self.bind(Label(block as u32));
        self.find_handlers(block);
        let (insts, mut implicit) = (self.ir.function.insts(block), None);
        for index in insts.clone() {
            self.note_position(index);
            I::moves(self, self.allocation.moves_before(index));
            self.enter(index);
            self.out.set_subject(Some(index));
            if let Some((_, stub)) = implicit.take_if(|&mut (access, _)| access == index) {
                self.record_fault(stub);
            }
            match self.implicit_check(insts.end) {
                Some((access, method)) => implicit = Some((access, self.trap_stub(method))),
                None => self.ir.instructions[index].op.emit(self),
            }
            self.out.set_subject(None);
        }
    }

    fn end_tight_loop(&mut self) {
        if let Some(end) = self.loop_end.take() {
            self.out.bind(end);
        }
    }

    /// Returns from the method.
    pub fn leave(&mut self) {
        self.keeping_frame(I::epilogue);
    }

    /// Whether the prologue must compare the stack pointer with its limit.
    pub fn checks_stack(&self) -> bool {
        let frame = &self.allocation.frame;
        let calls =
            || self.ir.instructions.iter().any(|instruction| matches!(instruction.op.flow(), Flow::Call));
        frame.size > UNCHECKED_STACK || frame.has_calls && (frame.size > SMALL_FRAME || calls())
    }

    fn enter(&mut self, index: usize) {
        (self.index, self.locations) = (index, self.allocation.locations(index));
    }

    fn bind(&mut self, label: Label) {
        self.out.bind(label);
        I::forget(&mut self.state);
        self.current = label;
    }

    /// Whether the current code is in a short innermost loop with no calls, where speed matters most.
    pub fn is_in_tight_loop(&self) -> bool {
        self.order.is_tight.get(self.current.0 as usize) == Some(&true)
    }

    /// Whether such a loop follows the current block, which is not in one.
    pub fn precedes_tight_loop(&self) -> bool {
        !self.is_in_tight_loop() && self.next_block.is_some_and(|next| self.order.is_tight[next.0 as usize])
    }

    fn trailing_data(&mut self) {
        for (table, targets) in self.data.tables.drain(..) {
            self.out.table(table, targets);
        }
        for (label, bits, is_wide) in self.data.literals.drain(..) {
            self.data.literal_labels.remove(&(bits, is_wide));
            self.out.bind(label);
            self.out.note(|| format!("{} {bits:#x}", if is_wide { ".quad" } else { ".long" }));
            self.out.bytes(&bits.to_le_bytes()[..if is_wide { 8 } else { 4 }]);
        }
        // The runtime finds a method by a return address, which must lie inside it.
        if self.slow_paths.last_return_address() == Some(self.out.mark()) {
            I::breakpoint(self);
        }
    }

    /// The label of four or eight bytes after the code, which are only as aligned as instructions are.
    pub fn literal(&mut self, bits: u64, is_wide: bool) -> Label {
        *self.data.literal_labels.entry((bits, is_wide)).or_insert_with(|| {
            let label = self.out.new_label();
            self.data.literals.push((label, bits, is_wide));
            label
        })
    }
}
