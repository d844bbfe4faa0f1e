//! Runs generated code: lowered methods are compiled, linked with `runtime.c` and called, with all
//! registers and with few, for every target. ARM code runs under qemu.

#![cfg(all(target_arch = "x86_64", target_os = "linux"))]

mod aarch64;
mod arithmetic;
mod armv7;
mod control;
mod expressions;
mod large;
mod memory;
mod program;
mod shape;
