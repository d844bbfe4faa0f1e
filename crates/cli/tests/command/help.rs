//! Completions in real shells, and the manual in `man`.

use std::process::Command;

use crate::fixtures::{Scratch, checked};
use crate::toolchain::{Outcome, run};

fn run_in(scratch: &Scratch, program: &str, arguments: &[&str]) -> Outcome {
    let mut command = Command::new(program);
    checked(run(command.current_dir(scratch.path("")).args(arguments)).and_then(Outcome::success))
}

fn with_script(shell: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("script", scratch.cortado(&format!("completions {shell}")).stdout.as_bytes());
    scratch
}

#[test]
fn bash_completes_commands_flags_and_values() {
    let scratch = with_script("bash");
    let complete = |words: &str| {
        let script = format!(
            "source ./script; COMP_WORDS=(cortado {words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
             _cortado cortado \"${{COMP_WORDS[-1]}}\" \"${{COMP_WORDS[-2]}}\"; echo \"${{COMPREPLY[@]}}\""
        );
        run_in(&scratch, "bash", &["-c", &script]).stdout
    };
    assert_eq!(complete("shr"), "shrink\n");
    assert_eq!(complete("shrink --tru"), "--trust-rules\n");
    assert_eq!(complete("native --target a"), "aarch64 armv7\n");
}

#[test]
fn fish_completes_values_and_files() {
    let scratch = with_script("fish");
    scratch.write("app.jar", b"");
    let complete = |words: &str| {
        let script = format!("function cortado; end; source ./script; complete -C 'cortado {words}'");
        run_in(&scratch, "fish", &["--no-config", "-c", &script]).stdout
    };
    assert!(complete("native --target aa").starts_with("aarch64"));
    assert_eq!(complete("opt ap"), "app.jar\n");
}

#[test]
fn zsh_loads_its_script() {
    let script = "autoload -U compinit; compinit -D -u; source ./script; print $_comps[cortado]";
    assert_eq!(run_in(&with_script("zsh"), "zsh", &["-f", "-c", script]).stdout, "_cortado\n");
}

#[test]
fn the_manual_has_a_page_for_each_command() {
    let scratch = Scratch::new();
    scratch.cortado("manual man/man1");
    let page = |name: &str| {
        let shown =
            run_in(&scratch, "man", &["--warnings", "--no-hyphenation", "-E", "ascii", "-M", "man", name]);
        assert_eq!(shown.stderr, "");
        shown.stdout
    };
    let overview = page("cortado");
    assert!(overview.contains("cortado-native(1)") && overview.contains("JAVA_HOME"), "{overview}");
    assert!(page("cortado-shrink").contains("--trust-rules"));
    assert!(page("cortado-r8").contains("--pg-conf FILE"));
    assert!(page("cortado-retrace").contains("--regex"));

    scratch.write("file", b"");
    let refused = scratch.try_cortado("manual file");
    assert_eq!(refused.status, Some(1));
    assert!(refused.stderr.starts_with("error: file: "), "{}", refused.stderr);
}
