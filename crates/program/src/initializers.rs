//! Runs class initializers at build time where that cannot be told from running them later.
//!
//! That is so when nothing has to be initialized first, and the initializer is one block that only builds
//! arrays of constants and stores them in the class's own fields. It then has no inputs and no effects, and
//! no other code runs in the middle of it.

use cortado_ir::{Block, Body, Checks, Constant, Op, Value};
use cortado_model::{Access, FieldRef, Symbol, Type};
use hashbrown::HashMap;

use crate::ClosedWorld;

/// Zeros cost nothing to make at run time, but a byte each in the file.
const EMPTY_ELEMENT_LIMIT: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StaticValue {
    Constant(Constant),
    Class(Type),
    /// For [`ClosedWorld::static_array`].
    Array(usize),
}

pub struct StaticArray {
    pub ty: Type,
    /// `None` is zero or null.
    pub elements: Vec<Option<StaticValue>>,
}

#[derive(Default)]
pub(crate) struct Statics {
    values: HashMap<(Type, Symbol, Type), StaticValue>,
    arrays: Vec<StaticArray>,
    evaluated: hashbrown::HashSet<Type>,
}

impl ClosedWorld<'_> {
    pub(crate) fn settle_initialization(&mut self) {
        let mut statics = Statics::default();
        for index in 0..self.classes.len() {
            let class = self.universe.get(self.classes[index]).expect("it was reached");
            let ty = class.info.ty;
            let waits = self
                .universe
                .initialized_first(class)
                .into_iter()
                .any(|earlier| self.starts_uninitialized(earlier));
            let runs_code =
                class.initializer().is_some_and(|initializer| match self.body(initializer.reference) {
                    Some(body) if !waits || body[Block::ENTRY].instructions.is_empty() => {
                        statics.evaluate(self, body).is_none()
                    }
                    _ => true,
                });
            statics.evaluated.extend((!runs_code).then_some(ty));
            self.class_states.get_mut(&ty).expect("it was reached").needs_initialization = waits || runs_code;
        }
        self.statics = statics;
    }

    /// The class's initializer, unless nothing is left for it to do.
    pub fn initializer_to_run(&self, ty: Type) -> Option<cortado_model::MethodRef> {
        let initializer = self.universe.get(ty)?.initializer()?.reference;
        (self.body(initializer).is_some() && !self.statics.evaluated.contains(&ty)).then_some(initializer)
    }

    /// What a static field, named by its holder, starts with. `None` is zero or null.
    pub fn initial_value(&self, field: FieldRef) -> Option<StaticValue> {
        self.statics.values.get(&(field.owner, field.name, field.ty)).copied().or_else(|| {
            let class = self.universe.get(field.owner)?;
            let index = class
                .info
                .fields
                .iter()
                .position(|other| (other.name, other.ty) == (field.name, field.ty))?;
            class.constants[index].map(StaticValue::Constant)
        })
    }

    /// The value of a static field that is final and was given a constant at build time.
    pub fn final_constant(&self, field: FieldRef) -> Option<Constant> {
        let is_final = field.declaration?.access.contains(Access::FINAL)
            && self.universe.get(field.owner)?.info.has_strict_finals;
        let is_settled =
            is_final && !self.starts_uninitialized(field.owner) && field.owner.name() != b"java/lang/System";
        match self.initial_value(field).filter(|_| is_settled)? {
            StaticValue::Constant(constant) => Some(constant),
            StaticValue::Class(_) | StaticValue::Array(_) => None,
        }
    }

    pub fn static_array(&self, index: usize) -> &StaticArray {
        &self.statics.arrays[index]
    }
}

impl Statics {
    /// Changes nothing unless it succeeds.
    fn evaluate(&mut self, world: &ClosedWorld, body: &Body) -> Option<()> {
        let first_array = self.arrays.len();
        let stored = matches!(body.exit(Block::ENTRY), Op::Return).then(|| self.run(world, body)).flatten();
        let empty = self.arrays[first_array..]
            .iter()
            .flat_map(|array| &array.elements)
            .filter(|element| element.is_none());
        let Some(stored) = stored.filter(|_| empty.count() <= EMPTY_ELEMENT_LIMIT) else {
            self.arrays.truncate(first_array);
            return None;
        };
        self.values
            .extend(stored.into_iter().map(|(field, value)| ((field.owner, field.name, field.ty), value)));
        Some(())
    }

    fn run(&mut self, world: &ClosedWorld, body: &Body) -> Option<HashMap<FieldRef, StaticValue>> {
        let (mut values, mut stored) = (HashMap::<Value, StaticValue>::new(), HashMap::new());
        for &value in &body[Block::ENTRY].instructions {
            let operand = |index: usize| {
                let operand = body.operands(value)[index];
                body.constant(operand).map(StaticValue::Constant).or_else(|| values.get(&operand).copied())
            };
            let index = |position: usize| match operand(position)? {
                StaticValue::Constant(Constant::Int(index)) => usize::try_from(index).ok(),
                _ => None,
            };
            let result = match body[value].op {
                Op::ClassConstant(ty) => StaticValue::Class(ty),
                Op::NewArray(ty) if body.operands(value).len() == 1 => {
                    let length =
                        index(0).filter(|&length| length <= body.value_count() + EMPTY_ELEMENT_LIMIT)?;
                    self.arrays.push(StaticArray { ty, elements: vec![None; length] });
                    StaticValue::Array(self.arrays.len() - 1)
                }
                Op::ArrayStore(_) => {
                    let (StaticValue::Array(array), element) = (operand(0)?, operand(2)?) else {
                        return None;
                    };
                    let fits = !body[value].checks.contains(Checks::STORE)
                        || self.fits(world, element, self.arrays[array].ty.element()?);
                    *self.arrays[array].elements.get_mut(index(1)?).filter(|_| fits)? = Some(element);
                    continue;
                }
                Op::GetStatic(field) if field.owner == body.method.owner => {
                    *stored.get(&field).filter(|_| field.ty.element().is_some())?
                }
                Op::PutStatic(field) if field.owner == body.method.owner => {
                    // A narrow field would need its constant narrowed.
                    let is_exact = !matches!(operand(0)?, StaticValue::Constant(Constant::Int(value)) if field.ty.name() != b"I" && !(0..=1).contains(&value));
                    stored.insert(field, operand(0).filter(|_| is_exact)?);
                    continue;
                }
                _ => return None,
            };
            values.insert(value, result);
        }
        Some(stored)
    }

    fn fits(&self, world: &ClosedWorld, element: StaticValue, wanted: Type) -> bool {
        use cortado_model::{Answer, Classes};
        let ty = match element {
            StaticValue::Constant(Constant::String(_)) => Type::string(),
            StaticValue::Constant(_) => return true,
            StaticValue::Class(_) => Type::class(),
            StaticValue::Array(index) => self.arrays[index].ty,
        };
        world.is_subtype(ty, wanted) == Answer::Yes
    }
}
