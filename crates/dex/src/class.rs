//! A class and its members: flags as ART's loader wants them, static values, and code.

use cortado_classfile::{
    AttributeKind, Content, Definition, FieldDefinition, MethodDefinition, ParsedAttribute,
};
use cortado_dexfile::{Class, EncodedValue, Field, Flags, Method};
use cortado_ir::Constant;
use cortado_model::{Access, FieldRef, Kind, MethodRef, Result, Type, bail};

use crate::{Compiler, Request, annotations};

/// The flags that DEX defines for each kind of item. The JVM ignores the others, and `ACC_SUPER` is among them.
const CLASS_FLAGS: u32 = 0x7611;
const FIELD_FLAGS: u32 = 0x50df;
const METHOD_FLAGS: u32 = 0x1dff;
/// Visibility, `varargs`, `strictfp` and `synthetic`.
const CONSTRUCTOR_FLAGS: u32 = 0x1887;

impl Compiler {
    /// Converts every attribute that the class has and DEX can hold. The bodies are used up.
    pub fn class(&mut self, class: &mut Definition, request: &mut Request) -> Result<Class> {
        self.legalizer.start_class(class, &request.setting());
        let mut methods = Vec::with_capacity(class.methods.len());
        for method in &mut class.methods {
            let reference = method.reference;
            let name = |error: cortado_model::Diagnostic| error.within_method(reference);
            methods.push(self.method(class.ty, method, request).map_err(name)?);
        }
        // Before version 50, an interface need not say that it is abstract.
        let implied =
            if class.access.contains(Access::INTERFACE) { Access::ABSTRACT } else { Access::empty() };
        let source_file = class.attributes.iter().find_map(|attribute| match attribute.content {
            Content::Text(name) if attribute.kind == AttributeKind::SourceFile => Some(name),
            _ => None,
        });
        Ok(Class {
            ty: class.ty,
            flags: Flags(bits(class.access | implied, &class.attributes) & CLASS_FLAGS),
            superclass: class.superclass,
            interfaces: class.interfaces.clone(),
            source_file,
            annotations: annotations::of_class(class, request.api),
            fields: class.fields.iter().map(|it| field(class.ty, it)).collect(),
            methods,
        })
    }

    fn method(
        &mut self,
        holder: Type,
        method: &mut MethodDefinition,
        request: &mut Request,
    ) -> Result<Method> {
        let flags = method_flags(method);
        if method.body.is_some() == flags.access().intersects(Access::ABSTRACT | Access::NATIVE) {
            bail!("a method has code unless it is abstract or native");
        }
        let reference = match method.reference {
            own if own.owner == holder => own,
            moved => MethodRef::new(holder, moved.name, moved.proto, false),
        };
        Ok(Method {
            reference,
            flags,
            code: method.body.as_mut().map(|body| self.code(body, request)).transpose()?,
            annotations: annotations::of_member(&method.attributes),
            parameter_annotations: annotations::of_parameters(&method.attributes),
        })
    }
}

fn bits(access: Access, attributes: &[ParsedAttribute]) -> u32 {
    let is_synthetic = attributes.iter().any(|attribute| attribute.kind == AttributeKind::Synthetic);
    Flags::from(if is_synthetic { access | Access::SYNTHETIC } else { access }).0
}

fn method_flags(method: &MethodDefinition) -> Flags {
    let flag = |access| Flags::from(access).0;
    let bits = bits(method.access, &method.attributes) & METHOD_FLAGS;
    Flags(match method.access {
        // The JVM ignores the flags of a class initializer, and before version 51 even `static`.
        _ if method.reference.is_class_initializer() => {
            bits & flag(Access::SYNTHETIC | Access::STRICT) | flag(Access::STATIC) | Flags::CONSTRUCTOR
        }
        _ if method.reference.is_constructor() => bits & CONSTRUCTOR_FLAGS | Flags::CONSTRUCTOR,
        access if access.contains(Access::ABSTRACT) => bits & !flag(Access::STRICT | Access::SYNCHRONIZED),
        // The VM locks only around native methods. The others lock in their code.
        access if access.contains(Access::SYNCHRONIZED) && !access.contains(Access::NATIVE) => {
            bits & !flag(Access::SYNCHRONIZED) | Flags::DECLARED_SYNCHRONIZED
        }
        _ => bits,
    })
}

fn field(holder: Type, field: &FieldDefinition) -> Field {
    let info = field.info;
    let value =
        field.constant.filter(|_| info.access.contains(Access::STATIC)).map(|it| encoded(it, info.ty));
    Field {
        reference: FieldRef::new(holder, info.name, info.ty, None),
        flags: Flags(bits(info.access, &field.attributes) & FIELD_FLAGS),
        value: value.filter(|value| *value != EncodedValue::zero(info.ty)),
        annotations: annotations::of_member(&field.attributes),
    }
}

/// ART wants a value of exactly the type, where the JVM has only `int` for the narrow ones.
pub(crate) fn encoded(constant: Constant, ty: Type) -> EncodedValue {
    match constant {
        Constant::Int(number) => EncodedValue::from_bits(ty, number.into()),
        Constant::Long(number) => EncodedValue::from_bits(ty, number),
        Constant::Float(bits) => EncodedValue::from_bits(ty, bits.into()),
        Constant::Double(bits) => EncodedValue::from_bits(ty, bits as i64),
        Constant::String(text) if ty.kind == Kind::Reference => EncodedValue::String(text),
        Constant::String(_) | Constant::Null => EncodedValue::zero(ty),
    }
}

#[cfg(test)]
mod tests {
    use cortado_model::Proto;

    use super::*;

    #[test]
    fn methods_get_the_flags_that_art_demands() {
        let flags = |name: &str, bits| {
            let reference = MethodRef::new(Type::object(), name.into(), Proto::parse(b"()V").unwrap(), false);
            let access = Access::from_bits_retain(bits);
            method_flags(&MethodDefinition { reference, access, body: None, attributes: Vec::new() }).0
        };
        assert_eq!(flags("<clinit>", 0x0021), 0x1_0008);
        assert_eq!(flags("<init>", 0x0082), 0x1_0082);
        assert_eq!(flags("locks", 0x0021), 0x2_0001);
        assert_eq!(flags("native", 0x0121), 0x0121);
        assert_eq!(flags("abstract", 0x0c01), 0x0401);
    }

    #[test]
    fn constants_take_the_type_of_their_field() {
        let of = |descriptor: &[u8], number| encoded(Constant::Int(number), Type::parse(descriptor).unwrap());
        assert_eq!(of(b"Z", 1), EncodedValue::Boolean(true));
        assert_eq!(of(b"C", -1), EncodedValue::Char(0xffff));
        assert_eq!(of(b"B", 200), EncodedValue::Byte(-56));
    }
}
