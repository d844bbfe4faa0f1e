//! One text of rules, and the cursor that the parsers move over it. What a word is depends on where it stands,
//! since file names may hold the punctuation of class specifications, so there is no list of tokens.

use std::fmt::{self, Display};
use std::path::Path;
use std::sync::Arc;

use cortado_model::{Diagnostic, Result};

/// These end a word of a class specification.
const PUNCTUATION: &str = "{}(),;!@=#'\"";

pub(crate) struct Text {
    pub name: String,
    content: String,
    line_starts: Vec<usize>,
}

impl Text {
    pub fn load(path: &Path) -> std::io::Result<Arc<Self>> {
        Ok(Self::decode(path.display().to_string(), &std::fs::read(path)?))
    }

    /// Bytes that are not text are an error only outside comments, where old files often have Latin-1.
    pub fn decode(name: String, bytes: &[u8]) -> Arc<Self> {
        let utf16 = |unit: fn([u8; 2]) -> u16| {
            String::from_utf16_lossy(&bytes.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>())
        };
        let content = match bytes {
            [0xff, 0xfe, ..] => utf16(u16::from_le_bytes),
            [0xfe, 0xff, ..] => utf16(u16::from_be_bytes),
            _ => String::from_utf8_lossy(bytes).into_owned(),
        };
        // Files that were joined have byte-order marks in the middle.
        let content = content.replace('\u{feff}', "").replace("\r\n", "\n").replace('\r', "\n");
        let line_starts =
            [0].into_iter().chain(content.match_indices('\n').map(|(end, _)| end + 1)).collect();
        Arc::new(Self { name, content, line_starts })
    }
}

/// Where a rule is written. It prints as `file:line:column`.
#[derive(Clone)]
pub struct Place {
    text: Arc<Text>,
    offset: usize,
}

impl Place {
    /// The number of its line, and what stands before it there.
    fn line(&self) -> (usize, &str) {
        let number = self.text.line_starts.partition_point(|&start| start <= self.offset);
        (number, &self.text.content[self.text.line_starts[number - 1]..self.offset])
    }

    /// What is written from here on.
    pub(crate) fn text(&self, length: usize) -> &str {
        &self.text.content[self.offset..][..length]
    }

    /// The message after the place, then the line with a caret under it.
    pub fn diagnostic(&self, message: impl Display) -> Diagnostic {
        let (before, after) = (self.line().1, &self.text.content[self.offset..]);
        let quoted = format!("{before}{}", after.lines().next().unwrap_or_default()).replace('\t', " ");
        let indent = " ".repeat(before.chars().count());
        Diagnostic::new(format_args!("{self}: {message}\n  {quoted}\n  {indent}^"))
    }
}

impl Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (line, before) = self.line();
        write!(f, "{}:{line}:{}", self.text.name, before.chars().count() + 1)
    }
}

impl fmt::Debug for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

#[derive(Clone)]
pub(crate) struct Source<'a> {
    pub text: &'a Arc<Text>,
    offset: usize,
    /// Where the last word ended.
    end: usize,
}

impl<'a> Source<'a> {
    pub fn new(text: &'a Arc<Text>) -> Self {
        let mut source = Self { text, offset: 0, end: 0 };
        source.advance(0);
        source
    }

    pub fn offset(&self) -> usize {
        self.offset
    }

    pub fn place(&self, offset: usize) -> Place {
        Place { text: self.text.clone(), offset }
    }

    /// What has been read from `start` on.
    pub fn since(&self, start: usize) -> &'a str {
        &self.text.content[start..self.end]
    }

    /// It starts with neither white space nor a comment.
    fn rest(&self) -> &'a str {
        &self.text.content[self.offset..]
    }

    fn advance(&mut self, length: usize) {
        self.end = self.offset + length;
        let mut rest = self.rest()[length..].trim_start();
        while rest.starts_with('#') {
            rest = rest.trim_start_matches(|c| c != '\n').trim_start();
        }
        self.offset = self.text.content.len() - rest.len();
    }

    pub fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    /// Whether the current option has no more arguments.
    pub fn at_option(&self) -> bool {
        matches!(self.peek(), None | Some('-' | '@'))
    }

    pub fn at_quote(&self) -> bool {
        matches!(self.peek(), Some('"' | '\''))
    }

    fn up_to(&self, marks: &str) -> &'a str {
        let rest = self.rest();
        &rest[..rest.find(|c: char| c.is_whitespace() || c == '#' || marks.contains(c)).unwrap_or(rest.len())]
    }

    pub fn eat(&mut self, mark: char) -> bool {
        let is_next = self.peek() == Some(mark);
        if is_next {
            self.advance(mark.len_utf8());
        }
        is_next
    }

    pub fn expect(&mut self, mark: char) -> Result<()> {
        if self.eat(mark) { Ok(()) } else { self.expected(format_args!("`{mark}`")) }
    }

    /// Consumes the next word if `read` makes something of it. The word is empty before punctuation.
    pub fn take<T>(&mut self, read: impl FnOnce(&'a str) -> Option<T>) -> Option<T> {
        let word = self.up_to(PUNCTUATION);
        read(word).inspect(|_| self.advance(word.len()))
    }

    /// Consumes the next word if the table has it.
    pub fn choose<T: Copy>(&mut self, table: &[(&str, T)]) -> Option<T> {
        self.take(|word| table.iter().find(|entry| entry.0 == word).map(|entry| entry.1))
    }

    pub fn eat_word(&mut self, wanted: &str) -> bool {
        self.choose(&[(wanted, ())]).is_some()
    }

    /// A word of a class specification.
    pub fn word(&mut self, what: &str) -> Result<&'a str> {
        self.text(what, PUNCTUATION)
    }

    /// Anything between quotes, or else up to white space or one of `marks`. It does not start an option.
    pub fn text(&mut self, what: &str, marks: &str) -> Result<&'a str> {
        let (rest, bare) = (self.rest(), self.up_to(marks));
        let (text, length) = match self.peek() {
            Some(quote @ ('"' | '\'')) => match rest[1..].find([quote, '\n']) {
                Some(end) if rest[1 + end..].starts_with(quote) => (&rest[1..1 + end], end + 2),
                _ => return self.error_at(self.offset, "this quotation does not end"),
            },
            _ if bare.is_empty() || bare.starts_with('-') => return self.expected(what),
            _ => (bare, bare.len()),
        };
        if let Some(index) = rest[..length].find(char::REPLACEMENT_CHARACTER) {
            return self.error_at(self.offset + index, "this is not UTF-8 text");
        }
        self.advance(length);
        Ok(text)
    }

    pub fn expected<T>(&self, what: impl Display) -> Result<T> {
        let (offset, found) = match (self.up_to(PUNCTUATION), self.peek()) {
            // Where the last word ends, and not on an empty line.
            (_, None) => (self.end, "the end of the file".into()),
            ("", Some(mark)) => (self.offset, format!("`{mark}`")),
            (word, _) => (self.offset, format!("`{word}`")),
        };
        self.error_at(offset, format_args!("expected {what}, found {found}"))
    }

    pub fn error_at<T>(&self, offset: usize, message: impl Display) -> Result<T> {
        Err(self.place(offset).diagnostic(message))
    }
}
