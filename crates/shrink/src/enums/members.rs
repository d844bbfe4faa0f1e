//! The new names and descriptors of the members that unboxing changes, and the change to their declarations.
//!
//! Members are told apart by name and descriptor alone, across the whole program. So what overrode or hid another
//! still does, and nothing else comes to.

use cortado_classfile::CodeShape;
use cortado_model::{Access, FieldId, FieldRef, MethodRef, Proto, Symbol, Type};
use cortado_program::{Item, Method};
use hashbrown::{HashMap, HashSet};

use super::candidates::Candidates;
use super::helpers::Helpers;
use super::int;
use crate::Program;
use crate::substitute::FreshNames;

type Signature = (Symbol, Proto);

#[derive(Default)]
pub(super) struct Members {
    fields: HashMap<(Symbol, Type), (Symbol, Type)>,
    /// The key tells whether the method takes a constant as its receiver.
    methods: HashMap<(Signature, bool), Signature>,
    taken: HashSet<Signature>,
    fresh: FreshNames,
    /// The classes with a member that changes.
    classes: Vec<Type>,
}

impl Candidates {
    /// `None` past the limit on parameters, which counts a receiver too.
    pub(super) fn unboxed_proto(&self, proto: Proto, has_receiver: bool) -> Option<Proto> {
        let parameters = proto.parameters().iter().map(|&ty| self.unboxed(ty));
        Proto::new(has_receiver.then(int).into_iter().chain(parameters), self.unboxed(proto.result))
    }

    fn changes(&self, proto: Proto) -> bool {
        proto.types().any(|ty| self.of_class(ty.base()).is_some())
    }

    fn takes_constant(&self, method: &Method) -> bool {
        !method.is_static() && self.of_class(method.reference.owner).is_some()
    }

    /// A constructor cannot be renamed, so an enum stays if two would become alike.
    fn reject_for_constructors(&mut self, program: &Program) {
        for &ty in &program.classes {
            let constructors =
                || program.class(ty).methods.iter().map(|it| it.reference).filter(|it| it.is_constructor());
            while self.of_class(ty).is_none() && constructors().any(|it| self.changes(it.proto)) {
                let mut seen = HashMap::new();
                let Some(pair) = constructors().find_map(|it| {
                    Some([it.proto, seen.insert(self.unboxed_proto(it.proto, false), it.proto)?])
                }) else {
                    break;
                };
                let types = pair[0].types().zip(pair[1].types()).filter(|(one, other)| one != other);
                let mut guilty = types.flat_map(<[Type; 2]>::from).filter_map(|ty| self.of_class(ty.base()));
                let Some(index) = guilty.next() else { break };
                self.reject(index);
            }
        }
    }
}

impl Members {
    pub fn choose(program: &Program, candidates: &mut Candidates) -> Self {
        let mut members = Self::default();
        if candidates.remaining().next().is_none() {
            return members;
        }
        candidates.reject_for_constructors(program);
        let mut taken_fields = HashSet::new();
        for class in program.reached.classes.iter().filter_map(|&ty| program.universe.get(ty)) {
            members.taken.extend(class.methods.iter().map(|it| (it.reference.name, it.reference.proto)));
            taken_fields.extend(class.info.fields.iter().map(|it| (it.name, it.ty)));
        }
        for &ty in &program.classes {
            let (class, mut changes) = (program.class(ty), candidates.of_class(ty).is_some());
            for field in class.info.fields.iter().filter(|it| candidates.held(it.ty).is_some()) {
                let new = candidates.unboxed(field.ty);
                members.fields.entry((field.name, field.ty)).or_insert_with(|| {
                    let is_free = taken_fields.insert((field.name, new));
                    (if is_free { field.name } else { members.fresh.like(field.name, program) }, new)
                });
                changes = true;
            }
            for method in &class.methods {
                let (old, has_receiver) = (method.reference, candidates.takes_constant(method));
                let key = ((old.name, old.proto), has_receiver);
                if !has_receiver && !candidates.changes(old.proto) {
                    continue;
                }
                changes = true;
                if !members.methods.contains_key(&key) {
                    let proto = candidates.unboxed_proto(old.proto, has_receiver).unwrap_or(old.proto);
                    let name =
                        if old.is_constructor() { old.name } else { members.take(program, old.name, proto) };
                    members.methods.insert(key, (name, proto));
                }
            }
            members.classes.extend(changes.then_some(ty));
        }
        members
    }

    /// A name like this one that no method with the descriptor has.
    pub fn take(&mut self, program: &Program, name: Symbol, proto: Proto) -> Symbol {
        if self.taken.insert((name, proto)) { name } else { self.fresh.like(name, program) }
    }

    /// `has_receiver` is whether it is an instance method of a candidate.
    pub fn method(&self, method: MethodRef, has_receiver: bool) -> MethodRef {
        match self.methods.get(&((method.name, method.proto), has_receiver)) {
            Some(&(name, proto)) => MethodRef::new(method.owner, name, proto, method.owner_is_interface),
            None => method,
        }
    }

    fn field_id(&self, field: FieldId) -> FieldId {
        self.fields.get(&(field.name, field.ty)).map_or(field, |&(name, ty)| FieldId { name, ty, ..field })
    }

    pub fn field(&self, field: FieldRef) -> FieldRef {
        let changed = self.fields.get(&(field.name, field.ty));
        changed.map_or(field, |&(name, ty)| FieldRef::new(field.owner, name, ty, field.declaration))
    }

    /// The bodies have their new methods already.
    pub fn declare(&self, program: &mut Program, candidates: &Candidates, helpers: &Helpers) {
        let is_gone = |method: MethodRef| {
            (method.is_constructor() || method.is_class_initializer())
                && candidates.of_class(method.owner).is_some()
        };
        program.bodies.all.retain(|body| !is_gone(body.method));
        program.bodies.reindex();
        let mut moves = Vec::new();
        for &ty in &self.classes {
            let (class, candidate) = (program.universe.class_mut(ty), candidates.of_class(ty));
            let id = |name, field_type| FieldId { holder: ty, name, ty: field_type };
            class.edit_fields(|fields| {
                fields.retain(|(it, _)| {
                    candidate.is_none()
                        || it.access.contains(Access::STATIC) && !helpers.is_folded(id(it.name, it.ty))
                });
                for (field, _) in fields {
                    let (old, new) = (id(field.name, field.ty), self.field_id(id(field.name, field.ty)));
                    (field.name, field.ty) = (new.name, new.ty);
                    moves.push((Item::Field(old), Item::Field(new)));
                }
            });
            class.edit_methods(|methods| {
                methods.retain(|it| {
                    candidate.is_none() || !is_gone(it.reference) && it.code != CodeShape::Absent
                });
                for method in methods {
                    let (old, has_receiver) = (method.reference, candidates.takes_constant(method));
                    method.reference = self.method(old, has_receiver);
                    method.access = if has_receiver { made_static(method.access) } else { method.access };
                    moves.push((Item::Method(old), Item::Method(method.reference)));
                }
            });
            if let Some(candidate) = candidate {
                let info = &mut class.info;
                info.access = info.access.difference(Access::ENUM) | Access::PUBLIC;
                info.superclass =
                    if ty == candidates.all[candidate].ty { Some(Type::object()) } else { info.superclass };
                info.interfaces = Box::default();
            }
        }
        moves
            .into_iter()
            .filter(|(old, new)| old != new)
            .for_each(|(old, new)| program.note_change(old, new));
    }
}

pub(super) fn made_static(access: Access) -> Access {
    access.difference(Access::FINAL | Access::BRIDGE | Access::VARARGS) | Access::STATIC
}
