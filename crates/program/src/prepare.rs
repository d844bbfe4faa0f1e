//! A reached method's way to the body that the closed world keeps: read, desugared, linked and pruned.

use cortado_classfile::{CodeShape, Reader};
use cortado_desugar::{desugar, expand_synchronized, lower_var_handles};
use cortado_ir::{Block, Body, Cfg};
use cortado_model::{Access, Kind, Result};
use cortado_opt::{Inliner, Optimizer, Pipeline, Program, Request};

use crate::link::{Linker, Problem};
use crate::narrowing::make_narrowing_explicit;
use crate::{Editor, Failure, Method, Platform, Universe};

/// One thread's memory, reused from method to method.
#[derive(Default)]
pub struct Scratch {
    pub body: Body,
    pub cfg: Cfg,
    pub optimizer: Optimizer,
    pub(crate) inliner: Inliner,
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
}

pub(crate) fn prepare(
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
        start_body(method, body);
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
    Ok(Prepared { body, problems })
}

fn start_body(method: &Method, body: &mut Body) {
    body.reset(method.reference, method.access);
    let entry = body.add_block();
    let receiver = (!method.is_static()).then_some(method.reference.owner);
    for ty in receiver.into_iter().chain(method.reference.proto.parameters().iter().copied()) {
        body.add_param(entry, ty.kind, Some(ty).filter(|ty| ty.kind == Kind::Reference));
    }
}
