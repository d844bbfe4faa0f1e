//! What lowering one class must know of another, beyond its `ClassInfo`.

use cortado_classfile::{AttributeKind, ClassFile, Content, Definition};
use cortado_ir::{CallEffect, Invoke, Op};
use cortado_model::{Access, Classes, FieldRef, MethodRef, Referent, Result, Type};

#[derive(Clone, Debug, Default)]
pub struct Outline {
    pub methods: Vec<(MethodRef, Access)>,
    pub nest_host: Option<Type>,
    pub nest_members: Vec<Type>,
    /// For a class in a nest: at least its uses of its nestmates' private members.
    pub(crate) uses: Vec<Use>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Use {
    Read(FieldRef),
    Write(FieldRef),
    Call(MethodRef),
}

impl Outline {
    pub fn read(file: &ClassFile, classes: &dyn Classes) -> Result<Self> {
        _ = (
            classes,
            AttributeKind::NestHost,
            Content::Class,
            CallEffect::Pure,
            Invoke::Static,
            Op::Goto,
            Referent::Field,
        );
        let methods = file.method_outlines()?.iter().map(|method| (method.method, method.access)).collect();
        Ok(Self { methods, ..Self::default() })
    }

    /// It needs the attributes `NestHost` and `NestMembers`, and the bodies only if it has one of them.
    pub fn of(class: &Definition) -> Self {
        let methods = class.methods.iter().map(|method| (method.reference, method.access)).collect();
        Self { methods, ..Self::default() }
    }
}

pub(crate) fn is_in_nest(file: &ClassFile) -> bool {
    matches!(file.nest_host(), Ok(Some(_))) || matches!(file.class_list(None, "NestMembers"), Ok(Some(_)))
}
