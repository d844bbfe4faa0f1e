//! Removes interfaces that nothing needs from the classes that name them.

use cortado_model::{Answer, Classes, Type};
use cortado_program::{Class, Item, Method, Pin};

use super::survey::{Survey, Use};
use crate::Program;

/// A class gets the superinterfaces of one that it loses. Returns whether any did.
pub(super) fn remove_unneeded(program: &mut Program, survey: &Survey) -> bool {
    let is_unneeded = |interface: &Class| {
        interface.is_output()
            && survey.is_free(interface)
            && !survey.has(interface.info.ty, Use::NAMED)
            && interface.methods.iter().all(Method::is_static)
    };
    let mut changed = false;
    // Supertypes come first, so the interfaces that a class gains are all needed.
    for index in 0..program.classes.len() {
        let (ty, universe) = (program.classes[index], &program.universe);
        let info = &program.class(ty).info;
        if info.interfaces.is_empty()
            || program.pins.has(Item::Class(ty), Pin::SHAPE | Pin::MEMBERS | Pin::ATTRIBUTES)
        {
            continue;
        }
        let mut interfaces: Vec<Type> = Vec::new();
        for interface in &info.interfaces {
            let unneeded =
                universe.get(*interface).filter(|it| is_unneeded(it)).map(|it| &it.info.interfaces[..]);
            let replacement = unneeded.filter(|all| all.iter().all(|&it| universe.is_resolvable(it, ty)));
            for &next in replacement.unwrap_or(std::slice::from_ref(interface)) {
                // Only a call of a default method through `super` needs one that the superclass has already.
                let is_repeated =
                    info.superclass.is_some_and(|it| universe.is_subtype(it, next) == Answer::Yes)
                        && universe.is_output(next)
                        && !universe
                            .supertypes(next)
                            .iter()
                            .any(|it| it.info.is_interface() && it.has_default_methods());
                interfaces.extend((!is_repeated && !interfaces.contains(&next)).then_some(next));
            }
        }
        if interfaces[..] != info.interfaces[..] {
            program.universe.class_mut(ty).info.interfaces = interfaces.into();
            changed = true;
        }
    }
    changed
}
