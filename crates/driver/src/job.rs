//! Opened inputs, and `opt`: every class rewritten on its own, in parallel.

use std::cell::RefCell;
use std::path::Path;
use std::sync::Mutex;

use cortado_archive::{Bundle, ClassPath};
use cortado_classfile::{ClassFile, ClassRewriter, Code};
use cortado_model::{Diagnostic, MethodRef, Origin, Result};
use cortado_opt::Program;

use crate::method::Compiler;
use crate::world::World;
use crate::{Inputs, Options, Outcome, Statistics, dex_input, passes};

/// Inputs for [`optimize`](Self::optimize), as in `cortado opt`.
pub struct Job {
    pub(crate) bundle: Bundle,
    paths: [(ClassPath, Origin); 3],
}

pub struct Summary {
    pub statistics: Statistics,
    pub warnings: Vec<Diagnostic>,
}

/// The options for one method, or `None` to copy it unread.
pub(crate) type Policy<'p> = dyn Fn(MethodRef) -> Option<Options> + Sync + 'p;

/// A class that is ready to have its methods compiled.
pub(crate) struct OpenClass<'c, 'a> {
    pub rewriter: ClassRewriter<'c, 'a>,
    pub codes: Vec<Code<'a>>,
    pub view: &'c dyn Program,
    pub input: &'a [u8],
}

thread_local! {
    static COMPILER: RefCell<Compiler> = RefCell::default();
}

impl Job {
    pub fn open(inputs: &Inputs) -> Result<Self> {
        Self::open_with(inputs, false)
    }

    /// With `is_debug`, code that is DEX is read with what [`Options::debug`] keeps.
    pub fn open_with(inputs: &Inputs, is_debug: bool) -> Result<Self> {
        let mut bundle = Bundle::open(&inputs.program)?;
        dex_input::add_classes(
            std::slice::from_mut(&mut bundle),
            inputs.libraries.iter().chain(&inputs.class_path),
            is_debug,
        )?;
        Self::of(passes::apply(bundle, inputs, is_debug)?, inputs)
    }

    /// Of `inputs`, only the libraries and the class path count.
    pub(crate) fn of(bundle: Bundle, inputs: &Inputs) -> Result<Self> {
        let paths = [
            (dex_input::class_path(&inputs.libraries)?, Origin::Library),
            (dex_input::class_path(&inputs.class_path)?, Origin::ClassPath),
            (bundle.implied_class_path()?, Origin::ClassPath),
        ];
        Ok(Self { bundle, paths })
    }

    pub fn class_count(&self) -> usize {
        self.bundle.entries().iter().filter(|entry| entry.is_class()).count()
    }

    pub(crate) fn world(&self) -> World<'_> {
        World::new(&self.bundle, &self.paths)
    }

    /// Optimizes every method into `output`, which is untouched on failure. Calls `progress` for each class.
    pub fn optimize(
        &self,
        output: &Path,
        options: &Options,
        progress: &(dyn Fn() + Sync),
    ) -> Result<Summary> {
        self.optimize_some(output, options, &|_| Some(*options), progress)
    }

    pub(crate) fn optimize_some(
        &self,
        output: &Path,
        options: &Options,
        policy: &Policy,
        progress: &(dyn Fn() + Sync),
    ) -> Result<Summary> {
        let (world, total) = (self.world(), Mutex::new(Statistics::default()));
        let written = self.bundle.write(output, |entry| {
            self.with_class(&world, entry, options, |compiler, class| {
                let bytes = rewrite_class(compiler, class, options, policy)?;
                total.lock().expect("nothing panics under this lock").add(&compiler.statistics);
                progress();
                Ok(bytes)
            })
        })?;
        let warnings = self.bundle.warnings().iter().cloned().chain(written.warnings).collect();
        Ok(Summary { statistics: total.into_inner().expect("nothing panics under this lock"), warnings })
    }

    /// Runs `work` with this thread's compiler, and names the archive and the class in any error.
    pub(crate) fn with_class<T>(
        &self,
        world: &World,
        entry: usize,
        options: &Options,
        work: impl FnOnce(&mut Compiler, OpenClass) -> Result<T>,
    ) -> Result<T> {
        COMPILER.with_borrow_mut(|compiler| {
            compiler.statistics = Statistics::default();
            if options.timings {
                compiler.statistics.start_clock();
            }
            let bytes = world.take_bytes(entry)?;
            compiler.statistics.lap("inflate");
            let result = ClassFile::parse(&bytes).and_then(|class| {
                let view = world.view(entry, &class)?;
                let (rewriter, codes) = ClassRewriter::new(&class, &view)?;
                compiler.statistics.lap("read-class");
                work(compiler, OpenClass { rewriter, codes, view: &view, input: &bytes })
            });
            result.map_err(|error| error.within(self.bundle.place(entry)))
        })
    }
}

/// Optimizes one class on this thread. Returns `None` when it stays as it is.
pub(crate) fn optimize_class(bytes: &[u8], view: &dyn Program, options: &Options) -> Result<Option<Vec<u8>>> {
    let class = ClassFile::parse(bytes)?;
    let (rewriter, codes) = ClassRewriter::new(&class, view)?;
    let class = OpenClass { rewriter, codes, view, input: bytes };
    COMPILER.with_borrow_mut(|compiler| rewrite_class(compiler, class, options, &|_| Some(*options)))
}

/// Returns `None` when the class stays as it is.
fn rewrite_class(
    compiler: &mut Compiler,
    class: OpenClass,
    options: &Options,
    policy: &Policy,
) -> Result<Option<Vec<u8>>> {
    let OpenClass { mut rewriter, codes, view, input } = class;
    for code in &codes {
        compiler.guard(code, |compiler| match policy(code.method) {
            Some(options) => compiler.compile(&mut rewriter, code, view, &options),
            None => rewriter.keep(code, true),
        })?;
    }
    let mut output = Some(rewriter.finish()).filter(|output| output != input);
    let statistics = &mut compiler.statistics;
    // Methods are weighed one by one, and may share the cost of a new constant.
    if output.take_if(|output| !options.reemit && output.len() > input.len()).is_some() {
        statistics.methods[Outcome::NoSmaller as usize] +=
            std::mem::take(&mut statistics.methods[Outcome::Rewritten as usize]);
        statistics.code_bytes[1] = statistics.code_bytes[0];
    }
    statistics.classes = 1;
    statistics.class_bytes = [input.len() as u64, output.as_ref().map_or(input.len(), Vec::len) as u64];
    statistics.lap("write-class");
    if options.timings {
        statistics.rewrites.extend(compiler.optimizer.take_counters());
    }
    Ok(output)
}
