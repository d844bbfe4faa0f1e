//! The strings that a value may be: each known in full, or by how it begins and ends.

use cortado_ir::{Constant, Loadable, Op};
use cortado_model::{CallSite, Kind, Symbol, Type};

use super::classes::Range;
use super::flow::{Source, Tracer};
use super::index::bootstrap_of;
use super::nodes::{Call, Node, users};

/// How many strings one concatenation may give.
const PRODUCT_LIMIT: usize = 512;
/// How many classes' names are listed for one `getName`.
const NAME_LIMIT: usize = 64;

/// In a recipe of `StringConcatFactory`.
const TAG_ARGUMENT: u8 = 1;
const TAG_CONSTANT: u8 = 2;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Text {
    Exact(Symbol),
    /// A prefix and a suffix, with anything between.
    Pattern(Symbol, Symbol),
}

impl Text {
    pub fn unknown() -> Self {
        Self::between(b"", b"")
    }

    pub fn exact(text: &[u8]) -> Self {
        Self::Exact(Symbol::new(text))
    }

    pub fn between(prefix: &[u8], suffix: &[u8]) -> Self {
        Self::Pattern(Symbol::new(prefix), Symbol::new(suffix))
    }

    pub fn is_exact(self) -> bool {
        matches!(self, Self::Exact(_))
    }

    pub fn prefix(self) -> &'static [u8] {
        let (Self::Exact(text) | Self::Pattern(text, _)) = self;
        text.bytes()
    }

    pub fn suffix(self) -> &'static [u8] {
        let (Self::Exact(text) | Self::Pattern(_, text)) = self;
        text.bytes()
    }

    pub fn matches(self, text: &[u8]) -> bool {
        match self {
            Self::Exact(exact) => exact.bytes() == text,
            Self::Pattern(..) => {
                // Both are mostly empty, and the C library is slow to compare at the address of an empty slice.
                let (prefix, suffix) = (self.prefix(), self.suffix());
                text.len() >= prefix.len() + suffix.len()
                    && (prefix.is_empty() || text.starts_with(prefix))
                    && (suffix.is_empty() || text.ends_with(suffix))
            }
        }
    }

    pub fn then(self, next: Self) -> Self {
        let joined = [self.suffix(), next.prefix()].concat();
        match (self.is_exact(), next.is_exact()) {
            (true, true) => Self::exact(&joined),
            (true, false) => Self::between(&joined, next.suffix()),
            (false, true) => Self::between(self.prefix(), &joined),
            (false, false) => Self::between(self.prefix(), next.suffix()),
        }
    }

    /// `None` unless it ends so.
    pub fn without_suffix(self, suffix: &[u8]) -> Option<Self> {
        let rest = self.suffix().strip_suffix(suffix)?;
        Some(if self.is_exact() { Self::exact(rest) } else { Self::between(self.prefix(), rest) })
    }

    fn trimmed(self) -> Self {
        match self {
            Self::Exact(text) => Self::exact(text.bytes().trim_ascii()),
            Self::Pattern(..) => Self::between(self.prefix().trim_ascii(), self.suffix().trim_ascii()),
        }
    }

    pub fn replacing(self, old: u8, new: u8) -> Self {
        let replace = |text: &[u8]| -> Vec<u8> {
            text.iter().map(|&byte| if byte == old { new } else { byte }).collect()
        };
        match self {
            Self::Exact(text) => Self::exact(&replace(text.bytes())),
            Self::Pattern(..) => Self::between(&replace(self.prefix()), &replace(self.suffix())),
        }
    }
}

fn concatenate(parts: impl IntoIterator<Item = Vec<Text>>) -> Vec<Text> {
    parts.into_iter().fold(vec![Text::exact(b"")], |heads, mut tails| {
        if heads.len() * tails.len() > PRODUCT_LIMIT {
            tails = vec![Text::unknown()];
        }
        super::distinct(heads.iter().flat_map(|head| tails.iter().map(|&tail| head.then(tail))))
    })
}

fn is_builder(ty: Type) -> bool {
    matches!(ty.name(), b"java/lang/StringBuilder" | b"java/lang/StringBuffer")
}

/// The one ASCII character that a constant `char` or string is.
fn character(node: Node) -> Option<u8> {
    match node.body.constant(node.value)? {
        Constant::Int(unit @ 1..0x80) => Some(unit as u8),
        Constant::String(text) => <[u8; 1]>::try_from(text.bytes()).ok().map(|[only]| only),
        _ => None,
    }
}

impl<'a> Tracer<'a> {
    /// Empty for a value that is always `null`.
    pub fn texts(&mut self, node: Option<Node<'a>>) -> Vec<Text> {
        let mut texts = Vec::new();
        for source in self.sources(node) {
            let known = match source {
                Source::Text(text) => Some(vec![Text::Exact(text)]),
                Source::Library(call) => {
                    self.evaluating(call.node, |tracer| tracer.result_texts(call)).flatten()
                }
                Source::Made(made) => match made.op() {
                    Op::InvokeDynamic(site) => {
                        self.evaluating(made, |tracer| tracer.recipe(made, site)).flatten()
                    }
                    _ => None,
                },
                Source::Unknown => None,
            };
            texts.extend(known.unwrap_or_else(|| vec![Text::unknown()]));
        }
        super::distinct(texts)
    }

    /// What a value of this declared type adds to a concatenation.
    fn part(&mut self, node: Node<'a>, ty: Type) -> Vec<Text> {
        match (ty.name(), character(node)) {
            (b"C", Some(letter)) => vec![Text::exact(&[letter])],
            _ if node.body[node.value].kind == Kind::Reference && node.static_type() == Type::string() => {
                Some(self.texts(Some(node)))
                    .filter(|texts| !texts.is_empty())
                    .unwrap_or_else(|| vec![Text::exact(b"null")])
            }
            _ => vec![Text::unknown()],
        }
    }

    fn result_texts(&mut self, call: Call<'a>) -> Option<Vec<Text>> {
        let operand = |index: usize| call.operand(index);
        let parameters = call.method.proto.parameters();
        Some(match (call.method.owner.name(), call.name()) {
            (b"java/lang/String", b"concat") => concatenate([self.texts(operand(0)), self.texts(operand(1))]),
            (b"java/lang/String", b"valueOf") if parameters.len() == 1 => {
                self.part(operand(0)?, parameters[0])
            }
            (b"java/lang/String", b"replace") => {
                let (old, new) = (character(operand(1)?)?, character(operand(2)?)?);
                self.texts(operand(0)).into_iter().map(|text| text.replacing(old, new)).collect()
            }
            (b"java/lang/String", b"format" | b"formatted") => {
                self.texts(call.operand_of(Type::string())).into_iter().map(formatted).collect()
            }
            (b"java/lang/String", b"trim" | b"strip") => {
                self.texts(operand(0)).into_iter().map(Text::trimmed).collect()
            }
            (owner @ (b"java/lang/System" | b"java/util/Properties"), b"getProperty") => {
                let stored = if owner == b"java/util/Properties" { self.properties(call) } else { None };
                let default =
                    if parameters.len() == 2 { self.texts(call.node.operands().last()) } else { Vec::new() };
                [stored.unwrap_or_else(|| vec![Text::unknown()]), default].concat()
            }
            (b"java/util/ResourceBundle", b"getString") => self.bundle_strings(call)?,
            (b"java/io/BufferedReader", b"readLine") => self.read_lines(call)?,
            (b"java/lang/Class", b"getName" | b"getSimpleName" | b"getCanonicalName" | b"getPackageName") => {
                self.names(operand(0), call.name())?
            }
            (b"java/lang/Package", b"getName") => match self.sources(operand(0))[..] {
                [Source::Library(inner)]
                    if inner.name() == b"getPackage" && inner.method.owner == Type::class() =>
                {
                    self.names(inner.operand(0), b"getPackageName")?
                }
                _ => return None,
            },
            (_, b"toString") if is_builder(call.method.owner) => self.built(call)?,
            _ => return None,
        })
    }

    fn names(&mut self, class: Option<Node<'a>>, method: &[u8]) -> Option<Vec<Text>> {
        let mut classes = Vec::new();
        for set in self.classes(class) {
            match set.range {
                _ if set.has_supertypes => return None,
                Range::Exact(ty) if ty.kind == cortado_model::Kind::Reference => classes.push(ty),
                Range::Instances(bound) if self.is_program(bound) => {
                    classes.extend(self.world.instances(bound))
                }
                _ => return None,
            }
            self.is_provisional |= !set.is_exact();
        }
        let name = |ty: &Type| {
            let (full, package) = (ty.name(), ty.package());
            // Whether a dollar sign separates names is told by an attribute.
            let is_plain = ty.element().is_none() && (method == b"getName" || !full.contains(&b'$'));
            let text = match method {
                b"getPackageName" => package,
                _ if !is_plain => return Text::unknown(),
                b"getSimpleName" => &full[package.len() + usize::from(!package.is_empty())..],
                _ => full,
            };
            Text::exact(text).replacing(b'/', b'.')
        };
        (classes.len() <= NAME_LIMIT).then(|| {
            self.named.extend(&classes);
            classes.iter().map(name).collect()
        })
    }

    /// The text of a builder that this method makes and fills, with no loop and no optional part.
    fn built(&mut self, finish: Call<'a>) -> Option<Vec<Text>> {
        let mut root = finish.operand(0)?;
        while !matches!(root.op(), Op::New(_)) {
            root = self.library_call(root).filter(|call| call.name() == b"append")?.node.operand(0)?;
        }
        let (mut aliases, mut calls) = (vec![root], Vec::new());
        while let Some(alias) = aliases.pop() {
            for (user, _) in
                users(alias).filter(|(user, _)| !user.op().is_marker() && user.op() != Op::NullCheck)
            {
                let call = self
                    .library_call(user)
                    .filter(|call| call.is_direct() && is_builder(call.method.owner))?;
                match call.name() {
                    _ if user.operand(0)?.value != alias.value => return None,
                    b"append" => aliases.push(user),
                    b"<init>" | b"toString" => {}
                    _ => return None,
                }
                calls.push(call);
            }
        }
        let body = root.body;
        let order = |node: Node| {
            let block = body[node.value].block;
            let place = body.layout.iter().position(|&other| other == block);
            (place, body[block].instructions.iter().position(|&value| value == node.value))
        };
        calls.sort_by_cached_key(|call| order(call.node));
        calls.truncate(calls.iter().position(|call| call.node.value == finish.node.value)?);
        let is_unconditional = |call: &Call<'a>| {
            call.name() == b"<init>"
                || users(call.node).next().is_some() && feeds(call.node, finish.node)
                || [root, finish.node].iter().any(|end| body[end.value].block == body[call.node.value].block)
        };
        if !calls.iter().all(is_unconditional) || has_loop(root, order(root).0?, order(finish.node).0?) {
            return None;
        }
        let parts = calls.into_iter().filter_map(|call| match call.method.proto.parameters() {
            [] => None,
            [capacity] if call.name() == b"<init>" && capacity.name() == b"I" => None,
            &[ty] => Some(self.part(call.operand(1)?, ty)),
            _ => Some(vec![Text::unknown()]),
        });
        Some(concatenate(parts))
    }

    fn recipe(&mut self, node: Node<'a>, site: CallSite) -> Option<Vec<Text>> {
        let (factory, bootstrap) = bootstrap_of(self.world, site)?;
        let text = |argument: &Loadable| match argument {
            Loadable::Constant(Constant::String(text)) => Some(text.bytes()),
            _ => None,
        };
        let mut constants = bootstrap.arguments.iter().map(text);
        let recipe = match (factory.owner.name(), factory.name.bytes()) {
            (b"java/lang/invoke/StringConcatFactory", b"makeConcat") => {
                vec![TAG_ARGUMENT; site.proto.parameters.len()]
            }
            (b"java/lang/invoke/StringConcatFactory", _) => constants.next()??.to_vec(),
            _ => return None,
        };
        let mut arguments = node.operands().zip(site.proto.parameters());
        let mut parts = Vec::new();
        let is_tag = |byte: &u8| matches!(*byte, TAG_ARGUMENT | TAG_CONSTANT);
        for piece in recipe.chunk_by(|a, b| !is_tag(a) && !is_tag(b)) {
            parts.push(match piece {
                [TAG_ARGUMENT] => arguments.next().map(|(argument, &ty)| self.part(argument, ty))?,
                [TAG_CONSTANT] => vec![constants.next()?.map_or_else(Text::unknown, Text::exact)],
                _ => vec![Text::exact(piece)],
            });
        }
        Some(concatenate(parts))
    }
}

/// Whether a call is on the chain of receivers that ends in `last`.
fn feeds(call: Node, last: Node) -> bool {
    let receiver =
        |node: &Node<'_>| matches!(node.op(), Op::Invoke(..)).then(|| node.body.operands(node.value)[0]);
    std::iter::successors(Some(last), |node| receiver(node).map(|value| last.at(value)))
        .any(|node| node.value == call.value)
}

/// Whether an edge leads backwards to a block after `first` and up to `last`, by their places in the layout.
fn has_loop(node: Node, first: usize, last: usize) -> bool {
    let layout = &node.body.layout;
    last < first
        || (first + 1..=last).any(|place| {
            layout[place..]
                .iter()
                .any(|&from| node.body[from].edges.iter().any(|edge| edge.target == layout[place]))
        })
}

/// What `String.format` makes of a format.
fn formatted(format: Text) -> Text {
    let (head, tail) = (format.prefix(), format.suffix());
    let Some(last) = tail.iter().rposition(|&byte| byte == b'%') else {
        return if format.is_exact() { format } else { Text::unknown() };
    };
    let first = head.iter().position(|&byte| byte == b'%').unwrap_or(head.len());
    let suffix = if matches!(tail.get(last + 1), Some(b's' | b'd')) { &tail[last + 2..] } else { &[] };
    Text::between(&head[..first], suffix)
}
