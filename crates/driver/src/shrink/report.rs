//! `shrink --report`.

use cortado_archive::Staged;
use cortado_model::Result;
use cortado_report::{Inventory, Product, SizeReport};
use cortado_rules::Rules;

use super::dex::Profiles;
use super::roots::Roots;
use super::{ShrinkConfig, ShrinkJob, ShrinkSummary};
use crate::ReportRequest;
use crate::report::title_of;

impl ShrinkJob {
    pub(super) fn product(&self) -> Product {
        if self.config.dex.is_some() { Product::Dex } else { Product::Classes }
    }

    pub(super) fn stage_report(
        &self,
        request: &ReportRequest,
        inventory: Inventory,
        [before, after]: [u64; 2],
        profiles: &Profiles,
    ) -> Result<Staged> {
        let output = self.config.groups.iter().flat_map(|group| &group.outputs).next();
        let report = SizeReport {
            title: title_of(output.map_or(&request.path, |output| &output.path)),
            product: self.product(),
            inventory,
            before: Some(before),
            after,
            rules: &self.config.rules,
            trials: request.trials,
        };
        Staged::file(&request.path, report.page(&mut |rules| self.size_under(rules, profiles)).as_bytes())
    }

    /// The bytes of classes or DEX that other rules would give. Nothing is written.
    fn size_under(&self, rules: Rules, profiles: &Profiles) -> Result<u64> {
        let mut config = ShrinkConfig { rules: rules.clone(), report: None, ..self.config.clone() };
        config.groups.iter_mut().for_each(|group| group.outputs.clear());
        config.rules.keeps.retain(|keep| !keep.classes.is_embedded);
        let roots = Roots::find(&self.inputs, &config)?;
        let job =
            Self { config: ShrinkConfig { rules, ..config }, inputs: self.inputs.clone(), roots, ..*self };
        let (config, mut summary) = (job.core_config()?, ShrinkSummary::default());
        let mut shrunk =
            cortado_shrink::shrink(&*job.inputs, &config, &mut |world| job.inspect(world).map(drop))?;
        job.stage(&mut shrunk, &config, profiles, &mut summary, None)?;
        Ok(summary.class_bytes[1])
    }
}
