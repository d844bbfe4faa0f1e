//! Finds the user's rules that match nothing, which are mostly misspelled or out of date.

use cortado_model::Diagnostic;

use crate::{Inherited, Match, Matcher, Options, Specification};

impl Specification {
    fn names_classes_exactly(&self) -> bool {
        self.names.0.iter().all(|(is_negated, name)| !is_negated && !name.has_wildcard())
    }

    /// The warnings that it deserves, given all that it matches. A rule for many classes may list members that
    /// none of them has, so only a rule that names its classes is told about each member.
    pub fn unmatched(&self, matches: &[Match]) -> Vec<Diagnostic> {
        if self.is_embedded {
            return Vec::new();
        } else if matches.is_empty() {
            return vec![self.place.diagnostic("this rule matches nothing")];
        }
        let named =
            self.members.iter().filter(|pattern| self.names_classes_exactly() && pattern.has_exact_name());
        let used = || matches.iter().flat_map(|found| &found.members).map(|member| member.2);
        let unused = named.filter(|&pattern| !used().any(|other| std::ptr::eq(pattern, other)));
        unused.map(|pattern| pattern.place.diagnostic("this matches no member of the class")).collect()
    }
}

impl Matcher<'_> {
    /// The warnings for the options other than keep rules.
    pub fn unmatched_options(&self, options: &Options) -> Vec<Diagnostic> {
        // The wildcards of these may be meant for the library, which is not searched.
        let for_any = [
            &options.assume_no_side_effects,
            &options.assume_values,
            &options.identifier_name_string,
            &options.convert_check_not_null,
        ];
        let for_any = for_any.into_iter().flatten().filter(|wanted| wanted.names_classes_exactly());
        let for_program = [
            &options.check_discard,
            &options.check_enum_unboxed,
            &options.check_kotlin_metadata_discarded,
            &options.always_inline,
            &options.why_are_you_keeping,
            &options.keep_code,
            &options.bound_reflection,
        ];
        let for_program = for_program.into_iter().flatten().map(|wanted| (wanted, Inherited::None));
        let all = for_any.map(|wanted| (wanted, Inherited::Assumed)).chain(for_program);
        all.filter(|(wanted, _)| !wanted.is_embedded)
            .flat_map(|(wanted, inherited)| wanted.unmatched(&self.select(wanted, inherited)))
            .collect()
    }
}
