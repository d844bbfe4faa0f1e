//! What reading annotations may reach: their types, the classes and enums in their values, and for each type
//! a class that implements it.

use cortado_model::{Access, Type};

use crate::{Analysis, Class};

impl Analysis<'_> {
    /// Allows for reading the annotations of a class and of its members. Their instances extend `base`.
    pub fn allow_reading_annotations(&mut self, class: &Class, base: Type) {
        let Some(file) = class.file.as_ref() else { return };
        for member in class.members().map(Some).chain([None]) {
            let attributes = file.annotation_attributes(member);
            // A string value may look like a descriptor, which only reaches a class too many.
            let constants = attributes.iter().flat_map(|attribute| &attribute.constants);
            for ty in constants.filter_map(|&index| file.described_type(index)) {
                self.reach(ty);
                self.implement_annotation(ty, base);
            }
        }
    }

    fn implement_annotation(&mut self, ty: Type, base: Type) {
        let universe = self.world.universe;
        let is_annotation =
            |class: &&Class| class.info.access.contains(Access::ANNOTATION | Access::INTERFACE);
        let Some(annotation) = universe.get(ty).filter(is_annotation) else { return };
        if self.state(ty).annotation_class.is_some() {
            return;
        }
        let elements = annotation.methods.iter().filter(|method| method.is_abstract());
        let elements =
            elements.map(|method| method.reference).filter(|method| method.proto.parameters.is_empty());
        let class = cortado_desugar::annotation_class(ty, elements, base);
        let implementation = class.info.ty;
        universe.define(class);
        self.state(ty).annotation_class = Some(implementation);
        self.instantiate(implementation);
        self.keep_methods(annotation);
    }
}
