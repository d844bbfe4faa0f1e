//! Class files (JVMS 4): their outline, bytecode to SSA, and SSA back to bytecode.

mod annotations;
mod attributes;
mod build;
mod bytes;
mod class;
mod code;
mod definition;
mod entries;
mod kotlin;
mod listing;
mod module;
mod narrow;
mod opcode;
mod outline;
mod output;
mod parsed;
mod pool;
mod read;
mod references;
mod rewrite;
mod signature;
mod stack_map;
mod write;

pub use annotations::AnnotationAttribute;
pub use build::{Bootstraps, ClassBuilder, ClassHeader, Encoding, LineNumbers, Naming, NewCode};
pub use class::ClassFile;
pub use code::Code;
pub use definition::{Definition, DefinitionReader, FieldDefinition, MethodDefinition};
pub use module::{Export, Module};
pub use outline::{CodeShape, InnerClass, MemberIndex, MethodOutline};
pub use parsed::{
    Annotation, AttributeKind, AttributeKinds, Content, ElementValue, ParameterName, ParsedAttribute,
    RecordComponent, TypeAnnotation,
};
pub use read::{Literal, Literals, Reader};
pub use references::{MemberUse, PoolReferences};
pub use rewrite::ClassRewriter;
pub use signature::{Scope, rewrite_signature, visit_signature};
pub use write::{Sizes, Unfit, Writer};
