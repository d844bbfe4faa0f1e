//! What options set, and the errors in them.

use std::path::Path;

use cortado_rules::{
    Destination, Dialect, Filter, Modifiers, NullChecks, Packaging, PathEntry, Rules, embedded_entries,
};

use crate::{read, read_files};

/// The configuration without its comments.
fn options_of(rules: &Rules) -> Vec<&str> {
    rules.configuration().lines().filter(|line| !line.starts_with('#')).collect()
}

fn passing(filter: &Filter, names: &str) -> String {
    names.split(' ').filter(|name| filter.matches(name.as_bytes())).collect::<Vec<_>>().join(" ")
}

#[test]
fn filters_match_by_the_syntax_of_their_names() {
    let text = "-dontwarn !a.b.*, a.** -dontwarn 'x.Y' -dontnote -keepattributes *Annotation*,\n Signature \
        -keeppackagenames * -adaptresourcefilenames *.properties,é/** \
        -optimizations !code/* -optimizations !class/merging/vertical";
    let options = read(text).unwrap().options;
    assert_eq!(passing(&options.dont_warn, "a/b/C a/b/c/D x/Y x/Z"), "a/b/c/D x/Y");
    assert_eq!(passing(&options.dont_note, "a/B C"), "a/B C");
    assert_eq!(
        passing(&options.keep_attributes, "AnnotationDefault Signature Exceptions"),
        "AnnotationDefault Signature"
    );
    assert_eq!(passing(&options.keep_package_names, "a a/b"), "a");
    assert_eq!(
        passing(&options.adapt_resource_file_names, "a.properties b/a.properties é/x/y"),
        "a.properties é/x/y"
    );
    assert_eq!(passing(&options.keep_directories, "a"), "");
    let allowed = ["code/removal/simple", "class/merging/vertical", "class/merging/horizontal"];
    assert_eq!(allowed.map(|name| options.allows_optimization(name)), [false, false, true]);
}

#[test]
fn options_set_their_fields() {
    let text = "-dontobfuscate -repackageclasses 'a.b' -flattenpackagehierarchy -dontrepackage -printseeds \
        -renamesourcefileattribute -printmapping '/my maps/é.txt' -processkotlinnullchecks remove \
        -processkotlinnullchecks -maximumremovedandroidloglevel INFO @a.B class * -maximumremovedandroidloglevel 2 \
        -target 1.8 -optimizationpasses 5 -android -dump -keepnames,allowobfuscation class A";
    let Rules { options, warnings, keeps, .. } = read(text).unwrap();
    assert!(options.dont_obfuscate && !options.dont_shrink);
    assert_eq!(options.packaging, Packaging::Repackage("a/b".into()));
    assert_eq!((options.print_seeds, options.print_usage), (Some(Destination::StandardOutput), None));
    assert_eq!(options.print_mapping, Some(Destination::File("/my maps/é.txt".into())));
    assert_eq!(
        (options.source_file, options.kotlin_null_checks),
        (Some(String::new()), Some(NullChecks::Remove))
    );
    let logs: Vec<_> =
        options.removed_android_logs.iter().map(|logs| (logs.level, logs.within.is_some())).collect();
    assert_eq!((logs, options.target.unwrap().0), (vec![(4, true), (2, false)], 52));
    assert_eq!(keeps[0].modifiers, Modifiers::ALLOW_SHRINKING | Modifiers::ALLOW_OBFUSCATION);
    assert!(warnings.len() == 1 && warnings[0].to_string().contains("`-dump` is ignored"));
}

#[test]
fn outputs_take_the_inputs_before_them() {
    let mut rules = Rules::default();
    (rules.dialect, rules.properties) = (Dialect::ProGuard, vec![("java.home".into(), "/jdk".into())]);
    let text = "-injar 'my app.jar'(!META-INF/**):b.jar -injars c.war(lib/*.jar;) -outjar x.jar(**.class) -outjars y \
        -basedirectory sub -injars d.jar -libraryjar <java.home>/a.jmod(!**.jar;!module-info.class)";
    rules.add_text("arguments", text).unwrap();
    let paths = |entries: &[PathEntry]| {
        entries.iter().map(|entry| entry.path.display().to_string()).collect::<Vec<_>>().join(",")
    };
    let groups = &rules.options.groups;
    let listed: Vec<_> =
        groups.iter().map(|group| format!("{}>{}", paths(&group.inputs), paths(&group.outputs))).collect();
    assert_eq!(listed, ["my app.jar,b.jar,c.war>x.jar,y", "sub/d.jar>"]);
    let [app, _, war] = &groups[0].inputs[..] else { unreachable!() };
    assert!(app.accepts(b"A.class") && !app.accepts(b"META-INF/a/b") && war.accepts(b"any"));
    assert_eq!((war.archives[0].0, &*passing(&war.archives[0].1, "lib/a.jar b.jar")), ("jar", "lib/a.jar"));
    assert_eq!(paths(&rules.options.library_jars), "/jdk/a.jmod");
}

#[test]
fn files_include_others_from_where_they_are() {
    let rules = read_files(&[
        ("main.pro", b"-dontwarn @sub/one.pro -basedirectory sub -include 'two words.pro' -keep class D"),
        ("sub/one.pro", b"-keep class A # first\n-include three.pro"),
        ("sub/three.pro", b"-keep class B"),
        ("sub/two words.pro", b"-keep class C"),
    ])
    .unwrap();
    assert_eq!(
        options_of(&rules),
        ["-dontwarn", "-keep class A", "-keep class B", "-keep class C", "-keep class D"]
    );
    assert_eq!(rules.configuration().matches("main.pro\n").count(), 2);
}

#[test]
fn encodings_and_line_ends_do_not_matter() {
    let text = "\u{feff}# A comment\r\n-keep class é\r\n# More\r-keep class B\n\u{feff}-verbose";
    let utf16 = |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
    let latin_comment = [text.as_bytes(), b" # caf\xe9"].concat();
    for bytes in [text.into(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), latin_comment] {
        let rules = read_files(&[("keep.pro", &bytes)]).unwrap();
        assert_eq!(options_of(&rules), ["-keep class é", "-keep class B", "-verbose"]);
    }
}

#[test]
fn a_library_offers_the_rules_for_this_version() {
    let chosen = |names: &[&str]| embedded_entries(names.iter().map(|name| name.as_bytes()));
    let names = [
        "META-INF/proguard/",
        "META-INF/proguard/one.pro",
        "META-INF/proguard/other.txt",
        "META-INF/com.android.tools/r8-from-1.6.0/one.pro",
        "META-INF/com.android.tools/r8-upto-1.6.0/other.txt",
        "META-INF/com.android.tools/r8-from-1.6.0-upto-99.0.0/a.pro",
        "META-INF/com.android.tools/r8-from-99.0.0/a.pro",
        "META-INF/com.android.tools/r8-from-1.6/a.pro",
        "META-INF/com.android.tools/proguard/a.pro",
        "META-INF/com.android.tools/r8/b.pro",
        "proguard.txt",
    ];
    assert_eq!(chosen(&names), [2, 3, 5, 9]);
    assert_eq!(chosen(&["proguard.txt", "classes.jar"]), [0]);
}

#[test]
fn a_library_names_no_files_and_is_named_when_it_turns_a_phase_off() {
    let mut rules = Rules::default();
    let text = b"-dontoptimize -printmapping out.txt -checkdiscard class A -keep class A";
    rules.add_embedded("lib.jar", "a.pro", text).unwrap();
    let options = &rules.options;
    assert!(options.dont_optimize && options.print_mapping.is_none() && options.check_discard.is_empty());
    assert!(rules.keeps[0].classes.is_embedded);
    assert!(
        rules.warnings[0]
            .to_string()
            .starts_with("lib.jar:a.pro:1:1: `-dontoptimize` in this library's rules")
    );
    assert!(rules.warnings[1].to_string().starts_with("lib.jar:a.pro:1:15: `-printmapping` is ignored"));
    for text in ["@other.pro", "-injars a.jar"] {
        let error = rules.add_embedded("lib.jar", "b.pro", text.as_bytes()).unwrap_err();
        assert!(error.to_string().contains("cannot name files"), "{error}");
    }
}

#[test]
fn an_error_points_at_its_place() {
    assert_eq!(
        read("-verbose\r\n-keep class é {\tint x }\r\n").unwrap_err(),
        "keep.pro:2:23: expected `;`, found `}`\n  -keep class é { int x }\n                        ^"
    );
    let cases = [
        ("-kep class A", "1:1: `-kep` is not an option"),
        ("keep class A", "1:1: expected an option"),
        ("-injar a", "1:1: `-injar` is not an option: write `-injars` in full"),
        ("-if class A -dontshrink", "1:13: expected a `-keep` option after the condition"),
        ("-keystore a", "1:1: `-keystore` is not supported: sign"),
        ("-verbose\r-dontwarn a,", "2:13: expected a name, found the end of the file"),
        ("-repackageclasses a..b", "1:19: `a..b` is not the name of a package"),
        ("-injars a(;;;;;;;;b)", "1:10: an entry takes at most eight filters"),
        ("-assumevalues class A { int x = 2..1; }", "1:33: expected an integer, or a range"),
        ("-assumevalues class A { int x = 1.5; }", "1:33: expected an integer, or a range"),
        ("-assumevalues class A { int x = ; }", "1:33: expected a value"),
        ("-if class !*A -keep class <1>", "1:27: `<1>` refers to a negated wildcard"),
        ("-keep class A<T>", "1:13: `A<T>` is not a name"),
        ("-keep,allowall class A", "1:7: expected a modifier"),
        ("-keep A", "1:7: expected `class`, `interface` or `enum`, found `A`"),
        ("-keep class\n-verbose", "2:1: expected the name of a class, found `-verbose`"),
        ("-keep class A {\n\n", "1:16: expected a member or `}`, found the end of the file"),
        ("-keep class A { run(); }", "1:17: a method needs the type of its result"),
        ("-keep class A { int[ x; }", "1:17: `int[` is not a type"),
        ("-keep class A { void f(int int); }", "1:28: expected `,` or `)`"),
        ("-keep class A { int f() return 1; }", "1:25: expected `;`"),
        ("-keep class *A { <2> x; }", "1:18: `<2>` refers to no wildcard: there are 1 before it"),
        ("-include 'a", "1:10: this quotation does not end"),
        ("@<no.such>/a", "1:2: the property `<no.such>` has no value"),
        ("@gone.pro", "1:2: cannot include gone.pro: "),
        ("@keep.pro", "1:2: these files include each other without end"),
    ];
    for (text, message) in cases {
        let error = read(text).unwrap_err();
        assert!(error.starts_with(&format!("keep.pro:{message}")), "{text}: {error}");
    }
    let error = read_files(&[("keep.pro", b"-keep class caf\xe9")]).unwrap_err();
    assert!(error.starts_with("keep.pro:1:16: this is not UTF-8 text"), "{error}");
    let missing = Rules::read(&[Path::new("no such file.pro").into()]).unwrap_err();
    assert!(missing.to_string().starts_with("no such file.pro: "));
}

#[test]
fn no_prefix_of_a_file_panics() {
    let text =
        "-keep,includecode @é !final class !a.*,b extends @c d { @e !static é[] f(...,%); <init>(); } @'é'";
    let errors = text.char_indices().filter(|&(end, _)| read(&text[..end]).is_err()).count();
    assert!(errors > text.len() / 2);
}

#[test]
fn each_limit_is_reached_and_then_refused() {
    type Rule = fn(usize) -> String;
    let cases: [(Rule, usize, &str); 4] = [
        (|count| format!("-keep class {}", "?".repeat(count)), 256, "too many wildcards"),
        (|count| format!("-keep class {}<1>", "*a".repeat(count)), 4, "may have `*` only 4 times"),
        (|count| format!("-keep class A {{ {} *; }}", "@* ".repeat(count)), 8, "only 8 annotations"),
        (
            |count| format!("-keep class A {{ void m({}); }}", vec!["%"; count].join(",")),
            255,
            "this many parameters",
        ),
    ];
    for (rule, limit, message) in cases {
        read(&rule(limit)).unwrap();
        assert!(read(&rule(limit + 1)).unwrap_err().contains(message), "{message}");
    }
}

#[test]
fn includes_that_multiply_are_refused() {
    let texts =
        Vec::from_iter((0..30).map(|level| (format!("{level}"), format!("@{}\n", level + 1).repeat(2))));
    let mut files = Vec::from_iter(texts.iter().map(|(name, text)| (&name[..], text.as_bytes())));
    files.push(("30", b"-dontwarn"));
    read_files(&files[20..]).unwrap();
    assert!(read_files(&files).unwrap_err().contains("files are included more than 10000 times"));
}
