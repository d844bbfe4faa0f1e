//! Look-ups of fields, methods and constructors, and of the classes and methods around a class.

use cortado_classfile::MemberIndex;
use cortado_model::{Access, FieldId, Symbol, Type};

use super::effects::Action;
use super::texts::Text;
use crate::{Analysis, Class, Item, Pin, surrounding_class};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Members {
    Fields,
    Methods,
    Constructors,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Scope {
    Declared,
    /// Inherited ones too.
    Public,
    Inherited,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Query {
    pub members: Members,
    pub scope: Scope,
    /// `None` for a look-up that takes no name.
    pub name: Option<Text>,
    pub arity: Option<u8>,
}

impl Query {
    pub const fn all(members: Members, scope: Scope) -> Self {
        Self { members, scope, name: None, arity: None }
    }

    pub fn is_named(self) -> bool {
        self.name.is_some_and(Text::is_exact)
    }

    fn wants(self, item: Item, access: Access) -> bool {
        let (members, name, arity) = match item {
            Item::Field(field) => (Members::Fields, field.name, 0),
            Item::Method(method) if method.is_constructor() => {
                (Members::Constructors, method.name, method.proto.parameters.len())
            }
            Item::Method(method) => (Members::Methods, method.name, method.proto.parameters.len()),
            Item::Class(_) => return false,
        };
        members == self.members
            && (self.scope != Scope::Public || access.contains(Access::PUBLIC))
            && self.name.is_none_or(|wanted| match wanted {
                Text::Exact(exact) => exact == name,
                pattern => pattern.matches(name.bytes()),
            })
            && (members == Members::Fields || self.arity.is_none_or(|wanted| usize::from(wanted) == arity))
    }
}

pub(super) fn describe(class: &Class, member: MemberIndex) -> (Item, Access) {
    match member {
        MemberIndex::Field(index) => {
            let field = class.info.fields[index];
            (Item::Field(FieldId { holder: class.info.ty, name: field.name, ty: field.ty }), field.access)
        }
        MemberIndex::Method(index) => {
            (Item::Method(class.methods[index].reference), class.methods[index].access)
        }
    }
}

/// Those in a member's descriptor, without array dimensions.
pub(super) fn types_of(item: Item) -> Vec<Type> {
    match item {
        Item::Class(_) => Vec::new(),
        Item::Field(field) => vec![field.ty.base()],
        Item::Method(method) => method.proto.types().map(Type::base).collect(),
    }
}

impl<'u> Analysis<'u> {
    pub(super) fn look_up(&mut self, class: &Class, query: Query) {
        let ty = class.info.ty;
        let is_listing = query.name.is_none() && query.arity.is_none();
        if !self.is_for_jvm() {
            self.show_members(class);
        }
        let mut is_found = is_listing;
        for holder in self.holders(class, query) {
            if self.is_for_jvm() && !holder.is_program() {
                continue;
            }
            let is_first = self.is_first(holder.info.ty, Action::LookUp(query));
            // An executable has no use for the pin below.
            if !is_first && (is_found || !self.is_for_jvm()) {
                continue;
            }
            if is_listing {
                self.keep(Item::Class(holder.info.ty), Pin::MEMBERS);
            }
            for (item, access) in holder.members().map(|member| describe(holder, member)) {
                if query.wants(item, access) {
                    is_found = true;
                    if is_first {
                        self.hand_out(holder, item, access);
                    }
                }
            }
        }
        if is_found {
            self.keep(Item::Class(ty), Pin::SHAPE | Pin::IDENTITY);
        }
    }

    /// The classes whose members a look-up in `class` may find.
    fn holders(&mut self, class: &Class, query: Query) -> Vec<&'u Class> {
        let (universe, ty) = (self.world.universe, class.info.ty);
        let is_own = query.scope == Scope::Declared || query.members == Members::Constructors;
        match query.name {
            Some(Text::Exact(name)) => {
                let declarers = self.reflection.hierarchy.declarers(universe, ty, name);
                declarers.filter(|&it| !is_own || it == ty).filter_map(|it| universe.get(it)).collect()
            }
            _ if is_own => universe.get(ty).into_iter().collect(),
            _ => universe.supertypes(ty),
        }
    }

    /// The program gets an object that stands for the member.
    fn hand_out(&mut self, holder: &Class, member: Item, access: Access) {
        self.keep(member, Pin::KEPT);
        if !self.is_for_jvm() || !self.reflection.handed_out.insert(member) {
            return;
        }
        let ty = holder.info.ty;
        if self.reflection.examined[self.reflection.examined_before..].last() != Some(&ty) {
            self.reflection.examined.push(ty);
        }
        // Access to it is checked at run time, between the caller's class and this one.
        let mut pin = Pin::SHAPE | Pin::IDENTITY;
        pin.set(Pin::PACKAGE, !(access & holder.info.access).contains(Access::PUBLIC));
        pin.set(Pin::NESTING, access.contains(Access::PRIVATE));
        self.keep(Item::Class(ty), pin);
        if !self.roots.trusts_rules {
            // The member prints them, as do the exceptions of reflection.
            types_of(member)
                .into_iter()
                .chain([ty])
                .for_each(|named| self.keep_quietly(Item::Class(named), Pin::NAME));
        }
    }

    pub(super) fn look_up_named(&mut self, class: &Class, members: Members, name: Symbol, arity: Option<u8>) {
        self.look_up(class, Query { members, scope: Scope::Declared, name: Some(Text::Exact(name)), arity });
    }

    /// The members of a class that were handed out.
    pub(super) fn handed_out(&self, class: &Class) -> Vec<Item> {
        let members = class.members().map(|member| describe(class, member).0);
        members.filter(|member| self.reflection.handed_out.contains(member)).collect()
    }

    /// A proxy implements the interface, and its handler is given the methods.
    pub(super) fn implement(&mut self, interface: &Class) {
        if !interface.info.is_interface() {
            return;
        }
        self.keep(Item::Class(interface.info.ty), Pin::LIVE | Pin::SUBCLASSED);
        self.look_up(interface, Query::all(Members::Methods, Scope::Public));
        for holder in self.world.universe.supertypes(interface.info.ty) {
            self.obtain(holder.info.ty);
            // What a method does not declare, the proxy wraps.
            let throws = |&member: &MemberIndex| {
                holder
                    .file
                    .as_ref()
                    .is_some_and(|file| matches!(file.class_list(Some(member), "Exceptions"), Ok(Some(_))))
            };
            holder
                .members()
                .filter(throws)
                .for_each(|member| self.keep(describe(holder, member).0, Pin::ATTRIBUTES));
        }
    }

    /// The JDK finds an enum's constants through `values`.
    pub(super) fn keep_values(&mut self, class: &Class) {
        let universe = self.world.universe;
        let is_enum =
            |class: &&Class| class.info.superclass.is_some_and(|parent| parent.name() == b"java/lang/Enum");
        let Some(class) = universe.superclasses(class.info.ty).find(is_enum) else { return };
        let values = class
            .methods
            .iter()
            .filter(|it| it.reference.name.bytes() == b"values" && it.reference.proto.parameters.is_empty());
        values.for_each(|method| self.keep(Item::Method(method.reference), Pin::KEPT));
    }

    pub(super) fn keep_components(&mut self, class: &Class) {
        if !class.file.as_ref().is_some_and(|file| file.is_record().unwrap_or(false)) {
            return;
        }
        self.keep(Item::Class(class.info.ty), Pin::ATTRIBUTES);
        for field in class.info.fields.iter().filter(|field| !field.access.contains(Access::STATIC)) {
            self.look_up_named(class, Members::Fields, field.name, None);
            self.look_up_named(class, Members::Methods, field.name, Some(0));
        }
    }

    pub(super) fn keep_enclosing_method(&mut self, class: &Class) {
        self.keep(Item::Class(class.info.ty), Pin::NESTING);
        let enclosing = class.file.as_ref().and_then(|file| file.enclosing_method().ok()?);
        let Some((outer, Some([name, descriptor]))) = enclosing else { return };
        let Some(outer) = self.world.universe.get(outer) else { return };
        for method in &outer.methods {
            if method.reference.name == name && *method.reference.proto.descriptor == *descriptor.bytes() {
                self.hand_out(outer, Item::Method(method.reference), method.access);
            }
        }
        if !self.is_for_jvm() {
            self.show_members(outer);
        }
    }

    /// `getClasses` lists those of superclasses too.
    pub(super) fn keep_member_classes(&mut self, class: &Class) {
        for holder in self.world.universe.superclasses(class.info.ty).filter(|holder| holder.is_program()) {
            let rows = holder.file.as_ref().and_then(|file| file.inner_classes().ok()).into_iter().flatten();
            self.keep_listed(
                holder,
                rows.filter(|row| row.outer == Some(holder.info.ty)).map(|row| row.inner),
            );
        }
    }

    /// The classes in an attribute of the class, or of its nest's host.
    pub(super) fn keep_class_list(&mut self, class: &Class, attribute: &str) {
        let universe = self.world.universe;
        let host = class.file.as_ref().and_then(|file| universe.get(file.nest_host().ok()??));
        for holder in [class].into_iter().chain(host.filter(|_| attribute == "NestMembers")) {
            let list = holder.file.as_ref().and_then(|file| file.class_list(None, attribute).ok()?);
            self.keep_listed(holder, list.into_iter().flatten());
        }
    }

    fn keep_listed(&mut self, holder: &Class, listed: impl Iterator<Item = Type>) {
        self.keep(Item::Class(holder.info.ty), Pin::NESTING);
        listed.for_each(|ty| self.keep(Item::Class(ty), Pin::LIVE | Pin::NESTING | Pin::SHAPE));
    }
}

/// From the nearest outwards.
pub(super) fn enclosing_classes(universe: &crate::Universe, class: &Class) -> Vec<Type> {
    /// Far deeper than classes are nested, and a cycle is deeper still.
    const DEPTH_LIMIT: usize = 64;
    let outer = |class: &Class| surrounding_class(class.file.as_ref()?);
    std::iter::successors(outer(class), |&ty| outer(universe.get(ty)?)).take(DEPTH_LIMIT).collect()
}
