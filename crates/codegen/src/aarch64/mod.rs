//! The AArch64 back end, for Armv8.0.

mod convention;
mod emit;
mod encode;
mod immediate;
mod inst;
mod jump;
mod neon;
mod operand;
mod select;
#[cfg(test)]
mod tests;

use cortado_ir::Body;
use cortado_model::{Kind, Result};
use cortado_regalloc::linear_scan::{Class, Machine, Reg};

pub use self::inst::Inst;
pub use self::jump::patch;
use crate::Options;
use crate::backend::InstructionSet;
use crate::description::Description;
use crate::layout::Layout;
use crate::select::Selection;

impl InstructionSet for Inst {
    type Scratch = ();

    fn machine(options: &Options) -> Machine {
        convention::machine(options.few_registers)
    }

    fn register_name(register: Reg) -> String {
        format!("{}{}", if register.class() == Class::Integer { 'x' } else { 'd' }, register.number())
    }

    fn select(
        selection: &mut Selection<Self>,
        (): &mut (),
        body: &Body,
        layout: &Layout,
        options: &Options,
        description: Option<&mut Description>,
    ) -> Result<()> {
        selection.run(body, layout, options)?;
        selection.builder.schedule(body, layout, options, description);
        selection.builder.finish(body, layout, convention::result_register(Kind::Reference));
        Ok(())
    }
}
