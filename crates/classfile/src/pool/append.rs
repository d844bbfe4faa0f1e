//! Finding or adding the entry for an item. Equal entries are shared, and none is allocated on its own.
//! Items have the names of the input; a pool with a [`Naming`] translates them here.

use std::hash::BuildHasher;

use cortado_ir::Constant;
use cortado_model::{Proto, Referent, Shape, Symbol, Type};
use foldhash::fast::FixedState;
use hashbrown::HashTable;

use super::{Item, Pool, PoolFull};
use crate::build::Naming;
use crate::bytes::set_u16;
use crate::entries::{Entries, tag};
use crate::signature::rewrite_signature;

/// The entries past the input's.
#[derive(Default)]
pub(super) struct Appended {
    bytes: Vec<u8>,
    /// Where each ends. A long or double is followed by an empty one.
    ends: Vec<u32>,
    /// Every entry, the input's too, by its bytes. Built when something is first sought that no code has used.
    by_content: HashTable<u16>,
}

impl Appended {
    pub fn with_capacity(entries: usize) -> Self {
        let (ends, by_content) = (Vec::with_capacity(entries), HashTable::with_capacity(entries));
        Self { bytes: Vec::with_capacity(entries * 12), ends, by_content }
    }
}

impl Pool<'_, '_> {
    pub fn count(&self) -> usize {
        self.entries.count() + self.appended.ends.len()
    }

    pub fn appended_bytes(&self) -> usize {
        self.appended.bytes.len()
    }

    /// As [`Entries::get`], with the appended entries.
    #[inline]
    pub fn get(&self, index: u16) -> &[u8] {
        entry(self.entries, &self.appended.bytes, &self.appended.ends, index)
    }

    #[inline]
    pub fn index_of(&mut self, item: Item) -> Result<u16, PoolFull> {
        match self.indices.get(&item) {
            Some(&index) => Ok(index),
            None => self.add(item).inspect(|&index| _ = self.indices.insert(item, index)),
        }
    }

    fn add(&mut self, item: Item) -> Result<u16, PoolFull> {
        match item {
            Item::Constant(Constant::Int(value)) => self.fixed(tag::INTEGER, &value.to_be_bytes()),
            Item::Constant(Constant::Float(bits)) => self.fixed(tag::FLOAT, &bits.to_be_bytes()),
            Item::Constant(Constant::Long(value)) => self.fixed(tag::LONG, &value.to_be_bytes()),
            Item::Constant(Constant::Double(bits)) => self.fixed(tag::DOUBLE, &bits.to_be_bytes()),
            Item::Constant(Constant::String(text)) => {
                let text = self.utf8(text.bytes())?;
                self.linked(tag::STRING, [text])
            }
            Item::Class(ty) => {
                let name = match ty.shape {
                    Shape::Class => self.utf8(self.naming.map_or(ty, |naming| naming.class(ty)).name())?,
                    _ => self.field_descriptor(ty)?,
                };
                self.linked(tag::CLASS, [name])
            }
            Item::Field(field) => {
                let name = self.naming.map_or(field.name, |naming| naming.field(field));
                let member = self.field_name_and_type(name, field.ty)?;
                self.member(tag::FIELD, field.owner, member)
            }
            Item::Method(method) => {
                let kind = if method.owner_is_interface { tag::INTERFACE_METHOD } else { tag::METHOD };
                let name = self.naming.map_or(method.name, |naming| naming.method(method));
                let member = self.method_name_and_type(name, method.proto)?;
                self.member(kind, method.owner, member)
            }
            Item::MethodType(proto) => {
                let descriptor = self.method_descriptor(proto)?;
                self.linked(tag::METHOD_TYPE, [descriptor])
            }
            Item::MethodHandle(handle) => {
                let [high, low] = self
                    .index_of(match handle.referent {
                        Referent::Field(field) => Item::Field(field),
                        Referent::Method(method) => Item::Method(method),
                    })?
                    .to_be_bytes();
                self.fixed(tag::METHOD_HANDLE, &[handle.reference_kind, high, low])
            }
            Item::Dynamic(constant) => self.add_dynamic_constant(constant),
            Item::CallSite(site) => self.add_call_site(site),
            Item::Constant(Constant::Null) => unreachable!("null has an instruction of its own"),
        }
    }

    fn member(&mut self, entry_tag: u8, owner: Type, name_and_type: u16) -> Result<u16, PoolFull> {
        let owner = self.index_of(Item::Class(owner))?;
        self.linked(entry_tag, [owner, name_and_type])
    }

    pub(super) fn field_name_and_type(&mut self, name: Symbol, ty: Type) -> Result<u16, PoolFull> {
        let links = [self.utf8(name.bytes())?, self.field_descriptor(ty)?];
        self.linked(tag::NAME_AND_TYPE, links)
    }

    pub fn method_name_and_type(&mut self, name: Symbol, proto: Proto) -> Result<u16, PoolFull> {
        let links = [self.utf8(name.bytes())?, self.method_descriptor(proto)?];
        self.linked(tag::NAME_AND_TYPE, links)
    }

    pub fn field_descriptor(&mut self, ty: Type) -> Result<u16, PoolFull> {
        let naming = self.naming;
        self.text(|out| append_descriptor(ty, naming, out))
    }

    pub fn method_descriptor(&mut self, proto: Proto) -> Result<u16, PoolFull> {
        let naming = self.naming;
        self.text(|out| {
            out.push(b'(');
            proto.parameters.iter().for_each(|&ty| append_descriptor(ty, naming, out));
            out.push(b')');
            append_descriptor(proto.result, naming, out);
        })
    }

    /// A malformed one stays as it is, for reflection to refuse as before.
    pub fn signature(&mut self, signature: Symbol) -> Result<u16, PoolFull> {
        let naming = self.naming;
        self.text(|out| {
            let (start, mut rename) = (out.len(), |ty| Some(naming.map_or(ty, |naming| naming.class(ty))));
            if rewrite_signature(signature.bytes(), out, &mut rename).is_none() {
                out.truncate(start);
                out.extend_from_slice(signature.bytes());
            }
        })
    }

    pub fn utf8(&mut self, text: &[u8]) -> Result<u16, PoolFull> {
        self.text(|out| out.extend_from_slice(text))
    }

    /// The `CONSTANT_Utf8` of what `write` appends.
    #[inline]
    fn text(&mut self, write: impl FnOnce(&mut Vec<u8>)) -> Result<u16, PoolFull> {
        let bytes = &mut self.appended.bytes;
        let start = bytes.len();
        bytes.extend([tag::UTF8, 0, 0]);
        write(bytes);
        let Ok(len) = u16::try_from(bytes.len() - start - 3) else {
            bytes.truncate(start);
            return Err(PoolFull);
        };
        set_u16(bytes, start + 1, len);
        self.share(start)
    }

    #[inline]
    pub fn linked<const N: usize>(&mut self, entry_tag: u8, links: [u16; N]) -> Result<u16, PoolFull> {
        self.fixed(entry_tag, links.map(u16::to_be_bytes).as_flattened())
    }

    #[inline]
    fn fixed(&mut self, entry_tag: u8, payload: &[u8]) -> Result<u16, PoolFull> {
        let start = self.appended.bytes.len();
        self.appended.bytes.push(entry_tag);
        self.appended.bytes.extend_from_slice(payload);
        self.share(start)
    }

    /// Makes an entry of the bytes from `start` on, or takes them back if there is an equal one.
    fn share(&mut self, start: usize) -> Result<u16, PoolFull> {
        let count = self.count();
        let Appended { bytes, ends, by_content } = &mut self.appended;
        let hash = |bytes: &[u8]| FixedState::default().hash_one(bytes);
        let content = |index: &u16| entry(self.entries, bytes, ends, *index);
        let rehash = |index: &u16| hash(content(index));
        if by_content.is_empty() {
            by_content.reserve(count, rehash);
            for index in (1..count as u16).filter(|index| !content(index).is_empty()) {
                by_content
                    .entry(rehash(&index), |other| content(other) == content(&index), rehash)
                    .or_insert(index);
            }
        }
        let (wanted, wanted_hash) = (&bytes[start..], hash(&bytes[start..]));
        let found = by_content.find(wanted_hash, |index| content(index) == wanted).copied();
        let places = if matches!(wanted[0], tag::LONG | tag::DOUBLE) { 2 } else { 1 };
        if found.is_some() || u16::try_from(count + places).is_err() {
            bytes.truncate(start);
            return found.ok_or(PoolFull);
        }
        by_content.insert_unique(wanted_hash, count as u16, rehash);
        ends.resize(ends.len() + places, bytes.len() as u32);
        Ok(count as u16)
    }
}

#[inline]
fn entry<'p>(entries: &'p Entries, appended: &'p [u8], ends: &[u32], index: u16) -> &'p [u8] {
    match usize::from(index).checked_sub(entries.count()) {
        None => entries.get(index),
        Some(0) => &appended[..ends[0] as usize],
        Some(index) => &appended[ends[index - 1] as usize..ends[index] as usize],
    }
}

#[inline]
fn append_descriptor(mut ty: Type, naming: Option<&dyn Naming>, out: &mut Vec<u8>) {
    while let Some(element) = ty.element() {
        out.push(b'[');
        ty = element;
    }
    naming.filter(|_| ty.shape == Shape::Class).map_or(ty, |naming| naming.class(ty)).append_descriptor(out);
}
