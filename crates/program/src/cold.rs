//! Which blocks seldom run.

use cortado_ir::{Block, Body, Cfg, Frequencies, Heat, Loops};
use cranelift_entity::EntityRef;

/// By block: whether it is rare, or its method runs only once.
pub fn cold_blocks(body: &Body, cfg: &Cfg) -> Vec<bool> {
    let frequencies = Frequencies::of(body, cfg, &Loops::of(body, cfg));
    // What is rare in a hot method may still be common enough.
    let is_cold = |block| match body.heat {
        Heat::Cold => true,
        Heat::Warm => frequencies.is_rare(block),
        Heat::Hot => frequencies.is_rare(block) && frequencies.of_block(block) < 1e-3,
    };
    (0..body.block_count()).map(Block::new).map(is_cold).collect()
}
