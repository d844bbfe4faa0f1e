//! Writing. What the classes name is collected and numbered (`pools`); each class is encoded with those numbers, in
//! parallel (`class`); and the items are laid out, equal ones once (`layout`). The bytes do not depend on the order
//! of the classes or of their members.

mod class;
mod code;
mod debug;
mod distribute;
mod jumbo;
mod layout;
mod output;
mod pools;
mod value;

use std::sync::mpsc;

use cortado_model::{Result, Symbol, Type, bail};
use hashbrown::HashMap;

use self::class::EncodedClass;
use self::pools::Indices;
use crate::{Api, Class};

#[derive(Clone, Debug, Default)]
pub struct WriteOptions {
    pub api: Api,
    /// Strings that every file holds, such as `~~D8{"min-api":21}`.
    pub markers: Vec<Symbol>,
    /// The classes that go into the first file, as far as they fit.
    pub startup: Vec<Type>,
    /// Whether a mapping file counts on ART giving the address for the line in a method without debug information.
    /// If `const-string/jumbo` moves the instructions of such a method, it gets its former addresses as lines.
    pub addresses_are_lines: bool,
}

/// Writes as many files as the classes need, and none for no classes.
pub fn write(classes: Vec<Class>, options: &WriteOptions) -> Result<Vec<Vec<u8>>> {
    if classes.is_empty() {
        return Ok(Vec::new());
    }
    let order = supertypes_first(&classes)?;
    let ordered: Vec<&Class> = order.iter().map(|&position| &classes[position]).collect();
    if distribute::may_fit(&classes) {
        let indices = Indices::collect(&ordered);
        if distribute::fits(indices.counts(), options.api) {
            let file = unsealed_file(&ordered, indices, options)?;
            return Ok(vec![seal_and_free(file, classes)]);
        }
    }
    let write = &|classes: Vec<Class>| {
        let ordered: Vec<&Class> = classes.iter().collect();
        let file = unsealed_file(&ordered, Indices::collect(&ordered), options)?;
        Ok(seal_and_free(file, classes))
    };
    // Filling takes one thread, so the others write the files that are full.
    let mut files = Vec::new();
    rayon::scope(|scope| {
        distribute::distribute(classes, &order, options, |classes| {
            let (sender, receiver) = mpsc::channel();
            files.push(receiver);
            scope.spawn(move |_| _ = sender.send(write(classes)));
        });
    });
    files.into_iter().flatten().collect()
}

/// Writes one file, or fails if the classes need more.
pub fn write_single(classes: &[Class], options: &WriteOptions) -> Result<Vec<u8>> {
    let ordered: Vec<&Class> =
        supertypes_first(classes)?.into_iter().map(|position| &classes[position]).collect();
    unsealed_file(&ordered, Indices::collect(&ordered), options).map(output::seal)
}

/// Hashing takes one thread, and freeing about as long.
fn seal_and_free(file: Vec<u8>, classes: Vec<Class>) -> Vec<u8> {
    join_if(classes.len() >= crate::FEW_CLASSES, || output::seal(file), || drop(classes)).0
}

/// Waking a second thread costs more than a small job.
fn join_if<A: Send, B: Send>(
    is_large: bool,
    first: impl FnOnce() -> A + Send,
    second: impl FnOnce() -> B + Send,
) -> (A, B) {
    if is_large { rayon::join(first, second) } else { (first(), second()) }
}

fn unsealed_file(classes: &[&Class], mut indices: Indices, options: &WriteOptions) -> Result<Vec<u8>> {
    let mut texts = Vec::new();
    let rows = indices.number(&options.markers, &mut texts);
    distribute::check_limits(rows.counts(indices.call_sites)).map_err(|error| match classes {
        [only] => error.within(only.ty.source_name()),
        _ => error,
    })?;
    let mut call_sites = 0;
    let with_first_call_site = classes.iter().map(|&class| {
        let first = call_sites;
        if indices.call_sites > 0 {
            let codes = class.methods.iter().flat_map(|method| &method.code);
            call_sites += codes.map(|code| code.call_sites.len() as u32).sum::<u32>();
        }
        (class, first)
    });
    let encoded =
        crate::map_in_parallel(&with_first_call_site.collect::<Vec<_>>(), |&(class, first_call_site)| {
            EncodedClass::new(class, first_call_site, &indices, options)
                .map_err(|error| error.within(class.ty.source_name()))
        });
    let encoded = encoded.into_iter().collect::<Result<Vec<_>>>()?;
    let (file, has_valid_names) = join_if(
        classes.len() >= crate::FEW_CLASSES,
        || layout::file(&encoded, &rows, options.api),
        || indices.has_valid_names(options.api),
    );
    if !has_valid_names {
        classes.iter().try_for_each(|class| crate::check_names(class, options.api))?;
    }
    file
}

/// The positions of the classes by name, except that each follows those of its supertypes that are among them.
fn supertypes_first(classes: &[Class]) -> Result<Vec<usize>> {
    #[derive(Clone, Copy, PartialEq)]
    enum State {
        Waiting,
        Open,
        Placed,
    }
    let mut by_name: Vec<usize> = (0..classes.len()).collect();
    by_name.sort_by_key(|&position| classes[position].ty.name());
    let mut positions = HashMap::with_capacity(classes.len());
    for &position in &by_name {
        if positions.insert(classes[position].ty, position).is_some() {
            bail!("Type {} is defined multiple times", classes[position].ty.source_name());
        }
    }
    let (mut states, mut order) = (vec![State::Waiting; classes.len()], Vec::with_capacity(classes.len()));
    let mut stack: Vec<(usize, bool)> = by_name.into_iter().rev().map(|position| (position, false)).collect();
    while let Some((position, is_leaving)) = stack.pop() {
        match states[position] {
            _ if is_leaving => {
                states[position] = State::Placed;
                order.push(position);
            }
            State::Placed => {}
            State::Open => bail!("{}: it is its own supertype", classes[position].ty.source_name()),
            State::Waiting => {
                states[position] = State::Open;
                stack.push((position, true));
                stack.extend(
                    classes[position].supertypes().filter_map(|ty| Some((*positions.get(&ty)?, false))),
                );
            }
        }
    }
    Ok(order)
}
