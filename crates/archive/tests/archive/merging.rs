//! Several inputs, and duplicates within one.

use crate::fixture::*;

const SERVICE: &str = "META-INF/services/a.Service";

#[test]
fn the_first_input_wins_and_services_merge() {
    let scratch = Scratch::new();
    let jar = |name, text, service| {
        let same = [("d/", ""), ("same", "s")];
        scratch.jar(
            name,
            &[(MANIFEST, text), ("A.class", text), ("r", text), same[0], same[1], (SERVICE, service)],
        )
    };
    jar("1.jar", "X: 1\n", "a.One # no newline");
    jar("2.jar", "X: 2\n", "a.Two\r\n");
    scratch.file(&format!("3/{SERVICE}"), "a.Three");
    let bundle = scratch.open(&["1.jar", "2.jar", "3"]);
    assert_eq!(
        Vec::from_iter(bundle.warnings().iter().map(|warning| scratch.text(warning))),
        [
            "2.jar: A.class: duplicate class; 1.jar: A.class is kept",
            "2.jar: r: duplicate resource with other content; 1.jar: r is kept"
        ]
    );
    bundle.write(&scratch.path("out.jar"), |_| Ok(None)).unwrap();
    let output = scratch.open(&["out.jar"]);
    assert_eq!((names(&output), output.warnings()), (names(&bundle), &[][..]));
    assert_eq!([MANIFEST, "A.class", "r"].map(|name| content(&output, name)), ["X: 1\n"; 3]);
    assert_eq!(content(&output, SERVICE), "a.One # no newline\na.Two\r\na.Three");
}

#[test]
fn variants_load_as_they_would_from_a_class_path() {
    let scratch = Scratch::new();
    let version = |release, name| format!("META-INF/versions/{release}/{name}.class");
    let [a9, b11, b17, c9, inert] =
        [(9, "A"), (11, "B"), (17, "B"), (9, "C"), (11, "C")].map(|(n, c)| version(n, c));
    scratch.jar("plain.jar", &[(MANIFEST, "X: 1\n\nName: a\nY: 2\n"), ("A.class", ""), (&inert, "")]);
    scratch.jar("1.jar", &[(MANIFEST, MULTI_RELEASE), (&a9, ""), (&b11, ""), ("C.class", ""), (&c9, "")]);
    scratch.jar("2.jar", &[(MANIFEST, MULTI_RELEASE), ("B.class", ""), (&b17, "")]);
    let bundle = scratch.open(&["plain.jar", "1.jar", "2.jar"]);
    assert_eq!(names(&bundle), [MANIFEST, "A.class", &b11, "C.class", &c9, "B.class"]);
    assert_eq!(content(&bundle, MANIFEST), "X: 1\nMulti-Release: true\n\nName: a\nY: 2\n");
    assert_eq!(bundle.warnings().len(), 3);
    assert!(names(&scratch.open(&["plain.jar"])).contains(&&*inert));
}

#[test]
fn the_multi_release_flag_fits_into_any_manifest() {
    let scratch = Scratch::new();
    scratch.jar("multi.jar", &[(MANIFEST, "multi-release: T\r\n RUE\r\n")]);
    for (before, after) in [
        ("", "Multi-Release: true\r\n"),
        ("Multi-Release: false\r\nX: a\r\n b\r\n\r\n", "X: a\r\n b\r\nMulti-Release: true\r\n\r\n"),
        ("X: 1\nIgnored: 2", "X: 1\nMulti-Release: true\nIgnored: 2"),
    ] {
        scratch.jar("first.jar", &[(MANIFEST, before)]);
        assert_eq!(content(&scratch.open(&["first.jar", "multi.jar"]), MANIFEST), after);
    }
}

#[test]
fn within_one_jar_the_entry_that_java_reads_wins() {
    let scratch = Scratch::new();
    scratch.jar("in.jar", &[("r", "first"), ("r", "last")]);
    let bundle = scratch.open(&["in.jar"]);
    let expression = "new String(ClassLoader.getSystemResourceAsStream(\"r\").readAllBytes())";
    scratch.file("R.java", format!("class R {{ public static void main(String[] a) throws Exception {{ System.out.print({expression}); }} }}"));
    assert_eq!(content(&bundle, "r"), scratch.run("java", "-cp in.jar R.java"));
    assert_eq!((names(&bundle), bundle.warnings().len()), (vec!["r"], 1));
}
