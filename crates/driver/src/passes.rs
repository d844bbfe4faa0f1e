//! Passes that the library's user adds. They rewrite the program's class files before any job reads them, so one
//! mechanism serves every back end, and no choice of a job's, such as keeping a smaller input, can undo a change.

use std::fmt;
use std::sync::Arc;

use cortado_archive::Bundle;
use cortado_classfile::{ClassRewriter, Code};
use cortado_ir::{Body, Cfg, check, fingerprint};
use cortado_model::{Classes, Diagnostic, Result, bail};
use rayon::prelude::*;

use crate::job::OpenClass;
use crate::method::Compiler;
use crate::{Inputs, Job, Options};

/// A rewrite of method bodies. It sees each method of the program once, before desugaring and optimization,
/// on any thread and in any order.
pub trait Pass: Send + Sync {
    /// For messages.
    fn name(&self) -> &str;

    /// May leave replaced or removed values, needless handlers and unreachable blocks behind. Once they are gone,
    /// the body must pass [`cortado_ir::check`], or the job fails.
    fn run(&self, body: &mut Body, classes: &dyn Classes) -> Result<()>;
}

impl fmt::Debug for dyn Pass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// Runs the passes of `inputs` on the bundle's classes. With `is_debug`, a changed method keeps its variables.
pub(crate) fn apply(bundle: Bundle, inputs: &Inputs, is_debug: bool) -> Result<Bundle> {
    if inputs.passes.is_empty() {
        return Ok(bundle);
    }
    let job = Job::of(bundle, inputs)?;
    let (world, entries) = (job.world(), job.bundle.entries());
    let rewrite = |entry| {
        let work =
            |compiler: &mut _, class: OpenClass| rewrite_class(compiler, class, &inputs.passes, is_debug);
        job.with_class(&world, entry, &Options::default(), work).map(|content| (entry, content))
    };
    let classes = (0..entries.len()).into_par_iter().filter(|&entry| entries[entry].is_class());
    // Of several errors, the first is reported, whichever thread finds one first.
    let results: Vec<_> = classes.map(rewrite).collect();
    drop(world);
    let mut bundle = job.bundle;
    for result in results {
        if let (entry, Some(content)) = result? {
            bundle.replace(entry, content);
        }
    }
    Ok(bundle)
}

/// Returns `None` when no pass changes the class.
fn rewrite_class(
    compiler: &mut Compiler,
    class: OpenClass,
    passes: &[Arc<dyn Pass>],
    is_debug: bool,
) -> Result<Option<Vec<u8>>> {
    let OpenClass { mut rewriter, codes, view, .. } = class;
    let mut is_changed = false;
    for code in &codes {
        is_changed |= rewrite_method(compiler, &mut rewriter, code, view, passes, is_debug)
            .map_err(|error| error.within_method(code.method))?;
    }
    Ok(is_changed.then(|| rewriter.finish()))
}

fn rewrite_method<'a>(
    compiler: &mut Compiler,
    rewriter: &mut ClassRewriter<'_, 'a>,
    code: &Code<'a>,
    classes: &dyn Classes,
    passes: &[Arc<dyn Pass>],
    is_debug: bool,
) -> Result<bool> {
    let Compiler { body, reader, writer, .. } = compiler;
    if !rewriter.read(code, is_debug, reader, body)? {
        bail!("it is too large to take to SSA, so the added passes cannot see it");
    }
    tidy(body);
    let before = fingerprint(body);
    for pass in passes {
        run(&**pass, body, classes).map_err(|error| error.within(format_args!("pass {}", pass.name())))?;
    }
    if fingerprint(body) == before {
        return rewriter.keep(code, true).map(|()| false);
    }
    rewriter.write(code, body, reader, writer).map_err(Diagnostic::new)?;
    Ok(true)
}

fn run(pass: &dyn Pass, body: &mut Body, classes: &dyn Classes) -> Result<()> {
    pass.run(body, classes)?;
    tidy(body);
    check(body)
        .map_err(|violations| Diagnostic::new(format_args!("it broke the body:\n{violations}\n{body}")))
}

fn tidy(body: &mut Body) {
    body.prune_catch_edges();
    body.remove_unreachable(&Cfg::of(body));
    body.sweep();
}
