//! Runs passes on a body under every check that needs no expected output.

use cortado_interp::compare_with;
use cortado_ir::{Body, CallEffect, Checks, Expect, Invoke, Op, StaticType, Value};
use cortado_ir::{check_with, fingerprint, monitors_are_covered};
use cortado_model::{ClassInfo, Classes, FieldRef, Kind, MethodRef, Type};
use cortado_opt::{Optimizer, Pipeline, Program, Request, Returned};
use libtest_mimic::Failed;

/// The classes of `classes.ir`. What it knows of a member follows from the member's name.
pub struct TestProgram(Vec<ClassInfo>);

impl Classes for TestProgram {
    fn class(&self, ty: Type) -> Option<&ClassInfo> {
        self.0.class(ty)
    }
}

impl Program for TestProgram {
    fn call_effect(&self, _: Invoke, method: MethodRef) -> CallEffect {
        match method.name.bytes() {
            b"pure" => CallEffect::Pure,
            b"read" => CallEffect::ReadOnly,
            _ => CallEffect::Unknown,
        }
    }

    fn is_trusted_final(&self, field: FieldRef) -> bool {
        field.name.bytes() == b"trusted"
    }

    fn is_null_check(&self, method: MethodRef) -> bool {
        method.name.bytes() == b"checkNotNull"
    }

    /// `Sub` overrides `T.step`, and implements `I.step` with it.
    fn devirtualize(
        &self,
        _: Invoke,
        method: MethodRef,
        receiver: Type,
        is_exact: bool,
    ) -> Option<MethodRef> {
        let is_known = receiver.name() == b"Sub" || receiver.name() == b"T" && is_exact;
        (is_known && method.name.bytes() == b"step")
            .then(|| MethodRef::new(receiver, method.name, method.proto, false))
    }

    fn needs_initialization(&self, class: Type, _: MethodRef) -> bool {
        class.name() != b"Ready"
    }

    fn is_initialized_before_use(&self, class: Type) -> bool {
        class.name() == b"Other"
    }

    fn returned(&self, _: Invoke, method: MethodRef) -> Returned {
        match method.name.bytes() {
            b"make" => Returned::NonNull,
            b"chain" => Returned::Receiver,
            _ => Returned::Unknown,
        }
    }

    fn longest_array(&self) -> i32 {
        i32::MAX - 2
    }

    fn static_array_length(&self, field: FieldRef) -> Option<i32> {
        (field.name.bytes() == b"FOUR").then_some(4)
    }

    fn has_finalizer(&self, class: Type) -> bool {
        class.name() == b"Other"
    }

    fn declaring_class(&self, method: MethodRef) -> Option<Type> {
        (method.name.bytes() == b"declared").then_some(method.owner)
    }
}

impl TestProgram {
    fn promised(&self, body: &Body, user: Value) -> Checks {
        match body[body.operands(user)[0]].op {
            Op::Invoke(invoke, _, method) if self.returned(invoke, method) != Returned::Unknown => {
                Checks::NULL
            }
            Op::GetStatic(field) if self.static_array_length(field).is_some() => {
                Checks::NULL | Checks::BOUNDS
            }
            _ => Checks::empty(),
        }
    }

    /// Writes what the program knows of callees into the body, which is all that the interpreter sees.
    pub fn spell_out(&self, body: &Body) -> Body {
        let mut spelled = body.clone();
        for &value in body.layout.iter().flat_map(|&block| &body[block].instructions) {
            // The worlds know nothing of these results, so the runs in which they are wrong are left out.
            if body[value].checks.intersects(Checks::NULL | Checks::BOUNDS) {
                spelled[value].checks -= self.promised(body, value);
            }
            if matches!(body[value].op, Op::GetStatic(field) if field.owner.name() == b"Ready") {
                spelled[value].checks -= Checks::INIT;
            }
            let Op::Invoke(mut invoke, CallEffect::Unknown, mut method) = body[value].op else { continue };
            if method.name.bytes() == b"step" {
                (invoke, method) =
                    (Invoke::Virtual, MethodRef::new(Type::object(), method.name, method.proto, false));
            }
            spelled[value].op = Op::Invoke(invoke, self.call_effect(invoke, method), method);
            if self.is_null_check(method) {
                (spelled[value].op, spelled[value].checks) = (Op::NullCheck, Checks::NULL);
            }
        }
        spelled
    }
}

pub fn parse(text: &str) -> Result<(TestProgram, Vec<Body>), Failed> {
    let module = cortado_ir::parse(&format!("{text}\n{}", include_str!("classes.ir")))?;
    Ok((TestProgram(module.classes), module.bodies))
}

/// Those that take any body from a front end.
pub const PIPELINES: [Pipeline; 6] =
    [Pipeline::Size, Pipeline::Dex, Pipeline::Speed, Pipeline::Debug, Pipeline::Native, Pipeline::Fold];

pub const NATIVE: Expect =
    Expect { split_critical_edges: false, preheaders: false, covered_monitors: false, native: true };

/// As a native build has it, where every reference is known to link.
pub fn linked(body: &Body) -> Body {
    let mut linked = body.clone();
    for &value in body.layout.iter().flat_map(|&block| &body[block].instructions) {
        if !matches!(body[value].op, Op::DynamicConstant(_)) {
            linked[value].checks -= Checks::LINK;
        }
    }
    linked
}

pub fn input_for(pipeline: Pipeline, body: &Body) -> Body {
    let mut input =
        if matches!(pipeline, Pipeline::Native | Pipeline::Loops) { linked(body) } else { body.clone() };
    input.heat = cortado_ir::Heat::Hot;
    input
}

pub struct Plan<'a> {
    pub program: &'a TestProgram,
    pub pipeline: Pipeline,
    /// Empty for the whole pipeline.
    pub passes: &'a [&'a str],
}

pub struct Outcome {
    pub body: Body,
    pub counters: Vec<(&'static str, u64)>,
    pub rewrites: u32,
}

impl Plan<'_> {
    fn expect(&self, input: &Body) -> Expect {
        match self.pipeline {
            Pipeline::Native | Pipeline::Loops | Pipeline::Lowered => NATIVE,
            _ => Expect { covered_monitors: monitors_are_covered(input), ..Expect::default() },
        }
    }

    /// Checks the body after each pass, and that a pass which reports no change made none.
    pub fn run(
        &self,
        optimizer: &mut Optimizer,
        input: &Body,
        rewrite_limit: Option<u32>,
        collide_hashes: bool,
    ) -> Result<Outcome, Failed> {
        let expect = self.expect(input);
        let check = |body: &Body| {
            check_with(body, expect).map_err(|violations| violations.to_string())?;
            if expect.native { Ok(()) } else { check_types(body, self.program) }
        };
        let mut problem = check(input).err().map(|problem| format!("in the input: {problem}"));
        let (mut body, mut print) = (input.clone(), fingerprint(input));
        let mut after_pass = |pass, changed: bool, body: &Body| {
            let is_honest = std::mem::replace(&mut print, fingerprint(body)) == print || changed;
            let found = check(body).err().or((!is_honest).then(|| "it reported no change".into()));
            problem = problem.take().or(found.map(|found| format!("after {pass}: {found}\n{body}")));
        };
        let request =
            Request { program: self.program, pipeline: self.pipeline, rewrite_limit, collide_hashes };
        if self.passes.is_empty() {
            optimizer.run(&mut body, &request, &mut after_pass);
        } else {
            let result = optimizer.run_passes(&mut body, &request, self.passes, &mut after_pass);
            result.map_err(|name| format!("the pipeline has no pass `{name}`"))?;
        }
        let outcome =
            Outcome { body, counters: optimizer.take_counters(), rewrites: optimizer.rewrites_in_body() };
        match problem {
            Some(problem) => Err(format!("with limit {rewrite_limit:?}, {problem}\nfrom\n{input}").into()),
            None => Ok(outcome),
        }
    }

    /// As [`Plan::run`], also with colliding hashes and at each `step`th rewrite limit. The interpreter
    /// compares every result with the input.
    pub fn stress(&self, optimizer: &mut Optimizer, input: &Body, step: usize) -> Result<Outcome, Failed> {
        let outcome = self.run(optimizer, input, None, false)?;
        let expect = Expect { native: self.expect(input).native, ..Expect::default() };
        if self.run(optimizer, input, None, true)?.body.to_string() != outcome.body.to_string() {
            return Err(format!("colliding hashes change the result of\n{input}").into());
        }
        for limit in (0..=outcome.rewrites).rev().step_by(step) {
            let limited = self.run(optimizer, input, Some(limit), false)?;
            let (output, last) = (&limited.body, optimizer.last_rewrite());
            if limited.rewrites != limit {
                return Err(
                    format!("the limit {limit} gave {} rewrites in\n{input}", limited.rewrites).into()
                );
            }
            let [before, after] = [input, output].map(|body| self.program.spell_out(body));
            compare_with(&before, &after, self.program, &[], expect).map_err(|difference| {
                format!("{difference}\nafter rewrite {limit}, {last:?}, of\n{input}\nto\n{output}")
            })?;
        }
        Ok(outcome)
    }
}

/// The verifier's view of arguments, field accesses and returns, which the checker leaves alone.
fn check_types(body: &Body, classes: &dyn Classes) -> Result<(), String> {
    let demand = |value: Value, ty: Type| match body[value].kind {
        Kind::Reference => match body.static_type(value) {
            StaticType::Of(actual) if !classes.may_stand_for(actual, ty) => {
                Err(format!("{actual} is used as {ty}"))
            }
            _ => Ok(()),
        },
        _ => Ok(()),
    };
    for &block in &body.layout {
        let data = &body[block];
        for &value in data.instructions.iter().chain([&data.terminator]) {
            match (body[value].op, body.operands(value)) {
                (Op::GetField(field) | Op::PutField(field), &[object, ..]) => demand(object, field.owner)?,
                (Op::Return, &[result]) => demand(result, body.method.proto.result)?,
                _ => {}
            }
        }
        for edge in &data.edges {
            for (&param, &argument) in body.edge_params(edge).iter().zip(&body[edge.arguments]) {
                if let Op::Param(Some(ty)) = body[param].op {
                    demand(argument, ty)?;
                }
            }
        }
    }
    Ok(())
}
