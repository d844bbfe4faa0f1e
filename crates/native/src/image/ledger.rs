//! Whose each byte of an executable's code and data is, for reports.

use cortado_model::{Shape, Symbol, Type};
use cortado_program::Item;

use super::ImageBuilder;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    /// A method's code and its tables for the collector and for stack traces; or a class's object, its tables and its
    /// static fields.
    Item(Item),
    Resource(Symbol),
    /// What no one item owns, in words.
    Shared(&'static str),
}

impl Owner {
    pub(super) const STRINGS: Self = Self::Shared("Strings");
    pub(super) const OBJECTS: Self = Self::Shared("Objects made at build time");
    pub(super) const JDK_FILES: Self = Self::Shared("Files of the JDK");
    pub(super) const TABLES: Self = Self::Shared("Tables of the runtime");

    pub(super) fn of_class(ty: Type) -> Self {
        if ty.shape == Shape::Class {
            Self::Item(Item::Class(ty))
        } else {
            Self::Shared("Array and primitive classes")
        }
    }
}

pub(super) struct Ledger {
    /// Of what is laid out now.
    pub owner: Owner,
    /// `None` unless they were asked for.
    shares: Option<Vec<(Owner, usize)>>,
}

impl Default for Ledger {
    fn default() -> Self {
        Self { owner: Owner::TABLES, shares: None }
    }
}

impl Ledger {
    #[inline]
    pub fn charge(&mut self, bytes: usize) {
        if let Some(shares) = &mut self.shares {
            shares.push((self.owner, bytes));
        }
    }

    pub fn into_shares(self) -> Vec<(Owner, usize)> {
        self.shares.unwrap_or_default()
    }
}

impl ImageBuilder<'_> {
    pub fn itemize(&mut self) {
        self.ledger.shares = Some(Vec::new());
    }

    /// What `work` lays out is `owner`'s, unless it says otherwise.
    #[inline]
    pub(super) fn charging<T>(&mut self, owner: Owner, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.ledger.owner, owner);
        let result = work(self);
        self.ledger.owner = outer;
        result
    }
}
