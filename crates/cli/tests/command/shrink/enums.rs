//! What the programs of `tests/whole` cannot show of enums: ecj's switch tables, and the rules about unboxing.

use std::path::Path;

use crate::fixtures::{Scratch, checked, compile, zip};
use crate::toolchain::{Outcome, jdk_tool, run, source};

const ECJ: &str = "/usr/share/java/eclipse-jdt-core.jar";

#[test]
fn the_switch_tables_of_ecj_go_for_the_programs_own_enums() {
    assert!(Path::new(ECJ).exists(), "{ECJ} is missing: install libeclipse-jdt-core-java");
    let (scratch, mut ecj) = (Scratch::new(), checked(jdk_tool("java")));
    ecj.args([
        "-cp",
        ECJ,
        "org.eclipse.jdt.internal.compiler.batch.Main",
        "-17",
        "-proc:none",
        "-nowarn",
        "-d",
    ]);
    ecj.arg(scratch.path("in")).arg(source("command/Switches.java"));
    checked(run(&mut ecj).and_then(Outcome::success));
    scratch.write("keep.pro", b"-optimizations !class/unboxing/enum");
    scratch.cortado("shrink in --main Switches --rules keep.pro --check -o out");
    assert_eq!(scratch.jdk("java", "-cp out Switches"), scratch.jdk("java", "-cp in Switches"));
    let listing = scratch.jdk("javap", "-p -cp out Switches");
    assert!(
        !listing.contains("TABLE$Switches$Suit") && listing.contains("TABLE$java$lang$Thread$State"),
        "{listing}"
    );
}

#[test]
fn unboxing_can_be_demanded_and_forbidden() {
    let scratch = Scratch::new();
    scratch.write("in.jar", &zip(&checked(compile([source("command/Switches.java")]))));
    let demand = "-checkenumunboxed class Switches$Suit\n";
    scratch.shrink("--main Switches", demand);
    let refused =
        scratch.try_shrink("--main Switches", &format!("{demand}-optimizations !class/unboxing/enum"));
    assert!(refused.stderr.contains("Switches$Suit was not unboxed"), "{refused}");
}
