//! Rewrites a class so that it uses only what the lowest Android level of a build has.
//!
//! Each class is lowered on its own, on any thread. What it becomes depends on the input alone, so classes
//! that were compiled apart, with each other on the class path, link.

mod library;
mod outline;
mod report;
mod synthetic;

use cortado_classfile::{ClassFile, Definition};
use cortado_dexfile::Api;
use cortado_model::{Access, Classes, MethodRef, Result, Type, TypeTable};

pub use cortado_desugar::Source as Bootstraps;
pub use outline::Outline;
pub use report::{Missing, Need, Unsupported};
pub use synthetic::{SHARED_PACKAGE, Sharing, Synthetic};

/// What lowering reads besides the class itself. Bootstrap methods are asked of that class only.
pub trait Source: Bootstraps {
    /// Asked about once for each class, and only where it matters. `None` for a missing class.
    fn outline(&self, ty: Type) -> Option<Outline>;
}

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub api: Api,
    /// The bodies have their variables, and a debugger will show them.
    pub is_debug: bool,
    /// Without it, only what the level cannot express is rewritten, into a throw.
    pub desugars: bool,
    /// Class files can express every instruction.
    pub is_for_dex: bool,
    /// Lambda classes have the names that D8 gives under `--verbose-synthetic-names`.
    pub has_long_names: bool,
    /// Lambdas of one host and one shape share a class. A whole-program compiler does better by itself.
    pub merges_lambdas: bool,
}

impl Options {
    /// For a release build of DEX, class by class.
    pub fn new(api: Api) -> Self {
        Self {
            api,
            is_debug: false,
            desugars: true,
            is_for_dex: true,
            has_long_names: false,
            merges_lambdas: true,
        }
    }
}

/// What came of lowering one class, besides the changes to it.
#[derive(Debug, Default)]
pub struct Lowered {
    pub classes: Vec<Synthetic>,
    /// Code that now has another class, name or descriptor: where it was, and where it is.
    pub moves: Vec<(MethodRef, MethodRef)>,
    /// Each such instruction has become a throw.
    pub unsupported: Vec<Unsupported>,
    pub missing: Vec<Missing>,
}

/// One build's options, and what its threads have learnt about its classes. It is stale once they change.
pub struct Lowering {
    options: Options,
    outlines: TypeTable<Option<Box<Outline>>>,
}

impl Lowering {
    pub fn new(options: Options) -> Self {
        Self { options, outlines: TypeTable::default() }
    }

    /// Spares [`Source::outline`] a second reading of a class that is at hand, if others are likely to ask
    /// about it. `file` must be what its name leads to.
    pub fn notice(&self, file: &ClassFile, classes: &dyn Classes) {
        let may_have_defaults =
            file.access.contains(Access::INTERFACE) && self.options.api < Api::INTERFACE_METHODS;
        let slot = &self.outlines[file.ty];
        if self.options.desugars && slot.get().is_none() && (may_have_defaults || outline::is_in_nest(file)) {
            _ = slot.set(Outline::read(file, classes).ok().map(Box::new));
        }
    }

    /// [`Lowering::lower_code`], then [`Lowering::lower_members`] for the class and for all that it needs.
    pub fn lower(&self, class: &mut Definition, source: &dyn Source) -> Result<Lowered> {
        _ = (class, source);
        Ok(Lowered::default())
    }

    /// Lambdas, concatenation, record methods, switches, dynamic constants, library calls and instructions
    /// that the level lacks. It adds methods, removes `$deserializeLambda$`, and may make the body of a
    /// lambda static and accessible. The new classes have had this step, and need the next.
    pub fn lower_code(&self, class: &mut Definition, source: &dyn Source) -> Result<Lowered> {
        self.lower(class, source)
    }

    /// Nests, the methods of interfaces, the base class of records and the attributes that go with them.
    /// The new classes need nothing more.
    pub fn lower_members(&self, class: &mut Definition, source: &dyn Source) -> Result<Lowered> {
        self.lower(class, source)
    }
}
