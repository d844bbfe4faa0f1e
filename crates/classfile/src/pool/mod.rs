//! The constant pool of a class being compiled. Entries are interned when code first uses them, and
//! found again, or appended, when new code is written. Indices here are provisional: the class writer
//! drops what is unused and renumbers the rest.

mod append;
mod dynamic;

use std::sync::OnceLock;

use cortado_ir::Constant;
use cortado_model::{
    CallSite, Classes, DynamicConstant, FieldRef, Kind, MethodHandle, MethodRef, Proto, Referent, Result,
    Symbol, Type,
};
use hashbrown::HashMap;

use self::append::Appended;
use self::dynamic::BootstrapRows;
use crate::build::Naming;
use crate::bytes::{Cursor, u16_at};
use crate::class::ClassFile;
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
    /// In place of `items`, in a pool that only reads.
    shared: Option<&'c [OnceLock<Item>]>,
    indices: HashMap<Item, u16>,
    appended: Appended,
    /// In a class that is written afresh: what each item is called there.
    naming: Option<&'c dyn Naming>,
    bootstraps: BootstrapRows,
}

impl<'c, 'a> Pool<'c, 'a> {
    pub fn new(entries: &'c Entries<'a>, holder: Type, classes: &'c dyn Classes) -> Self {
        Self {
            items: vec![None; entries.count()],
            indices: HashMap::with_capacity(64.min(entries.count() / 4)),
            ..Self::bare(entries, holder, classes)
        }
    }

    /// One that costs nothing to make, and keeps what it resolves in the class, for every thread.
    pub fn for_reading(class: &'c ClassFile<'a>, classes: &'c dyn Classes) -> Self {
        let shared = class.items.get_or_init(|| vec![OnceLock::new(); class.entries.count()].into());
        Self { shared: Some(shared), ..Self::bare(&class.entries, class.ty, classes) }
    }

    /// One with no entries yet, and room for about `capacity`.
    pub fn empty(holder: Type, classes: &'c dyn Classes, naming: &'c dyn Naming, capacity: usize) -> Self {
        Self {
            indices: HashMap::with_capacity(capacity / 2),
            appended: Appended::with_capacity(capacity),
            naming: Some(naming),
            ..Self::bare(Entries::none(), holder, classes)
        }
    }

    fn bare(entries: &'c Entries<'a>, holder: Type, classes: &'c dyn Classes) -> Self {
        Self {
            entries,
            classes,
            holder,
            first_bootstrap: 0,
            items: Vec::new(),
            shared: None,
            indices: HashMap::new(),
            appended: Appended::default(),
            naming: None,
            bootstraps: BootstrapRows::default(),
        }
    }

    #[inline]
    pub fn item(&mut self, index: u16) -> Result<Item> {
        match self.items.get(usize::from(index)) {
            Some(&Some(item)) => Ok(item),
            _ => self.fetch(index),
        }
    }

    fn fetch(&mut self, index: u16) -> Result<Item> {
        let Some(shared) = self.shared else {
            let item = self.resolve(index)?;
            self.items[usize::from(index)] = Some(item);
            self.indices.entry(item).or_insert(index);
            return Ok(item);
        };
        let place = shared.get(usize::from(index)).ok_or_else(|| wrong_entry(index))?;
        place.get().map_or_else(|| self.resolve(index).inspect(|&item| _ = place.set(item)), |&item| Ok(item))
    }

    #[inline]
    pub fn class(&mut self, index: u16) -> Result<Type> {
        match self.item(index)? {
            Item::Class(ty) => Ok(ty),
            _ => Err(wrong_entry(index)),
        }
    }

    /// Recursion is shallow, since links lead only to simpler kinds of entry. A library's class is not validated.
    fn resolve(&mut self, index: u16) -> Result<Item> {
        let entries = self.entries;
        entries.check_links(entries.get(index))?;
        let mut cursor = Cursor::new(entries.get(index));
        let value_type = |descriptor: &[u8]| {
            let ty = Type::parse(descriptor).filter(|ty| ty.kind != Kind::Void);
            ty.ok_or_else(|| malformed("field descriptor", descriptor))
        };
        let proto = |descriptor: &[u8]| {
            Proto::parse(descriptor).ok_or_else(|| malformed("method descriptor", descriptor))
        };
        Ok(match cursor.u8().map_err(|_| wrong_entry(index))? {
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
        })
    }

    /// Records that `item` too stands for the entry at `index`.
    pub fn alias(&mut self, item: Item, index: u16) {
        if self.shared.is_none() {
            self.indices.entry(item).or_insert(index);
        }
    }
}
