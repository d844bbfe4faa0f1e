//! What each definition may be read as. A constant suits several kinds, and a merge those that all its arguments
//! suit. The search starts from "anything", so it finds the most that ART's verifier would allow.

use cortado_ir::Catch;
use cortado_model::{Answer, ClassInfo, Classes, Kind, Shape, Type};

use super::Reader;
use super::flow::Flow;
use super::names::{Def, Names, Origin};

/// How many supertypes of one class are looked at.
const WALK_LIMIT: usize = 200;

bitflags::bitflags! {
    /// The first five are in the order of [`Kind`].
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub(super) struct Kinds: u8 {
        const INT = 1;
        const LONG = 2;
        const FLOAT = 4;
        const DOUBLE = 8;
        const REFERENCE = 16;
        const UPPER_HALF = 32;
        /// An object whose constructor has not run.
        const FRESH = 64;
    }
}

impl Kinds {
    pub const NARROW: Self = Self::INT.union(Self::FLOAT);
    pub const WIDE: Self = Self::LONG.union(Self::DOUBLE);
    pub const ANY_OBJECT: Self = Self::REFERENCE.union(Self::FRESH);

    #[inline]
    pub fn of(kind: Kind) -> Self {
        Self::from_bits_retain(1 << kind as u8)
    }

    /// The first of them. There must be one that an instruction can read.
    pub fn first(self) -> Kind {
        let numbers = [Kind::Int, Kind::Long, Kind::Float, Kind::Double];
        numbers.into_iter().find(|&kind| self.contains(Self::of(kind))).unwrap_or(Kind::Reference)
    }

    pub fn describe(self) -> &'static str {
        match self {
            Self::INT => "an int",
            Self::LONG => "a long",
            Self::FLOAT => "a float",
            Self::DOUBLE => "a double",
            Self::WIDE => "a number of 64 bits",
            Self::REFERENCE | Self::ANY_OBJECT => "a reference",
            Self::UPPER_HALF => "the second half of a pair",
            Self::FRESH => "an uninitialized object",
            _ if self.is_empty() => "no value of one kind on every path",
            _ => "a number of 32 bits",
        }
    }
}

/// The type of a reference that may be other than null.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Reference {
    /// What a JVM's verifier will know.
    pub declared: Type,
    /// What ART's knows. A use that needs more than the declared type gets a cast.
    pub proved: Type,
    /// Whether ART may know more still, from classes that we lack.
    pub is_vague: bool,
}

impl Reference {
    fn of(ty: Type) -> Self {
        Self { declared: ty, proved: ty, is_vague: false }
    }

    /// `None` unless it is an array. One that is not declared as such is cast first.
    pub fn element(self) -> Option<Self> {
        let proved = self.proved.element().or(self.declared.element())?;
        Some(Self { declared: self.declared.element().unwrap_or(proved), proved, ..self })
    }

    fn join(self, other: Self, classes: &dyn Classes) -> Self {
        if self == other {
            return self;
        }
        let (proved, is_lost) = join(self.proved, other.proved, classes);
        let (mut declared, _) = join(self.declared, other.declared, classes);
        // To compare a class with the frame's, a JVM loads it, which the program itself may never do.
        let may_not_load = |ty: Type| ty != declared && !is_complete(ty.base(), classes);
        if (may_not_load(self.declared) || may_not_load(other.declared))
            && is_complete(declared.base(), classes)
        {
            declared = declared.map_base(&|_| Type::object());
        }
        Self { declared, proved, is_vague: self.is_vague || other.is_vague || is_lost }
    }
}

/// With whether a missing class made it wider than it is.
fn join(a: Type, b: Type, classes: &dyn Classes) -> (Type, bool) {
    if let Some(joined) = classes.join(a, b) {
        return (joined, false);
    }
    (a.map_base(&|_| Type::object()), true)
}

/// Whether we have the class and all its supertypes.
fn is_complete(ty: Type, classes: &dyn Classes) -> bool {
    let mut pending = Vec::from_iter((ty.shape == Shape::Class).then_some(ty));
    for _ in 0..WALK_LIMIT {
        let Some(next) = pending.pop() else { return true };
        let Some(class) = classes.class(next) else { return false };
        pending.extend(class.supertypes());
    }
    false
}

/// Whether verifiers accept `actual` where `needed` is due. They let any class pass for an interface.
pub(super) fn is_assignable(actual: Type, needed: Type, classes: &dyn Classes) -> Answer {
    match (actual.shape, needed.shape) {
        _ if actual == needed => Answer::Yes,
        (Shape::Array(actual), Shape::Array(needed)) => is_assignable(actual, needed, classes),
        (Shape::Class | Shape::Array(_), Shape::Class) if needed != Type::object() => {
            match classes.class(needed).map(ClassInfo::is_interface) {
                Some(true) => Answer::Yes,
                None if classes.is_subtype(actual, needed) != Answer::Yes => Answer::Unknown,
                _ => classes.is_subtype(actual, needed),
            }
        }
        _ => classes.is_subtype(actual, needed),
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Typing {
    pub kinds: Kinds,
    /// `None` for one that can only be null.
    pub reference: Option<Reference>,
}

impl Typing {
    pub const ANY: Self = Self::of_kinds(Kinds::all().difference(Kinds::FRESH));

    pub const fn of_kinds(kinds: Kinds) -> Self {
        Self { kinds, reference: None }
    }

    #[inline]
    pub fn of(ty: Type) -> Self {
        Self { kinds: Kinds::of(ty.kind), reference: (ty.kind == Kind::Reference).then(|| Reference::of(ty)) }
    }

    #[inline]
    pub fn of_constant(bits: i32) -> Self {
        Self::of_kinds(if bits == 0 { Kinds::NARROW | Kinds::REFERENCE } else { Kinds::NARROW })
    }

    fn join(self, other: Self, classes: &dyn Classes) -> Self {
        let kinds = self.kinds & other.kinds;
        let reference = match (self.reference, other.reference) {
            _ if !kinds.contains(Kinds::REFERENCE) => None,
            (Some(one), Some(other)) => Some(one.join(other, classes)),
            (one, other) => one.or(other),
        };
        Self { kinds, reference }
    }
}

/// Types the definitions that depend on others, as far as anything reads them.
pub(super) fn infer(reader: &mut Reader, classes: &dyn Classes) {
    let Reader { names, listing, flow, variables, .. } = reader;
    let is_open = |names: &Names, def: Def| names[def].typing == Typing::ANY;
    let steps = flow.order.iter().flat_map(|&node| &listing.steps[flow.nodes[node].steps.clone()]);
    let shown = steps.clone().flat_map(|step| variables.at(step, names)).map(|(.., def)| def);
    let read = steps.flat_map(|step| listing.sources_of(step)).flat_map(|source| [source.def, source.upper]);
    let mut pending: Vec<Def> = read.chain(shown).filter(|&def| is_open(names, def)).collect();
    if pending.is_empty() {
        return;
    }
    let mut is_read = vec![false; names.defs.len()];
    while let Some(def) = pending.pop() {
        if is_open(names, def) && !std::mem::replace(&mut is_read[def as usize], true) {
            match names[def].origin {
                Origin::Merge { node, register } => pending.extend(names.arguments_of(node, register)),
                Origin::Tested(source, _) | Origin::Element(source, _) => pending.push(source),
                _ => {}
            }
        }
    }
    pending.extend((0..names.defs.len() as Def).filter(|&def| is_read[def as usize]));
    let has_loops = flow.nodes.iter().any(|node| node.is_header);
    loop {
        let mut changed = false;
        for &def in &pending {
            let typing = derive(names, def, flow, classes);
            changed |= std::mem::replace(&mut names[def].typing, typing) != typing;
        }
        if !changed || !has_loops {
            return;
        }
    }
}

fn derive(names: &Names, def: Def, flow: &Flow, classes: &dyn Classes) -> Typing {
    match names[def].origin {
        Origin::Merge { node, register } => {
            let arguments = names.arguments_of(node, register);
            arguments.fold(names[def].typing, |known, argument| known.join(names[argument].typing, classes))
        }
        Origin::Element(array, kinds) => match names[array].typing.reference.map(Reference::element) {
            // The load from null throws, so its result suits whatever the instruction could give.
            None => Typing::of_kinds(kinds),
            Some(None) => Typing::of_kinds(Kinds::empty()),
            Some(Some(element)) if element.declared.kind != Kind::Reference => Typing::of(element.declared),
            Some(element) => Typing { kinds: Kinds::REFERENCE, reference: element },
        },
        Origin::Tested(source, ty) => {
            let narrow = |known: Reference| match is_assignable(known.proved, ty, classes) {
                Answer::Yes => known,
                Answer::No => Reference { proved: ty, ..known },
                Answer::Unknown => Reference {
                    proved: ty,
                    is_vague: known.is_vague || known.proved != known.declared,
                    ..known
                },
            };
            let Typing { kinds, reference } = names[source].typing;
            Typing { kinds, reference: reference.map(narrow) }
        }
        Origin::Exception(landing) => {
            Typing { kinds: Kinds::REFERENCE, reference: Some(caught(flow, landing as usize, classes)) }
        }
        Origin::Stated | Origin::Bits(_) | Origin::Fresh { .. } | Origin::Constructed(_) => names[def].typing,
    }
}

/// The type of the exception at a landing.
pub(super) fn caught(flow: &Flow, landing: usize, classes: &dyn Classes) -> Reference {
    let types = flow.catches.iter().filter(|row| row.1 == landing).map(|row| match row.0 {
        Catch::Class(ty) => Reference::of(ty),
        Catch::All | Catch::Nothing => Reference::of(Type::throwable()),
    });
    let joined = types.reduce(|one, other| one.join(other, classes)).expect("a handler made the landing");
    let at_least_throwable = |ty: Type| if ty == Type::object() { Type::throwable() } else { ty };
    Reference {
        declared: at_least_throwable(joined.declared),
        proved: at_least_throwable(joined.proved),
        ..joined
    }
}
