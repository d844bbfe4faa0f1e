//! Classes to test with, and the outside tools.

use std::process::Command;
use std::sync::LazyLock;

use cortado_dexfile::{Api, Class, Code, DexFile, Flags, Method, Opcode, Reference, WriteOptions};
use cortado_model::{Access, MethodRef, Proto, Type};

/// A file made by smali, with every kind of item.
pub static EVERYTHING: LazyLock<Vec<u8>> = LazyLock::new(|| smali(include_str!("Everything.smali")));

fn run(command: &mut Command) -> String {
    let name = command.get_program().display().to_string();
    let output = command.output().unwrap_or_else(|error| panic!("cannot run {name}: {error}"));
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success(), "{name} failed: {text}");
    text
}

pub fn smali(source: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("in.smali"), source).unwrap();
    let log = run(Command::new("smali").args(["a", "--api", "28", "in.smali"]).current_dir(&folder));
    std::fs::read(folder.path().join("out.dex")).unwrap_or_else(|_| panic!("smali failed: {log}"))
}

fn run_on(file: &[u8], command: &mut Command) -> String {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("classes.dex"), file).unwrap();
    run(command.arg("classes.dex").current_dir(&folder))
}

/// Fails unless ART's checks of a file's structure pass.
pub fn dexdump(file: &[u8]) {
    run_on(file, Command::new("dexdump").arg("-c"));
    run_on(file, Command::new("dexdump").args(["-o", "/dev/null"]));
}

/// Fails unless ART's verifier accepts the code too.
pub fn verify(file: &[u8]) {
    run_on(file, &mut Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/art/verify")));
}

pub fn read(file: &[u8]) -> Vec<Class> {
    DexFile::parse(file).unwrap().classes().unwrap()
}

pub fn at_level(api: u32) -> WriteOptions {
    WriteOptions { api: Api(api), ..WriteOptions::default() }
}

pub fn named(name: &str) -> Type {
    Type::named(name.as_bytes()).unwrap()
}

pub fn class(name: &str) -> Class {
    Class {
        ty: named(name),
        flags: Access::PUBLIC.into(),
        superclass: Some(Type::object()),
        interfaces: Vec::new(),
        source_file: None,
        annotations: Vec::new(),
        fields: Vec::new(),
        methods: Vec::new(),
    }
}

pub fn method_of(owner: Type, name: &str) -> MethodRef {
    MethodRef::new(owner, name.into(), Proto::parse(b"()V").unwrap(), false)
}

/// Adds a static method with one instruction for each reference, and returns its code.
pub fn add_method<'c>(
    class: &'c mut Class,
    name: &str,
    references: impl IntoIterator<Item = Reference>,
) -> &'c mut Code {
    let (mut units, mut placed) = (Vec::new(), Vec::new());
    for reference in references {
        let opcode = match reference {
            Reference::String(_) => Opcode::ConstString,
            Reference::Type(_) => Opcode::ConstClass,
            Reference::Field(_) => Opcode::Sget,
            Reference::Proto(_) => Opcode::ConstMethodType,
            _ => Opcode::InvokeStatic,
        };
        placed.push((units.len() as u32, reference));
        units.extend(&[opcode as u16, 0, 0][..opcode.format().units()]);
    }
    units.push(Opcode::ReturnVoid as u16);
    class.methods.push(Method {
        reference: method_of(class.ty, name),
        flags: Flags::from(Access::STATIC),
        code: Some(Code { registers: 1, units: units.into(), references: placed.into(), ..Code::default() }),
        annotations: Vec::new(),
        parameter_annotations: Vec::new(),
    });
    class.methods.last_mut().unwrap().code.as_mut().unwrap()
}

pub fn code<'c>(class: &'c Class, name: &str) -> &'c Code {
    let method = class.methods.iter().find(|method| method.reference.name == name.into());
    method.unwrap().code.as_ref().unwrap()
}

pub fn word(file: &[u8], at: usize) -> usize {
    u32::from_le_bytes(file[at..at + 4].try_into().unwrap()) as usize
}

/// The count and the offset that the map gives for a type code.
pub fn section(file: &[u8], kind: usize) -> (usize, usize) {
    let map = word(file, 52);
    let row = (0..word(file, map)).map(|row| map + 4 + 12 * row).find(|&row| word(file, row) == kind);
    row.map_or((0, 0), |row| (word(file, row + 4), word(file, row + 8)))
}

pub fn set_word(file: &mut [u8], at: usize, value: usize) {
    file[at..at + 4].copy_from_slice(&(value as u32).to_le_bytes());
}

pub fn repair_checksum(file: &mut [u8]) {
    set_word(file, 8, libdeflater::adler32(&file[12..]) as usize);
}
