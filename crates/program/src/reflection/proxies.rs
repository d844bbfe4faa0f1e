//! The proxies of an executable. One template implements every interface that a proxy may have, and the executable
//! copies it for each list of them. A class never changes, so interfaces that are found later go to a subclass.

use cortado_desugar::{PROXY, proxy_template};
use cortado_ir::Op;
use cortado_model::{MethodRef, Proto, Symbol, Type};
use hashbrown::{HashMap, HashSet};

use crate::{Analysis, Class, Item, Pin, Usage};

#[derive(Default)]
pub(super) struct Proxies {
    allowed: HashSet<Type>,
    /// Those that no template implements yet.
    waiting: Vec<Type>,
    /// The templates' methods.
    forwarders: HashMap<(Symbol, Proto), MethodRef>,
    /// The interfaces' methods whose forwarders do not run yet.
    unused: Vec<MethodRef>,
    /// Whether a site's interfaces are not known, and whether they may be those of any object.
    is_open: bool,
    takes_supertypes: bool,
    /// How many of the world's classes and bodies have been seen for an open site, and how many pins.
    classes_seen: usize,
    bodies_seen: usize,
    pins_seen: usize,
}

impl Analysis<'_> {
    /// Anything but an interface that is not sealed is passed over.
    pub(super) fn allow_proxy(&mut self, ty: Type) {
        let universe = self.world.universe;
        let is_sealed = |class: &Class| {
            class
                .file
                .as_ref()
                .is_some_and(|file| matches!(file.class_list(None, "PermittedSubclasses"), Ok(Some(_))))
        };
        if self.reflection.proxies.allowed.contains(&ty)
            || !universe.get(ty).is_some_and(|class| class.info.is_interface() && !is_sealed(class))
        {
            return;
        }
        for interface in universe.supertypes(ty).into_iter().filter(|class| class.info.is_interface()) {
            if self.reflection.proxies.allowed.insert(interface.info.ty) {
                self.reflection.proxies.waiting.push(interface.info.ty);
            }
        }
    }

    pub(super) fn allow_any_proxy(&mut self, takes_supertypes: bool) {
        let state = &mut self.reflection.proxies;
        if !state.is_open || takes_supertypes && !state.takes_supertypes {
            (state.is_open, state.takes_supertypes) = (true, takes_supertypes);
            (state.classes_seen, state.pins_seen) = (0, 0);
        }
    }

    /// To be called, again and again, once the executable can make proxies.
    pub fn follow_proxies(&mut self) {
        self.find_candidates();
        if self.world.proxy_templates.is_empty() || !self.reflection.proxies.waiting.is_empty() {
            self.add_template();
        }
        // The handler is given the method, and may well invoke it.
        let (world, state) = (&self.world, &mut self.reflection.proxies);
        let runs = |method: &mut MethodRef| {
            world.method_usage(state.forwarders[&(method.name, method.proto)]).contains(Usage::RUNS)
        };
        let used: Vec<MethodRef> = state.unused.extract_if(.., runs).collect();
        used.into_iter().for_each(|method| self.keep_quietly(Item::Method(method), Pin::KEPT));
    }

    /// Any interface that a rule keeps. For an open site also the program's own, and those of the library that the
    /// program names in a literal or finds by name.
    fn find_candidates(&mut self) {
        let (world, state, mut found) = (&self.world, &mut self.reflection.proxies, Vec::new());
        let program_class = |ty: Type| world.universe.get(ty).filter(|class| class.is_program());
        let (pins, wanted) = (world.pins.log(), if state.is_open { Pin::LIVE } else { Pin::MATCHED });
        for &(item, pin, _) in &pins[std::mem::replace(&mut state.pins_seen, pins.len())..] {
            found.extend((matches!(item, Item::Class(_)) && pin.contains(wanted)).then_some(item.class()));
        }
        if state.is_open {
            let classes = &world.classes[std::mem::replace(&mut state.classes_seen, world.classes.len())..];
            for class in classes.iter().filter_map(|&ty| program_class(ty)) {
                found.push(class.info.ty);
                found.extend(class.info.interfaces.iter().filter(|_| state.takes_supertypes));
            }
            let bodies =
                &world.bodies.all[std::mem::replace(&mut state.bodies_seen, world.bodies.all.len())..];
            for body in bodies.iter().filter(|body| program_class(body.method.owner).is_some()) {
                found.extend(body.instructions().filter_map(|value| match body[value].op {
                    Op::ClassConstant(ty) => Some(ty),
                    _ => None,
                }));
            }
        }
        found.into_iter().for_each(|ty| self.allow_proxy(ty));
    }

    fn add_template(&mut self) {
        let (universe, state) = (self.world.universe, &mut self.reflection.proxies);
        let (interfaces, parent) =
            (std::mem::take(&mut state.waiting), self.world.proxy_templates.last().copied());
        let of_object = universe.get(Type::object()).filter(|_| parent.is_none()).into_iter();
        let of_object = of_object.flat_map(|class| &class.methods);
        let declared = of_object
            .filter(|method| matches!(method.reference.name.bytes(), b"equals" | b"hashCode" | b"toString"))
            .chain(interfaces.iter().filter_map(|&ty| universe.get(ty)).flat_map(|class| &class.methods))
            .filter(|method| !method.is_direct() && !method.reference.is_class_initializer());
        let declared: Vec<MethodRef> = declared.map(|method| method.reference).collect();
        let mut signatures = super::distinct(declared.iter().map(|method| (method.name, method.proto)));
        signatures.retain(|signature| !state.forwarders.contains_key(signature));
        let number = self.world.proxy_templates.len();
        let class = proxy_template(number, parent.unwrap_or(Type::known(PROXY)), &interfaces, &signatures);
        state
            .forwarders
            .extend(class.methods.iter().map(|body| ((body.method.name, body.method.proto), body.method)));
        state.unused.extend(declared);
        let template = class.info.ty;
        universe.define(class);
        self.world.proxy_templates.push(template);
        self.instantiate(template);
        self.construct(universe.get(Type::known(PROXY)).expect("JDK 17 has it"));
        interfaces.into_iter().filter_map(|ty| universe.get(ty)).for_each(|class| self.show_members(class));
    }
}
