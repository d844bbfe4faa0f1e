//! What every executable links: the collector, threads, exceptions and the JDK's native methods.
//!
//! A native method is `#[unsafe(no_mangle)] extern "C" fn`, named as [`cortado_abi::native_symbol`] says.
//! It takes references as [`Object`] and [`Array`], and `boolean`, `byte`, `char` and `short` as `i32`.
//! The collector cannot run while it does, except inside an allocation or [`blocking`]: a reference that is
//! needed after either must be in a [`Handle`]. It throws by returning an [`Error`] to [`throwing`].

#![allow(unsafe_code)]

mod arch;
mod error;
mod exceptions;
mod frames;
mod handle;
mod heap;
mod image;
mod launch;
mod monitor;
mod natives;
mod object;
mod os;
mod profile;
mod signals;
mod sync;
#[cfg(test)]
mod testing;
mod thread;
mod trace;

pub use error::{Error, ErrorKind, throwing};
pub use handle::Handle;
pub use object::{Array, Element, Object, Primitive, Reference, new_string, string_text};
pub use thread::blocking;
