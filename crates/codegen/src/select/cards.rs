//! Which stores must mark a card.

use cortado_abi::FRESH_OBJECT_SIZE;
use cortado_ir::low::{Base, Low, Scalar};
use cortado_ir::{Block, Body, Op, Value, refill};
use cranelift_entity::EntityRef;

use crate::layout::Layout;
use crate::machine::Known;

#[derive(Default)]
pub struct Cards {
    /// By value.
    is_marking: Vec<bool>,
    /// By block: the small object that was allocated last as it ends, if no safepoint has come since.
    fresh: Vec<Option<Value>>,
}

impl Cards {
    pub fn compute(&mut self, body: &Body, layout: &Layout) {
        refill(&mut self.is_marking, body.value_count(), false);
        refill(&mut self.fresh, body.block_count(), None);
        layout.order.iter().for_each(|&block| self.visit(body, layout, block));
    }

    #[inline]
    pub fn is_marked_by(&self, access: Value) -> bool {
        self.is_marking[access.index()]
    }

    fn visit(&mut self, body: &Body, layout: &Layout, block: Block) {
        let brought = layout
            .cfg
            .incoming(block)
            .iter()
            .map(|edge| self.fresh[edge.from.index()].filter(|_| !edge.of(body).is_catch()));
        let mut fresh = brought.reduce(|first, second| first.filter(|_| first == second)).flatten();
        for &value in &body[block].instructions {
            let (Op::Low(low), operands) = (body[value].op, body.operands(value)) else { continue };
            match low {
                // Null and static objects are never young.
                Low::Store(at) | Low::Exchange(at) | Low::CompareExchange(at) => {
                    self.is_marking[value.index()] = at.base == Base::Object
                        && matches!(at.scalar, Scalar::Reference | Scalar::WordReference)
                        && Known::of(body, operands[operands.len() - 1]).is_none()
                        && fresh != Some(operands[0]);
                }
                Low::Allocate => {
                    let is_small =
                        |size| matches!(size, Known::Integer(size) if size <= FRESH_OBJECT_SIZE.into());
                    fresh = Known::of(body, operands[1]).is_some_and(is_small).then_some(value);
                }
                Low::Load(_) | Low::Trap(..) | Low::Fence(_) => {}
                _ if crate::machine::has_effect(body[value].op) => fresh = None,
                _ => {}
            }
        }
        self.fresh[block.index()] = fresh;
    }
}
