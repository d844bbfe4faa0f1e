//! `native --report`.

use std::path::Path;

use cortado_archive::Staged;
use cortado_model::{Diagnostic, Result};
use cortado_native::{Analyzed, Built, Owner};
use cortado_report::{Inventory, Product, SizeReport};
use cortado_rules::Rules;

use super::NativeJob;
use crate::ReportRequest;
use crate::report::title_of;

pub(super) fn inventory(analyzed: &Analyzed, built: &Built) -> Inventory {
    let mut inventory = Inventory::new(&analyzed.world, Product::Executable);
    for &(owner, bytes) in &built.shares {
        match owner {
            Owner::Item(item) => inventory.charge(item, bytes as u64),
            Owner::Resource(name) => {
                inventory.charge_extra(Inventory::RESOURCES, &name.to_string(), bytes as u64)
            }
            Owner::Shared(name) => inventory.charge_extra(Inventory::SHARED, name, bytes as u64),
        }
    }
    inventory.finish_executable(analyzed.main);
    inventory
}

impl NativeJob {
    /// `output` has just been built.
    pub(super) fn write_report(
        &self,
        request: &ReportRequest,
        inventory: Inventory,
        output: &Path,
        has_symbols: bool,
    ) -> Result<()> {
        let size = |path: &Path| {
            std::fs::metadata(path).map_err(|error| Diagnostic::new(error).within(path.display()))
        };
        let mut trial = |rules: Rules| {
            let folder = tempfile::tempdir().map_err(Diagnostic::new)?;
            let path = folder.path().join("trial");
            self.with_analysis(&rules, |it| {
                it.build(&self.inputs, &self.options, has_symbols, &self.runtime, &path)
            })?;
            Ok(size(&path)?.len())
        };
        let report = SizeReport {
            title: title_of(output),
            product: Product::Executable,
            inventory,
            before: None,
            // A device or a pipe does not tell how much it was given.
            after: match size(output)? {
                file if file.is_file() => file.len(),
                _ => trial(self.rules.clone())?,
            },
            rules: &self.rules,
            trials: request.trials,
        };
        Staged::file(&request.path, report.page(&mut trial).as_bytes())?.commit().map(drop)
    }
}
