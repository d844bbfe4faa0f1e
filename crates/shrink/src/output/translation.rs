//! From references as code names them to the names of what they resolve to. What does not resolve keeps its name.

use cortado_classfile::Naming;
use cortado_ir::{Bootstrap, Loadable};
use cortado_model::{CallSite, DynamicConstant, FieldRef, MethodRef, Symbol, Type};
use cortado_program::is_linked_by;

use super::Output;

impl Naming for Output<'_> {
    fn class(&self, ty: Type) -> Type {
        self.names.class(ty)
    }

    fn field(&self, field: FieldRef) -> Symbol {
        field.id().map_or(field.name, |id| self.names.field(id))
    }

    fn method(&self, method: MethodRef) -> Symbol {
        let universe = &self.program.universe;
        let resolved = universe.is_output(method.owner).then(|| universe.resolve(method).ok()).flatten();
        resolved.map_or(method.name, |resolved| self.names.method(resolved.reference))
    }

    /// A lambda's site is named for the method that it implements. To other factories the name is only text.
    fn call_site(&self, site: CallSite) -> (Symbol, &Bootstrap) {
        let bootstrap = self.program.bodies.bootstrap(site);
        let name = match bootstrap.arguments.first() {
            Some(&Loadable::MethodType(proto)) if is_linked_by(bootstrap, "LambdaMetafactory") => {
                self.method(MethodRef::new(site.proto.result, site.name, proto, true))
            }
            _ => site.name,
        };
        (name, bootstrap)
    }

    fn dynamic_constant(&self, constant: DynamicConstant) -> (Symbol, &Bootstrap) {
        let (name, bootstrap) = &self.program.bodies.dynamic_constants[&constant];
        (*name, bootstrap)
    }
}
