//! The names that `-applymapping` asks for.

use std::path::Path;

use cortado_mapping::{Mapping, MemberMapping};
use cortado_model::{FieldId, MethodRef, Primitive, Proto, Result, Symbol, Type, bail};
use cortado_program::Item;
use hashbrown::HashMap;

use super::alphabet::read_text;
use crate::Program;

/// By what each item was in the input. Classes outside the output are renamed already, where the program runs.
#[derive(Default)]
pub(super) struct Applied {
    pub classes: HashMap<Type, Type>,
    pub members: HashMap<Item, Symbol>,
}

impl Applied {
    pub fn read(path: Option<&Path>, program: &Program) -> Result<Self> {
        let Some(path) = path else { return Ok(Self::default()) };
        Self::parse(&read_text(path)?, program).map_err(|error| error.within(path.display()))
    }

    fn parse(text: &str, program: &Program) -> Result<Self> {
        let mut applied = Self::default();
        for class in Mapping::parse(text)?.classes.iter().filter(|class| !class.is_removed()) {
            let is_legal = |name: &str| name.split('.').all(|part| is_legal_name(part, &[]));
            let named = |name| parse_type(name).filter(|_| is_legal(name));
            let (Some(original), Some(name)) = (named(class.original), named(class.name)) else {
                bail!("`{} -> {}` is not a pair of class names", class.original, class.name);
            };
            applied.classes.insert(original, name);
            // A member that moved is of use only if it moves again, which one of a library does not.
            let is_usable = |member: &&MemberMapping| {
                !member.is_inlined && (member.holder.is_none() || program.universe.is_output(original))
            };
            for member in class.members.iter().filter(is_usable).filter(|it| !it.original.starts_with('<')) {
                if !is_legal_name(member.name, &['<', '>']) {
                    bail!("{}: `{}` is not the name of a member", class.original, member.name);
                }
                if let Some(item) = parse_member(original, member, program) {
                    applied.members.entry(item).or_insert_with(|| member.name.into());
                }
            }
        }
        Ok(applied)
    }
}

/// JVMS 4.2.2.
fn is_legal_name(name: &str, also_forbidden: &[char]) -> bool {
    !name.is_empty() && !name.contains(['.', ';', '[', '/']) && !name.contains(also_forbidden)
}

fn parse_member(class: Type, member: &MemberMapping, program: &Program) -> Option<Item> {
    let holder = member.holder.map_or(Some(class), parse_type)?;
    let (name, ty) = (member.original.into(), parse_type(member.ty)?);
    let Some(parameters) = member.parameters else { return Some(Item::Field(FieldId { holder, name, ty })) };
    let parameters = parameters.split(',').map(str::trim).filter(|text| !text.is_empty());
    let proto = Proto::new(parameters.map(parse_type).collect::<Option<Vec<_>>>()?, ty)?;
    Some(Item::Method(MethodRef::new(holder, name, proto, program.universe.get(holder)?.info.is_interface())))
}

/// The inverse of [`Type::source_name`].
fn parse_type(text: &str) -> Option<Type> {
    let base = text.trim_end_matches("[]");
    let primitives = Primitive::ELEMENTS.into_iter().chain([Primitive::Void]).map(Type::primitive);
    let primitive = primitives.filter(|_| !base.contains('.')).find(|ty| ty.source_name() == base);
    let ty = primitive.or_else(|| Type::from_binary_name(Symbol::from(base).bytes()))?;
    (0..(text.len() - base.len()) / 2).try_fold(ty, |ty, _| ty.array_of())
}
