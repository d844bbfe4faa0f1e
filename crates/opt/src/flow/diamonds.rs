//! Turns a branch whose edges meet at once, and differ only in their arguments, into a computed value.

use cortado_ir::{Binary, Block, Body, Condition, Constant, Edge, Heat, Op, Value};
use cortado_model::Kind;

use super::edges::{destination, jump};
use crate::context::{Context, may_place};
use crate::range::Range;
use crate::rewrites::Rewrite;

/// Beyond this many selects on one condition, the branch is cheaper.
const SELECT_LIMIT: usize = 2;
/// How many instructions of its arms a branch may run in any case, without and with weights.
const GUESSED_ARMS: usize = 1;
const MEASURED_ARMS: usize = 4;
/// A branch that goes its rarer way less often stays one.
const LEAST_SURPRISE: f32 = 0.08;

struct Diamond {
    block: Block,
    condition: Condition,
    operands: [Value; 2],
    taken: Edge,
    other: Edge,
}

impl Diamond {
    fn at(body: &Body, block: Block) -> Option<Self> {
        let Op::If(condition) = body.exit(block) else { return None };
        let [taken, other] = [0, 1].map(|index| destination(body, body[block].edges[index]));
        let may_move = |edge: Edge| body[edge.arguments].iter().all(|&argument| may_place(body, argument));
        let operands = body.operands(body[block].terminator).try_into().ok()?;
        (taken.target == other.target && may_move(taken) && may_move(other)).then_some(Self {
            block,
            condition,
            operands,
            taken,
            other,
        })
    }

    /// The indices of the arguments that differ.
    fn differences(&self, body: &Body) -> impl Iterator<Item = usize> {
        let pairs = body[self.taken.arguments].iter().zip(&body[self.other.arguments]);
        pairs.enumerate().filter(|(_, (a, b))| a != b).map(|(index, _)| index)
    }

    fn arms(&self, body: &Body, index: usize) -> [Value; 2] {
        [self.taken, self.other].map(|edge| body[edge.arguments][index])
    }

    /// If an argument is 1 on one edge and 0 on the other, the condition under which it is 1.
    fn boolean(&self, body: &Body, index: usize) -> Option<Condition> {
        match self.arms(body, index).map(|arm| body.constant(arm)) {
            [Some(Constant::Int(1)), Some(Constant::Int(0))] => Some(self.condition),
            [Some(Constant::Int(0)), Some(Constant::Int(1))] => Some(self.condition.negated()),
            _ => None,
        }
    }

    fn append(&self, body: &mut Body, op: Op, kind: Kind, operands: &[Value]) -> Value {
        body.append(self.block, op, kind, operands, body[body[self.block].terminator].position)
    }

    /// Replaces the branch by a jump whose differing arguments `choose` computes.
    fn collapse(&self, body: &mut Body, mut choose: impl FnMut(&mut Body, usize) -> Value) {
        let arguments = body.extend_list(self.taken.arguments, &[]);
        for index in 0..arguments.len() {
            if body[arguments][index] != body[self.other.arguments][index] {
                body[arguments][index] = choose(body, index);
            }
        }
        jump(body, self.block, Edge::normal(self.taken.target, arguments));
    }
}

/// `b != 0 ? 1 : 0` is `b`, and the opposite is `b ^ 1`, but only when `b` is known to be 0 or 1.
pub(super) fn pass_booleans(body: &mut Body, cx: &mut Context) {
    for index in 0..body.layout.len() {
        let Some(diamond) = Diamond::at(body, body.layout[index]) else { continue };
        let [tested, zero] = diamond.operands;
        if body.constant(zero) == Some(Constant::Int(0))
            && Range::of(body, tested).is_within(Range::BOOLEAN)
            && diamond.differences(body).count() == 1
            && let Some(argument) = { diamond.differences(body).next() }
            && let Some(condition @ (Condition::Eq | Condition::Ne)) = diamond.boolean(body, argument)
            && cx.rewrites.allow(Rewrite::BooleanDiamond)
        {
            diamond.collapse(body, |body, _| {
                if condition == Condition::Ne {
                    return tested;
                }
                let one = body.intern(Constant::Int(1));
                diamond.append(body, Op::Binary(Binary::Xor), Kind::Int, &[tested, one])
            });
        }
    }
}

/// A processor runs on past such a branch, but must wait for the condition of a select.
fn is_predictable(body: &Body, block: Block) -> bool {
    let [a, b] = [0, 1].map(|edge| f32::from(body[block].edges[edge].weight));
    a.min(b) < LEAST_SURPRISE * (a + b)
}

/// Moves a little integer arithmetic from the arms of a branch in front of it, if they then only jump to one merge.
fn empty_short_arms(body: &mut Body, cx: &mut Context) {
    cx.graph.require_cfg(body);
    for index in 0..body.layout.len() {
        let block = body.layout[index];
        let (Op::If(_), &[first, second]) = (body.exit(block), &body[block].edges[..]) else { continue };
        let is_cheap = |&value: &Value| {
            let is_simple = matches!(body[value].op, Op::Binary(op) if !matches!(op, Binary::Div | Binary::Rem | Binary::Mul));
            (is_simple || body[value].op == Op::Negate) && !body[value].kind.is_float()
        };
        let is_arm = |edge: &Edge| {
            let arm = &body[edge.target];
            cx.graph.cfg.incoming(edge.target).len() == 1
                && body.ends_in_goto(edge.target)
                && arm.params.is_empty()
                && arm.instructions.iter().all(is_cheap)
        };
        let [a, b] =
            [first, second].map(|edge| if is_arm(&edge) { body[edge.target].edges[0] } else { edge });
        let arms: Vec<Block> =
            [first, second].iter().filter(|edge| is_arm(edge)).map(|edge| edge.target).collect();
        let size: usize = arms.iter().map(|&arm| body[arm].instructions.len()).sum();
        let differing = || body[a.arguments].iter().zip(&body[b.arguments]).filter(|(a, b)| a != b);
        let tested = body.operands(body[block].terminator)[0];
        if (1..=if first.weight == 0 { GUESSED_ARMS } else { MEASURED_ARMS }).contains(&size)
            && a.target == b.target
            && !is_predictable(body, block)
            && !compares_floats(body, tested)
            && differing().count() <= SELECT_LIMIT
            && differing().all(|(&a, _)| !body[a].kind.is_float())
            && cx.rewrites.allow(Rewrite::FormSelect)
        {
            for value in arms
                .into_iter()
                .flat_map(|arm| std::mem::take(&mut body[arm].instructions))
                .collect::<Vec<_>>()
            {
                body[value].block = block;
                body[block].instructions.push(value);
            }
        }
    }
}

/// The flags of such a comparison need a second test, for NaN, which only a branch makes cheaply.
fn compares_floats(body: &Body, tested: Value) -> bool {
    matches!(body[tested].op, Op::Compare(_)) && body[body.operands(tested)[0]].kind.is_float()
}

/// Makes a `Test` or `Select` of each differing argument. Both arms exist already, so nothing new can throw.
pub(crate) fn form_selects(body: &mut Body, cx: &mut Context) {
    let before = cx.rewrites.in_body;
    if cx.pipeline.is_native() && body.heat == Heat::Hot {
        empty_short_arms(body, cx);
    }
    for index in 0..body.layout.len() {
        let Some(diamond) = Diamond::at(body, body.layout[index]) else { continue };
        let parameter = |body: &Body, index: usize| body[body[diamond.taken.target].params[index]];
        // A select of references needs the type that the verifier gave their merge.
        // Machines move only integer registers on a condition.
        let has_type = |index| match parameter(body, index) {
            parameter if cx.pipeline.is_native() => !parameter.kind.is_float(),
            parameter => parameter.kind != Kind::Reference || parameter.op != Op::Param(None),
        };
        let is_value = |index| diamond.boolean(body, index).is_some();
        if cx.pipeline.is_native()
            && (compares_floats(body, diamond.operands[0])
                || is_predictable(body, diamond.block) && !diamond.differences(body).all(is_value))
            || !(1..=SELECT_LIMIT).contains(&diamond.differences(body).count())
            || !diamond.differences(body).all(has_type)
            || !diamond.operands.iter().all(|&operand| may_place(body, operand))
            || !cx.rewrites.allow(Rewrite::FormSelect)
        {
            continue;
        }
        diamond.collapse(body, |body, index| {
            let boolean = diamond.boolean(body, index);
            let test = Op::Test(boolean.unwrap_or(diamond.condition));
            let test = diamond.append(body, test, Kind::Int, &diamond.operands);
            let (parameter, [a, b]) = (parameter(body, index), diamond.arms(body, index));
            match parameter.op {
                Op::Param(ty) if boolean.is_none() => {
                    diamond.append(body, Op::Select(ty), parameter.kind, &[test, a, b])
                }
                _ => test,
            }
        });
    }
    if cx.rewrites.in_body != before {
        cx.graph.settle(body);
    }
}
