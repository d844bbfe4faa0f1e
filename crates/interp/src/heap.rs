//! Objects, arrays and static fields. Only what has been written is stored: the world says what the rest
//! holds. So an array costs nothing for its length, and the world may invent an endless heap on demand.

use std::fmt;
use std::ops::{Index, IndexMut};

use cortado_model::{FieldRef, MethodHandle, Proto, Symbol, Type};
use hashbrown::HashMap;

use crate::{Datum, Trace};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ObjectId(usize);

/// A constant that is the same object wherever it is loaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Literal {
    String(Symbol),
    Class(Type),
    MethodType(Proto),
    MethodHandle(MethodHandle),
}

impl fmt::Display for Literal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::String(text) => write!(f, "\"{}\"", text.bytes().escape_ascii()),
            Self::Class(ty) => write!(f, "{ty}.class"),
            Self::MethodType(proto) => write!(f, "method type {proto}"),
            Self::MethodHandle(handle) => write!(f, "method handle {handle}"),
        }
    }
}

/// How an object came to be.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    /// By an allocation in the running code.
    Allocation,
    Literal(Literal),
    /// By a check that failed at this place.
    Failure(Trace),
    World,
}

#[derive(Clone, Debug)]
pub struct Object {
    pub ty: Type,
    /// Zero unless it is an array.
    pub length: i32,
    pub source: Source,
    /// How many times the running thread holds its monitor.
    pub locks: u32,
}

/// Fields are [`FieldRef::canonical`] where they resolve.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Location {
    Static(FieldRef),
    Field(ObjectId, FieldRef),
    Element(ObjectId, i32),
}

impl Location {
    pub fn object(self) -> Option<ObjectId> {
        match self {
            Self::Static(_) => None,
            Self::Field(object, _) | Self::Element(object, _) => Some(object),
        }
    }

    pub fn field(self) -> Option<FieldRef> {
        match self {
            Self::Static(field) | Self::Field(_, field) => Some(field),
            Self::Element(..) => None,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Heap {
    objects: Vec<Object>,
    literals: HashMap<Literal, ObjectId>,
    written: HashMap<Location, Datum>,
}

impl Heap {
    pub fn allocate(&mut self, ty: Type, length: i32, source: Source) -> ObjectId {
        self.objects.push(Object { ty, length, source, locks: 0 });
        ObjectId(self.objects.len() - 1)
    }

    pub fn literal(&mut self, literal: Literal) -> ObjectId {
        if let Some(&object) = self.literals.get(&literal) {
            return object;
        }
        let ty = match literal {
            Literal::String(_) => Type::string(),
            Literal::Class(_) => Type::class(),
            Literal::MethodType(_) => Type::method_type(),
            Literal::MethodHandle(_) => Type::method_handle(),
        };
        let object = self.allocate(ty, 0, Source::Literal(literal));
        self.literals.insert(literal, object);
        object
    }

    /// The declared type of a field, or the element type that the array was created with.
    pub fn type_at(&self, location: Location) -> Type {
        match location {
            Location::Static(field) | Location::Field(_, field) => field.ty,
            Location::Element(array, _) => self[array].ty.element().expect("only arrays have elements"),
        }
    }

    /// `None` unless it has been written.
    pub fn read(&self, location: Location) -> Option<Datum> {
        self.written.get(&location).copied()
    }

    pub fn write(&mut self, location: Location, datum: Datum) {
        self.written.insert(location, datum.narrowed(self.type_at(location)));
    }

    /// In no fixed order.
    pub fn written(&self) -> impl ExactSizeIterator<Item = (Location, Datum)> {
        self.written.iter().map(|(&location, &datum)| (location, datum))
    }

    /// Hands the locations that `is_lost` picks back to the world, as if they had never been written.
    pub fn forget(&mut self, mut is_lost: impl FnMut(Location) -> bool) {
        self.written.retain(|&location, _| !is_lost(location));
    }
}

impl Index<ObjectId> for Heap {
    type Output = Object;

    fn index(&self, object: ObjectId) -> &Object {
        &self.objects[object.0]
    }
}

impl IndexMut<ObjectId> for Heap {
    fn index_mut(&mut self, object: ObjectId) -> &mut Object {
        &mut self.objects[object.0]
    }
}
