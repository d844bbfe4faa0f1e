//! What an executable needs besides the program's `main`. Some of it depends on what the analysis finds:
//! a field of `Class` is filled, and what it names is reached, only if some code reads it.

use cortado_abi::{KnownClass, KnownMethod};
use cortado_model::{Access, MethodRef, Proto, Result, Type, bail};
use cortado_program::{Analysis, Class, Item, Pin, Reached, Reason};
use hashbrown::HashSet;

use crate::support::{HELPERS, Helper, support_method};

pub(crate) const IMAGE_CLASS: &str = "jdk/internal/cortado/Image";

/// The methods that call a method without selecting an overrider, for `invokespecial` or `invokeDefault`.
const SPECIAL_CALLERS: [(&str, &str); 3] = [
    ("java/lang/invoke/MethodHandles$Lookup", "findSpecial"),
    ("java/lang/invoke/MethodHandles$Lookup", "unreflectSpecial"),
    ("jdk/internal/cortado/ProxyClass", "callDefault"),
];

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
        "nestMembers" => file?.class_list(None, "NestMembers").ok()?,
        _ => file?.class_list(None, "PermittedSubclasses").ok()?,
    }
}

pub(crate) const RELATIONS: [&str; 6] =
    ["declaringClass", "enclosingClass", "nestHost", "nestMembers", "memberClasses", "permittedSubclasses"];

pub(crate) fn analyze(analysis: &mut Analysis, main_class: Type, main: MethodRef) -> Result<()> {
    let universe = analysis.world.universe;
    for name in KnownClass::ALL.iter().copied().chain(["java/lang/Object", "java/lang/Class", IMAGE_CLASS]) {
        analysis.instantiate(Type::known(name));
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
    // Its caller is not seen, so its arguments may be the name of any class.
    analysis.pin(Item::Method(main), Pin::SHAPE, Reason::Root("the entry point".into()));
    let mut conditional = ConditionalRoots::default();
    loop {
        analysis.run()?;
        let before = analysis.extent();
        conditional.add(analysis);
        if analysis.extent() == before {
            analysis.show_examined_members();
            conditional.add(analysis);
        }
        if analysis.extent() == before {
            return Ok(());
        }
    }
}

fn is_called(analysis: &Analysis, (class, name): (&str, &str)) -> bool {
    let world = &analysis.world;
    let class =
        Some(Type::known(class)).filter(|&ty| world.is_reached(ty)).and_then(|ty| world.universe.get(ty));
    let mut methods = class.into_iter().flat_map(|class| &class.methods).map(|method| method.reference);
    methods.any(|method| method.name.bytes() == name.as_bytes() && world.body(method).is_some())
}

/// What has been done for each class, so that it is done once.
#[derive(Default)]
struct ConditionalRoots {
    done: HashSet<(&'static str, Type)>,
}

impl ConditionalRoots {
    /// Calls `add` with each class that is reached and `is_wanted`, and that has not had this `purpose` yet.
    fn for_each(
        &mut self,
        analysis: &mut Analysis,
        purpose: &'static str,
        is_wanted: fn(&Reached, Type) -> bool,
        add: impl Fn(&mut Analysis, &Class),
    ) {
        let (universe, mut next) = (analysis.world.universe, 0);
        while let Some(&ty) = analysis.world.classes.get(next) {
            next += 1;
            if is_wanted(&analysis.world, ty) && self.done.insert((purpose, ty)) {
                add(analysis, universe.get(ty).expect("it was reached"));
            }
        }
    }

    fn add(&mut self, analysis: &mut Analysis) {
        let universe = analysis.world.universe;
        let is_read = |analysis: &Analysis, field: &str| analysis.world.is_read(Type::class(), field.into());
        self.for_each(analysis, "finalizer", Reached::is_instantiated, |analysis, class| {
            if universe.is_finalizable(class.info.ty) {
                analysis.call(Helper::RegisterFinalizer.method());
            }
        });
        if is_read(analysis, "enumValues") {
            self.for_each(analysis, "enumValues", Reached::is_reached, |analysis, class| {
                enum_values(class).into_iter().for_each(|values| analysis.call(values));
            });
        }
        for field in RELATIONS {
            if is_read(analysis, field) {
                self.for_each(analysis, field, Reached::is_reached, |analysis, class| {
                    related_classes(class, field).into_iter().flatten().for_each(|ty| analysis.reach(ty));
                });
            }
        }
        if is_read(analysis, "genericSignature") {
            let add = |analysis: &mut Analysis, class: &Class| analysis.allow_reading_signature(class);
            self.for_each(analysis, "genericSignature", Reached::is_reached, add);
            let add =
                |analysis: &mut Analysis, class: &Class| analysis.allow_reading_member_signatures(class);
            self.for_each(analysis, "signatures", Reached::has_members, add);
        }
        if is_called(analysis, ("java/lang/Package", "getPackageInfo")) {
            let add = |analysis: &mut Analysis, class: &Class| analysis.allow_reading_package(class);
            self.for_each(analysis, "package", Reached::is_reached, add);
        }
        if is_called(analysis, ("sun/reflect/annotation/AnnotationParser", "annotationForMap")) {
            let add = |analysis: &mut Analysis, class: &Class| analysis.allow_reading_annotations(class);
            self.for_each(analysis, "annotations", Reached::is_reached, add);
            let add =
                |analysis: &mut Analysis, class: &Class| analysis.allow_reading_member_annotations(class);
            self.for_each(analysis, "memberAnnotations", Reached::has_members, add);
        }
        if analysis.world.is_read(Type::known(IMAGE_CLASS), "proxyTemplate".into()) {
            analysis.follow_proxies();
        }
        if SPECIAL_CALLERS.into_iter().any(|caller| is_called(analysis, caller)) {
            analysis.allow_special_calls();
        }
    }
}
