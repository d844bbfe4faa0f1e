//! `ir --dex --html`: a back end that keeps each stage of each method, and writes nothing.

use cortado_classfile::{AttributeKinds, Definition};
use cortado_dex::Compiler;
use cortado_ir::Body;
use cortado_model::{MethodRef, Result};
use cortado_opt::Pipeline;
use cortado_report::MethodStages;
use hashbrown::HashMap;

use super::compile::{BackEnd, Build};
use super::source::ClassSource;
use super::{DexConfig, DexJob};
use crate::report::page_of_classes;
use crate::world::World;
use crate::{MethodPattern, Statistics};

#[derive(Default)]
struct Recorder {
    compiler: Compiler,
    /// Of the current class.
    methods: HashMap<MethodRef, MethodStages>,
}

impl BackEnd for Recorder {
    type Class = Vec<MethodStages>;
    const PIPELINE: Pipeline = Compiler::PIPELINE;

    fn attributes(config: &DexConfig) -> AttributeKinds {
        Compiler::attributes(config)
    }

    fn observe(&mut self, pass: &str, body: &Body) {
        self.methods
            .entry(body.method)
            .or_insert_with(|| MethodStages::new(body.method))
            .add_body(pass, body);
    }

    fn class(
        &mut self,
        class: &mut Definition,
        source: &ClassSource,
        config: &DexConfig,
    ) -> Result<Self::Class> {
        self.compiler.listings = Some(Vec::new());
        BackEnd::class(&mut self.compiler, class, source, config)?;
        let mut order = Vec::new();
        for (method, listing) in self.compiler.listings.take().unwrap_or_default() {
            self.methods.entry(method).or_insert_with(|| MethodStages::new(method)).add(listing);
            order.push(method);
        }
        Ok(order.iter().filter_map(|method| self.methods.remove(method)).collect())
    }

    fn current_method(&self) -> Option<MethodRef> {
        self.compiler.current_method
    }
}

impl DexJob {
    /// A page that shows the methods that match at every stage. Nothing is written.
    pub fn dump_html(&self, pattern: &MethodPattern) -> Result<String> {
        let world = World::for_android(&self.bundle, &self.paths, &[]);
        let (build, api) = (Build::new(&self.config, &self.bundle, &world), self.config.dex.api);
        page_of_classes(&self.bundle, pattern, &format!("DEX for API level {}", api.0), |entry, methods| {
            let unit = build.compile::<Recorder>(&[entry], &|| {}, &mut Statistics::default())?.remove(0);
            let moved = unit.moves.iter().filter(|(from, _)| methods.contains(from)).map(|&(_, to)| to);
            let wanted: Vec<MethodRef> = methods.iter().copied().chain(moved).collect();
            let all =
                unit.class.into_iter().chain(unit.synthetics.into_iter().flat_map(|(_, stages)| stages));
            Ok(all.filter(|stages| wanted.contains(&stages.method)).collect())
        })
    }
}
