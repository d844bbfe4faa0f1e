//! What each rewrite adds, and where it must add nothing.

use cortado_android::{Lowered, Lowering, Need, Options, Sharing};
use cortado_classfile::{AttributeKind, Definition};
use cortado_dexfile::Api;

use crate::harness::World;

fn lower_with(name: &str, options: Options, missing: &'static [&'static str]) -> (Definition, Lowered) {
    World { missing, ..World::default() }.lower(name, &Lowering::new(options), options.is_debug)
}

fn lower(name: &str, api: u32) -> (Definition, Lowered) {
    lower_with(name, Options::new(Api(api)), &[])
}

fn names(class: &Definition) -> Vec<String> {
    class.methods.iter().map(|method| method.reference.name.to_string()).collect()
}

fn added(lowered: &Lowered) -> Vec<String> {
    let private = lowered.classes.iter().filter(|synthetic| synthetic.sharing != Sharing::Shared);
    private.map(|synthetic| synthetic.class.ty.to_string()).collect()
}

fn text(class: &Definition, name: &str) -> String {
    let method = class.methods.iter().find(|method| method.reference.name.to_string() == name).unwrap();
    method.body.as_ref().unwrap().to_string()
}

fn reports(lowered: &Lowered) -> Vec<String> {
    lowered.unsupported.iter().map(|it| format!("{}: {it}", it.method.name)).collect()
}

#[test]
fn a_class_that_needs_nothing_is_left_alone() {
    let (class, lowered) = lower("other/Base", 21);
    assert!(!lowered.is_changed && lowered.classes.is_empty());
    assert_eq!(names(&class), ["<init>", "inherited", "shared"]);
}

#[test]
fn equal_sites_share_a_class_and_serializable_ones_never_merge() {
    let count = |merges_lambdas| {
        let (class, lowered) =
            lower_with("Shapes$Sites", Options { merges_lambdas, ..Options::new(Api(26)) }, &[]);
        assert!(!names(&class).iter().any(|name| name.starts_with('$')), "{:?}", names(&class));
        lowered.classes.len()
    };
    assert_eq!([count(false), count(true)], [5, 4]);
}

#[test]
fn a_lambda_is_a_constant_unless_its_interface_could_reach_the_site() {
    assert!(text(&lower("Shapes$Sites", 26).0, "all").contains("get_static Shapes$Sites$-L0.f$"));
    assert!(text(&lower("InterfaceMethods", 26).0, "reentrant").contains("new InterfaceMethods$-L"));
}

#[test]
fn the_body_of_a_lambda_is_renamed_unless_a_local_class_may_name_it() {
    let (class, lowered) = lower("Shapes$Bodies", 26);
    let moved: Vec<String> = lowered.moves.iter().map(|(old, _)| old.name.to_string()).collect();
    assert_eq!(moved, ["lambda$plain$0"]);
    assert_eq!(names(&class).iter().filter(|name| name.starts_with("$access$")).count(), 1);
}

#[test]
fn a_special_call_is_made_by_an_instance_method_of_the_host() {
    let world = World { calls_super: true, ..World::default() };
    let (class, _) = world.lower("Shapes$Inheriting", &Lowering::new(Options::new(Api(26))), false);
    let accessor = text(&class, &names(&class)[2]);
    assert!(accessor.contains("invoke_special java/lang/Object.hashCode") && !accessor.contains("static"));
    assert_eq!(names(&lower("Shapes$Inheriting", 26).0), ["<init>", "reference"]);
}

#[test]
fn only_primitives_are_concatenated_without_a_builder() {
    let (class, _) = lower("Shapes$Texts", 26);
    assert!(text(&class, "number").contains("String.concat") && !text(&class, "number").contains("Builder"));
    assert!(text(&class, "object").contains("StringBuilder.<init>(Ljava/lang/String;)V"));
    assert!(text(&class, "guarded").contains("materialize \" and \""));
}

#[test]
fn a_debug_body_keeps_its_markers_and_lines() {
    let options = Options { is_debug: true, ..Options::new(Api(26)) };
    let markers = |options| {
        let text = text(&lower_with("Shapes$Texts", options, &[]).0, "guarded");
        let lines = text.lines().map(str::trim).filter(|line| line.starts_with('l'));
        lines.map(|line| line.split(" v").next().unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert!(markers(options).contains(&"local_start l0".to_owned()));
    assert_eq!(markers(options), markers(Options { desugars: false, ..options }));
}

#[test]
fn a_nest_has_accessors_only_for_what_is_used() {
    let (class, lowered) = lower("Nestmates", 26);
    let mut accessors: Vec<String> =
        names(&class).iter().filter_map(|name| Some(name.strip_prefix("-$$Nest$")?.to_owned())).collect();
    accessors.sort();
    let expected =
        ["fgetratio", "fputratio", "mdescribe", "sfgetonlyRead", "sfgettotal", "sfputtotal", "smjoin"];
    assert_eq!(accessors, expected);
    assert!(!added(&lowered).contains(&"Nestmates-IA".to_owned()));
    assert!(added(&lower("Nestmates$Parent", 26).1).contains(&"Nestmates$Parent-IA".to_owned()));
    assert!(!class.attributes.iter().any(|attribute| attribute.kind == AttributeKind::NestMembers));
}

#[test]
fn an_interface_keeps_its_code_from_level_24() {
    let (class, lowered) = lower("InterfaceMethods$Secretive", 23);
    assert!(class.methods.iter().all(|method| method.body.is_none()));
    assert_eq!(names(&class), ["tell", "later", "reference"]);
    let companion = lowered.classes.iter().find(|it| it.class.ty.name().ends_with(b"$-CC")).unwrap();
    let moved = names(&companion.class);
    assert!(
        ["$private$secret", "hidden", "$default$tell", "ask"]
            .iter()
            .all(|name| moved.contains(&(*name).into()))
    );

    let (class, lowered) = lower("InterfaceMethods$Secretive", 24);
    assert!(class.methods.iter().all(|method| method.body.is_some()));
    assert!(!added(&lowered).iter().any(|name| name.ends_with("$-CC")));
}

#[test]
fn a_class_forwards_only_what_its_superclass_selects_differently() {
    let methods = |name: &str| names(&lower(&format!("InterfaceMethods${name}"), 21).0)[1..].join(" ");
    assert_eq!(
        ["Plain", "Refined", "Unchanged", "ClassWins", "Listed"].map(methods),
        ["name sum", "name", "", "sum", "describe"]
    );
    assert!(text(&lower("Evolved$Both", 21).0, "name").contains("IncompatibleClassChangeError"));
    assert!(text(&lower("Evolved$Abstracted", 21).0, "name").contains("AbstractMethodError"));
}

#[test]
fn missing_classes_are_reported_where_they_matter() {
    let missing = |name, api, missing| {
        let found = lower_with(name, Options::new(Api(api)), missing).1.missing;
        found.iter().map(|it| (it.class.to_string(), it.need)).collect::<Vec<_>>()
    };
    assert_eq!(missing("Evolved$Forwarded", 21, &["First"]), [("First".into(), Need::InterfaceMethods)]);
    assert_eq!(missing("Evolved$Forwarded", 24, &["First"]), []);
    assert_eq!(missing("Nestmates", 26, &["Nestmates$Inner"]), [("Nestmates$Inner".into(), Need::Nest)]);
}

#[test]
fn records_and_sealed_types_stay_from_their_levels() {
    let has = |class: &Definition, kind| class.attributes.iter().any(|attribute| attribute.kind == kind);
    let (class, lowered) = lower("Shapes$Point", 34);
    assert!(!format!("{class:?}").contains("java/lang/Record") && !has(&class, AttributeKind::Record));
    assert_eq!(lowered.classes.iter().map(|it| it.sharing).collect::<Vec<_>>(), [Sharing::Global]);
    assert!(text(&class, "hashCode").contains("get_field Shapes$Point.y"));

    let (class, lowered) = lower("Shapes$Point", 35);
    assert!(has(&class, AttributeKind::Record) && lowered.classes.is_empty());
    let is_sealed = |api| has(&lower("Shapes$Shape", api).0, AttributeKind::PermittedSubclasses);
    assert_eq!([is_sealed(33), is_sealed(34)], [false, true]);
}

#[test]
fn what_the_level_lacks_is_reported_and_throws() {
    let (class, lowered) = lower("Shapes$Handles", 25);
    let call = "call: a call of java.lang.invoke.MethodHandle.invokeExact needs --min-api 26 or higher";
    let read = "read: a call of java.lang.invoke.VarHandle.getVolatile needs --min-api 28 or higher";
    assert_eq!(reports(&lowered), [call, read]);
    assert!(text(&class, "call").contains("throw") && !text(&class, "call").contains("invoke_virtual"));
    assert_eq!(reports(&lower("Shapes$Handles", 26).1), [read]);
    assert!(lower("Shapes$Handles", 28).1.unsupported.is_empty());
    let for_classes = Options { is_for_dex: false, ..Options::new(Api(21)) };
    assert!(lower_with("Shapes$Handles", for_classes, &[]).1.unsupported.is_empty());
}

#[test]
fn a_super_call_of_the_platform_goes_through_the_receiver() {
    let has_bridge = |name, api| names(&lower(name, api).0).iter().any(|name| name.starts_with("$super$"));
    assert!(has_bridge("InterfaceMethods$Countdown", 23) && !has_bridge("InterfaceMethods$Countdown", 24));
    assert!(!has_bridge("InterfaceMethods$Left", 23) && !has_bridge("InterfaceMethods$Diamond", 23));
    let (_, lowered) =
        lower_with("InterfaceMethods$Countdown", Options::new(Api(23)), &["java/util/Iterator"]);
    assert_eq!(lowered.unsupported[0].needs, Some(Api(24)));
}

#[test]
fn without_desugaring_call_sites_stay_from_level_26() {
    let plain = |name, api| lower_with(name, Options { desugars: false, ..Options::new(Api(api)) }, &[]);
    let (class, lowered) = plain("Shapes$Sites", 26);
    assert!(text(&class, "all").contains("invoke_dynamic") && !lowered.is_changed);
    assert_eq!(plain("Shapes$Sites", 25).1.unsupported[0].needs, Some(Api(26)));
    assert_eq!(plain("First", 23).1.unsupported[0].needs, Some(Api(24)));
}
