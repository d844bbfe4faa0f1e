//! The outline of a class file (JVMS 4.1): where its members and attributes lie. Nothing is copied.

use std::ops::Range;
use std::sync::OnceLock;

use cortado_model::{Access, ClassInfo, FieldInfo, MethodRef, Origin, Proto, Result, Symbol, Type, bail};

use crate::bytes::{Cursor, u16_at};
use crate::entries::{Entries, malformed};
use crate::pool::Item;

pub(crate) const MAGIC: u32 = 0xcafe_babe;
const FIRST_VERSION: u16 = 45;
/// From here the JVM lets only initializers write final fields.
const STRICT_FINALS_VERSION: u16 = 53;

pub struct ClassFile<'a> {
    pub(crate) bytes: &'a [u8],
    pub(crate) entries: Entries<'a>,
    pub major_version: u16,
    pub access: Access,
    pub ty: Type,
    /// Where `access_flags` is, just past the constant pool.
    pub(crate) header: usize,
    pub(crate) fields: Vec<Member>,
    pub(crate) methods: Vec<Member>,
    /// Where the class's own `attributes_count` is.
    pub(crate) attributes: usize,
    /// By index: the entries that have been resolved for a whole-program compiler.
    pub(crate) items: OnceLock<Box<[OnceLock<Item>]>>,
    /// Where each row of `BootstrapMethods` is.
    pub(crate) bootstrap_rows: OnceLock<Box<[u32]>>,
}

/// A `field_info` or `method_info`.
pub(crate) struct Member {
    pub range: Range<usize>,
    pub access: Access,
    pub name: u16,
    pub descriptor: u16,
}

impl Member {
    pub fn attributes(&self) -> usize {
        self.range.start + 6
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Attribute<'a> {
    /// Where its `attribute_name_index` is.
    pub start: usize,
    pub name_index: u16,
    pub name: &'a [u8],
    pub body: Cursor<'a>,
}

impl<'a> Attribute<'a> {
    #[inline]
    pub fn read(cursor: &mut Cursor<'a>, entries: &Entries<'a>) -> Result<Self> {
        let start = cursor.offset;
        let name_index = cursor.u16()?;
        let name = entries.utf8(name_index)?;
        let len = cursor.u32()? as usize;
        Ok(Self { start, name_index, name, body: cursor.section(len)? })
    }

    pub fn range(&self) -> Range<usize> {
        self.start..self.body.end()
    }
}

impl<'a> ClassFile<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let mut cursor = Cursor::new(bytes);
        if cursor.u32()? != MAGIC {
            bail!("not a class file: it does not begin with CAFEBABE");
        }
        if u32::try_from(bytes.len()).is_err() {
            bail!("a class file may not exceed 4 GiB");
        }
        let (_minor_version, major_version) = (cursor.u16()?, cursor.u16()?);
        if major_version < FIRST_VERSION {
            bail!("class-file version {major_version} is older than Java's first, {FIRST_VERSION}");
        }
        let entries = Entries::parse(bytes, &mut cursor)?;
        let header = cursor.offset;
        let access = Access::from_bits_retain(cursor.u16()?);
        let ty = entries.class(cursor.u16()?)?;
        let _superclass = cursor.u16()?;
        cursor.table::<2>()?;
        let (fields, methods) = (members(&mut cursor)?, members(&mut cursor)?);
        let attributes = cursor.offset;
        skip_attributes(&mut cursor)?;
        if !cursor.is_at_end() {
            bail!("{} bytes follow the end of the class", cursor.rest().len());
        }
        let (items, bootstrap_rows) = Default::default();
        Ok(Self {
            bytes,
            entries,
            major_version,
            access,
            ty,
            header,
            fields,
            methods,
            attributes,
            items,
            bootstrap_rows,
        })
    }

    pub fn info(&self, origin: Origin) -> Result<ClassInfo> {
        let mut cursor = Cursor::at(self.bytes, self.header + 4);
        let superclass = Some(cursor.u16()?).filter(|&index| index != 0);
        let field = |field: &Member| {
            let descriptor = self.entries.utf8(field.descriptor)?;
            let ty = Type::parse(descriptor).ok_or_else(|| malformed("field descriptor", descriptor))?;
            Ok(FieldInfo { name: Symbol::new(self.entries.utf8(field.name)?), ty, access: field.access })
        };
        let interface = |row: &[u8; 2]| self.entries.class(u16_at(row, 0));
        Ok(ClassInfo {
            ty: self.ty,
            access: self.access,
            superclass: superclass.map(|index| self.entries.class(index)).transpose()?,
            interfaces: cursor.table()?.iter().map(interface).collect::<Result<_>>()?,
            fields: self.fields.iter().map(field).collect::<Result<_>>()?,
            has_strict_finals: self.major_version >= STRICT_FINALS_VERSION,
            origin,
        })
    }

    pub(crate) fn method(&self, member: &Member) -> Result<MethodRef> {
        let descriptor = self.entries.utf8(member.descriptor)?;
        let proto = Proto::parse(descriptor).ok_or_else(|| malformed("method descriptor", descriptor))?;
        let name = Symbol::new(self.entries.utf8(member.name)?);
        Ok(MethodRef::new(self.ty, name, proto, self.access.contains(Access::INTERFACE)))
    }

    /// The attributes whose count is at `offset`.
    pub(crate) fn attributes_at(&self, offset: usize) -> impl Iterator<Item = Result<Attribute<'a>>> {
        let mut cursor = Cursor::at(self.bytes, offset + 2);
        (0..u16_at(self.bytes, offset)).map(move |_| Attribute::read(&mut cursor, &self.entries))
    }
}

fn members(cursor: &mut Cursor) -> Result<Vec<Member>> {
    let count = usize::from(cursor.u16()?);
    let mut members = Vec::with_capacity(count);
    for _ in 0..count {
        let start = cursor.offset;
        let (access, name, descriptor) =
            (Access::from_bits_retain(cursor.u16()?), cursor.u16()?, cursor.u16()?);
        skip_attributes(cursor)?;
        members.push(Member { range: start..cursor.offset, access, name, descriptor });
    }
    Ok(members)
}

pub(crate) fn skip_attributes(cursor: &mut Cursor) -> Result<()> {
    for _ in 0..cursor.u16()? {
        cursor.u16()?;
        let len = cursor.u32()?;
        cursor.take(len as usize)?;
    }
    Ok(())
}
