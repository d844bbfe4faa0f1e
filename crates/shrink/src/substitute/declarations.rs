//! Rewrites the supertypes and members of classes, and records where each changed member came from.

use cortado_ir::Constant;
use cortado_model::{FieldId, FieldInfo, Type};
use cortado_program::{Item, Method};
use hashbrown::HashMap;

use super::Table;
use crate::Program;

/// The members that come to one class from others.
#[derive(Default)]
struct Arrivals {
    fields: Vec<(FieldInfo, Option<Constant>)>,
    methods: Vec<Method>,
}

pub(super) fn rewrite(program: &mut Program, table: &Table) {
    let (mut arrivals, mut changes) = (HashMap::<Type, Arrivals>::new(), Vec::new());
    for ty in program.classes.clone() {
        rewrite_fields(program, ty, table, &mut arrivals, &mut changes);
        rewrite_methods(program, ty, table, &mut arrivals, &mut changes);
        if table.ty(ty) != ty {
            hand_over_supertypes(program, ty, table.ty(ty));
            program.merges.push((ty, table.ty(ty)));
        }
    }
    program.classes.retain(|&ty| table.ty(ty) == ty);
    for (holder, Arrivals { fields, methods }) in arrivals {
        let class = program.universe.class_mut(holder);
        class.edit_methods(|all| all.extend(methods));
        class.edit_fields(|all| {
            for (field, constant) in fields {
                if !all.iter().any(|(other, _)| (other.name, other.ty) == (field.name, field.ty)) {
                    all.push((field, constant));
                }
            }
        });
    }
    // A member may take the identity that another had, so all are looked up before any is recorded.
    let origins: Vec<_> = changes.iter().map(|&(old, new)| (new, program.origin(old))).collect();
    changes.iter().for_each(|(old, _)| _ = program.origins.remove(old));
    program.origins.extend(origins.into_iter().rev());
}

fn rewrite_fields(
    program: &mut Program,
    ty: Type,
    table: &Table,
    arrivals: &mut HashMap<Type, Arrivals>,
    changes: &mut Vec<(Item, Item)>,
) {
    if table.ty(ty) == ty && program.class(ty).field_ids().all(|field| table.field(field) == field) {
        return;
    }
    program.universe.class_mut(ty).edit_fields(|fields| {
        fields.retain_mut(|(field, constant)| {
            let old = FieldId { holder: ty, name: field.name, ty: field.ty };
            let new = table.field(old);
            (field.name, field.ty) = (new.name, new.ty);
            changes.extend((new != old).then_some((Item::Field(old), Item::Field(new))));
            if new.holder != ty {
                arrivals.entry(new.holder).or_default().fields.push((*field, *constant));
            }
            new.holder == ty && table.ty(ty) == ty
        });
    });
}

fn rewrite_methods(
    program: &mut Program,
    ty: Type,
    table: &Table,
    arrivals: &mut HashMap<Type, Arrivals>,
    changes: &mut Vec<(Item, Item)>,
) {
    let has_twin = |old| table.targets.get(&old).is_some_and(|target| target.how.twin.is_some());
    let outcome = |method: &Method| table.method(method.reference).filter(|_| !has_twin(method.reference));
    if program.class(ty).methods.iter().all(|method| outcome(method) == Some(method.reference)) {
        return;
    }
    program.universe.class_mut(ty).edit_methods(|methods| {
        methods.retain_mut(|method| {
            let Some(new) = outcome(method) else { return false };
            let old = std::mem::replace(&mut method.reference, new);
            changes.extend((new != old).then_some((Item::Method(old), Item::Method(new))));
            if new.owner != ty {
                arrivals.entry(new.owner).or_default().methods.push(method.clone());
            }
            new.owner == ty
        });
    });
}

/// Interfaces keep their order, which is that of their initialization.
fn hand_over_supertypes(program: &mut Program, gone: Type, survivor: Type) {
    let (old, info) = (program.class(gone).info.clone(), &mut program.universe.class_mut(survivor).info);
    let mut interfaces = info.interfaces.to_vec();
    let place = match interfaces.iter().position(|&interface| interface == gone) {
        Some(index) => index..index + 1,
        None if info.superclass == Some(gone) => 0..0,
        None => interfaces.len()..interfaces.len(),
    };
    interfaces.splice(place, old.interfaces);
    let is_first = |&(index, interface): &(usize, &Type)| !interfaces[..index].contains(interface);
    info.interfaces = interfaces.iter().enumerate().filter(is_first).map(|(_, &it)| it).collect();
    if info.superclass == Some(gone) {
        info.superclass = old.superclass;
    }
}
