//! The use of registers: the calls of AAPCS-VFP, with no register saved by the callee.
//!
//! A float has a whole double register, as its low half. Only calls of C pack floats.

use std::mem::offset_of;

use cortado_abi::ThreadHeader;
use cortado_model::Kind;
use cortado_regalloc::linear_scan::{Incoming, Machine, Reg, RegSet};

use super::operand::{Address, IP, Register, Vfp};

pub const WORD_SIZE: u8 = 4;
pub const STACK_ALIGNMENT: u32 = 8;
pub const THREAD: Register = Register(10);
/// A double register. Any instruction may destroy it and `ip`, and `lr` too once that is saved.
pub const FLOAT_SCRATCH: u8 = 15;
/// Holds the address that an indirect call goes to.
pub const CALLEE: Reg = Reg::integer(4);
/// What a C function may destroy.
pub const CALLER_SAVED: RegSet = RegSet::from_masks(0xf, 0xff);

const INTEGER_ARGUMENTS: u8 = 4;
const FLOAT_ARGUMENTS: u8 = 8;
/// With `few_registers`, for each class.
const FEW_REGISTERS: u8 = 3;

type Thread = ThreadHeader<u32>;
/// `allocation_end` follows it.
pub const ALLOCATION_TOP: i32 = offset_of!(Thread, allocation_top) as i32;
const _: () = assert!(offset_of!(Thread, allocation_end) == offset_of!(Thread, allocation_top) + 4);
pub const STACK_LIMIT: Address = Address::Offset(THREAD, offset_of!(Thread, stack_limit) as i32);
pub const POLL: Address = Address::Offset(THREAD, offset_of!(Thread, poll) as i32);

pub fn machine(few_registers: bool) -> Machine {
    Machine {
        allocatable: RegSet::from_masks(0xfff, 0xffff) - Reg::integer(THREAD.0) - Reg::float(FLOAT_SCRATCH),
        scratch: [Reg::integer(IP.0), Reg::float(FLOAT_SCRATCH)],
        word_size: WORD_SIZE.into(),
        return_address_size: WORD_SIZE.into(),
        stack_alignment: STACK_ALIGNMENT,
        register_limit: few_registers.then_some(FEW_REGISTERS),
    }
}

/// `half` is 1 for the high half of a long.
pub fn result_register(kind: Kind, half: usize) -> Reg {
    if kind.is_float() { Reg::float(0) } else { Reg::integer(half as u8) }
}

/// The float arguments of a C function. Each is first put in a double register of its own, from `d0` on.
#[derive(Clone, Copy, Debug, Default)]
pub struct Packing {
    pub count: u8,
    /// A bit for each that is a double.
    doubles: u16,
}

/// Gives an argument the first single registers that are not `taken`. Once one does not fit, none does.
fn pack(taken: &mut u32, is_double: bool) -> Option<Vfp> {
    let (first, bits) = match is_double {
        true => ((u32::BITS - taken.leading_zeros()).next_multiple_of(2), 3),
        false => (taken.trailing_ones(), 1),
    };
    let fits = first < 2 * u32::from(FLOAT_ARGUMENTS);
    *taken |= if fits { bits << first } else { 0xffff };
    fits.then_some(if is_double { Vfp::Double(first as u8 / 2) } else { Vfp::Single(first as u8) })
}

impl Packing {
    /// Where C wants each argument, and where it is. None is wanted where a later one is.
    pub fn moves(self) -> impl Iterator<Item = (Vfp, Vfp)> {
        let mut taken = 0;
        (0..self.count).filter_map(move |number| {
            let is_double = self.doubles >> number & 1 != 0;
            let from = Vfp::within(number, is_double);
            pack(&mut taken, is_double).filter(|&to| to != from).map(|to| (to, from))
        })
    }
}

/// Gives places to the arguments of one call, first to last.
#[derive(Default)]
pub struct Arguments {
    integers: u8,
    pub floats: Packing,
    /// For a call of C: the single registers that are taken.
    singles: Option<u32>,
    stack: u32,
}

impl Arguments {
    pub fn of_c() -> Self {
        Self { singles: Some(0), ..Self::default() }
    }

    /// The second place is for the high half of a long, which starts at an even register or word.
    pub fn place(&mut self, kind: Kind) -> [Incoming; 2] {
        let words = if matches!(kind, Kind::Long | Kind::Double) { 2 } else { 1 };
        let (number, is_double) = (self.floats.count, kind == Kind::Double);
        if kind.is_float()
            && self
                .singles
                .as_mut()
                .map_or(number < FLOAT_ARGUMENTS, |taken| pack(taken, is_double).is_some())
        {
            self.floats =
                Packing { count: number + 1, doubles: self.floats.doubles | u16::from(is_double) << number };
            return [Incoming::Register(Reg::float(number)); 2];
        }
        if !kind.is_float() && self.integers < INTEGER_ARGUMENTS {
            let first = self.integers.next_multiple_of(words);
            self.integers = first + words;
            if first < INTEGER_ARGUMENTS {
                return [first, first + 1].map(|number| Incoming::Register(Reg::integer(number)));
            }
        }
        let size = u32::from(words * WORD_SIZE);
        let offset = self.stack.next_multiple_of(size);
        self.stack = offset + size;
        [offset, offset + u32::from(WORD_SIZE)].map(Incoming::Stack)
    }
}
