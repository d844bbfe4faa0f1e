//! A closed world as an executable: object layout, lowering, static data, and the order of the work.
//! `docs/native.md` describes the result.

mod compile;
mod dispatch;
mod executable;
mod gates;
mod image;
mod instructions;
mod intrinsics;
mod layout;
mod lower;
mod platform;
mod roots;
mod support;
mod thunks;

pub use cortado_codegen::{Cpu, Options, Schedule, Target};
pub use executable::{Analyzed, Built, Environment};
pub use image::Owner;
pub use platform::NativePlatform;
