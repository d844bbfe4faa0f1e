//! What lowering one class must know of another, beyond its `ClassInfo`.

use cortado_classfile::{AttributeKind, ClassFile, Content, Definition, MemberUse};
use cortado_ir::{Invoke, Op};
use cortado_model::{Access, Classes, MethodRef, Referent, Result, Type};

#[derive(Clone, Debug, Default)]
pub struct Outline {
    pub methods: Vec<(MethodRef, Access)>,
    pub nest_host: Option<Type>,
    pub nest_members: Vec<Type>,
    /// For a class in a nest: at least its uses of its nestmates' private members.
    pub(crate) uses: Vec<MemberUse>,
    /// For an interface: the methods of other interfaces that it calls as `Other.super.method()`.
    pub(crate) super_calls: Vec<MethodRef>,
}

impl Outline {
    pub fn read(file: &ClassFile, classes: &dyn Classes) -> Result<Self> {
        let mut outline = Self {
            methods: file.method_outlines()?.iter().map(|method| (method.method, method.access)).collect(),
            nest_host: file.nest_host()?,
            nest_members: file.class_list(None, "NestMembers")?.unwrap_or_default(),
            ..Self::default()
        };
        if file.access.contains(Access::INTERFACE) {
            outline.super_calls = file.interface_super_calls(classes)?;
        }
        if outline.is_in_nest() {
            outline.uses = file.possible_nest_uses(classes)?;
        }
        Ok(outline)
    }

    /// It needs the attributes `NestHost` and `NestMembers`, and the bodies only if it has one of them or is an
    /// interface.
    pub fn of(class: &Definition) -> Self {
        let methods = class.methods.iter().map(|method| (method.reference, method.access)).collect();
        let mut outline = Self { methods, ..Self::default() };
        for attribute in &class.attributes {
            match (attribute.kind, &attribute.content) {
                (AttributeKind::NestHost, Content::Class(host)) => outline.nest_host = Some(*host),
                (AttributeKind::NestMembers, Content::Classes(all)) => outline.nest_members.clone_from(all),
                _ => {}
            }
        }
        let bodies = class.methods.iter().filter_map(|method| method.body.as_deref());
        let ops = || bodies.clone().flat_map(|body| body.instructions().map(|value| body[value].op));
        if outline.is_in_nest() {
            outline.uses.extend(ops().filter_map(member_use));
        }
        if class.access.contains(Access::INTERFACE) {
            outline.super_calls.extend(ops().filter_map(|op| match op {
                Op::Invoke(Invoke::Special, _, it) if it.owner_is_interface && it.owner != class.ty => {
                    Some(it)
                }
                _ => None,
            }));
        }
        outline
    }

    pub(crate) fn is_in_nest(&self) -> bool {
        self.nest_host.is_some() || !self.nest_members.is_empty()
    }

    /// The method with the name and descriptor of `like`.
    pub(crate) fn declared(&self, like: MethodRef) -> Option<(MethodRef, Access)> {
        self.methods.iter().copied().find(|&(method, _)| has_same_signature(method, like))
    }

    /// Its default methods, if it is an interface.
    pub(crate) fn defaults(&self) -> impl Iterator<Item = MethodRef> {
        let others = Access::ABSTRACT | Access::STATIC | Access::PRIVATE;
        self.methods.iter().filter(move |(_, access)| !access.intersects(others)).map(|&(method, _)| method)
    }

    pub(crate) fn has_initializer(&self) -> bool {
        self.methods.iter().any(|(method, _)| method.is_class_initializer())
    }

    /// For an interface: whether code of its runs when a class that implements it is initialized (JVMS 5.5).
    pub(crate) fn is_initialized_by_implementers(&self) -> bool {
        self.methods.iter().any(|(_, access)| !access.intersects(Access::ABSTRACT | Access::STATIC))
            && self.has_initializer()
    }
}

#[inline]
pub(crate) fn has_same_signature(a: MethodRef, b: MethodRef) -> bool {
    a.name == b.name && a.proto == b.proto
}

#[inline]
pub(crate) fn member_use(op: Op) -> Option<MemberUse> {
    match op {
        Op::GetField(field) | Op::GetStatic(field) => Some(MemberUse::Read(field)),
        Op::PutField(field) | Op::PutStatic(field) => Some(MemberUse::Write(field)),
        Op::Invoke(_, _, method) => Some(MemberUse::Call(method)),
        Op::MethodHandleConstant(handle) => Some(match handle.referent {
            Referent::Field(field) if handle.reference_kind <= 2 => MemberUse::Read(field),
            Referent::Field(field) => MemberUse::Write(field),
            Referent::Method(method) => MemberUse::Call(method),
        }),
        _ => None,
    }
}

pub(crate) fn is_in_nest(file: &ClassFile) -> bool {
    matches!(file.nest_host(), Ok(Some(_))) || matches!(file.class_list(None, "NestMembers"), Ok(Some(_)))
}
