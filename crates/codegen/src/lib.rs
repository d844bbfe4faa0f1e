//! Machine code from lowered SSA, and executables from machine code. `docs/code-generation.md` describes
//! the steps.

mod link;
mod output;
mod target;

use cortado_ir::Body;
use cortado_model::{Result, bail};

pub use link::{Executable, link, runtime_symbols};
pub use output::{CallSite, Global, MachineCode, Relocation, RelocationKind};
pub use target::Target;

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub target: Target,
    /// Replay each register allocation symbolically.
    pub check: bool,
    /// Allocate as few registers as the instructions allow, to stress spilling.
    pub few_registers: bool,
}

/// Scratch memory, to be kept by a thread from method to method.
#[derive(Default)]
pub struct CodeGenerator {}

impl CodeGenerator {
    pub fn compile(&mut self, _body: &mut Body, options: &Options) -> Result<MachineCode> {
        bail!("there is no instruction selector for {}", options.target.name())
    }

    /// The machine IR, its live intervals, and the final code with its bytes.
    pub fn describe(&mut self, _body: &mut Body, options: &Options) -> Result<String> {
        bail!("there is no instruction selector for {}", options.target.name())
    }
}
