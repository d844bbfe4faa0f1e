//! What keep rules keep of a real program.

use crate::fixtures::{Entry, Scratch, classes, unzip};

pub const KEEP_MAIN: &str = "-keep class sample.Ruled { public static void main(java.lang.String[]); }\n";
pub const RULED_PRINTS: &str = "called local false\n";

/// With the program in `in.jar`, and its entry point and more rules in `keep.pro`.
pub fn ruled(rules: &str, entries: &[Entry]) -> Scratch {
    let scratch = Scratch::with_jar(&[&classes("Ruled"), entries].concat());
    scratch.write("keep.pro", format!("{KEEP_MAIN}{rules}").as_bytes());
    scratch
}

pub fn entry_names(scratch: &Scratch, jar: &str) -> Vec<String> {
    unzip(&scratch.read(jar)).into_iter().map(|entry| entry.name).collect()
}

/// The entries of an output.
struct Output(Vec<Entry>);

impl Output {
    fn of(flags: &str, rules: &str) -> Self {
        let scratch = ruled(&format!("-dontoptimize {rules}"), &[]);
        scratch.cortado(&format!("r8 --classfile in.jar --pg-conf keep.pro --output out.jar {flags}"));
        Self(unzip(&scratch.read("out.jar")))
    }

    fn unrenamed(rules: &str) -> Self {
        Self::of("--no-minification", rules)
    }

    fn class(&self, name: &str) -> Option<&Entry> {
        self.0.iter().find(|entry| entry.name == format!("sample/Ruled${name}.class"))
    }

    /// Those of the nested classes that are there.
    fn classes(&self, names: &str) -> String {
        names.split(' ').filter(|name| self.class(name).is_some()).collect::<Vec<_>>().join(" ")
    }

    /// Those of the words that are constants of the class.
    fn words(&self, class: &str, words: &str) -> String {
        let bytes = &self.class(class).unwrap_or_else(|| panic!("{class} is gone")).bytes;
        let has = |word: &&str| {
            let constant = [&[1, 0, word.len() as u8], word.as_bytes()].concat();
            bytes.windows(constant.len()).any(|window| window == constant)
        };
        words.split(' ').filter(has).collect::<Vec<_>>().join(" ")
    }
}

#[test]
fn a_condition_fires_for_live_classes_and_for_what_it_keeps_itself() {
    let output = Output::unrenamed("-if class sample.Ruled$* -keep class sample.Ruled$<1>Adapter");
    let all = "UsedAdapter UsedAdapterAdapter Unused UnusedAdapter";
    assert_eq!(output.classes(all), "UsedAdapter UsedAdapterAdapter");
}

#[test]
fn a_condition_waits_for_its_members() {
    let rules = "-if class ** { *** called(); } -keep class <1>Adapter \
        -if class ** { *** uncalled(...); } -keep class sample.Ruled$Unused";
    assert_eq!(Output::unrenamed(rules).classes("UsedAdapter Unused"), "UsedAdapter");
    let later = format!("{rules} -if class **Adapter -keepclassmembers class <1> {{ *** uncalled(...); }}");
    assert_eq!(Output::unrenamed(&later).classes("UsedAdapter Unused"), "UsedAdapter Unused");
}

#[test]
fn members_are_kept_only_of_live_classes_unless_they_keep_the_class() {
    let output = Output::unrenamed("-keepclassmembers class * { @**$Marked <fields>; }");
    assert_eq!((&*output.words("Used", "marked unmarked"), &*output.classes("Unused")), ("marked", ""));
    let output = Output::unrenamed("-keepclasseswithmembers class * { @**$Marked <fields>; }");
    assert_eq!(output.classes("Unused UnusedAdapter"), "Unused");
}

#[test]
fn modifiers_give_up_parts_of_a_rule() {
    let output = Output::of(
        "",
        "-keepnames class **$Used, **$Unused { *; } -keep,allowobfuscation class **$UsedAdapter",
    );
    assert_eq!(output.classes("Used Unused UsedAdapter"), "Used");
    assert_eq!(output.words("Used", "called uncalled"), "called");
    assert_eq!(output.0.len(), Output::of("", "").0.len() + 1);
    let rule = "class **$Used { void uncalled(...); }";
    assert_eq!(Output::of("", &format!("-keep {rule}")).classes("Parameter"), "");
    assert_eq!(
        Output::of("", &format!("-keep,includedescriptorclasses {rule}")).classes("Parameter"),
        "Parameter"
    );
}

#[test]
fn compatibility_mode_keeps_more() {
    let kept = |flags| {
        let output = Output::of(
            flags,
            "-dontobfuscate -keep class **$Used { void inherited(); void hidden(); } -keep class **$Unused { int marked; }",
        );
        [
            output.words("Base", "inherited hidden"),
            output.words("Unused", "<init>"),
            output.words("Cast", "<init>"),
        ]
    };
    assert_eq!(kept(""), ["inherited", "", ""]);
    assert_eq!(kept("--pg-compat"), ["inherited hidden", "<init>", "<init>"]);
}

#[test]
fn included_code_is_copied() {
    let scratch = ruled("-keep,includecode class **$Used { *** called(); }", &[]);
    scratch.cortado("shrink in.jar --rules keep.pro --trust-rules -o out.jar");
    let output = Output(unzip(&scratch.read("out.jar")));
    assert_eq!(output.class("Used").unwrap().bytes, Output(classes("Ruled")).class("Used").unwrap().bytes);
    assert_eq!(scratch.jdk("java", "-cp out.jar sample.Ruled"), RULED_PRINTS);
}

#[test]
fn outside_code_can_implement_a_kept_interface() {
    let scratch =
        ruled("-keep interface **$Service { *; } -keep class sample.Ruled { *** describe(...); }", &[]);
    scratch.cortado("shrink in.jar --rules keep.pro --trust-rules -o out.jar");
    let client = "class Client { public static void main(String[] a) throws Exception { \
        Class<?> service = Class.forName(\"sample.Ruled$Service\"); \
        Object proxy = java.lang.reflect.Proxy.newProxyInstance(service.getClassLoader(), new Class<?>[] {service}, (p, m, x) -> \"outside\"); \
        System.out.print(Class.forName(\"sample.Ruled\").getMethod(\"describe\", service).invoke(null, proxy)); } }";
    scratch.write("Client.java", client.as_bytes());
    assert_eq!(scratch.jdk("java", "-cp out.jar Client.java"), "outside");
}

#[test]
fn the_users_rules_that_match_nothing_are_reported() {
    let rules = "-dontnote -dontwarn\n-keep class sample.Gone\n-keep class sample.Ruled { void mian(...); }\n\
        -if class **$Gone -keep class <1>\n-keep class **$Used { void absent(); }\n-boundreflection class a.**";
    let scratch = ruled(rules, &[Entry::new("META-INF/proguard/a.pro", "-keep class also.Gone")]);
    let messages = scratch.cortado("shrink in.jar --rules keep.pro -o out.jar").stderr;
    let expected = [
        "warning: keep.pro:3:1: this rule matches nothing",
        "warning: keep.pro:4:28: this matches no member of the class",
        "warning: keep.pro:5:1: this rule matches nothing",
        "warning: keep.pro:7:1: this rule matches nothing",
    ];
    assert_eq!(messages.lines().filter(|line| line.starts_with("warning")).collect::<Vec<_>>(), expected);
    assert_eq!(scratch.cortado("r8 --classfile in.jar --pg-conf keep.pro --output out.jar").stderr, "");
}

#[test]
fn a_target_below_the_classes_is_an_error() {
    let outcome = ruled("-target 1.6", &[]).try_cortado("shrink in.jar --rules keep.pro -o out.jar");
    assert!(
        outcome.stderr.starts_with("error: keep.pro:2:1: `-target` cannot lower the version of sample.Ruled")
    );
    ruled("-target 99", &[]).cortado("shrink in.jar --rules keep.pro -o out.jar");
}
