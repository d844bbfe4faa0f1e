//! Which method of its interfaces a class selects, when no class declares one (JVMS 5.4.6).

use cortado_model::{Access, MethodRef, Type};
use hashbrown::HashSet;

use crate::hierarchy::Hierarchy;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Selection {
    Default(MethodRef, Access),
    Abstract,
    Conflict,
}

pub(super) fn is_virtual(access: Access) -> bool {
    !access.intersects(Access::PRIVATE | Access::STATIC)
}

/// `interfaces` must have all that they extend.
pub(super) fn select(hierarchy: Hierarchy, interfaces: &[Type], like: MethodRef) -> Selection {
    let declared = interfaces.iter().filter_map(|&ty| hierarchy.outline(ty)?.declared(like));
    let declared: Vec<(MethodRef, Access)> = declared.filter(|&(_, access)| is_virtual(access)).collect();
    let hidden = match declared[..] {
        [] | [_] => HashSet::new(),
        _ => hierarchy.source.extended_by(&Vec::from_iter(declared.iter().map(|(method, _)| method.owner))),
    };
    let mut defaults = declared
        .iter()
        .filter(|&&(method, access)| !access.contains(Access::ABSTRACT) && !hidden.contains(&method.owner));
    match (defaults.next(), defaults.next()) {
        (None, _) => Selection::Abstract,
        (Some(&(method, access)), None) => Selection::Default(method, access),
        (Some(_), Some(_)) => Selection::Conflict,
    }
}

/// The default method that `Interface.super.method()` runs.
pub(super) fn super_target(hierarchy: Hierarchy, call: MethodRef) -> Option<(MethodRef, Access)> {
    match select(hierarchy, &hierarchy.closure([call.owner].into_iter()), call) {
        Selection::Default(method, access) if call.owner_is_interface => Some((method, access)),
        _ => None,
    }
}
