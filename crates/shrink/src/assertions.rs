//! Fixes assertions on or off, as R8's `--force-ea` and `--force-da` ask.

use cortado_ir::{Body, Cfg, Op};
use cortado_program::map_instructions;
use rayon::prelude::*;

use crate::{Config, Program};

pub(crate) fn force(program: &mut Program, config: &Config) {
    let scopes = &config.rules.options.assertions;
    if scopes.is_empty() {
        return;
    }
    program.bodies.all.par_iter_mut().for_each(|body| {
        let scope = scopes.iter().rfind(|scope| scope.covers(body.method.owner));
        scope
            .and_then(|scope| scope.are_enabled)
            .into_iter()
            .for_each(|are_enabled| force_in(body, are_enabled));
    });
}

/// javac asks once, in an initializer that stores the answer in a field. kotlinc may read a flag of its library.
fn force_in(body: &mut Body, are_enabled: bool) {
    let stores_answer = body.method.is_class_initializer()
        && body.instructions().any(|value| matches!(body[value].op, Op::PutStatic(field) if field.name.bytes() == b"$assertionsDisabled"));
    let asks = |op: Op| match op {
        Op::Invoke(_, _, method) => {
            stores_answer
                && method.name.bytes() == b"desiredAssertionStatus"
                && method.owner.name() == b"java/lang/Class"
        }
        Op::GetStatic(field) => {
            field.name.bytes() == b"ENABLED" && field.owner.name() == b"kotlin/_Assertions"
        }
        _ => false,
    };
    if !body.instructions().any(|value| asks(body[value].op)) {
        return;
    }
    map_instructions(body, &mut Cfg::default(), |editor, _, value| {
        if asks(editor.body[value].op) {
            let answer = editor.int(are_enabled.into());
            editor.body.replace(value, answer);
        } else {
            editor.keep(value);
        }
    });
}
