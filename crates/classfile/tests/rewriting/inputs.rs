//! The classes that the tests rewrite: compiled by javac, patched, or assembled from bytes.

use std::collections::HashMap;
use std::fs;
use std::ops::Range;
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

/// By name.
pub static COMPILED: LazyLock<HashMap<String, Vec<u8>>> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("Fixture.java"), include_str!("Fixture.java")).unwrap();
    fs::write(folder.path().join("Large.java"), large_classes()).unwrap();
    fs::write(folder.path().join("Renamed.java"), include_str!("Renamed.java")).unwrap();
    run("javac", &["-g", "-parameters", "Fixture.java", "Large.java", "Renamed.java"], folder.path());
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
        }}
        class ManyStrings {{
            static void once() {{ {} }}
            static void often() {{ String.valueOf(\"often\"); String.valueOf(\"often\"); }}
        }}",
        each(300, |index| format!("int v{index} = Fixture.give();")),
        each(300, |index| format!("Fixture.take(v{index} + v{});", 299 - index)),
        each(12_000, |_| "Fixture.call();".into()),
        each(150, |index| format!("static int f{index};")),
        each(150, |index| format!("f{index} = 0;")),
        each(300, |index| format!("String.valueOf(\"s{index}\");")),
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

fn words(words: &[u16]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_be_bytes()).collect()
}

/// A class `Assembled` with one method, which is static unless it is a constructor.
pub struct Assembly {
    pub version: u16,
    pub max_locals: u16,
    /// Start, end, target and class.
    pub handlers: Vec<[u16; 4]>,
    pool: Vec<Vec<u8>>,
    /// Access, name and descriptor.
    method: [u16; 3],
    code_attributes: Vec<Vec<u8>>,
    class_attributes: Vec<Vec<u8>>,
}

impl Assembly {
    pub fn new(name: &str, descriptor: &str) -> Self {
        let mut class = Self {
            version: 52,
            max_locals: 4,
            handlers: Vec::new(),
            pool: Vec::new(),
            method: [0; 3],
            code_attributes: Vec::new(),
            class_attributes: Vec::new(),
        };
        class.class("Assembled");
        assert_eq!(class.method("java/lang/Object", "<init>", "()V"), OBJECT_INIT);
        class.method = [if name == "<init>" { 0 } else { 8 }, class.text(name), class.text(descriptor)];
        class
    }

    /// The pool stays small, so that an index is one byte after a zero.
    fn entry(&mut self, entry: Vec<u8>) -> u8 {
        let position = self.pool.iter().position(|old| *old == entry).unwrap_or_else(|| {
            self.pool.push(entry);
            self.pool.len() - 1
        });
        u8::try_from(position + 1).unwrap()
    }

    fn text(&mut self, text: &str) -> u16 {
        self.entry(utf8_entry(text)).into()
    }

    /// A method reference whose class is the reference itself.
    pub fn circular_method(&mut self) -> u8 {
        self.entry(vec![10, 0, self.pool.len() as u8 + 1, 0, OBJECT_INIT - 1])
    }

    pub fn class(&mut self, name: &str) -> u8 {
        let name = self.entry(utf8_entry(name));
        self.entry(vec![7, 0, name])
    }

    fn member(&mut self, tag: u8, class: &str, name: &str, descriptor: &str) -> u8 {
        let class = self.class(class);
        let [name, descriptor] = [name, descriptor].map(|text| self.entry(utf8_entry(text)));
        let name_and_type = self.entry(vec![12, 0, name, 0, descriptor]);
        self.entry(vec![tag, 0, class, 0, name_and_type])
    }

    pub fn method(&mut self, class: &str, name: &str, descriptor: &str) -> u8 {
        self.member(10, class, name, descriptor)
    }

    pub fn interface_method(&mut self, class: &str, name: &str, descriptor: &str) -> u8 {
        self.member(11, class, name, descriptor)
    }

    fn attribute(&mut self, name: &str, body: &[u8]) -> Vec<u8> {
        [&words(&[self.text(name), (body.len() >> 16) as u16, body.len() as u16]), body].concat()
    }

    /// Adds an attribute to the code.
    pub fn table(&mut self, name: &str, rows: &[Vec<u8>]) {
        let attribute = self.attribute(name, &counted(rows));
        self.code_attributes.push(attribute);
    }

    /// Adds a table of local variables. A row is a range, a name, a type and a slot.
    pub fn variables(&mut self, table: &str, rows: &[(Range<u16>, &str, &str, u16)]) {
        let row = |(range, name, ty, slot): &(Range<u16>, &str, &str, u16)| {
            words(&[range.start, range.end - range.start, self.text(name), self.text(ty), *slot])
        };
        let rows: Vec<_> = rows.iter().map(row).collect();
        self.table(table, &rows);
    }

    pub fn class_attribute(&mut self, name: &str, body: &[u8]) {
        let attribute = self.attribute(name, body);
        self.class_attributes.push(attribute);
    }

    pub fn finish(mut self, code: &[u8]) -> Vec<u8> {
        let handlers: Vec<_> = self.handlers.iter().map(|row| words(row)).collect();
        let sizes = words(&[4, self.max_locals, 0, code.len() as u16]);
        let body = [sizes, code.to_vec(), counted(&handlers), counted(&self.code_attributes)].concat();
        let code = self.attribute("Code", &body);
        [
            words(&[0xcafe, 0xbabe, 0, self.version, self.pool.len() as u16 + 1]),
            self.pool.concat(),
            words(&[0x20, 2, OBJECT.into(), 0, 0, 1]),
            words(&self.method),
            counted(&[code]),
            counted(&self.class_attributes),
        ]
        .concat()
    }
}

fn counted(items: &[Vec<u8>]) -> Vec<u8> {
    [words(&[items.len() as u16]), items.concat()].concat()
}

/// An [`Assembly`] whose method takes an int and returns nothing. It has no frames, so all of the output's
/// are the writer's own.
pub fn assembled(name: &str, code: &[u8]) -> Vec<u8> {
    Assembly::new(name, "(I)V").finish(code)
}
