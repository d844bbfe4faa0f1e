//! Writes the program's classes, each on its own and afresh from SSA.

mod attributes;
mod class;
mod dex;
mod inner_classes;
mod nests;
mod owners;
mod sealed;
mod strings;
mod translation;

use cortado_classfile::ClassFile;
use cortado_ir::Body;
use cortado_mapping::MappingFile;
use cortado_model::{Result, Symbol, Type};
use cortado_program::{Item, Retention};
use rayon::prelude::*;

use self::class::Scratch;
pub use self::dex::Sources;
pub(crate) use self::dex::write_dex;
pub(crate) use self::nests::{Nests, private_member};
use self::sealed::Subtypes;
use self::strings::ClassStrings;
use crate::lines::{self, ClassLines};
use crate::{Config, Names, Program};

pub struct WrittenClass {
    /// As the program knows it. [`Names::class`] gives its name in the output.
    pub ty: Type,
    /// `None` for an intact class, which the caller copies or optimizes.
    pub bytes: Option<Vec<u8>>,
}

#[derive(Default)]
pub struct Written {
    /// In the order of [`Program::classes`]. Either these or the next are written.
    pub classes: Vec<WrittenClass>,
    pub dex_classes: Vec<cortado_dexfile::Class>,
    /// Only if [`crate::DexTarget::traces_sources`].
    pub sources: Sources,
    pub mapping: Option<MappingFile>,
    /// Classes with a method that could not be written. If there are any, the rest is void.
    pub unfit: Vec<Type>,
}

/// What is settled for the whole program before any class is written.
struct Output<'o> {
    program: &'o Program<'o>,
    names: &'o Names,
    config: &'o Config<'o>,
    retention: Retention,
    /// What every class gives as its source file, if the user chose that.
    source_file: Option<Symbol>,
    nests: Nests,
    subtypes: Subtypes,
    strings: ClassStrings,
}

/// Uses up the program's bodies.
pub(crate) fn write_classes(program: &mut Program, names: &Names, config: &Config) -> Result<Written> {
    let nests = Nests::compute(program, names);
    let mut lines = ClassLines::of_all(program, names, config);
    let mapping =
        config.writes_mapping.then(|| lines::mapping(program, names, config, &mut lines, Vec::new()));
    let bodies = program.take_bodies();
    let source_file = chosen_source_file(config, mapping.as_ref());
    let output = Output { nests, source_file, ..Output::new(program, names, config) };
    let write = |scratch: &mut Scratch, (&ty, (bodies, lines)): (&Type, (Vec<Body>, ClassLines))| {
        let bytes = (!program.is_intact(ty)).then(|| output.write_class(ty, bodies, &lines, scratch));
        bytes.transpose().map(|bytes| WrittenClass { ty, bytes }).map_err(|_| ty)
    };
    let code = bodies.into_par_iter().zip(lines);
    let results: Vec<_> = program.classes.par_iter().zip(code).map_init(Scratch::default, write).collect();
    let unfit = results.iter().filter_map(|result| result.as_ref().err().copied()).collect();
    Ok(Written { classes: results.into_iter().flatten().collect(), mapping, unfit, ..Written::default() })
}

fn chosen_source_file(config: &Config, mapping: Option<&MappingFile>) -> Option<Symbol> {
    let options = &config.rules.options;
    let fill = |template: &String| match mapping {
        Some(file) => template.replace("%MAP_HASH", &file.hash).replace("%MAP_ID", &file.id),
        None => template.clone(),
    };
    let text = options.source_file_template.as_ref().map(fill).or_else(|| options.source_file.clone());
    text.as_deref().map(Symbol::from)
}

impl<'o> Output<'o> {
    fn new(program: &'o Program, names: &'o Names, config: &'o Config) -> Self {
        Self {
            program,
            names,
            config,
            retention: Retention::new(&config.roots()),
            source_file: None,
            nests: Nests::default(),
            subtypes: Subtypes::compute(program),
            strings: ClassStrings::compute(program, names, config),
        }
    }

    /// Whether a class of the input, or an array of one, was removed or merged into another.
    fn is_gone(&self, ty: Type) -> bool {
        self.program.universe.is_output(ty.base()) && !self.program.reached.is_reached(ty.base())
    }
}

/// The file of the input that declared the item.
fn origin_file<'p>(program: &'p Program, item: Item) -> Option<&'p ClassFile<'static>> {
    program.class(program.origin(item)?.class()).file.as_ref()
}
