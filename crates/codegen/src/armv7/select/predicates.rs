//! Selection for comparisons, which are made again inside each instruction that depends on them.

use cortado_ir::low::Scalar;
use cortado_ir::{Binary, Condition, NanBias, Op, Value};
use cortado_model::Kind;
use cortado_regalloc::linear_scan::{Constraint, Role};

use super::Selector;
use super::words::{HIGH, LOW, Pair, Word, ZERO, constant_of, constant_pair, halves, own_words};
use crate::armv7::encode::Alu;
use crate::armv7::inst::{Comparer, Inst, Predicate};
use crate::armv7::operand::{Cond, Second, modified_immediate};
use crate::machine::Known;

fn cond_of(condition: Condition, is_unsigned: bool) -> Cond {
    match (condition, is_unsigned) {
        (Condition::Eq, _) => Cond::Eq,
        (Condition::Ne, _) => Cond::Ne,
        (Condition::Lt, false) => Cond::Lt,
        (Condition::Ge, false) => Cond::Ge,
        (Condition::Gt, false) => Cond::Gt,
        (Condition::Le, false) => Cond::Le,
        (Condition::Lt, true) => Cond::Lo,
        (Condition::Ge, true) => Cond::Hs,
        (Condition::Gt, true) => Cond::Hi,
        (Condition::Le, true) => Cond::Ls,
    }
}

/// An immediate if the word can be one unchanged.
fn immediate_or_plain(word: Word) -> Second<Word> {
    match word {
        Word::Constant(value) if modified_immediate(value as u32).is_some() => {
            Second::Immediate(value as u32)
        }
        _ => Second::Plain(word),
    }
}

impl Selector<'_> {
    /// It may push instructions, so it comes before any operand of the one that it is for.
    pub(super) fn predicate(
        &mut self,
        mut condition: Condition,
        mut is_unsigned: bool,
        mut left: Value,
        mut right: Value,
    ) -> Predicate<Word> {
        let body = self.body;
        loop {
            if self.known(left).is_some() && self.known(right).is_none() {
                (condition, left, right) = (condition.swapped(), right, left);
            }
            if self.pair(right) != [ZERO; 2] || is_unsigned && !condition.is_equality() {
                break;
            }
            condition = match body[left].op {
                Op::Test(inner) if condition.is_equality() && body[left].block == self.block => {
                    if condition == Condition::Ne { inner } else { inner.negated() }
                }
                Op::Compare(bias) if body[body.operands(left)[0]].kind.is_float() => {
                    return self.compare_floats(condition, bias, left);
                }
                Op::Compare(_) => condition,
                _ => return self.against_zero(condition, left),
            };
            self.out.absorb(left);
            (is_unsigned, left, right) = (false, body.operands(left)[0], body.operands(left)[1]);
        }
        if body[left].kind == Kind::Long {
            return self.compare_pairs(condition, is_unsigned, self.pair(left), self.pair(right));
        }
        let (left, right) = (self.word(left), self.word(right));
        // A branch has no unsigned conditions, so the IR compares `x + c` with both sign bits flipped.
        // Flipping them back gives immediates that fit.
        if let (false, Word::Constant(limit)) = (is_unsigned, right)
            && let limit @ 0..=0xffff = limit ^ i32::MIN
            && let Some((operand, Word::Constant(addend))) = self.sole_use_of(left, Binary::Add)
        {
            let sum = match addend ^ i32::MIN {
                0 => operand,
                addend => self.combined(Alu::Add, operand, Word::Constant(addend)),
            };
            return self.compare_words(cond_of(condition, true), sum, Word::Constant(limit));
        }
        self.compare_words(cond_of(condition, is_unsigned), left, right)
    }

    /// Signed.
    fn against_zero(&mut self, condition: Condition, value: Value) -> Predicate<Word> {
        let (cond, pair) = (cond_of(condition, false), self.pair(value));
        let word = match (self.body[value].kind, pair) {
            (Kind::Long, _) if matches!(cond, Cond::Lt | Cond::Ge) => pair[HIGH],
            (Kind::Long, _) if !condition.is_equality() => {
                return self.compare_pairs(condition, false, pair, [ZERO; 2]);
            }
            (Kind::Long, [word, ZERO] | [ZERO, word]) => word,
            (Kind::Long, _) => return Predicate(cond, Comparer::PairIsZero(pair)),
            // Shifting keeps zero.
            _ if self.foldable_load(value).is_some_and(|from| from.scalar == Scalar::Reference) => {
                self.as_stored(value, Scalar::Reference)
            }
            _ => pair[LOW],
        };
        match self.sole_use_of(word, Binary::And).filter(|_| condition.is_equality()) {
            Some((left, right @ Word::Constant(_))) => {
                Predicate(cond, Comparer::Words(Alu::Tst, left, immediate_or_plain(right)))
            }
            Some((left, right)) => Predicate(cond, Comparer::Words(Alu::Tst, left, self.shifted(right))),
            None => self.compare_words(cond, word, ZERO),
        }
    }

    pub(super) fn compare_words(&self, cond: Cond, left: Word, right: Word) -> Predicate<Word> {
        let (op, right) = match right {
            Word::Constant(value) if let Some((op, value)) = Alu::Cmp.with_immediate(value as u32, true) => {
                (op, Second::Immediate(value))
            }
            _ => (Alu::Cmp, self.shifted(right)),
        };
        Predicate(cond, Comparer::Words(op, left, right))
    }

    fn compare_pairs(
        &self,
        condition: Condition,
        is_unsigned: bool,
        left: Pair,
        right: Pair,
    ) -> Predicate<Word> {
        if is_unsigned || condition.is_equality() {
            return Predicate(cond_of(condition, true), Comparer::Pairs(left, right.map(immediate_or_plain)));
        }
        let next = constant_of(right).and_then(|limit| limit.checked_add(1)).map(constant_pair);
        let (cond, left, right) = match (condition, next) {
            (Condition::Lt | Condition::Ge, _) => (cond_of(condition, false), left, right),
            (Condition::Gt, Some(next)) => (Cond::Ge, left, next),
            (_, Some(next)) => (Cond::Lt, left, next),
            (_, None) => (cond_of(condition.swapped(), false), right, left),
        };
        Predicate(cond, Comparer::SignedPairs(left, right.map(immediate_or_plain)))
    }

    /// The condition on the result of `compare` and 0.
    fn compare_floats(&self, condition: Condition, bias: NanBias, compare: Value) -> Predicate<Word> {
        let (left, right) = (self.body.operands(compare)[0], self.body.operands(compare)[1]);
        let right = (self.known(right) != Some(Known::Float(0))).then(|| self.word(right));
        Predicate(cond_of(condition, bias == NanBias::Greater), Comparer::Floats(self.word(left), right))
    }

    /// Adds its operands to the next instruction.
    pub(super) fn read_predicate(&mut self, Predicate(cond, comparer): Predicate<Word>) -> Predicate {
        let comparer = match comparer {
            Comparer::Words(op, left, right) => Comparer::Words(op, self.read(left), self.read_second(right)),
            Comparer::Pairs(left, right) => {
                Comparer::Pairs(left.map(|half| self.read(half)), right.map(|half| self.read_second(half)))
            }
            Comparer::SignedPairs(left, right) => Comparer::SignedPairs(
                left.map(|half| self.read(half)),
                right.map(|half| self.read_second(half)),
            ),
            Comparer::PairIsZero(pair) => Comparer::PairIsZero(pair.map(|half| self.read(half))),
            Comparer::Floats(left, right) => {
                Comparer::Floats(self.read(left), right.map(|word| self.read(word)))
            }
        };
        Predicate(cond, comparer)
    }

    /// The result takes the register of one choice, so that only the other needs a conditional move.
    pub(super) fn choose(&mut self, result: Word, predicate: Predicate<Word>, if_true: Word, if_false: Word) {
        let predicate = self.read_predicate(predicate);
        let choices = [if_true, if_false].map(|choice| match choice {
            Word::Constant(value @ -256..=0xffff) => Second::Immediate(value as u32),
            _ => self.read_second(immediate_or_plain(choice)),
        });
        let constraint = match choices {
            [Second::Plain(first), Second::Plain(_)] => Constraint::SameAsEither(first as u8),
            _ => Constraint::Register,
        };
        self.operand(result, Role::Def, constraint);
        self.out.push(Inst::Select(predicate, choices));
    }

    pub(super) fn test(&mut self, value: Value, condition: Condition) {
        let operands = self.body.operands(value);
        let predicate = self.predicate(condition, false, operands[0], operands[1]);
        self.choose(self.word(value), predicate, Word::Constant(1), ZERO);
    }

    pub(super) fn three_way(&mut self, value: Value, bias: NanBias) {
        let (left, right) = (self.body.operands(value)[0], self.body.operands(value)[1]);
        let [is_greater, is_less] =
            [Condition::Gt, Condition::Lt].map(|condition| match self.body[left].kind {
                Kind::Long => self.compare_pairs(condition, false, self.pair(left), self.pair(right)),
                _ => self.compare_floats(condition, bias, value),
            });
        let unless_less = self.temporary();
        self.choose(unless_less, is_greater, Word::Constant(1), ZERO);
        self.choose(self.word(value), is_less, Word::Constant(-1), unless_less);
    }

    pub(super) fn select(&mut self, value: Value) {
        let &[condition, if_nonzero, if_zero] = self.body.operands(value) else {
            unreachable!("three operands")
        };
        let predicate = match self.body[condition].op {
            Op::Test(test) if self.body[condition].block == self.block => {
                self.out.absorb(condition);
                self.predicate(
                    test,
                    false,
                    self.body.operands(condition)[0],
                    self.body.operands(condition)[1],
                )
            }
            _ => self.against_zero(Condition::Ne, condition),
        };
        for half in halves(self.body[value].kind) {
            if self.needs(value, half) {
                self.choose(
                    own_words(value)[half],
                    predicate,
                    self.pair(if_nonzero)[half],
                    self.pair(if_zero)[half],
                );
            }
        }
    }
}
