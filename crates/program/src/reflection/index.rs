//! Where the program's reached code calls each method and accesses each field, for searches across methods.

use cortado_ir::{Body, Bootstrap, Invoke, Loadable, Op, Value};
use cortado_model::{CallSite, FieldId, Kind, MethodHandle, MethodRef, Proto, Referent, Symbol, Type};
use hashbrown::{HashMap, HashSet};

use super::apis::{self, Api};
use crate::{ClosedWorld, Item};

/// A value of a reached method.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Place {
    pub method: MethodRef,
    pub value: Value,
}

/// What is known of a method as instructions name it.
pub(super) struct Callee {
    /// `None` if it does not resolve.
    pub declaration: Option<MethodRef>,
    pub is_library: bool,
    pub api: Option<Api>,
    /// The calls, and the lambdas that it implements. Only those in the program.
    pub callers: Vec<Place>,
}

#[derive(Default)]
pub(super) struct Index {
    callees: HashMap<MethodRef, Callee>,
    by_signature: HashMap<(Symbol, Proto), Vec<MethodRef>>,
    accesses: HashMap<FieldId, Vec<Place>>,
    /// The names of the interface methods that lambdas implement.
    pub lambda_methods: HashSet<Symbol>,
    /// The methods and classes that `-boundreflection` matches.
    pub bounded: HashSet<Item>,
    /// The members that `-identifiernamestring` matches.
    pub identifiers: HashSet<Item>,
    /// The library's classes whose methods the program calls, some more than once.
    pub called_classes: Vec<Type>,
}

/// JVMS 5.4.3.5.
const REF_INVOKE_STATIC: u8 = 6;
const REF_NEW_INVOKE_SPECIAL: u8 = 8;

/// The method that a handle calls, and whether the first argument is its receiver.
pub(super) fn handle_target(handle: MethodHandle) -> Option<(MethodRef, bool)> {
    let Referent::Method(method) = handle.referent else { return None };
    Some((method, !matches!(handle.reference_kind, REF_INVOKE_STATIC | REF_NEW_INVOKE_SPECIAL)))
}

pub(super) fn bootstrap_of<'a>(world: &'a ClosedWorld, site: CallSite) -> Option<(MethodRef, &'a Bootstrap)> {
    let bootstrap = world.bodies.bootstraps.get(&(site.holder, site.bootstrap))?;
    Some((handle_target(bootstrap.method)?.0, bootstrap))
}

/// The method that a call runs, or that a lambda passes its captured values to, and whether the first
/// operand is its receiver.
pub(super) fn target_of(world: &ClosedWorld, op: Op) -> Option<(MethodRef, bool)> {
    match op {
        Op::Invoke(invoke, _, method) => Some((method, invoke != Invoke::Static)),
        Op::MethodHandleConstant(handle) => handle_target(handle),
        Op::InvokeDynamic(site) => {
            let (factory, bootstrap) = bootstrap_of(world, site)?;
            match (factory.owner.name(), bootstrap.arguments.get(1)?) {
                (b"java/lang/invoke/LambdaMetafactory", &Loadable::MethodHandle(handle)) => {
                    handle_target(handle)
                }
                _ => None,
            }
        }
        _ => None,
    }
}

impl Index {
    pub fn callee(&self, method: MethodRef) -> Option<&Callee> {
        self.callees.get(&method)
    }

    /// The references that share a method's name and descriptor.
    pub fn namesakes(&self, method: MethodRef) -> impl Iterator<Item = (MethodRef, &Callee)> {
        let references = self.by_signature.get(&(method.name, method.proto)).into_iter().flatten();
        references.map(|&reference| (reference, &self.callees[&reference]))
    }

    pub fn is_bounded(&self, method: MethodRef) -> bool {
        self.bounded.contains(&Item::Method(method)) || self.bounded.contains(&Item::Class(method.owner))
    }

    /// Reads and writes alike.
    pub fn accesses(&self, field: FieldId) -> &[Place] {
        self.accesses.get(&field).map_or(&[], Vec::as_slice)
    }

    /// Notes one instruction. Returns the reflective API that it calls, if any.
    #[inline]
    pub fn add(&mut self, world: &ClosedWorld, body: &Body, value: Value, is_program: bool) -> Option<Api> {
        let (op, place) = (body[value].op, Place { method: body.method, value });
        if let Op::GetField(field) | Op::PutField(field) | Op::GetStatic(field) | Op::PutStatic(field) = op {
            let id = field.id().filter(|id| is_program && id.ty.kind == Kind::Reference)?;
            self.accesses.entry(id).or_default().push(place);
            let is_write = matches!(op, Op::PutField(_) | Op::PutStatic(_));
            return (is_write && self.identifiers.contains(&Item::Field(id))).then_some(Api::Identifier);
        }
        let (method, _) = target_of(world, op)?;
        let universe = world.universe;
        if let Op::InvokeDynamic(site) = op {
            self.lambda_methods.insert(site.name);
        }
        let callee = self.callees.entry(method).or_insert_with(|| {
            let declaration = universe.resolve(method).ok().map(|found| found.reference);
            let holder = declaration.unwrap_or(method).owner;
            let is_library = universe.get(holder).is_some_and(|class| !class.is_program());
            self.by_signature.entry((method.name, method.proto)).or_default().push(method);
            self.called_classes.extend(is_library.then_some(holder));
            let api = declaration.filter(|_| is_library).and_then(|declared| apis::find(universe, declared));
            let is_identifier = declaration.is_some_and(|it| self.identifiers.contains(&Item::Method(it)));
            let api = api.or(is_identifier.then_some(Api::Identifier));
            Callee { declaration, is_library, api, callers: Vec::new() }
        });
        // A method that overrides the library's has unknown callers anyway.
        if is_program && !callee.is_library {
            callee.callers.push(place);
        }
        callee.api
    }
}
