//! Tests of the public interface, on archives that the tests build. Some need a JDK.

mod bad_input;
mod class_path;
mod edits;
mod fixture;
mod folders;
mod jars;
mod jdk;
mod limits;
mod merging;
mod scheduling;
mod signatures;
