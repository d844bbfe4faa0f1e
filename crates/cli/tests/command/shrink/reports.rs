//! The reports that rules ask for, `cortado why`, and missing classes.

use super::bad_input::{OUTPUTS, assert_fails};
use super::*;

const MAIN: &str = "void shop.Main.main(java.lang.String[])";

#[test]
fn seeds_usage_and_configuration_are_written() {
    let scratch = Scratch::with_jar(&shop(&[]));
    let keep = "-keep class shop.parts.Cart { <init>(); int total; void add(int); }\n";
    scratch.shrink("", &format!("{keep}-printseeds seeds\n-printusage usage\n-printconfiguration sub/rules"));
    let seeds = "shop.Main\nshop.Main: void main(java.lang.String[])\nshop.parts.Cart\nshop.parts.Cart: int total\n\
        shop.parts.Cart: Cart()\nshop.parts.Cart: void add(int)\n";
    assert_eq!(scratch.read_text("seeds"), seeds);
    let usage = scratch.read_text("usage");
    let cart = "\nshop.parts.Cart:\n    private long neverUsed\n    public void clear(boolean,java.lang.String[])\n\
        shop.parts.Cart$Label\n";
    assert!(usage.contains(cart) && !usage.contains("$Hello"), "{usage}");
    assert!(scratch.read_text("sub/rules").contains(keep));
}

#[test]
fn printmapping_turns_renaming_on_and_may_go_to_standard_output() {
    let scratch = Scratch::with_jar(&shop(&[]));
    let (output, outcome) = scratch.shrink("", "-printmapping");
    assert!(!has(&output, CART) && outcome.stdout.contains("\nshop.parts.Cart -> "), "{outcome}");
    scratch.shrink("--mapping map", "-printmapping ./map");
    assert!(outcome.stdout.starts_with(&scratch.read_text("map")));
}

#[test]
fn why_follows_the_chain_to_a_root() {
    let scratch = Scratch::with_jar(&shop(&[]));
    let why = |arguments: &str| scratch.cortado(&format!("why in.jar {arguments}")).stdout;
    let chain = format!("    by {MAIN}\n    by the entry point\n");
    assert_eq!(why("Cart.add"), format!("void shop.parts.Cart.add(int) is kept\n{chain}"));
    assert_eq!(why("shop/parts/Cart#add(int)"), why("Cart.add"));
    assert_eq!(why("Main"), "shop.Main is kept\n    by the entry point\n  and so is its name\n");
    assert_eq!(why("Cart.Label"), "shop.parts.Cart$Label is removed: nothing reaches it\n");
    scratch.write("keep.pro", b"\n-keepnames class shop.parts.Cart");
    let named = why("shop.parts.Cart --rules keep.pro");
    assert!(
        named.split_once("  its name is kept\n").is_some_and(|(_, cause)| cause.contains("keep.pro:2")),
        "{named}"
    );
    for absent in ["art", "Cart.add(long)", "Cart.absent"] {
        let outcome = scratch.try_cortado(&format!("why in.jar {absent}"));
        assert!(outcome.status == Some(1) && outcome.stderr.contains(absent), "{outcome}");
    }
    let (_, outcome) = scratch.shrink("", "-whyareyoukeeping class **.Cart { void add(int); }");
    assert!(outcome.stdout.starts_with(&why("Cart.add")), "{outcome}");
}

#[test]
fn checkdiscard_fails_for_what_stays() {
    let rules =
        "-checkdiscard class **$Label\n-checkdiscard class **.Cart { void clear(...); long neverUsed; }";
    Scratch::with_jar(&shop(&[])).shrink("", rules);
    let complaint = format!("shop.parts.Cart was not discarded\nshop.parts.Cart is kept\n    by {MAIN}");
    assert_fails(&shop(&[]), OUTPUTS, "-checkdiscard class **.Cart", &complaint);
}

#[test]
fn checkenumunboxed_fails_for_an_enum_that_stays() {
    let scratch = Scratch::new();
    let source = "public enum Size { BIG; public static void main(String[] a) { System.out.println(BIG); } enum Idle {} }";
    scratch.write("Size.java", source.as_bytes());
    let input = checked(compile([scratch.path("Size.java")]));
    assert_fails(&input, "-o out.jar --main Size", "-checkenumunboxed class Size", "Size was not unboxed");
    Scratch::with_jar(&input).shrink("--main Size", "-checkenumunboxed class Size$Idle");
}

#[test]
fn a_missing_class_is_a_warning_that_rules_can_silence_or_lengthen() {
    let input = Vec::from_iter(classes().into_iter().filter(|entry| !entry.name.contains("$Library")));
    let scratch = Scratch::with_jar(&input);
    let warning = |rules: &str| scratch.shrink("--main shop.Others$Client", rules).1.stderr;
    assert!(warning("").starts_with("warning: missing class shop.Others$Library; "));
    let long = "Missing class shop.Others$Library (referenced from: void shop.Others$Client.main(java.lang.String[]))";
    assert_eq!(warning("-verbose"), format!("warning: {long}\n"));
    assert_eq!([warning("-dontwarn **$Library"), warning("-dontwarn **$Client")], [""; 2]);
    assert_eq!(scratch.shrink("--main shop.Others$Version", "").1.stderr, "", "dead code does not count");
}
