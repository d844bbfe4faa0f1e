//! Removes the stores to final fields that nothing reads, even in a program that watches what is collected, where
//! an initializer makes the object of constants alone and shows it to no one else.

use cortado_ir::{Body, Checks, Op, Value};
use cortado_model::Access;
use cortado_opt::Program as _;
use cranelift_entity::EntityRef;

use super::Round;
use crate::effects::{Effect, short_length};

impl Round<'_, '_> {
    pub(super) fn remove_unread_constants(&self, body: &mut Body) {
        if !body.method.is_class_initializer() || !self.watches_collection {
            return;
        }
        let (mut uses, instructions) = (Vec::new(), body.instructions().collect::<Vec<_>>());
        body.count_uses(&mut uses);
        for pair in instructions.windows(2) {
            let (maker, store) = (pair[0], pair[1]);
            let Op::PutStatic(field) = body[store].op else { continue };
            let is_needless = field.declaration.is_some_and(|it| it.access.contains(Access::FINAL))
                && field.owner == body.method.owner
                && Checks::INIT.contains(body[store].checks)
                && body.guarded(body[store].block) != Some(store)
                && self.is_only_written(field);
            if is_needless && self.makes_unseen(body, maker, body.operands(store)[0], &uses) {
                body.remove(store);
            }
        }
        body.sweep();
    }

    /// Whether `maker` is the call that constructs or returns `object`, and but one instruction sees the result.
    fn makes_unseen(&self, body: &Body, maker: Value, object: Value, uses: &[u32]) -> bool {
        let (Op::Invoke(_, _, call), universe) = (body[maker].op, &self.program.universe) else {
            return false;
        };
        let arguments = match (body[object].op, body.operands(maker)) {
            (Op::New(ty), [receiver, rest @ ..]) if call.is_constructor() && *receiver == object => {
                (uses[object.index()] == 2 && !universe.has_finalizer(ty)).then_some(rest)
            }
            // An array that the library returns is a fresh one.
            (_, all) if object == maker && !universe.is_output(call.owner) => {
                (uses[object.index()] == 1 && call.proto.result.element().is_some()).then_some(all)
            }
            _ => None,
        };
        let is_inert = |&it: &Value| {
            body.constant(it).is_some() || short_length(body, it) == Some(0) && uses[it.index()] == 1
        };
        arguments.is_some_and(|arguments| arguments.iter().all(is_inert))
            && (Effect::ALLOCATES | Effect::READS_CONSTANTS).contains(self.effects.of(self.program, call))
    }
}
