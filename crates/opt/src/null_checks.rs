//! Checks for null before a cast, when the next instruction would check its result. A cast lets null pass and has
//! no other effect, so the same exception is thrown at the same position, and the cast needs no branch for null.

use cortado_ir::{Body, Checks, Op, Value};
use cortado_model::Kind;

use crate::context::Context;
use crate::rewrites::Rewrite;

pub(crate) fn check_before_casts(body: &mut Body, cx: &mut Context) {
    for place in 0..body.layout.len() {
        let block = body.layout[place];
        let pairs = body[block].instructions.windows(2);
        let Some(first) = { pairs }.position(|pair| is_dereferenced_cast(body, pair[0], pair[1])) else {
            continue;
        };
        let rest = body[block].instructions.split_off(first);
        for (index, &value) in rest.iter().enumerate() {
            if let Some(&user) = rest.get(index + 1).filter(|&&user| is_dereferenced_cast(body, value, user))
                && cx.rewrites.allow(Rewrite::CheckBeforeCast)
            {
                body.append(
                    block,
                    Op::NullCheck,
                    Kind::Void,
                    &[body.operands(value)[0]],
                    body[user].position,
                );
                body[user].checks -= Checks::NULL;
            }
            body[block].instructions.push(value);
        }
    }
}

/// The null check must be the user's first, and must not leave handlers behind.
fn is_dereferenced_cast(body: &Body, cast: Value, user: Value) -> bool {
    body[cast].checks == Checks::CAST
        && body[user].checks & (Checks::LINK | Checks::NULL) == Checks::NULL
        && body.operands(user)[0] == cast
        && body.guarded(body[user].block) != Some(user)
}
