//! The few methods of the Java platform whose specification the optimizer relies on. None can be overridden,
//! and initializing their classes does nothing that a program can observe.

use std::sync::LazyLock;

use cortado_ir::{Body, CallEffect, Invoke, Op, Value};
use cortado_model::{Kind, MethodRef, Proto, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Intrinsic {
    /// Of two ints or two longs.
    Min,
    Max,
    StringLength,
    GetClass,
    /// Any other function of its arguments that cannot throw.
    Pure,
    ReleaseFence,
    /// Returns its first argument, or throws if that is null.
    RequireNonNull,
}

const METHODS: [(Invoke, &str, &str, &str, Intrinsic); 12] = [
    (Invoke::Static, "java/lang/Math", "min", "(II)I", Intrinsic::Min),
    (Invoke::Static, "java/lang/Math", "min", "(JJ)J", Intrinsic::Min),
    (Invoke::Static, "java/lang/Math", "max", "(II)I", Intrinsic::Max),
    (Invoke::Static, "java/lang/Math", "max", "(JJ)J", Intrinsic::Max),
    (Invoke::Static, "java/lang/Math", "abs", "(I)I", Intrinsic::Pure),
    (Invoke::Static, "java/lang/Math", "abs", "(J)J", Intrinsic::Pure),
    (Invoke::Virtual, "java/lang/String", "length", "()I", Intrinsic::StringLength),
    (Invoke::Virtual, "java/lang/String", "isEmpty", "()Z", Intrinsic::Pure),
    (Invoke::Virtual, "java/lang/Object", "getClass", "()Ljava/lang/Class;", Intrinsic::GetClass),
    (Invoke::Static, "java/lang/invoke/VarHandle", "releaseFence", "()V", Intrinsic::ReleaseFence),
    (
        Invoke::Static,
        "java/util/Objects",
        "requireNonNull",
        "(Ljava/lang/Object;)Ljava/lang/Object;",
        Intrinsic::RequireNonNull,
    ),
    (
        Invoke::Static,
        "java/util/Objects",
        "requireNonNull",
        "(Ljava/lang/Object;Ljava/lang/String;)Ljava/lang/Object;",
        Intrinsic::RequireNonNull,
    ),
];

static REFERENCES: LazyLock<[MethodRef; METHODS.len()]> = LazyLock::new(|| {
    METHODS.map(|(_, owner, name, descriptor, _)| {
        let owner = Type::known(owner);
        MethodRef::new(
            owner,
            name.into(),
            Proto::parse(descriptor.as_bytes()).expect("a valid descriptor"),
            false,
        )
    })
});

impl Intrinsic {
    #[inline]
    pub fn of(invoke: Invoke, method: MethodRef) -> Option<Self> {
        let (expected, .., intrinsic) = METHODS[REFERENCES.iter().position(|&known| known == method)?];
        (invoke == expected).then_some(intrinsic)
    }

    pub fn effect(self) -> CallEffect {
        match self {
            Self::Min | Self::Max | Self::StringLength | Self::GetClass | Self::Pure => CallEffect::Pure,
            Self::ReleaseFence => CallEffect::ReleaseFence,
            Self::RequireNonNull => CallEffect::Unknown,
        }
    }
}

/// Whether the method boxes a primitive, as `Integer.valueOf(int)` does. Its result is not null and holds its
/// argument, and a call whose result is not used does nothing that can be observed.
pub fn is_boxing(method: MethodRef) -> bool {
    method.name.bytes() == b"valueOf"
        && matches!(
            (method.owner.name(), method.proto.parameters()),
            (b"java/lang/Integer" | b"java/lang/Long" | b"java/lang/Double" | b"java/lang/Float", [primitive])
                if primitive.kind != Kind::Reference
        )
}

/// The argument of a call that boxes it.
pub(crate) fn boxed(body: &Body, call: Value) -> Option<Value> {
    let is_box = matches!(body[call].op, Op::Invoke(Invoke::Static, _, method) if is_boxing(method));
    is_box.then(|| body.operands(call)[0])
}
