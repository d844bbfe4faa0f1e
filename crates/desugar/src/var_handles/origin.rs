//! Finds which variable a `VarHandle` stands for, from the call that made it with constant arguments: in the
//! same method, or in the initializer of the class whose static final field holds it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use cortado_ir::{Body, Constant, Op, Value};
use cortado_model::{Access, FieldRef, MethodRef, Primitive, Symbol, Type};

use super::{LOOKUP, METHOD_HANDLES, VAR_HANDLE};
use crate::convert::{primitive, unwrapped};
use crate::{Source, instructions};

/// How many fields may pass one handle on. It also ends a cycle.
const FORWARDING_LIMIT: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variable {
    /// The field's owner is the type of the coordinate.
    Field(FieldRef),
    /// Always [`FieldRef::canonical`].
    Static(FieldRef),
    /// An element of an array of this type.
    Element(Type),
    /// Bytes of an array or a buffer, seen as a wider primitive.
    View { of: Primitive, is_buffer: bool, is_big_endian: bool },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Handle {
    pub variable: Variable,
    /// Whether a call's descriptor must be the access mode's own.
    pub is_exact: bool,
}

/// Where a value's handle comes from, as far as one method shows.
#[derive(Clone, Copy, PartialEq)]
enum Provenance {
    Made(Handle),
    /// With the exactness that the method gave it, if any.
    Read(FieldRef, Option<bool>),
}

/// What an initializer stores in each field, or `None` if that is unknown or varies.
type Stores = HashMap<Symbol, Option<Provenance>>;

/// What has been learned from initializers. It serves one set of classes.
#[derive(Default)]
pub struct HandleCache(Mutex<HashMap<Type, Arc<Stores>>>);

pub struct Tracer<'a> {
    pub source: &'a dyn Source,
    /// Used if the source has none.
    cache: HandleCache,
}

impl<'a> Tracer<'a> {
    pub fn new(source: &'a dyn Source) -> Self {
        Self { source, cache: HandleCache::default() }
    }

    pub fn handle(&self, body: &Body, value: Value) -> Option<Handle> {
        self.follow(self.provenance(body, value)?)
    }

    pub fn field(&self, field: FieldRef) -> Option<Handle> {
        self.follow(Provenance::Read(field, None))
    }

    fn follow(&self, mut provenance: Provenance) -> Option<Handle> {
        let mut exactness = None;
        for _ in 0..FORWARDING_LIMIT {
            match provenance {
                Provenance::Made(handle) => {
                    return Some(Handle { is_exact: exactness.unwrap_or(handle.is_exact), ..handle });
                }
                Provenance::Read(field, given) => {
                    let declared =
                        field.declaration.filter(|declared| declared.access.contains(Access::FINAL));
                    let holder = declared.filter(|_| field.ty.name() == VAR_HANDLE)?.holder;
                    (provenance, exactness) =
                        ((*self.stores(holder).get(&field.name)?)?, exactness.or(given));
                }
            }
        }
        None
    }

    fn stores(&self, holder: Type) -> Arc<Stores> {
        let cache = &self.source.handle_cache().unwrap_or(&self.cache).0;
        let lock = || cache.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = lock().get(&holder) {
            return Arc::clone(known);
        }
        let mut stores = Stores::new();
        if let Some(body) = self.source.initializer(holder) {
            for value in instructions(&body) {
                if let Op::PutStatic(field) = body[value].op
                    && field.ty.name() == VAR_HANDLE
                    && field.declaration.is_some_and(|declared| declared.holder == holder)
                {
                    let stored = self.provenance(&body, body.operands(value)[0]);
                    let known = stores.entry(field.name).or_insert(stored);
                    *known = known.filter(|&known| Some(known) == stored);
                }
            }
        }
        Arc::clone(lock().entry(holder).or_insert(Arc::new(stores)))
    }

    fn provenance(&self, body: &Body, value: Value) -> Option<Provenance> {
        let (mut value, mut given) = (body.original(value), None);
        loop {
            match body[value].op {
                Op::GetStatic(field) => return Some(Provenance::Read(field, given)),
                Op::Invoke(_, _, called) if exactness(called).is_some() => {
                    (value, given) =
                        (body.original(*body.operands(value).first()?), given.or(exactness(called)));
                }
                Op::Invoke(_, _, called) => {
                    let variable = self.variable(body, called, body.operands(value))?;
                    return Some(Provenance::Made(Handle { variable, is_exact: given == Some(true) }));
                }
                _ => return None,
            }
        }
    }

    /// `None` too if the call would throw for a field that is missing or of the other sort.
    fn variable(&self, body: &Body, called: MethodRef, operands: &[Value]) -> Option<Variable> {
        match (called.owner.name(), called.name.bytes(), operands) {
            (LOOKUP, factory @ (b"findVarHandle" | b"findStaticVarHandle"), &[_, owner, name, ty]) => {
                let (owner, name, ty) = (class(body, owner)?, string(body, name)?, class(body, ty)?);
                let declaration = self.source.resolve_field(owner, name, ty)?;
                let field = FieldRef::new(owner, name, ty, Some(declaration));
                match (factory == b"findStaticVarHandle", declaration.access.contains(Access::STATIC)) {
                    (true, true) => field.canonical().map(Variable::Static),
                    (false, false) => Some(Variable::Field(field)),
                    _ => None,
                }
            }
            (METHOD_HANDLES, b"arrayElementVarHandle", &[array]) => {
                class(body, array).filter(|ty| ty.element().is_some()).map(Variable::Element)
            }
            (
                METHOD_HANDLES,
                factory @ (b"byteArrayViewVarHandle" | b"byteBufferViewVarHandle"),
                &[array, order],
            ) => {
                let of = primitive(class(body, array)?.element()?);
                Some(Variable::View {
                    of: of.filter(|of| !matches!(of, Primitive::Boolean | Primitive::Byte))?,
                    is_buffer: factory == b"byteBufferViewVarHandle",
                    is_big_endian: is_big_endian(body, order)?,
                })
            }
            _ => None,
        }
    }
}

/// What the method makes of a handle's exactness, if it is one of the two that set it.
pub fn exactness(called: MethodRef) -> Option<bool> {
    match (called.owner.name(), called.name.bytes()) {
        (VAR_HANDLE, b"withInvokeExactBehavior") => Some(true),
        (VAR_HANDLE, b"withInvokeBehavior") => Some(false),
        _ => None,
    }
}

fn class(body: &Body, value: Value) -> Option<Type> {
    match body[body.original(value)].op {
        Op::ClassConstant(ty) => Some(ty),
        Op::GetStatic(field) if field.name.bytes() == b"TYPE" => unwrapped(field.owner).map(Type::primitive),
        _ => None,
    }
}

fn string(body: &Body, value: Value) -> Option<Symbol> {
    let value = body.original(value);
    match body[value].op {
        Op::Const(Constant::String(text)) => Some(text),
        Op::Materialize => string(body, body.operands(value)[0]),
        _ => None,
    }
}

fn is_big_endian(body: &Body, value: Value) -> Option<bool> {
    let (owner, name) = match body[body.original(value)].op {
        Op::GetStatic(field) => (field.owner, field.name),
        Op::Invoke(_, _, called) => (called.owner, called.name),
        _ => return None,
    };
    match (owner.name(), name.bytes()) {
        (b"java/nio/ByteOrder", b"BIG_ENDIAN") => Some(true),
        // Every target is little-endian.
        (b"java/nio/ByteOrder", b"LITTLE_ENDIAN" | b"nativeOrder") => Some(false),
        _ => None,
    }
}
