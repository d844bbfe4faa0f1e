//! The DEX container. A [`Class`] is one class apart from any file: its code is encoded, but names things by
//! handle and not by index. So classes are compiled, read and merged independently, and indices exist only
//! while a file is written.

mod api;
mod class;
mod code;
mod opcode;

pub use api::Api;
pub use class::{
    Annotation, AnnotationItem, CallSite, Class, EncodedValue, Field, Flags, Method, Visibility,
};
pub use code::{Code, DebugEvent, DebugInfo, Handler, Reference, Try};
pub use opcode::{Format, IndexKind, Opcode};
