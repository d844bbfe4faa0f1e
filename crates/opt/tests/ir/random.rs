//! Generates bodies from seeds, and compares each with what the pipelines make of it.
//!
//! A body is written as text. Every block takes all variables as parameters, so any graph is valid, irreducible
//! ones included. Few variables, fields and constants make repeats, and so rewrites, likely.

use std::collections::HashSet;
use std::fmt::Write;

use cortado_ir::{Body, Cfg, RedundantParameters};
use cortado_opt::{Optimizer, Pipeline, rewrite_names};
use libtest_mimic::Failed;

use crate::trial::{self, Plan};

const DEFAULT_SEEDS: u64 = 100;

/// Each variable's letter in a template, its type, and constants of that type.
const VARIABLES: [(char, &str, &[&str]); 10] = [
    ('I', "int", INTS),
    ('I', "int", INTS),
    ('I', "int", INTS),
    ('L', "long", &["0L", "1L", "-1L", "4294967296L"]),
    ('D', "double", &["0.0d", "-0.0d", "1.0d", "NaNd"]),
    ('T', "T", &["null"]),
    ('T', "T", &[]),
    ('O', "java/lang/Object", &["null", "\"s\""]),
    ('A', "[I", &[]),
    ('B', "[B", &[]),
];
const INTS: &[&str] = &["0", "0", "1", "1", "-1", "2", "31", "255", "-2147483648", "2147483647"];

/// `X=` assigns a variable, `$X` reads a variable or a constant, `%X` only a variable, and `$?` is a condition.
/// `|` parts steps, and `!` starts one with no result. `1=` and `$1` name a step's result; `$0` is the latest.
const TEMPLATES: &[&str] = &[
    "I=add $I, $I",
    "I=add %I, 1",
    "I=sub $I, $I",
    "I=mul $I, $I",
    "I=div $I, $I",
    "I=rem $I, $I",
    "I=and $I, $I",
    "I=or $I, $I",
    "I=xor $I, $I",
    "I=shl $I, $I",
    "I=shr $I, $I",
    "I=ushr $I, $I",
    "I=negate $I",
    "I=to_byte $I",
    "I=to_char $I",
    "I=to_int $L",
    "I=to_int $D",
    "L=to_long $I",
    "L=add $L, $L",
    "L=div $L, $L",
    "L=shl $L, $I",
    "D=to_double $I",
    "D=add $D, $D",
    "D=div $D, $D",
    "I=compare $L, $L",
    "I=compare_nan_greater $D, $D",
    "I=test $? $I, $I",
    "1=test $? %I, %I|I=select $1, %I, %I",
    "1=test $? $I, $I|2=test $? $I, $I|I=and $1, $2",
    "I=invoke_static java/lang/Math.min(II)I $I, $I",
    "I=get_field T.i:I %T",
    "I=get_field T.i:I %T",
    "I=get_field T.j:I %T",
    "I=get_field T.z:Z %T",
    "I=get_field T.b:B %T",
    "I=get_field T.v:I %T",
    "T=get_field T.t:LT; %T",
    "1=get_field T.t:LT; %T|I=get_field T.i:I $1",
    "O=get_field T.o:Ljava/lang/Object; %T",
    "!put_field T.i:I %T, $I",
    "!put_field T.i:I %T, $I",
    "!put_field T.j:I %T, $I",
    "!put_field T.z:Z %T, $I",
    "!put_field T.b:B %T, $I",
    "!put_field T.t:LT; %T, $T",
    "!put_field T.o:Ljava/lang/Object; %T, $T",
    "I=get_static T.si:I",
    "I=get_static Other.si:I",
    "I=get_static Other.SF:I",
    "!put_static T.si:I $I",
    "!put_static Other.si:I $I",
    "I=array_length %A",
    "I=array_load int %A, 0",
    "I=array_load int %A, $I",
    "I=array_load byte %B, 0",
    "!array_store int %A, 0, $I",
    "!array_store int %A, $I, $I",
    "!array_store byte %B, 0, $I",
    "1=and $I, 3|A=new_array [I $1",
    "T=new Sub|!invoke_special Sub.<init>()V $0",
    "T=check_cast T $O",
    "T=check_cast Sub %T",
    "O=check_cast I %T",
    "I=instance_of T $O",
    "I=instance_of Sub $T",
    "I=instance_of Gone $O",
    "!null_check %T",
    "!forget %O",
    "!invoke_static Other.use(I)V $I",
    "I=invoke_static Other.test()Z",
    "I=invoke_static T.read(LT;)I %T",
];

#[derive(Clone)]
struct Random(u64);

impl Random {
    /// SplitMix64.
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ mixed >> 31) % bound as u64) as usize
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }
}

struct Generator {
    random: Random,
    text: String,
    names: usize,
    /// The value of each variable, and last of the fuel that every jump backwards spends.
    current: Vec<String>,
    block_count: usize,
    /// This body's share of the templates.
    templates: Vec<&'static str>,
    /// Whether edges mostly set the first variable to 0 or 1 and branches mostly test it, as in inlined code.
    uses_flag: bool,
}

impl Generator {
    fn fresh(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    fn line(&mut self, line: impl std::fmt::Display) {
        writeln!(self.text, "{line}").expect("a string takes any text");
    }

    fn variable(&mut self, letter: char) -> usize {
        let indices: Vec<_> = (0..VARIABLES.len()).filter(|&index| VARIABLES[index].0 == letter).collect();
        self.random.pick(&indices)
    }

    fn expand(&mut self, template: &str, steps: &[String; 3]) -> String {
        let (mut text, mut letters) = (String::new(), template.chars());
        while let Some(mark) = letters.next() {
            match (mark, if matches!(mark, '$' | '%') { letters.next() } else { None }) {
                (_, None) => text.push(mark),
                (_, Some('?')) => text += self.random.pick(&["eq", "ne", "lt", "ge", "gt", "le"]),
                (_, Some(step @ '0'..='2')) => text += &steps[step as usize - '0' as usize],
                (_, Some(letter)) => {
                    let index = self.variable(letter);
                    let is_constant =
                        mark == '$' && !VARIABLES[index].2.is_empty() && self.random.below(3) == 0;
                    text +=
                        if is_constant { self.random.pick(VARIABLES[index].2) } else { &self.current[index] };
                }
            }
        }
        text
    }

    /// Writes a template's steps, and returns the last result.
    fn statement(&mut self, template: &str, is_guarded: bool) -> String {
        let (mut steps, mut assignment) = (<[String; 3]>::default(), None);
        for step in template.split('|') {
            let (target, operation) = step.split_once('=').unwrap_or(("", &step[1..]));
            let (operation, line) = (self.expand(operation, &steps), 1 + self.random.below(2));
            if let Some(letter) = target.chars().next() {
                steps[0] = self.fresh("v");
                self.line(format_args!("  {} = {operation} @{line}", steps[0]));
                match letter.to_digit(10) {
                    Some(step) => steps[step as usize] = steps[0].clone(),
                    None => assignment = Some((self.variable(letter), steps[0].clone())),
                }
            } else {
                self.line(format_args!("  {operation} @{line}"));
            }
            if is_guarded && !operation.starts_with("forget") {
                let (next, arguments) = (self.fresh("n"), self.current.join(", "));
                self.line(format_args!("  try {next} catch all handler({arguments})\n{next}:"));
            }
        }
        if let Some((variable, value)) = assignment {
            self.current[variable] = value;
        }
        steps[0].clone()
    }

    fn header(&mut self, label: &str, exception: &str) {
        self.current = (0..=VARIABLES.len()).map(|_| self.fresh("p")).collect();
        let types = VARIABLES.iter().map(|variable| variable.1).chain(["int"]);
        let params: Vec<_> =
            self.current.iter().zip(types).map(|(name, ty)| format!("{name}: {ty}")).collect();
        self.line(format_args!("{label}({exception}{}):", params.join(", ")));
    }

    fn edge(&mut self, target: usize) -> String {
        let mut arguments = self.current.clone();
        let index = self.random.below(2 * VARIABLES.len());
        if let Some(variable) = VARIABLES.get(index).filter(|variable| !variable.2.is_empty()) {
            arguments[index] = self.random.pick(variable.2).into();
        }
        if self.uses_flag && self.random.below(4) > 0 {
            arguments[0] = self.random.pick(&["0", "1"]).into();
        }
        format!("b{target}({})", arguments.join(", "))
    }

    fn forward(&mut self, from: usize) -> String {
        let target = (from + 1 + self.random.below(3)).min(self.block_count);
        self.edge(target)
    }

    fn terminator(&mut self, block: usize) {
        let [a, b, c] = [(); 3].map(|()| self.forward(block));
        let template = match self.random.below(14) {
            0..3 => format!("goto {a}"),
            3..6 | 10 if self.uses_flag => format!("if ne {}, 0 then {a} else {b}", self.current[0]),
            11 if self.uses_flag => {
                format!("if eq {}, 0 then {a} else {b}", self.statement("1=get_field T.z:Z %T", false))
            }
            3..7 => format!("if $? %I, $I then {a} else {b}"),
            7 => format!("if eq %T, $T then {a} else {b}"),
            8 => format!("if ne %O, null then {a} else {b}"),
            9 => format!("switch %I default {a} case 0 {b} case 1 {c} case 2 {a}"),
            10 | 11 => {
                let tests = [
                    "1=compare $L, $L",
                    "1=compare $D, $D",
                    "1=compare_nan_greater $D, $D",
                    "1=instance_of T %O",
                ];
                let test = self.random.pick(&tests);
                format!("if $? {}, 0 then {a} else {b}", self.statement(test, false))
            }
            _ => {
                let (fuel, target) = (self.fresh("f"), self.random.below(block + 1));
                let old = std::mem::replace(&mut self.current[VARIABLES.len()], fuel.clone());
                self.line(format_args!("  {fuel} = sub {old}, 1"));
                format!("if gt {fuel}, 0 then {} else {a}", self.edge(target))
            }
        };
        let terminator = self.expand(&template, &Default::default());
        self.line(format_args!("  {terminator}"));
    }

    fn body(mut self) -> String {
        self.line("method static T.random(IIIJDLT;LT;Ljava/lang/Object;[I[B)I {");
        self.line("entry(a, b, c, l, d, t, u, o, s, y):\n  goto b0(a, b, c, l, d, t, u, o, s, y, 4)");
        let mut previous = self.random.clone();
        for block in 0..self.block_count {
            self.header(&format!("b{block}"), "");
            // Now and then a block repeats the one before, so that there are tails to share.
            let (repeats, resumed) =
                (self.random.below(5) == 0, Random(self.random.below(usize::MAX) as u64));
            if repeats {
                self.random = previous.clone();
            }
            previous = self.random.clone();
            let is_guarded = self.random.below(4) == 0;
            for _ in 0..self.random.pick(&[0, 0, 1, 2, 4, 7]) {
                let template = self.random.pick(&self.templates);
                self.statement(template, is_guarded);
            }
            self.random = resumed;
            self.terminator(block);
        }
        self.header("handler", "e: java/lang/Throwable, ");
        let edge = self.edge(self.block_count);
        self.line(format_args!("  goto {edge}"));
        self.header(&format!("b{}", self.block_count), "");
        if self.random.below(3) > 0 {
            self.statement(
                "!invoke_static Other.use(IIJDLT;Ljava/lang/Object;)V %I, %I, %L, %D, %T, %O",
                false,
            );
        }
        let result = self.expand("%I", &Default::default());
        self.line(format_args!("  return {result}\n}}"));
        self.text
    }
}

/// Leaves the body as a front end would.
fn tidy(body: &mut Body) {
    body.prune_catch_edges();
    let cfg = Cfg::of(body);
    body.remove_unreachable(&cfg);
    RedundantParameters::default().remove(body, &cfg);
}

/// `CORTADO_SEEDS` sets how many bodies to try.
pub fn test() -> Result<(), Failed> {
    let seeds = std::env::var("CORTADO_SEEDS").map_or(Ok(DEFAULT_SEEDS), |count| count.parse())?;
    let (mut optimizer, mut fired) = (Optimizer::default(), HashSet::new());
    for seed in 0..seeds {
        let mut random = Random(seed);
        let (block_count, template_count) = (1 + random.below(12), random.pick(&[3, 6, 12, 40]));
        let uses_flag = seed % 2 == 1;
        // Without assignments, blocks that repeat have the same operands.
        let suits = |template: &&str| !uses_flag || template.starts_with('!');
        let templates =
            std::iter::repeat_with(|| random.pick(TEMPLATES)).filter(suits).take(template_count).collect();
        let (text, current) = Default::default();
        let generator = Generator { random, text, names: 0, current, block_count, templates, uses_flag };
        let (program, mut bodies) = trial::parse(&generator.body())?;
        tidy(&mut bodies[0]);
        for pipeline in [Pipeline::Size, Pipeline::Speed, Pipeline::Debug] {
            let result =
                Plan { program: &program, pipeline, passes: &[] }.stress(&mut optimizer, &bodies[0], 13);
            let outcome = result.map_err(|failed| {
                format!("seed {seed}, {pipeline:?}: {}", failed.message().unwrap_or_default())
            })?;
            fired.extend(outcome.counters.iter().map(|&(name, _)| name));
        }
    }
    let idle: Vec<_> = rewrite_names().iter().filter(|name| !fired.contains(*name)).collect();
    assert!(seeds < DEFAULT_SEEDS || 4 * idle.len() < rewrite_names().len(), "no body needed {idle:?}");
    Ok(())
}
