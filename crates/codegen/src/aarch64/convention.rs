//! The use of registers: the calls of AAPCS64, with no register saved by the callee.

use std::mem::offset_of;

use cortado_abi::ThreadHeader;
use cortado_model::Kind;
use cortado_regalloc::linear_scan::{Class, Incoming, Machine, Reg, RegSet};

use super::operand::{Address, LINK, Register, ZERO, float};
use crate::select::Places;

pub const WORD_SIZE: u8 = 8;
pub const STACK_ALIGNMENT: u32 = 16;
pub const THREAD: Register = Register(28);
/// Any instruction may destroy these three. The allocator's moves never hold a value in the second, so it
/// can take an offset that is too large for its instruction.
pub const SCRATCH: Register = Register(16);
pub const SECOND_SCRATCH: Register = Register(17);
pub const FLOAT_SCRATCH: Register = float(31);
/// Some systems keep it for themselves.
const PLATFORM: Register = Register(18);

/// Of each class, as is the next.
const ARGUMENT_REGISTERS: u8 = 8;
const FEW_REGISTERS: u8 = 3;

type Thread = ThreadHeader<u64>;
pub const ALLOCATION_TOP: i32 = offset_of!(Thread, allocation_top) as i32;
const _: () =
    assert!(offset_of!(Thread, allocation_end) as i32 == ALLOCATION_TOP + 8, "one `ldp` reads both");
pub const STACK_LIMIT: Address<Register> = Address::Offset(THREAD, offset_of!(Thread, stack_limit) as i32);
pub const POLL: Address<Register> = Address::Offset(THREAD, offset_of!(Thread, poll) as i32);

impl From<Register> for Reg {
    #[inline]
    fn from(register: Register) -> Self {
        if register.is_float() { Self::float(register.0 % 32) } else { Self::integer(register.0) }
    }
}

impl From<Reg> for Register {
    #[inline]
    fn from(reg: Reg) -> Self {
        if reg.class() == Class::Float { float(reg.number()) } else { Self(reg.number()) }
    }
}

/// Of a kernel. They come from the top, where other values seldom are.
pub fn vector_register(number: u16) -> Register {
    float(30 - number as u8)
}

pub fn machine(few_registers: bool) -> Machine {
    let reserved = [SCRATCH, SECOND_SCRATCH, PLATFORM, THREAD, LINK, ZERO, FLOAT_SCRATCH];
    Machine {
        allocatable: RegSet::ALL - RegSet::of(&reserved.map(Reg::from)),
        scratch: [SCRATCH.into(), FLOAT_SCRATCH.into()],
        word_size: WORD_SIZE.into(),
        return_address_size: WORD_SIZE.into(),
        stack_alignment: STACK_ALIGNMENT,
        register_limit: few_registers.then_some(FEW_REGISTERS),
    }
}

pub fn result_register(kind: Kind) -> Reg {
    if kind.is_float() { Reg::float(0) } else { Reg::integer(0) }
}

#[derive(Default)]
pub struct Arguments {
    /// Integers, then floats.
    counts: [u8; 2],
    stack: u32,
}

impl Places for Arguments {
    fn place(&mut self, kind: Kind) -> Incoming {
        let count = &mut self.counts[usize::from(kind.is_float())];
        if *count == ARGUMENT_REGISTERS {
            self.stack += u32::from(WORD_SIZE);
            return Incoming::Stack(self.stack - u32::from(WORD_SIZE));
        }
        *count += 1;
        Incoming::Register(if kind.is_float() { Reg::float(*count - 1) } else { Reg::integer(*count - 1) })
    }
}
