//! Every class and member of a program, with its bytes before and after, and what first reached it.

use std::collections::BTreeMap;

use cortado_classfile::MemberIndex;
use cortado_model::{MethodRef, Type};
use cortado_program::{Class, ClosedWorld, Item, Pin, Reason, UnboundedSite};
use hashbrown::HashMap;

use super::Product;

/// In the order of `FATES` in `web/size/model.js`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fate {
    Kept,
    /// It is reached, but was inlined, merged or found to do nothing.
    Absorbed,
    Removed,
    /// The compiler made it.
    Made,
    /// It is no part of the input or the output, and is listed since it leads to what is.
    Outside,
}

pub(super) struct Row {
    pub item: Item,
    /// Before and after. Those of a class leave out its members.
    pub bytes: [u64; 2],
    pub fate: Fate,
    pub reason: Option<Reason>,
    /// Why it is not renamed.
    pub name_reason: Option<Reason>,
    /// What the output calls it, if that differs.
    pub new_name: Option<String>,
}

#[derive(Default)]
pub struct Inventory {
    /// A class comes before its members.
    pub(super) rows: Vec<Row>,
    pub(super) numbers: HashMap<Item, usize>,
    /// The bytes that belong to no class, by group and name.
    pub(super) extras: BTreeMap<(&'static str, String), [u64; 2]>,
    pub(super) sites: Vec<UnboundedSite>,
    /// How many restrictions each reason was the first to ask for.
    pub(super) pin_counts: HashMap<Reason, u64>,
    /// How many methods the analysis scanned, which tells how long a build takes.
    pub(super) method_count: usize,
}

impl Inventory {
    /// The program's classes and, for an executable, those of the library that were reached. No item has bytes in
    /// the output yet.
    pub fn new(world: &ClosedWorld, product: Product) -> Self {
        let (universe, is_native) = (world.universe, product == Product::Executable);
        let mut inventory = Self { method_count: world.methods.len(), ..Self::default() };
        let reached = world.classes.iter().copied().filter(|_| is_native);
        for ty in universe.source.program_classes().into_iter().chain(reached) {
            match universe.get(ty) {
                _ if inventory.numbers.contains_key(&Item::Class(ty)) => {}
                Some(class) => inventory.add_class(world, class, is_native),
                // An executable lacks a class that cannot be loaded. `shrink` copies it without a look.
                None if is_native => {
                    let (file, row) =
                        (universe.source.find(ty.name()).ok().flatten(), inventory.row(Item::Class(ty)));
                    (row.fate, row.bytes[0]) =
                        (Fate::Removed, file.map_or(0, |file| file.bytes.len() as u64));
                }
                None => {}
            }
        }
        for &(item, pin, reason) in world.pins.log() {
            *inventory.pin_counts.entry(reason).or_default() += 1;
            if let Some(&number) =
                inventory.numbers.get(&item).filter(|_| pin.contains(Pin::NAME) && !is_native)
            {
                inventory.rows[number].name_reason = Some(reason);
            }
        }
        let is_program =
            |site: &&UnboundedSite| universe.get(site.method.owner).is_some_and(Class::is_program);
        inventory.sites = world.unbounded_sites.iter().filter(is_program).copied().collect();
        inventory.add_outsiders(world);
        inventory
    }

    fn add_class(&mut self, world: &ClosedWorld, class: &Class, is_native: bool) {
        let (holder, file) = (Item::Class(class.info.ty), class.file.as_ref());
        let size = |member: MemberIndex| file.map_or(0, |file| file.member_size(member) as u64);
        let fields = class.field_ids().enumerate().map(|(index, field)| {
            (
                Item::Field(field),
                if index < class.declared_fields { size(MemberIndex::Field(index)) } else { 0 },
            )
        });
        let own_methods = file.and_then(|file| file.method_outlines().ok()).unwrap_or_default();
        let indices: HashMap<MethodRef, usize> = own_methods.iter().map(|it| it.method).zip(0..).collect();
        let methods = class.methods.iter().map(|method| {
            let index = indices.get(&method.reference);
            (Item::Method(method.reference), index.map_or(0, |&index| size(MemberIndex::Method(index))))
        });
        let members: Vec<_> = fields.chain(methods).collect();
        let rest =
            file.map_or(0, |file| file.bytes().len() as u64) - members.iter().map(|it| it.1).sum::<u64>();
        for (item, before) in [(holder, rest)].into_iter().chain(members) {
            let row = self.row(item);
            row.bytes[0] = before;
            (row.fate, row.reason) = match item {
                Item::Field(_) if is_native && world.is_live(holder) => {
                    (Fate::Absorbed, world.reason(item).or(Some(Reason::Item(holder))))
                }
                _ if world.is_live(item) => (Fate::Absorbed, world.reason(item)),
                _ => (Fate::Removed, None),
            };
        }
    }

    /// Adds what chains of reasons lead through.
    fn add_outsiders(&mut self, world: &ClosedWorld) {
        let mut pending: Vec<Reason> =
            self.sites.iter().map(|site| Reason::Reflection(site.method)).collect();
        pending.extend(self.rows.iter().flat_map(|row| [row.reason, row.name_reason]).flatten());
        while let Some(reason) = pending.pop() {
            let Some(item) = item_of(reason).filter(|item| !self.numbers.contains_key(item)) else {
                continue;
            };
            for item in [Item::Class(item.class()), item] {
                if !self.numbers.contains_key(&item) {
                    let row = self.row(item);
                    (row.fate, row.reason) = (Fate::Outside, world.reason(item));
                    pending.extend(row.reason);
                }
            }
        }
    }

    /// One that the input lacks is added.
    fn row(&mut self, item: Item) -> &mut Row {
        if !self.numbers.contains_key(&item) {
            if !matches!(item, Item::Class(_)) {
                self.row(Item::Class(item.class()));
            }
            self.numbers.insert(item, self.rows.len());
            self.rows.push(Row {
                item,
                bytes: [0; 2],
                fate: Fate::Made,
                reason: None,
                name_reason: None,
                new_name: None,
            });
        }
        &mut self.rows[self.numbers[&item]]
    }

    /// The output has the item, and these are some of its bytes.
    pub fn charge(&mut self, item: Item, bytes: u64) {
        let row = self.row(item);
        row.bytes[1] += bytes;
        row.fate = match row.fate {
            Fate::Kept | Fate::Absorbed => Fate::Kept,
            // A pass made another under the name of one that was removed.
            Fate::Removed | Fate::Made | Fate::Outside => Fate::Made,
        };
    }

    pub(super) fn rename(&mut self, item: Item, name: String) {
        self.row(item).new_name.get_or_insert(name);
    }

    /// Adds to the output's bytes that are listed under `group` and `name`.
    pub fn charge_extra(&mut self, group: &'static str, name: &str, bytes: u64) {
        self.extras.entry((group, name.to_owned())).or_default()[1] += bytes;
    }

    /// Comes after the last charge. The roots of an executable have no reasons, and its fields no bytes of their own.
    pub fn finish_executable(&mut self, (main_class, main): (Type, MethodRef)) {
        for number in 0..self.rows.len() {
            let holder = self.rows[self.numbers[&Item::Class(self.rows[number].item.class())]].fate;
            let row = &mut self.rows[number];
            if matches!(row.item, Item::Field(_)) && row.fate == Fate::Absorbed {
                row.fate = holder;
            }
            if row.reason.is_none() && !matches!(row.fate, Fate::Removed | Fate::Made) {
                let is_entry = row.item == Item::Class(main_class) || row.item == Item::Method(main);
                row.reason =
                    Some(Reason::Root(if is_entry { "the entry point" } else { "the runtime" }.into()));
            }
        }
    }

    /// Those that are reached.
    pub(super) fn methods_of(&self, class: Type) -> impl Iterator<Item = MethodRef> {
        self.rows.iter().filter_map(move |row| match row.item {
            Item::Method(method) if method.owner == class && row.fate != Fate::Removed => Some(method),
            _ => None,
        })
    }

    /// Before and after.
    pub(super) fn totals(&self) -> [u64; 2] {
        let all = || self.rows.iter().map(|row| row.bytes).chain(self.extras.values().copied());
        [0, 1].map(|side| all().map(|bytes| bytes[side]).sum())
    }

    /// By row: the reflective site or the root that comes first in its chain of reasons.
    pub(super) fn nearest_causes(&self) -> Vec<Option<Reason>> {
        let (mut causes, mut is_seen) = (vec![None; self.rows.len()], vec![false; self.rows.len()]);
        for first in 0..self.rows.len() {
            let (mut chain, mut number) = (Vec::new(), first);
            let cause = loop {
                if std::mem::replace(&mut is_seen[number], true) {
                    break causes[number];
                }
                chain.push(number);
                match self.rows[number].reason {
                    Some(Reason::Item(next)) => number = self.numbers[&next],
                    cause => break cause,
                }
            };
            chain.into_iter().for_each(|number| causes[number] = cause);
        }
        causes
    }
}

pub(super) fn item_of(reason: Reason) -> Option<Item> {
    match reason {
        Reason::Root(_) => None,
        Reason::Item(item) => Some(item),
        Reason::Reflection(method) => Some(Item::Method(method)),
    }
}
