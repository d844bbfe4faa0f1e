//! What the oldest Android devices of a build may lack. Code that names such a class or member passes verification
//! only at run time, if at all, so it stays in the class that its author put it in.
//!
//! The library tells no levels. So a class counts as written for newer devices, and all that it uses of the
//! library as doubtful, if it asks for the device's level or has an annotation that says so.

use cortado_classfile::{Annotation, AttributeKind, AttributeKinds, Content, ElementValue, MemberIndex};
use cortado_dexfile::Api;
use cortado_ir::{Body, Constant, Op};
use cortado_model::{FieldRef, Shape, Type, TypeTable};
use cortado_program::{Class, Universe};
use hashbrown::HashSet;
use rayon::prelude::*;

use crate::Program;

pub(crate) const VERSION_CLASS: &[u8] = b"android/os/Build$VERSION";

pub(crate) struct Devices {
    api: Api,
    /// The classes that are written for newer devices.
    fenced: HashSet<Type>,
    /// Whether a class or one of its supertypes may be absent.
    is_late: TypeTable<bool>,
}

impl Devices {
    pub fn survey(program: &Program, api: Api) -> Self {
        let uses_android = program.reached.classes.iter().any(|ty| ty.name().starts_with(b"android/"));
        let is_fenced = |ty: &Type| {
            let class = program.class(*ty);
            let mut bodies = class.methods.iter().filter_map(|method| program.bodies.get(method.reference));
            bodies.any(asks_for_level) || is_marked(class, api)
        };
        let classes = if uses_android { &program.classes[..] } else { &[] };
        let fenced: Vec<Type> = classes.par_iter().copied().filter(is_fenced).collect();
        Self { api, fenced: fenced.into_iter().collect(), is_late: TypeTable::default() }
    }

    /// A class that a pass made for `host` has code from there.
    pub fn inherit(&mut self, class: Type, host: Type) {
        if self.fenced.contains(&host) {
            self.fenced.insert(class);
        }
    }

    /// `ty` is no array.
    #[inline]
    pub fn may_lack(&self, universe: &Universe, ty: Type, from: Type) -> bool {
        ty.shape == Shape::Class
            && (self.is_late(universe, ty)
                || !self.fenced.is_empty() && self.fenced.contains(&from) && is_doubtful(universe, ty))
    }

    fn is_late(&self, universe: &Universe, ty: Type) -> bool {
        *self.is_late[ty].get_or_init(|| {
            let ours = universe.supertypes(ty).into_iter().filter(|class| class.is_program());
            let mut parents = ours.flat_map(|class| class.info.supertypes().map(|it| (class.info.ty, it)));
            self.api.lacks_class(ty.name())
                || parents.any(|(child, parent)| {
                    self.api.lacks_class(parent.name())
                        || self.fenced.contains(&child) && parent.name().starts_with(b"android/")
                })
        })
    }

    /// Whether the body must stay a method of its own.
    pub fn forbids_inlining(&self, body: &Body) -> bool {
        let uses_unsafe =
            |op| matches!(op, Op::Invoke(_, _, call) if call.owner.name() == b"sun/misc/Unsafe");
        self.api.has_unsafe_inlining_bug() && body.instructions().any(|value| uses_unsafe(body[value].op))
    }
}

fn is_doubtful(universe: &Universe, ty: Type) -> bool {
    !universe.is_output(ty)
        && !matches!(
            ty.name(),
            b"java/lang/Object" | b"java/lang/String" | b"java/lang/StringBuilder" | VERSION_CLASS
        )
}

fn asks_for_level(body: &Body) -> bool {
    let is_level = |field: FieldRef| field.owner.name() == VERSION_CLASS;
    body.instructions().any(|value| matches!(body[value].op, Op::GetStatic(field) if is_level(field)))
}

/// Whether the class or a method of it has an annotation by which Android's lint allows what `api` lacks.
fn is_marked(class: &Class, api: Api) -> bool {
    let Some(file) = &class.file else { return false };
    let kinds = AttributeKinds::of(&[AttributeKind::RuntimeInvisibleAnnotations]);
    let methods = class.methods.iter().filter_map(|method| method.declared.map(MemberIndex::Method));
    let mut attributes = methods.map(Some).chain([None]).flat_map(|it| file.parsed_attributes(it, kinds));
    attributes.any(|attribute| {
        matches!(&attribute.content, Content::Annotations(all) if all.iter().any(|it| allows_more(it, api)))
    })
}

fn allows_more(annotation: &Annotation, api: Api) -> bool {
    let mut values = annotation.elements.iter().map(|(_, value)| value);
    match annotation.ty.name().rsplit(|&byte| byte == b'/').next().unwrap_or_default() {
        b"RequiresApi" | b"TargetApi" => values
            .any(|it| matches!(it, ElementValue::Number(_, Constant::Int(level)) if i64::from(*level) > api.0.into())),
        b"RequiresExtension" => true,
        b"SuppressLint" => values.any(|value| {
            matches!(value, ElementValue::Array(names) if names.contains(&ElementValue::String("NewApi".into())))
        }),
        _ => false,
    }
}
