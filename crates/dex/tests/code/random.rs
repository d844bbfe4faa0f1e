//! Seeded programs with few variables and with hundreds. Each is run as it was generated and as it was compiled, and
//! must make the same calls. The symbolic checker replays every allocation too.

use std::fmt::Write;

use cortado_dex::Compiler;
use cortado_ir::{Cfg, RedundantParameters};

use crate::machine::{self, Calls, Outcome};
use crate::{compile_body, count, listing, parse};

const SEEDS: u64 = 1500;
const CONSTANTS: [i64; 12] = [0, 0, 1, 1, -1, 2, 7, 100, -300, 0x1_0000, 0x1234_5678, i64::MIN];

/// A linear congruential generator, of which the high bits are used.
struct Dice(u64);

impl Dice {
    fn roll(&mut self, sides: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % sides
    }
}

/// Every third variable is a long.
fn is_wide(variable: usize) -> bool {
    variable % 3 == 2
}

#[derive(Clone, Copy)]
enum Operand {
    Variable(usize),
    /// With whether it is a long.
    Constant(i64, bool),
}

impl Operand {
    fn is_wide(self) -> bool {
        match self {
            Self::Variable(variable) => is_wide(variable),
            Self::Constant(_, is_wide) => is_wide,
        }
    }
}

struct Statement {
    /// Of the IR, or `call`, or `assign`.
    operation: &'static str,
    result: usize,
    operands: Vec<Operand>,
}

enum End {
    Return(Operand),
    If(&'static str, [Operand; 2], [usize; 2]),
    /// Without cases it is a jump.
    Switch(usize, usize, Vec<(i64, usize)>),
}

struct Section {
    statements: Vec<Statement>,
    handler: Option<usize>,
    end: End,
}

struct Program {
    arguments: usize,
    variables: usize,
    sections: Vec<Section>,
}

impl Program {
    fn new(dice: &mut Dice) -> Self {
        let variables = 3 + if dice.roll(40) == 0 { 200 + dice.roll(60) } else { dice.roll(24) };
        let mut program = Self { arguments: dice.roll(variables.min(40)), variables, sections: Vec::new() };
        let length = 1 + dice.roll(12);
        for index in 0..length {
            let mut statements: Vec<_> = (0..dice.roll(8)).map(|_| program.statement(dice)).collect();
            let call = |result, operands| Statement { operation: "call", result, operands };
            if index == 0 {
                let ints = (program.arguments..variables).map(|it| call(it - it % 3 / 2, Vec::new()));
                let longs = (program.arguments..variables).filter(|&it| is_wide(it));
                let widen = |result| Statement {
                    operation: "to_long",
                    result,
                    operands: vec![Operand::Variable(result - 2)],
                };
                statements.splice(
                    ..0,
                    ints.filter(|_| dice.roll(60) == 0)
                        .collect::<Vec<_>>()
                        .into_iter()
                        .chain(longs.map(widen)),
                );
                let add = |result: usize| Statement {
                    operation: "add",
                    result,
                    operands: vec![Operand::Variable(0), Operand::Constant(result as i64, false)],
                };
                statements.splice(
                    ..0,
                    (program.arguments..variables).filter(|&it| !is_wide(it) && it % 4 != 0).map(add),
                );
            }
            // Every cycle passes a call, and every variable reaches one.
            let is_last = index + 1 == length;
            let all: Vec<_> = (0..variables).map(Operand::Variable).collect();
            statements
                .extend(all.chunks(1 + dice.roll(30)).filter(|_| is_last).map(|some| call(0, some.to_vec())));
            let may_loop = statements.first().is_some_and(|first| first.operation == "call");
            let target = |dice: &mut Dice| {
                if may_loop && dice.roll(3) == 0 {
                    dice.roll(length)
                } else {
                    index + 1 + dice.roll(3.min(length - index - 1))
                }
            };
            let end =
                if is_last { End::Return(program.operand(dice, false)) } else { program.end(dice, target) };
            let handler = (!is_last && dice.roll(3) > 0).then(|| target(dice));
            program.sections.push(Section { statements, handler, end });
        }
        program
    }

    fn variable(&self, dice: &mut Dice, wide: bool) -> usize {
        std::iter::repeat_with(|| dice.roll(self.variables))
            .find(|&it| is_wide(it) == wide)
            .expect("it never ends")
    }

    fn operand(&self, dice: &mut Dice, wide: bool) -> Operand {
        match CONSTANTS.get(dice.roll(3 * CONSTANTS.len())) {
            Some(&value) => Operand::Constant(if wide { value } else { (value as i32).into() }, wide),
            None => Operand::Variable(self.variable(dice, wide)),
        }
    }

    fn statement(&self, dice: &mut Dice) -> Statement {
        let operations = [
            "call", "call", "assign", "assign", "add", "sub", "mul", "div", "xor", "and", "shl", "negate",
            "to",
        ];
        let (operation, wide) = (operations[dice.roll(operations.len())], dice.roll(3) == 0);
        let (operation, kinds) = match operation {
            "call" => (operation, (0..dice.roll(9)).map(|_| dice.roll(3) == 0).collect()),
            "assign" | "negate" => (operation, vec![wide]),
            "to" => (if wide { "to_long" } else { "to_int" }, vec![!wide]),
            _ => (operation, vec![wide, wide && operation != "shl"]),
        };
        let operands = kinds.into_iter().map(|wide| self.operand(dice, wide)).collect();
        Statement { operation, result: self.variable(dice, wide && operation != "call"), operands }
    }

    fn end(&self, dice: &mut Dice, target: impl Fn(&mut Dice) -> usize) -> End {
        let cases = match dice.roll(10) {
            0 => return End::Return(self.operand(dice, false)),
            1..=5 => {
                let condition = ["eq", "ne", "lt", "ge", "gt", "le"][dice.roll(6)];
                return End::If(
                    condition,
                    [(); 2].map(|()| self.operand(dice, false)),
                    [(); 2].map(|()| target(dice)),
                );
            }
            6 => dice.roll(20),
            _ => 0,
        };
        let (mut key, mut case) = (-7, target(dice));
        let mut next = |_| {
            key += [1, 1, 1, 1, 2, 3, 1000][dice.roll(7)];
            case = if dice.roll(2) == 0 { target(dice) } else { case };
            (key, case)
        };
        let cases = (0..cases).map(&mut next).collect();
        End::Switch(self.variable(dice, false), target(dice), cases)
    }

    fn run(&self, mut values: Vec<i64>, calls: &mut Calls) -> Outcome {
        values.resize(self.variables, 0);
        let get = |values: &[i64], operand: Operand| match operand {
            Operand::Variable(variable) => values[variable],
            Operand::Constant(value, _) => value,
        };
        let mut section = &self.sections[0];
        'sections: loop {
            for Statement { operation, result, operands } in &section.statements {
                let [a, b] = [0, 1].map(|index| operands.get(index).map_or(0, |&it| get(&values, it)));
                let value = match *operation {
                    "call" => calls.call(
                        operands.iter().flat_map(|&it| words(get(&values, it), it.is_wide())).collect(),
                    ),
                    "assign" | "to_long" | "to_int" => machine::apply("add", is_wide(*result), a, 0),
                    _ => machine::apply(&operation[..3], is_wide(*result), a, b),
                };
                match (value, section.handler) {
                    (None, None) => return Outcome::Threw,
                    _ if calls.are_enough() => return Outcome::Stopped,
                    (Some(value), _) => values[*result] = value,
                    (None, Some(handler)) => {
                        section = &self.sections[handler];
                        continue 'sections;
                    }
                }
            }
            section = &self.sections[match section.end {
                End::Return(operand) => return Outcome::Returned(get(&values, operand)),
                End::If(condition, [a, b], targets) => {
                    targets[usize::from(!machine::holds(condition, get(&values, a), get(&values, b)))]
                }
                End::Switch(key, default, ref cases) => {
                    cases.iter().find(|case| case.0 == values[key]).map_or(default, |case| case.1)
                }
            }];
        }
    }

    /// Every block takes all variables as parameters.
    fn text(&self) -> String {
        let descriptor: String = (0..self.arguments).map(|it| letter(is_wide(it))).collect();
        let argument = |it| {
            if it < self.arguments { format!("a{it}") } else { spell(Operand::Constant(0, is_wide(it)), &[]) }
        };
        let initial: Vec<_> = (0..self.variables).map(argument).collect();
        let mut text =
            format!("static T.f({descriptor})I {{|entry({}):|", initial[..self.arguments].join(", "));
        write!(text, "goto s0({})|", initial.join(", ")).unwrap();
        (0..self.sections.len()).for_each(|index| self.write_section(index, &mut text));
        text + "}"
    }

    fn write_section(&self, index: usize, text: &mut String) {
        let names =
            |prefix: &str| (0..self.variables).map(|it| format!("{prefix}{index}_{it}")).collect::<Vec<_>>();
        let params = |prefix: &str| {
            let typed = names(prefix)
                .into_iter()
                .enumerate()
                .map(|(it, name)| name + if is_wide(it) { ": long" } else { ": int" });
            typed.collect::<Vec<_>>().join(", ")
        };
        let (Section { statements, handler, end }, mut now) = (&self.sections[index], names("p"));
        write!(text, "s{index}({}):|", params("p")).unwrap();
        for (step, Statement { operation, result, operands }) in statements.iter().enumerate() {
            let mut name = operands.iter().map(|&it| spell(it, &now)).collect::<Vec<_>>().join(", ");
            if *operation != "assign" {
                let descriptor: String = operands.iter().map(|it| letter(it.is_wide())).collect();
                let call = format!("invoke_static T.g({descriptor})I");
                write!(
                    text,
                    "x{index}_{step} = {} {name}|",
                    if *operation == "call" { &call } else { *operation }
                )
                .unwrap();
                name = format!("x{index}_{step}");
            }
            if let (Some(handler), "call" | "div") = (handler, *operation) {
                write!(text, "try n{name} catch all h{handler}({})|n{name}:|", now.join(", ")).unwrap();
            }
            now[*result] = name;
        }
        let edge = |target: usize| format!("s{target}({})", now.join(", "));
        *text += &match end {
            End::Return(operand) => format!("return {}", spell(*operand, &now)),
            End::If(condition, [a, b], [yes, no]) => {
                format!(
                    "if {condition} {}, {} then {} else {}",
                    spell(*a, &now),
                    spell(*b, &now),
                    edge(*yes),
                    edge(*no)
                )
            }
            End::Switch(_, target, cases) if cases.is_empty() => format!("goto {}", edge(*target)),
            End::Switch(key, default, cases) => {
                let start = format!("switch {} default {}", now[*key], edge(*default));
                cases.iter().fold(start, |text, (key, target)| format!("{text} case {key} {}", edge(*target)))
            }
        };
        write!(text, "|h{index}(e{index}: ref, {}):|goto s{index}({})|", params("q"), names("q").join(", "))
            .unwrap();
    }
}

fn letter(is_wide: bool) -> char {
    if is_wide { 'J' } else { 'I' }
}

fn spell(operand: Operand, names: &[String]) -> String {
    match operand {
        Operand::Variable(variable) => names[variable].clone(),
        Operand::Constant(value, is_wide) => format!("{value}{}", if is_wide { "L" } else { "" }),
    }
}

fn words(value: i64, is_wide: bool) -> impl Iterator<Item = u32> {
    [value as u32, (value >> 32) as u32].into_iter().take(1 + usize::from(is_wide))
}

#[test]
fn compiled_programs_make_the_same_calls() {
    let (mut compiler, mut frames, mut ranges) = (Compiler::default(), [0; 3], 0);
    for seed in 0..SEEDS {
        let dice = &mut Dice(seed);
        let program = Program::new(dice);
        let mut module = parse(&program.text());
        let body = &mut module.bodies[0];
        let cfg = Cfg::of(body);
        body.remove_unreachable(&cfg);
        RedundantParameters::default().remove(body, &cfg);
        body.sweep();
        let code =
            compile_body(&mut compiler, body, &module.classes, ([21, 30][dice.roll(2)], dice.roll(8) == 0));
        frames[usize::from(code.registers > 16) + usize::from(code.registers > 256)] += 1;
        ranges += count(&code, "invoke-static/range");
        for _ in 0..6 {
            let values: Vec<i64> = (0..program.arguments).map(|_| dice.roll(12) as i64 - 4).collect();
            let arguments: Vec<u32> =
                values.iter().enumerate().flat_map(|(it, &value)| words(value, is_wide(it))).collect();
            let (mut expected, mut actual) = (Calls::default(), Calls::default());
            let outcomes = (program.run(values, &mut expected), machine::run(&code, &arguments, &mut actual));
            assert!(
                outcomes.0 == outcomes.1 && expected == actual,
                "seed {seed}: {outcomes:?}\n{expected:?}\n{actual:?}\n{}\n{}",
                listing(&code),
                program.text()
            );
        }
    }
    assert!(frames[0] > 100 && frames[1] > 100 && frames[2] > 10 && ranges > 1000, "{frames:?}, {ranges}");
}
