//! The x86-64 back end.

mod buffer;
mod convention;
mod emit;
mod encode;
mod inst;
mod operand;
mod packed;
mod select;
#[cfg(test)]
mod tests;
mod vex;

use cortado_ir::Body;
use cortado_model::{Kind, Result};
use cortado_regalloc::linear_scan::{Class, Machine, Reg};

pub use self::inst::Inst;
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
        let number = register.number();
        let is_integer = register.class() == Class::Integer;
        if is_integer { operand::Register(number) } else { operand::xmm(number) }.name(operand::Size::Qword)
    }

    fn select(
        selection: &mut Selection<Self>,
        (): &mut (),
        body: &Body,
        layout: &Layout,
        options: &Options,
        _: Option<&mut Description>,
    ) -> Result<()> {
        selection.run(body, layout, options)?;
        selection.builder.finish(body, layout, convention::result_register(Kind::Reference));
        Ok(())
    }
}
