//! Parses attributes. The JVM tolerates many that are broken, and nothing can use those, so they are left out.

use cortado_model::{Access, MethodRef, Proto, Result, Symbol, Type, bail};

use super::{
    Annotation, AttributeKind, AttributeKinds, Content, ElementValue, ParameterName, ParsedAttribute,
    RecordComponent, TypeAnnotation,
};
use crate::attributes::{IndexFinder, NESTING_LIMIT};
use crate::bytes::Cursor;
use crate::class::{Attribute, ClassFile};
use crate::code::{Detail, VariableRow};
use crate::entries::malformed;
use crate::outline::MemberIndex;

impl ClassFile<'_> {
    /// Those of the `wanted` kinds that a member, or the class, has.
    pub fn parsed_attributes(
        &self,
        member: Option<MemberIndex>,
        wanted: AttributeKinds,
    ) -> Vec<ParsedAttribute> {
        let attributes = self.attributes_at(self.attributes_of(member)).map_while(Result::ok);
        attributes.filter_map(|attribute| parse(self, attribute, wanted)).collect()
    }

    /// A malformed attribute is passed over, as by the JVM. One that is only too deep for us must not be.
    pub(crate) fn check_nesting(&self) -> Result<()> {
        let members = self.fields.iter().chain(&self.methods).map(|member| member.attributes());
        let all =
            members.chain([self.attributes]).flat_map(|at| self.attributes_at(at).map_while(Result::ok));
        // Each level takes a tag and at least two more bytes.
        for attribute in all.filter(|it| it.body.rest().len() > 3 * NESTING_LIMIT as usize) {
            let Some(kind) = AttributeKind::named(attribute.name) else { continue };
            let tags = attribute.body.rest().iter().filter(|byte| matches!(byte, b'[' | b'@')).count();
            let mut parser =
                Parser { file: self, cursor: attribute.body, wanted: AttributeKinds::ALL, depth: 0 };
            if tags >= NESTING_LIMIT as usize
                && let Err(error) = parser.content(kind)
                && parser.depth > NESTING_LIMIT
            {
                return Err(error.within(String::from_utf8_lossy(attribute.name)));
            }
        }
        Ok(())
    }

    /// Nothing for a method without code or without a table of local variables.
    pub fn parameter_names(&self, method: usize) -> Vec<ParameterName> {
        let Ok(Some(code)) = self.code(method) else { return Vec::new() };
        let generic = code.parameters(Detail::VariableTypes, &self.entries);
        let text = |index: u16| self.entries.utf8(index).ok().map(Symbol::new);
        let parameter = |row: VariableRow| {
            let signature =
                generic.iter().find(|other| other.slot == row.slot).and_then(|it| text(it.descriptor));
            let ty = self.described_type(row.descriptor)?;
            Some(ParameterName { slot: row.slot, name: text(row.name)?, ty, signature })
        };
        code.parameters(Detail::Variables, &self.entries).into_iter().filter_map(parameter).collect()
    }
}

fn parse<'a>(
    file: &ClassFile<'a>,
    attribute: Attribute<'a>,
    wanted: AttributeKinds,
) -> Option<ParsedAttribute> {
    let kind = AttributeKind::named(attribute.name).filter(|&kind| wanted.contains(kind))?;
    Parser { file, cursor: attribute.body, wanted, depth: 0 }
        .content(kind)
        .ok()
        .map(|content| kind.with(content))
}

struct Parser<'f, 'a> {
    file: &'f ClassFile<'a>,
    cursor: Cursor<'a>,
    wanted: AttributeKinds,
    depth: u32,
}

impl Parser<'_, '_> {
    fn content(&mut self, kind: AttributeKind) -> Result<Content> {
        use AttributeKind::*;
        Ok(match kind {
            Deprecated | Synthetic | SourceDebugExtension => Content::Bytes(self.cursor.rest().into()),
            ConstantValue => Content::Constant(self.file.entries.constant(self.cursor.u16()?)?),
            SourceFile => Content::Text(self.text()?),
            Signature => Content::Signature(self.text()?),
            NestHost => Content::Class(self.class()?),
            Exceptions | PermittedSubclasses | NestMembers => Content::Classes(self.table(Self::class)?),
            MethodParameters => Content::Parameters(self.short_table(Self::parameter)?),
            RuntimeVisibleAnnotations | RuntimeInvisibleAnnotations => {
                Content::Annotations(self.table(Self::annotation)?)
            }
            RuntimeVisibleParameterAnnotations | RuntimeInvisibleParameterAnnotations => {
                Content::ParameterAnnotations(self.short_table(|this| this.table(Self::annotation))?)
            }
            RuntimeVisibleTypeAnnotations | RuntimeInvisibleTypeAnnotations => {
                Content::TypeAnnotations(self.table(Self::type_annotation)?)
            }
            AnnotationDefault => Content::Value(self.element_value()?),
            InnerClasses => Content::InnerClasses(self.file.inner_classes()?),
            EnclosingMethod => self.enclosing()?,
            Record => Content::Record(self.table(Self::record_component)?),
        })
    }

    fn parameter(&mut self) -> Result<(Option<Symbol>, Access)> {
        let name = Some(self.cursor.u16()?).filter(|&index| index != 0);
        let name = name.map(|index| self.file.entries.utf8(index)).transpose()?;
        Ok((name.map(Symbol::new), Access::from_bits_retain(self.cursor.u16()?)))
    }

    /// The attribute does not tell whether the method's class is an interface, and the reference says no.
    fn enclosing(&self) -> Result<Content> {
        let Some((class, method)) = self.file.enclosing_method()? else { bail!("only a class is enclosed") };
        let method = method.and_then(|[name, descriptor]| {
            Some(MethodRef::new(class, name, Proto::parse(descriptor.bytes())?, false))
        });
        Ok(Content::Enclosing(class, method))
    }

    fn record_component(&mut self) -> Result<RecordComponent> {
        let (name, ty) = (self.text()?, self.descriptor()?);
        let wanted = self.wanted - AttributeKinds::of(&[AttributeKind::Record]);
        let attributes = self.table(|this| Attribute::read(&mut this.cursor, &this.file.entries))?;
        let attributes = attributes.into_iter().filter_map(|attribute| parse(self.file, attribute, wanted));
        Ok(RecordComponent { name, ty, attributes: attributes.collect() })
    }

    fn type_annotation(&mut self) -> Result<TypeAnnotation> {
        let start = self.cursor.offset;
        IndexFinder::new(&self.file.entries, self.file.major_version)
            .type_annotation_target(&mut self.cursor)?;
        let target = self.file.bytes[start..self.cursor.offset].into();
        Ok(TypeAnnotation { target, annotation: self.annotation()? })
    }

    fn annotation(&mut self) -> Result<Annotation> {
        let ty = self.descriptor()?;
        Ok(Annotation { ty, elements: self.table(|this| Ok((this.text()?, this.element_value()?)))? })
    }

    fn element_value(&mut self) -> Result<ElementValue> {
        self.depth += 1;
        if self.depth > NESTING_LIMIT {
            bail!("nested more than {NESTING_LIMIT} deep");
        }
        let value = match self.cursor.u8()? {
            tag @ (b'B' | b'C' | b'D' | b'F' | b'I' | b'J' | b'S' | b'Z') => {
                ElementValue::Number(tag, self.file.entries.constant(self.cursor.u16()?)?)
            }
            b's' => ElementValue::String(self.text()?),
            b'e' => ElementValue::Enum(self.descriptor()?, self.text()?),
            b'c' => ElementValue::Class(self.descriptor()?),
            b'@' => ElementValue::Annotation(self.annotation()?),
            b'[' => ElementValue::Array(self.table(Self::element_value)?),
            tag => bail!("unknown annotation value tag {tag}"),
        };
        self.depth -= 1;
        Ok(value)
    }

    fn table<T>(&mut self, mut row: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        (0..self.cursor.u16()?).map(|_| row(self)).collect()
    }

    fn short_table<T>(&mut self, mut row: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        (0..self.cursor.u8()?).map(|_| row(self)).collect()
    }

    fn text(&mut self) -> Result<Symbol> {
        self.file.entries.utf8(self.cursor.u16()?).map(Symbol::new)
    }

    fn class(&mut self) -> Result<Type> {
        self.file.entries.class(self.cursor.u16()?)
    }

    fn descriptor(&mut self) -> Result<Type> {
        let text = self.file.entries.utf8(self.cursor.u16()?)?;
        Type::parse(text).ok_or_else(|| malformed("descriptor", text))
    }
}
