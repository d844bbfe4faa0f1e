//! A method at one stage of its compilation, as lines for people to read. Every back end describes its stages so.
//!
//! Unlike the text form, a listing names values and blocks by their indices, which no pass changes. So `v7` is the
//! same value in every listing of a method.

use std::ops::Range;

use cranelift_entity::EntityRef;

use crate::text::Printer;
use crate::{Block, Body, Op, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Ssa,
    /// A back end's instructions, whose operands are still values.
    Selected,
    /// Its text names no values.
    Encoded,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Listing {
    pub title: String,
    pub level: Level,
    /// A sentence on how to read it.
    pub note: String,
    pub blocks: Vec<ListedBlock>,
    pub intervals: Vec<Interval>,
    /// Each value that has been replaced so far, with what stands for it now.
    pub replacements: Vec<(Value, String)>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ListedBlock {
    /// Empty if the lines are no node of the graph. Otherwise the first line is the block's heading.
    pub label: String,
    pub lines: Vec<Line>,
    /// Each by its label, with whether an exception leads there.
    pub successors: Vec<(String, bool)>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Line {
    /// An address or a cycle.
    pub margin: String,
    pub text: String,
    /// What may be hidden: a source position, or the bytes of an instruction.
    pub detail: String,
    /// Those that it works on, if its text does not name them.
    pub values: Vec<Value>,
    /// Where it starts, as intervals count. It never falls from one line to the next.
    pub position: u32,
}

/// Where a variable is live.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Interval {
    pub name: String,
    /// Its registers or slots.
    pub place: String,
    pub ranges: Vec<Range<u32>>,
}

impl Line {
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    #[must_use]
    pub fn at(self, position: u32) -> Self {
        Self { position, ..self }
    }
}

impl Listing {
    pub fn new(title: &str, level: Level, note: impl Into<String>, blocks: Vec<ListedBlock>) -> Self {
        let (intervals, replacements) = Default::default();
        Self { title: title.to_owned(), level, note: note.into(), blocks, intervals, replacements }
    }

    /// Final code, which is one run of lines.
    pub fn encoded(title: &str, note: impl Into<String>, lines: Vec<Line>) -> Self {
        Self::new(title, Level::Encoded, note, vec![ListedBlock { lines, ..ListedBlock::default() }])
    }

    pub fn of_body(title: &str, body: &Body) -> Self {
        let printer = Printer::by_index(body);
        let blocks = body.layout.iter().map(|&block| ListedBlock::of(body, block, printer.lines(block)));
        let values = (0..body.value_count()).map(Value::new);
        let replaced = values.filter(|&value| matches!(body[value].op, Op::Alias(_)));
        Self {
            replacements: replaced.map(|value| (value, body.listed_name(body.resolve(value)))).collect(),
            ..Self::new(title, Level::Ssa, "", blocks.collect())
        }
    }
}

impl ListedBlock {
    /// With the name and the edges of `block`.
    pub fn of(body: &Body, block: Block, lines: Vec<Line>) -> Self {
        let label = |block: Block| format!("b{}", block.index());
        let successors = body[block].edges.iter().map(|edge| (label(edge.target), edge.is_catch()));
        Self { label: label(block), lines, successors: successors.collect() }
    }
}

impl Body {
    /// A constant's literal, or else the name that listings give the value.
    pub fn listed_name(&self, value: Value) -> String {
        match self.constant(value) {
            Some(constant) => crate::text::literal_of(constant),
            None => format!("v{}", value.index()),
        }
    }
}

/// The lines of a body's SSA form, for a back end whose instructions are close to them.
pub struct Definitions<'a>(Printer<'a>);

impl<'a> Definitions<'a> {
    pub fn new(body: &'a Body) -> Self {
        Self(Printer::by_index(body))
    }

    pub fn heading(&self, block: Block) -> Line {
        self.0.heading(block)
    }

    pub fn line(&self, block: Block, value: Value) -> Line {
        self.0.line(block, value)
    }
}
