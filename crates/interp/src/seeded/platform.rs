//! The part of the Java platform that the seeded world knows for itself: the exceptions that instructions
//! throw, and the methods that optimizers reason about.

use std::sync::LazyLock;

use cortado_model::{Access, ClassInfo, Classes, MethodRef, Origin, Type};

use crate::{Abrupt, Call, Datum, Heap, Literal, ObjectId, Source, Trace};

/// Each with its superclass, under `java/lang/`.
const EXTENSIBLE: &[(&str, &str)] = &[
    ("Throwable", "Object"),
    ("Exception", "Throwable"),
    ("RuntimeException", "Exception"),
    ("ArithmeticException", "RuntimeException"),
    ("ArrayStoreException", "RuntimeException"),
    ("ClassCastException", "RuntimeException"),
    ("IllegalMonitorStateException", "RuntimeException"),
    ("IndexOutOfBoundsException", "RuntimeException"),
    ("ArrayIndexOutOfBoundsException", "IndexOutOfBoundsException"),
    ("NegativeArraySizeException", "RuntimeException"),
    ("NullPointerException", "RuntimeException"),
    ("Error", "Throwable"),
    ("LinkageError", "Error"),
    ("BootstrapMethodError", "LinkageError"),
    ("ExceptionInInitializerError", "LinkageError"),
    ("NoClassDefFoundError", "LinkageError"),
    ("invoke/MethodHandle", "Object"),
];
const FINAL: &[&str] = &["String", "Class", "invoke/MethodType"];

pub(super) fn java_lang(name: &str) -> Type {
    Type::named(format!("java/lang/{name}").as_bytes()).expect("a valid name")
}

static PLATFORM: LazyLock<Vec<ClassInfo>> = LazyLock::new(|| {
    let class = |name, superclass: Option<&str>, access| ClassInfo {
        ty: java_lang(name),
        access: Access::PUBLIC | access,
        superclass: superclass.map(java_lang),
        interfaces: [].into(),
        fields: [].into(),
        has_strict_finals: true,
        origin: Origin::Library,
    };
    let extensible =
        EXTENSIBLE.iter().map(|&(name, superclass)| class(name, Some(superclass), Access::empty()));
    let finals = FINAL.iter().map(|name| class(name, Some("Object"), Access::FINAL));
    extensible.chain(finals).chain([class("Object", None, Access::empty())]).collect()
});

/// Some classes, and behind them the ones that a test should not have to declare.
pub(super) struct WithPlatform<'a>(pub(super) &'a dyn Classes);

impl Classes for WithPlatform<'_> {
    fn class(&self, ty: Type) -> Option<&ClassInfo> {
        self.0.class(ty).or_else(|| PLATFORM.class(ty))
    }
}

/// Whether no program can tell when the class is initialized.
pub(super) fn initializes_silently(ty: Type) -> bool {
    matches!(
        ty.name(),
        b"java/lang/Object"
            | b"java/lang/String"
            | b"java/lang/Math"
            | b"java/util/Objects"
            | b"java/lang/invoke/VarHandle"
    )
}

pub(super) fn is_release_fence(method: MethodRef) -> bool {
    method.owner.name() == b"java/lang/invoke/VarHandle" && method.name.bytes() == b"releaseFence"
}

pub(super) fn failure(heap: &mut Heap, class: &str, trace: Trace) -> Abrupt {
    Abrupt::Throw(heap.allocate(java_lang(class), 0, Source::Failure(trace)))
}

/// Runs the method if it is a known one, whatever effect the call claims. `length_of` answers for the
/// strings that are not literals.
pub(super) fn call(
    heap: &mut Heap,
    method: MethodRef,
    call: &Call,
    length_of: impl Fn(&Heap, ObjectId) -> i32,
) -> Option<Result<Option<Datum>, Abrupt>> {
    use Datum::{Double, Float, Int, Long, Null, Object};
    let length = |string| match heap[string].source {
        Source::Literal(Literal::String(text)) => text.utf16().count() as i32,
        _ => length_of(heap, string),
    };
    let result = match (method.owner.name(), method.name.bytes(), call.arguments) {
        (b"java/lang/Math", b"min", &[Int(a), Int(b)]) => Int(a.min(b)),
        (b"java/lang/Math", b"max", &[Int(a), Int(b)]) => Int(a.max(b)),
        (b"java/lang/Math", b"min", &[Long(a), Long(b)]) => Long(a.min(b)),
        (b"java/lang/Math", b"max", &[Long(a), Long(b)]) => Long(a.max(b)),
        (b"java/lang/Math", b"min", &[Float(a), Float(b)]) => Float(minimum(a.into(), b.into()) as f32),
        (b"java/lang/Math", b"max", &[Float(a), Float(b)]) => Float(maximum(a.into(), b.into()) as f32),
        (b"java/lang/Math", b"min", &[Double(a), Double(b)]) => Double(minimum(a, b)),
        (b"java/lang/Math", b"max", &[Double(a), Double(b)]) => Double(maximum(a, b)),
        (b"java/lang/Math", b"abs", &[Int(a)]) => Int(a.wrapping_abs()),
        (b"java/lang/Math", b"abs", &[Long(a)]) => Long(a.wrapping_abs()),
        (b"java/lang/Math", b"abs", &[Float(a)]) => Float(a.abs()),
        (b"java/lang/Math", b"abs", &[Double(a)]) => Double(a.abs()),
        (b"java/lang/String", b"length", &[Object(string)]) => Int(length(string)),
        (b"java/lang/String", b"isEmpty", &[Object(string)]) => Int((length(string) == 0).into()),
        (b"java/lang/Object", b"getClass", &[Object(object)]) => {
            Object(heap.literal(Literal::Class(heap[object].ty)))
        }
        (b"java/lang/Object", b"<init>", [_]) => return Some(Ok(None)),
        (b"java/util/Objects", b"requireNonNull", &[Object(object), ..]) => Object(object),
        (b"java/util/Objects", b"requireNonNull", [Null, ..]) => {
            return Some(Err(failure(heap, "NullPointerException", call.trace.clone())));
        }
        _ => return None,
    };
    Some(Ok(Some(result)))
}

/// Unlike Rust's, Java's prefers NaN, and orders the zeros.
fn minimum(a: f64, b: f64) -> f64 {
    if a.is_nan() || b.is_nan() { f64::NAN } else { std::cmp::min_by(a, b, f64::total_cmp) }
}

fn maximum(a: f64, b: f64) -> f64 {
    -minimum(-a, -b)
}
