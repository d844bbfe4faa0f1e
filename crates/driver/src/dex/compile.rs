//! Takes each class file through SSA, desugaring, the optimizer and a back end, on its own and on any thread.

use std::cmp::Reverse;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use cortado_android::{Lowered, Lowering, Missing, Sharing, Unsupported};
use cortado_archive::Bundle;
use cortado_classfile::{AttributeKinds, ClassFile, Definition, DefinitionReader};
use cortado_ir::Body;
use cortado_model::{Diagnostic, FieldRef, MethodRef, Result, Type};
use cortado_opt::{Optimizer, Pipeline, Request};
use cortado_shrink::{force_assertions, may_have_assertions};
use hashbrown::HashSet;
use rayon::prelude::*;

use super::source::{ClassSource, Outlines};
use super::{DexConfig, Layout};
use crate::Statistics;
use crate::method::{READ, run_passes};
use crate::world::World;

/// A class file of this size could keep one thread busy after the others have finished.
const LARGE: u64 = 16 << 10;

/// After each run of this many classes, the pages of the inputs are given back. A jar may be stored, and huge.
const RELEASE_INTERVAL: usize = 4096;

/// What a lowered and optimized class becomes. Each thread has one.
pub(super) trait BackEnd: Default {
    type Class: Send;
    const PIPELINE: Pipeline;

    /// Those that are worth reading.
    fn attributes(config: &DexConfig) -> AttributeKinds;

    /// Sees each body as desugaring leaves it, and after each pass.
    fn observe(&mut self, _pass: &str, _body: &Body) {}

    fn class(
        &mut self,
        class: &mut Definition,
        source: &ClassSource,
        config: &DexConfig,
    ) -> Result<Self::Class>;

    /// The method that it was last at work on.
    fn current_method(&self) -> Option<MethodRef>;
}

/// What came of one class file.
pub(super) struct Unit<C> {
    pub entry: usize,
    pub ty: Type,
    pub class: C,
    /// Of the shared ones, only those that no other unit has.
    pub synthetics: Vec<(Type, C)>,
    /// All that it needs.
    pub needs: Vec<Type>,
    /// Code that desugaring has moved: where it was, and where it is.
    pub moves: Vec<(MethodRef, MethodRef)>,
    /// The methods that desugaring has added to the class, if there is a profile.
    pub added: Vec<MethodRef>,
    pub unsupported: Vec<Unsupported>,
    pub missing: Vec<Missing>,
}

/// What the threads share.
pub(super) struct Build<'b, 'j> {
    config: &'b DexConfig,
    bundle: &'b Bundle,
    world: &'b World<'j>,
    lowering: Lowering,
    outlines: Outlines,
    /// The shared synthetic classes that some thread has taken on.
    claimed: Mutex<HashSet<Type>>,
}

/// One thread's memory, reused from class to class.
#[derive(Default)]
struct Worker<B> {
    reader: DefinitionReader,
    optimizer: Optimizer,
    back_end: B,
    statistics: Statistics,
    stage: Stage,
}

/// Where a panic would be from.
#[derive(Clone, Copy, Default)]
enum Stage {
    #[default]
    Reading,
    Desugaring,
    Optimizing(MethodRef),
    Writing,
}

impl<'b, 'j> Build<'b, 'j> {
    pub fn new(config: &'b DexConfig, bundle: &'b Bundle, world: &'b World<'j>) -> Self {
        let lowering = Lowering::new(cortado_android::Options {
            is_debug: config.dex.is_debug,
            desugars: !config.dex.skips_desugaring,
            is_for_dex: config.layout != Layout::ClassFiles,
            has_long_names: config.dex.has_long_names,
            merges_lambdas: !config.dex.is_debug,
            ..cortado_android::Options::new(config.dex.api)
        });
        Self { config, bundle, world, lowering, outlines: Outlines::default(), claimed: Mutex::default() }
    }

    /// Returns the units in the order of `entries`, or else the error of the first that has one.
    pub fn compile<B: BackEnd>(
        &self,
        entries: &[usize],
        progress: &(dyn Fn() + Sync),
        total: &mut Statistics,
    ) -> Result<Vec<Unit<B::Class>>> {
        let sized = entries.iter().map(|&entry| Ok((self.bundle.size(entry)?, entry)));
        let mut queue: Vec<_> = sized.collect::<Result<_>>()?;
        total.class_bytes[0] = queue.iter().map(|&(size, _)| size).sum();
        // The rest keep their order, in which a class is near those that it asks about.
        queue.sort_by_key(|&(size, _)| Reverse(size.max(LARGE)));
        let (next, first_failure) = (AtomicUsize::new(0), AtomicUsize::new(usize::MAX));
        let work = |_| {
            let (mut worker, mut results) = (Worker::<B>::default(), Vec::new());
            if self.config.options.timings {
                worker.statistics.start_clock();
            }
            let positions = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            for position in positions.take_while(|&position| position < queue.len()) {
                if (position + 1).is_multiple_of(RELEASE_INTERVAL) {
                    self.bundle.release_pages();
                }
                let (_, entry) = queue[position];
                if entry < first_failure.load(Ordering::Relaxed) {
                    let result = worker.guarded(self, entry);
                    if result.is_err() {
                        first_failure.fetch_min(entry, Ordering::Relaxed);
                    }
                    results.push((entry, result));
                    progress();
                }
            }
            worker.statistics.rewrites.extend(worker.optimizer.take_counters());
            (results, worker.statistics)
        };
        let threads = rayon::current_num_threads().min(queue.len());
        let mut all = Vec::with_capacity(queue.len());
        for (results, statistics) in (0..threads).into_par_iter().map(work).collect::<Vec<_>>() {
            all.extend(results);
            total.add(&statistics);
        }
        self.bundle.release_pages();
        all.sort_unstable_by_key(|&(entry, _)| entry);
        all.into_iter().map(|(_, result)| result).collect()
    }

    fn claim(&self, ty: Type) -> bool {
        self.claimed.lock().expect("nothing panics under this lock").insert(ty)
    }
}

pub(super) fn within(error: Diagnostic, method: Option<MethodRef>) -> Diagnostic {
    method.into_iter().fold(error, Diagnostic::within_method)
}

impl<B: BackEnd> Worker<B> {
    /// Names the archive and the class in any error. A panic becomes one that names the method and the stage.
    fn guarded(&mut self, build: &Build, entry: usize) -> Result<Unit<B::Class>> {
        let bytes = build.world.take_bytes(entry)?;
        self.statistics.lap("inflate");
        let result =
            catch_unwind(AssertUnwindSafe(|| self.unit(build, entry, &bytes))).unwrap_or_else(|_| {
                let (stage, method) = match self.stage {
                    Stage::Reading => (READ, None),
                    Stage::Desugaring => ("desugar", None),
                    Stage::Optimizing(method) => (self.optimizer.current_pass(), Some(method)),
                    Stage::Writing => ("the back end", self.back_end.current_method()),
                };
                *self = Self::default();
                Err(within(
                    Diagnostic::new(format_args!("internal error in {stage}; please report it")),
                    method,
                ))
            });
        result.map_err(|error| error.within(build.bundle.place(entry)))
    }

    fn unit(&mut self, build: &Build, entry: usize, bytes: &[u8]) -> Result<Unit<B::Class>> {
        let config = build.config;
        self.stage = Stage::Reading;
        let file = ClassFile::parse(bytes)?;
        let view = build.world.view(entry, &file)?;
        let source = ClassSource { file: &file, view: &view, world: build.world, outlines: &build.outlines };
        source.check_depth()?;
        if view.is_named_by_its_entry() {
            build.lowering.notice(&file, &view);
        }
        let mut class = self.reader.read(&file, &view, B::attributes(config), config.dex.is_debug)?;
        self.statistics.lap(READ);

        self.stage = Stage::Desugaring;
        let folds = |flag: FieldRef| config.is_drop_in || source.is_initialized_at_once(flag.owner);
        if may_have_assertions(&file) {
            for body in class.methods.iter_mut().filter_map(|method| method.body.as_deref_mut()) {
                force_assertions(body, &config.assertions, &folds);
            }
        }
        let declared: Option<HashSet<_>> =
            config.dex.has_profiles().then(|| class.methods.iter().map(|method| method.reference).collect());
        let Lowered { classes, moves, unsupported, missing, .. } =
            build.lowering.lower(&mut class, &source)?;
        if let Some(first) = unsupported.first().filter(|_| !config.is_drop_in) {
            return Err(Diagnostic::new(first).within_method(first.method));
        }
        let is_added =
            |method: &MethodRef| declared.as_ref().is_some_and(|declared| !declared.contains(method));
        let added = class.methods.iter().map(|method| method.reference).filter(is_added).collect();
        self.statistics.lap("desugar");

        let needs = classes.iter().map(|synthetic| synthetic.class.ty).collect();
        let (class, mut synthetics) = (self.finish(class, &source, config)?, Vec::new());
        for synthetic in classes {
            let ty = synthetic.class.ty;
            if synthetic.sharing == Sharing::Private || build.claim(ty) {
                let finished = self.finish(synthetic.class, &source, config);
                synthetics.push((ty, finished.map_err(|error| error.within(ty.source_name()))?));
            }
        }
        self.statistics.classes += 1;
        Ok(Unit { entry, ty: file.ty, class, synthetics, needs, moves, added, unsupported, missing })
    }

    fn finish(
        &mut self,
        mut class: Definition,
        source: &ClassSource,
        config: &DexConfig,
    ) -> Result<B::Class> {
        let request = Request {
            program: source,
            pipeline: if config.dex.is_debug { Pipeline::Debug } else { B::PIPELINE },
            rewrite_limit: config.options.rewrite_limit,
            collide_hashes: false,
        };
        for body in class.methods.iter_mut().filter_map(|method| method.body.as_deref_mut()) {
            self.stage = Stage::Optimizing(body.method);
            let Self { optimizer, statistics, back_end, .. } = self;
            back_end.observe("desugar", body);
            run_passes(body, optimizer, &request, config.options.check, statistics, |pass, body| {
                back_end.observe(pass, body)
            })
            .map_err(|error| error.within_method(body.method))?;
        }
        self.stage = Stage::Writing;
        let finished = self.back_end.class(&mut class, source, config)?;
        self.reader.recycle(class);
        self.statistics.lap("write-code");
        Ok(finished)
    }
}
