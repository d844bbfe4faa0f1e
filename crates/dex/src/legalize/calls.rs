//! Chooses how each method is called. `invokespecial` reaches any method, but `invoke-direct` only constructors and
//! private ones, which nothing else reaches.

use cortado_classfile::{Definition, MethodDefinition};
use cortado_ir::{Body, Invoke, Op, StaticType, Value};
use cortado_model::{Access, MethodRef, Proto, Symbol, Type};
use hashbrown::HashMap;

use super::Setting;
use super::fixes::Fix;
use super::forms::{Form, Forms};

/// How many superclasses are searched for a method. Corrupt ones may form a cycle.
const DEPTH_LIMIT: usize = 100;

/// The class whose bodies are being made legal.
#[derive(Default)]
pub(super) struct Caller {
    ty: Option<Type>,
    superclass: Option<Type>,
    is_interface: bool,
    /// Its instance methods, without constructors.
    methods: HashMap<(Symbol, Proto), Access>,
}

impl Caller {
    pub fn start_class(&mut self, class: &mut Definition) {
        (self.ty, self.superclass) = (Some(class.ty), class.superclass);
        self.is_interface = class.access.contains(Access::INTERFACE);
        self.methods.clear();
        self.methods.shrink_to(256);
        for method in &class.methods {
            if !method.access.contains(Access::STATIC) && !method.reference.is_constructor() {
                let is_final = class.access & Access::FINAL;
                self.methods
                    .insert((method.reference.name, method.reference.proto), method.access | is_final);
            }
        }
        self.copy_overridable_targets(class);
    }

    fn declared(&self, method: MethodRef) -> Option<Access> {
        (self.ty == Some(method.owner)).then(|| self.methods.get(&(method.name, method.proto)).copied())?
    }

    /// No instruction calls a method of the caller's own class past its overrides, so such calls get a private copy.
    fn copy_overridable_targets(&mut self, class: &mut Definition) {
        let needs_copy = |op: Op| match op {
            Op::Invoke(Invoke::Special, _, method) => self
                .declared(method)
                .is_some_and(|it| {
                    !it.intersects(Access::PRIVATE | Access::FINAL | Access::ABSTRACT | Access::NATIVE)
                })
                .then_some(method),
            _ => None,
        };
        let mut calls = Vec::new();
        for (index, body) in
            class.methods.iter().enumerate().filter_map(|(at, it)| Some((at, it.body.as_ref()?)))
        {
            calls.extend(
                body.instructions().filter_map(|call| Some((index, call, needs_copy(body[call].op)?))),
            );
        }
        let mut copies: Vec<(MethodRef, MethodRef)> = Vec::new();
        for (index, call, target) in calls {
            let known = copies.iter().find(|copy| copy.0 == target).map(|copy| copy.1);
            let copy = known.unwrap_or_else(|| unused_name(class, target));
            copies.extend(known.is_none().then_some((target, copy)));
            if let Some(body) = &mut class.methods[index].body
                && let Op::Invoke(_, _, method) = &mut body[call].op
            {
                *method = copy;
            }
        }
        for (target, copy) in copies {
            let is_target = |it: &&MethodDefinition| {
                it.reference.name == target.name && it.reference.proto == target.proto
            };
            let Some(mut body) = class.methods.iter().find(is_target).and_then(|it| it.body.clone()) else {
                continue;
            };
            body.method = copy;
            body.access = body.access & Access::SYNCHRONIZED | Access::PRIVATE | Access::SYNTHETIC;
            self.methods.insert((copy.name, copy.proto), body.access);
            class.methods.push(body.into());
        }
    }

    /// Edits the call in place, or says what must replace it.
    #[inline]
    pub fn visit(&self, body: &mut Body, call: Value, setting: &Setting, forms: &mut Forms) -> Option<Fix> {
        let Op::Invoke(invoke, effect, method) = body[call].op else { return None };
        let (invoke, method) = match invoke {
            Invoke::Static => return None,
            Invoke::Special if method.is_constructor() => return None,
            // Without its class, a body can only be taken to call private methods of it.
            Invoke::Special if method.owner == body.method.owner && self.ty != Some(method.owner) => {
                return None;
            }
            Invoke::Special => match self.declared(method) {
                Some(access) if access.contains(Access::PRIVATE) => return None,
                Some(access) if access.contains(Access::ABSTRACT) => return Some(Fix::ThrowAbstract),
                Some(_) => (Invoke::Virtual, method),
                None => {
                    let method = self.inherited(method, setting);
                    if setting.api.mishandles_abstract_super_calls() && is_abstract(method, setting) {
                        return Some(Fix::ThrowAbstract);
                    }
                    forms.set(call, Form::Super);
                    (Invoke::Special, method)
                }
            },
            _ if self.declared(method).is_some_and(|access| access.contains(Access::PRIVATE)) => {
                (Invoke::Special, method)
            }
            Invoke::Interface
                if setting.api.mishandles_object_methods_of_interfaces() && is_of_object(method) =>
            {
                (Invoke::Virtual, with_owner(method, Type::object()))
            }
            Invoke::Virtual if self.is_interface && setting.api.denies_interfaces_array_clones() => {
                return cloned_array(body, call, method).map(Fix::CopyArray);
            }
            Invoke::Virtual | Invoke::Interface => return None,
        };
        body[call].op = Op::Invoke(invoke, effect, method);
        None
    }

    /// The JVM starts its search at the direct superclass, whichever one is named (JVMS 6.5, `invokespecial`).
    fn inherited(&self, method: MethodRef, setting: &Setting) -> MethodRef {
        let must_move = Some(method.owner) == self.ty || setting.api.skips_overrides_below_named_superclass();
        match self.superclass {
            Some(parent) if must_move && !method.owner_is_interface && method.owner != parent => {
                with_owner(method, parent)
            }
            _ => method,
        }
    }
}

fn with_owner(method: MethodRef, owner: Type) -> MethodRef {
    MethodRef::new(owner, method.name, method.proto, false)
}

fn unused_name(class: &Definition, method: MethodRef) -> MethodRef {
    let mut name = [method.name.bytes(), b"$special"].concat();
    while class.methods.iter().any(|other| other.reference.name.bytes() == name) {
        name.push(b'$');
    }
    MethodRef::new(method.owner, Symbol::new(&name), method.proto, method.owner_is_interface)
}

fn is_abstract(method: MethodRef, setting: &Setting) -> bool {
    std::iter::successors(Some(method.owner), |&class| setting.classes.class(class)?.superclass)
        .take(DEPTH_LIMIT)
        .find_map(|class| (setting.declared_method)(class, method.name, method.proto))
        .is_some_and(|access| access.contains(Access::ABSTRACT))
}

/// Whether it is a public method of `Object`, which is then what any receiver implements it by.
fn is_of_object(method: MethodRef) -> bool {
    matches!(
        (method.name.bytes(), &*method.proto.descriptor),
        (b"toString", b"()Ljava/lang/String;")
            | (b"hashCode", b"()I")
            | (b"equals", b"(Ljava/lang/Object;)Z")
            | (b"getClass", b"()Ljava/lang/Class;")
            | (b"notify" | b"notifyAll", b"()V")
            | (b"wait", b"()V" | b"(J)V" | b"(JI)V")
    )
}

/// Old compilers name `Object` as the owner.
fn cloned_array(body: &Body, call: Value, method: MethodRef) -> Option<Type> {
    if method.name.bytes() != b"clone" || *method.proto.descriptor != *b"()Ljava/lang/Object;" {
        return None;
    }
    let receiver = match body.static_type(body.operands(call)[0]) {
        StaticType::Of(ty) => ty,
        StaticType::Null | StaticType::Unknown => method.owner,
    };
    [method.owner, receiver].into_iter().find(|ty| ty.element().is_some())
}
