//! Writes the program's classes.

use cortado_model::{Result, Type};

use crate::{Config, Names, Program};

pub struct WrittenClass {
    /// As the program knows it. [`Names::class`] gives its name in the output.
    pub ty: Type,
    /// `None` for an intact class.
    pub bytes: Option<Vec<u8>>,
}

#[derive(Default)]
pub struct Written {
    /// In the order of [`Program::classes`].
    pub classes: Vec<WrittenClass>,
    pub mapping: Option<String>,
    /// Classes with a method that could not be written. If there are any, the rest is void.
    pub unfit: Vec<Type>,
}

/// Uses up the program's bodies.
pub(crate) fn write_classes(program: &mut Program, _names: &Names, _config: &Config) -> Result<Written> {
    let classes = program.classes.iter().map(|&ty| WrittenClass { ty, bytes: None }).collect();
    Ok(Written { classes, ..Written::default() })
}
