//! Dynamically linked constructs as plain classes and calls.
//!
//! Each construct becomes a call of a static method of a new class, so no block or handler of the caller
//! changes. That class's name and code follow from the construct alone: two methods that share one get
//! equal copies. Its code is already desugared, has no lines, belongs in no stack trace, and uses members
//! without regard to their access flags.
//!
//! That suits a native executable. For a VM, which checks access, the [`Builder`] writes the same code wherever
//! its user puts it.

mod builder;
mod concat;
mod constants;
mod convert;
mod editor;
mod handles;
mod lambda;
mod proxies;
mod records;
mod switches;
mod synchronized;
mod var_handles;

use cortado_ir::{Body, Bootstrap, CallEffect, Invoke, Op, Value};
use cortado_model::{
    CallSite, ClassInfo, Classes, DynamicConstant, MethodHandle, MethodRef, Referent, Result, Symbol, Type,
};

pub use builder::{Builder, PUBLIC_STATIC, digest, method, proto};
pub use constants::{Runtime, constant_getter};
pub use editor::{Editor, map_instructions};
pub use lambda::{Lambda, Target};
pub use proxies::{PROXY, proxy_template};
pub use synchronized::expand_synchronized;
pub use var_handles::{HandleCache, lower_var_handles};

/// What desugaring reads besides the body.
pub trait Source: Classes {
    fn bootstrap(&self, holder: Type, index: u16) -> Result<Bootstrap>;

    /// The constant's name, and how it is linked.
    fn dynamic_constant(&self, constant: DynamicConstant) -> Result<(Symbol, Bootstrap)>;

    /// The class's `<clinit>`, freshly read and not desugared. Only `VarHandle`s need it.
    fn initializer(&self, _class: Type) -> Option<Body> {
        None
    }

    /// With a cache, each initializer is read once and not once for each method that uses its handles.
    fn handle_cache(&self) -> Option<&HandleCache> {
        None
    }
}

pub struct SyntheticClass {
    pub info: ClassInfo,
    /// The class whose code needed it.
    pub host: Type,
    pub methods: Vec<Body>,
}

#[derive(Default)]
pub struct Desugared {
    pub classes: Vec<SyntheticClass>,
    /// Instructions that were left in place, and what each is.
    pub unsupported: Vec<(Value, String)>,
}

impl Desugared {
    /// Keeps a class, and returns its first method: the one that stands for the construct.
    fn add(&mut self, class: SyntheticClass) -> MethodRef {
        let entry = class.methods[0].method;
        if self.classes.iter().all(|known| known.info.ty != class.info.ty) {
            self.classes.push(class);
        }
        entry
    }
}

/// Whether it is linked through `java.lang.invoke`.
#[inline]
pub fn is_dynamic(op: Op) -> bool {
    matches!(
        op,
        Op::InvokeDynamic(_)
            | Op::DynamicConstant(_)
            | Op::MethodHandleConstant(_)
            | Op::MethodTypeConstant(_)
    )
}

/// Replaces call sites and the constants that are linked at run time. What no JVM could link is reported.
pub fn desugar(body: &mut Body, source: &dyn Source) -> Result<Desugared> {
    let (mut result, host) = (Desugared::default(), body.method.owner);
    let dynamic: Vec<Value> = instructions(body).filter(|&value| is_dynamic(body[value].op)).collect();
    for (ordinal, value) in dynamic.into_iter().enumerate() {
        let replacement = match body[value].op {
            Op::InvokeDynamic(site) => {
                let bootstrap = source.bootstrap(site.holder, site.bootstrap)?;
                let known = link(site, &bootstrap, source).map(|class| result.add(class));
                known
                    .or_else(|| {
                        constants::site_invoker(site, (body.method, ordinal), &bootstrap, source, &mut result)
                    })
                    .ok_or_else(|| format!("invokedynamic linked by {}", describe(bootstrap.method)))
            }
            Op::DynamicConstant(constant) => {
                let (name, bootstrap) = source.dynamic_constant(constant)?;
                constant_getter(constant, source, Runtime::Native, &mut result).ok_or_else(|| {
                    format!("the dynamic constant {name}, linked by {}", describe(bootstrap.method))
                })
            }
            Op::MethodHandleConstant(handle) => Ok(handles::handle_getter(host, handle, &mut result)),
            Op::MethodTypeConstant(proto) => Ok(handles::type_getter(host, proto, &mut result)),
            _ => unreachable!("it is dynamic"),
        };
        match replacement {
            Ok(method) => redirect(body, value, method),
            Err(what) => result.unsupported.push((value, what)),
        }
    }
    Ok(result)
}

/// The bootstrap methods of call sites that are understood.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linker {
    Lambda,
    Concat { has_recipe: bool },
    Record,
    Switch { is_enum: bool },
}

impl Linker {
    pub fn of(bootstrap: &Bootstrap) -> Option<Self> {
        let Referent::Method(linker) = bootstrap.method.referent else { return None };
        Some(match (linker.owner.name().strip_prefix(b"java/lang/")?, linker.name.bytes()) {
            (b"invoke/LambdaMetafactory", b"metafactory" | b"altMetafactory") => Self::Lambda,
            (b"invoke/StringConcatFactory", b"makeConcatWithConstants") => Self::Concat { has_recipe: true },
            (b"invoke/StringConcatFactory", b"makeConcat") => Self::Concat { has_recipe: false },
            (b"runtime/ObjectMethods", b"bootstrap") => Self::Record,
            (b"runtime/SwitchBootstraps", b"typeSwitch") => Self::Switch { is_enum: false },
            (b"runtime/SwitchBootstraps", b"enumSwitch") => Self::Switch { is_enum: true },
            _ => return None,
        })
    }
}

/// `None` for an unknown bootstrap method, and for arguments that it would refuse.
fn link(site: CallSite, bootstrap: &Bootstrap, source: &dyn Source) -> Option<SyntheticClass> {
    let arguments = &bootstrap.arguments[..];
    let begin = |purpose, name| {
        let class = SyntheticClass::for_site(site, purpose);
        let (code, operands) = class.begin(name, site.proto, PUBLIC_STATIC);
        (class, code, operands)
    };
    match Linker::of(bootstrap)? {
        Linker::Lambda => lambda::class(site, arguments),
        Linker::Concat { has_recipe } => {
            let (class, mut code, operands) = begin("Concat", "concat".into());
            let text = code.concatenation(site, has_recipe.then_some(arguments), &operands)?;
            code.give(text);
            Some(class.with(code))
        }
        Linker::Record => {
            let (class, mut code, operands) = begin("Record", site.name);
            code.record_method(site, arguments, &operands).map(|()| class.with(code))
        }
        Linker::Switch { is_enum } => {
            let (class, mut code, operands) = begin("Switch", "match".into());
            code.pattern_switch(site, arguments, is_enum, &operands, source).map(|()| class.with(code))
        }
    }
}

/// The member that a handle names, for a message.
pub fn describe(handle: MethodHandle) -> String {
    let (owner, name) = match handle.referent {
        Referent::Field(field) => (field.owner, field.name),
        Referent::Method(method) => (method.owner, method.name),
    };
    format!("{owner}.{name}").replace('/', ".")
}

fn instructions(body: &Body) -> impl Iterator<Item = Value> {
    body.layout.iter().flat_map(|&block| body[block].instructions.iter().copied())
}

/// Makes an instruction a call of a static method, with the operands that it has.
pub fn redirect(body: &mut Body, value: Value, method: MethodRef) {
    let data = &mut body[value];
    data.op = Op::Invoke(Invoke::Static, CallEffect::Unknown, method);
    data.checks = data.op.checks(data.kind);
}
