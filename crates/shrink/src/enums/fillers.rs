//! Reads the code that fills switch maps, and finds the ordinal behind each case number.

use cortado_ir::{Block, Body, Catch, Condition, Constant, Element, Invoke, Op, Value};
use cortado_model::{Access, FieldId, FieldRef, MethodRef, Origin, Type};
use cortado_program::{Item, Usage};
use hashbrown::HashMap;

use super::{callee, int_constant, is_enum_root};
use crate::Program;

const FIELD_PREFIXES: [&[u8]; 2] = [b"$SwitchMap$", b"$EnumSwitchMapping$"];
const METHOD_PREFIX: &[u8] = b"$SWITCH_TABLE$";
/// Of the constructors between a constant's and `Enum`'s.
const CHAIN_LIMIT: usize = 8;

/// The code that fills some maps.
pub(super) struct Filler {
    pub method: MethodRef,
    pub maps: Vec<Map>,
    /// A constant of each enum whose initialization may matter, in order.
    pub initializes: Vec<FieldRef>,
    /// Each of its instructions, with the enum that it is about.
    pub instructions: Vec<(Value, Type)>,
}

pub(super) struct Map {
    /// The field or method that gives it, once that is known.
    pub source: Option<Item>,
    pub enumeration: Type,
    pub cases: Vec<(FieldRef, i32)>,
    /// By case number. `None` if the map stays.
    pub ordinals: Option<HashMap<i32, i32>>,
    pub sites: usize,
}

/// What a value in a filler is.
#[derive(Clone, Copy)]
enum Known {
    /// The result of `values()`, or its length.
    Values(Type),
    Constant(FieldRef),
    Map(usize),
    /// The field in which ecj keeps a map, taken to be null still.
    Cache,
}

pub(super) fn read_filler(program: &Program, body: &Body) -> Option<Filler> {
    let method = body.method;
    let is_filler = if method.is_class_initializer() {
        let info = &program.class(method.owner).info;
        info.access.contains(Access::SYNTHETIC) && info.supertypes().eq([Type::object()])
    } else {
        body.access.contains(Access::SYNTHETIC | Access::STATIC)
            && method.name.bytes().starts_with(METHOD_PREFIX)
    };
    if !is_filler {
        return None;
    }
    let mut filler = Filler { method, maps: Vec::new(), initializes: Vec::new(), instructions: Vec::new() };
    let (mut known, mut block) = (HashMap::new(), Block::ENTRY);
    for _ in 0..body.layout.len() {
        let mut edge = 0;
        for &value in &body[block].instructions {
            match body[value].op {
                // A constant that the enum has lost is passed over.
                Op::GetStatic(field) if field.declaration.is_none() && program.is_editable(field.owner) => {
                    let is_caught = matches!(body[block].edges.get(1)?.catch,
                        Catch::Class(ty) if ty.name() == b"java/lang/NoSuchFieldError");
                    edge = (is_caught && body.guarded(block) == Some(value)).then_some(1)?;
                }
                _ => filler.step(program, body, value, &mut known)?,
            }
        }
        let operand = |index: usize| body.operands(body[block].terminator).get(index).copied();
        match (body.exit(block), operand(0).and_then(|it| known.get(&it))) {
            (Op::Goto | Op::Try(_), _) => {}
            (Op::If(condition), Some(Known::Cache)) if body.constant(operand(1)?) == Some(Constant::Null) => {
                edge = usize::from(condition == Condition::Ne);
            }
            (Op::Return, None) if method.is_class_initializer() => return Some(filler),
            (Op::Return, Some(&Known::Map(map))) => {
                filler.maps[map].source = Some(Item::Method(method));
                return Some(filler);
            }
            _ => return None,
        }
        block = body[block].edges[edge].target;
    }
    None
}

impl Filler {
    /// `None` for an instruction that no compiler puts in a filler.
    fn step(
        &mut self,
        program: &Program,
        body: &Body,
        value: Value,
        known: &mut HashMap<Value, Known>,
    ) -> Option<()> {
        let operand = |index: usize| known.get(body.operands(value).get(index)?).copied();
        let has_cache = !self.method.is_class_initializer();
        let is_own = |field: FieldRef| {
            let prefixes = if has_cache { &[METHOD_PREFIX][..] } else { &FIELD_PREFIXES };
            field.owner == body.method.owner && prefixes.iter().any(|it| field.name.bytes().starts_with(it))
        };
        let result = match (body[value].op, operand(0)) {
            (Op::Invoke(Invoke::Static, _, method), _) if method.name.bytes() == b"values" => {
                let info = &program.universe.get(method.owner)?.info;
                info.superclass.is_some_and(is_enum_root).then_some(Known::Values(method.owner))?
            }
            (Op::ArrayLength, Some(values @ Known::Values(_))) => values,
            (Op::NewArray(_), Some(Known::Values(enumeration))) => {
                self.maps.push(Map {
                    source: None,
                    enumeration,
                    cases: Vec::new(),
                    ordinals: None,
                    sites: 0,
                });
                Known::Map(self.maps.len() - 1)
            }
            (Op::GetStatic(field), _) if is_own(field) && has_cache => Known::Cache,
            (Op::GetStatic(field), _) if is_own(field) => {
                let source = Some(Item::Field(field.id()?));
                Known::Map(self.maps.iter().rposition(|map| map.source == source)?)
            }
            (Op::PutStatic(field), Some(Known::Map(map))) if is_own(field) => self.maps[map]
                .source
                .replace(Item::Field(field.id()?))
                .is_none()
                .then_some(Known::Map(map))?,
            (Op::GetStatic(field), _) if field.declaration?.access.contains(Access::ENUM) => {
                let is_platform = program.universe.get(field.owner)?.info.origin == Origin::Library;
                if !is_platform && self.initializes.iter().all(|other| other.owner != field.owner) {
                    self.initializes.push(field);
                }
                Known::Constant(field)
            }
            (Op::Invoke(_, _, method), Some(constant @ Known::Constant(_))) if is_ordinal(method) => constant,
            (Op::ArrayStore(Element::Int), Some(Known::Map(map))) => {
                let Known::Constant(constant) = operand(1)? else { return None };
                self.maps[map].cases.push((constant, int_constant(body, body.operands(value)[2])?));
                (constant.owner == self.maps[map].enumeration).then_some(Known::Map(map))?
            }
            _ => return None,
        };
        self.instructions.extend(match result {
            Known::Values(ty) => Some((value, ty)),
            Known::Constant(field) => Some((value, field.owner)),
            Known::Map(map) => Some((value, self.maps[map].enumeration)),
            Known::Cache => None,
        });
        known.insert(value, result);
        Some(())
    }
}

pub(super) fn is_ordinal(method: MethodRef) -> bool {
    method.name.bytes() == b"ordinal" && *method.proto.descriptor == *b"()I"
}

pub(super) fn number_cases(program: &Program, fillers: &mut [Filler]) {
    let mut by_enum: HashMap<Type, HashMap<FieldId, i32>> = HashMap::new();
    let is_hidden = |source: Item| {
        let usage = match source {
            Item::Field(field) => program.reached.field_usage(field),
            Item::Method(method) => program.reached.method_usage(method),
            Item::Class(_) => Usage::empty(),
        };
        program.pins.is_free(source) && !usage.contains(Usage::HANDLE)
    };
    for filler in fillers {
        // With no constant to read, nothing would initialize the enum.
        let is_initialized = |map: &Map| !map.cases.is_empty();
        if !filler.maps.iter().all(is_initialized) {
            continue;
        }
        for map in filler.maps.iter_mut().filter(|map| map.source.is_some_and(is_hidden)) {
            let known = by_enum.entry(map.enumeration).or_insert_with(|| ordinals(program, map.enumeration));
            let pairs: Option<HashMap<i32, i32>> =
                map.cases.iter().map(|&(field, case)| Some((*known.get(&field.id()?)?, case))).collect();
            let inverse =
                |pairs: HashMap<i32, i32>| pairs.into_iter().map(|(ordinal, case)| (case, ordinal)).collect();
            map.ordinals = pairs
                .map(inverse)
                .filter(|it: &HashMap<_, _>| it.len() == map.cases.len() && !it.contains_key(&0));
        }
    }
}

/// Of the final fields in which the enum's initializer stores a new object.
fn ordinals(program: &Program, enumeration: Type) -> HashMap<FieldId, i32> {
    let initializer = program.universe.get(enumeration).and_then(|class| class.initializer());
    let Some(body) = initializer.and_then(|it| program.bodies.get(it.reference)) else {
        return HashMap::new();
    };
    let (mut objects, mut fields) = (HashMap::new(), HashMap::new());
    for value in body.instructions() {
        match (body[value].op, body.operands(value)) {
            (Op::Invoke(_, _, method), &[object, _, ordinal, ..]) if passes_ordinal(program, method) => {
                objects.insert(object, int_constant(body, ordinal));
            }
            (Op::PutStatic(field), [object])
                if field.declaration.is_some_and(|it| it.access.contains(Access::FINAL)) =>
            {
                let ordinal = objects.get(object).copied().flatten();
                fields.entry(field.id()).and_modify(|twice| *twice = None).or_insert(ordinal);
            }
            _ => {}
        }
    }
    fields.into_iter().filter_map(|(field, ordinal)| field.zip(ordinal)).collect()
}

/// Whether it is a constructor whose second argument reaches `Enum`'s.
fn passes_ordinal(program: &Program, constructor: MethodRef) -> bool {
    let next = |&constructor: &MethodRef| {
        let body = program.bodies.get(constructor).filter(|_| constructor.is_constructor())?;
        let &[this, _, ordinal, ..] = &body[Block::ENTRY].params[..] else { return None };
        let mut calls = body.instructions().filter(|&value| {
            callee(body, value).is_some_and(MethodRef::is_constructor) && body.operands(value)[0] == this
        });
        let only = calls.next().filter(|_| calls.next().is_none())?;
        callee(body, only).filter(|_| body.operands(only).get(2) == Some(&ordinal))
    };
    std::iter::successors(Some(constructor), next)
        .take(CHAIN_LIMIT)
        .any(|method| method.is_constructor() && is_enum_root(method.owner))
}
