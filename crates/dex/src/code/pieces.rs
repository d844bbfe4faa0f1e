//! Encoded instructions in straight pieces, which are not yet in any order.

use std::ops::Range;

use cortado_dexfile::Opcode;
use cortado_ir::{Catch, SwitchKeys, Value};

use super::select::opcodes::Units;

/// The index of a piece. A block's is its place, and other pieces come after those.
pub(super) type Label = u32;

/// In [`Encoded::origin`], for what an edge does.
pub(super) const NO_ORIGIN: u32 = u32::MAX;

/// An instruction with zero for its index or offset, or a marker for debug information.
#[derive(Clone, Copy)]
pub(super) struct Encoded {
    /// A marker has its register in the first, and in the second whether that was just overwritten.
    pub units: Units,
    /// `None` for a marker.
    pub opcode: Option<Opcode>,
    /// The marker, or what has the reference or the payload.
    pub subject: Value,
    /// The index of the selected instruction that it is part of.
    pub origin: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Exit {
    /// Its last instruction returns or throws.
    None,
    Goto(Label),
    /// The first unit of the instruction, and the targets if the condition holds and if not.
    If(u16, [Label; 2]),
    /// The register, and in [`Pieces::targets`] the default and then one target for each key.
    Switch(u16, SwitchKeys, Range<u32>),
}

#[derive(Clone)]
pub(super) struct Piece {
    pub code: Range<u32>,
    pub exit: Exit,
    /// Pieces are best kept in the order of these.
    pub rank: u32,
    /// Whether it must stay a piece of its own, at the start of which no jump arrives.
    pub is_pinned: bool,
    /// Whether it was empty, and nothing leads to it any more.
    pub is_skipped: bool,
}

#[derive(Default)]
pub(super) struct Pieces {
    pub pieces: Vec<Piece>,
    pub code: Vec<Encoded>,
    pub targets: Vec<Label>,
    pub catches: Vec<(Catch, Label)>,
    /// By place: the block's handlers, in `catches`.
    pub handlers: Vec<Range<u32>>,
}

#[inline]
pub(super) fn indices(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}

impl Piece {
    #[inline]
    pub fn new(code: Range<u32>, exit: Exit, rank: u32) -> Self {
        Self { code, exit, rank, is_pinned: false, is_skipped: false }
    }
}

impl Pieces {
    pub fn reset(&mut self, block_count: usize) {
        self.pieces.clear();
        self.pieces.resize(block_count, Piece::new(0..0, Exit::None, 0));
        self.code.clear();
        self.targets.clear();
        self.catches.clear();
        self.handlers.clear();
    }

    pub fn add(&mut self, piece: Piece) -> Label {
        self.pieces.push(piece);
        self.pieces.len() as Label - 1
    }

    #[inline]
    pub fn code(&self, label: Label) -> &[Encoded] {
        &self.code[indices(&self[label].code)]
    }

    /// The targets that can follow the piece without a jump.
    #[inline]
    pub fn followers(&self, label: Label) -> &[Label] {
        let successors = self.successors(label);
        if matches!(self[label].exit, Exit::Switch(..)) { &successors[..1] } else { successors }
    }

    /// Without handlers.
    #[inline]
    pub fn successors(&self, label: Label) -> &[Label] {
        match &self[label].exit {
            Exit::None => &[],
            Exit::Goto(target) => std::slice::from_ref(target),
            Exit::If(_, targets) => targets,
            Exit::Switch(_, _, targets) => &self.targets[indices(targets)],
        }
    }

    /// The instruction of a piece that does nothing but return. It is as short as any jump there.
    #[inline]
    pub fn bare_return(&self, label: Label) -> Option<u16> {
        let is_return = |opcode| (Opcode::ReturnVoid..=Opcode::ReturnObject).contains(&opcode);
        match self.code(label) {
            [only] if only.opcode.is_some_and(is_return) => Some(only.units[0]),
            _ => None,
        }
    }
}

impl std::ops::Index<Label> for Pieces {
    type Output = Piece;

    #[inline]
    fn index(&self, label: Label) -> &Piece {
        &self.pieces[label as usize]
    }
}

impl std::ops::IndexMut<Label> for Pieces {
    #[inline]
    fn index_mut(&mut self, label: Label) -> &mut Piece {
        &mut self.pieces[label as usize]
    }
}
