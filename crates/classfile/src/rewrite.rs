//! Writes a class again with new code for some of its methods. Everything else is copied byte for byte,
//! but for constant-pool indices.

use cortado_ir::Body;
use cortado_model::{Classes, Diagnostic, Result};

use crate::attributes::IndexFinder;
use crate::bytes::{Cursor, u16_at};
use crate::class::{ClassFile, Member};
use crate::code::{Code, Detail};
use crate::entries::wrong_entry;
use crate::kotlin::InlineMarks;
use crate::narrow::NarrowConstants;
use crate::opcode::{LDC, for_each_instruction, has_pool_index};
use crate::output::Output;
use crate::pool::Pool;
use crate::read::Reader;
use crate::write::{Assembler, Sizes, Unfit, Writer, write_variables};

/// For each of its [`Code`]s in turn: [`ClassRewriter::read`], perhaps [`ClassRewriter::write`], and
/// [`ClassRewriter::keep`] unless what was written is to stand.
pub struct ClassRewriter<'c, 'a> {
    class: &'c ClassFile<'a>,
    pool: Pool<'c, 'a>,
    narrow: NarrowConstants,
    inline_marks: InlineMarks,
    out: Output,
    /// The offsets of the constant-pool indices outside code.
    indices: Vec<u32>,
    /// Whether an attribute that we cannot read may depend on the numbering of the pool.
    is_pinned: bool,
    /// How much of the input has been dealt with, and how long the output was before the last `Code`.
    copied: usize,
    code_start: usize,
}

impl<'c, 'a> ClassRewriter<'c, 'a> {
    /// Validates all of the class but its bytecode, and returns that in order.
    pub fn new(class: &'c ClassFile<'a>, classes: &'c dyn Classes) -> Result<(Self, Vec<Code<'a>>)> {
        class.entries.validate()?;
        let mut finder = IndexFinder::new(&class.entries, class.major_version);
        let mut cursor = Cursor::at(class.bytes, class.header + 2);
        (0..2).try_for_each(|_| finder.index(&mut cursor))?;
        (0..cursor.u16()?).try_for_each(|_| finder.index(&mut cursor))?;
        let mut codes = Vec::with_capacity(class.methods.len());
        for field in &class.fields {
            scan_member(class, field, &mut finder, None)
                .map_err(|error| within_member(error, class, field))?;
        }
        for method in &class.methods {
            scan_member(class, method, &mut finder, Some(&mut codes))
                .map_err(|error| within_member(error, class, method))?;
        }
        class.attributes_at(class.attributes).try_for_each(|attribute| finder.attribute(&attribute?))?;
        let is_pinned = finder.is_incomplete;
        let rewriter = Self {
            class,
            pool: Pool::new(&class.entries, class.ty, classes),
            narrow: NarrowConstants::choose(&codes, class.entries.count(), is_pinned),
            inline_marks: InlineMarks::find(class),
            out: Output::with_capacity(class.bytes.len() - class.header),
            indices: finder.offsets,
            is_pinned,
            copied: class.header,
            code_start: 0,
        };
        Ok((rewriter, codes))
    }

    /// Whether another tool depends on these very instructions: an attribute that we cannot read may point
    /// into them, or Kotlin's compiler may inline them.
    pub fn is_relied_on(&self, code: &Code) -> bool {
        code.details(Detail::Unknown).next().is_some() || self.inline_marks.is_inline(self.class, code)
    }

    /// Builds SSA in `body`. Returns `false` for code that is past our limits.
    pub fn read(
        &mut self,
        code: &Code<'a>,
        is_debug: bool,
        reader: &mut Reader,
        body: &mut Body,
    ) -> Result<bool> {
        reader.read(code, &mut self.pool, is_debug, body)
    }

    /// Writes `body`, which `reader` has just built from `code`, in its place. The body is used up.
    pub fn write(
        &mut self,
        code: &Code<'a>,
        body: &mut Body,
        reader: &Reader,
        writer: &mut Writer,
    ) -> Result<Sizes, Unfit> {
        self.advance_to(code);
        let mut asm =
            Assembler { out: &mut self.out, pool: &mut self.pool, narrow: &mut self.narrow, lines: None };
        writer.write(body, code, &reader.provenance, &mut asm)
    }

    /// Copies the input's code. Of its local variables only the parameters stay, unless `all_variables`.
    pub fn keep(&mut self, code: &Code<'a>, all_variables: bool) -> Result<()> {
        self.advance_to(code);
        let (bytes, out) = (self.class.bytes, &mut self.out);
        let length_at = out.begin_attribute(code.attribute.name_index);
        let start = code.attribute.body.offset;
        out.copy(bytes, start..start + 8, &[]);
        let entries = &self.class.entries;
        let checked =
            |index: u16| if entries.get(index).is_empty() { Err(wrong_entry(index)) } else { Ok(index) };
        for_each_instruction(code.bytes, |_, instruction| {
            out.u8(instruction[0]);
            let mut rest = &instruction[1..];
            if instruction[0] == LDC {
                out.narrow_index(checked(rest[0].into())?);
                rest = &[];
            } else if has_pool_index(instruction[0]) {
                out.index(checked(u16_at(rest, 0))?);
                rest = &rest[2..];
            }
            rest.iter().for_each(|&byte| out.u8(byte));
            Ok(())
        })?;
        out.u16(code.handlers.len() as u16);
        for row in code.handlers {
            out.copy(row, 0..6, &[]);
            match u16_at(row, 6) {
                0 => out.u16(0),
                class => out.index(checked(class)?),
            }
        }
        let count_at = out.reserve_u16();
        let mut count = 0;
        let mut finder = IndexFinder::new(entries, code.class_version);
        for (detail, attribute) in &code.details {
            if all_variables || !matches!(detail, Detail::Variables | Detail::VariableTypes) {
                finder.attribute(attribute)?;
                out.copy(bytes, attribute.range(), &finder.offsets);
                count += 1;
            }
        }
        for detail in [Detail::Variables, Detail::VariableTypes].into_iter().filter(|_| !all_variables) {
            count += write_variables(out, code.name_of(detail), code.parameters(detail, entries))
                .expect("there are few parameters");
        }
        out.set_u16(count_at, count);
        out.end_attribute(length_at);
        Ok(())
    }

    /// Copies what precedes `code`, or drops an earlier attempt at it.
    fn advance_to(&mut self, code: &Code) {
        let range = code.attribute.range();
        if self.copied <= range.start {
            self.out.copy(self.class.bytes, self.copied..range.start, &self.indices);
            (self.copied, self.code_start) = (range.end, self.out.len());
        }
        self.out.truncate(self.code_start);
    }

    pub fn finish(mut self) -> Vec<u8> {
        let bytes = self.class.bytes;
        self.out.copy(bytes, self.copied..bytes.len(), &self.indices);
        self.out.link(&bytes[..8], &self.pool, self.is_pinned, bytes.len())
    }
}

fn within_member(error: Diagnostic, class: &ClassFile, member: &Member) -> Diagnostic {
    let text = |index: u16| String::from_utf8_lossy(class.entries.utf8(index).unwrap_or(b"?"));
    let separator = if text(member.descriptor).starts_with('(') { "" } else { ":" };
    error.within(format_args!("{}{separator}{}", text(member.name), text(member.descriptor)))
}

fn scan_member<'a>(
    class: &ClassFile<'a>,
    member: &Member,
    finder: &mut IndexFinder<'_, 'a>,
    mut codes: Option<&mut Vec<Code<'a>>>,
) -> Result<()> {
    for (index, offset) in [(member.name, 2), (member.descriptor, 4)] {
        class.entries.utf8(index)?;
        finder.offsets.push((member.range.start + offset) as u32);
    }
    for attribute in class.attributes_at(member.attributes()) {
        let attribute = attribute?;
        let Some(codes) = codes.as_mut().filter(|_| attribute.name == b"Code") else {
            finder.attribute(&attribute)?;
            continue;
        };
        let code = Code::parse(class, member, attribute)?;
        // These are searched again if they are copied. What matters now is whether they can be.
        let found = finder.offsets.len();
        for (detail, attribute) in &code.details {
            if matches!(detail, Detail::TypeAnnotations | Detail::Unknown) {
                finder.attribute(attribute)?;
            }
        }
        finder.offsets.truncate(found);
        codes.push(code);
    }
    Ok(())
}
