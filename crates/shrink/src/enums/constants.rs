//! Runs an enum's initializer, if all that it does is to make constants and arrays of them, with no branch.

use cortado_ir::{Block, Body, Checks, Constant, Invoke, Op, Value};
use cortado_model::{Access, FieldId, MethodRef, Symbol, Type};
use cranelift_entity::EntityRef;
use hashbrown::HashMap;

use super::is_enum_root;
use crate::Program;

/// Of calls within calls.
const DEPTH_LIMIT: u32 = 8;
/// Of instructions, and of the elements of arrays. No initializer that fits in a method comes near.
const STEP_LIMIT: usize = 200_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Datum {
    Plain(Constant),
    /// By ordinal.
    Object(usize),
    Array(usize),
}

pub(super) struct Object {
    pub class: Type,
    pub name: Option<Symbol>,
    /// Never an array.
    pub fields: HashMap<FieldId, Datum>,
}

#[derive(Default)]
pub(super) struct Constants {
    /// By ordinal. Each has a name.
    pub objects: Vec<Object>,
    /// Their elements are objects or null.
    pub arrays: Vec<Vec<Datum>>,
    pub statics: HashMap<FieldId, Datum>,
}

impl Constants {
    /// Whether it is an array like the one that `values` returns.
    pub fn is_all(&self, datum: Datum) -> bool {
        matches!(datum, Datum::Array(array)
            if self.arrays[array].iter().copied().eq((0..self.objects.len()).map(Datum::Object)))
    }
}

/// `classes` are the enum and its subclasses.
pub(super) fn evaluate(program: &Program, classes: &[Type]) -> Option<Constants> {
    let universe = &program.universe;
    let runs_only_own = |&ty: &Type| {
        let is_plain = |&other: &Type| {
            other == classes[0]
                || is_enum_root(other)
                || universe.get(other).is_some_and(|it| it.initializer().is_none())
        };
        is_plain(&ty) && universe.initialized_first(program.class(ty)).iter().all(is_plain)
    };
    if !classes.iter().all(runs_only_own) {
        return None;
    }
    let mut machine = Machine { program, classes, made: Constants::default(), steps: 0 };
    if let Some(initializer) = program.class(classes[0]).initializer() {
        machine.call(initializer.reference, &[], 0)?;
    }
    machine.made.objects.iter().all(|object| object.name.is_some()).then_some(machine.made)
}

struct Machine<'m> {
    program: &'m Program<'m>,
    classes: &'m [Type],
    made: Constants,
    steps: usize,
}

/// The result of an instruction that has none.
const NOTHING: Datum = Datum::Plain(Constant::Null);

impl Machine<'_> {
    fn call(&mut self, method: MethodRef, arguments: &[Datum], depth: u32) -> Option<Datum> {
        let body = self.program.bodies.get(method).filter(|_| depth < DEPTH_LIMIT)?;
        if !self.classes.contains(&method.owner) || body.access.contains(Access::SYNCHRONIZED) {
            return None;
        }
        let mut frame = vec![NOTHING; body.value_count()];
        let (mut block, mut operands) = (Block::ENTRY, arguments.to_vec());
        let load = |frame: &[Datum], values: &[Value], into: &mut Vec<Datum>| {
            into.clear();
            into.extend(values.iter().map(|&it| body.constant(it).map_or(frame[it.index()], Datum::Plain)));
        };
        loop {
            self.spend(body[block].instructions.len() + 1)?;
            body[block].params.iter().zip(&operands).for_each(|(param, &datum)| frame[param.index()] = datum);
            for &value in &body[block].instructions {
                load(&frame, body.operands(value), &mut operands);
                frame[value.index()] = self.step(body, value, &operands, depth)?;
            }
            match body.exit(block) {
                Op::Goto | Op::Try(_) => load(&frame, &body[body[block].edges[0].arguments], &mut operands),
                Op::Return => {
                    load(&frame, body.operands(body[block].terminator), &mut operands);
                    return Some(operands.first().copied().unwrap_or(NOTHING));
                }
                _ => return None,
            }
            block = body[block].edges[0].target;
        }
    }

    fn spend(&mut self, steps: usize) -> Option<()> {
        self.steps += steps;
        (self.steps <= STEP_LIMIT).then_some(())
    }

    fn add_array(&mut self, elements: Vec<Datum>) -> Datum {
        self.made.arrays.push(elements);
        Datum::Array(self.made.arrays.len() - 1)
    }

    fn step(&mut self, body: &Body, value: Value, operands: &[Datum], depth: u32) -> Option<Datum> {
        use Datum::{Array, Object, Plain};
        let (own, made) = (self.classes[0], &mut self.made);
        let is_own = |field: &FieldId| field.holder == own;
        if body[value].checks.contains(Checks::LINK) {
            return None;
        }
        Some(match (body[value].op, operands) {
            (Op::New(class), _) if self.classes.contains(&class) => {
                made.objects.push(self::Object { class, name: None, fields: HashMap::new() });
                Object(made.objects.len() - 1)
            }
            (Op::NewArray(ty), &[Plain(Constant::Int(length))]) if ty.element() == Some(own) => {
                let length = usize::try_from(length).ok()?;
                self.spend(length)?;
                self.add_array(vec![NOTHING; length])
            }
            (
                Op::ArrayStore(_),
                &[Array(array), Plain(Constant::Int(index)), element @ (Object(_) | NOTHING)],
            ) => {
                *made.arrays[array].get_mut(usize::try_from(index).ok()?)? = element;
                NOTHING
            }
            (Op::ArrayLength, &[Array(array)]) => Plain(Constant::Int(made.arrays[array].len() as i32)),
            (Op::GetStatic(field), _) => *made.statics.get(&field.id()?)?,
            (Op::PutStatic(field), &[datum]) => {
                // A field of a wider type could hand the object to anything.
                let is_exact = matches!(datum, Plain(_)) || field.ty.base() == own;
                made.statics.insert(field.id().filter(is_own).filter(|_| is_exact)?, datum);
                NOTHING
            }
            (Op::GetField(field), &[Object(object)]) => *made.objects[object].fields.get(&field.id()?)?,
            (Op::PutField(field), &[Object(object), datum]) => {
                let is_exact = matches!(datum, Plain(_)) || field.ty == own;
                made.objects[object].fields.insert(field.id().filter(|_| is_exact)?, datum);
                NOTHING
            }
            (Op::CheckCast(ty), &[datum @ Object(_)]) if ty == own || is_enum_root(ty) => datum,
            (Op::CheckCast(ty), &[datum @ Array(_)]) if ty.element() == Some(own) => datum,
            (Op::Copy | Op::Materialize, &[datum]) => datum,
            (Op::NullCheck, &[datum]) if datum != NOTHING => NOTHING,
            (Op::Forget, _) => NOTHING,
            (Op::Invoke(invoke, _, method), _) => self.invoke(invoke, method, operands, depth)?,
            _ => return None,
        })
    }

    fn invoke(&mut self, invoke: Invoke, method: MethodRef, operands: &[Datum], depth: u32) -> Option<Datum> {
        use Datum::{Array, Object, Plain};
        match (method.name.bytes(), operands) {
            (b"<init>", &[Object(object), Plain(Constant::String(name)), Plain(Constant::Int(ordinal))])
                if is_enum_root(method.owner) =>
            {
                self.made.objects[object].name = Some(name);
                (usize::try_from(ordinal) == Ok(object)).then_some(NOTHING)
            }
            (b"clone", &[Array(array)]) if invoke == Invoke::Virtual => {
                self.spend(self.made.arrays[array].len())?;
                Some(self.add_array(self.made.arrays[array].clone()))
            }
            _ if invoke == Invoke::Static || method.is_constructor() => {
                self.call(method, operands, depth + 1)
            }
            _ => None,
        }
    }
}
