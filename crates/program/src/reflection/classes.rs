//! The classes that a `Class` object may be, and those of which an object may be an instance.

use cortado_ir::Op;
use cortado_ir::low::{Base, Location, Low, Scalar};
use cortado_model::{Primitive, Type};

use super::apis::Api;
use super::flow::{Source, Tracer, Use, holds_primitive_class};
use super::nodes::{Call, Node};
use super::texts::Text;
use crate::{Class, Universe};

/// All but the first two grow with the analysis.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Range {
    /// An array class counts as the class under its dimensions.
    Exact(Type),
    /// The program's subtypes of a type whose names, with slashes, match.
    Named(Text, Type),
    /// The instantiated subtypes.
    Instances(Type),
    /// The subtypes that were reached.
    Reached(Type),
    /// Those whose `Class` objects the program may hold where they cannot be traced.
    Obtainable,
    /// Those that rules keep.
    Kept,
    /// Those in which reflection has looked members up.
    Examined,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct ClassSet {
    pub range: Range,
    pub has_supertypes: bool,
}

impl From<Range> for ClassSet {
    fn from(range: Range) -> Self {
        Self { range, has_supertypes: false }
    }
}

impl ClassSet {
    pub fn exact(ty: Type) -> Self {
        Range::Exact(ty.base()).into()
    }

    /// All the program's subtypes, reached or not.
    pub fn subtypes(bound: Type) -> Self {
        Range::Named(Text::unknown(), bound).into()
    }

    /// `name` has dots or slashes. `None` if no class can have it.
    pub fn named(name: Text, bound: Type) -> Option<Self> {
        match name.replacing(b'.', b'/') {
            Text::Exact(name) => Type::named(name.bytes()).map(Self::exact),
            // The name of an array class.
            pattern if pattern.prefix().starts_with(b"[") => Some(Self::subtypes(Type::object())),
            pattern => Some(Range::Named(pattern, bound).into()),
        }
    }

    pub fn instances(ty: Type) -> Self {
        if ty.element().is_some() { Range::Reached(ty.base()) } else { Range::Instances(ty) }.into()
    }

    pub fn with_supertypes(self) -> Self {
        Self { has_supertypes: true, ..self }
    }

    /// Whether it is one class, or lies within one of the program's types.
    pub fn is_narrow(self, universe: &Universe) -> bool {
        match self.range {
            Range::Exact(_) => true,
            Range::Instances(bound) => universe.get(bound).is_some_and(Class::is_program),
            _ => false,
        }
    }

    pub fn is_exact(self) -> bool {
        matches!(self.range, Range::Exact(_))
    }
}

impl<'a> Tracer<'a> {
    pub fn classes(&mut self, node: Option<Node<'a>>) -> Vec<ClassSet> {
        let sources = self.sources(node);
        self.classes_from(sources)
    }

    /// Those in an array of classes.
    pub fn listed_classes(&mut self, array: Option<Node<'a>>) -> Vec<ClassSet> {
        let mut sources = Vec::new();
        self.add_contents(array, &mut sources);
        self.classes_from(sources)
    }

    pub fn classes_from(&mut self, sources: Vec<Source<'a>>) -> Vec<ClassSet> {
        let mut sets = Vec::new();
        for source in sources {
            let known = match source {
                Source::Made(node) => match node.op() {
                    Op::ClassConstant(ty) => Some(vec![ClassSet::exact(ty)]),
                    // One primitive type stands for all, since none has members.
                    Op::GetStatic(field) if holds_primitive_class(field) => {
                        Some(vec![ClassSet::exact(Type::primitive(Primitive::Void))])
                    }
                    // `getClass`, in a native executable.
                    Op::Low(Low::Load(Location {
                        base: Base::Object,
                        scalar: Scalar::StaticReference,
                        ..
                    })) => self.evaluating(node, |tracer| tracer.instances(node.operand(0))),
                    _ => None,
                },
                // Around a loop it gives only the supertypes that it has given already.
                Source::Library(call)
                    if call.api == Some(Api::Supertypes)
                        && self.pending.last() == Some(&call.node.place()) =>
                {
                    Some(Vec::new())
                }
                Source::Library(call) => {
                    self.evaluating(call.node, |tracer| tracer.result_classes(call)).flatten()
                }
                Source::Unknown | Source::Text(_) => None,
            };
            sets.extend(known.unwrap_or_else(|| vec![Range::Obtainable.into()]));
        }
        super::distinct(sets)
    }

    /// `None` for a method whose result is not modelled.
    pub fn result_classes(&mut self, call: Call<'a>) -> Option<Vec<ClassSet>> {
        let receiver = call.operand(0);
        Some(match call.api? {
            Api::FindClass => self.found_classes(call),
            Api::GetClass if call.name() == b"getClass" => self.instances(receiver),
            Api::GetClass => self.instances(receiver).into_iter().map(ClassSet::with_supertypes).collect(),
            Api::Supertypes => self.classes(receiver).into_iter().map(ClassSet::with_supertypes).collect(),
            Api::SameClass => self.classes(receiver),
            _ => return None,
        })
    }

    /// The classes of the objects that a value may be.
    pub fn instances(&mut self, node: Option<Node<'a>>) -> Vec<ClassSet> {
        let declared = node.map_or(Type::object(), Node::static_type);
        if self.is_program(declared) || node.is_some_and(|node| node.body.receiver() == Some(node.value)) {
            return vec![ClassSet::instances(declared)];
        }
        let sources = self.sources_within(node, |tracer, ty| tracer.is_program(ty.base()));
        let set = |source: Source| {
            let ty = match source {
                Source::Text(_) => return ClassSet::exact(Type::string()),
                Source::Made(made) => match made.op() {
                    Op::New(ty) => return ClassSet::exact(ty),
                    _ => made.static_type(),
                },
                Source::Library(call) => call.method.proto.result,
                Source::Unknown => declared,
            };
            ClassSet::instances(if self.is_subtype(ty, declared) { ty } else { declared })
        };
        super::distinct(sources.into_iter().map(set))
    }

    fn found_classes(&mut self, call: Call<'a>) -> Vec<ClassSet> {
        let names = self.texts(call.operand_of(Type::string()));
        if self.index.is_bounded(call.node.body.method) {
            let set = |name: Text| {
                if name.is_exact() { ClassSet::named(name, Type::object()) } else { Some(Range::Kept.into()) }
            };
            return super::distinct(names.into_iter().filter_map(set));
        }
        let bounds = if names.iter().all(|name| name.is_exact()) { None } else { self.bounds(call) };
        let bounds = bounds.unwrap_or_else(|| vec![Type::object()]);
        super::distinct(
            names
                .iter()
                .flat_map(|&name| bounds.iter().filter_map(move |&bound| ClassSet::named(name, bound))),
        )
    }

    /// The types to which a class that was found, or its new instances, are cast before any other use.
    fn bounds(&mut self, call: Call<'a>) -> Option<Vec<Type>> {
        if !call.is_direct() {
            return None;
        }
        let (mut bounds, mut instances, mut is_open) = (Vec::new(), Vec::new(), false);
        self.afresh().follow(call.node, &mut |tracer, usage| {
            match usage {
                Use::Argument(user, 0) => match user.name() {
                    b"asSubclass" => is_open |= !tracer.add_exact(user.node.operand(1), &mut bounds),
                    b"newInstance" if user.api.is_some() => instances.push(user.node),
                    b"getConstructor"
                    | b"getDeclaredConstructor"
                    | b"getConstructors"
                    | b"getDeclaredConstructors" => {
                        return Some(user.node);
                    }
                    b"setAccessible" | b"getName" | b"getSimpleName" | b"getModifiers"
                    | b"getParameterCount" => {}
                    _ => is_open = true,
                },
                Use::Argument(user, _) => is_open |= !matches!(user.name(), b"isAssignableFrom" | b"append"),
                Use::Operand(user, _) => match user.op() {
                    Op::CheckCast(_) | Op::ArrayLoad(_) => return Some(user),
                    Op::If(_) | Op::Test(_) | Op::ArrayLength | Op::InvokeDynamic(_) => {}
                    _ => is_open = true,
                },
                Use::Escape | Use::Dropped => is_open = true,
            }
            None
        });
        for instance in instances {
            is_open |= !self.add_casts(instance, &mut bounds);
        }
        (!is_open && !bounds.is_empty()).then(|| super::distinct(bounds))
    }

    /// Adds the types to which an object is cast. Returns whether it has no other use.
    pub fn add_casts(&mut self, object: Node<'a>, bounds: &mut Vec<Type>) -> bool {
        let (mut is_bounded, count) = (true, bounds.len());
        self.follow(object, &mut |tracer, usage| {
            match usage {
                Use::Operand(user, _) => match user.op() {
                    Op::CheckCast(ty) => bounds.push(ty),
                    Op::If(_) | Op::Test(_) | Op::InstanceOf(_) => {}
                    _ => is_bounded = false,
                },
                Use::Argument(user, _) if user.is_cast() => {
                    if !tracer.add_exact(user.node.operand(0), bounds) {
                        return Some(user.node);
                    }
                }
                Use::Argument(user, _) => is_bounded &= matches!(user.name(), b"getClass" | b"isInstance"),
                Use::Escape | Use::Dropped => is_bounded = false,
            }
            None
        });
        is_bounded && bounds.len() > count
    }

    /// Adds the classes that a value may be, if they are all constants.
    fn add_exact(&mut self, class: Option<Node<'a>>, found: &mut Vec<Type>) -> bool {
        let constant = |set: ClassSet| match set.range {
            Range::Exact(ty) if !set.has_supertypes => Some(ty),
            _ => None,
        };
        let constants: Option<Vec<Type>> = self.classes(class).into_iter().map(constant).collect();
        constants.map(|constants| found.extend(constants)).is_some()
    }
}
