//! Applies specifications to classes. An option with references may match one class in several ways, each of which
//! binds its wildcards differently, so a test calls a continuation once for each way.

use cortado_model::{Access, Origin, Type};
use hashbrown::HashSet;
use rayon::prelude::*;

use crate::pattern::{Bindings, Name, matches_parameters};
use crate::specification::Shape;
use crate::{Descriptor, Keep, Matcher, Member, MemberSpecification, Scope, Specification};

/// Fewer classes than this are not worth another thread.
const BATCH: usize = 256;

/// Which members of supertypes a specification matches, besides those that the class declares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Inherited {
    None,
    /// Outside the library: the fields, and the methods that the class inherits.
    Visible,
    /// Outside the library: all, private methods and constructors too.
    All,
    /// As `Visible`, and those in the library that a pattern names exactly. Nothing else matches what `Object` declares.
    Assumed,
}

#[derive(Clone, Debug)]
pub struct Match<'r> {
    pub class: Type,
    /// Each with the class that declares it, once for each pattern that it matches.
    pub members: Vec<(Type, Member, &'r MemberSpecification)>,
}

type Then<'a> = &'a mut dyn FnMut(&mut Bindings);

impl Matcher<'_> {
    /// The classes that match, whether or not any of their members does, in the order of their names.
    pub fn select<'r>(&self, wanted: &'r Specification, inherited: Inherited) -> Vec<Match<'r>> {
        let candidates = self.candidates(wanted, &wanted.unbound);
        self.search(wanted, candidates, &wanted.unbound, Scope::ClassAndMembers, inherited)
    }

    /// What a rule keeps. One with a condition takes what [`Self::bindings`] found for that.
    pub fn kept<'r>(
        &self,
        keep: &'r Keep,
        bindings: Option<&Bindings>,
        inherited: Inherited,
    ) -> Vec<Match<'r>> {
        let bindings = bindings.unwrap_or(&keep.classes.unbound);
        self.search(&keep.classes, self.candidates(&keep.classes, bindings), bindings, keep.scope, inherited)
    }

    /// As [`Self::kept`], among these classes alone.
    pub fn kept_among<'r>(&self, keep: &'r Keep, classes: Vec<Type>, inherited: Inherited) -> Vec<Match<'r>> {
        self.search(&keep.classes, classes, &keep.classes.unbound, keep.scope, inherited)
    }

    /// Whether every class would have to be read to tell what the specification matches.
    pub fn needs_every_class(&self, wanted: &Specification) -> bool {
        wanted.annotations.is_empty()
            && wanted.supertype.is_none()
            && self.candidates(wanted, &wanted.unbound).len() >= self.classes.len()
    }

    /// The classes that satisfy a condition if all their members are live.
    pub fn satisfying(&self, condition: &Specification) -> Vec<Type> {
        let candidates = self.candidates(condition, &condition.unbound).into_par_iter().with_min_len(BATCH);
        candidates.filter(|&class| !self.bindings(condition, class, &|_| true).is_empty()).collect()
    }

    /// The ways in which a class and those of its own members that are live satisfy a condition. They may repeat.
    pub fn bindings(
        &self,
        condition: &Specification,
        class: Type,
        is_live: &dyn Fn(Member) -> bool,
    ) -> Vec<Bindings> {
        let mut all = Vec::new();
        self.match_class(condition, class, &mut condition.unbound.clone(), &mut |bindings| {
            all.extend(self.match_all_members(condition, class, bindings, is_live));
        });
        all
    }

    fn search<'r>(
        &self,
        wanted: &'r Specification,
        candidates: Vec<Type>,
        bindings: &Bindings,
        scope: Scope,
        inherited: Inherited,
    ) -> Vec<Match<'r>> {
        let search_class = |bindings: &mut Bindings, class: Type| {
            let mut found: Option<Match> = None;
            self.match_class(wanted, class, bindings, &mut |bindings| {
                // A member may refer to what an earlier one matched.
                let is_joint = scope == Scope::ClassWithMembers
                    || wanted.members.iter().any(|member| bindings.refers_to_any(&member.wildcards));
                let mut ways = if is_joint {
                    self.match_all_members(wanted, class, bindings, &|_| true)
                } else {
                    Vec::new()
                };
                for bindings in ways.iter_mut().chain((scope != Scope::ClassWithMembers).then_some(bindings))
                {
                    let found = found.get_or_insert(Match { class, members: Vec::new() });
                    self.collect_members(wanted, bindings, inherited, found);
                }
            });
            found.filter(|found| scope != Scope::Members || !found.members.is_empty())
        };
        let candidates = candidates.into_par_iter().with_min_len(BATCH);
        candidates.map_init(|| bindings.clone(), search_class).flatten_iter().collect()
    }

    fn match_class(&self, wanted: &Specification, class: Type, bindings: &mut Bindings, then: Then) {
        // Names are cheaper to test than annotations, but may refer to them.
        let is_name_first = wanted.annotations.is_empty() || !wanted.names.has_reference();
        if is_name_first && !wanted.names.matches(class.name(), bindings)
            || !self.facts.info(class).is_some_and(|info| wanted.flags.matches(info.access))
        {
            return;
        }
        self.match_class_annotations(&wanted.annotations, class, bindings, &mut |bindings| {
            if !is_name_first && !wanted.names.matches(class.name(), bindings) {
                return;
            }
            let Some((annotations, names)) = &wanted.supertype else { return then(bindings) };
            let mut is_done = false;
            for &supertype in self.supertypes(class) {
                self.match_class_annotations(annotations, supertype, bindings, &mut |bindings| {
                    if !is_done && names.matches(supertype.name(), bindings) {
                        then(bindings);
                        is_done = bindings.is_empty();
                    }
                });
            }
        });
    }

    fn match_class_annotations(&self, wanted: &[Name], class: Type, bindings: &mut Bindings, then: Then) {
        match_annotations(
            wanted,
            if wanted.is_empty() { &[] } else { self.annotations(class) },
            bindings,
            then,
        );
    }

    /// The ways in which each pattern matches a member that the class declares.
    fn match_all_members(
        &self,
        wanted: &Specification,
        class: Type,
        bindings: &Bindings,
        is_live: &dyn Fn(Member) -> bool,
    ) -> Vec<Bindings> {
        let mut ways = vec![bindings.clone()];
        for pattern in &wanted.members {
            let mut seen = HashSet::new();
            for mut way in std::mem::take(&mut ways) {
                self.match_members(pattern, class, &mut way, &mut |member, bindings| {
                    if is_live(member) && !seen.contains(bindings) {
                        seen.insert(bindings.clone());
                        ways.push(bindings.clone());
                    }
                });
            }
        }
        ways
    }

    fn collect_members<'r>(
        &self,
        wanted: &'r Specification,
        bindings: &Bindings,
        inherited: Inherited,
        found: &mut Match<'r>,
    ) {
        let class = found.class;
        let above = if inherited == Inherited::None || wanted.members.is_empty() {
            &[]
        } else {
            self.supertypes(class)
        };
        for pattern in &wanted.members {
            let (mut bindings, mut signatures) = (bindings.clone(), HashSet::new());
            for &holder in [class].iter().chain(above) {
                let Some(info) = self.facts.info(holder) else { continue };
                let is_foreign = holder != class && info.origin == Origin::Library;
                let is_allowed = match inherited {
                    Inherited::Assumed => pattern.has_exact_name() || !is_foreign && holder != Type::object(),
                    _ => !is_foreign,
                };
                if !is_allowed {
                    continue;
                }
                self.match_members(pattern, holder, &mut bindings, &mut |member, _| {
                    let is_field = matches!(member.descriptor, Descriptor::Field(_));
                    let is_visible = || is_inheritable(member, info.is_interface());
                    let is_new =
                        is_field || above.is_empty() || signatures.insert((member.name, member.descriptor));
                    if holder == class || is_field || inherited == Inherited::All || is_new && is_visible() {
                        found.members.push((holder, member, pattern));
                    }
                });
            }
        }
    }

    fn match_members(
        &self,
        wanted: &MemberSpecification,
        class: Type,
        bindings: &mut Bindings,
        then: &mut dyn FnMut(Member, &mut Bindings),
    ) {
        let annotations = if wanted.annotations.is_empty() { &[] } else { self.member_annotations(class) };
        if annotations.is_empty() && !wanted.annotations.is_empty() {
            return;
        }
        for (index, &member) in self.members(class).iter().enumerate() {
            let annotations = annotations.get(index).map_or(&[][..], |annotations| annotations);
            match_annotations(&wanted.annotations, annotations, bindings, &mut |bindings| {
                if matches_member(wanted, member, bindings) {
                    then(member, bindings);
                }
            });
        }
    }
}

fn is_initializer(member: Member) -> bool {
    matches!(member.descriptor, Descriptor::Method(_)) && member.name.bytes().starts_with(b"<")
}

fn is_inheritable(method: Member, is_in_interface: bool) -> bool {
    let hidden = if is_in_interface { Access::PRIVATE | Access::STATIC } else { Access::PRIVATE };
    !method.access.intersects(hidden) && !is_initializer(method)
}

fn match_annotations(wanted: &[Name], annotations: &[Type], bindings: &mut Bindings, then: Then) {
    let Some((first, rest)) = wanted.split_first() else { return then(bindings) };
    if bindings.is_empty() {
        if wanted
            .iter()
            .all(|name| annotations.iter().any(|annotation| name.matches(annotation.name(), bindings)))
        {
            then(bindings);
        }
        return;
    }
    for annotation in annotations {
        if first.matches(annotation.name(), bindings) {
            match_annotations(rest, annotations, bindings, then);
        }
    }
}

/// In the order in which they are written, since each part may refer to those before it.
fn matches_member(wanted: &MemberSpecification, member: Member, bindings: &mut Bindings) -> bool {
    let has_name = |bindings: &mut Bindings| {
        wanted
            .name
            .as_ref()
            .is_none_or(|(is_negated, name)| name.matches(member.name.bytes(), bindings) != *is_negated)
    };
    wanted.flags[usize::from(matches!(member.descriptor, Descriptor::Method(_)))].matches(member.access)
        && wanted.is_initializer.is_none_or(|wanted| wanted == is_initializer(member))
        && match (&wanted.shape, member.descriptor) {
            (Shape::All, _)
            | (Shape::Fields, Descriptor::Field(_))
            | (Shape::Methods, Descriptor::Method(_)) => true,
            (Shape::Field(ty), Descriptor::Field(actual)) => {
                ty.matches(actual, bindings) && has_name(bindings)
            }
            (Shape::Method { result, parameters }, Descriptor::Method(proto)) => {
                result.as_ref().is_none_or(|result| result.matches(proto.result, bindings))
                    && has_name(bindings)
                    && matches_parameters(parameters, proto.parameters(), bindings)
            }
            _ => false,
        }
}
