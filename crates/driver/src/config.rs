//! What the user asks for.

use std::path::PathBuf;
use std::sync::Arc;

use cortado_opt::Pipeline;

use crate::{Pass, default_jdk};

#[derive(Clone, Debug, Default)]
pub struct Inputs {
    /// Jars, folders, jmods, class files or JDK homes, which make one output.
    pub program: Vec<PathBuf>,
    /// The platform, which is sure to be there at run time.
    pub libraries: Vec<PathBuf>,
    /// Dependencies, which may be absent at run time.
    pub class_path: Vec<PathBuf>,
    /// These run in order on every method of the program, before the job's own work.
    pub passes: Vec<Arc<dyn Pass>>,
}

impl Inputs {
    /// A program whose platform is the JDK of `JAVA_HOME`, or of `java` on `PATH`.
    pub fn new(program: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        let program = program.into_iter().map(Into::into).collect();
        Self { program, libraries: Vec::from_iter(default_jdk()), ..Self::default() }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Goal {
    #[default]
    Size,
    /// Every rewrite, whatever it costs in bytes.
    Speed,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    pub goal: Goal,
    /// Keeps every local variable and every line, and so leaves most code unoptimized.
    pub debug: bool,
    /// Writes every method from SSA, even where the input is smaller.
    pub reemit: bool,
    /// Runs the checker after every pass, and replays every allocation.
    pub check: bool,
    pub timings: bool,
    /// Stops optimizing each method after this many rewrites.
    pub rewrite_limit: Option<u32>,
}

impl Options {
    pub(crate) fn pipeline(&self) -> Pipeline {
        match (self.debug, self.goal) {
            (true, _) => Pipeline::Debug,
            (false, Goal::Size) => Pipeline::Size,
            (false, Goal::Speed) => Pipeline::Speed,
        }
    }

    pub fn pass_names(&self) -> Vec<&'static str> {
        self.pipeline().pass_names()
    }
}
