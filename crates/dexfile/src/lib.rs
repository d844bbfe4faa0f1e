//! The DEX container. A [`Class`] is one class apart from any file: its code is encoded, but names things by
//! handle and not by index. So classes are compiled, read and merged independently, and indices exist only
//! while a file is written.

mod api;
mod class;
mod code;
mod format;
mod instruction;
mod opcode;
mod read;
mod references;
mod system;
mod text;
mod write;

use rayon::prelude::*;

pub use api::Api;
pub use class::{
    Annotation, AnnotationItem, CallSite, Class, EncodedValue, Field, Flags, Method, Visibility,
};
pub use code::{Code, DebugEvent, DebugInfo, Handler, Reference, Try};
pub use instruction::{Instruction, Payload, instructions};
pub use opcode::{Format, IndexKind, Opcode};
pub use read::{DexFile, is_dex};
pub use system::SystemAnnotation;
pub use text::{check_names, level_of_member_name, level_of_type};
pub use write::{WriteOptions, write, write_single};

/// Below this many classes, waking other threads costs more than it saves.
const FEW_CLASSES: usize = 16;

fn map_in_parallel<T: Sync, U: Send>(classes: &[T], map: impl Fn(&T) -> U + Send + Sync) -> Vec<U> {
    if classes.len() < FEW_CLASSES {
        classes.iter().map(map).collect()
    } else {
        classes.par_iter().map(map).collect()
    }
}
