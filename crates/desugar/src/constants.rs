//! Dynamic constants, and call sites with bootstrap methods of their own (JVMS 5.4.3.6). Each gets a class whose
//! initializer resolves it, once, and remembers the value or the error.

use cortado_ir::{Bootstrap, Catch, Condition, Constant, Element, Invoke, Loadable, Op, Value};
use cortado_model::{
    Access, CallSite, DynamicConstant, FieldRef, Kind, MethodHandle, MethodRef, Primitive, Referent, Symbol,
    Type,
};

use crate::builder::{Builder, PUBLIC_STATIC, digest, method, proto};
use crate::convert::{class_field, is_adaptable, primitive, wrapper};
use crate::handles::{LINKAGE, LOOKUP, handle_getter, type_getter};
use crate::lambda::Target;
use crate::{Desugared, Source, SyntheticClass};

/// How deeply constants may be each other's arguments. It also ends a cycle.
const NESTING_LIMIT: u32 = 16;

type Typed = (Value, Type);

/// Where the code that resolves a constant will run.
#[derive(Clone, Copy)]
pub enum Runtime<'r> {
    Native,
    /// It checks access, so the method that resolves a constant belongs to the constant's holder, though it is
    /// listed with the new class.
    Vm {
        has_lookups: bool,
        has_handle_constants: bool,
        /// Without lookups, a bootstrap method is understood only if it may be given null.
        ignores_lookup: &'r dyn Fn(MethodRef) -> bool,
    },
}

/// The static method that gives the constant's value. Its class and those of the constants that it needs are
/// added to `result`.
pub fn constant_getter(
    constant: DynamicConstant,
    source: &dyn Source,
    runtime: Runtime,
    result: &mut Desugared,
) -> Option<MethodRef> {
    getter(constant, source, runtime, result, 0)
}

fn getter(
    constant: DynamicConstant,
    source: &dyn Source,
    runtime: Runtime,
    result: &mut Desugared,
    depth: u32,
) -> Option<MethodRef> {
    let class = SyntheticClass::new(constant.holder, &format!("Constant${}", constant.entry));
    if let Some(known) = result.classes.iter().find(|known| known.info.ty == class.info.ty) {
        return Some(known.methods[0].method);
    }
    let (name, bootstrap) = source.dynamic_constant(constant).ok().filter(|_| depth < NESTING_LIMIT)?;

    let (owner, resolve) = match runtime {
        Runtime::Native => (class.info.ty, "resolve".to_owned()),
        Runtime::Vm { .. } => (constant.holder, format!("$constant${}", constant.entry)),
    };
    let is_interface = owner == constant.holder && source.class(owner).is_some_and(|it| it.is_interface());
    let resolve = MethodRef::new(owner, resolve.as_str().into(), proto(&[], constant.ty), is_interface);
    let (code, _) = Builder::begin(resolve, PUBLIC_STATIC);
    let mut resolver = Resolver { code, holder: constant.holder, source, runtime, result, depth };
    let resolved = resolver.resolve(constant, name, &bootstrap)?;
    let resolved = resolver.adapt_result(resolved, constant.ty)?;
    let mut resolve = resolver.code;
    resolve.give(resolved);
    Some(result.add(remembering(class, resolve)))
}

/// The static method that stands for a call site. Each instruction is linked apart from all others, so it is known
/// by its method and its number there.
pub(crate) fn site_invoker(
    site: CallSite,
    (caller, ordinal): (MethodRef, usize),
    bootstrap: &Bootstrap,
    source: &dyn Source,
    result: &mut Desugared,
) -> Option<MethodRef> {
    let hash = digest(&[caller.name.bytes(), &caller.proto.descriptor]);
    let class = SyntheticClass::new(site.holder, &format!("Site${hash:x}${ordinal}"));
    let site_type = Type::known("java/lang/invoke/CallSite");
    let (code, _) = class.begin("resolve".into(), proto(&[], site_type), PUBLIC_STATIC);
    let mut resolver =
        Resolver { code, holder: site.holder, source, runtime: Runtime::Native, result, depth: 0 };
    let ty = resolver.argument(Loadable::MethodType(site.proto))?;
    let linked = resolver.call_bootstrap(bootstrap, site.name, ty)?;
    let linked = resolver.adapt(linked, Type::object())?;
    let mut resolve = resolver.code;
    let descriptor = format!("(Ljava/lang/Object;Ljava/lang/invoke/MethodType;)L{site_type};");
    let checked = resolve.call_static(LINKAGE, "site", &descriptor, &[linked, ty.0]);
    resolve.give(checked);

    let mut class = remembering(class, resolve);
    let (mut code, arguments) = class.begin("invoke".into(), site.proto, PUBLIC_STATIC);
    let linked = code.call(Invoke::Static, class.methods[0].method, &[]);
    let boxed = code.boxed_array(&arguments, site.proto.parameters());
    let descriptor = format!("(L{site_type};[Ljava/lang/Object;)Ljava/lang/Object;");
    let returned = code.call_static(LINKAGE, "invokeSite", &descriptor, &[linked, boxed]);
    code.give_unboxed(returned);
    class.methods.insert(0, code.body);
    Some(result.add(class))
}

/// Its first method returns what `resolve` returned, or throws what that threw.
fn remembering(mut class: SyntheticClass, resolve: Builder) -> SyntheticClass {
    let ty = resolve.body.method.proto.result;
    let value = class.add_field("value", ty, Access::PRIVATE | Access::STATIC);
    let error = class.add_field("error", Type::throwable(), Access::PRIVATE | Access::STATIC);
    let (mut get, _) = class.begin("get".into(), proto(&[], ty), PUBLIC_STATIC);
    let (thrown, null) = (get.get_static(error), get.null());
    get.when(Condition::Ne, thrown, null, |code| code.exit(Op::Throw, &[thrown]));
    let known = get.get_static(value);
    get.give(known);

    let initializer = initializer(&class, resolve.body.method, value, error);
    class.with(get).with(resolve).with(initializer)
}

fn initializer(class: &SyntheticClass, resolve: MethodRef, value: FieldRef, error: FieldRef) -> Builder {
    let (mut code, _) =
        class.begin("<clinit>".into(), proto(&[], Type::primitive(Primitive::Void)), Access::STATIC);
    let finish = |code: &mut Builder, field, value| {
        code.emit(Op::PutStatic(field), Kind::Void, &[value]);
        code.exit(Op::Return, &[]);
    };
    let resolved = code.call(Invoke::Static, resolve, &[]);
    let (succeeded, failed) = (code.body.add_block(), code.body.add_block());
    code.exit(Op::Try(resolved), &[]);
    code.body.add_edge(code.block, succeeded, &[], Catch::Nothing);
    code.body.add_edge(code.block, failed, &[], Catch::All);
    code.block = succeeded;
    finish(&mut code, value, resolved);

    code.block = failed;
    let thrown = code.body.add_param(failed, Kind::Reference, Some(Type::throwable()));
    let is_error = code.instance_of(thrown, Type::known("java/lang/Error"));
    code.when_set(is_error, |code| finish(code, error, thrown));
    let constructor =
        method("java/lang/BootstrapMethodError", "<init>", "(Ljava/lang/String;Ljava/lang/Throwable;)V");
    let message = code.string("bootstrap method initialization exception");
    let wrapped = code.construct(constructor, &[message, thrown]);
    finish(&mut code, error, wrapped);
    code
}

struct Resolver<'a> {
    code: Builder,
    holder: Type,
    source: &'a dyn Source,
    runtime: Runtime<'a>,
    result: &'a mut Desugared,
    depth: u32,
}

impl Resolver<'_> {
    fn resolve(&mut self, constant: DynamicConstant, name: Symbol, bootstrap: &Bootstrap) -> Option<Typed> {
        let Referent::Method(linker) = bootstrap.method.referent else { return None };
        if linker.owner == Type::known("java/lang/invoke/ConstantBootstraps") {
            let known = self.resolve_standard(constant, name, linker, bootstrap);
            if known.is_some() || !self.is_native() {
                return known;
            }
        }
        let ty = self.code.literal(Loadable::Class(constant.ty))?;
        self.call_bootstrap(bootstrap, name, ty)
    }

    fn is_native(&self) -> bool {
        matches!(self.runtime, Runtime::Native)
    }

    fn call_bootstrap(&mut self, bootstrap: &Bootstrap, name: Symbol, ty: Typed) -> Option<Typed> {
        let Referent::Method(linker) = bootstrap.method.referent else { return None };
        let leading =
            vec![(self.lookup(linker)?, Type::known(LOOKUP)), (self.code.string(name), Type::string()), ty];
        self.call(bootstrap.method, leading, &bootstrap.arguments)
    }

    /// What a method of `ConstantBootstraps` would return, in a way that the analysis can follow.
    fn resolve_standard(
        &mut self,
        constant: DynamicConstant,
        name: Symbol,
        linker: MethodRef,
        bootstrap: &Bootstrap,
    ) -> Option<Typed> {
        let holder = match (linker.name.bytes(), &bootstrap.arguments[..]) {
            (b"nullConstant", []) => return Some((self.code.null(), Type::object())),
            (b"primitiveClass", []) => return self.code.literal(Loadable::Class(Type::parse(name.bytes())?)),
            (b"invoke", [Loadable::MethodHandle(handle), arguments @ ..]) => {
                return self.call(*handle, Vec::new(), arguments);
            }
            (sort @ (b"fieldVarHandle" | b"staticFieldVarHandle"), &[owner, ty]) if self.is_native() => {
                let finder = if sort == b"fieldVarHandle" { "findVarHandle" } else { "findStaticVarHandle" };
                let descriptor =
                    "(Ljava/lang/Class;Ljava/lang/String;Ljava/lang/Class;)Ljava/lang/invoke/VarHandle;";
                let finder = method(LOOKUP, finder, descriptor);
                let (lookup, owner, ty) = (self.lookup(linker)?, self.argument(owner)?, self.argument(ty)?);
                let (owner, ty) = (self.adapt(owner, Type::class())?, self.adapt(ty, Type::class())?);
                let arguments = [lookup, owner, self.code.string(name), ty];
                return Some((self.code.call(Invoke::Virtual, finder, &arguments), finder.proto.result));
            }
            (b"enumConstant" | b"getStaticFinal", []) => primitive(constant.ty).map_or(constant.ty, wrapper),
            (b"getStaticFinal", [Loadable::Class(holder)]) => *holder,
            _ => return None,
        };
        let declaration = self.source.resolve_field(holder, name, constant.ty);
        declaration.filter(|found| found.access.contains(Access::STATIC | Access::FINAL))?;
        Some((self.code.get_static(FieldRef::new(holder, name, constant.ty, declaration)), constant.ty))
    }

    fn lookup(&mut self, linker: MethodRef) -> Option<Value> {
        match self.runtime {
            Runtime::Native => Some(self.code.new_lookup(self.holder)),
            Runtime::Vm { ignores_lookup, .. } if ignores_lookup(linker) => Some(self.code.null()),
            Runtime::Vm { has_lookups, .. } => has_lookups.then(|| {
                self.code.call_static(
                    "java/lang/invoke/MethodHandles",
                    "lookup",
                    &format!("()L{LOOKUP};"),
                    &[],
                )
            }),
        }
    }

    fn argument(&mut self, argument: Loadable) -> Option<Typed> {
        let has_handles = matches!(self.runtime, Runtime::Vm { has_handle_constants: true, .. });
        let getter = match argument {
            Loadable::Dynamic(inner) => {
                getter(inner, self.source, self.runtime, self.result, self.depth + 1)?
            }
            Loadable::MethodType(proto) if self.is_native() => type_getter(self.holder, proto, self.result),
            Loadable::MethodHandle(handle) if self.is_native() => {
                handle_getter(self.holder, handle, self.result)
            }
            Loadable::MethodType(proto) if has_handles => {
                return Some((
                    self.code.emit(Op::MethodTypeConstant(proto), Kind::Reference, &[]),
                    Type::method_type(),
                ));
            }
            Loadable::MethodHandle(handle) if has_handles => {
                let constant = self.code.emit(Op::MethodHandleConstant(handle), Kind::Reference, &[]);
                return Some((constant, Type::method_handle()));
            }
            other => return self.code.literal(other),
        };
        Some((self.code.call(Invoke::Static, getter, &[]), getter.proto.result))
    }

    /// An executable calls through the handle itself where a plain call will not do, if only to get the error.
    fn call(&mut self, handle: MethodHandle, mut given: Vec<Typed>, arguments: &[Loadable]) -> Option<Typed> {
        for &argument in arguments {
            given.push(self.argument(argument)?);
        }
        let direct = Target::of(handle).and_then(|target| self.call_directly(&target, given.clone()));
        if direct.is_some() || !self.is_native() {
            return direct;
        }
        let (values, types): (Vec<Value>, Vec<Type>) = given.into_iter().unzip();
        let operands =
            [self.argument(Loadable::MethodHandle(handle))?.0, self.code.boxed_array(&values, &types)];
        let (owner, descriptor) =
            ("java/lang/invoke/MethodHandle", "([Ljava/lang/Object;)Ljava/lang/Object;");
        Some((self.code.call_virtual(owner, "invokeWithArguments", descriptor, &operands), Type::object()))
    }

    fn call_directly(&mut self, target: &Target, mut given: Vec<Typed>) -> Option<Typed> {
        // A last parameter that is an array, and is not given one, can only be of variable arity.
        let count = target.parameters.len();
        if let Some(&array) = target.parameters.last().filter(|ty| ty.element().is_some())
            && given.len() + 1 >= count
            && (given.len() != count || given[count - 1].1.element().is_none())
        {
            let collected = self.collect(array, &given.split_off(count - 1))?;
            given.push((collected, array));
        }
        if given.len() != count {
            return None;
        }
        let passed: Option<Vec<Value>> =
            given.iter().zip(&target.parameters).map(|(&value, &to)| self.adapt(value, to)).collect();
        Some((target.call(&mut self.code, &passed?), target.result))
    }

    fn collect(&mut self, ty: Type, values: &[Typed]) -> Option<Value> {
        let element = ty.element().filter(|element| element.kind == Kind::Reference)?;
        let length = self.code.int(values.len() as i32);
        let array = self.code.emit(Op::NewArray(ty), Kind::Reference, &[length]);
        for (index, &value) in (0..).zip(values) {
            let operands = [array, self.code.int(index), self.adapt(value, element)?];
            self.code.emit(Op::ArrayStore(Element::Reference), Kind::Void, &operands);
        }
        Some(array)
    }

    /// In an executable, a result that cannot fit fails its cast.
    fn adapt_result(&mut self, result: Typed, to: Type) -> Option<Value> {
        self.adapt(result, to).or_else(|| {
            let boxed = self.is_native().then(|| self.adapt(result, Type::object()))??;
            self.adapt((boxed, Type::object()), to)
        })
    }

    fn adapt(&mut self, (value, from): Typed, to: Type) -> Option<Value> {
        is_adaptable(from, to, self.source).then(|| self.code.adapt(value, from, to))
    }
}

impl Builder {
    /// A number, a string or a class, with its type.
    pub(crate) fn literal(&mut self, loadable: Loadable) -> Option<Typed> {
        match loadable {
            Loadable::Constant(constant) => {
                let ty = match constant {
                    Constant::Int(_) => Type::primitive(Primitive::Int),
                    Constant::Long(_) => Type::primitive(Primitive::Long),
                    Constant::Float(_) => Type::primitive(Primitive::Float),
                    Constant::Double(_) => Type::primitive(Primitive::Double),
                    Constant::Null | Constant::String(_) => Type::string(),
                };
                Some((self.body.intern(constant), ty))
            }
            Loadable::Class(ty) => match primitive(ty) {
                Some(primitive) => Some((self.get_static(class_field(primitive)), Type::class())),
                None => Some((self.class(ty), Type::class())),
            },
            Loadable::MethodType(_) | Loadable::MethodHandle(_) | Loadable::Dynamic(_) => None,
        }
    }
}
