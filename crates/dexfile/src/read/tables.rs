//! The tables of identifiers. Their order is checked at once, which makes their rows distinct; each row is
//! interned when first asked for, by any thread.

use std::ffi::CStr;
use std::sync::OnceLock;

use cortado_model::{
    Diagnostic, FieldRef, Kind, MethodHandle, MethodRef, Proto, Referent, Result, Shape, Symbol, Type, bail,
};

use super::Budget;
use super::cursor::{Cursor, u16_at, u32_at};
use super::header::Header;
use crate::format::{REFERENCE_KINDS, section};
use crate::text;

pub(super) struct Interned {
    pub header: Header,
    strings: Box<[OnceLock<Symbol>]>,
    types: Box<[OnceLock<Type>]>,
    protos: Box<[OnceLock<Proto>]>,
    fields: Box<[OnceLock<FieldRef>]>,
    methods: Box<[OnceLock<MethodRef>]>,
}

impl Interned {
    pub fn new(header: Header, budget: &Budget) -> Result<Self> {
        fn cells<T>(header: &Header, kind: u16) -> Box<[OnceLock<T>]> {
            let count = header.tables[usize::from(kind)].len() / section::ROW_SIZES[usize::from(kind)];
            (0..count).map(|_| OnceLock::new()).collect()
        }
        budget.spend(4 * header.tables.iter().map(ExactSizeIterator::len).sum::<usize>())?;
        Ok(Self {
            strings: cells(&header, section::STRINGS),
            types: cells(&header, section::TYPES),
            protos: cells(&header, section::PROTOS),
            fields: cells(&header, section::FIELDS),
            methods: cells(&header, section::METHODS),
            header,
        })
    }
}

#[derive(Clone, Copy)]
pub(super) struct Tables<'a> {
    pub bytes: &'a [u8],
    pub interned: &'a Interned,
    pub budget: &'a Budget,
}

#[cold]
fn out_of_range(kind: u16, index: u32) -> Diagnostic {
    let rows = ["string", "type", "prototype", "field", "method", "class", "call site", "method handle"];
    Diagnostic::new(format_args!("{} index {index} is out of range", rows[usize::from(kind - 1)]))
}

impl<'a> Tables<'a> {
    pub fn rows(self, kind: u16) -> std::slice::ChunksExact<'a, u8> {
        let table = self.interned.header.tables[usize::from(kind)].clone();
        self.bytes[table].chunks_exact(section::ROW_SIZES[usize::from(kind)])
    }

    #[inline]
    pub fn row(self, kind: u16, index: u32) -> Result<&'a [u8]> {
        self.rows(kind).nth(index as usize).ok_or_else(|| out_of_range(kind, index))
    }

    #[inline]
    fn cached<T: Copy>(
        self,
        cells: &[OnceLock<T>],
        (kind, index): (u16, u32),
        create: impl FnOnce(&'a [u8]) -> Result<T>,
    ) -> Result<T> {
        if let Some(&known) = cells.get(index as usize).and_then(OnceLock::get) {
            return Ok(known);
        }
        let created = create(self.row(kind, index)?)?;
        Ok(*cells[index as usize].get_or_init(|| created))
    }

    /// A string, and the number of UTF-16 units that the file claims for it.
    fn string_data(self, row: &[u8]) -> Result<(&'a [u8], u32)> {
        let mut cursor = Cursor::at(self.bytes, u32_at(row, 0))?;
        let len = cursor.uleb()?;
        let Ok(text) = CStr::from_bytes_until_nul(cursor.0) else { bail!("a string has no end") };
        Ok((text.to_bytes(), len))
    }

    pub fn text(self, index: u32) -> Result<&'a [u8]> {
        Ok(self.string_data(self.row(section::STRINGS, index)?)?.0)
    }

    #[inline]
    pub fn string(self, index: u32) -> Result<Symbol> {
        self.cached(&self.interned.strings, (section::STRINGS, index), |row| {
            Ok(Symbol::new(self.string_data(row)?.0))
        })
    }

    fn member_name(self, index: u32) -> Result<Symbol> {
        let name = self.string(index)?;
        self.budget.spend(name.len())?;
        if text::level_of_member_name(name).is_none() {
            bail!("`{name}` is not a valid name for a member");
        }
        Ok(name)
    }

    /// Any type, also `void`.
    #[inline]
    pub fn any_type(self, index: u32) -> Result<Type> {
        self.cached(&self.interned.types, (section::TYPES, index), |row| {
            let descriptor = self.text(u32_at(row, 0))?;
            // An array's element types are interned with it.
            let dimensions = descriptor.iter().take(256).take_while(|&&byte| byte == b'[').count();
            self.budget.spend(descriptor.len() * (dimensions + 1))?;
            match Type::parse(descriptor).filter(|&ty| text::level_of_type(ty).is_some()) {
                Some(ty) => Ok(ty),
                None => bail!("`{}` is not a valid type descriptor", Symbol::new(descriptor)),
            }
        })
    }

    #[inline]
    pub fn class_type(self, index: u32) -> Result<Type> {
        match self.any_type(index)? {
            ty if ty.shape == Shape::Class => Ok(ty),
            ty => bail!("`{ty}` is not a class"),
        }
    }

    pub fn type_list(self, offset: u32) -> Result<impl ExactSizeIterator<Item = u32> + use<'a>> {
        let mut rows: &[[u8; 2]] = &[];
        if offset != 0 {
            let mut cursor = Cursor::aligned(self.bytes, offset)?;
            let count = cursor.u32()?;
            rows = cursor.rows(count)?;
        }
        Ok(rows.iter().map(|&row| u16::from_le_bytes(row).into()))
    }

    #[inline]
    pub fn proto(self, index: u32) -> Result<Proto> {
        self.cached(&self.interned.protos, (section::PROTOS, index), |row| {
            let parameters = self.type_list(u32_at(row, 8))?.map(|index| self.any_type(index));
            let (parameters, result) =
                (parameters.collect::<Result<Vec<_>>>()?, self.any_type(u32_at(row, 4))?);
            self.budget.spend(parameters.iter().chain([&result]).map(|ty| ty.name().len() + 8).sum())?;
            let proto = Proto::new(parameters, result);
            let shorty = self.text(u32_at(row, 0))?;
            match proto.filter(|&proto| text::shorty(proto).eq(shorty.iter().copied())) {
                Some(proto) => Ok(proto),
                None => bail!("prototype {index} is malformed"),
            }
        })
    }

    #[inline]
    pub fn field(self, index: u32) -> Result<FieldRef> {
        self.cached(&self.interned.fields, (section::FIELDS, index), |row| {
            let (name, ty) = (self.member_name(u32_at(row, 4))?, self.any_type(u16_at(row, 2).into())?);
            if ty.kind == Kind::Void {
                bail!("field `{name}` is void");
            }
            Ok(FieldRef::new(self.class_type(u16_at(row, 0).into())?, name, ty, None))
        })
    }

    #[inline]
    pub fn method(self, index: u32) -> Result<MethodRef> {
        self.cached(&self.interned.methods, (section::METHODS, index), |row| {
            let (owner, name) = (self.any_type(u16_at(row, 0).into())?, self.member_name(u32_at(row, 4))?);
            if owner.kind != Kind::Reference {
                bail!("method `{name}` belongs to a primitive type");
            }
            Ok(MethodRef::new(owner, name, self.proto(u16_at(row, 2).into())?, false))
        })
    }

    pub fn method_handle(self, index: u32) -> Result<MethodHandle> {
        let row = self.row(section::METHOD_HANDLES, index)?;
        let (kind, member) = (usize::from(u16_at(row, 0)), u16_at(row, 4).into());
        let referent = match kind {
            0..4 => Referent::Field(self.field(member)?),
            4..9 => Referent::Method(self.method(member)?),
            _ => bail!("method handle type {kind} is unknown"),
        };
        Ok(MethodHandle::new(REFERENCE_KINDS[kind], referent))
    }

    /// Checks the encoding of every string, and the order of every table.
    pub fn check(self) -> Result<()> {
        let mut previous: Option<&[u8]> = None;
        for (index, row) in self.rows(section::STRINGS).enumerate() {
            let (bytes, len) = self.string_data(row)?;
            self.budget.spend(bytes.len())?;
            if text::utf16_len(bytes) != Some(len as usize) {
                bail!("string {index} is not modified UTF-8 of the length that it claims");
            }
            if previous.replace(bytes).is_some_and(|previous| text::compare(previous, bytes).is_ge()) {
                bail!("string {index} is out of order");
            }
        }
        let mut previous = None;
        for (index, row) in self.rows(section::PROTOS).enumerate() {
            let key = |row| Ok([u32_at(row, 4)].into_iter().chain(self.type_list(u32_at(row, 8))?.take(256)));
            if let Some(previous) = previous.replace(row)
                && key(previous)?.ge(key(row)?)
            {
                bail!("prototype {index} is out of order");
            }
        }
        let member = |row| (u16_at(row, 0), u32_at(row, 4), u16_at(row, 2));
        let is_sorted = |kind| self.rows(kind).map(member).is_sorted_by(|a, b| a < b);
        let types = self.rows(section::TYPES).map(|row| u32_at(row, 0));
        if !(types.is_sorted_by(|a, b| a < b) && is_sorted(section::FIELDS) && is_sorted(section::METHODS)) {
            bail!("the types, fields or methods are out of order");
        }
        Ok(())
    }
}
