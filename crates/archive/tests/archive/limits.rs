//! An archive past a limit is refused when it is listed, before anything is inflated.

use cortado_archive::ClassPath;

use crate::fixture::*;

/// It declares that many megabytes, which its data could hold.
fn swelling(name: &str, megabytes: u32) -> Item {
    Item { size: megabytes << 20, data: vec![0; megabytes as usize * 1024], ..deflated(name, "") }
}

fn refusal(name: &str, file: Vec<u8>) -> Option<String> {
    let scratch = Scratch::new();
    scratch.file(name, file);
    scratch.try_open(&[name]).err().map(|error| scratch.text(error))
}

#[test]
fn expansion_is_limited_in_sum_and_by_the_size_of_the_file() {
    let parts = |count| Vec::from_iter((0..count).map(|number| swelling(&format!("{number}.class"), 100)));
    assert_eq!(refusal("in.jar", zip(&parts(5))), None);
    let error = refusal("in.jar", zip(&parts(6))).unwrap();
    assert!(error.starts_with("in.jar: it expands to more than 570 MB, the limit for a file"), "{error}");
    assert_eq!(refusal("in.jar", zip(&[parts(6), vec![stored("large", vec![0; 1 << 20])]].concat())), None);

    let scratch = Scratch::new();
    let library = ClassPath::open(&[scratch.file("lib.jar", zip(&parts(6)))]).unwrap();
    assert!(scratch.text(library.find(b"0").unwrap_err()).starts_with("lib.jar: it expands to more than"));
}

#[test]
fn nested_archives_share_the_limit_of_their_file() {
    let inner = zip(&[swelling("A.class", 300)]);
    let jars = [deflated("classes.jar", &inner), deflated("libs/more.jar", &inner)];
    assert_eq!(refusal("in.aar", zip(&jars[..1])), None);
    assert!(
        refusal("in.aar", zip(&jars)).unwrap().starts_with("in.aar: libs/more.jar: it expands to more than")
    );

    let scratch = Scratch::new();
    scratch.file("in.war", zip(&["a", "b"].map(|name| deflated(&format!("WEB-INF/lib/{name}.jar"), &inner))));
    let error = scratch.open(&["in.war"]).implied_class_path().unwrap().find(b"B").unwrap_err();
    assert!(scratch.text(error).starts_with("in.war: WEB-INF/lib/b.jar: it expands to more than"));
}

#[test]
fn entries_are_counted() {
    let mut file = zip_with(&[stored("a", "")], "", true);
    let count = file.windows(4).position(|window| window == b"PK\x06\x06").unwrap() + 32;
    file[count..count + 8].copy_from_slice(&2_000_001u64.to_le_bytes());
    assert_eq!(refusal("in.jar", file).unwrap(), "in.jar: it has more than 2000000 entries");
}

#[test]
fn folders_nest_only_so_deep() {
    let name = |depth| "a/".repeat(depth) + "file";
    assert_eq!(refusal("in.jar", zip(&[stored(&name(256), "")])), None);
    assert!(
        refusal("in.jar", zip(&[stored(&name(257), "")])).unwrap().ends_with("more than 256 folders deep")
    );
    let scratch = Scratch::new();
    scratch.file(&format!("in/{}", name(257)), "");
    assert!(scratch.text(scratch.try_open(&["in"]).err().unwrap()).ends_with("more than 256 folders deep"));
}
