//! Reads and writes the containers of classes: jars, jmods, folders and JDK images.
//!
//! A [`Bundle`] is the program, read whole and written back. A [`ClassPath`] is its libraries, of which
//! only the classes asked for are read. `docs/archives.md` states the rules that users see.

mod bundle;
mod bytes;
mod class_file;
mod class_path;
mod deflate;
mod dex;
mod edit;
mod entry;
mod image;
mod indexed_jar;
mod input;
mod jdk;
mod limits;
mod manifest;
mod merge;
mod output;
mod signature;
mod zip;

pub use bundle::{Bundle, defined_twice};
pub use class_file::{to_modified_utf8, to_utf8};
pub use class_path::ClassPath;
pub use deflate::deflate;
pub use dex::{ClassMaker, DexInput, MadeClass};
pub use edit::{Edit, Folders};
pub use entry::{Entry, SERVICES, service_of};
pub use input::EntryFilter;
pub use jdk::default_jdk;
pub use manifest::Manifest;
pub use output::{DexOutput, MadeFile, Staged, Written, unzip, zip_of};
