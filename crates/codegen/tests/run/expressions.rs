//! Random expressions of ints and longs, for what selection folds together and for the halves of longs.

use std::fmt::Write;

use crate::program::Program;

const CONSTANTS: [i64; 20] = [
    0,
    1,
    -1,
    3,
    7,
    8,
    31,
    32,
    33,
    255,
    4095,
    0xffff,
    -256,
    0x3ff,
    0x1234_5678,
    0x9249_2493,
    0xffff_ffff,
    -1 << 32,
    0x6666_6666_6666_6667,
    i64::MIN,
];
const INPUTS: [[i64; 2]; 5] = [
    [0, -1],
    [0x0123_4567_89ab_cdef, 37],
    [-0x7654_3210_0123_4567, 0x7fff_ffff_8000_0000],
    [0xffff_ffff, 1],
    [i64::MIN, -0x1_0000_0021],
];

/// An operand, with its value for each input.
#[derive(Clone)]
struct Term {
    text: String,
    is_long: bool,
    values: [i64; INPUTS.len()],
}

struct Generator {
    seed: u64,
    code: String,
    terms: Vec<Term>,
}

impl Generator {
    fn below(&mut self, limit: usize) -> usize {
        self.seed = self.seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.seed >> 33) as usize % limit
    }

    fn constant(&mut self, is_long: bool) -> Term {
        let value = CONSTANTS[self.below(CONSTANTS.len())];
        let value = if is_long { value } else { (value as i32).into() };
        Term {
            text: format!("{value}{}", if is_long { "L" } else { "" }),
            is_long,
            values: [value; INPUTS.len()],
        }
    }

    fn define(&mut self, is_long: bool, op: &str, operands: &[Term], apply: impl Fn(&[i64]) -> i64) -> Term {
        let (text, kind) = (format!("v{}", self.terms.len()), if is_long { "long" } else { "int" });
        let names: Vec<_> = operands.iter().map(|term| term.text.as_str()).collect();
        let _ = writeln!(self.code, "{text}: {kind} = {op} {}", names.join(", "));
        let values = std::array::from_fn(|input| {
            let value = apply(&operands.iter().map(|term| term.values[input]).collect::<Vec<_>>());
            if is_long { value } else { (value as i32).into() }
        });
        self.terms.push(Term { text, is_long, values });
        self.terms[self.terms.len() - 1].clone()
    }

    fn term(&mut self, is_long: bool, depth: u32) -> Term {
        if depth == 0 {
            let known: Vec<_> = self.terms.iter().filter(|term| term.is_long == is_long).cloned().collect();
            return known[self.below(known.len())].clone();
        }
        let (left, mask) = (self.term(is_long, depth - 1), if is_long { 63 } else { 31 });
        let choice = self.below(16);
        let has_long_right = is_long && !(6..9).contains(&choice);
        let right = match self.below(5) {
            0 | 1 => self.constant(has_long_right),
            _ => self.term(has_long_right, depth - 1),
        };
        let mut both = [left, right];
        if has_long_right == is_long && self.below(4) == 0 {
            both.reverse();
        }
        match choice {
            0 | 15 => self.define(is_long, "add", &both, |x| x[0].wrapping_add(x[1])),
            1 => self.define(is_long, "sub", &both, |x| x[0].wrapping_sub(x[1])),
            2 => self.define(is_long, "mul", &both, |x| x[0].wrapping_mul(x[1])),
            3 => self.define(is_long, "and", &both, |x| x[0] & x[1]),
            4 => self.define(is_long, "or", &both, |x| x[0] | x[1]),
            5 => self.define(is_long, "xor", &both, |x| x[0] ^ x[1]),
            6 => self.define(is_long, "shl", &both, |x| x[0] << (x[1] & mask)),
            7 => self.define(is_long, "shr", &both, |x| x[0] >> (x[1] & mask)),
            8 => {
                let unsigned = |value: i64| value as u64 & u64::MAX >> (63 - mask);
                self.define(is_long, "ushr", &both, |x| (unsigned(x[0]) >> (x[1] & mask)) as i64)
            }
            9 => {
                let condition = self.condition(depth - 1);
                let [left, right] = both;
                self.define(
                    is_long,
                    "select",
                    &[condition, left, right],
                    |x| if x[0] != 0 { x[1] } else { x[2] },
                )
            }
            10 if is_long => {
                self.define(true, "multiply_high", &both, |x| ((x[0] as i128 * x[1] as i128) >> 64) as i64)
            }
            10 => self.define(false, "to_byte", &both[..1], |x| (x[0] as i8).into()),
            11 if is_long => {
                let [left, right] = [(); 2].map(|()| self.converted(true, depth - 1));
                self.define(true, "mul", &[left, right], |x| x[0].wrapping_mul(x[1]))
            }
            11 => self.define(false, "to_char", &both[..1], |x| x[0] & 0xffff),
            _ => self.converted(is_long, depth),
        }
    }

    fn converted(&mut self, is_long: bool, depth: u32) -> Term {
        let source = [self.term(!is_long, depth.saturating_sub(1))];
        match (is_long, self.below(2)) {
            (true, 0) => self.define(true, "zero_extend", &source, |x| x[0] & 0xffff_ffff),
            (true, _) => self.define(true, "to_long", &source, |x| x[0]),
            (false, _) => self.define(false, "to_int", &source, |x| x[0]),
        }
    }

    fn condition(&mut self, depth: u32) -> Term {
        let is_long = self.below(2) == 0;
        let mut both = [self.term(is_long, depth), self.constant(is_long)];
        if self.below(2) == 0 {
            both[1] = self.term(is_long, 0);
        }
        if is_long {
            let order = self.define(false, "compare", &both, |x| x[0].cmp(&x[1]) as i64);
            both = [order, Term { text: "0".into(), is_long: false, values: [0; INPUTS.len()] }];
        }
        match self.below(4) {
            0 => self.define(false, "test eq", &both, |x| (x[0] == x[1]).into()),
            1 => self.define(false, "test lt", &both, |x| (x[0] < x[1]).into()),
            2 => self.define(false, "test gt", &both, |x| (x[0] > x[1]).into()),
            _ => self.define(false, "test le", &both, |x| (x[0] <= x[1]).into()),
        }
    }
}

#[test]
fn random_expressions_have_their_values() {
    let mut program = Program::default();
    for seed in 0..3000 {
        let parameter = |index: usize| Term {
            text: ["a", "b"][index].into(),
            is_long: true,
            values: INPUTS.map(|pair| pair[index]),
        };
        let mut generator = Generator { seed, code: String::new(), terms: vec![parameter(0), parameter(1)] };
        for index in 0..2 {
            generator.define(false, "to_int", &[parameter(index)], |x| x[0]);
        }
        let (is_long, depth) = (seed % 3 != 0, 2 + (seed % 4) as u32 / 2);
        let result = generator.term(is_long, depth);
        let kind = if is_long { "long" } else { "int" };
        let blocks =
            format!("entry(a, b):\n{}goto end({})\nend(r: {kind}):\nreturn r", generator.code, result.text);
        let method = program.add(if is_long { "(JJ)J" } else { "(JJ)I" }, &blocks);
        INPUTS.iter().zip(result.values).for_each(|(input, value)| program.expect(&method, input, value));
    }
    program.run();
}
