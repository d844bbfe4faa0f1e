//! Every class that the compiler can see. A class is read when it is first asked about, by whichever
//! thread asks, and the answer depends only on the inputs.

use std::borrow::Cow;
use std::sync::Mutex;

use cortado_archive::{Bundle, ClassPath};
use cortado_classfile::ClassFile;
use cortado_model::{Access, ClassInfo, Classes, Origin, Result, Shape, Type, TypeTable};
use cortado_opt::Program;

use crate::class_index::ClassIndex;

pub(crate) struct World<'j> {
    bundle: &'j Bundle,
    /// In the order in which they are searched, after the program.
    paths: &'j [(ClassPath, Origin)],
    entries: ClassIndex,
    /// By entry: what was inflated to answer a question, until the class itself is compiled.
    inflated: Vec<Mutex<Option<Cow<'j, [u8]>>>>,
    infos: TypeTable<Option<Box<ClassInfo>>>,
    /// How many variants of a library's class count.
    variant_limit: usize,
    /// Whether the final synthetic classes of the class path count as missing. An earlier build made them, and this
    /// one may give their names to others.
    hides_synthetics: bool,
}

impl<'j> World<'j> {
    pub fn new(bundle: &'j Bundle, paths: &'j [(ClassPath, Origin)]) -> Self {
        let entries = ClassIndex::new(bundle.entries().iter().enumerate());
        let inflated = bundle.entries().iter().map(|_| Mutex::new(None)).collect();
        Self {
            bundle,
            paths,
            entries,
            inflated,
            infos: TypeTable::default(),
            variant_limit: usize::MAX,
            hides_synthetics: false,
        }
    }

    /// Android knows no multi-release jars, and no paths: each of `misplaced` is the class of an entry.
    pub fn for_android(
        bundle: &'j Bundle,
        paths: &'j [(ClassPath, Origin)],
        misplaced: &[(Type, usize)],
    ) -> Self {
        let mut world = Self { variant_limit: 1, hides_synthetics: true, ..Self::new(bundle, paths) };
        misplaced.iter().for_each(|&(class, entry)| world.entries.add_misplaced(class, entry));
        world
    }

    /// Whether anything has asked about a class that the program does not seem to have.
    pub fn has_missed(&self, class: Type) -> bool {
        self.infos[class].get().is_some() && self.entries.variants(class.name()).next().is_none()
    }

    /// Reads the first variant of a class, of any origin.
    pub fn with_file<T>(&self, ty: Type, read: impl FnOnce(&ClassFile) -> Option<T>) -> Option<T> {
        let parse = |bytes: &[u8]| read(&ClassFile::parse(bytes).ok().filter(|file| file.ty == ty)?);
        // This keeps what it inflates, for a class that is yet to be compiled.
        self.infos[ty].get_or_init(|| self.load(ty).map(Box::new));
        let Some(entry) = self.entries.variants(ty.name()).next() else {
            let mut found = self.paths.iter().map(|(path, _)| path.find(ty.name()).unwrap_or_default());
            return parse(found.find(|variants| !variants.is_empty())?.first()?);
        };
        let inflated = self.inflated[entry].lock().expect("nothing panics under this lock").clone();
        parse(&inflated.or_else(|| self.bundle.read(entry).ok())?)
    }

    pub fn take_bytes(&self, entry: usize) -> Result<Cow<'j, [u8]>> {
        let inflated = self.inflated[entry].lock().expect("nothing panics under this lock").take();
        inflated.map_or_else(|| self.bundle.read(entry), Ok)
    }

    /// The world as code in `class`, the content of `entry`, sees it.
    pub fn view(&self, entry: usize, class: &ClassFile) -> Result<View<'_, 'j>> {
        let info = class.info(Origin::Program)?;
        let own = if self.entries.variants(class.ty.name()).eq([entry]) {
            // Whoever is reading it this moment will find the same.
            _ = self.infos[class.ty].set(Some(Box::new(info)));
            None
        } else {
            Some(info)
        };
        Ok(View { world: self, own })
    }

    /// A class that cannot be read counts as missing. If it is the program's, compiling it reports why.
    fn load(&self, ty: Type) -> Option<ClassInfo> {
        if ty.shape != Shape::Class {
            return None;
        }
        let parse = |bytes: &[u8], origin| {
            ClassFile::parse(bytes).ok()?.info(origin).ok().filter(|info| info.ty == ty)
        };
        let variants = self.entries.variants(ty.name());
        if variants.clone().next().is_some() {
            return agreed(variants.map(|entry| {
                let bytes = self.take_bytes(entry).ok()?;
                let info = parse(&bytes, Origin::Program);
                *self.inflated[entry].lock().expect("nothing panics under this lock") = Some(bytes);
                info
            }));
        }
        for (path, origin) in self.paths {
            let variants = path.find(ty.name()).ok()?;
            if !variants.is_empty() {
                let info = agreed(variants.iter().take(self.variant_limit).map(|it| parse(it, *origin)))?;
                let is_hidden = self.hides_synthetics
                    && *origin == Origin::ClassPath
                    && info.access.contains(Access::FINAL | Access::SYNTHETIC);
                return (!is_hidden).then_some(info);
            }
        }
        None
    }
}

/// Which variant of a multi-release class runs depends on the JVM, so only what all say is known.
fn agreed(mut variants: impl Iterator<Item = Option<ClassInfo>>) -> Option<ClassInfo> {
    variants.next()?.and_then(|first| {
        variants.try_fold(first, |mut known, variant| {
            let mut variant = variant?;
            known.has_strict_finals &= variant.has_strict_finals;
            variant.has_strict_finals = known.has_strict_finals;
            (variant == known).then_some(known)
        })
    })
}

pub(crate) struct View<'w, 'j> {
    world: &'w World<'j>,
    /// The class being compiled, when its name alone does not lead to it.
    own: Option<ClassInfo>,
}

impl View<'_, '_> {
    /// Whether the name of the class being compiled leads to it.
    pub fn is_named_by_its_entry(&self) -> bool {
        self.own.is_none()
    }
}

impl Classes for View<'_, '_> {
    #[inline]
    fn class(&self, ty: Type) -> Option<&ClassInfo> {
        let shared = || self.world.infos[ty].get_or_init(|| self.world.load(ty).map(Box::new)).as_deref();
        self.own.as_ref().filter(|own| own.ty == ty).or_else(shared)
    }
}

impl Program for View<'_, '_> {}
