//! A site that cannot be bounded: what it keeps, the warning, and the rules that narrow it.

use std::sync::LazyLock;

use super::has;
use crate::fixtures::{Entry, Scratch, checked, compile, manifest};
use crate::toolchain::source;

const RUN: &str = "-jar out.jar Plugins$Wanted";
const PRINTS: &str = "wanted constant 16\n";
const SPARE: &str = "Plugins$Spare.class";

fn plugins() -> Scratch {
    static COMPILED: LazyLock<Result<Vec<Entry>, String>> =
        LazyLock::new(|| compile([source("command/Plugins.java")]));
    Scratch::with_jar(&[vec![manifest("Main-Class: Plugins")], checked(COMPILED.clone())].concat())
}

#[test]
fn an_open_site_keeps_all_classes_until_the_suggested_rules_narrow_it() {
    let scratch = plugins();
    let (output, outcome) = scratch.shrink("--mapping map", "");
    assert!(has(&output, SPARE));
    assert_eq!(scratch.jdk("java", RUN), PRINTS);
    assert!(
        outcome.stderr.contains("Plugins.load, line 11: this use of java.lang.Class.forName"),
        "{outcome}"
    );

    let suggested: Vec<&str> = outcome.stderr.lines().filter(|line| line.starts_with("  -")).collect();
    let (output, outcome) =
        scratch.shrink("--mapping map", &suggested.join("\n").replace("CLASS", "Plugins$Wanted"));
    assert!(!has(&output, SPARE) && !outcome.stderr.contains("warning"), "{outcome}");
    assert_eq!(scratch.jdk("java", RUN), PRINTS);
}

#[test]
fn a_bound_on_another_method_changes_nothing() {
    let (output, _) = plugins().shrink("", "-boundreflection class Plugins { void main(...); }");
    assert!(has(&output, SPARE));
}

#[test]
fn trusted_rules_answer_for_all_but_constants() {
    let scratch = plugins();
    let (output, outcome) = scratch.shrink("--trust-rules", "-keep class Plugins$Wanted { <init>(); }");
    assert!(!has(&output, SPARE) && !has(&output, "Plugins$Labelled.class"));
    assert!(!outcome.stderr.contains("warning"), "{outcome}");
    assert_eq!(scratch.jdk("java", RUN), PRINTS);
}

#[test]
fn an_identifier_string_keeps_the_class_that_it_names() {
    let rule = "-identifiernamestring class Plugins { java.lang.String label; }";
    let (output, _) = plugins().shrink("--trust-rules", rule);
    assert!(has(&output, "Plugins$Labelled.class") && !has(&output, SPARE));
}

#[test]
fn the_providers_that_the_jdk_loads_are_kept() {
    let service = Entry::new("META-INF/services/java.nio.charset.spi.CharsetProvider", "OwnCharset$Provider");
    let classes = checked(compile([source("command/OwnCharset.java")]));
    let scratch = Scratch::with_jar(&[vec![manifest("Main-Class: OwnCharset"), service], classes].concat());
    for flags in ["--mapping map", "--trust-rules"] {
        scratch.shrink(flags, "");
        assert_eq!(scratch.jdk("java", "-jar out.jar"), "UTF-16\n");
    }
}
