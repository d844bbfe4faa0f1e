//! The result of the analysis: what can run, what can exist, and what reflection may see.

use cortado_ir::{Body, Invoke};
use cortado_model::{Answer, ClassInfo, Classes, FieldRef, MethodRef, Shape, Symbol, Type};
use hashbrown::{HashMap, HashSet};

use crate::initializers::Statics;
use crate::{Failure, Universe};

/// What a virtual call may run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Targets {
    /// No object can receive it.
    None,
    One(MethodRef),
    /// Several methods, or one that the call must fail to find.
    Many,
}

impl Targets {
    pub(crate) fn with(self, target: Result<MethodRef, Failure>) -> Self {
        match (self, target) {
            (Self::None, Ok(target)) => Self::One(target),
            (Self::One(known), Ok(target)) if known == target => self,
            _ => Self::Many,
        }
    }
}

/// Something reachable that can only throw.
#[derive(Clone, Debug)]
pub struct Unsupported {
    pub failure: Failure,
    pub what: String,
    pub method: MethodRef,
}

#[derive(Default)]
pub(crate) struct ClassState {
    pub is_instantiated: bool,
    pub is_initializable: bool,
    /// Whether any was reached. Even one with no instances can be an array's element type.
    pub has_subtypes: bool,
    /// Whether reflection can list its members.
    pub has_members: bool,
    /// For an annotation that reflection can read: the class of its instances.
    pub annotation_class: Option<Type>,
    /// Instantiated classes, itself included.
    pub instances: Vec<Type>,
    /// The virtual calls that name it.
    pub calls: Vec<MethodRef>,
    /// Settled once the analysis is over.
    pub needs_initialization: bool,
}

pub(crate) struct MethodState {
    /// `None` until it is prepared.
    pub body: Option<Body>,
    /// The method that first reached it. Roots have none.
    pub reached_from: Option<MethodRef>,
}

pub struct ClosedWorld<'u> {
    pub universe: &'u Universe<'u>,
    /// The classes that were reached, each after its supertypes.
    pub classes: Vec<Type>,
    /// In the order in which they were reached, as are the next.
    pub methods: Vec<MethodRef>,
    pub virtual_calls: Vec<MethodRef>,
    pub unsupported: Vec<Unsupported>,
    pub(crate) class_states: HashMap<Type, ClassState>,
    pub(crate) method_states: HashMap<MethodRef, MethodState>,
    pub(crate) targets: HashMap<MethodRef, Targets>,
    pub(crate) read_fields: HashSet<(Type, Symbol)>,
    pub(crate) statics: Statics,
}

impl<'u> ClosedWorld<'u> {
    pub(crate) fn new(universe: &'u Universe<'u>) -> Self {
        Self {
            universe,
            classes: Vec::new(),
            methods: Vec::new(),
            virtual_calls: Vec::new(),
            unsupported: Vec::new(),
            class_states: HashMap::new(),
            method_states: HashMap::new(),
            targets: HashMap::new(),
            read_fields: HashSet::new(),
            statics: Statics::default(),
        }
    }

    /// `None` for a method that was not reached.
    #[inline]
    pub fn body(&self, method: MethodRef) -> Option<&Body> {
        self.method_states.get(&method)?.body.as_ref()
    }

    /// From the method to a root, each reached by the next.
    pub fn path_to(&self, method: MethodRef) -> impl Iterator<Item = MethodRef> {
        std::iter::successors(Some(method), |method| self.method_states.get(method)?.reached_from)
    }

    /// `None` if no reachable code makes this very call.
    #[inline]
    pub fn targets(&self, call: MethodRef) -> Option<Targets> {
        self.targets.get(&call).copied()
    }

    /// The instantiated classes that are subtypes of `ty`. `Object` stands for arrays too.
    pub fn instances(&self, ty: Type) -> &[Type] {
        self.class_states.get(&ty).map_or(&[], |state| &state.instances)
    }

    fn has(&self, ty: Type, property: impl Fn(&ClassState) -> bool) -> bool {
        self.class_states.get(&ty).is_some_and(property)
    }

    pub fn is_reached(&self, ty: Type) -> bool {
        self.has(ty, |_| true)
    }

    pub fn is_instantiated(&self, ty: Type) -> bool {
        self.has(ty, |state| state.is_instantiated)
    }

    pub fn is_initializable(&self, ty: Type) -> bool {
        self.has(ty, |state| state.is_initializable)
    }

    pub fn has_members(&self, ty: Type) -> bool {
        self.has(ty, |state| state.has_members)
    }

    /// The class of an annotation's instances, if it has any.
    pub fn annotation_class(&self, ty: Type) -> Option<Type> {
        self.class_states.get(&ty)?.annotation_class
    }

    /// Whether initializing the class runs any code.
    pub fn starts_uninitialized(&self, ty: Type) -> bool {
        ty.shape == Shape::Class && self.class_states.get(&ty).is_none_or(|state| state.needs_initialization)
    }

    /// Whether reachable code reads an instance field.
    pub fn is_read(&self, holder: Type, name: Symbol) -> bool {
        self.read_fields.contains(&(holder, name))
    }

    pub(crate) fn note_read(&mut self, field: FieldRef) -> bool {
        self.read_fields.insert((field.owner, field.name))
    }
}

impl Classes for ClosedWorld<'_> {
    #[inline]
    fn class(&self, ty: Type) -> Option<&ClassInfo> {
        self.universe.class(ty)
    }

    fn is_loadable(&self, ty: Type) -> bool {
        self.universe.exists(ty)
    }

    fn is_resolvable(&self, ty: Type, _from: Type) -> bool {
        self.universe.exists(ty)
    }
}

/// How many classes are searched for one target when the receiver's type is narrower than the call's.
const DEVIRTUALIZATION_LIMIT: usize = 16;

impl cortado_opt::Program for ClosedWorld<'_> {
    fn devirtualize(
        &self,
        _invoke: Invoke,
        call: MethodRef,
        receiver: Type,
        is_exact: bool,
    ) -> Option<MethodRef> {
        if let Targets::One(target) = self.targets(call)? {
            return Some(target);
        }
        let receivers = if is_exact || receiver.shape != Shape::Class {
            &[receiver][..]
        } else {
            self.instances(receiver)
        };
        let resolved =
            self.universe.resolve(call).ok().filter(|_| receivers.len() <= DEVIRTUALIZATION_LIMIT)?;
        let possible = receivers.iter().filter(|&&class| self.is_subtype(class, call.owner) == Answer::Yes);
        let select = |class: Type| self.universe.select(class, resolved).map(|method| method.reference);
        match possible.fold(Targets::None, |targets, &class| targets.with(select(class))) {
            Targets::One(target) if self.body(target).is_some() => Some(target),
            _ => None,
        }
    }

    fn declaring_class(&self, method: MethodRef) -> Option<Type> {
        Some(method.owner)
    }

    fn is_leaf(&self, class: Type) -> bool {
        self.has(class, |state| !state.has_subtypes)
            && self.class(class).is_some_and(|info| !info.is_interface())
    }

    /// Code of a class runs only once that class, and so its superclasses, began to be initialized.
    fn needs_initialization(&self, class: Type, from: MethodRef) -> bool {
        self.starts_uninitialized(class)
            && self.universe.superclasses(from.owner).all(|running| running.info.ty != class)
    }
}
