//! The use of registers: System V's calls, with no register saved by the callee.

use std::mem::offset_of;

use cortado_abi::ThreadHeader;
use cortado_model::Kind;
use cortado_regalloc::linear_scan::{Class, Incoming, Machine, Reg, RegSet};

use super::operand::{Address, R8, R9, R11, R15, RAX, RCX, RDI, RDX, RSI, RSP, Register, xmm};
use crate::select::Places;

pub const WORD_SIZE: u8 = 8;
pub const THREAD: Register = R15;
/// Any instruction may destroy these two.
pub const SCRATCH: Register = R11;
pub const FLOAT_SCRATCH: Register = xmm(15);

const INTEGER_ARGUMENTS: [Register; 6] = [RDI, RSI, RDX, RCX, R8, R9];
const FLOAT_ARGUMENTS: u8 = 8;
/// With `few_registers`, for each class.
const FEW_REGISTERS: u8 = 3;

type Thread = ThreadHeader<u64>;
pub const ALLOCATION_TOP: Address = Address::at(THREAD, offset_of!(Thread, allocation_top) as i32);
pub const ALLOCATION_END: Address = Address::at(THREAD, offset_of!(Thread, allocation_end) as i32);
pub const STACK_LIMIT: Address = Address::at(THREAD, offset_of!(Thread, stack_limit) as i32);
pub const JAVA_SP: Address = Address::at(THREAD, offset_of!(Thread, java_sp) as i32);
pub const POLL: Address = Address::at(THREAD, offset_of!(Thread, poll) as i32);

impl From<Register> for Reg {
    #[inline]
    fn from(register: Register) -> Self {
        if register.is_sse() { Self::float(register.0 - 16) } else { Self::integer(register.0) }
    }
}

impl From<Reg> for Register {
    #[inline]
    fn from(reg: Reg) -> Self {
        if reg.class() == Class::Float { xmm(reg.number()) } else { Self(reg.number()) }
    }
}

/// Of a kernel. They come from the top, where other values seldom are.
pub fn vector_register(number: u16) -> Register {
    xmm(14 - number as u8)
}

pub fn set_of(registers: &[Register]) -> RegSet {
    registers.iter().fold(RegSet::EMPTY, |set, &register| set | Reg::from(register))
}

pub fn machine(few_registers: bool) -> Machine {
    Machine {
        allocatable: RegSet::from_masks(0xffff, 0xffff) - set_of(&[RSP, THREAD, SCRATCH, FLOAT_SCRATCH]),
        scratch: [SCRATCH.into(), FLOAT_SCRATCH.into()],
        word_size: WORD_SIZE.into(),
        return_address_size: WORD_SIZE.into(),
        stack_alignment: 16,
        register_limit: few_registers.then_some(FEW_REGISTERS),
    }
}

pub fn result_register(kind: Kind) -> Reg {
    if kind.is_float() { xmm(0) } else { RAX }.into()
}

#[derive(Default)]
pub struct Arguments {
    integers: usize,
    floats: u8,
    stack: u32,
}

impl Places for Arguments {
    fn place(&mut self, kind: Kind) -> Incoming {
        if kind.is_float() && self.floats < FLOAT_ARGUMENTS {
            self.floats += 1;
            Incoming::Register(xmm(self.floats - 1).into())
        } else if !kind.is_float() && self.integers < INTEGER_ARGUMENTS.len() {
            self.integers += 1;
            Incoming::Register(INTEGER_ARGUMENTS[self.integers - 1].into())
        } else {
            self.stack += u32::from(WORD_SIZE);
            Incoming::Stack(self.stack - u32::from(WORD_SIZE))
        }
    }
}
