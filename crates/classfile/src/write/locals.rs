//! Describes scheduled code to the allocator, and answers which slot a value is in.

use cortado_ir::{Block, Body, Cfg, Edge, Op, StaticType, Value, refill};
use cortado_model::{Classes, Kind};
use cortado_regalloc::{Access, FrameHints, FramedBlock, Function, Liveness, Slots, Var, VarData};
use cranelift_entity::EntityRef;
use cranelift_entity::packed_option::PackedOption;

use super::Unfit;
use super::layout::Layout;
use super::merges::Merges;
use super::steps::{Step, Steps};

#[derive(Default)]
pub(super) struct Locals {
    pub function: Function,
    pub liveness: Liveness,
    pub slots: Slots,
    /// By value.
    vars: Vec<PackedOption<Var>>,
    /// By variable.
    pub values: Vec<Value>,
    /// By source variable: one of the values that it holds.
    holders: Vec<PackedOption<Var>>,
    /// By slot of an argument: whether anything else is ever put there.
    is_reused: Vec<bool>,
    hints: FrameHints,
}

impl Locals {
    /// `merges_dead_locals` is given when the verifier may infer types: it then merges the types in a slot
    /// even where that is dead, and fails if one of the classes does not load.
    /// `for_frames` is given when the size of frames is worth time.
    pub fn allocate(
        &mut self,
        body: &Body,
        (layout, merges, steps): (&Layout, &Merges, &Steps),
        merges_dead_locals: Option<&dyn Classes>,
        for_frames: Option<&Cfg>,
    ) -> Result<(), Unfit> {
        self.function.clear();
        self.values.clear();
        refill(&mut self.vars, body.value_count(), None.into());
        refill(&mut self.holders, body.locals.len(), None.into());
        let mut words = 0;
        for &param in &body[Block::ENTRY].params {
            let var = self.var_for(body, param);
            // Debuggers look for `this` in slot 0, and so does the verifier before `super()`.
            let data = &mut self.function.vars[var];
            (data.fixed, data.is_exclusive) = (Some(words), body.receiver() == Some(param));
            words += data.width;
        }
        refill(&mut self.is_reused, words.into(), false);
        for (place, &block) in layout.order.iter().enumerate() {
            self.describe_block(body, block, steps.of(place), layout, merges);
        }
        for (data, &value) in self.function.vars.values_mut().zip(&self.values) {
            data.is_optional = merges.is_optional(value);
            if let Some(classes) = merges_dead_locals.filter(|_| body[value].kind == Kind::Reference) {
                data.is_exclusive |= match body.static_type(value) {
                    StaticType::Null => false,
                    StaticType::Of(ty) => !classes.is_loadable(ty),
                    StaticType::Unknown => true,
                };
            }
        }
        self.liveness.compute(&self.function);
        assert_eq!(self.live_in(0).next(), None, "a local may be read before it is written");
        let fits = match for_frames {
            Some(cfg) => {
                self.foresee_frames(body, cfg, layout);
                self.slots.allocate_for_frames(&self.function, &self.liveness, &self.hints)
            }
            None => self.slots.allocate(&self.function, &self.liveness),
        };
        if !fits {
            return Err(Unfit::TooLarge);
        }
        for (var, data) in self.function.vars.iter().skip(body[Block::ENTRY].params.len()) {
            let slots = self.slots.slot(var).into_iter().flat_map(|slot| slot..words.min(slot + data.width));
            slots.for_each(|slot| self.is_reused[usize::from(slot)] = true);
        }
        Ok(())
    }

    fn foresee_frames(&mut self, body: &Body, cfg: &Cfg, layout: &Layout) {
        self.hints.blocks.clear();
        for (place, &block) in layout.order.iter().enumerate() {
            let sources = cfg.incoming(block).iter().map(|incoming| layout.place_of(incoming.from));
            let earliest_source = sources.min().unwrap_or(0);
            let falls_in = matches!(cfg.incoming(block), [only] if earliest_source + 1 == place
                && !only.of(body).is_catch() && !matches!(body.exit(only.from), Op::Switch(_)));
            self.hints.blocks.extend((!falls_in).then_some(FramedBlock { block: place, earliest_source }));
        }
        let first_class = Kind::Void as usize + 1;
        self.hints.types.clear();
        self.hints.types.extend(self.values.iter().map(|&value| {
            match (body[value].kind == Kind::Reference).then(|| body.static_type(value)) {
                Some(StaticType::Of(ty)) => first_class + ty.index,
                _ => body[value].kind as usize + 1,
            }
        }));
    }

    fn describe_block(
        &mut self,
        body: &Body,
        block: Block,
        steps: &[Step],
        layout: &Layout,
        merges: &Merges,
    ) {
        self.function.add_block();
        for &param in body[block].params.iter().filter(|&&param| param != merges.stacked(block)) {
            let var = self.var_for(body, param);
            self.function.add_param(var);
        }
        for &step in steps {
            self.describe_step(body, step);
        }
        for edge in &body[block].edges {
            self.function.add_edge(layout.place_of(edge.target));
            for (param, argument) in moves(body, edge, merges) {
                let from = body.constant(argument).is_none().then(|| self.var_for(body, argument));
                let to = self.var_for(body, param);
                self.function.add_move(to, from);
            }
        }
    }

    /// Makes as many accesses as [`access_count`] says.
    #[inline]
    fn describe_step(&mut self, body: &Body, step: Step) {
        match step {
            Step::Load(value) => _ = self.access(body, value, Access::Read),
            Step::Store(value) => {
                let var = self.access(body, value, Access::Write);
                // A copy that was made for an edge vanishes if its source turns out to die there.
                if let (Op::Copy, true) = (body[value].op, body.locals.is_empty()) {
                    self.function.hints.extend(self.var(body.operands(value)[0]).map(|source| (var, source)));
                }
            }
            Step::Increment { from, to, .. } => {
                let pair = (self.access(body, from, Access::Read), self.access(body, to, Access::Write));
                self.function.hints.push(pair);
            }
            Step::Forget { value, is_stored } => {
                let var = is_stored.then(|| self.access(body, value, Access::Read)).or(self.var(value));
                if let Some(slot) = var.and_then(|var| self.function.vars[var].fixed) {
                    self.is_reused[usize::from(slot)] = true;
                }
            }
            Step::Mark(marker) => {
                for &value in body.operands(marker) {
                    let var = self.access(body, value, Access::Read);
                    if let Op::LocalStart(local) = body[marker].op {
                        let previous = std::mem::replace(&mut self.holders[local.index()], var.into());
                        self.function.hints.extend(previous.expand().map(|previous| (previous, var)));
                    }
                }
            }
            Step::Push(_) | Step::Run(_) | Step::Pop | Step::Dup(_) | Step::DupPair | Step::Swap => {}
        }
    }

    #[inline]
    fn access(&mut self, body: &Body, value: Value, access: fn(Var) -> Access) -> Var {
        let var = self.var_for(body, value);
        self.function.add_access(access(var));
        var
    }

    #[inline]
    fn var_for(&mut self, body: &Body, value: Value) -> Var {
        self.var(value).unwrap_or_else(|| {
            let var =
                self.function.vars.push(VarData { width: body[value].kind.width(), ..VarData::default() });
            self.vars[value.index()] = var.into();
            self.values.push(value);
            var
        })
    }

    #[inline]
    pub fn var(&self, value: Value) -> Option<Var> {
        self.vars[value.index()].expand()
    }

    #[inline]
    pub fn slot(&self, value: Value) -> Option<u16> {
        self.slots.slot(self.var(value)?)
    }

    /// Without the block's own parameters.
    pub fn live_in(&self, place: usize) -> impl Iterator<Item = Value> {
        self.liveness.live_in(place).map(|var| self.values[var.index()])
    }

    /// Whether the argument that comes in this slot stays there to the end.
    #[inline]
    pub fn is_untouched(&self, slot: u16, kind: Kind) -> bool {
        !self.is_reused[slot.into()..(slot + kind.width()).into()].contains(&true)
    }
}

/// How many of the allocator's accesses a step makes.
#[inline]
pub(super) fn access_count(body: &Body, step: Step) -> usize {
    match step {
        Step::Load(_) | Step::Store(_) => 1,
        Step::Increment { .. } => 2,
        Step::Forget { is_stored, .. } => is_stored.into(),
        Step::Mark(marker) => body.operands(marker).len(),
        Step::Push(_) | Step::Run(_) | Step::Pop | Step::Dup(_) | Step::DupPair | Step::Swap => 0,
    }
}

/// The pairs of parameter and argument that an edge passes in locals.
#[inline]
pub(super) fn moves<'b>(
    body: &'b Body,
    edge: &Edge,
    merges: &Merges,
) -> impl Iterator<Item = (Value, Value)> + use<'b> {
    let stacked = merges.stacked(edge.target);
    let pairs = body.edge_params(edge).iter().copied().zip(body[edge.arguments].iter().copied());
    pairs.filter(move |&(param, _)| param != stacked)
}
