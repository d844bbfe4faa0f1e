//! Encoded values, arrays and annotations.

use cortado_model::{Result, bail};

use super::Reader;
use super::cursor::{Cursor, u32_at};
use crate::format::{section, value};
use crate::{Annotation, CallSite, EncodedValue};

/// Bounds the recursion of everything that walks a value. It is above the limit for class files.
const NESTING_LIMIT: u32 = 255;

impl Reader<'_> {
    /// Pays for a list, and reads it into no more memory than it needs.
    pub(super) fn list<T>(
        &mut self,
        len: usize,
        mut read: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.spend::<T>(len)?;
        let mut list = Vec::with_capacity(len);
        for _ in 0..len {
            list.push(read(self)?);
        }
        Ok(list)
    }

    pub(super) fn array(&mut self, cursor: &mut Cursor, depth: u32) -> Result<Vec<EncodedValue>> {
        self.list(cursor.count()?, |reader| reader.value(cursor, depth))
    }

    pub(super) fn annotation(&mut self, cursor: &mut Cursor, depth: u32) -> Result<Annotation> {
        let ty = self.tables.class_type(cursor.uleb()?)?;
        let len = cursor.count()?;
        let element =
            |reader: &mut Self| Ok((reader.tables.string(cursor.uleb()?)?, reader.value(cursor, depth)?));
        Ok(Annotation { ty, elements: self.list(len, element)? })
    }

    pub(super) fn call_site(&mut self, index: u32) -> Result<CallSite> {
        use EncodedValue::{MethodHandle, MethodType, String};
        let offset = u32_at(self.tables.row(section::CALL_SITES, index)?, 0);
        let mut values = self.array(&mut Cursor::at(self.tables.bytes, offset)?, 0)?;
        let [MethodHandle(bootstrap), String(name), MethodType(proto), ..] = values[..] else {
            bail!("call site {index} is malformed");
        };
        Ok(CallSite { bootstrap, name, proto, arguments: values.split_off(3) })
    }

    fn value(&mut self, cursor: &mut Cursor, depth: u32) -> Result<EncodedValue> {
        let first = cursor.u8()?;
        let (kind, argument) = (first & 0x1f, first >> 5);
        let most_bytes = match (kind, argument) {
            (value::ARRAY | value::ANNOTATION, _) if depth == NESTING_LIMIT => {
                bail!("a value is nested more than {NESTING_LIMIT} deep")
            }
            (value::ARRAY, 0) => return self.array(cursor, depth + 1).map(EncodedValue::Array),
            (value::ANNOTATION, 0) => {
                return self.annotation(cursor, depth + 1).map(EncodedValue::Annotation);
            }
            (value::NULL, 0) => return Ok(EncodedValue::Null),
            (value::BOOLEAN, 0 | 1) => return Ok(EncodedValue::Boolean(argument == 1)),
            (value::BYTE, _) => 1,
            (value::SHORT | value::CHAR, _) => 2,
            (value::INT | value::FLOAT | value::METHOD_TYPE..=value::ENUM, _) => 4,
            (value::LONG | value::DOUBLE, _) => 8,
            _ => 0,
        };
        if argument >= most_bytes {
            bail!("the value type {first:#04x} is unknown");
        }
        let bytes = cursor.rows::<1>(u32::from(argument) + 1)?;
        let high = bytes.iter().fold(0, |bits, &[byte]| bits >> 8 | u64::from(byte) << 56);
        let unused = 64 - 8 * bytes.len();
        let (signed, index) = (high as i64 >> unused, (high >> unused) as u32);
        Ok(match kind {
            value::BYTE => EncodedValue::Byte(signed as i8),
            value::SHORT => EncodedValue::Short(signed as i16),
            value::CHAR => EncodedValue::Char(index as u16),
            value::INT => EncodedValue::Int(signed as i32),
            value::LONG => EncodedValue::Long(signed),
            value::FLOAT => EncodedValue::Float((high >> 32) as u32),
            value::DOUBLE => EncodedValue::Double(high),
            value::METHOD_TYPE => EncodedValue::MethodType(self.tables.proto(index)?),
            value::METHOD_HANDLE => EncodedValue::MethodHandle(self.tables.method_handle(index)?),
            value::STRING => EncodedValue::String(self.tables.string(index)?),
            value::TYPE => EncodedValue::Type(self.tables.any_type(index)?),
            value::FIELD => EncodedValue::Field(self.tables.field(index)?),
            value::METHOD => EncodedValue::Method(self.tables.method(index)?),
            _ => EncodedValue::Enum(self.tables.field(index)?),
        })
    }
}
