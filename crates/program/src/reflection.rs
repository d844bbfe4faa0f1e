//! What reflection may reach.
//!
//! A site is bounded by the constants that flow into it. Where the class is not constant, a site in the
//! program may mean any class of the program that is reached, or, if the member's name is constant, any
//! class at all. Where the name of a class is not constant it may mean any class of the program, or
//! one of the library that a string of the program names. The library's own sites that are not constant
//! only pass on what the program asked for.

use cortado_classfile::MemberIndex;
use cortado_ir::{Body, Constant, Op, Value};
use cortado_model::{MethodRef, Symbol, Type};

use crate::{Analysis, Class};

/// How the names of the library's classes begin.
const LIBRARY_PACKAGES: [&[u8]; 7] =
    [b"java.", b"javax.", b"sun.", b"jdk.", b"com.sun.", b"org.w3c.", b"org.xml."];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Members {
    Fields,
    Methods,
    Constructors,
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Query {
    members: Members,
    name: Option<Symbol>,
}

#[derive(Default)]
pub(crate) struct Reflection {
    /// Those whose class is not known.
    open_queries: Vec<Query>,
    /// How many of the world's classes have met the open queries and the rules.
    visited: usize,
    finds_any_class: bool,
    /// The library's classes that the program's strings name, until it can find any class.
    named_classes: Vec<Type>,
    loads_services: bool,
    loads_bundles: bool,
}

/// Which members a method of `Class` looks up, and whether by name.
fn lookup_of(method: &[u8]) -> Option<(Members, bool)> {
    Some(match method {
        b"getField" | b"getDeclaredField" => (Members::Fields, true),
        b"getFields" | b"getDeclaredFields" => (Members::Fields, false),
        b"getMethod" | b"getDeclaredMethod" => (Members::Methods, true),
        b"getMethods" | b"getDeclaredMethods" | b"getRecordComponents" | b"getEnclosingMethod" => {
            (Members::Methods, false)
        }
        b"getConstructor" | b"getDeclaredConstructor" | b"getConstructors" | b"getDeclaredConstructors" => {
            (Members::Constructors, false)
        }
        b"newInstance" | b"getEnclosingConstructor" => (Members::Constructors, false),
        _ => return None,
    })
}

fn constant_text(body: &Body, value: Value) -> Option<Symbol> {
    match body.constant(value)? {
        Constant::String(text) => Some(text),
        _ => None,
    }
}

fn class_named(binary_name: Symbol) -> Option<Type> {
    Type::named(
        &binary_name.bytes().iter().map(|&byte| if byte == b'.' { b'/' } else { byte }).collect::<Vec<_>>(),
    )
}

/// The operand with the name, if the call finds a class by name.
fn class_name_operand(body: &Body, call: Value) -> Option<Value> {
    let Op::Invoke(_, _, method) = body[call].op else { return None };
    let finds = method.proto.result == Type::class()
        && (method.name.bytes() == b"forName" && method.owner == Type::class()
            || method.name.bytes() == b"loadClass");
    let position = method.proto.parameters.iter().position(|&ty| ty == Type::string()).filter(|_| finds)?;
    let operands = body.operands(call);
    Some(operands[operands.len() - method.proto.parameters.len() + position])
}

fn constant_class(body: &Body, value: Value) -> Option<Type> {
    match body[value].op {
        Op::ClassConstant(ty) => Some(ty),
        Op::CheckCast(_) => constant_class(body, body.operands(value)[0]),
        Op::Invoke(_, _, method) if method.name.bytes() == b"asSubclass" => {
            constant_class(body, *body.operands(value).first()?)
        }
        _ => class_named(constant_text(body, class_name_operand(body, value)?)?),
    }
}

impl Analysis<'_> {
    pub(crate) fn scan_reflective_call(&mut self, body: &Body, call: Value, method: MethodRef) {
        let is_program = || self.world.universe.get(body.method.owner).is_some_and(Class::is_program);
        let operands = body.operands(call);
        if let Some(name) = class_name_operand(body, call) {
            match constant_text(body, name) {
                Some(name) => class_named(name).into_iter().for_each(|class| self.find_by_name(class)),
                None if is_program() => self.find_any_class(),
                None => {}
            }
            return;
        }
        let (class, query) = match (method.owner.name(), method.name.bytes()) {
            (b"java/lang/Class", name) => {
                let Some((members, is_named)) = lookup_of(name) else { return };
                (
                    operands[0],
                    Query { members, name: is_named.then(|| constant_text(body, operands[1])).flatten() },
                )
            }
            (owner, b"newUpdater") if owner.starts_with(b"java/util/concurrent/atomic/") => (
                operands[0],
                Query { members: Members::Fields, name: constant_text(body, operands[operands.len() - 1]) },
            ),
            (_, b"ensureClassInitialized" | b"ensureInitialized" | b"allocateInstance") => {
                let Some(class) = operands.last().and_then(|&class| constant_class(body, class)) else {
                    return;
                };
                return if method.name.bytes() == b"allocateInstance" {
                    self.instantiate(class)
                } else {
                    self.initialize(class)
                };
            }
            (b"java/util/ServiceLoader", b"load") if is_program() => return self.load_services(),
            (b"java/util/ResourceBundle", b"getBundle") if is_program() => return self.load_bundles(),
            _ => return,
        };
        match constant_class(body, class) {
            Some(class) => self.world.universe.supertypes(class).into_iter().for_each(|holder| {
                let is_wanted = holder.info.ty == class || query.members != Members::Constructors;
                if is_wanted {
                    self.answer(holder, query);
                    self.show_members(holder);
                }
            }),
            None if is_program() && !self.reflection.open_queries.contains(&query) => {
                self.reflection.open_queries.push(query);
                self.reflection.visited = 0;
            }
            None => {}
        }
    }

    fn find_by_name(&mut self, class: Type) {
        self.reach(class);
        self.initialize(class);
    }

    fn find_any_class(&mut self) {
        if !std::mem::replace(&mut self.reflection.finds_any_class, true) {
            self.world.universe.source.program_classes().into_iter().for_each(|class| self.initialize(class));
        }
        std::mem::take(&mut self.reflection.named_classes)
            .into_iter()
            .for_each(|class| self.find_by_name(class));
    }

    /// A name often reaches `Class.forName` through a method that takes any name. That is also how modules
    /// such as `java.xml` make their default implementations.
    pub(crate) fn scan_class_names(&mut self, body: &Body) {
        let universe = self.world.universe;
        let Some(owner) = universe.get(body.method.owner) else { return };
        if owner.module.is_some_and(|module| module.bytes() == b"java.base") {
            return;
        }
        let instructions = body.layout.iter().flat_map(|&block| &body[block].instructions);
        let operands = instructions.flat_map(|&value| body.operands(value));
        let texts = operands.filter_map(|&operand| constant_text(body, operand));
        for text in
            texts.filter(|text| LIBRARY_PACKAGES.iter().any(|prefix| text.bytes().starts_with(prefix)))
        {
            let Some(class) = class_named(text).and_then(|ty| universe.get(ty)) else { continue };
            if owner.is_program() {
                self.reflection.named_classes.push(class.info.ty);
            } else if class.module == owner.module {
                self.keep_constructible(text);
            }
        }
        if self.reflection.finds_any_class {
            self.find_any_class();
        }
    }

    fn load_services(&mut self) {
        if !std::mem::replace(&mut self.reflection.loads_services, true) {
            for provider in self.roots.service_providers.clone() {
                self.keep_constructible(provider);
            }
        }
    }

    fn load_bundles(&mut self) {
        if std::mem::replace(&mut self.reflection.loads_bundles, true) {
            return;
        }
        let universe = self.world.universe;
        for class in universe.source.program_classes() {
            if universe.superclasses(class).any(|parent| parent.info.ty.name() == b"java/util/ResourceBundle")
            {
                self.keep_constructible(Symbol::new(class.name()));
            }
        }
    }

    pub(crate) fn keep_constructible(&mut self, binary_name: Symbol) {
        if let Some(class) = class_named(binary_name).and_then(|ty| self.world.universe.get(ty)) {
            self.initialize(class.info.ty);
            self.answer(class, Query { members: Members::Constructors, name: None });
            self.show_members(class);
        }
    }

    pub(crate) fn keep_methods(&mut self, class: &Class) {
        self.answer(class, Query { members: Members::Methods, name: None });
        self.show_members(class);
    }

    fn answer(&mut self, class: &Class, query: Query) {
        for member in class.members() {
            let (members, name) = match member {
                MemberIndex::Field(index) => (Members::Fields, class.info.fields[index].name),
                MemberIndex::Method(index) => {
                    let method = class.methods[index].reference;
                    (
                        if method.is_constructor() { Members::Constructors } else { Members::Methods },
                        method.name,
                    )
                }
            };
            if members == query.members && query.name.is_none_or(|wanted| wanted == name) {
                self.keep_member(class, member);
            }
        }
    }

    fn keep_member(&mut self, class: &Class, member: MemberIndex) {
        let ty = class.info.ty;
        self.initialize(ty);
        self.show_members(class);
        let MemberIndex::Method(index) = member else { return };
        let method = &class.methods[index];
        if method.reference.is_constructor() {
            self.instantiate(ty);
        }
        if method.is_direct() { self.call(method.reference) } else { self.call_virtually(method.reference) }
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
            match member {
                MemberIndex::Field(index) => self.reach(class.info.fields[index].ty),
                MemberIndex::Method(index) => {
                    let proto = class.methods[index].reference.proto;
                    let thrown = class
                        .file
                        .as_ref()
                        .and_then(|file| file.class_list(Some(member), "Exceptions").ok()?);
                    let types = proto
                        .parameters
                        .iter()
                        .copied()
                        .chain([proto.result])
                        .chain(thrown.into_iter().flatten());
                    types.for_each(|ty| self.reach(ty));
                }
            }
        }
    }

    pub(crate) fn reflect_on_new_classes(&mut self) {
        while let Some(&ty) = self.world.classes.get(self.reflection.visited) {
            self.reflection.visited += 1;
            let class = self.world.universe.get(ty).expect("it was reached");
            for query in self.reflection.open_queries.clone() {
                // A library class that is only named in a signature has no instances to ask about.
                if class.is_program() || query.name.is_some() && self.world.is_initializable(ty) {
                    self.answer(class, query);
                }
            }
        }
    }

    /// An open site may list the members of any class that was reached, and use those that are reachable anyway.
    pub(crate) fn finish_reflection(&mut self) {
        if self.reflection.open_queries.is_empty() {
            return;
        }
        let universe = self.world.universe;
        for class in self.world.classes.clone().into_iter().filter_map(|ty| universe.get(ty)) {
            self.show_members(class);
        }
    }
}
