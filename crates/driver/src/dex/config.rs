//! What the user asks of DEX output.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use cortado_dexfile::Api;
use cortado_rules::Assertions;

use crate::{Inputs, Options};

/// What holds whether or not the program is shrunk.
#[derive(Clone, Debug, Default)]
pub struct DexOptions {
    pub api: Api,
    /// Keeps every local variable and every line.
    pub is_debug: bool,
    pub skips_desugaring: bool,
    /// Names the classes of lambdas as `--verbose-synthetic-names` asks.
    pub has_long_names: bool,
    /// Each profile to read, and where to write it in the names of the output.
    pub art_profiles: Vec<(PathBuf, PathBuf)>,
    /// These name the classes that go into the first file.
    pub startup_profiles: Vec<PathBuf>,
}

impl DexOptions {
    pub(crate) fn has_profiles(&self) -> bool {
        !self.art_profiles.is_empty() || !self.startup_profiles.is_empty()
    }
}

/// How the classes are spread over files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Layout {
    /// `classes.dex`, `classes2.dex` and so on.
    #[default]
    Numbered,
    /// `a/B.dex`.
    PerClass,
    /// The same, with each synthetic class in the file of the class that needs it.
    PerClassFile,
    /// Desugared class files, and no DEX.
    ClassFiles,
}

#[derive(Clone, Debug, Default)]
pub struct DexConfig {
    pub inputs: Inputs,
    pub output: PathBuf,
    pub dex: DexOptions,
    /// Only `check`, `timings` and `rewrite_limit` count.
    pub options: Options,
    /// Acts as D8 does: no resources are written, a duplicate class is an error, and an instruction that the
    /// level cannot express is not.
    pub is_drop_in: bool,
    /// Whether nobody chose the level, so that it rises to what the DEX inputs need.
    pub infers_api: bool,
    /// Has a drop-in keep the first definition of a class, in silence.
    pub allows_duplicates: bool,
    pub layout: Layout,
    /// With [`Layout::Numbered`], the number of the one file that must hold all classes, counted from 1.
    pub only_file: Option<NonZeroUsize>,
    /// With another layout, the output is a stored archive as Bazel's Android rules pass between their steps. It has
    /// the resources too, and a DEX file in it is named `a/B.class.dex`.
    pub is_bazel_archive: bool,
    /// Leaves D8's synthetic classes, and the annotations that only tools read, for a later merge.
    pub is_intermediate: bool,
    /// What `globals_output` was in the builds of the inputs.
    pub globals: Vec<PathBuf>,
    /// Where an intermediate build puts the classes that an application has only once.
    pub globals_output: Option<PathBuf>,
    /// The last that covers a class counts. With none, assertions are left to the VM.
    pub assertions: Vec<Assertions>,
    /// The mapping that the inputs were renamed by.
    pub input_mapping: Option<PathBuf>,
    pub mapping: Option<PathBuf>,
    /// Where to write the mapping as an archive, with an entry for each class.
    pub partitioned_mapping: Option<PathBuf>,
}

impl DexConfig {
    /// With the defaults of `cortado dex`.
    pub fn new(inputs: Inputs, output: PathBuf) -> Self {
        Self { inputs, output, assertions: vec![Assertions::OFF], ..Self::default() }
    }
}
