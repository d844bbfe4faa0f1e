//! An intact class is read again and compiled as `cortado dex` would. All that it names is pinned.

use cortado_android::Lowered;
use cortado_classfile::{AttributeKinds, Definition};
use cortado_dexfile::Class;
use cortado_ir::{Body, Position};
use cortado_mapping::{ClassWriter, UNKNOWN_SOURCE};
use cortado_model::{MethodRef, Result, Type};
use cortado_program::SCRATCH;
use hashbrown::HashSet;

use super::{DexOutput, Output};
use crate::{force_assertions, methods};

/// What desugaring has done for one class.
pub(super) struct Additions {
    /// Each with its part of the mapping, if one is written.
    pub synthetics: Vec<(Class, Option<ClassWriter>)>,
    /// Without its classes.
    pub lowered: Lowered,
    /// The methods that the class has gained.
    pub added: Vec<MethodRef>,
    /// Each method that moved, with what it was in the input.
    pub moved: Vec<(MethodRef, MethodRef)>,
}

impl DexOutput<'_> {
    /// `text` is the class's part of the mapping, which has the members of the input.
    pub(super) fn intact_class(
        &self,
        ty: Type,
        text: Option<&mut ClassWriter>,
    ) -> Result<(Class, Additions)> {
        let Output { program, config, .. } = self.output;
        let input = program.universe.get(ty).or_else(|| program.universe.unloadable(ty));
        let file = input.and_then(|class| class.file.as_ref()).expect("only classes of the input are intact");
        let mut class = super::SCRATCH.with_borrow_mut(|(_, reader)| {
            reader.read(file, &program.universe, AttributeKinds::ALL, self.target.is_debug)
        })?;
        let declared: HashSet<MethodRef> = class.methods.iter().map(|method| method.reference).collect();
        for body in class.methods.iter_mut().flat_map(|method| &mut method.body) {
            force_assertions(body, &config.rules.options.assertions, &|_| true);
        }
        let mut lowered = self.step.lower(program, &mut class)?;
        let mut made: Vec<Definition> = lowered.classes.drain(..).map(|synthetic| synthetic.class).collect();
        let input_of = |method: MethodRef| {
            // The body of a lambda may move twice.
            let earlier = |&method: &MethodRef| Some(lowered.moves.iter().find(|it| it.1 == method)?.0);
            std::iter::successors(Some(method), earlier).take(3).find(|method| declared.contains(method))
        };
        let added =
            class.methods.iter().map(|it| it.reference).filter(|&it| input_of(it).is_none()).collect();
        let made_methods = std::iter::once(&class).chain(&made).flat_map(|class| &class.methods);
        let moved = made_methods.filter_map(|it| Some((it.reference, input_of(it.reference)?)));
        let moved = moved.filter(|(method, input)| method != input).collect();
        let describe = |text: &mut ClassWriter, class: &Definition| {
            for method in class.methods.iter().map(|it| it.reference).filter(|it| !declared.contains(it)) {
                let input = input_of(method);
                text.method(input.unwrap_or(method), method.name);
                input.is_none().then(|| text.synthesized());
            }
        };
        text.into_iter().for_each(|text| describe(text, &class));
        let synthetic = |class: &mut Definition| {
            let text = config.writes_mapping.then(|| {
                let mut text = ClassWriter::new(class.ty, class.ty);
                text.source_file(UNKNOWN_SOURCE.into());
                describe(&mut text, class);
                text
            });
            Ok((self.optimize_and_compile(class)?, text))
        };
        let synthetics = made.iter_mut().map(synthetic).collect::<Result<_>>()?;
        let mut compiled = self.optimize_and_compile(&mut class)?;
        compiled.drop_build_annotations();
        super::SCRATCH.with_borrow_mut(|(_, reader)| reader.recycle(class));
        Ok((compiled, Additions { synthetics, lowered, added, moved }))
    }

    fn optimize_and_compile(&self, class: &mut Definition) -> Result<Class> {
        let Output { program, config, .. } = self.output;
        for body in class.methods.iter_mut().flat_map(|method| &mut method.body) {
            SCRATCH.with_borrow_mut(|scratch| methods::tidy(program, config, body, scratch))?;
        }
        self.compile(class, &mut |body: &Body, position: Position| {
            body.positions[position].line.filter(|_| config.keeps_lines)
        })
    }
}
