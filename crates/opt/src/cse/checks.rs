//! The checks of an instruction are its guards: each is cleared when it is already known to pass, and is
//! known to have passed below the instruction.

use cortado_ir::low::Comparison;
use cortado_ir::{CallEffect, Checks, Constant, Element, Invoke, Op, Value};
use cortado_model::{Answer, Kind, MethodRef, Type};

use super::Walk;
use super::key::Key;
use super::relation::Relation;
use crate::platform::Intrinsic;
use crate::range::{Outcomes, Range};
use crate::rewrites::Rewrite;
use crate::{Pipeline, linkage};

/// Something that the VM does once, and is known to have done without error.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Linked {
    /// This operation has run, so its reference is resolved and its class initialized.
    Operation(Op),
    Resolved(Type),
    /// It may also be that this thread is initializing the class, which no access waits for (JVMS 5.5).
    Initialized(Type),
    /// A trap has found this comparison false.
    Passed(Comparison, Value, Value),
}

impl Walk<'_, '_> {
    /// Records what the platform or the program says about a callee. Returns whether the instruction exists
    /// only to check its first operand for null.
    #[inline]
    pub fn classify(&mut self, value: Value) -> bool {
        let Op::Invoke(invoke, CallEffect::Unknown, method) = self.body[value].op else {
            return matches!(self.body[value].op, Op::NullCheck);
        };
        let (program, intrinsic) = (self.cx.program, self.intrinsic(invoke, method));
        let effect = intrinsic.map_or_else(|| program.call_effect(invoke, method), Intrinsic::effect);
        if effect != CallEffect::Unknown && self.cx.rewrites.allow(Rewrite::SummarizeCall) {
            self.body[value].op = Op::Invoke(invoke, effect, method);
            if intrinsic.is_some() {
                self.body[value].checks -= Checks::LINK | Checks::INIT;
            }
        }
        intrinsic == Some(Intrinsic::RequireNonNull)
            || invoke == Invoke::Static
                && self.body[value].kind == Kind::Void
                && program.is_null_check(method)
    }

    /// An older platform may lack the class, and then the call throws.
    fn intrinsic(&self, invoke: Invoke, method: MethodRef) -> Option<Intrinsic> {
        Intrinsic::of(invoke, method)
            .filter(|_| self.cx.program.is_resolvable(method.owner, self.body.method.owner))
    }

    #[inline]
    pub fn prove_checks(&mut self, value: Value) {
        let pending = self.body[value].checks;
        if !pending.is_empty() {
            let proved = self.provable(value, pending);
            self.clear_checks(value, proved);
        }
    }

    /// Those of `pending` that are known to pass where the walk is.
    #[inline]
    pub fn provable(&mut self, value: Value, pending: Checks) -> Checks {
        let first = self.body.operands(value).first().copied().unwrap_or(Value::NONE);
        let mut proved = Checks::empty();
        macro_rules! prove {
            ($check:ident, $proof:expr) => {
                if pending.contains(Checks::$check) && $proof {
                    proved |= Checks::$check;
                }
            };
        }
        prove!(NULL, self.state.facts.is_non_null(self.body, first));
        prove!(LINK, self.links(value));
        prove!(INIT, self.is_initialized(value));
        prove!(BOUNDS, self.is_in_bounds(value));
        prove!(ZERO, {
            let nonzero = self.nonzero_divisor(value);
            self.state.facts.decide(self.body, nonzero) == Some(true)
        });
        prove!(CAST, matches!(self.body[value].op, Op::CheckCast(ty) if self.passes_as(first, ty)));
        prove!(STORE, {
            let stored = self.body.operands(value)[2];
            self.fits_array(first, stored)
                || self.cx.pipeline.is_native() && self.fits_leaf_array(first, stored)
        });
        prove!(
            SIZE,
            self.body
                .operands(value)
                .iter()
                .all(|&length| self.state.facts.range(self.body, length).low >= 0)
        );
        proved
    }

    #[inline]
    pub fn clear_checks(&mut self, value: Value, proved: Checks) {
        if self.body[value].checks.intersects(proved) && self.cx.rewrites.allow(Rewrite::ClearChecks) {
            self.body[value].checks -= proved;
        }
    }

    pub fn has_linked(&self, fact: Linked) -> bool {
        self.state.linked.get(&fact).is_some()
    }

    /// Whether to remember that a call has linked. One that may do anything throws and is a barrier either
    /// way, so only native code gains. An interface call is checked anew for each receiver.
    fn tracks_call(&self, invoke: Invoke, effect: CallEffect) -> bool {
        invoke != Invoke::Interface
            && (effect != CallEffect::Unknown
                || matches!(self.cx.pipeline, Pipeline::Speed | Pipeline::Native | Pipeline::Loops))
    }

    #[inline]
    fn links(&mut self, value: Value) -> bool {
        let (body, program, op) = (&*self.body, self.cx.program, self.body[value].op);
        let fact = match op {
            // Null passes or fails without the type being resolved.
            Op::CheckCast(_) | Op::InstanceOf(_)
                if self.state.facts.is_null(body, body.operands(value)[0]) =>
            {
                return true;
            }
            Op::CheckCast(ty) | Op::InstanceOf(ty) | Op::ClassConstant(ty) | Op::NewArray(ty) => {
                Linked::Resolved(ty)
            }
            Op::GetField(field) | Op::PutField(field) | Op::GetStatic(field) | Op::PutStatic(field)
                if field.owner == body.method.owner
                    && field.declaration.is_some_and(|it| it.holder == field.owner) =>
            {
                // The common case, which needs no look-up of any kind.
                return linkage::field_links(program, body, op, field)
                    || self.has_linked(Linked::Operation(op));
            }
            Op::Invoke(invoke, effect, _) if !self.tracks_call(invoke, effect) => return false,
            Op::InvokeDynamic(_) => return false,
            _ => Linked::Operation(op),
        };
        if self.has_linked(fact) {
            return true;
        }
        let links = match (fact, op) {
            (Linked::Resolved(ty), _) => program.is_resolvable(ty, body.method.owner),
            (_, Op::GetField(field) | Op::PutField(field) | Op::GetStatic(field) | Op::PutStatic(field)) => {
                linkage::field_links(program, body, op, field)
            }
            _ => false,
        };
        if links {
            self.state.linked.insert(fact, ());
        }
        links
    }

    /// What shows that the instruction's class is initialized. A field may link before that.
    fn initialization(&self, value: Value) -> Option<Linked> {
        match self.body[value].op {
            Op::New(ty) | Op::Initialize(ty) => Some(Linked::Initialized(ty)),
            Op::GetStatic(field) | Op::PutStatic(field) => {
                Some(Linked::Initialized(field.declaration?.holder))
            }
            // The method may be inherited, and then only the class that declares it is initialized.
            op @ Op::Invoke(invoke, effect, _) if self.tracks_call(invoke, effect) => {
                Some(Linked::Operation(op))
            }
            _ => None,
        }
    }

    /// An instance method can run while another thread initializes its class, or after that failed.
    fn is_initialized(&self, value: Value) -> bool {
        self.initialization(value).is_some_and(|fact| {
            self.body.is_static() && fact == Linked::Initialized(self.body.method.owner)
                || self.has_linked(fact)
        }) || self.cx.pipeline.is_native() && self.is_initialized_natively(value)
    }

    /// An earlier access of the same element proves it too, which [`Walk::reuse`] finds.
    fn is_in_bounds(&mut self, access: Value) -> bool {
        let (array, index) = (self.body.operands(access)[0], self.body.operands(access)[1]);
        self.state.facts.range(self.body, index).low >= 0
            && self.length_of(array).is_some_and(|length| {
                let (body, facts) = (&*self.body, &self.state.facts);
                facts.decide(body, Relation::new(body, facts, Outcomes::LESS, index, length)) == Some(true)
            })
    }

    /// A value that is at hand, and equals the array's length.
    pub fn length_of(&mut self, array: Value) -> Option<Value> {
        let array = self.state.facts.leader(self.body, array);
        match self.body[array].op {
            Op::NewArray(_) => Some(self.body.operands(array)[0]),
            _ => {
                let key = Key::Operation(Op::ArrayLength, [array, Value::NONE, Value::NONE]);
                self.constant_length(array).or_else(|| Some(self.state.available.get(&key)?.value))
            }
        }
    }

    fn nonzero_divisor(&mut self, division: Value) -> Relation {
        let zero = self.body.intern(if self.body[division].kind == Kind::Long {
            Constant::Long(0)
        } else {
            Constant::Int(0)
        });
        Relation::new(self.body, &self.state.facts, Outcomes::UNEQUAL, self.body.operands(division)[1], zero)
    }

    pub fn passes_as(&self, value: Value, ty: Type) -> bool {
        let facts = &self.state.facts;
        facts.is_null(self.body, value)
            || facts.is_instance(self.body, self.cx.program, value, ty) == Answer::Yes
    }

    /// Arrays are covariant, so only an allocation tells an array's element type.
    fn fits_array(&self, array: Value, stored: Value) -> bool {
        let (body, facts) = (&*self.body, &self.state.facts);
        let (array, source) = (facts.leader(body, array), facts.leader(body, stored));
        body[source].op == Op::ArrayLoad(Element::Reference)
            && facts.leader(body, body.operands(source)[0]) == array
            || match body[array].op {
                Op::NewArray(ty) => ty.element().is_some_and(|element| self.passes_as(stored, element)),
                _ => facts.is_null(body, stored),
            }
    }

    /// The instruction has completed, so its pending checks have passed.
    #[inline]
    pub fn learn_from_checks(&mut self, value: Value) {
        let checks = self.body[value].checks;
        if checks.is_empty() {
            return;
        }
        if checks.contains(Checks::ZERO) {
            let nonzero = self.nonzero_divisor(value);
            self.state.facts.assume(self.body, nonzero);
        }
        if checks.contains(Checks::LINK) {
            self.learn_link(value);
        }
        if let Some(fact) = checks.contains(Checks::INIT).then(|| self.initialization(value)).flatten() {
            self.state.linked.insert(fact, ());
            if self.cx.pipeline.is_native() {
                self.learn_superclasses(value);
            }
        }
        let (body, facts) = (&*self.body, &mut self.state.facts);
        let operands = body.operands(value);
        if checks.contains(Checks::NULL) {
            facts.narrow(body, operands[0], Range::NON_NULL);
        }
        if checks.contains(Checks::BOUNDS) {
            facts.narrow(body, operands[1], Range::NON_NEGATIVE);
        }
        if checks.contains(Checks::SIZE) {
            operands.iter().for_each(|&length| facts.narrow(body, length, Range::NON_NEGATIVE));
        }
    }

    fn learn_link(&mut self, value: Value) {
        let fact = match self.body[value].op {
            Op::CheckCast(ty) | Op::InstanceOf(ty) => {
                if !self.state.facts.is_non_null(self.body, self.body.operands(value)[0]) {
                    return;
                }
                Linked::Resolved(ty)
            }
            Op::ClassConstant(ty) | Op::NewArray(ty) => Linked::Resolved(ty),
            Op::Invoke(invoke, effect, _) if !self.tracks_call(invoke, effect) => return,
            Op::InvokeDynamic(_) => return,
            op => Linked::Operation(op),
        };
        self.state.linked.insert(fact, ());
    }

    /// A type test that succeeded has resolved its type.
    pub fn learn_from_instance_test(&mut self, tested: Value) {
        if matches!(self.body[tested].op, Op::InstanceOf(_))
            && self.body[tested].checks.contains(Checks::LINK)
        {
            self.learn_link(tested);
        }
    }

    #[inline]
    pub fn learn_from_result(&mut self, value: Value, checks_null: bool) {
        let (body, facts) = (&*self.body, &mut self.state.facts);
        match (body[value].op, body.operands(value)) {
            (Op::CheckCast(ty), &[object]) => {
                facts.set_equal(body, value, object);
                facts.add_type(body, object, ty);
            }
            (Op::Invoke(..), &[object, ..]) if checks_null => {
                facts.narrow(body, object, Range::NON_NULL);
                facts.set_equal(body, value, object);
            }
            (Op::Invoke(invoke, CallEffect::Pure, method), _) => match Intrinsic::of(invoke, method) {
                Some(Intrinsic::GetClass) => facts.narrow(body, value, Range::NON_NULL),
                Some(Intrinsic::StringLength) => facts.narrow(body, value, Range::NON_NEGATIVE),
                _ => {}
            },
            (Op::Binary(op), &[a, b]) if body[value].kind == Kind::Int => {
                facts.narrow(body, value, Range::of_binary(op, facts.range(body, a), facts.range(body, b)));
            }
            (Op::Select(_), &[_, a, b]) => {
                facts.narrow(body, value, facts.range(body, a).hull(facts.range(body, b)))
            }
            _ => {}
        }
    }
}
