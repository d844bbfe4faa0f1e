//! Names and types with wildcards. They are compared as class files spell them: modified UTF-8, with slashes.
//!
//! The wildcards of one option are numbered, so that `<n>` can stand for the text that one of them matched.
//! Where a name can be split in several ways, each wildcard takes as little as it can, from the left.

use std::ops::Range;

use cortado_model::{Primitive, Shape, Symbol, Type};

/// Matching recurses once for each wildcard.
const WILDCARD_LIMIT: usize = 256;
/// A name that refers to its own wildcards is tried with every length for each `*`.
const BACKTRACKING_LIMIT: usize = 4;

/// By wildcard, the text that it matched, or `None` if nothing refers to it. Empty if the option has no reference.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Bindings(Vec<Option<Vec<u8>>>);

impl Bindings {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn refers_to_any(&self, wildcards: &Range<usize>) -> bool {
        self.0.iter().take(wildcards.end).skip(wildcards.start).any(Option::is_some)
    }

    fn set(&mut self, wildcard: usize, write: impl FnOnce(&mut Vec<u8>)) {
        if let Some(Some(text)) = self.0.get_mut(wildcard) {
            text.clear();
            write(text);
        }
    }

    fn get(&self, wildcard: usize) -> &[u8] {
        self.0.get(wildcard).and_then(Option::as_deref).unwrap_or_default()
    }
}

/// Numbers the wildcards of one option as it is read.
#[derive(Default)]
pub(crate) struct Wildcards {
    /// By wildcard, whether it is in a negated pattern, and so has no text.
    is_negated: Vec<bool>,
    pub bindings: Bindings,
}

impl Wildcards {
    pub fn count(&self) -> usize {
        self.is_negated.len()
    }

    fn add(&mut self, is_negated: bool) -> usize {
        self.is_negated.push(is_negated);
        self.count() - 1
    }

    fn refer(&mut self, number: &str) -> Result<usize, String> {
        let index = number.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
        match index.filter(|&index| index < self.count()) {
            None => Err(format!("`<{number}>` refers to no wildcard: there are {} before it", self.count())),
            Some(index) if self.is_negated[index] => {
                Err(format!("`<{number}>` refers to a negated wildcard"))
            }
            Some(index) => {
                self.bindings.0.resize(self.bindings.0.len().max(index + 1), None);
                self.bindings.0[index] = Some(Vec::new());
                Ok(index)
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Syntax {
    /// Dots are slashes, and `*` alone is any class in any package.
    Class,
    /// Dots are slashes. Members are read so too: their names have neither.
    Package,
    File,
    /// `*` matches slashes too.
    Plain,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Piece {
    Text(Vec<u8>),
    /// `?`
    One(usize),
    /// `*`, which stays within a package, or `**`, which does not.
    Run {
        wildcard: usize,
        crosses: bool,
    },
    Reference(usize),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Outcome {
    Match,
    Mismatch,
    /// No earlier `*` need take more.
    NotInThisPackage,
    /// No earlier wildcard need take more. These two keep the time polynomial.
    Nowhere,
}

#[derive(Clone, Debug)]
pub(crate) struct Name {
    pieces: Vec<Piece>,
    /// Then what follows a wildcard depends on how much that took.
    refers_to_itself: bool,
}

impl Name {
    pub fn parse(text: &str, syntax: Syntax, is_negated: bool, all: &mut Wildcards) -> Result<Self, String> {
        let (mut pieces, mut rest, first) = (Vec::new(), text, all.count());
        let is_dotted = matches!(syntax, Syntax::Class | Syntax::Package);
        while !rest.is_empty() {
            let stars = rest.len() - rest.trim_start_matches('*').len();
            let (piece, length) = if stars > 0 {
                let crosses = stars > 1 || syntax == Syntax::Plain || syntax == Syntax::Class && text == "*";
                (Piece::Run { wildcard: all.add(is_negated), crosses }, stars)
            } else if rest.starts_with('?') {
                (Piece::One(all.add(is_negated)), 1)
            } else if is_dotted && rest.starts_with(['<', '>']) {
                let number = rest.strip_prefix('<').and_then(|rest| Some(rest.split_once('>')?.0));
                let number = number.filter(|number| number.starts_with(|c: char| c.is_ascii_digit()));
                let number = number.ok_or_else(|| format!("`{text}` is not a name"))?;
                (Piece::Reference(all.refer(number)?), number.len() + 2)
            } else {
                let end =
                    rest.find(|c| "*?".contains(c) || is_dotted && "<>".contains(c)).unwrap_or(rest.len());
                let bytes = match syntax {
                    Syntax::Class | Syntax::Package => Symbol::from(&*rest[..end].replace('.', "/")).bytes(),
                    Syntax::File | Syntax::Plain => &rest.as_bytes()[..end],
                };
                (Piece::Text(bytes.into()), end)
            };
            pieces.push(piece);
            rest = &rest[length..];
        }
        if pieces.len() > WILDCARD_LIMIT {
            return Err("this name has too many wildcards".into());
        }
        let refers_to_itself =
            pieces.iter().any(|piece| matches!(piece, &Piece::Reference(to) if to >= first));
        if refers_to_itself
            && pieces.iter().filter(|it| matches!(it, Piece::Run { .. })).count() > BACKTRACKING_LIMIT
        {
            return Err(format!(
                "a name that refers to its own wildcards may have `*` only {BACKTRACKING_LIMIT} times"
            ));
        }
        Ok(Self { pieces, refers_to_itself })
    }

    pub fn any() -> Self {
        Self { pieces: vec![Piece::Run { wildcard: 0, crosses: true }], refers_to_itself: false }
    }

    pub fn literal(text: &str) -> Self {
        Self { pieces: vec![Piece::Text(text.into())], refers_to_itself: false }
    }

    pub fn has_wildcard(&self) -> bool {
        self.pieces.iter().any(|piece| matches!(piece, Piece::One(_) | Piece::Run { .. }))
    }

    /// What all the names that it matches start with, given the wildcards before `unbound`, and whether that is all.
    pub fn prefix(&self, bindings: &Bindings, unbound: usize) -> (Vec<u8>, bool) {
        let mut prefix = Vec::new();
        for piece in &self.pieces {
            match *piece {
                Piece::Text(ref text) => prefix.extend(text),
                Piece::Reference(wildcard) if wildcard < unbound => prefix.extend(bindings.get(wildcard)),
                _ => return (prefix, false),
            }
        }
        (prefix, true)
    }

    pub fn matches(&self, name: &[u8], bindings: &mut Bindings) -> bool {
        let has_suffix = !matches!(self.pieces.last(), Some(Piece::Text(suffix)) if !name.ends_with(suffix));
        has_suffix && self.match_from(0, name, bindings) == Outcome::Match
    }

    fn match_from(&self, start: usize, mut name: &[u8], bindings: &mut Bindings) -> Outcome {
        for (index, piece) in self.pieces.iter().enumerate().skip(start) {
            let rest = match *piece {
                Piece::Text(ref text) => name.strip_prefix(&text[..]),
                Piece::Reference(wildcard) => name.strip_prefix(bindings.get(wildcard)),
                Piece::One(wildcard) => name.first().filter(|&&byte| byte != b'/').map(|_| {
                    let (character, rest) = name.split_at(character_length(name));
                    bindings.set(wildcard, |text| text.extend(character));
                    rest
                }),
                Piece::Run { wildcard, crosses } => {
                    return self.match_run(index, wildcard, crosses, name, bindings);
                }
            };
            let Some(rest) = rest else { return Outcome::Mismatch };
            name = rest;
        }
        if name.is_empty() { Outcome::Match } else { Outcome::Mismatch }
    }

    fn match_run(
        &self,
        index: usize,
        wildcard: usize,
        crosses: bool,
        name: &[u8],
        bindings: &mut Bindings,
    ) -> Outcome {
        let mut length = if crosses && index + 1 == self.pieces.len() { name.len() } else { 0 };
        loop {
            bindings.set(wildcard, |text| text.extend(&name[..length]));
            match self.match_from(index + 1, &name[length..], bindings) {
                Outcome::Match => return Outcome::Match,
                _ if self.refers_to_itself => {}
                Outcome::Mismatch => {}
                Outcome::NotInThisPackage if crosses => {}
                hopeless => return hopeless,
            }
            match name.get(length) {
                None => return Outcome::Nowhere,
                Some(b'/') if !crosses => return Outcome::NotInThisPackage,
                Some(_) => length += character_length(&name[length..]),
            }
        }
    }
}

fn character_length(text: &[u8]) -> usize {
    1 + text[1..].iter().take_while(|&&byte| byte & 0xc0 == 0x80).count()
}

/// Names, each with whether it is negated.
#[derive(Clone, Debug)]
pub(crate) struct NameList(pub Vec<(bool, Name)>);

impl NameList {
    /// The first item that matches decides. If none does, the name passes only if the last is negated.
    pub fn matches(&self, name: &[u8], bindings: &mut Bindings) -> bool {
        match self.0.iter().find(|(_, item)| item.matches(name, bindings)) {
            Some((is_negated, _)) => !is_negated,
            None => self.is_open(),
        }
    }

    /// Whether names pass that match no item.
    pub fn is_open(&self) -> bool {
        self.0.last().is_some_and(|&(is_negated, _)| is_negated)
    }

    pub fn has_reference(&self) -> bool {
        self.0.iter().flat_map(|(_, name)| &name.pieces).any(|piece| matches!(piece, Piece::Reference(_)))
    }
}

const PRIMITIVES: [(&str, Primitive); 9] = [
    ("boolean", Primitive::Boolean),
    ("char", Primitive::Char),
    ("float", Primitive::Float),
    ("double", Primitive::Double),
    ("byte", Primitive::Byte),
    ("short", Primitive::Short),
    ("int", Primitive::Int),
    ("long", Primitive::Long),
    ("void", Primitive::Void),
];

/// As a reference holds them: `int,a/B[]`.
fn spell(types: &[Type], text: &mut Vec<u8>) {
    for (index, ty) in types.iter().enumerate() {
        text.extend((index > 0).then_some(b','));
        let keyword = PRIMITIVES.iter().find(|entry| ty.base().shape == Shape::Primitive(entry.1));
        text.extend(keyword.map_or(ty.base().name(), |entry| entry.0.as_bytes()));
        std::iter::successors(ty.element(), |ty| ty.element()).for_each(|_| text.extend(b"[]"));
    }
}

fn is_spelled(types: &[Type], wanted: &[u8]) -> bool {
    let mut text = Vec::new();
    spell(types, &mut text);
    text == wanted
}

#[derive(Clone, Debug)]
enum Base {
    /// `***`, which takes further dimensions too.
    Anything(usize),
    /// `%`
    AnyPrimitive(usize),
    Primitive(Primitive),
    Class(Name),
    /// A reference alone, which may stand for any type, and among parameters for several.
    Reference(usize),
    /// `...`
    Parameters(usize),
}

#[derive(Clone, Debug)]
pub(crate) struct TypePattern {
    base: Base,
    dimensions: usize,
}

impl TypePattern {
    pub fn parse(text: &str, is_parameter: bool, all: &mut Wildcards) -> Result<Self, String> {
        let base = text.trim_end_matches("[]");
        let dimensions = (text.len() - base.len()) / 2;
        let base = match PRIMITIVES.iter().find(|(name, _)| *name == base) {
            Some(&(_, primitive)) => Base::Primitive(primitive),
            None if text == "..." && is_parameter => Base::Parameters(all.add(false)),
            None if base.is_empty() || base.contains(['[', ']']) || base.contains("..") => {
                return Err(format!("`{text}` is not a type"));
            }
            None if base == "***" => Base::Anything(all.add(false)),
            None if base == "%" => Base::AnyPrimitive(all.add(false)),
            None => {
                let name = Name::parse(base, Syntax::Class, false, all)?;
                if let [Piece::Reference(to)] = name.pieces[..] {
                    Base::Reference(to)
                } else {
                    Base::Class(name)
                }
            }
        };
        Ok(Self { base, dimensions })
    }

    /// Whether it stands for any number of parameters.
    pub fn is_list(&self) -> bool {
        matches!(self.base, Base::Parameters(_))
    }

    pub fn matches(&self, ty: Type, bindings: &mut Bindings) -> bool {
        let Some(ty) = (0..self.dimensions).try_fold(ty, |array, _| array.element()) else { return false };
        match (&self.base, ty.shape) {
            (&Base::Anything(wildcard), _) | (&Base::AnyPrimitive(wildcard), Shape::Primitive(_)) => {
                bindings.set(wildcard, |text| spell(&[ty], text));
                true
            }
            (Base::Primitive(wanted), Shape::Primitive(primitive)) => *wanted == primitive,
            (Base::Class(name), Shape::Class) => name.matches(ty.name(), bindings),
            (&Base::Reference(wildcard), _) => is_spelled(&[ty], bindings.get(wildcard)),
            _ => false,
        }
    }
}

pub(crate) fn matches_parameters(wanted: &[TypePattern], types: &[Type], bindings: &mut Bindings) -> bool {
    match_parameters(wanted, types, bindings) == Outcome::Match
}

fn match_parameters(wanted: &[TypePattern], mut types: &[Type], bindings: &mut Bindings) -> Outcome {
    for (index, pattern) in wanted.iter().enumerate() {
        let taken = match pattern.base {
            Base::Parameters(wildcard) => {
                let mut outcomes = (0..=types.len()).map(|count| {
                    bindings.set(wildcard, |text| spell(&types[..count], text));
                    match_parameters(&wanted[index + 1..], &types[count..], bindings)
                });
                return outcomes.find(|&outcome| outcome != Outcome::Mismatch).unwrap_or(Outcome::Nowhere);
            }
            Base::Reference(wildcard) if pattern.dimensions == 0 => {
                (0..=types.len()).find(|&count| is_spelled(&types[..count], bindings.get(wildcard)))
            }
            _ => types.first().filter(|&&ty| pattern.matches(ty, bindings)).map(|_| 1),
        };
        let Some(taken) = taken else { return Outcome::Mismatch };
        types = &types[taken..];
    }
    if types.is_empty() { Outcome::Match } else { Outcome::Mismatch }
}
