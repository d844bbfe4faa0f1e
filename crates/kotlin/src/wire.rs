//! Protocol buffers as trees. Generated code would lose the fields that newer compilers and their plugins add.

use cortado_model::Symbol;

use crate::schema::{Schema, Slot};
use crate::strings::{ClassName, StringReader, StringWriter};

/// That of protobuf's own readers.
const DEPTH_LIMIT: u32 = 64;

const VARINT: u64 = 0;
const FIXED_64: u64 = 1;
const DELIMITED: u64 = 2;
const FIXED_32: u64 = 5;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Value {
    Number(u64),
    Bytes(Vec<u8>),
    /// Of four or eight bytes.
    Fixed(Vec<u8>),
    Text(Symbol),
    Class(ClassName),
    Message(Message),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Message {
    pub schema: Schema,
    /// Each with its number. A packed field that the schema knows is here as several.
    pub fields: Vec<(u32, Value)>,
}

fn read_number(bytes: &mut &[u8]) -> Option<u64> {
    let length = bytes.iter().take(10).position(|&byte| byte < 0x80)? + 1;
    let digits = bytes.split_off(..length)?;
    Some(digits.iter().rev().fold(0, |number, &byte| number << 7 | u64::from(byte & 0x7f)))
}

pub(crate) fn read_delimited<'b>(bytes: &mut &'b [u8]) -> Option<&'b [u8]> {
    let length = usize::try_from(read_number(bytes)?).ok()?;
    bytes.split_off(..length)
}

fn write_number(out: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

pub(crate) fn write_delimited(out: &mut Vec<u8>, bytes: &[u8]) {
    write_number(out, bytes.len() as u64);
    out.extend_from_slice(bytes);
}

impl Message {
    pub fn new(schema: Schema) -> Self {
        Self { schema, fields: Vec::new() }
    }

    pub fn read(schema: Schema, bytes: &[u8], strings: &StringReader) -> Option<Self> {
        Self::read_nested(schema, bytes, strings, 0)
    }

    fn read_nested(schema: Schema, mut bytes: &[u8], strings: &StringReader, depth: u32) -> Option<Self> {
        let mut fields = Vec::new();
        while !bytes.is_empty() {
            let tag = read_number(&mut bytes).filter(|_| depth < DEPTH_LIMIT)?;
            let number = u32::try_from(tag >> 3).ok()?;
            let slot = schema.slot(number);
            let scalar = |index: u64| match slot {
                Some(Slot::Text) => strings.text(index).map(Value::Text),
                Some(Slot::ClassName) => strings.class_name(index).map(Value::Class),
                Some(Slot::Message(_)) => None,
                Some(Slot::Numbers) | None => Some(Value::Number(index)),
            };
            let value = match (tag & 7, slot) {
                (VARINT, _) => scalar(read_number(&mut bytes)?)?,
                (FIXED_32, None) => Value::Fixed(bytes.split_off(..4)?.to_vec()),
                (FIXED_64, None) => Value::Fixed(bytes.split_off(..8)?.to_vec()),
                (DELIMITED, None) => Value::Bytes(read_delimited(&mut bytes)?.to_vec()),
                (DELIMITED, Some(Slot::Message(inner))) => {
                    Value::Message(Self::read_nested(inner, read_delimited(&mut bytes)?, strings, depth + 1)?)
                }
                (DELIMITED, Some(_)) => {
                    let mut packed = read_delimited(&mut bytes)?;
                    while !packed.is_empty() {
                        fields.push((number, scalar(read_number(&mut packed)?)?));
                    }
                    continue;
                }
                _ => return None,
            };
            fields.push((number, value));
        }
        Some(Self { schema, fields })
    }

    /// Readers take a repeated field whether it is packed or not.
    pub fn write(&self, strings: &mut StringWriter) -> Vec<u8> {
        let mut out = Vec::new();
        for (number, value) in &self.fields {
            let kind = match value {
                Value::Number(_) | Value::Text(_) | Value::Class(_) => VARINT,
                Value::Bytes(_) | Value::Message(_) => DELIMITED,
                Value::Fixed(bytes) if bytes.len() == 4 => FIXED_32,
                Value::Fixed(_) => FIXED_64,
            };
            write_number(&mut out, u64::from(*number) << 3 | kind);
            match value {
                Value::Number(number) => write_number(&mut out, *number),
                Value::Text(text) => write_number(&mut out, strings.text(*text)),
                Value::Class(name) => write_number(&mut out, strings.class_name(*name)),
                Value::Bytes(bytes) => write_delimited(&mut out, bytes),
                Value::Message(message) => write_delimited(&mut out, &message.write(strings)),
                Value::Fixed(bytes) => out.extend_from_slice(bytes),
            }
        }
        out
    }

    pub fn all(&self, number: u32) -> impl Iterator<Item = &Value> {
        self.fields.iter().filter(move |field| field.0 == number).map(|(_, value)| value)
    }

    pub fn numbers(&self, number: u32) -> impl Iterator<Item = u64> {
        self.all(number).filter_map(|value| if let Value::Number(it) = value { Some(*it) } else { None })
    }

    pub fn texts(&self, number: u32) -> impl Iterator<Item = Symbol> {
        self.all(number).filter_map(|value| if let Value::Text(it) = value { Some(*it) } else { None })
    }

    pub fn class_names(&self, number: u32) -> impl Iterator<Item = ClassName> {
        self.all(number).filter_map(|value| if let Value::Class(it) = value { Some(*it) } else { None })
    }

    pub fn byte_strings(&self, number: u32) -> impl Iterator<Item = &[u8]> {
        self.all(number).filter_map(|value| if let Value::Bytes(it) = value { Some(&it[..]) } else { None })
    }

    pub fn messages(&self, number: u32) -> impl Iterator<Item = &Self> {
        self.all(number).filter_map(|value| if let Value::Message(it) = value { Some(it) } else { None })
    }

    /// Made if it is not there.
    pub fn message_mut(&mut self, number: u32, schema: Schema) -> &mut Self {
        if self.messages(number).next().is_none() {
            self.fields.push((number, Value::Message(Self::new(schema))));
        }
        let found = self.fields.iter_mut().find_map(|field| match field {
            (other, Value::Message(message)) if *other == number => Some(message),
            _ => None,
        });
        found.expect("it is there now")
    }

    pub fn remove(&mut self, number: u32) {
        self.fields.retain(|field| field.0 != number);
    }

    pub fn set(&mut self, number: u32, value: Value) {
        self.remove(number);
        self.fields.push((number, value));
    }

    /// Calls `visit` with every class that is named in it, at any depth.
    pub fn visit_classes(&self, visit: &mut impl FnMut(ClassName)) {
        self.fields.iter().for_each(|(_, value)| value.visit_classes(visit));
    }
}

impl Value {
    pub fn visit_classes(&self, visit: &mut impl FnMut(ClassName)) {
        match self {
            Self::Class(name) => visit(*name),
            Self::Message(message) => message.visit_classes(visit),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn messages_nest_only_so_deep() {
        const OUTER_TYPE: u8 = 10 << 3 | DELIMITED as u8;
        let is_read = |depth| {
            let bytes = (0..depth).fold(Vec::new(), |inner, _| {
                let mut outer = vec![OUTER_TYPE];
                write_delimited(&mut outer, &inner);
                outer
            });
            Message::read(Schema::Type, &bytes, &StringReader::default()).is_some()
        };
        assert!(is_read(64) && !is_read(65) && !is_read(20_000));
    }
}
