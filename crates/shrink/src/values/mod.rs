//! What every field, argument and result of the whole program can hold: one constant, anything but null, or anything.
//!
//! Each is a node. Stores, calls and returns make edges, and facts flow along those from "no value yet" upwards.
//! Order within a method does not count, except in telling whether a field's first zero can be seen.

mod first_values;

use cortado_ir::{Block, Body, Constant, Op, Value};
use cortado_model::{FieldId, FieldRef, Kind, MethodRef, Shape, Type};
use cortado_program::{Item, Usage};
use hashbrown::{HashMap, HashSet};
use rayon::prelude::*;

use crate::Program;
use crate::effects::Effects;
use crate::families::Families;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fact {
    NoValue,
    Constant(Constant),
    NonNull,
    Anything,
}

impl Fact {
    pub fn is_non_null(self) -> bool {
        matches!(self, Self::NonNull | Self::Constant(Constant::String(_)))
    }

    fn join(self, other: Self) -> Self {
        match (self, other) {
            (Self::NoValue, fact) | (fact, Self::NoValue) => fact,
            _ if self == other => self,
            _ if self.is_non_null() && other.is_non_null() => Self::NonNull,
            _ => Self::Anything,
        }
    }
}

#[derive(Clone, Copy)]
enum Source {
    Fact(Fact),
    Node(u32),
}

pub(crate) struct Values {
    families: Families,
    /// By family: the node of its result, which those of its parameters follow.
    first_nodes: Vec<u32>,
    fields: HashMap<FieldId, u32>,
    facts: Vec<Fact>,
    /// The classes of the output of which no object can exist.
    unmade: HashSet<Type>,
}

impl Values {
    pub fn compute(program: &Program, effects: &Effects) -> Self {
        let (families, unmade) = (Families::find(program), find_unmade(program));
        let mut values =
            Self { families, first_nodes: Vec::new(), fields: HashMap::new(), facts: Vec::new(), unmade };
        let narrow_types = values.make_nodes(program, effects);
        let edges_of = |body: &Body| values.edges_of(program, body);
        let edges: Vec<(Source, u32)> = program.bodies.all.par_iter().flat_map_iter(edges_of).collect();
        values.solve(&edges, &narrow_types);
        values
    }

    /// Returns each node's type, where the JVM narrows what goes into it.
    fn make_nodes(&mut self, program: &Program, effects: &Effects) -> Vec<Option<Type>> {
        let mut narrow_types = Vec::new();
        for family in &self.families.all {
            self.first_nodes.push(narrow_types.len() as u32);
            if !family.is_open {
                let proto = family.members[0].proto;
                narrow_types.push(Some(proto.result));
                narrow_types.extend(proto.parameters.iter().map(|_| None));
            }
        }
        self.facts = vec![Fact::NoValue; narrow_types.len()];
        let first_values = |&ty: &Type| first_values::of_fields(program, effects, ty);
        for (field, first) in program.classes.par_iter().flat_map_iter(first_values).collect::<Vec<_>>() {
            if program.pins.is_free(Item::Field(field))
                && !program.reached.field_usage(field).contains(Usage::HANDLE)
            {
                self.fields.insert(field, self.facts.len() as u32);
                self.facts.push(first.map_or(Fact::NoValue, Fact::Constant));
                narrow_types.push(Some(field.ty));
            }
        }
        narrow_types
    }

    fn edges_of(&self, program: &Program, body: &Body) -> Vec<(Source, u32)> {
        let mut edges = Vec::new();
        let own = self.first_node(program, body.method);
        for &block in &body.layout {
            for &user in body[block].instructions.iter().chain([&body[block].terminator]) {
                let (first, count) = match body[user].op {
                    Op::PutField(field) | Op::PutStatic(field) => (self.field_node(field), 1),
                    Op::Invoke(_, _, call) if !call.proto.parameters.is_empty() => {
                        (self.first_node(program, call).map(|result| result + 1), call.proto.parameters.len())
                    }
                    Op::Return => (own, body.operands(user).len()),
                    _ => continue,
                };
                let (Some(first), operands) = (first, body.operands(user)) else { continue };
                let sources =
                    operands[operands.len() - count..].iter().map(|&it| self.source(program, body, own, it));
                edges.extend(sources.zip(first..));
            }
        }
        edges
    }

    fn solve(&mut self, edges: &[(Source, u32)], narrow_types: &[Option<Type>]) {
        let mut links: Vec<(u32, u32)> = Vec::new();
        let mut pending: Vec<(Fact, u32)> = Vec::new();
        for &(source, target) in edges {
            match source {
                Source::Fact(fact) => pending.push((fact, target)),
                Source::Node(node) => {
                    links.push((node, target));
                    pending.push((self.facts[node as usize], target));
                }
            }
        }
        links.sort_unstable();
        while let Some((fact, node)) = pending.pop() {
            let is_narrowed = matches!((fact, narrow_types[node as usize]), (Fact::Constant(it), Some(ty)) if !fits(it, ty));
            let joined = self.facts[node as usize].join(if is_narrowed { Fact::Anything } else { fact });
            if std::mem::replace(&mut self.facts[node as usize], joined) != joined {
                let targets = links[links.partition_point(|link| link.0 < node)..].iter();
                pending.extend(targets.take_while(|link| link.0 == node).map(|link| (joined, link.1)));
            }
        }
    }

    /// For [`Values::of`].
    #[inline]
    pub fn first_node(&self, program: &Program, call: MethodRef) -> Option<u32> {
        Some(self.first_nodes[self.families.closed(program, call)?])
    }

    fn field_node(&self, field: FieldRef) -> Option<u32> {
        self.fields.get(&field.id()?).copied()
    }

    fn source(&self, program: &Program, body: &Body, own: Option<u32>, value: Value) -> Source {
        let node = match body[value].op {
            Op::Const(constant) => return Source::Fact(Fact::Constant(constant)),
            Op::New(_) | Op::NewArray(_) | Op::ClassConstant(_) => return Source::Fact(Fact::NonNull),
            Op::Param(_) if body.receiver() == Some(value) => return Source::Fact(Fact::NonNull),
            Op::CheckCast(ty) | Op::Param(Some(ty)) if self.is_unmade(ty) => return Source::Fact(NULL),
            Op::GetField(field) | Op::GetStatic(field) if self.is_unmade(field.ty) => {
                return Source::Fact(NULL);
            }
            Op::Invoke(_, _, call) if self.is_unmade(call.proto.result) => return Source::Fact(NULL),
            Op::InstanceOf(ty) if self.is_unmade(ty) => {
                return Source::Fact(Fact::Constant(Constant::Int(0)));
            }
            Op::Materialize | Op::CheckCast(_) => {
                return match self.source(program, body, own, body.operands(value)[0]) {
                    // Another constant would not have the cast's type.
                    Source::Fact(Fact::Constant(Constant::String(_))) => Source::Fact(Fact::NonNull),
                    source => source,
                };
            }
            Op::Param(_) if body[value].block == Block::ENTRY => {
                let index = body[Block::ENTRY].params.iter().position(|&param| param == value);
                own.zip(index).map(|(own, index)| own + index as u32 + u32::from(body.is_static()))
            }
            Op::GetField(field) | Op::GetStatic(field) => self.field_node(field),
            Op::Invoke(_, _, call) => self.first_node(program, call),
            _ => None,
        };
        node.map_or(Source::Fact(Fact::Anything), Source::Node)
    }

    /// `own` is the [`Values::first_node`] of the body's method.
    #[inline]
    pub fn of(&self, program: &Program, body: &Body, own: Option<u32>, value: Value) -> Fact {
        match self.source(program, body, own, value) {
            Source::Fact(fact) => fact,
            Source::Node(node) => self.facts[node as usize],
        }
    }

    pub fn of_field(&self, field: FieldRef) -> Fact {
        self.field_node(field).map_or(Fact::Anything, |node| self.facts[node as usize])
    }

    #[inline]
    pub fn is_unmade(&self, ty: Type) -> bool {
        ty.shape == Shape::Class && self.unmade.contains(&ty)
    }
}

const NULL: Fact = Fact::Constant(Constant::Null);

/// Whether a field or result of this type holds the constant unchanged (JVMS 6.5, `putfield` and `ireturn`).
pub(crate) fn fits(constant: Constant, ty: Type) -> bool {
    match (constant, ty.name()) {
        _ if constant.kind() != ty.kind => false,
        (Constant::Int(value), b"Z") => matches!(value, 0 | 1),
        (Constant::Int(value), b"B") => i8::try_from(value).is_ok(),
        (Constant::Int(value), b"C") => u16::try_from(value).is_ok(),
        (Constant::Int(value), b"S") => i16::try_from(value).is_ok(),
        (Constant::String(_), _) => ty == Type::string() || ty == Type::object(),
        _ => ty.kind != Kind::Void,
    }
}

/// Outside code may make an object of a class that is pinned, whatever the rules say of its constructors.
fn find_unmade(program: &Program) -> HashSet<Type> {
    let has_none = |&ty: &Type| program.reached.instances(ty).is_empty();
    let mut unmade: HashSet<Type> = program.classes.iter().copied().filter(has_none).collect();
    let pinned = program.pins.log().iter().map(|(item, ..)| item.class());
    for class in pinned.collect::<HashSet<Type>>() {
        if program.reached.instances(class).is_empty() {
            program.universe.supertypes(class).iter().for_each(|class| _ = unmade.remove(&class.info.ty));
        }
    }
    unmade
}
