//! The halving of longs. Selection sees each value as one word, or two for a long, and each word has a
//! variable of its own, so a half that nothing needs is never computed.
//!
//! Many halves are constants or other words: a conversion, a mask or a shift by 32 costs nothing.

use cortado_ir::low::Low;
use cortado_ir::{Binary, Body, Constant, Conversion, Op, Value};
use cortado_model::Kind;
use cortado_regalloc::linear_scan::Var;
use cranelift_entity::EntityRef;

use super::Selector;
use crate::armv7::operand::{Second, Shift};
use crate::layout::Layout;

pub const LOW: usize = 0;
pub const HIGH: usize = 1;
pub const ZERO: Word = Word::Constant(0);
const ONES: Word = Word::Constant(-1);

/// What fits one register, a float's or a double's included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Word {
    Constant(i32),
    /// The value, its low half, or its high half if the flag is set.
    Of(Value, bool),
    Temporary(Var),
}

pub type Pair = [Word; 2];

pub fn halves(kind: Kind) -> std::ops::Range<usize> {
    0..if kind == Kind::Long { 2 } else { 1 }
}

pub fn own_words(value: Value) -> Pair {
    [false, true].map(|is_high| Word::Of(value, is_high))
}

pub fn constant_pair(value: i64) -> Pair {
    [value as i32, (value >> 32) as i32].map(Word::Constant)
}

pub fn constant_of(pair: Pair) -> Option<i64> {
    let [Word::Constant(low), Word::Constant(high)] = pair else { return None };
    Some(i64::from(high) << 32 | i64::from(low as u32))
}

/// Fills `words`, by value.
pub fn find_words(body: &Body, layout: &Layout, words: &mut Vec<Pair>) {
    words.clear();
    words.extend((0..body.value_count()).map(Value::new).map(|value| match body[value].op {
        Op::Const(Constant::Int(constant)) => constant_pair(constant.into()),
        Op::Const(Constant::Long(constant)) => constant_pair(constant),
        Op::Const(Constant::Null) => [ZERO; 2],
        _ => own_words(value),
    }));
    for &value in layout.order.iter().flat_map(|&block| &body[block].instructions) {
        if let Some(pair) = simplified(body, words, value) {
            words[value.index()] = pair;
        }
    }
}

fn simplified(body: &Body, words: &[Pair], value: Value) -> Option<Pair> {
    let (operands, own) = (body.operands(value), own_words(value));
    let operand = |index: usize| words[operands[index].index()];
    Some(match body[value].op {
        Op::Convert(Conversion::ToInt | Conversion::ToLong)
            if matches!(body[operands[0]].kind, Kind::Int | Kind::Long) =>
        {
            [operand(0)[LOW], own[HIGH]]
        }
        Op::Low(Low::ZeroExtend) => [operand(0)[LOW], ZERO],
        Op::Binary(op @ (Binary::And | Binary::Or | Binary::Xor)) => {
            [LOW, HIGH].map(|half| match (op, operand(0)[half], operand(1)[half]) {
                (Binary::And, ZERO, _) | (Binary::And, _, ZERO) => ZERO,
                (Binary::And, ONES, other) | (Binary::And, other, ONES) => other,
                (Binary::Or | Binary::Xor, ZERO, other) | (Binary::Or | Binary::Xor, other, ZERO) => other,
                _ => own[half],
            })
        }
        Op::Binary(op) if op.is_shift() => match (op, distance(body, words, value)?) {
            (_, 0) => operand(0),
            (Binary::Shl, 32) => [ZERO, operand(0)[LOW]],
            (Binary::Shl, 33..) => [ZERO, own[HIGH]],
            (Binary::Ushr, 32) => [operand(0)[HIGH], ZERO],
            (Binary::Ushr, 33..) => [own[LOW], ZERO],
            (Binary::Shr, 32) => [operand(0)[HIGH], own[HIGH]],
            _ => own,
        },
        _ => return None,
    })
}

/// Of a shift by a constant, masked as Java does.
pub fn distance(body: &Body, words: &[Pair], shift: Value) -> Option<u8> {
    let Word::Constant(distance) = words[body.operands(shift)[1].index()][LOW] else { return None };
    Some(distance as u8 & if body[shift].kind == Kind::Long { 63 } else { 31 })
}

pub fn shift_of(op: Binary) -> Shift {
    match op {
        Binary::Shl => Shift::Lsl,
        Binary::Shr => Shift::Asr,
        _ => Shift::Lsr,
    }
}

impl Selector<'_> {
    #[inline]
    pub(super) fn pair(&self, value: Value) -> Pair {
        self.words[value.index()]
    }

    /// The low half of a long.
    #[inline]
    pub(super) fn word(&self, value: Value) -> Word {
        self.pair(value)[LOW]
    }

    /// The word as a shift of one other word, if it is that.
    pub(super) fn as_shift(&self, word: Word) -> Option<Second<Word>> {
        let Word::Of(value, is_high) = word else { return None };
        let (data, operands) = (&self.body[value], self.body.operands(value));
        let (source, shift, distance) = match (data.op, data.kind) {
            (Op::Convert(Conversion::ToLong), _) if is_high && self.body[operands[0]].kind == Kind::Int => {
                (self.word(operands[0]), Shift::Asr, 31)
            }
            (Op::Binary(op), kind) if op.is_shift() => {
                let ([low, high], distance) =
                    (self.pair(operands[0]), distance(self.body, self.words, value)?);
                let (source, distance) = match (op, is_high, distance) {
                    _ if kind == Kind::Int => (low, distance),
                    (Binary::Shl, false, ..32) => (low, distance),
                    (Binary::Shl, true, 33..) => (low, distance - 32),
                    (Binary::Shr | Binary::Ushr, true, ..32) => (high, distance),
                    (Binary::Shr | Binary::Ushr, false, 33..) => (high, distance - 32),
                    (Binary::Shr, true, 32..) => (high, 31),
                    _ => return None,
                };
                (source, shift_of(op), distance)
            }
            (Op::Binary(Binary::Mul), Kind::Int) => match self.word(operands[1]) {
                Word::Constant(factor @ 2..) if factor.count_ones() == 1 => {
                    (self.word(operands[0]), Shift::Lsl, factor.ilog2() as u8)
                }
                _ => return None,
            },
            (Op::Binary(Binary::Or), Kind::Int) => {
                let rotation = |up, down| self.rotation(operands[up], operands[down]);
                return rotation(0, 1).or_else(|| rotation(1, 0));
            }
            _ => return None,
        };
        Some(Second::Shifted(source, shift, distance))
    }

    /// `x << n | x >>> -n`.
    fn rotation(&self, up: Value, down: Value) -> Option<Second<Word>> {
        let (body, source) = (self.body, |shift| self.word(self.body.operands(shift)[0]));
        if (body[up].op, body[down].op) != (Op::Binary(Binary::Shl), Op::Binary(Binary::Ushr)) {
            return None;
        }
        let (left, right) = (distance(body, self.words, up)?, distance(body, self.words, down)?);
        (left + right == 32 && source(up) == source(down))
            .then(|| Second::Shifted(source(up), Shift::Ror, right))
    }

    /// The value that the word is or is half of, if the current instruction may take over its work.
    pub(super) fn sole_use(&self, word: Word) -> Option<Value> {
        let Word::Of(value, _) = word else { return None };
        (self.body[value].block == self.block && self.out.has_one_use(value)).then_some(value)
    }

    /// The same halves of the operands of a sole use. A constant comes second if the order is free.
    pub(super) fn sole_use_of(&self, word: Word, op: Binary) -> Option<(Word, Word)> {
        let value = self.sole_use(word).filter(|&value| self.body[value].op == Op::Binary(op))?;
        let is_bitwise = matches!(op, Binary::And | Binary::Or | Binary::Xor);
        let half = if word == Word::Of(value, true) { is_bitwise.then_some(HIGH)? } else { LOW };
        let [left, right] = [0, 1].map(|index| self.pair(self.body.operands(value)[index])[half]);
        let is_swapped = matches!(left, Word::Constant(_)) && op != Binary::Sub;
        Some(if is_swapped { (right, left) } else { (left, right) })
    }

    /// As a second operand, with any shift folded. A constant stays in a register.
    pub(super) fn shifted(&self, word: Word) -> Second<Word> {
        match self.as_shift(word) {
            // A sign costs a register for as long as it lives.
            Some(sign @ Second::Shifted(_, Shift::Asr, 31)) => sign,
            Some(shifted) if self.sole_use(word).is_some() => shifted,
            _ => Second::Plain(word),
        }
    }

    pub(super) fn is_sign_extended(&self, [low, high]: Pair) -> bool {
        match low {
            Word::Constant(low) => high == Word::Constant(low >> 31),
            _ => self.as_shift(high) == Some(Second::Shifted(low, Shift::Asr, 31)),
        }
    }
}
