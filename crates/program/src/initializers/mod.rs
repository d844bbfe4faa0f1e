//! Runs class initializers at build time, where that cannot be told from running them later.
//!
//! An initializer runs in the IR interpreter, in a heap of its own. Its results are kept only if it
//! returned having read nothing that can change and written nothing but its own class's fields and objects
//! that it made. It then has no inputs and no effects. A clock, a seed, a property or a handle needs a native
//! method or a mutable field, so none can be frozen in.

mod sandbox;

use cortado_ir::Constant;
use cortado_model::{Access, FieldRef, MethodRef, Symbol, Type};
use hashbrown::HashMap;

use crate::ClosedWorld;

/// How many initializers may be waiting for others.
const NESTING_LIMIT: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum StaticValue {
    Constant(Constant),
    Class(Type),
    /// For [`ClosedWorld::static_object`].
    Object(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    Field(FieldRef),
    Element(u32),
}

pub struct StaticObject {
    pub ty: Type,
    /// Zero unless it is an array.
    pub length: u32,
    /// In a fixed order. The rest is zero or null.
    pub contents: Vec<(Slot, StaticValue)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    Running,
    /// Nothing is left to do at run time.
    Settled,
    /// Something must be initialized first, but its own initializer is absent or empty.
    OnlyWaits,
    Deferred,
}

#[derive(Default)]
pub(crate) struct Statics {
    progress: HashMap<Type, Progress>,
    values: HashMap<(Type, Symbol, Type), StaticValue>,
    objects: Vec<StaticObject>,
    nesting: usize,
}

impl Statics {
    /// Returns whether the class is settled.
    fn settle(&mut self, world: &ClosedWorld, ty: Type) -> bool {
        if let Some(&progress) = self.progress.get(&ty) {
            return progress == Progress::Settled;
        }
        let Some(class) = world.universe.get(ty).filter(|_| self.nesting < NESTING_LIMIT) else {
            return false;
        };
        self.progress.insert(ty, Progress::Running);
        self.nesting += 1;
        let waits =
            !world.universe.initialized_first(class).into_iter().all(|earlier| self.settle(world, earlier));
        let body = class.initializer().map(|initializer| world.body(initializer.reference));
        let progress = match body {
            None if waits => Progress::OnlyWaits,
            Some(Some(body)) if waits && sandbox::is_empty(body) => Progress::OnlyWaits,
            None => Progress::Settled,
            Some(Some(body)) if !waits && sandbox::evaluate(world, self, body).is_some() => Progress::Settled,
            Some(_) => Progress::Deferred,
        };
        self.nesting -= 1;
        self.progress.insert(ty, progress);
        progress == Progress::Settled
    }

    fn initial_value(&self, world: &ClosedWorld, field: FieldRef) -> Option<StaticValue> {
        self.values.get(&(field.owner, field.name, field.ty)).copied().or_else(|| {
            let class = world.universe.get(field.owner)?;
            let index = class
                .info
                .fields
                .iter()
                .position(|other| (other.name, other.ty) == (field.name, field.ty))?;
            class.constants[index].map(StaticValue::Constant)
        })
    }

    /// Whether the static field holds its initial value for ever.
    fn is_constant(&self, world: &ClosedWorld, field: FieldRef) -> bool {
        field.declaration.is_some_and(|declared| declared.access.contains(Access::FINAL))
            && self.progress.get(&field.owner) == Some(&Progress::Settled)
            && world.universe.get(field.owner).is_some_and(|class| class.info.has_strict_finals)
            && field.owner.name() != b"java/lang/System"
    }
}

impl ClosedWorld<'_> {
    pub(crate) fn settle_initialization(&mut self) {
        let mut statics = Statics::default();
        for index in 0..self.classes.len() {
            let ty = self.classes[index];
            let is_settled = statics.settle(self, ty);
            self.class_states.get_mut(&ty).expect("it was reached").needs_initialization = !is_settled;
        }
        self.statics = statics;
    }

    /// The class's initializer, unless nothing is left for it to do.
    pub fn initializer_to_run(&self, ty: Type) -> Option<MethodRef> {
        let initializer = self.universe.get(ty)?.initializer()?.reference;
        (self.body(initializer).is_some() && self.statics.progress.get(&ty) == Some(&Progress::Deferred))
            .then_some(initializer)
    }

    /// What a static field, named by its holder, starts with. `None` is zero or null.
    pub fn initial_value(&self, field: FieldRef) -> Option<StaticValue> {
        self.statics.initial_value(self, field)
    }

    /// The value of a static field that is final and was given a constant at build time.
    pub fn final_constant(&self, field: FieldRef) -> Option<Constant> {
        match self.statics.is_constant(self, field).then(|| self.initial_value(field))?? {
            StaticValue::Constant(constant) => Some(constant),
            StaticValue::Class(_) | StaticValue::Object(_) => None,
        }
    }

    /// The length of the array in a static field that is final and was given one at build time.
    pub(crate) fn final_array_length(&self, field: FieldRef) -> Option<i32> {
        field.ty.element().filter(|_| self.statics.is_constant(self, field))?;
        let StaticValue::Object(index) = self.initial_value(field)? else { return None };
        self.static_object(index).length.try_into().ok()
    }

    pub fn static_object(&self, index: usize) -> &StaticObject {
        &self.statics.objects[index]
    }
}
