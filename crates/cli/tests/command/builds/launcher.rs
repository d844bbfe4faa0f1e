//! The launcher jar, started as its callers start R8 and ProGuard.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::process::{Command, Stdio};

use super::{KEEP_APP, VERSION, read_tree, repository, succeed, wait_for_end};
use crate::dex::{APP_PRINTS, app};
use crate::fixtures::{Scratch, checked};
use crate::toolchain::{cortado, jdk_home, jdk_tool, run};

const R8: &str = "com.android.tools.r8.R8";
const D8: &str = "com.android.tools.r8.D8";
const RETRACE: &str = "com.android.tools.r8.retrace.Retrace";
const PROGUARD: &str = "proguard.ProGuard";
const ODD: &str = "a b ü€%41$*\\";

fn with_launcher() -> Scratch {
    let scratch = app();
    scratch.write_tree("maven", repository());
    scratch.write("keep.pro", KEEP_APP.as_bytes());
    scratch
}

fn jar(artifact: &str) -> String {
    format!("maven/cortado/{artifact}/{VERSION}/{artifact}-{VERSION}.jar")
}

impl Scratch {
    fn bare_jvm(&self) -> Command {
        let mut java = checked(jdk_tool("java"));
        java.current_dir(self.path("")).env_clear().env("LC_ALL", "C.UTF-8").env("HOME", self.path("home"));
        java
    }

    fn launch(&self, main: &str) -> Command {
        let mut java = self.bare_jvm();
        java.args(["-cp", &jar("r8"), main]);
        java
    }

    fn absolute(&self, name: &str) -> String {
        self.path(name).to_str().unwrap().to_owned()
    }
}

#[test]
fn shadow() {
    let scratch = with_launcher();
    let base = format!("-basedirectory '{}'", scratch.absolute("reports"));
    let keep = "-keep,includedescriptorclasses class app.App { *; }";
    scratch.write(
        "rules.pro",
        format!("{base}\n-dontoptimize\n{keep}\n{KEEP_APP}\n-printusage usage.txt").as_bytes(),
    );
    fs::create_dir(scratch.path("reports")).unwrap();
    let mut r8 = scratch.launch(R8);
    r8.args(["--classfile", "--output", &scratch.absolute("output.jar")]);
    r8.args([
        "--pg-conf",
        &scratch.absolute("rules.pro"),
        "--pg-conf-output",
        &scratch.absolute("reports/all.txt"),
    ]);
    succeed(
        r8.arg("--lib").arg(checked(jdk_home())).args(["--no-minification", &scratch.absolute("in.jar")]),
    );
    assert_eq!(scratch.jdk("java", "-cp output.jar app.App"), APP_PRINTS);
    assert!(scratch.text_of("reports/all.txt").contains(keep));
    assert!(scratch.text_of("reports/usage.txt").contains("app.App$Hint"));
}

#[test]
fn compose_desktop() {
    let scratch = with_launcher();
    let pair = |name| {
        format!(
            "-injars '{}'\n-outjars '{}'\n",
            scratch.absolute(name),
            scratch.absolute(&format!("out/{name}"))
        )
    };
    let modules = fs::read_dir(checked(jdk_home()).join("jmods")).unwrap().map(|module| {
        format!("-libraryjars '{}'(!**.jar;!module-info.class)\n", module.unwrap().path().display())
    });
    let jars: String = ["rest.jar", "greeter.jar"].map(pair).into_iter().chain(modules).collect();
    scratch.write("a b/jars-config.pro", jars.as_bytes());
    let root =
        format!("-dontobfuscate\n{KEEP_APP}\n-include '{}'\n", scratch.absolute("a b/jars-config.pro"));
    scratch.write("a b/root-config.pro", root.as_bytes());
    fs::create_dir(scratch.path("out")).unwrap();
    succeed(
        scratch
            .launch(PROGUARD)
            .args(["-include", &format!("\"{}\"", scratch.absolute("a b/root-config.pro"))]),
    );
    assert_eq!(scratch.jdk("java", "-cp out/rest.jar:out/greeter.jar app.App"), APP_PRINTS);
}

#[test]
fn maven_plugin() {
    let scratch = with_launcher();
    let quoted = |name| format!("'{}'", scratch.absolute(name));
    let mut proguard = scratch.bare_jvm();
    proguard.args(["-cp", &jar("proguard"), PROGUARD]);
    proguard
        .args(["-injars", &format!("{}(!META-INF/MANIFEST.MF,!META-INF/maven/**)", quoted("greeter.jar"))]);
    proguard.args([
        "-injars",
        &quoted("rest.jar"),
        "-outjars",
        &quoted("out.jar"),
        "-include",
        &quoted("keep.pro"),
    ]);
    proguard.args(["-libraryjars", "'<java.home>/jmods/java.base.jmod'"]);
    proguard.args([
        "-printmapping",
        &quoted("proguard_map.txt"),
        "-printseeds",
        &quoted("proguard_seed.txt"),
    ]);
    succeed(proguard.args(["-dontnote", "-keep class app.Greeter {\n  *;\n}"]));
    assert_eq!(scratch.jdk("java", "-cp out.jar app.App"), APP_PRINTS);
    assert!(scratch.text_of("proguard_map.txt").contains("app.App -> app.App:"));
    assert!(scratch.text_of("proguard_seed.txt").contains("app.Greeter: java.lang.String greet(int)"));
}

#[test]
fn bazel_release() {
    let scratch = with_launcher();
    let mut r8 = scratch.bare_jvm();
    // As in a sandbox, the cache cannot be written.
    r8.args(["-Xmx8G", "-jar", &jar("r8")])
        .env_remove("HOME")
        .arg("--release")
        .env("XDG_CACHE_HOME", scratch.path("in.jar"));
    r8.args("--min-api 23 --output dexes.zip --pg-conf keep.pro --lib".split(' ')).arg(checked(jdk_home()));
    succeed(r8.args("in.jar --pg-map-output app.map --build-metadata-output info.json".split(' ')));
    assert_eq!(scratch.run_back("dexes.zip", "app.App"), APP_PRINTS);
    assert!(scratch.path("app.map").exists() && scratch.path("info.json").exists());
}

#[test]
fn statuses_and_streams_are_the_binarys() {
    let scratch = with_launcher();
    scratch.write("app.map", b"app.App -> a:\n    1:1:void run():7:7 -> b\n");
    scratch.write("trace", b"\tat a.b(Unknown Source:1)\n");
    let cases: [(_, _, &[_], _); 6] = [
        (D8, "d8", &["", "--version"], 0),
        (R8, "r8", &["--a 'b' \"c\"\n%41"], 1),
        (PROGUARD, "proguard", &[], 1),
        (RETRACE, "retrace", &["app.map"], 0),
        ("proguard.retrace.ReTrace", "retrace", &["-verbose", "app.map"], 0),
        (RETRACE, "retrace", &["--unknown"], 2),
    ];
    for (main, tool, arguments, status) in cases {
        let mut binary = cortado();
        binary.current_dir(scratch.path("")).arg(tool);
        let [launched, direct] = [scratch.launch(main), binary].map(|mut command| {
            let outcome =
                checked(run(command.args(arguments).stdin(File::open(scratch.path("trace")).unwrap())));
            (outcome.status, outcome.stdout, outcome.stderr)
        });
        assert_eq!(launched, direct);
        assert!(launched.0 == Some(status) && launched.1.len() + launched.2.len() > 0, "{launched:?}");
    }
}

#[test]
fn each_tool_has_a_jar() {
    let scratch = with_launcher();
    for (artifact, name) in [("r8", "R8 "), ("d8", "D8 "), ("retrace", "retrace "), ("proguard", "ProGuard")]
    {
        let outcome = succeed(scratch.bare_jvm().args(["-jar", &jar(artifact), "--version"]));
        assert!(outcome.stdout.starts_with(name), "{outcome}");
    }
}

#[test]
fn odd_names_pass_in_any_encoding() {
    let scratch = with_launcher();
    scratch.write(&format!("{ODD}/in.jar"), &scratch.read("in.jar"));
    for encoding in ["UTF-8", "US-ASCII", "ISO-8859-1"] {
        let mut java = scratch.bare_jvm();
        java.env("HOME", scratch.path(ODD))
            .args([format!("-Dfile.encoding={encoding}"), format!("-Dodd={ODD}")]);
        java.args(["-jar", &jar("proguard"), "@keep.pro", "-injars", "'<odd>/in.jar'"]);
        succeed(java.arg(format!("-outjars '{ODD}/{encoding}.jar'")));
        assert!(scratch.names_in(&format!("{ODD}/{encoding}.jar")).contains(&"app/App.class".into()));
    }
}

#[test]
fn a_killed_launcher_leaves_no_process() {
    let scratch = with_launcher();
    scratch.make_pipe("app.map");
    let mut launcher = scratch.launch(RETRACE).arg("app.map").stdout(Stdio::piped()).spawn().unwrap();
    let _mapping = scratch.meet_reader("app.map");
    launcher.kill().unwrap();
    launcher.wait().unwrap();
    wait_for_end(launcher.stdout.take().unwrap());
}

#[test]
fn the_binary_is_unpacked_once_and_whole() {
    let scratch = with_launcher();
    let start = || scratch.launch(D8).arg("--version").stdout(Stdio::null()).spawn().unwrap();
    for mut launcher in [(); 4].map(|()| start()) {
        assert!(launcher.wait().unwrap().success());
    }
    let folder = scratch.path("home/.cache/cortado");
    let [copy] = &read_tree(&folder)[..] else { panic!("the cache does not hold one file") };
    let path = folder.join(&copy.name);
    let inode = fs::metadata(&path).unwrap().ino();
    assert!(start().wait().unwrap().success());
    assert_eq!(fs::metadata(&path).unwrap().ino(), inode);

    fs::write(&path, &copy.bytes[..5]).unwrap();
    assert!(start().wait().unwrap().success());
    assert_eq!(fs::read(&path).unwrap(), copy.bytes);

    // Anybody could have put this there.
    fs::write(&path, vec![b'#'; copy.bytes.len()]).unwrap();
    fs::set_permissions(&folder, Permissions::from_mode(0o777)).unwrap();
    fs::create_dir(scratch.path("temporary")).unwrap();
    let printed =
        succeed(scratch.bare_jvm().args(["-Djava.io.tmpdir=temporary", "-jar", &jar("r8"), "--version"]));
    assert!(printed.stdout.contains(VERSION));
    assert_eq!(fs::read_dir(scratch.path("temporary")).unwrap().count(), 0);
}

#[test]
fn another_binary_can_be_chosen() {
    let scratch = with_launcher();
    let outcome = checked(run(scratch.launch(D8).env("CORTADO_BINARY", "absent")));
    assert!(
        outcome.status == Some(1) && outcome.stderr.starts_with("Error: cannot start cortado"),
        "{outcome}"
    );
    succeed(scratch.launch(D8).env("CORTADO_BINARY", cortado().get_program()).arg("--version"));
    assert!(!scratch.path("home").exists());
}
