//! One method's way from the closed world to machine code.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};

use cortado_codegen::{CodeGenerator, Description, MachineCode, Place, Scope, Scopes};
use cortado_ir::{Body, Expect, check_with};
use cortado_model::{Diagnostic, MethodRef, Result, bail};
use cortado_opt::Pipeline;
use cortado_program::Scratch;

use crate::Options;
use crate::lower::{Context, lower};
use crate::thunks::thunk_body;

pub(crate) struct Compiled {
    pub code: MachineCode,
    pub scopes: Vec<Scope>,
    /// The scope and line of each of the code's sites.
    pub places: Vec<Place>,
    pub selectors: Vec<usize>,
}

#[derive(Default)]
struct Compiler {
    scratch: Scratch,
    generator: CodeGenerator,
}

thread_local! {
    static COMPILER: RefCell<Compiler> = RefCell::default();
}

pub(crate) fn compile(cx: Context, options: &Options, method: MethodRef) -> Result<Compiled> {
    with_lowered(cx, options, method, &mut |_, _| {}, |generator, body, selectors| {
        let code = generator.compile(body, options)?;
        let mut scopes = Scopes::default();
        let places = code.sites.iter().map(|site| scopes.place(body, site.position)).collect();
        Ok(Compiled { code, scopes: scopes.list, places, selectors })
    })
}

/// `observe` sees the body after each pass. The result is the code generator's own account.
pub(crate) fn describe(
    cx: Context,
    options: &Options,
    method: MethodRef,
    observe: &mut dyn FnMut(&'static str, &Body),
) -> Result<Description> {
    with_lowered(cx, options, method, observe, |generator, body, _| generator.inspect(body, options))
}

/// Names the method in any error. A panic becomes one that names the last pass too.
fn with_lowered<T>(
    cx: Context,
    options: &Options,
    method: MethodRef,
    observe: &mut dyn FnMut(&'static str, &Body),
    finish: impl FnOnce(&mut CodeGenerator, &mut Body, Vec<usize>) -> Result<T>,
) -> Result<T> {
    let thunk = cx.world.body(method).is_none().then(|| thunk_body(method)).flatten();
    let Some(body) = cx.world.body(method).or(thunk.as_ref()) else {
        bail!("internal error: {method} is called but was not reached")
    };
    let mut last_pass = "analysis";
    let result = COMPILER.with_borrow_mut(|compiler| {
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            let mut failure = None;
            let mut after_pass = |pass: &'static str, body: &Body| {
                last_pass = pass;
                observe(pass, body);
                if let Some(Err(violations)) = (options.check && failure.is_none())
                    .then(|| check_with(body, Expect { native: true, ..Expect::default() }))
                {
                    failure = Some(Diagnostic::new(format_args!(
                        "the check after {pass} failed:\n{violations}\n{body}"
                    )));
                }
            };
            let scratch = &mut compiler.scratch;
            after_pass("link", body);
            cx.plan.optimize(cx.world, body, scratch, &mut after_pass);
            scratch.optimize(cx.world, Pipeline::Loops, &mut after_pass);
            let selectors = lower(cx, &mut scratch.body, &mut scratch.cfg);
            after_pass("lower", &scratch.body);
            scratch.optimize(cx.world, Pipeline::Lowered, &mut after_pass);
            failure.map_or_else(|| finish(&mut compiler.generator, &mut scratch.body, selectors), Err)
        }));
        outcome.map_err(|_| *compiler = Compiler::default())
    });
    let result = result.unwrap_or_else(|()| bail!("internal error after {last_pass}; please report it"));
    result.map_err(|error| error.within(method))
}
