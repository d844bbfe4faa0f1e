//! Addresses. No instruction adds both an index and an offset, so an array element takes a sum first, and
//! accesses share it. A sum points into an object that may move, so none is shared across a safepoint that
//! returns.

use cortado_ir::low::{Base, Index, Location, Low};
use cortado_ir::{Binary, Body, Op, Value, refill};
use cranelift_entity::EntityRef;

use super::Selector;
use super::words::Word;
use crate::armv7::convention::WORD_SIZE;
use crate::armv7::encode::Alu;
use crate::armv7::inst::{Inst, Place};
use crate::armv7::operand::{Address, Second};

/// How many earlier accesses are searched for one to share with.
const MAX_CANDIDATES: usize = 16;

/// With no word, the base is the thread.
pub type Target = Address<Option<Word>>;

/// What the instruction can add to its base.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// -255 to 4095, or an index.
    Word,
    /// Multiples of 4 up to 1016 either way, which leaves room for a second word.
    Aligned,
    /// 0 to 4091, likewise.
    Offset,
    Nothing,
}

/// `base + (index << shift) + offset`, which wraps as ints do.
#[derive(Clone, Copy)]
struct Parts {
    base: Option<Word>,
    index: Option<(Word, u8)>,
    offset: i32,
}

/// What is added to an array's address.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Addend {
    Index(Word, u8),
    /// That of the first element, for accesses with different indices.
    Offset(i32),
}

struct Sum {
    base: Word,
    addend: Addend,
    /// The access before which it is computed.
    first: Value,
    accesses: usize,
    /// Once some access has asked for it.
    result: Option<Word>,
}

#[derive(Default)]
pub struct SharedAddresses {
    /// Of the current block.
    sums: Vec<Sum>,
    /// By access: an index into `sums`.
    chosen: Vec<Option<u32>>,
}

impl SharedAddresses {
    pub fn reset(&mut self, body: &Body) {
        refill(&mut self.chosen, body.value_count(), None);
    }
}

impl Selector<'_> {
    fn parts(&self, access: Value, location: Location) -> Parts {
        let operands = &self.body.operands(access)[..location.operand_count()];
        let base = (location.base != Base::Thread).then(|| self.word(operands[0]));
        let shift = match location.index {
            Index::None => return Parts { base, index: None, offset: location.offset },
            Index::Element => location.scalar.size(WORD_SIZE.into()).ilog2() as u8,
            Index::Bytes => 0,
        };
        let (index, constant) = match self.word(operands[operands.len() - 1]) {
            Word::Constant(index) => (None, index),
            index @ Word::Of(sum, false) if self.body[sum].op == Op::Binary(Binary::Add) => {
                match [0, 1].map(|operand| self.word(self.body.operands(sum)[operand])) {
                    // Neighbours then share a sum. A small constant keeps the offset in reach.
                    [other, Word::Constant(constant @ -2..=64)] if self.body[sum].block == self.block => {
                        (Some(other), constant)
                    }
                    _ => (Some(index), 0),
                }
            }
            index => (Some(index), 0),
        };
        let offset = location.offset.wrapping_add(constant << shift);
        match (base, index) {
            (Some(Word::Constant(0)), Some(index)) if shift == 0 => {
                Parts { base: Some(index), index: None, offset }
            }
            _ => Parts { base, index: index.map(|index| (index, shift)), offset },
        }
    }

    /// Gives each access to an array in the block the sum that it starts from.
    pub(super) fn find_shared_addresses(&mut self) {
        self.shared.sums.clear();
        let mut first_valid = 0;
        for &value in &self.body[self.block].instructions {
            match self.body[value].op {
                Op::Low(Low::Load(location) | Low::Store(location)) if location.index == Index::Element => {
                    self.share(value, location, first_valid);
                }
                Op::Low(Low::Call(_) | Low::CallIndirect | Low::CallRuntime(_) | Low::CallIf(..))
                | Op::Low(Low::Poll | Low::Allocate) => first_valid = self.shared.sums.len(),
                _ => {}
            }
        }
    }

    /// Accesses with one index share the sum with it. Two that have nothing else in common share the address
    /// of the first element, if their instructions can add an index.
    fn share(&mut self, access: Value, location: Location, first_valid: usize) {
        let Parts { base: Some(base), index: Some((index, shift)), offset } = self.parts(access, location)
        else {
            return;
        };
        let sums = &self.shared.sums;
        let candidates =
            (first_valid..sums.len()).rev().take(MAX_CANDIDATES).filter(|&sum| sums[sum].base == base);
        let find = |addend: Addend| candidates.clone().find(|&sum: &usize| sums[sum].addend == addend);
        let is_indexable = |access: Value| match self.body[access].op {
            Op::Low(Low::Load(at) | Low::Store(at)) => {
                self.reach(access, at) == Reach::Word && self.parts(access, at).offset == offset
            }
            _ => false,
        };
        let found = find(Addend::Index(index, shift)).or_else(|| {
            let is_alone = |&sum: &usize| sums[sum].accesses == 1 && is_indexable(sums[sum].first);
            let found = find(Addend::Offset(offset)).or_else(|| candidates.clone().find(is_alone));
            found.filter(|_| is_indexable(access))
        });
        let (sums, addend) = (&mut self.shared.sums, Addend::Index(index, shift));
        let number = found.unwrap_or_else(|| {
            sums.push(Sum { base, addend, first: access, accesses: 0, result: None });
            sums.len() - 1
        });
        sums[number].accesses += 1;
        if sums[number].addend != addend {
            sums[number].addend = Addend::Offset(offset);
        }
        self.shared.chosen[access.index()] = Some(number as u32);
    }

    /// If the value is the first access to use a sum. The others are selected by now.
    pub(super) fn compute_shared_address(&mut self, value: Value) {
        let Some(number) = self.shared.chosen[value.index()] else { return };
        if let Sum { base, addend, first, result: Some(result), .. } = self.shared.sums[number as usize]
            && first == value
        {
            self.out.begin(self.body, value, false);
            match addend {
                Addend::Index(index, shift) => {
                    self.alu_with(Alu::Add, result, base, Second::scaled(index, shift))
                }
                Addend::Offset(offset) => self.alu(Alu::Add, result, base, Word::Constant(offset)),
            }
        }
    }

    /// Where `access` reads or writes. It may push instructions.
    pub(super) fn target(&mut self, access: Value, location: Location, reach: Reach) -> Target {
        let Parts { mut base, mut index, mut offset } = self.parts(access, location);
        if let Some(number) = self.shared.chosen[access.index()] {
            let result = self.shared.sums[number as usize].result.unwrap_or_else(|| self.temporary());
            let sum = &mut self.shared.sums[number as usize];
            (sum.result, base) = (Some(result), Some(result));
            match sum.addend {
                Addend::Index(..) => index = None,
                Addend::Offset(_) => offset = 0,
            }
        }
        if let Some((index, shift)) = index {
            if offset == 0 && reach == Reach::Word {
                return Address::Indexed(base, Some(index), shift);
            }
            let (start, sum) = (self.base_word(base), self.temporary());
            let scaled = if shift == 0 { self.shifted(index) } else { Second::scaled(index, shift) };
            self.alu_with(Alu::Add, sum, start, scaled);
            base = Some(sum);
        }
        let fits = match reach {
            Reach::Word => (-255..=4095).contains(&offset),
            Reach::Aligned => (-1016..=1016).contains(&offset) && offset % 4 == 0,
            Reach::Offset => (0..=4091).contains(&offset),
            Reach::Nothing => offset == 0,
        };
        if fits {
            return Address::Offset(base, offset);
        }
        // A round number is likelier to be an immediate.
        let rest = if reach == Reach::Nothing { 0 } else { offset & 0x1fc };
        let start = self.base_word(base);
        Address::Offset(Some(self.combined(Alu::Add, start, Word::Constant(offset - rest))), rest)
    }

    pub(super) fn base_word(&mut self, base: Option<Word>) -> Word {
        base.unwrap_or_else(|| self.computed(Inst::Thread, &[]))
    }

    /// Adds its operands to the next instruction.
    pub(super) fn read_target(&mut self, target: Target) -> Place {
        let mut read = |word: Option<Word>| word.map(|word| self.read(word));
        match target {
            Address::Offset(base, offset) => Address::Offset(read(base), offset),
            Address::Indexed(base, index, shift) => Address::Indexed(read(base), read(index), shift),
        }
    }
}
