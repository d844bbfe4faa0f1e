//! Has the classes of lambdas hold what they capture as `Object`. Merged, they then share their fields and their
//! constructor, which saves far more than the casts take.

use cortado_android::{Sharing, Synthetic};
use cortado_classfile::Definition;
use cortado_ir::{Block, Body, Cfg, Op};
use cortado_model::{Access, FieldRef, Kind, MethodRef, Proto, Type};
use cortado_program::map_instructions;
use cranelift_entity::EntityRef;
use hashbrown::HashMap;

use crate::Program;

/// Only the host makes objects of its synthetic classes.
pub(super) fn erase(program: &Program, host: &mut Definition, synthetics: &mut [Synthetic]) {
    let erased = |ty: Type| {
        let may_cast = || program.is_sure(ty, host.ty) && program.universe.is_class_accessible(ty, host.ty);
        if ty.kind == Kind::Reference && may_cast() { Type::object() } else { ty }
    };
    let lambdas =
        synthetics.iter_mut().filter(|it| it.sharing == Sharing::Private && !it.class.interfaces.is_empty());
    let constructors: HashMap<_, _> = lambdas.filter_map(|it| erase_class(&mut it.class, &erased)).collect();
    if constructors.is_empty() {
        return;
    }
    for body in host.methods.iter_mut().flat_map(|method| &mut method.body) {
        for value in (0..body.value_count()).map(cortado_ir::Value::new) {
            if let Op::Invoke(_, _, call) = &mut body[value].op {
                *call = constructors.get(call).copied().unwrap_or(*call);
            }
        }
    }
}

/// Returns the constructor as it was and as it is, if that has changed.
fn erase_class(class: &mut Definition, erased: &dyn Fn(Type) -> Type) -> Option<(MethodRef, MethodRef)> {
    let old = class.methods.iter().map(|method| method.reference).find(|method| method.is_constructor())?;
    let proto = Proto::new(old.proto.parameters().iter().map(|&ty| erased(ty)), old.proto.result)?;
    if proto == old.proto {
        return None;
    }
    let new = MethodRef::new(old.owner, old.name, proto, false);
    for field in class.fields.iter_mut().filter(|field| !field.info.access.contains(Access::STATIC)) {
        field.info.ty = erased(field.info.ty);
    }
    for method in &mut class.methods {
        let Some(body) = &mut method.body else { continue };
        erase_accesses(body, erased);
        if method.reference == old {
            (method.reference, body.method) = (new, new);
            body.positions.values_mut().for_each(|position| position.method = new);
            for (param, &ty) in body[Block::ENTRY].params.clone().into_iter().skip(1).zip(proto.parameters())
            {
                body[param].op = Op::Param(Some(ty).filter(|ty| ty.kind == Kind::Reference));
            }
        }
    }
    Some((old, new))
}

fn erase_accesses(body: &mut Body, erased: &dyn Fn(Type) -> Type) {
    let own = body.method.owner;
    let changed = |field: FieldRef| {
        let ty = Some(erased(field.ty)).filter(|&ty| field.owner == own && ty != field.ty)?;
        Some(FieldRef::new(own, field.name, ty, field.declaration))
    };
    map_instructions(body, &mut Cfg::default(), |editor, _, value| match editor.body[value].op {
        Op::GetField(old) if let Some(field) = changed(old) => {
            let object = editor.body.operands(value)[0];
            let held = editor.emit(Op::GetField(field), Kind::Reference, &[object]);
            let cast = editor.emit(Op::CheckCast(old.ty), Kind::Reference, &[held]);
            editor.body.replace(value, cast);
        }
        Op::PutField(old) => {
            editor.body[value].op = Op::PutField(changed(old).unwrap_or(old));
            editor.keep(value);
        }
        _ => editor.keep(value),
    });
}
