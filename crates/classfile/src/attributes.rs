//! Where attributes refer to the constant pool (JVMS 4.7), so that they can be copied while it is
//! renumbered. An attribute that is not described here may hide indices anywhere.

use cortado_model::{Result, bail};

use crate::bytes::Cursor;
use crate::class::Attribute;
use crate::entries::{Entries, wrong_entry};
use crate::stack_map;

/// Annotations nest only as deep as their types are declared, and records not at all.
pub(crate) const NESTING_LIMIT: u32 = 200;

#[derive(Clone, Copy)]
enum Part {
    /// A constant-pool index, or 0.
    Index,
    Skip(usize),
    /// A `u2` count, then that many rows.
    Table(&'static [Part]),
    /// A `u1` count, then that many rows.
    ShortTable(&'static [Part]),
    Rest,
    Attribute,
    ElementValue,
    TypeTarget,
    StackMap,
}

use Part::{ElementValue, Index, Rest, ShortTable, Skip, Table};

const INDICES: Part = Table(&[Index]);
const PAIRS: Part = Table(&[Index, ElementValue]);
const ANNOTATIONS: Part = Table(&[Index, PAIRS]);
const TYPE_PATH: Part = ShortTable(&[Skip(2)]);
const EXPORTS: Part = Table(&[Index, Skip(2), INDICES]);

fn layout(name: &[u8]) -> Option<&'static [Part]> {
    Some(match name {
        b"LineNumberTable" => &[Table(&[Skip(4)])],
        b"LocalVariableTable" | b"LocalVariableTypeTable" => &[Table(&[Skip(4), Index, Index, Skip(2)])],
        b"StackMapTable" => &[Part::StackMap],
        b"Signature" | b"SourceFile" | b"ConstantValue" | b"NestHost" | b"ModuleMainClass" => &[Index],
        b"Exceptions" | b"NestMembers" | b"PermittedSubclasses" | b"ModulePackages" => &[INDICES],
        b"InnerClasses" => &[Table(&[Index, Index, Index, Skip(2)])],
        b"EnclosingMethod" => &[Index, Index],
        b"BootstrapMethods" => &[Table(&[Index, INDICES])],
        b"MethodParameters" => &[ShortTable(&[Index, Skip(2)])],
        b"RuntimeVisibleAnnotations" | b"RuntimeInvisibleAnnotations" => &[ANNOTATIONS],
        b"RuntimeVisibleParameterAnnotations" | b"RuntimeInvisibleParameterAnnotations" => {
            &[ShortTable(&[ANNOTATIONS])]
        }
        b"RuntimeVisibleTypeAnnotations" | b"RuntimeInvisibleTypeAnnotations" => {
            &[Table(&[Part::TypeTarget, TYPE_PATH, Index, PAIRS])]
        }
        b"AnnotationDefault" => &[ElementValue],
        b"Record" => &[Table(&[Index, Index, Table(&[Part::Attribute])])],
        b"Module" => &[
            Index,
            Skip(2),
            Index,
            Table(&[Index, Skip(2), Index]),
            EXPORTS,
            EXPORTS,
            INDICES,
            Table(&[Index, INDICES]),
        ],
        b"SourceDebugExtension" => &[Rest],
        // The JDK's own, from `jmod` and `jlink`.
        b"ModuleTarget" => &[Index],
        b"ModuleResolution" => &[Skip(2)],
        b"ModuleHashes" => &[Index, Table(&[Index, Table(&[Skip(1)])])],
        _ => return None,
    })
}

/// The JVM reads annotations only when asked, and ignores an attribute that is newer than the class.
fn is_checked_on_loading(name: &[u8], class_version: u16) -> bool {
    let first_version = match name {
        b"Signature" | b"EnclosingMethod" => 49,
        b"BootstrapMethods" => 51,
        b"NestHost" | b"NestMembers" => 55,
        b"Record" => 60,
        b"PermittedSubclasses" => 61,
        _ if name.starts_with(b"Module") => 53,
        _ if name.starts_with(b"Runtime") || name == b"AnnotationDefault" => return false,
        _ => 0,
    };
    class_version >= first_version
}

/// Collects the offsets of constant-pool indices, in increasing order.
pub(crate) struct IndexFinder<'e, 'a> {
    entries: &'e Entries<'a>,
    pub offsets: Vec<u32>,
    /// Whether some attribute could not be searched.
    pub is_incomplete: bool,
    depth: u32,
    class_version: u16,
}

impl<'e, 'a> IndexFinder<'e, 'a> {
    pub fn new(entries: &'e Entries<'a>, class_version: u16) -> Self {
        Self { entries, offsets: Vec::new(), is_incomplete: false, depth: 0, class_version }
    }

    #[inline]
    pub fn index(&mut self, cursor: &mut Cursor) -> Result<()> {
        let offset = cursor.offset;
        match cursor.u16()? {
            0 => {}
            index if self.entries.get(index).is_empty() => return Err(wrong_entry(index)),
            _ => self.offsets.push(offset as u32),
        }
        Ok(())
    }

    pub fn attribute(&mut self, attribute: &Attribute<'a>) -> Result<()> {
        self.offsets.push(attribute.start as u32);
        let mut body = attribute.body;
        let Some(parts) = layout(attribute.name) else {
            self.is_incomplete |= !body.is_at_end();
            return Ok(());
        };
        let (found, depth) = (self.offsets.len(), self.depth);
        let walked = self.walk(parts, &mut body).and_then(|()| match body.rest().len() {
            0 => Ok(()),
            extra => bail!("{extra} bytes follow its end"),
        });
        match walked {
            Err(_) if !is_checked_on_loading(attribute.name, self.class_version) => {
                self.offsets.truncate(found);
                (self.is_incomplete, self.depth) = (true, depth);
                Ok(())
            }
            other => other.map_err(|error| error.within(String::from_utf8_lossy(attribute.name))),
        }
    }

    /// What follows the target of a type annotation.
    pub fn type_annotation_rest(&mut self, cursor: &mut Cursor<'a>) -> Result<()> {
        self.walk(&[TYPE_PATH, Index, PAIRS], cursor)
    }

    /// The target and the path of a type annotation.
    pub fn type_annotation_target(&mut self, cursor: &mut Cursor<'a>) -> Result<()> {
        self.walk(&[Part::TypeTarget, TYPE_PATH], cursor)
    }

    /// What follows the type of an annotation.
    pub fn element_pairs(&mut self, cursor: &mut Cursor<'a>) -> Result<()> {
        self.walk(&[PAIRS], cursor)
    }

    fn walk(&mut self, parts: &[Part], cursor: &mut Cursor<'a>) -> Result<()> {
        self.depth += 1;
        if self.depth > NESTING_LIMIT {
            bail!("nested more than {NESTING_LIMIT} deep");
        }
        for part in parts {
            match *part {
                Index => self.index(cursor)?,
                Skip(len) => _ = cursor.take(len)?,
                Table(&[Skip(len)]) => {
                    let count = usize::from(cursor.u16()?);
                    cursor.take(count * len)?;
                }
                Table(row) => (0..cursor.u16()?).try_for_each(|_| self.walk(row, cursor))?,
                ShortTable(row) => (0..cursor.u8()?).try_for_each(|_| self.walk(row, cursor))?,
                Rest => cursor.offset = cursor.end(),
                Part::Attribute => self.attribute(&Attribute::read(cursor, self.entries)?)?,
                ElementValue => self.walk(element_value(cursor.u8()?)?, cursor)?,
                Part::TypeTarget => self.walk(type_target(cursor.u8()?)?, cursor)?,
                Part::StackMap => {
                    let whole = *cursor;
                    stack_map::for_each_class(cursor, |offset| self.index(&mut whole.moved_to(offset)))?;
                }
            }
        }
        self.depth -= 1;
        Ok(())
    }
}

fn element_value(tag: u8) -> Result<&'static [Part]> {
    Ok(match tag {
        b'B' | b'C' | b'D' | b'F' | b'I' | b'J' | b'S' | b'Z' | b's' | b'c' => &[Index],
        b'e' => &[Index, Index],
        b'@' => &[Index, PAIRS],
        b'[' => &[Table(&[ElementValue])],
        _ => bail!("unknown annotation value tag {tag}"),
    })
}

/// JVMS 4.7.20.1.
fn type_target(target_type: u8) -> Result<&'static [Part]> {
    Ok(match target_type {
        0x13..=0x15 => &[],
        0x00 | 0x01 | 0x16 => &[Skip(1)],
        0x10..=0x12 | 0x17 | 0x42..=0x46 => &[Skip(2)],
        0x47..=0x4b => &[Skip(3)],
        0x40 | 0x41 => &[Table(&[Skip(6)])],
        _ => bail!("unknown type-annotation target {target_type}"),
    })
}
