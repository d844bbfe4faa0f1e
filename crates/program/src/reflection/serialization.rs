//! What Java serialization reads of a class, by the Java Object Serialization Specification.

use cortado_model::{Access, Answer, Classes, Kind, Type};

use super::classes::{ClassSet, Range};
use super::effects::{Action, Effect};
use super::members::{describe, types_of};
use crate::{Analysis, Class, Item, Pin};

/// The members that are found by name.
const HOOKS: [&[u8]; 7] = [
    b"serialVersionUID",
    b"serialPersistentFields",
    b"writeObject",
    b"readObject",
    b"readObjectNoData",
    b"writeReplace",
    b"readResolve",
];

/// The library's classes whose serial forms hold no other object.
const LEAVES: [&str; 12] = [
    "java/lang/String",
    "java/lang/Boolean",
    "java/lang/Byte",
    "java/lang/Character",
    "java/lang/Short",
    "java/lang/Integer",
    "java/lang/Long",
    "java/lang/Float",
    "java/lang/Double",
    "java/math/",
    "java/time/",
    "java/util/UUID",
];

/// The classes of what a variable of this type may hold. A stream that is read may come from another run, and
/// hold classes that this one never instantiates.
pub(super) fn held_by(ty: Type, is_read: bool) -> Option<ClassSet> {
    let ty = ty.base();
    let holds_objects = ty.kind == Kind::Reference && !super::apis::begins_with_any(ty, &LEAVES);
    holds_objects.then(|| if is_read { ClassSet::subtypes(ty) } else { ClassSet::instances(ty) })
}

impl Analysis<'_> {
    fn is_serializable(&self, ty: Type) -> bool {
        self.world.universe.is_subtype(ty, Type::serializable()) != Answer::No
    }

    /// What follows from the bound of a set, whatever is in it: the library's objects may hold any others.
    pub(super) fn follow_serial_bound(&mut self, Effect { set, action }: Effect) {
        let (Range::Exact(bound) | Range::Named(_, bound) | Range::Instances(bound) | Range::Reached(bound)) =
            set.range
        else {
            return;
        };
        let is_read = action == Action::Deserialize;
        if self.world.universe.get(bound).is_some_and(|class| !class.is_program())
            && held_by(bound, is_read).is_some()
        {
            self.also(held_by(Type::serializable(), is_read), action);
            self.also([Range::Reached(Type::object()).into()], Action::SerialLambdas);
        }
    }

    pub(super) fn serialize(&mut self, class: &Class, action: Action) {
        let (universe, ty, is_read) = (self.world.universe, class.info.ty, action == Action::Deserialize);
        let pin = if is_read { Pin::KEPT | Pin::INSTANTIATED } else { Pin::NAME | Pin::SHAPE };
        if !class.is_program() || !self.is_first(ty, Action::Pin(pin)) {
            return;
        }
        if class.info.is_interface() {
            if self.world.has_foreign_instances(ty) {
                self.also([Range::Reached(Type::object()).into()], Action::SerialLambdas);
            }
            return;
        }
        if !self.is_serializable(ty) {
            // The exception names it.
            if !is_read {
                self.keep_quietly(Item::Class(ty), Pin::NAME);
            }
            return;
        }
        self.keep(Item::Class(ty), pin);
        if is_read {
            self.keep_serial_constructor(class);
        }
        if class.info.access.contains(Access::ENUM) {
            return self.keep_values(class);
        }
        for holder in universe.superclasses(ty) {
            let is_described = self.is_serializable(holder.info.ty);
            if !self.is_first(holder.info.ty, action) {
                break;
            }
            if holder.is_program() {
                self.keep_serial_form(holder, is_described, action);
            } else if is_described && holder.info.ty.name() != b"java/lang/Number" {
                self.follow_serial_bound(Effect { set: ClassSet::exact(holder.info.ty), action });
            }
        }
    }

    /// `is_described` is whether the stream has a descriptor for the class.
    fn keep_serial_form(&mut self, class: &Class, is_described: bool, action: Action) {
        let (ty, is_read) = (class.info.ty, action == Action::Deserialize);
        let is_record = class.info.superclass.is_some_and(|parent| parent.name() == b"java/lang/Record");
        let is_hook = |name: &[u8]| HOOKS[if is_described { 0 } else { 5 }..].contains(&name);
        let lists_fields = class.info.fields.iter().any(|field| field.name.bytes() == HOOKS[1]);
        let left_out = if lists_fields { Access::STATIC } else { Access::STATIC | Access::TRANSIENT };
        for (item, access) in class.members().map(|member| describe(class, member)) {
            match item {
                Item::Field(field) if is_hook(field.name.bytes()) => self.keep(item, Pin::KEPT),
                Item::Field(field) if is_described && !access.intersects(left_out) => {
                    self.keep(item, Pin::KEPT);
                    self.keep_quietly(Item::Class(field.ty.base()), Pin::NAME);
                    self.also(held_by(field.ty, is_read), action);
                }
                Item::Method(method) if is_hook(method.name.bytes()) => {
                    self.keep(item, Pin::KEPT);
                    // Whether it is inherited may depend on the package.
                    self.keep(Item::Class(ty), Pin::PACKAGE);
                    if method.name.bytes() == b"writeReplace" {
                        self.also(held_by(Type::object(), is_read), action);
                    }
                }
                Item::Method(method) if is_record && method.is_constructor() => self.keep(item, Pin::KEPT),
                _ => {}
            }
        }
        if !is_described {
            return;
        }
        self.keep_quietly(Item::Class(ty), Pin::NAME | Pin::SHAPE | Pin::MEMBERS);
        let fixed = Access::STATIC | Access::FINAL;
        if is_record {
            self.keep_components(class);
        } else if !class
            .info
            .fields
            .iter()
            .any(|field| field.name.bytes() == HOOKS[0] && field.access.contains(fixed))
        {
            self.keep_default_version(class);
        }
    }

    /// All that goes into the hash of section 4.6.
    fn keep_default_version(&mut self, class: &Class) {
        self.keep(Item::Class(class.info.ty), Pin::NESTING);
        class
            .info
            .interfaces
            .iter()
            .for_each(|&interface| self.keep_quietly(Item::Class(interface), Pin::NAME));
        class
            .initializer()
            .into_iter()
            .for_each(|method| self.keep(Item::Method(method.reference), Pin::KEPT));
        for (item, access) in class.members().map(|member| describe(class, member)) {
            let is_state =
                matches!(item, Item::Field(_)) && !access.intersects(Access::STATIC | Access::TRANSIENT);
            if is_state || !access.contains(Access::PRIVATE) {
                self.keep(item, Pin::KEPT);
                types_of(item).into_iter().for_each(|ty| self.keep_quietly(Item::Class(ty), Pin::NAME));
            }
        }
    }

    /// The constructor that runs when an object is read.
    pub(super) fn keep_serial_constructor(&mut self, class: &Class) {
        let universe = self.world.universe;
        let supertypes = universe.supertypes(class.info.ty);
        let is_external = supertypes.iter().any(|parent| parent.info.ty.name() == b"java/io/Externalizable");
        let mut ancestors = universe.superclasses(class.info.ty);
        let Some(holder) = ancestors.find(|it| is_external || !self.is_serializable(it.info.ty)) else {
            return;
        };
        let is_plain = |method: &&crate::Method| {
            method.reference.is_constructor() && method.reference.proto.parameters.is_empty()
        };
        let Some(constructor) = holder.methods.iter().find(is_plain).filter(|_| holder.is_program()) else {
            return;
        };
        self.keep(Item::Method(constructor.reference), Pin::KEPT);
        self.keep(Item::Class(class.info.ty), Pin::SHAPE);
        if constructor.is_package_private() {
            [class, holder].into_iter().for_each(|it| self.keep(Item::Class(it.info.ty), Pin::PACKAGE));
        }
    }

    /// `$deserializeLambda$` compares the names of methods, classes and descriptors with its own strings.
    pub(super) fn keep_serial_lambdas(&mut self, class: &Class) {
        if class.is_output()
            && class.methods.iter().any(|method| method.reference.name.bytes() == b"$deserializeLambda$")
        {
            self.keep(Item::Class(class.info.ty), Pin::INTACT);
            // What the lambdas capture.
            self.also([ClassSet::instances(Type::serializable())], Action::Deserialize);
        }
    }
}
