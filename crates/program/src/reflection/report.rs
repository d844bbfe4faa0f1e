//! Tells which sites could not be bounded, what each keeps, and the rules that would narrow it.

use std::fmt::Write;

use cortado_model::{Diagnostic, MethodRef, Type};

use super::classes::Range;
use super::effects::{Action, Effect};
use super::index::{Place, target_of};
use super::members::Members;
use super::texts::Text;
use crate::{Analysis, Item, Pin};

/// How many methods get a warning.
const WARNING_LIMIT: usize = 5;
/// A site deserves one from this [`Cost::weight`] on, and from one part in this many of the program's.
const LEAST_WEIGHT: u32 = 60;
const LEAST_SHARE: u32 = 200;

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
    method: MethodRef,
    line: Option<u16>,
    /// The library's method that is called there.
    callee: Option<MethodRef>,
    watch: usize,
    /// Whether it was found only after sweeping effects had begun.
    is_late: bool,
}

fn pattern(text: Text, wildcard: &str) -> String {
    let [prefix, suffix] = [text.prefix(), text.suffix()].map(String::from_utf8_lossy);
    if text.is_exact() { prefix.into_owned() } else { format!("{prefix}{wildcard}{suffix}") }
}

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

/// A name as a rule can match it: each run of characters that rules may misread, or that would not show, becomes a wildcard.
fn spelled(name: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "._$[]-+&".contains(c);
    let mut text = String::new();
    for c in name.chars() {
        if is_plain(c) && (c != '-' || !text.is_empty()) {
            text.push(c);
        } else if !text.ends_with('*') {
            text.push('*');
        }
    }
    text
}

/// A reflective site that is not bounded, with one of its effects.
#[derive(Clone, Copy)]
pub struct UnboundedSite {
    pub method: MethodRef,
    pub line: Option<u16>,
    callee: Option<MethodRef>,
    effect: Effect,
    cost: Cost,
}

impl UnboundedSite {
    /// Roughly in proportion to the bytes that it keeps, whether or not something else keeps them too.
    pub fn weight(&self) -> u32 {
        self.cost.weight()
    }

    /// What it keeps, as a sentence without its capital and its full stop.
    pub fn consequence(&self) -> String {
        let api = self
            .callee
            .map_or("a constant".to_owned(), |it| format!("{}.{}", it.owner.source_name(), it.name));
        match self.effect.action {
            Action::Anything => format!("code that {api} brings in may use anything, so everything is kept"),
            Action::Pin(Pin::INTACT) => {
                format!("this use of {api} may read {} as they are", self.cost.describe())
            }
            _ if self.weight() == 0 => format!("this use of {api} may reach any class"),
            _ => format!("this use of {api} is not bounded, and keeps {}", self.cost.describe()),
        }
    }

    /// The rule that leaves all the sites of its method to keep rules.
    pub fn bounding_rule(&self) -> String {
        let (method, ty) = (self.method, |ty: Type| spelled(&ty.source_name()));
        let parameters: Vec<String> = method.proto.parameters.iter().copied().map(ty).collect();
        let name = match method.name.to_string() {
            initializer if method.is_constructor() || method.is_class_initializer() => initializer,
            name => format!("{} {}", ty(method.proto.result), spelled(&name)),
        };
        format!("-boundreflection class {} {{ {name}({}); }}", ty(method.owner), parameters.join(", "))
    }

    /// The rules that do so for every method but its own. `siblings` are the methods of its class.
    pub fn rules_bounding_others(&self, siblings: impl Iterator<Item = MethodRef>) -> String {
        let others = siblings.filter(|&method| method != self.method);
        let start = format!("-boundreflection class !{},**\n", spelled(&self.method.owner.source_name()));
        others.fold(start, |rules, method| rules + &Self { method, ..*self }.bounding_rule() + "\n")
    }

    /// A rule to be filled in with what the site really reaches.
    pub fn keep_rule(&self) -> String {
        keep_rule(self.effect)
    }

    fn warning(&self) -> Diagnostic {
        let mut text = format!("{}.{}", self.method.owner.source_name(), self.method.name);
        self.line.into_iter().for_each(|line| _ = write!(text, ", line {line}"));
        let (consequence, bound, keep) = (self.consequence(), self.bounding_rule(), self.keep_rule());
        Diagnostic::new(format!(
            "{text}: {consequence}. To narrow it:\n  {bound}\n  {keep}  # for each that it really uses"
        ))
    }
}

impl Analysis<'_> {
    pub(super) fn note_open_site(&mut self, Place { method, value }: Place, watch: usize) {
        let (state, body) = (&mut self.reflection, self.world.body(method).expect("it was indexed"));
        let written = target_of(&self.world, body[value].op);
        let callee = written.and_then(|(written, _)| state.index.callee(written)?.declaration);
        let line = body.positions[body[value].position].line;
        state.open_sites.push(OpenSite { method, line, callee, watch, is_late: state.sweeps });
    }

    fn unbounded_site(&self, &OpenSite { method, line, callee, watch, .. }: &OpenSite) -> UnboundedSite {
        let watch = &self.reflection.watches[watch];
        UnboundedSite { method, line, callee, effect: watch.effect, cost: watch.cost }
    }

    pub(crate) fn unbounded_sites(&self) -> Vec<UnboundedSite> {
        self.reflection.open_sites.iter().map(|site| self.unbounded_site(site)).collect()
    }

    /// For the costliest methods whose reflection is not bounded, the worst first.
    pub(crate) fn reflection_warnings(&self) -> Vec<Diagnostic> {
        let (state, world) = (&self.reflection, &self.world);
        let whole =
            Cost { classes: world.classes.len() as u32, members: world.methods.len() as u32, names: 0 };
        let weight = |site: &OpenSite| match &state.watches[site.watch] {
            watch
                if matches!(watch.effect.action, Action::Anything | Action::Pin(Pin::INTACT))
                    && watch.is_sweeping =>
            {
                u32::MAX
            }
            // It was never applied.
            watch if watch.is_sweeping && state.keeps_everything => u32::MAX - 1,
            watch => watch.cost.weight(),
        };
        let least = LEAST_WEIGHT.max(whole.weight() / LEAST_SHARE);
        let mut sites: Vec<&OpenSite> =
            state.open_sites.iter().filter(|site| weight(site) >= least).collect();
        if sites.iter().any(|site| !site.is_late && state.watches[site.watch].is_sweeping) {
            // Keeping everything still lets classes be written afresh.
            sites.retain(|site| {
                !site.is_late || state.watches[site.watch].effect.action == Action::Pin(Pin::INTACT)
            });
        }
        sites.sort_by_key(|site| std::cmp::Reverse(weight(site)));
        let mut methods = hashbrown::HashSet::new();
        sites.retain(|site| methods.insert(site.method));
        let limit = if self.roots.rules.options.verbose { sites.len() } else { WARNING_LIMIT };
        let warn = |site: &&OpenSite| self.unbounded_site(site).warning();
        let mut warnings: Vec<Diagnostic> = sites.iter().take(limit).map(warn).collect();
        if let Some(more @ 1..) = sites.len().checked_sub(limit) {
            warnings.push(Diagnostic::new(format!(
                "and {more} more such methods, which the rule -verbose lists"
            )));
        }
        warnings
    }
}
