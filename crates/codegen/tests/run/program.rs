//! Lays out, links and runs methods.

use std::collections::HashMap;
use std::fmt::Write;
use std::fs::{self, File};
use std::process::Command;
use std::sync::LazyLock;

use cortado_abi::{DATA_ADDRESS, TEXT_ADDRESS};
use cortado_codegen::{CodeGenerator, Executable, Global, MachineCode, Options, Target, link};
use cortado_ir::Body;
use cortado_model::Kind;

/// Each class, string and static field gets this many zero bytes.
const GLOBAL_SIZE: usize = 64;

pub static RUNTIME: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("runtime.c"), include_str!("runtime.c")).unwrap();
    for (tool, arguments) in [("cc", ["-O1", "-c", "runtime.c"]), ("ar", ["rcs", "runtime.a", "runtime.o"])] {
        let status = Command::new(tool).args(arguments).current_dir(&folder).status();
        assert!(status.unwrap_or_else(|_| panic!("these tests need `{tool}`")).success());
    }
    fs::read(folder.path().join("runtime.a")).unwrap()
});

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// An int's are extended by its sign.
    Bits(i64),
    /// Any.
    Nan,
    Uncaught,
    Overflow,
}

impl Outcome {
    pub fn of(kind: Kind, bits: i64) -> Self {
        match kind {
            Kind::Float if f32::from_bits(bits as u32).is_nan() => Self::Nan,
            Kind::Double if f64::from_bits(bits as u64).is_nan() => Self::Nan,
            Kind::Int | Kind::Float => Self::Bits((bits as i32).into()),
            _ => Self::Bits(bits),
        }
    }
}

#[derive(Default)]
pub struct Program {
    text: String,
    calls: Vec<(String, [i64; 3], Outcome)>,
    method_count: usize,
}

impl Program {
    pub fn new(text: &str) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    /// Adds a static method with a new name, and gives that.
    pub fn add(&mut self, descriptor: &str, blocks: &str) -> String {
        self.method_count += 1;
        let _ = writeln!(self.text, "method static T.m{}{descriptor} {{\n{blocks}\n}}", self.method_count);
        format!("m{}", self.method_count)
    }

    pub fn expect_outcome(&mut self, method: &str, arguments: &[i64], outcome: Outcome) {
        let arguments = std::array::from_fn(|index| arguments.get(index).copied().unwrap_or(0));
        self.calls.push((method.into(), arguments, outcome));
    }

    pub fn expect(&mut self, method: &str, arguments: &[i64], result: i64) {
        self.expect_outcome(method, arguments, Outcome::Bits(result));
    }

    pub fn run(&self) {
        assert!(!self.calls.is_empty());
        let bodies = cortado_ir::parse(&self.text).unwrap_or_else(|error| panic!("{error}")).bodies;
        for few_registers in [false, true] {
            self.run_with(
                &bodies,
                &Options {
                    target: Target::X86_64,
                    check: true,
                    few_registers,
                    schedule: cortado_codegen::Schedule::Off,
                    hardware_division: false,
                },
            );
        }
    }

    fn run_with(&self, bodies: &[Body], options: &Options) {
        let mut generator = CodeGenerator::default();
        let compile = |body: &Body| {
            generator.compile(&mut body.clone(), options).unwrap_or_else(|error| panic!("{body}\n{error}"))
        };
        let codes: Vec<_> = bodies.iter().map(compile).collect();
        let folder = tempfile::tempdir().unwrap();
        let (executable, input) = (folder.path().join("program"), folder.path().join("input"));
        let addresses = build(bodies, &codes, &executable);
        let numbers: HashMap<_, _> =
            bodies.iter().map(|body| body.method.name.to_string()).zip(0..).collect();
        let mut lines = String::new();
        for (method, [a, b, c], _) in &self.calls {
            let _ = writeln!(lines, "{:x} {a:x} {b:x} {c:x}", addresses[numbers[method]]);
        }
        fs::write(&input, lines).unwrap();
        let output = Command::new(executable).stdin(File::open(input).unwrap()).output().unwrap();
        let text = String::from_utf8(output.stdout).unwrap();
        assert!(output.status.success(), "{} with {options:?}", output.status);
        assert_eq!(text.lines().count(), self.calls.len());
        for ((method, arguments, expected), line) in self.calls.iter().zip(text.lines()) {
            let body: &Body = &bodies[numbers[method]];
            let kind = body.method.proto.result.kind;
            let outcome = match line.split_once(' ') {
                Some((integer, float)) => {
                    let bits = if matches!(kind, Kind::Float | Kind::Double) { float } else { integer };
                    Outcome::of(kind, u64::from_str_radix(bits, 16).unwrap() as i64)
                }
                None if line == "uncaught" => Outcome::Uncaught,
                None => Outcome::Overflow,
            };
            if outcome != *expected {
                let description = generator.describe(&mut body.clone(), options).unwrap();
                panic!("{arguments:x?} gave {outcome:x?}, not {expected:x?}\n{body}\n{description}");
            }
        }
    }
}

/// Gives the address of each method.
fn build(bodies: &[Body], codes: &[MachineCode], output: &std::path::Path) -> Vec<u32> {
    let (mut text, mut data, mut addresses) = (Vec::new(), Vec::new(), Vec::new());
    let (mut globals, mut runtime_calls) = (HashMap::new(), Vec::new());
    for (body, code) in bodies.iter().zip(codes) {
        text.resize(text.len().next_multiple_of(code.alignment as usize), 0xcc);
        let address = TEXT_ADDRESS + text.len() as u32;
        addresses.push(address);
        globals.insert(Global::Method(body.method), address);
        text.extend(&code.bytes);
        assert!(code.sites.is_sorted_by(|earlier, later| earlier.offset < later.offset));
        for site in &code.sites {
            assert!((site.offset as usize) < code.bytes.len());
            let handler = site.handlers.map_or(0, |list| address + code.handler_lists[list][0].1);
            let references = site.references.iter().map(|word| 1u32 << word).sum();
            data.extend(
                [address + site.offset, code.frame_size, handler, references].map(u32::to_le_bytes).concat(),
            );
        }
    }
    data.extend([0; 16]);
    for (code, address) in codes.iter().zip(&addresses) {
        for relocation in &code.relocations {
            let at = address - TEXT_ADDRESS + relocation.offset;
            if let Global::Runtime(name) = relocation.target {
                runtime_calls.push((at, name));
                continue;
            }
            let target = *globals.entry(relocation.target).or_insert_with(|| {
                data.extend([0; GLOBAL_SIZE]);
                DATA_ADDRESS + (data.len() - GLOBAL_SIZE) as u32
            });
            let target = target.wrapping_add_signed(relocation.addend);
            Target::X86_64.patch(&mut text, at as usize, relocation.kind, target);
        }
    }
    let executable =
        Executable { text: &text, data: &data, image_offset: 0, runtime_calls: &runtime_calls, symbols: &[] };
    link(Target::X86_64, &executable, &RUNTIME, output).unwrap_or_else(|error| panic!("{error}"));
    addresses
}
