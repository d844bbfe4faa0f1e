//! Several outputs, filters, and fatal missing classes, which only `cortado proguard` and `cortado r8` ask for.

use super::*;
use crate::fixtures::{MANIFEST, zip};

const KEEP_MAIN: &str = "-keep class shop.Main { *** main(...); }\n-keep class shop.data.Notes\n";

fn proguard(scratch: &Scratch, options: &str) -> Outcome {
    scratch.write("all.pro", options.as_bytes());
    scratch.try_cortado("proguard @all.pro")
}

#[test]
fn each_group_goes_to_its_own_outputs() {
    let (parts, rest): (Vec<_>, Vec<_>) =
        shop(&[]).into_iter().partition(|entry| entry.name.contains("/parts/"));
    let scratch = Scratch::with_jar(&rest);
    let extras =
        vec![manifest("Parts: yes"), Entry::new("a.gif", ""), find(&rest, "shop/Main.class").clone()];
    scratch.write("parts.jar", &zip(&[parts, extras].concat()));
    let jars = "-injars in.jar\n-outjars text.jar(**.txt)\n-outjars code.jar\n-injars parts.jar(!**.gif)\n-outjars small.jar\n";
    let outcome = checked(proguard(&scratch, &format!("{jars}{KEEP_MAIN}-printmapping map")).success());
    assert!(outcome.stderr.contains("parts.jar: shop/Main.class: duplicate class"), "{outcome}");
    let names = |jar: &str| Vec::from_iter(unzip(&scratch.read(jar)).into_iter().map(|entry| entry.name));
    assert_eq!(names("text.jar"), ["shop/data/notes.txt"]);
    assert_eq!(
        names("small.jar"),
        [MANIFEST, &(scratch.new_name("shop.parts.Cart").replace('.', "/") + ".class")]
    );
    assert_eq!(scratch.jdk("java", "-cp code.jar:text.jar:small.jar shop.Main"), PRINTS);
}

#[test]
fn a_class_that_a_library_filter_hides_is_missing_and_that_is_fatal() {
    let (library, rest): (Vec<_>, Vec<_>) =
        classes().into_iter().partition(|entry| entry.name.contains("$Library"));
    let scratch = Scratch::with_jar(&rest);
    scratch.write("library.jar", &zip(&library));
    let run = |more: &str| {
        let jars = "-injars in.jar\n-outjars out.jar\n-libraryjars <java.home>\n";
        proguard(&scratch, &format!("{jars}-keep class **$Client {{ *; }}\n{more}"))
    };
    const HIDDEN: &str = "-libraryjars library.jar(!**Library.class)\n";
    const MESSAGE: &str = "Missing class shop.Others$Library (referenced from: void shop.Others$Client.main(";
    let outcome = run(HIDDEN);
    assert!(outcome.status == Some(1) && outcome.stderr.contains(MESSAGE), "{outcome}");
    assert!(!scratch.path("out.jar").exists());
    assert!(checked(run(&format!("{HIDDEN}-ignorewarnings")).success()).stderr.contains(MESSAGE));
    for quiet in [&format!("{HIDDEN}-dontwarn shop.**"), "-libraryjars library.jar(shop/**)"] {
        assert_eq!(checked(run(quiet).success()).stderr, "");
    }
}

#[test]
fn an_input_after_the_last_output_is_refused() {
    let scratch = Scratch::with_jar(&shop(&[]));
    scratch.write("late.jar", &zip(&[Entry::new("a.txt", "")]));
    let outcome =
        proguard(&scratch, &format!("-injars in.jar\n-outjars out.jar\n-injars late.jar\n{KEEP_MAIN}"));
    assert!(outcome.status == Some(1) && outcome.stderr.contains("late.jar: no -outjars"), "{outcome}");
    assert!(!scratch.path("out.jar").exists());
}

#[test]
fn no_output_is_replaced_unless_all_can_be() {
    let scratch = Scratch::with_jar(&shop(&[]));
    scratch.write("out.jar", b"earlier");
    for rest in [
        &format!("-outjars in.jar/below.jar\n{KEEP_MAIN}"),
        &format!("-outjars out.jar\n{KEEP_MAIN}"),
        "-keep class Absent",
    ] {
        let outcome = proguard(&scratch, &format!("-injars in.jar\n-outjars out.jar(**.class)\n{rest}"));
        assert_eq!(
            (outcome.status, scratch.read_text("out.jar").as_str()),
            (Some(1), "earlier"),
            "{outcome}"
        );
    }
}
