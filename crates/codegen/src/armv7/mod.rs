//! The armv7 back end: Thumb-2 and VFPv3-D16, for hard-float Linux.

mod access;
mod buffer;
mod convention;
mod emit;
mod encode;
mod inst;
mod operand;
mod select;
#[cfg(test)]
mod tests;
mod vfp;

use cortado_ir::Body;
use cortado_model::{Kind, Result};
use cortado_regalloc::linear_scan::{Class, Machine, Reg};

pub use self::buffer::patch;
pub use self::inst::Inst;
use crate::Options;
use crate::backend::InstructionSet;
use crate::description::Description;
use crate::layout::Layout;
use crate::select::Selection;

impl InstructionSet for Inst {
    type Scratch = select::Scratch;

    fn machine(options: &Options) -> Machine {
        convention::machine(options.few_registers)
    }

    fn register_name(register: Reg) -> String {
        format!("{}{}", if register.class() == Class::Integer { 'r' } else { 'd' }, register.number())
    }

    fn select(
        selection: &mut Selection<Self>,
        scratch: &mut Self::Scratch,
        body: &Body,
        layout: &Layout,
        options: &Options,
        description: Option<&mut Description>,
    ) -> Result<()> {
        select::run(selection, scratch, body, layout, options)?;
        selection.builder.schedule(body, layout, options, description);
        selection.builder.finish(body, layout, convention::result_register(Kind::Reference, 0));
        Ok(())
    }
}
