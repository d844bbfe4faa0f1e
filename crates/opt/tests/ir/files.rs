//! Runs the files in `cases`. Their directives and expected output are comments, so each parses as it is.

use std::path::{Path, PathBuf};

use cortado_opt::{Optimizer, Pipeline, rewrite_names};
use libtest_mimic::Failed;

use crate::trial::{self, Plan};

const EXPECTED: &str = "//| ";
const REFRESH: &str = "CORTADO_BLESS";

pub fn paths() -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/ir/cases");
    let entries = folder.read_dir().expect("the folder of cases exists");
    let mut paths: Vec<_> = entries.map(|entry| entry.expect("a readable entry").path()).collect();
    paths.sort();
    paths
}

fn directive<'a>(line: &'a str, name: &str) -> Option<Vec<&'a str>> {
    Some(line.strip_prefix("// ")?.strip_prefix(name)?.strip_prefix(':')?.split_whitespace().collect())
}

pub fn test(path: &Path) -> Result<(), Failed> {
    let text = std::fs::read_to_string(path)?;
    let (program, bodies) = trial::parse(&text)?;
    let (mut bodies, mut optimizer) = (bodies.iter(), Optimizer::default());
    let (mut run, mut fires, mut never) = (Vec::new(), Vec::new(), Vec::new());
    let mut refreshed = String::new();
    for line in text.lines().filter(|line| !line.starts_with(EXPECTED)) {
        refreshed.extend([line, "\n"]);
        run = directive(line, "run").unwrap_or(run);
        fires.extend(directive(line, "fires").into_iter().flatten());
        never.extend(directive(line, "never").into_iter().flatten());
        if line != "}" {
            continue;
        }
        let input = bodies.next().ok_or("a closing brace ends no method")?;
        let (pipeline, passes) = match run.split_first() {
            Some((&"size", passes)) => (Pipeline::Size, passes),
            Some((&"dex", passes)) => (Pipeline::Dex, passes),
            Some((&"speed", passes)) => (Pipeline::Speed, passes),
            Some((&"debug", passes)) => (Pipeline::Debug, passes),
            Some((&"native", passes)) => (Pipeline::Native, passes),
            Some((&"loops", passes)) => (Pipeline::Loops, passes),
            Some((&"lowered", passes)) => (Pipeline::Lowered, passes),
            Some((&"fold", passes)) => (Pipeline::Fold, passes),
            _ => return Err("`// run:` must name a pipeline".into()),
        };
        let input = &trial::input_for(pipeline, input);
        // The interpreter takes a builder's methods for unknown calls, so whole programs judge those rewrites.
        let is_judged = !input.to_string().contains("java/lang/StringBu");
        let plan = Plan { program: &program, pipeline, passes };
        let outcome = if is_judged {
            plan.stress(&mut optimizer, input, 1)?
        } else {
            plan.run(&mut optimizer, input, None, false)?
        };
        // A case for native code need not verify.
        let is_native = matches!(pipeline, Pipeline::Native | Pipeline::Loops | Pipeline::Lowered);
        let others = if is_native { std::slice::from_ref(&pipeline) } else { &trial::PIPELINES };
        for &pipeline in others.iter().filter(|_| is_judged) {
            Plan { program: &program, pipeline, passes: &[] }.stress(&mut optimizer, input, 1)?;
        }
        let has_fired = |name: &&str| outcome.counters.iter().any(|(fired, _)| fired == name);
        let wrong: Vec<_> = fires
            .drain(..)
            .filter(|name| !has_fired(name))
            .chain(never.drain(..).filter(has_fired))
            .collect();
        let output = outcome.body.to_string();
        if !wrong.is_empty() {
            return Err(format!(
                "the directives for {wrong:?} do not hold: {:?} gave\n{output}",
                outcome.counters
            )
            .into());
        }
        let lines: Vec<_> =
            if output == input.to_string() { vec!["", "unchanged", ""] } else { output.lines().collect() };
        lines[1..lines.len() - 1].iter().for_each(|line| refreshed.extend([EXPECTED, line, "\n"]));
    }
    if refreshed != text && std::env::var_os(REFRESH).is_some() {
        std::fs::write(path, refreshed)?;
    } else if refreshed != text {
        let same = text.lines().zip(refreshed.lines()).take_while(|(old, new)| old == new).count();
        let rest: Vec<_> = refreshed.lines().skip(same).take_while(|line| !line.is_empty()).collect();
        let place = format!("{}:{}", path.display(), same + 1);
        return Err(
            format!("{place}: the output differs; {REFRESH}=1 accepts it:\n{}", rest.join("\n")).into()
        );
    }
    Ok(())
}

pub fn test_coverage() -> Result<(), Failed> {
    let text = paths().iter().map(std::fs::read_to_string).collect::<Result<String, _>>()?;
    for kind in ["fires", "never"] {
        let named: Vec<_> = text.lines().filter_map(|line| directive(line, kind)).flatten().collect();
        if let Some(unknown) = named.iter().find(|name| !rewrite_names().contains(name)) {
            return Err(format!("`{unknown}` is no rewrite").into());
        }
        if let Some(missing) = rewrite_names().iter().find(|name| !named.contains(name)) {
            return Err(format!("no case says `{kind}: {missing}`").into());
        }
    }
    Ok(())
}
