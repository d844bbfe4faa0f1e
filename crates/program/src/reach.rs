//! Reachability, by rapid type analysis: a virtual call reaches the method that each instantiated subtype
//! of its owner selects.
//!
//! Methods are prepared in parallel, a wave at a time, and then scanned in a fixed order. So the result,
//! down to the order of its lists, does not depend on threads.

use std::cell::RefCell;

use cortado_classfile::CodeShape;
use cortado_ir::low::Low;
use cortado_ir::{Body, Catch, Constant, Invoke, Op, Value};
use cortado_model::{Access, MethodRef, Result, Shape, Symbol, Type};
use cortado_rules::Rules;
use rayon::prelude::*;

use crate::closed::{ClassState, MethodState};
use crate::prepare::{Prepared, prepare};
use crate::reflection::Reflection;
use crate::{ClosedWorld, Directive, Failure, Platform, Scratch, Targets, Universe, Unsupported};

thread_local! {
    static SCRATCH: RefCell<Scratch> = RefCell::default();
}

pub struct Roots<'r> {
    pub rules: &'r Rules,
    /// The binary names in the program's service files.
    pub service_providers: Vec<Symbol>,
}

pub struct Analysis<'u> {
    pub world: ClosedWorld<'u>,
    pub(crate) roots: Roots<'u>,
    pub(crate) reflection: Reflection,
    platform: &'u dyn Platform,
    /// How many of the world's methods have been scanned.
    scanned: usize,
    /// The method being scanned.
    pub(crate) current: Option<MethodRef>,
}

impl<'u> Analysis<'u> {
    pub fn new(universe: &'u Universe<'u>, platform: &'u dyn Platform, roots: Roots<'u>) -> Self {
        let world = ClosedWorld::new(universe);
        let mut analysis =
            Self { world, roots, reflection: Reflection::default(), platform, scanned: 0, current: None };
        analysis.apply_rules();
        analysis
    }

    /// Follows all that has been marked. More may be marked afterwards, and this called again.
    pub fn run(&mut self) -> Result<()> {
        let (universe, platform) = (self.world.universe, self.platform);
        while self.scanned < self.world.methods.len() || self.has_unreflected_classes() {
            let wave = self.world.methods[self.scanned..].to_vec();
            self.scanned += wave.len();
            let prepare_one = |&reference: &MethodRef| {
                let method = universe.method(reference).expect("only declared methods are marked");
                let prepared =
                    SCRATCH.with_borrow_mut(|scratch| prepare(universe, platform, method, scratch));
                let place = || {
                    format!(
                        "{}: {}{}",
                        universe.source.place(reference.owner.name()),
                        reference.name,
                        reference.proto
                    )
                };
                prepared.map_err(|error| error.within(place()))
            };
            let prepared: Vec<Result<Prepared>> = wave.par_iter().map(prepare_one).collect();
            for (&method, prepared) in wave.iter().zip(prepared) {
                self.scan(method, prepared?)?;
            }
            self.current = None;
            self.reflect_on_new_classes();
        }
        Ok(())
    }

    pub fn finish(mut self) -> ClosedWorld<'u> {
        self.finish_reflection();
        self.world.settle_initialization();
        self.world
    }

    fn scan(&mut self, method: MethodRef, Prepared { body, problems }: Prepared) -> Result<()> {
        self.current = Some(method);
        for problem in problems {
            if let Some(error) = problem.missing.and_then(|class| self.world.universe.error(class)) {
                return Err(error.clone());
            }
            self.world.unsupported.push(Unsupported {
                failure: problem.failure,
                what: problem.message,
                method,
            });
        }
        self.scan_class_names(&body);
        for &block in &body.layout {
            body[block].instructions.iter().for_each(|&value| self.scan_instruction(&body, value));
            for edge in &body[block].edges {
                if let Catch::Class(ty) = edge.catch {
                    self.reach(ty);
                }
            }
        }
        self.world.method_states.get_mut(&method).expect("it was marked").body = Some(body);
        Ok(())
    }

    fn scan_instruction(&mut self, body: &Body, value: Value) {
        match body[value].op {
            Op::New(ty) => self.instantiate(ty),
            Op::NewArray(ty) | Op::ClassConstant(ty) | Op::CheckCast(ty) | Op::InstanceOf(ty) => {
                self.reach(ty)
            }
            Op::GetStatic(field) | Op::PutStatic(field) => self.initialize(field.owner),
            Op::Low(Low::StaticAddress(field)) => self.initialize(field.owner),
            Op::Initialize(ty) => self.initialize(ty),
            Op::GetField(field) => _ = self.world.note_read(field),
            Op::Invoke(invoke, _, method) => {
                let directive = self.platform.directive(method).map(|directive| {
                    directive(match body.constant(body.operands(value)[0]) {
                        Some(Constant::String(text)) => text,
                        _ => body.method.to_string().replace('/', ".").as_str().into(),
                    })
                });
                match invoke {
                    Invoke::Static | Invoke::Special => self.call(method),
                    Invoke::Virtual | Invoke::Interface => self.call_virtually(method),
                }
                self.scan_reflective_call(body, value, method);
                directive.into_iter().for_each(|directive| self.obey(directive, body.method));
            }
            _ => {}
        }
    }

    fn obey(&mut self, directive: Directive, method: MethodRef) {
        match directive {
            Directive::KeepClass(name) => self.keep_constructible(name),
            Directive::Unsupported(what) => {
                self.world.unsupported.push(Unsupported {
                    failure: Failure::Unsupported,
                    what: what.to_string(),
                    method,
                });
            }
        }
    }

    pub(crate) fn state(&mut self, ty: Type) -> &mut ClassState {
        self.world.class_states.get_mut(&ty).expect("it was reached")
    }

    /// The class exists at run time, as do its supertypes. A missing class is passed over.
    pub fn reach(&mut self, ty: Type) {
        let ty = ty.base();
        if ty.shape != Shape::Class || self.world.is_reached(ty) {
            return;
        }
        let Some(class) = self.world.universe.get(ty) else { return };
        for parent in class.info.supertypes() {
            self.reach(parent);
            self.state(parent).has_subtypes = true;
        }
        self.world.class_states.insert(ty, ClassState::default());
        self.world.classes.push(ty);
    }

    pub fn initialize(&mut self, ty: Type) {
        let universe = self.world.universe;
        let Some(class) = universe.get(ty).filter(|_| !self.world.is_initializable(ty)) else { return };
        self.reach(ty);
        self.state(ty).is_initializable = true;
        universe.initialized_first(class).into_iter().for_each(|earlier| self.initialize(earlier));
        class
            .initializer()
            .filter(|method| method.code != CodeShape::Absent)
            .into_iter()
            .for_each(|method| self.mark(method.reference));
    }

    pub fn instantiate(&mut self, ty: Type) {
        let universe = self.world.universe;
        let is_concrete =
            |class: &crate::Class| !class.info.access.intersects(Access::ABSTRACT | Access::INTERFACE);
        if self.world.is_instantiated(ty) || !universe.get(ty).is_some_and(is_concrete) {
            return;
        }
        self.initialize(ty);
        self.state(ty).is_instantiated = true;
        for parent in universe.supertypes(ty) {
            let state = self.state(parent.info.ty);
            state.instances.push(ty);
            for index in 0..state.calls.len() {
                let call = self.state(parent.info.ty).calls[index];
                self.dispatch(call, ty);
            }
        }
    }

    /// `method` names the class that declares it.
    pub fn call(&mut self, method: MethodRef) {
        if self.mark_if_new(method)
            && self.world.universe.method(method).is_some_and(crate::Method::is_static)
        {
            self.initialize(method.owner);
        }
    }

    pub fn call_virtually(&mut self, call: MethodRef) {
        if self.world.targets.try_insert(call, Targets::None).is_err() {
            return;
        }
        self.reach(call.owner);
        self.world.virtual_calls.push(call);
        self.state(call.owner).calls.push(call);
        for index in 0..self.state(call.owner).instances.len() {
            let receiver = self.state(call.owner).instances[index];
            self.dispatch(call, receiver);
        }
    }

    fn dispatch(&mut self, call: MethodRef, receiver: Type) {
        let universe = self.world.universe;
        let target = universe
            .resolve(call)
            .and_then(|resolved| universe.select(receiver, resolved))
            .map(|method| method.reference);
        target.into_iter().for_each(|target| self.mark(target));
        let targets = self.world.targets.get_mut(&call).expect("the call was noted");
        *targets = targets.with(target);
    }

    fn mark(&mut self, method: MethodRef) {
        self.mark_if_new(method);
    }

    fn mark_if_new(&mut self, method: MethodRef) -> bool {
        let is_new = self
            .world
            .method_states
            .try_insert(method, MethodState { body: None, reached_from: self.current })
            .is_ok();
        if is_new {
            self.world.methods.push(method);
            self.reach(method.owner);
        }
        is_new
    }
}
