//! The x86-64 back end.

mod buffer;
mod convention;
mod emit;
mod encode;
mod inst;
mod operand;
mod select;
#[cfg(test)]
mod tests;

use cortado_ir::Body;
use cortado_model::{Result, bail};
use cortado_regalloc::linear_scan::{self, Allocator};

use crate::layout::Layout;
use crate::{MachineCode, Options};

#[derive(Default)]
pub struct Backend {
    selection: select::Selection,
    allocator: Allocator,
    emission: emit::Emission,
}

impl Backend {
    /// Each step adds to `description`, if there is one.
    pub fn compile(
        &mut self,
        body: &Body,
        layout: &Layout,
        options: &Options,
        description: Option<&mut String>,
    ) -> Result<MachineCode> {
        self.selection.run(body, layout)?;
        let (ir, machine) = (&self.selection.builder.ir, convention::machine(options.few_registers));
        let allocation = self.allocator.allocate(&ir.function, &machine);
        if options.check
            && let Err(violations) = linear_scan::check(&ir.function, &machine, allocation)
        {
            bail!("the register allocation is wrong:\n{}\n{}", violations.join("\n"), ir.describe());
        }
        let code = self.emission.run(body, layout, &self.selection, allocation, description.is_some());
        if let Some(text) = description {
            *text += &format!("; machine IR\n{}", ir.describe());
            *text += &format!("\n; intervals\n{}", self.allocator.describe(&ir.function));
            *text += &format!("\n; code, with a frame of {} bytes\n", code.frame_size);
            *text += &self.emission.buffer.listing(&code);
        }
        Ok(code)
    }
}
