//! Tells which sites could not be bounded, what each keeps, and the rules that would narrow it.

use std::fmt::Write;

use cortado_model::{Diagnostic, MethodRef, Type};

use super::classes::Range;
use super::effects::{Action, Effect};
use super::members::Members;
use super::texts::Text;
use crate::{Analysis, Item, Pin};

/// How many methods get a warning.
const WARNING_LIMIT: usize = 8;
/// The least [`Cost::weight`] that deserves one.
const WEIGHT_THRESHOLD: u32 = 60;

/// What an effect keeps, whether or not something else keeps it too.
#[derive(Clone, Copy, Default)]
pub(super) struct Cost {
    classes: u32,
    members: u32,
    names: u32,
}

impl Cost {
    pub fn add(&mut self, item: Item, pin: Pin) {
        match item {
            Item::Class(_) if pin.intersects(Pin::LIVE | Pin::INTACT) => self.classes += 1,
            Item::Class(_) if pin.contains(Pin::NAME) => self.names += 1,
            Item::Field(_) | Item::Method(_) if pin.contains(Pin::LIVE) => self.members += 1,
            _ => {}
        }
    }

    /// Roughly in proportion to bytes.
    fn weight(self) -> u32 {
        20 * self.classes + 4 * self.members + self.names
    }

    /// Effects of one method mostly keep the same things.
    fn join(self, other: Self) -> Self {
        Self {
            classes: self.classes.max(other.classes),
            members: self.members.max(other.members),
            names: self.names.max(other.names),
        }
    }

    fn describe(self) -> String {
        let count = |number: u32, one: &str, many: &str| {
            (number > 0).then(|| format!("{number} {}", if number == 1 { one } else { many }))
        };
        let kept: Vec<String> =
            [count(self.classes, "class", "classes"), count(self.members, "member", "members")]
                .into_iter()
                .flatten()
                .collect();
        if kept.is_empty() { format!("the names of {} classes", self.names) } else { kept.join(" and ") }
    }
}

/// An effect that is not bounded, and where it comes from.
pub(super) struct OpenSite {
    pub method: MethodRef,
    pub line: Option<u16>,
    /// The library's method that is called there.
    pub callee: Option<MethodRef>,
    pub watch: usize,
}

fn pattern(text: Text, wildcard: &str) -> String {
    let [prefix, suffix] = [text.prefix(), text.suffix()].map(String::from_utf8_lossy);
    if text.is_exact() { prefix.into_owned() } else { format!("{prefix}{wildcard}{suffix}") }
}

/// A rule to be filled in with what the site really reaches.
fn keep_rule(Effect { set, action }: Effect) -> String {
    let class = match set.range {
        Range::Exact(ty) => ty.source_name(),
        Range::Named(name, _) if name != Text::unknown() => pattern(name.replacing(b'/', b'.'), "NAME"),
        _ => "CLASS".to_owned(),
    };
    let members = match action {
        Action::Pin(pin) if pin.contains(Pin::INTACT) => {
            return format!("-keep,includecode class {class} {{ *; }}");
        }
        Action::Pin(pin) if !pin.contains(Pin::LIVE) => return format!("-keepnames class {class}"),
        Action::LookUp(query) => {
            let name = query.name.map_or_else(|| "NAME".to_owned(), |name| pattern(name, "NAME"));
            match query.members {
                Members::Fields => format!("*** {name};"),
                Members::Methods => format!("*** {name}(...);"),
                Members::Constructors => "<init>(...);".to_owned(),
            }
        }
        Action::Find | Action::Construct => "<init>(...);".to_owned(),
        _ => "*;".to_owned(),
    };
    format!("-keep class {class} {{ {members} }}")
}

fn bounding_rule(method: MethodRef) -> String {
    let parameters: Vec<String> = method.proto.parameters.iter().copied().map(Type::source_name).collect();
    let result = if method.name.bytes().starts_with(b"<") {
        String::new()
    } else {
        method.proto.result.source_name() + " "
    };
    format!(
        "-boundreflection class {} {{ {result}{}({}); }}",
        method.owner.source_name(),
        method.name,
        parameters.join(", ")
    )
}

impl Analysis<'_> {
    /// For the costliest methods whose reflection is not bounded, the worst first.
    pub(crate) fn reflection_warnings(&self) -> Vec<Diagnostic> {
        let watches = &self.reflection.watches;
        let mut sites: Vec<&OpenSite> = self.reflection.open_sites.iter().collect();
        sites.sort_by_key(|site| std::cmp::Reverse(watches[site.watch].cost.weight()));
        let mut places = hashbrown::HashMap::new();
        let mut methods: Vec<(&OpenSite, Cost)> = Vec::new();
        for site in sites {
            let place = *places.entry(site.method).or_insert(methods.len());
            if place == methods.len() {
                methods.push((site, Cost::default()));
            }
            methods[place].1 = methods[place].1.join(watches[site.watch].cost);
        }
        methods.retain(|(site, cost)| {
            cost.weight() >= WEIGHT_THRESHOLD || watches[site.watch].effect.is_total()
        });
        let warn = |&(site, cost): &(&OpenSite, Cost)| {
            let mut text = format!("{}.{}", site.method.owner.source_name(), site.method.name);
            site.line.into_iter().for_each(|line| _ = write!(text, ", line {line}"));
            let api = site
                .callee
                .map_or("a class".to_owned(), |it| format!("{}.{}", it.owner.source_name(), it.name));
            let (bound, keep) = (bounding_rule(site.method), keep_rule(watches[site.watch].effect));
            _ = write!(
                text,
                ": this use of {api} is not bounded, and keeps {}. To narrow it:",
                cost.describe()
            );
            Diagnostic::new(format!("{text}\n  {bound}\n  {keep}  # for each that it really uses"))
        };
        let mut warnings: Vec<Diagnostic> = methods.iter().take(WARNING_LIMIT).map(warn).collect();
        if let Some(more @ 1..) = methods.len().checked_sub(WARNING_LIMIT) {
            warnings.push(Diagnostic::new(format!("reflection is not bounded in {more} more methods")));
        }
        warnings
    }
}
