//! What one analysis found: the classes that exist, the methods that can run, and the fields in use.

use cortado_model::{FieldId, MethodRef, Type};
use hashbrown::HashMap;

use crate::{Failure, Item, Reason};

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

bitflags::bitflags! {
    /// How a member is used.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Usage: u8 {
        const READ = 1;
        const WRITTEN = 1 << 1;
        /// A method's code can run. Without this, references only need it to be declared.
        const RUNS = 1 << 2;
        /// A method handle names it.
        const HANDLE = 1 << 3;
        /// A method overrides one outside the output, or an instance may select one of those in its stead.
        const CALLBACK = 1 << 4;
        /// A virtual call that has other targets too may select the method.
        const DISPATCHED = 1 << 5;
    }
}

#[derive(Default)]
pub(crate) struct ClassState {
    pub reason: Option<Reason>,
    pub is_instantiated: bool,
    pub is_initializable: bool,
    /// Whether any was reached. Even one with no instances can be an array's element type.
    pub has_subtypes: bool,
    /// Whether a lambda, a proxy or a class outside the program may be an instance of it.
    pub has_foreign_instances: bool,
    /// For a class outside the output: whether all its methods count as called.
    pub calls_back: bool,
    /// Whether reflection can list its members.
    pub has_members: bool,
    /// Instantiated classes, itself included.
    pub instances: Vec<Type>,
    /// The virtual calls that name it, each with the method that it resolves to.
    pub calls: Vec<(MethodRef, Result<MethodRef, crate::Failure>)>,
    /// Settled once the analysis is over.
    pub needs_initialization: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct MemberState {
    pub usage: Usage,
    pub reason: Option<Reason>,
}

#[derive(Default)]
pub struct Reached {
    /// The classes that were reached, each after its supertypes.
    pub classes: Vec<Type>,
    /// Those that can run, in the order in which they were reached, as are the next.
    pub methods: Vec<MethodRef>,
    pub virtual_calls: Vec<MethodRef>,
    /// Classes that were not found, each with what first named it.
    pub missing: Vec<(Type, Option<Reason>)>,
    /// In an executable: the classes that stand for all proxies. Each extends the one before it.
    pub proxy_templates: Vec<Type>,
    /// In an executable: the classes whose files the program may read as resources.
    pub class_files: Vec<Type>,
    pub(crate) class_states: HashMap<Type, ClassState>,
    pub(crate) method_states: HashMap<MethodRef, MemberState>,
    pub(crate) field_states: HashMap<FieldId, MemberState>,
    pub(crate) targets: HashMap<MethodRef, Targets>,
}

impl Reached {
    /// What first reached an item. The runtime's own roots have no reason.
    pub fn reason(&self, item: Item) -> Option<Reason> {
        match item {
            Item::Class(ty) => self.class_states.get(&ty)?.reason,
            Item::Field(field) => self.field_states.get(&field)?.reason,
            Item::Method(method) => self.method_states.get(&method)?.reason,
        }
    }

    /// Whether the output must declare it.
    pub fn is_live(&self, item: Item) -> bool {
        match item {
            Item::Class(ty) => self.is_reached(ty),
            Item::Field(field) => self.field_states.contains_key(&field),
            Item::Method(method) => self.method_states.contains_key(&method),
        }
    }

    #[inline]
    pub fn method_usage(&self, method: MethodRef) -> Usage {
        self.method_states.get(&method).map_or(Usage::empty(), |state| state.usage)
    }

    #[inline]
    pub fn field_usage(&self, field: FieldId) -> Usage {
        self.field_states.get(&field).map_or(Usage::empty(), |state| state.usage)
    }

    /// From the method to a root, each reached by the next.
    pub fn path_to(&self, method: MethodRef) -> impl Iterator<Item = MethodRef> {
        std::iter::successors(Some(method), |&method| match self.reason(Item::Method(method))? {
            Reason::Item(Item::Method(caller)) | Reason::Reflection(caller) => Some(caller),
            Reason::Root(_) | Reason::Item(_) => None,
        })
    }

    /// `None` if no reachable code makes this very call, or if it names a class outside a JVM program's output.
    #[inline]
    pub fn targets(&self, call: MethodRef) -> Option<Targets> {
        self.targets.get(&call).copied()
    }

    /// The instantiated classes that are subtypes of `ty`. `Object` stands for arrays too. A type with foreign
    /// instances stands for those, though it may be abstract.
    pub fn instances(&self, ty: Type) -> &[Type] {
        self.class_states.get(&ty).map_or(&[], |state| &state.instances)
    }

    #[inline]
    fn has(&self, ty: Type, property: impl Fn(&ClassState) -> bool) -> bool {
        self.class_states.get(&ty).is_some_and(property)
    }

    #[inline]
    pub fn is_reached(&self, ty: Type) -> bool {
        self.has(ty, |_| true)
    }

    pub fn is_instantiated(&self, ty: Type) -> bool {
        self.has(ty, |state| state.is_instantiated)
    }

    pub fn is_initializable(&self, ty: Type) -> bool {
        self.has(ty, |state| state.is_initializable)
    }

    pub fn has_subtypes(&self, ty: Type) -> bool {
        self.has(ty, |state| state.has_subtypes)
    }

    /// Whether a lambda, a proxy or a class outside the program may be an instance of `ty`.
    pub fn has_foreign_instances(&self, ty: Type) -> bool {
        self.has(ty, |state| state.has_foreign_instances)
    }

    pub fn has_members(&self, ty: Type) -> bool {
        self.has(ty, |state| state.has_members)
    }

    /// Such a class has no instances of its own. Theirs are copies of it that have only some of its interfaces.
    pub fn is_proxy_template(&self, ty: Type) -> bool {
        self.proxy_templates.contains(&ty)
    }
}
