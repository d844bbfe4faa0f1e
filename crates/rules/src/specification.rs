//! Class specifications, which most options take, and their parser.

use std::ops::Range;

use cortado_model::{Access, Result, Symbol, Type};

use crate::Value;
use crate::filter::name_list;
use crate::pattern::{Bindings, Name, NameList, Syntax, TypePattern, Wildcards};
use crate::source::{Place, Source};

/// No method has more, and matching recurses once for each.
const PARAMETER_LIMIT: usize = 255;
/// Matching recurses once for each annotation of an item, and may try every combination.
const ANNOTATION_LIMIT: usize = 8;

const VISIBILITY: u16 = 0x0007;
const INTERFACE: u16 = 0x0200;
const ANNOTATION: u16 = 0x2000;
const ENUM: u16 = 0x4000;

const CLASS_FLAGS: &[(&str, u16)] =
    &[("public", 0x0001), ("final", 0x0010), ("abstract", 0x0400), ("synthetic", 0x1000)];

/// Fields and methods give some bits different meanings (JVMS 4.5, 4.6), so each has a column, with 0 for a
/// flag that it cannot have.
const MEMBER_FLAGS: &[(&str, [u16; 2])] = &[
    ("public", [0x0001; 2]),
    ("private", [0x0002; 2]),
    ("protected", [0x0004; 2]),
    ("static", [0x0008; 2]),
    ("final", [0x0010; 2]),
    ("synchronized", [0, 0x0020]),
    ("volatile", [0x0040, 0]),
    ("bridge", [0, 0x0040]),
    ("transient", [0x0080, 0]),
    ("varargs", [0, 0x0080]),
    ("native", [0, 0x0100]),
    ("abstract", [0, 0x0400]),
    ("strictfp", [0, 0x0800]),
    ("synthetic", [0x1000; 2]),
];

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Flags {
    required: u16,
    forbidden: u16,
    is_impossible: bool,
}

impl Flags {
    fn add(&mut self, bits: u16, is_negated: bool) {
        *(if is_negated { &mut self.forbidden } else { &mut self.required }) |= bits;
        self.is_impossible |= bits == 0 && !is_negated;
    }

    /// All that are required must be set, but of the visibilities, which exclude each other, any one.
    pub fn matches(self, access: Access) -> bool {
        let (visible, others) = (self.required & VISIBILITY, self.required & !VISIBILITY);
        !self.is_impossible
            && access.bits() & self.forbidden == 0
            && access.bits() & others == others
            && (visible == 0 || access.bits() & visible != 0)
    }
}

#[derive(Clone, Debug)]
pub struct Specification {
    /// Where its option starts.
    pub place: Place,
    /// Whether it came out of a library, so that the user cannot change it.
    pub is_embedded: bool,
    pub(crate) annotations: Vec<Name>,
    pub(crate) flags: Flags,
    pub(crate) names: NameList,
    /// Its annotations and its names.
    pub(crate) supertype: Option<(Vec<Name>, NameList)>,
    pub(crate) members: Vec<MemberSpecification>,
    /// The number of its first wildcard. Those before it are the condition's.
    pub(crate) first_wildcard: usize,
    /// With room for each wildcard that the option refers to.
    pub(crate) unbound: Bindings,
}

impl Specification {
    /// Whether it has anything between braces.
    pub fn has_members(&self) -> bool {
        !self.members.is_empty()
    }
}

#[derive(Clone, Debug)]
pub struct MemberSpecification {
    /// In an assumption, what the method returns or the field holds.
    pub value: Option<Value>,
    /// The assumption holds only for calls with these arguments. They are numbered from 0, without the receiver.
    pub arguments: Vec<(usize, Value)>,
    pub(crate) annotations: Vec<Name>,
    /// For fields, and for methods.
    pub(crate) flags: [Flags; 2],
    /// R8's `constructor` flag, which both kinds of initializer have.
    pub(crate) is_initializer: Option<bool>,
    pub(crate) shape: Shape,
    /// `None` is any. With it, whether it is negated.
    pub(crate) name: Option<(bool, Name)>,
    pub(crate) wildcards: Range<usize>,
    pub(crate) place: Place,
}

impl MemberSpecification {
    pub(crate) fn has_exact_name(&self) -> bool {
        self.name.as_ref().is_some_and(|(is_negated, name)| !is_negated && !name.has_wildcard())
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Shape {
    All,
    Fields,
    Methods,
    Field(TypePattern),
    /// A result of `None` is that of an initializer.
    Method {
        result: Option<TypePattern>,
        parameters: Vec<TypePattern>,
    },
}

/// Reads the specifications of one option.
pub(crate) struct Parser<'a, 'b> {
    pub source: &'b mut Source<'a>,
    pub wildcards: Wildcards,
    pub place: Place,
    pub is_embedded: bool,
    /// For the options that assume what a member returns or holds.
    pub takes_values: bool,
}

impl<'a> Parser<'a, '_> {
    pub fn specification(&mut self) -> Result<Specification> {
        let first_wildcard = self.wildcards.count();
        let (annotations, flags) = self.class_header()?;
        let start = self.source.offset();
        let names = self.class_names()?;
        let written_names = self.source.since(start);
        let supertype = if self.source.eat_word("extends") || self.source.eat_word("implements") {
            let mut annotations = Vec::new();
            while self.source.eat('@') {
                self.annotation(&mut annotations)?;
            }
            Some((annotations, self.class_names()?))
        } else {
            None
        };
        let mut members = Vec::new();
        if self.source.eat('{') {
            while !self.source.eat('}') {
                if !self.source.eat(';') {
                    members.push(self.member(written_names)?);
                }
            }
        }
        let (place, is_embedded, unbound) =
            (self.place.clone(), self.is_embedded, self.wildcards.bindings.clone());
        Ok(Specification {
            place,
            is_embedded,
            annotations,
            flags,
            names,
            supertype,
            members,
            first_wildcard,
            unbound,
        })
    }

    /// All up to the names.
    fn class_header(&mut self) -> Result<(Vec<Name>, Flags)> {
        let (mut annotations, mut flags) = (Vec::new(), Flags::default());
        loop {
            let is_negated = self.source.eat('!');
            let kind = if self.source.eat('@') {
                if self.source.eat_word("interface") {
                    ANNOTATION
                } else if is_negated {
                    return self.source.expected("`interface`");
                } else {
                    self.annotation(&mut annotations)?;
                    continue;
                }
            } else if let Some(bits) = self.source.choose(CLASS_FLAGS) {
                flags.add(bits, is_negated);
                continue;
            } else if !is_negated && self.source.eat_word("class") {
                return Ok((annotations, flags));
            } else {
                let kind = self.source.choose(&[("interface", INTERFACE), ("enum", ENUM)]);
                kind.map_or_else(|| self.source.expected("`class`, `interface` or `enum`"), Ok)?
            };
            flags.add(kind, is_negated);
            return Ok((annotations, flags));
        }
    }

    fn class_names(&mut self) -> Result<NameList> {
        name_list(self.source, Syntax::Class, "the name of a class", &mut self.wildcards)
    }

    fn annotation(&mut self, annotations: &mut Vec<Name>) -> Result<()> {
        let (start, word) = (self.source.offset(), self.source.word("the name of an annotation")?);
        if annotations.len() == ANNOTATION_LIMIT {
            return self
                .source
                .error_at(start, format_args!("an item may ask for only {ANNOTATION_LIMIT} annotations"));
        }
        let name = Name::parse(word, Syntax::Class, false, &mut self.wildcards);
        annotations.push(name.or_else(|why| self.source.error_at(start, why))?);
        Ok(())
    }

    fn type_at(&mut self, start: usize, word: &str, is_parameter: bool) -> Result<TypePattern> {
        TypePattern::parse(word, is_parameter, &mut self.wildcards)
            .or_else(|why| self.source.error_at(start, why))
    }

    fn member(&mut self, classes: &str) -> Result<MemberSpecification> {
        let mut member = MemberSpecification {
            value: None,
            arguments: Vec::new(),
            annotations: Vec::new(),
            flags: Default::default(),
            is_initializer: None,
            shape: Shape::All,
            name: None,
            wildcards: self.wildcards.count()..0,
            place: self.source.place(self.source.offset()),
        };
        loop {
            if self.source.eat('@') {
                self.annotation(&mut member.annotations)?;
                continue;
            }
            let is_negated = self.source.eat('!');
            if let Some(bits) = self.source.choose(MEMBER_FLAGS) {
                member.flags.iter_mut().zip(bits).for_each(|(flags, bits)| flags.add(bits, is_negated));
            } else if self.source.eat_word("constructor") {
                member.is_initializer = Some(!is_negated);
            } else if is_negated {
                return self.source.expected("a flag such as `static`");
            } else {
                break;
            }
        }
        member.shape = self.member_shape(classes, &mut member)?;
        member.wildcards.end = self.wildcards.count();
        if self.takes_values && (self.source.eat_word("return") || self.source.eat('=')) {
            member.value = Some(self.value()?);
        }
        self.source.expect(';')?;
        Ok(member)
    }

    /// Sets the member's name and arguments too.
    fn member_shape(&mut self, classes: &str, member: &mut MemberSpecification) -> Result<Shape> {
        let (start, first) = (self.source.offset(), self.source.word("a member or `}`")?);
        let (result, initializer) = match (first, self.source.peek()) {
            ("<fields>", _) => return Ok(Shape::Fields),
            ("<methods>", _) => return Ok(Shape::Methods),
            ("*", Some(';')) => return Ok(Shape::All),
            ("<init>" | "<clinit>", _) => (None, Some(first)),
            (_, Some('(')) if names_constructor(classes, first) => (None, Some("<init>")),
            (_, Some('(')) => {
                return self.source.error_at(start, "a method needs the type of its result, or `***`");
            }
            _ => {
                let ty = self.type_at(start, first, false)?;
                (Some(ty), self.source.take(|word| matches!(word, "<init>" | "<clinit>").then_some(word)))
            }
        };
        member.name = Some(match initializer {
            Some(name) => (false, Name::literal(name)),
            None => {
                let (is_negated, start) = (self.source.eat('!'), self.source.offset());
                let word = self.source.word("the name of a member")?;
                let name = Name::parse(word, Syntax::Package, is_negated, &mut self.wildcards);
                (is_negated, name.or_else(|why| self.source.error_at(start, why))?)
            }
        });
        match result {
            Some(ty) if initializer.is_none() && self.source.peek() != Some('(') => Ok(Shape::Field(ty)),
            result => Ok(Shape::Method { result, parameters: self.parameters(&mut member.arguments)? }),
        }
    }

    fn parameters(&mut self, arguments: &mut Vec<(usize, Value)>) -> Result<Vec<TypePattern>> {
        self.source.expect('(')?;
        let mut parameters = Vec::new();
        while !self.source.eat(')') {
            if !parameters.is_empty() && !self.source.eat(',') {
                return self.source.expected("`,` or `)`");
            }
            let (start, word) = (self.source.offset(), self.source.word("a type")?);
            if parameters.len() == PARAMETER_LIMIT {
                return self.source.error_at(start, "no method has this many parameters");
            }
            parameters.push(self.type_at(start, word, true)?);
            if self.takes_values && self.source.eat('=') {
                if parameters.iter().any(TypePattern::is_list) {
                    return self.source.error_at(start, "an argument at or after `...` cannot have a value");
                }
                arguments.push((parameters.len() - 1, self.value()?));
            }
        }
        Ok(parameters)
    }

    fn value(&mut self) -> Result<Value> {
        let source = &mut *self.source;
        if source.at_quote() {
            return Ok(Value::String(source.text("a string", "")?.into()));
        }
        let is_annotated = source.eat('@');
        if source.eat_word(if is_annotated { "NonNull" } else { "_NONNULL_" }) {
            return Ok(source.take(|word| field_value(word, true)).unwrap_or(Value::NonNull));
        } else if is_annotated {
            return source.expected("`NonNull`");
        }
        let words = [("true", Value::Boolean(true)), ("false", Value::Boolean(false)), ("null", Value::Null)];
        if let Some(value) = source.choose(&words).or_else(|| source.take(|word| field_value(word, false))) {
            return Ok(value);
        }
        // A range may have spaces around its dots.
        let (start, mut text) = (source.offset(), String::new());
        let is_numeric = |word: &&str| word.starts_with(|c: char| c.is_ascii_digit() || c == '-' || c == '.');
        while let Some(word) = source.take(|word| Some(word).filter(is_numeric)) {
            text.push_str(if text.ends_with('.') || word.starts_with('.') { "" } else { " " });
            text.push_str(word);
        }
        let (low, high) = text.split_once("..").unwrap_or((&text, &text));
        match (integer(low), integer(high)) {
            (Some(low), Some(high)) if low <= high => Ok(Value::Range(low, high)),
            _ if text.is_empty() => source.expected("a value"),
            _ => source.error_at(start, "expected an integer, or a range such as `1..5`"),
        }
    }
}

/// Whether `word` is the full or the simple name of one of the classes, as a constructor may be written.
fn names_constructor(classes: &str, word: &str) -> bool {
    let mut packages = classes.split(',').filter_map(|class| class.trim().strip_suffix(word));
    packages.any(|package| package.is_empty() || package.ends_with(['.', '$']))
}

fn field_value(word: &str, is_non_null: bool) -> Option<Value> {
    let (holder, name) = word.rsplit_once('.')?;
    let is_name = |text: &str| text.starts_with(|c: char| !c.is_ascii_digit() && c != '-' && c != '.');
    let holder =
        Type::from_binary_name(Symbol::from(holder).bytes()).filter(|_| is_name(holder) && is_name(name))?;
    Some(Value::Field { holder, name: name.into(), is_non_null })
}

fn integer(text: &str) -> Option<i64> {
    let text = text.trim();
    text.strip_prefix("0x").map_or_else(|| text.parse().ok(), |digits| i64::from_str_radix(digits, 16).ok())
}
