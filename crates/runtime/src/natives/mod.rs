//! The native methods that belong to the virtual machine. Those that call the operating system are in `os`.

mod arithmetic;
mod arraycopy;
mod big_integers;
mod bytes;
pub mod inspection;
mod memory;
mod process;
mod raw_memory;
mod threads;
mod traces;
