//! How the whole program uses each class as a type.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use cortado_ir::{Body, Bootstrap, Catch, Checks, Invoke, Loadable, Op};
use cortado_model::{Access, MethodRef, Referent, Shape, Type, TypeTable};
use cortado_program::{Class, Item, handle_operation, is_linked_by};
use rayon::prelude::*;

use crate::Program;

bitflags::bitflags! {
    #[derive(Clone, Copy)]
    pub(super) struct Use: u8 {
        /// Code or a descriptor names it, other than as the holder of a static member.
        const NAMED = 1;
        /// A cast, an `instanceof` or a handler asks whether an object is one.
        const TESTED = 1 << 1;
        /// The same, of an array of it. Stores into arrays of arrays ask that too.
        const ARRAY_TESTED = 1 << 2;
        const ARRAY_MADE = 1 << 3;
        /// It must stay the class that it is, with the members that it has.
        const FIXED = 1 << 4;
    }
}

/// A constructor with more parameters may have no room for those that merging adds.
const CONSTRUCTOR_WORDS: u16 = 240;

#[derive(Default)]
pub(super) struct Survey(TypeTable<AtomicU8>);

impl Survey {
    pub fn take(program: &Program) -> Self {
        let survey = Self::default();
        program.bodies.all.par_iter().for_each(|body| survey.scan_body(program, body));
        program.classes.par_iter().for_each(|&ty| survey.scan_declarations(program.class(ty)));
        for &(item, ..) in program.pins.log().iter().filter(|(item, ..)| !program.pins.is_free(*item)) {
            if matches!(item, Item::Class(_)) || program.reached.is_live(item) {
                survey.add(item.class(), Use::FIXED);
            }
        }
        survey
    }

    #[inline]
    pub fn of(&self, ty: Type) -> Use {
        Use::from_bits_retain(self.0[ty].get().map_or(0, |uses| uses.load(Relaxed)))
    }

    #[inline]
    pub fn has(&self, ty: Type, any: Use) -> bool {
        self.of(ty).intersects(any)
    }

    #[inline]
    pub fn add(&self, ty: Type, uses: Use) {
        let base = ty.base();
        if base.shape == Shape::Class && !self.of(base).contains(uses) {
            self.0[base].get_or_init(AtomicU8::default).fetch_or(uses.bits(), Relaxed);
        }
    }

    /// Whether the class may vanish, as far as its flags and its uses go.
    pub fn is_free(&self, class: &Class) -> bool {
        // The lock of a static method is the class itself.
        let locks = Access::STATIC | Access::SYNCHRONIZED;
        !self.has(class.info.ty, Use::FIXED)
            && !class.info.access.contains(Access::ANNOTATION)
            && !class.methods.iter().any(|method| method.access.contains(locks))
    }

    fn test(&self, ty: Type) {
        self.add(ty, Use::NAMED | if ty.shape == Shape::Class { Use::TESTED } else { Use::ARRAY_TESTED });
    }

    fn fix(&self, method: MethodRef) {
        method.proto.types().chain([method.owner]).for_each(|ty| self.add(ty, Use::NAMED | Use::FIXED));
    }

    fn scan_declarations(&self, class: &Class) {
        class.info.fields.iter().for_each(|field| self.add(field.ty, Use::NAMED));
        for method in class.methods.iter().map(|method| method.reference) {
            method.proto.types().for_each(|ty| self.add(ty, Use::NAMED));
            if method.proto.parameter_words > CONSTRUCTOR_WORDS && method.is_constructor() {
                self.fix(method);
            }
        }
    }

    fn scan_body(&self, program: &Program, body: &Body) {
        for &block in &body.layout {
            for &value in body[block].params.iter().chain(&body[block].instructions) {
                match body[value].op {
                    Op::InvokeDynamic(site) => {
                        site.proto.types().for_each(|ty| self.add(ty, Use::NAMED));
                        self.scan_bootstrap(program, body.method.owner, program.bodies.bootstrap(site));
                    }
                    Op::Invoke(Invoke::Static, _, call) if makes_lookup(call) => {
                        self.add(body.method.owner, Use::FIXED)
                    }
                    // Their bootstrap methods and their users see the class that holds them.
                    Op::DynamicConstant(_) | Op::MethodHandleConstant(_) => {
                        self.add(body.method.owner, Use::FIXED)
                    }
                    // Only the verifier needs it.
                    Op::CheckCast(ty) if !body[value].checks.contains(Checks::CAST) => {
                        self.add(ty, Use::NAMED)
                    }
                    op => self.scan_operation(op),
                }
            }
            for edge in &body[block].edges {
                if let Catch::Class(ty) = edge.catch {
                    self.test(ty);
                }
            }
        }
    }

    #[inline]
    fn scan_operation(&self, op: Op) {
        match op {
            Op::Param(Some(ty)) | Op::Select(Some(ty)) | Op::New(ty) | Op::Initialize(ty) => {
                self.add(ty, Use::NAMED);
            }
            Op::CheckCast(ty) | Op::InstanceOf(ty) => self.test(ty),
            Op::NewArray(ty) => {
                self.add(ty, Use::ARRAY_MADE);
                ty.element().into_iter().for_each(|element| self.test(element));
            }
            Op::ClassConstant(ty) => self.add(ty, Use::NAMED | Use::FIXED),
            Op::GetStatic(field) | Op::PutStatic(field)
                if field.id().is_some_and(|id| id.holder == field.owner) => {}
            Op::GetField(field) | Op::PutField(field) | Op::GetStatic(field) | Op::PutStatic(field) => {
                self.add(field.owner, Use::NAMED);
                field.id().into_iter().for_each(|id| self.add(id.holder, Use::NAMED));
            }
            Op::Invoke(invoke, _, call) if invoke != Invoke::Static => self.add(call.owner, Use::NAMED),
            _ => {}
        }
    }

    fn scan_bootstrap(&self, program: &Program, from: Type, bootstrap: &Bootstrap) {
        let is_plain_lambda = is_linked_by(bootstrap, "LambdaMetafactory")
            && matches!(bootstrap.method.referent, Referent::Method(it) if it.name.bytes() == b"metafactory");
        // Any other is given a look-up in the class, or repeats names and descriptors.
        let is_known = is_plain_lambda || is_linked_by(bootstrap, "StringConcatFactory");
        if !is_known {
            self.add(from, Use::FIXED);
        }
        let fixed = if is_known { Use::empty() } else { Use::FIXED };
        for &argument in &bootstrap.arguments {
            match argument {
                Loadable::Class(ty) => self.add(ty, Use::NAMED | Use::FIXED),
                // A lambda casts its arguments and its result.
                Loadable::MethodType(proto) => proto.types().for_each(|ty| {
                    self.test(ty);
                    self.add(ty, fixed);
                }),
                Loadable::MethodHandle(handle) => {
                    self.scan_operation(handle_operation(handle));
                    let Op::Invoke(invoke, _, call) = handle_operation(handle) else { continue };
                    let is_private =
                        || program.universe.resolve(call).is_ok_and(|it| it.access.contains(Access::PRIVATE));
                    // A handle can pass a constructor nothing more, nor tell a call of `super` from another.
                    if !is_known || invoke == Invoke::Special && (call.is_constructor() || !is_private()) {
                        self.fix(call);
                        self.add(from, if call.is_constructor() { Use::empty() } else { Use::FIXED });
                    }
                }
                Loadable::Constant(_) | Loadable::Dynamic(_) => {}
            }
        }
    }
}

/// The result has the access of its caller's class.
#[inline]
fn makes_lookup(call: MethodRef) -> bool {
    call.name.bytes() == b"lookup" && call.owner.name() == b"java/lang/invoke/MethodHandles"
}
