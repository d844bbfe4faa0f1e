//! Describes the heap as outside code can see it, in words that do not depend on how it came about.
//!
//! A write of the value that was there already does not show, nor does an object that outside code cannot
//! reach. The body's own objects are numbered in the order in which they are found, not allocated.

use hashbrown::HashMap;

use super::Seeded;
use crate::{Datum, Heap, Location, ObjectId, Source, World};

pub(super) struct View {
    /// The values that outside code was handed.
    pub(super) roots: String,
    /// What differs from the heap as outside code left it.
    pub(super) changes: String,
    /// The body's objects that outside code can reach for the first time, with their names.
    pub(super) escaping: HashMap<ObjectId, String>,
}

struct Search {
    found: Vec<ObjectId>,
    names: HashMap<ObjectId, String>,
}

impl Seeded<'_> {
    /// `None` while only the body can reach it.
    pub(super) fn shared_name(&self, heap: &Heap, object: ObjectId) -> Option<String> {
        match heap[object].source {
            Source::Literal(literal) => Some(literal.to_string()),
            Source::World => self.sampler.name(object).map(String::from),
            Source::Allocation | Source::Failure(_) => self.escaped.get(&object).cloned(),
        }
    }

    /// A description that does not change when an object escapes, so many of the body's objects share one.
    pub(super) fn lasting_name(&self, heap: &Heap, datum: Datum) -> String {
        describe(datum, |object| match heap[object].source {
            Source::Allocation | Source::Failure(_) => {
                format!("new {} {}", heap[object].ty, heap[object].length)
            }
            _ => self.shared_name(heap, object).unwrap_or_default(),
        })
    }

    pub(super) fn view(&mut self, heap: &mut Heap, roots: &[Datum]) -> View {
        let (mut shared, mut private) = (Vec::new(), HashMap::<_, Vec<_>>::new());
        for (location, datum) in heap.written().collect::<Vec<_>>() {
            if is_same(datum, self.unwritten(heap, location)) {
                continue;
            }
            match location.object().map(|object| (object, self.shared_name(heap, object))) {
                None => shared.push((place("", location), datum)),
                Some((_, Some(name))) => shared.push((place(&name, location), datum)),
                Some((object, None)) => private.entry(object).or_default().push((location, datum)),
            }
        }
        let mut search = Search { found: Vec::new(), names: HashMap::new() };
        let roots: Vec<_> = roots.iter().map(|&root| self.name(heap, &mut search, root)).collect();
        let (mut changes, mut batch) = (Vec::new(), shared);
        for index in 0.. {
            batch.sort_by(|a, b| a.0.cmp(&b.0));
            for (place, datum) in batch.drain(..) {
                changes.push(format!("{place} = {}", self.name(heap, &mut search, datum)));
            }
            let Some(object) = search.found.get(index) else { break };
            let contents = private.remove(object).into_iter().flatten();
            batch.extend(contents.map(|(location, datum)| (place(&search.names[object], location), datum)));
        }
        View { roots: roots.join(", "), changes: changes.join(", "), escaping: search.names }
    }

    fn name(&self, heap: &Heap, search: &mut Search, datum: Datum) -> String {
        describe(datum, |object| {
            let name_anew = || {
                search.found.push(object);
                let (data, number) = (&heap[object], self.escaped.len() + search.found.len());
                match &data.source {
                    Source::Failure(trace) => format!("new {}#{number}({trace})", data.ty),
                    _ if data.ty.element().is_some() => {
                        format!("new {}#{number}(length {})", data.ty, data.length)
                    }
                    _ => format!("new {}#{number}", data.ty),
                }
            };
            let shared = self.shared_name(heap, object);
            shared.unwrap_or_else(|| search.names.entry(object).or_insert_with(name_anew).clone())
        })
    }
}

/// `holder` names the location's object, if it has one.
pub(super) fn place(holder: &str, location: Location) -> String {
    match location {
        Location::Static(field) => field.to_string(),
        Location::Field(_, field) => format!("{holder}.({field})"),
        Location::Element(_, index) => format!("{holder}[{index}]"),
    }
}

/// All NaNs look alike, since Java leaves their bits open. The two zeros differ.
fn describe(datum: Datum, name: impl FnOnce(ObjectId) -> String) -> String {
    match datum {
        Datum::Int(number) => number.to_string(),
        Datum::Long(number) => format!("{number}L"),
        Datum::Float(number) => format!("{number:?}f"),
        Datum::Double(number) => format!("{number:?}d"),
        Datum::Null => "null".into(),
        Datum::Object(object) => name(object),
    }
}

fn is_same(a: Datum, b: Datum) -> bool {
    match (a, b) {
        (Datum::Float(a), Datum::Float(b)) => is_same(Datum::Double(a.into()), Datum::Double(b.into())),
        (Datum::Double(a), Datum::Double(b)) => a.to_bits() == b.to_bits() || a.is_nan() && b.is_nan(),
        _ => a == b,
    }
}
