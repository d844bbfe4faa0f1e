//! What specifications match.

use cortado_model::{Access, ClassInfo, Classes, Origin, Proto, Type};
use cortado_rules::{ClassFacts, Descriptor, Inherited, Match, Matcher, Member, Value};

use crate::{read, ty};

/// Name, flags, superclass and interfaces. `a/Shape` has the annotation `a/Keep`, and `Object` is the library.
const CLASSES: &[(&str, u16, &str, &[&str])] = &[
    ("a/Shape", 0x0401, "java/lang/Object", &["a/Named"]),
    ("a/b/Circle", 0x0011, "a/Shape", &[]),
    ("a/b/Circle$Builder", 0x0000, "gone/Base", &[]),
    ("a/Named", 0x0601, "java/lang/Object", &[]),
    ("a/Keep", 0x2601, "java/lang/Object", &[]),
    ("a/Colour", 0x4011, "java/lang/Enum", &[]),
    ("java/lang/Object", 0x0001, "java/lang/Object", &[]),
    ("Été", 0x0001, "Été", &[]),
];

/// What a class has if `OTHER_MEMBERS` lists nothing for it. `count` has the annotation `a/Keep`.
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

const OTHER_MEMBERS: &[(&str, (&str, &str, u16))] = &[
    ("a/Shape", ("area", "()D", 0x0001)),
    ("a/Shape", ("secret", "()D", 0x0002)),
    ("a/Shape", ("getName", "()Ljava/lang/String;", 0x0001)),
    ("a/Named", ("label", "()D", 0x0001)),
    ("a/Named", ("create", "()D", 0x0009)),
    ("java/lang/Object", ("wait", "()V", 0x0011)),
];

fn member(&(name, descriptor, access): &(&str, &str, u16)) -> Member {
    let field = || Descriptor::Field(Type::parse(descriptor.as_bytes()).unwrap());
    let descriptor = Proto::parse(descriptor.as_bytes()).map_or_else(field, Descriptor::Method);
    Member { name: name.into(), descriptor, access: Access::from_bits_retain(access) }
}

struct Sample(Vec<ClassInfo>);

impl ClassFacts for Sample {
    fn info(&self, ty: Type) -> Option<&ClassInfo> {
        self.0.class(ty)
    }

    fn members(&self, class: Type) -> Vec<Member> {
        let own: Vec<_> =
            OTHER_MEMBERS.iter().filter(|entry| ty(entry.0) == class).map(|entry| member(&entry.1)).collect();
        if own.is_empty() { MEMBERS.iter().map(member).collect() } else { own }
    }

    fn annotations(&self, class: Type, member: Option<usize>) -> Vec<Type> {
        let is_annotated =
            member.map_or(class == ty("a/Shape"), |index| self.members(class)[index].name == "count".into());
        is_annotated.then(|| ty("a/Keep")).into_iter().collect()
    }
}

fn with_matcher<T>(run: impl FnOnce(&Matcher) -> T) -> T {
    let class = |&(name, access, superclass, interfaces): &(&str, u16, &str, &[&str])| ClassInfo {
        ty: ty(name),
        access: Access::from_bits_retain(access),
        superclass: Some(ty(superclass)),
        interfaces: interfaces.iter().map(|name| ty(name)).collect(),
        fields: [].into(),
        has_strict_finals: true,
        origin: if name.starts_with("java/") { Origin::Library } else { Origin::Program },
    };
    let sample = Sample(CLASSES.iter().map(class).collect());
    let program = sample.0.iter().filter(|info| info.origin == Origin::Program).map(|info| info.ty).collect();
    run(&Matcher::new(&sample, program))
}

/// The class, and its members between spaces. An inherited one has its holder.
fn describe(found: Match) -> (String, String) {
    let name = |&(holder, member, _): &(Type, Member, _)| match holder == found.class {
        true => member.name.to_string(),
        false => format!("{holder}.{}", member.name),
    };
    (found.class.to_string(), found.members.iter().map(name).collect::<Vec<_>>().join(" "))
}

/// What the one rule keeps if all is live but the members named `getName`.
fn kept(text: &str) -> Vec<(String, String)> {
    let rules = read(text).unwrap();
    let keep = &rules.keeps[0];
    with_matcher(|matcher| {
        let ways: Vec<_> = match &keep.condition {
            None => vec![None],
            Some(condition) => {
                let bind =
                    |class| matcher.bindings(condition, class, &|member| member.name != "getName".into());
                matcher.satisfying(condition).into_iter().flat_map(bind).map(Some).collect()
            }
        };
        ways.iter().flat_map(|way| matcher.kept(keep, way.as_ref(), Inherited::None)).map(describe).collect()
    })
}

fn summary(text: &str) -> String {
    kept(text).iter().map(|(class, members)| format!("{class}{{{members}}}")).collect::<Vec<_>>().join(" ")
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
        ("class * extends @a.Keep *", "a/b/Circle"),
        ("class * implements @a.Keep a.Named", ""),
        ("class 'a.Shape', \"a.Named\", a.Shape", "a/Named a/Shape"),
        ("class '!a.b.**,a.*e'", "a/Shape"),
        ("class java.lang.*", ""),
        ("class java.lang.Object", "java/lang/Object"),
        ("class *.b.* extends <1>.Shape", "a/b/Circle"),
        ("class ?*<1>*", ""),
        ("class *.*?<3>*", "a/Keep"),
        ("@*.Keep class <1>.*", "a/Shape"),
    ];
    for (specification, expected) in cases {
        let mut expected: Vec<_> = expected.split_whitespace().collect();
        expected.sort_unstable();
        let found: Vec<_> =
            kept(&format!("-keep {specification}")).into_iter().map(|found| found.0).collect();
        assert_eq!(found, expected, "{specification}");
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
        ("*** !get*(); ;", &[2, 4, 7]),
        ("*** get*(); <1>[] *;", &[1, 6]),
        ("<init>(...); *** *(<1>);", &[2, 3, 4, 6, 7]),
    ];
    for &(members, expected) in cases {
        let rules = read(&format!("-keep class a.b.Circle {{ {members} }}")).unwrap();
        let found = with_matcher(|matcher| matcher.kept(&rules.keeps[0], None, Inherited::None));
        let is_found =
            |&index: &usize| found[0].members.iter().any(|found| found.1 == member(&MEMBERS[index]));
        assert_eq!((0..MEMBERS.len()).filter(is_found).collect::<Vec<_>>(), expected, "{members}");
    }
}

#[test]
fn each_scope_asks_for_its_members() {
    assert_eq!(summary("-keep,allowobfuscation , includecode class a.S*{int gone;}"), "a/Shape{}");
    assert_eq!(summary("-keepclassmembers class a.* { double area(); int gone; }"), "a/Shape{area}");
    assert_eq!(
        summary("-keepclasseswithmembers class * { double area(); private *; }"),
        "a/Shape{area secret}"
    );
    assert_eq!(summary("-keepclasseswithmembers class * { double area(); int count; }"), "");
}

#[test]
fn a_condition_binds_once_for_each_way_that_it_holds() {
    let cases = [
        ("-if class **$Builder -keep class <1>", "a/b/Circle{}"),
        ("-if class a.* -keep class * extends a.<1>", "a/Shape{} a/b/Circle{} a/b/Circle{}"),
        ("-if class a.b.Circle extends a.* -keep class a.<1>", "a/Shape{} a/Named{}"),
        (
            "-if class a.Shape { double *(); } -keep class a.Shape { *** <1>(); }",
            "a/Shape{area} a/Shape{secret}",
        ),
        ("-if class a.Shape { ** get*(); } -keep class a.Shape", ""),
        ("-if class a.Shape { double area(); int gone; } -keep class a.Shape", ""),
        ("-if class a.Keep { static ***[] values(); } -keep class <1>", "a/Colour{}"),
        ("-if class a.Keep { *** values(); } -keep class <1>", ""),
        (
            "-if class a.Keep { protected <init>(...); } -keepclassmembers enum * { <init>(<1>); }",
            "a/Colour{<init>}",
        ),
        ("-if class a.Keep { @*.* % *; } -keep class <1>.<2> { <3> <4>; }", "a/Keep{count}"),
        ("-if class **e* -keep class <1>eep", "a/Keep{}"),
    ];
    for (rule, expected) in cases {
        assert_eq!(summary(rule), expected, "{rule}");
    }
}

#[test]
fn inherited_members_match_as_far_as_is_asked() {
    let rules = read("-keep class a.b.Circle { double *(); ** getName(); *** wai?(); }").unwrap();
    let members = |inherited| {
        describe(with_matcher(|matcher| matcher.kept(&rules.keeps[0], None, inherited)).remove(0)).1
    };
    assert_eq!(members(Inherited::None), "getName");
    assert_eq!(members(Inherited::Visible), "a/Shape.area a/Named.label getName");
    assert_eq!(
        members(Inherited::All),
        "a/Shape.area a/Shape.secret a/Named.label a/Named.create getName a/Shape.getName"
    );
}

#[test]
fn an_assumption_reaches_what_object_declares_only_by_name() {
    let members = |text: &str| {
        let rules = read(&format!("-assumenosideeffects class {text}")).unwrap();
        let wanted = &rules.options.assume_no_side_effects[0];
        describe(with_matcher(|matcher| matcher.select(wanted, Inherited::Assumed)).remove(0)).1
    };
    assert_eq!(members("a.Named { *; }"), "label create");
    assert_eq!(members("java.lang.Object { <methods>; void w*(); }"), "");
    assert_eq!(members("a.Named { void wait(); }"), "java/lang/Object.wait");
}

#[test]
fn assumptions_carry_their_values() {
    let field = |is_non_null| Value::Field { holder: ty("a/B"), name: "C".into(), is_non_null };
    let cases = [
        ("return true", Value::Boolean(true)),
        ("= -3", Value::Range(-3, -3)),
        ("return -2..0x10", Value::Range(-2, 16)),
        ("return 21 .. 2147483647", Value::Range(21, i32::MAX.into())),
        ("return null", Value::Null),
        ("= \"a;b # c\"", Value::String("a;b # c".into())),
        ("return @NonNull", Value::NonNull),
        ("return a.B.C", field(false)),
        ("return _NONNULL_ a.B.C", field(true)),
    ];
    for (text, value) in cases {
        let rules = read(&format!("-assumevalues class a.Keep {{ <init>(int, long = 7) {text}; }}")).unwrap();
        let found = with_matcher(|matcher| matcher.select(&rules.options.assume_values[0], Inherited::None));
        let pattern = found[0].members[0].2;
        assert_eq!((pattern.value, &pattern.arguments[..]), (Some(value), &[(1, Value::Range(7, 7))][..]));
    }
}

#[test]
fn many_wildcards_take_no_exponential_time() {
    for wildcard in ["*", "**"] {
        let rules = read(&format!("-dontwarn {}b{wildcard}", format!("{wildcard}a").repeat(40))).unwrap();
        assert!(!rules.options.dont_warn.matches(&[b'a'; 200]));
        assert!(rules.options.dont_warn.matches(&[&[b'a'; 200][..], b"b"].concat()));
    }
}
