//! Mapping files are written, read and used to retrace.

use cortado_mapping::{
    ClassWriter, Frame, Lines, Mapping, MappingFile, RetraceOptions, retrace, verify_hash,
};
use cortado_model::{FieldId, MethodRef, Proto, Type};

const SHOP: &str = r#"# {"id":"com.android.tools.r8.mapping","version":"2.2"}
shop.Cart -> a:
# {"id":"sourceFile","fileName":"Carts.kt"}
    java.util.List items -> a
    1:3:void clear():40:42 -> a
    4:5:int shop.Price.cents():17:18 -> a
    4:5:void clear():43 -> a
      # {'id':'com.android.tools.r8.rewriteFrame', conditions: ['throws(Ljava/lang/NullPointerException;)'], actions: ['removeInnerFrames(1)']}
    6:6:void bridge():0:0 -> a
      # {"id":"com.android.tools.r8.synthesized"}
    7:7:void bare(int,long[]):0:0 -> a
      # {"id":"some.future.id","x":[1]}
    0:65535:int shop.Price.cents():17:17 -> b
    0:65535:void total():9 -> b
    void first() -> c
    void second(int) -> c
    1:2:int outline() -> d
      # {"id":"com.android.tools.r8.outline"}
    1:1:void calls():0:0 -> e
      # {"id":"com.android.tools.r8.outlineCallsite","positions":{"1":8,"2":9},"outline":"La;d()I"}
    8:9:void calls():70:71 -> e
shop.Price -> R8$$REMOVED$$CLASS$$0:
# {"id":"sourceFile","fileName":"Money.java"}
shop.Empty$Inner -> b.c:
    12:20:void run() -> a
"#;

fn retraced_with(mapping: &str, trace: &str, options: &RetraceOptions) -> String {
    retrace(&Mapping::parse(mapping).unwrap(), trace, options).unwrap()
}

fn retraced(trace: &str) -> String {
    retraced_with(SHOP, trace, &RetraceOptions::default())
}

#[test]
fn frames_retrace() {
    for (frame, expected) in [
        ("a.a(SourceFile:2)", "at shop.Cart.clear(Carts.kt:41)\n"),
        ("a.a(SourceFile:5)", "at shop.Price.cents(Money.java:18)\nat shop.Cart.clear(Carts.kt:43)\n"),
        ("a.a(SourceFile:6)", ""),
        ("a.a(SourceFile:7)", "at shop.Cart.bare(Carts.kt)\n"),
        ("a.b(Unknown Source)", "at shop.Price.cents(Money.java:17)\nat shop.Cart.total(Carts.kt:9)\n"),
        (
            "a.c(Native Method)",
            "at shop.Cart.first(Native Method)\n<OR> at shop.Cart.second(Native Method)\n",
        ),
        ("a.unlisted(SourceFile:3)", "at shop.Cart.unlisted(Carts.kt:3)\n"),
        ("b.c.a(Unknown Source:13)", "at shop.Empty$Inner.run(Empty.java:13)\n"),
        ("app//b.c.a(:13) ~[app.jar:1]", "at app//shop.Empty$Inner.run(Empty.java:13) ~[app.jar:1]\n"),
        ("m@1.0/b.c.a(SourceFile:13)", "at m@1.0/shop.Empty$Inner.run(Empty.java:13)\n"),
        (
            "java.base/java.lang.Thread.run(Thread.java:1)",
            "at java.base/java.lang.Thread.run(Thread.java:1)\n",
        ),
        ("a.d(SourceFile:2)\nat a.e(SourceFile:1)", "at shop.Cart.calls(Carts.kt:71)\n"),
    ] {
        assert_eq!(retraced(&format!("at {frame}")), expected);
    }
}

#[test]
fn exceptions_retrace_and_messages_stay() {
    for (line, expected) in [
        ("Exception in thread \"a: b\" b.c: a\n", "Exception in thread \"a: b\" shop.Empty$Inner: a\n"),
        ("Caused by: a\r\n", "Caused by: shop.Cart\r\n"),
        ("\tSuppressed: a: b.c\n", "\tSuppressed: shop.Cart: b.c\n"),
        ("01-02 10:00:00.1 7 E Runtime: a: x\n", "01-02 10:00:00.1 7 E Runtime: shop.Cart: x\n"),
        ("java.lang.Error: a\n", "java.lang.Error: a\n"),
        ("this is a line\n\n", "this is a line\n\n"),
    ] {
        assert_eq!(retraced(line), expected);
    }
}

#[test]
fn a_frame_is_rewritten_only_at_the_top_and_for_its_exception() {
    let (callee, caller) = ("\tat shop.Price.cents(Money.java:17)\n", "\tat shop.Cart.clear(Carts.kt:43)\n");
    for (class, top) in [("java.lang.NullPointerException", ""), ("java.lang.Error", callee)] {
        let trace = format!("{class}\n\tat a.a(SourceFile:4)\n\tat a.a(SourceFile:4)\n");
        assert_eq!(retraced(&trace), format!("{class}\n{top}{caller}{callee}{caller}"));
    }
}

#[test]
fn shared_frames_are_counted_again_and_a_wrapped_cause_is_named() {
    let trace = "java.lang.Error: a: x\n\tat a.a(S:4)\n\tat a.b(S)\n\
                 \tSuppressed: b.c\n\t\tat a.a(S:1)\n\t\t... 1 more\n\
                 Caused by: a: x\n\tat a.a(S:5)\n\t... 1 more\n";
    let expected = "java.lang.Error: shop.Cart: x\n\
                    \tat shop.Price.cents(Money.java:17)\n\tat shop.Cart.clear(Carts.kt:43)\n\
                    \tat shop.Price.cents(Money.java:17)\n\tat shop.Cart.total(Carts.kt:9)\n\
                    \tSuppressed: shop.Empty$Inner\n\t\tat shop.Cart.clear(Carts.kt:40)\n\t\t... 2 more\n\
                    Caused by: shop.Cart: x\n\tat shop.Price.cents(Money.java:18)\n\t... 3 more\n";
    assert_eq!(retraced(trace), expected);
    assert!(
        retraced("x.A\n\tat a.a(S:4)\nCaused by: x.B\n\tat a.a(S:5)\n").ends_with(":18)\n\t... 1 more\n")
    );
    let unelided = "x.A\n\tat x.A.main(A.java:1)\nCaused by: x.B\n\tat x.A.main(A.java:1)\n";
    assert_eq!(retraced(unelided), unelided);
}

#[test]
fn options_change_what_is_matched_and_shown() {
    let verbose = RetraceOptions { is_verbose: true, ..Default::default() };
    assert_eq!(
        retraced_with(SHOP, "at a.a(S:7)", &verbose),
        "at shop.Cart.void bare(int,long[])(Carts.kt)\n"
    );
    let all = RetraceOptions { all_class_names: true, ..Default::default() };
    assert_eq!(retraced_with(SHOP, "x.E: b.c is no ab.", &all), "x.E: shop.Empty$Inner is no ab.\n");
    let regex = |text: &str| RetraceOptions { regex: Some(text.to_owned()), ..Default::default() };
    assert_eq!(retraced_with(SHOP, "<a[] a.a>", &regex(r"\<%t %c\.%f\>")), "<shop.Cart[] shop.Cart.items>\n");
    assert_eq!(
        retraced_with(SHOP, "b/c#a(a,int) S:12", &regex(r"%C#%m\(%a\) %s:%l")),
        "shop/Empty$Inner#run(shop.Cart,int) Empty.java:12\n"
    );
    assert!(["%q", "(%c"].iter().all(|bad| retrace(&Mapping::default(), "", &regex(bad)).is_err()));
}

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    let windows = format!("\u{feff}{}", SHOP.replace('\n', "\r\n"));
    let trace = "at a.a(S:5)\nat a.a(S:6)";
    assert_eq!(retraced_with(&windows, trace, &RetraceOptions::default()), retraced(trace));
}

#[test]
fn without_a_version_only_source_files_count() {
    let unversioned = SHOP.split_once('\n').unwrap().1;
    let result = retraced_with(unversioned, "at a.a(S:6)", &RetraceOptions::default());
    assert_eq!(result, "at shop.Cart.bridge(Carts.kt)\n");
    assert_eq!(Mapping::parse(&SHOP.replace("2.2", "2.10")).unwrap().warnings.len(), 1);
    assert!(Mapping::parse(SHOP).unwrap().warnings.is_empty());
}

#[test]
fn a_bad_line_is_named() {
    for bad in ["a -> b:\n    int -> a", "a -> b:\n    1:x:void m( -> a", "\n    int f -> a", "\nno arrow:"] {
        assert!(Mapping::parse(bad).unwrap_err().to_string().starts_with("line 2: expected"), "{bad}");
    }
}

#[test]
fn what_is_written_has_the_published_form() {
    let class = |name: &str| Type::named(name.as_bytes()).unwrap();
    let method = |owner, name: &str, descriptor: &str| {
        MethodRef::new(class(owner), name.into(), Proto::parse(descriptor.as_bytes()).unwrap(), false)
    };
    let mut writer = ClassWriter::new(class("shop/Café"), class("a"));
    writer.source_file("\"Café\".java".into());
    writer.field(FieldId { holder: class("shop/Price"), name: "x\ny".into(), ty: class("[[J") }, "a".into());
    let frames = [
        Frame { method: method("shop/Price", "cents", "()I"), lines: Lines { first: 17, last: 18 } },
        Frame { method: method("shop/Café", "pay", "(ZLshop/Price;)V"), lines: Lines::single(100) },
    ];
    writer.range(Lines { first: 1, last: 2 }, &frames, "b".into());
    writer.residual_signature("(Z)V".into());
    let file = MappingFile::new(&[writer], None);
    let text = file.text;
    let body = r#"shop.Café -> a:
# {"id":"sourceFile","fileName":"\"Caf\u00e9\".java"}
    long[][] shop.Price.x?y -> a
    1:2:int shop.Price.cents():17:18 -> b
    1:2:void pay(boolean,shop.Price):100 -> b
      # {"id":"com.android.tools.r8.residualsignature","signature":"(Z)V"}
"#;
    assert!(
        text.ends_with(&format!("id: {}\n# pg_map_hash: SHA-256 {}\n{body}", file.id, file.hash)),
        "{text}"
    );
    let read = &Mapping::parse(&text).unwrap().classes[0];
    assert_eq!(read.source_file.as_deref(), Some("\"Café\".java"));
    assert_eq!(read.members[2].residual_signature.as_deref(), Some("(Z)V"));
    assert_eq!(verify_hash(&text.replace('\n', "\r\n")), Ok(()));
    assert!(verify_hash(&text.replace("cents", "euros")).is_err() && verify_hash(body).is_err());
}

#[test]
fn a_partition_has_its_class_and_the_source_files_of_what_was_inlined() {
    let cart = "shop.Cart -> a:\n# {\"id\":\"sourceFile\",\"fileName\":\"Cart.kt\"}\n";
    let main = "shop.Main -> b:\n    1:1:void shop.Cart.add():7:7 -> a\n    1:1:void run():3 -> a\n";
    let entries =
        cortado_mapping::partitions(&format!("# compiler: R8\n{cart}    int size -> a\n{main}")).unwrap();
    let expected = [
        ("a", format!("{cart}    int size -> a\n")),
        ("b", format!("{main}{cart}")),
        ("METADATA", "\0\x002.2".into()),
    ];
    assert_eq!(entries, expected.map(|(name, content)| (name.into(), content.into())));
}
