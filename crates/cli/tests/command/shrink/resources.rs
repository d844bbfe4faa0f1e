//! Service files, manifests, module descriptors and other resources follow the classes.

use super::*;
use crate::fixtures::{MANIFEST, zip};

const DESCRIPTOR: &str = "module shop { requires java.instrument; exports shop.parts; exports shop.spi to java.base; \
    opens shop.data; uses shop.spi.Greeter; provides shop.spi.Greeter with shop.spi.Greeter.Hi, shop.spi.Greeter.Hello; }";

#[test]
fn service_files_follow_renaming_with_their_comments_and_order() {
    let foreign = Entry::new("META-INF/services/other.Service", "other.Provider\n");
    let scratch = Scratch::with_jar(&shop(std::slice::from_ref(&foreign)));
    let (output, _) = scratch.shrink("--mapping map", "");
    let [service, hi, hello] =
        ["", "$Hi", "$Hello"].map(|part| scratch.new_name(&format!("shop.spi.Greeter{part}")));
    assert!(!has(&output, GREETERS), "the service is not renamed");
    let expected = format!("# two of them\r\n  {hi} # first\r\n\r\n{hello}");
    assert_eq!(text(&output, &format!("META-INF/services/{service}")), expected);
    assert_eq!(find(&output, &foreign.name), &foreign);
    assert!(!has(&output, IDLERS), "nothing loads this service");
    assert_eq!(scratch.jdk("java", "-jar out.jar"), PRINTS);
}

#[test]
fn a_service_file_that_the_program_reads_itself_stays_as_it_is() {
    let scratch = Scratch::with_jar(&contents());
    scratch.shrink("--main shop.Others$Lister --mapping map", "");
    let listed = scratch.jdk("java", "-cp out.jar shop.Others$Lister shop.spi.Greeter$Idle");
    assert_eq!(listed, text(&contents(), IDLERS));
}

#[test]
fn a_provider_that_the_platform_loads_stays() {
    let tools = Entry::new("META-INF/services/java.util.spi.ToolProvider", "shop.Others$Tool\n");
    let scratch = Scratch::with_jar(&[classes(), vec![tools]].concat());
    scratch.shrink("--main shop.Others$Launcher --mapping map", "");
    assert_eq!(scratch.jdk("java", "-cp out.jar shop.Others$Launcher"), "tool\n");
}

#[test]
fn providers_come_from_every_input_and_from_the_class_path() {
    let (hello, rest): (Vec<_>, Vec<_>) =
        shop(&[]).into_iter().partition(|entry| entry.name.contains("$Hello"));
    let mut first = rest;
    first
        .iter_mut()
        .filter(|entry| entry.name == GREETERS)
        .for_each(|file| file.bytes = b"shop.spi.Greeter$Hi".into());
    let scratch = Scratch::with_jar(&first);
    scratch
        .write("second.jar", &zip(&[hello, vec![Entry::new(GREETERS, "shop.spi.Greeter$Hello")]].concat()));
    scratch.cortado("shrink in.jar second.jar -o out.jar --mapping map");
    assert_eq!(scratch.jdk("java", "-jar out.jar"), PRINTS);
    scratch.shrink("--classpath second.jar --mapping map", "");
    assert_eq!(scratch.jdk("java", "-cp out.jar:second.jar shop.Main"), PRINTS);
}

#[test]
fn a_manifests_classes_are_roots_unless_rules_are_trusted() {
    let head = manifest("Main-Class: shop.Others$Version\nPremain-Class: shop.Others$Agent");
    let scratch = Scratch::with_jar(&[vec![head.clone()], contents()].concat());
    let (output, _) = scratch.shrink("--main shop.Main --mapping map", "");
    assert_eq!(output[0], head);
    assert_eq!(scratch.jdk("java", "-javaagent:out.jar -jar out.jar"), "agent\noldest\n");
    let (output, outcome) = scratch.shrink("--main shop.Main --trust-rules", "");
    assert!(!has(&output, "shop/Others$Agent.class"));
    assert!(outcome.stderr.contains("its Main-Class, shop.Others$Version, is removed"), "{outcome}");
}

#[test]
fn a_manifest_follows_a_class_that_rules_let_be_renamed() {
    let scratch =
        Scratch::with_jar(&[vec![manifest("Main-Class: shop.Others$Version")], contents()].concat());
    let rules =
        "-keep,allowobfuscation class **$Version\n-keepclassmembers class **$Version { *** main(...); }";
    let (output, _) = scratch.shrink("--main shop.Main --trust-rules", rules);
    assert!(!text(&output, MANIFEST).contains("$Version"));
    assert_eq!(scratch.jdk("java", "-jar out.jar"), "oldest\n");
}

#[test]
fn resources_are_adapted_only_where_rules_ask() {
    const TEXT: &str =
        "<a b='shop.parts.Cart'/> shop.parts.Cart.total shop.parts.Carts myshop.parts.Cart shop.Others.";
    let names = ["shop/parts/Cart_fr.xml", "shop/parts/icons/a.xml", "shop/parts/Cart.txt"];
    let scratch = Scratch::with_jar(&shop(&names.map(|name| Entry::new(name, TEXT))));
    let rules = "-adaptresourcefilenames **.xml\n-adaptresourcefilecontents **_fr.xml\n-repackageclasses p\n-allowaccessmodification";
    let (output, _) = scratch.shrink("--trust-rules --mapping map", rules);
    let cart = scratch.new_name("shop.parts.Cart");
    let adapted = format!("<a b='{cart}'/> {cart}.total shop.parts.Carts myshop.parts.Cart shop.Others.");
    assert_eq!(text(&output, &format!("{}_fr.xml", cart.replace('.', "/"))), adapted);
    assert_eq!([text(&output, "p/icons/a.xml"), text(&output, names[2])], [TEXT; 2]);
}

/// Makes `in.jar` a module, with the package list and main class that `jar` adds.
fn modular() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("module-info.java", DESCRIPTOR.as_bytes());
    let compiled = checked(compile([checked(sources()), vec![scratch.path("module-info.java")]].concat()));
    compiled.iter().for_each(|entry| scratch.write(&format!("in/{}", entry.name), &entry.bytes));
    scratch.write("in/shop/data/notes.txt", b"notes");
    scratch.jdk("jar", "--create --file in.jar --main-class shop.Main --module-version 1.2 -C in .");
    scratch
}

#[test]
fn a_module_descriptor_follows_the_output() {
    let scratch = modular();
    let describe = || scratch.jdk("java", "-p out.jar --describe-module shop");
    scratch.shrink("--mapping map", "");
    assert_eq!(scratch.jdk("java", "-p out.jar -m shop"), PRINTS);
    let (described, hi) = (describe(), scratch.new_name("shop.spi.Greeter$Hi"));
    assert!(described.starts_with("shop@1.2 ") && described.contains(&format!(" with {hi} ")), "{described}");

    scratch.shrink(
        "--trust-rules",
        &format!("{KEEP_NOTES}-repackageclasses shop.all\n-allowaccessmodification"),
    );
    assert_eq!(scratch.jdk("java", "-p out.jar -m shop"), PRINTS);
    let described = describe();
    assert!(described.contains("exports shop.all\n") && !described.contains("shop.parts"), "{described}");

    scratch.shrink("--trust-rules --main shop.Others$Launcher", "");
    let described = describe();
    assert!(!described.contains("shop.parts") && described.contains("opens shop.data"), "{described}");
}

#[test]
fn the_descriptor_of_a_dependency_goes() {
    let scratch = Scratch::with_jar(&shop(&[]));
    scratch.write("module-info.java", b"module dependency {}");
    scratch.write("second.jar", &zip(&checked(compile([scratch.path("module-info.java")]))));
    scratch.cortado("shrink in.jar second.jar -o out.jar --mapping map");
    assert!(!has(&unzip(&scratch.read("out.jar")), "module-info.class"));
    assert!(!scratch.new_name("shop.parts.Cart").contains('.'));
}
