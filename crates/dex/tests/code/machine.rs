//! Runs the instructions that random programs have: integer arithmetic, branches and static calls.

use cortado_dexfile::{Code, Instruction, Opcode, Reference};

/// The only callee: it sees the words of its arguments, and returns their hash or throws.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Calls(pub Vec<Vec<u32>>);

impl Calls {
    pub fn call(&mut self, words: Vec<u32>) -> Option<i64> {
        let hash =
            words.iter().fold(self.0.len() as u32, |hash, word| (hash ^ word).wrapping_mul(0x0100_0193) >> 1);
        self.0.push(words);
        (hash % 5 != 0).then_some(i64::from(hash % 23) - 6)
    }

    pub fn are_enough(&self) -> bool {
        self.0.len() >= 200
    }
}

#[derive(Debug, PartialEq, Eq)]
pub enum Outcome {
    Returned(i64),
    Threw,
    Stopped,
}

/// Ints are held with their signs extended. `None` if it throws.
pub fn apply(name: &str, is_wide: bool, a: i64, b: i64) -> Option<i64> {
    let distance = b & if is_wide { 63 } else { 31 };
    let result = match name {
        "add" => a.wrapping_add(b),
        "sub" => a.wrapping_sub(b),
        "rsub" => b.wrapping_sub(a),
        "mul" => a.wrapping_mul(b),
        "div" if b == 0 => return None,
        "div" => a.wrapping_div(b),
        "xor" => a ^ b,
        "and" => a & b,
        "shl" => a << distance,
        "not" => !a,
        "neg" => a.wrapping_neg(),
        _ => panic!("no operation is called {name}"),
    };
    Some(if is_wide { result } else { (result as i32).into() })
}

pub fn holds(condition: &str, a: i64, b: i64) -> bool {
    let conditions =
        [("eq", a == b), ("ne", a != b), ("lt", a < b), ("ge", a >= b), ("gt", a > b), ("le", a <= b)];
    conditions.iter().find(|it| condition.starts_with(it.0)).expect("a condition").1
}

pub fn run(code: &Code, arguments: &[u32], calls: &mut Calls) -> Outcome {
    let mut registers = vec![0xdead_beef; usize::from(code.registers - code.ins)];
    registers.extend(arguments);
    let (mut address, mut result) = (0, 0);
    while !calls.are_enough() {
        let instruction = Instruction::at(&code.units, address).expect("an instruction");
        let (name, widths) = (instruction.opcode.name(), instruction.opcode.operand_widths());
        let word = |register: u16| registers[usize::from(register)];
        let [a, b, c] = [0, 1, 2].map(|index| match (instruction.registers()[index], widths[index]) {
            (_, 0) => instruction.literal(),
            (register, 1) => (word(register) as i32).into(),
            (register, _) => i64::from(word(register)) | i64::from(word(register + 1)) << 32,
        });
        let mut next = instruction.end();
        let written = match name.split_once('-').unwrap_or((name, "")) {
            ("return", _) | ("return-wide", _) => return Outcome::Returned(a),
            ("if", _) | ("packed" | "sparse", _) | ("nop", _) | ("goto" | "goto/16" | "goto/32", _) => {
                address = jump(code, instruction, a, b).unwrap_or(next);
                continue;
            }
            // A workaround for the oldest devices, whose result is not used.
            ("invoke", _) if code.references.iter().any(|it| it.0 == address && is_signum(it.1)) => Some(0),
            ("invoke", _) => {
                calls.call(instruction.arguments().map(word).collect()).inspect(|&value| result = value)
            }
            ("move", "result") => Some(result),
            _ if name.starts_with("move") || name.starts_with("const") || name.contains("-to-") => Some(b),
            (operation, _) if name.ends_with("2addr") => apply(operation, widths[0] == 2, a, b),
            (operation, _) => apply(operation, widths[0] == 2, b, c),
        };
        match written {
            Some(value) => (0..widths[0]).for_each(|half| {
                registers[usize::from(instruction.registers()[0] + u16::from(half))] =
                    (value >> (32 * half)) as u32;
            }),
            None => {
                let Some(range) = code.tries.iter().find(|it| (it.start..it.end).contains(&address)) else {
                    return Outcome::Threw;
                };
                next = code.handlers[range.handler as usize].catch_all.expect("handlers catch all");
            }
        }
        address = next;
    }
    Outcome::Stopped
}

fn is_signum(reference: Reference) -> bool {
    matches!(reference, Reference::Method(method) if method.name.bytes() == b"signum")
}

fn jump(code: &Code, instruction: Instruction, a: i64, b: i64) -> Option<u32> {
    if matches!(instruction.opcode, Opcode::PackedSwitch | Opcode::SparseSwitch) {
        let mut cases = instruction.table(&code.units).expect("a payload").cases(instruction.address);
        return cases.find(|case| i64::from(case.0) == a).map(|case| case.1);
    }
    let condition = instruction.opcode.name().strip_prefix("if-");
    instruction.target().filter(|_| condition.is_none_or(|condition| holds(condition, a, b)))
}
