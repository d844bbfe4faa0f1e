//! Partial escape analysis. It rewrites an object that passes through merges, or leaves the body only on some paths,
//! as copies that do neither. [`Scalars`](crate::scalars::Scalars) then replaces those by their fields.
//!
//! A web is a set of names: allocations of one class, and the parameters that get only them or null. Each parameter
//! gets an object of its own, filled from the fields that its edges now pass. The parameter itself goes on to say only
//! whether it is null. Where a name escapes, a real object is made from its fields, and later uses get that one.
//! Copies cannot be told from one object as long as no name is used once it has been copied, or none is written.

mod split;
mod webs;

use cortado_ir::low::{Low, Order};
use cortado_ir::{Block, Body, Checks, Constant, Frequencies, Heat, Incoming, Op, Value};
use cortado_model::{FieldRef, Type};
use hashbrown::HashSet;

use crate::context::{Context, has_edges};
use crate::rewrites::Rewrite;
use split::Splitter;
use webs::{Analysis, find_uses};

/// Webs that one run may look at, and rewrite. Each costs walks of the blocks where it is live.
const WEB_LIMIT: usize = 48;

#[derive(Clone, Copy, PartialEq)]
enum Use {
    /// By an instruction or terminator.
    Operand(Value, usize),
    Argument(Incoming, usize),
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Read(FieldRef),
    Write(FieldRef),
    /// It needs only to know whether the name is null, or its class.
    Presence,
    /// It is passed to another name.
    Pass,
    Escape,
}

struct Web {
    class: Type,
    names: Vec<Value>,
    has_nulls: bool,
    /// Each with its name.
    uses: Vec<(Value, Use, Role)>,
    fields: Vec<FieldRef>,
    /// The first escape on each path, with its name and all the uses that then get the real object.
    escapes: Vec<(Value, Use, Vec<Use>)>,
}

pub(crate) fn split_objects(body: &mut Body, cx: &mut Context) {
    let is_new =
        |value: &Value| matches!(body[*value].op, Op::New(class) if !cx.program.has_finalizer(class));
    let objects: Vec<Value> =
        body.instructions().filter(is_new).filter(|&it| !body[it].checks.contains(Checks::LINK)).collect();
    if objects.is_empty() || !has_edges(body) || body.heat != Heat::Hot {
        return;
    }
    cx.graph.require_dominators(body);
    cx.graph.require_nest(body);
    narrow_params(body, cx);
    let frequencies = Frequencies::of(body, &cx.graph.cfg, &cx.graph.nest.loops);
    let analysis = Analysis { body, cx, uses: find_uses(body, cx, &objects), frequencies };
    let (mut seen, mut touched, mut webs) = (HashSet::new(), HashSet::new(), Vec::new());
    for &object in objects.iter().filter(|&&it| !analysis.frequencies.is_rare(body[it].block)).take(WEB_LIMIT)
    {
        let Some(web) = seen.insert(object).then(|| analysis.web_of(object, &mut seen)).flatten() else {
            continue;
        };
        // One that is stored in another, or compared with it, waits for the next run.
        let users =
            web.uses.iter().filter_map(|it| if let Use::Operand(user, _) = it.1 { Some(user) } else { None });
        if users.clone().all(|user| !touched.contains(&user)) {
            touched.extend(users);
            webs.push(web);
        }
    }
    let has_fences = body.instructions().any(|it| body[it].op == Op::Low(Low::Fence(Order::Release)));
    webs.retain(|_| cx.rewrites.allow(Rewrite::SplitObject));
    for web in &webs {
        Splitter { body, cx, web, has_fences }.run();
    }
    if !webs.is_empty() {
        body.prune_catch_edges();
        cx.graph.settle(body);
    }
}

/// A parameter that gets only objects of one class takes that type, which rids it of its casts.
fn narrow_params(body: &mut Body, cx: &mut Context) {
    let cfg = &cx.graph.cfg;
    for &block in cfg.reverse_postorder().iter().filter(|&&it| cfg.incoming(it).len() > 1) {
        for index in 0..body[block].params.len() * usize::from(!cfg.is_handler(body, block)) {
            let (param, arguments) = (
                body[block].params[index],
                cfg.incoming(block).iter().map(|edge| body[edge.of(body).arguments][index]),
            );
            let mut ops = arguments
                .filter(|&it| it != param && body.constant(it) != Some(Constant::Null))
                .map(|it| body[it].op);
            if let Some(Op::New(class)) = ops.next()
                && ops.all(|op| op == Op::New(class) || op == Op::Param(Some(class)))
            {
                cx.has_tidied |=
                    std::mem::replace(&mut body[param].op, Op::Param(Some(class))) != Op::Param(Some(class));
            }
        }
    }
}

impl Use {
    fn block(self, body: &Body) -> Block {
        match self {
            Self::Operand(user, _) => body[user].block,
            Self::Argument(edge, _) => edge.from,
        }
    }

    /// Orders the uses of one block.
    fn place(self, body: &Body) -> usize {
        let Self::Operand(user, _) = self else { return usize::MAX };
        body[body[user].block].instructions.iter().position(|&it| it == user).unwrap_or(usize::MAX - 1)
    }
}
