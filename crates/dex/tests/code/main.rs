//! Compiles methods that are written as IR, and reads or runs their instructions.

mod debug_info;
mod defects;
mod machine;
mod random;
mod registers;
mod selection;
mod tries;

use std::fmt::Write;

use cortado_dex::{Compiler, Request};
use cortado_dexfile::{Api, Code, Format, Instruction, instructions};
use cortado_ir::{Body, Position};
use cortado_model::{ClassInfo, bail};

const CLASSES: &str = "class public T { i:I, j:J, o:Ljava/lang/Object; }\nclass public A\nclass public B";

fn compile_body(
    compiler: &mut Compiler,
    body: &mut Body,
    classes: &Vec<ClassInfo>,
    (api, is_debug): (u32, bool),
) -> Code {
    let mut request = Request {
        api: Api(api),
        is_debug,
        check: true,
        classes,
        declared_method: &|_, _, _| None,
        lines: &mut |body: &Body, position: Position| body.positions[position].line,
        bootstraps: &|_| bail!("no call site is linked"),
    };
    compiler.code(body, &mut request).expect("it compiles")
}

/// In `method`, a bar ends a line.
fn parse(method: &str) -> cortado_ir::Module {
    cortado_ir::parse(&format!("{CLASSES}\nmethod {}", method.replace('|', "\n"))).expect("valid IR")
}

fn compile_for(api: u32, is_debug: bool, method: &str) -> Code {
    let mut module = parse(method);
    compile_body(&mut Compiler::default(), &mut module.bodies[0], &module.classes, (api, is_debug))
}

/// For a level without defects of registers.
fn compile(method: &str) -> Code {
    compile_for(30, false, method)
}

fn decode(code: &Code) -> impl Iterator<Item = Instruction<'_>> {
    instructions(&code.units)
        .map(|instruction| instruction.expect("valid code"))
        .filter(|it| it.payload().is_none())
}

fn opcodes(code: &Code) -> Vec<&'static str> {
    decode(code).map(|instruction| instruction.opcode.name()).collect()
}

fn count(code: &Code, prefix: &str) -> usize {
    opcodes(code).iter().filter(|name| name.starts_with(prefix)).count()
}

/// The first instruction with this opcode.
fn find<'c>(code: &'c Code, name: &str) -> Instruction<'c> {
    decode(code)
        .find(|it| it.opcode.name() == name)
        .unwrap_or_else(|| panic!("no {name} in {}", listing(code)))
}

/// Opcodes with their registers and literals.
fn listing(code: &Code) -> String {
    let line = |instruction: Instruction| {
        let mut line = instruction.opcode.name().to_owned();
        let named = instruction.registers().into_iter().zip(instruction.opcode.operand_widths());
        for register in named.filter(|it| it.1 > 0).map(|it| it.0).chain(instruction.arguments()) {
            write!(line, " v{register}").unwrap();
        }
        use Format::*;
        if matches!(instruction.opcode.format(), F11n | F21s | F21h | F22b | F22s | F31i | F51l) {
            write!(line, " {}", instruction.literal()).unwrap();
        }
        line
    };
    decode(code).map(line).collect::<Vec<_>>().join("; ")
}

/// `text` for each number below `count`, with that in place of `#`.
fn repeat(count: usize, text: &str) -> String {
    (0..count).map(|index| text.replace('#', &index.to_string())).collect()
}
