//! Runs generated code: lowered methods are compiled, linked with `runtime.c` and called, with all
//! registers and with few.

#![cfg(all(target_arch = "x86_64", target_os = "linux"))]

mod arithmetic;
mod control;
mod memory;
mod program;
mod shape;
