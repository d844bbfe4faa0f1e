//! Shrinks a program with a pass added: `strip_logging INPUT OUTPUT`.

mod pass;

use std::path::PathBuf;
use std::sync::Arc;

use cortado_driver::{Diagnostic, Inputs, Result, Rules, ShrinkConfig, ShrinkJob};

fn main() -> Result<()> {
    let arguments: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [input, output] = &arguments[..] else {
        return Err(Diagnostic::new("usage: strip_logging INPUT OUTPUT"));
    };
    let inputs = Inputs { passes: vec![Arc::new(pass::StripLogging)], ..Inputs::new([input]) };
    let summary =
        ShrinkJob::open(ShrinkConfig::new(inputs, Some(output.clone()), Rules::default()))?.shrink()?;
    summary.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    println!("{} -> {} bytes", summary.class_bytes[0], summary.class_bytes[1]);
    Ok(())
}
