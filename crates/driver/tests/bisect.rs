//! `Job::bisect`, with predicates whose culprit is known.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use cortado_driver::{Culprit, Goal, Inputs, Job, Options, Result, Stage, default_jdk};
use tempfile::TempDir;

/// `iload_1; idiv`.
const DIVISION: &[u8] = &[0x1b, 0x6c];

struct Subject {
    job: Job,
    output: PathBuf,
    _folder: TempDir,
}

/// Under the other goal, whether a rewrite is made depends on estimates of size.
fn options() -> Options {
    Options { goal: Goal::Speed, ..Options::default() }
}

fn count(class: &[u8], pattern: &[u8]) -> usize {
    class.windows(pattern.len()).filter(|&window| window == pattern).count()
}

impl Subject {
    fn compile() -> Self {
        let (folder, jdk) =
            (tempfile::tempdir().unwrap(), default_jdk().expect("`javac` is needed: set JAVA_HOME or PATH"));
        let (input, output) = (folder.path().join("input"), folder.path().join("output"));
        let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/Subject.java");
        let status = Command::new(jdk.join("bin/javac")).args(["-g:none", source, "-d"]).arg(&input).status();
        assert!(status.expect("`javac` cannot be run").success());
        let job = Job::open(&Inputs::new([input]));
        Self { job: job.unwrap(), output, _folder: folder }
    }

    fn class(&self) -> Vec<u8> {
        fs::read(self.output.join("Subject.class")).unwrap()
    }

    fn bisect(&self, passes: impl Fn(&[u8]) -> bool) -> Result<Culprit> {
        self.job.bisect(&self.output, &options(), || Ok(passes(&self.class())))
    }
}

#[test]
fn it_finds_the_method_the_pass_and_the_rewrite() {
    let subject = Subject::compile();
    let divides_twice = |class: &[u8]| count(class, DIVISION) == 2;
    let culprit = subject.bisect(divides_twice).unwrap();
    assert!(culprit.method.contains("Subject.culprit("), "{culprit:?}");
    let Stage::Rewrite { number, pass, kind } = culprit.stage else { panic!("{culprit:?}") };
    assert_eq!((pass, kind), ("early-cse", "reuse-expression"));

    // The number is the one that `rewrite_limit` takes.
    assert!(number > 1);
    for (limit, passes) in [(number - 1, true), (number, false)] {
        let options = Options { reemit: true, rewrite_limit: Some(limit), ..options() };
        subject.job.optimize(&subject.output, &options, &|| {}).unwrap();
        assert_eq!(divides_twice(&subject.class()), passes, "with {limit} rewrites");
    }
}

#[test]
fn it_blames_translation_when_no_rewrite_is_needed() {
    let culprit = Subject::compile().bisect(|class| count(class, b"lost in translation") == 1).unwrap();
    assert!(culprit.method.contains("Subject.translated("), "{culprit:?}");
    assert_eq!(culprit.stage, Stage::Translation);
}

#[test]
fn it_refuses_a_predicate_that_ignores_the_output() {
    let subject = Subject::compile();
    for (passes, message) in [(true, "nothing to find"), (false, "no method is compiled")] {
        let error = subject.bisect(|_| passes).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}
