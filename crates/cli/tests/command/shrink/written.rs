//! The classes that `shrink` writes, from `tests/command/written`: their attributes, nests, frames and references.

use std::sync::LazyLock;

use crate::fixtures::{Entry, Scratch, checked, compile, find};
use crate::toolchain::source;

const AS_WRITTEN: &str = "-dontoptimize\n-dontobfuscate\n";

fn inputs() -> Vec<Entry> {
    static COMPILED: LazyLock<Result<Vec<Entry>, String>> = LazyLock::new(|| {
        let names = ["app/Reflected", "app/Plain", "far/Parent", "far/Grandparent"];
        compile(names.map(|name| source(&format!("command/written/{name}.java"))))
    });
    checked(COMPILED.clone())
}

fn shrunk(main: &str, flags: &str, rules: &str) -> Scratch {
    let scratch = Scratch::with_jar(&inputs());
    scratch.shrink(&format!("--main app.{main} --check {flags}"), rules);
    scratch
}

impl Scratch {
    #[track_caller]
    fn behaves_as_its_input(&self, main: &str) {
        let [before, after] = ["in", "out"].map(|jar| self.jdk("java", &format!("-cp {jar}.jar app.{main}")));
        assert_eq!(after, before);
    }

    fn listing(&self, class: &str) -> String {
        self.jdk("javap", &format!("-v -p -cp out.jar {class}"))
    }

    /// Whether the class's constant pool has this very text.
    fn mentions(&self, class: &str, text: &str) -> bool {
        let (output, entry) = (crate::fixtures::unzip(&self.read("out.jar")), utf8_entry(text));
        let bytes = &find(&output, &format!("{}.class", class.replace('.', "/"))).bytes;
        bytes.windows(entry.len()).any(|window| window == entry)
    }
}

fn utf8_entry(text: &str) -> Vec<u8> {
    [&[1], &(text.len() as u16).to_be_bytes()[..], text.as_bytes()].concat()
}

#[track_caller]
fn method<'l>(listing: &'l str, name: &str) -> &'l str {
    let start = format!(" {name}(");
    listing
        .split("\n\n")
        .skip(1)
        .find(|part| part.lines().take(2).any(|line| line.contains(&start)))
        .expect(listing)
}

#[test]
fn reflection_sees_the_same_without_rules() {
    shrunk("Reflected", "--mapping map", "").behaves_as_its_input("Reflected");
}

#[test]
fn reflection_sees_the_same_after_renaming() {
    let rules = "-keep,allowobfuscation class app.Reflected$* { *; }\n-keepattributes *";
    let scratch = shrunk("Reflected", "--trust-rules --mapping map", rules);
    for class in ["Tag", "Level", "OnlyInDefault", "OnlyInSignature", "Bean$Inner", "Point", "Circle"] {
        assert!(!scratch.new_name(&format!("app.Reflected${class}")).ends_with(class), "{class}");
    }
    scratch.behaves_as_its_input("Reflected");
}

#[test]
fn trusted_rules_retain_what_they_name_on_what_they_match() {
    let rules = format!(
        "{AS_WRITTEN}-keepattributes Signature,InnerClasses\n-keep class app.Reflected$Bean {{ *; }}"
    );
    let scratch = shrunk("Plain", "--trust-rules", &rules);
    // No class lives by a signature alone, and the class around `Bean` is gone.
    assert!(scratch.mentions("app.Reflected$Bean", "Ljava/util/Map<TT;Ljava/lang/Object;>;"));
    for absent in
        ["InnerClasses", "Exceptions", "MethodParameters", "RuntimeVisibleAnnotations", "SourceFile"]
    {
        assert!(!scratch.mentions("app.Reflected$Bean", absent), "{absent}");
    }
    assert!(!scratch.mentions("app.Plain$Stranger", "Signature"));
}

fn shrunk_as_by_proguard(rules: &str) -> Scratch {
    let scratch = Scratch::with_jar(&inputs());
    let jars = "-injars in.jar\n-outjars out.jar\n-libraryjars <java.home>/jmods/java.base.jmod";
    scratch
        .write("keep.pro", format!("{jars}\n-keep class app.Plain {{ *** main(...); }}\n{rules}").as_bytes());
    scratch.cortado("proguard @keep.pro");
    scratch
}

#[test]
fn a_method_that_loses_a_parameter_loses_what_describes_its_parameters() {
    for (rules, parameters) in [("-dontobfuscate", "(Ljava/util/List;)"), (AS_WRITTEN, "(ILjava/util/List;)")]
    {
        let listing = shrunk_as_by_proguard(rules).listing("app.Plain");
        let code = listing
            .split("\n\n")
            .find(|part| part.contains(&format!("descriptor: {parameters}V")))
            .expect(&listing);
        let has_each = ["MethodParameters:", "Signature:"].map(|name| code.contains(name));
        assert_eq!(has_each, [rules == AS_WRITTEN; 2], "{code}");
    }
}

#[test]
fn compatible_mode_retains_attributes_on_every_survivor() {
    let scratch =
        shrunk_as_by_proguard("-dontoptimize\n-keepnames class **\n-keepattributes Signature,SourceFile");
    assert!(["Signature", "Plain.java"].iter().all(|text| scratch.mentions("app.Plain$Stranger", text)));
    assert!(!scratch.mentions("app.Plain$Stranger", "InnerClasses"));
}

#[test]
fn an_annotation_stays_only_if_its_class_is_live() {
    let rules = format!("{AS_WRITTEN}-keepattributes *Annotation*\n-keep class app.Reflected$Bean\n");
    let has_each = |rules: &str| {
        let scratch = shrunk("Plain", "--trust-rules", rules);
        ["Unread", "Invisible"]
            .map(|name| scratch.mentions("app.Reflected$Bean", &format!("Lapp/Reflected${name};")))
    };
    assert_eq!(has_each(&rules), [false, false]);
    assert_eq!(has_each(&format!("{rules}-keep @interface app.Reflected$Invisible")), [false, true]);
}

#[test]
fn a_sealed_type_permits_exactly_the_subtypes_that_are_left() {
    let rules = format!("{AS_WRITTEN}-keepattributes PermittedSubclasses\n-keep class app.Reflected$Shape\n");
    let listing = shrunk("Plain", "--trust-rules", &format!("{rules}-keep class **$Circle"))
        .listing("app.Reflected$Shape");
    assert!(listing.ends_with("PermittedSubclasses:\n  app/Reflected$Circle\n"), "{listing}");
    assert!(!shrunk("Plain", "--trust-rules", &rules).mentions("app.Reflected$Shape", "PermittedSubclasses"));
}

#[test]
fn a_class_that_is_its_own_outer_class_is_written() {
    let mut entries = inputs();
    let class =
        &mut entries.iter_mut().find(|entry| entry.name == "app/Reflected$Circle.class").unwrap().bytes;
    // It ends with the two rows of `InnerClasses`, its own first.
    let row = class.len() - 16;
    class.copy_within(row..row + 2, row + 2);
    let scratch = Scratch::with_jar(&entries);
    scratch.shrink("", "-keep class app.Reflected$Circle { *; }");
    assert!(scratch.mentions("app.Reflected$Circle", "InnerClasses"));
}

#[test]
fn a_nest_holds_only_the_classes_that_need_one() {
    let scratch = shrunk("Plain", "--trust-rules", AS_WRITTEN);
    scratch.behaves_as_its_input("Plain");
    let roles = |class: &str| ["NestHost", "NestMembers"].map(|name| scratch.mentions(class, name));
    assert_eq!(["app.Plain", "app.Plain$Stranger"].map(roles), [[false, false]; 2]);
    assert_eq!(["app.Plain$Peeker", "app.Plain$Secret"].map(roles), [[true, false], [false, true]]);
}

#[test]
fn the_source_file_is_the_inputs_unless_a_mapping_or_a_rule_replaces_it() {
    let renaming = "-keepattributes SourceFile\n-renamesourcefileattribute Hidden";
    for (flags, rules, name) in
        [("", "", "Plain.java"), ("--mapping map", "", "SourceFile"), ("--trust-rules", renaming, "Hidden")]
    {
        let listing = shrunk("Plain", flags, rules).listing("app.Plain");
        assert!(listing.contains(&format!("SourceFile: \"{name}\"")), "{listing}");
    }
}

#[test]
fn kept_methods_keep_their_parameter_names_when_asked() {
    let rules = format!("{AS_WRITTEN}-keepclassmembers class app.Plain {{ *** choose(...); }}\n");
    let scratch = shrunk("Plain", "--trust-rules", &format!("{rules}-keepparameternames"));
    assert!(scratch.mentions("app.Plain", "second") && !scratch.mentions("app.Plain", "third"));
    assert!(!shrunk("Plain", "--trust-rules", &rules).mentions("app.Plain", "LocalVariableTable"));
}

#[test]
fn class_names_in_strings_follow_only_where_a_rule_says() {
    for (filter, is_adapted) in [("app.Plain", true), ("far.**", false)] {
        let scratch = shrunk(
            "Plain",
            "--trust-rules --mapping map",
            &format!("-dontoptimize\n-adaptclassstrings {filter}"),
        );
        let name =
            if is_adapted { scratch.new_name("app.Plain$Secret") } else { "app.Plain$Secret".to_owned() };
        assert!(scratch.jdk("java", "-cp out.jar app.Plain").ends_with(&format!("\n{name}\n")));
    }
}

#[test]
fn frames_stay_short_past_dead_locals_and_conditional_arguments() {
    let listing = shrunk("Plain", "--trust-rules", AS_WRITTEN).listing("app.Plain");
    for code in ["choose", "deadBelowLive"].map(|name| method(&listing, name)) {
        assert!(code.contains("StackMapTable") && !code.contains("full_frame"), "{code}");
    }
}

#[test]
fn an_inherited_member_is_named_by_a_class_that_is_there_anyway() {
    let scratch = shrunk("Plain", "--trust-rules", AS_WRITTEN);
    assert!(!scratch.mentions("app.Plain$Child", "far/Grandparent"));
    // Its own field hides the inherited one.
    assert!(
        scratch.mentions("app.Plain$Hider", "far/Grandparent")
            || scratch.mentions("app.Plain$Hider", "far/Parent")
    );
    let listing = scratch.listing("app.Plain");
    assert!(!method(&listing, "size").contains("invokeinterface"), "{listing}");
}
