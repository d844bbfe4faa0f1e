//! The program as passes see and change it.

use cortado_ir::{Body, Invoke};
use cortado_model::{Access, Classes, MethodRef, Proto, Result, Type, bail};
use cortado_program::{
    Analysis, Bodies, Class, ClassSource, ClosedWorld, DexReading, Host, Item, Pin, Pins, Reached, Reason,
    Targets, Universe,
};
use hashbrown::HashMap;

use crate::Config;
use crate::assumptions::Assumptions;
use crate::devices::Devices;

pub struct Program<'a> {
    /// The output's classes have only their live members. A class that is gone stays here, for its file.
    pub universe: Universe<'a>,
    /// The classes of the output, intact ones included, each after its supertypes.
    pub classes: Vec<Type>,
    /// Of every method with code in a class of the output that is not intact, and of no other.
    pub bodies: Bodies,
    pub pins: Pins,
    /// From the latest analysis.
    pub reached: Reached,
    /// For each member that is not as the input had it. `None` if a pass made it.
    pub(crate) origins: HashMap<Item, Option<Item>>,
    /// Each class that was merged into another, with that one, in order.
    pub(crate) merges: Vec<(Type, Type)>,
    pub(crate) assumptions: Assumptions,
    /// `None` for class files.
    pub(crate) devices: Option<Devices>,
    /// A hash of each body as the optimizer left it, which has nothing to add until that changes.
    pub(crate) tidied: HashMap<MethodRef, u64>,
}

impl<'a> Program<'a> {
    /// Finds what is live, and shows that to `inspect` before anything is removed.
    pub fn analyze(
        source: &'a dyn ClassSource,
        config: &Config,
        intact: &[Type],
        inspect: &mut dyn FnMut(&ClosedWorld) -> Result<()>,
    ) -> Result<Self> {
        let mut universe = Universe::open(source, config.trusts_rules);
        universe.dex = config.dex.map(|dex| DexReading { desugars: dex.desugars, is_debug: dex.is_debug });
        let mut analysis = Analysis::new(&universe, Host::Jvm, config.roots());
        for &class in &config.main_classes {
            add_entry_point(&mut analysis, class)?;
        }
        crate::resources::pin_roots(&mut analysis, &config.other_roots);
        if !config.removes {
            keep_everything(&mut analysis);
        }
        for &class in intact {
            analysis.pin(
                Item::Class(class),
                Pin::INTACT,
                Reason::Root("code that cannot be rewritten".into()),
            );
        }
        analysis.run()?;
        let world = analysis.finish();
        if let Some(error) = world.missing.iter().find_map(|&(class, _)| universe.error(class)) {
            return Err(error);
        }
        cortado_program::check_target(&world, config.rules)?;
        inspect(&world)?;
        let ClosedWorld { reached, bodies, pins, .. } = world;
        let mut program = Self {
            universe,
            classes: Vec::new(),
            bodies,
            pins,
            reached,
            origins: HashMap::new(),
            merges: Vec::new(),
            assumptions: Assumptions::default(),
            devices: None,
            tidied: HashMap::new(),
        };
        crate::prune::run(&mut program);
        program.devices = config.dex.map(|dex| Devices::survey(&program, dex.api));
        program.bodies.all.shrink_to_fit();
        for &ty in &program.classes {
            program.universe.class_mut(ty).file.iter_mut().for_each(|file| file.forget_resolved());
        }
        Ok(program)
    }

    /// Analyses the program as it now is, and removes what is no longer live.
    pub(crate) fn reanalyze(&mut self, config: &Config) -> Result<()> {
        let (bodies, pins) = (std::mem::take(&mut self.bodies), std::mem::take(&mut self.pins));
        let mut analysis = Analysis::repeat(&self.universe, config.roots(), bodies, pins);
        analysis.run()?;
        let ClosedWorld { mut reached, bodies, pins, .. } = analysis.finish();
        // Each is noted only once.
        reached.missing.splice(..0, std::mem::take(&mut self.reached.missing));
        (self.reached, self.bodies, self.pins) = (reached, bodies, pins);
        crate::prune::run(self);
        Ok(())
    }

    /// For each class, in the order of its methods.
    pub(crate) fn take_bodies(&mut self) -> Vec<Vec<Body>> {
        let mut all: Vec<Option<Body>> = std::mem::take(&mut self.bodies.all).into_iter().map(Some).collect();
        let of_class = |&ty: &Type| {
            let indices = self.class(ty).methods.iter().filter_map(|it| self.bodies.index_of(it.reference));
            indices.filter_map(|index| all[index].take()).collect()
        };
        let bodies = self.classes.iter().map(of_class).collect();
        self.bodies.reindex();
        bodies
    }

    /// `ty` must be, or have been, a class of the output.
    #[inline]
    pub fn class(&self, ty: Type) -> &Class {
        self.universe.get(ty).expect("it was reached")
    }

    /// What the item was in the input, or `None` if a pass made it.
    #[inline]
    pub fn origin(&self, item: Item) -> Option<Item> {
        self.origins.get(&item).copied().unwrap_or(Some(item))
    }

    /// Pins an item after the analysis, with the classes that make it what it is.
    pub(crate) fn pin_in_place(&mut self, item: Item, pin: Pin, reason: Reason) {
        let mut classes: Vec<Type> =
            self.universe.supertypes(item.class()).iter().map(|it| it.info.ty).collect();
        match item {
            Item::Field(field) => classes.push(field.ty.base()),
            Item::Method(method) => classes.extend(method.proto.types().map(Type::base)),
            Item::Class(_) => {}
        }
        for item in classes.into_iter().map(Item::Class).chain([item]) {
            if self.universe.is_output(item.class()) {
                self.pins.add(item, pin, reason);
            }
        }
    }

    /// Records that a pass has put `new` in the place of `old`.
    pub(crate) fn note_change(&mut self, old: Item, new: Item) {
        let origin = self.origin(old);
        self.origins.insert(new, origin);
    }

    /// The one method that a call in `from` can run, if it links.
    #[inline]
    pub fn only_target(&self, from: Type, invoke: Invoke, call: MethodRef) -> Option<MethodRef> {
        let is_virtual = matches!(invoke, Invoke::Virtual | Invoke::Interface);
        // The receiver of an interface that is pinned so may not be an instance of it.
        if invoke == Invoke::Interface && self.pins.has(Item::Class(call.owner), Pin::SHAPE) {
            return None;
        }
        match self.reached.targets(call).filter(|_| is_virtual) {
            Some(Targets::One(target)) => return Some(target),
            Some(Targets::None | Targets::Many) => return None,
            None => {}
        }
        let resolved = self.universe.resolve(call).ok()?;
        match invoke {
            _ if resolved.is_direct() => Some(resolved.reference),
            Invoke::Special => Some(self.universe.super_target(from, call, resolved).ok()?.reference),
            _ => resolved.access.contains(Access::FINAL).then_some(resolved.reference),
        }
    }

    /// Whether the type is sure to load wherever code of `from` is verified.
    #[inline]
    pub(crate) fn is_sure(&self, ty: Type, from: Type) -> bool {
        self.universe.is_loadable(ty)
            && self.devices.as_ref().is_none_or(|devices| !devices.may_lack(&self.universe, ty.base(), from))
    }

    #[inline]
    pub(crate) fn is_for_dex(&self) -> bool {
        self.universe.dex.is_some()
    }

    pub fn is_intact(&self, ty: Type) -> bool {
        self.pins.has(Item::Class(ty), Pin::INTACT)
    }

    /// Whether it is a class of the output that we write ourselves.
    #[inline]
    pub fn is_editable(&self, ty: Type) -> bool {
        self.universe.is_output(ty) && !self.is_intact(ty)
    }
}

/// The launcher takes any `main` that the class declares or inherits (JLS 12.1.4).
fn add_entry_point(analysis: &mut Analysis, class: Type) -> Result<()> {
    let universe = analysis.world.universe;
    if !universe.is_output(class) {
        return match universe.error(class) {
            Some(error) => Err(error),
            None => bail!("the main class {} is not among the inputs", class.source_name()),
        };
    }
    let protos =
        [&b"([Ljava/lang/String;)V"[..], b"()V"].map(|it| Proto::parse(it).expect("a valid descriptor"));
    let find = |name: &str, proto| universe.resolve(MethodRef::new(class, name.into(), proto, false)).ok();
    let Some(main) = protos.into_iter().find_map(|proto| find("main", proto)) else {
        bail!("the main class {} has no `main` method", class.source_name());
    };
    let constructor = find("<init>", protos[1]).filter(|_| !main.access.contains(Access::STATIC));
    let methods = constructor.into_iter().chain([main]).map(|method| Item::Method(method.reference));
    for item in [Item::Class(class)].into_iter().chain(methods) {
        analysis.pin(item, Pin::KEPT, Reason::Root("the entry point".into()));
    }
    Ok(())
}

fn keep_everything(analysis: &mut Analysis) {
    let (universe, reason) = (analysis.world.universe, Reason::Root("-dontshrink".into()));
    for class in universe.source.program_classes().into_iter().filter_map(|ty| universe.get(ty)) {
        let methods = class.methods.iter().map(|method| Item::Method(method.reference));
        for item in
            [Item::Class(class.info.ty)].into_iter().chain(class.field_ids().map(Item::Field)).chain(methods)
        {
            analysis.pin(item, Pin::LIVE, reason);
        }
    }
}
