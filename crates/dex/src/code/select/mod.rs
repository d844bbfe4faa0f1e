//! Chooses instructions, and describes to the allocator what they read and write.
//!
//! A constant gets a new variable just before each instruction that needs it in a register. The result of an
//! instruction with handlers is written at the start of the next block, so it may take a register that only the
//! handlers need.

mod hoists;
mod instructions;
pub(super) mod opcodes;

use cortado_dexfile::Opcode;
use cortado_ir::{Block, Constant, Edge, Op, Value, refill};
use cortado_model::{Kind, Result};
use cortado_regalloc::dalvik::{Constraints, Narrow};
use cortado_regalloc::{Access, Function, Var, VarData};
use cranelift_entity::EntityRef;
use cranelift_entity::packed_option::PackedOption;

use self::hoists::Hoist;
use super::Method;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    /// Makes this constant.
    Constant(Value),
    /// A move, unless the registers are the same.
    Copy,
    /// The opcode's format says it all.
    Fixed,
    /// Three registers, or `/2addr`, for which the operands may be exchanged if it commutes.
    Binary {
        commutes: bool,
    },
    Literal(i16),
    /// A move or a constant, and then `check-cast` in place.
    Cast,
    /// At most five words of operands.
    Call,
    /// The operands are those of this window.
    Range(u32),
    /// For debug information alone.
    Marker,
    /// A terminator with edges that it does not throw along.
    Branch,
}

/// An instruction whose registers are variables.
#[derive(Clone, Copy)]
pub(super) struct Selected {
    pub shape: Shape,
    pub opcode: Opcode,
    /// What it comes from.
    pub value: Value,
    pub block: Block,
    /// `None` also for a call whose result is not used.
    pub result: PackedOption<Var>,
    /// In [`Selection::operands`], and in the order of the instruction's registers.
    pub operands: (u32, u16),
    /// The positions just before its reads, and of its write.
    pub before: u32,
    pub written: u32,
    /// Whether the block's handlers cover it.
    pub is_guarded: bool,
    /// Whether its result shares no register with an operand.
    pub is_early: bool,
}

/// A variable that holds a constant for one instruction, and could share its register.
#[derive(Clone, Copy)]
pub(super) struct ConstantUse {
    pub constant: Value,
    /// The index of the instruction that makes it.
    pub definition: u32,
    pub is_narrow: bool,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Span {
    /// One more than the index of the block's last instruction.
    pub end: u32,
    /// The last index at which a constant can be made for the blocks that follow, and the position before that.
    pub anchor: (u32, u32),
    /// One more than its last position.
    pub end_position: u32,
}

#[derive(Default)]
pub(super) struct Selection {
    pub function: Function,
    pub constraints: Constraints,
    pub instructions: Vec<Selected>,
    operands: Vec<Var>,
    /// By place.
    pub spans: Vec<Span>,
    /// By variable.
    pub values: Vec<Value>,
    pub constant_uses: Vec<ConstantUse>,
    pub has_handlers: bool,
    /// By value.
    vars: Vec<PackedOption<Var>>,
    use_counts: Vec<u32>,
    /// Sorted by parameter.
    hoists: Vec<Hoist>,
    /// The same with the place of their block, the last place first.
    hoists_to_make: Vec<(usize, Var)>,
    /// By source variable: the last variable that held it. Then pairs of those, which yield to all other hints.
    holders: Vec<PackedOption<Var>>,
    holder_hints: Vec<(Var, Var)>,
}

struct Selector<'s> {
    method: Method<'s>,
    out: &'s mut Selection,
    block: Block,
    is_guarded: bool,
    /// The instruction whose result the next block writes.
    late: Option<usize>,
    /// A variable of no width, whose writes make room for windows.
    gap: Option<Var>,
}

impl Selection {
    pub fn compute(&mut self, method: Method) -> Result<()> {
        let body = method.body;
        self.function.clear();
        self.constraints.clear();
        self.instructions.clear();
        self.operands.clear();
        self.spans.clear();
        self.values.clear();
        self.constant_uses.clear();
        self.has_handlers = false;
        self.hoists.clear();
        self.hoists_to_make.clear();
        self.holder_hints.clear();
        refill(&mut self.vars, body.value_count(), None.into());
        refill(&mut self.holders, body.locals.len(), None.into());
        body.count_uses(&mut self.use_counts);
        let mut selector =
            Selector { method, out: self, block: Block::ENTRY, is_guarded: false, late: None, gap: None };
        selector.add_arguments();
        selector.add_hoists();
        method.flow.order.iter().try_for_each(|&block| selector.add_block(block))?;
        self.function.hints.append(&mut self.holder_hints);
        Ok(())
    }

    #[inline]
    pub fn operands(&self, instruction: &Selected) -> &[Var] {
        let (start, len) = instruction.operands;
        &self.operands[start as usize..][..len.into()]
    }

    /// `None` for a constant, and for a value that nothing uses.
    #[inline]
    pub fn var(&self, value: Value) -> Option<Var> {
        self.vars[value.index()].expand()
    }

    #[inline]
    pub fn is_used(&self, value: Value) -> bool {
        self.use_counts[value.index()] > 0
    }

    /// The variable from which an edge passes `argument` to `param`, if there is one.
    #[inline]
    pub fn source(&self, param: Value, argument: Value) -> Option<Var> {
        self.var(argument).or_else(|| {
            let of_param = self.hoists[self.hoists.partition_point(|hoist| hoist.param < param)..].iter();
            let mut of_param = of_param.take_while(|hoist| hoist.param == param);
            of_param.find(|hoist| hoist.constant == argument).map(|hoist| hoist.var)
        })
    }
}

impl Selector<'_> {
    #[inline]
    fn new_var(&mut self, value: Value) -> Var {
        self.out.values.push(value);
        self.out.constraints.gains.push(0);
        self.out
            .function
            .vars
            .push(VarData { width: self.method.body[value].kind.width(), ..VarData::default() })
    }

    #[inline]
    fn var_for(&mut self, value: Value) -> Var {
        self.out.var(value).unwrap_or_else(|| {
            let var = self.new_var(value);
            self.out.vars[value.index()] = var.into();
            var
        })
    }

    fn add_arguments(&mut self) {
        let Method { body, api, is_debug, .. } = self.method;
        let keeps_receiver =
            api.verifier_assumes_this_keeps_its_type() || is_debug && api.debugger_reads_dead_this();
        let mut words = 0;
        for &param in &body[Block::ENTRY].params {
            let var = self.var_for(param);
            let data = &mut self.out.function.vars[var];
            (data.fixed, data.is_exclusive) = (Some(words), keeps_receiver && body.receiver() == Some(param));
            words += data.width;
        }
    }

    fn add_hoists(&mut self) {
        if self.method.is_debug || self.method.flow.order.len() == 1 {
            return;
        }
        let mut hoists = std::mem::take(&mut self.out.hoists);
        hoists::find(self.method, &mut hoists);
        hoists.retain(|hoist| self.out.is_used(hoist.param));
        hoists.sort_unstable_by_key(|hoist| (hoist.param, hoist.constant));
        for hoist in &mut hoists {
            hoist.var = self.new_var(hoist.constant);
            self.out.function.vars[hoist.var].is_optional = true;
            self.out.hoists_to_make.push((self.method.flow.place(hoist.block), hoist.var));
        }
        self.out.hoists_to_make.sort_unstable_by(|a, b| b.cmp(a));
        self.out.hoists = hoists;
    }

    /// Under a lock `const-string` needs a catch-all, and the verifier must see one register locked and unlocked. So
    /// a lock, and a string that no instruction with handlers uses, are made once on entry.
    fn add_constants_under_locks(&mut self) {
        let Method { body, flow, .. } = self.method;
        for &block in &flow.order {
            let users = body[block].instructions.iter().chain([&body[block].terminator]);
            let passed = body[block].edges.iter().map(|edge| (Op::Goto, &body[edge.arguments]));
            for (op, operands) in users.map(|&user| (body[user].op, body.operands(user))).chain(passed) {
                let is_lock = matches!(op, Op::MonitorEnter | Op::MonitorExit);
                let is_covered = op == Op::Return || op.can_trap(Kind::Void);
                for &operand in operands {
                    let operand = if is_lock { self.locked(operand) } else { operand };
                    let is_needed =
                        |constant| is_lock || !is_covered && matches!(constant, Constant::String(_));
                    if body.constant(operand).is_some_and(is_needed) && self.out.var(operand).is_none() {
                        let var = self.var_for(operand);
                        self.make_constant(operand, var);
                    }
                }
            }
        }
    }

    /// The first name of a locked object. The verifier does not know that a copy made before the lock is locked too.
    fn locked(&self, mut value: Value) -> Value {
        while matches!(self.method.body[value].op, Op::Copy | Op::CheckCast(_)) {
            value = self.method.body.operands(value)[0];
        }
        value
    }

    fn add_block(&mut self, block: Block) -> Result<()> {
        let body = self.method.body;
        let data = &body[block];
        (self.block, self.is_guarded) = (block, false);
        self.out.function.add_block();
        for &param in &data.params {
            if block == Block::ENTRY || self.out.is_used(param) {
                let var = self.var_for(param);
                self.out.function.add_param(var);
            }
        }
        if let Some(index) = self.late.take() {
            self.write(index);
        }
        if block == Block::ENTRY && body.has_monitors {
            self.add_constants_under_locks();
        }
        let (head, tail) = data.instructions.split_at(data.instructions.len() - self.tail_length());
        head.iter().try_for_each(|&value| self.add_instruction(value))?;
        let anchor = (self.out.instructions.len() as u32, self.out.function.last_position());
        let place = self.out.spans.len();
        while let Some((_, var)) = self.out.hoists_to_make.pop_if(|hoist| hoist.0 == place) {
            self.make_constant(self.out.values[var.index()], var);
        }
        self.is_guarded = data.edges.last().is_some_and(Edge::is_catch);
        self.out.has_handlers |= self.is_guarded;
        tail.iter().try_for_each(|&value| self.add_instruction(value))?;
        self.add_instruction(data.terminator)?;
        data.edges.iter().for_each(|edge| self.add_edge(edge));
        let (end, end_position) = (self.out.instructions.len() as u32, self.out.function.last_position() + 1);
        self.out.spans.push(Span { end, anchor, end_position });
        Ok(())
    }

    /// 1 if no constant may come between the block's last instruction and its terminator.
    fn tail_length(&self) -> usize {
        let Method { body, api, .. } = self.method;
        let last = body[self.block].instructions.last();
        usize::from(last.is_some_and(|&last| match body.exit(self.block) {
            Op::Try(guarded) => guarded == last,
            Op::If(_) => matches!(body[last].op, Op::Compare(_)) && api.crashes_on_constant_after_compare(),
            _ => false,
        }))
    }

    fn add_edge(&mut self, edge: &Edge) {
        let body = self.method.body;
        self.out.function.add_edge(self.method.flow.place(edge.target));
        for (&param, &argument) in body.edge_params(edge).iter().zip(&body[edge.arguments]) {
            if !self.out.is_used(param) {
                continue;
            }
            let from = match body.constant(argument) {
                Some(_) => self.out.source(param, argument),
                None => Some(self.var_for(argument)),
            };
            let to = self.var_for(param);
            self.out.function.add_move(to, from);
            // A move on a catch edge costs a handler and a try item of its own.
            self.out.constraints.urgent.extend(from.filter(|_| edge.is_catch()).map(|from| (to, from)));
        }
    }

    /// Begins an instruction. Its operands are those that were added since `first_operand`.
    #[inline]
    fn push(&mut self, shape: Shape, opcode: Opcode, value: Value, first_operand: usize) -> usize {
        let before = self.out.function.last_position();
        self.out.instructions.push(Selected {
            shape,
            opcode,
            value,
            block: self.block,
            result: None.into(),
            operands: (first_operand as u32, (self.out.operands.len() - first_operand) as u16),
            before,
            written: before,
            is_guarded: self.is_guarded,
            is_early: false,
        });
        self.out.instructions.len() - 1
    }

    #[inline]
    fn write(&mut self, index: usize) {
        let Selection { function, constraints, instructions, .. } = self.out;
        let instruction = &mut instructions[index];
        let var = instruction.result.expect("it has a result");
        function.add_access(Access::Write(var));
        instruction.written = function.last_position();
        if opcodes::is_narrow(instruction.opcode) {
            constraints.narrow.push(Narrow {
                var,
                position: instruction.written,
                is_result: !instruction.is_early,
            });
        }
    }

    fn make_constant(&mut self, constant: Value, var: Var) -> usize {
        let index = self.push(Shape::Constant(constant), Opcode::Const, constant, self.out.operands.len());
        self.out.instructions[index].result = var.into();
        self.write(index);
        let is_tiny = |constant| opcodes::constant_units(constant) == 1;
        self.out.constraints.gains[var.index()] +=
            u32::from(self.method.body.constant(constant).is_some_and(is_tiny));
        index
    }
}
