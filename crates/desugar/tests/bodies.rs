//! The shape of what desugaring writes. What it computes is tested by running programs natively.

use cortado_desugar::{Desugared, Source, desugar, expand_synchronized, lower_var_handles};
use cortado_ir::{Body, Bootstrap, Constant, Loadable, Module, check, parse};
use cortado_model::{
    ClassInfo, Classes, DynamicConstant, MethodHandle, MethodRef, Proto, Referent, Result, Symbol, Type,
};

struct World {
    module: Module,
    /// By bootstrap index, and by constant pool entry too.
    bootstraps: Vec<Bootstrap>,
}

impl Classes for World {
    fn class(&self, ty: Type) -> Option<&ClassInfo> {
        self.module.classes.class(ty)
    }
}

impl Source for World {
    fn bootstrap(&self, _: Type, index: u16) -> Result<Bootstrap> {
        Ok(self.bootstraps[usize::from(index)].clone())
    }

    fn dynamic_constant(&self, constant: DynamicConstant) -> Result<(Symbol, Bootstrap)> {
        Ok(("name".into(), self.bootstrap(constant.holder, constant.entry)?))
    }

    fn initializer(&self, class: Type) -> Option<Body> {
        let is_wanted = |body: &&Body| body.method.owner == class && body.method.is_class_initializer();
        self.module.bodies.iter().find(is_wanted).cloned()
    }
}

fn proto(descriptor: &str) -> Proto {
    Proto::parse(descriptor.as_bytes()).unwrap()
}

fn static_handle(owner: &str, name: &str, descriptor: &str) -> MethodHandle {
    let method =
        MethodRef::new(Type::named(owner.as_bytes()).unwrap(), name.into(), proto(descriptor), false);
    MethodHandle::new(6, Referent::Method(method))
}

fn bootstrap(owner: &str, name: &str, arguments: &[Loadable]) -> Bootstrap {
    Bootstrap { method: static_handle(owner, name, "()V"), arguments: arguments.to_vec() }
}

/// Transforms and checks the last body. Returns its text, that of the new classes, and what was reported.
fn transform(text: &str, bootstraps: Vec<Bootstrap>) -> (String, String, Vec<String>) {
    let world = World { module: parse(text).unwrap(), bootstraps };
    let mut body = world.module.bodies.last().unwrap().clone();
    let mut result = desugar(&mut body, &world).unwrap();
    lower_var_handles(&mut body, &world, &mut result).unwrap();
    expand_synchronized(&mut body);
    let Desugared { classes, unsupported } = result;
    let checked = |body: &Body| {
        check(body).unwrap_or_else(|violations| panic!("{violations}\n{body}"));
        body.to_string()
    };
    let methods = classes.iter().flat_map(|class| &class.methods).map(checked).collect();
    (checked(&body), methods, unsupported.into_iter().map(|(_, what)| what).collect())
}

#[track_caller]
fn assert_in_order(text: &str, parts: &[&str]) {
    let mut rest = text;
    for part in parts {
        rest = rest.split_once(part).unwrap_or_else(|| panic!("no `{part}` in its place:\n{text}")).1;
    }
}

#[test]
fn a_method_reference_casts_unboxes_widens_and_boxes() {
    let arguments = [
        Loadable::MethodType(proto("(Ljava/lang/Object;)Ljava/lang/Object;")),
        Loadable::MethodHandle(static_handle("A", "target", "(IJ)D")),
        Loadable::MethodType(proto("(Ljava/lang/Short;)Ljava/lang/Double;")),
    ];
    let (body, classes, reported) = transform(
        "method static A.f(I)LF; {\n entry(x):\n f = invoke_dynamic A#0 apply(I)LF; x\n return f\n}",
        vec![bootstrap("java/lang/invoke/LambdaMetafactory", "metafactory", &arguments)],
    );
    assert_in_order(&body, &["invoke_static A$$Lambda$0$"]);
    let steps =
        ["get_field", "check_cast java/lang/Short", "shortValue", "to_long", "A.target", "Double.valueOf"];
    assert_in_order(&classes, &steps);
    assert!(reported.is_empty());
}

#[test]
fn other_sites_call_their_bootstrap_methods_and_a_cycle_is_reported() {
    let recipe = Loadable::Constant(Constant::String("\u{1}\u{1}".into()));
    let itself = Loadable::Dynamic(DynamicConstant::new(Type::named(b"A").unwrap(), 2, Type::object()));
    let (body, classes, reported) = transform(
        "method static A.f()V {
         entry:
           invoke_dynamic A#0 run()V
           short = invoke_dynamic A#1 concat(I)Ljava/lang/String; 1
           cycle = dynamic_constant A#2:Ljava/lang/Object;
           return
         }",
        vec![
            bootstrap("b/Linker", "link", &[]),
            bootstrap("java/lang/invoke/StringConcatFactory", "makeConcatWithConstants", &[recipe]),
            bootstrap("A", "make", &[itself]),
        ],
    );
    assert_in_order(&body, &["A$$Site$", "$0.invoke()V", "A$$Site$", "$1.invoke(I)", "dynamic_constant"]);
    assert_in_order(
        &classes,
        &["Linkage.method", "Linkage.invokeSite", "invokeWithArguments", "Linkage.site"],
    );
    assert_eq!(reported, ["the dynamic constant name, linked by A.make"]);
}

#[test]
fn a_dynamic_constant_is_resolved_by_an_initializer() {
    let arguments =
        [Loadable::MethodHandle(static_handle("A", "make", "(J)I")), Loadable::Constant(Constant::Int(3))];
    let (body, classes, _) = transform(
        "method static A.f()J {\n entry:\n x = dynamic_constant A#0:J\n return x\n}",
        vec![bootstrap("java/lang/invoke/ConstantBootstraps", "invoke", &arguments)],
    );
    assert_in_order(&body, &["invoke_static A$$Constant$0.get()J"]);
    assert_in_order(
        &classes,
        &["to_long 3", "A.make", "to_long", "<clinit>", "catch all", "BootstrapMethodError"],
    );
}

const HOLDER: &str = r#"
class A { count:J  static final H:Ljava/lang/invoke/VarHandle;  static loose:Ljava/lang/invoke/VarHandle; }
method static A.<clinit>()V {
entry:
  lookup = invoke_static java/lang/invoke/MethodHandles.lookup()Ljava/lang/invoke/MethodHandles$Lookup;
  owner = class_constant A
  type = get_static java/lang/Long.TYPE:Ljava/lang/Class; {static final}
  handle = invoke_virtual java/lang/invoke/MethodHandles$Lookup.findVarHandle(Ljava/lang/Class;Ljava/lang/String;Ljava/lang/Class;)Ljava/lang/invoke/VarHandle; lookup, owner, "count", type
  try made catch java/lang/Exception failed
made:
  put_static A.H:Ljava/lang/invoke/VarHandle; handle
  return
failed(e: java/lang/Exception):
  throw e
}
"#;

#[test]
fn a_known_handle_is_never_made() {
    let (body, _, reported) = transform(HOLDER, Vec::new());
    assert!(!body.contains("invoke_") && !body.contains("throw") && reported.is_empty(), "{body}");
}

#[test]
fn only_accesses_through_a_static_final_handle_are_lowered() {
    let user = "method static A.f(LA;)Ljava/lang/Object; {
        entry(a):
          known = get_static A.H:Ljava/lang/invoke/VarHandle;
          old = invoke_virtual java/lang/invoke/VarHandle.getAndAdd(LA;I)Ljava/lang/Object; known, a, 1
          loose = get_static A.loose:Ljava/lang/invoke/VarHandle;
          invoke_virtual java/lang/invoke/VarHandle.set(LA;J)V loose, a, 1L
          escaping = get_static A.H:Ljava/lang/invoke/VarHandle;
          return escaping
        }";
    let (_, classes, reported) = transform(&[HOLDER, user].concat(), Vec::new());
    assert_in_order(
        &classes,
        &["to_long", "null_check", "objectFieldOffset", "getAndAddLong", "Long.valueOf"],
    );
    assert_in_order(&classes, &["AccessMode.SET", "Linkage.access", "get_static A.H", "findVarHandle"]);
    assert!(reported.is_empty());
}

#[test]
fn a_synchronized_method_unlocks_on_every_way_out() {
    let (body, ..) = transform(
        "method static synchronized A.f(II)I {
         entry(a, b):
           first = div a, b
           second = div b, first
           try done catch java/lang/Error failed
         done:
           return second
         failed(e: java/lang/Error):
           throw e
         }",
        Vec::new(),
    );
    let steps = ["class_constant", "monitor_enter", "div", "catch all", "div", "Error", "catch all"];
    assert_in_order(
        &body,
        &[&steps[..], &["monitor_exit", "return", "throw", "catch all", "monitor_exit", "throw"]].concat(),
    );
    assert!(!body.contains("synchronized"));
}
