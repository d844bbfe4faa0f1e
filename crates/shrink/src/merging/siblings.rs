//! Merges instantiated classes that have one superclass and no subclass, and that no code tells apart but by calling
//! their methods. A tag in each object says which it was. Fields of one type are shared.

use cortado_model::{
    Access, Answer, Classes, Declaration, FieldId, FieldInfo, FieldRef, MethodRef, Primitive, Symbol, Type,
};
use cortado_program::{Class, Item, Method, Universe};
use hashbrown::HashMap;
use rayon::prelude::*;

use super::constructors::{Behaviour, delegates, store_tag};
use super::dispatch::{Dispatcher, Outline};
use super::grouping::group;
use super::horizontal::Host;
use super::initializers::Initializers;
use super::profile::Profile;
use super::survey::{Survey, Use};
use crate::Program;
use crate::substitute::{Move, Table};

/// A JIT keeps one profile for a merged method, and inlines it whole or not at all.
const MEMBER_LIMIT: usize = 16;
/// Most of these are lambdas, and loading a class costs a device more than a switch does.
const DEX_MEMBER_LIMIT: usize = 64;
/// How many fields an object may carry for its siblings, and for how much of its own code it may carry one more.
/// Objects that are made by the million have little.
const SPARE_FIELDS: usize = 5;
const SIZE_PER_SPARE_FIELD: usize = 8;
/// From this version a class may call a default method through `super`.
const DEFAULTS_VERSION: u16 = 52;

/// The library's classes that never look at the class of `this`, in any way that a program sees.
const PLAIN_SUPERCLASSES: [&str; 14] = [
    "java/lang/Object",
    "java/lang/Enum",
    "java/lang/ThreadLocal",
    "java/io/InputStream",
    "java/io/OutputStream",
    "java/io/Reader",
    "java/io/Writer",
    "java/io/FilterInputStream",
    "java/io/FilterOutputStream",
    "java/nio/file/SimpleFileVisitor",
    "java/util/AbstractCollection",
    "java/util/AbstractList",
    "java/util/AbstractMap",
    "java/util/AbstractSet",
];

/// What siblings must have in common.
#[derive(PartialEq, Eq, Hash)]
struct Kinship {
    superclass: Type,
    /// Those that an object cannot gain unnoticed.
    interfaces: Vec<Type>,
    /// The default methods that an old class overrides, and could not call.
    defaults: Vec<MethodRef>,
}

pub(super) fn choose(program: &Program, survey: &Survey, initializers: &Initializers) -> Vec<Vec<Type>> {
    let candidate = |&ty: &Type| {
        let class = program.class(ty);
        let above =
            may_merge(program, survey, class).then(|| program.universe.supertypes(ty).split_off(1))?;
        // Two threads could come to wait for each other, one in a supertype's initializer and one on its way there.
        // The class of an enum constant is first used by its enum.
        let is_awaited = !class.info.access.contains(Access::ENUM)
            && above.iter().any(|parent| initializers.may_wait_for(parent, ty));
        let is_plain = initializers.is_inert(class) && inherits_plainly(&program.universe, class, &above);
        let profile = (is_plain && !is_awaited).then(|| Profile::of(program, ty))??;
        Some((kinship(program, survey, class, &above, profile.place.version)?, profile))
    };
    let limit = if program.is_for_dex() { DEX_MEMBER_LIMIT } else { MEMBER_LIMIT };
    group(program.classes.par_iter().filter_map(candidate).collect(), |members, next| {
        members.len() < limit && has_few_spare_fields(program, members.iter().copied().chain([next]))
    })
}

fn may_merge(program: &Program, survey: &Survey, class: &Class) -> bool {
    let ty = class.info.ty;
    program.reached.is_instantiated(ty)
        && !program.reached.has_subtypes(ty)
        && !program.reached.has_foreign_instances(ty)
        && !survey.has(ty, Use::TESTED | Use::ARRAY_TESTED | Use::ARRAY_MADE)
        && survey.is_free(class)
        && !program.universe.is_finalizable(ty)
}

/// Whether nothing above the class depends on which class it is, and every call selects a method for it.
fn inherits_plainly(universe: &Universe, class: &Class, above: &[&Class]) -> bool {
    let ty = class.info.ty;
    let is_constant = class.info.access.contains(Access::ENUM)
        && class.info.superclass.is_some_and(|parent| universe.is_output(parent));
    let is_plain = |parent: &&Class| {
        let name = parent.info.ty.name();
        // An enum constant is serialized under the name of its enum.
        (parent.info.ty != Type::serializable() || is_constant)
            && (parent.is_output()
                || parent.info.is_interface()
                || PLAIN_SUPERCLASSES.iter().any(|it| it.as_bytes() == name))
            && parent.methods.iter().filter(|it| it.is_abstract()).all(|it| universe.select(ty, it).is_ok())
    };
    let overrides_plainly = |method: &Method| {
        let (name, proto) = (method.reference.name, method.reference.proto);
        above.iter().filter_map(|parent| parent.method(name, proto)).all(|other| {
            let is_hidden = other.is_package_private() && other.reference.owner.package() != ty.package();
            method.reference.is_constructor() || method.is_direct() == other.is_direct() && !is_hidden
        })
    };
    above.iter().all(is_plain) && class.methods.iter().all(overrides_plainly)
}

fn kinship(
    program: &Program,
    survey: &Survey,
    class: &Class,
    above: &[&Class],
    version: u16,
) -> Option<Kinship> {
    let (universe, superclass) = (&program.universe, class.info.superclass?);
    let is_unnoticed = |interface: &Class| {
        interface.info.ty == Type::object()
            || interface.is_output()
                && !survey.has(interface.info.ty, Use::TESTED | Use::FIXED)
                && !interface.has_default_methods()
    };
    let is_noticed = |&ty: &Type| {
        universe.is_subtype(superclass, ty) != Answer::Yes
            && !universe.supertypes(ty).into_iter().all(is_unnoticed)
    };
    let defaults = above.iter().filter(|parent| version < DEFAULTS_VERSION && parent.info.is_interface());
    let defaults =
        defaults.flat_map(|parent| &parent.methods).filter(|it| !it.is_abstract() && !it.is_direct());
    Some(Kinship {
        superclass,
        interfaces: class.info.interfaces.iter().copied().filter(is_noticed).collect(),
        defaults: defaults
            .map(|it| it.reference)
            .filter(|it| class.method(it.name, it.proto).is_some())
            .collect(),
    })
}

fn instance_fields(class: &Class) -> impl Iterator<Item = (FieldId, Access)> {
    let fields = class.field_ids().zip(&class.info.fields).map(|(id, field)| (id, field.access));
    fields.filter(|(_, access)| !access.contains(Access::STATIC))
}

/// The instance fields of a merged class, each with its type and flags, and the last class that uses it.
#[derive(Default)]
struct Slots(Vec<((Type, Access), FieldId, Type)>);

impl Slots {
    /// One that the field's class does not use yet, or else a new one.
    fn share(&mut self, field: FieldId, ty: Type, access: Access, new: impl FnOnce() -> FieldId) -> FieldId {
        let sort = (ty, access.difference(Access::SYNTHETIC | Access::TRANSIENT));
        let free = self.0.iter().position(|&(other, _, last)| other == sort && last != field.holder);
        let index = free.unwrap_or_else(|| {
            self.0.push((sort, new(), field.holder));
            self.0.len() - 1
        });
        self.0[index].2 = field.holder;
        self.0[index].1
    }
}

fn has_few_spare_fields<'p>(program: &Program, members: impl Iterator<Item = &'p Profile>) -> bool {
    let (mut slots, mut limit) = (Slots::default(), usize::MAX);
    for member in members {
        let mut own = 0;
        for (field, access) in instance_fields(program.class(member.ty)) {
            slots.share(field, field.ty, access, || field);
            own += 1;
        }
        limit = limit.min(own + SPARE_FIELDS + member.size / SIZE_PER_SPARE_FIELD);
    }
    slots.0.len() <= limit
}

/// What is left to do for one group after the substitution.
pub(super) struct Plan {
    host: Type,
    dispatchers: Vec<Dispatcher>,
    /// Only a class with dispatchers has one.
    tag_name: Option<Symbol>,
    /// The constructors that must store the tag.
    taggers: Vec<MethodRef>,
}

impl Plan {
    pub fn new(host: &mut Host) -> Self {
        share_fields(host);
        let dispatchers = take_instance_methods(host);
        let tag_name = (!dispatchers.is_empty()).then(|| host.fresh_name("tag".into()));
        let (mut taggers, mut known) = (Vec::new(), HashMap::new());
        for (class, tag) in host.members.iter().zip(0..) {
            for old in class.methods.iter().map(|method| method.reference).filter(|it| it.is_constructor()) {
                let body = host.program.bodies.get(old).expect("a constructor has code");
                let tag = (tag_name.is_some() && !delegates(body)).then_some(tag);
                let first = Behaviour::of(host.program, host.substitution, body)
                    .map(|it| *known.entry(it).or_insert(old));
                let twin = first.filter(|&first| first != old);
                taggers.extend((tag.is_some() && twin.is_none()).then_some(old));
                host.substitution.methods.insert(old, Move { tag, twin, ..Move::to(host.ty, old.name) });
            }
        }
        Self { host: host.ty, dispatchers, tag_name, taggers }
    }

    pub fn finish(&self, program: &mut Program, table: &Table) -> Vec<Outline> {
        let Some(name) = self.tag_name else { return Vec::new() };
        // It is final, so that an object that is published in a race has it.
        let (holder, ty, access) =
            (self.host, Type::primitive(Primitive::Int), Access::PUBLIC | Access::FINAL);
        program
            .universe
            .class_mut(holder)
            .edit_fields(|fields| fields.push((FieldInfo { name, ty, access }, None)));
        program.origins.insert(Item::Field(FieldId { holder, name, ty }), None);
        let tag = FieldRef::new(holder, name, ty, Some(Declaration { holder, access }));
        for &old in &self.taggers {
            let body = table.method(old).and_then(|new| program.bodies.get_mut(new));
            store_tag(body.expect("it was moved"), tag, old);
        }
        self.dispatchers.iter().map(|dispatcher| dispatcher.outline(table, tag)).collect()
    }
}

fn share_fields(host: &mut Host) {
    let mut slots = Slots::default();
    for (field, access) in host.members.clone().into_iter().flat_map(instance_fields) {
        let shared =
            slots.share(field, host.substitution.merged(field.ty), access, || host.take_field(field));
        host.substitution.fields.insert(field, shared);
    }
}

fn take_instance_methods(host: &mut Host) -> Vec<Dispatcher> {
    let universe = &host.program.universe;
    let above: Vec<Vec<&Class>> =
        host.members.iter().map(|it| universe.supertypes(it.info.ty).split_off(1)).collect();
    let overridden = |index: usize, method: MethodRef| {
        above[index]
            .iter()
            .filter_map(|parent| parent.method(method.name, method.proto))
            .find(|it| !it.is_direct())
    };
    let (mut indices, mut families) = (HashMap::new(), Vec::<Vec<(i32, MethodRef)>>::new());
    for (index, class) in host.members.clone().into_iter().enumerate() {
        let methods = class.methods.iter().filter(|it| !it.is_static() && !it.reference.is_constructor());
        for method in methods.map(|method| method.reference) {
            if overridden(index, method).is_none() {
                host.take_method(method);
                continue;
            }
            let family = *indices.entry((method.name, method.proto)).or_insert(families.len());
            families.resize_with(families.len().max(family + 1), Vec::new);
            families[family].push((index as i32, method));
        }
    }
    let mut dispatchers = Vec::new();
    for cases in families {
        let first = cases[0].1;
        let lacking = (0..above.len()).filter(|&index| cases.iter().all(|&(tag, _)| tag != index as i32));
        let inherited = lacking
            .filter_map(|index| Some((host.members[index], overridden(index, first)?)))
            .find_map(|(class, resolved)| super_call(universe, class, resolved));
        if cases.len() == 1 && inherited.is_none() {
            host.substitution.methods.insert(first, Move::to(host.ty, first.name));
            continue;
        }
        for &(_, method) in &cases {
            let name = host.fresh_name(method.name);
            host.substitution.methods.insert(method, Move { is_overridden: true, ..Move::to(host.ty, name) });
        }
        dispatchers.push(Dispatcher { host: host.ty, cases, inherited });
    }
    dispatchers
}

/// How `class` calls the method that it inherits.
fn super_call(universe: &Universe, class: &Class, resolved: &Method) -> Option<MethodRef> {
    let target = universe.select(class.info.ty, resolved).ok()?.reference;
    let leads_there =
        |&parent: &Type| universe.select(parent, resolved).is_ok_and(|it| it.reference == target);
    let parent =
        class.info.superclass.into_iter().chain(class.info.interfaces.iter().copied()).find(leads_there)?;
    Some(MethodRef::new(parent, target.name, target.proto, Some(parent) != class.info.superclass))
}
