//! What an executable needs so that reflection can read annotations and generic signatures: the classes that they name.

use cortado_classfile::{MemberIndex, visit_signature};
use cortado_model::{Access, Type};

use super::members::{Members, Query, Scope};
use crate::{Analysis, Class, Item, Pin};

impl Analysis<'_> {
    /// An annotation's instances are proxies, and its elements are listed even if nothing is annotated with it.
    pub fn allow_reading_annotations(&mut self, class: &Class) {
        self.reach_annotated(class, None);
        if class.info.access.contains(Access::ANNOTATION | Access::INTERFACE) {
            self.allow_proxy(class.info.ty);
            self.look_up(class, Query::all(Members::Methods, Scope::Declared));
        }
    }

    pub fn allow_reading_member_annotations(&mut self, class: &Class) {
        class.members().for_each(|member| self.reach_annotated(class, Some(member)));
    }

    fn reach_annotated(&mut self, class: &Class, member: Option<MemberIndex>) {
        let Some(file) = class.file.as_ref() else { return };
        let attributes = file.annotation_attributes(member).into_iter();
        for text in attributes.flat_map(|attribute| attribute.constants).filter_map(|index| file.text(index))
        {
            // A string value may look like a descriptor, which only reaches a class too many.
            Type::parse(text).into_iter().for_each(|ty| self.reach(ty));
            if class.is_program() {
                self.note_class_name(text);
            }
        }
    }

    /// A package's annotations are those of its `package-info`.
    pub fn allow_reading_package(&mut self, class: &Class) {
        let info = Type::named(&[class.info.ty.package(), b"/package-info"].concat());
        info.filter(|&ty| self.world.universe.exists(ty)).into_iter().for_each(|ty| self.reach(ty));
    }

    /// A type variable is looked for in the classes and methods around its use.
    pub fn allow_reading_signature(&mut self, class: &Class) {
        self.reach_generic_types(class, None);
        let enclosing = class
            .file
            .as_ref()
            .filter(|_| class.is_program())
            .and_then(|file| file.enclosing_method().ok()?);
        if let Some(outer) = enclosing.and_then(|(outer, method)| method.and(self.world.universe.get(outer)))
        {
            self.show_members(outer);
        }
    }

    pub fn allow_reading_member_signatures(&mut self, class: &Class) {
        class.members().for_each(|member| self.reach_generic_types(class, Some(member)));
    }

    fn reach_generic_types(&mut self, class: &Class, member: Option<MemberIndex>) {
        if let Some(signature) =
            class.file.as_ref().and_then(|file| file.text_attribute(member, "Signature").ok()?)
        {
            visit_signature(signature.bytes(), |ty| self.reach(ty));
        }
    }

    /// Allows for running the very code of each method that was looked up, though an overrider would be selected.
    pub fn allow_special_calls(&mut self) {
        let universe = self.world.universe;
        let looked_up = self.world.pins.log().iter().filter_map(|&(item, pin, _)| match item {
            Item::Method(method) if pin.contains(Pin::LIVE) => universe.method(method),
            _ => None,
        });
        let concrete: Vec<_> = looked_up.filter(|method| !method.is_abstract()).collect();
        concrete.into_iter().for_each(|method| self.call(method.reference));
    }
}
