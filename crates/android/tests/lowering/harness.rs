//! Lowers what javac wrote, one class at a time, and runs it on the JVM as Java 8's class files, which have
//! no nests.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use cortado_android::{Bootstraps, Lowered, Lowering, Options, Outline, Source};
use cortado_archive::{ClassPath, default_jdk};
use cortado_classfile::{AttributeKinds, ClassFile, Definition, DefinitionReader, Encoding, Writer};
use cortado_ir::{Bootstrap, Expect, Loadable, check_with, monitors_are_covered};
use cortado_model::{
    ClassInfo, Classes, DynamicConstant, MethodHandle, Origin, Result, Symbol, Type, TypeTable,
};

/// Those of `tests/programs` that have what is lowered.
pub const PROGRAMS: [&str; 6] =
    ["InterfaceMethods", "Nestmates", "Lambdas", "SerializedLambdas", "EvaluationOrder", "Initialization"];

const REF_INVOKE_SPECIAL: u8 = 7;

type Files = BTreeMap<String, Vec<u8>>;

pub static COMPILED: LazyLock<Files> = LazyLock::new(|| {
    let (folder, root) = (tempfile::tempdir().unwrap(), Path::new(env!("CARGO_MANIFEST_DIR")));
    let programs = PROGRAMS.map(|name| root.join(format!("../../tests/programs/{name}.java")));
    let first = [files_in(&root.join("tests/lowering/first")), programs.into()].concat();
    for sources in [first, files_in(&root.join("tests/lowering/later"))] {
        let mut javac = jdk_tool("javac", "-J");
        javac.args(["-g", "-encoding", "UTF-8", "-d"]).arg(folder.path()).arg("-cp").arg(folder.path());
        output_of(javac.args(sources));
    }
    let class = |path: PathBuf| {
        let name = path.strip_prefix(folder.path()).unwrap().with_extension("");
        (name.to_str().unwrap().to_owned(), fs::read(path).unwrap())
    };
    files_in(folder.path()).into_iter().map(class).collect()
});

static JDK: LazyLock<ClassPath> = LazyLock::new(|| ClassPath::open(&[jdk_home()]).unwrap());

fn jdk_home() -> PathBuf {
    default_jdk().expect("a JDK is needed: set JAVA_HOME or PATH")
}

fn jdk_tool(name: &str, prefix: &str) -> Command {
    let mut command = Command::new(jdk_home().join("bin").join(name));
    command.args(["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"].map(|option| format!("{prefix}{option}")));
    command
}

fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?} failed:\n{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into_owned()
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect()
}

/// What each main class prints.
pub fn run(files: &Files, mains: &[&str]) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(format!("{name}.class"));
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    mains.iter().map(|main| output_of(jdk_tool("java", "").arg("-cp").arg(folder.path()).arg(main))).collect()
}

#[derive(Default)]
pub struct World {
    /// Classes that the compiler cannot see.
    pub missing: &'static [&'static str],
    /// Handles of virtual calls are read as those of special calls, which javac never writes.
    pub calls_super: bool,
    pub infos: TypeTable<Option<ClassInfo>>,
}

impl World {
    fn read<T>(&self, ty: Type, read: impl FnOnce(&ClassFile, Origin) -> Result<T>) -> Option<Result<T>> {
        let name = ty.to_string();
        let (bytes, origin) = match COMPILED.get(&name) {
            _ if self.missing.contains(&name.as_str()) => return None,
            Some(bytes) => (bytes.into(), Origin::Program),
            None => (JDK.find(ty.name()).unwrap().pop()?, Origin::Library),
        };
        Some(ClassFile::parse(&bytes).and_then(|file| read(&file, origin)))
    }

    /// Every body of the result has passed the checker.
    pub fn lower(&self, name: &str, lowering: &Lowering, is_debug: bool) -> (Definition, Lowered) {
        let file = ClassFile::parse(&COMPILED[name]).unwrap();
        let mut class = DefinitionReader::default().read(&file, self, AttributeKinds::ALL, is_debug).unwrap();
        assert!(class.methods.iter().filter_map(|method| method.body.as_deref()).all(monitors_are_covered));
        let lowered = lowering.lower(&mut class, self).unwrap();
        let all = lowered.classes.iter().map(|synthetic| &synthetic.class).chain([&class]);
        for body in all.flat_map(|class| &class.methods).filter_map(|method| method.body.as_deref()) {
            let expect = Expect { covered_monitors: true, ..Expect::default() };
            check_with(body, expect).unwrap_or_else(|violations| panic!("{violations}\n{body}"));
        }
        (class, lowered)
    }

    /// With `is_apart`, no class profits from what was learnt while another was lowered.
    pub fn lower_all(&self, options: Options, is_apart: bool) -> Files {
        let (mut lowering, mut files) = (Lowering::new(options), Files::new());
        for name in COMPILED.keys() {
            if is_apart {
                lowering = Lowering::new(options);
            } else {
                lowering.notice(&ClassFile::parse(&COMPILED[name]).unwrap(), self);
            }
            let (class, lowered) = self.lower(name, &lowering, options.is_debug);
            for mut class in lowered.classes.into_iter().map(|synthetic| synthetic.class).chain([class]) {
                let bootstraps = &Default::default();
                let encoding = Encoding { major_version: 52, classes: self, bootstraps, parameters: &[] };
                let bytes = class.write(&encoding, &mut Writer::default()).unwrap();
                let known = files.entry(class.ty.to_string()).or_insert_with(|| bytes.clone());
                assert!(*known == bytes, "there are two classes called {}", class.ty);
            }
        }
        files
    }
}

impl Classes for World {
    fn class(&self, ty: Type) -> Option<&ClassInfo> {
        self.infos[ty].get_or_init(|| self.read(ty, |file, origin| file.info(origin))?.ok()).as_ref()
    }
}

impl Bootstraps for World {
    fn bootstrap(&self, holder: Type, index: u16) -> Result<Bootstrap> {
        let mut bootstrap = self.read(holder, |file, _| file.bootstrap(index, self)).unwrap()?;
        if let (true, Some(Loadable::MethodHandle(handle))) =
            (self.calls_super, bootstrap.arguments.get_mut(1))
        {
            *handle = MethodHandle::new(REF_INVOKE_SPECIAL, handle.referent);
        }
        Ok(bootstrap)
    }

    fn dynamic_constant(&self, constant: DynamicConstant) -> Result<(Symbol, Bootstrap)> {
        self.read(constant.holder, |file, _| file.dynamic_constant(constant.entry, self)).unwrap()
    }
}

impl Source for World {
    fn outline(&self, ty: Type) -> Option<Outline> {
        self.read(ty, |file, _| Outline::read(file, self))?.ok()
    }
}
