//! The enums that no code outside the program knows of.
//!
//! Nearly every rule file keeps `values` and `valueOf` of all enums, because the platform finds them by reflection.
//! It needs the class or an instance for that, and `uses` sees each way to get one. So those pins do not count.

use cortado_model::{Access, MethodRef, Type};
use cortado_program::{Item, Pin, Reason};

use super::constants::{Constants, evaluate};
use super::is_enum_root;
use crate::Program;

const OBSERVED: Pin = Pin::IDENTITY.union(Pin::NAME).union(Pin::NESTING).union(Pin::PACKAGE);

pub(super) struct Candidate {
    pub ty: Type,
    /// It, and then the classes of constants with bodies.
    pub classes: Vec<Type>,
    /// `None` if its initializer may do more than make them.
    pub constants: Option<Constants>,
}

/// What a value of a candidate's type, or of an array type, holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Held {
    pub candidate: usize,
    /// Array dimensions, or [`Held::CLASS`].
    pub depth: usize,
}

impl Held {
    /// The class literal.
    pub const CLASS: usize = usize::MAX;
}

#[derive(Default)]
pub(super) struct Candidates {
    pub all: Vec<Candidate>,
    /// By [`Type::index`].
    by_class: Vec<Option<u32>>,
}

impl Candidates {
    pub fn find(program: &Program) -> Self {
        let mut found = Self::default();
        for &ty in &program.classes {
            let Some(parent) = program.class(ty).info.superclass else { continue };
            let index = match found.of_class(parent) {
                Some(index) => index,
                None if is_enum_root(parent) => {
                    found.all.push(Candidate { ty, classes: Vec::new(), constants: None });
                    found.all.len() - 1
                }
                None => continue,
            };
            found.all[index].classes.push(ty);
            found.by_class.resize(found.by_class.len().max(ty.index + 1), None);
            found.by_class[ty.index] = Some(index as u32);
        }
        if !found.all.is_empty() {
            found.exposed(program).into_iter().for_each(|index| found.reject(index));
            for candidate in found.all.iter_mut().filter(|candidate| !candidate.classes.is_empty()) {
                candidate.constants = evaluate(program, &candidate.classes);
            }
        }
        found
    }

    /// Its index stays taken.
    pub fn reject(&mut self, index: usize) {
        self.all[index].classes.drain(..).for_each(|ty| self.by_class[ty.index] = None);
        self.all[index].constants = None;
    }

    pub fn remaining(&self) -> impl Iterator<Item = (usize, &Candidate)> {
        self.all.iter().enumerate().filter(|(_, candidate)| !candidate.classes.is_empty())
    }

    #[inline]
    pub fn of_class(&self, ty: Type) -> Option<usize> {
        Some((*self.by_class.get(ty.index)?)? as usize)
    }

    #[inline]
    pub fn held(&self, ty: Type) -> Option<Held> {
        let candidate = self.of_class(ty.base())?;
        Some(Held { candidate, depth: std::iter::successors(ty.element(), |ty| ty.element()).count() })
    }

    /// The type that stands for `ty` once all that remain are unboxed.
    #[inline]
    pub fn unboxed(&self, ty: Type) -> Type {
        ty.map_base(&|class| if self.of_class(class).is_some() { super::int() } else { class })
    }

    /// Whether it is `values` or `valueOf` of a candidate.
    pub fn is_standard(&self, method: MethodRef) -> bool {
        let gives = |depth| self.of_class(method.owner).map(|candidate| Held { candidate, depth });
        let expected = match (method.name.bytes(), method.proto.parameters()) {
            (b"values", []) => gives(1),
            (b"valueOf", &[name]) if name == Type::string() => gives(0),
            _ => None,
        };
        expected.is_some() && expected == self.held(method.proto.result)
    }

    fn exposed(&self, program: &Program) -> Vec<usize> {
        let mut types = Vec::new();
        for &(item, pin, reason) in program.pins.log() {
            match (item, reason) {
                (Item::Method(method), _) if self.is_standard(method) => {}
                (Item::Class(ty), Reason::Item(Item::Method(method)) | Reason::Reflection(method))
                    if method.owner == ty
                        && self.is_standard(method)
                        && !pin.intersects(Pin::LIVE | Pin::SHAPE) => {}
                // What is asked of a `Class` object that the program got from an instance or a literal.
                (Item::Class(_), Reason::Reflection(_)) if OBSERVED.contains(pin) => {}
                // A sealed enum and the classes of its constants keep each other.
                (Item::Class(ty), Reason::Item(Item::Class(other)))
                    if ty != other
                        && self.of_class(ty).is_some_and(|it| self.of_class(other) == Some(it)) => {}
                _ => self.note_mentions(item, &mut types),
            }
        }
        // A proxy boxes the arguments of every method, and reflection that lists members sees their types.
        for &ty in &program.classes {
            let class = program.class(ty);
            if program.pins.has(Item::Class(ty), Pin::MEMBERS | Pin::SUBCLASSED) {
                let methods = class.methods.iter().filter(|it| !it.access.contains(Access::PRIVATE));
                methods.for_each(|method| self.note_mentions(Item::Method(method.reference), &mut types));
            }
        }
        types
    }

    fn note_mentions(&self, item: Item, found: &mut Vec<usize>) {
        let mut note = |ty: Type| found.extend(self.of_class(ty.base()));
        note(item.class());
        match item {
            Item::Class(_) => {}
            Item::Field(field) => note(field.ty),
            Item::Method(method) => method.proto.types().for_each(note),
        }
    }
}
