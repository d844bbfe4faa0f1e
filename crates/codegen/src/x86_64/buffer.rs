//! Bytes with labels, whose jumps get their sizes only once all the code is there.
//!
//! Jumps and padding are kept beside the bytes as gaps. Every jump starts short, and those that cannot
//! reach grow until none needs to.

use std::fmt::Write;

use super::operand::Flags;
use crate::{Global, MachineCode, Relocation, RelocationKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Label(pub u32);

/// A place in the code, before the gaps have their sizes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mark {
    offset: u32,
    gaps: u32,
}

const UNBOUND: Mark = Mark { offset: u32::MAX, gaps: 0 };
const SHORT_JUMP: u32 = 2;

#[derive(Clone, Copy)]
enum Gap {
    Jump { flags: Option<Flags>, target: Label, is_long: bool },
    Align(u32),
}

/// The multi-byte forms of `nop` that processor manuals recommend, by length.
const NOPS: [&[u8]; 8] = [
    &[0x90],
    &[0x66, 0x90],
    &[0x0f, 0x1f, 0x00],
    &[0x0f, 0x1f, 0x40, 0x00],
    &[0x0f, 0x1f, 0x44, 0x00, 0x00],
    &[0x66, 0x0f, 0x1f, 0x44, 0x00, 0x00],
    &[0x0f, 0x1f, 0x80, 0x00, 0x00, 0x00, 0x00],
    &[0x0f, 0x1f, 0x84, 0x00, 0x00, 0x00, 0x00, 0x00],
];

#[derive(Default)]
pub struct Buffer {
    bytes: Vec<u8>,
    gaps: Vec<(u32, Gap)>,
    /// The total size of the gaps before each, and of all.
    growth: Vec<u32>,
    labels: Vec<Mark>,
    /// Four-byte fields that hold the distance to a label from another, or else from their own end.
    distances: Vec<(Mark, Label, Option<Label>)>,
    relocations: Vec<(Mark, RelocationKind, Global, i32)>,
    /// What starts at each mark, when a listing was asked for.
    notes: Option<Vec<(Mark, String)>>,
}

impl Buffer {
    /// Starts a method, with the first `labels` labels made.
    pub fn reset(&mut self, labels: usize, wants_listing: bool) {
        self.bytes.clear();
        self.gaps.clear();
        cortado_ir::refill(&mut self.labels, labels, UNBOUND);
        self.distances.clear();
        self.relocations.clear();
        self.notes = wants_listing.then(Vec::new);
    }

    #[inline]
    pub fn mark(&self) -> Mark {
        Mark { offset: self.bytes.len() as u32, gaps: self.gaps.len() as u32 }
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

    pub fn relocation(&mut self, kind: RelocationKind, target: Global, addend: i32) {
        self.relocations.push((self.mark(), kind, target, addend));
        self.bytes(&[0; 4]);
    }

    pub fn distance(&mut self, to: Label, from: Option<Label>) {
        self.distances.push((self.mark(), to, from));
        self.bytes(&[0; 4]);
    }

    /// With no flags it is always taken.
    pub fn jump(&mut self, flags: Option<Flags>, target: Label) {
        self.note(|| format!("j{} L{}", flags.map_or("mp", Flags::name), target.0));
        self.gaps.push((self.bytes.len() as u32, Gap::Jump { flags, target, is_long: false }));
    }

    /// Pads to a multiple of `alignment` from the start of the method.
    pub fn align(&mut self, alignment: u32) {
        self.note(|| format!(".align {alignment}"));
        self.gaps.push((self.bytes.len() as u32, Gap::Align(alignment)));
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
        for &(offset, gap) in &self.gaps {
            total += match gap {
                Gap::Jump { is_long: false, .. } => SHORT_JUMP,
                Gap::Jump { flags, .. } => 5 + u32::from(flags.is_some()),
                Gap::Align(alignment) if is_settled => (offset + total).wrapping_neg() % alignment,
                Gap::Align(alignment) => alignment - 1,
            };
            self.growth.push(total);
        }
    }

    fn jump_distance(&self, index: usize, target: Label) -> i32 {
        self.label_offset(target) as i32 - (self.gaps[index].0 + self.growth[index + 1]) as i32
    }

    fn relax(&mut self) {
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            self.measure(false);
            for index in 0..self.gaps.len() {
                if let Gap::Jump { flags, target, is_long: false } = self.gaps[index].1
                    && i8::try_from(self.jump_distance(index, target)).is_err()
                {
                    self.gaps[index].1 = Gap::Jump { flags, target, is_long: true };
                    has_grown = true;
                }
            }
        }
        self.measure(true);
    }

    /// Gives the bytes, their alignment and their relocations.
    pub fn finish(&mut self) -> MachineCode {
        self.relax();
        let mut bytes = Vec::with_capacity(self.offset(self.mark()) as usize);
        let (mut copied, mut alignment) = (0, 1);
        for (index, &(offset, gap)) in self.gaps.iter().enumerate() {
            bytes.extend_from_slice(&self.bytes[copied..offset as usize]);
            copied = offset as usize;
            match gap {
                Gap::Jump { flags, target, is_long: false } => {
                    let opcode = flags.map_or(0xeb, |flags| 0x70 | flags as u8);
                    bytes.extend([opcode, self.jump_distance(index, target) as u8]);
                }
                Gap::Jump { flags, target, is_long: true } => {
                    match flags {
                        Some(flags) => bytes.extend([0x0f, 0x80 | flags as u8]),
                        None => bytes.push(0xe9),
                    }
                    bytes.extend(self.jump_distance(index, target).to_le_bytes());
                }
                Gap::Align(boundary) => {
                    alignment = alignment.max(boundary);
                    let end = (offset + self.growth[index + 1]) as usize;
                    while bytes.len() < end {
                        bytes.extend(NOPS[(end - bytes.len()).min(NOPS.len()) - 1]);
                    }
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
