//! What differs in a native executable, where the library is compiled too and nothing is renamed.
//!
//! A site of the program that is not bounded reaches the program's classes, and of the library's only those that
//! the program's strings name and the members that it names. The library's own sites count only where they are
//! constant: the others pass on what the program asked for.

use cortado_classfile::MemberIndex;
use cortado_ir::{Body, Constant};
use cortado_model::{Symbol, Type};

use super::apis::Api;
use super::classes::{ClassSet, Range};
use super::effects::{Action, Effect};
use super::members::{Members, Query, Scope, describe, types_of};
use crate::{Analysis, Class};

/// How the names of the library's classes begin.
const LIBRARY_PACKAGES: [&[u8]; 7] =
    [b"java.", b"javax.", b"sun.", b"jdk.", b"com.sun.", b"org.w3c.", b"org.xml."];

/// Lists the members of whatever is registered with a server, the library's beans included.
const BEAN_INTROSPECTOR: &[u8] = b"com/sun/jmx/mbeanserver/MBeanIntrospector";

#[derive(Default)]
pub(super) struct Native {
    /// Whether members are looked up in what may be any class of the library.
    examines_any_class: bool,
    /// Whether the members of all that was reached have been shown once.
    has_shown_all: bool,
    finds_any_class: bool,
    /// The library's classes that the program's strings name, until it can find any class.
    named_classes: Vec<Type>,
}

pub(super) fn is_site(api: Api, is_program: bool) -> bool {
    match api {
        Api::FindClass | Api::LookUp(..) | Api::OnClass(Action::Components | Action::EnclosingMethod) => true,
        Api::OnClass(Action::Pin(pin)) => pin.contains(crate::Pin::LIVE),
        Api::Proxy => true,
        Api::OnClass(Action::Expose) | Api::OnObjects(Action::Expose) | Api::OnSubtypes(_, Action::Find) => {
            is_program
        }
        Api::OnClass(Action::Provide | Action::Implement) | Api::Bundle | Api::Identifier | Api::Resource => {
            is_program
        }
        _ => false,
    }
}

/// The effects of a site, as an executable needs them.
pub(super) fn adapt(effects: &mut Vec<Effect>, is_program: bool) {
    let reads_classes = effects.iter().any(|effect| effect.action == Action::ClassFile);
    effects.retain(|effect| match effect.action {
        action if reads_classes => action == Action::ClassFile,
        Action::Implement => is_program || effect.set.is_exact(),
        Action::Pin(pin) => pin.contains(crate::Pin::LIVE),
        action => matches!(
            action,
            Action::Find
                | Action::LookUp(_)
                | Action::Construct
                | Action::Bundle
                | Action::Provide
                | Action::Expose
                | Action::Components
                | Action::EnclosingMethod
        ),
    });
    if !is_program && !effects.iter().all(|effect| effect.set.is_exact()) {
        effects.clear();
    }
    for index in 0..effects.len() {
        let Effect { set, action } = effects[index];
        match (set.range, action) {
            // The library may hand the program any class.
            (Range::Obtainable, _) => effects[index].set.range = Range::Reached(Type::object()),
            (Range::Named(_, bound), Action::LookUp(query)) if query.is_named() => {
                effects.push(Effect { set: Range::Reached(bound).into(), action });
            }
            _ => {}
        }
    }
}

fn is_unbounded(set: ClassSet) -> bool {
    matches!(set.range, Range::Instances(bound) | Range::Reached(bound) if bound == Type::object())
}

impl Analysis<'_> {
    /// One that is named only by a pattern is embedded only if it is reached anyway.
    pub(super) fn embed_class_file(&mut self, ty: Type, is_named: bool) {
        if is_named {
            self.reach(ty);
        }
        self.world.class_files.push(ty);
    }

    pub(super) fn start_natively(&mut self, Effect { set, action }: Effect) {
        if action == Action::Implement && is_unbounded(set) {
            return self.allow_any_proxy(set.has_supertypes);
        }
        let (Range::Named(_, bound) | Range::Instances(bound) | Range::Reached(bound)) = set.range else {
            return;
        };
        if self.world.universe.get(bound).is_some_and(Class::is_program) {
            return;
        }
        let native = &mut self.reflection.native;
        native.finds_any_class |= action == Action::Find;
        native.examines_any_class |=
            matches!(action, Action::LookUp(_) | Action::Components | Action::EnclosingMethod);
        self.find_named_classes();
    }

    pub(super) fn applies_natively(&mut self, set: ClassSet, action: Action, class: &Class) -> bool {
        match action {
            Action::Implement => !is_unbounded(set),
            _ if set.is_exact() || class.is_program() => true,
            // A class that is only named in a signature has no instances to ask about.
            Action::LookUp(query) => query.is_named() && self.world.is_initializable(class.info.ty),
            _ => action == Action::Provide,
        }
    }

    fn find_named_classes(&mut self) {
        if self.reflection.native.finds_any_class {
            for class in std::mem::take(&mut self.reflection.native.named_classes) {
                self.keep_quietly(crate::Item::Class(class), crate::Pin::LIVE);
            }
        }
    }

    /// A name often reaches `Class.forName` by ways that cannot be followed. That is also how modules such as
    /// `java.xml` make their default implementations.
    pub(crate) fn scan_class_names(&mut self, body: &Body) {
        let universe = self.world.universe;
        let Some(owner) = universe.get(body.method.owner).filter(|_| !self.is_for_jvm()) else { return };
        if owner.module.is_some_and(|module| module.bytes() == b"java.base") {
            return;
        }
        self.reflection.native.examines_any_class |= owner.info.ty.name() == BEAN_INTROSPECTOR;
        if let Some(module) = owner.module.filter(|_| body.method.is_class_initializer()) {
            self.construct_stored_classes(body, module);
        }
        let mut operands = Vec::new();
        body.layout.iter().for_each(|&block| body.for_each_use(block, |operand| operands.push(operand)));
        for operand in operands {
            let Some(Constant::String(text)) = body.constant(operand) else { continue };
            if !LIBRARY_PACKAGES.iter().any(|prefix| text.bytes().starts_with(prefix)) {
                continue;
            }
            match Type::from_binary_name(text.bytes()).and_then(|ty| universe.get(ty)) {
                Some(class) if owner.is_program() => self.reflection.native.named_classes.push(class.info.ty),
                Some(class) if class.module == owner.module => self.construct(class),
                _ => {}
            }
        }
        self.find_named_classes();
    }

    /// As [`Self::scan_class_names`], for a string in one of the program's annotations.
    pub(super) fn note_class_name(&mut self, text: &[u8]) {
        if LIBRARY_PACKAGES.iter().any(|prefix| text.starts_with(prefix)) {
            let class = Type::from_binary_name(text).filter(|&ty| self.world.universe.exists(ty));
            self.reflection.native.named_classes.extend(class);
            self.find_named_classes();
        }
    }

    pub(crate) fn examines_any_class(&self) -> bool {
        self.reflection.native.examines_any_class
    }

    /// `a.b.*` stands for one of the library's packages. An interface keeps its methods, and may have proxies.
    pub(crate) fn keep_constructible(&mut self, binary_name: Symbol) {
        if let Some(package) = binary_name.to_string().strip_suffix(".*") {
            return self.construct_package(package);
        }
        if let Some(class) =
            Type::from_binary_name(binary_name.bytes()).and_then(|ty| self.world.universe.get(ty))
        {
            self.construct(class);
            if class.info.is_interface() {
                self.allow_proxy(class.info.ty);
                self.look_up(class, Query::all(Members::Methods, Scope::Public));
            }
        }
    }

    /// Look-ups walk up the hierarchy, so supertypes show theirs too.
    pub(crate) fn show_members(&mut self, class: &Class) {
        self.reach(class.info.ty);
        if std::mem::replace(&mut self.state(class.info.ty).has_members, true) {
            return;
        }
        let universe = self.world.universe;
        class
            .info
            .supertypes()
            .filter_map(|parent| universe.get(parent))
            .for_each(|parent| self.show_members(parent));
        for member in class.members() {
            let file = class.file.as_ref().filter(|_| matches!(member, MemberIndex::Method(_)));
            let thrown = file.and_then(|file| file.class_list(Some(member), "Exceptions").ok()?);
            types_of(describe(class, member).0)
                .into_iter()
                .chain(thrown.into_iter().flatten())
                .for_each(|ty| self.reach(ty));
        }
    }

    /// An open site may list the members of any class that was reached, and use those that are reachable anyway.
    /// Listing reaches the types of members, so a second time it passes over the library's classes that no code uses.
    pub fn show_examined_members(&mut self) {
        if !self.reflection.native.examines_any_class {
            return;
        }
        let is_first = !std::mem::replace(&mut self.reflection.native.has_shown_all, true);
        let universe = self.world.universe;
        for class in self.world.classes.clone().into_iter().filter_map(|ty| universe.get(ty)) {
            if is_first || class.is_program() || self.world.is_initializable(class.info.ty) {
                self.show_members(class);
            }
        }
    }
}
