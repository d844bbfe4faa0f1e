//! The class of an annotation's instances, for which the JVM would define a proxy.

use cortado_ir::Invoke;
use cortado_model::{Access, MethodRef, Type};

use crate::SyntheticClass;
use crate::builder::proto;

/// A subclass of `base` that implements `annotation`. Each of the `elements` returns what the method
/// `Object element(String name)` of `base` gives it. It has no constructor.
pub fn annotation_class(
    annotation: Type,
    elements: impl Iterator<Item = MethodRef>,
    base: Type,
) -> SyntheticClass {
    let mut class = SyntheticClass::new(annotation, "Annotation");
    (class.info.superclass, class.info.interfaces) = (Some(base), [annotation].into());
    let getter = MethodRef::new(base, "element".into(), proto(&[Type::string()], Type::object()), false);
    for element in elements {
        let (mut code, arguments) = class.begin(element.name, element.proto, Access::PUBLIC);
        let name = code.string(element.name);
        let value = code.call(Invoke::Virtual, getter, &[arguments[0], name]);
        let value = code.adapt(value, Type::object(), element.proto.result);
        code.give(value);
        class = class.with(code);
    }
    class
}
