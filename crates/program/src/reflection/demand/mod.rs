//! The parts of the library that load classes by name, and that an executable gets only where they can be used.
//! Each is costly, and is named by code that far more programs reach.

mod named_classes;
mod protocols;
mod security;
mod serial_forms;

use cortado_ir::{Body, Op};

use crate::Analysis;
pub use protocols::UrlUse;

#[derive(Default)]
pub(super) struct Demand {
    /// How many of the bodies have been seen.
    seen: usize,
    protocols: protocols::Protocols,
    security: security::Security,
    serial_forms: serial_forms::SerialForms,
}

/// Whose code a body is.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Author {
    Base,
    /// Another of the JDK's modules.
    Module,
    Program,
}

impl Analysis<'_> {
    pub(crate) fn follow_demand(&mut self) {
        if self.is_for_jvm() {
            return;
        }
        let (universe, mut demand) = (self.world.universe, std::mem::take(&mut self.reflection.demand));
        let (bodies, mut named) = (&self.world.bodies.all, Vec::new());
        for body in &bodies[std::mem::replace(&mut demand.seen, bodies.len())..] {
            let Some(owner) = universe.get(body.method.owner) else { continue };
            let author = match owner.module {
                _ if owner.is_program() => Author::Program,
                Some(module) if module.bytes() != b"java.base" => Author::Module,
                _ => Author::Base,
            };
            if named_classes::is_namer(body) {
                named.extend(named_classes::named_by(body).filter_map(|ty| universe.get(ty)));
            }
            demand.security.see_body(universe, body, author);
            if author != Author::Base {
                demand.see_instructions(body, author);
            }
        }
        named.into_iter().for_each(|class| self.construct(class));
        demand.security.follow(self);
        demand.serial_forms.follow(self);
        self.reflection.demand = demand;
    }
}

impl Demand {
    fn see_instructions(&mut self, body: &Body, author: Author) {
        for value in body.instructions() {
            match body[value].op {
                Op::Invoke(_, _, call) => {
                    self.protocols.see_call(body, value, call, author);
                    self.security.see_call(call);
                    self.serial_forms.see_call(call);
                }
                Op::CheckCast(ty) | Op::InstanceOf(ty) | Op::ClassConstant(ty)
                    if author == Author::Program =>
                {
                    self.serial_forms.see_type(ty);
                }
                _ => {}
            }
        }
    }
}
