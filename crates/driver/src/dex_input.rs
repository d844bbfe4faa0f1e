//! DEX files as input to the commands that read class files. They are decoded when they are opened, so that a
//! corrupt one is reported at once. A class is translated when it is first read, by whichever thread reads it.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock};

use cortado_archive::{Bundle, ClassMaker, ClassPath, DexInput, Edit, MadeClass};
use cortado_classfile::ClassFile;
use cortado_dexfile::{Class, DexFile};
use cortado_model::{Answer, ClassInfo, Classes, Diagnostic, Origin, Result, Shape, Type, TypeTable, bail};
use cortado_undex::{Survey, Translator};
use hashbrown::HashMap;
use hashbrown::hash_map::Entry;
use rayon::prelude::*;

use crate::class_index::ClassIndex;
use crate::dex::merge::is_shared;

thread_local! {
    static TRANSLATOR: RefCell<Translator> = RefCell::default();
}

/// As [`ClassPath::open`], with the declarations of the libraries that are DEX.
pub(crate) fn class_path(paths: &[PathBuf]) -> Result<ClassPath> {
    ClassPath::open_with_dex(paths, &declarations)
}

/// The declarations of the bundle's own DEX files.
pub(crate) fn own_class_path(bundle: &Bundle) -> Result<ClassPath> {
    ClassPath::of_dex(&Vec::from_iter(bundle.dex_files().into_iter().cloned()), &declarations)
}

fn declarations(files: &[DexInput]) -> Result<(Arc<dyn ClassMaker>, Vec<MadeClass>)> {
    let mut seen = hashbrown::HashSet::new();
    let mut classes = decode(&Vec::from_iter(files))?;
    classes.retain(|(_, class)| seen.insert(class.ty));
    let made = listed(&classes, 0);
    Ok((Arc::new(Translation::new(classes.into_iter().map(|it| it.1).collect(), None)), made))
}

/// Gives each bundle an entry for each class of its DEX files. `libraries` complete the hierarchy. With
/// `is_debug`, the classes have every line and local variable.
pub(crate) fn add_classes<'p>(
    bundles: &mut [Bundle],
    libraries: impl IntoIterator<Item = &'p PathBuf>,
    is_debug: bool,
) -> Result<()> {
    if bundles.iter().all(|bundle| bundle.dex_files().is_empty()) {
        return Ok(());
    }
    let libraries = class_path(&Vec::from_iter(libraries.into_iter().cloned()))?;
    let mut hierarchy = Hierarchy { infos: TypeTable::default(), class_files: Vec::new(), libraries };
    let (mut all, mut additions) = (Vec::new(), Vec::new());
    for bundle in bundles.iter() {
        let (classes, warnings) = first_definitions(bundle)?;
        additions.push((listed(&classes, all.len()), warnings));
        all.extend(classes.into_iter().map(|(_, class)| class));
        hierarchy.add_class_files(bundle)?;
    }
    for class in &all {
        hierarchy.infos[class.ty].get_or_init(|| Some(Box::new(cortado_undex::info(class, Origin::Program))));
    }
    refuse_uses_of_desugared(&all, &hierarchy)?;
    let maker: Arc<dyn ClassMaker> =
        Arc::new(Translation { is_debug, ..Translation::new(all, Some(hierarchy)) });
    for (bundle, (classes, warnings)) in bundles.iter_mut().zip(additions) {
        bundle.add_made_classes(&maker, &classes, warnings);
    }
    Ok(())
}

/// Below API level 24 an interface's code moves to a companion, where class files would not find it.
fn refuse_uses_of_desugared(classes: &[Class], hierarchy: &Hierarchy) -> Result<()> {
    let desugared: Vec<Type> =
        classes.iter().filter_map(|class| Type::named(class.ty.name().strip_suffix(b"$-CC")?)).collect();
    let lost_code = |ty: Type| {
        let is_interface = hierarchy.class(ty).is_some_and(ClassInfo::is_interface);
        desugared.iter().find(|&&other| is_interface && hierarchy.is_subtype(ty, other) == Answer::Yes)
    };
    for (bundle, _) in hierarchy.class_files.iter().filter(|_| !desugared.is_empty()) {
        for index in 0..bundle.entries().len() {
            let bytes = bundle.read(index)?;
            // The command reports a class that cannot be read.
            let Ok(references) = ClassFile::parse(&bytes).and_then(|class| class.pool_references(hierarchy))
            else {
                continue;
            };
            if let Some(interface) = references.classes.into_iter().find_map(lost_code) {
                bail!(
                    "{}: it uses the interface {interface}, which lost its default and static methods when it was \
                     dexed; dex that with `--min-api 24` or higher, or pass its class files",
                    bundle.place(index)
                );
            }
        }
    }
    Ok(())
}

/// Classes in order, each with the position of its file.
type Decoded = Vec<(usize, Class)>;

fn decode(files: &[&DexInput]) -> Result<Decoded> {
    let of_file = |(position, input): (usize, &&DexInput)| {
        let bytes = input.read()?;
        let classes = DexFile::parse(bytes).and_then(|file| file.classes());
        Ok(classes
            .map_err(|error| error.within(&input.place))?
            .into_iter()
            .map(move |class| (position, class)))
    };
    // Of several errors, the first is reported, whichever thread finds one first.
    let lists: Vec<Result<_>> = files.par_iter().enumerate().map(of_file).collect();
    Ok(lists.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}

fn listed(classes: &[(usize, Class)], first: usize) -> Vec<MadeClass> {
    let made = |(number, (file, class)): (usize, &(usize, Class))| MadeClass {
        name: class.ty.name(),
        file: *file,
        number,
    };
    (first..).zip(classes).map(made).collect()
}

/// The classes of the bundle's DEX files that no earlier file or input defines, and a warning for each loser.
fn first_definitions(bundle: &Bundle) -> Result<(Decoded, Vec<Diagnostic>)> {
    let (files, class_files) = (bundle.dex_files(), ClassIndex::new(bundle.entries().iter().enumerate()));
    let (mut classes, mut owners, mut warnings) = (decode(&files)?, HashMap::new(), Vec::new());
    classes.retain(|(file, class)| {
        let place = |file: usize| format!("{}: {}", files[file].place, class.ty);
        let mut warn = |lost: String, kept: String| {
            warnings.push(Diagnostic::new(format_args!("{lost}: duplicate class; {kept} is kept")));
        };
        let rival = class_files.variants(class.ty.name()).next();
        match (owners.entry(class.ty), rival) {
            // Each app or part that needs such a class brings a copy.
            (Entry::Occupied(_), _) if is_shared(class.ty) => {}
            (Entry::Occupied(owner), _) => warn(place(*file), place(*owner.get())),
            (_, Some(rival)) if bundle.entries()[rival].input < files[*file].input => {
                warn(place(*file), bundle.place(rival))
            }
            (Entry::Vacant(owner), _) => {
                rival.into_iter().for_each(|rival| warn(bundle.place(rival), place(*file)));
                owner.insert(*file);
                return true;
            }
        }
        false
    });
    Ok((classes, warnings))
}

struct Translation {
    /// Each until it is translated.
    classes: Vec<Mutex<Option<Class>>>,
    class_files: Vec<OnceLock<Result<Box<[u8]>>>>,
    survey: Survey,
    /// `None` for a library, whose code is left out.
    hierarchy: Option<Hierarchy>,
    is_debug: bool,
}

impl Translation {
    fn new(classes: Vec<Class>, hierarchy: Option<Hierarchy>) -> Self {
        Self {
            survey: Survey::of(&Vec::from_iter(&classes)),
            class_files: classes.iter().map(|_| OnceLock::new()).collect(),
            classes: classes.into_iter().map(|class| Mutex::new(Some(class))).collect(),
            hierarchy,
            is_debug: false,
        }
    }

    fn translate(&self, class: &Class) -> Result<Vec<u8>> {
        // The translator of this thread may be the one that asks for a library's class.
        let Some(hierarchy) = &self.hierarchy else {
            return Translator::default().declarations(class, &self.survey);
        };
        TRANSLATOR.with_borrow_mut(|translator| {
            translator.is_debug = self.is_debug;
            let outcome =
                catch_unwind(AssertUnwindSafe(|| translator.class_file(class, &self.survey, hierarchy)));
            outcome.unwrap_or_else(|_| {
                *translator = Translator::default();
                bail!("internal error in reading DEX; please report it")
            })
        })
    }
}

impl ClassMaker for Translation {
    fn class_file(&self, number: usize) -> Result<&[u8]> {
        let made = self.class_files[number].get_or_init(|| {
            let class = self.classes[number].lock().expect("nothing panics under this lock").take();
            self.translate(&class.expect("it is translated once")).map(Vec::into_boxed_slice)
        });
        made.as_deref().map_err(Diagnostic::clone)
    }

    fn has_failed(&self, number: usize) -> bool {
        self.class_files[number].get().is_some_and(Result::is_err)
    }
}

/// Answers without translating any of the program's classes.
struct Hierarchy {
    infos: TypeTable<Option<Box<ClassInfo>>>,
    class_files: Vec<(Bundle, ClassIndex)>,
    libraries: ClassPath,
}

impl Hierarchy {
    fn add_class_files(&mut self, bundle: &Bundle) -> Result<()> {
        let classes = (0..bundle.entries().len()).filter(|&index| bundle.entries()[index].is_class());
        let copy = bundle.edited(classes.map(Edit::copy).collect(), &|_| false)?;
        let index = ClassIndex::new(copy.entries().iter().enumerate());
        self.class_files.push((copy, index));
        self.libraries.append(bundle.implied_class_path()?, None);
        Ok(())
    }

    /// A class that cannot be read counts as missing.
    fn load(&self, ty: Type) -> Option<ClassInfo> {
        let mut own = self
            .class_files
            .iter()
            .filter_map(|(bundle, index)| Some((bundle, index.variants(ty.name()).next()?)));
        let (bytes, origin) = match own.next() {
            Some((bundle, entry)) => (bundle.read(entry).ok()?, Origin::Program),
            None => (self.libraries.find(ty.name()).ok()?.pop()?, Origin::Library),
        };
        ClassFile::parse(&bytes).ok()?.info(origin).ok().filter(|info| info.ty == ty)
    }
}

impl Classes for Hierarchy {
    #[inline]
    fn class(&self, ty: Type) -> Option<&ClassInfo> {
        self.infos[ty]
            .get_or_init(|| (ty.shape == Shape::Class).then(|| self.load(ty))?.map(Box::new))
            .as_deref()
    }
}
