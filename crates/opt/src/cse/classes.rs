//! What native code gains from knowing the whole program's classes: direct calls, and fewer checks of
//! initialization and of array stores.

use cortado_ir::{CallEffect, Constant, Invoke, Op, StaticType, Value};
use cortado_model::{Answer, Kind, MethodRef, Shape, Type};

use super::Walk;
use super::checks::Linked;
use super::facts::is_class;
use crate::range::Range;
use crate::rewrites::Rewrite;
use crate::{Program, Returned, is_boxing};

/// How many superclasses an initialization is taken to cover.
const SUPERCLASS_LIMIT: usize = 16;

/// The classes that are sure to be initialized if this one is.
fn initialized_with(program: &dyn Program, class: Type) -> impl Iterator<Item = Type> {
    let chain =
        std::iter::successors(Some(class), |&ty| program.class(ty)?.superclass).take(SUPERCLASS_LIMIT);
    chain.filter(move |&ty| ty == class || program.is_initialized_before_use(ty))
}

/// Whether an instance of `ty` is of no other type below it.
fn is_leaf(program: &dyn Program, ty: Type) -> bool {
    ty.base().shape != Shape::Class || program.is_leaf(ty.base())
}

impl Walk<'_, '_> {
    pub fn devirtualize(&mut self, call: Value, invoke: Invoke, effect: CallEffect, method: MethodRef) {
        let declared = match invoke {
            Invoke::Virtual => method.owner,
            Invoke::Interface => Type::object(),
            Invoke::Special | Invoke::Static => return,
        };
        let (receiver, is_exact) = self.best_type(self.body.operands(call)[0], declared);
        if let Some(target) = self.cx.program.devirtualize(invoke, method, receiver, is_exact)
            && self.cx.rewrites.allow(Rewrite::Devirtualize)
        {
            self.body[call].op = Op::Invoke(Invoke::Special, effect, target);
        }
    }

    /// Makes a constant of the class of an object, if only one is possible.
    pub fn fold_class(&mut self, load: Value) {
        let (class, is_exact) = self.best_type(self.body.operands(load)[0], Type::object());
        if is_exact && self.cx.program.has_class_object(class) {
            self.rewrite(Rewrite::FoldClass, load, Op::ClassConstant(class), &[]);
        }
    }

    /// Learns what the program knows of the result of an instruction that has completed.
    pub fn learn_from_program(&mut self, value: Value) {
        let (body, facts, program) = (&*self.body, &mut self.state.facts, self.cx.program);
        match body[value].op {
            Op::Invoke(Invoke::Static, _, method) if is_boxing(method) => {
                facts.narrow(body, value, Range::NON_NULL)
            }
            Op::Invoke(invoke, _, method) if body[value].kind == Kind::Reference => {
                match program.returned(invoke, method) {
                    Returned::Unknown => {}
                    Returned::NonNull => facts.narrow(body, value, Range::NON_NULL),
                    // The result stays in use, since the receiver would have to be kept across the call.
                    Returned::Receiver => facts.set_equal(body, value, body.operands(value)[0]),
                }
            }
            Op::GetStatic(field) if program.static_array_length(field).is_some() => {
                facts.narrow(body, value, Range::NON_NULL);
            }
            Op::ArrayLength => facts.narrow(body, value, Range::new(0, program.longest_array())),
            _ => {}
        }
    }

    /// For an array that was loaded from a static field.
    pub fn constant_length(&mut self, array: Value) -> Option<Value> {
        let Op::GetStatic(field) = self.body[self.state.facts.leader(self.body, array)].op else {
            return None;
        };
        let length = self.cx.pipeline.is_native().then(|| self.cx.program.static_array_length(field))??;
        Some(self.body.intern(Constant::Int(length)))
    }

    /// The narrowest type that a reference is sure to have, given that it has `known`, and whether it is exact.
    fn best_type(&self, value: Value, known: Type) -> (Type, bool) {
        let (body, facts, program) = (&*self.body, &self.state.facts, self.cx.program);
        match body[facts.leader(body, value)].op {
            _ if let Some(exact) = facts.exact_type(body, value) => return (exact, true),
            Op::Const(Constant::String(_)) => return (Type::string(), true),
            Op::ClassConstant(_) => return (Type::class(), true),
            _ => {}
        }
        let is_interface = |ty: Type| ty.shape == Shape::Class && !is_class(program, ty);
        let best = facts.types_of(body, program, value).fold(known, |best, ty| {
            let is_better = program.is_subtype(ty, best) == Answer::Yes
                || is_interface(best) && !is_interface(ty) && ty != Type::object();
            if is_better { ty } else { best }
        });
        (best, is_leaf(program, best))
    }

    /// Whether the static type of `value` tells all that a cast to `ty` would. A cast that tells more stays,
    /// with no check: it also keeps the loads that rely on it from being hoisted above its proof.
    pub fn says_as_much(&self, value: Value, ty: Type) -> bool {
        match self.body.static_type(value) {
            StaticType::Null => true,
            StaticType::Of(own) => self.cx.program.is_subtype(own, ty) == Answer::Yes,
            StaticType::Unknown => ty == Type::object(),
        }
    }

    /// An array whose element type has no subtype cannot be another array in disguise.
    pub fn fits_leaf_array(&self, array: Value, stored: Value) -> bool {
        let (ty, is_exact) = self.best_type(array, Type::object());
        is_exact && ty.element().is_some_and(|element| self.passes_as(stored, element))
    }

    /// The class that the instruction initializes, and whether it may instead be a superclass of that.
    fn initialized_class(&self, value: Value) -> Option<(Type, bool)> {
        match self.body[value].op {
            Op::New(ty) | Op::Initialize(ty) => Some((ty, false)),
            Op::GetStatic(field) | Op::PutStatic(field) => Some((field.declaration?.holder, false)),
            Op::Invoke(_, _, method) => {
                let declaring = self.cx.program.declaring_class(method);
                Some((declaring.unwrap_or(method.owner), declaring.is_none()))
            }
            _ => None,
        }
    }

    pub fn is_initialized_natively(&self, value: Value) -> bool {
        let Some((class, _)) = self.initialized_class(value) else { return false };
        let (body, program) = (&*self.body, self.cx.program);
        // An inlined method vouches for a class only where its code is, and not where that would be hoisted to.
        let inlined = Some(body.positions[body[value].position].method)
            .filter(|&method| method != body.method && body[value].block == self.block);
        !program.needs_initialization(class, body.method)
            || self.has_linked(Linked::Initialized(class))
            || inlined.is_some_and(|method| !program.needs_initialization(class, method))
            || body.is_static() && initialized_with(program, body.method.owner).any(|ty| ty == class)
    }

    pub fn learn_superclasses(&mut self, value: Value) {
        let Some((class, false)) = self.initialized_class(value) else { return };
        for ty in initialized_with(self.cx.program, class) {
            self.state.linked.insert(Linked::Initialized(ty), ());
        }
    }
}
