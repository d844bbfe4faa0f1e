//! Times this crate's share of a compilation: `repack OUTPUT INPUT...` looks up classes in the JDK, and
//! reads every class of the inputs and writes it as if it had changed.

use std::path::PathBuf;
use std::time::Instant;

use cortado_archive::{Bundle, ClassPath, default_jdk};
use cortado_model::{Result, bail};

const PACKAGES: [&str; 4] = ["java/lang", "java/util", "java/io", "java/sql"];
const CLASSES: [&str; 10] =
    ["Object", "String", "Thread", "Integer", "List", "Map", "Date", "File", "Reader", "Connection"];

fn main() -> Result<()> {
    let arguments: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let Some((output, inputs)) = arguments.split_first() else { bail!("usage: repack OUTPUT INPUT...") };

    let start = Instant::now();
    let jdk = ClassPath::open(default_jdk().as_slice())?;
    for package in PACKAGES {
        for class in CLASSES {
            jdk.find(format!("{package}/{class}").as_bytes())?;
        }
    }
    println!("JDK and {} look-ups: {:.2?}", PACKAGES.len() * CLASSES.len(), start.elapsed());

    let start = Instant::now();
    let bundle = Bundle::open(inputs)?;
    println!("open {} entries: {:.2?}", bundle.entries().len(), start.elapsed());

    let start = Instant::now();
    let written = bundle.write(output, |index| Ok(Some(bundle.read(index)?.into())))?;
    println!("read and write {} bytes: {:.2?}", written.bytes, start.elapsed());
    bundle.warnings().iter().chain(&written.warnings).for_each(|warning| eprintln!("warning: {warning}"));
    Ok(())
}
