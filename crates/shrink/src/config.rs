//! What is asked of one run, beyond its rules.

use cortado_dexfile::Api;
use cortado_model::{Symbol, Type};
use cortado_opt::Pipeline;
use cortado_program::Roots;
use cortado_rules::Rules;

/// For output in DEX.
#[derive(Clone, Copy)]
pub struct DexTarget {
    pub api: Api,
    pub desugars: bool,
    /// Whether a debugger must find every line and variable. Nothing is optimized then.
    pub is_debug: bool,
    /// Whether [`crate::Written::sources`] is wanted.
    pub traces_sources: bool,
}

#[derive(Clone)]
pub struct Config<'r> {
    pub rules: &'r Rules,
    /// `None` for class files.
    pub dex: Option<DexTarget>,
    /// The classes whose `main` is an entry point.
    pub main_classes: Vec<Type>,
    /// What manifests, module descriptors and the layout of archives keep.
    pub other_roots: Vec<crate::resources::Root>,
    /// The binary names in the program's service files.
    pub service_providers: Vec<Symbol>,
    /// Whether a reflective site that cannot be bounded, and the choice of attributes, are left to the rules.
    pub trusts_rules: bool,
    /// ProGuard's reading of the rules, and not that of R8's full mode.
    pub is_compatible: bool,
    pub removes: bool,
    pub optimizes: bool,
    pub renames: bool,
    /// Whether renamed classes go to the unnamed package when no rule says where.
    pub repackages: bool,
    /// Whether the output has a module descriptor.
    pub is_module: bool,
    pub widens_access: bool,
    pub writes_mapping: bool,
    /// Whether the output has line tables. It does if it has a mapping.
    pub keeps_lines: bool,
    /// Runs the checker after every pass.
    pub check: bool,
}

impl<'r> Config<'r> {
    pub(crate) fn is_debug(&self) -> bool {
        self.dex.is_some_and(|dex| dex.is_debug)
    }

    /// Whether instructions must go on telling where they came from.
    pub(crate) fn keeps_positions(&self) -> bool {
        self.keeps_lines || self.dex.is_some_and(|dex| dex.traces_sources)
    }

    pub(crate) fn pipeline(&self) -> Pipeline {
        match self.dex {
            None => Pipeline::Size,
            Some(dex) if dex.is_debug => Pipeline::Debug,
            Some(_) => Pipeline::Dex,
        }
    }

    pub(crate) fn roots(&self) -> Roots<'r> {
        let Self { rules, trusts_rules, is_compatible, .. } = *self;
        Roots { rules, service_providers: self.service_providers.clone(), trusts_rules, is_compatible }
    }
}
