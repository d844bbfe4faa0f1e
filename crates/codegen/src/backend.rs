//! The steps from a prepared body to code, for any target.

use std::fmt::Debug;

use cortado_ir::Body;
use cortado_model::{Result, bail};
use cortado_regalloc::linear_scan::{self, Allocator, Machine, Reg};

use crate::description::{Allocated, Description};
use crate::emit::{Emission, Emit};
use crate::layout::Layout;
use crate::select::Selection;
use crate::vector::Kernel;
use crate::{MachineCode, Options};

/// A target, named by its machine instruction.
pub trait InstructionSet: Emit + Debug {
    /// Memory that `select` keeps from method to method.
    type Scratch: Default;

    fn machine(options: &Options) -> Machine;

    /// As the final code calls it.
    fn register_name(register: Reg) -> String;

    /// Fills the cases, and finishes the builder with the instructions in their final order.
    fn select(
        selection: &mut Selection<Self>,
        scratch: &mut Self::Scratch,
        body: &Body,
        layout: &Layout,
        options: &Options,
        description: Option<&mut Description>,
    ) -> Result<()>;
}

pub struct Backend<I: InstructionSet> {
    selection: Selection<I>,
    scratch: I::Scratch,
    allocator: Allocator,
    emission: Emission<I>,
}

impl<I: InstructionSet> Default for Backend<I> {
    fn default() -> Self {
        let (selection, scratch, allocator, emission) = Default::default();
        Self { selection, scratch, allocator, emission }
    }
}

impl<I: InstructionSet> Backend<I> {
    /// Each step adds to `description`, if there is one.
    pub fn compile(
        &mut self,
        body: &Body,
        layout: &Layout,
        kernels: Vec<Kernel>,
        options: &Options,
        mut description: Option<&mut Description>,
    ) -> Result<MachineCode> {
        self.selection.kernels = kernels;
        I::select(&mut self.selection, &mut self.scratch, body, layout, options, description.as_deref_mut())?;
        let (ir, machine) = (&self.selection.builder.ir, I::machine(options));
        let allocation = self.allocator.allocate(&ir.function, &machine);
        if options.check
            && let Err(violations) = linear_scan::check(&ir.function, &machine, allocation)
        {
            bail!("the register allocation is wrong:\n{}\n{}", violations.join("\n"), ir.describe());
        }
        let code =
            self.emission.run(body, layout, &self.selection, allocation, options, description.is_some());
        if let Some(description) = description {
            let text = &mut description.text;
            *text += &format!("; machine IR\n{}", ir.describe());
            *text += &format!("\n; intervals\n{}", self.allocator.describe(&ir.function));
            *text += &format!("\n; code, with a frame of {} bytes\n", code.frame_size);
            *text += &self.emission.buffer.listing(&code);
            let (builder, allocator) = (&self.selection.builder, &self.allocator);
            Allocated::new(body, layout, builder, allocator).list(&self.emission.buffer, &code, description);
        }
        Ok(code)
    }
}
