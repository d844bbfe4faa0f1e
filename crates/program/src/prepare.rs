//! A reached method's way to the body that the closed world keeps: read, desugared, linked and pruned.

use cortado_classfile::{CodeShape, Reader};
use cortado_desugar::{desugar, expand_synchronized, lower_var_handles};
use cortado_ir::{Block, Body, Cfg, Op};
use cortado_model::{Access, Result};
use cortado_opt::{Inliner, Optimizer, Pipeline, Program, Request};

use crate::link::{Linker, Problem};
use crate::narrowing::make_narrowing_explicit;
use crate::open_world::references_of;
use crate::rebind::rebind;
use crate::{Editor, Failure, Host, Method, Platform, Universe};

/// One thread's memory, reused from method to method.
#[derive(Default)]
pub struct Scratch {
    pub body: Body,
    pub cfg: Cfg,
    pub optimizer: Optimizer,
    pub inliner: Inliner,
    pub(crate) estimator: crate::inline::Estimator,
    reader: Reader,
}

impl Scratch {
    /// Calls `after_pass` with the name of each pass that ran, and the body.
    pub fn optimize(
        &mut self,
        program: &dyn Program,
        pipeline: Pipeline,
        after_pass: &mut dyn FnMut(&'static str, &Body),
    ) {
        let request = Request { program, pipeline, rewrite_limit: None, collide_hashes: false };
        self.optimizer.run(&mut self.body, &request, &mut |pass, _, body| after_pass(pass, body));
    }
}

pub(crate) struct Prepared {
    pub body: Body,
    pub problems: Vec<Problem>,
    /// Only for a JVM.
    pub references: Vec<Op>,
}

pub(crate) fn prepare(
    universe: &Universe,
    host: Host,
    method: &Method,
    scratch: &mut Scratch,
) -> Result<Prepared> {
    let Host::Native(platform) = host else {
        universe.read(method, &mut scratch.reader, &mut scratch.body)?;
        rebind(universe, &mut scratch.body, &mut scratch.cfg);
        let references = references_of(&scratch.body);
        // Read here, on any thread, and not later by the one that scans.
        for op in &references {
            match op {
                Op::Invoke(_, _, call) => call.proto.types().for_each(|ty| _ = universe.exists(ty)),
                Op::GetField(field) | Op::PutField(field) => _ = universe.exists(field.ty),
                _ => {}
            }
        }
        return Ok(Prepared { body: scratch.body.clone(), problems: Vec::new(), references });
    };
    prepare_native(universe, platform, method, scratch)
}

fn prepare_native(
    universe: &Universe,
    platform: &dyn Platform,
    method: &Method,
    scratch: &mut Scratch,
) -> Result<Prepared> {
    let class = universe.get(method.reference.owner).expect("it declares the method");
    let checks_access = class.is_program() && class.file.is_some();
    let mut linker =
        Linker { universe, platform, checks_access, unsupported: Vec::new(), problems: Vec::new() };
    let body = &mut scratch.body;
    if method.code == CodeShape::Absent {
        body.clone_from(&method.empty_body());
        if !platform.native_code(universe, method, body) {
            let message = method.reference.to_string().replace('/', ".");
            linker.fail(
                &mut Editor::at_end(body, Block::ENTRY),
                Problem { failure: Failure::NoNativeCode, message, missing: None },
            );
        }
    } else {
        universe.read(method, &mut scratch.reader, body)?;
        let mut desugared = desugar(body, universe)?;
        desugared.classes.drain(..).for_each(|class| universe.define(class));
        lower_var_handles(body, universe, &mut desugared)?;
        desugared.classes.into_iter().for_each(|class| universe.define(class));
        linker.unsupported = desugared.unsupported;
    }
    if checks_access {
        make_narrowing_explicit(body);
    }
    if method.access.contains(Access::SYNCHRONIZED) && !method.reference.is_class_initializer() {
        expand_synchronized(body);
    }
    linker.link(body, &mut scratch.cfg);
    platform.finish(body);
    scratch.optimize(universe, Pipeline::Fold, &mut |_, _| {});
    let body = scratch.body.clone();
    let is_present =
        |value: cortado_ir::Value| body.layout.contains(&body[value].block) && !body.is_gone(value);
    let problems = linker
        .problems
        .into_iter()
        .filter(|&(error, _)| is_present(error))
        .map(|(_, problem)| problem)
        .collect();
    Ok(Prepared { body, problems, references: Vec::new() })
}
