//! The name that each class and member has in the output. Class files are mostly constant pool, so names are
//! chosen to leave each pool few and short strings.

mod alphabet;
mod applied;
mod classes;
mod groups;
mod hierarchy;
mod members;
mod packages;
mod partition;
mod pools;

use cortado_android::SHARED_PACKAGE;
use cortado_model::{Diagnostic, FieldId, MethodRef, Proto, Result, Symbol, Type};
use cortado_program::Item;
use hashbrown::HashMap;
use rayon::prelude::*;

use self::applied::Applied;
use self::hierarchy::Hierarchy;
use self::pools::Pool;
use crate::{Config, Program};

const UNSHARED_PACKAGE: &[u8] = b"-shrunk/";

/// Only what changes is listed.
#[derive(Default)]
pub struct Names {
    classes: HashMap<Type, Type>,
    fields: HashMap<FieldId, Symbol>,
    methods: HashMap<MethodRef, Symbol>,
    /// About names from `-applymapping` that could not be used.
    pub warnings: Vec<Diagnostic>,
}

/// What the choice of names is based on.
struct Naming<'a> {
    program: &'a Program<'a>,
    config: &'a Config<'a>,
    applied: Applied,
    hierarchy: Hierarchy<'a>,
    /// In the order of [`Program::classes`].
    pools: Vec<Pool>,
}

impl Names {
    pub(crate) fn choose(program: &Program, config: &Config) -> Result<Self> {
        let has_choice = config.renames || config.rules.options.apply_mapping.is_some();
        let mut names = if has_choice { Self::choose_freely(program, config)? } else { Self::default() };
        // Under its own name, a class that desugaring shares passes for a copy of the whole of it.
        for &ty in
            program.classes.iter().filter(|&&ty| program.is_for_dex() && program.class(ty).file.is_none())
        {
            if let Some(rest) = names.class(ty).name().strip_prefix(SHARED_PACKAGE.as_bytes()) {
                names
                    .classes
                    .insert(ty, Type::named(&[UNSHARED_PACKAGE, rest].concat()).expect("a valid name"));
            }
        }
        Ok(names)
    }

    fn choose_freely(program: &Program, config: &Config) -> Result<Self> {
        let (mut names, options) = (Self::default(), &config.rules.options);
        let applied = Applied::read(options.apply_mapping.as_deref(), program)?;
        let hierarchy = Hierarchy::new(program, options.use_unique_class_member_names);
        let pools = program.classes.par_iter().map(|&ty| Pool::scan(program, &hierarchy, ty)).collect();
        let naming = Naming { program, config, applied, hierarchy, pools };
        classes::choose(&naming, &mut names)?;
        members::choose(&naming, &mut names)?;
        Ok(names)
    }

    /// `ty` is a class, and not an array.
    #[inline]
    pub fn class(&self, ty: Type) -> Type {
        self.classes.get(&ty).copied().unwrap_or(ty)
    }

    #[inline]
    pub fn field(&self, field: FieldId) -> Symbol {
        self.fields.get(&field).copied().unwrap_or(field.name)
    }

    /// `method` names the class that declares it.
    #[inline]
    pub fn method(&self, method: MethodRef) -> Symbol {
        self.methods.get(&method).copied().unwrap_or(method.name)
    }

    fn rename_member(&mut self, member: Item, name: Symbol) {
        match member {
            Item::Field(field) if field.name != name => drop(self.fields.insert(field, name)),
            Item::Method(method) if method.name != name => drop(self.methods.insert(method, name)),
            _ => {}
        }
    }

    fn decline(&mut self, item: Item, name: Symbol, reason: &str) {
        let message = format!("{item} cannot be named {name}, since {reason}");
        self.warnings.push(Diagnostic::new(message).within("-applymapping"));
    }
}

/// Members with different descriptors can have one name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Descriptor {
    Field(Type),
    Method(Proto),
}

fn signature(member: Item) -> (Symbol, Descriptor) {
    match member {
        Item::Field(field) => (field.name, Descriptor::Field(field.ty)),
        Item::Method(method) => (method.name, Descriptor::Method(method.proto)),
        Item::Class(ty) => unreachable!("{ty} is no member"),
    }
}
