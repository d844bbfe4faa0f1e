//! Dalvik bytecode to SSA.
//!
//! Registers have no types, so there are three stages. [`names`] finds the definition that each operand reads,
//! [`types`] finds what each definition may be read as, and [`build`] makes one value for each kind that it is
//! read as. What ART's verifier refuses is found on the way.

mod arrays;
mod build;
mod calls;
mod decode;
mod flow;
mod names;
mod operations;
mod steps;
mod types;
mod variables;

use cortado_classfile::Bootstraps;
use cortado_dexfile::{Class, Code, EncodedValue, Method};
use cortado_ir::{Body, Cfg, RedundantParameters};
use cortado_model::{Access, Classes, Diagnostic, FieldRef, MethodRef, Result, Type};
use hashbrown::HashMap;

use self::build::{Blocks, Builder};
use self::flow::Flow;
use self::names::Names;
use self::steps::{Action, Listing, Step};
use self::variables::Variables;
use crate::Survey;

/// What the methods of one class share.
pub(crate) struct Context<'c> {
    pub class: &'c Class,
    pub classes: &'c dyn Classes,
    pub survey: &'c Survey,
    /// The private and static methods of the class.
    pub direct_methods: HashMap<MethodRef, Access>,
    /// Whether array data is decoded from strings, which is slower and much shorter than a store for each element.
    pub packs_arrays: bool,
    /// Whether bodies have their variables and all their lines.
    pub is_debug: bool,
    /// What the class initializer stores before its own code runs.
    pub initial_values: Vec<(FieldRef, &'c EncodedValue)>,
    pub bootstraps: Bootstraps,
    /// The direct superinterfaces, to which a `super` call adds its own.
    pub interfaces: Vec<Type>,
}

/// Memory that one thread reuses for every method that it reads.
#[derive(Default)]
pub(crate) struct Reader {
    listing: Listing,
    flow: Flow,
    names: Names,
    variables: Variables,
    blocks: Blocks,
    cfg: Cfg,
    redundant: RedundantParameters,
}

impl Reader {
    /// `body` is empty, and has the method's reference and flags.
    pub fn read(&mut self, code: &Code, context: &mut Context, body: &mut Body) -> Result<()> {
        self.listing.decode(code, body.method)?;
        let outcome = self.build(code, context, body);
        // ART's verifier sends no `monitor-exit` to a handler, so the handler need not suit its registers.
        if outcome.is_err() && self.listing.unguard_unlocking() {
            body.reset(body.method, body.access);
            return self.build(code, context, body);
        }
        outcome
    }

    fn build(&mut self, code: &Code, context: &mut Context, body: &mut Body) -> Result<()> {
        self.flow.compute(&self.listing, code)?;
        self.variables.clear();
        if context.is_debug {
            self.variables.read(code, body);
        }
        self.names.saves_each_step = !self.variables.is_empty();
        self.names.assign(&mut self.listing, &self.flow, code, (body.method, body.access))?;
        types::infer(self, context.classes);
        Builder::new(self, code, context, body).build()?;
        if body.layout.len() > 1 {
            self.cfg.compute(body);
            body.remove_unreachable(&self.cfg);
            self.redundant.remove(body, &self.cfg);
        }
        if !self.variables.is_empty() {
            variables::copy_constants(body);
        }
        Ok(())
    }

    /// Each call of a constructor, with the class whose constructor a JVM would demand there. That is the
    /// superclass where the receiver is `this`.
    pub fn constructions(
        &mut self,
        class: &Class,
        method: &Method,
        code: &Code,
    ) -> Result<Vec<(Type, MethodRef)>> {
        self.listing.decode(code, method.reference)?;
        self.listing.unguard_unlocking();
        self.flow.compute(&self.listing, code)?;
        self.names.assign(&mut self.listing, &self.flow, code, (method.reference, method.flags.access()))?;
        let steps =
            self.flow.order.iter().flat_map(|&node| &self.listing.steps[self.flow.nodes[node].steps.clone()]);
        let construction = |step: &Step| {
            let Action::Construct(constructor) = step.action else { return None };
            let receiver = self.listing.sources_of(step)[0].def;
            Some((self.names.demanded_class(receiver, constructor, class), constructor))
        };
        Ok(steps.filter_map(construction).collect())
    }
}

/// Names the instruction in an error, by the address that disassemblers show.
#[cold]
fn at(step: &Step, error: Diagnostic) -> Diagnostic {
    error.within(format_args!("{} at {:#06x}", step.opcode.name(), step.address))
}
