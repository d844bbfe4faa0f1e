//! The Java methods that compiled code calls for what it does not do itself.

use std::sync::LazyLock;

use cortado_model::{MethodRef, Proto, Type};

/// Classes here belong to the runtime, and stack traces leave them out.
pub(crate) const PACKAGE: &[u8] = b"jdk/internal/cortado";

pub(crate) fn support_method(name: &str, descriptor: &str) -> MethodRef {
    let proto = Proto::parse(descriptor.as_bytes()).expect("a valid descriptor");
    MethodRef::new(Type::known("jdk/internal/cortado/Support"), name.into(), proto, false)
}

macro_rules! helpers {
    ($($variant:ident = $name:literal $descriptor:literal,)*) => {
        #[derive(Clone, Copy)]
        pub(crate) enum Helper { $($variant,)* }

        pub(crate) static HELPERS: LazyLock<Vec<MethodRef>> = LazyLock::new(|| vec![$(support_method($name, $descriptor),)*]);
    };
}

helpers! {
    NullPointer = "throwNullPointer" "()V",
    Index = "throwIndex" "(II)V",
    DivideByZero = "throwDivideByZero" "()V",
    NegativeSize = "throwNegativeSize" "(I)V",
    ClassCast = "throwClassCast" "(Ljava/lang/Object;Ljava/lang/Class;)V",
    AbstractMethod = "throwAbstractMethod" "()V",
    CheckCast = "checkCast" "(Ljava/lang/Object;Ljava/lang/Class;)V",
    IsInstance = "isInstance" "(Ljava/lang/Object;Ljava/lang/Class;)Z",
    CheckStore = "checkStore" "([Ljava/lang/Object;Ljava/lang/Object;)V",
    Initialize = "initialize" "(Ljava/lang/Class;)V",
    NewMultiArray = "newMultiArray" "(Ljava/lang/Class;[I)Ljava/lang/Object;",
    LinkageError = "linkageError" "(ILjava/lang/String;)Ljava/lang/Throwable;",
    RegisterFinalizer = "registerFinalizer" "(Ljava/lang/Object;)V",
}

impl Helper {
    pub fn method(self) -> MethodRef {
        HELPERS[self as usize]
    }
}
