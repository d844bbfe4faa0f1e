//! The harness of ART's verifier finds what the other tests rely on it to find.

use std::fs;

use crate::toolchain::android::{art_complaints, smali};

const UNLOCK: &str = "monitor-exit p0\n return-void\n";
const HANDLER: &str = ":handler\n move-exception v0\n monitor-exit p0\n throw v0\n";

#[test]
fn each_app_gets_its_own_complaints() {
    let guarded =
        "monitor-enter p0\n :from\n const-string v0, \"x\"\n :to\n .catchall {:from .. :to} :handler\n";
    let cases = [
        ("return-void\n".to_owned(), ""),
        ("neg-int v0, p0\n return-void\n".to_owned(), "rejected Same"),
        (
            "sget v0, Ljava/lang/String;->absent:I\n return-void\n".to_owned(),
            "Unable to resolve static field",
        ),
        ("sget v0, LAbsent;->field:I\n return-void\n".to_owned(), ""),
        ("monitor-enter p0\n return-void\n".to_owned(), "failed lock verification"),
        (format!("{guarded}{UNLOCK}{HANDLER}"), ""),
        (
            format!("{guarded} goto :last\n{HANDLER}:last\n const-string v0, \"y\"\n{UNLOCK}"),
            "outside any try",
        ),
        (format!("{guarded}{UNLOCK}:handler\n const-string v0, \"y\"\n{UNLOCK}"), "outside any try"),
    ];
    let folder = tempfile::tempdir().unwrap();
    let assemble = |(index, (code, _)): (usize, &(String, &str))| {
        let (source, app) = (folder.path().join("Same.smali"), folder.path().join(format!("{index}.dex")));
        let head =
            ".class LSame;\n.super Ljava/lang/Object;\n.method static m(Ljava/lang/Object;)V\n.registers 2";
        fs::write(&source, format!("{head}\n{code}.end method\n")).unwrap();
        smali(&source, 21, &app).unwrap();
        app
    };
    let apps: Vec<_> = cases.iter().enumerate().map(assemble).collect();
    for ((code, want), got) in cases.iter().zip(art_complaints(&apps).unwrap()) {
        assert!(got.contains(want) && got.is_empty() == want.is_empty(), "{code}\n{got}");
    }
}
