//! Every class that the program could load. Each is read when first asked for, by whichever thread asks.

use std::borrow::Cow;
use std::sync::Mutex;

use cortado_classfile::{ClassFile, Reader};
use cortado_desugar::{HandleCache, SyntheticClass};
use cortado_ir::{Body, Bootstrap};
use cortado_model::{
    Access, ClassInfo, Classes, Diagnostic, DynamicConstant, FieldId, FieldInfo, HIERARCHY_LIMIT, MethodRef,
    Origin, Proto, Result, Shape, Symbol, Type, TypeTable, bail, too_deep,
};
use hashbrown::HashMap;

use crate::class::{Class, Method, PATCH_BOOTSTRAPS, Source};

/// What a patch's name has after that of its class.
const PATCH_SUFFIX: &[u8] = b"$Patch";

pub struct Found<'a> {
    pub bytes: Cow<'a, [u8]>,
    pub origin: Origin,
    pub module: Option<Symbol>,
}

/// Where classes come from.
pub trait ClassSource: Sync {
    fn find(&self, name: &[u8]) -> Result<Option<Found<'_>>>;

    /// A class or a patch that the platform adds to the library.
    fn overlay(&self, name: &[u8]) -> Option<&[u8]>;

    /// Names the class's archive and entry, for messages.
    fn place(&self, name: &[u8]) -> String;

    /// The classes of the program itself, in a fixed order.
    fn program_classes(&self) -> Vec<Type>;

    /// The library's classes in a package, in a fixed order, where the library is compiled too.
    fn library_package(&self, _package: &[u8]) -> Vec<Type> {
        Vec::new()
    }

    /// Each service with a provider that one of the library's modules declares, in a fixed order.
    fn library_providers(&self) -> &[(Type, Type)] {
        &[]
    }

    /// A program class's other versions in a multi-release jar, if they are all to be kept.
    fn variants(&self, _name: &[u8]) -> Result<Vec<Cow<'_, [u8]>>> {
        Ok(Vec::new())
    }

    /// The names by which a loader finds the program's files other than classes, in a fixed order.
    fn resource_names(&self) -> Vec<Symbol> {
        Vec::new()
    }

    fn resource(&self, _name: Symbol) -> Result<Option<Cow<'_, [u8]>>> {
        Ok(None)
    }
}

/// How a program that is compiled to DEX is read.
#[derive(Clone, Copy, Default)]
pub struct DexReading {
    /// Whether the call sites of the JDK's own factories will be replaced by plain code.
    pub desugars: bool,
    /// Whether the output's bodies have their variables and all their lines.
    pub is_debug: bool,
}

pub struct Universe<'a> {
    pub source: &'a dyn ClassSource,
    pub dex: Option<DexReading>,
    classes: TypeTable<Result<Option<Box<Class>>>>,
    /// Each with the number of levels in its hierarchy.
    standings: TypeTable<(Standing, u16)>,
    /// The worst standing of a class that counts as there.
    tolerated: Standing,
    /// Whether all of the platform is sure to be there, and not only `java.base`.
    has_whole_platform: bool,
    noted_missing: TypeTable<()>,
    handles: HandleCache,
    /// Where look-ups of methods ended, from some of the classes of deep hierarchies.
    pub(crate) shortcuts: Mutex<Shortcuts>,
}

type Shortcuts = HashMap<(Type, Symbol, Proto), Option<Type>>;

/// How sure a class is to load, from worst to best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Standing {
    /// Past [`HIERARCHY_LIMIT`].
    TooDeep,
    Broken,
    /// It or a supertype is missing.
    Incomplete,
    /// It needs a dependency, or a part of the platform, that may be absent at run time.
    Optional,
    Certain,
}

impl<'a> Universe<'a> {
    /// What is missing now will be missing at run time, and nothing else.
    pub fn new(source: &'a dyn ClassSource) -> Self {
        let (classes, standings, noted_missing, handles, shortcuts) = Default::default();
        Self {
            source,
            dex: None,
            classes,
            standings,
            tolerated: Standing::Optional,
            has_whole_platform: true,
            noted_missing,
            handles,
            shortcuts,
        }
    }

    /// For a program that a JVM will run, where a missing class may turn up.
    pub fn open(source: &'a dyn ClassSource, has_whole_platform: bool) -> Self {
        Self { tolerated: Standing::Incomplete, has_whole_platform, ..Self::new(source) }
    }

    fn is_open(&self) -> bool {
        self.tolerated == Standing::Incomplete
    }

    /// `None` for a class that the JVM would fail to load.
    #[inline]
    pub fn get(&self, ty: Type) -> Option<&Class> {
        let is_there = self.standing(ty) >= self.tolerated;
        self.unchecked(ty).filter(|_| is_there)
    }

    /// For passes. A class's new supertypes must be as sure to load as the old ones.
    pub fn class_mut(&mut self, ty: Type) -> &mut Class {
        self.shortcuts = Mutex::default();
        let class = self.classes.get_mut(ty).and_then(|class| class.as_mut().ok()?.as_deref_mut());
        class.expect("passes change only classes that were loaded")
    }

    #[inline]
    fn standing(&self, ty: Type) -> Standing {
        self.ranking(ty).0
    }

    /// How many classes the longest way from this one to the top has.
    #[inline]
    pub(crate) fn levels(&self, ty: Type) -> usize {
        self.ranking(ty).1.into()
    }

    #[inline]
    fn ranking(&self, ty: Type) -> (Standing, u16) {
        self.standings[ty].get().copied().unwrap_or_else(|| {
            let ranking = self.rank(ty);
            *self.standings[ty].get_or_init(|| ranking)
        })
    }

    /// Whether the class and all its supertypes are there.
    #[inline]
    pub fn is_complete(&self, ty: Type) -> bool {
        self.standing(ty) >= Standing::Optional
    }

    #[inline]
    pub fn is_output(&self, ty: Type) -> bool {
        self.get(ty).is_some_and(Class::is_output)
    }

    /// Returns whether this is the first time.
    pub(crate) fn note_missing(&self, ty: Type) -> bool {
        self.noted_missing[ty].set(()).is_ok()
    }

    /// A class that live code names, and that is there, but whose supertypes keep it from loading.
    pub fn unloadable(&self, ty: Type) -> Option<&Class> {
        self.noted_missing[ty]
            .get()
            .and_then(|()| self.unchecked(ty))
            .filter(|_| self.standing(ty) != Standing::TooDeep)
    }

    /// Why a class is missing, if it is there but corrupt or past a limit.
    pub fn error(&self, ty: Type) -> Option<Diagnostic> {
        match self.classes[ty].get()? {
            Ok(_) if self.standing(ty) == Standing::TooDeep => {
                Some(too_deep().within(self.source.place(ty.name())))
            }
            loaded => loaded.as_ref().err().cloned(),
        }
    }

    /// A supertype that keeps a class from loading.
    pub fn missing_supertype(&self, ty: Type) -> Option<Type> {
        self.unchecked(ty)?.info.supertypes().find(|&parent| self.get(parent).is_none())
    }

    /// A class, this one or one above it, and a supertype of the wrong sort that keeps it from loading.
    pub fn incompatible_supertype(&self, ty: Type) -> Option<(Type, Type)> {
        std::iter::successors(Some(ty), |&ty| self.missing_supertype(ty))
            .take(HIERARCHY_LIMIT)
            .find_map(|ty| Some((ty, self.unfit_supertype(self.unchecked(ty)?)?)))
    }

    /// JVMS 5.3.5: a superclass is neither an interface nor final, and a superinterface is an interface.
    fn unfit_supertype(&self, class: &Class) -> Option<Type> {
        let is_unfit = |&parent: &Type| {
            self.unchecked(parent).is_some_and(|found| match class.info.superclass == Some(parent) {
                true => found.info.access.intersects(Access::INTERFACE | Access::FINAL),
                false => !found.info.is_interface(),
            })
        };
        class.info.supertypes().filter(|_| class.is_program()).find(is_unfit)
    }

    /// Whether the type, or the class under its array dimensions, can be loaded.
    pub fn exists(&self, ty: Type) -> bool {
        ty.base().shape != Shape::Class || self.is_complete(ty.base())
    }

    #[inline]
    fn unchecked(&self, ty: Type) -> Option<&Class> {
        self.classes[ty].get_or_init(|| self.load(ty)).as_ref().ok()?.as_deref()
    }

    #[cold]
    fn rank(&self, ty: Type) -> (Standing, u16) {
        self.find_standing(ty, &mut Vec::new()).unwrap_or((Standing::TooDeep, 0))
    }

    /// `below` is the way up to here. `None` if that grows too long, which says nothing about the classes on it.
    fn find_standing(&self, ty: Type, below: &mut Vec<Type>) -> Option<(Standing, u16)> {
        let Some(class) = self.unchecked(ty) else { return Some((Standing::Incomplete, 1)) };
        if below.len() == HIERARCHY_LIMIT {
            return below.contains(&ty).then_some((Standing::Broken, 0));
        }
        if self.unfit_supertype(class).is_some() {
            return Some((Standing::Broken, 0));
        }
        let is_base = class.module.is_none_or(|module| module.bytes() == b"java.base");
        let mut worst = match class.info.origin {
            Origin::Program => Standing::Certain,
            Origin::Library if self.has_whole_platform => Standing::Certain,
            Origin::Library if is_base && ty.name().starts_with(b"java/") => Standing::Certain,
            Origin::Library | Origin::ClassPath => Standing::Optional,
        };
        let mut levels = 1;
        for parent in class.info.supertypes() {
            let known = &self.standings[parent];
            if known.get().is_none() {
                below.push(ty);
                _ = known.set(self.find_standing(parent, below)?);
                below.pop();
            }
            let &(standing, above) = known.get()?;
            if standing <= Standing::Broken {
                return Some((standing, 0));
            }
            (worst, levels) = (worst.min(standing), levels.max(above + 1));
        }
        Some((if usize::from(levels) > HIERARCHY_LIMIT { Standing::TooDeep } else { worst }, levels))
    }

    fn load(&self, ty: Type) -> Result<Option<Box<Class>>> {
        if ty.shape != Shape::Class {
            return Ok(None);
        }
        // The source names the place in its own errors.
        let found = self.source.find(ty.name())?;
        self.parse(ty, found).map_err(|error| error.within(self.source.place(ty.name())))
    }

    fn parse(&self, ty: Type, found: Option<Found>) -> Result<Option<Box<Class>>> {
        let mut class = match (self.overlay_bytes(ty.name())?, found) {
            (Some(bytes), _) => Class::read(bytes, Origin::Library, Some("java.base".into()))?,
            (None, Some(Found { bytes, origin, module })) => {
                Class::read(bytes.into_owned().leak(), origin, module)?
            }
            (None, None) => return Ok(None),
        };
        if let Some(patch) = self.overlay_bytes(&[ty.name(), PATCH_SUFFIX].concat())? {
            class.apply_patch(ClassFile::parse(patch)?)?;
        }
        Ok((class.info.ty == ty).then(|| Box::new(class)))
    }

    /// With each patch's name read as its class's, and lambda bodies named apart from that class's own.
    fn overlay_bytes(&self, name: &[u8]) -> Result<Option<&'static [u8]>> {
        let Some(bytes) = self.source.overlay(name) else { return Ok(None) };
        let edit = |text: &[u8]| {
            if text.starts_with(b"lambda$") {
                return Some([text, b"$patched"].concat());
            }
            let parts =
                text.split(|&byte| byte == b';').map(|part| part.strip_suffix(PATCH_SUFFIX).unwrap_or(part));
            text.contains(&b'$').then(|| parts.collect::<Vec<_>>().join(&b';'))
        };
        Ok(Some(ClassFile::parse(bytes)?.with_strings(edit).leak()))
    }

    /// A class that is defined twice is the same both times.
    pub(crate) fn define(&self, mut class: SyntheticClass) {
        let host = self.get(class.host);
        let module = host.and_then(|host| host.module);
        class.info.origin = host.map_or(class.info.origin, |host| host.info.origin);
        self.classes[class.info.ty].get_or_init(|| Ok(Some(Box::new(Class::synthetic(class, module)))));
    }

    /// A class that a pass made, under a name that no other class has or had.
    pub fn add(&self, class: Class) {
        let ty = class.info.ty;
        assert!(self.classes[ty].set(Ok(Some(Box::new(class)))).is_ok(), "{ty} was asked for before");
    }

    /// As [`Universe::add`], in place of whatever the name led to.
    pub fn replace(&mut self, class: Class) {
        self.shortcuts = Mutex::default();
        let ty = class.info.ty;
        match self.classes.get_mut(ty) {
            Some(slot) => *slot = Ok(Some(Box::new(class))),
            None => self.add(class),
        }
        let standing = self.rank(ty);
        self.standings.get_mut(ty).into_iter().for_each(|known| *known = standing);
    }

    pub fn field(&self, id: FieldId) -> Option<&FieldInfo> {
        self.get(id.holder)?.info.fields.iter().find(|field| field.name == id.name && field.ty == id.ty)
    }

    /// The method that `reference`, which names the class that declares it, is.
    #[inline]
    pub fn method(&self, reference: MethodRef) -> Option<&Method> {
        self.get(reference.owner)?.method(reference.name, reference.proto)
    }

    /// `method` must have code.
    pub(crate) fn read(&self, method: &Method, reader: &mut Reader, body: &mut Body) -> Result<()> {
        let class = self.get(method.reference.owner).expect("it declares the method");
        let (file, index, first_bootstrap) = match &method.source {
            Source::Built(built) => {
                body.clone_from(built);
                return Ok(());
            }
            Source::Pass => unreachable!("its body is never read again"),
            Source::File(index) => (&class.file, index, 0),
            Source::Patch(index) => (&class.patch, index, PATCH_BOOTSTRAPS),
        };
        file.as_ref().expect("it holds the method").read_method(
            *index,
            first_bootstrap,
            self,
            class.is_output() && self.dex.is_some_and(|dex| dex.is_debug),
            reader,
            body,
        )?;
        (body.method, body.access) = (method.reference, method.access);
        body.positions.values_mut().for_each(|position| position.method = method.reference);
        Ok(())
    }
}

impl Classes for Universe<'_> {
    #[inline]
    fn class(&self, ty: Type) -> Option<&ClassInfo> {
        self.get(ty).map(|class| &class.info)
    }

    /// Where the world is closed, what is here now is there at run time, and access was checked when linking.
    #[inline]
    fn is_loadable(&self, ty: Type) -> bool {
        let needed = if self.is_open() { Standing::Certain } else { Standing::Optional };
        ty.base().shape != Shape::Class || self.standing(ty.base()) >= needed
    }

    fn is_resolvable(&self, ty: Type, from: Type) -> bool {
        self.is_loadable(ty) && (!self.is_open() || self.is_class_accessible(ty, from))
    }
}

impl cortado_opt::Program for Universe<'_> {
    fn has_finalizer(&self, class: Type) -> bool {
        self.needs_collector(class)
    }
}

impl cortado_desugar::Source for Universe<'_> {
    fn bootstrap(&self, holder: Type, index: u16) -> Result<Bootstrap> {
        match self.get(holder).map(|class| (&class.file, &class.patch)) {
            Some((_, Some(patch))) if index >= PATCH_BOOTSTRAPS => {
                patch.bootstrap(index - PATCH_BOOTSTRAPS, self)
            }
            Some((Some(file), _)) => file.bootstrap(index, self),
            _ => bail!("{holder} has no bootstrap methods"),
        }
    }

    fn dynamic_constant(&self, constant: DynamicConstant) -> Result<(Symbol, Bootstrap)> {
        match self.get(constant.holder).and_then(|class| class.file.as_ref()) {
            Some(file) => file.dynamic_constant(constant.entry, self),
            None => bail!("{} has no dynamic constants", constant.holder),
        }
    }

    fn handle_cache(&self) -> Option<&HandleCache> {
        Some(&self.handles)
    }

    fn initializer(&self, class: Type) -> Option<Body> {
        let mut body = Body::default();
        self.read(self.get(class)?.initializer()?, &mut Reader::default(), &mut body).ok()?;
        Some(body)
    }
}
