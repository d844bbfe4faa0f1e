//! The result of the analysis: what can run, what can exist, and what reflection may see.

use cortado_ir::low::{CLASS_OF_OBJECT, Location, Order, Scalar};
use cortado_ir::{Body, Constant, Invoke, Op, Value};
use cortado_model::{Answer, ClassInfo, Classes, FieldRef, MethodRef, Shape, Symbol, Type};
use cortado_opt::Returned;

use crate::initializers::Statics;
use crate::{Bodies, Failure, Pins, Reached, Targets, Universe, Usage};

/// Something reachable that can only throw.
#[derive(Clone, Debug)]
pub struct Unsupported {
    pub failure: Failure,
    pub what: String,
    pub method: MethodRef,
}

pub struct ClosedWorld<'u> {
    pub universe: &'u Universe<'u>,
    pub reached: Reached,
    pub bodies: Bodies,
    pub pins: Pins,
    pub rules: crate::RuleReport,
    pub unsupported: Vec<Unsupported>,
    /// For a JVM program: the costliest reflective sites that are not bounded.
    pub open_reflection: Vec<cortado_model::Diagnostic>,
    /// All of them, in the order in which they were found.
    pub unbounded_sites: Vec<crate::UnboundedSite>,
    pub(crate) statics: Statics,
    /// Only for native code.
    pub(crate) trusted_interfaces: hashbrown::HashSet<Type>,
}

impl std::ops::Deref for ClosedWorld<'_> {
    type Target = Reached;

    #[inline]
    fn deref(&self) -> &Reached {
        &self.reached
    }
}

impl std::ops::DerefMut for ClosedWorld<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Reached {
        &mut self.reached
    }
}

impl<'u> ClosedWorld<'u> {
    pub(crate) fn new(universe: &'u Universe<'u>) -> Self {
        let (reached, bodies, pins, rules, statics) = Default::default();
        Self {
            universe,
            reached,
            bodies,
            pins,
            rules,
            unsupported: Vec::new(),
            open_reflection: Vec::new(),
            unbounded_sites: Vec::new(),
            statics,
            trusted_interfaces: Default::default(),
        }
    }

    /// `None` for a method that was not reached.
    #[inline]
    pub fn body(&self, method: MethodRef) -> Option<&Body> {
        self.bodies.get(method)
    }

    /// Whether initializing the class runs any code.
    pub fn starts_uninitialized(&self, ty: Type) -> bool {
        ty.shape == Shape::Class && self.class_states.get(&ty).is_none_or(|state| state.needs_initialization)
    }

    /// Whether reachable code reads an instance field.
    pub fn is_read(&self, holder: Type, name: Symbol) -> bool {
        let mut fields = self.universe.get(holder).into_iter().flat_map(crate::Class::field_ids);
        fields.any(|field| field.name == name && self.field_usage(field).contains(Usage::READ))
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

/// How many calls deep a result is followed, and how many blocks a method on the way may have.
const RETURN_DEPTH_LIMIT: u32 = 2;
const RETURN_BLOCK_LIMIT: usize = 16;

impl ClosedWorld<'_> {
    fn returned_within(&self, invoke: Invoke, method: MethodRef, depth: u32) -> Returned {
        let target = match (invoke, self.targets(method)) {
            (Invoke::Static | Invoke::Special, _) => method,
            (_, Some(Targets::One(target))) => target,
            _ => return Returned::Unknown,
        };
        let Some(body) = self.body(target).filter(|body| body.layout.len() <= RETURN_BLOCK_LIMIT) else {
            return Returned::Unknown;
        };
        let returns = body.layout.iter().filter(|&&block| body.exit(block) == Op::Return);
        let results =
            returns.map(|&block| self.origin(body, body.operands(body[block].terminator)[0], depth));
        let joined = results.reduce(|a, b| match (a, b) {
            _ if a == b => a,
            (Returned::Unknown, _) | (_, Returned::Unknown) => Returned::Unknown,
            _ => Returned::NonNull,
        });
        joined.unwrap_or(Returned::Unknown)
    }

    fn origin(&self, body: &Body, result: Value, depth: u32) -> Returned {
        match body[result].op {
            Op::New(_) | Op::NewArray(_) | Op::ClassConstant(_) | Op::Const(Constant::String(_)) => {
                Returned::NonNull
            }
            Op::Param(_) if body.receiver() == Some(result) => Returned::Receiver,
            Op::Invoke(invoke, _, method) if depth > 0 => {
                match self.returned_within(invoke, method, depth - 1) {
                    Returned::Receiver if body.receiver() != Some(body.operands(result)[0]) => {
                        Returned::NonNull
                    }
                    returned => returned,
                }
            }
            _ => Returned::Unknown,
        }
    }
}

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
        let receives = |ty: Type| self.is_subtype(ty, call.owner) == Answer::Yes;
        let all_receive = receives(receiver);
        let mut selected = receivers
            .iter()
            .filter(|&&class| all_receive || receives(class))
            .map(|&class| self.universe.select(class, resolved).ok().map(|method| method.reference));
        let target = selected.next()?.filter(|&target| self.body(target).is_some())?;
        selected.all(|other| other == Some(target)).then_some(target)
    }

    fn returned(&self, invoke: Invoke, method: MethodRef) -> Returned {
        self.returned_within(invoke, method, RETURN_DEPTH_LIMIT)
    }

    /// Reflection cannot write these: their package is closed, or they belong to a record (JLS 17.5.3).
    fn is_trusted_final(&self, field: FieldRef) -> bool {
        let Some(class) = field.declaration.and_then(|declared| self.class(declared.holder)) else {
            return false;
        };
        let parent = class.superclass.map_or(&[][..], Type::name);
        class.ty == Type::string()
            || parent == b"java/lang/Record"
            || parent == b"java/lang/Number" && class.ty.package() == b"java/lang"
    }

    fn longest_array(&self) -> i32 {
        cortado_abi::LONGEST_ARRAY
    }

    fn static_array_length(&self, field: FieldRef) -> Option<i32> {
        self.final_array_length(field)
    }

    fn has_class_object(&self, class: Type) -> bool {
        class.shape == Shape::Class && self.is_instantiated(class)
    }

    fn initialization_state(&self) -> Option<Location> {
        let offset = std::mem::offset_of!(cortado_abi::ClassHeader, init_state) as i32;
        Some(Location { scalar: Scalar::Int, order: Order::Acquire, offset, ..CLASS_OF_OBJECT })
    }

    fn is_trusted_interface(&self, interface: Type) -> bool {
        self.trusted_interfaces.contains(&interface)
    }

    fn has_finalizer(&self, class: Type) -> bool {
        self.universe.needs_collector(class)
    }

    fn declaring_class(&self, method: MethodRef) -> Option<Type> {
        Some(method.owner)
    }

    fn is_leaf(&self, class: Type) -> bool {
        self.is_reached(class)
            && !self.has_subtypes(class)
            && !self.is_proxy_template(class)
            && self.class(class).is_some_and(|info| !info.is_interface())
    }

    /// A call of a static method has just checked its class, and so has the allocation before a constructor that no
    /// subclass shares.
    fn needs_initialization(&self, class: Type, from: MethodRef) -> bool {
        let was_checked = || {
            from.owner == class
                && (from.is_constructor() && self.is_leaf(class)
                    || self.universe.resolve(from).is_ok_and(|method| method.is_static()))
        };
        let is_own_or_above = || self.universe.superclasses(from.owner).any(|above| above.info.ty == class);
        self.starts_uninitialized(class)
            && !was_checked()
            && !(self.is_initialized_before_use(class) && is_own_or_above())
    }

    /// The JDK's initializers are trusted neither to fail nor to share their objects before they are done.
    fn is_initialized_before_use(&self, class: Type) -> bool {
        self.universe.get(class).is_some_and(|class| !class.is_program())
    }
}
