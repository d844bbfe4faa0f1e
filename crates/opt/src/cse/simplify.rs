//! Replaces an instruction by a constant, an operand or a simpler instruction, by Java's rules.
//!
//! Floats only fold when they are constants: `x + 0.0`, `x * 0.0` and `x - x` all depend on zeros and NaN.

use cortado_ir::{Binary, Body, CallEffect, Constant, Conversion, Op, Value};
use cortado_model::{Answer, Kind};

use super::Walk;
use super::facts::Facts;
use super::key::offset;
use super::relation::Relation;
use crate::context::{may_place, may_place_constant};
use crate::platform::{Intrinsic, boxed};
use crate::range::{Outcomes, Range};
use crate::rewrites::Rewrite;
use crate::{cost, fold};

enum Simpler {
    Constant(Constant),
    /// An operand.
    Operand(Value),
    /// A value from further back, which would have to be kept until here.
    Earlier(Value),
    Negation(Value),
}

impl Walk<'_, '_> {
    #[inline]
    pub fn simplify(&mut self, value: Value) {
        if !self.body[value].checks.is_empty() {
            return;
        }
        match self.find_simpler(value) {
            Some(Simpler::Constant(constant)) => {
                let constant = self.body.intern(constant);
                self.state.facts.set_equal(self.body, value, constant);
                self.offer(Rewrite::FoldConstant, value, constant);
            }
            Some(Simpler::Operand(operand)) if may_place(self.body, operand) => {
                let (kind, is_allowed) = match self.body[value].op {
                    Op::CheckCast(ty) if self.cx.pipeline.is_native() => {
                        (Rewrite::RemoveCast, self.says_as_much(operand, ty))
                    }
                    Op::CheckCast(_) => {
                        (Rewrite::RemoveCast, self.cx.may_stand_for(self.body, operand, value))
                    }
                    _ => (Rewrite::Simplify, self.cx.may_stand_for(self.body, operand, value)),
                };
                if is_allowed {
                    self.replace(kind, value, operand);
                }
            }
            Some(Simpler::Earlier(earlier)) => {
                let earlier = self.body.resolve(earlier);
                self.state.facts.set_equal(self.body, value, earlier);
                self.offer(Rewrite::Simplify, value, earlier);
            }
            Some(Simpler::Negation(operand)) => {
                self.rewrite(Rewrite::Simplify, value, Op::Negate, &[operand])
            }
            Some(Simpler::Operand(_)) => {}
            None => self.combine(value),
        }
    }

    pub fn remove_null_check(&mut self, check: Value) {
        let object = self.body.operands(check)[0];
        if !self.state.facts.is_non_null(self.body, object) {
            return;
        }
        if self.body[check].kind == Kind::Void {
            self.remove(Rewrite::RemoveNullCheck, check);
        } else if may_place(self.body, object) && self.cx.may_stand_for(self.body, object, check) {
            self.replace(Rewrite::RemoveNullCheck, check, object);
        }
    }

    /// `value` has no pending check.
    fn find_simpler(&mut self, value: Value) -> Option<Simpler> {
        let op = self.body[value].op;
        match op {
            Op::Select(_) => return self.simplify_select(value),
            Op::ArrayLength if let Some(length) = self.constant_length(self.body.operands(value)[0]) => {
                return self.body.constant(length).map(Simpler::Constant);
            }
            _ => {}
        }
        let (body, facts) = (&*self.body, &self.state.facts);
        let constant = |operand| facts.constant(body, operand);
        let boolean = |holds: bool| Simpler::Constant(Constant::Int(holds.into()));
        let (&a, rest) = body.operands(value).split_first()?;
        let folded = || {
            fold::evaluate(op, constant(a)?, rest.first().and_then(|&b| constant(b))).map(Simpler::Constant)
        };
        match op {
            Op::Binary(op) => folded().or_else(|| binary(body, facts, op, a, rest[0])).or_else(|| {
                // Such as the sign that a lowered division corrects for, of what is not negative.
                let range = |operand| facts.range(body, operand);
                let may_fold = self.cx.pipeline.is_native() && body[value].kind == Kind::Int;
                let only = may_fold.then(|| Range::of_binary(op, range(a), range(rest[0])).constant())??;
                Some(Simpler::Constant(Constant::Int(only)))
            }),
            Op::Convert(conversion) => folded().or_else(|| convert(body, facts, conversion, a)),
            Op::Negate if body[a].op == Op::Negate && is_integral(body[a].kind) => {
                Some(Simpler::Earlier(body.operands(a)[0]))
            }
            Op::Negate | Op::Low(_) => folded(),
            Op::Compare(_) => folded().or_else(|| {
                let is_equal = facts.decide(body, Relation::between(body, facts, Outcomes::EQUAL, value))?;
                is_equal.then_some(Simpler::Constant(Constant::Int(0)))
            }),
            Op::Test(condition) => facts
                .decide(body, Relation::between(body, facts, Outcomes::satisfying(condition), value))
                .map(boolean),
            Op::CheckCast(_) => Some(Simpler::Operand(a)),
            Op::GetField(field) if self.cx.pipeline.is_native() && field.name.bytes() == b"value" => {
                let (boxer, kind) = (facts.leader(body, a), body[value].kind);
                boxed(body, boxer).filter(|&primitive| body[primitive].kind == kind).map(Simpler::Earlier)
            }
            Op::InstanceOf(_) if facts.is_null(body, a) => Some(boolean(false)),
            Op::InstanceOf(ty) => match facts.is_instance(body, self.cx.program, a, ty) {
                Answer::Yes => facts.is_non_null(body, a).then_some(boolean(true)),
                Answer::No => Some(boolean(false)),
                Answer::Unknown => None,
            },
            Op::ArrayLength => {
                let array = facts.leader(body, a);
                matches!(body[array].op, Op::NewArray(_)).then(|| Simpler::Earlier(body.operands(array)[0]))
            }
            Op::Invoke(invoke, CallEffect::Pure, method) => {
                intrinsic(body, facts, Intrinsic::of(invoke, method)?, value)
            }
            _ => None,
        }
    }

    fn simplify_select(&mut self, select: Value) -> Option<Simpler> {
        let zero = self.body.intern(Constant::Int(0));
        let (body, facts) = (&*self.body, &self.state.facts);
        let &[condition, yes, no] = body.operands(select) else { return None };
        let is_irrelevant = facts.leader(body, yes) == facts.leader(body, no);
        let holds = is_irrelevant
            || facts.decide(body, Relation::new(body, facts, Outcomes::UNEQUAL, condition, zero))?;
        Some(Simpler::Operand(if holds { yes } else { no }))
    }

    /// Rewrites `value` to do without an operand that is itself an instruction.
    fn combine(&mut self, value: Value) {
        match (self.body[value].op, self.body.operands(value)) {
            (Op::Binary(Binary::Add | Binary::Sub), _) => self.combine_offsets(value),
            // The instruction ignores the bits that the mask clears.
            (op @ Op::Binary(shift), &[shifted, distance]) if shift.is_shift() => {
                if let Some(distance) = self.unmasked(distance, fold::shift_mask(self.body[value].kind)) {
                    self.rewrite(Rewrite::Simplify, value, op, &[shifted, distance]);
                }
            }
            (
                op @ Op::Convert(to @ (Conversion::ToByte | Conversion::ToChar | Conversion::ToShort)),
                &[wide],
            ) => {
                if let Some(wide) = self.unmasked(wide, if to == Conversion::ToByte { 0xff } else { 0xffff })
                {
                    self.rewrite(Rewrite::Simplify, value, op, &[wide]);
                }
            }
            _ => {}
        }
    }

    /// The `x` of `x & mask`, if the mask keeps all of `bits`.
    fn unmasked(&mut self, masked: Value, bits: i64) -> Option<Value> {
        let (Op::Binary(Binary::And), &[x, mask]) = (self.body[masked].op, self.body.operands(masked)) else {
            return None;
        };
        let (x, mask) = (self.body.resolve(x), fold::integer(self.body.constant(mask)?)?);
        (mask & bits == bits && may_place(self.body, x) && self.state.costs.bypass_pays(self.body, masked))
            .then_some(x)
    }

    /// `(x + a) + b` is `x + (a + b)`, since both wrap.
    fn combine_offsets(&mut self, value: Value) {
        let Some((inner, outer_step)) = offset(self.body, value) else { return };
        let Some((base, inner_step)) = offset(self.body, inner) else { return };
        let (base, kind) = (self.body.resolve(base), self.body[value].kind);
        let total = outer_step.wrapping_add(inner_step);
        // Positive constants have the shorter forms.
        let (op, step) = if total < 0 { (Binary::Sub, total.wrapping_neg()) } else { (Binary::Add, total) };
        let (step, parts) = (
            fold::wrap(kind, step),
            [outer_step, inner_step].map(|part| fold::wrap(kind, part.wrapping_abs())),
        );
        if !may_place_constant(self.body, step)
            || !may_place(self.body, base)
            || !cost::combined_constant_pays(self.cx.pipeline, step, parts)
            || !self.state.costs.bypass_pays(self.body, inner)
        {
            return;
        }
        if fold::integer(step) == Some(0) {
            self.replace(Rewrite::Simplify, value, base);
        } else {
            let step = self.body.intern(step);
            self.rewrite(Rewrite::Simplify, value, Op::Binary(op), &[base, step]);
        }
    }
}

fn is_integral(kind: Kind) -> bool {
    matches!(kind, Kind::Int | Kind::Long)
}

/// A division has had its check proved, so the divisor is not zero.
fn binary(body: &Body, facts: &Facts, op: Binary, mut a: Value, mut b: Value) -> Option<Simpler> {
    let kind = Some(body[a].kind).filter(|&kind| is_integral(kind))?;
    let integer = |value| fold::integer(facts.constant(body, value)?);
    let constant = |value| Simpler::Constant(fold::wrap(kind, value));
    if matches!(op, Binary::Add | Binary::Mul | Binary::And | Binary::Or | Binary::Xor)
        && integer(a).is_some()
    {
        (a, b) = (b, a);
    }
    let is_same = facts.leader(body, a) == facts.leader(body, b);
    Some(match (op, integer(a), integer(b)) {
        (Binary::Add | Binary::Sub | Binary::Or | Binary::Xor, _, Some(0)) => Simpler::Operand(a),
        (Binary::Mul | Binary::Div, _, Some(1)) | (Binary::And, _, Some(-1)) => Simpler::Operand(a),
        (_, _, Some(distance)) if op.is_shift() && distance & fold::shift_mask(kind) == 0 => {
            Simpler::Operand(a)
        }
        (Binary::Mul | Binary::And, _, Some(0)) | (Binary::Rem, _, Some(1 | -1)) => constant(0),
        (Binary::Or, _, Some(-1)) | (Binary::Shr, Some(-1), _) => constant(-1),
        // The least value negates to itself, and that is its quotient by -1 too.
        (Binary::Mul | Binary::Div, _, Some(-1)) => Simpler::Negation(a),
        (Binary::Sub, Some(0), _) => Simpler::Negation(b),
        (Binary::Div | Binary::Rem | Binary::Shl | Binary::Shr | Binary::Ushr, Some(0), _) => constant(0),
        (Binary::Sub | Binary::Xor | Binary::Rem, ..) if is_same => constant(0),
        (Binary::And | Binary::Or, ..) if is_same => Simpler::Operand(a),
        (Binary::And, _, Some(mask))
            if kind == Kind::Int && facts.range(body, a).possible_bits() & !mask as i32 == 0 =>
        {
            Simpler::Operand(a)
        }
        (Binary::Xor, _, Some(mask))
            if body[a].op == Op::Binary(op) && integer(body.operands(a)[1]) == Some(mask) =>
        {
            Simpler::Earlier(body.operands(a)[0])
        }
        _ => return None,
    })
}

fn convert(body: &Body, facts: &Facts, conversion: Conversion, operand: Value) -> Option<Simpler> {
    let kept = match conversion {
        Conversion::ToByte => Range::BYTE,
        Conversion::ToChar => Range::CHAR,
        Conversion::ToShort => Range::SHORT,
        // A long and a double hold every int exactly. A float does not.
        Conversion::ToInt
            if matches!(body[operand].op, Op::Convert(Conversion::ToLong | Conversion::ToDouble)) =>
        {
            let original = body.operands(operand)[0];
            return (body[original].kind == Kind::Int).then_some(Simpler::Earlier(original));
        }
        _ => return None,
    };
    facts.range(body, operand).is_within(kept).then_some(Simpler::Operand(operand))
}

fn intrinsic(body: &Body, facts: &Facts, intrinsic: Intrinsic, call: Value) -> Option<Simpler> {
    match (intrinsic, body.operands(call)) {
        (Intrinsic::Min | Intrinsic::Max, &[a, b]) => {
            let first_wins = if intrinsic == Intrinsic::Min { Outcomes::LESS } else { Outcomes::GREATER };
            let wins =
                |a, b| facts.decide(body, Relation::new(body, facts, first_wins | Outcomes::EQUAL, a, b));
            [(a, b), (b, a)]
                .into_iter()
                .find(|&(a, b)| wins(a, b) == Some(true))
                .map(|(a, _)| Simpler::Operand(a))
        }
        (Intrinsic::StringLength, &[string]) => match facts.constant(body, string)? {
            Constant::String(text) => Some(Simpler::Constant(Constant::Int(text.utf16().count() as i32))),
            _ => None,
        },
        _ => None,
    }
}
