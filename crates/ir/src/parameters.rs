//! Finds block parameters that can only ever hold one other value, and replaces them by it.
//!
//! The search is optimistic, so it also removes cycles of parameters that pass one value among
//! themselves, as nested and irreducible loops have.

use cranelift_entity::EntityRef;

use crate::{Block, Body, Cfg, Op, Value, refill};

#[derive(Default)]
pub struct RedundantParameters {
    /// For a parameter: `NONE` until an argument is seen, then that value, or itself once two differ.
    source: Vec<Value>,
}

/// Rounds after which a search that still changes is given up. Real code settles in three or four.
const ROUND_LIMIT: usize = 64;

impl RedundantParameters {
    /// Returns whether it removed any. `cfg` must cover the whole layout, and stays valid.
    pub fn remove(&mut self, body: &mut Body, cfg: &Cfg) -> bool {
        let blocks = &cfg.reverse_postorder()[1..];
        if blocks.iter().all(|&block| body[block].params.is_empty()) {
            return false;
        }
        refill(&mut self.source, body.value_count(), Value::NONE);
        let is_settled = (0..ROUND_LIMIT).any(|_| {
            let changed = blocks.iter().fold(false, |changed, &block| self.visit(body, cfg, block) | changed);
            !changed || !cfg.has_loops()
        });
        let mut changed = false;
        for &block in blocks.iter().filter(|_| is_settled) {
            for index in 0..body[block].params.len() {
                let param = body[block].params[index];
                if self.source[param.index()] != param {
                    body.replace(param, self.source[param.index()]);
                    changed = true;
                }
            }
        }
        body.sweep();
        changed
    }

    fn visit(&mut self, body: &Body, cfg: &Cfg, block: Block) -> bool {
        let params = &body[block].params;
        if params.is_empty() {
            return false;
        }
        let first = usize::from(cfg.is_handler(body, block));
        params[..first].iter().for_each(|exception| self.source[exception.index()] = *exception);
        let mut changed = false;
        for (index, &param) in params[first..].iter().enumerate() {
            if self.source[param.index()] == param {
                continue;
            }
            let mut sources = cfg
                .incoming(block)
                .iter()
                .map(|incoming| self.source_of(body, body[incoming.of(body).arguments][index]))
                .filter(|&source| source != Value::NONE && source != param);
            let only = sources.next().filter(|&first| sources.all(|other| other == first));
            let source = only.unwrap_or(param);
            changed |= std::mem::replace(&mut self.source[param.index()], source) != source;
        }
        changed
    }

    fn source_of(&self, body: &Body, value: Value) -> Value {
        match body[value].op {
            Op::Param(_) if body[value].block != Block::ENTRY => self.source[value.index()],
            _ => value,
        }
    }
}
