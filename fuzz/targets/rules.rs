//! A text of rules: its options, and what its specifications match among a few classes.
#![no_main]

use std::sync::LazyLock;

use cortado_model::{Access, ClassInfo, Classes, Origin, Proto, Result, Type};
use cortado_rules::{ClassFacts, Descriptor, Dialect, Inherited, Matcher, Member, Rules};

libfuzzer_sys::fuzz_target!(init: cortado_fuzz::start(), |bytes: &[u8]| cortado_fuzz::bounded(|| read(bytes)));

/// Name, flags and supertypes, the superclass first. The names are those that the seeds use.
const CLASSES: &[(&str, u16, &[&str])] = &[
    ("a/Shape", 0x0401, &["java/lang/Object", "a/Named"]),
    ("a/b/Circle$Builder", 0x0010, &["a/Shape", "gone/Base"]),
    ("a/Named", 0x0601, &["java/lang/Object"]),
    ("a/Keep", 0x2601, &["java/lang/Object"]),
    ("Été", 0x4011, &["Été"]),
];

const MEMBERS: &[(&str, &str, u16)] = &[
    ("count", "I", 0x0042),
    ("NAMES", "[Ljava/lang/String;", 0x0019),
    ("<init>", "(IJ)V", 0x0004),
    ("<clinit>", "()V", 0x0008),
    ("main", "([Ljava/lang/String;)V", 0x0089),
    ("getName", "()La/Shape;", 0x0001),
];

struct Sample(Vec<ClassInfo>);

fn ty(name: &str) -> Type {
    Type::named(name.as_bytes()).unwrap()
}

static SAMPLE: LazyLock<Sample> = LazyLock::new(|| {
    let class = |&(name, access, supertypes): &(&str, u16, &[&str])| ClassInfo {
        ty: ty(name),
        access: Access::from_bits_retain(access),
        superclass: Some(ty(supertypes[0])),
        interfaces: supertypes[1..].iter().map(|name| ty(name)).collect(),
        fields: [].into(),
        has_strict_finals: true,
        origin: Origin::Program,
    };
    Sample(CLASSES.iter().map(class).collect())
});

impl ClassFacts for Sample {
    fn info(&self, ty: Type) -> Option<&ClassInfo> {
        self.0.class(ty)
    }

    fn members(&self, _: Type) -> Vec<Member> {
        let member = |&(name, text, access): &(&str, &str, u16)| {
            let field = || Descriptor::Field(Type::parse(text.as_bytes()).unwrap());
            let descriptor = Proto::parse(text.as_bytes()).map_or_else(field, Descriptor::Method);
            Member { name: name.into(), descriptor, access: Access::from_bits_retain(access) }
        };
        MEMBERS.iter().map(member).collect()
    }

    fn annotations(&self, _: Type, member: Option<usize>) -> Vec<Type> {
        Vec::from_iter((member.unwrap_or(0) == 0).then(|| ty("a/Keep")))
    }
}

static MATCHER: LazyLock<Matcher> =
    LazyLock::new(|| Matcher::new(&*SAMPLE, SAMPLE.0.iter().map(|class| class.ty).collect()));

fn read(bytes: &[u8]) -> Result<()> {
    let mut rules = Rules::default();
    rules.dialect = [Dialect::Cortado, Dialect::R8, Dialect::ProGuard][bytes.len() % 3];
    // Embedded rules cannot name files, so the fuzzer opens none.
    rules.add_embedded("fuzz.jar", "proguard.txt", bytes)?;
    for keep in &rules.keeps {
        keep.names_entry_point();
        let Some(condition) = &keep.condition else {
            for inherited in [Inherited::Visible, Inherited::All] {
                MATCHER.kept(keep, None, inherited);
            }
            continue;
        };
        for class in MATCHER.satisfying(condition) {
            for bindings in MATCHER.bindings(condition, class, &|_| true) {
                MATCHER.kept(keep, Some(&bindings), Inherited::Visible);
            }
        }
    }
    let options = &rules.options;
    for assumed in options.assume_no_side_effects.iter().chain(&options.assume_values) {
        MATCHER.select(assumed, Inherited::Assumed);
    }
    for filter in [&options.dont_warn, &options.keep_attributes, &options.adapt_resource_file_names] {
        filter.matches(b"a/b/Circle$Builder");
    }
    Ok(())
}
