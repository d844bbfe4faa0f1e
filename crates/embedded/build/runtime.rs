//! Builds `cortado-runtime` as a static library, with a Cargo of its own. How cortado itself is being built
//! (its profile, flags and wrappers) has no effect on the result.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, thread};

use crate::targets::{TARGETS, Target};

const PROFILE: [&str; 5] =
    ["inherits='release'", "lto='fat'", "codegen-units=1", "panic='abort'", "debug=false"];

/// Executables are static and have fixed addresses.
const FLAGS: [&str; 2] = ["-Crelocation-model=static", "-Ctarget-feature=+crt-static"];

/// Returns the name and library of each target that Rust's standard library and a C compiler are installed for.
pub fn build_all(out: &Path) -> Vec<(&'static str, PathBuf)> {
    for input in ["../runtime", "../abi", "../../Cargo.toml", "../../Cargo.lock"] {
        println!("cargo::rerun-if-changed={input}");
    }
    // Each target has a folder there, so adding one changes it.
    println!("cargo::rerun-if-changed={}", library_folder(&variable("HOST")).join("../..").display());
    thread::scope(|scope| {
        let builds =
            TARGETS.each_ref().map(|target| scope.spawn(|| Some((target.name, build(target, out)?))));
        builds.into_iter().filter_map(|build| build.join().expect("the runtime compiles")).collect()
    })
}

fn build(target: &Target, out: &Path) -> Option<PathBuf> {
    let Target { name, triple, cross_packages, .. } = target;
    if !library_folder(triple).is_dir() {
        return None;
    }
    let compiler = (*triple != variable("HOST")).then(|| cross_compiler(target));
    if let Some(compiler) = compiler.as_ref().filter(|compiler| !can_start(compiler)) {
        println!(
            "cargo::warning={compiler} was not found, so `--target {name}` will not work: \
             `apt-get install {cross_packages}`, or name a compiler in CC_{name}"
        );
        // A file that is missing always counts as changed, so the next build looks again.
        println!("cargo::rerun-if-changed={}", out.join("no-cross-compiler").display());
        return None;
    }
    let whole = fs::read(compile(triple, compiler, out)).expect("Cargo wrote the library");
    let path = out.join(format!("runtime-{name}.a"));
    fs::write(&path, crate::archive::keep_needed(&whole, "cortado_runtime")).expect("OUT_DIR is writable");
    strip(&path);
    Some(path)
}

fn cross_compiler(target: &Target) -> String {
    let variable = format!("CC_{}", target.name);
    println!("cargo::rerun-if-env-changed={variable}");
    env::var(variable).ok().filter(|name| !name.is_empty()).unwrap_or_else(|| target.cross_compiler.into())
}

/// As in makefiles, arguments may follow the compiler's name.
fn can_start(compiler: &str) -> bool {
    let program = compiler.split_whitespace().next().unwrap_or_default();
    Path::new(compiler).is_file() || Command::new(program).arg("--version").output().is_ok()
}

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_else(|_| panic!("Cargo sets {name}"))
}

fn library_folder(triple: &str) -> PathBuf {
    let output =
        Command::new(variable("RUSTC")).args(["--print", "target-libdir", "--target", triple]).output();
    String::from_utf8_lossy(&output.expect("rustc runs").stdout).trim_end().into()
}

fn compile(triple: &str, cross_compiler: Option<String>, out: &Path) -> PathBuf {
    // Builds that share a folder take turns.
    let (crate_folder, target_folder) = (PathBuf::from(variable("CARGO_MANIFEST_DIR")), out.join(triple));
    let mut cargo = Command::new(variable("CARGO"));
    cargo.args(["rustc", "--package", "cortado-runtime", "--lib", "--crate-type", "staticlib"]);
    cargo.args(["--profile", "runtime", "--target", triple, "--target-dir"]).arg(&target_folder);
    for setting in PROFILE {
        cargo.args(["--config", &format!("profile.runtime.{setting}")]);
    }

    if let Some(compiler) = cross_compiler {
        cargo.env(format!("CC_{triple}"), compiler).env_remove("CFLAGS");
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
