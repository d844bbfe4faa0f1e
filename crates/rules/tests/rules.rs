//! Reads rules from files, and applies them to a few classes.

use std::path::Path;

use cortado_model::{Access, ClassInfo, Classes, Origin, Proto, Type};
use cortado_rules::{ClassView, Descriptor, Kept, MemberView, Rules};

fn ty(name: &str) -> Type {
    Type::named(name.as_bytes()).unwrap()
}

/// The first file is the one that is read. An error loses the folder's name.
fn read_files(files: &[(&str, &[u8])]) -> Result<Rules, String> {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    let prefix = format!("{}/", folder.path().display());
    Rules::read(&[folder.path().join(files[0].0)]).map_err(|error| error.to_string().replace(&prefix, ""))
}

fn read(text: &str) -> Result<Rules, String> {
    read_files(&[("keep.pro", text.as_bytes())])
}

/// Name, flags, superclass and interfaces. `a/Shape` has the annotation `a/Keep`.
const CLASSES: &[(&str, u16, &str, &[&str])] = &[
    ("a/Shape", 0x0401, "java/lang/Object", &["a/Named"]),
    ("a/b/Circle", 0x0011, "a/Shape", &[]),
    ("a/b/Circle$Builder", 0x0000, "gone/Base", &[]),
    ("a/Named", 0x0601, "java/lang/Object", &[]),
    ("a/Keep", 0x2601, "java/lang/Object", &[]),
    ("a/Colour", 0x4011, "java/lang/Enum", &[]),
    ("Été", 0x0001, "Été", &[]),
];

/// Every class has these. `count` has the annotation `a/Keep`.
const MEMBERS: &[(&str, &str, u16)] = &[
    ("count", "I", 0x0042),
    ("NAMES", "[Ljava/lang/String;", 0x0019),
    ("<init>", "()V", 0x0001),
    ("<init>", "(IJ)V", 0x0004),
    ("<clinit>", "()V", 0x0008),
    ("main", "([Ljava/lang/String;)V", 0x0089),
    ("getName", "()Ljava/lang/String;", 0x0041),
    ("values", "()[La/Colour;", 0x0009),
];

fn apply(rules: &Rules, name: &str) -> Kept {
    let class = |&(name, access, superclass, interfaces): &(&str, u16, &str, &[&str])| ClassInfo {
        ty: ty(name),
        access: Access::from_bits_retain(access),
        superclass: Some(ty(superclass)),
        interfaces: interfaces.iter().map(|name| ty(name)).collect(),
        fields: [].into(),
        has_strict_finals: true,
        origin: Origin::Program,
    };
    let member = |&(name, descriptor, access): &(&str, &str, u16)| MemberView {
        name: name.into(),
        descriptor: Proto::parse(descriptor.as_bytes()).map_or_else(
            || Descriptor::Field(Type::parse(descriptor.as_bytes()).unwrap()),
            Descriptor::Method,
        ),
        access: Access::from_bits_retain(access),
        annotations: (name == "count").then(|| ty("a/Keep")).into_iter().collect(),
    };
    let classes: Vec<_> = CLASSES.iter().map(class).collect();
    let view = ClassView {
        info: classes.class(ty(name)).unwrap(),
        annotations: &(name == "a/Shape").then(|| ty("a/Keep")).into_iter().collect::<Vec<_>>(),
        members: &MEMBERS.iter().map(member).collect::<Vec<_>>(),
    };
    rules.apply(&view, &classes)
}

#[test]
fn class_specifications_choose_classes() {
    let cases = [
        ("class a.Shape", "a/Shape"),
        ("class a.*", "a/Shape a/Named a/Keep a/Colour"),
        ("class a.b.*", "a/b/Circle a/b/Circle$Builder"),
        ("class **$*", "a/b/Circle$Builder"),
        ("class a.**le", "a/b/Circle"),
        ("class a?Shape, a.?eep, ?t?", "a/Keep Été"),
        ("class !a.b.**, a.**, a.b.Circle", "a/Shape a/Named a/Keep a/Colour"),
        ("class !a.**", "Été"),
        ("interface *", "a/Named a/Keep"),
        ("@interface *", "a/Keep"),
        ("abstract !@interface *", "a/Shape a/Named"),
        ("enum *", "a/Colour"),
        ("public final !enum *", "a/b/Circle"),
        ("!public class *", "a/b/Circle$Builder"),
        ("@a.Keep class *", "a/Shape"),
        ("@a.Keep @a.Other class *", ""),
        ("class * extends a.Shape", "a/b/Circle"),
        ("class * implements a.Na*", "a/Shape a/b/Circle"),
        ("class * extends gone.Base", "a/b/Circle$Builder"),
    ];
    for (specification, expected) in cases {
        let rules = read(&format!("-keep {specification}")).unwrap();
        let kept: Vec<_> =
            CLASSES.iter().map(|class| class.0).filter(|name| apply(&rules, name).class).collect();
        assert_eq!(kept.join(" "), expected, "{specification}");
    }
}

#[test]
fn member_specifications_choose_members() {
    let cases: &[(&str, &[usize])] = &[
        ("*;", &[0, 1, 2, 3, 4, 5, 6, 7]),
        ("<fields>;", &[0, 1]),
        ("public !static <methods>;", &[2, 6]),
        ("private protected *;", &[0, 3]),
        ("volatile *;", &[0]),
        ("bridge *; varargs *;", &[5, 6]),
        ("transient *;", &[]),
        ("@a.Keep *;", &[0]),
        ("constructor *;", &[2, 3, 4]),
        ("<init>(...);", &[2, 3]),
        ("void <init>(int, long); <clinit>();", &[3, 4]),
        ("Circle(); a.b.Circle(%, %);", &[2, 3]),
        ("*** *(..., long);", &[3]),
        ("% *;", &[0]),
        ("** *;", &[]),
        ("**[] *;", &[1]),
        ("*** *;", &[0, 1]),
        ("* get*();", &[6]),
        ("public static **[] values(); public static ** valueOf(java.lang.String);", &[7]),
        ("void ma?n(java.lang.String[]);", &[5]),
        ("void main(java.lang.String); int main(...);", &[]),
    ];
    for &(members, expected) in cases {
        let rules = read(&format!("-keepclassmembers class a.b.Circle {{ {members} }}")).unwrap();
        let expected = Kept { members_if_reached: expected.into(), ..Kept::default() };
        assert_eq!(apply(&rules, "a/b/Circle"), expected, "{members}");
    }
}

#[test]
fn each_option_keeps_its_part() {
    let kept = |text| apply(&read(text).unwrap(), "a/Shape");
    let class_with = |members: &[usize]| Kept { class: true, members: members.into(), ..Kept::default() };
    assert_eq!(kept("-keep class a.Shape"), class_with(&[2]));
    assert_eq!(
        kept("-keep,allowobfuscation , includecode class a.Shape{int count;int gone;}"),
        class_with(&[0, 2])
    );
    assert_eq!(
        kept("-keepclasseswithmembers class * { int count; void main(...); }"),
        class_with(&[0, 2, 5])
    );
    assert_eq!(kept("-keepclasseswithmembers class * { int count; int gone; }"), Kept::default());
    assert_eq!(
        kept("-keepclassmembers class * { <fields>; } -keep class a.* { int count; } -keep class * { % *; }"),
        Kept { members_if_reached: vec![1], ..class_with(&[0, 2]) }
    );
    for names in ["keepnames", "keepclassmembernames", "keepclasseswithmembernames", "keep,allowshrinking"] {
        let rules = read(&format!("-{names} class a.Shape {{ *; }}")).unwrap();
        assert!(rules.is_empty() && rules.exact_class_names().is_empty());
        assert_eq!(apply(&rules, "a/Shape"), Kept::default());
    }
}

#[test]
fn exact_names_are_those_that_can_be_kept() {
    let rules =
        read("-keep class !x.No, x.No, x.B$C, x.*, x.A -keep enum x.A -keepclassmembers class x.D").unwrap();
    assert_eq!(rules.exact_class_names(), [ty("x/B$C"), ty("x/A")]);
    assert!(!rules.is_empty() && Rules::default().is_empty());
}

#[test]
fn options_that_cannot_matter_are_skipped() {
    let text = "\u{feff}# A comment\r\n-dontwarn **, !a.** -dontnote\r\n-optimizations !code/merging,*\r\n\
        -injars 'my app.jar'(!META-INF/**):b.jar -target 11 -verbose -printmapping\n\
        -assumenosideeffects class a.Log { static int d(...) return 1..2; * s = \"a;b\"; * t() return @NonNull; }\n\
        -maximumremovedandroidloglevel 3 -keep class a.Shape # the one that counts";
    assert_eq!(read(text).unwrap().exact_class_names(), [ty("a/Shape")]);
}

#[test]
fn files_include_others_from_where_they_are() {
    let rules = read_files(&[
        ("main.pro", b"-dontwarn @sub/one.pro -basedirectory sub -include 'two words.pro' -keep class D"),
        ("sub/one.pro", b"-keep class A\n-include three.pro"),
        ("sub/three.pro", b"-keep class B"),
        ("sub/two words.pro", b"-keep class C"),
    ]);
    assert_eq!(rules.unwrap().exact_class_names(), ["A", "B", "C", "D"].map(ty));
}

#[test]
fn an_error_points_at_its_place() {
    assert_eq!(
        read("-verbose\r\n-keep class é {\tint x }\r\n").unwrap_err(),
        "keep.pro:2:23: expected `;`, found `}`\n  -keep class é { int x }\n                        ^"
    );
    let cases = [
        ("-kep class A", "1:1: `-kep` is not an option"),
        ("keep class A", "1:1: expected an option"),
        ("-if class A -keep class B", "1:1: `-if` is not supported"),
        ("-dontshrink", "1:1: `-dontshrink` is not supported"),
        ("-keep,allowall class A", "1:7: expected a modifier"),
        ("-keep A", "1:7: expected `class`, `interface` or `enum`, found `A`"),
        ("-keep class\n-verbose", "2:1: expected the name of a class, found `-verbose`"),
        ("-keep class A {\n\n", "1:16: expected a member or `}`, found the end of the file"),
        ("-keep class A { run(); }", "1:17: a method needs the type of its result"),
        ("-keep class A { int[ x; }", "1:17: `int[` is not a type"),
        ("-keep class A { void f(int int); }", "1:28: expected `,` or `)`"),
        ("-keep class A { int f() return 1; }", "1:25: expected `;`"),
        ("-keep class *A { <1> x; }", "1:18: a reference to an earlier wildcard is not supported"),
        ("-include 'a", "1:10: this quotation does not end"),
        ("@<no.such>/a", "1:2: the property `<no.such>` has no value"),
        ("@gone.pro", "1:2: cannot include gone.pro: "),
        ("@keep.pro", "1:2: these files include each other without end"),
    ];
    for (text, message) in cases {
        let error = read(text).unwrap_err();
        assert!(error.starts_with(&format!("keep.pro:{message}")), "{text}: {error}");
    }
    assert_eq!(read_files(&[("keep.pro", b"\xff")]).unwrap_err(), "keep.pro: it is not UTF-8 text");
    let missing = Rules::read(&[Path::new("no such file.pro").into()]).unwrap_err();
    assert!(missing.to_string().starts_with("no such file.pro: "));
}

#[test]
fn no_prefix_of_a_file_panics() {
    let text =
        "-keep,includecode @é !final class !a.*,b extends @c d { @e !static é[] f(...,%); <init>(); } @'é'";
    let errors = text.char_indices().filter(|&(end, _)| read(&text[..end]).is_err()).count();
    assert!(errors > text.len() / 2);
}
