//! Names and types with wildcards. They are compared as class files spell them: modified UTF-8, with slashes.

use cortado_model::{Primitive, Shape, Symbol, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Piece {
    Byte(u8),
    /// `?`
    One,
    /// `*`, which stays within a package.
    Part,
    /// `**`
    Any,
}

#[derive(Clone, Debug)]
pub(crate) struct Name(Vec<Piece>);

impl Name {
    pub fn new(text: &str) -> Self {
        let mut pieces = Vec::new();
        for &byte in Symbol::from(text).bytes() {
            match (byte, pieces.last_mut()) {
                (b'*', Some(last @ (Piece::Part | Piece::Any))) => *last = Piece::Any,
                (b'*', _) => pieces.push(Piece::Part),
                (b'?', _) => pieces.push(Piece::One),
                (b'.', _) => pieces.push(Piece::Byte(b'/')),
                _ => pieces.push(Piece::Byte(byte)),
            }
        }
        Self(pieces)
    }

    /// As the name of a class, `*` alone means any class in any package.
    pub fn of_class(text: &str) -> Self {
        Self::new(if text == "*" { "**" } else { text })
    }

    /// The one name that it matches, if it has no wildcard.
    fn exact(&self) -> Option<Vec<u8>> {
        self.0.iter().map(|piece| if let Piece::Byte(byte) = *piece { Some(byte) } else { None }).collect()
    }

    pub fn matches(&self, name: &[u8]) -> bool {
        let is_literal = |&(&piece, &byte): &(&Piece, &u8)| piece == Piece::Byte(byte);
        let common = self.0.iter().zip(name).take_while(is_literal).count();
        let (pieces, name) = (&self.0[common..], &name[common..]);
        match pieces {
            [] => name.is_empty(),
            [Piece::Byte(_), ..] => false,
            [Piece::Any] => true,
            _ => matches_wildcards(pieces, name),
        }
    }
}

/// Follows all the ways to match at once, so that no pattern takes exponential time.
fn matches_wildcards(pieces: &[Piece], name: &[u8]) -> bool {
    // Whether the pieces so far match the name up to each index.
    let mut reached = vec![false; name.len() + 1];
    reached[0] = true;
    for &piece in pieces {
        if let Piece::Part | Piece::Any = piece {
            for (index, &byte) in name.iter().enumerate() {
                reached[index + 1] |= reached[index] && (piece == Piece::Any || byte != b'/');
            }
            continue;
        }
        reached[name.len()] = false;
        for (index, &byte) in name.iter().enumerate().rev() {
            let continuation = || name[index + 1..].iter().take_while(|&&next| next & 0xc0 == 0x80).count();
            match piece {
                _ if !std::mem::take(&mut reached[index]) => {}
                Piece::Byte(wanted) => reached[index + 1] |= byte == wanted,
                _ => reached[index + 1 + continuation()] |= byte != b'/',
            }
        }
    }
    reached[name.len()]
}

/// Class names, each with whether it is negated.
#[derive(Clone, Debug)]
pub(crate) struct NameList(pub Vec<(bool, Name)>);

impl NameList {
    /// The first item that matches decides. If none does, the name passes only if the last is negated.
    pub fn matches(&self, name: &[u8]) -> bool {
        match self.0.iter().find(|(_, item)| item.matches(name)) {
            Some((is_negated, _)) => !is_negated,
            None => self.0.last().is_some_and(|&(is_negated, _)| is_negated),
        }
    }

    /// Whether `word` is the full or the simple name of a class that is listed, as a constructor may be written.
    pub fn may_name_constructor(&self, word: &str) -> bool {
        let Name(word) = Name::of_class(word);
        self.0
            .iter()
            .filter_map(|(_, Name(class))| class.strip_suffix(&word[..]))
            .any(|package| matches!(package.last(), None | Some(Piece::Byte(b'/' | b'$'))))
    }

    pub fn exact(&self) -> impl Iterator<Item = Type> {
        let names = self.0.iter().filter_map(|(_, item)| item.exact());
        names.filter(|name| self.matches(name)).filter_map(|name| Type::named(&name))
    }
}

#[derive(Clone, Debug)]
enum Base {
    /// `***`, which takes further dimensions too.
    Anything,
    /// `%`
    AnyPrimitive,
    Primitive(Primitive),
    Class(Name),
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

#[derive(Clone, Debug)]
pub(crate) struct TypePattern {
    base: Base,
    dimensions: usize,
}

impl TypePattern {
    /// `None` if brackets are anywhere but in pairs at the end.
    pub fn new(text: &str) -> Option<Self> {
        let base = text.trim_end_matches("[]");
        let dimensions = (text.len() - base.len()) / 2;
        let base = match PRIMITIVES.iter().find(|(name, _)| *name == base) {
            Some(&(_, primitive)) => Base::Primitive(primitive),
            None if base.is_empty() || base.contains(['[', ']']) => return None,
            None if base == "***" => Base::Anything,
            None if base == "%" => Base::AnyPrimitive,
            None => Base::Class(Name::of_class(base)),
        };
        Some(Self { base, dimensions })
    }

    pub fn matches(&self, ty: Type) -> bool {
        let Some(ty) = (0..self.dimensions).try_fold(ty, |array, _| array.element()) else { return false };
        match (&self.base, ty.shape) {
            (Base::Anything, _) | (Base::AnyPrimitive, Shape::Primitive(_)) => true,
            (Base::Primitive(wanted), Shape::Primitive(primitive)) => *wanted == primitive,
            (Base::Class(name), Shape::Class) => name.matches(ty.name()),
            _ => false,
        }
    }
}
