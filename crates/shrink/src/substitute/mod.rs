//! Merges types and moves members, in one eager rewrite of classes, code, bootstraps and origins.
//!
//! A pass describes the change in terms of the program as it is, and answers for its being legal. Signatures that
//! become equal when types merge are kept apart here: by a new name, or for a constructor by unused parameters.
//! Afterwards [`Program::reached`] is stale.

mod code;
mod declarations;
mod table;

use cortado_model::{FieldId, MethodRef, Symbol, Type};
use hashbrown::{HashMap, HashSet};

pub(crate) use self::table::Table;
use crate::Program;

#[derive(Clone, Copy)]
pub(crate) struct Move {
    pub holder: Type,
    pub name: Symbol,
    /// Whether virtual calls go on naming the old signature, which another method then has.
    pub is_overridden: bool,
    /// For a constructor: what its callers pass as a new `int` parameter, after the old ones.
    pub tag: Option<i32>,
    /// A constructor that does the same and takes its place. That one has no twin itself.
    pub twin: Option<MethodRef>,
}

impl Move {
    pub fn to(holder: Type, name: Symbol) -> Self {
        Self { holder, name, is_overridden: false, tag: None, twin: None }
    }
}

#[derive(Default)]
pub(crate) struct Substitution {
    /// Each key vanishes, with those of its members that do not move. The value, which is no key, is its only
    /// direct subtype or has the same superclass, and gains its supertypes.
    pub types: HashMap<Type, Type>,
    /// Fields that get the same identity become one, with the flags of the first.
    pub fields: HashMap<FieldId, FieldId>,
    pub methods: HashMap<MethodRef, Move>,
    pub names: FreshNames,
}

impl Substitution {
    pub fn is_empty(&self) -> bool {
        self.types.is_empty() && self.fields.is_empty() && self.methods.is_empty()
    }

    pub fn merged(&self, ty: Type) -> Type {
        ty.map_base(&|ty| self.types.get(&ty).copied().unwrap_or(ty))
    }

    /// The result tells what has become of each item.
    pub fn apply(self, program: &mut Program) -> Table {
        let table = Table::new(self, program);
        code::rewrite(program, &table);
        declarations::rewrite(program, &table);
        table
    }
}

/// Makes names that no member has.
#[derive(Default)]
pub(crate) struct FreshNames {
    /// Those that end in a digit, as ours do.
    taken: Option<HashSet<Symbol>>,
    next: u32,
}

impl FreshNames {
    pub fn like(&mut self, old: Symbol, program: &Program) -> Symbol {
        /// Far below the longest string of a class file.
        const STEM_LIMIT: usize = 1000;
        let taken = self.taken.get_or_insert_with(|| {
            let names = program.reached.classes.iter().map(|&ty| program.class(ty)).flat_map(|class| {
                let methods = class.methods.iter().map(|method| method.reference.name);
                class.info.fields.iter().map(|field| field.name).chain(methods)
            });
            names.filter(|name| name.bytes().last().is_some_and(u8::is_ascii_digit)).collect()
        });
        let is_usable = |stem: &&[u8]| !stem.starts_with(b"<") && stem.len() < STEM_LIMIT;
        let stem = Some(old.bytes()).filter(is_usable).unwrap_or(b"init");
        loop {
            self.next += 1;
            let name = Symbol::new(&[stem, b"$", self.next.to_string().as_bytes()].concat());
            if taken.insert(name) {
                return name;
            }
        }
    }
}
