//! Resolution and selection of methods (JVMS 5.4.3.3, 5.4.3.4, 5.4.6), and the order of initialization.

use std::sync::LazyLock;

use cortado_classfile::CodeShape;
use cortado_model::{Access, Answer, Classes, MethodRef, Proto, Shape, Symbol, Type};
use hashbrown::HashSet;

use crate::{Class, Failure, Method, Universe};

/// A walk of fewer levels costs less than remembering it. Few real hierarchies have as many.
pub(crate) const DEEP: usize = 12;

impl Universe<'_> {
    /// The class and its superclasses. An array's are `Object`'s.
    pub fn superclasses(&self, ty: Type) -> impl Iterator<Item = &Class> {
        let start = if ty.shape == Shape::Class { ty } else { Type::object() };
        std::iter::successors(self.get(start), |class| self.get(class.info.superclass?))
    }

    /// The class and all its supertypes, each once, superclasses first.
    pub fn supertypes(&self, ty: Type) -> Vec<&Class> {
        let mut found: Vec<&Class> = self.superclasses(ty).collect();
        let (mut next, mut seen) = (0, HashSet::new());
        while let Some(&class) = found.get(next) {
            let new = class.info.interfaces.iter().filter(|&&interface| seen.insert(interface));
            found.extend(new.filter_map(|&interface| self.get(interface)));
            next += 1;
        }
        found
    }

    /// The methods with this signature in the class and its superclasses, nearest first.
    pub fn declarations(&self, ty: Type, name: Symbol, proto: Proto) -> impl Iterator<Item = &Method> {
        let mut start = Some(ty);
        std::iter::from_fn(move || {
            let (holder, method) = self.nearest(start?, name, proto)?;
            start = holder.info.superclass;
            Some(method)
        })
    }

    fn nearest(&self, ty: Type, name: Symbol, proto: Proto) -> Option<(&Class, &Method)> {
        for class in self.superclasses(ty) {
            if let Some(method) = class.method(name, proto) {
                return Some((class, method));
            }
            if self.levels(class.info.ty).is_multiple_of(DEEP) {
                let holder = self.get(self.shortcut(class.info.superclass?, name, proto)?)?;
                return Some((holder, holder.method(name, proto)?));
            }
        }
        None
    }

    /// Where [`Self::nearest`] ends. It is remembered, since all the classes below would walk the same way.
    #[cold]
    fn shortcut(&self, ty: Type, name: Symbol, proto: Proto) -> Option<Type> {
        let known = || self.shortcuts.lock().expect("nothing panics under this lock");
        if let Some(&holder) = known().get(&(ty, name, proto)) {
            return holder;
        }
        let holder = self.nearest(ty, name, proto).map(|(holder, _)| holder.info.ty);
        known().insert((ty, name, proto), holder);
        holder
    }

    pub fn resolve(&self, reference: MethodRef) -> Result<&Method, Failure> {
        let (name, proto) = (reference.name, reference.proto);
        let owner = self.superclasses(reference.owner).next().ok_or(Failure::NoClass)?;
        if let Some(method) = owner.method(name, proto) {
            return Ok(method);
        }
        let is_visible = |method: &&Method| {
            !reference.is_constructor()
                && (!owner.info.is_interface()
                    || method.access.contains(Access::PUBLIC) && !method.is_static())
        };
        let inherited = self.declarations(reference.owner, name, proto).next();
        inherited.filter(is_visible).map(Ok).unwrap_or_else(|| {
            let candidates = self.most_specific(reference.owner, name, proto);
            let concrete = candidates.iter().find(|method| !method.is_abstract());
            concrete.or(candidates.first()).copied().ok_or(Failure::NoMethod)
        })
    }

    /// What a virtual call of `resolved` runs for an instance of `receiver`.
    pub fn select(&self, receiver: Type, resolved: &Method) -> Result<&Method, Failure> {
        let (name, proto) = (resolved.reference.name, resolved.reference.proto);
        let mut declared = self.declarations(receiver, name, proto).filter(|method| !method.is_direct());
        let found = if resolved.is_package_private() {
            last_overrider(declared.collect(), resolved)
        } else {
            declared.next()
        };
        let selected = match found {
            Some(method) => method,
            None => {
                let mut candidates = self.most_specific(receiver, name, proto);
                candidates.retain(|method| !method.is_abstract());
                match candidates[..] {
                    [only] => only,
                    [] => return Err(Failure::AbstractMethod),
                    _ => return Err(Failure::IncompatibleChange),
                }
            }
        };
        if selected.is_abstract() { Err(Failure::AbstractMethod) } else { Ok(selected) }
    }

    /// What an `invokespecial` in `from` runs, if it resolves to a method that can be overridden. A call of a
    /// superclass's method starts from the direct superclass (JVMS 6.5).
    pub fn super_target(&self, from: Type, call: MethodRef, resolved: &Method) -> Result<&Method, Failure> {
        let superclass = self.class(from).and_then(|class| class.superclass);
        let start = superclass.filter(|_| {
            self.class(call.owner).is_some_and(|class| !class.is_interface())
                && call.owner != from
                && self.is_subtype(from, call.owner) == Answer::Yes
        });
        self.select(start.unwrap_or(call.owner), resolved)
    }

    /// Whether code in `from` may name the type (JVMS 5.4.4).
    #[inline]
    pub fn is_class_accessible(&self, ty: Type, from: Type) -> bool {
        let base = ty.base();
        base.shape != Shape::Class
            || self.class(base).is_some_and(|class| class.access.contains(Access::PUBLIC))
            || base.package() == from.package()
    }

    /// Whether code in `from` may use a member of `holder` that has these flags (JVMS 5.4.4).
    #[inline]
    pub fn is_member_accessible(&self, holder: Type, access: Access, from: Type) -> bool {
        let nest =
            |ty: Type| self.get(ty).and_then(|class| class.file.as_ref()?.nest_host().ok()?).unwrap_or(ty);
        access.contains(Access::PUBLIC)
            || holder == from
            || if access.contains(Access::PRIVATE) {
                nest(holder) == nest(from)
            } else {
                holder.package() == from.package()
                    || access.contains(Access::PROTECTED) && self.is_subtype(from, holder) == Answer::Yes
            }
    }

    /// The maximally specific superinterface methods.
    fn most_specific(&self, ty: Type, name: Symbol, proto: Proto) -> Vec<&Method> {
        let interfaces = self.supertypes(ty).into_iter().filter(|class| class.info.is_interface());
        let mut all: Vec<&Method> = interfaces
            .filter_map(|class| class.method(name, proto))
            .filter(|method| !method.is_direct())
            .collect();
        if all.len() > 1 {
            let hidden = self.extended_by(&Vec::from_iter(all.iter().map(|method| method.reference.owner)));
            all.retain(|method| !hidden.contains(&method.reference.owner));
        }
        all
    }

    /// Whether its `finalize` does anything.
    pub fn is_finalizable(&self, ty: Type) -> bool {
        static FINALIZE: LazyLock<(Symbol, Proto)> =
            LazyLock::new(|| ("finalize".into(), Proto::parse(b"()V").expect("a valid descriptor")));
        let found = self.declarations(ty, FINALIZE.0, FINALIZE.1).next();
        found.is_some_and(|method| !method.is_static() && !matches!(method.code, CodeShape::Trivial(_)))
    }

    /// Whether the collector treats its instances specially.
    pub(crate) fn needs_collector(&self, ty: Type) -> bool {
        self.is_finalizable(ty)
            || self.superclasses(ty).any(|class| class.info.ty.name() == b"java/lang/ref/Reference")
    }

    /// What must be initialized before a class is, in order (JVMS 5.5, step 7).
    pub fn initialized_first(&self, class: &Class) -> Vec<Type> {
        fn add_interfaces(
            universe: &Universe,
            class: &Class,
            found: &mut Vec<Type>,
            seen: &mut HashSet<Type>,
        ) {
            for interface in class.info.interfaces.iter().filter_map(|&interface| universe.get(interface)) {
                if seen.insert(interface.info.ty) {
                    add_interfaces(universe, interface, found, seen);
                    found.extend(interface.has_default_methods().then_some(interface.info.ty));
                }
            }
        }
        let mut found = Vec::new();
        if !class.info.is_interface() {
            found.extend(class.info.superclass);
            add_interfaces(self, class, &mut found, &mut HashSet::new());
        }
        found
    }
}

/// A package-private method is overridden from its own package, or through a method that overrides it and
/// is more visible (JVMS 5.4.5). `declared` goes from the receiver's class upwards.
fn last_overrider<'m>(declared: Vec<&'m Method>, resolved: &Method) -> Option<&'m Method> {
    let mut below = declared.into_iter().rev().skip_while(|method| method.reference != resolved.reference);
    let first = below.next()?;
    let (mut selected, mut is_open) = (first, false);
    for method in below {
        if is_open || method.reference.owner.package() == first.reference.owner.package() {
            (selected, is_open) = (method, is_open || !method.is_package_private());
        }
    }
    Some(selected)
}
