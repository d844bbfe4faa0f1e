//! Questions about the methods of other classes. Classes may be missing or form cycles, so every walk ends.

use cortado_model::{Access, ClassInfo, HIERARCHY_LIMIT, MethodRef, Origin, Type, TypeTable};
use hashbrown::HashSet;

use crate::{Outline, Source, interfaces};

#[derive(Clone, Copy)]
pub(crate) struct Hierarchy<'h> {
    pub source: &'h dyn Source,
    pub outlines: &'h TypeTable<Option<Box<Outline>>>,
}

pub(crate) enum Resolution {
    Found(MethodRef, Access),
    /// No class declares it. An interface may.
    Absent,
    /// A class on the way is missing.
    Unknown,
}

impl<'h> Hierarchy<'h> {
    pub fn info(self, ty: Type) -> Option<&'h ClassInfo> {
        self.source.class(ty)
    }

    pub fn outline(self, ty: Type) -> Option<&'h Outline> {
        let read = || {
            let mut outline = self.source.outline(ty)?;
            if self.is_on_class_path(ty) && self.info(ty).is_some_and(|class| class.is_interface()) {
                interfaces::restore_defaults(ty, &mut outline, self.source);
            }
            Some(Box::new(outline))
        };
        self.outlines[ty].get_or_init(read).as_deref()
    }

    /// Such a class may have been lowered already, as those of DEX files are.
    pub fn is_on_class_path(self, ty: Type) -> bool {
        self.info(ty).is_some_and(|class| class.origin == Origin::ClassPath)
    }

    /// Whether it is lowered too, by this build or another.
    pub fn is_lowered(self, ty: Type) -> bool {
        self.info(ty).is_some_and(|class| class.origin != Origin::Library)
    }

    /// `start` and its superclasses. Only the last may be missing.
    pub fn chain(self, start: Option<Type>) -> impl Iterator<Item = Type> {
        std::iter::successors(start, move |&ty| self.info(ty)?.superclass).take(HIERARCHY_LIMIT)
    }

    /// Look-up in the owner and its superclasses (JVMS 5.4.3.3).
    pub fn resolve(self, method: MethodRef) -> Resolution {
        let depth = if method.is_constructor() || method.owner_is_interface { 1 } else { HIERARCHY_LIMIT };
        for ty in self.chain(Some(method.owner)).take(depth) {
            let Some(outline) = self.outline(ty) else { return Resolution::Unknown };
            if let Some((found, access)) = outline.declared(method) {
                return Resolution::Found(found, access);
            }
        }
        Resolution::Absent
    }

    /// The interfaces and all that they extend, each once and after those that it extends. That is the order
    /// of their initialization (JVMS 5.5).
    pub fn closure(self, interfaces: impl DoubleEndedIterator<Item = Type>) -> Vec<Type> {
        let mut pending: Vec<(Type, bool)> = interfaces.rev().map(|ty| (ty, false)).collect();
        let (mut closure, mut seen) = (Vec::new(), HashSet::new());
        while let Some((ty, is_expanded)) = pending.pop() {
            if is_expanded {
                closure.push(ty);
            } else if seen.insert(ty) {
                pending.push((ty, true));
                let parents = self.info(ty).map_or(&[][..], |info| &info.interfaces);
                pending.extend(parents.iter().rev().map(|&parent| (parent, false)));
            }
        }
        closure
    }
}
