//! Encodes parsed attributes, with the names of the output.

use cortado_model::{FieldRef, Symbol, Type};

use super::{ClassBuilder, fit};
use crate::outline::InnerClass;
use crate::parsed::{Annotation, Content, ElementValue, ParsedAttribute};
use crate::pool::Item;
use crate::write::Unfit;

type Written = Result<(), Unfit>;

impl ClassBuilder<'_> {
    pub(super) fn attributes(&mut self, attributes: &[ParsedAttribute]) -> Written {
        self.table(attributes, Self::attribute)
    }

    pub(super) fn attribute(&mut self, attribute: &ParsedAttribute) -> Written {
        let length_at = self.out.begin_attribute(self.pool.utf8(attribute.kind.name().as_bytes())?);
        self.content(&attribute.content)?;
        self.out.end_attribute(length_at);
        Ok(())
    }

    fn content(&mut self, content: &Content) -> Written {
        match content {
            Content::Bytes(bytes) => self.out.copy(bytes, 0..bytes.len(), &[]),
            Content::Constant(constant) => self.item(Item::Constant(*constant))?,
            Content::Text(text) => self.text(*text)?,
            Content::Signature(signature) => self.out.index(self.pool.signature(*signature)?),
            Content::Class(ty) => self.item(Item::Class(*ty))?,
            Content::Classes(types) => self.class_list(types)?,
            Content::Parameters(parameters) => {
                self.out.u8(fit(parameters.len())?);
                for &(name, access) in parameters {
                    self.optional_text(name)?;
                    self.out.u16(access.bits());
                }
            }
            Content::Annotations(annotations) => self.table(annotations, Self::annotation)?,
            Content::ParameterAnnotations(parameters) => {
                self.out.u8(fit(parameters.len())?);
                parameters.iter().try_for_each(|annotations| self.table(annotations, Self::annotation))?;
            }
            Content::TypeAnnotations(annotations) => self.table(annotations, |this, it| {
                this.out.copy(&it.target, 0..it.target.len(), &[]);
                this.annotation(&it.annotation)
            })?,
            Content::Value(value) => self.element_value(value)?,
            Content::InnerClasses(rows) => self.table(rows, Self::inner_class)?,
            Content::Enclosing(class, method) => {
                self.item(Item::Class(*class))?;
                let member =
                    method.map(|it| self.pool.method_name_and_type(self.naming.method(it), it.proto));
                self.out.optional_index(member.transpose()?);
            }
            Content::Record(components) => self.table(components, |this, it| {
                let declaration = this.pool.classes.resolve_field(this.header.ty, it.name, it.ty);
                this.text(this.naming.field(FieldRef::new(this.header.ty, it.name, it.ty, declaration)))?;
                this.descriptor(it.ty)?;
                this.attributes(&it.attributes)
            })?,
        }
        Ok(())
    }

    fn inner_class(&mut self, row: &InnerClass) -> Written {
        self.item(Item::Class(row.inner))?;
        self.out.optional_index(row.outer.map(|outer| self.pool.index_of(Item::Class(outer))).transpose()?);
        self.optional_text(row.simple_name)?;
        self.out.u16(row.access.bits());
        Ok(())
    }

    /// The names of elements and of enum constants are not translated: reflection matches them as text.
    fn annotation(&mut self, annotation: &Annotation) -> Written {
        self.descriptor(annotation.ty)?;
        self.table(&annotation.elements, |this, (name, value)| {
            this.text(*name)?;
            this.element_value(value)
        })
    }

    fn element_value(&mut self, value: &ElementValue) -> Written {
        self.out.u8(value.tag());
        match value {
            ElementValue::Number(_, constant) => self.item(Item::Constant(*constant)),
            ElementValue::String(text) => self.text(*text),
            ElementValue::Enum(ty, name) => self.descriptor(*ty).and_then(|()| self.text(*name)),
            ElementValue::Class(ty) => self.descriptor(*ty),
            ElementValue::Annotation(annotation) => self.annotation(annotation),
            ElementValue::Array(values) => self.table(values, Self::element_value),
        }
    }

    pub(super) fn class_list(&mut self, types: &[Type]) -> Written {
        self.table(types, |this, &ty| this.item(Item::Class(ty)))
    }

    fn table<T>(&mut self, rows: &[T], write: impl Fn(&mut Self, &T) -> Written) -> Written {
        self.count(rows.len())?;
        rows.iter().try_for_each(|row| write(self, row))
    }

    pub(super) fn count(&mut self, count: usize) -> Written {
        fit(count).map(|count| self.out.u16(count))
    }

    fn item(&mut self, item: Item) -> Written {
        self.out.index(self.pool.index_of(item)?);
        Ok(())
    }

    fn descriptor(&mut self, ty: Type) -> Written {
        self.out.index(self.pool.field_descriptor(ty)?);
        Ok(())
    }

    pub(super) fn text(&mut self, text: Symbol) -> Written {
        self.optional_text(Some(text))
    }

    fn optional_text(&mut self, text: Option<Symbol>) -> Written {
        self.out.optional_index(text.map(|text| self.pool.utf8(text.bytes())).transpose()?);
        Ok(())
    }
}
