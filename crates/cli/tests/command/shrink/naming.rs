//! Renaming and repackaging, on the program in `tests/command/names`.

use std::collections::HashSet;
use std::sync::LazyLock;

use super::{has, sources_in};
use crate::fixtures::{Entry, Scratch, checked, compile, unzip, zip};
use crate::toolchain::Outcome;

const PRINTS: &str = "1 2 3\nmade made made\nfirst second\nbase other near\n13 4 14 a hooked own 12\n4 9 six7\n\
                      1 note 8\n10 proxied\ntagged 9 11\ntrue\n";
/// Without optimization every class and every access stays for naming to deal with.
const RULES: &str = "-dontoptimize
    -keep class names.Main { public static void main(java.lang.String[]); }
    -keepclassmembers class names.Main$Counter { volatile int a; }
    -keepclassmembers,allowobfuscation class names.Main$Child, names.Main$Parent { <fields>; }
    -keep,allowobfuscation class names.Main$Service, names.Main$Tag, names.Main$Point { *; }
    -keep,allowobfuscation class names.Main$Outer*
    -keepattributes RuntimeVisibleAnnotations,AnnotationDefault,Record,InnerClasses\n";
const FLAGS: &str = "--trust-rules --mapping map --classpath library.jar";

/// Has `in.jar` and `library.jar`.
fn scratch() -> Scratch {
    static COMPILED: LazyLock<Result<Vec<Entry>, String>> = LazyLock::new(|| compile(sources_in("names")?));
    let (library, program): (Vec<_>, Vec<_>) =
        checked(COMPILED.clone()).into_iter().partition(|entry| entry.name.contains("Library"));
    let scratch = Scratch::with_jar(&program);
    scratch.write("library.jar", &zip(&library));
    scratch
}

impl Scratch {
    /// Shrinks the program and runs it.
    #[track_caller]
    fn rename(&self, rules: &str) -> Outcome {
        let (_, outcome) = self.shrink(FLAGS, &format!("{RULES}{rules}"));
        assert_eq!(self.jdk("java", "-Xverify:all -cp out.jar:library.jar names.Main"), PRINTS);
        outcome
    }

    fn new_package(&self, class: &str) -> String {
        self.new_name(class).rsplit_once('.').map_or("", |(package, _)| package).to_owned()
    }

    /// The name that the file `map` gives a member, such as `size()`.
    #[track_caller]
    fn new_member_name(&self, class: &str, member: &str) -> String {
        let (mapping, header) = (self.read_text("map"), format!("{class} -> "));
        let lines = mapping.lines().skip_while(|line| !line.starts_with(&header)).skip(1);
        let mut members = lines.take_while(|line| line.starts_with([' ', '#']));
        let line = members.find(|line| line.contains(&format!(" {member}")));
        line.unwrap_or_else(|| panic!("{member} is not in:\n{mapping}"))
            .rsplit(' ')
            .next()
            .unwrap()
            .to_owned()
    }
}

#[test]
fn classes_move_unless_something_holds_them() {
    let scratch = scratch();
    scratch.rename("");
    for class in ["names.free.Free", "names.free.Square", "names.free.Free$Mate", "names.Main$Sized"] {
        assert_eq!(scratch.new_name(class).len(), 1, "{class}");
    }
    for class in ["names.Neighbour", "names.base.Base", "names.base.Near", "names.other.Other"] {
        assert_ne!(scratch.new_name(class), class);
        assert_eq!(scratch.new_package(class), class.rsplit_once('.').unwrap().0);
    }
}

#[test]
fn members_with_different_descriptors_share_a_name_unless_they_are_listed() {
    let scratch = scratch();
    scratch.rename("");
    let name = |class: &str, member| scratch.new_member_name(class, member);
    assert_eq!(name("names.base.Base", "describe("), name("names.base.Base", "near("));
    assert_eq!(name("names.Main$Bag", "size("), name("names.Main$Sized", "size("));
    assert_eq!(name("names.Main$Bag", "size(").len(), 1);
    assert_ne!(name("names.Main$Bag", "secret("), name("names.Main$Defaulted", "fallback("));
    assert_ne!(name("names.Main$Service", "number("), name("names.Main$Service", "text("));
    assert_eq!(name("names.Main$Tag", "label("), "label");
    assert_eq!(name("names.Main$Extension", "hook("), "hook");
}

#[test]
fn classes_that_are_tied_to_a_kept_one_stay_with_it() {
    let scratch = scratch();
    scratch.rename("-keepnames class names.free.Square");
    for class in ["Free", "Free$Mate", "Free$Guarded", "Free$Shape"] {
        assert_eq!(scratch.new_package(&format!("names.free.{class}")), "names.free");
    }
}

#[test]
fn rules_say_where_classes_go() {
    let scratch = scratch();
    for (rule, package) in [
        ("-repackageclasses in.side", "in.side"),
        ("-flattenpackagehierarchy flat", "flat.?"),
        ("-dontrepackage", "names.?"),
        ("-keeppackagenames names.fr*", "names.free"),
    ] {
        scratch.rename(rule);
        let actual = scratch.new_package("names.free.Free");
        let matches = actual.chars().zip(package.chars()).all(|(a, b)| a == b || b == '?');
        assert!(matches && actual.len() == package.len(), "{rule}: {actual}");
    }
}

#[test]
fn dictionaries_supply_names_but_not_those_of_devices_or_other_classes() {
    let scratch = scratch();
    scratch.write("members.txt", "\u{feff}# not these\r\nalpha, 2nd beta alpha\r\n".as_bytes());
    scratch.write("classes.txt", b"con Aux lpt1 Library Word word");
    scratch.write("packages.txt", b"nul library parcel");
    let dictionaries = "-obfuscationdictionary members.txt -classobfuscationdictionary classes.txt
                        -packageobfuscationdictionary packages.txt\n";
    scratch.rename(&format!("{dictionaries}-repackageclasses names.library"));
    let output = unzip(&scratch.read("out.jar"));
    assert!(has(&output, "names/library/Word.class"));
    for refused in ["con", "Aux", "lpt1", "Library", "word"] {
        assert!(!has(&output, &format!("names/library/{refused}.class")), "{refused}");
    }
    assert_eq!(scratch.new_member_name("names.base.Base", "near("), "alpha");
    assert!(!scratch.read_text("map").contains("-> 2nd"));
    scratch.rename(&format!("{dictionaries}-dontrepackage"));
    assert_eq!(scratch.new_package("names.free.Free"), "names.parcel");
    let missing = scratch.try_shrink(FLAGS, &format!("{RULES}-obfuscationdictionary absent.txt"));
    assert!(missing.status == Some(1) && missing.stderr.contains("absent.txt"), "{missing}");
}

#[test]
fn unique_names_tell_members_apart_across_classes() {
    let scratch = scratch();
    let distinct = |rules: &str| {
        scratch.rename(rules);
        let members =
            [("names.Main$Bag", "size("), ("names.Main$Service", "number("), ("names.Neighbour", "peek(")];
        let more =
            [("names.Main", "hidden("), ("names.free.Square", "sides("), ("names.free.Free$Mate", "peek(")];
        members
            .iter()
            .chain(&more)
            .map(|it| scratch.new_member_name(it.0, it.1))
            .collect::<HashSet<_>>()
            .len()
    };
    assert!(distinct("") < 5);
    assert_eq!(distinct("-useuniqueclassmembernames"), 5);
}

#[test]
fn an_applied_mapping_gives_the_same_output_again() {
    let scratch = scratch();
    scratch.rename("-flattenpackagehierarchy flat");
    let first = scratch.read("out.jar");
    scratch.write("old.map", &scratch.read("map"));
    let outcome = scratch.rename("-applymapping old.map");
    assert!(scratch.read("out.jar") == first && outcome.stderr.is_empty(), "{outcome}");
}

#[test]
fn an_applied_mapping_follows_a_renamed_library() {
    let scratch = scratch();
    scratch.write("library.pro", b"-dontoptimize -keep,allowobfuscation class ** { *; }");
    scratch
        .cortado("shrink library.jar -o small.jar --rules library.pro --trust-rules --mapping library.map");
    assert!(!has(&unzip(&scratch.read("small.jar")), "names/library/Library.class"));
    for rule in ["", "-dontobfuscate"] {
        scratch.shrink(FLAGS, &format!("{RULES}-applymapping library.map {rule}"));
        assert_eq!(scratch.jdk("java", "-cp out.jar:small.jar names.Main"), PRINTS);
    }
}

#[test]
fn applied_names_that_would_break_the_program_are_declined() {
    let scratch = scratch();
    let mapping = "names.Main -> Start:\nnames.Neighbour -> far.Away:\n\
                   names.Main$Sized -> Twin:\nnames.Main$Wide -> Twin:\n\
                   names.Main$Bag -> names.Sack:\n    int size() -> same\n    int secret() -> same\n";
    scratch.write("old.map", mapping.as_bytes());
    let outcome = scratch.rename("-applymapping old.map");
    assert_eq!(scratch.new_name("names.Main$Bag"), "names.Sack");
    for reason in ["it keeps its name", "it must share a package", "another class has", "another member has"]
    {
        assert_eq!(outcome.stderr.matches(reason).count(), 1, "{reason}: {outcome}");
    }
    for (bad, message) in
        [("a -> b\n", "line 1"), ("a -> b;:\n", "class names"), ("a -> b:\n int c -> <d>", "`<d>`")]
    {
        scratch.write("old.map", bad.as_bytes());
        let outcome = scratch.try_shrink(FLAGS, &format!("{RULES}-applymapping old.map"));
        assert!(outcome.status == Some(1) && outcome.stderr.contains("old.map: "), "{outcome}");
        assert!(outcome.stderr.contains(message), "{outcome}");
    }
}

#[test]
fn a_crowded_class_gets_longer_names() {
    let scratch = Scratch::new();
    let fields: String = (0..4000).map(|index| format!("static int field{index};")).collect();
    let writes: String = (0..4000).map(|index| format!("field{index} = {index};")).collect();
    let sum: String = (0..4000).map(|index| format!("sum += field{index};")).collect();
    let source = format!(
        "public class Crowd {{ {fields} public static void main(String[] args) {{
            {writes} int sum = 0; {sum} System.out.println(sum); }} }}"
    );
    scratch.write("Crowd.java", source.as_bytes());
    scratch.write("in.jar", &zip(&checked(compile([scratch.path("Crowd.java")]))));
    scratch.shrink("--main Crowd --mapping map", "-dontoptimize");
    assert_eq!(scratch.jdk("java", "-cp out.jar Crowd"), "7998000\n");
    assert_eq!(scratch.read_text("map").matches("    int field").count(), 4000);
}
