//! What the user asks of a whole-program run.

use std::path::PathBuf;
use std::sync::Arc;

use cortado_rules::{Group, PathEntry, Rules};

use crate::{DexOptions, Inputs, Options, Pass, ReportRequest};

#[derive(Clone, Default)]
pub struct ShrinkConfig {
    /// The inputs of a group are merged and go to its outputs. All groups make one program.
    pub groups: Vec<Group>,
    /// The platform, which is sure to be there at run time.
    pub libraries: Vec<PathEntry>,
    /// Dependencies, which are analysed and not changed.
    pub class_path: Vec<PathBuf>,
    /// As [`Inputs::passes`].
    pub passes: Vec<Arc<dyn Pass>>,
    /// A binary name. The default is the manifest's.
    pub main: Option<String>,
    pub rules: Rules,
    /// Leaves unbounded reflection and the choice of attributes to the rules.
    pub trusts_rules: bool,
    /// Acts as R8 and ProGuard do: only rules give roots and move classes, and a missing class is an error.
    pub is_drop_in: bool,
    pub ignores_embedded_rules: bool,
    pub drops_resources: bool,
    /// `None` writes class files.
    pub dex: Option<DexOptions>,
    pub mapping: Option<PathBuf>,
    /// Where to write the mapping as an archive with a file for each class.
    pub partitioned_mapping: Option<PathBuf>,
    /// Where to write all rules in force.
    pub configuration_output: Option<PathBuf>,
    pub report: Option<ReportRequest>,
    /// Only `check` counts.
    pub options: Options,
}

impl ShrinkConfig {
    /// One group, with any `-injars` and `-libraryjars` of the rules added.
    pub fn new(inputs: Inputs, output: Option<PathBuf>, mut rules: Rules) -> Self {
        let entries = |paths: Vec<PathBuf>| paths.into_iter().map(PathEntry::new).collect::<Vec<_>>();
        let mut group = Group { inputs: entries(inputs.program), outputs: entries(Vec::from_iter(output)) };
        for Group { inputs, outputs } in std::mem::take(&mut rules.options.groups) {
            let is_new = |input: &PathEntry| {
                let real = input.path.canonicalize().ok();
                real.is_none() || group.inputs.iter().all(|other| other.path.canonicalize().ok() != real)
            };
            let inputs: Vec<_> = inputs.into_iter().filter(is_new).collect();
            group.inputs.extend(inputs);
            let ignored = |output: PathEntry| {
                crate::Diagnostic::new(format_args!(
                    "-outjars {} is ignored; -o names the output",
                    output.path.display()
                ))
            };
            rules.warnings.extend(outputs.into_iter().map(ignored));
        }
        let libraries = [entries(inputs.libraries), std::mem::take(&mut rules.options.library_jars)].concat();
        let Inputs { class_path, passes, .. } = inputs;
        Self { groups: vec![group], libraries, class_path, passes, rules, ..Self::default() }
    }
}
