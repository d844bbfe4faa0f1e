//! The `Code` attribute of a class that is written afresh, which takes nothing from an input's.

use cortado_ir::Body;

use super::{Assembler, Unfit, Writer, write_variables};
use crate::build::ClassHeader;
use crate::code::{Detail, FRAMES_VERSION, VariableRow};
use crate::parsed::ParameterName;

const VARIABLES: &[u8] = b"LocalVariableTable";
const VARIABLE_TYPES: &[u8] = b"LocalVariableTypeTable";

impl Writer {
    /// Appends the attribute. The body is used up.
    pub(crate) fn write_afresh(
        &mut self,
        body: &mut Body,
        (header, shortens_frames): (&ClassHeader, bool),
        parameters: &[ParameterName],
        asm: &mut Assembler,
    ) -> Result<(), Unfit> {
        let length_at = asm.out.begin_attribute(asm.pool.utf8(b"Code")?);
        let has_frames = header.major_version > FRAMES_VERSION
            || header.major_version == FRAMES_VERSION && header.had_frames;
        // A parameter's name lasts only while frames list it.
        let shortens_frames =
            shortens_frames && has_frames && parameters.is_empty() && body.locals.is_empty();
        let code_length = self.write_instructions(body, header.major_version, shortens_frames, asm)?;
        let count_at = asm.out.reserve_u16();
        let mut count = 0;
        if has_frames && self.emission.frames.frames.len() > 1 {
            count += self.write_frames(header.major_version == FRAMES_VERSION, asm)?;
        }
        if !self.emission.lines.is_empty() {
            self.emission.lines.write(asm.pool.utf8(b"LineNumberTable")?, asm.out);
            count += 1;
        }
        if !body.locals.is_empty() {
            for (detail, name) in [(Detail::Variables, VARIABLES), (Detail::VariableTypes, VARIABLE_TYPES)] {
                let rows = self.emission.variables.rows(body, detail, asm.pool)?;
                count += write_variables(asm.out, Some(asm.pool.utf8(name)?), rows)?;
            }
        } else if !parameters.is_empty() {
            count += self.write_parameter_names(parameters, code_length, asm)?;
        }
        asm.out.set_u16(count_at, count);
        asm.out.end_attribute(length_at);
        Ok(())
    }

    /// Returns how many attributes it wrote.
    fn write_frames(&mut self, is_optional: bool, asm: &mut Assembler) -> Result<u16, Unfit> {
        let start = asm.out.len();
        match self.emission.frames.write(asm.pool.utf8(b"StackMapTable")?, asm.out, asm.pool) {
            // The JVM then infers the types, and the locals were allocated to allow for that.
            Err(Unfit::MissingClass) if is_optional => {
                asm.out.truncate(start);
                Ok(0)
            }
            written => written.map(|()| 1),
        }
    }

    /// Returns how many attributes it wrote.
    fn write_parameter_names(
        &self,
        parameters: &[ParameterName],
        code_length: usize,
        asm: &mut Assembler,
    ) -> Result<u16, Unfit> {
        let (mut plain, mut generic) = (Vec::new(), Vec::new());
        for &ParameterName { slot, name, ty, signature } in parameters {
            let (name, descriptor) = (asm.pool.utf8(name.bytes())?, asm.pool.field_descriptor(ty)?);
            let row = VariableRow {
                start: 0,
                length: self.argument_end(slot, code_length),
                name,
                descriptor,
                slot,
            };
            plain.push(row);
            if let Some(signature) = signature {
                generic.push(VariableRow { descriptor: asm.pool.signature(signature)?, ..row });
            }
        }
        let count = write_variables(asm.out, Some(asm.pool.utf8(VARIABLES)?), plain)?;
        Ok(count + write_variables(asm.out, Some(asm.pool.utf8(VARIABLE_TYPES)?), generic)?)
    }
}
