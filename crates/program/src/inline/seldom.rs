//! What is known of branches without a profile: arrays seldom grow, and some methods of the library are seldom called.

use cortado_ir::{Block, Body, Op};
use cortado_model::MethodRef;

/// How many jumps after a branch are searched for such a call.
const JUMP_LIMIT: usize = 2;

/// The odds of taking a branch that leads to a call of `callee`, in `caller`.
fn odds_of_calling(caller: MethodRef, callee: MethodRef) -> Option<f32> {
    let (owner, name) = (callee.owner.name(), callee.name.bytes());
    let in_package = |prefix: &[u8]| owner.strip_prefix(prefix);
    Some(match (in_package(b"java/lang/").or(in_package(b"java/util/"))?, name) {
        (b"StringUTF16", _) if caller.owner != callee.owner => 0.03,
        (b"StringLatin1", _) if name.ends_with(b"UTF16") => 0.03,
        (b"AbstractStringBuilder", b"inflate" | b"newCapacity" | b"appendNull") => 0.03,
        (b"ArrayList" | b"ArrayDeque" | b"PriorityQueue" | b"Vector", b"grow") => 0.05,
        (b"HashMap" | b"IdentityHashMap" | b"WeakHashMap", b"resize") | (b"Hashtable", b"rehash") => 0.03,
        (b"HashMap" | b"concurrent/ConcurrentHashMap", b"treeifyBin") => 0.001,
        (b"concurrent/ConcurrentHashMap", b"initTable" | b"helpTransfer" | b"transfer" | b"fullAddCount") => {
            0.003
        }
        (b"HashMap$TreeNode" | b"concurrent/ConcurrentHashMap$TreeBin", _)
            if caller.owner != callee.owner =>
        {
            0.001
        }
        (b"ThreadLocal", b"setInitialValue") | (b"ThreadLocal$ThreadLocalMap", b"getEntryAfterMiss") => 0.03,
        (b"concurrent/atomic/Striped64", b"longAccumulate" | b"doubleAccumulate") => 0.01,
        _ => return None,
    })
}

fn odds_of_reaching(body: &Body, block: Block) -> Option<f32> {
    if grows_array(body, block) {
        return Some(0.05);
    } else if !body.method.owner.name().starts_with(b"java/") {
        return None;
    }
    let next = |&block: &Block| {
        matches!(body.exit(block), Op::Goto | Op::Try(_)).then(|| body[block].edges[0].target)
    };
    let run = std::iter::successors(Some(block), next).take(1 + JUMP_LIMIT);
    run.flat_map(|block| &body[block].instructions).find_map(|&value| match body[value].op {
        Op::Invoke(_, _, callee) => odds_of_calling(body.method, callee),
        Op::CheckCast(ty) if ty.name() == b"java/util/HashMap$TreeNode" && body.method.owner != ty => {
            Some(0.001)
        }
        _ => None,
    })
}

/// Whether the block moves a field's array into a larger one, as growing collections do.
fn grows_array(body: &Body, block: Block) -> bool {
    let ops = body[block].instructions.iter().map(|&value| body[value].op);
    ops.clone().any(|op| matches!(op, Op::Invoke(_, _, callee) if matches!(callee.name.bytes(), b"arraycopy" | b"copyOf")))
        && ops.clone().any(|op| matches!(op, Op::PutField(field) if field.ty.element().is_some()))
}

pub(super) fn weigh_known_branches(body: &mut Body) {
    for place in 0..body.layout.len() {
        let block = body.layout[place];
        let Op::If(_) = body.exit(block) else { continue };
        let is_latin1 = |value: cortado_ir::Value| match body[value].op {
            Op::Invoke(_, _, method) => {
                method.name.bytes() == b"isLatin1" && method.owner.package() == b"java/lang"
            }
            _ => false,
        };
        let odds = match [0, 1].map(|edge| odds_of_reaching(body, body[block].edges[edge].target)) {
            _ if is_latin1(body.operands(body[block].terminator)[0]) => {
                if body.exit(block) == Op::If(cortado_ir::Condition::Eq) { 0.03 } else { 0.97 }
            }
            [Some(odds), None] => odds,
            [None, Some(odds)] => 1.0 - odds,
            _ => continue,
        };
        body.set_odds(block, odds);
    }
}
