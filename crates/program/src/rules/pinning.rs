//! The pins that a keep rule asks for on what it matches.

use cortado_ir::Op;
use cortado_model::{Access, Type};
use cortado_rules::{Descriptor, Dialect, Keep, Match, Member, Modifiers, Scope};

use super::items::item_of;
use crate::{Analysis, Class, Item, Method, Pin, Reason};

impl Analysis<'_> {
    /// The class must be live, unless the rule makes it a root.
    pub(super) fn pin_match(&mut self, keep: &Keep, found: &Match, reason: Reason) {
        let universe = self.world.universe;
        let Some(class) = universe.get(found.class) else { return };
        let (pin, holder) = (pin_for(keep.modifiers), Item::Class(found.class));
        let is_root = pin.contains(Pin::LIVE);
        // R8's full mode keeps the constructor without parameters only of a class whose rule lists no members.
        let implies_constructor = keep.scope != Scope::Members
            && (!keep.classes.has_members() || self.roots.is_compatible || !self.roots.trusts_rules);
        let constructor = default_constructor(class).filter(|_| implies_constructor).map(|method| Member {
            name: method.reference.name,
            descriptor: Descriptor::Method(method.reference.proto),
            access: method.access,
        });
        let listed = found.members.iter().map(|&(holder, member, _)| (holder, member));
        let members = listed.chain(constructor.map(|member| (found.class, member)));
        if keep.scope != Scope::Members {
            // Whoever can name a class can allocate it, with no constructor.
            self.pin_by_rule(holder, if is_root { pin | Pin::INSTANTIATED } else { pin }, reason);
        } else if is_root
            && self.roots.is_compatible
            && members.clone().any(|(_, it)| !it.access.contains(Access::STATIC))
        {
            self.pin_by_rule(holder, Pin::INSTANTIATED, reason);
        }
        let is_extensible = |(_, member): (Type, Member)| {
            matches!(member.descriptor, Descriptor::Method(_))
                && !member.access.intersects(Access::PRIVATE | Access::STATIC)
        };
        if is_root
            && self.is_for_jvm()
            && !class.info.access.contains(Access::FINAL)
            && (keep.scope != Scope::Members || self.world.pins.has(holder, Pin::NAME))
            && (class.info.is_interface() || members.clone().any(is_extensible))
        {
            self.pin_by_rule(holder, Pin::SUBCLASSED, reason);
        }
        for (holder, member) in members {
            self.pin_member(keep.modifiers, item_of(universe, holder, member), reason);
        }
        if is_root && !self.is_for_jvm() {
            self.show_members(class);
        }
    }

    fn pin_member(&mut self, modifiers: Modifiers, member: Item, reason: Reason) {
        let pin = pin_for(modifiers);
        self.pin_by_rule(member, pin, reason);
        if modifiers.contains(Modifiers::INCLUDE_DESCRIPTOR_CLASSES) {
            let mut keep = |ty: Type| self.pin_by_rule(Item::Class(ty.base()), pin, reason);
            match member {
                Item::Field(field) => keep(field.ty),
                Item::Method(method) => method.proto.types().for_each(keep),
                Item::Class(_) => {}
            }
        }
        let keeps_code =
            modifiers.contains(Modifiers::INCLUDE_CODE) && self.roots.rules.dialect != Dialect::R8;
        if keeps_code && self.is_for_jvm() && matches!(member, Item::Method(_)) {
            self.pin_by_rule(Item::Class(member.class()), Pin::VERBATIM, reason);
        }
    }

    /// A native build compiles the library too, so there a rule can keep any class.
    pub(super) fn pin_by_rule(&mut self, item: Item, pin: Pin, reason: Reason) {
        if self.world.universe.get(item.class()).is_some_and(|class| class.is_output() || !self.is_for_jvm())
        {
            self.pin(item, pin, reason);
            if pin.contains(Pin::LIVE) {
                self.world.rules.seeds.insert(item);
            }
        }
    }

    /// In compatibility mode, a class in a literal or a type test counts as made by its constructor without
    /// parameters. This looks at the bodies from `first` on.
    pub(super) fn construct_mentioned_classes(&mut self, first: usize) {
        let mut mentions = Vec::new();
        for body in &self.world.bodies.all[first..] {
            mentions.extend(body.instructions().filter_map(|value| match body[value].op {
                Op::ClassConstant(ty) | Op::CheckCast(ty) | Op::InstanceOf(ty) => {
                    Some((ty.base(), body.method))
                }
                _ => None,
            }));
        }
        let universe = self.world.universe;
        for (ty, method) in mentions {
            let is_concrete = |class: &&Class| {
                class.is_output()
                    && !class.info.access.intersects(Access::ABSTRACT | Access::INTERFACE | Access::ENUM)
            };
            let Some(class) = universe.get(ty).filter(is_concrete) else { continue };
            let reason = Reason::Item(Item::Method(method));
            self.pin(Item::Class(ty), Pin::INSTANTIATED, reason);
            if let Some(constructor) = default_constructor(class) {
                self.pin(Item::Method(constructor.reference), Pin::LIVE | Pin::SHAPE, reason);
            }
        }
    }
}

fn pin_for(modifiers: Modifiers) -> Pin {
    let has = |modifier| modifiers.contains(modifier);
    let mut pin = Pin::MATCHED | Pin::IDENTITY;
    pin.set(Pin::LIVE, !has(Modifiers::ALLOW_SHRINKING));
    pin.set(Pin::NAME, !has(Modifiers::ALLOW_OBFUSCATION));
    pin.set(Pin::SHAPE, !has(Modifiers::ALLOW_OPTIMIZATION) || has(Modifiers::DISALLOW_MODIFICATION));
    pin
}

fn default_constructor(class: &Class) -> Option<&Method> {
    class
        .methods
        .iter()
        .find(|method| method.reference.is_constructor() && method.reference.proto.parameters.is_empty())
}
