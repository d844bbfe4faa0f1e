//! Turns a branch whose edges meet at once, and differ only in their arguments, into a computed value.

use cortado_ir::{Binary, Block, Body, Condition, Constant, Edge, Op, Value};
use cortado_model::Kind;

use super::edges::{destination, jump};
use crate::context::{Context, may_place};
use crate::range::Range;
use crate::rewrites::Rewrite;

/// Beyond this many selects on one condition, the branch is cheaper.
const SELECT_LIMIT: usize = 2;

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

    /// The flags of such a comparison need a second test, for NaN, which only a branch makes cheaply.
    fn compares_floats(&self, body: &Body) -> bool {
        let tested = self.operands[0];
        matches!(body[tested].op, Op::Compare(_)) && is_floating(body[body.operands(tested)[0]].kind)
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

fn is_floating(kind: Kind) -> bool {
    matches!(kind, Kind::Float | Kind::Double)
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

/// Makes a `Test` or `Select` of each differing argument. Both arms exist already, so nothing new can throw.
pub(crate) fn form_selects(body: &mut Body, cx: &mut Context) {
    let before = cx.rewrites.in_body;
    for index in 0..body.layout.len() {
        let Some(diamond) = Diamond::at(body, body.layout[index]) else { continue };
        let parameter = |body: &Body, index: usize| body[body[diamond.taken.target].params[index]];
        // A select of references needs the type that the verifier gave their merge.
        // Machines move only integer registers on a condition.
        let has_type = |index| match parameter(body, index) {
            parameter if cx.pipeline.is_native() => !is_floating(parameter.kind),
            parameter => parameter.kind != Kind::Reference || parameter.op != Op::Param(None),
        };
        if cx.pipeline.is_native() && diamond.compares_floats(body)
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
