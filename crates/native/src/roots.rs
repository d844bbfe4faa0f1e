//! What an executable needs besides the program's `main`. Some of it depends on what the analysis finds:
//! a field of `Class` is filled, and what it names is reached, only if some code reads it.

use cortado_abi::{KnownClass, KnownMethod};
use cortado_model::{Access, MethodRef, Proto, Result, Type, bail};
use cortado_program::{Analysis, Class};

use crate::support::{HELPERS, Helper, class_named, support_method};

pub(crate) const IMAGE_CLASS: &str = "jdk/internal/cortado/Image";
/// The superclass of the classes that implement annotations.
const ANNOTATION_BASE: &str = "sun/reflect/annotation/AnnotationInstance";

pub(crate) fn entry_points() -> impl Iterator<Item = MethodRef> {
    KnownMethod::ALL.iter().map(|(name, descriptor)| support_method(name, descriptor))
}

pub(crate) fn enum_values(class: &Class) -> Option<MethodRef> {
    let ty = Some(class.info.ty).filter(|_| class.info.access.contains(Access::ENUM))?;
    let proto = Proto::parse(&[b"()", ty.array_of()?.name()].concat())?;
    class.method("values".into(), proto).filter(|method| method.is_static()).map(|method| method.reference)
}

/// The classes that a field of `Class` names, for those fields that can name a class that is not reached.
pub(crate) fn related_classes(class: &Class, field: &str) -> Option<Vec<Type>> {
    let (file, ty) = (class.file.as_ref(), class.info.ty);
    let nested = || file.and_then(|file| file.inner_classes().ok()).unwrap_or_default().into_iter();
    let declaring = || nested().find(|row| row.inner == ty)?.outer;
    match field {
        "declaringClass" => Some(vec![declaring()?]),
        "enclosingClass" => {
            Some(vec![file?.enclosing_method().ok()?.map(|(class, _)| class).or_else(declaring)?])
        }
        "nestHost" => Some(vec![class.host.or_else(|| file?.nest_host().ok()?)?]),
        "memberClasses" => Some(nested().filter(|row| row.outer == Some(ty)).map(|row| row.inner).collect()),
        _ => file?.class_list(None, "PermittedSubclasses").ok()?,
    }
}

pub(crate) const RELATIONS: [&str; 5] =
    ["declaringClass", "enclosingClass", "nestHost", "memberClasses", "permittedSubclasses"];

pub(crate) fn analyze(analysis: &mut Analysis, main_class: Type, main: MethodRef) -> Result<()> {
    let universe = analysis.world.universe;
    for name in KnownClass::ALL.iter().copied().chain(["java/lang/Object", "java/lang/Class", IMAGE_CLASS]) {
        analysis.instantiate(class_named(name));
    }
    [Type::cloneable(), Type::serializable()].into_iter().for_each(|ty| analysis.reach(ty));
    let helpers = HELPERS.iter().copied().filter(|&helper| helper != Helper::RegisterFinalizer.method());
    for method in entry_points().chain(helpers) {
        if universe.method(method).is_none() {
            bail!("the runtime's method {method} is missing; `cortado native` needs the classes of JDK 17");
        }
        analysis.call(method);
    }
    analysis.initialize(main_class);
    analysis.call(main);
    loop {
        analysis.run()?;
        let size = (analysis.world.classes.len(), analysis.world.methods.len());
        add_conditional_roots(analysis);
        if size == (analysis.world.classes.len(), analysis.world.methods.len()) {
            return Ok(());
        }
    }
}

fn add_conditional_roots(analysis: &mut Analysis) {
    let universe = analysis.world.universe;
    let is_read = |field: &&str| analysis.world.is_read(Type::class(), (*field).into());
    let (relations, lists_enums): (Vec<&str>, bool) =
        (RELATIONS.into_iter().filter(is_read).collect(), is_read(&"enumValues"));
    let annotation_base = is_read(&"annotations").then(|| class_named(ANNOTATION_BASE));
    for index in 0..analysis.world.classes.len() {
        let class = universe.get(analysis.world.classes[index]).expect("it was reached");
        annotation_base.into_iter().for_each(|base| analysis.allow_reading_annotations(class, base));
        if analysis.world.is_instantiated(class.info.ty) && universe.is_finalizable(class.info.ty) {
            analysis.call(Helper::RegisterFinalizer.method());
        }
        enum_values(class).filter(|_| lists_enums).into_iter().for_each(|values| analysis.call(values));
        relations
            .iter()
            .filter_map(|field| related_classes(class, field))
            .flatten()
            .for_each(|ty| analysis.reach(ty));
    }
}
