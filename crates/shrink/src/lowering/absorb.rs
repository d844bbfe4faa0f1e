//! Takes lowered classes back into the program, and records where each new member came from.

use cortado_android::{Lowered, Sharing, Synthetic};
use cortado_classfile::{CodeShape, Definition, MethodDefinition};
use cortado_model::{ClassInfo, FieldId, MethodRef, Origin, Type};
use cortado_program::{Class, Item, Method, Pin, Reason};
use hashbrown::{HashMap, HashSet};

use crate::Program;

struct Absorber<'p, 'a> {
    program: &'p mut Program<'a>,
    /// By its new identity: each method that moved, as it was.
    moved: HashMap<MethodRef, Method>,
    /// Whether classes that are lowered apart from the program may use what a kept class gains.
    is_linked_to: bool,
}

/// `lowered` has an entry for each class.
pub(super) fn run(
    program: &mut Program,
    classes: Vec<Definition>,
    lowered: Vec<Lowered>,
    is_linked_to: bool,
) {
    let moves = lowered.iter().flat_map(|lowered| &lowered.moves);
    let moved = moves.filter_map(|&(old, new)| Some((new, program.universe.method(old)?.clone()))).collect();
    let mut absorber = Absorber { program, moved, is_linked_to };
    classes.into_iter().for_each(|class| absorber.update(class));
    let (mut seen, present) =
        (HashSet::new(), absorber.program.classes.iter().copied().collect::<HashSet<_>>());
    for synthetic in lowered.into_iter().flat_map(|lowered| lowered.classes) {
        let ty = synthetic.class.ty;
        // An input that was desugared before may have a copy of a shared class, which may have lost members.
        if seen.insert(ty) && !absorber.program.is_intact(ty) {
            absorber.program.classes.extend((!present.contains(&ty)).then_some(ty));
            absorber.add(synthetic);
        }
    }
}

impl Absorber<'_, '_> {
    fn add(&mut self, Synthetic { mut class, host, sharing }: Synthetic) {
        let Definition { ty, access, superclass, .. } = class;
        let (interfaces, fields) = (class.interfaces.as_slice().into(), Box::default());
        let info = ClassInfo {
            ty,
            access,
            superclass,
            interfaces,
            fields,
            has_strict_finals: true,
            origin: Origin::Program,
        };
        let mut empty = Class::new(info, Vec::new(), Vec::new());
        empty.host = Some(host);
        self.program.universe.replace(empty);
        match sharing {
            Sharing::Private => {
                self.program.devices.iter_mut().for_each(|devices| devices.inherit(ty, host));
                if self.is_exposed(host) {
                    self.pin(Item::Class(ty), Pin::NAME);
                }
            }
            Sharing::Global => self.pin(Item::Class(ty), Pin::NAME),
            // Its lines are of no source that the user has.
            Sharing::Shared => {
                let bodies = class.methods.iter_mut().filter_map(|method| method.body.as_mut());
                bodies.flat_map(|body| body.positions.values_mut()).for_each(|position| position.line = None);
            }
        }
        self.update(class);
    }

    fn is_exposed(&self, class: Type) -> bool {
        self.is_linked_to && self.program.pins.has(Item::Class(class), Pin::NAME)
    }

    fn pin(&mut self, item: Item, pin: Pin) {
        self.program.pins.add(item, pin, Reason::Root("desugaring".into()));
    }

    fn update(&mut self, class: Definition) {
        let old = self.program.class(class.ty);
        let has_fields = old.info.fields.iter().eq(class.fields.iter().map(|field| &field.info));
        let shape = |it: &MethodDefinition| (it.reference, it.access);
        let has_methods =
            old.methods.iter().map(|it| (it.reference, it.access)).eq(class.methods.iter().map(shape));
        if !has_fields {
            self.update_fields(&class);
        }
        if !has_methods {
            let methods = class.methods.iter().map(|method| self.method(&class, method)).collect();
            self.program.universe.class_mut(class.ty).edit_methods(|all| *all = methods);
        }
        let info = &mut self.program.universe.class_mut(class.ty).info;
        (info.access, info.superclass, info.interfaces) =
            (class.access, class.superclass, class.interfaces.into());
        class
            .methods
            .into_iter()
            .filter_map(|method| method.body)
            .for_each(|it| self.program.bodies.insert(*it));
    }

    fn update_fields(&mut self, class: &Definition) {
        let (holder, old) = (class.ty, self.program.class(class.ty).field_ids().collect::<Vec<_>>());
        let all =
            class.fields.iter().map(|field| FieldId { holder, name: field.info.name, ty: field.info.ty });
        for new in all.filter(|field| !old.contains(field)) {
            // Its type may have been one that the level lacks.
            self.follow(
                old.iter().copied().find(|old| old.name == new.name).map(Item::Field),
                Item::Field(new),
            );
        }
        let fields = class.fields.iter().map(|field| (field.info, field.constant)).collect();
        self.program.universe.class_mut(holder).edit_fields(|all| *all = fields);
    }

    fn method(&mut self, class: &Definition, method: &MethodDefinition) -> Method {
        let (reference, before) = (method.reference, self.program.class(class.ty));
        let is_retyped = |old: &&Method| {
            old.reference.name == reference.name
                && old.code == CodeShape::Absent
                && method.body.is_none()
                && old.reference.proto.parameters.len() == reference.proto.parameters.len()
                && class.methods.iter().all(|other| other.reference != old.reference)
        };
        let same = before.method(reference.name, reference.proto);
        let old =
            same.or(self.moved.get(&reference)).or_else(|| before.methods.iter().find(is_retyped)).cloned();
        if same.is_none() {
            self.follow(old.as_ref().map(|old| Item::Method(old.reference)), Item::Method(reference));
        }
        let mut new = old.unwrap_or_else(|| Method::synthetic(reference, method.access));
        (new.reference, new.access) = (reference, method.access);
        if method.body.is_none() != (new.code == CodeShape::Absent) {
            new.code = if method.body.is_none() { CodeShape::Absent } else { CodeShape::Other };
        }
        new
    }

    /// A member that moved has the pins that it had.
    fn follow(&mut self, old: Option<Item>, new: Item) {
        match old {
            Some(old) => {
                self.program.note_change(old, new);
                self.pin(new, self.program.pins.of(old));
            }
            None => {
                self.program.origins.insert(new, None);
                if self.is_exposed(new.class()) {
                    self.pin(new, Pin::NAME);
                }
            }
        }
    }
}
