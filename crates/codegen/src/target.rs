//! The machines that code is made for, and what the rest of the compiler needs to know of each.

use std::str::FromStr;

use cortado_abi::{DATA_ADDRESS, REFERENCE_SHIFT, TEXT_ADDRESS};
use cortado_model::{Diagnostic, Result, bail};

use crate::RelocationKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    X86_64,
    Aarch64,
    /// Thumb-2 with VFPv3-D16, and floats passed in registers.
    Armv7,
}

impl Target {
    pub const ALL: [Self; 3] = [Self::X86_64, Self::Aarch64, Self::Armv7];

    /// The machine that the compiler runs on, or x86-64 if that is none of ours.
    pub const HOST: Self = if cfg!(target_arch = "aarch64") {
        Self::Aarch64
    } else if cfg!(target_arch = "arm") {
        Self::Armv7
    } else {
        Self::X86_64
    };

    /// Of an address, in bytes.
    pub fn word_size(self) -> u32 {
        match self {
            Self::X86_64 | Self::Aarch64 => 8,
            Self::Armv7 => 4,
        }
    }

    /// What data holds, and an indirect call takes, for the code at `address`.
    pub fn code_address(self, address: u32) -> u32 {
        match self {
            Self::X86_64 | Self::Aarch64 => address,
            Self::Armv7 => address | 1,
        }
    }

    /// Whether other threads may see plain stores in another order.
    pub fn is_weakly_ordered(self) -> bool {
        self != Self::X86_64
    }

    /// The most bytes of code that calls can span.
    pub fn code_limit(self) -> usize {
        match self {
            Self::X86_64 | Self::Armv7 => (DATA_ADDRESS - TEXT_ADDRESS) as usize,
            Self::Aarch64 => 120 << 20,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::X86_64 => "x86_64",
            Self::Aarch64 => "aarch64",
            Self::Armv7 => "armv7",
        }
    }

    /// Resolves the relocation at offset `at` of `text`, which starts at [`TEXT_ADDRESS`]. `address`
    /// includes the addend.
    pub fn patch(self, text: &mut [u8], at: usize, kind: RelocationKind, address: u32) {
        match self {
            Self::X86_64 => {
                let field = match kind {
                    RelocationKind::Branch => address.wrapping_sub(TEXT_ADDRESS + at as u32 + 4),
                    RelocationKind::Address => address,
                    RelocationKind::ShiftedAddress => address >> REFERENCE_SHIFT,
                };
                text[at..at + 4].copy_from_slice(&field.to_le_bytes());
            }
            Self::Aarch64 => crate::aarch64::patch(text, at, kind, address),
            Self::Armv7 => crate::armv7::patch(text, at, kind, address),
        }
    }
}

impl FromStr for Target {
    type Err = Diagnostic;

    fn from_str(name: &str) -> Result<Self> {
        match Self::ALL.into_iter().find(|target| target.name() == name) {
            Some(target) => Ok(target),
            None => {
                bail!("unknown target `{name}`: the targets are {}", Self::ALL.map(Self::name).join(", "))
            }
        }
    }
}
