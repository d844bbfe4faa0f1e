//! The rules that can make an output larger, and the same rules with one of those left out or narrowed. Reports
//! learn what a rule costs by building with these.

use cortado_model::Result;

use crate::{Modifiers, Options, Place, Rules, Scope};

/// An option in force, and where its text is.
#[derive(Clone, Debug)]
pub(crate) struct Written {
    pub name: &'static str,
    pub place: Place,
    /// Both count bytes from `place`.
    pub name_end: usize,
    pub length: usize,
    /// Its index in [`Rules::keeps`].
    pub keep: Option<usize>,
}

type Undo = fn(&mut Options);

/// The options other than keep rules that restrict a build, each with what undoes all its uses.
const SETTINGS: [(&str, Undo); 9] = [
    ("dontshrink", |options| options.dont_shrink = false),
    ("dontoptimize", |options| options.dont_optimize = false),
    ("dontobfuscate", |options| options.dont_obfuscate = false),
    ("optimizations", |options| options.optimizations = None),
    ("keepattributes", |options| options.keep_attributes = Default::default()),
    ("keeppackagenames", |options| options.keep_package_names = Default::default()),
    ("keepparameternames", |options| options.keep_parameter_names = false),
    ("keepkotlinmetadata", |options| options.keep_kotlin_metadata = false),
    ("keepcode", |options| options.keep_code.clear()),
];

/// In the order in which they are suggested, each with what then stays.
const ALLOWANCES: [(Modifiers, &str, &str); 3] = [
    (Modifiers::ALLOW_SHRINKING, "allowshrinking", "Keep only the matches that code uses, under their names"),
    (Modifiers::ALLOW_OPTIMIZATION, "allowoptimization", "Keep the names, and let the matches be optimized"),
    (Modifiers::ALLOW_OBFUSCATION, "allowobfuscation", "Let the matches be renamed"),
];

/// One keep rule, or all uses of another option.
pub struct Restriction {
    /// As written.
    pub text: String,
    /// Of its first use.
    pub place: Place,
    /// The option's name, unless it is a keep rule.
    pub setting: Option<&'static str>,
    pub narrowings: Vec<Narrowing>,
    removal: Removal,
}

#[derive(Clone, Copy)]
enum Removal {
    Keep(usize),
    Setting(Undo),
}

/// A rule that keeps less than another.
pub struct Narrowing {
    pub text: String,
    pub advice: &'static str,
}

impl Rules {
    /// The settings first, and then the keep rules in order.
    pub fn restrictions(&self) -> Vec<Restriction> {
        let settings = SETTINGS.into_iter().filter_map(|(name, undo)| {
            let mut uses = self.written.iter().filter(|written| written.name == name).peekable();
            Some(Restriction {
                place: uses.peek()?.place.clone(),
                text: uses.map(|written| written.place.text(written.length)).collect::<Vec<_>>().join("\n"),
                setting: Some(name),
                narrowings: Vec::new(),
                removal: Removal::Setting(undo),
            })
        });
        let keeps = self.written.iter().filter_map(|written| {
            let index = written.keep?;
            Some(Restriction {
                text: written.place.text(written.length).to_owned(),
                place: written.place.clone(),
                setting: None,
                narrowings: self.narrowings(written, index),
                removal: Removal::Keep(index),
            })
        });
        settings.chain(keeps).collect()
    }

    fn narrowings(&self, written: &Written, index: usize) -> Vec<Narrowing> {
        let (keep, mut found) = (&self.keeps[index], Vec::new());
        let (head, tail) = written.place.text(written.length).split_at(written.name_end);
        let is_root = !keep.modifiers.contains(Modifiers::ALLOW_SHRINKING);
        if is_root && keep.scope == Scope::ClassAndMembers && keep.classes.has_members() {
            let condition = &head[..head.rfind('-').unwrap_or(0)];
            let advice = "Keep these members only in the classes that something else keeps";
            found.push(Narrowing { text: format!("{condition}-keepclassmembers{tail}"), advice });
        }
        let allowance = ALLOWANCES.into_iter().find(|allowance| !keep.modifiers.contains(allowance.0));
        found.extend(
            allowance.map(|(_, word, advice)| Narrowing { text: format!("{head},{word}{tail}"), advice }),
        );
        found
    }

    /// These rules with `text`, which may be empty, in the place of one of their [`Self::restrictions`]. The result's
    /// own restrictions and configuration are void.
    pub fn replacing(&self, restriction: &Restriction, text: &str) -> Result<Self> {
        let mut rules = self.clone();
        rules.add_text("a narrower rule", text)?;
        match restriction.removal {
            Removal::Setting(undo) => undo(&mut rules.options),
            Removal::Keep(index) => {
                let mut added = rules.keeps.split_off(self.keeps.len());
                added
                    .iter_mut()
                    .for_each(|keep| keep.classes.is_embedded = self.keeps[index].classes.is_embedded);
                rules.keeps.splice(index..=index, added);
            }
        }
        Ok(rules)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn narrower_rules_keep_the_condition_and_the_modifiers() {
        let mut rules = Rules::default();
        let text = "-keepattributes A\n-if class a-b # why\n-keep ,includecode class c { *; }\n-keepnames class d\n-keepattributes B";
        rules.add_text("rules", text).unwrap();
        let restrictions = rules.restrictions();
        let narrower =
            |index: usize| restrictions[index].narrowings.iter().map(|it| &*it.text).collect::<Vec<_>>();
        assert_eq!(restrictions[0].text, "-keepattributes A\n-keepattributes B");
        assert_eq!(
            narrower(1),
            [
                "-if class a-b # why\n-keepclassmembers ,includecode class c { *; }",
                "-if class a-b # why\n-keep,allowshrinking ,includecode class c { *; }"
            ]
        );
        assert_eq!(narrower(2), ["-keepnames,allowoptimization class d"]);
        let scopes = |text| {
            rules
                .replacing(&restrictions[1], text)
                .unwrap()
                .keeps
                .iter()
                .map(|it| it.scope)
                .collect::<Vec<_>>()
        };
        assert_eq!(scopes(narrower(1)[0]), [Scope::Members, Scope::ClassAndMembers]);
        assert_eq!(scopes(""), [Scope::ClassAndMembers]);
    }
}
