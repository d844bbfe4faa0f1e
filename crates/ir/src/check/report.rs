//! Collects violations, naming blocks and values as the printed body does.

use std::cell::OnceCell;
use std::fmt::{self, Display};

use crate::text::Printer;
use crate::{Block, Body, Value};

/// All that is wrong with a body. It prints as one line for each, with the names that printing the body gives.
#[derive(Clone, PartialEq, Eq)]
pub struct Violations(Vec<String>);

impl Violations {
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }
}

impl Display for Violations {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.join("\n"))
    }
}

impl fmt::Debug for Violations {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl std::error::Error for Violations {}

pub(super) struct Report<'a> {
    body: &'a Body,
    /// Numbering costs a walk, which a sound body should not pay for.
    printer: OnceCell<Printer<'a>>,
    lines: Vec<String>,
}

impl<'a> Report<'a> {
    pub(super) fn new(body: &'a Body) -> Self {
        Self { body, printer: OnceCell::new(), lines: Vec::new() }
    }

    fn printer(&self) -> &Printer<'a> {
        self.printer.get_or_init(|| Printer::new(self.body))
    }

    #[cold]
    pub(super) fn value(&self, value: Value) -> String {
        self.printer().value(value).to_string()
    }

    #[cold]
    pub(super) fn block(&self, block: Block) -> String {
        self.printer().block(block).to_string()
    }

    #[cold]
    pub(super) fn in_body(&mut self, problem: impl Display) {
        self.lines.push(problem.to_string());
    }

    #[cold]
    pub(super) fn in_block(&mut self, block: Block, problem: impl Display) {
        self.lines.push(format!("{}: {problem}", self.block(block)));
    }

    /// `value` is a parameter, an instruction or the terminator of `block`.
    #[cold]
    pub(super) fn at(&mut self, block: Block, value: Value, problem: impl Display) {
        let definition = self.printer().definition(block, value).to_string();
        self.in_block(block, format_args!("`{definition}`: {problem}"));
    }

    pub(super) fn finish(self) -> Result<(), Violations> {
        if self.lines.is_empty() { Ok(()) } else { Err(Violations(self.lines)) }
    }
}
