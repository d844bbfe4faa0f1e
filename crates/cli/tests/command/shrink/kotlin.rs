//! Kotlin programs and libraries, from `tests/kotlin`. All are compiled at once, and that is kept between runs.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs};

use super::has;
use crate::fixtures::{Entry, Scratch, checked, find, unzip, zip};
use crate::toolchain::{Outcome, files, javac, jdk_tool, run, source};

const MODULE: &str = "META-INF/tests.kotlin_module";
const STANDARD: &str = "kotlin-stdlib.jar";
const COROUTINES: &str = "kotlinx-coroutines-core-jvm.jar";
const REFLECT: &str = "kotlin-reflect.jar";
const ANNOTATIONS: &str = "annotations-13.0.jar";

fn library(name: &str) -> PathBuf {
    let cache =
        env::var_os("XDG_CACHE_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cache")));
    let installed = || cache.unwrap_or_default().join("cortado-workloads/kotlin/libexec/kotlin");
    let jar = env::var_os("KOTLIN_HOME").map_or_else(installed, PathBuf::from).join("lib").join(name);
    assert!(
        jar.exists(),
        "Kotlin is missing: there is no {}. Run scripts/test, or set KOTLIN_HOME",
        jar.display()
    );
    jar
}

fn kotlinc(sources: &Path, class_path: &[PathBuf], output: &Path) -> Result<Outcome, String> {
    let mut command = jdk_tool("java")?;
    command.args(["-Xmx1g", "-cp"]).arg(library("kotlin-compiler.jar"));
    command.args(["org.jetbrains.kotlin.cli.jvm.K2JVMCompiler", "-nowarn", "-module-name", "tests", "-cp"]);
    run(command.arg(env::join_paths(class_path).unwrap()).arg("-d").arg(output).arg(sources))?.success()
}

fn compile_all() -> Result<Vec<Entry>, String> {
    let (sources, mut hasher) = (source("kotlin"), DefaultHasher::new());
    for file in files(&sources)?.iter().filter(|file| file.extension().is_some_and(|it| it == "kt")) {
        (file, fs::read(sources.join(file)).unwrap()).hash(&mut hasher);
    }
    fs::metadata(library("kotlin-compiler.jar")).unwrap().len().hash(&mut hasher);
    let cached = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("kotlin-{:x}.jar", hasher.finish()));
    if !cached.exists() {
        let partial = cached.with_extension(format!("{}.jar", std::process::id()));
        kotlinc(&sources, &[library(COROUTINES)], &partial)?;
        fs::rename(partial, &cached).unwrap();
    }
    Ok(unzip(&fs::read(cached).unwrap()))
}

/// With the module file.
fn package(name: &str) -> Vec<Entry> {
    static COMPILED: LazyLock<Result<Vec<Entry>, String>> = LazyLock::new(compile_all);
    let is_wanted = |entry: &Entry| entry.name == MODULE || entry.name.split('/').next() == Some(name);
    checked(COMPILED.clone()).into_iter().filter(is_wanted).collect()
}

/// With copies of the libraries beside `in.jar`.
fn scratch_with(entries: &[Entry], libraries: &[&str]) -> Scratch {
    let scratch = Scratch::with_jar(entries);
    libraries.iter().for_each(|name| scratch.write(name, &fs::read(library(name)).unwrap()));
    scratch
}

fn rules_of(package: &str) -> String {
    fs::read_to_string(source(&format!("kotlin/{package}/keep.pro"))).unwrap()
}

fn mentions(entries: &[Entry], text: &str) -> bool {
    entries.iter().any(|entry| entry.bytes.windows(text.len()).any(|window| window == text.as_bytes()))
}

impl Scratch {
    #[track_caller]
    fn java(&self, class_path: &str, main: &str) -> Outcome {
        let mut command = checked(jdk_tool("java"));
        checked(
            run(command.current_dir(self.path("")).args(["-cp", class_path, main]))
                .and_then(Outcome::success),
        )
    }

    /// Shrinks `in.jar` with the libraries, and compares what the two print.
    #[track_caller]
    fn shrink_alike(&self, libraries: &[&str], main: &str, flags: &str, rules: &str) -> Vec<Entry> {
        let (output, _) =
            self.shrink(&format!("{} --main {main} --check {flags}", libraries.join(" ")), rules);
        let expected = self.java(&format!("in.jar:{}", libraries.join(":")), main);
        assert_eq!(self.java("out.jar", main).stdout, expected.stdout);
        output
    }
}

fn reflect(flags: &str, rules: &str) -> (Scratch, Vec<Entry>) {
    let libraries = [STANDARD, COROUTINES, REFLECT, ANNOTATIONS];
    let scratch = scratch_with(&package("reflection"), &libraries);
    let output = scratch.shrink_alike(&libraries, "reflection.MainKt", flags, rules);
    (scratch, output)
}

#[test]
fn reflection_and_coroutines_need_no_rules() {
    reflect("", "");
    reflect("--mapping map", "");
}

#[test]
fn reflection_follows_renaming_under_trusted_rules() {
    let (scratch, output) = reflect("--trust-rules --mapping map", &rules_of("reflection"));
    for (class, spelling) in [("Shape$Square", "Shape$Square"), ("Circle", "renamed/Circle")] {
        let class = format!("reflection.renamed.{class}");
        assert_ne!(scratch.new_name(&class), class);
        assert!(!mentions(&output, spelling));
    }
    assert!(!has(&output, "kotlin/io/FilesKt.class"));
}

fn coroutines() -> Scratch {
    let service = "META-INF/services/kotlinx.coroutines.internal.MainDispatcherFactory";
    let entries = [package("coroutines"), vec![Entry::new(service, "coroutines.Factory\n")]].concat();
    scratch_with(&entries, &[STANDARD, COROUTINES, ANNOTATIONS])
}

#[test]
fn coroutines_resume_and_find_their_fields_and_services() {
    let (scratch, libraries) = (coroutines(), [STANDARD, COROUTINES, ANNOTATIONS]);
    scratch.shrink_alike(&libraries, "coroutines.MainKt", "", "");
    let rules =
        "-checkenumunboxed class coroutines.Season\n-checkkotlinmetadatadiscarded class coroutines.Message";
    let output = scratch.shrink_alike(&libraries, "coroutines.MainKt", "--trust-rules --mapping map", rules);
    assert!(!mentions(&output, "$EnumSwitchMapping$") && !has(&output, "kotlin/Metadata.class"));
    assert!(!has(&output, "META-INF/kotlin-stdlib.kotlin_module"));

    // The frame is in inlined code, so its line is past the end of the file.
    let frame = scratch.java(&format!("in.jar:{}", libraries.join(":")), "coroutines.MainKt").stderr;
    scratch.write("trace", scratch.java("out.jar", "coroutines.MainKt").stderr.as_bytes());
    assert_eq!(scratch.cortado("retrace map trace").stdout, frame);
}

#[test]
fn null_checks_lose_their_message_or_their_exception_only_when_asked() {
    let scratch = coroutines();
    let outcome = |rules: &str| {
        scratch.shrink(&format!("{STANDARD} --main coroutines.NullChecks --check"), rules);
        scratch.java("out.jar", "coroutines.NullChecks").stdout
    };
    let original = scratch.java(&format!("in.jar:{STANDARD}"), "coroutines.NullChecks").stdout;
    assert!(original.contains("coroutines.NullChecks.ignores, parameter required"));
    assert_eq!(outcome(""), original);
    let plain = outcome("-processkotlinnullchecks remove_message");
    assert!(plain.starts_with("java.lang.NullPointerException") && !plain.contains("required"), "{plain}");
    assert_eq!(outcome("-processkotlinnullchecks remove"), "no exception\n");
}

#[test]
fn the_compiler_can_use_a_shrunk_library() {
    let input = package("library");
    let scratch = scratch_with(&input, &[STANDARD, ANNOTATIONS]);
    let flags = format!("--classpath {STANDARD} --classpath {ANNOTATIONS} --trust-rules --check");
    let (output, _) = scratch.shrink(&flags, &rules_of("library"));
    for gone in ["neverCalled", "Unused", "hidden/Token", "HiddenKt"] {
        assert!(mentions(&input, gone) && !mentions(&output, gone), "{gone} stays");
    }
    let is_copied = |name: &str| find(&output, name).bytes == find(&input, name).bytes;
    assert!(is_copied("library/InlineKt.class") && !is_copied("library/Counter.class"));

    scratch.write("client.jar", &zip(&package("client")));
    checked(kotlinc(&source("kotlin/client"), &[scratch.path("out.jar")], &scratch.path("again.jar")));
    let expected = scratch.java(&format!("client.jar:in.jar:{STANDARD}"), "client.MainKt").stdout;
    assert_eq!(scratch.java(&format!("again.jar:out.jar:{STANDARD}"), "client.MainKt").stdout, expected);
}

#[test]
fn metadata_goes_unless_rules_keep_it() {
    let scratch = scratch_with(&package("library"), &[STANDARD]);
    let (flags, keep) = (format!("{STANDARD} --trust-rules"), "-keep class library.Id { *; }\n");
    let check = "-checkkotlinmetadatadiscarded class library.Id\n";
    assert!(!mentions(&scratch.shrink(&flags, &[keep, check].concat()).0, "Lkotlin/Metadata;"));
    let refused = scratch.try_shrink(&flags, &[keep, check, "-keepkotlinmetadata"].concat());
    assert!(refused.stderr.contains("the metadata of library.Id was not discarded"), "{refused}");
}

#[test]
fn unreadable_metadata_warns_and_stays_true() {
    let scratch = scratch_with(&[], &[STANDARD]);
    let mut compiler = checked(javac(&scratch.path("classes")));
    checked(
        run(compiler.arg("-cp").arg(library(STANDARD)).arg(source("kotlin/unknown/Main.java")))
            .and_then(Outcome::success),
    );
    let read = |name: &str| Entry::new(name, scratch.read(&format!("classes/{name}")));
    let names = checked(files(&scratch.path("classes")));
    let classes = names.iter().map(|name| read(name.to_str().unwrap()));
    let input: Vec<Entry> = classes.chain([Entry::new(MODULE, "nonsense")]).collect();
    scratch.write("in.jar", &zip(&input));
    let (output, outcome) = scratch.shrink(&format!("{STANDARD} --main unknown.Main --mapping map"), "");
    for warning in ["has the unknown version 9.0", "metadata is malformed", "no Kotlin module file"] {
        assert!(outcome.stderr.contains(warning), "{outcome}");
    }
    assert!(has(&output, "unknown/Named.class") && has(&output, MODULE));
    assert_eq!(scratch.java("out.jar", "unknown.Main").stdout, "Lunknown/Named;\n3\n");
}
