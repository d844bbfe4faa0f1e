//! What each type, signature and member becomes.
//!
//! Signatures are mapped one to one across the whole program, so resolution and selection find what they found.

use std::hash::Hash;

use cortado_model::{FieldId, MethodRef, Primitive, Proto, Symbol, Type};
use cortado_program::Class;
use hashbrown::{HashMap, HashSet};

use super::{Move, Substitution};
use crate::Program;

/// Where a method went, if that does not follow from its class and signature.
#[derive(Clone, Copy)]
pub(super) struct Target {
    pub method: MethodRef,
    pub how: Move,
}

pub(crate) struct Table {
    /// By [`Type::index`]. A survivor maps to itself.
    types: Vec<Option<Type>>,
    /// The names of the signatures that would have collided.
    field_names: HashMap<(Symbol, Type), Symbol>,
    method_names: HashMap<(Symbol, Proto), Symbol>,
    pub(super) moved_fields: HashMap<FieldId, FieldId>,
    pub(super) targets: HashMap<MethodRef, Target>,
    /// The names of the keys of `targets`. A reference with another name need not be resolved.
    pub(super) target_names: HashSet<Symbol>,
}

impl Table {
    pub(super) fn new(substitution: Substitution, program: &Program) -> Self {
        let Substitution { types, fields, methods, mut names } = substitution;
        let length = types.iter().map(|(gone, survivor)| gone.index.max(survivor.index) + 1).max();
        let mut table = Self {
            types: vec![None; length.unwrap_or(0)],
            field_names: HashMap::new(),
            method_names: HashMap::new(),
            moved_fields: fields,
            targets: HashMap::new(),
            target_names: HashSet::new(),
        };
        for (gone, survivor) in types {
            (table.types[gone.index], table.types[survivor.index]) = (Some(survivor), Some(survivor));
        }
        let classes = || program.reached.classes.iter().map(|&ty| program.class(ty));
        let mut fresh = |name| names.like(name, program);
        let fields = classes().flat_map(|class| &class.info.fields).map(|field| (field.name, field.ty));
        let fields = fields.filter(|&(_, ty)| table.is_involved(ty)).collect();
        table.field_names = separate(fields, |ty| table.ty(ty), &mut fresh);
        let signatures = classes().flat_map(|class| &class.methods).map(|method| method.reference);
        let (constructors, others): (Vec<_>, Vec<_>) = signatures
            .filter(|it| it.proto.types().any(|ty| table.is_involved(ty)) || methods.contains_key(it))
            .partition(|method| method.is_constructor());
        let signatures = others.iter().map(|method| (method.name, method.proto)).collect();
        table.method_names = separate(signatures, |proto| table.proto(proto), &mut fresh);
        for (&old, &how) in methods.iter().filter(|(old, _)| !old.is_constructor()) {
            let (name, proto) = table.signature(how.name, old.proto);
            let method =
                MethodRef::new(how.holder, name, proto, program.class(how.holder).info.is_interface());
            table.targets.insert(old, Target { method, how });
        }
        table.place_constructors(&constructors, &methods, program);
        table.target_names = table.targets.keys().map(|method| method.name).collect();
        table
    }

    fn place_constructors(&mut self, all: &[MethodRef], moves: &HashMap<MethodRef, Move>, program: &Program) {
        let mut taken = HashSet::new();
        let changes = |old: &MethodRef| moves.contains_key(old) || self.proto(old.proto) != old.proto;
        let changing: Vec<MethodRef> = all.iter().copied().filter(changes).collect();
        let is_leaving: HashSet<MethodRef> = changing.iter().copied().collect();
        let how = |old: MethodRef| moves.get(&old).copied().unwrap_or(Move::to(old.owner, old.name));
        for &old in changing.iter().filter(|&&old| how(old).twin.is_none()) {
            let how = how(old);
            let holder: &Class = program.class(how.holder);
            let parameters = self.proto(old.proto).parameters().iter().copied();
            let parameters = parameters.chain(how.tag.map(|_| Type::primitive(Primitive::Int)));
            let protos = (0..).map(|attempt| {
                Proto::new(parameters.clone().chain(padding(attempt)), old.proto.result)
                    .expect("passes leave long constructors alone")
            });
            let is_free = |&proto: &Proto| {
                holder.method(old.name, proto).is_none_or(|other| is_leaving.contains(&other.reference))
                    && taken.insert((how.holder, proto))
            };
            let proto = protos.into_iter().find(is_free).expect("there is no last attempt");
            self.targets
                .insert(old, Target { method: MethodRef::new(how.holder, old.name, proto, false), how });
        }
        for &old in &changing {
            if let Some(twin) = how(old).twin {
                self.targets.insert(old, Target { method: self.targets[&twin].method, how: how(old) });
            }
        }
    }

    #[inline]
    fn is_involved(&self, ty: Type) -> bool {
        self.types.get(ty.base().index).is_some_and(Option::is_some)
    }

    #[inline]
    fn class(&self, ty: Type) -> Type {
        self.types.get(ty.index).copied().flatten().unwrap_or(ty)
    }

    #[inline]
    pub fn ty(&self, ty: Type) -> Type {
        ty.map_base(&|ty| self.class(ty))
    }

    #[inline]
    pub fn proto(&self, proto: Proto) -> Proto {
        proto.map_bases(&|ty| self.class(ty))
    }

    /// Of a method that is no constructor.
    #[inline]
    pub fn signature(&self, name: Symbol, old: Proto) -> (Symbol, Proto) {
        match self.proto(old) {
            same if same == old => (name, old),
            new => (self.method_names.get(&(name, old)).copied().unwrap_or(name), new),
        }
    }

    /// The field's class must stay, or the field move.
    #[inline]
    pub fn field(&self, old: FieldId) -> FieldId {
        let moved = self.moved_fields.get(&old).copied().unwrap_or(old);
        match self.ty(moved.ty) {
            same if same == moved.ty => moved,
            ty => {
                let name = self.field_names.get(&(moved.name, moved.ty)).copied().unwrap_or(moved.name);
                FieldId { holder: moved.holder, name, ty }
            }
        }
    }

    /// `old` names the class that declared it. `None` if it vanished with that class.
    pub fn method(&self, old: MethodRef) -> Option<MethodRef> {
        if let Some(target) = self.targets.get(&old) {
            return Some(target.method);
        }
        (self.class(old.owner) == old.owner).then(|| match self.signature(old.name, old.proto) {
            (_, same) if same == old.proto => old,
            (name, proto) => MethodRef::new(old.owner, name, proto, old.owner_is_interface),
        })
    }
}

/// Gives a fresh name to each signature that would become equal to another. One that does not change keeps its own.
fn separate<T: Copy + Eq + Hash>(
    signatures: Vec<(Symbol, T)>,
    map: impl Fn(T) -> T,
    fresh: &mut impl FnMut(Symbol) -> Symbol,
) -> HashMap<(Symbol, T), Symbol> {
    let mut seen = HashSet::new();
    let distinct = signatures.into_iter().filter(|&signature| seen.insert(signature));
    let (fixed, changing): (Vec<_>, Vec<_>) =
        distinct.map(|(name, old)| (name, old, map(old))).partition(|(_, old, new)| old == new);
    let mut taken: HashSet<_> = fixed.into_iter().map(|(name, _, same)| (name, same)).collect();
    let colliding = changing.into_iter().filter(|&(name, _, new)| !taken.insert((name, new)));
    colliding.map(|(name, old, _)| ((name, old), fresh(name))).collect()
}

/// A different list of types for each attempt, shortest first. A zero suits them all.
fn padding(attempt: usize) -> impl Iterator<Item = Type> {
    const DIGITS: [Primitive; 5] =
        [Primitive::Int, Primitive::Byte, Primitive::Char, Primitive::Short, Primitive::Boolean];
    std::iter::successors(attempt.checked_sub(1), |rest| (rest / DIGITS.len()).checked_sub(1))
        .map(|rest| Type::primitive(DIGITS[rest % DIGITS.len()]))
}
