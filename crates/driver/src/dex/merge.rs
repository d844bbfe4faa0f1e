//! Brings the classes of all inputs together, with one definition for each name. DEX is never turned into SSA.

use std::borrow::Cow;
use std::sync::Arc;

use cortado_android::Sharing;
use cortado_archive::{Bundle, defined_twice};
use cortado_dexfile::{Api, Class, DexFile};
use cortado_model::{Access, Diagnostic, Result, Symbol, Type, bail};
use hashbrown::HashMap;
use rayon::prelude::*;

use super::d8_synthetics;

/// One definition of a class.
pub(super) struct Part<C> {
    pub ty: Type,
    pub class: C,
    /// The position of its input on the command line.
    pub input: usize,
    pub place: Place,
    /// Its duplicates come with those of the class that it was made for, which are the ones to report.
    pub is_synthetic: bool,
    /// Whether other definitions of its name are sure to be as good.
    pub is_copy: bool,
}

#[derive(Clone)]
pub(super) enum Place {
    Entry(usize),
    File(Arc<str>),
}

/// The bytes of a DEX file.
pub(super) struct Loaded<'b> {
    pub place: Arc<str>,
    pub input: usize,
    pub bytes: Cow<'b, [u8]>,
    /// Whether it holds global synthetic classes, of which every input may bring a copy.
    pub is_global: bool,
}

/// All of the DEX inputs.
#[derive(Default)]
pub(super) struct Merged {
    pub parts: Vec<Part<Class>>,
    pub markers: Vec<Symbol>,
    pub bytes: u64,
    /// The level that the highest version needs, that version, and the first file that has it.
    newest: Option<(Api, u32, Arc<str>)>,
}

impl Merged {
    pub fn read(bundle: &Bundle, globals: Vec<Loaded>) -> Result<Self> {
        let read = |file: &&cortado_archive::DexInput| {
            let (place, input) = (file.place.clone(), file.input);
            Self::of_file(Loaded { place, input, bytes: file.read()?, is_global: false })
        };
        let inputs = bundle.dex_files();
        let files: Vec<_> =
            inputs.par_iter().map(read).chain(globals.into_par_iter().map(Self::of_file)).collect();
        let mut all = Self::default();
        for file in files {
            let file = file?;
            all.parts.extend(file.parts);
            all.markers.extend(file.markers);
            all.bytes += file.bytes;
            if file.newest.as_ref().map(|it| it.0) > all.newest.as_ref().map(|it| it.0) {
                all.newest = file.newest;
            }
        }
        Ok(all)
    }

    fn of_file(Loaded { place, input, bytes, is_global }: Loaded) -> Result<Self> {
        let part = |class: Class| Part {
            ty: class.ty,
            input,
            place: Place::File(place.clone()),
            is_synthetic: class.flags.access().contains(Access::SYNTHETIC),
            is_copy: is_global || is_shared(class.ty) || d8_synthetics::is_marked(&class),
            class,
        };
        let read = || {
            let file = DexFile::parse(&*bytes)?;
            Ok(Self {
                parts: file.classes()?.into_iter().map(part).collect(),
                markers: file.markers(),
                bytes: bytes.len() as u64,
                newest: Some((Api::for_dex_version(file.version()), file.version(), place.clone())),
            })
        };
        read().map_err(|error: Diagnostic| error.within(&place))
    }

    /// The level to build for. Code for a higher level lacks the desugaring that a lower one needs.
    pub fn level(&self, asked: Api, may_rise: bool) -> Result<Api> {
        match &self.newest {
            Some((needed, version, place)) if *needed > asked && !may_rise => bail!(
                "{place}: Dex file with version '{version}' cannot be used with min sdk level '{}'; \
                 it needs --min-api {} or higher",
                asked.0,
                needed.0
            ),
            Some((needed, ..)) => Ok(asked.max(*needed)),
            None => Ok(asked),
        }
    }
}

pub(crate) fn is_shared(class: Type) -> bool {
    Sharing::of(class) != Sharing::Private
}

/// Fails as D8 and R8 do if two inputs have a class file of one name.
pub(crate) fn refuse_duplicates(bundle: &Bundle) -> Result<()> {
    bundle.refuse_duplicates(|name| Type::named(name).is_some_and(is_shared))
}

/// Keeps the definition of the first input for each name, and sorts them by name.
pub(super) fn keep_first<C>(
    mut parts: Vec<Part<C>>,
    bundle: &Bundle,
    is_strict: bool,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Vec<C>> {
    let place = |part: &Part<C>| match &part.place {
        Place::Entry(entry) => bundle.place(*entry),
        Place::File(place) => place.to_string(),
    };
    let (mut winners, mut clashes) = (HashMap::<Type, usize>::with_capacity(parts.len()), Vec::new());
    parts.sort_by_key(|part| part.input);
    for (position, part) in parts.iter().enumerate() {
        let winner = &parts[*winners.entry(part.ty).or_insert(position)];
        let is_harmless = std::ptr::eq(winner, part) || winner.is_copy && part.is_copy;
        if !is_harmless {
            clashes.push((winner, part));
        }
    }
    if let Some((first, second)) =
        clashes.iter().min_by_key(|(first, _)| first.is_synthetic).filter(|_| is_strict)
    {
        return Err(defined_twice(&first.ty.source_name(), &place(first), &place(second)));
    }
    warnings.extend(clashes.iter().filter(|(first, _)| !first.is_synthetic).map(|(first, second)| {
        let message = format!("duplicate class {}; {} is kept", first.ty.source_name(), place(first));
        Diagnostic::new(message).within(place(second))
    }));
    let kept = parts.into_iter().enumerate().filter(|(position, part)| winners[&part.ty] == *position);
    let mut kept: Vec<_> = kept.map(|(_, part)| (part.ty.name(), part.class)).collect();
    kept.sort_unstable_by_key(|&(name, _)| name);
    Ok(kept.into_iter().map(|(_, class)| class).collect())
}
