//! One method's way through the compiler: to SSA, through the passes, and back if that pays.

use std::panic::{AssertUnwindSafe, catch_unwind};

use cortado_classfile::{ClassRewriter, Code, Reader, Sizes, Unfit, Writer};
use cortado_ir::{Body, Expect, check_with, fingerprint, monitors_are_covered};
use cortado_model::{Diagnostic, Result, bail};
use cortado_opt::{Optimizer, Program, Request};

use crate::{Options, Outcome, Statistics};

pub(crate) const READ: &str = "build-ssa";
const WRITE: &str = "write-code";

/// One thread's memory, reused from method to method.
#[derive(Default)]
pub(crate) struct Compiler {
    pub body: Body,
    pub optimizer: Optimizer,
    pub statistics: Statistics,
    pub reader: Reader,
    pub writer: Writer,
    /// `None` while the optimizer runs.
    stage: Option<&'static str>,
}

impl Compiler {
    /// Runs `work`, and names the method in any error. A panic becomes one that names the pass too.
    pub fn guard<T>(&mut self, code: &Code, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let result = catch_unwind(AssertUnwindSafe(|| work(self))).unwrap_or_else(|_| {
            let stage = self.stage.unwrap_or(self.optimizer.current_pass());
            *self = Self::default();
            bail!("internal error in {stage}; please report it")
        });
        result.map_err(|error| error.within_method(code.method))
    }

    /// Leaves optimized SSA in `self.body`, and shows it to `observe` at each stage. Returns `false` for
    /// code that is past our limits.
    pub fn optimize<'a>(
        &mut self,
        rewriter: &mut ClassRewriter<'_, 'a>,
        code: &Code<'a>,
        program: &dyn Program,
        options: &Options,
        mut observe: impl FnMut(&'static str, &Body),
    ) -> Result<bool> {
        self.stage = Some(READ);
        if !rewriter.read(code, options.debug, &mut self.reader, &mut self.body)? {
            return Ok(false);
        }
        self.statistics.lap(READ);
        observe(READ, &self.body);
        self.stage = None;
        let request = Request {
            program,
            pipeline: options.pipeline(),
            rewrite_limit: options.rewrite_limit,
            collide_hashes: false,
        };
        let Self { body, optimizer, statistics, .. } = self;
        run_passes(body, optimizer, &request, options.check, statistics, observe).map(|()| true)
    }

    /// Gives the rewriter the method's new code, or has it keep the old.
    pub fn compile<'a>(
        &mut self,
        rewriter: &mut ClassRewriter<'_, 'a>,
        code: &Code<'a>,
        program: &dyn Program,
        options: &Options,
    ) -> Result<()> {
        let is_read = self.optimize(rewriter, code, program, options, |_, _| {})?;
        self.stage = Some(WRITE);
        let is_relied_on = !options.reemit && rewriter.is_relied_on(code);
        let mut code_length = code.bytes.len();
        let outcome = match (is_read && !is_relied_on)
            .then(|| rewriter.write(code, &mut self.body, &self.reader, &mut self.writer))
        {
            None if is_relied_on => Outcome::ReliedOn,
            None | Some(Err(Unfit::TooLarge)) => Outcome::TooLarge,
            Some(Err(Unfit::MissingClass)) => Outcome::MissingClass,
            Some(Ok(sizes)) => {
                if let Some(Err(errors)) = options.check.then(|| self.writer.check_allocation()) {
                    bail!("the allocation of locals is wrong:\n{}", errors.join("\n"));
                }
                let is_taken = options.reemit || is_smaller(sizes, code, options);
                code_length = if is_taken { sizes.code_length } else { code_length };
                if is_taken { Outcome::Rewritten } else { Outcome::NoSmaller }
            }
        };
        if outcome != Outcome::Rewritten {
            rewriter.keep(code, options.debug || is_relied_on)?;
        }
        self.statistics.methods[outcome as usize] += 1;
        self.statistics.code_bytes[0] += code.bytes.len() as u64;
        self.statistics.code_bytes[1] += code_length as u64;
        self.statistics.lap(WRITE);
        Ok(())
    }
}

/// Times each pass, shows its result to `observe`, and with `check` checks it.
pub(crate) fn run_passes(
    body: &mut Body,
    optimizer: &mut Optimizer,
    request: &Request,
    check: bool,
    statistics: &mut Statistics,
    mut observe: impl FnMut(&'static str, &Body),
) -> Result<()> {
    let mut checker = check.then(|| Checker::new(body));
    optimizer.run(body, request, &mut |pass, changed, body| {
        statistics.lap(pass);
        observe(pass, body);
        if let Some(checker) = &mut checker {
            checker.after(pass, changed, body);
            statistics.lap("check");
        }
    });
    checker.and_then(|checker| checker.failure).map_or(Ok(()), Err)
}

/// Neither the code nor the code with its tables may grow, and one must shrink.
fn is_smaller(sizes: Sizes, code: &Code, options: &Options) -> bool {
    let (ours, theirs) = match options.debug {
        true => (sizes.without_variables + sizes.variables, code.size()),
        false => (sizes.without_variables, code.size_without_variables()),
    };
    sizes.code_length <= code.bytes.len()
        && ours <= theirs
        && sizes.code_length + ours < code.bytes.len() + theirs
}

/// `--check`. It keeps the first failure, since later passes only inherit it.
struct Checker {
    expect: Expect,
    fingerprint: u64,
    failure: Option<Diagnostic>,
}

impl Checker {
    fn new(body: &Body) -> Self {
        let mut checker = Self { expect: Expect::default(), fingerprint: 0, failure: None };
        checker.after(READ, true, body);
        checker.expect.covered_monitors =
            checker.failure.is_none() && body.has_monitors && monitors_are_covered(body);
        checker
    }

    fn after(&mut self, pass: &str, changed: bool, body: &Body) {
        let before = std::mem::replace(&mut self.fingerprint, fingerprint(body));
        if self.failure.is_some() || !changed && before == self.fingerprint {
            return;
        }
        self.failure = match check_with(body, self.expect) {
            Err(violations) => {
                Some(Diagnostic::new(format_args!("the check after {pass} failed:\n{violations}\n{body}")))
            }
            Ok(()) => (!changed)
                .then(|| Diagnostic::new(format_args!("{pass} changed the body but reported no change"))),
        };
    }
}
