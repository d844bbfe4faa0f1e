//! Nests (JVMS 5.4.4), made anew from the private accesses that remain. The input's nest holds together only
//! where reflection, or a class that we do not write, may depend on it.

use cortado_classfile::{AttributeKind, Content, ParsedAttribute};
use cortado_ir::{Body, Bootstrap, Loadable, Op};
use cortado_model::{Access, Type};
use cortado_program::{Bodies, Item, Pin, Universe, handle_operation};
use hashbrown::{HashMap, HashSet};
use rayon::prelude::*;

use super::origin_file;
use crate::{Names, Program};

const NESTS_VERSION: u16 = 55;

#[derive(Default)]
pub(crate) struct Nests {
    /// A forest, whose roots are the hosts and are not keys.
    parents: HashMap<Type, Type>,
    /// By host.
    members: HashMap<Type, Vec<Type>>,
}

impl Nests {
    pub fn compute(program: &Program, names: &Names) -> Self {
        let mut nests = Self::default();
        let fixed_hosts = nests.keep_observed(program, names);
        let accesses = program.bodies.all.par_iter().flat_map_iter(|body| {
            let from = body.method.owner;
            private_holders(program, body).into_iter().map(move |holder| (from, holder))
        });
        for (from, holder) in accesses.collect::<Vec<_>>() {
            let (from, holder) = (nests.host(from), nests.host(holder));
            let (member, host) = if fixed_hosts.contains(&from) { (holder, from) } else { (from, holder) };
            nests.parents.extend((member != host).then_some((member, host)));
        }
        for &ty in &program.classes {
            let host = nests.host(ty);
            if host != ty {
                nests.members.entry(host).or_default().push(ty);
            }
        }
        nests
    }

    /// Returns the hosts that must stay hosts.
    fn keep_observed(&mut self, program: &Program, names: &Names) -> HashSet<Type> {
        let input_host = |ty: Type| {
            let file =
                origin_file(program, Item::Class(ty)).filter(|file| file.major_version >= NESTS_VERSION);
            file.and_then(|file| file.nest_host().ok()?).unwrap_or(ty)
        };
        let is_shared = |&(item, pin, _): &(Item, Pin, _)| {
            let access = || match item {
                Item::Class(_) => None,
                Item::Field(field) => program.universe.field(field).map(|field| field.access),
                Item::Method(method) => program.universe.method(method).map(|method| method.access),
            };
            let is_seen = pin.contains(Pin::INTACT)
                || pin.contains(Pin::NAME) && access().is_some_and(|it| it.contains(Access::PRIVATE));
            (is_seen && program.universe.is_output(item.class())).then(|| input_host(item.class()))
        };
        let whole: HashSet<Type> = program.pins.log().iter().filter_map(is_shared).collect();
        let mut hosts = HashSet::new();
        for &ty in &program.classes {
            let host = input_host(ty);
            let is_foreign = !program.universe.is_output(host);
            let is_wanted =
                is_foreign || whole.contains(&host) || program.pins.has(Item::Class(ty), Pin::NESTING);
            let is_there = || is_foreign || program.reached.is_reached(host) && input_host(host) == host;
            if host != ty
                && is_wanted
                && is_there()
                && names.class(host).package() == names.class(ty).package()
            {
                self.parents.insert(ty, host);
                hosts.insert(host);
            }
        }
        hosts
    }

    /// Shortens the path as it goes.
    fn host(&mut self, ty: Type) -> Type {
        let host = std::iter::successors(Some(ty), |ty| self.parents.get(ty).copied()).last().unwrap_or(ty);
        let mut next = ty;
        while next != host {
            next = self.parents.insert(next, host).expect("it is below the host");
        }
        host
    }

    pub fn attribute(&self, ty: Type) -> Option<ParsedAttribute> {
        let as_host =
            || Some(AttributeKind::NestMembers.with(Content::Classes(self.members.get(&ty)?.clone())));
        self.parents.get(&ty).map(|&host| AttributeKind::NestHost.with(Content::Class(host))).or_else(as_host)
    }
}

/// The other classes of the output whose private members the body uses, if the input allowed that.
fn private_holders(program: &Program, body: &Body) -> Vec<Type> {
    let (from, mut holders) = (body.method.owner, Vec::new());
    if program.class(from).file.as_ref().is_some_and(|file| file.major_version < NESTS_VERSION) {
        return holders;
    }
    let mut note = |op: Op| {
        let holder =
            private_member(&program.universe, op, from).map(Item::class).filter(|it| !holders.contains(it));
        holders.extend(holder.filter(|&it| program.universe.is_member_accessible(it, Access::PRIVATE, from)));
    };
    let mut seen = Vec::new();
    body.instructions()
        .for_each(|value| for_each_operation(&program.bodies, body[value].op, &mut seen, &mut note));
    holders
}

/// The private member of another class of the output that code in `from` names.
#[inline]
pub(crate) fn private_member(universe: &Universe, op: Op, from: Type) -> Option<Item> {
    let (member, access) = match op {
        Op::GetField(field) | Op::PutField(field) | Op::GetStatic(field) | Op::PutStatic(field) => {
            let is_suspect =
                field.declaration.is_some_and(|it| it.holder != from && it.access.contains(Access::PRIVATE));
            let id = field.id().filter(|_| is_suspect)?;
            (Item::Field(id), universe.field(id)?.access)
        }
        Op::Invoke(_, _, method) if universe.is_output(method.owner) => {
            universe.resolve(method).ok().map(|it| (Item::Method(it.reference), it.access))?
        }
        _ => return None,
    };
    let holder = member.class();
    (holder != from && access.contains(Access::PRIVATE) && universe.is_output(holder)).then_some(member)
}

/// The operation, or those of the method handles that it resolves. `seen` holds dynamic constants.
#[inline]
fn for_each_operation(bodies: &Bodies, op: Op, seen: &mut Vec<Op>, visit: &mut impl FnMut(Op)) {
    let bootstrap: &Bootstrap = match op {
        Op::InvokeDynamic(site) => bodies.bootstrap(site),
        Op::DynamicConstant(constant) if !seen.contains(&op) => {
            seen.push(op);
            let Some((_, bootstrap)) = bodies.dynamic_constants.get(&constant) else { return };
            bootstrap
        }
        Op::MethodHandleConstant(handle) => return visit(handle_operation(handle)),
        _ => return visit(op),
    };
    visit(handle_operation(bootstrap.method));
    for &argument in &bootstrap.arguments {
        match argument {
            Loadable::MethodHandle(handle) => visit(handle_operation(handle)),
            Loadable::Dynamic(constant) => {
                for_each_operation(bodies, Op::DynamicConstant(constant), seen, visit)
            }
            Loadable::Constant(_) | Loadable::Class(_) | Loadable::MethodType(_) => {}
        }
    }
}
