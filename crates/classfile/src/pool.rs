//! The constant pool of a class being compiled. Entries are interned when code first uses them, and
//! found again, or appended, when new code is written. Indices here are provisional: the class writer
//! drops what is unused and renumbers the rest.

use std::hash::BuildHasher;

use cortado_ir::Constant;
use cortado_model::{
    CallSite, Classes, DynamicConstant, FieldRef, Kind, MethodHandle, MethodRef, Proto, Referent, Result,
    Symbol, Type,
};
use foldhash::fast::FixedState;
use hashbrown::{HashMap, HashTable};

use crate::bytes::{Cursor, u16_at};
use crate::entries::{Entries, malformed, tag, wrong_entry};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Item {
    Constant(Constant),
    Class(Type),
    Field(FieldRef),
    Method(MethodRef),
    MethodType(Proto),
    MethodHandle(MethodHandle),
    Dynamic(DynamicConstant),
    CallSite(CallSite),
}

/// The pool has no room, or a string is longer than an entry can hold.
pub(crate) struct PoolFull;

pub(crate) struct Pool<'c, 'a> {
    pub entries: &'c Entries<'a>,
    pub classes: &'c dyn Classes,
    holder: Type,
    /// Added to the bootstrap index of each call site, when the holder is made of several files.
    pub first_bootstrap: u16,
    items: Vec<Option<Item>>,
    indices: HashMap<Item, u16>,
    /// By index past the input's. A long or double is followed by an empty one.
    appended: Vec<Vec<u8>>,
    pub appended_bytes: usize,
    /// Every entry, by its bytes. Built when something is first sought that no code has used.
    by_content: HashTable<u16>,
}

impl<'c, 'a> Pool<'c, 'a> {
    pub fn new(entries: &'c Entries<'a>, holder: Type, classes: &'c dyn Classes) -> Self {
        Self {
            entries,
            classes,
            holder,
            first_bootstrap: 0,
            items: vec![None; entries.count()],
            indices: HashMap::with_capacity(64.min(entries.count() / 4)),
            appended: Vec::new(),
            appended_bytes: 0,
            by_content: HashTable::new(),
        }
    }

    pub fn count(&self) -> usize {
        self.entries.count() + self.appended.len()
    }

    /// As [`Entries::get`], with the appended entries.
    #[inline]
    pub fn get(&self, index: u16) -> &[u8] {
        entry(self.entries, &self.appended, index)
    }

    #[inline]
    pub fn item(&mut self, index: u16) -> Result<Item> {
        match self.items.get(usize::from(index)) {
            Some(&Some(item)) => Ok(item),
            _ => self.resolve(index),
        }
    }

    #[inline]
    pub fn class(&mut self, index: u16) -> Result<Type> {
        match self.item(index)? {
            Item::Class(ty) => Ok(ty),
            _ => Err(wrong_entry(index)),
        }
    }

    /// Recursion is shallow: validation has shown that links lead only to simpler kinds of entry.
    fn resolve(&mut self, index: u16) -> Result<Item> {
        let entries = self.entries;
        let mut cursor = Cursor::new(entries.get(index));
        let value_type = |descriptor: &[u8]| {
            let ty = Type::parse(descriptor).filter(|ty| ty.kind != Kind::Void);
            ty.ok_or_else(|| malformed("field descriptor", descriptor))
        };
        let proto = |descriptor: &[u8]| {
            Proto::parse(descriptor).ok_or_else(|| malformed("method descriptor", descriptor))
        };
        let item = match cursor.u8().map_err(|_| wrong_entry(index))? {
            tag::INTEGER..=tag::DOUBLE | tag::STRING => Item::Constant(entries.constant(index)?),
            tag::CLASS => Item::Class(entries.class(index)?),
            tag::FIELD => {
                let (owner, (name, descriptor)) =
                    (self.class(cursor.u16()?)?, entries.name_and_type(cursor.u16()?)?);
                let (name, ty) = (Symbol::new(name), value_type(descriptor)?);
                Item::Field(FieldRef::new(owner, name, ty, self.classes.resolve_field(owner, name, ty)))
            }
            kind @ (tag::METHOD | tag::INTERFACE_METHOD) => {
                let (owner, (name, descriptor)) =
                    (self.class(cursor.u16()?)?, entries.name_and_type(cursor.u16()?)?);
                Item::Method(MethodRef::new(
                    owner,
                    Symbol::new(name),
                    proto(descriptor)?,
                    kind != tag::METHOD,
                ))
            }
            tag::METHOD_TYPE => Item::MethodType(proto(entries.utf8(cursor.u16()?)?)?),
            tag::METHOD_HANDLE => match (cursor.u8()?, self.item(cursor.u16()?)?) {
                (kind @ 1..=4, Item::Field(field)) => {
                    Item::MethodHandle(MethodHandle::new(kind, Referent::Field(field)))
                }
                (kind @ 5..=9, Item::Method(method)) => {
                    Item::MethodHandle(MethodHandle::new(kind, Referent::Method(method)))
                }
                _ => return Err(wrong_entry(index)),
            },
            tag::DYNAMIC => {
                let (_name, descriptor) = entries.name_and_type(u16_at(cursor.rest(), 2))?;
                Item::Dynamic(DynamicConstant::new(self.holder, index, value_type(descriptor)?))
            }
            tag::INVOKE_DYNAMIC => {
                let (bootstrap, (name, descriptor)) = (cursor.u16()?, entries.name_and_type(cursor.u16()?)?);
                Item::CallSite(CallSite::new(
                    self.holder,
                    bootstrap.wrapping_add(self.first_bootstrap),
                    Symbol::new(name),
                    proto(descriptor)?,
                ))
            }
            _ => return Err(wrong_entry(index)),
        };
        self.items[usize::from(index)] = Some(item);
        self.indices.entry(item).or_insert(index);
        Ok(item)
    }

    /// Records that `item` too stands for the entry at `index`.
    pub fn alias(&mut self, item: Item, index: u16) {
        self.indices.entry(item).or_insert(index);
    }

    #[inline]
    pub fn index_of(&mut self, item: Item) -> Result<u16, PoolFull> {
        match self.indices.get(&item) {
            Some(&index) => Ok(index),
            None => self.add(item),
        }
    }

    fn add(&mut self, item: Item) -> Result<u16, PoolFull> {
        let (entry_tag, payload) = match item {
            Item::Constant(Constant::Int(value)) => (tag::INTEGER, value.to_be_bytes().to_vec()),
            Item::Constant(Constant::Float(bits)) => (tag::FLOAT, bits.to_be_bytes().to_vec()),
            Item::Constant(Constant::Long(value)) => (tag::LONG, value.to_be_bytes().to_vec()),
            Item::Constant(Constant::Double(bits)) => (tag::DOUBLE, bits.to_be_bytes().to_vec()),
            Item::Constant(Constant::String(text)) => {
                (tag::STRING, self.utf8(text.bytes())?.to_be_bytes().to_vec())
            }
            Item::Class(ty) => (tag::CLASS, self.utf8(ty.name())?.to_be_bytes().to_vec()),
            Item::Field(field) => (tag::FIELD, self.member(field.owner, field.name, &field.ty.descriptor())?),
            Item::Method(method) => {
                let kind = if method.owner_is_interface { tag::INTERFACE_METHOD } else { tag::METHOD };
                (kind, self.member(method.owner, method.name, &method.proto.descriptor)?)
            }
            Item::Constant(Constant::Null)
            | Item::MethodType(_)
            | Item::MethodHandle(_)
            | Item::Dynamic(_)
            | Item::CallSite(_) => unreachable!("no pass makes {item:?}, so the class's own code had it"),
        };
        let index = self.find_or_append(entry_tag, &[&payload])?;
        self.indices.insert(item, index);
        Ok(index)
    }

    fn member(&mut self, owner: Type, name: Symbol, descriptor: &[u8]) -> Result<Vec<u8>, PoolFull> {
        let (name, descriptor) =
            (self.utf8(name.bytes())?.to_be_bytes(), self.utf8(descriptor)?.to_be_bytes());
        let name_and_type = self.find_or_append(tag::NAME_AND_TYPE, &[&name, &descriptor])?;
        Ok([self.index_of(Item::Class(owner))?.to_be_bytes(), name_and_type.to_be_bytes()].concat())
    }

    pub fn utf8(&mut self, text: &[u8]) -> Result<u16, PoolFull> {
        let len = u16::try_from(text.len()).map_err(|_| PoolFull)?;
        self.find_or_append(tag::UTF8, &[&len.to_be_bytes(), text])
    }

    fn find_or_append(&mut self, entry_tag: u8, payload: &[&[u8]]) -> Result<u16, PoolFull> {
        let mut bytes = vec![entry_tag];
        payload.iter().for_each(|part| bytes.extend_from_slice(part));
        let count = self.count();
        let hash = |bytes: &[u8]| FixedState::default().hash_one(bytes);
        let content = |index: &u16| entry(self.entries, &self.appended, *index);
        let rehash = |index: &u16| hash(content(index));
        if self.by_content.is_empty() {
            self.by_content.reserve(count, rehash);
            for index in (1..count as u16).filter(|index| !content(index).is_empty()) {
                self.by_content
                    .entry(rehash(&index), |other| content(other) == content(&index), rehash)
                    .or_insert(index);
            }
        }
        if let Some(&index) = self.by_content.find(hash(&bytes), |index| content(index) == bytes) {
            return Ok(index);
        }
        let is_wide = matches!(entry_tag, tag::LONG | tag::DOUBLE);
        u16::try_from(count + 1 + usize::from(is_wide)).map_err(|_| PoolFull)?;
        self.by_content.insert_unique(hash(&bytes), count as u16, rehash);
        self.appended_bytes += bytes.len();
        self.appended.push(bytes);
        self.appended.extend(is_wide.then(Vec::new));
        Ok(count as u16)
    }
}

#[inline]
fn entry<'p>(entries: &'p Entries, appended: &'p [Vec<u8>], index: u16) -> &'p [u8] {
    match usize::from(index).checked_sub(entries.count()) {
        None => entries.get(index),
        Some(index) => &appended[index],
    }
}
