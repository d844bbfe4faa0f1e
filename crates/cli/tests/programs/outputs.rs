//! What a shrunk or dexed program must have in common with its input.

use std::fs;
use std::path::Path;

use crate::corpus::same_lines;
use crate::modes::{Mode, Tool};
use crate::subjects::Subject;
use crate::toolchain::{cortado, files, run};
use crate::{exceptions, listings};

const FRAME: &str = "\tat ";

/// The frames of stack traces are compared apart from the other lines, as far as the mode keeps them.
pub fn prints_the_same(
    mode: &Mode,
    program: &str,
    want: &str,
    got: &str,
    output: &Path,
) -> Result<(), String> {
    let (want_frames, got_frames) = match (mode.tool, mode.api) {
        (Tool::ShrinkWithMapping, None) => (only_frames(want), only_frames(&retraced(output)?)),
        (Tool::ShrinkWithMapping, Some(_)) => (positions(want), positions(&retraced(output)?)),
        (Tool::Dex | Tool::DexDebug, _) => (positions(want), positions(got)),
        (Tool::Shrink | Tool::ShrinkTrusted | Tool::DexForEnjarify, _) => Default::default(),
    };
    let (want, got) = (without_frames(want) + &want_frames, without_frames(got) + &got_frames);
    let [want, got] = match mode.tool {
        Tool::DexForEnjarify => without_mistranslated_probes(&output.with_extension("zip"), [want, got])?,
        _ => [want, got],
    };
    let [want, got] = exceptions::excuse(&exceptions::differences(mode, program), &want, &got)?;
    same_lines(&want, &got)
}

/// Which methods of a random program have the constant that enjarify gets wrong depends on the seed.
fn without_mistranslated_probes(app: &Path, texts: [String; 2]) -> Result<[String; 2], String> {
    let calls: Vec<_> =
        listings::methods_with_negative_wide_32(app)?.iter().map(|name| format!("{name}(")).collect();
    // The outcome of a probe starts with its call. What `Trace.caught` prints before it has been left empty.
    let is_sound = |line: &&str| *line != "\n" && !calls.iter().any(|call| line.starts_with(call));
    Ok(texts.map(|text| text.split_inclusive('\n').filter(is_sound).collect()))
}

fn retraced(output: &Path) -> Result<String, String> {
    let files = ["map", "out"].map(|extension| output.with_extension(extension));
    Ok(run(cortado().arg("retrace").args(files))?.success()?.stdout)
}

fn without_frames(text: &str) -> String {
    text.split_inclusive('\n').filter(|line| !line.starts_with(FRAME)).collect()
}

/// Other lines are left empty: retracing takes a line such as `a` for the name of an exception.
fn only_frames(text: &str) -> String {
    text.split_inclusive('\n').map(|line| if line.starts_with(FRAME) { line } else { "\n" }).collect()
}

/// Desugaring moves and renames methods, and adds frames that have no line, so only files and lines are left.
fn positions(text: &str) -> String {
    let places = text.lines().filter_map(|line| line.strip_prefix(FRAME)?.rsplit_once('('));
    let has_line = |place: &&str| place.contains(':') && !place.ends_with(":0)");
    places.map(|parts| parts.1).filter(has_line).map(|place| format!("{FRAME}({place}\n")).collect()
}

/// Names may have changed, so the output may have only the kinds of link errors that the input has.
pub fn links_as_well(input: &Path, output: &Path) -> Result<(), String> {
    let read = |folder: &Path| {
        fs::read_to_string(folder.with_extension("link")).map_err(|error| format!("not linked: {error}"))
    };
    let (known, found) = (read(input)?, read(output)?);
    let kind = |line: &str| line.split(':').next().map(str::to_owned);
    match found.lines().find(|line| !known.lines().any(|old| kind(old) == kind(line))) {
        Some(error) => Err(error.to_owned()),
        None => Ok(()),
    }
}

/// Checks the `gone` and `stays` directives.
pub fn has_names(subject: &Subject, output: &Path) -> Result<(), String> {
    let mut text = String::new();
    for file in files(output)? {
        text += &String::from_utf8_lossy(&fs::read(output.join(file)).map_err(|error| error.to_string())?);
    }
    let left: Vec<_> = subject.gone.iter().filter(|name| text.contains(*name)).collect();
    let lost: Vec<_> = subject.stays.iter().filter(|name| !text.contains(*name)).collect();
    if left.is_empty() && lost.is_empty() {
        Ok(())
    } else {
        Err(format!("it behaves the same, but still has {left:?} and has lost {lost:?}"))
    }
}
