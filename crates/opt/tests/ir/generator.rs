//! Writes a body from a seed, as text. Every block takes all variables as parameters, so any graph is valid,
//! irreducible ones included. Few variables, fields and constants make repeats, and so rewrites, likely.

use std::fmt::Write;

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
pub const TEMPLATES: &[&str] = &[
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
    "1=check_cast T %O|I=get_field T.i:I $1",
    "I=instance_of T $O",
    "I=instance_of Sub $T",
    "I=instance_of Gone $O",
    "!null_check %T",
    "!forget %O",
    "!invoke_static Other.use(I)V $I",
    "I=invoke_static Other.test()Z",
    "I=invoke_static T.read(LT;)I %T",
];

/// The variable that counted loops step.
const COUNTER: usize = 2;

type Choices = &'static [&'static str];

/// The starts, bounds, conditions and steps of loops that count up, and of those that count down.
const LOOP_FORMS: &[(Choices, Choices, Choices, Choices)] = &[
    (
        &["1=add 0, 0", "1=add 0, 0", "1=add 0, 1", "1=add 0, -1", "1=and %I, 3", "1=add 0, 2147483645"],
        &[
            "1=array_length %A",
            "1=array_length %A",
            "1=array_length %A|2=sub $1, 1",
            "1=array_length %A|2=add $1, 1",
            "1=array_length %A|2=invoke_static java/lang/Math.min(II)I $1, %I",
            "1=get_field T.j:I %T|2=and $1, 7",
            "1=add 0, 2147483647",
        ],
        &["lt", "lt", "lt", "le"],
        &["1", "1", "1", "2", "1073741824"],
    ),
    (
        &[
            "1=array_length %A",
            "1=array_length %A|2=sub $1, 1",
            "1=array_length %A|2=sub $1, 1",
            "1=add 1, -2147483648",
        ],
        &["1=add 0, 0", "1=add 0, 0", "1=add 0, -1", "1=add 0, -2147483648"],
        &["ge", "gt"],
        &["-1", "-1", "-2"],
    ),
];

/// As [`TEMPLATES`], with `#` for the counter.
const LOOP_TEMPLATES: &[&str] = &[
    "I=array_load int %A, #",
    "I=array_load int %A, #",
    "!array_store int %A, #, $I",
    "!array_store byte %B, #, #",
    "1=add #, 1|I=array_load int %A, $1",
    "1=sub #, 1|I=array_load int %A, $1",
    "1=div #, $I|I=array_load int %A, $1",
    "1=and #, 3|2=mul $1, $I|2=shr $2, 31|I=add %I, $2",
    "1=and #, 3|2=shl $1, $I|2=test $? $2, $I|I=add %I, $2",
    "1=shr #, 1|I=array_load int %A, $1",
    "1=array_length %A|2=sub $1, 1|2=sub $2, #|I=array_load int %A, $2",
    "1=array_length %A|2=sub $1, #|I=array_load int %A, $2",
    "1=array_length %A|2=sub $1, 1|2=and #, $2|I=array_load int %A, $2",
    "1=array_length %A|2=rem #, $1|I=array_load int %A, $2",
    "1=array_length %A|2=test $? #, $1|!put_field T.i:I %T, $2",
    "1=test $? #, 0|I=add %I, $1",
    "1=test $? #, %I|I=add %I, $1",
    "1=get_field T.a:[I %T|I=array_load int $1, #",
    "1=get_field T.i:I %T|I=add $1, %I",
    "1=check_cast T %O|I=get_field T.i:I $1",
    "1=get_static Other.si:I|I=add $1, #",
    "I=array_load int %A, 0",
    "I=div 100, %I",
];

/// Objects with no constructor, as inlining leaves them. `local` is made at the entry.
pub const OBJECT_TEMPLATES: &[&str] = &[
    "I=get_field T.i:I local",
    "I=get_field T.b:B local",
    "I=get_field T.z:Z local",
    "T=get_field T.t:LT; local",
    "!put_field T.i:I local, $I",
    "!put_field T.b:B local, $I",
    "!put_field T.z:Z local, $I",
    "!put_field T.t:LT; local, $T",
    "1=get_field T.i:I local|2=add $1, $I|!put_field T.i:I local, $2",
    "1=new Sub|!put_field T.i:I $1, $I|I=get_field Sub.i:I $1",
    "1=new T|!put_field T.i:I $1, $I|!put_field T.t:LT; local, $1",
    "I=div $I, $I",
    "!invoke_static Other.use(I)V $I",
];

/// For bodies whose objects are all made in them, and pass through merges.
pub const WEB_TEMPLATES: &[&str] = &[
    "T=new Sub",
    "1=new Sub|!put_field T.i:I $1, $I|T=check_cast T $1",
    "1=get_field T.i:I %T|2=new Sub|!put_field T.i:I $2, $1|T=check_cast T $2",
    "T=check_cast T %T",
    "I=get_field T.i:I %T",
    "I=get_field T.i:I %T",
    "I=get_field T.b:B %T",
    "!put_field T.i:I %T, $I",
    "!put_field T.b:B %T, $I",
    "I=instance_of Sub %T",
    "I=test eq %T, $T",
    "I=test eq %T, %O",
    "!invoke_static Other.use(LT;)V %T",
    "!put_field T.t:LT; t, %T",
    "I=div $I, $I",
];

/// With `O` for every reference.
pub const LOWERED_TEMPLATES: &[&str] = &[
    "!trap $? T.fail()V $I, $I",
    "!trap unsigned $? T.fail()V $I, $I",
    "!trap unsigned ge T.fail()V %I, %I",
    "!trap $? T.fail()V $L, $L",
    "!trap unsigned $? T.fail()V $L, $L",
    "!trap eq T.fail()V %O, null",
    "!call_if $? T.rare()V $I, $I",
    "!call_if unsigned $? T.rare()V $I, $I",
    "!call T.use(I)V $I",
    "!store(int object element 12) %O, $I, $I",
    "!store(int object 8) %O, $I",
    "1=and $I, 255|2=add $1, $I|I=load(int object element 12) %O, $2",
    "1=add %I, $I|I=load(char object element 12) %O, $1",
    "1=add %L, $L|I=load(byte object bytes 0) %O, $1",
    "1=add %L, $L|L=load(long address 8) $1",
    "I=load(int object immutable 8) %O",
    "I=load(int object 8) %O",
    "I=load(int thread acquire 0)",
    "I=and $I, 255",
    "I=add $I, $I",
    "I=leading_zeros $I",
    "I=trailing_zeros $L",
    "L=zero_extend $I",
    "L=multiply_high $L, $L",
    "D=abs $D",
    "D=square_root $D",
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

pub struct Generator {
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
    /// Whether blocks hold counted loops.
    pub has_loops: bool,
    /// Whether the variables of type `T` start as new objects.
    pub makes_objects: bool,
}

impl Generator {
    /// `pool` has the templates to draw this body's share from.
    pub fn new(seed: u64, pool: &[&'static str]) -> Self {
        let mut random = Random(seed);
        let (block_count, template_count) = (1 + random.below(12), random.pick(&[3, 6, 12, 40]));
        let uses_flag = seed % 2 == 1;
        // Without assignments, blocks that repeat have the same operands.
        let suits = |template: &&str| !uses_flag || template.starts_with('!');
        let templates =
            std::iter::repeat_with(|| random.pick(pool)).filter(suits).take(template_count).collect();
        let (text, current) = Default::default();
        Self {
            random,
            text,
            names: 0,
            current,
            block_count,
            templates,
            uses_flag,
            has_loops: false,
            makes_objects: false,
        }
    }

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

    /// A `for` loop over the variable [`COUNTER`], whose bounds and steps come near to being safe and to wrapping.
    fn counted_loop(&mut self, is_guarded: bool, depth: u32) {
        let (starts, bounds, conditions, steps) = self.random.pick(LOOP_FORMS);
        let [head, inside, skip, latch, exit] = ["h", "w", "s", "l", "x"].map(|prefix| self.fresh(prefix));
        let (start, bound) = (self.random.pick(starts), self.random.pick(bounds));
        self.current[COUNTER] = self.statement(start, false);
        let early = (self.random.below(2) == 0).then(|| self.statement(bound, false));
        self.line(format_args!("  goto {head}({})", self.current.join(", ")));
        self.header(&head, "");
        let (counter, next) = (self.current[COUNTER].clone(), self.fresh("i"));
        let bound = early.unwrap_or_else(|| self.statement(bound, is_guarded));
        let (condition, step) = (self.random.pick(conditions), self.random.pick(steps));
        self.line(format_args!("  {next} = add {counter}, {step}"));
        let tested = if self.random.below(4) == 0 { &next } else { &counter };
        let variables = self.current.join(", ");
        self.line(format_args!("  if {condition} {tested}, {bound} then {inside} else {exit}({variables})"));
        self.line(format_args!("{inside}:"));
        for _ in 0..1 + self.random.below(3) {
            let pool = if self.random.below(3) > 0 { LOOP_TEMPLATES } else { &self.templates };
            let template = self.random.pick(pool).replace('#', &counter);
            self.statement(&template, is_guarded);
        }
        if depth == 0 && self.random.below(4) == 0 {
            self.counted_loop(is_guarded, 1);
        }
        // Some iterations leave the loop, or skip a statement.
        let (target, variables) = (self.random.pick(&[&exit, &latch, &latch]), self.current.join(", "));
        let branch =
            self.expand(&format!("if $? %I, $I then {target}({variables}) else {skip}"), &Default::default());
        self.line(format_args!("  {branch}\n{skip}:"));
        let template = self.random.pick(LOOP_TEMPLATES).replace('#', &counter);
        self.statement(&template, is_guarded);
        self.line(format_args!("  goto {latch}({})", self.current.join(", ")));
        self.header(&latch, "");
        self.current[COUNTER] = next;
        self.line(format_args!("  goto {head}({})", self.current.join(", ")));
        self.header(&exit, "");
    }

    /// `owner` is the class of the method, whose name is `random`.
    pub fn body(mut self, owner: &str) -> String {
        if self.has_loops {
            self.block_count = 1 + self.block_count / 6;
        }
        self.line(format_args!("method static {owner}.random(IIIJDLT;LT;Ljava/lang/Object;[I[B)I {{"));
        self.line("entry(a, b, c, l, d, t, u, o, s, y):");
        if self.templates.iter().any(|template| template.contains("local")) {
            self.line("  local = new Sub");
        }
        if self.makes_objects {
            self.line(
                "  first = new Sub\n  second = new Sub\n  goto b0(a, b, c, l, d, first, second, o, s, y, 4)",
            );
        } else {
            self.line("  goto b0(a, b, c, l, d, t, u, o, s, y, 4)");
        }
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
            if self.has_loops {
                self.counted_loop(is_guarded, 0);
            }
            self.random = resumed;
            self.terminator(block);
        }
        self.header("handler", "e: java/lang/Throwable, ");
        let edge = self.edge(self.block_count);
        self.line(format_args!("  goto {edge}"));
        self.header(&format!("b{}", self.block_count), "");
        if self.random.below(3) > usize::from(self.makes_objects) {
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
