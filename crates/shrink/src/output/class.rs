//! One class: its header, its members and their code.

use cortado_classfile::{
    AttributeKind, ClassBuilder, ClassHeader, Content, NewCode, ParsedAttribute, Unfit, Writer,
};
use cortado_ir::{Body, Position};
use cortado_model::{Access, Declaration, FieldRef, Type};
use cortado_program::{Class, Item};

use super::owners::Owners;
use super::{Output, origin_file};
use crate::lines::ClassLines;

/// For a class that neither a file nor a host gives one: that of Java 8.
const DEFAULT_VERSION: u16 = 52;
/// Rough sizes in bytes, by which memory is reserved.
const MEMBER_SIZE: usize = 24;
const VALUE_SIZE: usize = 10;

/// Memory that one thread reuses for every class.
#[derive(Default)]
pub(super) struct Scratch {
    writer: Writer,
    owners: Owners,
}

impl Output<'_> {
    /// `bodies` are in the order of the methods.
    pub(super) fn write_class(
        &self,
        ty: Type,
        mut bodies: Vec<Body>,
        lines: &ClassLines,
        Scratch { writer, owners }: &mut Scratch,
    ) -> Result<Vec<u8>, Unfit> {
        let class = self.program.class(ty);
        let adapts_strings = self.strings.are_adapted_in(ty, self.config);
        if adapts_strings {
            bodies.iter_mut().for_each(|body| self.strings.adapt_body(body));
        }
        owners.choose(self, class, &mut bodies);
        let members = class.methods.len() + class.info.fields.len();
        let size_hint =
            (members + 8) * MEMBER_SIZE + bodies.iter().map(Body::value_count).sum::<usize>() * VALUE_SIZE;
        let mut builder = ClassBuilder::new(self.header(class), &self.program.universe, self, size_hint)?;
        builder.favour_frequent_constants(bodies.iter())?;
        self.write_fields(class, adapts_strings, &mut builder)?;
        let mut has_lines = false;
        let lines = &mut |body: &Body, position: Position| {
            let line = lines.line(body, position).filter(|_| self.config.keeps_lines);
            has_lines |= line.is_some();
            line
        };
        let mut bodies = bodies.into_iter().peekable();
        for method in &class.methods {
            let mut body = bodies.next_if(|body| body.method == method.reference);
            let parameters = &self.parameter_names(method);
            let code = body.as_mut().map(|body| NewCode { body, writer, lines, parameters });
            builder.method(method.reference, method.access, code, &self.method_attributes(method))?;
        }
        let (mut attributes, file) =
            (self.class_attributes(class), self.source_file(Item::Class(ty), has_lines));
        attributes.extend(file.map(|name| AttributeKind::SourceFile.with(Content::Text(name))));
        attributes.extend(self.nests.attribute(ty));
        builder.finish(&attributes)
    }

    fn header<'c>(&self, class: &'c Class) -> ClassHeader<'c> {
        let info = &class.info;
        let file = [Some(info.ty), class.host]
            .into_iter()
            .flatten()
            .find_map(|ty| origin_file(self.program, Item::Class(ty)));
        let (major_version, minor_version) =
            file.map_or((DEFAULT_VERSION, 0), |it| (it.major_version, it.minor_version()));
        ClassHeader {
            major_version,
            minor_version,
            had_frames: file.is_none_or(|file| file.has_frames()),
            access: info.access,
            ty: info.ty,
            superclass: info.superclass,
            interfaces: &info.interfaces,
        }
    }

    fn write_fields(
        &self,
        class: &Class,
        adapts_strings: bool,
        builder: &mut ClassBuilder,
    ) -> Result<(), Unfit> {
        for ((id, field), &constant) in class.field_ids().zip(&class.info.fields).zip(&class.constants) {
            let mut attributes: Vec<ParsedAttribute> = self.field_attributes(id, field.access);
            if let Some(constant) = constant.filter(|_| field.access.contains(Access::STATIC)) {
                let constant = if adapts_strings { self.strings.adapt(constant) } else { constant };
                attributes.push(AttributeKind::ConstantValue.with(Content::Constant(constant)));
            }
            let declaration = Declaration { holder: id.holder, access: field.access };
            builder.field(
                FieldRef::new(id.holder, id.name, id.ty, Some(declaration)),
                field.access,
                &attributes,
            )?;
        }
        Ok(())
    }
}
