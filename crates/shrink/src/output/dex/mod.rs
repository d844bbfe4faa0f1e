//! Compiles the program's classes to DEX, each on its own. Code is compiled under the names of the input, which
//! are those that the hierarchy knows, and the result is renamed.

mod intact;
mod owners;
mod renaming;
mod sources;

use std::cell::RefCell;

use cortado_classfile::{AttributeKind, Definition, DefinitionReader, LineNumbers, MethodDefinition};
use cortado_dex::{Compiler, Request};
use cortado_dexfile::{Api, Class};
use cortado_ir::{Block, Body, Op, Position};
use cortado_model::{Access, FieldId, Result, Type};
use cortado_program::{Item, Pin};
use hashbrown::HashSet;
use rayon::prelude::*;

use self::intact::Additions;
use self::renaming::Renamer;
pub use self::sources::Sources;
use super::{Output, Written, chosen_source_file};
use crate::lines::{self, Candidate, ClassLines};
use crate::lowering::{self, Remarks, Step};
use crate::{Config, DexTarget, Names, Program};

/// The flags that mean something only to compilers and reflection. Each makes a member's flags a byte longer.
const INFORMATIVE: Access = Access::SYNTHETIC.union(Access::ENUM).union(Access::STRICT);

thread_local! {
    static SCRATCH: RefCell<(Compiler, DefinitionReader)> = RefCell::default();
}

struct DexOutput<'o> {
    output: Output<'o>,
    target: DexTarget,
    step: &'o Step,
}

struct Compiled {
    class: Class,
    has_lines: bool,
    candidates: Vec<Candidate>,
    /// Only for an intact class.
    additions: Option<Additions>,
}

/// Uses up the program's bodies.
pub(crate) fn write_dex(
    program: &mut Program,
    names: &Names,
    config: &Config,
    (target, step): (DexTarget, &Step),
    remarks: &mut Remarks,
) -> Result<Written> {
    let mut lines = ClassLines::of_all(program, names, config);
    let mut sources = if target.traces_sources { Sources::trace(program, names) } else { Sources::default() };
    let (mut bodies, program) = (program.take_bodies(), &*program);
    let is_unloadable = |&ty: &Type| program.universe.unloadable(ty).is_some();
    let unloadable = program.universe.source.program_classes().into_iter().filter(is_unloadable);
    let types: Vec<Type> = program.classes.iter().copied().chain(unloadable).collect();
    bodies.resize_with(types.len(), Vec::new);
    lines.resize_with(types.len(), ClassLines::default);

    let mut dex = DexOutput { output: Output::new(program, names, config), target, step };
    let work = types.par_iter().zip(bodies).zip(&mut lines);
    let compile = |renamer: &mut Renamer, ((&ty, bodies), lines): ((&Type, _), _)| {
        dex.class(ty, bodies, lines, renamer)
            .map_err(|it| it.within(program.universe.source.place(ty.name())))
    };
    let compiled: Vec<Result<Compiled>> = work.map_init(Renamer::default, compile).collect();
    let mut compiled = compiled.into_iter().collect::<Result<Vec<_>>>()?;
    let shareable =
        compiled.iter_mut().zip(&mut lines).map(|(it, lines)| (&mut it.class, lines, &it.candidates[..]));
    lines::share_tables(&mut shareable.collect::<Vec<_>>());

    let mut present: HashSet<Type> = compiled.iter().map(|compiled| compiled.class.ty).collect();
    let (mut classes, mut texts) = (Vec::with_capacity(types.len()), Vec::new());
    for additions in compiled.iter_mut().filter_map(|compiled| compiled.additions.as_mut()) {
        remarks.add(program, &additions.lowered);
        sources.methods.append(&mut additions.moved);
        sources.made_methods.append(&mut additions.added);
        for (class, text) in additions.synthetics.drain(..).filter(|(class, _)| present.insert(class.ty)) {
            sources.made_classes.push(class.ty);
            classes.push(class);
            texts.extend(text);
        }
    }
    // The name of the source file may hold the mapping's id.
    let mapping = config.writes_mapping.then(|| lines::mapping(program, names, config, &mut lines, texts));
    dex.output.source_file = chosen_source_file(config, mapping.as_ref());
    for (&ty, Compiled { mut class, has_lines, additions, .. }) in types.iter().zip(compiled) {
        if additions.is_none() {
            class.source_file = dex.output.source_file(Item::Class(ty), has_lines);
        }
        classes.push(class);
    }
    Ok(Written { dex_classes: classes, sources, mapping, ..Written::default() })
}

impl DexOutput<'_> {
    fn class(
        &self,
        ty: Type,
        mut bodies: Vec<Body>,
        lines: &mut ClassLines,
        renamer: &mut Renamer,
    ) -> Result<Compiled> {
        let Output { program, config, ref strings, .. } = self.output;
        let Some(class) = program.universe.get(ty).filter(|_| !program.is_intact(ty)) else {
            let (class, additions) = self.intact_class(ty, lines.text())?;
            return Ok(Compiled {
                class,
                has_lines: true,
                candidates: Vec::new(),
                additions: Some(additions),
            });
        };
        bodies.iter_mut().for_each(|body| self.output.rebind(body));
        let mut definition = lowering::definition(class, bodies);
        if strings.are_adapted_in(ty, config) {
            definition.methods.iter_mut().flat_map(|it| &mut it.body).for_each(|it| strings.adapt_body(it));
            definition
                .fields
                .iter_mut()
                .flat_map(|it| &mut it.constant)
                .for_each(|it| *it = strings.adapt(*it));
        }
        self.describe(&mut definition);
        let mut has_lines = false;
        let mut compiled = self.compile(&mut definition, &mut |body: &Body, position: Position| {
            let line = lines.line(body, position).filter(|_| config.keeps_lines);
            has_lines |= line.is_some();
            line
        })?;
        self.name_parameters(&mut compiled);
        let candidates = lines.candidates(&compiled);
        renamer.class(&self.output, &mut compiled);
        Ok(Compiled { class: compiled, has_lines, candidates, additions: None })
    }

    /// Gives the class and its members their attributes, and takes away what nothing can see.
    fn describe(&self, definition: &mut Definition) {
        let (output, holder, api) = (&self.output, definition.ty, self.target.api);
        let class = output.program.class(holder);
        let is_hidden = |member: Item| {
            !self.target.is_debug
                && output.pin(member).is_empty()
                && !output.pin(Item::Class(holder)).contains(Pin::MEMBERS)
        };
        for field in &mut definition.fields {
            let id = FieldId { holder, name: field.info.name, ty: field.info.ty };
            field.attributes = output.field_attributes(id, field.info.access);
            field.attributes.retain(|attribute| attribute.kind != AttributeKind::ConstantValue);
            output.rename_signatures(&mut field.attributes);
            if is_hidden(Item::Field(id)) {
                field.info.access.remove(INFORMATIVE);
            }
        }
        for (method, declared) in definition.methods.iter_mut().zip(&class.methods) {
            method.attributes = output.method_attributes(declared);
            output.rename_signatures(&mut method.attributes);
            if is_hidden(Item::Method(method.reference)) {
                method.access.remove(INFORMATIVE | Access::VARARGS);
            }
        }
        definition.methods.retain(|it| !is_empty_initializer(it) || !is_hidden(Item::Method(it.reference)));
        definition.attributes = output.class_attributes(class);
        definition.attributes.retain(|attribute| match attribute.kind {
            AttributeKind::Record => api >= Api::RECORDS || !self.target.desugars,
            AttributeKind::PermittedSubclasses => api >= Api::SEALED_CLASSES || !self.target.desugars,
            _ => true,
        });
        output.rename_signatures(&mut definition.attributes);
    }

    fn name_parameters(&self, class: &mut Class) {
        if !self.output.retention.keeps_parameter_names || self.target.is_debug {
            return;
        }
        for method in &mut class.methods {
            let declared = self.output.program.universe.method(method.reference);
            let (Some(declared), Some(code)) = (declared, &mut method.code) else { continue };
            let (names, mut slot) = (self.output.parameter_names(declared), u16::from(!declared.is_static()));
            let parameters = method.reference.proto.parameters().iter().filter(|_| !names.is_empty());
            let name = |ty: &Type| {
                let own = std::mem::replace(&mut slot, 0);
                slot = own + ty.kind.width();
                names.iter().find(|name| name.slot == own).map(|name| name.name)
            };
            code.debug.parameter_names = parameters.map(name).collect();
        }
    }

    fn compile(&self, class: &mut Definition, lines: &mut dyn LineNumbers) -> Result<Class> {
        let Output { program, config, .. } = self.output;
        let mut request = Request {
            api: self.target.api,
            is_debug: self.target.is_debug,
            check: config.check,
            classes: &program.universe,
            declared_method: &|ty, name, proto| Some(program.universe.get(ty)?.method(name, proto)?.access),
            lines,
            bootstraps: &|site| program.bootstrap(site.holder, site.bootstrap),
        };
        SCRATCH.with_borrow_mut(|(compiler, _)| compiler.class(class, &mut request))
    }
}

fn is_empty_initializer(method: &MethodDefinition) -> bool {
    let is_empty =
        |body: &Body| body.exit(Block::ENTRY) == Op::Return && body[Block::ENTRY].instructions.is_empty();
    method.reference.is_class_initializer() && method.body.as_deref().is_some_and(is_empty)
}
