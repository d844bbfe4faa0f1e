//! Class specifications, which most options take, and their parser.

use cortado_model::{Access, Result};

use crate::pattern::{Name, NameList, TypePattern};
use crate::source::Source;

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
    pub(crate) annotations: Vec<Name>,
    pub(crate) flags: Flags,
    pub(crate) names: NameList,
    pub(crate) supertype: Option<NameList>,
    pub(crate) members: Vec<MemberSpecification>,
}

#[derive(Clone, Debug)]
pub(crate) struct MemberSpecification {
    pub annotations: Vec<Name>,
    /// For fields, and for methods.
    pub flags: [Flags; 2],
    /// R8's `constructor` flag, which both kinds of initializer have.
    pub is_initializer: Option<bool>,
    pub shape: Member,
}

#[derive(Clone, Debug)]
pub(crate) enum Member {
    All,
    Fields,
    Methods,
    Field(TypePattern, Name),
    /// A result of `None` is that of an initializer.
    Method {
        result: Option<TypePattern>,
        name: Name,
        parameters: Vec<Parameter>,
    },
}

#[derive(Clone, Debug)]
pub(crate) enum Parameter {
    One(TypePattern),
    /// `...`
    Any,
}

/// `takes_values` is for the options that assume what a member returns or holds. Their values are skipped.
pub(crate) fn parse(source: &mut Source, takes_values: bool) -> Result<Specification> {
    let (mut annotations, mut flags) = (Vec::new(), Flags::default());
    loop {
        let is_negated = source.eat('!');
        let kind = if source.eat('@') {
            if source.eat_word("interface") {
                ANNOTATION
            } else if is_negated {
                return source.expected("`interface`");
            } else {
                annotations.push(class_name(source, "the name of an annotation")?);
                continue;
            }
        } else if let Some(bits) = source.take(|word| meaning(CLASS_FLAGS, word)) {
            flags.add(bits, is_negated);
            continue;
        } else if !is_negated && source.eat_word("class") {
            break;
        } else {
            let kind = source.take(|word| meaning(&[("interface", INTERFACE), ("enum", ENUM)], word));
            kind.map_or_else(|| source.expected("`class`, `interface` or `enum`"), Ok)?
        };
        flags.add(kind, is_negated);
        break;
    }
    let names = name_list(source)?;
    let supertype = supertype(source)?;
    let mut members = Vec::new();
    if source.eat('{') {
        while !source.eat('}') {
            members.push(member(source, &names, takes_values)?);
        }
    }
    Ok(Specification { annotations, flags, names, supertype, members })
}

fn meaning<T: Copy>(table: &[(&str, T)], word: &str) -> Option<T> {
    table.iter().find(|entry| entry.0 == word).map(|entry| entry.1)
}

/// A word that may have wildcards, but does not refer back to one.
fn pattern<'a>(source: &mut Source<'a>, what: &str) -> Result<&'a str> {
    let (start, word) = (source.offset(), source.word(what)?);
    match word.find(['<', '>']).filter(|_| !is_initializer(word)) {
        Some(index) if word[index + 1..].starts_with(|c: char| c.is_ascii_digit()) => {
            source.error_at(start + index, "a reference to an earlier wildcard is not supported")
        }
        Some(index) => source.error_at(start + index, format_args!("expected {what}, found `{word}`")),
        None => Ok(word),
    }
}

fn is_initializer(word: &str) -> bool {
    matches!(word, "<init>" | "<clinit>")
}

fn class_name(source: &mut Source, what: &str) -> Result<Name> {
    pattern(source, what).map(Name::of_class)
}

fn name_list(source: &mut Source) -> Result<NameList> {
    let mut names = Vec::new();
    while names.is_empty() || source.eat(',') {
        names.push((source.eat('!'), class_name(source, "the name of a class")?));
    }
    Ok(NameList(names))
}

fn supertype(source: &mut Source) -> Result<Option<NameList>> {
    if !source.eat_word("extends") && !source.eat_word("implements") {
        return Ok(None);
    }
    // The annotations of other classes are not at hand. Not asking for them keeps more, which is safe.
    while source.eat('@') {
        class_name(source, "the name of an annotation")?;
    }
    name_list(source).map(Some)
}

fn member(source: &mut Source, classes: &NameList, takes_values: bool) -> Result<MemberSpecification> {
    let (mut annotations, mut flags, mut is_initializer) = (Vec::new(), [Flags::default(); 2], None);
    loop {
        if source.eat('@') {
            annotations.push(class_name(source, "the name of an annotation")?);
            continue;
        }
        let is_negated = source.eat('!');
        if let Some(bits) = source.take(|word| meaning(MEMBER_FLAGS, word)) {
            flags.iter_mut().zip(bits).for_each(|(flags, bits)| flags.add(bits, is_negated));
        } else if source.eat_word("constructor") {
            is_initializer = Some(!is_negated);
        } else if is_negated {
            return source.expected("a flag such as `static`");
        } else {
            break;
        }
    }
    let shape = member_shape(source, classes, takes_values)?;
    if takes_values && (source.eat_word("return") || source.eat('=')) {
        skip_value(source)?;
    }
    source.expect(';')?;
    Ok(MemberSpecification { annotations, flags, is_initializer, shape })
}

fn member_shape(source: &mut Source, classes: &NameList, takes_values: bool) -> Result<Member> {
    if let Some(all) = source.take(|word| match word {
        "<fields>" => Some(Member::Fields),
        "<methods>" => Some(Member::Methods),
        _ => None,
    }) {
        return Ok(all);
    }
    let (start, first) = (source.offset(), pattern(source, "a member or `}`")?);
    let (result, name) = match source.peek() {
        Some(';') if first == "*" => return Ok(Member::All),
        Some('(') if is_initializer(first) => (None, first),
        Some('(') if classes.may_name_constructor(first) => (None, "<init>"),
        Some('(') => return source.error_at(start, "a method needs the type of its result, or `***`"),
        _ => (Some(type_at(source, start, first)?), pattern(source, "the name of a member")?),
    };
    match result {
        Some(ty) if source.peek() != Some('(') && !is_initializer(name) => {
            Ok(Member::Field(ty, Name::new(name)))
        }
        result => {
            let result = result.filter(|_| !is_initializer(name));
            Ok(Member::Method {
                result,
                name: Name::new(name),
                parameters: parameters(source, takes_values)?,
            })
        }
    }
}

fn type_at(source: &Source, start: usize, word: &str) -> Result<TypePattern> {
    TypePattern::new(word).map_or_else(|| source.error_at(start, format_args!("`{word}` is not a type")), Ok)
}

fn parameters(source: &mut Source, takes_values: bool) -> Result<Vec<Parameter>> {
    source.expect('(')?;
    let mut parameters = Vec::new();
    while !source.eat(')') {
        if !parameters.is_empty() && !source.eat(',') {
            return source.expected("`,` or `)`");
        }
        parameters.push(match (source.offset(), pattern(source, "a type")?) {
            (_, "...") => Parameter::Any,
            (start, word) => Parameter::One(type_at(source, start, word)?),
        });
        if takes_values && source.eat('=') {
            skip_value(source)?;
        }
    }
    Ok(parameters)
}

/// A constant, a range, a string or a field, perhaps after `@NonNull`.
fn skip_value(source: &mut Source) -> Result<()> {
    let start = source.offset();
    loop {
        if matches!(source.peek(), Some('"' | '\'')) {
            source.text("a string")?;
        } else if !source.eat('@') && source.take(|word| (!word.is_empty()).then_some(())).is_none() {
            return if source.offset() == start { source.expected("a value") } else { Ok(()) };
        }
    }
}
