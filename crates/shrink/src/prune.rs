//! Removes the classes and members that the latest analysis did not reach.

use cortado_classfile::CodeShape;
use cortado_ir::{Body, Constant, Op, Position};
use cortado_model::{Access, FieldId};
use cortado_program::{Item, Method, Pin, Usage};

use crate::Program;

pub(crate) fn run(program: &mut Program) {
    let Program { universe, reached, pins, bodies, classes, .. } = program;
    *classes = reached.classes.iter().copied().filter(|&ty| universe.is_output(ty)).collect();
    let is_intact = |ty| pins.has(Item::Class(ty), Pin::INTACT);
    bodies.retain(|body| {
        let owner = body.method.owner;
        reached.method_usage(body.method).contains(Usage::RUNS)
            && universe.is_output(owner)
            && !is_intact(owner)
    });
    for &ty in classes.iter().filter(|&&ty| !is_intact(ty)) {
        let class = universe.class_mut(ty);
        let is_live =
            |name, field_type| reached.is_live(Item::Field(FieldId { holder: ty, name, ty: field_type }));
        if !class.info.fields.iter().all(|field| is_live(field.name, field.ty)) {
            class.edit_fields(|fields| fields.retain(|(field, _)| is_live(field.name, field.ty)));
        }
        let is_live = |method: &Method| reached.is_live(Item::Method(method.reference));
        if !class.methods.iter().all(is_live) {
            class.edit_methods(|methods| methods.retain(is_live));
        }
        // A method that calls resolve to, but that none selects, needs no code.
        // An interface's stay concrete, since that decides conflicts and whether it is initialized.
        let may_be_abstract = class.info.access & (Access::ABSTRACT | Access::INTERFACE) == Access::ABSTRACT;
        let is_frozen = pins.has(Item::Class(ty), Pin::MEMBERS);
        for method in class.methods.iter_mut().filter(|method| method.code != CodeShape::Absent) {
            if reached.method_usage(method.reference).contains(Usage::RUNS) {
            } else if may_be_abstract
                && !is_frozen
                && !method.is_direct()
                && pins.is_free(Item::Method(method.reference))
            {
                method.access =
                    method.access.difference(Access::FINAL | Access::SYNCHRONIZED | Access::STRICT);
                (method.access, method.code) = (method.access | Access::ABSTRACT, CodeShape::Absent);
            } else {
                bodies.insert(never_called(method));
            }
        }
    }
}

fn never_called(method: &Method) -> Body {
    let mut body = method.empty_body();
    let null = body.intern(Constant::Null);
    body.terminate(cortado_ir::Block::ENTRY, Op::Throw, &[null], Position::UNKNOWN);
    body
}
