//! Finds the names in a line of a trace, with the regular expressions of ProGuard's and R8's `retrace`.

use std::ops::Range;

use cortado_model::{Diagnostic, Result, bail};
use regex_lite::Regex;

/// A frame, perhaps after a log's prefix and a module or loader; an exception after the words that the JVM
/// puts before it; or the first class that a colon or the end of the line follows.
const DEFAULT: &str = concat!(
    r"(?:.*?\bat\s+(?:[^\s(]*/)?%c\.%m\s*\(%S\).*)",
    r#"|(?:.*?(?:\bCaused by:|\bSuppressed:|\bException in thread ".*?")\s+%c(?::.*)?)"#,
    r"|(?:\s*(?:.*?:\s+)??%c(?::.*)?)",
);

/// A part of a class's name. The JVM allows more than Java does.
const WORD: &str = r#"[^\s./;:,()\[\]<>"'@]+"#;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    Class,
    /// A class with slashes.
    InternalClass,
    Method,
    Field,
    Type,
    Arguments,
    File,
    Line,
    /// A file, perhaps with a colon and a line.
    Source,
}

pub(super) struct Pattern {
    regex: Regex,
    /// By the number in the name of their group.
    parts: Vec<(Part, String)>,
}

impl Pattern {
    pub fn new(expression: Option<&str>) -> Result<Self> {
        let (mut translated, mut parts) = (String::new(), Vec::new());
        let expression = expression.unwrap_or(DEFAULT).replace(r"\p{Z}", r"\s");
        let mut chars = expression.chars();
        while let Some(c) = chars.next() {
            match c {
                // Java lets any punctuation be escaped, and has no `\<` for the start of a word.
                '\\' => match chars.next() {
                    Some(plain @ ('<' | '>' | '%')) => translated.push(plain),
                    escaped => translated.extend(Some(c).into_iter().chain(escaped)),
                },
                '%' => {
                    let (part, text) = variable(chars.next())?;
                    let group = format!("part{}", parts.len());
                    translated += &format!("(?P<{group}>{text})");
                    parts.push((part, group));
                }
                c => translated.push(c),
            }
        }
        let regex = Regex::new(&format!("^(?:{translated})$"));
        Ok(Self { regex: regex.map_err(|error| Diagnostic::new(error).within("regular expression"))?, parts })
    }

    /// From left to right. Nothing, if the line does not match.
    pub fn parts(&self, line: &str) -> Vec<(Part, Range<usize>)> {
        let Some(captures) = self.regex.captures(line) else { return Vec::new() };
        let place = |(part, group): &(Part, String)| Some((*part, captures.name(group)?.range()));
        let mut found: Vec<_> = self.parts.iter().filter_map(place).collect();
        found.sort_by_key(|(_, range)| range.start);
        found
    }
}

fn variable(letter: Option<char>) -> Result<(Part, String)> {
    let class = format!(r"(?:{WORD}\.)*{WORD}");
    let ty = format!(r"{class}(?:\[\])*");
    Ok(match letter {
        Some('c') => (Part::Class, class),
        Some('C') => (Part::InternalClass, format!("(?:{WORD}/)*{WORD}")),
        // Kotlin allows spaces in the names of methods.
        Some('m') => (Part::Method, format!("<init>|<clinit>|{WORD}(?: {WORD})*?")),
        Some('f') => (Part::Field, WORD.to_owned()),
        Some('t') => (Part::Type, ty),
        Some('a') => (Part::Arguments, format!(r"(?:{ty}(?:\s*,\s*{ty})*)?")),
        Some('s') => (Part::File, "[^:()]*".to_owned()),
        Some('l') => (Part::Line, r"-?\d*".to_owned()),
        Some('S') => (Part::Source, r"(?:[^()]|\([^()]*\))*".to_owned()),
        _ => bail!("regular expression: `%` must be followed by one of c, C, m, f, t, a, s, l and S"),
    })
}
