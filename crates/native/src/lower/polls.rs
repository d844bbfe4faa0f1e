//! Places the polls at which a thread lets the collector stop it.

use cortado_ir::low::Low;
use cortado_ir::{Binary, Block, Body, Cfg, Condition, Constant, Loop, Loops, Memory, Op, Value};
use cortado_model::Kind;

/// A method that calls itself gets a poll, and so does each loop, unless it is sure to end soon: it is innermost,
/// counts an int to a bound, and neither calls nor synchronizes.
pub(super) fn add_polls(body: &mut Body, cfg: &Cfg) {
    let calls_itself =
        |&value: &Value| matches!(body[value].op, Op::Invoke(_, _, method) if method == body.method);
    if body.layout.iter().flat_map(|&block| &body[block].instructions).any(calls_itself) {
        add_poll(body, Block::ENTRY);
    }
    if !cfg.has_loops() {
        return;
    }
    let loops = Loops::of(body, cfg);
    let mut is_brief: Vec<bool> = loops.iter().map(|id| is_counted(body, cfg, &loops, id)).collect();
    let may_wait = |&value: &Value| {
        matches!(body[value].op, Op::Invoke(..) | Op::NewArray(_))
            || body.effects(value).memory == Memory::Barrier
    };
    let waiting =
        cfg.reverse_postorder().iter().filter(|&&block| body[block].instructions.iter().any(may_wait));
    let outer = loops.iter().filter_map(|id| loops[id].parent);
    for id in waiting.filter_map(|&block| loops.innermost(block)).chain(outer) {
        is_brief[id.as_u32() as usize] = false;
    }
    for id in loops.iter().filter(|id| !is_brief[id.as_u32() as usize]) {
        add_poll(body, loops[id].header);
    }
}

fn add_poll(body: &mut Body, block: Block) {
    let position = body[body[block].instructions.first().copied().unwrap_or(body[block].terminator)].position;
    let poll = body.create(block, Op::Low(Low::Poll), Kind::Void, &[], position);
    body[block].instructions.insert(0, poll);
}

/// Whether the header leaves the loop once a parameter that steps by one reaches a bound, which it must
/// before it can wrap.
fn is_counted(body: &Body, cfg: &Cfg, loops: &Loops, id: Loop) -> bool {
    let header = loops[id].header;
    let Op::If(condition) = body.exit(header) else { return false };
    let stays_if = match [0, 1].map(|edge| loops.contains(id, body[header].edges[edge].target)) {
        [true, false] => condition,
        [false, true] => condition.negated(),
        _ => return false,
    };
    let [counter, bound] = [0, 1].map(|index| body.operands(body[header].terminator)[index]);
    let Some(index) = body[header].params.iter().position(|&param| param == counter) else { return false };
    let is_inner = |limit: i32| matches!(body.constant(bound), Some(Constant::Int(bound)) if bound != limit);
    let step = match stays_if {
        Condition::Lt => 1,
        Condition::Gt => -1,
        Condition::Le if is_inner(i32::MAX) || body[bound].op == Op::ArrayLength => 1,
        Condition::Ge if is_inner(i32::MIN) => -1,
        _ => return false,
    };
    let steps = |next: Value| match (body[next].op, body.operands(next)) {
        (Op::Binary(op @ (Binary::Add | Binary::Sub)), &[base, by]) => {
            let wanted = if op == Binary::Add { step } else { -step };
            base == counter && body.constant(by) == Some(Constant::Int(wanted))
        }
        _ => false,
    };
    let mut back_edges = cfg.incoming(header).iter().filter(|edge| cfg.is_retreating(edge.from, header));
    !loops[id].is_irreducible
        && !cfg.is_handler(body, header)
        && back_edges.all(|edge| steps(body[edge.of(body).arguments][index]))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The polls of a loop with this test, body and step. A bar separates lines.
    fn polls(test: &str, inside: &str, step: &str) -> usize {
        let code = format!(
            "method static T.f(I[I)V {{|entry(n, a):|goto head(0)|head(i: int):|length = array_length a\
             |if {test} then inside else done|inside:|{inside}|j = {step}|goto head(j)|done:|return|}}"
        );
        let mut body = cortado_ir::parse(&code.replace('|', "\n")).unwrap().bodies.remove(0);
        let cfg = Cfg::of(&body);
        add_polls(&mut body, &cfg);
        body.to_string().matches("poll").count()
    }

    #[test]
    fn only_a_loop_that_must_end_soon_goes_without() {
        assert_eq!(polls("lt i, n", "array_store int a, i, 0", "add i, 1"), 0);
        assert_eq!(polls("le i, length", "", "add i, 1"), 0);
        assert_eq!(polls("ge i, -9", "", "sub i, 1"), 0);
        assert_eq!(polls("le i, n", "", "add i, 1"), 1);
        assert_eq!(polls("ge i, -2147483648", "", "add i, -1"), 1);
        assert_eq!(polls("lt i, n", "", "add i, 2"), 1);
        assert_eq!(polls("lt i, n", "", "sub i, 1"), 1);
        assert_eq!(polls("lt i, n", "invoke_static T.g()V", "add i, 1"), 1);
        let inner = "goto again(0)|again(p: int):|q = add p, 1|if lt p, n then again(q) else on|on:";
        assert_eq!(polls("lt i, n", inner, "add i, 1"), 1);
    }
}
