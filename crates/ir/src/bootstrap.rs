//! How a call site or a dynamic constant is linked (JVMS 4.7.23).

use cortado_model::{DynamicConstant, MethodHandle, Proto, Type};

use crate::Constant;

#[derive(Clone, Debug)]
pub struct Bootstrap {
    pub method: MethodHandle,
    pub arguments: Vec<Loadable>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Loadable {
    Constant(Constant),
    Class(Type),
    MethodType(Proto),
    MethodHandle(MethodHandle),
    Dynamic(DynamicConstant),
}
