//! The JDK's own core library and compiler, optimized, must still compile Java to the same bytes.

use std::fs;

use crate::corpus::Corpus;
use crate::toolchain::{cortado, files, javac, jdk_home, run, source};

const MODULES: [&str; 2] = ["java.base", "jdk.compiler"];

pub fn compiles_the_same(corpus: &Corpus) -> Result<(), String> {
    let [modules, want, got] =
        ["modules", "javac-input", "javac-output"].map(|name| corpus.root().join(name));
    let (mut original, mut patched) = (javac(&want)?, javac(&got)?);
    patched.arg("-J-Xverify:all");
    fs::create_dir_all(&modules).map_err(|error| error.to_string())?;
    for module in MODULES {
        let jmod = jdk_home()?.join("jmods").join(format!("{module}.jmod"));
        if !jmod.exists() {
            return Err(format!("{} is missing: this test needs a JDK with jmods", jmod.display()));
        }
        // A dot in its name would make the output a jar.
        let output = modules.join(module.replace('.', "-"));
        run(cortado().arg("opt").arg(jmod).arg("-o").arg(&output).args(["--reemit", "--check"]))?
            .success()?;
        // A patch with its classes in the wrong place would be ignored, and the test would pass.
        if !output.join("sun").exists() {
            return Err(format!("the output for {module} is not laid out as a module"));
        }
        patched.arg(format!("-J--patch-module={module}={}", output.display()));
    }

    let programs = source("programs");
    let sources: Vec<_> = files(&programs)?.iter().map(|file| programs.join(file)).collect();
    for compiler in [&mut original, &mut patched] {
        run(compiler.args(&sources))?.success()?;
    }
    let written = files(&want)?;
    if written != files(&got)? {
        return Err("the optimized javac wrote another set of files".to_owned());
    }
    match written.iter().find(|file| fs::read(want.join(file)).ok() != fs::read(got.join(file)).ok()) {
        Some(file) => Err(format!("the optimized javac wrote other bytes for {}", file.display())),
        None => Ok(()),
    }
}
