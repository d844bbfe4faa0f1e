//! Reachability: scans the code that is marked, and follows rules and reflection, until nothing new is found.
//!
//! Methods are prepared in parallel, a wave at a time, and then scanned in a fixed order. So the result,
//! down to the order of its lists, does not depend on threads.

use std::cell::RefCell;

use cortado_classfile::CodeShape;
use cortado_ir::low::Low;
use cortado_ir::{Body, Catch, Constant, Invoke, Op, Value};
use cortado_model::{FieldId, MethodRef, Result, Symbol, Type};
use cortado_rules::Rules;
use rayon::prelude::*;

use crate::open_world::references_of;
use crate::prepare::{Prepared, prepare};
use crate::reflection::Reflection;
use crate::{
    Bodies, ClosedWorld, Directive, Failure, Item, Pin, Pins, Platform, Reason, Scratch, Universe,
    Unsupported, Usage,
};

thread_local! {
    pub static SCRATCH: RefCell<Scratch> = RefCell::default();
}

pub struct Roots<'r> {
    pub rules: &'r Rules,
    /// The binary names in the program's service files.
    pub service_providers: Vec<Symbol>,
    /// Whether a reflective site that cannot be bounded is left to the rules.
    pub trusts_rules: bool,
    /// ProGuard's reading of the rules, and not that of R8's full mode.
    pub is_compatible: bool,
}

/// What will run the program.
#[derive(Clone, Copy)]
pub enum Host<'u> {
    /// Our own runtime: the library is compiled too, and what cannot link becomes a throw.
    Native(&'u dyn Platform),
    /// A JVM: the library's code is unknown, and what cannot link is left as it is.
    Jvm,
}

pub struct Analysis<'u> {
    pub world: ClosedWorld<'u>,
    pub(crate) roots: Roots<'u>,
    pub(crate) rules: Option<crate::rules::RuleState<'u>>,
    pub(crate) reflection: Reflection,
    pub(crate) attributes: crate::attributes::FollowedAttributes,
    pub(crate) kotlin: crate::kotlin::FollowedKotlin,
    pub(crate) gates: crate::gates::Gates,
    pub(crate) host: Host<'u>,
    /// Whether it starts from an earlier analysis's bodies and pins, and so looks at no rule and no reflection.
    pub(crate) is_repeat: bool,
    /// In a repeat, by class: the members that are roots once it is reached.
    pub(crate) waiting_members: hashbrown::HashMap<Type, Vec<Item>>,
    /// Classes that a JVM program has reached, and whose declarations are still to be followed.
    pub(crate) new_classes: Vec<Type>,
    /// How many of the program's classes are not intact, once one is.
    pub(crate) editable: Option<usize>,
    /// In a repeat, by body.
    references: Vec<Vec<Op>>,
    /// The references of a JVM program that need not be looked at again.
    pub(crate) followed: hashbrown::HashSet<Op>,
    /// What has been selected in deep hierarchies, by receiver and resolved method.
    pub(crate) selections: hashbrown::HashMap<(Type, MethodRef), Result<MethodRef, Failure>>,
    /// How many of the world's methods have been scanned.
    scanned: usize,
    /// The reason for whatever is reached now.
    pub(crate) current: Option<Reason>,
}

impl<'u> Analysis<'u> {
    pub fn new(universe: &'u Universe<'u>, host: Host<'u>, roots: Roots<'u>) -> Self {
        let mut analysis = Self::empty(universe, host, roots);
        analysis.apply_rules();
        analysis
    }

    /// Analyses a JVM program again, after passes have changed it. The pins are its only roots.
    pub fn repeat(universe: &'u Universe<'u>, roots: Roots<'u>, bodies: Bodies, pins: Pins) -> Self {
        let mut analysis = Self { is_repeat: true, ..Self::empty(universe, Host::Jvm, roots) };
        let log = pins.log().to_vec();
        analysis.references = bodies.all.par_iter().map(references_of).collect();
        analysis.followed.reserve(3 * bodies.all.len());
        analysis.world.field_states.reserve(bodies.all.len());
        analysis.world.targets.reserve(bodies.all.len());
        analysis.world.method_states.reserve(2 * bodies.all.len());
        (analysis.world.bodies, analysis.world.pins) = (bodies, pins);
        for &(item, pin, _) in &log {
            if pin.contains(Pin::LIVE) && !matches!(item, Item::Class(_)) {
                analysis.waiting_members.entry(item.class()).or_default().push(item);
            }
        }
        for (item, pin, _) in log.into_iter().filter(|(item, ..)| matches!(item, Item::Class(_))) {
            analysis.obey_pin(item, pin.difference(Pin::INTACT));
        }
        analysis
    }

    fn empty(universe: &'u Universe<'u>, host: Host<'u>, roots: Roots<'u>) -> Self {
        Self {
            world: ClosedWorld::new(universe),
            roots,
            rules: None,
            reflection: Reflection::default(),
            attributes: Default::default(),
            kotlin: Default::default(),
            gates: crate::gates::Gates::new(host),
            host,
            is_repeat: false,
            waiting_members: hashbrown::HashMap::new(),
            new_classes: Vec::new(),
            editable: None,
            references: Vec::new(),
            followed: hashbrown::HashSet::new(),
            selections: hashbrown::HashMap::new(),
            scanned: 0,
            current: None,
        }
    }

    #[inline]
    pub fn is_for_jvm(&self) -> bool {
        matches!(self.host, Host::Jvm)
    }

    /// Follows all that has been marked. More may be marked afterwards, and this called again.
    pub fn run(&mut self) -> Result<()> {
        loop {
            while self.scanned < self.world.methods.len() || !self.new_classes.is_empty() {
                self.follow_declarations()?;
                self.scan_wave()?;
            }
            let before = self.extent();
            if !self.is_repeat {
                // Cheapest first. Each runs only when those before it have nothing to add.
                for follow in [
                    Self::follow_rules,
                    Self::follow_attributes,
                    Self::follow_kotlin,
                    Self::follow_demand,
                    Self::follow_reflection,
                    Self::follow_library,
                    Self::follow_gates,
                ] {
                    self.current = None;
                    if self.extent() == before {
                        follow(self);
                    }
                }
            }
            if self.extent() == before {
                return Ok(());
            }
        }
    }

    /// Grows with anything that is found.
    pub fn extent(&self) -> usize {
        let world = &self.world;
        let members = world.method_states.len() + world.field_states.len() + world.methods.len();
        world.classes.len() + members + world.pins.log().len()
    }

    fn scan_wave(&mut self) -> Result<()> {
        /// Bounds the memory of what is prepared and not yet scanned.
        const WAVE_LIMIT: usize = 4096;
        let wave: Vec<MethodRef> =
            self.world.methods[self.scanned..].iter().take(WAVE_LIMIT).copied().collect();
        self.scanned += wave.len();
        if self.is_repeat {
            return wave.into_iter().try_for_each(|method| {
                let index = self.world.bodies.index_of(method);
                let references = index.map(|index| std::mem::take(&mut self.references[index]));
                self.scan_references(method, &references.unwrap_or_default())
            });
        }
        if self.editable == Some(0) {
            // Nothing is left that more code could pin.
            return Ok(());
        }
        let (universe, host, trusts_rules) = (self.world.universe, self.host, self.roots.trusts_rules);
        let prepare_one = |&reference: &MethodRef| {
            let method = universe.method(reference).expect("only declared methods are marked");
            let is_left_out = matches!(host, Host::Jvm)
                && (method.code == CodeShape::Absent || trusts_rules && !universe.is_output(reference.owner));
            if is_left_out {
                return Ok(None);
            }
            let prepared = SCRATCH.with_borrow_mut(|scratch| prepare(universe, host, method, scratch));
            let place = || universe.source.place(reference.owner.name());
            prepared.map(Some).map_err(|error| {
                error.within(format_args!("{}: {}{}", place(), reference.name, reference.proto))
            })
        };
        let prepared: Vec<Result<Option<Prepared>>> = wave.par_iter().map(prepare_one).collect();
        prepared.into_iter().filter_map(Result::transpose).try_for_each(|prepared| self.scan(prepared?))
    }

    pub fn finish(mut self) -> ClosedWorld<'u> {
        self.finish_rules();
        self.world.unbounded_sites = self.unbounded_sites();
        if self.is_for_jvm() {
            self.allow_for_foreign_overriders();
            self.world.open_reflection = self.reflection_warnings();
        } else {
            self.close_gates();
            self.world.settle_initialization();
        }
        self.world
    }

    fn scan(&mut self, Prepared { body, problems, references }: Prepared) -> Result<()> {
        for problem in problems {
            if let Some(error) = problem.missing.and_then(|class| self.world.universe.error(class)) {
                return Err(error);
            }
            let (failure, what) = (problem.failure, problem.message);
            self.world.unsupported.push(Unsupported { failure, what, method: body.method });
        }
        match self.host {
            Host::Native(platform) => self.scan_body(&body, platform),
            Host::Jvm => self.scan_references(body.method, &references)?,
        }
        self.scan_class_names(&body);
        self.world.bodies.insert(body);
        Ok(())
    }

    fn scan_body(&mut self, body: &Body, platform: &dyn Platform) {
        self.current = Some(Reason::Item(Item::Method(body.method)));
        for &block in &body.layout {
            body[block].instructions.iter().for_each(|&value| self.scan_linked(body, value, platform));
            for edge in &body[block].edges {
                if let Catch::Class(ty) = edge.catch {
                    self.reach(ty);
                }
            }
        }
    }

    fn scan_linked(&mut self, body: &Body, value: Value, platform: &dyn Platform) {
        match body[value].op {
            Op::New(ty) => self.instantiate(ty),
            Op::NewArray(ty) | Op::ClassConstant(ty) | Op::CheckCast(ty) | Op::InstanceOf(ty) => {
                self.reach(ty)
            }
            Op::GetStatic(field) | Op::PutStatic(field) => self.initialize(field.owner),
            Op::Low(Low::StaticAddress(field)) => self.initialize(field.owner),
            Op::Initialize(ty) => self.initialize(ty),
            Op::GetField(field) => {
                self.use_field(FieldId { holder: field.owner, name: field.name, ty: field.ty }, Usage::READ)
            }
            Op::Invoke(invoke, _, method) => {
                let directive = platform.directive(method).map(|directive| {
                    directive(match body.operands(value).first().and_then(|&name| body.constant(name)) {
                        Some(Constant::String(text)) => text,
                        _ => body.method.to_string().replace('/', ".").as_str().into(),
                    })
                });
                match invoke {
                    Invoke::Static | Invoke::Special => self.call(method),
                    Invoke::Virtual | Invoke::Interface => self.call_virtually(method),
                }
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
}
