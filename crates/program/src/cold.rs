//! Which blocks seldom run.

use cortado_ir::{Body, Cfg, Op};
use cranelift_entity::EntityRef;

/// By block: whether it only runs on the way to a throw, or in a class initializer or a table-like
/// method with no loops.
pub fn cold_blocks(body: &Body, cfg: &Cfg) -> Vec<bool> {
    const TABLE_LIKE: usize = 300;
    let is_table = body.layout.iter().any(|&block| body[block].instructions.len() > TABLE_LIKE);
    let runs_once = (body.method.is_class_initializer() || is_table) && !cfg.has_loops();
    let mut is_cold = vec![runs_once; body.block_count()];
    for &block in cfg.reverse_postorder().iter().rev() {
        let mut successors = body[block].edges.iter().filter(|edge| !edge.is_catch());
        let leads_to_throw =
            !matches!(body.exit(block), Op::Return) && successors.all(|edge| is_cold[edge.target.index()]);
        is_cold[block.index()] |= leads_to_throw;
    }
    is_cold
}
