//! The plugin in a real Gradle. Starting that is most of the cost, so one daemon and one test do everything.

use std::path::PathBuf;
use std::process::Command;

use super::{KEEP_APP, VERSION, packages_function, read_tree, repository, succeed};
use crate::dex::{APP_PRINTS, app};
use crate::fixtures::{Entry, Scratch, checked, manifest, unzip, zip};
use crate::toolchain::{Outcome, jdk_home, run, source};

const BRIEF_JVM: &str = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";
const SHRUNK: &str = "build/cortado/shrink/app.jar";
const EXECUTABLE: &str = "build/cortado/native/app";

struct Gradle {
    home: PathBuf,
    scratch: Scratch,
}

impl Gradle {
    /// Has one project in two folders, `here` and `there`.
    fn new() -> Self {
        let home = succeed(&mut packages_function("gradle_home")).stdout.trim_end().into();
        let scratch = app();
        scratch.write_tree("maven", repository());
        let properties = format!("org.gradle.jvmargs={BRIEF_JVM}\ncortadoVersion={VERSION}\n");
        scratch.write("home/gradle.properties", properties.as_bytes());
        let mut files = read_tree(&source("builds/gradle"));
        files.extend([
            Entry::new("src/main/java/App.java", std::fs::read(source("command/dex/App.java")).unwrap()),
            Entry::new("libs/linking.jar", zip(&[manifest("Class-Path: linked.jar")])),
            Entry::new("libs/linked.jar", zip(&[Entry::new("linked.txt", "1")])),
            Entry::new("libs/greeter.jar", scratch.read("greeter.jar")),
            Entry::new("keep.pro", "-include rules/outer.pro"),
            Entry::new("rules/outer.pro", "@inner.pro"),
            Entry::new("rules/inner.pro", KEEP_APP),
        ]);
        ["here", "there"].into_iter().for_each(|folder| scratch.write_tree(folder, &files));
        Self { home, scratch }
    }

    fn client(&self) -> Command {
        let mut client = Command::new(self.home.join("bin/gradle"));
        client
            .env("GRADLE_USER_HOME", self.scratch.path("home"))
            .env("XDG_CACHE_HOME", self.scratch.path("cache"));
        client
            .env("JAVA_HOME", checked(jdk_home()))
            .env("GRADLE_OPTS", BRIEF_JVM)
            .env_remove("CORTADO_BINARY");
        client
    }

    fn command(&self, project: &str, tasks: &str) -> Command {
        let flags = "--offline --console=plain --warning-mode=fail --build-cache --configuration-cache";
        let mut client = self.client();
        client.current_dir(self.scratch.path(project)).args(flags.split(' ')).args(tasks.split(' '));
        client
    }

    /// Builds `shrink` and `native`, and expects both to be labelled so.
    #[track_caller]
    fn expect_both(&self, project: &str, label: &str) -> Outcome {
        let outcome = succeed(&mut self.command(project, "shrink native"));
        ["shrink", "native"].into_iter().for_each(|task| expect(&outcome, task, label));
        outcome
    }

    #[track_caller]
    fn expect_shrink_runs(&self) {
        expect(&succeed(&mut self.command("here", "shrink")), "shrink", "");
    }

    fn change(&self, name: &str, bytes: &[u8]) {
        self.scratch.write(&format!("here/{name}"), bytes);
    }

    fn shrunk_names(&self) -> Vec<String> {
        self.scratch.names_in(&format!("here/{SHRUNK}"))
    }
}

impl Drop for Gradle {
    fn drop(&mut self) {
        _ = run(self.client().arg("--stop"));
    }
}

#[track_caller]
fn expect(outcome: &Outcome, task: &str, label: &str) {
    let line = format!("> Task :{task} {label}");
    assert!(outcome.stdout.lines().any(|it| it == line.trim_end()), "there is no `{line}`: {outcome}");
}

#[test]
fn tasks_run_only_when_an_input_changes() {
    let gradle = Gradle::new();
    results_are_reused(&gradle);
    the_other_tasks_work(&gradle);
    each_input_counts(&gradle);
    reports_and_errors_come_from_every_run(&gradle);
}

fn results_are_reused(gradle: &Gradle) {
    let scratch = &gradle.scratch;
    gradle.expect_both("here", "");
    assert_eq!(scratch.jdk("java", &format!("-jar here/{SHRUNK}")), APP_PRINTS);
    let second = gradle.expect_both("here", "UP-TO-DATE");
    assert!(second.stdout.contains("Reusing configuration cache"), "{second}");
    gradle.expect_both("there", "FROM-CACHE");
    assert_eq!(succeed(&mut Command::new(scratch.path(&format!("there/{EXECUTABLE}")))).stdout, APP_PRINTS);
    assert!(scratch.read(&format!("there/{SHRUNK}")) == scratch.read(&format!("here/{SHRUNK}")));
}

fn the_other_tasks_work(gradle: &Gradle) {
    let printed = succeed(&mut gradle.command("here", "android likeShadow likeCompose")).stdout;
    for tool in ["R8 9.5.0", "ProGuard, version 7.9.1"] {
        assert!(printed.contains(&format!("{tool} (cortado {VERSION})")), "{printed}");
    }
    assert_eq!(gradle.scratch.run_back("here/build/app.zip", "app.App"), APP_PRINTS);
    assert!(gradle.scratch.text_of("here/build/app.map").contains("app.App -> app.App:"));
}

fn each_input_counts(gradle: &Gradle) {
    let hint = "app/App$Hint.class".to_owned();
    assert!(!gradle.shrunk_names().contains(&hint));
    gradle.change("rules/inner.pro", b"-keep class app.App$Hint");
    gradle.expect_both("here", "");
    assert!(gradle.shrunk_names().contains(&hint));

    gradle.change("keep.pro", b"");
    gradle.expect_shrink_runs();
    assert!(!gradle.shrunk_names().contains(&hint));

    let greeter = [unzip(&gradle.scratch.read("greeter.jar")), vec![Entry::new("new.txt", "")]].concat();
    gradle.change("libs/greeter.jar", &zip(&greeter));
    gradle.expect_shrink_runs();
    assert!(gradle.shrunk_names().contains(&"new.txt".into()));

    gradle.change("libs/linked.jar", &zip(&[Entry::new("linked.txt", "2")]));
    gradle.expect_shrink_runs();

    for release in ["first", "second"] {
        gradle.scratch.write_binary("cortado", release);
        let outcome =
            succeed(gradle.command("here", "shrink").env("CORTADO_BINARY", gradle.scratch.path("cortado")));
        expect(&outcome, "shrink", "");
    }
}

fn reports_and_errors_come_from_every_run(gradle: &Gradle) {
    gradle.change("keep.pro", b"-printseeds seeds.txt");
    for _ in 0..2 {
        gradle.expect_shrink_runs();
        std::fs::remove_file(gradle.scratch.path("here/seeds.txt")).unwrap();
    }
    gradle.change("keep.pro", b"-include absent.pro");
    let outcome = checked(run(&mut gradle.command("here", "shrink")));
    assert!(outcome.status == Some(1) && outcome.stderr.contains("cannot include"), "{outcome}");
}
