//! The numbers that make type tests and virtual calls constant-time.
//!
//! Classes are numbered in preorder, so that a class's subclasses are a range. Each interface has a bit in
//! every class. Calls with several targets are grouped into selectors, and each selector takes the first
//! slot that is free in all the classes that can receive it, so an interface call costs what a virtual one does.

use std::cmp::Reverse;

use cortado_abi::REFERENCE_SIZE;
use cortado_model::{MethodRef, Proto, Symbol, Type};
use cortado_program::{ClosedWorld, Targets};
use hashbrown::{HashMap, HashSet};

use crate::layout::Layouts;

pub(crate) struct Selector {
    /// What one of its calls resolves to.
    pub resolved: MethodRef,
    pub receivers: Vec<Type>,
    /// Of its slot, in a class.
    pub offset: u32,
}

#[derive(Default)]
pub(crate) struct Dispatch {
    /// A class's own id and its last subclass's.
    ids: HashMap<Type, (u32, u32)>,
    interface_bits: HashMap<Type, u32>,
    pub selectors: Vec<Selector>,
    selector_of: HashMap<MethodRef, usize>,
    /// By instantiated class.
    tables: HashMap<Type, Vec<usize>>,
    table_offset: u32,
}

impl Dispatch {
    pub fn new(world: &ClosedWorld, layouts: &Layouts) -> Self {
        let mut dispatch = Self::default();
        let mut next_bit = layouts.of(world.universe, Type::class()).size() * 8;
        let mut children: HashMap<Type, Vec<Type>> = HashMap::new();
        for class in world.classes.iter().filter_map(|&ty| world.universe.get(ty)) {
            if class.info.is_interface() {
                dispatch.interface_bits.insert(class.info.ty, next_bit);
                next_bit += 1;
            } else if let Some(parent) = class.info.superclass {
                children.entry(parent).or_default().push(class.info.ty);
            }
        }
        dispatch.table_offset = next_bit.div_ceil(8).next_multiple_of(REFERENCE_SIZE);
        dispatch.number(Type::object(), &children);
        dispatch.collect_selectors(world);
        dispatch.assign_slots();
        dispatch
    }

    fn number(&mut self, root: Type, children: &HashMap<Type, Vec<Type>>) {
        let (mut stack, mut last) = (vec![(root, None)], 0);
        while let Some((ty, id)) = stack.pop() {
            if let Some(id) = id {
                self.ids.insert(ty, (id, last));
                continue;
            }
            last += 1;
            stack.push((ty, Some(last)));
            stack.extend(children.get(&ty).into_iter().flatten().map(|&child| (child, None)));
        }
    }

    fn collect_selectors(&mut self, world: &ClosedWorld) {
        let mut by_key: HashMap<(Symbol, Proto, Option<Type>), usize> = HashMap::new();
        let mut seen = HashSet::new();
        for &call in world.virtual_calls.iter().filter(|&&call| world.targets(call) == Some(Targets::Many)) {
            let resolved = world.universe.resolve(call).expect("the call was linked");
            // Two package-private methods of one name need not override each other.
            let key =
                (call.name, call.proto, resolved.is_package_private().then_some(resolved.reference.owner));
            let index = *by_key.entry(key).or_insert_with(|| {
                self.selectors.push(Selector {
                    resolved: resolved.reference,
                    receivers: Vec::new(),
                    offset: 0,
                });
                self.selectors.len() - 1
            });
            self.selector_of.insert(call, index);
            let receivers =
                world.instances(call.owner).iter().filter(|&&receiver| seen.insert((index, receiver)));
            self.selectors[index].receivers.extend(receivers);
        }
    }

    fn assign_slots(&mut self) {
        let mut order: Vec<usize> = (0..self.selectors.len()).collect();
        order.sort_by_key(|&index| Reverse(self.selectors[index].receivers.len()));
        let mut taken: HashMap<Type, Vec<u64>> = HashMap::new();
        for index in order {
            let selector = &mut self.selectors[index];
            let mut busy: Vec<u64> = Vec::new();
            for words in selector.receivers.iter().filter_map(|receiver| taken.get(receiver)) {
                busy.resize(busy.len().max(words.len()), 0);
                busy.iter_mut().zip(words).for_each(|(busy, word)| *busy |= word);
            }
            let word = busy.iter().position(|&bits| bits != u64::MAX).unwrap_or(busy.len());
            let bit = busy.get(word).map_or(0, |bits| bits.trailing_ones());
            selector.offset = self.table_offset + (word as u32 * 64 + bit) * REFERENCE_SIZE;
            for &receiver in &selector.receivers {
                let words = taken.entry(receiver).or_default();
                words.resize(words.len().max(word + 1), 0);
                words[word] |= 1 << bit;
                self.tables.entry(receiver).or_default().push(index);
            }
        }
    }

    /// `None` for anything but a class that was reached.
    pub fn ids(&self, ty: Type) -> Option<(u32, u32)> {
        self.ids.get(&ty).copied()
    }

    pub fn interface_bit(&self, ty: Type) -> Option<u32> {
        self.interface_bits.get(&ty).copied()
    }

    /// `call` must have several targets.
    pub fn selector(&self, call: MethodRef) -> usize {
        self.selector_of[&call]
    }

    /// The selectors that an instance of the class can receive.
    pub fn table(&self, ty: Type) -> &[usize] {
        self.tables.get(&ty).map_or(&[], Vec::as_slice)
    }

    /// The size of the class object.
    pub fn class_size(&self, ty: Type) -> u32 {
        self.table(ty)
            .iter()
            .map(|&index| self.selectors[index].offset + REFERENCE_SIZE)
            .max()
            .unwrap_or(self.table_offset)
    }
}
