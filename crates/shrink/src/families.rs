//! Groups the methods that share their callers, and so their arguments, results and signature.
//!
//! A method that every call names and selects directly is alone. The others are grouped by name and descriptor,
//! which is coarse but needs no walk of the hierarchy.

use cortado_model::{Access, MethodRef, Proto, Symbol};
use cortado_program::{Item, Targets, Usage};
use hashbrown::{HashMap, HashSet};

use crate::Program;

pub(crate) struct Family {
    pub members: Vec<MethodRef>,
    /// Whether it has callers or implementations that we do not see, or may not change.
    pub is_open: bool,
    pub is_dispatched: bool,
}

pub(crate) struct Families {
    pub all: Vec<Family>,
    by_method: HashMap<MethodRef, u32>,
}

impl Families {
    pub fn find(program: &Program) -> Self {
        let Program { universe, reached, pins, .. } = program;
        let mut shared = HashSet::new();
        for &call in &reached.virtual_calls {
            let Ok(resolved) = universe.resolve(call) else { continue };
            match reached.targets(call) {
                Some(Targets::One(target)) if target == resolved.reference => {}
                Some(Targets::One(target)) => shared.extend([target, resolved.reference]),
                _ => _ = shared.insert(resolved.reference),
            }
        }
        let mut families =
            Self { all: Vec::new(), by_method: HashMap::with_capacity(program.bodies.all.len()) };
        let mut by_signature = HashMap::<(Symbol, Proto), u32>::new();
        for &ty in &program.classes {
            let (is_intact, is_subclassed) = (program.is_intact(ty), reached.has_foreign_instances(ty));
            for method in &program.class(ty).methods {
                let (reference, usage) = (method.reference, reached.method_usage(method.reference));
                let is_dispatched = !method.is_direct()
                    && (usage.contains(Usage::DISPATCHED)
                        || !usage.contains(Usage::RUNS)
                        || shared.contains(&reference));
                let mut index = families.all.len() as u32;
                if is_dispatched {
                    index = *by_signature.entry((reference.name, reference.proto)).or_insert(index);
                }
                if index == families.all.len() as u32 {
                    families.all.push(Family { members: Vec::new(), is_open: false, is_dispatched });
                }
                let family = &mut families.all[index as usize];
                family.members.push(reference);
                family.is_open |= is_intact
                    || !pins.is_free(Item::Method(reference))
                    || usage.intersects(Usage::HANDLE | Usage::CALLBACK)
                    || is_subclassed && !method.is_direct() && !method.access.contains(Access::FINAL);
                families.by_method.insert(reference, index);
            }
        }
        // A call that resolves to an inherited method of the library may still select one of ours.
        for outside in shared.iter().filter(|method| !universe.is_output(method.owner)) {
            if let Some(&index) = by_signature.get(&(outside.name, outside.proto)) {
                families.all[index as usize].is_open = true;
            }
        }
        families
    }

    /// The family of a method, or of whatever a call may run, unless that is open or not ours.
    #[inline]
    pub fn closed(&self, program: &Program, call: MethodRef) -> Option<usize> {
        if !program.universe.is_output(call.owner) {
            return None;
        }
        let inherited = || self.by_method.get(&program.universe.resolve(call).ok()?.reference);
        let index = *self.by_method.get(&call).or_else(inherited)? as usize;
        (!self.all[index].is_open).then_some(index)
    }
}
