//! Makes classes and members public, so that code and classes may move. An instance method stays as it is where
//! more access would change what overrides what (JVMS 5.4.5).

use cortado_ir::{Invoke, Loadable, Op};
use cortado_model::{Access, Declaration, FieldRef, MethodHandle, MethodRef, Referent, Result};
use cortado_program::{Class, Item, Method, Pin};
use hashbrown::HashSet;
use rayon::prelude::*;

use crate::output::private_member;
use crate::{Config, Program};

pub(crate) fn widen(program: &mut Program, config: &Config) -> Result<bool> {
    if config.widens_access {
        make_public(program, &|_| true);
    }
    Ok(config.widens_access)
}

/// For the private members that other classes use, each of which would need an accessor in DEX.
pub(crate) fn widen_within_nests(program: &mut Program) {
    let universe = &program.universe;
    let used = program.bodies.all.par_iter().flat_map_iter(|body| {
        let from = body.method.owner;
        let members = body.instructions().filter_map(move |it| private_member(universe, body[it].op, from));
        members.filter(move |member| universe.is_member_accessible(member.class(), Access::PRIVATE, from))
    });
    let mut used: HashSet<Item> = used.collect::<Vec<_>>().into_iter().collect();
    used.retain(|&member| !program.pins.has(member, Pin::SHAPE));
    if !used.is_empty() {
        make_public(program, &|item| used.contains(&item));
    }
}

fn make_public(program: &mut Program, is_wanted: &dyn Fn(Item) -> bool) {
    let clashes: Vec<MethodRef> =
        program.classes.par_iter().flat_map_iter(|&ty| find_clashes(program, program.class(ty))).collect();
    let clashes: HashSet<MethodRef> = clashes.into_iter().collect();
    let unlistable: Vec<Item> =
        program.classes.par_iter().flat_map_iter(|&ty| find_unlistable(program, program.class(ty))).collect();
    let unlistable: HashSet<Item> = unlistable.into_iter().collect();
    let Program { universe, classes, pins, reached, .. } = program;
    let stays =
        |member: Item| !is_wanted(member) || pins.has(member, Pin::SHAPE) || unlistable.contains(&member);
    let mut made_virtual = HashSet::new();
    for &ty in classes.iter() {
        let (class, pin) = (universe.class_mut(ty), pins.of(Item::Class(ty)));
        if !pin.contains(Pin::SHAPE) && is_wanted(Item::Class(ty)) {
            class.info.access |= Access::PUBLIC;
        }
        if pin.contains(Pin::MEMBERS) {
            continue;
        }
        for (index, field) in class.field_ids().enumerate().collect::<Vec<_>>() {
            if !stays(Item::Field(field)) {
                class.info.fields[index].access = class.info.fields[index].access.made_public();
            }
        }
        // A new default method, or one that unknown subclasses may declare too, could be selected in error.
        let is_open =
            class.info.is_interface() || pin.contains(Pin::SHAPE) || reached.has_foreign_instances(ty);
        for method in &mut class.methods {
            let reference = method.reference;
            let is_hidden = may_start_overriding(method);
            if reference.is_class_initializer()
                || stays(Item::Method(reference))
                || is_hidden && (is_open || clashes.contains(&reference))
            {
                continue;
            }
            if is_hidden && method.is_direct() {
                made_virtual.insert(reference);
                method.access |= Access::FINAL;
            }
            method.access = method.access.made_public();
        }
    }
    follow(program, &made_virtual);
}

/// The members whose types are missing. Were one public, listing the class's public members would throw.
fn find_unlistable<'c>(program: &'c Program, class: &'c Class) -> impl Iterator<Item = Item> + 'c {
    let is_missing = |ty| !program.universe.exists(ty);
    let fields = class.field_ids().filter(move |field| is_missing(field.ty));
    let methods = class.methods.iter().map(|method| method.reference);
    let methods = methods.filter(move |method| method.proto.types().any(is_missing));
    fields.map(Item::Field).chain(methods.map(Item::Method))
}

fn may_start_overriding(method: &Method) -> bool {
    !method.access.intersects(Access::STATIC | Access::PUBLIC | Access::PROTECTED)
        && !method.reference.is_constructor()
}

/// The methods that share a signature in `class` or above it, and that only their access keeps apart.
fn find_clashes(program: &Program, class: &Class) -> Vec<MethodRef> {
    let (supertypes, mut clashes) = (program.universe.supertypes(class.info.ty), Vec::new());
    let mut compare = |lower: &Method, holders: &mut dyn Iterator<Item = &&Class>| {
        let reference = lower.reference;
        for upper in holders.filter_map(|holder| holder.method(reference.name, reference.proto)) {
            let is_elsewhere = upper.reference.owner.package() != reference.owner.package();
            let are_apart = (lower.access | upper.access).contains(Access::PRIVATE)
                || (lower.is_package_private() || upper.is_package_private()) && is_elsewhere
                || upper.reference.owner_is_interface != reference.owner_is_interface;
            if are_apart && upper.reference != reference {
                clashes.extend(
                    [lower, upper].into_iter().filter(|it| may_start_overriding(it)).map(|it| it.reference),
                );
            }
        }
    };
    let is_instance = |method: &&Method| !method.is_static() && !method.reference.is_constructor();
    for method in class.methods.iter().filter(is_instance) {
        compare(method, &mut supertypes[1..].iter());
    }
    // An inherited method meets the interfaces that this class adds.
    if !class.info.interfaces.is_empty() {
        for parent in
            supertypes[1..].iter().filter(|parent| parent.is_output() && !parent.info.is_interface())
        {
            for method in parent.methods.iter().filter(|method| may_start_overriding(method)) {
                compare(method, &mut supertypes.iter().filter(|holder| holder.info.is_interface()));
            }
        }
    }
    clashes
}

/// Field references carry their field's flags, and `invokespecial` is no longer for methods that were private.
fn follow(program: &mut Program, made_virtual: &HashSet<MethodRef>) {
    let universe = &program.universe;
    let refresh = |field: FieldRef| match field.declaration {
        Some(Declaration { holder, access }) if !access.contains(Access::PUBLIC) => {
            let access = field.id().and_then(|id| universe.field(id)).map_or(access, |field| field.access);
            FieldRef::new(field.owner, field.name, field.ty, Some(Declaration { holder, access }))
        }
        _ => field,
    };
    let is_virtual_now = |call: MethodRef| {
        !call.is_constructor() && universe.resolve(call).is_ok_and(|it| made_virtual.contains(&it.reference))
    };
    program.bodies.all.par_iter_mut().for_each(|body| {
        body.access = universe.method(body.method).expect("it was not pruned").access;
        for value in body.instructions().collect::<Vec<_>>() {
            body[value].op = match body[value].op {
                Op::GetField(field) => Op::GetField(refresh(field)),
                Op::PutField(field) => Op::PutField(refresh(field)),
                Op::GetStatic(field) => Op::GetStatic(refresh(field)),
                Op::PutStatic(field) => Op::PutStatic(refresh(field)),
                Op::Invoke(Invoke::Special, effect, call) if is_virtual_now(call) => {
                    Op::Invoke(Invoke::Virtual, effect, call)
                }
                op => op,
            };
        }
    });
    const INVOKE_VIRTUAL: u8 = 5;
    for argument in program.bodies.bootstraps.values_mut().flat_map(|bootstrap| &mut bootstrap.arguments) {
        if let Loadable::MethodHandle(handle) = argument
            && matches!(handle.referent, Referent::Method(call) if is_virtual_now(call))
        {
            *handle = MethodHandle::new(INVOKE_VIRTUAL, handle.referent);
        }
    }
}
