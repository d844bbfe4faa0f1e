//! The order of passes, and the loop that runs them.

use cortado_ir::Body;

use crate::context::{Context, Graph, has_edges};
use crate::cse::EarlyCse;
use crate::dead_code::DeadCode;
use crate::devices::OnDevices;
use crate::flow::{self, Flow, Tails};
use crate::loops::{self, Peeling, Speculation};
use crate::prune::Prune;
use crate::rewrites::{Rewrite, RewriteSet, Rewrites};
use crate::scalars::Scalars;
use crate::sccp::Sccp;
use crate::{Program, escapes, fold_builders, null_checks, results};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pipeline {
    /// For class files. Its output has no `Test` or `Select` unless its input had.
    Size,
    /// As `Size`, by the costs of register code.
    Dex,
    Speed,
    /// Keeps every marker, copy, block and jump.
    Debug,
    /// For native code, before lowering. No verifier will see the result, so it clears `has_monitors`, and the
    /// checker needs [`Expect::native`](cortado_ir::Expect::native). Every reference must be known to link.
    Native,
    /// For native code, once, between the last `Native` and lowering. It alone makes code grow.
    Loops,
    /// For native code, after lowering. It moves no instruction.
    Lowered,
    /// Only folds constants and branches, and removes what is then dead.
    Fold,
    /// Only replaces objects by their fields, in a body whose constructor calls were inlined. The result is
    /// valid for a JVM if all those objects are gone.
    Objects,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Pass {
    Sccp,
    EarlyCse,
    Dce,
    CleanFlow,
    FormSelects,
    ShareTails,
    CopyReturns,
    Prune,
    Hoist,
    PeelLoops,
    SpeculateLoops,
    SplitObjects,
    ReplaceObjects,
    CheckBeforeCasts,
    FoldBuilders,
    ForwardResults,
}

const PASS_NAMES: [&str; 16] = [
    "sccp",
    "early-cse",
    "dce",
    "clean-flow",
    "form-selects",
    "share-tails",
    "copy-returns",
    "prune",
    "hoist",
    "peel-loops",
    "speculate-loops",
    "split-objects",
    "replace-objects",
    "check-before-casts",
    "fold-builders",
    "forward-results",
];

struct Step {
    pass: Pass,
    /// If set, the step runs only when one of these was made since its pass last started.
    after: Option<RewriteSet>,
}

const fn always(pass: Pass) -> Step {
    Step { pass, after: None }
}

const fn after(kinds: &[Rewrite], pass: Pass) -> Step {
    Step { pass, after: Some(RewriteSet::of(kinds)) }
}

/// These take away a merge, and merges are where facts and loads are forgotten.
const LOSES_MERGE: &[Rewrite] =
    &[Rewrite::FoldBranch, Rewrite::ThreadJump, Rewrite::EqualSuccessors, Rewrite::BooleanDiamond];

/// These can take away a value's last use, or leave a block empty.
const LOSES_USE: &[Rewrite] = &[
    Rewrite::BooleanDiamond,
    Rewrite::ClearChecks,
    Rewrite::DeadInstruction,
    Rewrite::DeadStore,
    Rewrite::EqualSuccessors,
    Rewrite::FoldAddress,
    Rewrite::FoldBranch,
    Rewrite::FoldClass,
    Rewrite::FoldConstant,
    Rewrite::FormSelect,
    Rewrite::ForwardParameter,
    Rewrite::Hoist,
    Rewrite::KnownOperand,
    Rewrite::MakePreheader,
    Rewrite::PeelLoop,
    Rewrite::RedundantStore,
    Rewrite::RemoveCast,
    Rewrite::RemoveNullCheck,
    Rewrite::RemoveTrap,
    Rewrite::ReplaceObject,
    Rewrite::ReuseCall,
    Rewrite::ReuseExpression,
    Rewrite::ReuseLoad,
    Rewrite::ShareTail,
    Rewrite::Simplify,
    Rewrite::SimplifyBranch,
    Rewrite::SimplifySwitch,
    Rewrite::SpeculateLoop,
    Rewrite::SplitObject,
    Rewrite::ThreadJump,
];

const SIZE: &[Step] = &[
    always(Pass::Sccp),
    always(Pass::EarlyCse),
    // After CSE, which clears the checks that keep unused instructions. Compilers leave few others.
    always(Pass::Dce),
    always(Pass::CleanFlow),
    after(LOSES_MERGE, Pass::EarlyCse),
    after(LOSES_USE, Pass::Dce),
    after(LOSES_USE, Pass::CleanFlow),
    // Late, because it makes merges.
    always(Pass::ShareTails),
    after(&[Rewrite::ShareTail], Pass::CleanFlow),
    after(LOSES_USE, Pass::Dce),
    // Last: a shared return is what lets the tails before it be found equal.
    always(Pass::CopyReturns),
];

/// What comes before [`SIZE`].
/// In a body with more values, a second walk of early CSE saves a hundredth of a percent of DEX.
const DEX_REPEAT_LIMIT: usize = 64;

const DEX: &[Step] = &[
    always(Pass::FoldBuilders),
    // Before CSE, which then drops the casts of such results.
    always(Pass::ForwardResults),
];

const SPEED: &[Step] = &[
    // First, so that an unused load shields no store.
    always(Pass::Dce),
    always(Pass::Sccp),
    always(Pass::EarlyCse),
    always(Pass::Dce),
    always(Pass::CleanFlow),
    // After threading, which is better than a select where both apply.
    always(Pass::FormSelects),
    after(&[Rewrite::FormSelect], Pass::CleanFlow),
    after(
        &[Rewrite::MergeBlocks, Rewrite::FoldBranch, Rewrite::ThreadJump, Rewrite::FormSelect],
        Pass::EarlyCse,
    ),
    after(LOSES_USE, Pass::Dce),
    after(LOSES_USE, Pass::CleanFlow),
    after(LOSES_USE, Pass::Dce),
];

const DEBUG: &[Step] = &[always(Pass::Dce)];

const NATIVE: &[Step] = &[
    always(Pass::Dce),
    always(Pass::Sccp),
    always(Pass::EarlyCse),
    always(Pass::Dce),
    always(Pass::CleanFlow),
    // Once casts, null checks and dead branches no longer use them. An object may have held another.
    always(Pass::SplitObjects),
    always(Pass::ReplaceObjects),
    after(&[Rewrite::ReplaceObject], Pass::EarlyCse),
    after(&[Rewrite::ReplaceObject], Pass::Dce),
    after(&[Rewrite::ReplaceObject], Pass::CleanFlow),
    after(&[Rewrite::ReplaceObject], Pass::SplitObjects),
    after(&[Rewrite::ReplaceObject, Rewrite::SplitObject], Pass::ReplaceObjects),
    always(Pass::FormSelects),
    after(&[Rewrite::FormSelect], Pass::CleanFlow),
    // Hoisting is a walk of early CSE, and takes the place of this one where there are loops.
    always(Pass::Hoist),
    after(
        &[Rewrite::FoldBranch, Rewrite::ThreadJump, Rewrite::FormSelect, Rewrite::ReplaceObject],
        Pass::EarlyCse,
    ),
    after(LOSES_USE, Pass::Dce),
    after(LOSES_USE, Pass::CleanFlow),
    after(LOSES_USE, Pass::Dce),
    always(Pass::CheckBeforeCasts),
];

const LOOPS: &[Step] = &[
    always(Pass::SpeculateLoops),
    always(Pass::PeelLoops),
    after(&[Rewrite::PeelLoop, Rewrite::SpeculateLoop], Pass::Hoist),
    after(LOSES_USE, Pass::Dce),
    after(LOSES_USE, Pass::CleanFlow),
    after(LOSES_USE, Pass::Dce),
];

const LOWERED: &[Step] = &[
    always(Pass::EarlyCse),
    always(Pass::Dce),
    always(Pass::CleanFlow),
    after(LOSES_MERGE, Pass::EarlyCse),
    after(LOSES_USE, Pass::Dce),
    after(LOSES_USE, Pass::CleanFlow),
    after(LOSES_USE, Pass::Dce),
];

const FOLD: &[Step] = &[
    always(Pass::Prune),
    always(Pass::Dce),
    // So that a method which a constant has made trivial looks it.
    after(&[Rewrite::FoldBranch], Pass::CleanFlow),
    after(&[Rewrite::EqualSuccessors, Rewrite::ThreadJump], Pass::Dce),
];

const OBJECTS: &[Step] = &[always(Pass::ReplaceObjects)];

impl Pipeline {
    /// Whether the result goes to a native back end, and so to no verifier.
    #[inline]
    pub(crate) fn is_native(self) -> bool {
        matches!(self, Self::Native | Self::Loops | Self::Lowered)
    }

    fn steps(self) -> impl Iterator<Item = &'static Step> {
        let first = if self == Self::Dex { DEX } else { &[] };
        first.iter().chain(match self {
            Self::Size | Self::Dex => SIZE,
            Self::Speed => SPEED,
            Self::Debug => DEBUG,
            Self::Native => NATIVE,
            Self::Loops => LOOPS,
            Self::Lowered => LOWERED,
            Self::Fold => FOLD,
            Self::Objects => OBJECTS,
        })
    }

    /// Each of its passes once, in the order in which they first run.
    pub fn pass_names(self) -> Vec<&'static str> {
        let mut names = Vec::new();
        for name in self.steps().map(|step| PASS_NAMES[step.pass as usize]) {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        names
    }
}

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub program: &'a dyn Program,
    pub pipeline: Pipeline,
    /// For bisection: only this many rewrites of the body happen. The result is valid for every limit.
    pub rewrite_limit: Option<u32>,
    /// A stress mode, which must not change the result.
    pub collide_hashes: bool,
}

/// Called after each pass that ran, with its name and whether it changed the body.
type AfterPass<'a> = dyn FnMut(&'static str, bool, &Body) + 'a;

/// One thread's scratch memory and counters.
#[derive(Default)]
pub struct Optimizer {
    rewrites: Rewrites,
    graph: Graph,
    sccp: Sccp,
    cse: EarlyCse,
    dead_code: DeadCode,
    flow: Flow,
    tails: Tails,
    prune: Prune,
    peeling: Peeling,
    speculation: Speculation,
    scalars: Scalars,
}

impl Optimizer {
    /// Runs the request's pipeline, without the passes that the body cannot need.
    pub fn run(&mut self, body: &mut Body, request: &Request, after_pass: &mut AfterPass) {
        self.start(request);
        let mut since = [RewriteSet::default(); PASS_NAMES.len()];
        for step in request.pipeline.steps() {
            let is_due = step.after.is_none_or(|kinds| kinds.intersects(since[step.pass as usize]));
            let is_too_costly = request.pipeline == Pipeline::Dex
                && (step.pass, step.after.is_some()) == (Pass::EarlyCse, true)
                && body.value_count() > DEX_REPEAT_LIMIT;
            if is_due && !is_too_costly && self.may_apply(step.pass, body) {
                self.run_pass(step.pass, body, request, after_pass);
                since[step.pass as usize] = RewriteSet::default();
                // These two leave nothing for themselves to do.
                let is_complete = matches!(step.pass, Pass::Dce | Pass::CleanFlow);
                for (pass, made) in since.iter_mut().enumerate() {
                    if !is_complete || pass != step.pass as usize {
                        made.add(self.rewrites.in_pass);
                    }
                }
                if step.pass == Pass::Hoist {
                    since[Pass::EarlyCse as usize] = self.rewrites.in_pass;
                }
            }
        }
    }

    fn may_apply(&mut self, pass: Pass, body: &Body) -> bool {
        match pass {
            Pass::EarlyCse | Pass::Dce | Pass::Prune | Pass::ReplaceObjects | Pass::CheckBeforeCasts => true,
            Pass::FoldBuilders | Pass::ForwardResults => true,
            Pass::Hoist | Pass::PeelLoops | Pass::SpeculateLoops if has_edges(body) => {
                self.graph.require_cfg(body);
                self.graph.cfg.has_loops()
            }
            _ => has_edges(body),
        }
    }

    /// Runs the named passes in place of the pipeline's table. Fails with a name that the pipeline lacks.
    pub fn run_passes<'n>(
        &mut self,
        body: &mut Body,
        request: &Request,
        names: &[&'n str],
        after_pass: &mut AfterPass,
    ) -> Result<(), &'n str> {
        self.start(request);
        for &name in names {
            let mut passes = request.pipeline.steps().map(|step| step.pass);
            let pass = passes.find(|&pass| PASS_NAMES[pass as usize] == name).ok_or(name)?;
            self.run_pass(pass, body, request, after_pass);
        }
        Ok(())
    }

    fn start(&mut self, request: &Request) {
        self.rewrites.start_body(request.rewrite_limit);
        self.graph.invalidate();
    }

    fn run_pass(&mut self, pass: Pass, body: &mut Body, request: &Request, after_pass: &mut AfterPass) {
        let name = PASS_NAMES[pass as usize];
        self.rewrites.start_pass(name);
        let on_devices = OnDevices(request.program);
        let cx = &mut Context {
            program: if request.pipeline == Pipeline::Dex { &on_devices } else { request.program },
            pipeline: request.pipeline,
            collide_hashes: request.collide_hashes,
            rewrites: &mut self.rewrites,
            graph: &mut self.graph,
            has_tidied: false,
        };
        if request.pipeline.is_native() && std::mem::take(&mut body.has_monitors) {
            cx.has_tidied = true;
            if body.prune_catch_edges() {
                cx.graph.settle(body);
            }
        }
        match pass {
            Pass::Sccp => self.sccp.run(body, cx),
            Pass::EarlyCse => self.cse.run(body, cx, false),
            Pass::Hoist => {
                loops::make_preheaders(body, cx);
                self.cse.run(body, cx, true);
            }
            Pass::PeelLoops => self.peeling.run(body, cx),
            Pass::SpeculateLoops => self.speculation.run(body, cx),
            Pass::SplitObjects => escapes::split_objects(body, cx),
            Pass::ReplaceObjects => self.scalars.run(body, cx),
            Pass::CheckBeforeCasts => null_checks::check_before_casts(body, cx),
            Pass::FoldBuilders => {
                let has_changed = fold_builders(body, &mut |_| cx.rewrites.allow(Rewrite::FoldBuilder));
                if has_changed && body.prune_catch_edges() {
                    cx.graph.settle(body);
                }
            }
            Pass::ForwardResults => results::forward_results(body, cx),
            Pass::Prune => self.prune.run(body, cx),
            Pass::Dce => self.dead_code.run(body, cx),
            Pass::CleanFlow => self.flow.run(body, cx),
            Pass::FormSelects => flow::form_selects(body, cx),
            Pass::ShareTails => self.tails.run(body, cx),
            Pass::CopyReturns => flow::copy_returns(body, cx),
        }
        after_pass(name, cx.has_tidied || !cx.rewrites.in_pass.is_empty(), body);
    }

    /// The pass that is running, or that ran last.
    pub fn current_pass(&self) -> &'static str {
        self.rewrites.pass
    }

    /// How many rewrites the latest body has had.
    pub fn rewrites_in_body(&self) -> u32 {
        self.rewrites.in_body
    }

    /// The pass and the kind of the latest body's last rewrite.
    pub fn last_rewrite(&self) -> Option<(&'static str, &'static str)> {
        self.rewrites.last()
    }

    /// How many rewrites of each kind were made since the last call. Kinds with none are left out.
    pub fn take_counters(&mut self) -> Vec<(&'static str, u64)> {
        self.rewrites.take_totals()
    }
}
