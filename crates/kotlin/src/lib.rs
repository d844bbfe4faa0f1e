//! What Kotlin's compiler records beside the bytecode, for itself and for kotlin-reflect: the `kotlin.Metadata`
//! annotation of each class, and the `.kotlin_module` files that list a package's top-level code.
//!
//! Both are protocol buffers. `wire` reads one as a tree, guided by `schema`, and keeps the fields that it does not
//! know. `strings` resolves the indices in it. `declarations` finds the JVM's members behind Kotlin's, and `rewrite`
//! makes the tree follow what became of them.

mod declarations;
mod metadata;
mod module;
mod rewrite;
mod schema;
mod strings;
mod wire;

pub use declarations::{Declaration, Member};
pub use metadata::{Form, Metadata, is_metadata, metadata_of, nested_class, types_in};
pub use module::rewrite_module;
pub use rewrite::{ClassFate, Fates, MemberFate};

use cortado_model::Type;

/// Whether the compiler or kotlin-reflect may know the class by its name.
pub fn is_standard(class: Type) -> bool {
    class.name().starts_with(b"kotlin/") && !is_part_of_reflection(class)
}

/// Whether it is one of kotlin-reflect's own classes, on which nothing reflects.
pub fn is_part_of_reflection(class: Type) -> bool {
    class.name().starts_with(b"kotlin/reflect/jvm/internal/")
}
