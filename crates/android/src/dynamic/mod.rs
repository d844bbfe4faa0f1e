//! Call sites and the constants that are linked at run time.
//!
//! All the sites of a class are planned before any is rewritten, since its lambdas may share classes.

mod constants;
mod lambdas;
mod targets;

use cortado_desugar::{Builder, Lambda, Linker, describe, is_dynamic, redirect};
use cortado_dexfile::Api;
use cortado_ir::{Block, Body, Bootstrap, Loadable, Op, Value};
use cortado_model::{Access, CallSite, MethodRef, Result};
use hashbrown::HashMap;

use self::constants::Constants;
use self::lambdas::{Creation, Lambdas};
use crate::code::{Splice, begin, finish, set_op, splice};
use crate::host::Host;

enum Plan {
    /// The number of the site among the lambdas.
    Lambda(usize),
    /// With the bootstrap's arguments, if they are a recipe.
    Concat(CallSite, Option<Vec<Loadable>>),
    Call(MethodRef),
    Refuse(String, Option<Api>),
    /// What the whole method becomes.
    Become(Box<Body>),
}

/// A serialized lambda is an ordinary object, and Android has no `SerializedLambda` for this method to take.
pub(crate) fn is_deserializer(method: MethodRef, access: Access) -> bool {
    access.contains(Access::PRIVATE | Access::STATIC) && method.name.bytes() == b"$deserializeLambda$"
}

#[derive(Default)]
struct Planner {
    lambdas: Lambdas,
    constants: Constants,
    /// The methods that stand for sites.
    outlined: HashMap<CallSite, MethodRef>,
    /// Whether a handle that stays may name one of the host's methods.
    has_handles: bool,
}

/// Rewrites the methods with these indices. It may add others.
pub(crate) fn lower(host: &mut Host, methods: &[usize]) -> Result<()> {
    let (mut planner, mut plans) = (Planner::default(), Vec::with_capacity(methods.len()));
    for &index in methods {
        let body = host.class.methods[index].body.as_deref().expect("it has instructions");
        let sites: Vec<_> =
            body.instructions().map(|it| (it, body[it].op)).filter(|it| is_dynamic(it.1)).collect();
        let mut planned = Vec::with_capacity(sites.len());
        for (value, op) in sites {
            planned.extend(planner.plan(host, index, value, op)?.map(|plan| (value, plan)));
        }
        host.lowered.is_changed |= !planned.is_empty();
        plans.push(planned);
    }
    planner.constants.define(host);
    let creations = planner.lambdas.define(host, !planner.has_handles);
    for (&index, planned) in methods.iter().zip(plans) {
        apply(host, index, planned, &creations);
    }
    Ok(())
}

impl Planner {
    /// `None` if the instruction stays.
    fn plan(&mut self, host: &mut Host, method: usize, value: Value, op: Op) -> Result<Option<Plan>> {
        let (what, needs) = match op {
            Op::InvokeDynamic(site) => {
                let bootstrap = host.hierarchy.source.bootstrap(site.holder, site.bootstrap)?;
                let linker = bootstrap.method;
                let has_constant = bootstrap.arguments.iter().any(|it| matches!(it, Loadable::Dynamic(_)));
                let (fault, needs) = match Linker::of(&bootstrap).filter(|_| host.options.desugars) {
                    Some(known) => match self.site(host, method, value, site, known, bootstrap) {
                        Some(plan) => return Ok(Some(plan)),
                        None => (", with these arguments,", None),
                    },
                    None if has_constant => (", with a dynamic constant among its arguments,", None),
                    None => ("", Some(Api::DYNAMIC_CALLS)),
                };
                (format!("invokedynamic linked by {}{fault}", describe(linker)), needs)
            }
            Op::DynamicConstant(constant) => {
                let (name, bootstrap) = host.hierarchy.source.dynamic_constant(constant)?;
                self.has_handles = true;
                match self.constants.getter(host, constant) {
                    Ok(getter) => return Ok(Some(Plan::Call(getter))),
                    Err(needs) => (
                        format!("the dynamic constant {name}, linked by {},", describe(bootstrap.method)),
                        needs,
                    ),
                }
            }
            Op::MethodHandleConstant(handle) => {
                (format!("a method handle for {}", describe(handle)), Some(Api::HANDLE_CONSTANTS))
            }
            _ => ("a method type constant".to_owned(), Some(Api::HANDLE_CONSTANTS)),
        };
        let stays = !host.options.is_for_dex || needs.is_some_and(|level| host.options.api >= level);
        self.has_handles |= stays;
        Ok((!stays).then_some(Plan::Refuse(what, needs)))
    }

    /// `None` for arguments that the bootstrap method would refuse.
    fn site(
        &mut self,
        host: &mut Host,
        method: usize,
        value: Value,
        site: CallSite,
        linker: Linker,
        Bootstrap { arguments, .. }: Bootstrap,
    ) -> Option<Plan> {
        let source = host.hierarchy.source;
        match linker {
            Linker::Lambda => Some(Plan::Lambda(self.lambdas.add(site, Lambda::of(site, &arguments)?))),
            Linker::Concat { has_recipe } => Some(Plan::Concat(site, has_recipe.then_some(arguments))),
            Linker::Record => {
                let write =
                    |code: &mut Builder, operands: &[Value]| code.record_method(site, &arguments, operands);
                match host.class.methods[method].body.as_deref() {
                    Some(body) if only_returns(body, value) => {
                        in_place_of(body, value, write).map(Plan::Become)
                    }
                    _ => self.outline(host, site, "record", write),
                }
            }
            Linker::Switch { is_enum } => self.outline(host, site, "switch", |code, operands| {
                code.pattern_switch(site, &arguments, is_enum, operands, source)
            }),
        }
    }

    /// Gives the site a private method, which has the access that the site had.
    fn outline(
        &mut self,
        host: &mut Host,
        site: CallSite,
        purpose: &str,
        write: impl FnOnce(&mut Builder, &[Value]) -> Option<()>,
    ) -> Option<Plan> {
        if !self.outlined.contains_key(&site) {
            let method = host.fresh(purpose, "", site.proto);
            let (mut code, operands) = begin(method, Access::PRIVATE | Access::STATIC | Access::SYNTHETIC);
            write(&mut code, &operands)?;
            host.add_method(finish(code));
            self.outlined.insert(site, method);
        }
        Some(Plan::Call(self.outlined[&site]))
    }
}

/// Whether the body does nothing but give its arguments to the instruction and return the result.
fn only_returns(body: &Body, value: Value) -> bool {
    let entry = &body[Block::ENTRY];
    entry.instructions == [value]
        && body.operands(value) == entry.params
        && body.exit(Block::ENTRY) == Op::Return
        && body.operands(entry.terminator) == [value]
}

/// A body for the same method, all at the position of the instruction.
fn in_place_of(
    body: &Body,
    value: Value,
    write: impl FnOnce(&mut Builder, &[Value]) -> Option<()>,
) -> Option<Box<Body>> {
    let (mut code, arguments) = begin(body.method, body.access);
    write(&mut code, &arguments)?;
    let mut new = Box::new(code.body);
    new.positions.clone_from(&body.positions);
    let terminators = new.layout.iter().map(|&block| new[block].terminator);
    for written in new.instructions().chain(terminators).collect::<Vec<_>>() {
        new[written].position = body[value].position;
    }
    Some(new)
}

fn apply(host: &mut Host, index: usize, plans: Vec<(Value, Plan)>, creations: &[Creation]) {
    let body = host.class.methods[index].body.as_mut().expect("it has instructions");
    let (home, mut longer) = (body.method, Vec::new());
    for (value, plan) in plans {
        match plan {
            Plan::Call(method) => redirect(body, value, method),
            Plan::Become(new) => *body = new,
            Plan::Lambda(site) => match creations[site] {
                Creation::Constant(field) => set_op(body, value, Op::GetStatic(field)),
                Creation::New(..) => longer.push((value, plan)),
            },
            plan => longer.push((value, plan)),
        }
    }
    splice(body, longer, |mut splice: Splice, plan| match plan {
        Plan::Lambda(site) => {
            _ = splice.replace(|code, captured| Some(creations[site].write(code, captured)))
        }
        Plan::Concat(site, recipe) => {
            if !splice.replace(|code, operands| code.concatenation(site, recipe.as_deref(), operands)) {
                host.lowered.refuse(&mut splice, home, "a malformed concatenation".to_owned(), None);
            }
        }
        Plan::Refuse(what, needs) => host.lowered.refuse(&mut splice, home, what, needs),
        Plan::Call(_) | Plan::Become(_) => unreachable!("those are done"),
    });
}
