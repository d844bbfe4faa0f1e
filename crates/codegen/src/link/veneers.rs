//! On ARM, every call into the runtime goes through one veneer for its symbol. That records the caller's stack
//! pointer and return address in the thread, and jumps to an absolute address, which no branch could reach.

use std::mem::offset_of;

use cortado_abi::ThreadHeader;

use crate::Target;

/// Of each veneer, and of the address that follows its code.
pub const ALIGNMENT: usize = 4;

/// The code, which loads the symbol's address from the four bytes after it. None if calls need no veneer.
pub fn code(target: Target) -> Option<Vec<u8>> {
    match target {
        Target::X86_64 => None,
        Target::Aarch64 => {
            let field = |offset: usize| (offset as u32 / 8) << 10;
            let words = [
                0x9100_03f0,                                                 // mov x16, sp
                0xf900_0390 | field(offset_of!(ThreadHeader<u64>, java_sp)), // str x16, [x28, #java_sp]
                0xf900_039e | field(offset_of!(ThreadHeader<u64>, java_pc)), // str x30, [x28, #java_pc]
                0x1800_0050,                                                 // ldr w16, .+8
                0xd61f_0200,                                                 // br x16
            ];
            Some(words.into_iter().flat_map(u32::to_le_bytes).collect())
        }
        Target::Armv7 => {
            let pairs = [
                [0xf8ca, 0xd000 | offset_of!(ThreadHeader<u32>, java_sp) as u16], // str.w sp, [r10, #java_sp]
                [0xf8ca, 0xe000 | offset_of!(ThreadHeader<u32>, java_pc) as u16], // str.w lr, [r10, #java_pc]
                [0xf8df, 0xf000], // ldr.w pc, [pc], which enters ARM or Thumb code
            ];
            Some(pairs.into_iter().flatten().flat_map(u16::to_le_bytes).collect())
        }
    }
}
