//! Names, strings and numbers, in both directions. Everything here comes back bit for bit.

use std::fmt::{self, Display, Write};
use std::str::Chars;

use cortado_model::Symbol;

use crate::Constant;

const FLOAT_NAN: u32 = 0x7fc0_0000;
const DOUBLE_NAN: u64 = 0x7ff8_0000_0000_0000;

pub(super) fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || "_$/[;<>-%".contains(c)
}

/// Whether a word that starts so is a number, and so runs on over a decimal point.
pub(super) fn starts_number(c: char) -> bool {
    c.is_ascii_digit() || c == '-'
}

/// Whether these bytes read back as one word.
pub(super) fn is_word(bytes: &[u8]) -> bool {
    bytes.first().is_some_and(|&first| !starts_number(first.into()))
        && bytes.iter().all(|&byte| byte.is_ascii() && is_word_char(byte.into()))
        && !bytes.windows(2).any(|pair| pair == b"//")
}

/// Modified UTF-8, quoted only if it must be.
pub(super) fn name(bytes: &[u8]) -> impl Display {
    fmt::from_fn(move |f| match is_word(bytes) {
        true => bytes.iter().try_for_each(|&byte| f.write_char(byte.into())),
        false => quoted(bytes).fmt(f),
    })
}

/// In ASCII, so that names from the input cannot steer a terminal.
pub(super) fn quoted(bytes: &[u8]) -> impl Display {
    fmt::from_fn(move |f| {
        let symbol = Symbol::new(bytes);
        // Old class files may hold overlong forms, which code units cannot tell from the short ones.
        let is_canonical = Symbol::from_utf16(symbol.utf16()) == symbol;
        let units: Vec<u16> =
            if is_canonical { symbol.utf16().collect() } else { bytes.iter().map(|&b| b.into()).collect() };
        f.write_char('"')?;
        for unit in units {
            match unit {
                0x22 | 0x5c => write!(f, "\\{}", char::from(unit as u8)),
                0x09 => f.write_str("\\t"),
                0x0a => f.write_str("\\n"),
                0x0d => f.write_str("\\r"),
                0x20..0x7f => f.write_char((unit as u8).into()),
                _ if is_canonical => write!(f, "\\u{unit:04x}"),
                _ => write!(f, "\\x{unit:02x}"),
            }?;
        }
        f.write_char('"')
    })
}

/// Reads from after the opening quote to after the closing one, and returns modified UTF-8.
pub(super) fn unquote(chars: &mut Chars) -> Result<Symbol, &'static str> {
    let mut bytes = Vec::new();
    let hex = |chars: &mut Chars, digits| {
        (0..digits)
            .try_fold(0, |sum: u16, _| Some(sum << 4 | chars.next()?.to_digit(16)? as u16))
            .ok_or("`\\u` takes four hexadecimal digits, and `\\x` two")
    };
    loop {
        let c = match chars.next().ok_or("a string is not closed")? {
            '"' => return Ok(Symbol::new(&bytes)),
            '\\' => match chars.next() {
                Some(c @ ('"' | '\\')) => c,
                Some('t') => '\t',
                Some('n') => '\n',
                Some('r') => '\r',
                Some('u') => {
                    bytes.extend(Symbol::from_utf16([hex(chars, 4)?]).bytes());
                    continue;
                }
                Some('x') => {
                    bytes.push(hex(chars, 2)? as u8);
                    continue;
                }
                _ => return Err("unknown escape in a string"),
            },
            c => c,
        };
        match c {
            '\x01'..='\x7f' => bytes.push(c as u8),
            _ => bytes.extend(Symbol::from(&*c.encode_utf8(&mut [0; 4])).bytes()),
        }
    }
}

pub(super) fn constant(constant: Constant) -> impl Display {
    fmt::from_fn(move |f| match constant {
        Constant::Int(number) => write!(f, "{number}"),
        Constant::Long(number) => write!(f, "{number}L"),
        Constant::Float(bits) => match f32::from_bits(bits) {
            _ if bits == FLOAT_NAN => f.write_str("NaNf"),
            number if number.is_nan() => write!(f, "NaN_{bits:08x}f"),
            f32::INFINITY => f.write_str("Infinityf"),
            f32::NEG_INFINITY => f.write_str("-Infinityf"),
            number => write!(f, "{number:?}f"),
        },
        Constant::Double(bits) => match f64::from_bits(bits) {
            _ if bits == DOUBLE_NAN => f.write_str("NaNd"),
            number if number.is_nan() => write!(f, "NaN_{bits:016x}d"),
            f64::INFINITY => f.write_str("Infinityd"),
            f64::NEG_INFINITY => f.write_str("-Infinityd"),
            number => write!(f, "{number:?}d"),
        },
        Constant::Null => f.write_str("null"),
        Constant::String(text) => quoted(text.bytes()).fmt(f),
    })
}

/// Whether the word is meant as a constant, and so cannot name a value.
pub(super) fn is_constant(word: &str) -> bool {
    word.starts_with(starts_number) || parse_constant(word).is_some()
}

pub(super) fn parse_constant(word: &str) -> Option<Constant> {
    if word == "null" {
        return Some(Constant::Null);
    }
    if let Some(digits) = word.strip_suffix('L') {
        return parse_integer(digits, 64).map(Constant::Long);
    }
    if let Some(number) = parse_integer(word, 32) {
        return Some(Constant::Int(number as i32));
    }
    let (number, is_float) = match (word.strip_suffix('f'), word.strip_suffix('d')) {
        (Some(number), _) => (number, true),
        (_, Some(number)) => (number, false),
        // Digits alone are an int out of range, and no double.
        _ if word.contains(['.', 'e', 'E', 'N', 'I']) => (word, false),
        _ => return None,
    };
    if let Some(bits) = number.strip_prefix("NaN_") {
        return match is_float {
            true => u32::from_str_radix(bits, 16).ok().map(Constant::Float),
            false => u64::from_str_radix(bits, 16).ok().map(Constant::Double),
        };
    }
    match number {
        "NaN" => Some(if is_float { Constant::Float(FLOAT_NAN) } else { Constant::Double(DOUBLE_NAN) }),
        _ if number != "Infinity" && !number.starts_with(starts_number) => None,
        _ if is_float => number.parse().ok().map(|number: f32| Constant::Float(number.to_bits())),
        _ => number.parse().ok().map(|number: f64| Constant::Double(number.to_bits())),
    }
}

/// As in Java, a hexadecimal number may set the sign bit.
pub(super) fn parse_integer(word: &str, bits: u32) -> Option<i64> {
    let (sign, digits) = word.strip_prefix('-').map_or((1, word), |digits| (-1, digits));
    let (magnitude, limit) = match digits.strip_prefix("0x") {
        Some(digits) => (u64::from_str_radix(digits, 16).ok()?, 1 << bits),
        None => (digits.parse().ok()?, 1 << (bits - 1)),
    };
    let number = sign * i128::from(magnitude);
    (-(1 << (bits - 1))..limit).contains(&number).then_some(number as i64)
}
