//! Follows a reference back through one body, to where it came in.

use cortado_ir::{Block, Body, Constant, Op, StaticType, Value};
use cortado_model::{FieldRef, Kind, MethodRef, Type};
use hashbrown::HashMap;

use crate::ClosedWorld;

/// How many merges one search goes through.
const MERGE_LIMIT: usize = 12;

/// Where references pass from one method to another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Place {
    Parameter(MethodRef, u8),
    Result(MethodRef),
    /// These two are of all the calls that name the method and may run several.
    Argument(MethodRef, u8),
    Outcome(MethodRef),
    Field(FieldRef),
    /// Of the arrays that are declared with this type.
    Element(Type),
}

#[derive(Clone, Copy)]
pub(crate) enum Source {
    Class(Type),
    Place(Place),
    /// The result of this call, which may run several methods.
    Call(Value, MethodRef),
    Unknown,
}

impl Place {
    /// `None` for arrays of `Object`, in which every collection keeps its elements.
    pub fn element_of(body: &Body, array: Value) -> Option<Self> {
        let StaticType::Of(ty) = body.static_type(array) else { return None };
        (ty.element()? != Type::object()).then_some(Self::Element(ty))
    }
}

/// The references that each parameter of a body's blocks is given, and how often.
pub(crate) struct Merges(HashMap<Value, Vec<(Value, f32)>>);

impl Merges {
    pub fn of(body: &Body, frequency: impl Fn(Block, usize) -> f32) -> Self {
        let mut arguments: HashMap<Value, Vec<(Value, f32)>> = HashMap::new();
        for &block in &body.layout {
            for (index, edge) in body[block].edges.iter().enumerate() {
                for (&param, &argument) in body.edge_params(edge).iter().zip(&body[edge.arguments]) {
                    if body[param].kind == Kind::Reference {
                        arguments.entry(param).or_default().push((argument, frequency(block, index)));
                    }
                }
            }
        }
        Self(arguments)
    }

    /// Calls `found` with each source of `value`, the last cast that it passes, and its share.
    pub fn trace(
        &self,
        world: &ClosedWorld,
        body: &Body,
        value: Value,
        mut found: impl FnMut(Source, Option<Type>, f32),
    ) {
        let (mut next, mut pending, mut seen) = (Some((value, None, 1.0)), Vec::new(), Vec::new());
        while let Some((value, filter, share)) = next.take().or_else(|| pending.pop()) {
            let value = body.resolve(value);
            let source = match (body[value].op, body.operands(value)) {
                (Op::Const(Constant::Null), _) => continue,
                (Op::Const(_), _) => Source::Class(Type::string()),
                (Op::ClassConstant(_), _) => Source::Class(Type::class()),
                (Op::New(ty) | Op::NewArray(ty), _) => Source::Class(ty),
                (op @ (Op::CheckCast(_) | Op::Copy), &[operand]) => {
                    let cast = if let Op::CheckCast(ty) = op { Some(ty) } else { None };
                    next = Some((operand, filter.or(cast), share));
                    continue;
                }
                (Op::Select(_), &[_, a, b]) if pending.len() < MERGE_LIMIT && !seen.contains(&value) => {
                    seen.push(value);
                    pending.extend([a, b].map(|arm| (arm, filter, share / 2.0)));
                    continue;
                }
                (Op::GetField(field) | Op::GetStatic(field), _) => Source::Place(Place::Field(field)),
                (Op::ArrayLoad(_), &[array, _]) => {
                    Place::element_of(body, array).map_or(Source::Unknown, Source::Place)
                }
                (Op::Invoke(_, _, method), _) => match world.only_target(body, value) {
                    Some(target) => Source::Place(Place::Result(target)),
                    None => Source::Call(value, method),
                },
                (Op::Param(_), _) if body[value].block == Block::ENTRY => {
                    let index = body[Block::ENTRY].params.iter().position(|&param| param == value);
                    Source::Place(Place::Parameter(body.method, index.unwrap_or(0) as u8))
                }
                (Op::Param(_), _) if seen.contains(&value) => continue,
                (Op::Param(_), _)
                    if let Some(arguments) = self.0.get(&value).filter(|_| seen.len() < MERGE_LIMIT) =>
                {
                    seen.push(value);
                    let total = arguments.iter().map(|it| it.1).sum::<f32>().max(f32::MIN_POSITIVE);
                    pending.extend(arguments.iter().map(|&(it, often)| (it, filter, share * often / total)));
                    continue;
                }
                _ => Source::Unknown,
            };
            found(source, filter, share);
        }
    }
}
