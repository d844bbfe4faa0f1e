//! Dalvik bytecode as text, for people. Registers are `r0` and so on, since `v0` is a value in other listings.

use cortado_dexfile::{Code, Format, Instruction, Opcode, Reference, instructions};
use cortado_ir::listing::{Line, Listing};
use cortado_ir::{Constant, literal_of};
use cortado_model::Result;

pub(crate) fn disassemble(code: &Code) -> Result<Listing> {
    let mut lines = Vec::new();
    for instruction in instructions(&code.units) {
        let instruction = instruction?;
        let text = match instruction.payload() {
            Some(payload) => format!("a table of {} bytes", 2 * payload.units().len()),
            None => format!("{} {}", instruction.opcode.name(), operands(code, instruction).join(", ")),
        };
        lines.push(Line { margin: format!("{:04x}", instruction.address), ..Line::new(text.trim_end()) });
        if matches!(instruction.opcode, Opcode::PackedSwitch | Opcode::SparseSwitch) {
            let cases = instruction.table(&code.units)?.cases(instruction.address);
            lines.extend(cases.map(|(key, target)| Line::new(format!("  case {key}: {target:04x}"))));
        }
    }
    for range in &code.tries {
        let handler = &code.handlers[range.handler as usize];
        let typed = handler.catches.iter().map(|&(ty, target)| (ty.to_string(), target));
        lines.extend(typed.chain(handler.catch_all.map(|target| ("all".to_owned(), target))).map(
            |(ty, target)| {
                Line::new(format!("from {:04x} to {:04x} catch {ty} at {target:04x}", range.start, range.end))
            },
        ));
    }
    let note = format!(
        "{} bytes. Of {} registers, the last {} hold arguments.",
        2 * code.units.len(),
        code.registers,
        code.ins
    );
    Ok(Listing::encoded("DEX code", note, lines))
}

fn operands(code: &Code, instruction: Instruction) -> Vec<String> {
    use Format::*;
    let registers = instruction.registers().into_iter().zip(instruction.opcode.operand_widths());
    let registers = registers.filter(|&(_, width)| width > 0).map(|(register, _)| register);
    let mut operands: Vec<_> = registers.chain(instruction.arguments()).map(|it| format!("r{it}")).collect();
    if matches!(instruction.opcode.format(), F11n | F21s | F21h | F22b | F22s | F31i | F51l) {
        operands.push(instruction.literal().to_string());
    }
    operands.extend(instruction.target().map(|target| format!("{target:04x}")));
    let references = &code.references[code.references.partition_point(|it| it.0 < instruction.address)..];
    operands.extend(references.iter().take_while(|it| it.0 == instruction.address).map(|it| match it.1 {
        Reference::String(text) => literal_of(Constant::String(text)),
        Reference::Type(ty) => ty.to_string(),
        Reference::Field(field) => field.to_string(),
        Reference::Method(method) => method.to_string(),
        Reference::Proto(proto) => proto.to_string(),
        Reference::MethodHandle(handle) => handle.to_string(),
        Reference::CallSite(index) => format!("call site {index}"),
    }));
    operands
}
