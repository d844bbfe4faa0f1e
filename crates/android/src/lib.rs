//! Rewrites a class so that it uses only what the lowest Android level of a build has.
//!
//! Each class is lowered on its own, on any thread. What it becomes depends on the input alone, so classes
//! that were compiled apart, with each other on the class path, link.

mod calls;
mod code;
mod dynamic;
mod hierarchy;
mod host;
mod interfaces;
mod library;
mod nests;
mod outline;
mod report;
mod stand_ins;
mod synthetic;

use cortado_classfile::{AttributeKind, ClassFile, Definition};
use cortado_dexfile::Api;
use cortado_model::{Access, Classes, MethodRef, Result, Type, TypeTable};

use crate::hierarchy::Hierarchy;
use crate::host::Host;
use crate::nests::Nests;

pub use cortado_desugar::Source as Bootstraps;
pub use outline::Outline;
pub use report::{Missing, Need, Unsupported};
pub use synthetic::{SHARED_PACKAGE, Sharing, Synthetic};

/// What lowering reads besides the class itself. Bootstrap methods are asked of that class only.
pub trait Source: Bootstraps {
    /// Asked about once for each class, and only where it matters. `None` for a missing class.
    fn outline(&self, ty: Type) -> Option<Outline>;

    /// `false` only if the text is nowhere in the class that is being lowered, as it was read.
    fn may_mention(&self, _text: &[u8]) -> bool {
        true
    }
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
    /// The positions of code that moves go on naming the method that it came from, for a mapping.
    pub keeps_origins: bool,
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
            keeps_origins: false,
        }
    }
}

/// What came of lowering one class, besides the changes to it.
#[derive(Debug, Default)]
pub struct Lowered {
    /// If not, the class is as it was, but for attributes that the level lacks.
    pub is_changed: bool,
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
    nests: Nests,
}

impl Lowering {
    pub fn new(options: Options) -> Self {
        Self { options, outlines: TypeTable::default(), nests: Nests::default() }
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
        let mut lowered = self.lower_code(class, source)?;
        self.run(lower_members, class, source, &mut lowered)?;
        Ok(lowered)
    }

    /// Lambdas, concatenation, record methods, switches, dynamic constants, library calls and instructions
    /// that the level lacks. It adds methods, removes `$deserializeLambda$`, and may rename the body of a
    /// lambda and make it accessible. The new classes have had this step, and need the next.
    pub fn lower_code(&self, class: &mut Definition, source: &dyn Source) -> Result<Lowered> {
        let mut lowered = Lowered::default();
        self.run(lower_code, class, source, &mut lowered).map(|()| lowered)
    }

    /// Nests, the methods of interfaces, the classes that the level lacks and the attributes that go with them.
    /// The new classes need nothing more.
    pub fn lower_members(&self, class: &mut Definition, source: &dyn Source) -> Result<Lowered> {
        let mut lowered = Lowered::default();
        self.run(lower_members, class, source, &mut lowered).map(|()| lowered)
    }

    /// Takes one step for the class, and then for each synthetic class, those that the step adds too.
    fn run(
        &self,
        step: Step,
        class: &mut Definition,
        source: &dyn Source,
        lowered: &mut Lowered,
    ) -> Result<()> {
        let hierarchy = Hierarchy { source, outlines: &self.outlines };
        step(&mut Host::new(class, self.options, hierarchy, lowered), &self.nests)?;
        let mut index = 0;
        while let Some(next) = lowered.classes.get_mut(index) {
            let stand_in = synthetic::empty_class(next.class.ty);
            let mut added = std::mem::replace(&mut next.class, stand_in);
            step(&mut Host::new(&mut added, self.options, hierarchy, lowered), &self.nests)?;
            (lowered.classes[index].class, lowered.classes[index].host) = (added, class.ty);
            index += 1;
        }
        Ok(())
    }
}

type Step = fn(&mut Host, &Nests) -> Result<()>;

fn lower_code(host: &mut Host, _: &Nests) -> Result<()> {
    let (ty, options, source) = (host.class.ty, host.options, host.hierarchy.source);
    let count = host.class.methods.len();
    host.class.methods.retain(|it| !options.desugars || !dynamic::is_deserializer(it.reference, it.access));
    host.lowered.is_changed |= host.class.methods.len() != count;
    if options.desugars && library::needs_auto_closeable(host.class, source, options.api) {
        host.class.interfaces.push(Type::known("java/lang/AutoCloseable"));
        host.lowered.is_changed = true;
    }
    let (count, is_shared) = (host.class.methods.len(), calls::is_fresh_copy(host));
    let (mut linked, mut calling) = (Vec::new(), Vec::new());
    for (index, method) in host.class.methods.iter().enumerate() {
        let Some(body) = &method.body else { continue };
        let (mut is_dynamic, mut has_calls) = (false, is_shared);
        for op in body.instructions().map(|value| body[value].op) {
            is_dynamic |= cortado_desugar::is_dynamic(op);
            has_calls = has_calls || calls::change(op, ty, source, &options).is_some();
        }
        linked.extend(is_dynamic.then_some(index));
        calling.extend((is_dynamic || has_calls).then_some(index));
    }
    if !linked.is_empty() {
        dynamic::lower(host, &linked)?;
    }
    let added = count..host.class.methods.len();
    calling.into_iter().chain(added).try_for_each(|index| calls::lower(host, index))
}

/// In this order, since the accessors of an interface are static methods, and companions may name records.
fn lower_members(host: &mut Host, nests: &Nests) -> Result<()> {
    let Options { api, desugars, is_for_dex, .. } = host.options;
    if desugars {
        nests::lower(host, nests)?;
    }
    // The DEX back end tells private calls by itself, but not once they have moved to a companion.
    if !is_for_dex || host.class.access.contains(Access::INTERFACE) {
        nests::call_directly(host);
    }
    match (api < Api::INTERFACE_METHODS, desugars) {
        (true, true) => interfaces::lower(host),
        (true, false) if is_for_dex => interfaces::report(host),
        _ => {}
    }
    if desugars {
        stand_ins::lower(host);
    }
    if desugars && api < Api::SEALED_CLASSES {
        host.class.attributes.retain(|attribute| attribute.kind != AttributeKind::PermittedSubclasses);
    }
    Ok(())
}
