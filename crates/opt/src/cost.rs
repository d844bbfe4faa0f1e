//! Estimates of class-file bytes, and every decision of the size pipeline that rests on them. Nothing here
//! bears on whether a rewrite is legal.
//!
//! The back end keeps a value with one use on the operand stack, and makes a constant again at each use. Any
//! other value costs a store, a load for each use, and room in the frame of each merge that it outlives.

use cortado_ir::{Block, Body, Constant, Edge, Invoke, Op, Value, refill};
use cortado_model::Kind;
use cranelift_entity::EntityRef;

use crate::Pipeline;

const JUMP: i32 = 3;
/// A new stack map frame, or one more local in the frames that exist.
const FRAME: i32 = 3;
/// Locals with one-byte loads and stores. The others take two.
const SHORT_LOCALS: u32 = 4;

fn push_bytes(constant: Constant) -> i32 {
    constant.immediate_size().map_or(if constant.kind().width() == 2 { 3 } else { 2 }, |size| size as i32)
}

/// Strings are not counted, because no pass makes a new one.
fn pool_bytes(constant: Constant) -> i32 {
    match constant.kind() {
        _ if constant.immediate_size().is_some() => 0,
        Kind::Int | Kind::Float => 5,
        Kind::Long | Kind::Double => 9,
        Kind::Reference | Kind::Void => 0,
    }
}

fn opcode_bytes(op: Op) -> i32 {
    match op {
        Op::Param(_) => 0,
        Op::ClassConstant(_) | Op::DynamicConstant(_) | Op::Forget => 2,
        Op::GetField(_) | Op::PutField(_) | Op::GetStatic(_) | Op::PutStatic(_) => 3,
        Op::Invoke(Invoke::Interface, ..) | Op::InvokeDynamic(_) => 5,
        Op::Invoke(..) | Op::CheckCast(_) | Op::InstanceOf(_) | Op::NewArray(_) | Op::If(_) | Op::Goto => 3,
        Op::New(_) | Op::NullCheck => 4,
        Op::Test(_) | Op::Select(_) => 8,
        _ => 1,
    }
}

/// About how many bytes the body's code and frames take.
pub fn estimate_bytes(body: &Body) -> i32 {
    let block_bytes = |&block: &Block| {
        let data = &body[block];
        let exit = match body.exit(block) {
            Op::Try(_) => 0,
            Op::Switch(_) => 4 * data.edges.len() as i32 + 8,
            _ => tail_bytes(body, data.terminator),
        };
        let frame = if matches!(body.exit(block), Op::If(_) | Op::Goto) { FRAME } else { 0 };
        let code =
            data.instructions.iter().map(|&value| tail_bytes(body, value) + argument_loads(body, value));
        code.sum::<i32>()
            + exit
            + frame
            + if block == Block::ENTRY { 0 } else { 2 * data.params.len() as i32 }
    };
    body.layout.iter().map(block_bytes).sum()
}

/// The operands that [`tail_bytes`] takes to be on the stack, but that are in locals.
fn argument_loads(body: &Body, value: Value) -> i32 {
    let is_loaded = |&&operand: &&Value| {
        matches!(body[operand].op, Op::Param(_)) && body[operand].block == body[value].block
    };
    body.operands(value).iter().filter(is_loaded).count() as i32
}

/// The costs of values in one body. Uses are counted at the first question, which most bodies never ask.
#[derive(Default)]
pub(crate) struct Costs {
    counts_bytes: bool,
    uses: Vec<u32>,
    /// The bytes of a load or store of a new local.
    local: i32,
}

impl Costs {
    pub fn reset(&mut self, pipeline: Pipeline) {
        self.counts_bytes = pipeline == Pipeline::Size;
        self.uses.clear();
    }

    fn count_uses(&mut self, body: &Body) {
        refill(&mut self.uses, body.value_count(), 0);
        let mut locals = u32::from(body.method.proto.parameter_words) + u32::from(!body.is_static());
        for &block in &body.layout {
            let data = &body[block];
            let users = data.instructions.iter().chain([&data.terminator]);
            let users = users.filter(|&&user| !body.is_gone(user) && !body[user].op.is_marker());
            for list in
                users.map(|&user| body[user].operands).chain(data.edges.iter().map(|edge| edge.arguments))
            {
                for used in body[list].iter().map(|&used| body.resolve(used)) {
                    self.uses[used.index()] += 1;
                    let is_new_local = !matches!(body[used].op, Op::Const(_) | Op::Param(_) | Op::New(_));
                    locals += u32::from(self.uses[used.index()] == 2 && is_new_local);
                }
            }
            locals += if block == Block::ENTRY { 0 } else { data.params.len() as u32 };
        }
        self.local = if locals < SHORT_LOCALS { 1 } else { 2 };
    }

    fn uses(&mut self, body: &Body, value: Value) -> i32 {
        if self.uses.is_empty() {
            self.count_uses(body);
        }
        self.uses.get(value.index()).map_or(0, |&uses| uses as i32)
    }

    /// Call before `old` is replaced by `new`.
    pub fn note_replacement(&mut self, body: &Body, old: Value, new: Value) {
        if old.index().max(new.index()) < self.uses.len() {
            self.uses[new.index()] += self.uses[old.index()];
            for &operand in body.operands(old) {
                if let Some(uses) = self.uses.get_mut(body.resolve(operand).index()) {
                    *uses = uses.saturating_sub(1);
                }
            }
        }
    }

    /// The bytes that compute `value` from its operands.
    fn computation(&self, body: &Body, value: Value) -> i32 {
        let push = |&operand: &Value| match body[operand].op {
            Op::Const(constant) => push_bytes(constant),
            Op::Param(_) if body[operand].block == Block::ENTRY => 1,
            _ => self.local,
        };
        opcode_bytes(body[value].op) + body.operands(value).iter().map(push).sum::<i32>()
    }

    /// The bytes saved when the uses of `value` read another value's local instead.
    pub fn saving(&mut self, body: &Body, value: Value) -> i32 {
        if !self.counts_bytes {
            return 0;
        }
        let uses = self.uses(body, value);
        self.computation(body, value) + if uses == 1 { -self.local } else { self.local }
    }

    /// As [`Costs::saving`], when a load becomes `narrowing` of the stored value.
    pub fn narrowing_saving(&mut self, body: &Body, load: Value, narrowing: Op) -> i32 {
        self.saving(body, load) - opcode_bytes(narrowing) - i32::from(matches!(narrowing, Op::Binary(_)))
    }

    /// Whether a [`Costs::saving`] is worth keeping `earlier` in a local.
    pub fn reuse_pays(&mut self, body: &Body, earlier: Value, saving: i32, crosses_merge: bool) -> bool {
        if !self.counts_bytes || matches!(body[earlier].op, Op::Param(_)) {
            return true;
        }
        let new_local = if self.uses(body, earlier) > 1 { 0 } else { 2 * self.local };
        saving > new_local + if crosses_merge { FRAME } else { 0 }
    }

    /// Whether `constant` at each use of `value` is no larger.
    pub fn constant_pays(&mut self, body: &Body, value: Value, constant: Constant) -> bool {
        if !self.counts_bytes || push_bytes(constant) == 1 {
            return true;
        }
        let uses = self.uses(body, value);
        let freed = body.operands(value).iter().filter_map(|&operand| body.constant(operand)).map(pool_bytes);
        let local = if uses > 1 { (uses + 1) * self.local } else { 0 };
        uses * push_bytes(constant) + pool_bytes(constant)
            <= self.computation(body, value) + freed.sum::<i32>() + local
    }

    /// Whether it pays to use the operand of `inner` in its place. If `inner` stays, both need locals.
    pub fn bypass_pays(&mut self, body: &Body, inner: Value) -> bool {
        !self.counts_bytes || self.uses(body, inner) <= 1
    }
}

/// Whether to use `constant` where a variable is known to hold it.
pub(crate) fn known_constant_pays(pipeline: Pipeline, constant: Constant) -> bool {
    match pipeline {
        Pipeline::Size => push_bytes(constant) == 1,
        // The variable is in a register, and the constant would have to be loaded into one.
        Pipeline::Dex => false,
        _ => true,
    }
}

/// Whether one operation on `combined` is no larger than one on each of `parts`.
pub(crate) fn combined_constant_pays(pipeline: Pipeline, combined: Constant, parts: [Constant; 2]) -> bool {
    let bytes = |constant| push_bytes(constant) + pool_bytes(constant);
    pipeline != Pipeline::Size || bytes(combined) <= bytes(parts[0]) + bytes(parts[1]) + 1
}

/// Whether the predecessors of an empty `block` should take over its edge. Arguments of its own are moves,
/// which it holds once and in the place that the source gave them.
pub(crate) fn skip_pays(body: &Body, block: Block, edge: &Edge) -> bool {
    body[edge.arguments].iter().all(|&argument| body[argument].block == block)
}

/// Whether returning `result` at the end of `from` is no larger than going on to a shared return.
pub(crate) fn return_pays(
    body: &Body,
    from: Block,
    result: Option<Value>,
    is_argument: bool,
    falls: bool,
) -> bool {
    let constant = result.and_then(|result| body.constant(result));
    if is_argument && (constant.is_some() || result == body[from].instructions.last().copied()) {
        // The return takes the place of a store.
        return true;
    }
    !falls && constant.is_none_or(|constant| push_bytes(constant) < JUMP)
}

/// The least that one instruction of a shared tail takes.
pub(crate) fn tail_bytes(body: &Body, value: Value) -> i32 {
    let push = |&operand: &Value| match body[operand].op {
        Op::Const(constant) => push_bytes(constant),
        _ => i32::from(body[operand].block != body[value].block),
    };
    opcode_bytes(body[value].op) + body.operands(value).iter().map(push).sum::<i32>()
}

/// Whether to give up a tail of `bytes` for a copy elsewhere.
pub(crate) fn sharing_pays(bytes: i32, needs_jump: bool, needs_frame: bool) -> bool {
    bytes > i32::from(needs_jump) * JUMP + i32::from(needs_frame) * FRAME
}
