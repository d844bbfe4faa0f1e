//! Reading. [`DexFile::parse`] checks the header, the strings and the order of tables, and a class is decoded and
//! checked when it is asked for, on any thread.
//!
//! In a class that is handed out, every name is valid; members belong to it and are distinct; static values fit
//! their fields; a method has code unless it is abstract or native; `ins` fits the prototype; every register is
//! below `registers`; branches, cases, tries and handlers lead to instructions; and payloads fit their users.
//! The types in registers are not checked, nor that control stays out of payloads and within the method.

mod class;
mod code;
mod cursor;
mod debug;
mod header;
mod tables;
mod value;

use std::borrow::Cow;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use cortado_model::{Result, Symbol, Type, bail};
use hashbrown::HashSet;

use self::cursor::u32_at;
use self::header::Header;
pub use self::header::is_dex;
use self::tables::{Interned, Tables};
use crate::Class;
use crate::format::section;

/// Items may be shared, so a small file could stand for a vast program. This bounds the work on one file, counted
/// roughly in bytes of memory. Real files take under ten times their size.
struct Budget {
    limit: usize,
    spent: AtomicUsize,
}

impl Budget {
    fn for_file(size: usize) -> Self {
        Self { limit: size.saturating_mul(64).saturating_add(64 << 20), spent: AtomicUsize::new(0) }
    }

    fn spend(&self, cost: usize) -> Result<()> {
        self.allows(self.spent.fetch_add(cost, Relaxed).saturating_add(cost))
    }

    #[inline]
    fn allows(&self, total: usize) -> Result<()> {
        if total > self.limit {
            bail!("the file shares its items so often that it would take over {} MB", self.limit >> 20);
        }
        Ok(())
    }
}

/// What reads one class.
struct Reader<'a> {
    tables: Tables<'a>,
    /// The file's spending before this class, and this class's.
    spent: usize,
    is_outline: bool,
    scratch: code::Scratch,
}

impl Reader<'_> {
    /// Pays for `count` things before they are made.
    #[inline]
    fn spend<T>(&mut self, count: usize) -> Result<()> {
        self.spent = self.spent.saturating_add(count.saturating_mul(size_of::<T>()));
        self.tables.budget.allows(self.spent)
    }
}

struct ClassEntry {
    ty: Type,
    part: u32,
    row: u32,
    /// For the outline and for the whole. Reading a class again costs the file nothing.
    is_paid_for: [AtomicBool; 2],
}

pub struct DexFile<'a> {
    bytes: Cow<'a, [u8]>,
    /// Only a container of version 041 has several.
    parts: Vec<Interned>,
    classes: Vec<ClassEntry>,
    budget: Budget,
}

impl<'a> DexFile<'a> {
    /// Borrows a slice, or keeps a vector. Errors do not name the file.
    pub fn parse(bytes: impl Into<Cow<'a, [u8]>>) -> Result<Self> {
        let bytes = bytes.into();
        let budget = Budget::for_file(bytes.len());
        let (mut parts, mut classes, mut start) = (Vec::new(), Vec::new(), 0);
        let mut defined = HashSet::new();
        while start < bytes.len() || parts.is_empty() {
            let interned = Interned::new(Header::parse(&bytes, start)?, &budget)?;
            let tables = Tables { bytes: &bytes, interned: &interned, budget: &budget };
            tables.check()?;
            for (row, definition) in (0..).zip(tables.rows(section::CLASSES)) {
                let ty = tables.class_type(u32_at(definition, 0))?;
                if !defined.insert(ty) {
                    bail!("class {} is defined twice", ty.source_name());
                }
                classes.push(ClassEntry {
                    ty,
                    part: parts.len() as u32,
                    row,
                    is_paid_for: Default::default(),
                });
            }
            start = interned.header.end;
            parts.push(interned);
        }
        Ok(Self { bytes, parts, classes, budget })
    }

    /// The number in its magic.
    pub fn version(&self) -> u32 {
        self.parts[0].header.version
    }

    /// The classes that it defines, in the order of their indices.
    pub fn class_types(&self) -> impl ExactSizeIterator<Item = Type> + '_ {
        self.classes.iter().map(|entry| entry.ty)
    }

    /// Errors name the class and the method.
    pub fn class(&self, index: usize) -> Result<Class> {
        self.read(index, false)
    }

    /// A class without code, annotations and static values.
    pub fn outline(&self, index: usize) -> Result<Class> {
        self.read(index, true)
    }

    /// All its classes, read in parallel.
    pub fn classes(&self) -> Result<Vec<Class>> {
        let indices: Vec<usize> = (0..self.classes.len()).collect();
        crate::map_in_parallel(&indices, |&index| self.class(index)).into_iter().collect()
    }

    /// The strings that compilers leave about themselves, such as `~~D8{"min-api":21}`.
    pub fn markers(&self) -> Vec<Symbol> {
        let mut markers = Vec::new();
        for tables in (0..self.parts.len()).map(|part| self.tables(part)) {
            let count = tables.rows(section::STRINGS).len() as u32;
            let texts = (0..count).rev().filter_map(|index| tables.text(index).ok());
            let last = texts.take_while(|text| crate::text::compare(text, b"~~").is_ge());
            markers
                .extend(last.filter(|text| text.starts_with(b"~~") && text.ends_with(b"}")).map(Symbol::new));
        }
        markers.reverse();
        markers
    }

    fn tables(&self, part: usize) -> Tables<'_> {
        Tables { bytes: &self.bytes, interned: &self.parts[part], budget: &self.budget }
    }

    fn read(&self, index: usize, is_outline: bool) -> Result<Class> {
        let entry = &self.classes[index];
        let is_first = !entry.is_paid_for[usize::from(is_outline)].swap(true, Relaxed);
        let before = if is_first { self.budget.spent.load(Relaxed) } else { 0 };
        let tables = self.tables(entry.part as usize);
        let mut reader = Reader { tables, spent: before, is_outline, scratch: code::Scratch::default() };
        let class = reader.class(entry.ty, tables.row(section::CLASSES, entry.row)?);
        if is_first {
            self.budget.spend((reader.spent - before).min(self.budget.limit + 1))?;
        }
        class.map_err(|error| error.within(entry.ty.source_name()))
    }
}
