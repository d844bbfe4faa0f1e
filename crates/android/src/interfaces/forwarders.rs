//! Gives a class the methods that it would have selected from its interfaces.
//!
//! Its superclass has had the same done, so only what it selects differently needs a method. That method is not
//! one that a class declares: a subclass looks at the input's methods, and so past it.

use cortado_classfile::MethodDefinition;
use cortado_ir::Invoke;
use cortado_model::{Access, MethodRef, Type};
use hashbrown::HashSet;

use super::companion::moved;
use super::initialization::initialize;
use super::selection::{Selection, is_virtual, select};
use super::{miss, platform_supers};
use crate::Need;
use crate::code::{begin, finish, function};
use crate::hierarchy::Hierarchy;
use crate::host::Host;

pub(super) fn add(host: &mut Host) {
    let hierarchy = host.hierarchy;
    let own = hierarchy.closure(host.class.interfaces.iter().copied());
    own.iter().filter(|&&ty| hierarchy.info(ty).is_none()).for_each(|&ty| miss(host, ty));
    let superclasses: Vec<Type> = hierarchy.chain(host.class.superclass).collect();
    let direct = |ty: &Type| hierarchy.info(*ty).into_iter().flat_map(|info| info.interfaces.iter().copied());
    let inherited = hierarchy.closure(superclasses.iter().flat_map(direct));
    let new: Vec<Type> = own.into_iter().filter(|ty| !inherited.contains(ty)).collect();
    if !new.is_empty() && new.iter().chain(&inherited).any(|&ty| defaults(hierarchy, ty).next().is_some()) {
        forward(host, &superclasses, &inherited, &new);
    }
    platform_supers::implement(host, &new);
    initialize(host, new.into_iter());
}

/// The interfaces are those that the superclass has, and the others.
fn forward(host: &mut Host, superclasses: &[Type], inherited: &[Type], new: &[Type]) {
    let hierarchy = host.hierarchy;
    let all = [inherited, new].concat();
    let mut seen: HashSet<_> =
        host.class.methods.iter().map(|it| (it.reference.name, it.reference.proto)).collect();
    // The inherited come first, so a default method that the superclass knows is met as one of those.
    for (place, &interface) in all.iter().enumerate() {
        for like in defaults(hierarchy, interface).filter(|it| seen.insert((it.name, it.proto))) {
            let selection = select(hierarchy, &all, like);
            let is_inherited = place < inherited.len();
            if (!is_inherited || selection != select(hierarchy, inherited, like))
                && !is_declared(host, superclasses, like)
                && let Some(method) = forwarder(host, like, selection, is_inherited)
            {
                host.add_method(method);
            }
        }
    }
}

/// The default methods that the interface loses.
fn defaults(hierarchy: Hierarchy, interface: Type) -> impl Iterator<Item = MethodRef> {
    let outline = hierarchy.is_lowered(interface).then(|| hierarchy.outline(interface)).flatten();
    outline.into_iter().flat_map(|outline| outline.defaults())
}

/// Whether a superclass's method wins. That of a missing one is taken not to.
fn is_declared(host: &mut Host, superclasses: &[Type], like: MethodRef) -> bool {
    superclasses.iter().any(|&ty| match host.hierarchy.outline(ty) {
        Some(outline) => outline.declared(like).is_some_and(|(_, access)| is_virtual(access)),
        None => {
            if ty != Type::object() {
                host.lowered.miss(ty, Need::InterfaceMethods);
            }
            false
        }
    })
}

/// `None` if the device selects the same by itself, which it cannot where a superclass may have a forwarder.
fn forwarder(
    host: &mut Host,
    like: MethodRef,
    selection: Selection,
    is_inherited: bool,
) -> Option<MethodDefinition> {
    let (method, access) = (host.method(like.name, like.proto), Access::PUBLIC | Access::SYNTHETIC);
    let error = match selection {
        Selection::Default(found, _) if !host.hierarchy.is_lowered(found.owner) => {
            return is_inherited.then(|| platform_supers::call_super(host, method, access, found));
        }
        Selection::Default(found, flags) => {
            let (callee, access) =
                (moved(found, flags)?, access | flags & (Access::VARARGS | Access::BRIDGE));
            return Some(function(method, access, |code, arguments| {
                code.call(Invoke::Static, callee, arguments)
            }));
        }
        Selection::Abstract => is_inherited.then_some("java/lang/AbstractMethodError")?,
        Selection::Conflict => "java/lang/IncompatibleClassChangeError",
    };
    let (mut code, _) = begin(method, access);
    code.throw_new(error, None);
    Some(finish(code))
}
