//! The blocks that nearly every iteration of a loop stays in, and how their values change from one to the next.

use cortado_ir::low::{CLASS_OF_OBJECT, Low};
use cortado_ir::{
    AliasClass, Binary, Block, Body, Checks, Constant, Frequencies, Loop, Memory, Op, StaticType, Value,
};
use cortado_model::{Kind, Shape};
use hashbrown::{HashMap, HashSet};

use crate::context::Context;

/// A block that runs in fewer of the iterations is off the path.
const LEAST_SHARE: f32 = 0.02;
/// The share of the iterations that must stay on the path.
const LEAST_STAYING: f32 = 0.84;
/// What a block that runs less often needs is not assumed: it may hold only where the block runs.
const LEAST_ASSUMED: f32 = 0.2;
/// An invariant branch is assumed to go one way if it does so this often, or if the other way is off the path.
const LEAST_BIAS: f32 = 0.7;
const LARGEST_STRIDE: u32 = 1 << 16;

pub(super) struct HotPath {
    /// In reverse postorder, so the header first. Each with the share of the iterations that run it.
    pub blocks: Vec<(Block, f32)>,
    /// The invariant branches, and the edge that each is assumed to take.
    pub assumed: HashMap<Block, usize>,
    /// For a value of the loop, what each iteration on the path adds to it. Only ints have other strides than 0.
    strides: HashMap<Value, i32>,
    members: HashSet<Block>,
    written: HashSet<AliasClass>,
}

impl HotPath {
    /// `id` is innermost and reducible.
    pub fn of(body: &Body, cx: &Context, frequencies: &Frequencies, id: Loop) -> Option<Self> {
        let all = cx.graph.nest.blocks(id);
        let (header, members) = (all[0], all.iter().copied().collect());
        let (assumed, strides, written) = Default::default();
        let mut path = Self { blocks: Vec::new(), assumed, strides, members, written };
        let quick = path.find_quick(body, cx, frequencies, all);
        path.find_counters(body, cx, &quick, header);
        // For each block: how often it runs on the path, and how often the way to it is taken in fact.
        let mut shares: HashMap<Block, [f32; 2]> = HashMap::from([(header, [1.0; 2])]);
        let mut left = 0.0;
        for &block in all.iter().filter(|block| quick.contains(*block)) {
            let Some(&[share, odds]) = shares.get(&block) else { continue };
            path.blocks.push((block, share));
            let is_quick = |edge: usize| quick.contains(&body[block].edges[edge].target);
            if share >= LEAST_ASSUMED {
                body[block].instructions.iter().for_each(|&value| path.classify(body, cx, value));
                path.assume_branch(body, frequencies, block, is_quick);
            }
            let assumed = path.assumed.get(&block).copied();
            let chance =
                |edge: usize| assumed.map_or(frequencies.odds(block, edge), |it| f32::from(it == edge));
            let inside =
                (0..body[block].edges.len()).filter(|&it| path.contains(body[block].edges[it].target));
            let (staying, total) = inside.clone().fold((0.0, 0.0), |(staying, total), edge| {
                (staying + if is_quick(edge) { chance(edge) } else { 0.0 }, total + chance(edge))
            });
            left += odds * (1.0 - staying / total);
            for edge in inside.filter(|&edge| is_quick(edge) && chance(edge) > 0.0) {
                let next = shares.entry(body[block].edges[edge].target).or_default();
                *next = [next[0] + share * chance(edge) / staying, next[1] + odds * chance(edge) / total];
            }
        }
        (!path.blocks.is_empty() && left <= 1.0 - LEAST_STAYING).then_some(path)
    }

    /// Whether the block is in the loop, on the path or not.
    pub fn contains(&self, block: Block) -> bool {
        self.members.contains(&block)
    }

    /// The blocks from which the iteration can end with no barrier. Notes what they write.
    fn find_quick(
        &mut self,
        body: &Body,
        cx: &Context,
        frequencies: &Frequencies,
        all: &[Block],
    ) -> HashSet<Block> {
        let mut quick = HashSet::new();
        for &block in all.iter().rev() {
            // The copy runs only once its classes are initialized, which a block that seldom runs may never see to.
            let waits_for_classes = cx.program.initialization_state().is_some()
                && frequencies.of_block(block) >= LEAST_ASSUMED * frequencies.of_block(all[0]);
            let access = |&value: &Value| match waits_for_classes {
                true => body.access_once_initialized(value),
                false => body.effects(value).memory,
            };
            let accesses = body[block].instructions.iter().map(access);
            let goes_on = |edge: &cortado_ir::Edge| edge.target == all[0] || quick.contains(&edge.target);
            if body[block].edges.iter().any(|edge| !edge.is_catch() && goes_on(edge))
                && frequencies.of_block(block) >= LEAST_SHARE * frequencies.of_block(all[0])
                && !cx.graph.cfg.is_handler(body, block)
                && accesses.clone().all(|access| access != Memory::Barrier)
            {
                quick.insert(block);
                self.written.extend(
                    accesses.filter_map(|it| if let Memory::Write(class) = it { Some(class) } else { None }),
                );
            }
        }
        quick
    }

    /// A parameter counts if all quick ways back to the header add the same constant to it.
    fn find_counters(&mut self, body: &Body, cx: &Context, quick: &HashSet<Block>, header: Block) {
        let back = cx.graph.cfg.incoming(header).iter().filter(|edge| quick.contains(&edge.from));
        for (index, &param) in body[header].params.iter().enumerate() {
            let mut steps =
                back.clone().map(|edge| step_from(body, param, body[edge.of(body).arguments][index]));
            if let Some(Some(step)) = steps.next()
                && steps.all(|other| other == Some(step))
                && step.unsigned_abs() <= LARGEST_STRIDE
            {
                self.strides.insert(param, step);
            }
        }
    }

    pub fn stride(&self, body: &Body, value: Value) -> Option<i32> {
        if self.contains(body[value].block) { self.strides.get(&value).copied() } else { Some(0) }
    }

    pub fn is_invariant(&self, body: &Body, value: Value) -> bool {
        self.stride(body, value) == Some(0)
    }

    /// Whether it is worth testing before the loop what the block needs.
    pub fn is_assumable(share: f32) -> bool {
        share >= LEAST_ASSUMED
    }

    fn classify(&mut self, body: &Body, cx: &Context, value: Value) {
        let operands = body.operands(value);
        let stride = if operands.iter().all(|&operand| self.is_invariant(body, operand)) {
            self.may_run_early(body, cx, value).then_some(0)
        } else {
            self.linear_stride(body, value)
                .filter(|stride| (1..=LARGEST_STRIDE).contains(&stride.unsigned_abs()))
        };
        self.strides.extend(stride.map(|stride| (value, stride)));
    }

    fn linear_stride(&self, body: &Body, value: Value) -> Option<i32> {
        let (Op::Binary(op), Kind::Int, &[a, b]) = (body[value].op, body[value].kind, body.operands(value))
        else {
            return None;
        };
        let (first, second) = (self.stride(body, a)?, self.stride(body, b)?);
        match (op, int(body, a), int(body, b)) {
            (Binary::Add, ..) => first.checked_add(second),
            (Binary::Sub, ..) => first.checked_sub(second),
            (Binary::Mul, _, Some(factor)) => first.checked_mul(factor),
            (Binary::Mul, Some(factor), _) => second.checked_mul(factor),
            (Binary::Shl, _, Some(distance @ 0..16)) => first.checked_mul(1 << distance),
            _ => None,
        }
    }

    /// Whether the instruction gives in front of the loop, once tests have made its checks, what it gives on the path.
    fn may_run_early(&self, body: &Body, cx: &Context, value: Value) -> bool {
        let checks = body[value].checks;
        !checks.contains(Checks::LINK)
            && match (body[value].op, body.access_once_initialized(value)) {
                (Op::ArrayLength | Op::ArrayLoad(_), _) if !is_array(body, body.operands(value)[0]) => false,
                (Op::GetStatic(field), _)
                    if cx.program.needs_initialization(field.owner, body.method)
                        && cx.program.initialization_state().is_none() =>
                {
                    false
                }
                (Op::GetField(_) | Op::GetStatic(_) | Op::ArrayLoad(_), Memory::Read(class)) => {
                    !self.written.contains(&class)
                }
                (Op::CheckCast(ty) | Op::InstanceOf(ty), _) => cx.program.is_loadable(ty),
                (
                    Op::Binary(_)
                    | Op::Negate
                    | Op::Convert(_)
                    | Op::Compare(_)
                    | Op::Test(_)
                    | Op::Select(_),
                    _,
                ) => true,
                (Op::ArrayLength | Op::ClassConstant(_) | Op::Low(Low::Load(CLASS_OF_OBJECT)), _) => true,
                _ => false,
            }
    }

    fn assume_branch(
        &mut self,
        body: &Body,
        frequencies: &Frequencies,
        block: Block,
        is_quick: impl Fn(usize) -> bool,
    ) {
        let operands = body.operands(body[block].terminator);
        if matches!(body.exit(block), Op::If(_)) && operands.iter().all(|&it| self.is_invariant(body, it)) {
            let odds = |edge: usize| frequencies.odds(block, edge);
            let is_best = |&edge: &usize| {
                is_quick(edge) && odds(edge) >= if is_quick(1 - edge) { LEAST_BIAS } else { LEAST_ASSUMED }
            };
            self.assumed.extend((0..2).find(is_best).map(|edge| (block, edge)));
        }
    }
}

pub(super) fn is_array(body: &Body, value: Value) -> bool {
    matches!(body.static_type(value), StaticType::Of(ty) if matches!(ty.shape, Shape::Array(_)))
}

fn int(body: &Body, value: Value) -> Option<i32> {
    if let Some(Constant::Int(int)) = body.constant(value) { Some(int) } else { None }
}

/// What `next` is more than `counter`.
fn step_from(body: &Body, counter: Value, next: Value) -> Option<i32> {
    match (body[next].op, body[next].kind, body.operands(next)) {
        _ if next == counter => Some(0),
        (Op::Binary(Binary::Add), Kind::Int, &[base, step]) if base == counter => int(body, step),
        (Op::Binary(Binary::Sub), Kind::Int, &[base, step]) if base == counter => {
            int(body, step)?.checked_neg()
        }
        _ => None,
    }
}
