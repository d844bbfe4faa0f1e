//! Bytes with labels, whose jumps get their sizes only once all the code is there.
//!
//! Jumps and padding are kept beside the bytes as gaps. Every jump starts short, and those that cannot
//! reach grow until none needs to.

use std::fmt::Write;

use crate::{Global, MachineCode, Relocation, RelocationKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Label(pub u32);

/// A place in the code, before the gaps have their sizes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mark {
    offset: u32,
    gaps: u32,
}

/// The bytes of padding that one faster pass through a loop pays for.
const PADDING_PER_PASS: f32 = 1.5;

const UNBOUND: Mark = Mark { offset: u32::MAX, gaps: 0 };

/// A target's instruction that refers to a label, and whose size depends on how far that is. Distances are
/// from its first byte.
pub trait Jump: Copy {
    /// The unconditional jump, in its shortest form.
    const ALWAYS: Self;

    /// Of a conditional jump.
    fn negated(self) -> Self;
    fn size(self) -> u32;
    /// A longer form, unless this one reaches. Padding may yet shrink the distance.
    fn grown(self, distance: i32) -> Option<Self>;
    fn write(self, distance: i32, bytes: &mut Vec<u8>);
    fn text(self, target: Label) -> String;
    /// Adds instructions that do nothing, up to the length `end`.
    fn pad(bytes: &mut Vec<u8>, end: usize);
}

#[derive(Clone, Copy)]
enum Gap<J> {
    Jump(J, Label),
    Align(u32),
    /// To the next line, but only if the code up to `end` then spans fewer.
    Fit {
        line: u32,
        most: u16,
        end: Label,
    },
}

pub struct Buffer<J> {
    bytes: Vec<u8>,
    gaps: Vec<(u32, Gap<J>)>,
    /// The total size of the gaps before each, and of all.
    growth: Vec<u32>,
    labels: Vec<Mark>,
    /// Four-byte fields that hold the distance to a label from another, or else from their own end.
    distances: Vec<(Mark, Label, Option<Label>)>,
    relocations: Vec<(Mark, RelocationKind, Global, i32)>,
    /// What starts at each mark, when a listing was asked for.
    notes: Option<Vec<(Mark, String)>>,
    /// In order: from which note on the code is that of a machine instruction, or of none.
    subjects: Vec<(usize, Option<usize>)>,
}

impl<J> Default for Buffer<J> {
    fn default() -> Self {
        Self {
            bytes: Vec::new(),
            gaps: Vec::new(),
            growth: Vec::new(),
            labels: Vec::new(),
            distances: Vec::new(),
            relocations: Vec::new(),
            notes: None,
            subjects: Vec::new(),
        }
    }
}

impl<J: Jump> Buffer<J> {
    /// Starts a method, with the first `labels` labels made.
    pub fn reset(&mut self, labels: usize, wants_listing: bool) {
        self.bytes.clear();
        self.gaps.clear();
        cortado_ir::refill(&mut self.labels, labels, UNBOUND);
        self.distances.clear();
        self.relocations.clear();
        self.notes = wants_listing.then(Vec::new);
        self.subjects.clear();
    }

    /// Tells a listing which machine instruction the next code belongs to.
    #[inline]
    pub fn set_subject(&mut self, instruction: Option<usize>) {
        if let Some(notes) = &self.notes {
            self.subjects.push((notes.len(), instruction));
        }
    }

    /// The machine instruction of the note with this number.
    pub fn subject(&self, note: usize) -> Option<usize> {
        self.subjects[..self.subjects.partition_point(|&(first, _)| first <= note)].last()?.1
    }

    #[inline]
    pub fn mark(&self) -> Mark {
        Mark { offset: self.bytes.len() as u32, gaps: self.gaps.len() as u32 }
    }

    /// The size of what follows `mark`, if each jump or padding there takes `gap_size` bytes.
    #[inline]
    pub fn size_since(&self, mark: Mark, gap_size: u32) -> u32 {
        self.bytes.len() as u32 - mark.offset + (self.gaps.len() as u32 - mark.gaps) * gap_size
    }

    pub fn new_label(&mut self) -> Label {
        self.labels.push(UNBOUND);
        Label(self.labels.len() as u32 - 1)
    }

    pub fn bind(&mut self, label: Label) {
        self.labels[label.0 as usize] = self.mark();
        self.note(|| format!("L{}:", label.0));
    }

    #[inline]
    pub fn note(&mut self, text: impl FnOnce() -> String) {
        let mark = self.mark();
        if let Some(notes) = &mut self.notes {
            notes.push((mark, text()));
        }
    }

    #[inline]
    pub fn byte(&mut self, byte: u8) {
        self.bytes.push(byte);
    }

    #[inline]
    pub fn bytes(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
    }

    /// Jumps and padding do not count.
    pub fn last_byte(&self) -> Option<u8> {
        self.bytes.last().copied()
    }

    /// Four-byte distances from `table`, which it binds, to each target.
    pub fn table(&mut self, table: Label, targets: Vec<Label>) {
        self.bind(table);
        for target in targets {
            self.note(|| format!(".long L{} - L{}", target.0, table.0));
            self.distance(target, Some(table));
        }
    }

    /// For the bytes that come next.
    pub fn relocate(&mut self, kind: RelocationKind, target: Global, addend: i32) {
        self.relocations.push((self.mark(), kind, target, addend));
    }

    pub fn distance(&mut self, to: Label, from: Option<Label>) {
        self.distances.push((self.mark(), to, from));
        self.bytes(&[0; 4]);
    }

    pub fn jump(&mut self, jump: impl Into<J>, target: Label) {
        let jump = jump.into();
        self.note(|| jump.text(target));
        self.gaps.push((self.bytes.len() as u32, Gap::Jump(jump, target)));
    }

    /// Pads to a multiple of `alignment` from the start of the method.
    pub fn align(&mut self, alignment: u32) {
        self.note(|| format!(".balign {alignment}"));
        self.gaps.push((self.bytes.len() as u32, Gap::Align(alignment)));
    }

    /// Pads if the code from here to `end`, which has no padding, would span more lines of this size than it must.
    /// Where control falls into it, the padding runs too, so it is kept to what `repeats` passes repay.
    pub fn fit(&mut self, line: u32, end: Label, repeats: f32) {
        self.note(|| format!(".balign {line} if it helps"));
        let most = (PADDING_PER_PASS * repeats) as u16;
        self.gaps.push((self.bytes.len() as u32, Gap::Fit { line, most, end }));
    }

    /// Only after [`Buffer::finish`], as is the next.
    #[inline]
    pub fn offset(&self, mark: Mark) -> u32 {
        mark.offset + self.growth[mark.gaps as usize]
    }

    #[inline]
    pub fn label_offset(&self, label: Label) -> u32 {
        let mark = self.labels[label.0 as usize];
        assert_ne!(mark, UNBOUND, "L{} is used but not bound", label.0);
        self.offset(mark)
    }

    /// Until jumps are settled, padding counts as its worst case, so that they stay in reach afterwards.
    fn measure(&mut self, is_settled: bool) {
        self.growth.clear();
        self.growth.push(0);
        let mut total = 0;
        for (index, &(offset, gap)) in self.gaps.iter().enumerate() {
            total += match gap {
                Gap::Jump(jump, _) => jump.size(),
                Gap::Align(alignment) if is_settled => (offset + total).wrapping_neg() % alignment,
                Gap::Align(alignment) => alignment - 1,
                Gap::Fit { line, most, end } => {
                    // So much of the code is in its last line.
                    let rest = self.size_after_gap(index, end).saturating_sub(1) % line;
                    let rest = rest.min(most.into());
                    let padding = if is_settled { (offset + total).wrapping_neg() % line } else { rest };
                    if padding <= rest { padding } else { 0 }
                }
            };
            self.growth.push(total);
        }
    }

    fn size_after_gap(&self, index: usize, end: Label) -> u32 {
        let end = self.labels[end.0 as usize];
        let size = |&(_, gap): &(u32, Gap<J>)| if let Gap::Jump(jump, _) = gap { jump.size() } else { 0 };
        end.offset - self.gaps[index].0
            + self.gaps[index + 1..end.gaps as usize].iter().map(size).sum::<u32>()
    }

    fn jump_distance(&self, index: usize, target: Label) -> i32 {
        self.label_offset(target) as i32 - (self.gaps[index].0 + self.growth[index]) as i32
    }

    fn relax(&mut self) {
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            self.measure(false);
            for index in 0..self.gaps.len() {
                if let Gap::Jump(jump, target) = self.gaps[index].1
                    && let Some(longer) = jump.grown(self.jump_distance(index, target))
                {
                    self.gaps[index].1 = Gap::Jump(longer, target);
                    has_grown = true;
                }
            }
        }
        self.measure(true);
    }

    /// Shows each jump in the form that it has grown to. Its note is the last before its gap.
    fn update_notes(&mut self) {
        let Some(notes) = &mut self.notes else { return };
        for (index, &(_, gap)) in self.gaps.iter().enumerate() {
            if let Gap::Jump(jump, target) = gap {
                let after = notes.partition_point(|note| note.0.gaps as usize <= index);
                notes[after - 1].1 = jump.text(target);
            }
        }
    }

    /// Gives the bytes, their alignment and their relocations.
    pub fn finish(&mut self) -> MachineCode {
        self.relax();
        self.update_notes();
        let mut bytes = Vec::with_capacity(self.offset(self.mark()) as usize);
        let (mut copied, mut alignment) = (0, 1);
        for (index, &(offset, gap)) in self.gaps.iter().enumerate() {
            bytes.extend_from_slice(&self.bytes[copied..offset as usize]);
            copied = offset as usize;
            match gap {
                Gap::Jump(jump, target) => jump.write(self.jump_distance(index, target), &mut bytes),
                Gap::Align(boundary) | Gap::Fit { line: boundary, .. } => {
                    alignment = alignment.max(boundary);
                    J::pad(&mut bytes, (offset + self.growth[index + 1]) as usize);
                }
            }
        }
        bytes.extend_from_slice(&self.bytes[copied..]);
        for &(mark, to, from) in &self.distances {
            let at = self.offset(mark);
            let distance = self.label_offset(to).wrapping_sub(from.map_or(at + 4, |l| self.label_offset(l)));
            bytes[at as usize..][..4].copy_from_slice(&distance.to_le_bytes());
        }
        let relocate =
            |&(mark, kind, target, addend)| Relocation { offset: self.offset(mark), kind, target, addend };
        let relocations = self.relocations.iter().map(relocate).collect();
        MachineCode { bytes, alignment, relocations, ..MachineCode::default() }
    }

    /// Each note with the range of the finished code that it describes.
    pub fn notes(&self) -> impl Iterator<Item = (std::ops::Range<usize>, &str)> {
        let notes = self.notes.as_deref().unwrap_or_default();
        let ends = notes.iter().skip(1).map(|note| note.0).chain([self.mark()]);
        notes.iter().zip(ends).map(|((start, text), end)| {
            (self.offset(*start) as usize..self.offset(end) as usize, text.as_str())
        })
    }

    pub fn listing(&self, code: &MachineCode) -> String {
        let mut out = String::new();
        for (range, text) in self.notes() {
            if range.is_empty() {
                let _ = writeln!(out, "{text}");
                continue;
            }
            let bytes: String = code.bytes[range.clone()].iter().map(|byte| format!("{byte:02x}")).collect();
            let _ = write!(out, "  {:4x}  {bytes:24}  {text}", range.start);
            if let Ok(index) = code.sites.binary_search_by_key(&(range.end as u32), |site| site.offset) {
                let site = &code.sites[index];
                let _ = write!(out, "  ; {}, references {:?}", site.position, site.references);
                if let Some(list) = site.handlers {
                    out += ", handlers at";
                    code.handler_lists[list].iter().for_each(|(_, at)| out += &format!(" {at:x}"));
                }
            }
            out.push('\n');
        }
        out
    }
}
