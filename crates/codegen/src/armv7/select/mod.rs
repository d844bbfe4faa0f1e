//! Instruction selection: the walk, operands and terminators. It works on words and not on values, and so
//! has a walk of its own.

mod addresses;
mod arithmetic;
mod calls;
mod floats;
mod longs;
mod memory;
mod predicates;
mod words;

use cortado_ir::low::Low;
use cortado_ir::{Block, Body, Math, Op, Value};
use cortado_model::{Kind, Result};
use cortado_regalloc::linear_scan::{Constraint, Role, Var};

use self::addresses::SharedAddresses;
use self::words::{HIGH, LOW, Pair, Word, find_words, halves, own_words};
use super::convention::{WORD_SIZE, result_register};
use super::inst::{Arg, Inst};
use super::operand::Second;
use crate::Options;
use crate::layout::Layout;
use crate::machine::{Builder, Known, Target, has_effect};
use crate::select::{Selection, allocates_by_call, require_lowered};

#[derive(Default)]
pub struct Scratch {
    words: Vec<Pair>,
    shared: SharedAddresses,
}

struct Selector<'a> {
    body: &'a Body,
    layout: &'a Layout,
    hardware_division: bool,
    out: &'a mut Builder<Inst>,
    cases: &'a mut Vec<(i32, Target)>,
    words: &'a [Pair],
    shared: &'a mut SharedAddresses,
    block: Block,
    allocates_by_call: bool,
}

/// Leaves the builder to be scheduled and finished.
pub fn run(
    Selection { builder, cases, .. }: &mut Selection<Inst>,
    Scratch { words, shared }: &mut Scratch,
    body: &Body,
    layout: &Layout,
    options: &Options,
) -> Result<()> {
    builder.reset(body, layout, WORD_SIZE);
    cases.clear();
    find_words(body, layout, words);
    shared.reset(body);
    let (hardware_division, block) = (options.hardware_division, Block::ENTRY);
    let mut selector = Selector {
        body,
        layout,
        hardware_division,
        out: builder,
        cases,
        words,
        shared,
        block,
        allocates_by_call: false,
    };
    layout.order.iter().rev().try_for_each(|&block| selector.select_block(block))
}

impl Selector<'_> {
    fn select_block(&mut self, block: Block) -> Result<()> {
        let (body, data) = (self.body, &self.body[block]);
        self.block = block;
        self.allocates_by_call = allocates_by_call(body, self.layout, block);
        self.find_shared_addresses();
        for &argument in data.edges.iter().flat_map(|edge| &body[edge.arguments]) {
            for half in halves(body[argument].kind) {
                let var = match body[argument].kind {
                    Kind::Reference => self.out.var(body, argument),
                    _ => self.var(self.pair(argument)[half]),
                };
                self.out.set_half(argument, half == HIGH, var);
            }
        }
        self.out.begin(body, data.terminator, body.exit(block) == Op::Throw && !data.edges.is_empty());
        self.terminator(data.terminator);
        let guarded = body.guarded(block);
        for (index, &value) in data.instructions.iter().enumerate().rev() {
            let op = body[value].op;
            require_lowered(op)?;
            let is_needed = self.needs(value, LOW) || self.needs(value, HIGH);
            if has_effect(op) && !self.is_fence_of_allocation(index)
                || is_needed && self.known(value).is_none()
            {
                self.out.begin(body, value, guarded == Some(value));
                self.instruction(value)?;
            }
            self.compute_shared_address(value);
        }
        if block == Block::ENTRY {
            self.receive_arguments();
        }
        self.out.end_block();
        Ok(())
    }

    fn instruction(&mut self, value: Value) -> Result<()> {
        let (operands, kind) = (self.body.operands(value), self.body[value].kind);
        match self.body[value].op {
            Op::Binary(op) if kind.is_float() => self.float_binary(value, op)?,
            Op::Binary(op) if kind == Kind::Long => self.long_binary(value, op),
            Op::Binary(op) => self.binary(value, op),
            Op::Negate => self.negate(value),
            Op::Convert(conversion) => self.convert(value, conversion),
            Op::Compare(bias) => self.three_way(value, bias),
            Op::Test(condition) => self.test(value, condition),
            Op::Select(_) => self.select(value),
            Op::Low(Low::Load(location)) => self.load(value, location),
            Op::Low(Low::Store(location)) => self.store(value, location),
            Op::Low(low @ (Low::CompareExchange(at) | Low::Exchange(at) | Low::FetchAdd(at))) => {
                self.atomic(value, low, at);
            }
            Op::Low(Low::Fence(_)) => self.fence(true),
            Op::Low(Low::KeepAlive) => {
                self.constrain(self.word(operands[0]), Constraint::Anywhere);
                self.out.push(Inst::KeepAlive);
            }
            Op::Low(low @ (Low::Call(_) | Low::CallIndirect | Low::CallRuntime(_))) => {
                self.call(value, low)?
            }
            Op::Low(Low::Trap(comparison, method)) => self.call_if(value, comparison, method, false),
            Op::Low(Low::CallIf(comparison, method)) => self.call_if(value, comparison, method, true),
            Op::Low(Low::Poll) => self.out.push_poll(Inst::Poll),
            Op::Low(Low::Allocate) => self.allocate(value),
            Op::Low(Low::MultiplyHigh) => self.multiply_high(value),
            Op::Low(Low::Math(Math::ReverseBytes)) => self.reverse(value, &Inst::ReverseBytes),
            Op::Low(Low::Math(Math::ReverseBits)) => self.reverse(value, &Inst::ReverseBits),
            Op::Low(Low::LeadingZeros) => self.count_zeros(value, true),
            Op::Low(Low::TrailingZeros) => self.count_zeros(value, false),
            Op::Low(low) => self.float_intrinsic(value, low),
            op => unreachable!("{op:?} is a constant, or was refused"),
        }
        Ok(())
    }

    fn terminator(&mut self, value: Value) {
        let (body, operands) = (self.body, self.body.operands(value));
        let edges = &body[self.block].edges;
        let target = |out: &Builder<Inst>, index: usize| Target(out.block_number(edges[index].target));
        let inst = match body[value].op {
            Op::Goto | Op::Try(_) => Inst::Jump(target(self.out, 0)),
            Op::If(condition) => {
                let predicate = self.predicate(condition, false, operands[0], operands[1]);
                Inst::Branch(self.read_predicate(predicate), [0, 1].map(|index| target(self.out, index)))
            }
            Op::Switch(keys) => {
                let start = self.cases.len();
                self.cases
                    .extend(body[keys].iter().zip(1..).map(|(&key, edge)| (key, target(self.out, edge))));
                self.read(self.word(operands[0]));
                Inst::Switch { default: target(self.out, 0), cases: start..self.cases.len() }
            }
            Op::Return => {
                for &result in operands {
                    for half in halves(body[result].kind) {
                        let register = result_register(body[result].kind, half);
                        self.constrain(self.pair(result)[half], Constraint::Fixed(register));
                    }
                }
                Inst::Return
            }
            Op::Throw => return self.throw(operands[0]),
            op => unreachable!("{op:?} is no terminator"),
        };
        self.out.push(inst);
    }

    #[inline]
    fn known(&self, value: Value) -> Option<Known> {
        Known::of(self.body, value)
    }

    /// Whether the value's own instruction must compute this half.
    #[inline]
    fn needs(&self, value: Value, half: usize) -> bool {
        self.out.is_half_needed(value, half == HIGH) && self.pair(value)[half] == own_words(value)[half]
    }

    #[inline]
    fn var(&mut self, word: Word) -> Var {
        match word {
            Word::Constant(value) => self.out.constant(Known::Integer(value.into()), Kind::Int),
            Word::Of(value, is_high) => self.out.half(self.body, value, is_high),
            Word::Temporary(var) => var,
        }
    }

    #[inline]
    fn temporary(&mut self) -> Word {
        Word::Temporary(self.out.temporary(Kind::Int))
    }

    #[inline]
    fn operand(&mut self, word: Word, role: Role, constraint: Constraint) -> u16 {
        let var = self.var(word);
        self.out.operand(var, role, constraint)
    }

    #[inline]
    fn constrain(&mut self, word: Word, constraint: Constraint) -> u16 {
        self.operand(word, Role::Use, constraint)
    }

    #[inline]
    fn read(&mut self, word: Word) -> u16 {
        self.constrain(word, Constraint::Register)
    }

    #[inline]
    fn read_second(&mut self, second: Second<Word>) -> Arg {
        second.map(|word| self.read(word))
    }

    /// Ends an instruction with its result.
    #[inline]
    fn define(&mut self, result: Word, inst: Inst) {
        self.operand(result, Role::Def, Constraint::Register);
        self.out.push(inst);
    }

    /// A whole instruction whose operands are all in registers.
    fn push(&mut self, inst: Inst, results: &[Word], sources: &[Word]) {
        for &source in sources {
            self.read(source);
        }
        for &result in results {
            self.operand(result, Role::Def, Constraint::Register);
        }
        self.out.push(inst);
    }

    /// As `push`, into a new word.
    fn computed(&mut self, inst: Inst, sources: &[Word]) -> Word {
        let result = self.temporary();
        self.push(inst, &[result], sources);
        result
    }
}
