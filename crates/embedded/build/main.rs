//! Builds the runtime and the overlay into `OUT_DIR`, for the library to include.

mod archive;
mod overlay;
#[expect(dead_code, reason = "only the library searches")]
#[path = "../src/pack.rs"]
mod pack;
mod runtime;
#[path = "../src/targets.rs"]
mod targets;

use std::path::PathBuf;
use std::{env, fs, thread};

/// Whether `variable` names a part that is built elsewhere.
fn is_replaced(variable: &str) -> bool {
    println!("cargo::rerun-if-env-changed={variable}");
    env::var_os(variable).is_some_and(|path| !path.is_empty())
}

fn main() {
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets it"));
    thread::scope(|scope| {
        scope.spawn(|| {
            let pack = if is_replaced("CORTADO_OVERLAY") { None } else { overlay::build(&out) };
            fs::write(out.join("overlay.pack"), pack.unwrap_or_default()).expect("OUT_DIR is writable");
        });
        let libraries = if is_replaced("CORTADO_RUNTIME") { Vec::new() } else { runtime::build_all(&out) };
        let entries = libraries.iter().map(|(name, path)| format!("({name:?}, include_bytes!({path:?})),"));
        fs::write(out.join("runtimes.rs"), format!("&[{}]", entries.collect::<String>()))
            .expect("OUT_DIR is writable");
    });
}
