//! Places the code of all methods. On armv7 a call spans only 16 MB, so the code is cut into stretches, and one that
//! must go beyond the next stretch goes by way of an island of jumps after its own.

use std::collections::HashMap;

use crate::{Global, MachineCode, RelocationKind, Target};

/// Two stretches, with padding and islands, must be within the span of a call. An island takes 8 bytes for each target.
const STRETCH: usize = 6 << 20;
/// `ldr.w pc, [pc]`, and the address that it loads.
const JUMP: [u8; 8] = [0xdf, 0xf8, 0x00, 0xf0, 0, 0, 0, 0];

const PAGE: usize = 4096;

/// The first start, from `earliest` on, at which nothing like a wide branch lies across the end of a page. The
/// Cortex-A8 may send such a branch astray (erratum 657417), and the linker's cure is a stub after all the code,
/// which a branch in large code cannot reach.
fn clear_of_page_ends(code: &[u8], earliest: usize, alignment: usize) -> usize {
    let is_branch = |at: usize| matches!(code.get(at..at + 4), Some(&[_, 0xf0..=0xf7, _, 0x80..=0xff]));
    let is_clear = |&start: &usize| !(PAGE - 2 - start % PAGE..code.len()).step_by(PAGE).any(is_branch);
    let first = earliest.next_multiple_of(alignment.max(2));
    (first..first + PAGE).step_by(alignment.max(2)).find(is_clear).unwrap_or(first)
}

#[derive(Default)]
pub struct Placement {
    pub text: Vec<u8>,
    /// Of each method.
    pub offsets: Vec<u32>,
    /// The offset of each call that goes to an island, and that of its jump there.
    pub detours: HashMap<u32, u32>,
    /// The offset of each jump's address, which is patched as a branch to the target.
    pub jumps: Vec<(u32, Global)>,
}

impl Placement {
    /// `index_of` gives a target's place among the methods, or none for the runtime's, whose veneers come last.
    pub fn new(target: Target, methods: &[&MachineCode], index_of: impl Fn(Global) -> Option<usize>) -> Self {
        let stretch_size = if target == Target::Armv7 { STRETCH } else { usize::MAX };
        let mut size = 0;
        let stretch_of = |code: &&MachineCode| {
            size += code.bytes.len() + code.alignment as usize;
            size / stretch_size
        };
        let stretches: Vec<usize> = methods.iter().map(stretch_of).collect();
        let (mut placement, mut far_calls) = (Self::default(), Vec::new());
        for (index, code) in methods.iter().enumerate() {
            let alignment = code.alignment.max(1) as usize;
            if target == Target::Armv7 {
                placement.text.resize(clear_of_page_ends(&code.bytes, placement.text.len(), alignment), 0);
            }
            let start = placement.append(&code.bytes, alignment);
            placement.offsets.push(start);
            let is_far = |to: Global| {
                stretches[index_of(to).unwrap_or(methods.len() - 1)].abs_diff(stretches[index]) > 1
            };
            let calls = code.relocations.iter().filter(|it| it.kind == RelocationKind::Branch);
            if size / stretch_size > 1 {
                far_calls
                    .extend(calls.filter(|it| is_far(it.target)).map(|it| (start + it.offset, it.target)));
            }
            if stretches.get(index + 1) != Some(&stretches[index]) {
                placement.add_island(std::mem::take(&mut far_calls));
            }
        }
        placement
    }

    fn append(&mut self, bytes: &[u8], alignment: usize) -> u32 {
        let start = self.text.len().next_multiple_of(alignment);
        self.text.resize(start, 0);
        self.text.extend_from_slice(bytes);
        start as u32
    }

    fn add_island(&mut self, calls: Vec<(u32, Global)>) {
        let mut starts = HashMap::new();
        for (call, target) in calls {
            let start = *starts.entry(target).or_insert_with(|| {
                let start = self.append(&JUMP, 4);
                self.jumps.push((start + 4, target));
                start
            });
            self.detours.insert(call, start);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_branch_across_the_end_of_a_page_moves_its_method() {
        let (nop, call, load) = ([0x00, 0xbf], [0x00, 0xf0, 0x00, 0xf8], [0xd0, 0xf8, 0x00, 0x80]);
        let start = 2 * PAGE - 4;
        assert_eq!(clear_of_page_ends(&[&nop[..], &call].concat(), start, 4), start + 4);
        assert_eq!(clear_of_page_ends(&[&call[..], &call].concat(), start, 4), start);
        assert_eq!(clear_of_page_ends(&[&nop[..], &load].concat(), start, 4), start);
    }
}
