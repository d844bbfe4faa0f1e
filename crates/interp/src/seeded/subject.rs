//! The numbers, strings and types that the bodies under test mention. Random inputs would rarely take a
//! branch on `x == 1000` or on a subclass, so the seeded world draws from these.

use cortado_ir::{Body, Catch, Constant, Op};
use cortado_model::{Answer, ClassInfo, Classes, Kind, Origin, Shape, Symbol, Type};

use super::platform::{WithPlatform, java_lang};

/// Every list is in the order of first mention, so that a seed means the same in every process.
pub(crate) struct Subject<'a> {
    pub(super) classes: WithPlatform<'a>,
    pub(super) callees: &'a [Body],
    /// The class whose method runs.
    pub(super) owner: Type,
    pub(super) integers: Vec<i64>,
    pub(super) reals: Vec<f64>,
    pub(super) strings: Vec<Symbol>,
    pub(super) types: Vec<Type>,
    /// What a callee may throw.
    pub(super) exceptions: Vec<Type>,
    /// Classes that may be absent at run time.
    pub(super) optional: Vec<Type>,
}

fn note<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.contains(&item) {
        list.push(item);
    }
}

impl<'a> Subject<'a> {
    pub(crate) fn of(bodies: [&Body; 2], callees: &'a [Body], classes: &'a dyn Classes) -> Self {
        let method = bodies[0].method;
        let mut subject = Self {
            classes: WithPlatform(classes),
            callees,
            owner: method.owner,
            integers: vec![0],
            reals: vec![0.0],
            strings: vec!["".into()],
            types: vec![Type::object(), Type::string(), method.owner],
            exceptions: vec![java_lang("RuntimeException"), java_lang("Error")],
            optional: Vec::new(),
        };
        method.proto.parameters.iter().for_each(|&ty| subject.note_type(ty));
        bodies.into_iter().chain(callees).for_each(|body| subject.note_body(body));
        subject.optional = subject.types.iter().copied().filter(|&ty| subject.is_optional(ty)).collect();
        subject
    }

    fn note_body(&mut self, body: &Body) {
        for &block in &body.layout {
            body[block].instructions.iter().for_each(|&value| self.note_op(body[value].op));
            body.for_each_use(block, |used| {
                body.constant(used).into_iter().for_each(|c| self.note_constant(c))
            });
            if let Op::Switch(keys) = body.exit(block) {
                body[keys].iter().for_each(|&key| self.note_constant(Constant::Int(key)));
            }
            for edge in &body[block].edges {
                if let Catch::Class(ty) = edge.catch {
                    note(&mut self.exceptions, ty);
                    self.note_type(ty);
                }
            }
        }
    }

    fn note_constant(&mut self, constant: Constant) {
        match constant {
            Constant::Int(number) => note(&mut self.integers, number.into()),
            Constant::Long(number) => note(&mut self.integers, number),
            Constant::Float(bits) => note(&mut self.reals, f32::from_bits(bits).into()),
            Constant::Double(bits) => note(&mut self.reals, f64::from_bits(bits)),
            Constant::String(text) => note(&mut self.strings, text),
            Constant::Null => {}
        }
    }

    fn note_op(&mut self, op: Op) {
        match op {
            Op::ClassConstant(ty)
            | Op::New(ty)
            | Op::Initialize(ty)
            | Op::NewArray(ty)
            | Op::CheckCast(ty)
            | Op::InstanceOf(ty) => {
                self.note_type(ty);
            }
            Op::GetField(field) | Op::PutField(field) | Op::GetStatic(field) | Op::PutStatic(field) => {
                self.note_type(field.owner);
                self.note_type(field.ty);
            }
            Op::Invoke(_, _, method) => {
                self.note_type(method.owner);
                self.note_type(method.proto.result);
            }
            _ => {}
        }
    }

    fn note_type(&mut self, ty: Type) {
        for ty in std::iter::successors(Some(ty), |ty| ty.element()).filter(|ty| ty.kind == Kind::Reference) {
            note(&mut self.types, ty);
        }
    }

    fn is_optional(&self, ty: Type) -> bool {
        ty.shape == Shape::Class
            && !ty.name().starts_with(b"java/")
            && self.class(ty).is_none_or(|class| class.origin == Origin::ClassPath)
            && !self.extends(self.owner, ty)
    }

    pub(super) fn class(&self, ty: Type) -> Option<&ClassInfo> {
        self.classes.class(ty)
    }

    /// Whether the classes prove `sub` a subtype of `sup`.
    pub(super) fn extends(&self, sub: Type, sup: Type) -> bool {
        self.classes.is_subtype(sub, sup) == Answer::Yes
    }
}
