//! A vector loop, as steps that x86-64-v3 and AArch64 both have.
//!
//! Its first operand is the number of iterations, a positive multiple of the lanes. Its result is the reduction, if it
//! has one, and otherwise the number of iterations that it ran, as a long.

use cortado_ir::Binary;

/// The registers that every target can spare, with those of float operands.
pub const MAX_REGISTERS: usize = 15;

/// Its number is log2 of its bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lane {
    Byte,
    Short,
    Int,
    Long,
}

impl Lane {
    pub fn of_size(bytes: u32) -> Self {
        [Self::Byte, Self::Short, Self::Int, Self::Long][bytes.ilog2() as usize]
    }

    pub fn size(self) -> u8 {
        1 << self as u8
    }

    pub fn bits(self) -> u8 {
        8 * self.size()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Bits(i64),
    Operand(u16),
}

/// The elements of the current iterations, from the address in an operand plus a few bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stream {
    pub operand: u16,
    pub offset: i32,
    pub element: Lane,
}

impl Stream {
    /// What fits every target's instructions.
    pub const OFFSETS: std::ops::Range<i32> = -256..256;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Splat(Source),
    /// 0, 1, 2 and so on, as ints.
    Count,
    /// Extends each element to a lane, by its sign if the flag is set.
    Load(Stream, bool),
    /// Of a vector whose lanes were narrowed to the elements.
    Store(Stream),
    /// Packs lanes of this width into half of it. Each must fit, unsigned.
    Narrow(Lane),
    Copy,
    /// No division, no shift, and no product of bytes or longs.
    Integer(Binary),
    /// By at least one bit. Not of bytes, and no `Shr` of longs.
    Shift(Binary, u8),
    Float(Binary),
    SquareRoot,
    IntToFloat,
    /// These two give all ones where they hold. The order is signed.
    Equal,
    Greater,
    /// Where the first has ones the second, and elsewhere the third.
    Blend,
    /// Ends the loop, before the current iterations, if any bit is set.
    LeaveIf,
    /// The upper half of the lowest so many bytes, moved down.
    UpperHalf(u8),
    /// The lowest lane is the kernel's result.
    Result,
}

impl Operation {
    fn input_count(self) -> usize {
        match self {
            Self::Splat(_) | Self::Count | Self::Load(..) => 0,
            Self::Integer(_) | Self::Float(_) | Self::Equal | Self::Greater => 2,
            Self::Blend => 3,
            _ => 1,
        }
    }

    fn has_result(self) -> bool {
        !matches!(self, Self::Store(_) | Self::LeaveIf | Self::Result)
    }
}

/// It reads all its inputs before it writes. Registers are numbered from 0, and those that it has no use for are 0.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub operation: Operation,
    pub to: u16,
    pub from: [u16; 3],
}

impl Step {
    fn inputs(&self) -> &[u16] {
        &self.from[..self.operation.input_count()]
    }
}

/// Each step that only reads and writes vectors, for the tests of encodings.
#[cfg(test)]
pub fn lanewise_operations() -> impl Iterator<Item = (Operation, Lane)> {
    use {Binary::*, Operation::*};
    [Lane::Byte, Lane::Short, Lane::Int, Lane::Long].into_iter().flat_map(|lane| {
        let mut all = [Add, Sub, And, Or, Xor].map(Integer).to_vec();
        all.extend([Copy, Equal, Greater, Blend, UpperHalf(16), UpperHalf(8)]);
        all.extend([Shift(Shl, 3), Shift(Ushr, 15)].iter().filter(|_| lane != Lane::Byte));
        all.extend(
            [Integer(Mul), Shift(Shr, 1), Narrow(lane)]
                .iter()
                .filter(|_| matches!(lane, Lane::Short | Lane::Int)),
        );
        all.extend([Add, Sub, Mul, Div].map(Float).iter().chain(&[SquareRoot]).filter(|_| lane >= Lane::Int));
        all.extend((lane == Lane::Int).then_some(IntToFloat));
        all.into_iter().map(move |operation| (operation, lane))
    })
}

#[derive(Clone, Debug)]
pub struct Kernel {
    pub lane: Lane,
    pub lanes: u8,
    pub before: Vec<Step>,
    pub each: Vec<Step>,
    pub after: Vec<Step>,
    pub registers: u16,
}

impl Kernel {
    /// Of one vector, in bytes.
    pub fn size(&self) -> u8 {
        self.lanes * self.lane.size()
    }

    /// Whether it has one way out and no store, so that the lanes before the first that leaves count as run.
    pub fn only_searches(&self) -> bool {
        let mut effects =
            self.each.iter().map(|step| step.operation).filter(|operation| !operation.has_result());
        (effects.next(), effects.next()) == (Some(Operation::LeaveIf), None)
    }

    /// Drops unused steps, and makes values share registers. Before this, each step has a result of its own, but for
    /// a `Copy` into one from before the loop.
    pub(super) fn assign_registers(&mut self) {
        let count = usize::from(self.registers);
        let (mut is_used, mut last_uses) = (vec![false; count], vec![0; count]);
        for steps in [&mut self.after, &mut self.each, &mut self.before] {
            steps.reverse();
            steps.retain(|step| {
                let is_kept = !step.operation.has_result()
                    || step.operation == Operation::Copy
                    || is_used[usize::from(step.to)];
                if is_kept {
                    step.inputs().iter().for_each(|&input| is_used[usize::from(input)] = true);
                }
                is_kept
            });
            steps.reverse();
        }
        let (start, end) = (self.before.len(), self.before.len() + self.each.len());
        for (index, step) in self.before.iter().chain(&self.each).chain(&self.after).enumerate() {
            let written = (step.operation == Operation::Copy).then_some(&step.to);
            for &input in step.inputs().iter().chain(written) {
                let is_carried =
                    (start..end).contains(&index) && self.before.iter().any(|step| step.to == input);
                last_uses[usize::from(input)] = if is_carried { end } else { index };
            }
        }
        // By register: the last step that needs what it holds.
        let (mut busy, mut homes) = (Vec::new(), vec![0; count]);
        for (index, step) in self.before.iter_mut().chain(&mut self.each).chain(&mut self.after).enumerate() {
            let value = usize::from(step.to);
            if step.operation.has_result() && step.operation != Operation::Copy {
                let free = busy.iter().position(|&until| until <= index).unwrap_or(busy.len());
                busy.resize(busy.len().max(free + 1), 0);
                (busy[free], homes[value]) = (last_uses[value], free as u16);
            }
            (step.to, step.from) = (homes[value], step.from.map(|input| homes[usize::from(input)]));
        }
        self.registers = busy.len() as u16;
    }
}
