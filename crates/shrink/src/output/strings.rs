//! `-adaptclassstrings`: constants that are the name of a class follow its renaming.

use cortado_ir::{Body, Constant, Op, Value};
use cortado_model::{Symbol, Type};
use cranelift_entity::EntityRef;
use hashbrown::HashMap;

use crate::{Config, Names, Program};

/// Binary names, from old to new. Empty unless a rule asks.
pub(super) struct ClassStrings(HashMap<Symbol, Symbol>);

impl ClassStrings {
    pub fn compute(program: &Program, names: &Names, config: &Config) -> Self {
        let is_asked = !config.rules.options.adapt_class_strings.is_empty();
        let renamed = program.classes.iter().filter(|&&ty| is_asked && names.class(ty) != ty);
        Self(renamed.map(|&ty| (ty.binary_name(), names.class(ty).binary_name())).collect())
    }

    pub fn are_adapted_in(&self, class: Type, config: &Config) -> bool {
        !self.0.is_empty() && config.rules.options.adapt_class_strings.matches(class.name())
    }

    pub fn adapt(&self, constant: Constant) -> Constant {
        match constant {
            Constant::String(text) => Constant::String(self.0.get(&text).copied().unwrap_or(text)),
            other => other,
        }
    }

    /// Afterwards the body is fit only for writing: it no longer finds its constants by value.
    pub fn adapt_body(&self, body: &mut Body) {
        for value in (0..body.value_count()).map(Value::new) {
            if let Op::Const(constant) = &mut body[value].op {
                *constant = self.adapt(*constant);
            }
        }
    }
}
