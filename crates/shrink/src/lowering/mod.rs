//! Desugars the whole program for Android, in two steps. Code is lowered before the passes, so that the classes of
//! lambdas and backports are inlined and merged like any. Members are lowered after them, when fewer are left, and
//! before naming. An intact class takes both steps as it is written, and meets the others by their pinned names.

mod absorb;
mod captures;

use cortado_android::{Bootstraps, Lowered, Lowering, Missing, Options, Outline, Source};
use cortado_classfile::{Definition, FieldDefinition, MethodDefinition};
use cortado_ir::{Body, Bootstrap, Cfg};
use cortado_model::{ClassInfo, Classes, Diagnostic, DynamicConstant, FieldInfo, Result, Symbol, Type};
use cortado_program::{Class, rebind};
use hashbrown::{HashMap, HashSet};
use rayon::prelude::*;

use crate::output::Nests;
use crate::{Config, DexTarget, Names, Program, access};

/// What the user must be told.
#[derive(Default)]
pub struct Remarks {
    /// The instructions that the level cannot express, and that have become throws.
    pub unsupported: Vec<Diagnostic>,
    /// With repeats.
    pub missing: Vec<Missing>,
}

impl Remarks {
    pub(crate) fn add(&mut self, program: &Program, lowered: &Lowered) {
        self.missing.extend(&lowered.missing);
        self.unsupported.extend(lowered.unsupported.iter().map(|it| {
            let place = program.universe.source.place(it.method.owner.name());
            Diagnostic::new(it).within(format_args!("{place}: {}{}", it.method.name, it.method.proto))
        }));
    }
}

/// The program as one step of lowering found it.
pub(crate) struct Step {
    lowering: Lowering,
    /// Of the classes that are not intact, if they may change while others still ask about them.
    outlines: HashMap<Type, Outline>,
}

impl Step {
    fn new(DexTarget { api, desugars, is_debug, .. }: DexTarget) -> Self {
        let options =
            Options { is_debug, desugars, merges_lambdas: false, keeps_origins: true, ..Options::new(api) };
        Self { lowering: Lowering::new(options), outlines: HashMap::new() }
    }

    /// Both steps, for an intact class.
    pub fn lower(&self, program: &Program, class: &mut Definition) -> Result<Lowered> {
        self.lowering.lower(class, &View { program, step: self })
    }

    fn run(
        &self,
        program: &Program,
        classes: &mut [Definition],
        lower: fn(&Lowering, &mut Definition, &dyn Source) -> Result<Lowered>,
    ) -> Result<Vec<Lowered>> {
        let lower = |class: &mut Definition| {
            lower(&self.lowering, class, &View { program, step: self })
                .map_err(|error| error.within(program.universe.source.place(class.ty.name())))
        };
        classes.par_iter_mut().map(lower).collect::<Vec<_>>().into_iter().collect()
    }
}

pub(crate) fn lower_code(program: &mut Program, config: &Config, target: DexTarget) -> Result<Remarks> {
    let (mut classes, mut remarks) = (take_definitions(program), Remarks::default());
    let mut lowered = Step::new(target).run(program, &mut classes, Lowering::lower_code)?;
    if config.optimizes && config.rules.options.allows_optimization("class/merging/horizontal") {
        let erase = |(host, lowered): (_, &mut Lowered)| captures::erase(program, host, &mut lowered.classes);
        classes.par_iter_mut().zip(&mut lowered).for_each(erase);
    }
    let mut changed = HashSet::new();
    for (class, lowered) in classes.iter().zip(&lowered).filter(|(_, lowered)| lowered.is_changed) {
        remarks.add(program, lowered);
        changed.extend(lowered.classes.iter().map(|synthetic| synthetic.class.ty).chain([class.ty]));
    }
    absorb::run(program, classes, lowered, false);
    // Passes move no code that may fail to link.
    let bodies = program.bodies.all.par_iter_mut().filter(|body| changed.contains(&body.method.owner));
    bodies.for_each_init(Cfg::default, |cfg, body| rebind(&program.universe, body, cfg));
    program.reanalyze(config)?;
    Ok(remarks)
}

/// [`Program::reached`] does not get to know what this adds.
pub(crate) fn lower_members(program: &mut Program, target: DexTarget, remarks: &mut Remarks) -> Result<Step> {
    access::widen_within_nests(program);
    let nests = Nests::compute(program, &Names::default());
    let (mut classes, mut step) = (take_definitions(program), Step::new(target));
    classes.iter_mut().for_each(|class| class.attributes.extend(nests.attribute(class.ty)));
    let outlines: Vec<_> = classes.par_iter().map(|class| (class.ty, Outline::of(class))).collect();
    step.outlines.extend(outlines);
    let lowered = step.run(program, &mut classes, Lowering::lower_members)?;
    lowered.iter().for_each(|lowered| remarks.add(program, lowered));
    absorb::run(program, classes, lowered, true);
    Ok(step)
}

/// Of the classes that are not intact. They take the program's bodies.
fn take_definitions(program: &mut Program) -> Vec<Definition> {
    let bodies = program.take_bodies();
    let editable = program.classes.par_iter().zip(bodies).filter(|&(&ty, _)| !program.is_intact(ty));
    editable.map(|(&ty, bodies)| definition(program.class(ty), bodies)).collect()
}

/// Without attributes. `bodies` are in the order of the methods.
pub(crate) fn definition(class: &Class, bodies: Vec<Body>) -> Definition {
    let (info, mut bodies) = (&class.info, bodies.into_iter().peekable());
    let field =
        |(&info, &constant): (&FieldInfo, _)| FieldDefinition { info, constant, attributes: Vec::new() };
    let methods = class.methods.iter().map(|method| MethodDefinition {
        reference: method.reference,
        access: method.access,
        body: bodies.next_if(|body| body.method == method.reference).map(Box::new),
        attributes: Vec::new(),
    });
    Definition {
        ty: info.ty,
        access: info.access,
        superclass: info.superclass,
        interfaces: info.interfaces.to_vec(),
        fields: info.fields.iter().zip(&class.constants).map(field).collect(),
        methods: methods.collect(),
        attributes: Vec::new(),
    }
}

impl Program<'_> {
    /// As the passes left it, if they saw it.
    pub(crate) fn bootstrap(&self, holder: Type, index: u16) -> Result<Bootstrap> {
        let known = self.bodies.bootstraps.get(&(holder, index)).cloned();
        known.map_or_else(|| self.universe.bootstrap(holder, index), Ok)
    }
}

struct View<'v> {
    program: &'v Program<'v>,
    step: &'v Step,
}

impl Classes for View<'_> {
    #[inline]
    fn class(&self, ty: Type) -> Option<&ClassInfo> {
        self.program.universe.class(ty)
    }
}

impl Bootstraps for View<'_> {
    fn bootstrap(&self, holder: Type, index: u16) -> Result<Bootstrap> {
        self.program.bootstrap(holder, index)
    }

    fn dynamic_constant(&self, constant: DynamicConstant) -> Result<(Symbol, Bootstrap)> {
        self.program.universe.dynamic_constant(constant)
    }

    fn initializer(&self, _class: Type) -> Option<Body> {
        None
    }
}

impl Source for View<'_> {
    fn outline(&self, ty: Type) -> Option<Outline> {
        let (universe, known) = (&self.program.universe, self.step.outlines.get(&ty));
        known.cloned().or_else(|| Outline::read(universe.get(ty)?.file.as_ref()?, universe).ok())
    }
}
