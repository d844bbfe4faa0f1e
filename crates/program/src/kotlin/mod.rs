//! The pins that Kotlin metadata needs where it is retained, so that kotlin-reflect and the Kotlin compiler can use it.
//!
//! Both find classes and members by name. The writer rewrites the names that metadata spells out, and drops what is
//! gone. What is pinned here is the rest: names that follow from others by convention, and the classes without
//! whose own metadata a kept declaration cannot be understood. `references` pins what callable references name.

mod references;

use cortado_classfile::{AttributeKind, ClassFile};
use cortado_kotlin::{Declaration, Form, Member, Metadata, is_standard, metadata_of, nested_class, types_in};
use cortado_model::{Diagnostic, FieldId, Type};
use hashbrown::HashSet;
use rayon::prelude::*;

use crate::{Analysis, Class, ClosedWorld, Item, Pin, Reason, Retention, Universe, surrounding_class};

/// What a class needs to be described to reflection.
const DESCRIBED: Pin = Pin::LIVE.union(Pin::MATCHED).union(Pin::NESTING);
/// Reflection boxes and unboxes a value class with these, and compiled code calls them too.
const VALUE_METHODS: [&[u8]; 4] = [b"box-impl", b"unbox-impl", b"constructor-impl", b"equals-impl0"];
/// Those whose classes kotlin-reflect knows by name, under `kotlin`.
const KNOWN_PACKAGES: [&[u8]; 8] = [
    b"",
    b"/annotation",
    b"/collections",
    b"/coroutines",
    b"/jvm",
    b"/jvm/functions",
    b"/ranges",
    b"/reflect",
];

/// How far [`Analysis::follow_kotlin`] has come.
#[derive(Default)]
pub(crate) struct FollowedKotlin {
    pins_seen: usize,
    classes_seen: usize,
    /// The next two count only once kotlin-reflect is live.
    named_classes: usize,
    bodies_seen: usize,
    unreadable: HashSet<Type>,
}

fn readable_metadata(class: &Class) -> Option<Metadata> {
    Metadata::read(&metadata_of(class.file.as_ref()?)?).ok()
}

/// The member, if the class declares it now.
pub fn kotlin_member(universe: &Universe, holder: Type, member: Member) -> Option<Item> {
    match member {
        Member::Field(name, ty) => {
            let field = FieldId { holder, name, ty };
            universe.field(field).map(|_| Item::Field(field))
        }
        Member::Method(name, proto) => {
            Some(Item::Method(universe.get(holder)?.method(name, proto)?.reference))
        }
    }
}

impl Retention {
    /// Whether a class with these pins keeps its metadata, if the annotation's own class is there.
    pub fn keeps_kotlin_metadata(&self, pin: Pin) -> bool {
        self.kinds(pin).contains(AttributeKind::RuntimeVisibleAnnotations)
    }
}

impl Analysis<'_> {
    pub(crate) fn follow_kotlin(&mut self) {
        let (universe, options) = (self.world.universe, &self.roots.rules.options);
        let annotation = Type::known("kotlin/Metadata");
        if !self.is_for_jvm() {
            return;
        }
        if universe.is_output(annotation)
            && (options.keep_kotlin_metadata || self.world.is_reached(annotation))
        {
            self.current = self
                .world
                .reason(Item::Class(annotation))
                .or(Some(Reason::Root("-keepkotlinmetadata".into())));
            self.pin_output(Item::Class(annotation), Pin::KEPT);
        } else if universe.is_output(annotation) {
            return;
        }
        if self.world.is_reached(Type::known("kotlin/reflect/jvm/internal/ReflectionFactoryImpl")) {
            self.name_known_classes();
            self.follow_callable_references();
        }
        let retention = Retention::new(&self.roots);
        loop {
            let changed = self.changed_classes(&retention);
            if changed.is_empty() {
                return;
            }
            let (world, is_library) = (&self.world, options.dont_shrink);
            let find = |&ty: &Type| Needs { world, is_library, pins: Vec::new() }.of_class(ty);
            let found: Vec<_> = changed.par_iter().map(find).collect();
            for (ty, (pins, problem)) in changed.into_iter().zip(found) {
                self.current = Some(Reason::Item(Item::Class(ty)));
                pins.into_iter().for_each(|(item, pin)| self.pin_output(item, pin));
                if let Some(problem) = problem.filter(|_| self.kotlin.unreadable.insert(ty)) {
                    let warning = Diagnostic::new(format_args!("{problem}, so the class is copied as it is"));
                    self.world.rules.warnings.push(warning.within(universe.source.place(ty.name())));
                }
            }
        }
    }

    /// The pinned classes that retain metadata, and that were reached or got more pins since the last call.
    fn changed_classes(&mut self, retention: &Retention) -> Vec<Type> {
        let (world, state) = (&self.world, &mut self.kotlin);
        let pins = &world.pins.log()[std::mem::replace(&mut state.pins_seen, world.pins.log().len())..];
        let classes = &world.classes[std::mem::replace(&mut state.classes_seen, world.classes.len())..];
        let mut seen = HashSet::new();
        let is_followed = |&ty: &Type| {
            let pin = world.pins.of(Item::Class(ty));
            !pin.is_empty()
                && retention.keeps_kotlin_metadata(pin)
                && world.is_reached(ty)
                && world.universe.is_output(ty)
        };
        let changed = pins.iter().map(|(item, ..)| item.class()).chain(classes.iter().copied());
        changed.filter(|&ty| seen.insert(ty)).filter(is_followed).collect()
    }

    fn name_known_classes(&mut self) {
        self.current = Some(Reason::Root("kotlin-reflect, which knows it by name".into()));
        while let Some(&ty) = self.world.classes.get(self.kotlin.named_classes) {
            self.kotlin.named_classes += 1;
            let is_known =
                ty.package().strip_prefix(b"kotlin").is_some_and(|rest| KNOWN_PACKAGES.contains(&rest))
                    && !ty.name().windows(2).any(|pair| pair == b"Kt");
            if is_known || is_standard(ty) && ty.name().ends_with(b"CompanionObject") {
                self.pin_output(Item::Class(ty), Pin::NAME | Pin::IDENTITY);
            }
        }
    }
}

/// Collects the pins that follow from those that there are.
struct Needs<'w> {
    world: &'w ClosedWorld<'w>,
    /// Whether other modules may be compiled against all of it, and not only against what rules match.
    is_library: bool,
    pins: Vec<(Item, Pin)>,
}

impl Needs<'_> {
    fn has(&self, item: Item, pin: Pin) -> bool {
        self.world.pins.has(item, pin)
    }

    fn pin(&mut self, item: Item, pin: Pin) {
        let exists = self.world.universe.is_output(item.class());
        self.pins.extend((exists && !self.world.pins.of(item).contains(pin)).then_some((item, pin)));
    }

    fn describe(&mut self, ty: Type, needs_name: bool) {
        let pin = if needs_name || is_standard(ty) { DESCRIBED | Pin::NAME } else { DESCRIBED };
        self.pin(Item::Class(ty.base()), pin);
    }

    fn keep(&mut self, holder: Type, member: Member) {
        kotlin_member(self.world.universe, holder, member)
            .into_iter()
            .for_each(|item| self.pin(item, Pin::KEPT));
    }

    /// With what is wrong with its metadata, if anything.
    fn of_class(mut self, ty: Type) -> (Vec<(Item, Pin)>, Option<Diagnostic>) {
        let class = self.world.universe.get(ty).expect("it was reached");
        let Some(annotation) = class.file.as_ref().and_then(metadata_of) else { return (self.pins, None) };
        let problem = Metadata::read(&annotation).map(|metadata| self.follow(class, &metadata)).err();
        if problem.is_some() {
            self.pin(Item::Class(ty), Pin::INTACT);
            types_in(&annotation).into_iter().for_each(|named| self.describe(named, true));
        }
        (self.pins, problem)
    }

    fn follow(&mut self, class: &Class, metadata: &Metadata) {
        let (universe, ty) = (self.world.universe, class.info.ty);
        let (file, is_intact) =
            (class.file.as_ref().expect("it has metadata"), self.has(Item::Class(ty), Pin::INTACT));
        metadata
            .header_classes()
            .into_iter()
            .filter(|&it| it != ty)
            .for_each(|it| self.describe(it, is_intact));
        self.follow_relatives(file, metadata);
        if is_intact {
            metadata.listed_classes(ty).into_iter().for_each(|it| self.describe(it, true));
            self.follow_inline_objects(file);
        }
        if metadata.is_object() {
            self.keep(ty, Member::Field("INSTANCE".into(), ty));
        }
        if metadata.underlying_property().is_some() {
            let methods =
                class.methods.iter().filter(|it| VALUE_METHODS.contains(&it.reference.name.bytes()));
            methods.for_each(|method| self.pin(Item::Method(method.reference), Pin::KEPT));
        }
        self.follow_declarations(ty, metadata);
        // Rules match a facade's members, but its parts describe them.
        for &part in metadata.parts.iter().filter(|&&part| self.world.is_reached(part)) {
            let described = universe.get(part).and_then(readable_metadata);
            described.into_iter().for_each(|metadata| self.follow_declarations(part, &metadata));
        }
    }

    fn follow_relatives(&mut self, file: &ClassFile, metadata: &Metadata) {
        let ty = file.ty;
        if metadata.form != Form::Class && metadata.form != Form::Synthetic {
            // The package of top-level declarations is their class's.
            self.pin(Item::Class(ty), Pin::PACKAGE);
        }
        metadata.parts.iter().chain(&metadata.facade).for_each(|&other| self.describe(other, false));
        if let Some(outer) = surrounding_class(file).filter(|_| metadata.form == Form::Class) {
            self.pin(Item::Class(ty), Pin::NESTING);
            self.describe(outer, false);
        }
        // A companion is found in the field that has its simple name.
        let Some((name, companion)) =
            metadata.companion().and_then(|name| Some((name, nested_class(ty, name)?)))
        else {
            return;
        };
        let field = Item::Field(FieldId { holder: ty, name, ty: companion });
        if self.has(field, Pin::LIVE) || self.has(Item::Class(companion), Pin::MATCHED | Pin::ATTRIBUTES) {
            self.keep(ty, Member::Field(name, companion));
            self.describe(companion, true);
        }
    }

    /// The compiler copies these classes along with the code that makes them.
    fn follow_inline_objects(&mut self, file: &ClassFile) {
        let universe = self.world.universe;
        for named in file.pool_references(universe).into_iter().flat_map(|references| references.classes) {
            let metadata = universe.get(named).filter(|it| it.is_output()).and_then(readable_metadata);
            if metadata.is_some_and(|metadata| metadata.is_in_inline_scope) {
                self.pin(Item::Class(named), Pin::INTACT);
            }
        }
    }

    fn follow_declarations(&mut self, ty: Type, metadata: &Metadata) {
        let (holders, is_intact) = (metadata.holders(ty), self.has(Item::Class(ty), Pin::INTACT));
        for declaration in metadata.declarations() {
            let items = self.items(&holders, &declaration);
            if is_intact || metadata.underlying_property() == Some(declaration.name) {
                items.iter().for_each(|&item| self.pin(item, Pin::KEPT));
            } else if !items.iter().any(|&item| self.has(item, Pin::LIVE)) {
                continue;
            }
            declaration.classes.iter().for_each(|&named| self.describe(named, is_intact));
            for &member in &declaration.members {
                let is_kept = |item: &Item| self.has(*item, Pin::LIVE);
                let copies =
                    holders.iter().filter_map(|&holder| kotlin_member(self.world.universe, holder, member));
                if { copies }.any(|item| is_kept(&item)) {
                    self.keep_with_defaults(&holders, member);
                }
            }
            if declaration.is_inline
                && items.iter().any(|&item| self.is_library || self.has(item, Pin::MATCHED))
            {
                self.pin(Item::Class(ty), Pin::INTACT);
            }
        }
    }

    fn items(&self, holders: &[Type], declaration: &Declaration) -> Vec<Item> {
        let in_holder = |&holder: &Type| {
            declaration
                .members
                .iter()
                .filter_map(move |&member| kotlin_member(self.world.universe, holder, member))
        };
        holders.iter().flat_map(in_holder).collect()
    }

    /// Keeps each copy of a member, and the methods that are found from its name and parameters: one that fills in
    /// default arguments, and an interface's code in `DefaultImpls`.
    fn keep_with_defaults(&mut self, holders: &[Type], member: Member) {
        holders.iter().for_each(|&holder| self.keep(holder, member));
        let Member::Method(name, proto) = member else { return };
        for class in holders.iter().filter_map(|&holder| self.world.universe.get(holder)) {
            let is_implementation = class.info.ty.name().ends_with(b"$DefaultImpls");
            for method in class.methods.iter().map(|method| method.reference) {
                let all = method.proto.parameters();
                let is_related = match method.name.bytes().strip_prefix(name.bytes()) {
                    Some(b"$default") => true,
                    Some(b"") if method.is_constructor() => {
                        all.last().is_some_and(|it| it.name().ends_with(b"/DefaultConstructorMarker"))
                    }
                    Some(b"") => is_implementation,
                    _ => false,
                };
                // A marker may end both lists, and a receiver may start the longer.
                let wanted = proto
                    .parameters()
                    .split_last()
                    .filter(|it| Some(it.0) == all.last())
                    .map_or(proto.parameters(), |it| it.1);
                if is_related
                    && (all.starts_with(wanted) || all.get(1..).is_some_and(|rest| rest.starts_with(wanted)))
                {
                    self.pin(Item::Method(method), Pin::KEPT);
                    if is_implementation {
                        self.pin(Item::Class(class.info.ty), Pin::KEPT | Pin::NESTING);
                        self.pin(Item::Class(holders[0]), Pin::NAME);
                    }
                }
            }
        }
    }
}
