//! What Android cannot express, or does otherwise than HotSpot, and what enjarify cannot translate.
//!
//! An exception that is no longer needed fails its test.

use crate::modes::{Mode, Tool};

/// Programs with the level that they need. Below it, cortado must refuse them.
const INEXPRESSIBLE: &[(&str, u32)] = &[
    // Calls of method handles.
    ("ReflectedConstants", 26),
    // Calls of variable handles.
    ("AccessModes", 28),
    ("MemoryModel", 28),
    ("Proxies", 28),
    // A bootstrap method that takes a lookup.
    ("StandardBootstraps", 26),
    // A dynamic constant as the argument of a call site.
    ("DynamicConstants", u32::MAX),
];

/// The modes in which an exception holds.
#[derive(Clone, Copy)]
enum In {
    All,
    Below(u32),
    Release,
    Enjarify,
}

/// Only the lines that hold one of the texts are excused. The empty text is in every line.
pub struct Exception {
    modes: In,
    programs: &'static [&'static str],
    texts: &'static [&'static str],
    reason: &'static str,
}

const fn lines(
    modes: In,
    programs: &'static [&'static str],
    texts: &'static [&'static str],
    reason: &'static str,
) -> Exception {
    Exception { modes, programs, texts, reason }
}

const fn whole(modes: In, programs: &'static [&'static str], reason: &'static str) -> Exception {
    lines(modes, programs, &[""], reason)
}

/// Complaints of ART's verifier.
const COMPLAINTS: &[Exception] = &[
    whole(In::All, &["ChangedLibrary", "MissingClasses"], "its input does not link"),
    lines(In::All, &["UnloadableClasses"], &["Superclass"], "its input does not load"),
    whole(In::All, &["UnbalancedMonitors"], "its input's locks are unbalanced"),
];

/// Differences in what a program prints.
const DIFFERENCES: &[Exception] = &[
    lines(In::All, &["GsonOnClassPath", "WithGson"], &["title", "reader"], "DEX sorts fields by name"),
    lines(In::All, &["Introspection"], &["Box.scale("], "desugaring adds methods"),
    lines(In::All, &["UnknownAttributes"], &["minor "], "it reads its own class files"),
    lines(In::Release, &["Reachability"], &["true true"], "a dead register keeps its object"),
];

/// Programs that pass the verifier, but cannot run once they are classes again.
const FAILURES: &[Exception] = &[
    whole(In::All, &["DefinedClasses"], "it reads its own class files"),
    whole(In::All, &["LongestMethods"], "written with locals, a method passes 65,535 bytes"),
    whole(In::All, &["LambdaNames", "Serialization"], "Android has no SerializedLambda"),
    whole(In::All, &["Proxies", "ReflectedAnything"], "Android has no nests, so reflection cannot use one"),
    whole(In::All, &["Declarations"], "DEX has no nests and no annotations of types"),
    whole(In::All, &["ReflectedStructure"], "DEX sorts members by name, and seals no class below level 34"),
    whole(In::Below(35), &["JacksonOnClassPath", "WithJackson"], "records are plain classes"),
    whole(
        In::Enjarify,
        &["Containers", "FileTrees", "InterfaceMethods", "Streams", "Surroundings"],
        "its static and super calls of interface methods name them as methods of classes",
    ),
    whole(
        In::Enjarify,
        &["DataTypes", "InitializationRaces", "Introspection"],
        "it drops annotations, and with them nesting and simple names",
    ),
    whole(In::Enjarify, &["Integers"], "it does not extend the sign of const-wide/32"),
    whole(In::Enjarify, &["MachineArithmetic"], "it reads the double 2^52 as 1"),
    whole(
        In::Enjarify,
        &["MissingClasses"],
        "it writes no frames, so HotSpot loads the classes that it merges",
    ),
    whole(In::Enjarify, &["Reachability"], "it keeps every temporary in a local"),
];

pub fn is_inexpressible(mode: &Mode, program: &str) -> bool {
    INEXPRESSIBLE.iter().any(|&(name, level)| name == program && mode.api.is_some_and(|api| api < level))
}

pub fn complaints(mode: &Mode, program: &str) -> Vec<&'static Exception> {
    select(COMPLAINTS, mode, program)
}

pub fn differences(mode: &Mode, program: &str) -> Vec<&'static Exception> {
    select(DIFFERENCES, mode, program)
}

/// Returns why the program cannot run.
pub fn failure(mode: &Mode, program: &str) -> Option<&'static str> {
    select(FAILURES, mode, program).first().map(|exception| exception.reason)
}

fn select(table: &'static [Exception], mode: &Mode, program: &str) -> Vec<&'static Exception> {
    let Some(api) = mode.api else { return Vec::new() };
    let holds = |exception: &&Exception| match exception.modes {
        In::All => true,
        In::Below(level) => api < level,
        In::Release => mode.tool != Tool::DexDebug,
        In::Enjarify => mode.tool == Tool::DexForEnjarify,
    };
    table.iter().filter(|exception| exception.programs.contains(&program)).filter(holds).collect()
}

impl Exception {
    fn covers(&self, line: &str) -> bool {
        self.texts.iter().any(|text| line.contains(text))
    }
}

/// Returns both texts without the lines that the exceptions cover. Each exception must cover a difference.
pub fn excuse(exceptions: &[&Exception], want: &str, got: &str) -> Result<[String; 2], String> {
    let lines = |keeps: &dyn Fn(&str) -> bool| {
        [want, got].map(|text| text.split_inclusive('\n').filter(|line| keeps(line)).collect::<String>())
    };
    for exception in exceptions {
        let [want, got] = lines(&|line| exception.covers(line));
        if want == got {
            return Err(format!("this exception is no longer needed: {}", exception.reason));
        }
    }
    Ok(lines(&|line| !exceptions.iter().any(|exception| exception.covers(line))))
}
