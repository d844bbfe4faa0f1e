//! Builds `cortado-runtime` as a static library, with a Cargo of its own. How cortado itself is being built
//! (its profile, flags and wrappers) has no effect on the result.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// The name that cortado has for each target, and Rust's.
const TARGETS: &[(&str, &str)] = &[("x86_64", "x86_64-unknown-linux-gnu")];

const PROFILE: [&str; 5] =
    ["inherits='release'", "lto='fat'", "codegen-units=1", "panic='abort'", "debug=false"];

/// Executables are static and have fixed addresses.
const FLAGS: [&str; 2] = ["-Crelocation-model=static", "-Ctarget-feature=+crt-static"];

/// Returns the name and library of each target that Rust's standard library is installed for.
pub fn build_all(out: &Path) -> Vec<(&'static str, PathBuf)> {
    for input in ["../runtime", "../abi", "../../Cargo.toml", "../../Cargo.lock"] {
        println!("cargo::rerun-if-changed={input}");
    }
    let mut libraries = Vec::new();
    for &(name, triple) in TARGETS {
        if library_folder(triple).is_dir() {
            let whole = fs::read(compile(triple, out)).expect("Cargo wrote the library");
            let path = out.join(format!("runtime-{name}.a"));
            fs::write(&path, crate::archive::keep_needed(&whole, "cortado_runtime"))
                .expect("OUT_DIR is writable");
            strip(&path);
            libraries.push((name, path));
        }
    }
    libraries
}

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_else(|_| panic!("Cargo sets {name}"))
}

fn library_folder(triple: &str) -> PathBuf {
    let output =
        Command::new(variable("RUSTC")).args(["--print", "target-libdir", "--target", triple]).output();
    String::from_utf8_lossy(&output.expect("rustc runs").stdout).trim_end().into()
}

fn compile(triple: &str, out: &Path) -> PathBuf {
    let (crate_folder, target_folder) = (PathBuf::from(variable("CARGO_MANIFEST_DIR")), out.join("target"));
    let mut cargo = Command::new(variable("CARGO"));
    cargo.args(["rustc", "--package", "cortado-runtime", "--lib", "--crate-type", "staticlib"]);
    cargo.args(["--profile", "runtime", "--target", triple, "--target-dir"]).arg(&target_folder);
    for setting in PROFILE {
        cargo.args(["--config", &format!("profile.runtime.{setting}")]);
    }

    let leaks = ["CARGO_PROFILE_", "CARGO_BUILD_", "CARGO_INCREMENTAL", "CLIPPY_"];
    for (name, _) in env::vars_os() {
        if leaks.iter().any(|prefix| name.to_string_lossy().starts_with(prefix)) {
            cargo.env_remove(name);
        }
    }
    // Set, not removed, since these also override configuration files. Sharing a build folder would deadlock.
    cargo.env("RUSTC_WRAPPER", "").env("RUSTC_WORKSPACE_WRAPPER", "");
    cargo.env("CARGO_BUILD_BUILD_DIR", &target_folder).env("CARGO_ENCODED_RUSTFLAGS", FLAGS.join("\x1f"));

    let status = cargo.current_dir(crate_folder).status().expect("Cargo runs");
    assert!(status.success(), "the runtime for {triple} did not compile");
    target_folder.join(triple).join("runtime/libcortado_runtime.a")
}

/// Drops the debug information and bitcode that come with the standard library. They do no harm but their size.
fn strip(library: &Path) {
    // Rust's own copy reads every target's objects, but not every distribution of Rust has it.
    let tools = [library_folder(&variable("HOST")).join("../bin/rust-objcopy"), "objcopy".into()];
    let stripped = tools.iter().any(|tool| {
        let flags = ["--strip-debug", "--remove-section=.llvmbc", "--remove-section=.llvmcmd"];
        Command::new(tool).args(flags).arg(library).status().is_ok_and(|status| status.success())
    });
    if !stripped {
        println!("cargo::warning=no objcopy could strip the runtime, so linking will be slower");
    }
}
