//! The HTML reports, in a browser.

mod browser;
mod sizes;
mod stages;

use std::sync::LazyLock;

use self::browser::Browser;
use crate::fixtures::{Entry, Scratch, checked, compile, manifest};
use crate::toolchain::source;

/// In modified UTF-8, each with its placeholder. They hold markup, quotes, U+2028, U+202E and a lone surrogate.
const HOSTILE: [(&str, &[u8]); 3] = [
    ("HostileClass", b"x</script><img src=x onerror=alert(1)>'\"\xe2\x80\xa8"),
    ("HostileMethod", b"\" onfocus=alert(2) '&lt\xed\xa0\x80\xe2\x80\xae"),
    ("HostileString", b"</script><!--<script>alert(3) v0 \xed\xb0\x80"),
];
/// As a page shows them.
const SHOWN_CLASS: &str = "script><img src=x onerror=alert(1)>'\"\\u{2028}";
const SHOWN_METHOD: &str = "\" onfocus=alert(2) '&lt\u{fffd}\\u{202e}";

/// Underscores follow each placeholder, so lengths stay as they are.
fn with_hostile_names(mut bytes: Vec<u8>) -> Vec<u8> {
    for (placeholder, text) in HOSTILE {
        while let Some(start) = bytes.windows(placeholder.len()).position(|it| it == placeholder.as_bytes()) {
            bytes[start..][..text.len()].copy_from_slice(text);
        }
    }
    bytes
}

static CLASSES: LazyLock<Result<Vec<Entry>, String>> =
    LazyLock::new(|| compile([source("command/reports/Shop.java")]));

/// With `Shop.java` as `in.jar`.
fn shop_with(edit: fn(Vec<u8>) -> Vec<u8>) -> Scratch {
    let classes = checked(CLASSES.clone())
        .into_iter()
        .map(|entry| Entry::new(&String::from_utf8(edit(entry.name.into())).unwrap(), edit(entry.bytes)));
    Scratch::with_jar(&[vec![manifest("Main-Class: shop.Shop")], classes.collect()].concat())
}

fn shop() -> Scratch {
    shop_with(with_hostile_names)
}

/// For DEX, which cannot have such names.
fn plain_shop() -> Scratch {
    shop_with(|bytes| bytes)
}

impl Browser {
    #[track_caller]
    fn check_for_injection(&mut self) {
        assert_eq!(self.texts("script").len(), 2);
        assert_eq!(self.texts("img, i, [onfocus], [onerror]"), [""; 0]);
    }
}

#[test]
fn a_page_never_replaces_another_file_and_a_failure_writes_none() {
    let scratch = shop();
    scratch.write("rules.pro", b"-keep class shop.Shop");
    scratch.write("out", b"old");
    let input = scratch.read("in.jar");
    for (arguments, complaint) in [
        ("shrink in.jar -o out.jar --report ./in.jar", "would overwrite"),
        ("shrink in.jar -o out.jar --report out.jar", "would overwrite"),
        ("shrink in.jar -o out.jar --mapping page --report page", "would overwrite"),
        ("shrink in.jar -o out.jar --rules rules.pro --report rules.pro", "would overwrite"),
        ("shrink in.jar -o out.jar --main Absent --report page", "not among the inputs"),
        ("native in.jar -o out --report out", "would overwrite"),
        ("native in.jar -o out --report .", "it is a folder"),
        ("ir in.jar --method total --html in.jar", "would overwrite"),
        ("ir in.jar --method absent --html page", "no method with code matches"),
        ("ir in.jar --method * --target x86_64 --html page", "a page holds 32"),
    ] {
        let outcome = scratch.try_cortado(arguments);
        assert!(outcome.status == Some(1) && outcome.stderr.contains(complaint), "{outcome}");
    }
    assert!(scratch.read("in.jar") == input && scratch.read("out") == b"old");
    assert!(!scratch.path("page").exists() && !scratch.path("out.jar").exists());
}
