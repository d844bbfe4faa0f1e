//! Selection for addresses.
//!
//! An address has an index or an offset but not both, so an element's needs a sum first, of two among the
//! array, the index and the offset. Neighbouring accesses share whichever two they have in common. A sum with
//! the array points inside it, unknown to the collector, so no sum lives across a safepoint that returns.

use cortado_ir::low::{Base, Index, Location, Low};
use cortado_ir::{Binary, Op, Value};
use cortado_model::Kind;
use cortado_regalloc::linear_scan::{Constraint, Role, Var};

use super::{Selector, size_in_memory};
use crate::aarch64::encode::Alu;
use crate::aarch64::immediate;
use crate::aarch64::inst::{Input, Inst};
use crate::aarch64::operand::{Address, Extend, Second, Shift, Size};
use crate::select::is_ordered;

/// How many instructions back to look for an access to share with. A longer reach holds more registers.
const MAX_SHARING_DISTANCE: usize = 48;
/// Constants join an offset while it stays within this.
const MAX_OFFSET: i64 = 1 << 30;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Sum {
    /// The array and the offset.
    Base(Value, i32),
    /// The index and the offset in elements.
    Index(Value, i32),
    /// The array and the index, shifted by this.
    Element(Value, Value, u8),
}

/// One that has uses, and is to be computed just before `first`.
#[derive(Clone, Copy)]
pub struct SharedSum {
    sum: Sum,
    var: Var,
    first: Value,
}

/// Returns whether it fitted.
fn displace(offset: &mut i32, distance: i64) -> bool {
    let sum = distance.saturating_add((*offset).into());
    let fits = (-MAX_OFFSET..MAX_OFFSET).contains(&sum);
    if fits {
        *offset = sum as i32;
    }
    fits
}

impl Selector<'_> {
    /// Where `access` reads or writes.
    pub(super) fn address(&mut self, access: Value, location: Location) -> Address<Input> {
        if let Some(sums) = self.sums(access) {
            return self.element(access, location, sums);
        }
        let (base, index, offset) = self.terms(access, location);
        let size = size_in_memory(location.scalar);
        let base = match index {
            Some(Second::Shifted(index, _, shift)) if offset == 0 && [0, size as u8].contains(&shift) => {
                return Address::Indexed(base, index, Size::Double, shift);
            }
            Some(Second::Extended(index, Extend::Uxtw, shift)) if offset == 0 && shift == size as u8 => {
                return Address::Indexed(base, index, Size::Word, shift);
            }
            Some(index) => self.compute(Kind::Long, Inst::Alu(Alu::Add, Size::Double, base, index)),
            None => base,
        };
        match immediate::is_offset(size, offset) {
            true => Address::Offset(base, offset),
            false => Address::Indexed(base, self.constant(offset.into(), Kind::Long), Size::Double, 0),
        }
    }

    /// The whole address in one register, as ordered accesses take it.
    pub(super) fn flat_address(&mut self, access: Value, location: Location) -> Input {
        let (mut base, index, offset) = self.terms(access, location);
        if let Some(index) = index {
            base = self.compute(Kind::Long, Inst::Alu(Alu::Add, Size::Double, base, index));
        }
        if offset != 0 {
            let sum = self.add_constant(Kind::Long, base, offset.into());
            base = self.compute(Kind::Long, sum);
        }
        base
    }

    /// The base, the index and the offset.
    fn terms(&mut self, access: Value, location: Location) -> (Input, Option<Second<Input>>, i32) {
        let (operands, mut offset) =
            (&self.body.operands(access)[..location.operand_count()], location.offset);
        let (mut index, shift) = match location.index {
            Index::None => (None, 0),
            Index::Element => (operands.last().copied(), size_in_memory(location.scalar) as u8),
            Index::Bytes => (Some(self.without_offset(operands[operands.len() - 1], &mut offset)), 0),
        };
        index =
            index.filter(|&index| !self.integer(index).is_some_and(|at| displace(&mut offset, at << shift)));
        let base = if location.base == Base::Thread {
            Input::Thread
        } else if let Some(absolute) =
            index.take_if(|_| location.index == Index::Bytes && self.integer(operands[0]) == Some(0))
        {
            self.register(absolute)
        } else {
            Input::Var(self.out.var(self.body, self.without_offset(operands[0], &mut offset)))
        };
        let index = index.map(|index| match location.index {
            Index::Element => Second::Extended(self.register(index), Extend::Uxtw, shift),
            _ => match self.shifted(index) {
                Some((index, Shift::Lsl, shift)) => Second::Shifted(self.register(index), Shift::Lsl, shift),
                _ => self.register(index).into(),
            },
        });
        (base, index, offset)
    }

    /// Moves the constant of a sum of longs to the offset. A sum of ints would have to wrap.
    fn without_offset(&self, value: Value, offset: &mut i32) -> Value {
        match self.plus_constant(value) {
            Some((rest, addend)) if self.body[value].kind == Kind::Long && displace(offset, addend) => rest,
            _ => value,
        }
    }

    /// Those that would each serve an access to an array's element.
    fn sums(&self, access: Value) -> Option<[Sum; 3]> {
        let Op::Low(Low::Load(location) | Low::Store(location)) = self.body[access].op else { return None };
        if location.base != Base::Object || location.index != Index::Element || is_ordered(location) {
            return None;
        }
        let (operands, size) = (self.body.operands(access), 1i32 << size_in_memory(location.scalar) as u8);
        if self.known(operands[1]).is_some() || location.offset <= 0 || location.offset % size != 0 {
            return None;
        }
        // The index is not negative, so its sum is right as an unsigned int, even if a part wraps.
        let elements = location.offset / size;
        let index = match self.plus_constant(operands[1]) {
            Some((rest, addend @ -1024..1024)) => Sum::Index(rest, elements + addend as i32),
            _ => Sum::Index(operands[1], elements),
        };
        Some([
            Sum::Base(operands[0], location.offset),
            index,
            Sum::Element(operands[0], operands[1], size.ilog2() as u8),
        ])
    }

    fn element(&mut self, access: Value, location: Location, sums: [Sum; 3]) -> Address<Input> {
        let shared = self.state.iter().find(|shared| sums.contains(&shared.sum)).copied();
        let SharedSum { sum, var, .. } = shared.unwrap_or_else(|| self.add_sum(access, sums));
        let (operands, shift) = (self.body.operands(access), size_in_memory(location.scalar) as u8);
        match sum {
            Sum::Element(..) => Address::Offset(Input::Var(var), location.offset),
            Sum::Base(..) => Address::Indexed(Input::Var(var), self.register(operands[1]), Size::Word, shift),
            Sum::Index(..) => {
                Address::Indexed(self.register(operands[0]), Input::Var(var), Size::Word, shift)
            }
        }
    }

    /// Chooses the sum that most of the earlier accesses can use.
    fn add_sum(&mut self, access: Value, sums: [Sum; 3]) -> SharedSum {
        let mut sharers = [(0, None); 3];
        for &earlier in self.earlier.iter().rev().take(MAX_SHARING_DISTANCE) {
            if let Op::Low(
                Low::Call(_)
                | Low::CallIndirect
                | Low::CallRuntime(_)
                | Low::CallIf(..)
                | Low::Poll
                | Low::Allocate,
            ) = self.body[earlier].op
            {
                break;
            }
            for (which, sum) in self.sums(earlier).into_iter().flatten().enumerate() {
                if sum == sums[which] {
                    sharers[which] = (sharers[which].0 + 1, Some(earlier));
                }
            }
        }
        // Adding to the index is free if that takes over a sum that nothing else needs.
        let index = self.body.operands(access)[1];
        let is_free = matches!(sums[1], Sum::Index(rest, _) if rest != index) && self.out.has_one_use(index);
        let scores = [sharers[0].0, sharers[1].0 + usize::from(is_free), sharers[2].0];
        // Of equals, the first: it does not wait for the index.
        let which = (0..sums.len()).rev().max_by_key(|&which| scores[which]).unwrap_or(0);
        let var =
            self.out.temporary(if matches!(sums[which], Sum::Index(..)) { Kind::Int } else { Kind::Long });
        let shared = SharedSum { sum: sums[which], var, first: sharers[which].1.unwrap_or(access) };
        match sharers[which].1 {
            Some(_) => self.state.push(shared),
            None => self.define_sum(shared),
        }
        shared
    }

    fn define_sum(&mut self, SharedSum { sum, var, .. }: SharedSum) {
        let (Sum::Base(from, _) | Sum::Index(from, _) | Sum::Element(from, ..)) = sum;
        let from = self.register(from);
        let inst = match sum {
            Sum::Base(_, offset) => self.add_constant(Kind::Long, from, offset.into()),
            Sum::Index(_, offset) => self.add_constant(Kind::Int, from, offset.into()),
            Sum::Element(_, index, shift) => Inst::Alu(
                Alu::Add,
                Size::Double,
                from,
                Second::Extended(self.register(index), Extend::Uxtw, shift),
            ),
        };
        self.add_inputs(&inst);
        self.out.operand(var, Role::Def, Constraint::Register);
        self.out.push(inst);
    }

    /// Those that go just before `value`.
    #[inline]
    pub(super) fn define_shared_sums(&mut self, value: Value) {
        while let Some(index) = self.state.iter().position(|shared| shared.first == value) {
            let shared = self.state.remove(index);
            self.out.begin(self.body, value, false);
            self.define_sum(shared);
        }
    }

    /// `x` and `c` from `x + c` or `x - -c`.
    pub(super) fn plus_constant(&self, value: Value) -> Option<(Value, i64)> {
        let Op::Binary(op @ (Binary::Add | Binary::Sub)) = self.body[value].op else { return None };
        let (left, right) = self.operands_of(value, op);
        let constant = self.integer(right)?;
        Some((left, if op == Binary::Add { constant } else { constant.checked_neg()? }))
    }
}
