//! Folders as input and as output.

use std::fs::{self, File};
use std::os::unix::fs::{PermissionsExt, symlink};

use cortado_archive::Bundle;
use cortado_model::Diagnostic;

use crate::fixture::*;

#[test]
fn times_survive_to_the_millisecond_in_both_directions() {
    let scratch = Scratch::new();
    let now = UNIX_TIME * 1000;
    let files = [("a.class", now + 20), ("a.clj", now + 10), ("late", 4_000_000_000_000), ("old", 1000)];
    for (name, millis) in files {
        File::open(scratch.file(&format!("in/{name}"), "x"))
            .unwrap()
            .set_modified(at_millis(millis))
            .unwrap();
    }
    scratch.change("in", "out.jar");
    assert_eq!(scratch.list_with_java("out.jar", 0), files.map(|(name, millis)| format!("{name} {millis}")));
    assert_eq!(unzip(&scratch.path("out.jar")).0[0].time, DOS_TIME);
    scratch.change("out.jar", "back");
    for (name, millis) in files {
        assert_eq!(
            fs::metadata(scratch.path("back").join(name)).unwrap().modified().unwrap(),
            at_millis(millis)
        );
    }
}

#[test]
fn a_folder_is_walked_in_order_and_its_jars_are_stored() {
    let scratch = Scratch::new();
    for name in ["in/b/B.class", "in/a.jar", "in/A.class", "in/META-INF/MANIFEST.MF"] {
        scratch.file(name, "");
    }
    scratch.copy("in", "out.jar").unwrap();
    let items = unzip(&scratch.path("out.jar")).0;
    assert_eq!(
        Vec::from_iter(items.iter().map(|item| (&*item.name, item.method))),
        [("META-INF/", 0), (MANIFEST, 8), ("A.class", 8), ("a.jar", 0), ("b/", 0), ("b/B.class", 8)]
    );
    symlink("..", scratch.path("in/b/loop")).unwrap();
    assert!(
        scratch.text(scratch.copy("in", "out.jar").unwrap_err()).starts_with("in: b/loop: a symbolic link")
    );
}

#[test]
fn extraction_keeps_modes_dos_times_and_empty_directories() {
    let scratch = Scratch::new();
    let script = Item { mode: 0o104_750, ..deflated("bin/run", "echo") };
    scratch.file("in.jar", zip(&[stored("/", ""), script, stored("empty/", "")]));
    assert_eq!(scratch.copy("in.jar", "new/out.d/").unwrap().bytes, 4);
    let metadata = |name| fs::metadata(scratch.path("new/out.d").join(name)).unwrap();
    assert_eq!(metadata("bin/run").permissions().mode() & 0o7777, 0o750);
    assert_eq!(metadata("bin/run").modified().unwrap(), at_millis(UNIX_TIME * 1000));
    assert_eq!(metadata("empty").modified().unwrap(), at_millis(UNIX_TIME * 1000));
    assert_eq!(metadata("").permissions(), metadata("..").permissions());
    assert_eq!(scratch.list("new"), ["out.d"]);
}

#[test]
fn an_existing_folder_keeps_its_other_files_and_may_be_the_input() {
    let scratch = Scratch::new();
    scratch.file("out.d/a/other", "other");
    scratch.file("out.d/a/A.class", "old");
    scratch.jar("in.jar", &[("a/A.class", "a"), ("b/B.class", "b")]);
    scratch.copy("in.jar", "out.d").unwrap();
    scratch.change("out.d", "out.d");
    let read = |name: &str| scratch.read(&format!("out.d/{name}"));
    assert_eq!(["a/other", "a/A.class", "b/B.class"].map(read), [&b"other"[..], b"a!", b"b!"]);
    assert_eq!(scratch.list("out.d"), ["a", "b"]);
}

#[test]
fn a_failure_leaves_the_folder_as_it_was() {
    let scratch = Scratch::new();
    scratch.file("out/A.class", "old");
    scratch.file("out/z", "a file");
    scratch.jar("in.jar", &[("A.class", "a"), ("B.class", "b"), ("z/Z.class", "z")]);
    let fail_last = |index| if index == 2 { Err(Diagnostic::new("no")) } else { Ok(None) };
    assert_eq!(
        scratch.open(&["in.jar"]).write(&scratch.path("out"), fail_last).unwrap_err().to_string(),
        "no"
    );
    assert!(
        scratch.text(scratch.copy("in.jar", "out").unwrap_err()).starts_with("out/z: a file is in the way")
    );
    assert_eq!(scratch.list("out"), ["A.class", "z"]);
    assert_eq!(scratch.read("out/A.class"), b"old");
}

#[test]
fn names_that_do_not_fit_a_folder_are_refused() {
    let scratch = Scratch::new();
    let absolute = scratch.path("escaped");
    for name in ["../escaped", "a/../../escaped", absolute.to_str().unwrap(), "./a/b", "a", "nul\0"] {
        scratch.jar("in.jar", &[("a/b", ""), (name, "")]);
        assert!(scratch.text(scratch.copy("in.jar", "out").unwrap_err()).starts_with("in.jar: "), "{name}");
        assert_eq!(scratch.list(""), ["in.jar"]);
    }
}

#[test]
fn made_files_stay_inside_their_output() {
    let scratch = Scratch::new();
    let files = |names: &[&str]| names.iter().map(|&name| (name.into(), name.into())).collect();
    for output in ["out", "out.zip"].map(|name| scratch.path(name)) {
        for name in ["../a.dex", "/a.dex", "a/./b.dex", "..\\a.dex"] {
            let error = Bundle::stage_files(files(&[name]), &output).err().unwrap();
            assert!(
                error.to_string().contains("cannot be the name of a file") && !output.exists(),
                "{error}"
            );
        }
        Bundle::stage_files(files(&["a/B.dex", "a/b.dex"]), &output).unwrap().commit().unwrap();
        assert_eq!(Bundle::open_as_d8(&[output]).unwrap().dex_files().len(), 2);
    }
}

#[test]
fn links_in_the_output_are_followed_only_within_it() {
    let scratch = Scratch::new();
    scratch.file("elsewhere/A.class", "not ours");
    scratch.file("out/real/other", "other");
    for (link, target) in [("away", "../elsewhere"), ("near", "real"), ("A.class", "../elsewhere/A.class")] {
        symlink(target, scratch.path("out").join(link)).unwrap();
    }
    scratch.jar("in.jar", &[("B.class", "b"), ("away/A.class", "a")]);
    let error = scratch.text(scratch.copy("in.jar", "out").unwrap_err());
    assert_eq!(error, "out/away: this symbolic link would lead out of the output folder");

    symlink("out", scratch.path("link")).unwrap();
    scratch.jar("in.jar", &[("A.class", "a"), ("near/B.class", "b")]);
    scratch.copy("in.jar", "link").unwrap();
    assert_eq!(["link/A.class", "out/real/B.class"].map(|name| scratch.read(name)), [b"a", b"b"]);
    assert_eq!(scratch.read("elsewhere/A.class"), b"not ours");
    assert!(scratch.path("link").is_symlink() && scratch.path("out/near").is_symlink());
}

#[test]
fn only_a_folder_that_is_mostly_output_is_exchanged() {
    use std::os::unix::fs::MetadataExt;
    let scratch = Scratch::new();
    scratch.jar("in.jar", &[("a/A.class", "a"), ("b/B.class", "b")]);
    scratch.copy("in.jar", "out").unwrap();
    fs::set_permissions(scratch.path("out/a"), fs::Permissions::from_mode(0o710)).unwrap();
    fs::create_dir(scratch.path("out/empty")).unwrap();
    for (other, is_exchanged) in [("out/a/one", true), ("out/c/two", true), ("out/three", false)] {
        scratch.file(other, other);
        let before = File::open(scratch.path("out")).unwrap();
        scratch.file("out/a/A.class", "old");
        scratch.change("in.jar", "out");
        let metadata = |name| fs::metadata(scratch.path(name)).unwrap();
        assert_eq!(metadata("out").ino() != before.metadata().unwrap().ino(), is_exchanged, "{other}");
        assert_eq!([other, "out/a/A.class"].map(|name| scratch.read(name)), [other.as_bytes(), b"a!"]);
        assert!(metadata("out/a").mode() & 0o777 == 0o710 && metadata("out/empty").is_dir());
        assert_eq!(scratch.list(""), ["in.jar", "out"]);
    }
}

#[test]
fn what_a_killed_build_left_is_no_input() {
    let scratch = Scratch::new();
    scratch.file("in/A.class", "a");
    scratch.file("in/.cortado-AbC123/new/A.class", "half");
    assert_eq!(names(&scratch.open(&["in"])), ["A.class"]);
}
