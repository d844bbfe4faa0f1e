//! The synthetic classes in D8's intermediate output. It gives each class that needs a backport a copy of its
//! own, marks the copies with an annotation, and leaves it to the merge to keep one.

use cortado_dexfile::{AnnotationItem, Class, Code, Method, Reference, Visibility};
use cortado_model::{Access, MethodRef, Type};
use hashbrown::{HashMap, HashSet};
use rayon::prelude::*;

/// It may be followed by a version.
const MARK: &[u8] = b"com/android/tools/r8/annotations/SynthesizedClass";

fn is_mark(item: &AnnotationItem) -> bool {
    item.visibility == Visibility::Build && item.annotation.ty.name().starts_with(MARK)
}

pub(super) fn is_marked(class: &Class) -> bool {
    class.annotations.iter().any(is_mark)
}

/// Keeps the first of each set of equal ones.
pub(super) fn finish(classes: &mut Vec<Class>) {
    if !classes.iter().any(is_marked) {
        return;
    }
    let ordinary: HashSet<Type> =
        classes.iter().filter(|class| !is_marked(class)).map(|class| class.ty).collect();
    // One backport may call another, so callers become equal only once their callees are one.
    loop {
        let replacements = copies(classes, &ordinary);
        if replacements.is_empty() {
            break;
        }
        classes.retain(|class| !replacements.contains_key(&class.ty));
        let methods = classes.par_iter_mut().flat_map_iter(|class| &mut class.methods);
        methods.filter_map(|method| method.code.as_mut()).for_each(|code| {
            for (_, reference) in &mut code.references {
                if let Reference::Method(method) = reference
                    && let Some(&kept) = replacements.get(&method.owner)
                {
                    *method = kept;
                }
            }
        });
    }
}

/// For each class that is a copy of an earlier one, the method of that one.
fn copies(classes: &[Class], ordinary: &HashSet<Type>) -> HashMap<Type, MethodRef> {
    let (mut first, mut copies) = (HashMap::new(), HashMap::new());
    for (method, code) in classes.iter().filter_map(|class| movable_method(class, ordinary)) {
        let tries: Vec<_> = code.tries.iter().map(|it| (it.start, it.end, it.handler)).collect();
        let key = (method.reference.proto, method.flags, code.registers, &code.units, &code.references);
        let kept = *first.entry((key, tries, &code.handlers)).or_insert(method.reference);
        if kept != method.reference {
            copies.insert(method.reference.owner, kept);
        }
    }
    copies
}

/// The one static method of a class that has nothing else, if it would do the same in any package.
fn movable_method<'c>(class: &'c Class, ordinary: &HashSet<Type>) -> Option<(&'c Method, &'c Code)> {
    let [method] = &class.methods[..] else { return None };
    let code = method.code.as_ref().filter(|code| code.call_sites.is_empty())?;
    let is_plain = is_marked(class)
        && class.flags.access().contains(Access::PUBLIC)
        && method.flags.access().contains(Access::PUBLIC | Access::STATIC)
        && class.superclass == Some(Type::object())
        && class.interfaces.is_empty()
        && class.fields.is_empty()
        // A companion is found by its name, also by code that is compiled later.
        && !class.ty.name().ends_with(b"$-CC");
    let is_free = |(_, reference): &(u32, Reference)| match *reference {
        Reference::String(_) => true,
        Reference::Type(ty) => !ordinary.contains(&ty.base()),
        Reference::Field(field) => !ordinary.contains(&field.owner),
        Reference::Method(method) => !ordinary.contains(&method.owner),
        Reference::Proto(_) | Reference::MethodHandle(_) | Reference::CallSite(_) => false,
    };
    (is_plain && code.references.iter().all(is_free)).then_some((method, code))
}
