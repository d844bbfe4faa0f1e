//! Applies one rule to one class.

use cortado_model::{ClassInfo, Classes, Type};

use crate::pattern::{Name, NameList};
use crate::reader::{Keep, Scope};
use crate::specification::{Member, MemberSpecification, Parameter, Specification};
use crate::{ClassView, Descriptor, Kept, MemberView};

/// Adds what the rule keeps, in any order.
pub(crate) fn apply(keep: &Keep, class: &ClassView, classes: &dyn Classes, kept: &mut Kept) {
    let wanted = &keep.classes.members;
    if !matches_class(&keep.classes, class, classes) {
        return;
    }
    let has_match = |wanted| class.members.iter().any(|member| matches_member(wanted, member));
    let list = match keep.scope {
        Scope::Members => &mut kept.members_if_reached,
        Scope::ClassWithMembers if !wanted.iter().all(has_match) => return,
        Scope::ClassAndMembers | Scope::ClassWithMembers => {
            kept.class = true;
            &mut kept.members
        }
    };
    // ProGuard keeps the constructor without parameters of every class that it keeps, and rule files rely on that.
    let is_implied = |member: &MemberView| {
        keep.scope != Scope::Members
            && member.name.bytes() == b"<init>"
            && matches!(member.descriptor, Descriptor::Method(proto) if proto.parameters.is_empty())
    };
    let is_kept = |member| is_implied(member) || wanted.iter().any(|wanted| matches_member(wanted, member));
    list.extend((0..class.members.len()).filter(|&index| is_kept(&class.members[index])));
}

fn matches_class(wanted: &Specification, class: &ClassView, classes: &dyn Classes) -> bool {
    wanted.flags.matches(class.info.access)
        && wanted.names.matches(class.info.ty.name())
        && has_annotations(&wanted.annotations, class.annotations)
        && wanted.supertype.as_ref().is_none_or(|names| has_supertype(names, class.info, classes))
}

fn has_annotations(wanted: &[Name], annotations: &[Type]) -> bool {
    wanted.iter().all(|name| annotations.iter().any(|annotation| name.matches(annotation.name())))
}

/// A missing class still matches by its name. Each is visited once, since corrupt input may have cycles.
fn has_supertype(names: &NameList, class: &ClassInfo, classes: &dyn Classes) -> bool {
    let mut found: Vec<Type> = class.supertypes().collect();
    let mut next = 0;
    while let Some(&ty) = found.get(next) {
        if names.matches(ty.name()) {
            return true;
        }
        for above in classes.class(ty).into_iter().flat_map(ClassInfo::supertypes) {
            if !found.contains(&above) {
                found.push(above);
            }
        }
        next += 1;
    }
    false
}

fn matches_member(wanted: &MemberSpecification, member: &MemberView) -> bool {
    let (name, is_method) = (member.name.bytes(), matches!(member.descriptor, Descriptor::Method(_)));
    let is_initializer = is_method && name.starts_with(b"<");
    let has_shape = match (&wanted.shape, member.descriptor) {
        (Member::All, _)
        | (Member::Fields, Descriptor::Field(_))
        | (Member::Methods, Descriptor::Method(_)) => true,
        (Member::Field(ty, pattern), Descriptor::Field(actual)) => {
            pattern.matches(name) && ty.matches(actual)
        }
        (Member::Method { result, name: pattern, parameters }, Descriptor::Method(proto)) => {
            pattern.matches(name)
                && result.as_ref().is_none_or(|result| result.matches(proto.result))
                && matches_parameters(parameters, proto.parameters())
        }
        _ => false,
    };
    has_shape
        && wanted.flags[usize::from(is_method)].matches(member.access)
        && wanted.is_initializer.is_none_or(|wanted| wanted == is_initializer)
        && has_annotations(&wanted.annotations, &member.annotations)
}

fn matches_parameters(wanted: &[Parameter], types: &[Type]) -> bool {
    // Whether the patterns so far match the types up to each index.
    let mut reached = vec![false; types.len() + 1];
    reached[0] = true;
    for parameter in wanted {
        match parameter {
            Parameter::Any => (0..types.len()).for_each(|index| reached[index + 1] |= reached[index]),
            Parameter::One(pattern) => {
                for index in (0..types.len()).rev() {
                    reached[index + 1] = reached[index] && pattern.matches(types[index]);
                }
                reached[0] = false;
            }
        }
    }
    reached[types.len()]
}
