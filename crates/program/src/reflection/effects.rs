//! Applies what sites ask for. An effect stands to the end of the analysis, and is applied to each class as that
//! joins its set.

use std::sync::LazyLock;

use cortado_model::{Access, Answer, Classes, MethodRef, Proto, Symbol, Type};

use super::classes::{ClassSet, Range};
use super::members::{Members, Query, Scope, describe, enclosing_classes, types_of};
use super::report::Cost;
use super::texts::Text;
use crate::{Analysis, Class, Item, Pin, Reason};

/// What is done with a class.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Action {
    Pin(Pin),
    /// Its `Class` object may turn up anywhere.
    Obtain,
    /// It is found by name.
    Find,
    LookUp(Query),
    /// The library finds it by name and makes an instance.
    Construct,
    /// As `Construct`, for a bundle whose base name is constant.
    Bundle,
    /// It is a service, whose providers are loaded.
    Provide,
    /// Its file is a resource of an executable.
    ClassFile,
    /// A proxy implements it.
    Implement,
    /// The library inspects it, and the types of its members, as a bean.
    Expose,
    /// Code that is not seen uses it.
    Anything,
    Values,
    Components,
    CanonicalName,
    /// As `CanonicalName`, if it is an enum.
    EnumName,
    /// Its name is printed with a hash code, which matters if that is the same in every run.
    HashedName,
    /// Its name may be printed by a `toString` that it inherits from the library.
    InheritedText,
    MemberClasses,
    /// The classes in this attribute of it are listed.
    Listed(&'static str),
    EnclosingMethod,
    PackageAttributes,
    MemberAttributes,
    MemberTypes,
    Serialize,
    Deserialize,
    SerialConstructor,
    SerialLambdas,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Effect {
    pub set: ClassSet,
    pub action: Action,
}

/// Why there is an effect.
#[derive(Clone, Copy)]
pub(super) struct Cause {
    reason: Reason,
    /// Whether rules answer for it, and for all that follows from it, unless that is bounded.
    is_trusted: bool,
    root: Option<usize>,
}

impl Cause {
    pub fn site(method: MethodRef, is_trusted: bool) -> Self {
        Self { reason: Reason::Reflection(method), is_trusted, root: None }
    }

    pub fn outside(words: &str) -> Self {
        Self { reason: Reason::Root(words.into()), is_trusted: false, root: None }
    }
}

/// An effect, and how far it has got.
pub(super) struct Watch {
    pub effect: Effect,
    cause: Cause,
    /// The watch that a site asked for, and that led to this one.
    root: usize,
    pub cost: Cost,
    /// Whether it may make much of the program live, and so waits until all else is done.
    pub is_sweeping: bool,
    /// How many classes of its range, and how many array types, it has seen.
    seen: (usize, usize),
}

/// How the names of the library's superclasses begin whose `toString` does not print the name of the class.
const NAMELESS_PARENTS: [&str; 9] = [
    "java/lang/Enum",
    "java/lang/Number",
    "java/lang/Record",
    "java/lang/Thread",
    "java/util/Abstract",
    "java/util/Array",
    "java/util/Hash",
    "java/util/Linked",
    "java/util/Tree",
];

static HASH_CODE: LazyLock<(Symbol, Proto)> =
    LazyLock::new(|| ("hashCode".into(), Proto::parse(b"()I").expect("a valid descriptor")));
static TO_STRING: LazyLock<(Symbol, Proto)> =
    LazyLock::new(|| ("toString".into(), Proto::new([], Type::string()).expect("it has no parameters")));

impl Analysis<'_> {
    /// Whether an effect rests on constants alone, or costs too little to be left to rules.
    pub(super) fn is_bounded(&self, Effect { set, action }: Effect) -> bool {
        let is_close = match set.range {
            Range::Named(..) => return action == Action::Bundle,
            Range::Examined => true,
            Range::Kept => !self.roots.trusts_rules,
            _ => set.is_narrow(self.world.universe),
        };
        match action {
            Action::Obtain | Action::Values | Action::Provide | Action::SerialConstructor => true,
            Action::Pin(pin) if pin.contains(Pin::NAME) => set.is_exact(),
            Action::LookUp(query) if query.is_named() || query.members == Members::Constructors => is_close,
            Action::LookUp(query) => query.name.is_none() && set.is_exact(),
            _ => is_close,
        }
    }

    fn is_sweeping(&self, effect @ Effect { set, action }: Effect) -> bool {
        let is_library = |ty: Type| !self.world.universe.get(ty).is_some_and(Class::is_program);
        let is_wide = match set.range {
            Range::Exact(_) | Range::Examined | Range::Kept => false,
            Range::Named(name, bound) => {
                name == Text::unknown()
                    && matches!(bound.name(), b"java/lang/Object" | b"java/io/Serializable")
            }
            Range::Instances(bound) | Range::Reached(bound) => is_library(bound),
            Range::Obtainable => true,
        };
        let keeps_code = match action {
            Action::LookUp(query) => !query.is_named(),
            Action::Pin(pin) => pin.intersects(Pin::LIVE | Pin::INTACT),
            _ => matches!(
                action,
                Action::Find
                    | Action::Implement
                    | Action::Expose
                    | Action::Anything
                    | Action::Serialize
                    | Action::Deserialize
            ),
        };
        // Whatever is done to classes that were not reached may make them live.
        is_wide && (keeps_code || matches!(set.range, Range::Named(..))) && !self.is_bounded(effect)
    }

    /// Whether this is the first time that the site being served does this to the class.
    pub(super) fn is_first(&mut self, class: Type, action: Action) -> bool {
        let state = &mut self.reflection;
        state.active.is_none_or(|index| state.done.insert((state.watches[index].root, class, action)))
    }

    /// Returns the index of the effect's watch, or `None` if the effect is left to the rules.
    pub(super) fn watch(&mut self, effect: Effect, cause: Cause) -> Option<usize> {
        if cause.is_trusted && !self.is_bounded(effect) {
            return None;
        }
        let (is_sweeping, state) = (self.is_sweeping(effect), &mut self.reflection);
        let next = state.watches.len();
        let index = *state.watched.entry((effect, cause.is_trusted)).or_insert(next);
        if index == next {
            let (root, cost) = (cause.root.unwrap_or(next), Cost::default());
            state.watches.push(Watch { effect, cause, root, cost, is_sweeping, seen: (0, 0) });
        }
        Some(index)
    }

    /// Adds effects that follow from the one being applied.
    pub(super) fn also(&mut self, sets: impl IntoIterator<Item = ClassSet>, action: Action) {
        if let Some(watch) = self.reflection.active.map(|index| &self.reflection.watches[index]) {
            let cause = Cause { root: Some(watch.root), ..watch.cause };
            sets.into_iter().for_each(|set| _ = self.watch(Effect { set, action }, cause));
        }
    }

    /// Applies each effect to the classes that are new to it. Returns whether there were any.
    pub(super) fn advance_watches(&mut self) -> bool {
        let (universe, mut has_advanced) = (self.world.universe, false);
        self.obtain_roots();
        let mut index = 0;
        while let Some(&Watch { effect, cause, seen, is_sweeping, .. }) = self.reflection.watches.get(index) {
            let adds_nothing = self.reflection.keeps_everything
                && !matches!(effect.action, Action::Anything | Action::Pin(Pin::INTACT | Pin::VERBATIM));
            if adds_nothing || is_sweeping && !self.reflection.sweeps {
                index += 1;
                continue;
            }
            (self.reflection.active, self.current) = (Some(index), Some(cause.reason));
            if seen.0 == 0 {
                self.start(effect);
            }
            for ty in self.new_members(index) {
                has_advanced = true;
                match effect.set.has_supertypes {
                    true => universe.supertypes(ty).into_iter().for_each(|class| self.apply(effect, class)),
                    false => universe.get(ty).into_iter().for_each(|class| self.apply(effect, class)),
                }
            }
            index += 1;
        }
        (self.reflection.active, self.current) = (None, None);
        has_advanced
    }

    /// Whatever keeps a class for outside code, such as a rule or an annotation, may hand it to the program.
    fn obtain_roots(&mut self) {
        while let Some(&(item, pin, reason)) = self.world.pins.log().get(self.reflection.pins_seen) {
            self.reflection.pins_seen += 1;
            if let (Item::Class(ty), true) =
                (item, pin.intersects(Pin::LIVE | Pin::ATTRIBUTES | Pin::MATCHED))
            {
                self.obtain(ty);
                self.reflection.kept.extend(matches!(reason, Reason::Root(_)).then_some(ty));
            }
        }
    }

    /// What an effect does apart from its classes. It may be done more than once.
    fn start(&mut self, effect: Effect) {
        match effect.action {
            _ if !self.is_for_jvm() => self.start_natively(effect),
            Action::Serialize | Action::Deserialize => self.follow_serial_bound(effect),
            _ => {}
        }
    }

    fn new_members(&mut self, index: usize) -> Vec<Type> {
        let (world, state) = (&self.world, &mut self.reflection);
        let watch = &mut state.watches[index];
        let is_below = |ty: Type, bound: Type| world.universe.is_subtype(ty, bound) != Answer::No;
        let mut rest = |all: &[Type]| all[std::mem::replace(&mut watch.seen.0, all.len())..].to_vec();
        let mut found = match watch.effect.set.range {
            Range::Exact(ty) => rest(&[ty]),
            Range::Named(name, bound) if name == Text::unknown() && bound != Type::object() => {
                match std::mem::replace(&mut watch.seen.0, 1) {
                    0 => state.hierarchy.subtypes(world.universe, &state.program_classes, bound),
                    _ => Vec::new(),
                }
            }
            Range::Named(name, bound) => {
                let named = rest(&state.program_classes).into_iter().filter(|ty| name.matches(ty.name()));
                named.filter(|&ty| is_below(ty, bound)).collect()
            }
            Range::Instances(bound) => rest(world.instances(bound)),
            Range::Reached(bound) => {
                rest(&world.classes).into_iter().filter(|&ty| is_below(ty, bound)).collect()
            }
            Range::Obtainable => rest(&state.obtainable),
            Range::Kept => rest(&state.kept),
            Range::Examined => {
                state.examined_before = state.examined.len();
                rest(&state.examined)
            }
        };
        let sees_arrays = matches!(watch.effect.action, Action::Pin(_) | Action::Obtain);
        if sees_arrays && watch.effect.set.range == Range::Instances(Type::object()) {
            found.extend(
                &state.array_elements[std::mem::replace(&mut watch.seen.1, state.array_elements.len())..],
            );
        }
        found
    }

    /// Pins an item that exists, and counts that against the site.
    pub(super) fn keep(&mut self, item: Item, pin: Pin) {
        if let Some(index) = self.reflection.active.filter(|_| self.is_pinnable(item)) {
            let root = self.reflection.watches[index].root;
            self.reflection.watches[root].cost.add(item, pin);
        }
        self.keep_quietly(item, pin);
    }

    fn is_pinnable(&self, item: Item) -> bool {
        self.world.universe.get(item.class()).is_some_and(|class| class.is_program() || !self.is_for_jvm())
    }

    pub(super) fn keep_quietly(&mut self, item: Item, mut pin: Pin) {
        if !self.world.universe.is_output(item.class()) {
            pin.remove(Pin::INTACT);
        }
        if self.is_pinnable(item) {
            self.pin(item, pin, self.current.unwrap_or_else(|| Reason::Root("the runtime".into())));
        }
    }

    pub(super) fn obtain(&mut self, ty: Type) {
        if self.reflection.is_obtainable.insert(ty) {
            self.reflection.obtainable.push(ty);
        }
    }

    fn apply(&mut self, Effect { set, action }: Effect, class: &Class) {
        let (ty, item) = (class.info.ty, Item::Class(class.info.ty));
        match action {
            _ if !self.is_for_jvm() && !self.applies_natively(set, action, class) => {}
            Action::Pin(pin) => self.keep(item, pin),
            Action::Obtain => self.obtain(ty),
            Action::Provide => self.provide(ty),
            Action::Find => self.keep(item, Pin::KEPT | Pin::IDENTITY),
            Action::LookUp(query) => self.look_up(class, query),
            Action::Construct | Action::Bundle => self.construct(class),
            Action::Components => self.keep_components(class),
            Action::EnclosingMethod => self.keep_enclosing_method(class),
            Action::Implement if !self.is_for_jvm() => self.allow_proxy(ty),
            _ if !class.is_program() => {}
            Action::ClassFile => self.embed_class_file(ty, set.is_exact()),
            Action::Implement => self.implement(class),
            Action::Expose => self.expose(class),
            Action::Anything => self.keep_everything(class),
            Action::Values => self.keep_values(class),
            Action::EnumName if !class.info.access.contains(Access::ENUM) => {}
            Action::CanonicalName | Action::EnumName => {
                self.keep(item, Pin::NESTING);
                let names = enclosing_classes(self.world.universe, class).into_iter().chain([ty]);
                names.for_each(|ty| self.keep(Item::Class(ty), Pin::NAME));
            }
            Action::HashedName if self.inherits(ty, *HASH_CODE) == Type::object() => {}
            Action::InheritedText if !self.inherits_named_text(ty) => {}
            Action::HashedName | Action::InheritedText => self.keep(item, Pin::NAME | Pin::IDENTITY),
            Action::MemberClasses => self.keep_member_classes(class),
            Action::Listed(attribute) => self.keep_class_list(class, attribute),
            Action::PackageAttributes if !ty.name().ends_with(b"package-info") => {}
            Action::PackageAttributes => self.keep(item, Pin::KEPT | Pin::ATTRIBUTES),
            Action::MemberAttributes => {
                self.handed_out(class).into_iter().for_each(|member| self.keep(member, Pin::ATTRIBUTES));
                self.obtain_member_types(class);
            }
            Action::MemberTypes => self.obtain_member_types(class),
            Action::Serialize | Action::Deserialize => self.serialize(class, action),
            Action::SerialConstructor => self.keep_serial_constructor(class),
            Action::SerialLambdas => self.keep_serial_lambdas(class),
        }
    }

    fn obtain_member_types(&mut self, class: &Class) {
        self.handed_out(class)
            .into_iter()
            .flat_map(types_of)
            .chain([class.info.ty])
            .for_each(|ty| self.obtain(ty));
    }

    /// The nearest superclass that declares the method.
    fn inherits(&self, ty: Type, (name, proto): (Symbol, Proto)) -> Type {
        let mut ancestors = self.world.universe.superclasses(ty);
        ancestors
            .find(|class| class.method(name, proto).is_some())
            .map_or(Type::object(), |class| class.info.ty)
    }

    fn inherits_named_text(&self, ty: Type) -> bool {
        let universe = self.world.universe;
        let printer = match universe.superclasses(ty).find(|class| !class.is_program()) {
            Some(parent) if parent.info.ty != Type::object() => self.inherits(parent.info.ty, *TO_STRING),
            _ => Type::object(),
        };
        if printer == Type::object() {
            self.inherits(ty, *HASH_CODE) != printer && self.inherits(ty, *TO_STRING) == printer
        } else {
            !super::apis::begins_with_any(printer, &NAMELESS_PARENTS)
        }
    }

    pub(super) fn construct(&mut self, class: &Class) {
        self.keep(Item::Class(class.info.ty), Pin::KEPT | Pin::IDENTITY);
        if !self.is_for_jvm() {
            return self.look_up(class, Query::all(Members::Constructors, Scope::Declared));
        }
        for method in class.methods.iter().filter(|method| method.access.contains(Access::PUBLIC)) {
            let is_factory =
                method.is_static() && matches!(method.reference.name.bytes(), b"main" | b"provider");
            if is_factory || method.reference.is_constructor() {
                self.keep(Item::Method(method.reference), Pin::KEPT);
            }
        }
    }

    fn provide(&mut self, service: Type) {
        let universe = self.world.universe;
        let serves = |ty: Type| service != Type::object() && universe.is_subtype(ty, service) == Answer::Yes;
        let factory = Symbol::from("provider");
        for provider in self.reflection.providers.clone().into_iter().filter_map(|ty| universe.get(ty)) {
            let mut factories = provider
                .methods
                .iter()
                .filter(|method| method.is_static() && method.reference.name == factory);
            if serves(provider.info.ty) || factories.any(|method| serves(method.reference.proto.result)) {
                self.construct(provider);
                self.keep(Item::Class(service), Pin::LIVE | Pin::SHAPE | Pin::IDENTITY);
            }
        }
    }

    fn expose(&mut self, class: &Class) {
        let universe = self.world.universe;
        for holder in universe.supertypes(class.info.ty).into_iter().filter(|holder| holder.is_program()) {
            if !self.is_first(holder.info.ty, Action::Expose) {
                continue;
            }
            self.keep(Item::Class(holder.info.ty), Pin::KEPT | Pin::NESTING | Pin::ATTRIBUTES);
            self.keep_quietly(Item::Class(holder.info.ty), Pin::SUBCLASSED);
            if !self.is_for_jvm() {
                self.allow_proxy(holder.info.ty);
            }
            for members in [Members::Fields, Members::Methods, Members::Constructors] {
                self.look_up(holder, Query::all(members, Scope::Declared));
            }
            for member in holder.members() {
                let (item, access) = describe(holder, member);
                self.keep_quietly(item, Pin::ATTRIBUTES);
                if access.contains(Access::PUBLIC) {
                    let types = types_of(item)
                        .into_iter()
                        .filter(|&ty| universe.get(ty).is_some_and(Class::is_program));
                    self.also(types.map(ClassSet::exact), Action::Expose);
                }
            }
        }
    }

    fn keep_everything(&mut self, class: &Class) {
        self.keep(Item::Class(class.info.ty), Pin::all().difference(Pin::INTACT | Pin::FRAME | Pin::MATCHED));
        self.keep_serial_lambdas(class);
        class
            .initializer()
            .into_iter()
            .for_each(|method| self.keep_quietly(Item::Method(method.reference), Pin::KEPT));
        for (item, access) in class.members().map(|member| describe(class, member)) {
            // The bodies of lambdas.
            if !matches!(item, Item::Method(_)) || !access.contains(Access::PRIVATE | Access::SYNTHETIC) {
                self.keep(item, Pin::KEPT | Pin::ATTRIBUTES);
            }
        }
    }
}
