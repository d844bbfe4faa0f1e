//! The target, as data: its registers and the few facts that shape a frame.

use std::fmt;
use std::ops::{BitAnd, BitOr, BitOrAssign, Sub, SubAssign};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Integer,
    Float,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Reg(u8);

impl Reg {
    pub(super) const COUNT: usize = 64;

    /// `number` is below 32.
    pub const fn integer(number: u8) -> Self {
        assert!(number < 32);
        Self(number)
    }

    /// `number` is below 32.
    pub const fn float(number: u8) -> Self {
        assert!(number < 32);
        Self(32 + number)
    }

    /// Within its class.
    #[inline]
    pub const fn number(self) -> u8 {
        self.0 % 32
    }

    #[inline]
    pub const fn class(self) -> Class {
        if self.0 < 32 { Class::Integer } else { Class::Float }
    }

    #[inline]
    pub(super) const fn index(self) -> usize {
        self.0 as usize % Self::COUNT
    }
}

impl fmt::Debug for Reg {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}{}", if self.class() == Class::Integer { 'r' } else { 'f' }, self.number())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RegSet(u64);

impl RegSet {
    pub const EMPTY: Self = Self(0);
    pub const ALL: Self = Self(u64::MAX);

    /// Bit `n` of each mask stands for register `n` of that class.
    pub const fn from_masks(integers: u32, floats: u32) -> Self {
        Self(integers as u64 | (floats as u64) << 32)
    }

    pub const fn of(regs: &[Reg]) -> Self {
        match regs {
            [] => Self::EMPTY,
            [first, rest @ ..] => Self(1 << first.0 | Self::of(rest).0),
        }
    }

    #[inline]
    pub const fn of_class(class: Class) -> Self {
        match class {
            Class::Integer => Self::from_masks(u32::MAX, 0),
            Class::Float => Self::from_masks(0, u32::MAX),
        }
    }

    #[inline]
    pub fn contains(self, reg: Reg) -> bool {
        self.0 >> reg.0 & 1 != 0
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    #[inline]
    pub fn first(self) -> Option<Reg> {
        (!self.is_empty()).then(|| Reg(self.0.trailing_zeros() as u8))
    }

    /// Integer registers first, each class by number.
    #[inline]
    pub fn iter(mut self) -> impl Iterator<Item = Reg> {
        std::iter::from_fn(move || self.first().inspect(|_| self.0 &= self.0 - 1))
    }

    /// Without `others`, unless that leaves nothing.
    #[inline]
    pub(super) fn avoiding(self, others: Self) -> Self {
        if (self - others).is_empty() { self } else { self - others }
    }
}

impl From<Reg> for RegSet {
    #[inline]
    fn from(reg: Reg) -> Self {
        Self(1 << reg.0)
    }
}

impl<T: Into<RegSet>> BitOr<T> for RegSet {
    type Output = Self;
    #[inline]
    fn bitor(self, other: T) -> Self {
        Self(self.0 | other.into().0)
    }
}

impl<T: Into<RegSet>> Sub<T> for RegSet {
    type Output = Self;
    #[inline]
    fn sub(self, other: T) -> Self {
        Self(self.0 & !other.into().0)
    }
}

impl BitAnd for RegSet {
    type Output = Self;
    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl<T: Into<RegSet>> BitOrAssign<T> for RegSet {
    #[inline]
    fn bitor_assign(&mut self, other: T) {
        *self = *self | other;
    }
}

impl<T: Into<RegSet>> SubAssign<T> for RegSet {
    #[inline]
    fn sub_assign(&mut self, other: T) {
        *self = *self - other;
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Machine {
    /// Of both classes. Lower numbers are preferred.
    pub allocatable: RegSet,
    /// An integer and a float register, neither allocatable nor named by any operand. Moves destroy them,
    /// and so may every instruction.
    pub scratch: [Reg; 2],
    /// In bytes, as are the next two.
    pub word_size: u32,
    /// What the top of every frame holds besides slots.
    pub return_address_size: u32,
    /// Of the stack pointer at a call.
    pub stack_alignment: u32,
    /// For stress tests: use only this many registers of each class, unless one instruction needs more.
    pub register_limit: Option<u8>,
}

impl Machine {
    /// What is allocatable within the limit.
    pub(super) fn usable(&self) -> RegSet {
        let Some(limit) = self.register_limit else { return self.allocatable };
        let first = |class| (self.allocatable & RegSet::of_class(class)).iter().take(limit.into());
        first(Class::Integer).chain(first(Class::Float)).fold(RegSet::EMPTY, |set, reg| set | reg)
    }
}
