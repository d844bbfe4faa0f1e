//! The names of methods, branches, calls and classes in a profile. Stored profiles depend on every detail.

use cortado_abi::profile::CONTEXT_DEPTH;
use cortado_ir::{Block, Body, Op, Position};
use cortado_model::{MethodRef, Type};
use hashbrown::HashMap;

/// FNV-1a.
fn mix(key: u64, bytes: &[u8]) -> u64 {
    bytes.iter().fold(key, |key, &byte| (key ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

pub fn class_key(ty: Type) -> u64 {
    mix(0xcbf2_9ce4_8422_2325, ty.name())
}

fn with_signature(key: u64, method: MethodRef) -> u64 {
    method.proto.types().fold(mix(key, method.name.bytes()), |key, ty| mix(mix(key, b";"), ty.name()))
}

/// Where a method is in the source. Lines count from its first, so that changes above it do no harm.
#[derive(Clone, Copy, Default)]
pub(crate) struct Origin {
    pub key: u64,
    first_line: u16,
}

impl Origin {
    /// `body` has nothing inlined.
    pub fn of(body: &Body) -> Self {
        let first_line = body.positions.values().filter_map(|position| position.line).min().unwrap_or(0);
        Self { key: with_signature(mix(class_key(body.method.owner), b"."), body.method), first_line }
    }

    fn line_key(self, line: Option<u16>) -> u64 {
        mix(self.key, &line.map_or(u16::MAX, |line| line.wrapping_sub(self.first_line)).to_le_bytes())
    }

    /// The blocks that end in a branch, each named by its line, its place on that and its number of edges.
    pub fn branches(self, body: &Body) -> Vec<(Block, u64)> {
        let mut earlier: HashMap<Option<u16>, u32> = HashMap::new();
        let branches =
            body.layout.iter().filter(|&&block| matches!(body.exit(block), Op::If(_) | Op::Switch(_)));
        let name = |&block: &Block| {
            let line = body.positions[body[body[block].terminator].position].line;
            let place = *earlier.entry(line).and_modify(|count| *count += 1).or_default();
            let shape = [place, body[block].edges.len() as u32].map(u32::to_le_bytes);
            (block, mix(self.line_key(line), shape.as_flattened()))
        };
        branches.map(name).collect()
    }

    /// The keys of a call as seen from its own method, from that one's caller, and so on. 0 past the outermost.
    pub fn contexts(
        body: &Body,
        call: MethodRef,
        position: Position,
        origin_of: impl Fn(MethodRef) -> Self,
    ) -> [u64; CONTEXT_DEPTH] {
        let (mut key, mut next) = (with_signature(0, call), Some(position));
        std::array::from_fn(|_| {
            let Some(frame) = next.map(|position| body.positions[position]) else { return 0 };
            (key, next) =
                (mix(key, &origin_of(frame.method).line_key(frame.line).to_le_bytes()), frame.caller);
            key
        })
    }
}
