//! Calls and loadable constants, which say less in DEX than a class file must.

use cortado_desugar::method;
use cortado_dexfile::EncodedValue;
use cortado_ir::{Bootstrap, CallEffect, Constant, Invoke, Loadable, Op, StaticType, Value};
use cortado_model::{
    Access, Answer, CallSite, FieldRef, Kind, MethodHandle, MethodRef, Referent, Result, Shape, Symbol, Type,
    bail,
};

use super::arrays::STRING_LIMIT;
use super::build::Builder;
use super::steps::{Call, Source};
use super::types::is_assignable;
use crate::values;

/// JVMS 5.4.3.5.
const REF_INVOKE_VIRTUAL: u8 = 5;
const REF_INVOKE_INTERFACE: u8 = 9;

fn invoke(kind: Invoke, method: MethodRef) -> Op {
    Op::Invoke(kind, CallEffect::Unknown, method)
}

fn with_owner(method: MethodRef, owner: Type, is_interface: bool) -> MethodRef {
    if (owner, is_interface) == (method.owner, method.owner_is_interface) {
        return method;
    }
    MethodRef::new(owner, method.name, method.proto, is_interface)
}

impl Builder<'_, '_> {
    fn is_interface(&self, ty: Type) -> bool {
        let class = self.context.classes.class(ty);
        class.map_or_else(|| self.context.survey.is_used_as_interface(ty), |class| class.is_interface())
    }

    fn resolved(&self, method: MethodRef) -> MethodRef {
        with_owner(method, method.owner, self.is_interface(method.owner))
    }

    pub fn call(&mut self, call: Call, method: MethodRef, sources: &[Source]) -> Result<Value> {
        let (kind, method) = self.linked(call, method)?;
        let holder = self.body.method.owner;
        let known = sources.first().and_then(|receiver| self.names[receiver.def].typing.reference);
        // ART calls `super` on any instance of the method's class.
        let casts = kind == Invoke::Special
            && known.is_some_and(|known| {
                is_assignable(known.declared, holder, self.context.classes) != Answer::Yes
            });
        self.with_operands(sources, |this, operands| {
            if casts {
                operands[0] = this.emit(Op::CheckCast(holder), Kind::Reference, &operands[..1]);
            }
            let skipped = usize::from(kind == Invoke::Static && call != Call::Static);
            this.emit(invoke(kind, method), method.proto.result.kind, &operands[skipped..])
        })
    }

    /// A call of the wrong kind, which ART fails to link but a JVM would make or refuse to verify, becomes a static
    /// call that fails in the same way.
    fn linked(&mut self, call: Call, method: MethodRef) -> Result<(Invoke, MethodRef)> {
        let is_own = method.owner == self.body.method.owner;
        let own_access = || is_own.then(|| self.context.direct_methods.get(&method)).flatten();
        Ok(match call {
            Call::Static => (Invoke::Static, self.resolved(method)),
            Call::Direct if own_access().is_some() => (Invoke::Special, self.resolved(method)),
            Call::Direct => (Invoke::Static, self.resolved(method)),
            _ if own_access().is_some_and(|access| !access.contains(Access::STATIC)) => {
                bail!("{} is private, and only invoke-direct can call it", method.name)
            }
            Call::Virtual => (Invoke::Virtual, method),
            Call::Interface => (Invoke::Interface, with_owner(method, method.owner, true)),
            Call::Super => self.super_call(self.resolved(method)),
        })
    }

    fn super_call(&mut self, method: MethodRef) -> (Invoke, MethodRef) {
        let class = self.context.class;
        let is_inherited = self.context.classes.is_subtype(class.ty, method.owner) != Answer::No;
        match (is_inherited, method.owner_is_interface) {
            (false, true) => (Invoke::Static, method),
            (false, false) => {
                let name = Symbol::new(&[b"super ", method.name.bytes()].concat());
                (Invoke::Static, MethodRef::new(class.ty, name, method.proto, self.is_interface(class.ty)))
            }
            (true, true) => {
                if method.owner != class.ty && !self.context.interfaces.contains(&method.owner) {
                    self.context.interfaces.push(method.owner);
                }
                (Invoke::Special, method)
            }
            (true, false) if method.owner == class.ty => {
                (Invoke::Special, with_owner(method, class.superclass.unwrap_or(class.ty), false))
            }
            (true, false) => (Invoke::Special, method),
        }
    }

    pub fn construct(&mut self, constructor: MethodRef, sources: &[Source]) -> Result<Value> {
        let receiver = sources[0].def;
        let class = self.names.demanded_class(receiver, constructor, self.context.class);
        let called = match self.context.survey.forwarder(class, constructor) {
            _ if class == constructor.owner => constructor,
            Some(forwarder) => forwarder,
            None => bail!("a JVM cannot construct a {} by {constructor}", class.source_name()),
        };
        let (object, null) = (self.value(receiver, Kind::Reference), self.body.intern(Constant::Null));
        self.with_operands(&sources[1..], |this, operands| {
            operands.insert(0, object);
            operands.resize(1 + called.proto.parameters().len(), null);
            this.emit(invoke(Invoke::Special, called), Kind::Void, operands)
        })
    }

    pub fn call_custom(&mut self, index: u32, sources: &[Source]) -> Result<Value> {
        let site = &self.code.call_sites[index as usize];
        let argument = |value: &EncodedValue| match *value {
            EncodedValue::Type(ty) if ty.kind == Kind::Reference => Ok(Loadable::Class(ty)),
            EncodedValue::MethodType(proto) => Ok(Loadable::MethodType(proto)),
            EncodedValue::MethodHandle(handle) => Ok(Loadable::MethodHandle(self.resolved_handle(handle))),
            EncodedValue::String(text) => Ok(Loadable::Constant(Constant::String(text))),
            _ => match values::number(value) {
                Some((_, constant)) => Ok(Loadable::Constant(constant)),
                None => bail!("a class file cannot hold an argument of the call site"),
            },
        };
        let arguments = site.arguments.iter().map(argument).collect::<Result<_>>()?;
        let bootstrap = Bootstrap { method: self.resolved_handle(site.bootstrap), arguments };
        let call_sites = &mut self.context.bootstraps.call_sites;
        let Ok(number) = u16::try_from(call_sites.len()) else { bail!("the class has too many call sites") };
        let site = CallSite::new(self.body.method.owner, number, site.name, site.proto);
        call_sites.insert(site, bootstrap);
        self.with_operands(sources, |this, operands| {
            this.emit(Op::InvokeDynamic(site), site.proto.result.kind, operands)
        })
    }

    fn resolved_handle(&self, handle: MethodHandle) -> MethodHandle {
        let Referent::Method(method) = handle.referent else { return handle };
        let method = match handle.reference_kind {
            REF_INVOKE_VIRTUAL => method,
            REF_INVOKE_INTERFACE => with_owner(method, method.owner, true),
            _ => self.resolved(method),
        };
        MethodHandle::new(handle.reference_kind, Referent::Method(method))
    }

    pub fn store_initial_values(&mut self) -> Result<()> {
        for (field, value) in self.context.initial_values.clone() {
            let value = match *value {
                EncodedValue::String(text) => self.string(text),
                EncodedValue::Type(ty) => self.class_constant(ty),
                EncodedValue::MethodType(proto) => {
                    self.emit(Op::MethodTypeConstant(proto), Kind::Reference, &[])
                }
                EncodedValue::MethodHandle(handle) => self.handle_constant(handle),
                _ => self.body.intern(values::number(value).map_or(Constant::Null, |(_, constant)| constant)),
            };
            if field.ty.kind == Kind::Reference
                && let StaticType::Of(ty) = self.body.static_type(value)
                && is_assignable(ty, field.ty, self.context.classes) == Answer::No
            {
                bail!("the initial value of {} does not suit its type", field.name);
            }
            self.emit(Op::PutStatic(field), Kind::Void, &[value]);
        }
        Ok(())
    }

    pub fn handle_constant(&mut self, handle: MethodHandle) -> Value {
        self.emit(Op::MethodHandleConstant(self.resolved_handle(handle)), Kind::Reference, &[])
    }

    pub fn class_constant(&mut self, ty: Type) -> Value {
        let Shape::Primitive(primitive) = ty.shape else {
            return self.emit(Op::ClassConstant(ty), Kind::Reference, &[]);
        };
        let boxes = ["Boolean", "Character", "Float", "Double", "Byte", "Short", "Integer", "Long", "Void"];
        let owner = Type::known(&format!("java/lang/{}", boxes[primitive as usize]));
        self.emit(
            Op::GetStatic(FieldRef::new(owner, "TYPE".into(), Type::class(), None)),
            Kind::Reference,
            &[],
        )
    }

    /// One that is too long for a class file is joined from pieces.
    pub fn string(&mut self, text: Symbol) -> Value {
        if values::fits_class_file(text) {
            let constant = self.body.intern(Constant::String(text));
            // HotSpot compiles a method only if an `ldc` under a monitor has its catch-all.
            return if self.body.has_monitors {
                self.emit(Op::Materialize, Kind::Reference, &[constant])
            } else {
                constant
            };
        }
        let call = |name, descriptor| invoke(Invoke::Virtual, method("java/lang/String", name, descriptor));
        let units: Vec<u16> = text.utf16().collect();
        let mut joined = self.string("".into());
        for piece in units.chunks(STRING_LIMIT) {
            let piece = self.string(Symbol::from_utf16(piece.iter().copied()));
            joined = self.emit(
                call("concat", "(Ljava/lang/String;)Ljava/lang/String;"),
                Kind::Reference,
                &[joined, piece],
            );
        }
        self.emit(call("intern", "()Ljava/lang/String;"), Kind::Reference, &[joined])
    }
}
