//! An interface is initialized when one of its static methods is called, and, if it has default methods, along
//! with a class that implements it (JVMS 5.5). Without those methods, reading one of its fields must do that.

use cortado_classfile::Definition;
use cortado_ir::Op;
use cortado_model::{Access, Answer, FieldInfo, FieldRef, Primitive, Type};

use crate::code::{begin_initializer, finish, prepend};
use crate::hierarchy::Hierarchy;
use crate::host::Host;
use crate::synthetic::{add_field, declared_field};

/// What an interface with an initializer and no fields gets.
fn spare_field() -> FieldInfo {
    let access = Access::PUBLIC | Access::STATIC | Access::FINAL | Access::SYNTHETIC;
    FieldInfo { name: "$desugar$clinit".into(), ty: Type::primitive(Primitive::Int), access }
}

/// The field to read, if the interface has an initializer.
pub(super) fn own_trigger(interface: &mut Definition) -> Option<FieldRef> {
    interface.methods.iter().find(|method| method.reference.is_class_initializer())?;
    Some(match interface.fields.first() {
        Some(field) => declared_field(interface.ty, field.info),
        None => add_field(interface, spare_field()),
    })
}

/// Makes the host's initializer begin with those of the interfaces.
pub(super) fn initialize(host: &mut Host, interfaces: impl DoubleEndedIterator<Item = Type>) {
    let hierarchy = host.hierarchy;
    let is_due = |&ty: &Type| {
        hierarchy.is_lowered(ty)
            && hierarchy.outline(ty).is_some_and(|it| it.is_initialized_by_implementers())
    };
    for interface in interfaces.filter(is_due).rev() {
        let Some(field) = trigger(hierarchy, interface, host.class) else { continue };
        let initializer =
            |class: &Definition| class.methods.iter().position(|it| it.reference.is_class_initializer());
        let index = initializer(host.class).unwrap_or_else(|| {
            let mut code = begin_initializer(host.class.ty);
            code.exit(Op::Return, &[]);
            host.add_method(finish(code));
            host.class.methods.len() - 1
        });
        if let Some(body) = &mut host.class.methods[index].body {
            prepend(body, Op::GetStatic(field), field.ty.kind);
            host.lowered.is_changed = true;
        }
    }
}

/// A field of the interface, named through a class that `user` may name.
fn trigger(hierarchy: Hierarchy, interface: Type, user: &Definition) -> Option<FieldRef> {
    let (info, source) = (hierarchy.info(interface)?, hierarchy.source);
    let mut fields = info.fields.iter().copied().chain(info.fields.is_empty().then(spare_field));
    if info.access.contains(Access::PUBLIC) || interface.package() == user.ty.package() {
        return fields.next().map(|field| declared_field(interface, field));
    }
    let owners =
        || user.interfaces.iter().copied().filter(|&it| source.is_subtype(it, interface) == Answer::Yes);
    fields.find_map(|field| {
        let leads_there = |&owner: &Type| {
            source.resolve_field(owner, field.name, field.ty).is_none_or(|it| it.holder == interface)
        };
        let declaration = declared_field(interface, field).declaration;
        owners().find(leads_there).map(|owner| FieldRef::new(owner, field.name, field.ty, declaration))
    })
}
