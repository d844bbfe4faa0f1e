//! One file of rules, and the cursor that the parsers move over it. What a word is depends on where it stands,
//! since file names may hold the punctuation of class specifications, so there is no list of tokens.

use std::fmt::Display;
use std::path::Path;

use cortado_model::{Diagnostic, Result};

/// These end a word of a class specification.
const PUNCTUATION: &str = "{}(),;!@=#'\"";

pub(crate) struct Source<'a> {
    pub path: &'a Path,
    text: &'a str,
    offset: usize,
}

impl<'a> Source<'a> {
    pub fn new(path: &'a Path, text: &'a str) -> Self {
        let mut source = Self { path, text: text.trim_start_matches('\u{feff}'), offset: 0 };
        source.advance(0);
        source
    }

    pub fn offset(&self) -> usize {
        self.offset
    }

    /// It starts with neither white space nor a comment.
    fn rest(&self) -> &'a str {
        &self.text[self.offset..]
    }

    fn advance(&mut self, length: usize) {
        let mut rest = self.rest()[length..].trim_start();
        while rest.starts_with('#') {
            rest = rest.trim_start_matches(|c| c != '\n' && c != '\r').trim_start();
        }
        self.offset = self.text.len() - rest.len();
    }

    pub fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    /// Whether the current option has no more arguments.
    pub fn at_option(&self) -> bool {
        matches!(self.peek(), None | Some('-' | '@'))
    }

    /// Empty before punctuation, and at the end.
    pub fn peek_word(&self) -> &'a str {
        let rest = self.rest();
        &rest[..rest.find(|c: char| c.is_whitespace() || PUNCTUATION.contains(c)).unwrap_or(rest.len())]
    }

    pub fn eat(&mut self, mark: char) -> bool {
        let is_next = self.peek() == Some(mark);
        self.advance(if is_next { mark.len_utf8() } else { 0 });
        is_next
    }

    pub fn expect(&mut self, mark: char) -> Result<()> {
        if self.eat(mark) { Ok(()) } else { self.expected(format_args!("`{mark}`")) }
    }

    /// Consumes the next word if `read` makes something of it.
    pub fn take<T>(&mut self, read: impl FnOnce(&'a str) -> Option<T>) -> Option<T> {
        let word = self.peek_word();
        read(word).inspect(|_| self.advance(word.len()))
    }

    pub fn eat_word(&mut self, wanted: &str) -> bool {
        self.take(|word| (word == wanted).then_some(())).is_some()
    }

    /// A word that does not start an option.
    pub fn word(&mut self, what: &str) -> Result<&'a str> {
        let word = self.take(|word| (!word.is_empty() && !word.starts_with('-')).then_some(word));
        word.map_or_else(|| self.expected(what), Ok)
    }

    /// A file name or a string: anything up to white space, or between quotes.
    pub fn text(&mut self, what: &str) -> Result<&'a str> {
        let rest = self.rest();
        let (text, length) = match self.peek() {
            None | Some('-') => return self.expected(what),
            Some(quote @ ('"' | '\'')) => match rest[1..].find([quote, '\n']) {
                Some(end) if rest[1 + end..].starts_with(quote) => (&rest[1..1 + end], end + 2),
                _ => return self.error_at(self.offset, "this quotation does not end"),
            },
            Some(_) => {
                let end = rest.find(|c: char| c.is_whitespace() || c == '#').unwrap_or(rest.len());
                (&rest[..end], end)
            }
        };
        self.advance(length);
        Ok(text)
    }

    pub fn expected<T>(&self, what: impl Display) -> Result<T> {
        let found = match (self.peek_word(), self.peek()) {
            (_, None) => "the end of the file".into(),
            ("", Some(mark)) => format!("`{mark}`"),
            (word, _) => format!("`{word}`"),
        };
        // The end of the file is shown where its last word ends, and not on an empty line.
        let offset = if self.peek().is_some() { self.offset } else { self.text.trim_end().len() };
        self.error_at(offset, format_args!("expected {what}, found {found}"))
    }

    pub fn error_at<T>(&self, offset: usize, message: impl Display) -> Result<T> {
        let (before, after) = self.text.split_at(offset);
        let start = &before[before.rfind('\n').map_or(0, |end| end + 1)..];
        let (line, column) = (before.matches('\n').count() + 1, start.chars().count() + 1);
        let quoted = format!("{start}{}", after.lines().next().unwrap_or_default()).replace('\t', " ");
        let path = self.path.display();
        Err(Diagnostic::new(format_args!(
            "{path}:{line}:{column}: {message}\n  {quoted}\n  {:>column$}",
            '^'
        )))
    }
}
