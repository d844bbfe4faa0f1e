//! `shrink --dex` and `r8`, on the programs in `tests/command/devices`. An output runs as the jar that `opt` makes of it.

use std::sync::LazyLock;

use super::{GREETERS, KEEP_NOTES, PRINTS, has, shop, sources_in};
use crate::fixtures::{Entry, Scratch, checked, compile, unzip, zip};
use crate::toolchain::android::{dexdump, verify};

const SHAPES: &str = "-keep class app.Shapes { public static *** main(...); public *** painters; }\n\
                      -keepnames class app.Shapes$Square\n-keepattributes Signature,InnerClasses,*Annotation*\n";
const INTACT: &str = "-keep,includecode class app.Shapes$Workshop { *; }\n";

/// With `in.jar`, and the stand-ins for the platform in `android.jar`.
fn devices() -> Scratch {
    static COMPILED: LazyLock<Result<Vec<Entry>, String>> = LazyLock::new(|| compile(sources_in("devices")?));
    let (app, platform): (Vec<_>, Vec<_>) =
        checked(COMPILED.clone()).into_iter().partition(|entry| entry.name.starts_with("app/"));
    let scratch = Scratch::with_jar(&app);
    scratch.write("android.jar", &zip(&platform));
    scratch
}

impl Scratch {
    /// Runs `r8` into `out.zip`, and returns the listing of that once ART has verified it.
    #[track_caller]
    fn r8_to_dex(&self, flags: &str, rules: &str) -> String {
        self.write("keep.pro", rules.as_bytes());
        self.cortado(&format!("r8 in.jar --output out.zip --pg-conf keep.pro {flags}"));
        checked(verify(&self.path("out.zip")));
        checked(dexdump(&self.path("out.zip")))
    }

    #[track_caller]
    fn run_shrunk_dex(&self, main: &str) -> String {
        self.cortado("opt out.zip -o back.jar");
        self.jdk("java", &format!("-cp back.jar:android.jar {main}"))
    }

    fn marker(&self) -> String {
        let dex = crate::fixtures::find(&unzip(&self.read("out.zip")), "classes.dex").bytes.clone();
        let text = String::from_utf8_lossy(&dex);
        text[text.find("~~R8{").expect("a marker")..].split('\0').next().unwrap().to_owned()
    }
}

fn declares(listing: &str, class: &str) -> bool {
    listing.contains(&format!("Class descriptor  : 'L{class};'"))
}

#[test]
fn desugared_code_runs_and_retraces_as_its_input() {
    let scratch = devices();
    let original = scratch.jdk("java", "-cp in.jar app.Shapes");
    assert!(original.contains("lambda$side$0(Shapes.java:"), "{original}");
    for api in [21, 26] {
        for more in ["", INTACT, "-dontoptimize", "-dontobfuscate", "-dontshrink -dontwarn android.**"] {
            scratch.r8_to_dex(&format!("--min-api {api} --pg-map-output map"), &format!("{SHAPES}{more}"));
            scratch.write("trace", scratch.run_shrunk_dex("app.Shapes").as_bytes());
            let retraced = scratch.cortado("retrace --verify-mapping-file-hash map trace").stdout;
            assert_eq!(retraced, original, "{api} {more}\n{}", scratch.read_text("map"));
        }
    }
}

#[test]
fn only_a_mapping_or_a_rule_asks_for_lines() {
    let scratch = devices();
    assert!(!scratch.r8_to_dex("", SHAPES).contains(" line="));
    assert!(!scratch.marker().contains("pg-map-id"));
    assert!(scratch.r8_to_dex("", &format!("{SHAPES}-keepattributes LineNumberTable")).contains(" line="));
    let listing = scratch.r8_to_dex("--pg-map-output map --source-file-template id-%MAP_ID", SHAPES);
    let mapping = scratch.read_text("map");
    let id = mapping.lines().find_map(|line| line.strip_prefix("# pg_map_id: ")).unwrap();
    assert!(listing.contains(" line=") && listing.contains(&format!("(id-{id})")));
    assert!(
        scratch.marker().contains(&format!("\"min-api\":21,\"pg-map-id\":\"{id}\",\"r8-mode\":\"full\""))
    );
}

#[test]
fn a_debug_build_has_variables_and_a_release_build_only_kept_parameters() {
    let scratch = devices();
    let listing = scratch.r8_to_dex("--debug --pg-map-output map", SHAPES);
    let workshop = scratch.new_name("app.Shapes$Workshop").replace('.', "/");
    assert!(listing.contains(&format!(" workshop L{workshop};")), "{listing}");
    assert!(scratch.run_shrunk_dex("app.Shapes").starts_with("30 Square[side=2] 3\nGREEN true\n"));
    let listing = scratch.r8_to_dex("", &format!("{SHAPES}-keepparameternames"));
    assert!(listing.contains(" args [Ljava/lang/String;") && !listing.contains(" workshop L"), "{listing}");
}

#[test]
fn r8_turns_assertions_off_unless_it_is_told_otherwise() {
    let scratch = devices();
    assert!(!scratch.r8_to_dex("", SHAPES).contains("asserted"));
    assert!(scratch.r8_to_dex("--force-ea", SHAPES).contains("asserted"));
}

#[test]
fn private_members_are_widened_unless_they_are_kept() {
    let (scratch, rules) = (devices(), format!("{SHAPES}-dontoptimize -dontobfuscate\n"));
    assert!(!scratch.r8_to_dex("", &rules).contains("$$Nest$"));
    let listing =
        scratch.r8_to_dex("", &format!("{rules}-keepclassmembers class app.Shapes {{ int secret; }}"));
    assert!(listing.contains("$$Nest$sfgetsecret") && !listing.contains("$$Nest$fgetmade"), "{listing}");
}

#[test]
fn code_for_newer_devices_stays_apart_until_the_level_has_what_it_needs() {
    let scratch = devices();
    let rules = "-keep class app.Levels { public static *** main(...); } -dontobfuscate \
                 -libraryjars <java.home> -libraryjars android.jar";
    for (api, left) in
        [(21, &["Marked", "Timed", "Raw"][..]), (23, &["Marked", "Timed"]), (26, &["Marked"]), (28, &[])]
    {
        let listing = scratch.r8_to_dex(&format!("--min-api {api}"), rules);
        for class in ["Marked", "Timed", "Raw"] {
            assert_eq!(
                declares(&listing, &format!("app/Levels${class}")),
                left.contains(&class),
                "{api} {class}"
            );
        }
        assert!(!listing.contains("ancient"));
        assert_eq!(listing.contains("no gauge"), api < 28);
        assert_eq!(scratch.run_shrunk_dex("app.Levels"), "modern\n7\n2\n");
    }
}

#[test]
fn what_the_level_cannot_express_is_an_error_but_for_r8() {
    let scratch = devices();
    let refused = scratch.try_cortado("shrink in.jar --main app.Handles --dex -o out.zip");
    assert!(refused.status == Some(1) && refused.stderr.contains("--min-api 26"), "{refused}");
    assert!(refused.stderr.contains("Handles.class") && !scratch.path("out.zip").exists(), "{refused}");
    scratch.write("keep.pro", b"-keep class app.Handles { public static *** main(...); }");
    assert!(scratch.cortado("r8 in.jar --pg-conf keep.pro --output out.zip").stderr.contains("--min-api 26"));
    scratch.cortado("shrink in.jar --main app.Handles --dex --min-api 26 -o out.zip");
    assert_eq!(scratch.run_shrunk_dex("app.Handles"), "5\n");
    assert_eq!(scratch.try_cortado("shrink in.jar --min-api 26 -o out.jar").status, Some(2));
}

#[test]
fn without_desugaring_call_sites_follow_renaming() {
    let scratch = devices();
    assert!(scratch.r8_to_dex("--min-api 35 --no-desugaring", SHAPES).contains("invoke-custom"));
    assert!(!scratch.r8_to_dex("--min-api 35", SHAPES).contains("invoke-custom"));
}

#[test]
fn profiles_follow_renaming_inlining_and_desugaring() {
    let scratch = devices();
    let profile = "Lapp/Shapes$Workshop;\nHSLapp/Shapes$Workshop;->lambda$side$0()I\nPLapp/Shapes$Shape;->area()I\n\
                   HLapp/Shapes;->unused(I)I\nLapp/Levels;\n";
    scratch.write("in.txt", profile.as_bytes());
    for more in ["", INTACT] {
        let flags = "--art-profile in.txt out.txt --startup-profile in.txt --pg-map-output map";
        let (listing, followed) =
            (scratch.r8_to_dex(flags, &format!("{SHAPES}{more}")), scratch.read_text("out.txt"));
        let workshop = scratch.new_name("app.Shapes$Workshop").replace('.', "/");
        assert!(followed.contains(&format!("L{workshop};\n")), "{followed}");
        assert!(
            followed.lines().any(|it| it.starts_with("HSL") && it.ends_with("->getAsInt()I")),
            "{followed}"
        );
        assert!(followed.lines().any(|it| it.starts_with("PL")) && !followed.contains("\nHL"), "{followed}");
        for (class, _) in followed.lines().filter_map(|rule| rule.split_once('L')?.1.split_once(';')) {
            assert!(declares(&listing, class), "{class}");
        }
    }
}

#[test]
fn resources_follow_as_in_a_jar_and_threads_change_nothing() {
    let run = |threads: usize| {
        let scratch = Scratch::with_jar(&shop(&[]));
        scratch.write("keep.pro", KEEP_NOTES.as_bytes());
        scratch.cortado(&format!(
            "shrink in.jar --dex -o out.zip --trust-rules --rules keep.pro --mapping map --threads {threads}"
        ));
        scratch
    };
    let scratch = run(1);
    let output = unzip(&scratch.read("out.zip"));
    assert!(has(&output, "classes.dex") && has(&output, "shop/data/notes.txt") && !has(&output, GREETERS));
    assert!(output.iter().all(|entry| !entry.name.ends_with(".class")));
    assert_eq!(scratch.run_shrunk_dex("shop.Main"), PRINTS);
    let other = run(5);
    assert!(["out.zip", "map"].iter().all(|name| scratch.read(name) == other.read(name)));
}

#[test]
fn r8_refuses_a_class_that_is_defined_twice() {
    let scratch = devices();
    scratch.write("again.jar", &scratch.read("in.jar"));
    let outcome = scratch.try_cortado("r8 in.jar again.jar --output out.zip");
    assert!(outcome.status == Some(1) && outcome.stderr.contains("is defined multiple times"), "{outcome}");
}

#[test]
fn lambdas_become_one_class_and_prototypes_are_shared() {
    let (scratch, main) =
        (devices(), "-keep class app.Costs { public static *** main(...); } -dontobfuscate\n");
    let printed = scratch.jdk("java", "-cp in.jar app.Costs");
    let listing = scratch.r8_to_dex("--min-api 26", main);
    assert_eq!(scratch.run_shrunk_dex("app.Costs"), printed);
    assert_eq!(listing.matches("Class descriptor  : 'Lapp/Costs$Suppliers$-L").count(), 1, "{listing}");
    assert_eq!(listing.matches("name          : '<init>'").count(), 1, "{listing}");
    assert!(!listing.contains("lambda$"), "{listing}");
    let has_both_orders =
        |listing: &str| ["(ILjava/lang/String;)I", "(Ljava/lang/String;I)I"].map(|it| listing.contains(it));
    assert_ne!(has_both_orders(&listing), [true; 2]);
    let kept = format!("{main}-keep class app.Costs {{ int left(...); int right(...); }}");
    assert_eq!(has_both_orders(&scratch.r8_to_dex("--min-api 26", &kept)), [true; 2]);
}

#[test]
fn an_unread_constant_goes_unless_the_program_can_watch_it() {
    let scratch = devices();
    let listing = scratch.r8_to_dex("", "-keep class app.Costs { public static *** main(...); }");
    assert!(!listing.contains("never read") && listing.contains("weakly held"), "{listing}");
}

#[test]
fn an_entry_point_in_trusted_rules_replaces_that_of_the_manifest() {
    let scratch = devices();
    scratch.write("launch/META-INF/MANIFEST.MF", b"Manifest-Version: 1.0\nMain-Class: app.Shapes\n");
    let keeps_shapes = |rules: &str| {
        scratch.write("keep.pro", rules.as_bytes());
        scratch.cortado("shrink launch in.jar --dex --trust-rules --rules keep.pro -o out.zip");
        declares(&checked(dexdump(&scratch.path("out.zip"))), "app/Shapes")
    };
    assert!(keeps_shapes("-keep class app.Shapes$Square"));
    assert!(!keeps_shapes("-keep class app.Shapes$Square { public static void main(java.lang.String[]); }"));
}
