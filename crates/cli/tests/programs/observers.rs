//! What a program's output does not show: how HotSpot's JIT and a debugger see the optimized code.

use std::path::Path;

use crate::corpus::{Corpus, Mode, same_lines};
use crate::toolchain::{jdk_tool, run};

pub const STEPPED: &str = "DebugLocals";

/// HotSpot never compiles a method whose monitors it cannot pair, so losing the pairing is a silent slowdown.
pub fn monitors_stay_paired(corpus: &Corpus, mode: Mode) -> Result<(), String> {
    const UNBALANCED: &str = "UnbalancedMonitors";
    if mismatches(&corpus.input(UNBALANCED)?, UNBALANCED)?.is_empty() {
        return Err(
            "this JVM does not report unbalanced monitors, so the test would prove nothing".to_owned()
        );
    }
    for program in ["Monitors", "MemoryModel", "DebugLocals"] {
        let mut found = mismatches(&corpus.output(mode, program)?, program)?;
        if !found.is_empty() {
            let known = mismatches(&corpus.input(program)?, program)?;
            found.retain(|line| !known.contains(line));
        }
        if !found.is_empty() {
            return Err(found.join("\n"));
        }
    }
    Ok(())
}

fn mismatches(classes: &Path, program: &str) -> Result<Vec<String>, String> {
    let mut java = jdk_tool("java")?;
    java.args(["-Xcomp", "-Xlog:monitormismatch=info:stdout:none", "-XX:CompileCommand=quiet"]);
    java.arg(format!("-XX:CompileCommand=compileonly,{program}*::*")).arg("-cp").arg(classes).arg(program);
    let printed = run(&mut java)?.success()?.stdout;
    Ok(printed.lines().filter_map(|line| Some(line[line.find("Monitor mismatch")?..].to_owned())).collect())
}

/// A debugger stops at the same lines, and sees the same variables with the same values.
pub fn stepping_is_the_same(corpus: &Corpus, output: &Path) -> Result<(), String> {
    let step_through = |classes: &Path| -> Result<String, String> {
        let mut java = jdk_tool("java")?;
        java.arg("-cp").arg(corpus.harness()?).arg("harness.StepThrough").arg(classes).arg(STEPPED);
        Ok(run(&mut java)?.success()?.stdout)
    };
    let want = step_through(&corpus.input(STEPPED)?)?;
    if !want.contains("unused:I=54") {
        return Err(format!("the debugger did not see the input's variables:\n{want}"));
    }
    same_lines(&want, &step_through(output)?)
}
