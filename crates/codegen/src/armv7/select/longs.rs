//! Selection for arithmetic on longs, half by half.

use cortado_ir::{Binary, Op, Value};
use cortado_regalloc::linear_scan::{Constraint, Role};

use super::Selector;
use super::words::{HIGH, LOW, Pair, Word, ZERO, constant_of, distance, own_words, shift_of};
use crate::armv7::encode::{Alu, LongProduct, Product};
use crate::armv7::inst::Inst;
use crate::armv7::operand::{Cond, Second, Shift};

impl Selector<'_> {
    fn operand_pairs(&self, value: Value) -> [Pair; 2] {
        [0, 1].map(|index| self.pair(self.body.operands(value)[index]))
    }

    pub(super) fn long_binary(&mut self, value: Value, op: Binary) {
        let ([left, right], result) = (self.operand_pairs(value), own_words(value));
        match op {
            Binary::Add if self.accumulate(value, left, right) || self.accumulate(value, right, left) => {}
            Binary::Add | Binary::Sub => self.add_or_subtract(value, op, left, right),
            Binary::Mul if !self.needs(value, HIGH) => self.multiply(result[LOW], left[LOW], right[LOW]),
            Binary::Mul if constant_of(left).is_some() => self.multiply_pairs(result, right, left),
            Binary::Mul => self.multiply_pairs(result, left, right),
            Binary::Div | Binary::Rem => {
                let first = if op == Binary::Div { 0 } else { 2 };
                self.compute("__aeabi_ldivmod", [left, right].as_flattened(), first, &result);
            }
            Binary::Shl | Binary::Shr | Binary::Ushr => self.shift_pair(value, op, left, right[LOW]),
            Binary::And | Binary::Or | Binary::Xor => {
                for half in [LOW, HIGH] {
                    if self.needs(value, half) {
                        self.bitwise(op, result[half], left[half], right[half]);
                    }
                }
            }
        }
    }

    pub(super) fn add_or_subtract(&mut self, value: Value, op: Binary, left: Pair, right: Pair) {
        let (op, result) = (if op == Binary::Add { Alu::Add } else { Alu::Sub }, own_words(value));
        match self.needs(value, HIGH) {
            true => self.carry_over(op, result, left, right),
            false => self.alu(op, result[LOW], left[LOW], right[LOW]),
        }
    }

    fn carry_over(&mut self, op: Alu, result: Pair, left: Pair, right: Pair) {
        self.carry(op, result[LOW], left[LOW], right[LOW]);
        self.alu(if op == Alu::Add { Alu::Adc } else { Alu::Sbc }, result[HIGH], left[HIGH], right[HIGH]);
    }

    /// `addend + product` in one instruction, if both factors are ints. Returns whether it applies.
    fn accumulate(&mut self, value: Value, addend: Pair, product: Pair) -> bool {
        let is_product = |&other: &Value| self.body[other].op == Op::Binary(Binary::Mul);
        let Some(factors) = self.sole_use(product[LOW]).filter(is_product) else { return false };
        let [left, right] = self.operand_pairs(factors);
        let op = match [left, right] {
            _ if product != own_words(factors) || addend[LOW] == addend[HIGH] => return false,
            _ if !self.needs(value, HIGH) => return false,
            [[_, ZERO], [_, ZERO]] => LongProduct::Umlal,
            _ if self.is_sign_extended(left) && self.is_sign_extended(right) => LongProduct::Smlal,
            _ => return false,
        };
        self.multiply_add(op, own_words(value), [left[LOW], right[LOW]], addend);
        true
    }

    fn multiply_add(&mut self, op: LongProduct, result: Pair, factors: Pair, addends: Pair) {
        for &source in [factors, addends].as_flattened() {
            self.read(source);
        }
        self.operand(result[LOW], Role::Def, Constraint::SameAs(2));
        self.operand(result[HIGH], Role::Def, Constraint::SameAs(3));
        self.out.push(Inst::LongProduct(op));
    }

    /// The product of the low halves, and then each product of a low and a high half that is not zero.
    fn multiply_pairs(&mut self, result: Pair, left: Pair, right: Pair) {
        // With the low halves read as signed, a negative one has borrowed from its high half.
        let (op, left_high, right_high) = match right {
            _ if left[HIGH] == ZERO || !self.is_sign_extended(left) => {
                (LongProduct::Umull, left[HIGH], right[HIGH])
            }
            _ if self.is_sign_extended(right) => (LongProduct::Smull, ZERO, ZERO),
            [Word::Constant(low), Word::Constant(high)] => {
                (LongProduct::Smull, ZERO, Word::Constant(high.wrapping_sub(low >> 31)))
            }
            _ => (LongProduct::Umull, left[HIGH], right[HIGH]),
        };
        let terms = [(left[LOW], right_high), (right[LOW], left_high)];
        let mut terms = terms.into_iter().filter(|&(low, high)| low != ZERO && high != ZERO).peekable();
        let mut sum = if terms.peek().is_some() { self.temporary() } else { result[HIGH] };
        self.push(Inst::LongProduct(op), &[result[LOW], sum], &[left[LOW], right[LOW]]);
        while let Some((low, high)) = terms.next() {
            let next = if terms.peek().is_some() { self.temporary() } else { result[HIGH] };
            match high {
                Word::Constant(1) => self.alu(Alu::Add, next, sum, low),
                _ => self.push(Inst::Product(Product::Mla), &[next], &[low, high, sum]),
            }
            sum = next;
        }
    }

    /// The unsigned product, less each factor if the other is negative.
    pub(super) fn multiply_high(&mut self, value: Value) {
        let [left, right] = self.operand_pairs(value);
        let [first, second, third, mut sum] = [(); 4].map(|()| [self.temporary(), self.temporary()]);
        self.push(Inst::LongProduct(LongProduct::Umull), &first, &[left[LOW], right[LOW]]);
        self.multiply_add(LongProduct::Umlal, second, [left[HIGH], right[LOW]], [first[HIGH], ZERO]);
        self.multiply_add(LongProduct::Umlal, third, [left[LOW], right[HIGH]], [second[LOW], ZERO]);
        self.multiply_add(LongProduct::Umaal, sum, [left[HIGH], right[HIGH]], [second[HIGH], third[HIGH]]);
        for (sign, factor, is_last) in [(right[HIGH], left, false), (left[HIGH], right, true)] {
            let correction = match sign {
                Word::Constant(0..) if !is_last => continue,
                Word::Constant(..0) => factor,
                _ => factor.map(|half| {
                    let masked = self.temporary();
                    self.alu_with(Alu::And, masked, half, Second::Shifted(sign, Shift::Asr, 31));
                    masked
                }),
            };
            let next = if is_last { own_words(value) } else { [self.temporary(), self.temporary()] };
            self.carry_over(Alu::Sub, next, sum, correction);
            sum = next;
        }
    }

    /// Bits cross from the half `from` to the half `to`. A register's distance of 32 to 255 leaves no bit,
    /// and a negative one is in that range.
    fn shift_pair(&mut self, value: Value, op: Binary, source: Pair, by: Word) {
        let (from, to, along, back) = match op {
            Binary::Shl => (LOW, HIGH, Shift::Lsl, Shift::Lsr),
            _ => (HIGH, LOW, Shift::Lsr, Shift::Lsl),
        };
        let result = own_words(value);
        if let Some(distance) = distance(self.body, self.words, value) {
            if self.needs(value, to) && !self.shift_word(result[to]) {
                let crossing = Second::Shifted(source[from], back, 32 - distance);
                let kept = self.temporary();
                self.copy(kept, Second::Shifted(source[to], along, distance));
                self.alu_with(Alu::Orr, result[to], kept, crossing);
            }
            if self.needs(value, from) {
                assert!(self.shift_word(result[from]), "no bit crosses into this half");
            }
            return;
        }
        let distance = self.masked_distance(by, 63);
        if self.needs(value, to) {
            let rest = self.combined(Alu::Sub, Word::Constant(32), distance);
            let kept = self.computed(Inst::ShiftBy(along), &[source[to], distance]);
            let crossing = self.computed(Inst::ShiftBy(back), &[source[from], rest]);
            let near = self.combined(Alu::Orr, kept, crossing);
            let excess = self.combined(Alu::Sub, distance, Word::Constant(32));
            let far = self.computed(Inst::ShiftBy(shift_of(op)), &[source[from], excess]);
            match op {
                Binary::Shr => self.choose(result[to], self.compare_words(Cond::Lt, excess, ZERO), near, far),
                _ => self.alu(Alu::Orr, result[to], near, far),
            }
        }
        if self.needs(value, from) {
            self.push(Inst::ShiftBy(shift_of(op)), &[result[from]], &[source[from], distance]);
        }
    }
}
