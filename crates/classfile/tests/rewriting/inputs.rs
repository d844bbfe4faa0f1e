//! The classes that the tests rewrite: compiled by javac, patched, or assembled from bytes.

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

/// By name.
pub static COMPILED: LazyLock<HashMap<String, Vec<u8>>> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("Fixture.java"), include_str!("Fixture.java")).unwrap();
    fs::write(folder.path().join("Large.java"), large_classes()).unwrap();
    run("javac", &["-g", "Fixture.java", "Large.java"], folder.path());
    let files = fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().path());
    let class = |path: &Path| {
        Some((path.file_name()?.to_str()?.strip_suffix(".class")?.into(), fs::read(path).unwrap()))
    };
    files.filter_map(|path| class(&path)).collect()
});

/// Runs a tool of the JDK in `folder`, and returns what it printed.
pub fn run(tool: &str, arguments: &[&str], folder: &Path) -> String {
    let home =
        cortado_archive::default_jdk().unwrap_or_else(|| panic!("`{tool}` is needed: set JAVA_HOME or PATH"));
    let mut command = Command::new(home.join("bin").join(tool));
    let output = command.args(arguments).current_dir(folder).output();
    let output =
        output.unwrap_or_else(|error| panic!("`{tool}` of {} cannot be run: {error}", home.display()));
    assert!(output.status.success(), "{command:?} failed:\n{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into_owned()
}

fn large_classes() -> String {
    let each = |count: usize, line: fn(usize) -> String| (0..count).map(line).collect::<String>();
    format!(
        "class Large {{
            static void manyLocals() {{ {} {} }}
            static void farJumps(int a) {{ while (a > Fixture.give()) {{ {} }} }}
        }}
        class LargePool {{
            {}
            static void fillsThePool() {{ {} }}
            static String late() {{ return \"late\"; }}
        }}",
        each(300, |index| format!("int v{index} = Fixture.give();")),
        each(300, |index| format!("Fixture.take(v{index} + v{});", 299 - index)),
        each(12_000, |_| "Fixture.call();".into()),
        each(150, |index| format!("static int f{index};")),
        each(150, |index| format!("f{index} = 0;")),
    )
}

fn utf8_entry(text: &str) -> Vec<u8> {
    [&[1], &(text.len() as u16).to_be_bytes()[..], text.as_bytes()].concat()
}

/// The class with another text in one `CONSTANT_Utf8` entry.
pub fn renamed(class: &[u8], old: &str, new: &str) -> Vec<u8> {
    let entry = utf8_entry(old);
    let at = class.windows(entry.len()).position(|window| window == entry).expect("the pool has the text");
    [&class[..at], &utf8_entry(new), &class[at + entry.len()..]].concat()
}

/// The low bytes of the indices of `Object` and `Object.<init>()` in an assembled class.
pub const OBJECT: u8 = 4;
pub const OBJECT_INIT: u8 = 8;

/// A class `Assembled` with one method, which takes an int and returns nothing. It is static unless it is
/// a constructor. It has no frames, so all of the output's are the writer's own.
pub fn assembled(name: &str, code: &[u8]) -> Vec<u8> {
    let words = |words: &[u16]| words.iter().flat_map(|word| word.to_be_bytes()).collect::<Vec<u8>>();
    let pool = [
        utf8_entry("Assembled"),
        vec![7, 0, 1],
        utf8_entry("java/lang/Object"),
        vec![7, 0, 3],
        utf8_entry("<init>"),
        utf8_entry("()V"),
        vec![12, 0, 5, 0, 6],
        vec![10, 0, OBJECT, 0, 7],
        utf8_entry(name),
        utf8_entry("(I)V"),
        utf8_entry("Code"),
    ];
    let (access, length) = (if name == "<init>" { 0 } else { 8 }, code.len() as u16);
    [
        words(&[0xcafe, 0xbabe, 0, 52, pool.len() as u16 + 1]),
        pool.concat(),
        words(&[0x20, 2, OBJECT.into(), 0, 0, 1]),
        words(&[access, 9, 10, 1]),
        words(&[11, 0, length + 12, 4, 4, 0, length]),
        code.to_vec(),
        words(&[0, 0, 0]),
    ]
    .concat()
}
