//! One class apart from any file format, with its code in SSA: what front ends give and back ends take when
//! they work class by class.

use cortado_ir::{Body, Constant};
use cortado_model::{Access, Classes, FieldInfo, MethodRef, Origin, Result, Type};

use crate::class::ClassFile;
use crate::outline::{CodeShape, MemberIndex, MethodOutline};
use crate::parsed::{AttributeKind, AttributeKinds, ParsedAttribute};
use crate::pool::Pool;
use crate::read::Reader;

#[derive(Clone, Debug)]
pub struct Definition {
    pub ty: Type,
    pub access: Access,
    pub superclass: Option<Type>,
    pub interfaces: Vec<Type>,
    pub fields: Vec<FieldDefinition>,
    pub methods: Vec<MethodDefinition>,
    pub attributes: Vec<ParsedAttribute>,
}

#[derive(Clone, Debug)]
pub struct FieldDefinition {
    pub info: FieldInfo,
    /// What a static field holds before the initializer runs. It is not among the attributes.
    pub constant: Option<Constant>,
    pub attributes: Vec<ParsedAttribute>,
}

#[derive(Clone, Debug)]
pub struct MethodDefinition {
    pub reference: MethodRef,
    pub access: Access,
    pub body: Option<Box<Body>>,
    pub attributes: Vec<ParsedAttribute>,
}

impl From<Box<Body>> for MethodDefinition {
    fn from(body: Box<Body>) -> Self {
        Self { reference: body.method, access: body.access, body: Some(body), attributes: Vec::new() }
    }
}

/// A body keeps the room of the largest method that it has held, so spare ones are sorted by size. For each size,
/// its most values, and how many are kept.
const SPARE: [(usize, usize); 4] = [(32, 512), (256, 256), (2048, 48), (16384, 4)];
const CODE_BYTES_PER_VALUE: usize = 3;

/// Memory that one thread reuses for every class that it reads.
#[derive(Default)]
pub struct DefinitionReader {
    reader: Reader,
    #[expect(clippy::vec_box, reason = "they move in and out of definitions")]
    spare: [Vec<Box<Body>>; SPARE.len()],
}

impl DefinitionReader {
    /// Reads the attributes of the `wanted` kinds. A debug body has its variables and all its lines.
    pub fn read(
        &mut self,
        file: &ClassFile,
        classes: &dyn Classes,
        wanted: AttributeKinds,
        is_debug: bool,
    ) -> Result<Definition> {
        file.validate()?;
        let info = file.info(Origin::Program)?;
        let wanted = wanted - AttributeKinds::of(&[AttributeKind::ConstantValue]);
        let field = |(index, &info): (usize, &FieldInfo)| {
            let is_static = info.access.contains(Access::STATIC);
            let constant = if is_static { file.constant_value(index)? } else { None };
            Ok(FieldDefinition {
                info,
                constant: constant.filter(|value| value.kind() == info.ty.kind),
                attributes: file.parsed_attributes(Some(MemberIndex::Field(index)), wanted),
            })
        };
        let mut pool = Pool::for_reading(file, classes);
        let method = |(index, outline): (usize, MethodOutline)| {
            let MethodOutline { method: reference, access, code, code_length } = outline;
            let mut body = (code != CodeShape::Absent).then(|| self.spare_body(code_length));
            if let Some(body) = &mut body {
                file.read_code(index, &mut pool, is_debug, &mut self.reader, body)
                    .map_err(|error| error.within_method(reference))?;
            }
            let attributes = file.parsed_attributes(Some(MemberIndex::Method(index)), wanted);
            Ok(MethodDefinition { reference, access, body, attributes })
        };
        Ok(Definition {
            ty: info.ty,
            access: info.access,
            superclass: info.superclass,
            interfaces: info.interfaces.to_vec(),
            fields: info.fields.iter().enumerate().map(field).collect::<Result<_>>()?,
            methods: file.method_outlines()?.into_iter().enumerate().map(method).collect::<Result<_>>()?,
            attributes: file.parsed_attributes(None, wanted),
        })
    }

    fn spare_body(&mut self, code_length: u32) -> Box<Body> {
        let values = code_length as usize / CODE_BYTES_PER_VALUE;
        let rank = SPARE.iter().position(|&(most, _)| values <= most);
        rank.and_then(|rank| self.spare[rank].pop()).unwrap_or_default()
    }

    /// Takes back the memory of a class that has been written.
    pub fn recycle(&mut self, class: Definition) {
        for body in class.methods.into_iter().rev().filter_map(|method| method.body) {
            let rank = SPARE.iter().position(|&(values, _)| body.value_count() <= values);
            if let Some(rank) = rank.filter(|&rank| self.spare[rank].len() < SPARE[rank].1) {
                self.spare[rank].push(body);
            }
        }
    }
}
