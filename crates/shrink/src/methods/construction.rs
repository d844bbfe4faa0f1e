//! Where an object is live that its constructor has not been called on. Frames there are large, and HotSpot allows
//! no backward jump, so only straight code is inlined.

use cortado_ir::{Block, Body, Cfg, Op, Value};
use cranelift_entity::EntityRef;

/// By value: whether the instruction runs while some object is not constructed yet.
pub(super) fn find_unconstructed(body: &Body, cfg: &mut Cfg) -> Vec<bool> {
    let mut is_inside = vec![false; body.value_count()];
    let (mut has_cfg, mut constructs_receiver) = (false, !body.method.is_constructor());
    // By block: the constructor call whose walk came by last.
    let mut visits = vec![Value::NONE; body.block_count()];
    for call in body.instructions() {
        if !matches!(body[call].op, Op::Invoke(_, _, method) if method.is_constructor()) {
            continue;
        }
        let (object, block) = (body.operands(call)[0], body[call].block);
        if body.receiver() == Some(object) {
            constructs_receiver |= block == Block::ENTRY;
        } else if !matches!(body[object].op, Op::New(_)) {
            return vec![true; body.value_count()];
        }
        let mut pending = vec![(block, Some(call))];
        while let Some((block, end)) = pending.pop() {
            let before =
                body[block].instructions.iter().rev().skip_while(|&&it| end.is_some_and(|end| it != end));
            let inside = before.skip(usize::from(end.is_some())).take_while(|&&it| it != object);
            inside.for_each(|it| is_inside[it.index()] = true);
            if body[object].block == block {
                continue;
            } else if !std::mem::replace(&mut has_cfg, true) {
                cfg.compute(body);
            }
            for incoming in cfg.incoming(block) {
                if std::mem::replace(&mut visits[incoming.from.index()], call) != call {
                    pending.push((incoming.from, None));
                }
            }
        }
    }
    if constructs_receiver { is_inside } else { vec![true; body.value_count()] }
}
