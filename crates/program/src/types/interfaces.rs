//! Which interface types can be trusted as class types are.
//!
//! The verifier lets any reference pass for an interface. Compilers never use that, so it shows only in generated
//! code, and where a class has lost an interface since its users were compiled. If no code of the program passes
//! anything else for an interface, then every value of that type implements it. The library is taken to be sound.

use cortado_ir::{Body, Op, StaticType, Value};
use cortado_model::{Answer, Classes, Kind, Shape, Type};
use hashbrown::HashSet;
use rayon::prelude::*;

use crate::{Class, ClosedWorld};

impl ClosedWorld<'_> {
    pub(crate) fn find_trusted_interfaces(&self) -> HashSet<Type> {
        let is_own = |body: &&Body| self.universe.get(body.method.owner).is_some_and(Class::is_program);
        let doubted: HashSet<Type> = self
            .bodies
            .all
            .par_iter()
            .filter(is_own)
            .flat_map_iter(|body| self.doubts(body))
            .collect::<Vec<_>>()
            .into_iter()
            .collect();
        // What passes for an interface goes on to pass for those that it extends.
        let is_trusted = |&ty: &Type| {
            self.is_interface(ty) && doubted.iter().all(|&other| self.is_subtype(other, ty) == Answer::No)
        };
        self.classes.iter().copied().filter(is_trusted).collect()
    }

    fn is_interface(&self, ty: Type) -> bool {
        ty.shape == Shape::Class && self.class(ty).is_some_and(|class| class.is_interface())
    }

    /// The interfaces for which the body passes something that may not implement them. A receiver is not among
    /// those, since its call checks it.
    fn doubts(&self, body: &Body) -> Vec<Type> {
        let mut doubts = Vec::new();
        let mut pass = |value: Value, ty: Type| {
            let is_sure = || match body.static_type(value) {
                StaticType::Null => true,
                StaticType::Of(own) => self.is_subtype(own, ty) == Answer::Yes || !self.universe.exists(own),
                StaticType::Unknown => false,
            };
            if ty.kind == Kind::Reference && self.is_interface(ty.base()) && !is_sure() {
                doubts.push(ty.base());
            }
        };
        for &block in &body.layout {
            for &value in body[block].instructions.iter().chain([&body[block].terminator]) {
                match (body[value].op, body.operands(value)) {
                    (Op::PutField(field) | Op::PutStatic(field), &[.., stored]) => pass(stored, field.ty),
                    (Op::Return, &[result]) => pass(result, body.method.proto.result),
                    (Op::Invoke(_, _, method), arguments) => {
                        let pairs = arguments.iter().rev().zip(method.proto.parameters().iter().rev());
                        pairs.for_each(|(&argument, &ty)| pass(argument, ty));
                    }
                    _ => {}
                }
            }
            for edge in &body[block].edges {
                for (&param, &argument) in body.edge_params(edge).iter().zip(&body[edge.arguments]) {
                    if let Op::Param(Some(ty)) = body[param].op {
                        pass(argument, ty);
                    }
                }
            }
        }
        doubts
    }
}
