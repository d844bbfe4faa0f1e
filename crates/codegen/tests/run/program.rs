//! Lays out, links and runs methods.

use std::collections::HashMap;
use std::fmt::Write;
use std::fs::{self, File};
use std::process::Command;
use std::sync::OnceLock;

use cortado_abi::{DATA_ADDRESS, TEXT_ADDRESS};
use cortado_codegen::{CodeGenerator, Cpu, Executable, Global, MachineCode, Options, Schedule, Target, link};
use cortado_ir::{Block, Body, Math};
use cortado_model::Kind;

/// Each class, string and static field gets this many zero bytes.
const GLOBAL_SIZE: usize = 64;

/// Each with its C compiler and its emulator.
const TARGETS: [(Target, &str, Option<&str>); 3] = [
    (Target::X86_64, "cc", None),
    (Target::Aarch64, "aarch64-linux-gnu-gcc", Some("qemu-aarch64")),
    (Target::Armv7, "arm-linux-gnueabihf-gcc", Some("qemu-arm")),
];

pub fn runtime(target: Target) -> &'static [u8] {
    static ARCHIVES: [OnceLock<Vec<u8>>; TARGETS.len()] = [const { OnceLock::new() }; TARGETS.len()];
    ARCHIVES[target as usize].get_or_init(|| {
        let (folder, cc) = (tempfile::tempdir().unwrap(), TARGETS[target as usize].1);
        fs::write(folder.path().join("runtime.c"), include_str!("runtime.c")).unwrap();
        for (tool, arguments) in [(cc, ["-O1", "-c", "runtime.c"]), ("ar", ["rcs", "runtime.a", "runtime.o"])]
        {
            let status = Command::new(tool).args(arguments).current_dir(&folder).status();
            assert!(status.unwrap_or_else(|_| panic!("these tests need `{tool}`")).success());
        }
        fs::read(folder.path().join("runtime.a")).unwrap()
    })
}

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
    /// It runs only where this is an instruction.
    pub needs: Option<Math>,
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

    /// In the text, `POLL` is that field's offset in the thread, and `CODE_ADDRESS x` gives what calls `x`.
    pub fn run(&self) {
        assert!(!self.calls.is_empty());
        for (target, ..) in TARGETS {
            let text = self.text.replace("POLL", &(5 * target.word_size()).to_string());
            let text =
                text.replace("CODE_ADDRESS", if target.code_address(0) == 0 { "copy" } else { "or 1," });
            let bodies = cortado_ir::parse(&text).unwrap_or_else(|error| panic!("{error}")).bodies;
            // This runtime handles no faults.
            let ordinary = Options { check: true, explicit_null_checks: true, ..Options::new(target) };
            let stressed = Options {
                few_registers: true,
                schedule: Schedule::Random(1),
                hardware_division: true,
                ..ordinary
            };
            let baseline = (target == Target::X86_64).then_some(Options { cpu: Cpu::Baseline, ..stressed });
            for options in [ordinary, stressed].iter().chain(&baseline) {
                if self.needs.is_none_or(|math| options.has_instruction(math)) {
                    self.run_with(&bodies, options);
                }
            }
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
        let addresses = build(options.target, bodies, &codes, &executable);
        let numbers: HashMap<_, _> =
            bodies.iter().map(|body| body.method.name.to_string()).zip(0..).collect();
        let mut lines = String::new();
        for (method, [a, b, c], _) in &self.calls {
            let code = options.target.code_address(addresses[numbers[method]]);
            let kinds = bodies[numbers[method]][Block::ENTRY]
                .params
                .iter()
                .map(|&param| bodies[numbers[method]][param].kind);
            let integers = kinds.filter(|kind| !matches!(kind, Kind::Float | Kind::Double)).enumerate();
            let longs: u32 = integers.map(|(index, kind)| u32::from(kind == Kind::Long) << index).sum();
            let _ = writeln!(lines, "{code:x} {longs:x} {a:x} {b:x} {c:x}");
        }
        fs::write(&input, lines).unwrap();
        let emulator = TARGETS[options.target as usize].2;
        let mut command = emulator.map_or_else(|| Command::new(&executable), Command::new);
        let output = command.args(emulator.map(|_| &executable)).stdin(File::open(input).unwrap()).output();
        let output = output.unwrap_or_else(|error| panic!("these tests need {emulator:?}: {error}"));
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
fn build(target: Target, bodies: &[Body], codes: &[MachineCode], output: &std::path::Path) -> Vec<u32> {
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
            let address = *globals.entry(relocation.target).or_insert_with(|| {
                data.extend([0; GLOBAL_SIZE]);
                DATA_ADDRESS + (data.len() - GLOBAL_SIZE) as u32
            });
            let address = address.wrapping_add_signed(relocation.addend);
            target.patch(&mut text, at as usize, relocation.kind, address);
        }
    }
    let executable = Executable {
        text: &text,
        data: &data,
        image_offset: 0,
        runtime_calls: &runtime_calls,
        symbols: None,
    };
    link(target, &executable, runtime(target), output).unwrap_or_else(|error| panic!("{error}"));
    addresses
}
