//! Passes that the library's user adds.

#[path = "../examples/strip_logging/pass.rs"]
mod example;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use cortado_driver::ir::{Body, Constant, Op};
use cortado_driver::model::Classes;
use cortado_driver::{
    DexConfig, DexJob, Diagnostic, Inputs, Job, NativeJob, NativeOptions, Options, Pass, Result, Rules,
    ShrinkConfig, ShrinkJob, Target, default_jdk,
};
use tempfile::TempDir;

fn tool(name: &str) -> Command {
    Command::new(default_jdk().expect("a JDK is needed: set JAVA_HOME or PATH").join("bin").join(name))
}

fn printed(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn on_jvm(classes: &Path) -> String {
    printed(tool("java").args(["-Xverify:all", "-cp"]).arg(classes).arg("Logs"))
}

fn program(passes: Vec<Arc<dyn Pass>>) -> (TempDir, Inputs, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let (input, output) = (folder.path().join("input"), folder.path().join("output"));
    printed(tool("javac").args([concat!(env!("CARGO_MANIFEST_DIR"), "/tests/Logs.java"), "-d"]).arg(&input));
    (folder, Inputs { passes, ..Inputs::new([input]) }, output)
}

fn optimize(inputs: &Inputs, output: &Path) -> Result<()> {
    Job::open(inputs)?.optimize(output, &Options::default(), &|| {}).map(drop)
}

fn dex(inputs: &Inputs, output: PathBuf) -> Result<Vec<u8>> {
    DexJob::open(DexConfig::new(inputs.clone(), output.clone()))?.build(&|| {})?.commit()?;
    Ok(fs::read(output).unwrap())
}

/// Gives `price` another result.
struct Returns(Constant);

impl Pass for Returns {
    fn name(&self) -> &str {
        "returns"
    }

    fn run(&self, body: &mut Body, _: &dyn Classes) -> Result<()> {
        if body.method.name.bytes() == b"price" {
            let (block, result) = (body.layout[0], body.intern(self.0));
            body.terminate(block, Op::Return, &[result], body[body[block].terminator].position);
        }
        Ok(())
    }
}

#[test]
fn every_job_runs_them() {
    // The second makes its method larger, which `opt` would not accept of itself.
    let (folder, inputs, output) =
        program(vec![Arc::new(example::StripLogging), Arc::new(Returns(Constant::Long(1 << 40)))]);
    assert_eq!(on_jvm(&inputs.program[0]).matches("secret").count(), 3);
    let wanted = "info: price 1099511627776\n";

    optimize(&inputs, &output).unwrap();
    assert_eq!(on_jvm(&output), wanted);

    let shrunk = folder.path().join("shrunk.jar");
    let config = ShrinkConfig::new(inputs.clone(), Some(shrunk.clone()), Rules::default());
    ShrinkJob::open(config).unwrap().shrink().unwrap();
    assert_eq!(on_jvm(&shrunk), wanted);

    let executable = folder.path().join("logs");
    let job = NativeJob::open(&inputs, None, &[], NativeOptions::new(Target::HOST)).unwrap();
    job.build(&executable, false, None).unwrap();
    assert_eq!(printed(&mut Command::new(executable)), wanted);

    let has_secret = |inputs| {
        let file = dex(inputs, folder.path().join("classes.dex")).unwrap();
        file.windows(6).any(|window| window == b"secret")
    };
    assert!(!has_secret(&inputs));
    assert!(has_secret(&Inputs::new(&inputs.program)));
}

#[test]
fn they_see_dex_input_or_the_job_fails() {
    let (folder, inputs, output) = program(Vec::new());
    let file = folder.path().join("classes.dex");
    dex(&inputs, file.clone()).unwrap();
    let inputs = Inputs { passes: vec![Arc::new(example::StripLogging)], ..Inputs::new([file]) };
    optimize(&inputs, &output).unwrap();
    assert_eq!(on_jvm(&output), "info: price 1\n");
    let error = dex(&inputs, folder.path().join("merged.dex")).unwrap_err().to_string();
    assert!(error.contains("the added passes cannot see it"), "{error}");
}

#[test]
fn a_failure_names_the_pass_and_the_method() {
    struct Refuses;
    impl Pass for Refuses {
        fn name(&self) -> &str {
            "refuses"
        }

        fn run(&self, _: &mut Body, _: &dyn Classes) -> Result<()> {
            Err(Diagnostic::new("not today"))
        }
    }

    let (_folder, mut inputs, output) = program(vec![Arc::new(Returns(Constant::Null))]);
    let error = optimize(&inputs, &output).unwrap_err().to_string();
    assert!(error.contains("Logs.class: price()J: pass returns: it broke the body"), "{error}");
    inputs.passes = vec![Arc::new(Refuses)];
    let error = optimize(&inputs, &output).unwrap_err().to_string();
    assert!(error.ends_with("<init>()V: pass refuses: not today"), "{error}");
    assert!(!output.exists());
}
