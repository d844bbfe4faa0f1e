//! Moves the constants that a class initializer starts by storing into the class's static values. ART sets those
//! just before the initializer runs. The initializer stays even if it is then empty, since serialization asks for it.

use cortado_classfile::Definition;
use cortado_ir::{Block, Body, Checks, Constant, Memory, Op, Value};
use cortado_model::{Access, Classes, FieldRef, Origin, Primitive, Shape, Type};
use hashbrown::HashMap;

pub(super) fn hoist_constants(class: &mut Definition, classes: &dyn Classes) {
    let initializer = class.methods.iter_mut().find(|method| method.reference.is_class_initializer());
    let Some(body) = initializer.and_then(|method| method.body.as_deref_mut()) else { return };
    // A JVM would set them before the superclass's initializer, which may read them. DEX can be turned back.
    let is_platform =
        |ty: Type| ty == Type::object() || classes.class(ty).is_some_and(|it| it.origin == Origin::Library);
    if !class.superclass.is_none_or(is_platform) {
        return;
    }
    let statics = class.fields.iter().enumerate().filter(|(_, it)| it.info.access.contains(Access::STATIC));
    let mut untouched: HashMap<_, _> = statics.map(|(at, it)| ((it.info.name, it.info.ty), at)).collect();
    let is_own =
        |field: FieldRef| field.owner == class.ty && field.declaration.is_none_or(|it| it.holder == class.ty);
    for index in 0..body[Block::ENTRY].instructions.len() {
        let value = body[Block::ENTRY].instructions[index];
        match body[value].op {
            Op::GetStatic(field) | Op::PutStatic(field) if is_own(field) && field.declaration.is_some() => {
                if let Some(place) = untouched.remove(&(field.name, field.ty))
                    && let Some(constant) = stored_constant(body, value, field.ty)
                {
                    let is_default = constant == cortado_opt::zero(field.ty.kind);
                    class.fields[place].constant = (!is_default).then_some(constant);
                    body.remove(value);
                }
            }
            _ if may_run_code(body, value) => break,
            _ => {}
        }
    }
    body.sweep();
}

/// What an unguarded store puts in a field of type `ty`, if a static value can say the same.
fn stored_constant(body: &Body, access: Value, ty: Type) -> Option<Constant> {
    let constant = body.constant(*body.operands(access).first()?)?;
    let fits = match (constant, ty.shape) {
        (Constant::Int(value), Shape::Primitive(Primitive::Boolean)) => matches!(value, 0 | 1),
        (Constant::Int(value), Shape::Primitive(Primitive::Byte)) => i8::try_from(value).is_ok(),
        (Constant::Int(value), Shape::Primitive(Primitive::Short)) => i16::try_from(value).is_ok(),
        (Constant::Int(value), Shape::Primitive(Primitive::Char)) => u16::try_from(value).is_ok(),
        (Constant::String(_), _) => ty == Type::string(),
        _ => true,
    };
    (fits && body.guarded(Block::ENTRY) != Some(access)).then_some(constant)
}

/// Whether other code may look at the class's fields meanwhile. If the instruction throws, nothing ever will.
fn may_run_code(body: &Body, value: Value) -> bool {
    let is_call = matches!(body[value].op, Op::Invoke(..));
    is_call && body.effects(value).memory != Memory::None
        || body[value].checks.contains(Checks::INIT)
        || body.effects(value).memory == Memory::Barrier
        || matches!(body[value].op, Op::GetStatic(field) | Op::PutStatic(field)
            if field.declaration.is_none_or(|it| it.holder == body.method.owner))
}
