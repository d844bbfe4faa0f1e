use cortado_desugar::method;
use cortado_ir::{Bootstrap, Module, Op};
use cortado_model::{Access, ClassInfo, Classes, DynamicConstant, Result, Symbol};

use super::*;
use crate::{Bootstraps, Outline, SHARED_PACKAGE};

const CLASSES: &str = "
    class public interface library java/lang/AutoCloseable
    class public interface library java/util/concurrent/ExecutorService implements java/lang/AutoCloseable
    class public library java/util/concurrent/atomic/AtomicReference
    class Cell extends java/util/concurrent/atomic/AtomicReference
    class Pool implements java/util/concurrent/ExecutorService
    class Closer extends Pool";

struct World(Module);

impl Classes for World {
    fn class(&self, ty: Type) -> Option<&ClassInfo> {
        self.0.classes.class(ty)
    }
}

impl Bootstraps for World {
    fn bootstrap(&self, _: Type, _: u16) -> Result<Bootstrap> {
        unreachable!()
    }

    fn dynamic_constant(&self, _: DynamicConstant) -> Result<(Symbol, Bootstrap)> {
        unreachable!()
    }
}

impl Source for World {
    fn outline(&self, ty: Type) -> Option<Outline> {
        let close = (ty == Type::known("Closer")).then(|| (method("Closer", "close", "()V"), Access::PUBLIC));
        Some(Outline { methods: close.into_iter().collect(), ..Outline::default() })
    }
}

fn world() -> World {
    World(cortado_ir::parse(CLASSES).unwrap())
}

/// The name and descriptor of what is called instead.
fn replaced(invoke: Invoke, owner: &str, name: &str, descriptor: &str, level: u32) -> Option<String> {
    let found =
        replacement(invoke, method(owner, name, descriptor), Type::known("Host"), &world(), Api(level))?;
    Some(format!("{}{}", found.method.name, found.method.proto))
}

#[test]
fn a_backport_is_called_below_its_level_only() {
    let floor_mod = |owner, level| replaced(Invoke::Static, owner, "floorMod", "(JI)I", level);
    assert_eq!(floor_mod("java/lang/StrictMath", 30).unwrap(), "floorMod(JI)I");
    assert_eq!(floor_mod("java/lang/Math", 31), None);
    assert_eq!(floor_mod("Other", 21), None);
    let strip = |level| replaced(Invoke::Virtual, "java/lang/String", "strip", "()Ljava/lang/String;", level);
    assert_eq!(strip(32).unwrap(), "strip(Ljava/lang/String;)Ljava/lang/String;");
    assert_eq!(strip(33), None);
}

#[test]
fn only_a_final_method_is_replaced_through_a_subclass_or_in_a_super_call() {
    let descriptor = "(Ljava/lang/Object;Ljava/lang/Object;)Z";
    assert!(replaced(Invoke::Virtual, "Cell", "compareAndSet", descriptor, 31).is_some());
    assert!(replaced(Invoke::Virtual, "Pool", "compareAndSet", descriptor, 31).is_none());
    assert!(replaced(Invoke::Special, "java/math/BigInteger", "intValueExact", "()I", 21).is_none());
}

#[test]
fn covariant_methods_of_buffers_become_those_of_the_base_class() {
    let call = |name, level| {
        replaced(Invoke::Virtual, "java/nio/ByteBuffer", name, "()Ljava/nio/ByteBuffer;", level)
    };
    assert_eq!(call("flip", 28).unwrap(), "flip()Ljava/nio/Buffer;");
    assert_eq!(call("flip", 29), None);
    assert_eq!(call("slice", 21), None);
}

#[test]
fn an_executor_gets_the_default_close_unless_it_has_its_own() {
    let close = |invoke, owner, level| replaced(invoke, owner, "close", "()V", level);
    assert_eq!(close(Invoke::Virtual, "Pool", 35).unwrap(), "close(Ljava/util/concurrent/ExecutorService;)V");
    assert!(close(Invoke::Special, "Pool", 35).unwrap().starts_with("awaitShutdown"));
    assert_eq!(close(Invoke::Virtual, "Pool", 36), None);
    assert_eq!(close(Invoke::Virtual, "Closer", 35), None);
}

#[test]
fn the_full_version_of_the_sdk_is_computed() {
    let field = FieldRef::new(
        Type::known("android/os/Build$VERSION"),
        "SDK_INT_FULL".into(),
        Type::parse(b"I").unwrap(),
        None,
    );
    let get = |host, level| getter(field, host, &world(), Api(level));
    assert_eq!(get(get(Type::known("Host"), 35).unwrap().owner, 35), None);
    assert_eq!(get(Type::known("Host"), 36), None);
}

#[test]
fn backports_are_well_formed_and_need_nothing_that_the_lowest_level_lacks() {
    let world = world();
    for ty in backports::classes() {
        for body in class(ty).unwrap().methods.into_iter().filter_map(|method| method.body) {
            cortado_ir::check(&body).unwrap();
            assert!(!body.to_string().contains("cortado/backports"), "{body}");
            for value in body.instructions() {
                let Op::Invoke(invoke, _, called) = body[value].op else { continue };
                if called.owner.name().starts_with(SHARED_PACKAGE.as_bytes()) {
                    class(called.owner).unwrap();
                    continue;
                }
                // Only a workaround calls the method that it replaces.
                let from = |host| replacement(invoke, called, host, &world, Api::LOWEST).is_some();
                let is_left = from(Type::known("Host")) && !from(ty);
                assert!(!is_left || called.name == body.method.name, "{} calls {called}", body.method);
            }
        }
    }
}
