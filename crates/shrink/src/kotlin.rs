//! Kotlin's metadata and module files in the output, and the rewrites of what only kotlinc writes.

use std::cell::RefCell;

use cortado_classfile::{Annotation, AttributeKind};
use cortado_ir::{Body, Cfg, Invoke, Op, Value};
use cortado_kotlin::{ClassFate, Fates, Member, MemberFate, Metadata};
use cortado_model::{FieldId, MethodRef, Origin, Result, Type};
use cortado_program::{Item, Retention, Usage, kotlin_member, map_instructions, surrounding_class};
use cortado_rules::{Dialect, NullChecks};
use cranelift_entity::EntityRef;
use hashbrown::{HashMap, HashSet};
use rayon::prelude::*;

use crate::{Config, Names, Program};

/// Whether the class is in the output, with the metadata that it had if it had any.
pub(crate) fn keeps_metadata(program: &Program, retention: &Retention, ty: Type) -> bool {
    let is_there = |ty: Type| !program.universe.is_output(ty) || program.reached.is_reached(ty);
    let has_same_supertypes = || {
        let class = program.class(ty);
        let input = class.file.as_ref().and_then(|file| file.info(Origin::Program).ok());
        input.is_some_and(|input| input.supertypes().eq(class.info.supertypes()))
    };
    program.reached.is_reached(ty)
        && retention.keeps_kotlin_metadata(program.pins.of(Item::Class(ty)))
        && Type::named(b"kotlin/Metadata").is_some_and(is_there)
        && has_same_supertypes()
}

/// What became of the input, as metadata asks it.
pub(crate) struct Outcome<'o> {
    program: &'o Program<'o>,
    names: &'o Names,
    retention: Retention,
    /// What each class declared in the input.
    declared: RefCell<HashMap<Type, HashSet<Member>>>,
}

impl<'o> Outcome<'o> {
    pub fn new(program: &'o Program<'o>, names: &'o Names, retention: Retention) -> Self {
        Self { program, names, retention, declared: RefCell::default() }
    }

    /// Returns whether it stays. What cannot be read is here only if nothing asked for its class.
    pub fn update_metadata(&self, class: Type, annotation: &mut Annotation) -> bool {
        let metadata =
            keeps_metadata(self.program, &self.retention, class).then(|| Metadata::read(annotation).ok());
        metadata.flatten().map(|metadata| metadata.rewrite(class, annotation, self)).is_some()
    }

    /// `None` if the file goes.
    pub fn update_module(&self, bytes: &[u8]) -> Result<Option<Vec<u8>>> {
        cortado_kotlin::rewrite_module(bytes, &|class| match self.class(class) {
            ClassFate::Foreign => Some(class),
            ClassFate::Stays { renamed, has_metadata: true, .. } if renamed.package() == class.package() => {
                Some(renamed)
            }
            ClassFate::Stays { .. } | ClassFate::Gone => None,
        })
    }

    fn was_declared(&self, holder: Type, member: Member) -> bool {
        let read = || {
            let file = self.program.universe.get(holder)?.file.as_ref()?;
            let (info, methods) = (file.info(Origin::Program).ok()?, file.method_outlines().ok()?);
            let fields = info.fields.iter().map(|field| Member::Field(field.name, field.ty));
            Some(fields.chain(methods.iter().map(|outline| outline.method.into())).collect())
        };
        self.declared
            .borrow_mut()
            .entry(holder)
            .or_insert_with(|| read().unwrap_or_default())
            .contains(&member)
    }
}

impl Fates for Outcome<'_> {
    fn class(&self, ty: Type) -> ClassFate {
        let program = self.program;
        if !program.universe.is_output(ty) {
            return ClassFate::Foreign;
        } else if !program.reached.is_reached(ty) {
            return ClassFate::Gone;
        }
        let has_rows = |ty: Type| {
            !program.universe.is_output(ty)
                || program.reached.is_reached(ty)
                    && self
                        .retention
                        .kinds(program.pins.of(Item::Class(ty)))
                        .contains(AttributeKind::InnerClasses)
        };
        let outer = || surrounding_class(program.class(ty).file.as_ref()?);
        ClassFate::Stays {
            renamed: self.names.class(ty),
            is_nested: has_rows(ty) && outer().is_some_and(has_rows),
            has_metadata: keeps_metadata(program, &self.retention, ty),
        }
    }

    fn member(&self, holder: Type, member: Member) -> MemberFate {
        let program = self.program;
        let is_unchanged =
            |item: &Item| program.reached.is_reached(holder) && program.origin(*item) == Some(*item);
        match kotlin_member(&program.universe, holder, member).filter(is_unchanged) {
            Some(Item::Field(field)) => MemberFate::Named(self.names.field(field)),
            Some(Item::Method(method)) => MemberFate::Named(self.names.method(method)),
            _ if self.was_declared(holder, member) => MemberFate::Gone,
            _ => MemberFate::Unknown,
        }
    }
}

/// The calls that kotlinc adds, with whether each throws a `NullPointerException`. The others are from before 1.4.
const NULL_CHECKS: [(&[u8], bool); 7] = [
    (b"checkNotNull", true),
    (b"checkNotNullExpressionValue", true),
    (b"checkNotNullParameter", true),
    (b"checkExpressionValueIsNotNull", false),
    (b"checkFieldIsNotNull", false),
    (b"checkParameterIsNotNull", false),
    (b"checkReturnedValueIsNotNull", false),
];

/// `Some` for a method that only throws if its first argument is null, with whether it throws what the JVM would.
pub(crate) fn null_check(method: MethodRef) -> Option<bool> {
    let is_intrinsic = method.owner.name() == b"kotlin/jvm/internal/Intrinsics"
        && method.proto.parameters().first() == Some(&Type::object());
    NULL_CHECKS
        .iter()
        .find(|(name, _)| is_intrinsic && method.name.bytes() == *name)
        .map(|&(_, is_plain)| is_plain)
}

pub(crate) fn process_null_checks(program: &mut Program, config: &Config) -> Result<bool> {
    let default =
        if config.rules.dialect == Dialect::R8 { NullChecks::RemoveMessage } else { NullChecks::Keep };
    let choice = config.rules.options.kotlin_null_checks.unwrap_or(default);
    if choice == NullChecks::Keep {
        return Ok(false);
    }
    let is_processed = |body: &Body, value: Value| {
        matches!(body[value].op, Op::Invoke(Invoke::Static, _, method)
            if null_check(method).is_some_and(|is_plain| is_plain || choice == NullChecks::Remove))
    };
    let bodies =
        program.bodies.all.par_iter_mut().filter(|body| body.instructions().any(|it| is_processed(body, it)));
    let process = |body: &mut Body| {
        map_instructions(body, &mut Cfg::default(), |editor, _, value| {
            if !is_processed(editor.body, value) {
                return editor.keep(value);
            } else if choice == NullChecks::RemoveMessage {
                editor.check_not_null(editor.body.operands(value)[0]);
            }
            editor.body.remove(value);
        });
    };
    Ok(bodies.map(process).count() > 0)
}

/// Every enum makes a list of its `entries`, which few programs ask for, and which would keep it from being unboxed.
pub(crate) fn drop_unread_entries(program: &mut Program, _: &Config) -> Result<bool> {
    let Program { bodies, reached, pins, .. } = program;
    let is_unread = |field: FieldId| {
        !reached.field_usage(field).contains(Usage::READ) && pins.is_free(Item::Field(field))
    };
    let mut changed = false;
    for body in bodies.all.iter_mut().filter(|body| body.method.is_class_initializer()) {
        let Some(store) = body.instructions().find(|&value| {
            matches!(body[value].op, Op::PutStatic(field) if field.name.bytes() == b"$ENTRIES" && field.id().is_some_and(is_unread))
        }) else {
            continue;
        };
        let (list, mut uses) = (body.operands(store)[0], Vec::new());
        body.count_uses(&mut uses);
        let is_made_for_it = matches!(body[list].op, Op::Invoke(Invoke::Static, _, method)
            if method.owner.name() == b"kotlin/enums/EnumEntriesKt" && uses[list.index()] == 1);
        if is_made_for_it {
            map_instructions(body, &mut Cfg::default(), |editor, _, value| {
                if value == store || value == list { editor.body.remove(value) } else { editor.keep(value) }
            });
            changed = true;
        }
    }
    Ok(changed)
}
