//! Dynamic constants. Each has a class that remembers it, and a method of the host that resolves it.

use cortado_desugar::{Desugared, Runtime, constant_getter};
use cortado_dexfile::Api;
use cortado_ir::{Block, Body, Value};
use cortado_model::{Access, DynamicConstant, MethodRef};

use crate::host::Host;
use crate::synthetic::{add_field, empty_class};

#[derive(Default)]
pub(super) struct Constants(Desugared);

impl Constants {
    /// The static method that gives the value, or else the level that would have one, if any.
    pub fn getter(&mut self, host: &Host, constant: DynamicConstant) -> Result<MethodRef, Option<Api>> {
        if !host.options.desugars {
            return Err(None);
        }
        let ignores_lookup = |linker| {
            let body = host.find(linker).and_then(|index| host.class.methods[index].body.as_deref());
            body.is_some_and(ignores_first_argument)
        };
        let at = |api: Api, classes: &mut Desugared| {
            let runtime = Runtime::Vm {
                has_lookups: api >= Api::DYNAMIC_CALLS,
                has_handle_constants: api >= Api::HANDLE_CONSTANTS,
                ignores_lookup: &ignores_lookup,
            };
            constant_getter(constant, host.hierarchy.source, runtime, classes)
        };
        at(host.options.api, &mut self.0).ok_or_else(|| {
            let levels = [Api::DYNAMIC_CALLS, Api::HANDLE_CONSTANTS];
            levels.into_iter().find(|&level| at(level, &mut Desugared::default()).is_some())
        })
    }

    pub fn define(self, host: &mut Host) {
        for made in self.0.classes {
            let mut class = empty_class(made.info.ty);
            made.info.fields.iter().for_each(|&field| _ = add_field(&mut class, field));
            for mut body in made.methods {
                if body.method.owner == class.ty {
                    class.methods.push(Box::new(body).into());
                } else {
                    body.access = host.visible() | Access::STATIC | Access::SYNTHETIC;
                    host.add_method(Box::new(body).into());
                }
            }
            host.add_class(class);
        }
    }
}

fn ignores_first_argument(body: &Body) -> bool {
    let Some(&first) = body[Block::ENTRY].params.first().filter(|_| body.is_static()) else { return false };
    let is_used_by = |value: Value| !body[value].op.is_marker() && body.operands(value).contains(&first);
    let is_used_in = |&block: &Block| {
        let data = &body[block];
        data.instructions.iter().copied().chain([data.terminator]).any(is_used_by)
            || data.edges.iter().any(|edge| body[edge.arguments].contains(&first))
    };
    !body.layout.iter().any(is_used_in)
}
