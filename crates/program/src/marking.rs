//! The steps of rapid type analysis: a virtual call reaches the method that each instantiated subtype of its
//! owner selects.

use cortado_classfile::CodeShape;
use cortado_model::{Access, FieldId, MethodRef, Shape, Type};

use crate::reached::{ClassState, MemberState};
use crate::resolve::DEEP;
use crate::{Analysis, Class, Failure, Item, Method, Pin, Reason, Targets, Usage};

impl Analysis<'_> {
    /// Records the pin, and reaches what it asks for. The item must exist.
    pub fn pin(&mut self, item: Item, pin: Pin, reason: Reason) {
        let pin = if pin.contains(Pin::INTACT) { pin | Pin::all() } else { pin };
        let new = self.world.pins.add(item, pin, reason);
        if new.is_empty() {
            return;
        }
        let outer = self.current.replace(reason);
        self.obey_pin(item, new);
        if self.is_for_jvm() {
            self.keep_identity(item, new);
        }
        self.current = outer;
    }

    pub(crate) fn obey_pin(&mut self, item: Item, pin: Pin) {
        let universe = self.world.universe;
        match item {
            Item::Class(ty) => {
                if pin.contains(Pin::LIVE) {
                    self.initialize(ty);
                }
                if pin.contains(Pin::INSTANTIATED) {
                    self.instantiate(ty);
                }
                if pin.contains(Pin::SUBCLASSED) && self.is_for_jvm() {
                    self.implement_outside(ty);
                }
                if pin.contains(Pin::INTACT) {
                    self.new_classes.push(ty);
                    let editable =
                        self.editable.get_or_insert_with(|| universe.source.program_classes().len());
                    *editable = editable.saturating_sub(1);
                }
            }
            _ if !pin.contains(Pin::LIVE) => {}
            Item::Field(field) => {
                self.use_field(field, Usage::READ | Usage::WRITTEN);
                if universe.field(field).is_some_and(|field| field.access.contains(Access::STATIC)) {
                    self.initialize(field.holder);
                } else if self.roots.trusts_rules {
                    // Serializers fill objects that no constructor made.
                    self.instantiate(field.holder);
                }
            }
            Item::Method(reference) => {
                let Some(method) = universe.method(reference) else { return };
                if reference.is_constructor() {
                    self.instantiate(reference.owner);
                }
                if !method.is_direct() {
                    self.call_virtually(reference);
                }
                // A JVM program keeps the code even of a method that no known object selects.
                if method.is_direct() || self.is_for_jvm() && !method.is_abstract() {
                    self.call(reference);
                }
            }
        }
    }

    pub(crate) fn state(&mut self, ty: Type) -> &mut ClassState {
        self.world.class_states.get_mut(&ty).expect("it was reached")
    }

    /// The class exists at run time, as do its supertypes. A missing class is passed over.
    #[inline]
    pub fn reach(&mut self, ty: Type) {
        let ty = ty.base();
        if ty.shape == Shape::Class && !self.world.is_reached(ty) {
            self.reach_new(ty);
        }
    }

    fn reach_new(&mut self, ty: Type) {
        let Some(class) = self.world.universe.get(ty) else { return self.note_missing(ty) };
        let (reason, is_for_jvm) = (self.current, self.is_for_jvm());
        for parent in class.info.supertypes() {
            self.current = if is_for_jvm { Some(Reason::Item(Item::Class(ty))) } else { reason };
            self.reach(parent);
            self.world.class_states.get_mut(&parent).into_iter().for_each(|state| state.has_subtypes = true);
        }
        self.current = reason;
        self.world.class_states.insert(ty, ClassState { reason, ..ClassState::default() });
        self.world.classes.push(ty);
        self.new_classes.extend((is_for_jvm && class.is_program()).then_some(ty));
    }

    pub fn initialize(&mut self, ty: Type) {
        let universe = self.world.universe;
        if self.world.is_initializable(ty) {
            return;
        }
        self.reach(ty);
        let Some(class) = universe.get(ty) else { return };
        self.state(ty).is_initializable = true;
        universe.initialized_first(class).into_iter().for_each(|earlier| self.initialize(earlier));
        if self.is_for_jvm() {
            self.keep_initializing_default(class);
        }
        class
            .initializer()
            .filter(|method| method.code != CodeShape::Absent)
            .into_iter()
            .for_each(|method| _ = self.use_method(method.reference, Usage::RUNS));
    }

    pub fn instantiate(&mut self, ty: Type) {
        let is_concrete = |class: &Class| !class.info.access.intersects(Access::ABSTRACT | Access::INTERFACE);
        if !self.world.is_instantiated(ty) && self.world.universe.get(ty).is_some_and(is_concrete) {
            self.initialize(ty);
            self.add_instances(ty);
        }
    }

    /// From now on, calls select their methods for `ty` too.
    pub(crate) fn add_instances(&mut self, ty: Type) {
        let universe = self.world.universe;
        if std::mem::replace(&mut self.state(ty).is_instantiated, true) || !self.has_known_code(ty) {
            return;
        }
        for parent in universe.supertypes(ty) {
            if self.is_for_jvm() && !parent.is_output() {
                self.allow_callbacks(parent);
            }
            let state = self.state(parent.info.ty);
            state.instances.push(ty);
            for index in 0..state.calls.len() {
                let (call, resolved) = self.state(parent.info.ty).calls[index];
                self.dispatch(call, resolved, ty);
            }
        }
    }

    #[inline]
    pub(crate) fn has_known_code(&self, ty: Type) -> bool {
        !self.is_for_jvm() || self.world.universe.get(ty).is_some_and(Class::is_program)
    }

    /// `method` names the class that declares it.
    pub fn call(&mut self, method: MethodRef) {
        if self.use_method(method, Usage::RUNS)
            && self.world.universe.method(method).is_some_and(Method::is_static)
        {
            self.initialize(method.owner);
        }
    }

    pub fn call_virtually(&mut self, call: MethodRef) {
        if self.world.targets.try_insert(call, Targets::None).is_err() {
            return;
        }
        self.reach(call.owner);
        let resolved = self.world.universe.resolve(call);
        if let (Ok(resolved), true) = (resolved, self.is_for_jvm()) {
            self.use_method(resolved.reference, Usage::empty());
            if resolved.is_direct() {
                self.world.targets.insert(call, Targets::One(resolved.reference));
                return self.call(resolved.reference);
            }
        }
        self.world.virtual_calls.push(call);
        let resolved = resolved.map(|method| method.reference);
        self.state(call.owner).calls.push((call, resolved));
        for index in 0..self.state(call.owner).instances.len() {
            let receiver = self.state(call.owner).instances[index];
            self.dispatch(call, resolved, receiver);
        }
    }

    /// In a deep hierarchy, calls through each of many classes ask about the same receivers.
    fn select(&mut self, receiver: Type, resolved: MethodRef) -> Result<MethodRef, Failure> {
        let universe = self.world.universe;
        let resolved_method = || universe.method(resolved).expect("it was resolved");
        let select = || universe.select(receiver, resolved_method()).map(|method| method.reference);
        if universe.levels(receiver) < DEEP {
            return select();
        }
        *self.selections.entry((receiver, resolved)).or_insert_with(select)
    }

    fn dispatch(&mut self, call: MethodRef, resolved: Result<MethodRef, Failure>, receiver: Type) {
        let universe = self.world.universe;
        let target = resolved.and_then(|resolved| self.select(receiver, resolved));
        let is_callback = self.is_for_jvm() && !universe.is_output(call.owner);
        let usage = if is_callback { Usage::RUNS | Usage::CALLBACK } else { Usage::RUNS };
        target.into_iter().for_each(|target| _ = self.use_method(target, usage));
        if let (Ok(resolved), true) = (resolved, self.is_for_jvm()) {
            self.keep_selection(receiver, resolved, target.ok());
        }
        let targets = self.world.targets.get_mut(&call).expect("the call was noted");
        let before = std::mem::replace(targets, targets.with(target));
        if *targets == Targets::Many && self.is_for_jvm() {
            let earlier = if let Targets::One(earlier) = before { Some(earlier) } else { None };
            earlier
                .into_iter()
                .chain(target)
                .for_each(|target| _ = self.use_method(target, Usage::DISPATCHED));
        }
    }

    /// Returns whether its code was not known to run before.
    pub(crate) fn use_method(&mut self, method: MethodRef, usage: Usage) -> bool {
        let mut is_new = false;
        let reason = self.current;
        let state = self.world.method_states.entry(method).or_insert_with(|| {
            is_new = true;
            MemberState { usage: Usage::empty(), reason }
        });
        let starts_running = usage.difference(state.usage).contains(Usage::RUNS);
        state.usage |= usage;
        if starts_running && self.has_known_code(method.owner) && !self.gates.hold(method) {
            self.world.methods.push(method);
        }
        if is_new {
            self.reach(method.owner);
            self.reach_signature(Item::Method(method), method.proto.types());
        }
        starts_running
    }

    pub(crate) fn use_field(&mut self, field: FieldId, usage: Usage) {
        let (state, is_for_jvm) = (MemberState { usage, reason: self.current }, self.is_for_jvm());
        match self.world.field_states.try_insert(field, state) {
            Ok(_) if is_for_jvm => {
                self.reach(field.holder);
                self.reach_signature(Item::Field(field), [field.ty].into_iter());
            }
            Ok(_) => {}
            Err(mut known) => known.entry.get_mut().usage |= usage,
        }
    }

    /// A JVM's verifier may load the classes in a descriptor.
    fn reach_signature(&mut self, member: Item, types: impl Iterator<Item = Type>) {
        if self.is_for_jvm() && self.has_known_code(member.class()) {
            let outer = self.current.replace(Reason::Item(member));
            types.for_each(|ty| self.reach(ty));
            self.current = outer;
        }
    }
}
