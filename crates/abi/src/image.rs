//! The root of everything that the compiler tells the runtime. Every field is a `u32`, and addresses are
//! not shifted.

/// `count` things from `start`.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Span {
    pub start: u32,
    pub count: u32,
}

#[repr(C)]
pub struct Image {
    /// The static fields that hold references, which get no card marks.
    pub static_references: Span,
    /// Addresses of the static objects that hold references and may be written, every class among them.
    /// Other static objects only ever refer to static objects.
    pub mutable_objects: Span,
    /// [`MethodEntry`], by address.
    pub methods: Span,
    /// [`MethodName`], by [`crate::Scope::method`].
    pub method_names: Span,
    /// The bytes of the [profile](crate::profile), in an instrumented executable.
    pub profile: Span,
    /// Just past the last method.
    pub text_end: u32,
    /// The size of an array class, all of which have the same methods and interfaces. Classes that are made
    /// at run time are copies of `Object[]`, and must lie below 4 GiB.
    pub array_class_size: u32,
    /// 1 if the code has instructions of x86-64-v3, and else 0.
    pub needs_x86_64_v3: u32,
    pub classes: [u32; KnownClass::ALL.len()],
    /// Offsets in an instance. 0 when the class is not in the program.
    pub fields: [u32; KnownField::ALL.len()],
    pub methods_to_call: [u32; KnownMethod::ALL.len()],
}

#[repr(C)]
pub struct MethodEntry {
    pub code: u32,
    /// The address of what [`crate::MethodRecord`] reads.
    pub record: u32,
}

#[repr(C)]
pub struct MethodName {
    /// The address of its class, or 0 for a method that stack traces leave out.
    pub class: u32,
    /// The address of a big-endian `u16` length and modified UTF-8.
    pub name: u32,
}

macro_rules! known {
    ($(#[$doc:meta])* $name:ident: $data:ty { $($(#[$variant_doc:meta])* $variant:ident = $value:expr,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name { $($(#[$variant_doc])* $variant,)* }

        impl $name {
            /// In the order of the variants, and of their table in the [`Image`].
            pub const ALL: &[$data] = &[$($value,)*];
        }
    };
}

known! {
    /// Classes that the runtime makes instances of.
    KnownClass: &str {
        String = "java/lang/String",
        ByteArray = "[B",
        IntArray = "[I",
        LongArray = "[J",
        ObjectArray = "[Ljava/lang/Object;",
    }
}

known! {
    /// Instance fields that the runtime touches: class and name.
    KnownField: (&str, &str) {
        StringValue = ("java/lang/String", "value"),
        StringCoder = ("java/lang/String", "coder"),
        Referent = ("java/lang/ref/Reference", "referent"),
        Discovered = ("java/lang/ref/Reference", "discovered"),
        NextReference = ("java/lang/ref/Reference", "next"),
        Interrupted = ("java/lang/Thread", "interrupted"),
        ClassName = ("java/lang/Class", "name"),
    }
}

known! {
    /// Static methods of `jdk/internal/cortado/Support` that the runtime jumps to: name and descriptor.
    KnownMethod: (&str, &str) {
        /// The whole life of the first thread.
        Main = ("main", "()V"),
        /// The whole life of any other. Null stands for the reference handler, which the collector starts.
        RunThread = ("runThread", "(Ljava/lang/Thread;)V"),
        /// Takes a kind, and a message in UTF-8 or null.
        Raise = ("raise", "(I[B)V"),
    }
}
