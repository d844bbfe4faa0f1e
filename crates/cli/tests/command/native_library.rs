//! What an executable has of the JDK: gates, providers, and open packages.

use std::process::Command;
use std::sync::LazyLock;

use crate::fixtures::{Entry, Scratch, checked, compile, manifest};
use crate::toolchain::{Outcome, run_limited, source};

fn jar_with(others: Vec<Entry>) -> Scratch {
    static CLASSES: LazyLock<Vec<Entry>> =
        LazyLock::new(|| checked(compile([source("command/Gated.java"), source("command/OwnCharset.java")])));
    Scratch::with_jar(&[others, CLASSES.clone()].concat())
}

/// Runs the executable `out`, and HotSpot with the same options. Returns what both print.
#[track_caller]
fn printed(scratch: &Scratch, options: &str, main: &str) -> String {
    let mut command = Command::new(scratch.path("out"));
    let printed =
        checked(run_limited(command.args(options.split_whitespace())).and_then(Outcome::success)).stdout;
    assert_eq!(printed, scratch.jdk("java", &format!("{options} -cp in.jar {main}")));
    printed
}

/// Whether the executable `out` has a class of this name.
fn has_class(scratch: &Scratch, name: &str) -> bool {
    scratch.read("out").windows(name.len()).any(|bytes| bytes == name.as_bytes())
}

const LARGE_PARTS: [&str; 3] = ["java.util.GregorianCalendar", "java.util.regex.Matcher", "sun.nio.cs.SJIS"];

#[test]
fn plain_formats_and_separators_bring_none_of_the_large_parts() {
    let scratch = jar_with(Vec::new());
    scratch.cortado("native in.jar --main Gated$Plain -o out");
    assert_eq!(printed(&scratch, "-Duser.language=de", "Gated$Plain"), "value: 1.234,5\nc\n");
    for name in LARGE_PARTS {
        assert!(!has_class(&scratch, name), "{name}");
    }
}

#[test]
fn a_constant_that_is_passed_on_opens_its_gate() {
    let scratch = jar_with(Vec::new());
    scratch.cortado("native in.jar --main Gated$Rare -o out");
    assert_eq!(
        printed(&scratch, "-Duser.language=en", "Gated$Rare"),
        "value: 2004\n1.0 0x1.8p1 2\nbaa\ntrue\n"
    );
    assert!(LARGE_PARTS.into_iter().all(|name| has_class(&scratch, name)));
}

#[test]
fn the_program_can_provide_locales_and_charsets() {
    let service = |name: &str, provider: &str| Entry::new(&format!("META-INF/services/{name}"), provider);
    let scratch = jar_with(vec![service("java.text.spi.NumberFormatProvider", "Gated$Pairs")]);
    scratch.cortado("native in.jar --main Gated$Pairs -o out");
    assert_eq!(printed(&scratch, "-Djava.locale.providers=SPI,CLDR", "Gated$Pairs"), "12,34,56\n");

    let scratch = jar_with(vec![service("java.nio.charset.spi.CharsetProvider", "OwnCharset$Provider")]);
    scratch.cortado("native in.jar --main OwnCharset -o out");
    assert_eq!(printed(&scratch, "", "OwnCharset"), "UTF-16\n");
}

#[test]
fn the_manifest_and_a_flag_open_packages() {
    let scratch = jar_with(vec![manifest("Main-Class: Gated$Prying\nAdd-Opens: java.base/java.util")]);
    for (flags, expected) in
        [("", "true false\n"), ("--add-opens java.base/java.lang=ALL-UNNAMED", "true true\n")]
    {
        scratch.cortado(&format!("native in.jar -o out {flags}"));
        assert_eq!(checked(run_limited(&mut Command::new(scratch.path("out")))).stdout, expected);
    }
    let refused = scratch.try_cortado("native in.jar -o out --add-opens java.lang");
    assert!(refused.status == Some(1) && refused.stderr.contains("java.base/java.util"), "{refused}");
}
