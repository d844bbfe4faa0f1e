//! Replaces the instructions that the survey listed.

use cortado_desugar::{Editor, map_instructions, method, proto};
use cortado_ir::{Block, Body, CallEffect, Cfg, Checks, Condition, Element, Invoke, Op, Value};
use cortado_model::{Access, Declaration, FieldRef, Kind, MethodRef, Primitive, Shape, Type};

use super::Setting;
use super::forms::{Form, Forms};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fix {
    /// DEX has no such operation.
    Expand,
    /// The operand at this index must be narrowed to the type.
    Narrow(usize, Type),
    /// The verifier must be told the type of the operand at this index.
    Cast(usize, Type),
    ThrowNull,
    /// A call that can only fail, for want of code.
    ThrowAbstract,
    False,
    /// A `nop` must follow.
    Isolate,
    /// `clone` of an array of this type must do without the call.
    CopyArray(Type),
}

/// Returns whether it only cut off code, so that the body needs another survey.
pub(super) fn apply(
    body: &mut Body,
    fixes: &mut Vec<(Value, Fix)>,
    setting: &Setting,
    forms: &mut Forms,
    cfg: &mut Cfg,
) -> bool {
    let throws = |&(_, fix): &(Value, Fix)| matches!(fix, Fix::ThrowNull | Fix::ThrowAbstract);
    let cuts = fixes.iter().any(throws);
    fixes.retain(|fix| throws(fix) == cuts);
    // Stable, so that an instruction's operands are mended before it is replaced.
    fixes.sort_by_key(|&(value, _)| value);
    for &(exit, fix) in fixes.iter() {
        if body[exit].op == Op::Return {
            let (block, position) = (body[exit].block, body[exit].position);
            let mut editor = Editor::at_end(body, block);
            editor.position = position;
            mend_operand(&mut editor, exit, fix);
        }
    }
    map_instructions(body, cfg, |editor, _, value| {
        let own = fixes[fixes.partition_point(|fix| fix.0 < value)..].iter().take_while(|fix| fix.0 == value);
        let mut last = None;
        for &(_, fix) in own {
            mend_operand(editor, value, fix);
            last = Some(fix);
        }
        match last {
            None | Some(Fix::Narrow(..) | Fix::Cast(..)) => editor.keep(value),
            Some(Fix::Expand) => expand(editor, value, setting),
            Some(Fix::ThrowNull) => {
                let null = editor.null();
                editor.throw(null);
            }
            Some(Fix::ThrowAbstract) => throw_abstract(editor),
            Some(Fix::False) => {
                let zero = editor.int(0);
                editor.body.replace(value, zero);
            }
            Some(Fix::Isolate) => {
                editor.keep(value);
                forms.set(editor.emit(Op::Line, Kind::Void, &[]), Form::Nop);
            }
            Some(Fix::CopyArray(ty)) => copy_array(editor, value, ty),
        }
    });
    cuts
}

fn mend_operand(editor: &mut Editor, user: Value, fix: Fix) {
    let (Fix::Narrow(index, ty) | Fix::Cast(index, ty)) = fix else { return };
    let (list, old) = (editor.body[user].operands, editor.body.operands(user)[index]);
    editor.body[list][index] = match cortado_opt::narrowing(ty) {
        Some((op, Some(mask))) => {
            let mask = editor.body.intern(mask);
            editor.emit(op, Kind::Int, &[old, mask])
        }
        Some((op, None)) => editor.emit(op, Kind::Int, &[old]),
        None => editor.emit(Op::CheckCast(ty), Kind::Reference, &[old]),
    };
}

/// Appends an instruction with all its checks pending.
fn checked(editor: &mut Editor, op: Op, kind: Kind, operands: &[Value]) -> Value {
    let value = editor.body.create(Block::NONE, op, kind, operands, editor.position);
    editor.keep(value);
    value
}

fn call(editor: &mut Editor, invoke: Invoke, callee: MethodRef, arguments: &[Value]) -> Value {
    checked(editor, Op::Invoke(invoke, CallEffect::Unknown, callee), callee.proto.result.kind, arguments)
}

fn expand(editor: &mut Editor, value: Value, setting: &Setting) {
    let (data, operands) = (editor.body[value], editor.body.operands(value).to_vec());
    let result = match (data.op, &operands[..]) {
        (Op::Materialize, &[constant]) => constant,
        (Op::Test(condition), &[left, right]) => {
            let arms = [editor.int(1), editor.int(0)];
            choose(editor, condition, [left, right], arms)
        }
        (Op::Select(_), &[selector, yes, no]) => {
            let zero = editor.int(0);
            choose(editor, Condition::Ne, [selector, zero], [yes, no])
        }
        (Op::NewArray(ty), lengths) => allocate_dimensions(editor, ty, lengths),
        (Op::NullCheck, &[object]) if !data.checks.is_empty() => {
            let get_class = method("java/lang/Object", "getClass", "()Ljava/lang/Class;");
            call(editor, Invoke::Virtual, get_class, &[object]);
            return editor.body.remove(value);
        }
        (Op::Initialize(class), _) if data.checks.contains(Checks::INIT) => {
            initialize(editor, class, setting);
            return editor.body.remove(value);
        }
        _ => return editor.body.remove(value),
    };
    editor.body.replace(value, result);
}

fn choose(editor: &mut Editor, condition: Condition, compared: [Value; 2], [yes, no]: [Value; 2]) -> Value {
    let (join, result) = editor.join(Some(editor.body[yes].kind));
    editor.skip_if(condition, compared, join, &[yes]);
    editor.arrive(join, &[no]);
    result
}

/// `Array.newInstance` throws what `multianewarray` does: any negative length fails before anything is allocated.
fn allocate_dimensions(editor: &mut Editor, ty: Type, lengths: &[Value]) -> Value {
    let component = lengths.iter().fold(ty, |array, _| array.element().expect("a dimension for each length"));
    let class = match component.shape {
        Shape::Primitive(primitive) => {
            checked(editor, Op::GetStatic(primitive_class(primitive)), Kind::Reference, &[])
        }
        _ => checked(editor, Op::ClassConstant(component), Kind::Reference, &[]),
    };
    let count = editor.int(lengths.len() as i32);
    let array = editor.emit(Op::NewArray(Type::known("[I")), Kind::Reference, &[count]);
    for (index, &length) in (0..).zip(lengths) {
        let index = editor.int(index);
        editor.emit(Op::ArrayStore(Element::Int), Kind::Void, &[array, index, length]);
    }
    let allocate =
        method("java/lang/reflect/Array", "newInstance", "(Ljava/lang/Class;[I)Ljava/lang/Object;");
    let allocated = call(editor, Invoke::Static, allocate, &[class, array]);
    editor.emit(Op::CheckCast(ty), Kind::Reference, &[allocated])
}

/// `Integer.TYPE` and its like.
fn primitive_class(primitive: Primitive) -> FieldRef {
    let holder = Type::known(match primitive {
        Primitive::Boolean => "java/lang/Boolean",
        Primitive::Char => "java/lang/Character",
        Primitive::Float => "java/lang/Float",
        Primitive::Double => "java/lang/Double",
        Primitive::Byte => "java/lang/Byte",
        Primitive::Short => "java/lang/Short",
        Primitive::Int => "java/lang/Integer",
        Primitive::Long => "java/lang/Long",
        Primitive::Void => "java/lang/Void",
    });
    let access = Access::PUBLIC | Access::STATIC | Access::FINAL;
    FieldRef::new(holder, "TYPE".into(), Type::class(), Some(Declaration { holder, access }))
}

/// Reads one of the class's own fields, or failing that asks for the class by its name.
fn initialize(editor: &mut Editor, class: Type, setting: &Setting) {
    let from = editor.body.method.owner;
    let is_readable = |access: Access| {
        let is_near = class == from || !access.contains(Access::PRIVATE) && class.package() == from.package();
        access.contains(Access::STATIC) && (is_near || access.contains(Access::PUBLIC))
    };
    let fields = setting.classes.class(class).map_or(&[][..], |info| &info.fields);
    if let Some(field) = fields.iter().find(|field| is_readable(field.access)) {
        let declaration = Some(Declaration { holder: class, access: field.access });
        let read = Op::GetStatic(FieldRef::new(class, field.name, field.ty, declaration));
        checked(editor, read, field.ty.kind, &[]);
    } else {
        let object = checked(editor, Op::ClassConstant(class), Kind::Reference, &[]);
        let get_name = method("java/lang/Class", "getName", "()Ljava/lang/String;");
        let name = call(editor, Invoke::Virtual, get_name, &[object]);
        let for_name = method("java/lang/Class", "forName", "(Ljava/lang/String;)Ljava/lang/Class;");
        call(editor, Invoke::Static, for_name, &[name]);
    }
}

fn throw_abstract(editor: &mut Editor) {
    let constructor = method("java/lang/AbstractMethodError", "<init>", "()V");
    let error = checked(editor, Op::New(constructor.owner), Kind::Reference, &[]);
    call(editor, Invoke::Special, constructor, &[error]);
    editor.throw(error);
}

/// `Arrays.copyOf` keeps the class of an array, as `clone` does.
fn copy_array(editor: &mut Editor, clone: Value, ty: Type) {
    let array = editor.body.operands(clone)[0];
    let is_primitive = ty.element().is_some_and(|element| element.kind != Kind::Reference);
    let ty = if is_primitive { ty } else { Type::known("[Ljava/lang/Object;") };
    let signature = proto(&[ty, Type::primitive(Primitive::Int)], ty);
    let copy_of = MethodRef::new(Type::known("java/util/Arrays"), "copyOf".into(), signature, false);
    let length = checked(editor, Op::ArrayLength, Kind::Int, &[array]);
    let copy = call(editor, Invoke::Static, copy_of, &[array, length]);
    editor.body.replace(clone, copy);
}
