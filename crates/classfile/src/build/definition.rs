//! Writes a [`Definition`] as a class file, under the names that it has.

use cortado_ir::{Body, Bootstrap, Loadable, Op, Position};
use cortado_model::{
    Access, CallSite, Classes, Diagnostic, DynamicConstant, FieldRef, MethodRef, Result, Symbol, Type,
};
use hashbrown::HashMap;

use super::{ClassBuilder, ClassHeader, Naming, NewCode};
use crate::{AttributeKind, ClassFile, Content, Definition, ParameterName, Writer};

/// Makes `invokespecial` search from the superclass, as every JVM since 8 does anyway.
const SUPER: Access = Access::from_bits_retain(0x0020);

/// How each call site and dynamic constant of a class is linked.
#[derive(Default)]
pub struct Bootstraps {
    pub call_sites: HashMap<CallSite, Bootstrap>,
    pub constants: HashMap<DynamicConstant, (Symbol, Bootstrap)>,
}

impl Bootstraps {
    /// Those that the code of `class` still uses, all of which was read from `file`.
    pub fn used_by(class: &Definition, file: &ClassFile, classes: &dyn Classes) -> Result<Self> {
        let (mut found, mut pending) = (Self::default(), Vec::new());
        for body in class.methods.iter().filter_map(|method| method.body.as_deref()) {
            for value in body.instructions() {
                match body[value].op {
                    Op::DynamicConstant(constant) => pending.push(Loadable::Dynamic(constant)),
                    Op::InvokeDynamic(site) => {
                        let bootstrap = file.bootstrap(site.bootstrap, classes)?;
                        pending.extend(&bootstrap.arguments);
                        found.call_sites.insert(site, bootstrap);
                    }
                    _ => {}
                }
            }
        }
        while let Some(argument) = pending.pop() {
            if let Loadable::Dynamic(constant) = argument
                && !found.constants.contains_key(&constant)
            {
                let linked = file.dynamic_constant(constant.entry, classes)?;
                pending.extend(&linked.1.arguments);
                found.constants.insert(constant, linked);
            }
        }
        Ok(found)
    }
}

impl Naming for Bootstraps {
    fn class(&self, ty: Type) -> Type {
        ty
    }

    fn field(&self, field: FieldRef) -> Symbol {
        field.name
    }

    fn method(&self, method: MethodRef) -> Symbol {
        method.name
    }

    fn call_site(&self, site: CallSite) -> (Symbol, &Bootstrap) {
        (site.name, &self.call_sites[&site])
    }

    fn dynamic_constant(&self, constant: DynamicConstant) -> (Symbol, &Bootstrap) {
        let (name, bootstrap) = &self.constants[&constant];
        (*name, bootstrap)
    }
}

/// What a class file needs besides the [`Definition`].
#[derive(Clone, Copy)]
pub struct Encoding<'e> {
    /// At 50, frames are left out where they depend on a missing class. From 51 on, that is an error.
    pub major_version: u16,
    pub classes: &'e dyn Classes,
    pub bootstraps: &'e Bootstraps,
    /// By method, as far as any has them. The variables of a debug body take their place.
    pub parameters: &'e [Vec<ParameterName>],
}

impl Definition {
    /// The bodies are used up. An error names the member.
    pub fn write(&mut self, encoding: &Encoding, writer: &mut Writer) -> Result<Vec<u8>> {
        let header = ClassHeader {
            major_version: encoding.major_version,
            minor_version: 0,
            had_frames: true,
            access: if self.access.contains(Access::INTERFACE) { self.access } else { self.access | SUPER },
            ty: self.ty,
            superclass: self.superclass,
            interfaces: &self.interfaces,
        };
        let bodies = self.methods.iter().filter_map(|method| method.body.as_deref());
        let size = 256 + bodies.clone().map(|body| 64 + 12 * body.value_count()).sum::<usize>();
        let mut builder = ClassBuilder::new(header, encoding.classes, encoding.bootstraps, size)
            .map_err(Diagnostic::new)?;
        builder.shortens_frames = false;
        builder.favour_frequent_constants(bodies).map_err(Diagnostic::new)?;
        for field in &self.fields {
            let constant = field.constant.map(|it| AttributeKind::ConstantValue.with(Content::Constant(it)));
            let attributes: Vec<_> = constant.into_iter().chain(field.attributes.iter().cloned()).collect();
            let reference = FieldRef::new(self.ty, field.info.name, field.info.ty, None);
            let written = builder.field(reference, field.info.access, &attributes);
            written.map_err(|unfit| Diagnostic::new(unfit).within(field.info.name))?;
        }
        let mut lines = |body: &Body, position: Position| body.positions[position].line;
        for (index, method) in self.methods.iter_mut().enumerate() {
            let parameters = encoding.parameters.get(index).map_or(&[][..], Vec::as_slice);
            let (reference, body) = (method.reference, method.body.as_deref_mut());
            let code = body.map(|body| NewCode { body, writer, lines: &mut lines, parameters });
            builder
                .method(reference, method.access, code, &method.attributes)
                .map_err(|unfit| Diagnostic::new(unfit).within_method(reference))?;
        }
        builder.finish(&self.attributes).map_err(Diagnostic::new)
    }
}
