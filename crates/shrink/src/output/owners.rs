//! Chooses the class by which each member reference is named. An inherited member can be reached through several,
//! and one that the constant pool has anyway saves its entry, and perhaps the whole reference.
//!
//! Naming keeps the members of one hierarchy apart, so a reference resolves alike by old names and by new.

use std::ops::Range;

use cortado_ir::{Body, Invoke, Op, StaticType, Value};
use cortado_model::{Access, Answer, Classes, FieldRef, MethodRef, Shape, Symbol, Type};
use cortado_program::Class;
use hashbrown::{HashMap, HashSet};

use super::Output;
use crate::naming::Descriptor;

/// In bytes: a member reference, a class without its name, and what `invokeinterface` has more than other calls.
const REFERENCE_COST: usize = 5;
const CLASS_COST: usize = 6;
const INTERFACE_CALL_COST: usize = 2;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Member {
    Field(FieldRef),
    Method(MethodRef),
}

/// The instructions that use one reference and know the same subclass of its owner.
struct Group {
    member: Member,
    uses: usize,
    /// In [`Owners::candidates`], from the most general.
    candidates: Range<usize>,
    chosen: Member,
}

/// Memory that one thread reuses for every class.
#[derive(Default)]
pub(super) struct Owners {
    groups: Vec<Group>,
    group_of: HashMap<(Member, Type), usize>,
    /// Each a body, an instruction and a group.
    sites: Vec<(usize, Value, usize)>,
    candidates: Vec<Type>,
    classes: HashSet<Type>,
    /// By owner, name and descriptor.
    references: HashSet<(Type, Symbol, Descriptor)>,
}

impl Member {
    fn owner(self) -> Type {
        match self {
            Self::Field(field) => field.owner,
            Self::Method(method) => method.owner,
        }
    }

    fn is_of_interface(self) -> bool {
        matches!(self, Self::Method(method) if method.owner_is_interface)
    }

    /// The flags of the member of that name and descriptor, if the class declares one.
    fn access_in(self, class: &Class) -> Option<Access> {
        match self {
            Self::Field(it) => class
                .info
                .fields
                .iter()
                .find(|field| field.name == it.name && field.ty == it.ty)
                .map(|field| field.access),
            Self::Method(it) => class.method(it.name, it.proto).map(|method| method.access),
        }
    }

    fn key(self, owner: Type) -> (Type, Symbol, Descriptor) {
        match self {
            Self::Field(field) => (owner, field.name, Descriptor::Field(field.ty)),
            Self::Method(method) => (owner, method.name, Descriptor::Method(method.proto)),
        }
    }

    /// Any other owner is a class, and not an interface.
    fn named_by(self, owner: Type) -> Self {
        match self {
            _ if owner == self.owner() => self,
            Self::Field(it) => Self::Field(FieldRef::new(owner, it.name, it.ty, it.declaration)),
            Self::Method(it) => Self::Method(MethodRef::new(owner, it.name, it.proto, false)),
        }
    }
}

impl Owners {
    pub fn choose(&mut self, output: &Output, class: &Class, bodies: &mut [Body]) {
        self.groups.clear();
        self.group_of.clear();
        self.sites.clear();
        self.candidates.clear();
        self.classes.clear();
        self.references.clear();
        self.classes.extend(class.info.supertypes().chain([class.info.ty]));
        for (index, body) in bodies.iter().enumerate() {
            body.instructions().for_each(|value| self.note(output, body, (index, value)));
        }
        // Those that have no choice come first.
        for has_choice in [false, true] {
            for index in 0..self.groups.len() {
                if (self.groups[index].candidates.len() > 1) == has_choice {
                    self.decide(output, index);
                }
            }
        }
        for &(body, value, group) in &self.sites {
            match (&mut bodies[body][value].op, self.groups[group].chosen) {
                (
                    Op::GetField(it) | Op::PutField(it) | Op::GetStatic(it) | Op::PutStatic(it),
                    Member::Field(field),
                ) => *it = field,
                (Op::Invoke(invoke, _, it), Member::Method(method)) if *it != method => {
                    (*invoke, *it) =
                        (if *invoke == Invoke::Interface { Invoke::Virtual } else { *invoke }, method);
                }
                _ => {}
            }
        }
    }

    #[inline]
    fn note(&mut self, output: &Output, body: &Body, (index, value): (usize, Value)) {
        let from = body.method.owner;
        let receiver = |owner: Type| match body.static_type(body.operands(value)[0]) {
            StaticType::Of(ty) if ty.shape == Shape::Class => ty,
            _ => owner,
        };
        let (member, lowest) = match body[value].op {
            Op::New(ty) | Op::CheckCast(ty) | Op::InstanceOf(ty) | Op::ClassConstant(ty) => {
                self.classes.insert(ty);
                return;
            }
            Op::Invoke(Invoke::Special, _, method) => {
                self.classes.insert(method.owner);
                return;
            }
            Op::GetField(field) | Op::PutField(field) if field.id().is_some_and(|id| id.holder == from) => {
                return;
            }
            Op::GetField(field) | Op::PutField(field) => (Member::Field(field), receiver(field.owner)),
            Op::GetStatic(field) | Op::PutStatic(field) => (Member::Field(field), from),
            Op::Invoke(Invoke::Static, _, method) => (Member::Method(method), from),
            Op::Invoke(_, _, method) => (Member::Method(method), receiver(method.owner)),
            _ => return,
        };
        let group = *self.group_of.entry((member, lowest)).or_insert_with(|| {
            let start = self.candidates.len();
            let is_static = matches!(body[value].op, Op::Invoke(Invoke::Static, ..));
            output.other_owners(from, member, is_static, lowest, &mut self.candidates);
            if !self.candidates[start..].contains(&member.owner()) {
                self.candidates.insert(start, member.owner());
            }
            self.groups.push(Group {
                member,
                uses: 0,
                candidates: start..self.candidates.len(),
                chosen: member,
            });
            self.groups.len() - 1
        });
        self.groups[group].uses += 1;
        self.sites.extend((self.groups[group].candidates.len() > 1).then_some((index, value, group)));
    }

    fn decide(&mut self, output: &Output, index: usize) {
        let Group { member, uses, ref candidates, .. } = self.groups[index];
        let cost = |&owner: &Type| {
            let stays_interface = member.is_of_interface() && member.owner() == owner;
            usize::from(stays_interface) * uses * INTERFACE_CALL_COST
                + usize::from(!self.references.contains(&member.key(owner))) * REFERENCE_COST
                + if self.classes.contains(&owner) {
                    0
                } else {
                    CLASS_COST + output.names.class(owner).name().len()
                }
        };
        let owner = match self.candidates[candidates.clone()] {
            [only] => only,
            ref several => several.iter().copied().min_by_key(cost).expect("its own owner is among them"),
        };
        self.classes.insert(owner);
        self.references.insert(member.key(owner));
        self.groups[index].chosen = member.named_by(owner);
    }
}

impl Output<'_> {
    /// Appends the classes, from the top down to `lowest`, by which code in `from` may name the member with the
    /// same effect. `lowest` is the receiver's class to the verifier, or `from` for a static member.
    fn other_owners(&self, from: Type, member: Member, is_static: bool, lowest: Type, out: &mut Vec<Type>) {
        let (universe, owner, start) = (&self.program.universe, member.owner(), out.len());
        let is_virtual = !is_static && matches!(member, Member::Method(_));
        if lowest == owner && !universe.is_output(owner) {
            return;
        }
        let is_class = universe.get(lowest).is_some_and(|class| !class.info.is_interface());
        // The verifier loads classes to compare them.
        let is_below =
            is_class && universe.is_loadable(lowest) && universe.is_subtype(lowest, owner) == Answer::Yes;
        let holder = is_below.then(|| self.holder(member, is_static)).flatten();
        let Some(holder) = holder.filter(|_| self.is_nameable(owner, from)) else { return };
        // How many of the classes so far lead to a declaration that does as well as the owner's.
        let mut leading = start;
        for class in universe.superclasses(lowest) {
            let ty = class.info.ty;
            // Above the owner, a library may differ at run time, and an interface's method may be another's.
            let may_name = class.is_output() && !member.is_of_interface()
                || universe.is_subtype(ty, owner) == Answer::Yes;
            out.extend((may_name && self.is_nameable(ty, from)).then_some(ty));
            let Some(access) = member.access_in(class) else {
                // Look-up of a field tries the interfaces before the superclass.
                let may_hide = |field: FieldRef| {
                    class
                        .info
                        .interfaces
                        .iter()
                        .any(|&it| universe.resolve_field(it, field.name, field.ty).is_some())
                };
                if matches!(member, Member::Field(field) if may_hide(field)) {
                    break;
                }
                continue;
            };
            // What is public overrides and is overridden by name alone. What is protected has rules for its owner.
            let is_alike = if is_virtual {
                access.contains(Access::PUBLIC) && !access.contains(Access::STATIC)
            } else {
                !access.intersects(Access::PROTECTED | Access::PRIVATE) && holder == ty
            };
            leading = if is_alike { out.len() } else { start };
            if !is_alike || !is_virtual {
                break;
            }
        }
        out.truncate(leading);
        out[start..].reverse();
    }

    /// The class that declares the member. `None` for a virtual call of one that is not public.
    fn holder(&self, member: Member, is_static: bool) -> Option<Type> {
        match member {
            Member::Field(field) => field.declaration.map(|declared| declared.holder),
            Member::Method(method) => {
                let resolved = self.program.universe.resolve(method).ok()?;
                (is_static || resolved.access.contains(Access::PUBLIC)).then_some(resolved.reference.owner)
            }
        }
    }

    /// By the names of the output.
    pub(super) fn is_nameable(&self, ty: Type, from: Type) -> bool {
        self.program.universe.get(ty).is_some_and(|class| {
            class.info.access.contains(Access::PUBLIC) && self.program.universe.is_loadable(ty)
                || class.is_output() && self.names.class(ty).package() == self.names.class(from).package()
        })
    }
}
