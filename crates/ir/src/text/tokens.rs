//! Splits text into tokens, and is the cursor that the parsers move over them.

use std::fmt::Display;

use cortado_model::{Diagnostic, Result, Symbol};

use super::{literal, vocabulary};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Token<'a> {
    Word(&'a str),
    Quoted(Symbol),
    Mark(char),
    EndOfLine,
    EndOfText,
}

pub(super) struct Tokens<'a> {
    /// Each with its line. The last is [`Token::EndOfText`], which the cursor never passes.
    tokens: Vec<(Token<'a>, usize)>,
    offset: usize,
}

pub(super) fn error_at(line: usize, message: impl Display) -> Diagnostic {
    Diagnostic::new(format_args!("line {line}: {message}"))
}

impl<'a> Tokens<'a> {
    pub(super) fn new(text: &'a str) -> Result<Self> {
        let mut tokens = Vec::new();
        let mut last_line = 1;
        for (text, line) in text.trim_start_matches('\u{feff}').lines().zip(1..) {
            let mut rest = text.trim_start();
            while !rest.is_empty() && !rest.starts_with("//") {
                let (token, after) = split_token(rest).map_err(|message| error_at(line, message))?;
                tokens.push((token, line));
                rest = after.trim_start();
            }
            tokens.push((Token::EndOfLine, line));
            last_line = line;
        }
        tokens.push((Token::EndOfText, last_line));
        Ok(Self { tokens, offset: 0 })
    }

    pub(super) fn offset(&self) -> usize {
        self.offset
    }

    pub(super) fn seek(&mut self, offset: usize) {
        self.offset = offset;
    }

    pub(super) fn line(&self) -> usize {
        self.tokens[self.offset].1
    }

    pub(super) fn peek(&self) -> Token<'a> {
        self.peek_at(0)
    }

    pub(super) fn peek_at(&self, distance: usize) -> Token<'a> {
        self.tokens.get(self.offset + distance).map_or(Token::EndOfText, |entry| entry.0)
    }

    pub(super) fn advance(&mut self) {
        self.offset = (self.offset + 1).min(self.tokens.len() - 1);
    }

    pub(super) fn error<T>(&self, message: impl Display) -> Result<T> {
        Err(error_at(self.line(), message))
    }

    pub(super) fn expected<T>(&self, what: impl Display) -> Result<T> {
        let found = match self.peek() {
            Token::Word(word) => format!("`{word}`"),
            Token::Quoted(text) => literal::quoted(text.bytes()).to_string(),
            Token::Mark(mark) => format!("`{mark}`"),
            Token::EndOfLine => "the end of the line".into(),
            Token::EndOfText => "the end of the text".into(),
        };
        self.error(format_args!("expected {what}, found {found}"))
    }

    /// Consumes the next token if `read` makes something of it.
    pub(super) fn take<T>(&mut self, read: impl FnOnce(Token<'a>) -> Option<T>) -> Option<T> {
        read(self.peek()).inspect(|_| self.advance())
    }

    pub(super) fn take_word<T>(&mut self, read: impl FnOnce(&'a str) -> Option<T>) -> Option<T> {
        self.take(|token| if let Token::Word(word) = token { read(word) } else { None })
    }

    /// As [`Self::take_word`], but a word that starts a member reference is a name, whatever it spells.
    pub(super) fn take_modifier<T>(&mut self, read: impl FnOnce(&'a str) -> Option<T>) -> Option<T> {
        if matches!(self.peek_at(1), Token::Mark('.' | ':')) { None } else { self.take_word(read) }
    }

    pub(super) fn eat(&mut self, mark: char) -> bool {
        self.take(|token| (token == Token::Mark(mark)).then_some(())).is_some()
    }

    pub(super) fn eat_word(&mut self, wanted: &str) -> bool {
        self.take_word(|word| (word == wanted).then_some(())).is_some()
    }

    pub(super) fn expect(&mut self, mark: char) -> Result<()> {
        if self.eat(mark) { Ok(()) } else { self.expected(format_args!("`{mark}`")) }
    }

    pub(super) fn expect_with<T>(
        &mut self,
        what: &str,
        read: impl FnOnce(&'a str) -> Option<T>,
    ) -> Result<T> {
        self.take_word(read).map_or_else(|| self.expected(what), Ok)
    }

    pub(super) fn word(&mut self, what: &str) -> Result<&'a str> {
        self.expect_with(what, Some)
    }

    pub(super) fn one_of<T: Copy>(&mut self, what: &str, table: &[(&str, T)]) -> Result<T> {
        self.expect_with(what, |word| vocabulary::meaning(table, word))
    }

    /// A word or a quoted string, if `read` accepts its modified UTF-8.
    pub(super) fn name<T>(&mut self, what: &str, read: impl FnOnce(Symbol) -> Option<T>) -> Result<T> {
        let read = |token| match token {
            Token::Word(word) => read(word.into()),
            Token::Quoted(text) => read(text),
            _ => None,
        };
        self.take(read).map_or_else(|| self.expected(what), Ok)
    }

    pub(super) fn at_end_of_line(&self) -> bool {
        matches!(self.peek(), Token::EndOfLine | Token::EndOfText)
    }

    pub(super) fn end_line(&mut self) -> Result<()> {
        if self.at_end_of_line() { Ok(()) } else { self.expected("the end of the line") }
    }

    /// Returns whether anything is left.
    pub(super) fn skip_blank_lines(&mut self) -> bool {
        while self.peek() == Token::EndOfLine {
            self.advance();
        }
        self.peek() != Token::EndOfText
    }

    /// Whether the line ends in a colon, as only a block's first line does.
    pub(super) fn at_label(&self) -> bool {
        let line = self.tokens[self.offset..].iter().take_while(|entry| entry.0 != Token::EndOfLine);
        line.last().is_some_and(|entry| entry.0 == Token::Mark(':'))
    }

    /// Moves past the next `}` that starts a line.
    pub(super) fn skip_method(&mut self) {
        while self.peek() != Token::EndOfText {
            let was_end_of_line = self.at_end_of_line();
            self.advance();
            if was_end_of_line && self.eat('}') {
                return;
            }
        }
    }
}

/// `text` is not empty, and starts with neither a space nor a comment.
fn split_token(text: &str) -> Result<(Token<'_>, &str), String> {
    let mut chars = text.chars();
    match chars.next().unwrap_or_default() {
        '"' => Ok((Token::Quoted(literal::unquote(&mut chars)?), chars.as_str())),
        mark if "(){},.:=@#?".contains(mark) => Ok((Token::Mark(mark), chars.as_str())),
        first if literal::is_word_char(first) => {
            let is_number = literal::starts_number(first);
            let ends = |&(index, c): &(usize, char)| {
                !(literal::is_word_char(c) || is_number && matches!(c, '.' | '+'))
                    || text[index..].starts_with("//")
            };
            let (word, rest) = text.split_at(text.char_indices().find(ends).map_or(text.len(), |end| end.0));
            Ok((Token::Word(word), rest))
        }
        other => Err(format!("unexpected character {other:?}")),
    }
}
