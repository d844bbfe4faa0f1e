//! Questions about the class hierarchy. Classes may be missing, or form cycles in corrupt input, so every
//! walk is bounded and every answer may be "unknown". Nothing here guesses.

use hashbrown::HashSet;

use crate::{Access, ClassInfo, Declaration, Diagnostic, Kind, Origin, Shape, Symbol, Type};

/// The most levels that a hierarchy may have, with the class itself and `Object`. Answers are exact up to here.
pub const HIERARCHY_LIMIT: usize = 1000;
/// Most walks are shorter than this, and need no memory.
const UNRECORDED_VISITS: usize = 32;

/// For a class past [`HIERARCHY_LIMIT`].
pub fn too_deep() -> Diagnostic {
    Diagnostic::new(format_args!("its hierarchy is more than {HIERARCHY_LIMIT} levels deep"))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    Yes,
    No,
    Unknown,
}

impl From<bool> for Answer {
    fn from(yes: bool) -> Self {
        if yes { Self::Yes } else { Self::No }
    }
}

/// The classes of the program and its libraries. Implementers supply only [`Classes::class`].
pub trait Classes {
    /// `None` for a missing class, and for arrays and primitives.
    fn class(&self, ty: Type) -> Option<&ClassInfo>;

    /// Whether every instance of `sub` passes `instanceof sup` (JVMS 6.5, `checkcast`).
    fn is_subtype(&self, sub: Type, sup: Type) -> Answer {
        match (sub.shape, sup.shape) {
            _ if sub == sup => Answer::Yes,
            (Shape::Primitive(_), _) | (_, Shape::Primitive(_)) => Answer::No,
            _ if sup == Type::object() => Answer::Yes,
            (Shape::Array(sub), Shape::Array(sup)) => self.is_subtype(sub, sup),
            (Shape::Array(_), Shape::Class) => {
                (sup == Type::cloneable() || sup == Type::serializable()).into()
            }
            (Shape::Class, Shape::Array(_)) => Answer::No,
            (Shape::Class, Shape::Class) => {
                let through_interfaces = self.class(sup).is_none_or(ClassInfo::is_interface);
                Walk::new(self).inherits(sub, sup, through_interfaces)
            }
        }
    }

    /// All that any of the interfaces extends, directly or not. Their methods hide those of these (JVMS 5.4.3.3).
    fn extended_by(&self, interfaces: &[Type]) -> HashSet<Type> {
        let (mut found, mut pending) = (HashSet::new(), interfaces.to_vec());
        while let Some(ty) = pending.pop() {
            let parents = self.class(ty).into_iter().flat_map(|class| &class.interfaces);
            pending.extend(parents.filter(|&&parent| found.insert(parent)));
        }
        found
    }

    /// Whether loading `ty` is sure to succeed at run time: it and all its supertypes belong to the
    /// program or to what every platform has.
    fn is_loadable(&self, ty: Type) -> bool {
        let base = ty.base();
        base.shape != Shape::Class || Walk::new(self).is_complete(base)
    }

    /// Whether resolving `ty` from code in `from` is sure to succeed (JVMS 5.4.3.1).
    fn is_resolvable(&self, ty: Type, from: Type) -> bool {
        let base = ty.base();
        let is_accessible = |class: &ClassInfo| {
            class.access.contains(Access::PUBLIC)
                || class.origin == Origin::Program && base.package() == from.package()
        };
        base == from
            || base.shape != Shape::Class
            || self.class(base).is_some_and(is_accessible) && self.is_loadable(base)
    }

    /// Whether a value that the verifier knows as `actual` may stand wherever one known as `declared`
    /// did. The verifier loads classes to compare them, so it is not enough to be a subtype.
    fn may_stand_for(&self, actual: Type, declared: Type) -> bool {
        actual == declared
            || self.is_subtype(actual, declared) == Answer::Yes
                && (declared == Type::object() || self.is_loadable(actual))
    }

    /// Field look-up (JVMS 5.4.3.2). `None` when it fails or meets a missing class first.
    fn resolve_field(&self, owner: Type, name: Symbol, ty: Type) -> Option<Declaration> {
        Walk::new(self).find_field(owner, name, ty).flatten()
    }

    /// The merge of two reference types as the verifier sees it, to which an interface is `Object`
    /// (JVMS 4.10.2.2). `None` when that depends on a missing class.
    fn join(&self, a: Type, b: Type) -> Option<Type> {
        let object = Type::object();
        match (a.shape, b.shape) {
            _ if a == b => Some(a),
            (Shape::Array(a), Shape::Array(b)) if a.kind == Kind::Reference && b.kind == Kind::Reference => {
                self.join(a, b)?.array_of()
            }
            (Shape::Class, Shape::Class) if a != object && b != object => {
                let chain = |start: Type| {
                    let parent = |ty: &Type| self.class(*ty)?.superclass;
                    std::iter::successors(Some(start), parent).take(HIERARCHY_LIMIT)
                };
                let above_a: Vec<Type> = chain(a).collect();
                chain(b).find(|ty| above_a.contains(ty))
            }
            _ => Some(object),
        }
    }
}

/// Whether a class of the platform is in the API of `java.base`. A runtime may lack any other module, and
/// internal packages are closed to programs.
fn is_always_present(ty: Type) -> bool {
    const BASE: [&str; 9] = ["io", "lang", "math", "net", "nio", "security", "text", "time", "util"];
    const OTHER_MODULES: [&str; 5] =
        ["lang/instrument", "lang/management", "net/http", "util/logging", "util/prefs"];
    let is_in = |package: &&str| {
        let rest = ty.name().strip_prefix(b"java/").and_then(|name| name.strip_prefix(package.as_bytes()));
        rest.is_some_and(|rest| rest.starts_with(b"/"))
    };
    BASE.iter().any(is_in) && !OTHER_MODULES.iter().any(is_in)
}

/// One search upwards. Interfaces may reach an ancestor by exponentially many paths, of which it takes few.
struct Walk<'c, C: ?Sized> {
    classes: &'c C,
    depth: usize,
    visits: usize,
    /// Searched to the top, so the result already has what they add to it.
    finished: Option<HashSet<Type>>,
}

impl<'c, C: Classes + ?Sized> Walk<'c, C> {
    fn new(classes: &'c C) -> Self {
        Self { classes, depth: 0, visits: 0, finished: None }
    }

    /// Returns `neutral` for a class that is finished, and `None` for one that is missing or too far up.
    #[inline]
    fn visit<T>(
        &mut self,
        ty: Type,
        neutral: T,
        search: impl FnOnce(&mut Self, &'c ClassInfo) -> T,
    ) -> Option<T> {
        if self.finished.as_ref().is_some_and(|finished| finished.contains(&ty)) {
            return Some(neutral);
        }
        let class = self.classes.class(ty).filter(|_| self.depth < HIERARCHY_LIMIT)?;
        (self.depth, self.visits) = (self.depth + 1, self.visits + 1);
        let result = search(self, class);
        self.depth -= 1;
        if self.visits > UNRECORDED_VISITS && class.is_interface() || self.visits > HIERARCHY_LIMIT {
            self.finished.get_or_insert_default().insert(ty);
        }
        Some(result)
    }

    fn inherits(&mut self, sub: Type, sup: Type, through_interfaces: bool) -> Answer {
        if sub == sup {
            return Answer::Yes;
        }
        let search = |walk: &mut Self, class: &ClassInfo| {
            let mut answer = Answer::No;
            for parent in class.supertypes().skip(if through_interfaces { 0 } else { class.interfaces.len() })
            {
                match walk.inherits(parent, sup, through_interfaces) {
                    Answer::Yes => return Answer::Yes,
                    Answer::Unknown => answer = Answer::Unknown,
                    Answer::No => {}
                }
            }
            answer
        };
        self.visit(sub, Answer::No, search).unwrap_or(Answer::Unknown)
    }

    fn is_complete(&mut self, ty: Type) -> bool {
        let search = |walk: &mut Self, class: &ClassInfo| match class.origin {
            Origin::ClassPath => false,
            Origin::Library => is_always_present(ty),
            Origin::Program => class.supertypes().all(|parent| walk.is_complete(parent)),
        };
        self.visit(ty, true, search).unwrap_or(false)
    }

    /// The outer `None` is "unknown", the inner one "not declared here or above".
    fn find_field(&mut self, holder: Type, name: Symbol, ty: Type) -> Option<Option<Declaration>> {
        self.visit(holder, Some(None), |walk, class| {
            if let Some(field) = class.fields.iter().find(|field| field.name == name && field.ty == ty) {
                return Some(Some(Declaration { holder, access: field.access }));
            }
            let mut above = class.supertypes().map(|parent| walk.find_field(parent, name, ty));
            above.find(|found| !matches!(found, Some(None))).unwrap_or(Some(None))
        })?
    }
}

/// A handful of classes, as tests and examples declare them.
impl Classes for Vec<ClassInfo> {
    fn class(&self, ty: Type) -> Option<&ClassInfo> {
        self.iter().find(|class| class.ty == ty)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ty(name: &str) -> Type {
        Type::named(name.as_bytes()).unwrap()
    }

    fn classes(edges: &[(&str, &str)]) -> Vec<ClassInfo> {
        let class = |name, superclass| ClassInfo {
            ty: name,
            access: Access::PUBLIC,
            superclass,
            interfaces: [].into(),
            fields: [].into(),
            has_strict_finals: true,
            origin: Origin::Program,
        };
        let declared = edges.iter().map(|(name, parent)| class(ty(name), Some(ty(parent))));
        declared.chain([class(Type::object(), None)]).collect()
    }

    #[test]
    fn a_missing_superclass_makes_answers_unknown() {
        let classes = classes(&[("A", "java/lang/Object"), ("B", "A"), ("C", "A"), ("D", "Gone")]);
        assert_eq!(classes.is_subtype(ty("[LB;"), ty("[LA;")), Answer::Yes);
        assert_eq!(classes.is_subtype(ty("B"), ty("C")), Answer::No);
        assert_eq!(classes.is_subtype(ty("D"), ty("A")), Answer::Unknown);
        assert_eq!(classes.join(ty("[LB;"), ty("[LC;")), Some(ty("[LA;")));
        assert_eq!(classes.join(ty("[I"), ty("[J")), Some(Type::object()));
        assert_eq!(classes.join(ty("B"), ty("D")), None);
        assert!(classes.is_loadable(ty("B")) && !classes.is_loadable(ty("D")));
    }

    #[test]
    fn only_the_base_module_is_sure_to_load() {
        let parents =
            ["java/util/Date", "java/util/logging/Level", "java/sql/Time", "com/sun/tools/javac/Main"];
        let mut classes =
            classes(&[("A", parents[0]), ("B", parents[1]), ("C", parents[2]), ("D", parents[3])]);
        classes.extend(parents.map(|name| ClassInfo {
            ty: ty(name),
            origin: Origin::Library,
            ..classes[4].clone()
        }));
        assert_eq!(
            ["A", "B", "C", "D"].map(|name| classes.is_loadable(ty(name))),
            [true, false, false, false]
        );
    }

    #[test]
    fn answers_are_exact_however_many_paths_lead_up() {
        let mut classes = classes(&[("A", "java/lang/Object"), ("Last", "java/lang/Object")]);
        classes[1].access |= Access::INTERFACE;
        classes[1].fields =
            [crate::FieldInfo { name: "f".into(), ty: ty("A"), access: Access::STATIC }].into();
        let mut above = Vec::new();
        for level in 0..100 {
            let pair = ["L", "R"].map(|side| ty(&format!("{side}{level}")));
            let like = ClassInfo { interfaces: above.into(), fields: [].into(), ..classes[1].clone() };
            classes.extend(pair.map(|ty| ClassInfo { ty, ..like.clone() }));
            above = pair.to_vec();
        }
        classes[0].interfaces = [above[0], above[1], ty("Last")].into();
        assert_eq!(classes.is_subtype(ty("A"), ty("Last")), Answer::Yes);
        assert_eq!(classes.is_subtype(above[0], ty("Last")), Answer::No);
        assert_eq!(classes.resolve_field(ty("A"), "f".into(), ty("A")).map(|it| it.holder), Some(ty("Last")));
        assert_eq!(classes.extended_by(&above).len(), 198);
        assert!(classes.is_loadable(ty("A")));
    }

    #[test]
    fn a_cycle_ends() {
        let classes = classes(&[("A", "B"), ("B", "A"), ("C", "java/lang/Object")]);
        assert_eq!(classes.is_subtype(ty("A"), ty("C")), Answer::Unknown);
        assert_eq!(classes.resolve_field(ty("A"), "f".into(), ty("C")), None);
        assert!(!classes.is_loadable(ty("A")));
    }
}
