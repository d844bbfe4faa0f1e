//! Lets a lambda's class call what only its host could.
//!
//! A method that a compiler made for a lambda is opened to the package. Any other target keeps its flags, and
//! the host gets an accessor. What takes a receiver stays an instance method where it can, since a static call
//! would wait for another thread that is initializing the host. Such a method has a digest of the host's name
//! in its own, so that it overrides nothing.

use cortado_classfile::{Content, Definition};
use cortado_desugar::{Lambda, Target, digest};
use cortado_ir::{Invoke, Op};
use cortado_model::{Access, CallSite, MethodRef, Proto, Shape, Symbol, Type};
use hashbrown::{HashMap, HashSet};

use crate::code::function;
use crate::hierarchy::Resolution;
use crate::host::Host;

pub(super) struct Targets {
    known: HashMap<Target, Target>,
    /// The bodies of lambdas that something else calls too. `None` if any might be named elsewhere.
    called: Option<HashSet<Symbol>>,
    suffix: String,
}

fn is_lambda_body(method: MethodRef) -> bool {
    method.name.bytes().starts_with(b"lambda$")
}

/// Whether the method makes an object of a local class, whose `EnclosingMethod` may name it.
fn may_enclose_class(class: &Definition, method: usize) -> bool {
    let rows = class.attributes.iter().find_map(|attribute| match &attribute.content {
        Content::InnerClasses(rows) => Some(rows),
        _ => None,
    });
    let (Some(rows), Some(body)) = (rows, &class.methods[method].body) else { return false };
    let is_local = |ty: Type| rows.iter().any(|row| row.inner == ty && row.outer.is_none());
    body.instructions().any(|value| matches!(body[value].op, Op::New(ty) if is_local(ty)))
}

impl Targets {
    pub fn new(host: &Host, may_rename: bool) -> Self {
        let bodies = host.class.methods.iter().filter_map(|method| method.body.as_deref());
        let calls = bodies.flat_map(|body| {
            body.instructions().filter_map(|value| match body[value].op {
                Op::Invoke(_, _, method) if method.owner == body.method.owner && is_lambda_body(method) => {
                    Some(method.name)
                }
                _ => None,
            })
        });
        let suffix = format!("${:x}", digest(&[host.class.ty.name()]) >> 32);
        Self { known: HashMap::new(), called: may_rename.then(|| calls.collect()), suffix }
    }

    /// A target that does the same, and that any class of the host's package may call.
    pub fn accessible(&mut self, host: &mut Host, site: CallSite, lambda: &Lambda) -> Target {
        let mut target = lambda.target.clone();
        if target.invoke.is_some_and(|invoke| invoke != Invoke::Static) {
            // The verifier allows a protected or a special call only on the host's own instances.
            let given = site.proto.parameters().iter().chain(lambda.instantiated.parameters()).next();
            target.parameters[0] = match given {
                _ if target.invoke == Some(Invoke::Special) || target.method.owner == host.class.ty => {
                    host.class.ty
                }
                Some(&given) if given.shape == Shape::Class => given,
                _ => target.parameters[0],
            };
        }
        if !self.known.contains_key(&target) {
            let private = host
                .find(target.method)
                .filter(|&it| host.class.methods[it].access.contains(Access::PRIVATE));
            let accessible = match private {
                Some(index) => self.open(host, index).unwrap_or_else(|| self.accessor(host, &target)),
                None if is_restricted(host, &target) => self.accessor(host, &target),
                None => lambda.target.clone(),
            };
            self.known.insert(target.clone(), accessible);
        }
        self.known[&target].clone()
    }

    fn open(&self, host: &mut Host, index: usize) -> Option<Target> {
        let (method, access) = (host.class.methods[index].reference, host.class.methods[index].access);
        let opened = access.difference(Access::PRIVATE) | host.visible();
        // Kotlin's are not always synthetic.
        let is_made =
            access.contains(Access::SYNTHETIC) || method.name.bytes().windows(7).any(|it| it == b"$lambda");
        if !is_made || access.contains(Access::NATIVE) {
            return None;
        }
        if access.contains(Access::STATIC) {
            host.redeclare(index, method, opened);
            return Some(Target::new(Some(Invoke::Static), method));
        }
        let renamed =
            host.method(Symbol::new(&[method.name.bytes(), self.suffix.as_bytes()].concat()), method.proto);
        let is_free = is_lambda_body(method) && !self.called.as_ref()?.contains(&method.name);
        (is_free
            && !host.is_interface()
            && !may_enclose_class(host.class, index)
            && host.find(renamed).is_none())
        .then(|| {
            host.redeclare(index, renamed, opened | Access::FINAL);
            Target::new(Some(Invoke::Virtual), renamed)
        })
    }

    fn accessor(&self, host: &mut Host, target: &Target) -> Target {
        let is_own =
            target.invoke.is_some_and(|it| it != Invoke::Static) && target.parameters[0] == host.class.ty;
        let is_super = target.invoke == Some(Invoke::Special) && host.find(target.method).is_none();
        match (is_own, host.is_interface()) {
            (true, false) => self.add(host, target, Access::FINAL, Invoke::Virtual),
            // A method of an interface that is not private or static would be a default method.
            (true, true) if is_super => {
                let inner = self.add(host, target, Access::PRIVATE, Invoke::Special);
                self.add(host, &inner, Access::PUBLIC | Access::STATIC, Invoke::Static)
            }
            _ => self.add(host, target, host.visible() | Access::STATIC, Invoke::Static),
        }
    }

    fn add(&self, host: &mut Host, target: &Target, access: Access, invoke: Invoke) -> Target {
        let parameters: &[Type] = &target.parameters[usize::from(invoke != Invoke::Static)..];
        // No valid class has a method with more words, and the lambda fails to link as it did.
        let Some(proto) = Proto::new(parameters.iter().copied(), target.result) else {
            return target.clone();
        };
        let method = host.fresh("access", if invoke == Invoke::Virtual { &self.suffix } else { "" }, proto);
        host.add_method(function(method, access | Access::SYNTHETIC, |code, arguments| {
            target.call(code, arguments)
        }));
        Target::new(Some(invoke), method)
    }
}

/// Whether the package may lack access to the target, other than for being the host's private method.
fn is_restricted(host: &Host, target: &Target) -> bool {
    let (method, ty) = (target.method, host.class.ty);
    if target.invoke == Some(Invoke::Special) {
        return true;
    }
    let is_inherited =
        || method.owner == ty || host.hierarchy.chain(host.class.superclass).any(|it| it == method.owner);
    if method.owner.shape != Shape::Class || host.find(method).is_some() {
        return false;
    }
    match host.hierarchy.resolve(method) {
        Resolution::Found(found, access) if access.contains(Access::PROTECTED) => {
            found.owner.package() != ty.package()
        }
        Resolution::Found(_, access) => access.contains(Access::PRIVATE),
        Resolution::Absent => false,
        Resolution::Unknown if method.owner == Type::object() => {
            matches!(method.name.bytes(), b"clone" | b"finalize")
        }
        Resolution::Unknown => method.owner.package() == ty.package() || is_inherited(),
    }
}
