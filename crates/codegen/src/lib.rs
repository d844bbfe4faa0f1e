//! Machine code from lowered SSA, and executables from machine code. `docs/code-generation.md` describes
//! the steps.

mod aarch64;
mod arm_condition;
mod armv7;
mod backend;
mod buffer;
mod description;
mod emit;
mod layout;
mod link;
mod machine;
mod output;
mod prepare;
mod schedule;
mod select;
mod sink;
mod source;
mod target;
mod vector;
mod x86_64;

use cortado_ir::{Body, Math};
use cortado_model::Result;

pub use description::Description;
pub use link::{Executable, Placement, Symbols, link, runtime_symbols};
pub use output::{CallSite, Global, MachineCode, Relocation, RelocationKind};
pub use source::{Place, Scope, Scopes};
pub use target::Target;

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub target: Target,
    /// Check the IR after every pass, and replay each register allocation symbolically.
    pub check: bool,
    /// Allocate as few registers as the instructions allow, to stress spilling.
    pub few_registers: bool,
    /// Only ARM code is scheduled.
    pub schedule: Schedule,
    /// Whether armv7 code may use `sdiv`, which the Cortex-A8 and A9 lack.
    pub hardware_division: bool,
    pub cpu: Cpu,
    /// Test for null with a branch, never by letting an access fault.
    pub explicit_null_checks: bool,
    pub vectorizes: bool,
    /// It does not change the code.
    pub has_debug_info: bool,
}

impl Options {
    pub const fn new(target: Target) -> Self {
        Self {
            target,
            check: false,
            few_registers: false,
            schedule: Schedule::CriticalPath,
            hardware_division: false,
            cpu: Cpu::Modern,
            explicit_null_checks: false,
            vectorizes: true,
            has_debug_info: false,
        }
    }

    /// Whether the code may use x86-64-v3: AVX2, BMI1, BMI2, FMA, `lzcnt`, `movbe` and all that they imply.
    pub fn is_x86_64_v3(&self) -> bool {
        self.target == Target::X86_64 && self.cpu == Cpu::Modern
    }

    pub fn has_instruction(&self, math: Math) -> bool {
        match (self.target, math) {
            (Target::Aarch64, _) | (_, Math::ReverseBytes) => true,
            (target, Math::ReverseBits) => target == Target::Armv7,
            _ => self.is_x86_64_v3(),
        }
    }
}

/// Which instructions x86-64 code may use. It makes no difference on ARM.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cpu {
    /// Those of x86-64-v3, which most processors since 2015 have.
    Modern,
    Baseline,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Schedule {
    #[default]
    CriticalPath,
    Off,
    /// Any legal order, in every block, chosen by this seed.
    Random(u64),
}

/// Scratch memory, to be kept by a thread from method to method.
#[derive(Default)]
pub struct CodeGenerator {
    preparer: prepare::Preparer,
    layout: layout::Layout,
    sinker: sink::Sinker,
    x86_64: backend::Backend<x86_64::Inst>,
    aarch64: backend::Backend<aarch64::Inst>,
    armv7: backend::Backend<armv7::Inst>,
}

impl CodeGenerator {
    /// The body must be lowered and swept. It keeps its meaning and its positions, but gains blocks.
    pub fn compile(&mut self, body: &mut Body, options: &Options) -> Result<MachineCode> {
        self.run(body, options, None)
    }

    /// The machine IR, its live intervals, and the final code with its bytes.
    pub fn describe(&mut self, body: &mut Body, options: &Options) -> Result<String> {
        Ok(self.inspect(body, options)?.text)
    }

    /// As [`Self::describe`], with a listing of each stage too.
    pub fn inspect(&mut self, body: &mut Body, options: &Options) -> Result<Description> {
        let mut description = Description::default();
        self.run(body, options, Some(&mut description))?;
        Ok(description)
    }

    fn run(
        &mut self,
        body: &mut Body,
        options: &Options,
        description: Option<&mut Description>,
    ) -> Result<MachineCode> {
        self.preparer.run(body);
        self.layout.compute(body);
        let kernels = vector::vectorize(body, &self.layout, options);
        if !kernels.is_empty() {
            self.preparer.run(body);
            self.layout.compute(body);
        }
        self.sinker.run(body, &self.layout);
        match options.target {
            Target::X86_64 => self.x86_64.compile(body, &self.layout, kernels, options, description),
            Target::Aarch64 => self.aarch64.compile(body, &self.layout, kernels, options, description),
            Target::Armv7 => self.armv7.compile(body, &self.layout, kernels, options, description),
        }
    }
}
