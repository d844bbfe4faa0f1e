//! `cortado shrink` and `cortado why`, on the program in `tests/command/shop`.

mod archives;
mod bad_input;
mod dex;
mod enums;
mod groups;
mod kotlin;
mod naming;
mod reflection;
mod reports;
mod resources;
mod retrace;
mod written;

use std::path::PathBuf;
use std::sync::LazyLock;

use crate::fixtures::{Entry, Scratch, checked, compile, find, manifest, unzip};
use crate::toolchain::{Outcome, files, source};

const PRINTS: &str = "cart 3 hi hello notes\n";
const CART: &str = "shop/parts/Cart.class";
const GREETERS: &str = "META-INF/services/shop.spi.Greeter";
const IDLERS: &str = "META-INF/services/shop.spi.Greeter$Idle";
/// What trusted rules must say for the program to run.
const KEEP_NOTES: &str = "-keep class shop.data.Notes\n";

fn sources() -> Result<Vec<PathBuf>, String> {
    sources_in("shop")
}

fn sources_in(program: &str) -> Result<Vec<PathBuf>, String> {
    let folder = source("command").join(program);
    Ok(files(&folder)?.iter().map(|file| folder.join(file)).collect())
}

fn classes() -> Vec<Entry> {
    static COMPILED: LazyLock<Result<Vec<Entry>, String>> = LazyLock::new(|| compile(sources()?));
    checked(COMPILED.clone())
}

/// The classes and the resources.
fn contents() -> Vec<Entry> {
    let resources = vec![
        Entry::new(GREETERS, "# two of them\r\n  shop.spi.Greeter$Hi # first\r\n\r\nshop.spi.Greeter$Hello"),
        Entry::new(IDLERS, "shop.spi.Greeter$Sleeper\n"),
        Entry::new("shop/data/notes.txt", "notes"),
    ];
    [classes(), resources].concat()
}

/// A runnable jar's entries, with more at the end.
fn shop(more: &[Entry]) -> Vec<Entry> {
    [&[manifest("Main-Class: shop.Main")], &contents()[..], more].concat()
}

fn has(entries: &[Entry], name: &str) -> bool {
    entries.iter().any(|entry| entry.name == name)
}

#[track_caller]
fn text<'a>(entries: &'a [Entry], name: &str) -> &'a str {
    str::from_utf8(&find(entries, name).bytes).unwrap()
}

impl Scratch {
    /// Shrinks `in.jar` into `out.jar`, with `rules` in `keep.pro`.
    fn try_shrink(&self, flags: &str, rules: &str) -> Outcome {
        self.write("keep.pro", rules.as_bytes());
        self.try_cortado(&format!("shrink in.jar -o out.jar --rules keep.pro {flags}"))
    }

    #[track_caller]
    fn shrink(&self, flags: &str, rules: &str) -> (Vec<Entry>, Outcome) {
        let outcome = checked(self.try_shrink(flags, rules).success());
        (unzip(&self.read("out.jar")), outcome)
    }

    fn read_text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    /// The name that the file `map` gives a class.
    #[track_caller]
    fn new_name(&self, class: &str) -> String {
        let (mapping, start) = (self.read_text("map"), format!("{class} -> "));
        let name = mapping.lines().find_map(|line| line.strip_prefix(&start)?.strip_suffix(':'));
        name.unwrap_or_else(|| panic!("{class} is not in the mapping:\n{mapping}")).to_owned()
    }
}

#[test]
fn without_a_mapping_dead_classes_go_and_names_stay() {
    let input = shop(&[]);
    let scratch = Scratch::with_jar(&input);
    let outcome = scratch.cortado("shrink in.jar -o out.jar");
    let output = unzip(&scratch.read("out.jar"));
    assert!(output.iter().all(|entry| has(&input, &entry.name)));
    assert!(has(&output, CART) && !has(&output, "shop/Others.class"));
    assert_eq!(scratch.jdk("java", "-jar out.jar"), PRINTS);
    let measure = |entries: &[Entry]| {
        let classes = entries.iter().filter(|entry| entry.name.ends_with(".class"));
        classes.fold((0, 0), |(count, bytes), class| (count + 1, bytes + class.bytes.len()))
    };
    let (before, after) = (measure(&input), measure(&output));
    let summary = format!("{} of {} classes, {} -> {} bytes (-", after.0, before.0, before.1, after.1);
    assert!(outcome.stdout.starts_with(&summary) && outcome.stderr.is_empty(), "{outcome}");
}

#[test]
fn trusted_rules_rename_unless_they_forbid_it() {
    let scratch = Scratch::with_jar(&shop(&[]));
    assert!(!has(&scratch.shrink("--trust-rules", KEEP_NOTES).0, CART));
    assert_eq!(scratch.jdk("java", "-jar out.jar"), PRINTS);
    assert!(has(&scratch.shrink("--trust-rules", "-dontobfuscate").0, CART));
}

#[test]
fn rules_alone_can_keep_a_library() {
    let scratch = Scratch::with_jar(&classes());
    let (output, _) = scratch.shrink("", "-keep class shop.parts.Cart { public *; }");
    assert!(has(&output, CART) && !has(&output, "shop/Main.class"));
}

#[test]
fn the_rules_of_every_input_count_though_their_files_have_one_name() {
    let rules = |class: &str| Entry::new("META-INF/proguard/rules.pro", format!("-keep class {class}"));
    let scratch = Scratch::with_jar(&shop(&[rules("shop.Others$Agent")]));
    scratch.write("second.jar", &crate::fixtures::zip(&[rules("shop.Others$Version")]));
    scratch.cortado("shrink in.jar second.jar -o out.jar");
    let output = unzip(&scratch.read("out.jar"));
    assert_eq!(
        ["Agent", "Version", "Client"].map(|name| has(&output, &format!("shop/Others${name}.class"))),
        [true, true, false]
    );
}

#[test]
fn a_dependency_stays_out_and_finds_what_it_calls() {
    let (library, rest): (Vec<_>, Vec<_>) =
        classes().into_iter().partition(|entry| entry.name.contains("$Library"));
    let scratch = Scratch::new();
    scratch.write("library.jar", &crate::fixtures::zip(&library));
    for (lines, flags) in [("", "--classpath library.jar"), ("\nClass-Path: library.jar ./", "")] {
        let head = manifest(&format!("Main-Class: shop.Others$Client{lines}"));
        scratch.write("in.jar", &crate::fixtures::zip(&[&[head], &rest[..]].concat()));
        let (output, _) = scratch.shrink(&format!("--mapping map {flags}"), "");
        assert!(!has(&output, &library[0].name));
        assert_eq!(scratch.jdk("java", "-cp out.jar:library.jar shop.Others$Client"), "client 7\n");
    }
}

#[test]
fn the_bytes_do_not_depend_on_threads_or_paths() {
    let rules = "-printseeds seeds\n-printusage usage\n";
    let run = |threads: usize| {
        let scratch = Scratch::with_jar(&shop(&[Entry::new("shop/parts/", "")]));
        scratch.shrink(&format!("--mapping map --threads {threads}"), rules);
        ["out.jar", "map", "seeds", "usage"].map(|name| scratch.read(name))
    };
    let first = run(1);
    assert!([2, 7].into_iter().all(|threads| run(threads) == first));
}

#[test]
fn timings_name_the_phases() {
    let (_, outcome) = Scratch::with_jar(&shop(&[])).shrink("--timings --check", "");
    for phase in ["open", "analyze", "write-archives"] {
        assert!(outcome.stderr.contains(&format!("time {phase} ")), "{outcome}");
    }
}
