//! Divides classes among files, each within the limits of 16-bit indices. Start-up classes go first. A package stays
//! in one file where that wastes little room, since its classes share most of their strings.

use cortado_model::{Result, Symbol, Type, bail};
use hashbrown::{HashMap, HashSet};

use super::WriteOptions;
use crate::{Api, Class, Reference};

/// In the order of [`TABLES`].
pub(super) type Counts = [usize; 6];

const TABLES: [&str; 6] = ["types", "prototypes", "fields", "methods", "method handles", "call sites"];

/// ART takes field 65535 for no field, as it does type and prototype 65535.
const LIMITS: Counts = [65_535, 65_535, 65_535, 65_536, 65_536, 65_536];

/// A file is closed, and not topped up with part of a package, once a table is this full.
const FULL_PERCENT: usize = 90;

fn limits(api: Api) -> Counts {
    let mut limits = LIMITS;
    if api.crashes_on_many_types() {
        limits[0] = 32_768;
    }
    limits
}

pub(super) fn fits(counts: Counts, api: Api) -> bool {
    counts.into_iter().zip(limits(api)).all(|(count, limit)| count <= limit)
}

/// By the methods that they define, which is quicker than counting all that they name.
pub(super) fn may_fit(classes: &[Class]) -> bool {
    classes.iter().map(|class| class.methods.len()).sum::<usize>() <= LIMITS[3]
}

pub(super) fn check_limits(counts: Counts) -> Result<()> {
    for ((count, limit), table) in counts.into_iter().zip(LIMITS).zip(TABLES) {
        if count > limit {
            bail!("Cannot fit requested classes in a single dex file (# {table}: {count} > {limit})");
        }
    }
    Ok(())
}

/// A row of a table, without what handles hold beyond it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Row {
    Whole(Reference),
    /// With its type or prototype.
    Member(Type, Symbol, Reference),
}

/// The rows of the file that is being filled.
#[derive(Default)]
struct Tally {
    rows: HashSet<Row>,
    counts: Counts,
    /// Since the last commitment.
    added: Vec<Row>,
}

impl Tally {
    fn add(&mut self, reference: Reference) {
        let (table, row) = match reference {
            Reference::String(_) => return,
            Reference::CallSite(_) => return self.counts[5] += 1,
            Reference::Type(_) => (0, Row::Whole(reference)),
            Reference::Proto(_) => (1, Row::Whole(reference)),
            Reference::Field(field) => (2, Row::Member(field.owner, field.name, Reference::Type(field.ty))),
            Reference::Method(it) => (3, Row::Member(it.owner, it.name, Reference::Proto(it.proto))),
            Reference::MethodHandle(_) => (4, Row::Whole(reference)),
        };
        if self.rows.insert(row) {
            self.counts[table] += 1;
            self.added.push(row);
            reference.parts().for_each(|part| self.add(part));
        }
    }

    /// Adds all of the classes, or none.
    fn take<'c>(&mut self, mut classes: impl Iterator<Item = &'c Class>, api: Api) -> bool {
        let before = self.counts;
        self.added.clear();
        let is_taken = classes.all(|class| {
            class.for_each_reference(&mut |reference| self.add(reference));
            fits(self.counts, api)
        });
        if !is_taken {
            self.counts = before;
            self.added.iter().for_each(|row| _ = self.rows.remove(row));
        }
        is_taken
    }

    fn is_nearly_full(&self, api: Api) -> bool {
        self.counts.into_iter().zip(limits(api)).any(|(count, limit)| 100 * count >= FULL_PERCENT * limit)
    }

    fn clear(&mut self) {
        self.rows.clear();
        self.counts = Counts::default();
    }
}

/// Gives `close` the classes of each file, in the given order, as soon as the file is full.
pub(super) fn distribute(
    classes: Vec<Class>,
    order: &[usize],
    options: &WriteOptions,
    mut close: impl FnMut(Vec<Class>),
) {
    let api = options.api;
    let startup: HashMap<Type, usize> =
        options.startup.iter().enumerate().rev().map(|(rank, &ty)| (ty, rank)).collect();
    let mut places = vec![0; classes.len()];
    order.iter().enumerate().for_each(|(place, &position)| places[position] = place);
    // Each start-up class is a group of its own, and so is each package after them.
    let group = |ty: Type| (startup.get(&ty).copied().unwrap_or(usize::MAX), ty.package());
    let mut sorted: Vec<_> = places.into_iter().zip(classes).collect();
    sorted.sort_by_cached_key(|(_, class)| (group(class.ty), class.ty.name()));

    let (mut waiting, mut file, mut tally) = (sorted.into_iter().peekable(), Vec::new(), Tally::default());
    let mut close = |file: &mut Vec<(usize, Class)>, tally: &mut Tally| {
        tally.clear();
        file.sort_unstable_by_key(|&(place, _)| place);
        if !file.is_empty() {
            close(file.drain(..).map(|(_, class)| class).collect());
        }
    };
    while let Some(key) = waiting.peek().map(|(_, class)| group(class.ty)) {
        let members = Vec::from_iter(std::iter::from_fn(|| waiting.next_if(|(_, it)| group(it.ty) == key)));
        let whole = || members.iter().map(|(_, class)| class);
        let mut is_taken = tally.take(whole(), api);
        if !is_taken && tally.is_nearly_full(api) {
            close(&mut file, &mut tally);
            is_taken = tally.take(whole(), api);
        }
        for (place, class) in members {
            if !is_taken && !tally.take([&class].into_iter(), api) {
                close(&mut file, &mut tally);
                // If it is too much alone, it gets a file to itself, where the error can name it.
                class.for_each_reference(&mut |reference| tally.add(reference));
            }
            file.push((place, class));
        }
    }
    close(&mut file, &mut tally);
}
