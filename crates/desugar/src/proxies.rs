//! The template from which an executable copies the classes of proxies.

use cortado_model::{Access, Proto, Symbol, Type};

use crate::SyntheticClass;

pub const PROXY: &str = "java/lang/reflect/Proxy";

/// A subclass of `parent` with no constructor. Each of the `methods` passes its arguments to the proxy's handler.
pub fn proxy_template(
    number: usize,
    parent: Type,
    interfaces: &[Type],
    methods: &[(Symbol, Proto)],
) -> SyntheticClass {
    let mut class = SyntheticClass::new(Type::known(PROXY), &format!("Template${number}"));
    class.info.access = Access::PUBLIC;
    (class.info.superclass, class.info.interfaces) = (Some(parent), interfaces.into());
    for &(name, proto) in methods {
        let (mut code, arguments) = class.begin(name, proto, Access::PUBLIC);
        let signature = code.string(Symbol::new(&[name.bytes(), &proto.descriptor].concat()));
        let boxed = match proto.parameters() {
            [] => code.null(),
            types => code.boxed_array(&arguments[1..], types),
        };
        let result = code.call_static(
            "jdk/internal/cortado/ProxyClass",
            "dispatch",
            &format!("(L{PROXY};Ljava/lang/String;[Ljava/lang/Object;)Ljava/lang/Object;"),
            &[arguments[0], signature, boxed],
        );
        code.give_unboxed(result);
        class = class.with(code);
    }
    class
}
