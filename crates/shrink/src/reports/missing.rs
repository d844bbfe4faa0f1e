//! The classes that live code names and that no input or library has.

use std::fmt::Write;

use cortado_model::{Diagnostic, Result, Type};
use cortado_program::{ClosedWorld, Item, Reason};
use cortado_rules::Options;

/// How many classes a short warning names.
const SHOWN: usize = 3;

/// The warning about them, if there are any. With `is_fatal`, it lists all in R8's words and is an error, unless the
/// rules ignore warnings.
pub fn missing_classes(world: &ClosedWorld, options: &Options, is_fatal: bool) -> Result<Option<Diagnostic>> {
    let is_silenced = |ty: Type| options.dont_warn.matches(ty.name());
    let desugars = world.universe.dex.is_some_and(|dex| dex.desugars);
    let user = |reason| match reason {
        Some(Reason::Item(item)) => Some(item),
        Some(Reason::Reflection(_) | Reason::Root(_)) | None => None,
    };
    let mut missing: Vec<(Type, Item)> =
        world.missing.iter().filter_map(|&(ty, reason)| Some((ty, user(reason)?))).collect();
    missing.retain(|&(ty, user)| {
        let is_expected = is_silenced(ty) || is_silenced(user.class()) || desugars && is_desugared(ty);
        world.universe.is_output(user.class()) && !is_expected
    });
    missing.sort_unstable_by_key(|(ty, _)| ty.name());
    if missing.is_empty() {
        return Ok(None);
    }
    if !is_fatal && !options.verbose {
        return Ok(Some(short_warning(&missing)));
    }
    let line =
        |(ty, user): &(Type, Item)| format!("Missing class {} (referenced from: {user})", ty.source_name());
    let lines = missing.iter().map(line).collect::<Vec<_>>().join("\n");
    if is_fatal && !options.ignore_warnings {
        let advice = "Add the libraries that have these classes, or silence each with -dontwarn.";
        return Err(Diagnostic::new(format_args!("{lines}\n{advice}")));
    }
    Ok(Some(Diagnostic::new(lines)))
}

/// Android's library need not have what only desugared constructs, or instructions that become throws, name.
fn is_desugared(ty: Type) -> bool {
    matches!(ty.package(), b"java/lang/invoke" | b"java/lang/runtime")
        || matches!(ty.name(), b"java/lang/Record" | b"java/lang/MatchException")
}

fn short_warning(missing: &[(Type, Item)]) -> Diagnostic {
    let names: Vec<String> = missing.iter().take(SHOWN).map(|(ty, _)| ty.source_name()).collect();
    let mut text =
        format!("missing {} {}", if missing.len() == 1 { "class" } else { "classes" }, names.join(", "));
    if missing.len() > SHOWN {
        _ = write!(text, " and {} more (the rule -verbose lists all)", missing.len() - SHOWN);
    }
    Diagnostic::new(
        text + "; what is there at run time belongs on --classpath, and -dontwarn silences the rest",
    )
}
