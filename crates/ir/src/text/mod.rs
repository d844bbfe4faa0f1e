//! The text form, which `docs/ir.md` describes. Printing loses nothing that a pass can see, and numbers
//! values and blocks in layout order, so two bodies are the same exactly when they print the same.

mod classes;
mod code;
mod literal;
mod low;
mod members;
mod print;
mod tokens;
mod vocabulary;

use cortado_model::{ClassInfo, Result};

pub(crate) use print::Printer;

use crate::{Body, Constant};

/// As the text form writes it.
pub fn literal_of(constant: Constant) -> String {
    literal::constant(constant).to_string()
}

/// The contents of one file.
#[derive(Clone, Debug)]
pub struct Module {
    /// Those declared, then `Object` and `String` unless they were.
    pub classes: Vec<ClassInfo>,
    pub bodies: Vec<Body>,
}

/// Reads classes and methods, in any order. It does not [`crate::check()`] them, so tests can write broken
/// bodies. An error starts with its line.
pub fn parse(text: &str) -> Result<Module> {
    let mut tokens = tokens::Tokens::new(text)?;
    let (mut classes, mut methods) = (Vec::new(), Vec::new());
    while tokens.skip_blank_lines() {
        if tokens.eat_word("class") {
            classes::parse_class(&mut tokens, &mut classes)?;
        } else if tokens.eat_word("method") {
            // Its fields may belong to a class further down.
            methods.push(tokens.offset());
            tokens.skip_method();
        } else {
            return tokens.expected("`class` or `method`");
        }
    }
    classes::supply_platform(&mut classes);
    let parse_at = |offset| {
        tokens.seek(offset);
        code::parse_method(&mut tokens, &classes)
    };
    let bodies = methods.into_iter().map(parse_at).collect::<Result<_>>()?;
    Ok(Module { classes, bodies })
}
