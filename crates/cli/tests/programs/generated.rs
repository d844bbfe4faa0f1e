//! A quick slice of `bench/generated`, which sends generated programs through every back end and target.

use std::process::Command;

use crate::toolchain::{cortado, run, source};

/// Each lies in another batch, so that the back ends take different forms.
pub const SLICES: [&str; 3] = ["Routines200..280", "Bytecode400..440", "World0..6"];

pub fn agree(programs: &str) -> Result<(), String> {
    let mut command = Command::new(source("../bench/generated"));
    command.arg(programs).env("CORTADO", cortado().get_program()).env("TMPDIR", env!("CARGO_TARGET_TMPDIR"));
    run(&mut command)?.success().map(drop)
}
