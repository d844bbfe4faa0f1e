//! Selection for arithmetic on words.

use cortado_ir::low::Scalar;
use cortado_ir::{Binary, Conversion, Op, Value};
use cortado_model::Kind;

use super::Selector;
use super::words::{HIGH, LOW, Word, ZERO, own_words, shift_of};
use crate::armv7::access::Access;
use crate::armv7::encode::{Alu, Extension, Product};
use crate::armv7::inst::Inst;
use crate::armv7::operand::{Cond, Second, Shift, modified_immediate};
use crate::armv7::vfp::FloatUnary;

impl Selector<'_> {
    /// The best form of `left op right`.
    fn alu_form(&self, op: Alu, left: Word, right: Word, sets_flags: bool) -> (Alu, Word, Second<Word>) {
        let rank = |word| match word {
            Word::Constant(_) => 2,
            _ => u8::from(self.shifted(word) != Second::Plain(word)),
        };
        let (op, left, right) = match op.swapped() {
            Some(swapped) if rank(left) > rank(right) => (swapped, right, left),
            _ => (op, left, right),
        };
        match right {
            Word::Constant(value) if let Some((op, value)) = op.with_immediate(value as u32, sets_flags) => {
                (op, left, Second::Immediate(value))
            }
            _ => (op, left, self.shifted(right)),
        }
    }

    pub(super) fn alu(&mut self, op: Alu, result: Word, left: Word, right: Word) {
        let (op, left, right) = self.alu_form(op, left, right, false);
        self.alu_with(op, result, left, right);
    }

    /// Leaves the carry for the next instruction.
    pub(super) fn carry(&mut self, op: Alu, result: Word, left: Word, right: Word) {
        let (op, left, right) = self.alu_form(op, left, right, true);
        self.read(left);
        let right = self.read_second(right);
        self.define(result, Inst::Carry(op, right));
    }

    pub(super) fn alu_with(&mut self, op: Alu, result: Word, left: Word, right: Second<Word>) {
        self.read(left);
        let right = self.read_second(right);
        self.define(result, Inst::Alu(op, right));
    }

    /// As `alu`, into a new word.
    pub(super) fn combined(&mut self, op: Alu, left: Word, right: Word) -> Word {
        let result = self.temporary();
        self.alu(op, result, left, right);
        result
    }

    pub(super) fn copy(&mut self, result: Word, source: Second<Word>) {
        let source = self.read_second(source);
        self.define(result, Inst::Move(source));
    }

    /// Computes a word that is a shift of another. Returns whether it is.
    pub(super) fn shift_word(&mut self, result: Word) -> bool {
        self.as_shift(result).map(|source| self.copy(result, source)).is_some()
    }

    pub(super) fn binary(&mut self, value: Value, op: Binary) {
        let (operands, result) = (self.body.operands(value), own_words(value)[LOW]);
        let (left, right) = (self.word(operands[0]), self.word(operands[1]));
        if self.shift_word(result) {
            return;
        }
        match op {
            Binary::Add => self.add(result, left, right),
            Binary::Sub => match self.product(right) {
                Some((a, b)) => self.push(Inst::Product(Product::Mls), &[result], &[a, b, left]),
                None => self.alu(Alu::Sub, result, left, right),
            },
            Binary::Mul => self.multiply(result, left, right),
            Binary::Div | Binary::Rem => self.divide(op, result, left, right),
            Binary::Shl | Binary::Shr | Binary::Ushr => {
                let distance = self.masked_distance(right, 31);
                self.push(Inst::ShiftBy(shift_of(op)), &[result], &[left, distance]);
            }
            Binary::And if right == Word::Constant(0xff) => self.extend(value, Extension::Uxtb),
            Binary::And if right == Word::Constant(0xffff) => self.extend(value, Extension::Uxth),
            Binary::And | Binary::Or | Binary::Xor => self.bitwise(op, result, left, right),
        }
    }

    /// The processor takes a whole byte of the distance.
    pub(super) fn masked_distance(&mut self, distance: Word, mask: i32) -> Word {
        if let Word::Of(value, false) = distance
            && self.body[value].op == Op::Binary(Binary::And)
            && matches!(self.word(self.body.operands(value)[1]), Word::Constant(own) if own & !mask == 0)
        {
            return distance;
        }
        self.combined(Alu::And, distance, Word::Constant(mask))
    }

    /// The factors of a product that needs a multiplier.
    fn product(&self, word: Word) -> Option<(Word, Word)> {
        let (left, right) = self.sole_use_of(word, Binary::Mul)?;
        (self.as_shift(word).is_none() && shift_and_add(right).is_none()).then_some((left, right))
    }

    /// What the word is an extension of, unless a load can do that.
    fn extension(&self, word: Word) -> Option<(Extension, Word)> {
        let value = self.sole_use(word).filter(|&value| self.body[value].kind == Kind::Int)?;
        let operands = self.body.operands(value);
        let extension = match self.body[value].op {
            Op::Convert(conversion) => extension_of(conversion)?,
            Op::Binary(Binary::And) if self.word(operands[1]) == Word::Constant(0xff) => Extension::Uxtb,
            Op::Binary(Binary::And) if self.word(operands[1]) == Word::Constant(0xffff) => Extension::Uxth,
            _ => return None,
        };
        let source = self.word(operands[0]);
        let is_free =
            self.foldable_load(operands[0]).is_some() || self.shifted(source) != Second::Plain(source);
        (!is_free).then_some((extension, source))
    }

    fn add(&mut self, result: Word, left: Word, right: Word) {
        for (addend, other) in [(left, right), (right, left)] {
            if matches!(addend, Word::Constant(_)) {
                return self.alu(Alu::Add, result, left, right);
            }
            if let Some((a, b)) = self.product(other) {
                return self.push(Inst::Product(Product::Mla), &[result], &[a, b, addend]);
            }
            if let Some((extension, source)) = self.extension(other) {
                return self.push(Inst::ExtendAdd(extension), &[result], &[addend, source]);
            }
        }
        self.alu(Alu::Add, result, left, right);
    }

    pub(super) fn multiply(&mut self, result: Word, left: Word, right: Word) {
        let (left, right) = if matches!(left, Word::Constant(_)) { (right, left) } else { (left, right) };
        match shift_and_add(right) {
            Some((op, distance)) => self.alu_with(op, result, left, Second::scaled(left, distance)),
            None => self.push(Inst::Product(Product::Mul), &[result], &[left, right]),
        }
    }

    /// `sdiv` and the C library both give the least integer for that by -1, as Java does.
    fn divide(&mut self, op: Binary, result: Word, left: Word, right: Word) {
        match (self.hardware_division, op) {
            (true, Binary::Div) => self.push(Inst::Product(Product::Sdiv), &[result], &[left, right]),
            (true, _) => {
                let quotient = self.computed(Inst::Product(Product::Sdiv), &[left, right]);
                self.push(Inst::Product(Product::Mls), &[result], &[quotient, right, left]);
            }
            (false, Binary::Div) => self.compute("__aeabi_idiv", &[left, right], 0, &[result]),
            (false, _) => self.compute("__aeabi_idivmod", &[left, right], 1, &[result]),
        }
    }

    fn complement(&self, word: Word) -> Option<Word> {
        self.sole_use_of(word, Binary::Xor).filter(|&(_, mask)| mask == Word::Constant(-1)).map(|pair| pair.0)
    }

    pub(super) fn bitwise(&mut self, op: Binary, result: Word, left: Word, right: Word) {
        let (left, right) = if matches!(left, Word::Constant(_)) { (right, left) } else { (left, right) };
        let (plain, negated) = match (op, right) {
            (Binary::Xor, Word::Constant(-1)) => {
                let source = self.read_second(self.shifted(left));
                return self.define(result, Inst::Not(source));
            }
            (Binary::Xor, _) => return self.alu(Alu::Eor, result, left, right),
            (Binary::And, Word::Constant(mask @ 1..)) if self.extract(result, left, mask as u32) => return,
            (Binary::And, _) => (Alu::And, Alu::Bic),
            _ => (Alu::Orr, Alu::Orn),
        };
        match (self.complement(left), self.complement(right)) {
            (_, Some(right)) => self.alu(negated, result, left, right),
            (Some(left), _) => self.alu(negated, result, right, left),
            _ => self.alu(plain, result, left, right),
        }
    }

    /// A mask of the low bits, perhaps of a shift to the right. Returns whether one instruction gains.
    fn extract(&mut self, result: Word, source: Word, mask: u32) -> bool {
        let width = mask.trailing_ones() as u8;
        let (inst, source) = match self.shifted(source) {
            _ if !(mask + 1).is_power_of_two() => return false,
            Second::Shifted(source, Shift::Lsr | Shift::Asr, lowest) if lowest + width <= 32 => {
                (Inst::Extract(lowest, width), source)
            }
            _ if width == 8 => (Inst::Extend(Extension::Uxtb), source),
            _ if width == 16 => (Inst::Extend(Extension::Uxth), source),
            _ if modified_immediate(mask).is_none() => (Inst::Extract(0, width), source),
            _ => return false,
        };
        self.push(inst, &[result], &[source]);
        true
    }

    /// From the low byte or two of the value's first operand, which come first in memory.
    fn extend(&mut self, value: Value, extension: Extension) {
        let (operand, result) = (self.body.operands(value)[0], own_words(value)[LOW]);
        let (access, mask) = match extension {
            Extension::Sxtb => (Access::SignedByte, None),
            Extension::Uxtb => (Access::Byte, Some(0xff)),
            Extension::Sxth => (Access::SignedHalf, None),
            Extension::Uxth => (Access::Half, Some(0xffff)),
        };
        match (self.foldable_load(operand), mask) {
            (Some(location), _) if access.size() == 1 || location.scalar != Scalar::Byte => {
                self.load_word(result, access, operand, location);
            }
            (_, Some(mask)) => self.bitwise(Binary::And, result, self.word(operand), Word::Constant(mask)),
            _ => self.push(Inst::Extend(extension), &[result], &[self.word(operand)]),
        }
    }

    pub(super) fn negate(&mut self, value: Value) {
        let (source, result) = (self.pair(self.body.operands(value)[0]), own_words(value));
        match self.body[value].kind {
            Kind::Int => self.alu(Alu::Sub, result[LOW], ZERO, source[LOW]),
            Kind::Long => self.add_or_subtract(value, Binary::Sub, [ZERO; 2], source),
            _ => self.push(Inst::FloatUnary(FloatUnary::Neg), &result[..1], &source[..1]),
        }
    }

    pub(super) fn convert(&mut self, value: Value, conversion: Conversion) {
        if let Some(extension) = extension_of(conversion) {
            self.extend(value, extension);
        } else if self.body[value].kind.is_float() || self.body[self.body.operands(value)[0]].kind.is_float()
        {
            self.convert_float(value);
        } else {
            assert!(self.shift_word(own_words(value)[HIGH]), "only a sign is not some other word");
        }
    }

    /// The halves of a long change places.
    pub(super) fn reverse(&mut self, value: Value, inst: &Inst) {
        let (source, halves) =
            (self.pair(self.body.operands(value)[0]), super::halves(self.body[value].kind));
        for (half, from) in halves.clone().zip(halves.rev()) {
            if self.needs(value, half) {
                self.push(inst.clone(), &[own_words(value)[half]], &[source[from]]);
            }
        }
    }

    pub(super) fn count_zeros(&mut self, value: Value, is_leading: bool) {
        let (operand, result) = (self.body.operands(value)[0], own_words(value)[LOW]);
        let count = |this: &mut Self, result: Word, source: Word| {
            let source = if is_leading { source } else { this.computed(Inst::ReverseBits, &[source]) };
            this.push(Inst::LeadingZeros, &[result], &[source]);
        };
        let [low, high] = self.pair(operand);
        if self.body[operand].kind == Kind::Int {
            return count(self, result, low);
        }
        let (near, far) = if is_leading { (high, low) } else { (low, high) };
        let (in_near, in_far) = (self.temporary(), self.temporary());
        count(self, in_near, near);
        count(self, in_far, far);
        let beyond = self.combined(Alu::Add, in_far, Word::Constant(32));
        self.choose(result, self.compare_words(Cond::Ne, near, ZERO), in_near, beyond);
    }
}

fn extension_of(conversion: Conversion) -> Option<Extension> {
    match conversion {
        Conversion::ToByte => Some(Extension::Sxtb),
        Conversion::ToChar => Some(Extension::Uxth),
        Conversion::ToShort => Some(Extension::Sxth),
        Conversion::ToInt | Conversion::ToLong | Conversion::ToFloat | Conversion::ToDouble => None,
    }
}

/// For a factor next to a power of two: `x * factor` is `x op x << distance`.
fn shift_and_add(factor: Word) -> Option<(Alu, u8)> {
    let Word::Constant(factor @ 3..) = factor else { return None };
    [(Alu::Add, factor as u32 - 1), (Alu::Rsb, factor as u32 + 1)]
        .into_iter()
        .find_map(|(op, power)| power.is_power_of_two().then(|| (op, power.ilog2() as u8)))
}
