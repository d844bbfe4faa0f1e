//! The index of everything that a file names, and the rows of its tables in the order that the format demands.

use std::cmp::Ordering;
use std::hash::Hash;

use cortado_model::{FieldRef, MethodHandle, MethodRef, Proto, Referent, Symbol, Type};
use hashbrown::HashMap;
use hashbrown::hash_map::Entry;
use rayon::prelude::*;

use super::distribute::Counts;
use super::join_if;
use crate::format::REFERENCE_KINDS;
use crate::{Api, Class, Reference, text};

/// Sorting fewer rows than this is not worth a second thread.
const FEW_ROWS: usize = 4096;

/// Several handles may get one index, since they can differ in what a file does not record.
#[derive(Default)]
pub(super) struct Indices {
    strings: HashMap<Symbol, u32>,
    types: HashMap<Type, u32>,
    protos: HashMap<Proto, u32>,
    fields: HashMap<FieldRef, u32>,
    methods: HashMap<MethodRef, u32>,
    handles: HashMap<MethodHandle, u32>,
    pub call_sites: usize,
}

pub(super) struct Rows<'t> {
    pub strings: Vec<Text<'t>>,
    /// The index of each descriptor.
    pub types: Vec<u32>,
    /// Result, parameters and shorty.
    pub protos: Vec<(u32, Vec<u32>, u32)>,
    /// Owner, name, and type or prototype.
    pub fields: Vec<[u32; 3]>,
    pub methods: Vec<[u32; 3]>,
    /// Type and member.
    pub handles: Vec<[u32; 2]>,
}

impl Rows<'_> {
    pub fn counts(&self, call_sites: usize) -> Counts {
        let Self { types, protos, fields, methods, handles, .. } = self;
        [types.len(), protos.len(), fields.len(), methods.len(), handles.len(), call_sites]
    }
}

#[derive(PartialEq, Eq)]
pub(super) struct Text<'t> {
    /// The first bytes, which decide most comparisons without a look at the rest.
    prefix: u64,
    pub bytes: &'t [u8],
    pub utf16_len: u32,
}

impl<'t> Text<'t> {
    fn new(bytes: &'t [u8]) -> Self {
        let Some(len) = text::utf16_len(bytes).filter(|_| !bytes.contains(&0)) else {
            // Old class files may spell a character in more bytes than it needs. ART refuses that.
            return Self::new(Symbol::from_utf16(Symbol::new(bytes).utf16()).bytes());
        };
        let prefix = u64::from_be_bytes(std::array::from_fn(|at| bytes.get(at).map_or(0, text::rank)));
        Self { prefix, bytes, utf16_len: len as u32 }
    }
}

impl Ord for Text<'_> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.prefix.cmp(&other.prefix).then_with(|| text::compare(self.bytes, other.bytes))
    }
}

impl PartialOrd for Text<'_> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// Returns the distinct rows in order, and gives each entry the position of its row.
fn rank<'i, R: Ord + Send>(entries: impl Iterator<Item = (R, &'i mut u32)>) -> Vec<R> {
    let mut entries: Vec<_> = entries.collect();
    let compare = |left: &(R, &mut u32), right: &(R, &mut u32)| left.0.cmp(&right.0);
    if entries.len() < FEW_ROWS {
        entries.sort_unstable_by(compare);
    } else {
        entries.par_sort_unstable_by(compare);
    }
    let mut rows = Vec::with_capacity(entries.len());
    for (row, index) in entries {
        if rows.last() != Some(&row) {
            rows.push(row);
        }
        *index = rows.len() as u32 - 1;
    }
    rows
}

#[inline]
fn is_new<K: Hash + Eq>(map: &mut HashMap<K, u32>, key: K) -> bool {
    let Entry::Vacant(entry) = map.entry(key) else { return false };
    entry.insert(0);
    true
}

impl Indices {
    /// Every index is zero until [`Indices::number`].
    pub fn collect(classes: &[&Class]) -> Self {
        let collect = |classes: &[&Class]| {
            let mut indices = Self::default();
            classes
                .iter()
                .for_each(|class| class.for_each_reference(&mut |reference| indices.add(reference)));
            indices
        };
        if classes.len() < crate::FEW_CLASSES {
            return collect(classes);
        }
        // Merging is serial, so there are few parts.
        let parts = rayon::current_num_threads().min(4);
        classes
            .par_chunks(classes.len().div_ceil(parts))
            .map(collect)
            .reduce_with(Self::merge)
            .unwrap_or_default()
    }

    fn merge(mut self, other: Self) -> Self {
        self.strings.extend(other.strings);
        self.types.extend(other.types);
        self.protos.extend(other.protos);
        self.fields.extend(other.fields);
        self.methods.extend(other.methods);
        self.handles.extend(other.handles);
        self.call_sites += other.call_sites;
        self
    }

    #[inline]
    fn add(&mut self, reference: Reference) {
        let is_first = match reference {
            Reference::String(text) => is_new(&mut self.strings, text),
            Reference::Type(ty) => is_new(&mut self.types, ty),
            Reference::CallSite(_) => return self.call_sites += 1,
            Reference::Field(field) => is_new(&mut self.fields, field),
            Reference::Method(method) => is_new(&mut self.methods, method),
            Reference::Proto(proto) => is_new(&mut self.protos, proto),
            Reference::MethodHandle(handle) => is_new(&mut self.handles, handle),
        };
        if is_first {
            reference.parts().for_each(|part| self.add(part));
        }
    }

    /// No fewer than there will be rows.
    pub fn counts(&self) -> Counts {
        let Self { types, protos, fields, methods, handles, call_sites, .. } = self;
        [types.len(), protos.len(), fields.len(), methods.len(), handles.len(), *call_sites]
    }

    pub fn has_valid_names(&self, api: Api) -> bool {
        let names =
            self.fields.keys().map(|field| field.name).chain(self.methods.keys().map(|method| method.name));
        let types = self.types.keys().copied().map(text::level_of_type);
        types
            .chain(names.map(text::level_of_member_name))
            .all(|level| level.is_some_and(|level| level <= api))
    }

    /// `texts` is where descriptors and shorties are spelled out.
    pub fn number<'t>(&mut self, markers: &[Symbol], texts: &'t mut Vec<u8>) -> Rows<'t> {
        let strings = self.number_strings(markers, texts);
        let Self { strings: string, types: ty, protos: proto, fields, methods, .. } = self;
        let types = rank(ty.values_mut().map(|descriptor| (*descriptor, descriptor)));
        let protos = rank(proto.iter_mut().map(|(proto, shorty)| {
            (
                (
                    ty[&proto.result],
                    proto.parameters.iter().map(|parameter| ty[parameter]).collect(),
                    *shorty,
                ),
                shorty,
            )
        }));
        let field_row = |field: &FieldRef| [ty[&field.owner], string[&field.name], ty[&field.ty]];
        let method_row = |method: &MethodRef| [ty[&method.owner], string[&method.name], proto[&method.proto]];
        let (fields, methods) = join_if(
            methods.len() >= FEW_ROWS,
            || rank(fields.iter_mut().map(|(field, index)| (field_row(field), index))),
            || rank(methods.iter_mut().map(|(method, index)| (method_row(method), index))),
        );
        let handles = rank(self.handles.iter_mut().map(|(handle, index)| {
            let kind = REFERENCE_KINDS.iter().position(|&kind| kind == handle.reference_kind);
            let member = match handle.referent {
                Referent::Field(field) => self.fields[&field],
                Referent::Method(method) => self.methods[&method],
            };
            ([kind.expect("readers check the kind") as u32, member], index)
        }));
        Rows { strings, types, protos, fields, methods, handles }
    }

    /// Leaves each type with the index of its descriptor, and each prototype with that of its shorty.
    fn number_strings<'t>(&mut self, markers: &[Symbol], texts: &'t mut Vec<u8>) -> Vec<Text<'t>> {
        self.strings.extend(markers.iter().map(|&marker| (marker, 0)));
        let mut spelled = Vec::with_capacity(self.types.len() + self.protos.len());
        for (ty, index) in &mut self.types {
            let start = texts.len();
            ty.append_descriptor(texts);
            spelled.push((start..texts.len(), index));
        }
        for (&proto, index) in &mut self.protos {
            let start = texts.len();
            texts.extend(text::shorty(proto));
            spelled.push((start..texts.len(), index));
        }
        let texts: &'t [u8] = texts;
        let spelled = spelled.into_iter().map(|(range, index)| (&texts[range], index));
        let all: Vec<_> =
            self.strings.iter_mut().map(|(symbol, index)| (symbol.bytes(), index)).chain(spelled).collect();
        let measured =
            all.into_par_iter().with_min_len(FEW_ROWS).map(|(bytes, index)| (Text::new(bytes), index));
        rank(measured.collect::<Vec<_>>().into_iter())
    }

    #[inline]
    pub fn string(&self, text: Symbol) -> u32 {
        self.strings[&text]
    }

    #[inline]
    pub fn ty(&self, ty: Type) -> u32 {
        self.types[&ty]
    }

    /// A call site's is its position in its method.
    #[inline]
    pub fn of(&self, reference: Reference) -> u32 {
        match reference {
            Reference::String(text) => self.string(text),
            Reference::Type(ty) => self.ty(ty),
            Reference::Field(field) => self.fields[&field],
            Reference::Method(method) => self.methods[&method],
            Reference::Proto(proto) => self.protos[&proto],
            Reference::MethodHandle(handle) => self.handles[&handle],
            Reference::CallSite(position) => position,
        }
    }
}
