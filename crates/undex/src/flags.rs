//! Access flags in the combinations that a JVM loads (JVMS 4.1, 4.5, 4.6). ART passes over many others.

use cortado_dexfile::{Flags, Method};
use cortado_model::Access;

fn without(access: Access, refused: &[Access]) -> Access {
    refused.iter().fold(access, |access, &flag| access.difference(flag))
}

/// For a row of `InnerClasses`.
pub(crate) fn of_inner_class(access: Access) -> Access {
    let allowed = Access::VISIBILITY | Access::STATIC | Access::FINAL | Access::INTERFACE | Access::ABSTRACT;
    let access = access & (allowed | Access::SYNTHETIC | Access::ANNOTATION | Access::ENUM);
    match (access.contains(Access::INTERFACE), access.contains(Access::ABSTRACT)) {
        (true, _) => without(access, &[Access::FINAL, Access::ENUM]) | Access::ABSTRACT,
        (false, true) => without(access, &[Access::FINAL, Access::ANNOTATION]),
        (false, false) => without(access, &[Access::ANNOTATION]),
    }
}

pub(crate) fn of_class(flags: Flags) -> Access {
    without(of_inner_class(flags.access()), &[Access::PRIVATE, Access::PROTECTED, Access::STATIC])
}

pub(crate) fn of_field(flags: Flags, is_in_interface: bool) -> Access {
    match flags.access() {
        access if is_in_interface => {
            access & Access::SYNTHETIC | Access::PUBLIC | Access::STATIC | Access::FINAL
        }
        access if access.contains(Access::VOLATILE) => without(access, &[Access::FINAL]),
        access => access,
    }
}

/// Code takes its own locks, so only a native method is synchronized here.
pub(crate) fn of_method(method: &Method, is_in_interface: bool) -> Access {
    let mut access = without(method.flags.access(), &[Access::SYNCHRONIZED]);
    if access.contains(Access::NATIVE) && is_synchronized(method) {
        access |= Access::SYNCHRONIZED;
    }
    if method.reference.is_class_initializer() {
        return Access::STATIC | access & Access::SYNTHETIC;
    }
    if method.reference.is_constructor() {
        access = without(access, &[Access::FINAL, Access::BRIDGE]);
    }
    if access.contains(Access::ABSTRACT) {
        access = without(access, &[Access::FINAL, Access::STRICT, Access::NATIVE, Access::SYNCHRONIZED]);
    }
    match is_in_interface {
        true if access.contains(Access::PRIVATE) => without(access, &[Access::FINAL]),
        true => without(access, &[Access::FINAL]).made_public(),
        false => access,
    }
}

/// Whether reflection says so.
pub(crate) fn is_synchronized(method: &Method) -> bool {
    method.flags.0 & Flags::DECLARED_SYNCHRONIZED != 0 || method.flags.access().contains(Access::SYNCHRONIZED)
}
