//! What the world outside the analysed code can see of each class and member. Rules and reflection set pins;
//! passes, naming and writing obey them.
//!
//! An item with any pin keeps its identity through every pass: its class, name and descriptor. Only the final
//! renaming, which [`Pin::NAME`] forbids, changes those.

use std::fmt;

use cortado_model::{FieldId, MethodRef, Symbol, Type};
use hashbrown::HashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Item {
    Class(Type),
    Field(FieldId),
    /// Its owner is the class that declares it.
    Method(MethodRef),
}

impl Item {
    /// The class itself, or the one that declares the member.
    #[inline]
    pub fn class(self) -> Type {
        match self {
            Self::Class(ty) => ty,
            Self::Field(field) => field.holder,
            Self::Method(method) => method.owner,
        }
    }
}

/// As in source: `a.B`, `int a.B.size`, `void a.B.add(int,long)`.
impl fmt::Display for Item {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let class = self.class().source_name();
        match self {
            Self::Class(_) => f.write_str(&class),
            Self::Field(field) => write!(f, "{} {class}.{}", field.ty.source_name(), field.name),
            Self::Method(method) => {
                let parameters: Vec<_> = method.proto.parameters.iter().map(|ty| ty.source_name()).collect();
                let result = method.proto.result.source_name();
                write!(f, "{result} {class}.{}({})", method.name, parameters.join(","))
            }
        }
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Pin: u16 {
        /// A root. A class may be initialized, a method called (a constructor on a new object), and a field
        /// read and written. A member stays a root only while its class is live.
        const LIVE = 1;
        const NAME = 1 << 1;
        /// A class stays in its package, though it may get another name there.
        const PACKAGE = 1 << 2;
        /// Outside code may use it. Its flags stay, as do a class's supertypes, and nothing is assumed of its
        /// values, arguments or results.
        const SHAPE = 1 << 3;
        /// A class's members are listed: it gains none, and all keep their flags.
        const MEMBERS = 1 << 4;
        /// A class's `Class` object tells its instances from others, so it is merged with no other.
        const IDENTITY = 1 << 5;
        /// Annotations, generic signature, thrown types, parameter names and record components are read.
        const ATTRIBUTES = 1 << 6;
        /// A class's simple name, enclosing and member classes, nest or permitted subclasses are read.
        const NESTING = 1 << 7;
        /// A method's frame is looked at, so it is inlined nowhere.
        const FRAME = 1 << 8;
        /// Outside code makes instances of a class, perhaps with no constructor.
        const INSTANTIATED = 1 << 9;
        /// Outside code extends or implements a class.
        const SUBCLASSED = 1 << 10;
        /// A class keeps every member and attribute. Only its code may change, and only as by `opt`.
        const INTACT = 1 << 11;
        /// A keep rule matches it, however weakly, so it has the attributes that `-keepattributes` names.
        const MATCHED = 1 << 12;
    }
}

impl Pin {
    /// An intact class is copied byte for byte. It has no name among the flags, so that it is not one of `all`.
    pub const VERBATIM: Self = Self::INTACT.union(Self::from_bits_retain(1 << 15));
    /// What a plain `-keep` rule, or a look-up by name, asks for.
    pub const KEPT: Self = Self::LIVE.union(Self::NAME).union(Self::SHAPE);
}

/// Why something was reached or pinned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reason {
    /// Something outside the code, in words: the entry point, a rule with its place, a resource.
    Root(Symbol),
    /// A method's code, or the declaration of a class or member.
    Item(Item),
    /// A reflective site in this method.
    Reflection(MethodRef),
}

impl Reason {
    /// For what the keep rule at this place keeps.
    pub fn of_rule(place: &cortado_rules::Place) -> Self {
        Self::Root(format!("the rule at {place}").as_str().into())
    }
}

#[derive(Default)]
pub struct Pins {
    by_item: HashMap<Item, Pin>,
    /// Each addition, with only the bits that were new, in order.
    log: Vec<(Item, Pin, Reason)>,
}

impl Pins {
    #[inline]
    pub fn of(&self, item: Item) -> Pin {
        self.by_item.get(&item).copied().unwrap_or_default()
    }

    /// Whether it has any of `pin`.
    #[inline]
    pub fn has(&self, item: Item, pin: Pin) -> bool {
        self.of(item).intersects(pin)
    }

    #[inline]
    pub fn is_free(&self, item: Item) -> bool {
        !self.by_item.contains_key(&item)
    }

    pub fn log(&self) -> &[(Item, Pin, Reason)] {
        &self.log
    }

    /// Returns the bits that are new. During an analysis, use [`crate::Analysis::pin`].
    pub fn add(&mut self, item: Item, pin: Pin, reason: Reason) -> Pin {
        let new = pin.difference(self.of(item));
        if !new.is_empty() {
            *self.by_item.entry(item).or_default() |= new;
            self.log.push((item, new, reason));
        }
        new
    }

    /// For a pass that has proved that nothing outside can come to see these items after all.
    pub fn release(&mut self, is_released: impl Fn(Item) -> bool) {
        self.by_item.retain(|&item, _| !is_released(item));
        self.log.retain(|&(item, ..)| !is_released(item));
    }
}
