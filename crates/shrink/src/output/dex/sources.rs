//! Which classes and methods of the input each one of the output stands for, so that profiles can follow.

use cortado_ir::Body;
use cortado_model::{MethodRef, Type};
use cortado_program::Item;
use hashbrown::{HashMap, HashSet};

use crate::{Names, Program};

/// Each pair has an item by its name in the output, and then one of the input.
#[derive(Default)]
pub struct Sources {
    pub classes: Vec<(Type, Type)>,
    pub methods: Vec<(MethodRef, MethodRef)>,
    /// What desugaring or a pass made, and which holds no method of the input.
    pub made_classes: Vec<Type>,
    pub made_methods: Vec<MethodRef>,
}

impl Sources {
    pub(super) fn trace(program: &Program, names: &Names) -> Self {
        let rename = |method: MethodRef| {
            let proto = method.proto.map_bases(&|ty| names.class(ty));
            MethodRef::new(names.class(method.owner), names.method(method), proto, method.owner_is_interface)
        };
        let has_no_source = |body: &&Body| {
            program.origin(Item::Method(body.method)).is_none()
                && body.positions.values().all(|frame| frame.caller.is_some() || frame.line.is_none())
        };
        let is_made = |&&ty: &&Type| program.class(ty).file.is_none();
        Self {
            classes: held_classes(program).into_iter().map(|(ty, input)| (names.class(ty), input)).collect(),
            made_methods: program
                .bodies
                .all
                .iter()
                .filter(has_no_source)
                .map(|it| rename(it.method))
                .collect(),
            methods: held_code(program).into_iter().map(|(method, input)| (rename(method), input)).collect(),
            made_classes: program.classes.iter().filter(is_made).map(|&ty| names.class(ty)).collect(),
        }
    }
}

/// A class stands for itself, for those that were merged into it, and for those whose members it took.
fn held_classes(program: &Program) -> Vec<(Type, Type)> {
    let (mut links, mut survivors) = (Vec::new(), HashMap::new());
    for &ty in &program.classes {
        let class = program.class(ty);
        let members = class
            .field_ids()
            .map(Item::Field)
            .chain(class.methods.iter().map(|it| Item::Method(it.reference)));
        let others =
            members.filter_map(|member| program.origin(member)).map(Item::class).filter(|&it| it != ty);
        links.extend([ty].into_iter().chain(others).map(|input| (ty, input)));
        survivors.insert(ty, ty);
    }
    for &(gone, survivor) in program.merges.iter().rev() {
        if let Some(&last) = survivors.get(&survivor) {
            survivors.insert(gone, last);
            links.push((last, gone));
        }
    }
    links
}

/// A method stands for its origin, for the bodies that it chooses among, and for a method that was inlined into
/// it alone. A method that was inlined into several says nothing of which of them is hot.
fn held_code(program: &Program) -> Vec<(MethodRef, MethodRef)> {
    let (mut links, mut inlined, mut holders) = (Vec::new(), Vec::new(), HashMap::<MethodRef, u32>::new());
    for method in program.classes.iter().flat_map(|&ty| &program.class(ty).methods).map(|it| it.reference) {
        let mut seen = HashSet::new();
        if let Some(Item::Method(origin)) = program.origin(Item::Method(method)) {
            seen.insert(origin);
            links.push((method, origin));
        }
        let frames = program.bodies.get(method).into_iter().flat_map(|body| body.positions.values());
        for frame in frames.filter(|frame| seen.insert(frame.method)) {
            if frame.caller.is_none() { &mut links } else { &mut inlined }.push((method, frame.method));
        }
        seen.into_iter().for_each(|input| *holders.entry(input).or_default() += 1);
    }
    links.extend(inlined.into_iter().filter(|(_, input)| holders[input] == 1));
    links
}
