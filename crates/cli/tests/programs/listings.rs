//! What dexdump's listings must show: the debug information, and that enjarify was given every instruction.

use std::collections::BTreeSet;
use std::path::Path;

use cortado_dexfile::Opcode;

use crate::builds::Builds;
use crate::corpus::Corpus;
use crate::exceptions;
use crate::modes::MODES;
use crate::toolchain::{android, files, jdk_tool, run};

pub const DEBUGGED: &[&str] =
    &["DebugLocals", "Constructors", "Frames", "Handlers", "Loops", "Monitors", "Registers", "Switches"];

/// The lines and variables of handlers that nothing can reach, by method.
const UNREACHABLE: &[(&str, &str)] = &[
    ("repeated", "80"),
    ("nothingThrows", "175"),
    ("nothingThrows", "176"),
    ("nothingThrows", "e Ljava/lang/RuntimeException;"),
    ("cannotThrow", "87"),
];

const TRANSLATED_PROGRAMS: usize = 40;
const LAST_READ_BY_ENJARIFY: Opcode = Opcode::UshrIntLit8;
/// At level 21, where a defect of devices rules it out.
const NEVER_EMITTED: &[Opcode] = &[Opcode::MulInt2addr];

/// The name of a method, and a line or a variable of it.
type Facts = BTreeSet<(String, String)>;

/// Each method has the lines and the variables that javap shows for the input.
pub fn debug_information_is_kept(corpus: &Corpus, builds: &Builds, mode: usize) -> Result<(), String> {
    let mut faults = String::new();
    for program in DEBUGGED {
        let input = builds.input(corpus, program)?;
        let classes = files(&input)?.into_iter().map(|file| input.join(file));
        let want =
            facts_of_javap(&run(jdk_tool("javap")?.args(["-p", "-l"]).args(classes))?.success()?.stdout);
        let got = facts_of_dexdump(&android::dexdump(&builds.compiled(corpus, mode, program)?)?);
        if !want.iter().any(|fact| fact.1 == "args [Ljava/lang/String;") {
            return Err(format!("javap shows no variables for {program}"));
        }
        // Desugaring renames the bodies of lambdas and of interface methods.
        let has = |(method, fact): &&(String, String)| {
            got.iter().any(|other| other.1 == *fact && (other.0 == *method || other.0.contains('$')))
        };
        let lost: Vec<_> =
            want.iter().filter(|fact| !has(fact) && !UNREACHABLE.contains(&(&fact.0, &fact.1))).collect();
        let is_new = |fact: &&(String, String)| !fact.0.contains('$') && !want.contains(fact);
        let invented: Vec<_> =
            got.iter().filter(is_new).filter(|fact| !fact.1.starts_with("this ")).collect();
        if !lost.is_empty() || !invented.is_empty() {
            faults += &format!("{program} has lost {lost:?}, and gained {invented:?}\n");
        }
    }
    if faults.is_empty() { Ok(()) } else { Err(faults) }
}

fn facts_of_javap(listing: &str) -> Facts {
    let (mut facts, mut method) = (Facts::new(), "");
    for line in listing.lines() {
        let words: Vec<_> = line.split_whitespace().collect();
        match words[..] {
            ["line", number, _] => _ = facts.insert((method.to_owned(), number.replace(':', ""))),
            ["static", "{};"] => method = "<clinit>",
            [start, length, _, name, ty]
                if start.parse::<u16>().is_ok() && length != "0" && name != "this" =>
            {
                facts.insert((method.to_owned(), format!("{name} {ty}")));
            }
            _ => {
                let Some((head, _)) = line.split_once('(') else { continue };
                let name = head.rsplit(' ').next().unwrap_or_default();
                method = if name.starts_with(char::is_uppercase) { "<init>" } else { name };
            }
        }
    }
    facts
}

fn facts_of_dexdump(listing: &str) -> Facts {
    let (mut facts, mut method) = (Facts::new(), "");
    for line in listing.lines() {
        let fact = match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["name", ":", name] => {
                method = name.trim_matches('\'');
                continue;
            }
            [_, position] if position.starts_with("line=") && position != "line=0" => {
                position.replace("line=", "")
            }
            [_, "-", _, register, name, ty, ..] if register.starts_with("reg=") && name != "(null)" => {
                format!("{name} {ty}")
            }
            _ => continue,
        };
        facts.insert((method.to_owned(), fact));
    }
    facts
}

/// The programs that run right after enjarify hold every instruction that it reads, in methods of every size.
pub fn translations_cover_the_instructions(
    corpus: &Corpus,
    builds: &Builds,
    mode: usize,
) -> Result<(), String> {
    let (mut passing, mut covered, mut emitted) = (0, BTreeSet::new(), BTreeSet::new());
    let (mut has_high_pair, mut has_high_range) = (false, false);
    for program in builds.chosen(mode) {
        let Ok(app) = builds.compiled(corpus, mode, program) else { continue };
        let passes = exceptions::failure(&MODES[mode], program).is_none()
            && exceptions::differences(&MODES[mode], program).is_empty()
            && builds.judge(corpus, mode, program).is_ok();
        passing += usize::from(passes);
        for (name, operands) in instructions(&android::dexdump(&app)?) {
            emitted.insert(name.to_owned());
            if passes {
                covered.insert(name.to_owned());
                has_high_pair |= name == "move-wide/16" && names_high_register(operands);
                has_high_range |= name.ends_with("/range") && names_high_register(operands);
            }
        }
    }
    let opcodes = (0..=LAST_READ_BY_ENJARIFY as u8).filter_map(Opcode::from_byte);
    let (unused, wanted): (Vec<_>, Vec<_>) = opcodes.partition(|opcode| NEVER_EMITTED.contains(opcode));
    let missing: Vec<_> =
        wanted.iter().map(|opcode| opcode.name()).filter(|name| !covered.contains(*name)).collect();
    if let Some(opcode) = unused.iter().find(|opcode| emitted.contains(opcode.name())) {
        Err(format!("{} is emitted after all", opcode.name()))
    } else if passing < TRANSLATED_PROGRAMS || !missing.is_empty() {
        Err(format!("{passing} programs of at least {TRANSLATED_PROGRAMS} pass, and they lack {missing:?}"))
    } else if !has_high_pair || !has_high_range {
        Err("no wide move, or no range call, uses a register above 255".to_owned())
    } else {
        Ok(())
    }
}

/// Returns them as `Class.method`.
pub fn methods_with_negative_wide_32(app: &Path) -> Result<BTreeSet<String>, String> {
    let (mut found, mut method) = (BTreeSet::new(), "");
    let listing = android::dexdump(app)?;
    for line in listing.lines() {
        if let Some((_, heading)) = line.split_once("|[") {
            method = heading.split([' ', ':']).nth(1).unwrap_or_default();
        }
        let is_negative = |operands: &str| operands.rsplit('#').next().is_some_and(|digits| digits >= "8");
        if instructions(line).any(|(name, operands)| name == "const-wide/32" && is_negative(operands)) {
            found.insert(method.to_owned());
        }
    }
    Ok(found)
}

/// Yields the name and the operands of each instruction.
fn instructions(listing: &str) -> impl Iterator<Item = (&str, &str)> {
    let texts = listing.lines().filter_map(|line| line.split_once(" |")?.1.split_once(": "));
    texts.map(|(_, text)| text.split_once(' ').unwrap_or((text, "")))
}

fn names_high_register(operands: &str) -> bool {
    let registers =
        operands.split([' ', ',', '{', '}']).filter_map(|word| word.strip_prefix('v')?.parse().ok());
    registers.max().is_some_and(|highest: u16| highest > 255)
}
