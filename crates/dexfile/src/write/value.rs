//! Encoded values and annotations, each number in the fewest bytes.

use super::output::Put;
use super::pools::Indices;
use crate::format::value;
use crate::{Annotation, EncodedValue, Reference};

impl Indices {
    /// Of elements with one name the last counts, as on the JVM.
    pub fn put_annotation(&self, out: &mut Vec<u8>, annotation: &Annotation) {
        out.uleb(self.ty(annotation.ty));
        let mut elements: Vec<_> =
            annotation.elements.iter().rev().map(|(name, it)| (self.string(*name), it)).collect();
        elements.sort_by_key(|&(name, _)| name);
        elements.dedup_by_key(|&mut (name, _)| name);
        out.uleb(elements.len() as u32);
        for (name, element) in elements {
            out.uleb(name);
            self.put_value(out, element);
        }
    }

    pub fn put_value(&self, out: &mut Vec<u8>, constant: &EncodedValue) {
        let index = |out: &mut Vec<u8>, kind, reference| unsigned(out, kind, self.of(reference));
        match *constant {
            EncodedValue::Byte(number) => signed(out, value::BYTE, number.into()),
            EncodedValue::Short(number) => signed(out, value::SHORT, number.into()),
            EncodedValue::Char(number) => unsigned(out, value::CHAR, number.into()),
            EncodedValue::Int(number) => signed(out, value::INT, number.into()),
            EncodedValue::Long(number) => signed(out, value::LONG, number),
            EncodedValue::Float(bits) => high_bytes(out, value::FLOAT, u64::from(bits) << 32),
            EncodedValue::Double(bits) => high_bytes(out, value::DOUBLE, bits),
            EncodedValue::MethodType(proto) => index(out, value::METHOD_TYPE, Reference::Proto(proto)),
            EncodedValue::MethodHandle(it) => index(out, value::METHOD_HANDLE, Reference::MethodHandle(it)),
            EncodedValue::String(text) => index(out, value::STRING, Reference::String(text)),
            EncodedValue::Type(ty) => index(out, value::TYPE, Reference::Type(ty)),
            EncodedValue::Field(field) => index(out, value::FIELD, Reference::Field(field)),
            EncodedValue::Method(method) => index(out, value::METHOD, Reference::Method(method)),
            EncodedValue::Enum(field) => index(out, value::ENUM, Reference::Field(field)),
            EncodedValue::Array(ref elements) => {
                out.push(value::ARRAY);
                out.uleb(elements.len() as u32);
                elements.iter().for_each(|element| self.put_value(out, element));
            }
            EncodedValue::Annotation(ref annotation) => {
                out.push(value::ANNOTATION);
                self.put_annotation(out, annotation);
            }
            EncodedValue::Null => out.push(value::NULL),
            EncodedValue::Boolean(truth) => out.push(value::BOOLEAN | u8::from(truth) << 5),
        }
    }
}

fn number(out: &mut Vec<u8>, kind: u8, bits: u64, len: u32) {
    out.push(kind | (len as u8 - 1) << 5);
    out.extend_from_slice(&bits.to_le_bytes()[..len as usize]);
}

fn signed(out: &mut Vec<u8>, kind: u8, value: i64) {
    number(out, kind, value as u64, (65 - (value ^ value >> 63).leading_zeros()).div_ceil(8));
}

fn unsigned(out: &mut Vec<u8>, kind: u8, value: u32) {
    number(out, kind, value.into(), (32 - (value | 1).leading_zeros()).div_ceil(8));
}

fn high_bytes(out: &mut Vec<u8>, kind: u8, bits: u64) {
    let zeros = (bits.trailing_zeros() / 8).min(7);
    number(out, kind, bits >> (8 * zeros), 8 - zeros);
}
