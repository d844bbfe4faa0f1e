//! Division. By a constant it is a multiplication or shifts (Granlund and Montgomery, 1994).

use cortado_abi::symbol;
use cortado_ir::low::Low;
use cortado_ir::{Binary, Body, Checks, Condition, Constant, Conversion, Op, Value, ValueData};
use cortado_model::Kind;

use super::{Lowering, signed};
use crate::support::Helper;

/// For a divisor of at least 3 that is no power of two: a multiplier below 2^bits and a shift, such that
/// `n * multiplier >> bits + shift`, plus one if `n` is negative, is `n / divisor` for any `n` of `bits` bits.
fn reciprocal(divisor: u64, bits: u32) -> (u64, u32) {
    let multiplier = |shift: u32| (1u128 << (bits + shift)) / u128::from(divisor) + 1;
    let is_exact =
        |&shift: &u32| multiplier(shift) * u128::from(divisor) - (1 << (bits + shift)) <= 2 << shift;
    let shift = (0..divisor.ilog2()).find(is_exact).unwrap_or(divisor.ilog2());
    (multiplier(shift) as u64, shift)
}

/// `x % 8 == 0` needs only the low bits of `x`, whatever its sign.
pub(super) fn mask_tested_remainders(body: &mut Body) {
    let mask = |body: &Body, value: Value| match (
        body[value].op,
        body.operands(value).last().and_then(|&it| body.constant(it)),
    ) {
        (Op::Binary(Binary::Rem), Some(Constant::Int(it @ 2..))) if it.count_ones() == 1 => {
            Some(Constant::Int(it - 1))
        }
        (Op::Binary(Binary::Rem), Some(Constant::Long(it @ 2..))) if it.count_ones() == 1 => {
            Some(Constant::Long(it - 1))
        }
        _ => None,
    };
    if body.instructions().all(|value| mask(body, value).is_none()) {
        return;
    }
    let mut uses = Vec::new();
    body.count_uses(&mut uses);
    let against_zero = |body: &Body, user: Value| match *body.operands(user) {
        [only, zero] if matches!(body.constant(zero), Some(Constant::Int(0) | Constant::Long(0))) => {
            Some(only).filter(|only| uses[only.as_u32() as usize] == 1)
        }
        _ => None,
    };
    let terminators = body.layout.iter().map(|&block| body[block].terminator);
    let is_equality = |&user: &Value| matches!(body[user].op, Op::If(it) | Op::Test(it) if it.is_equality());
    for test in body.instructions().chain(terminators).filter(is_equality).collect::<Vec<_>>() {
        let tested = against_zero(body, test);
        let tested = tested.and_then(|it| {
            if matches!(body[it].op, Op::Compare(_)) { against_zero(body, it) } else { Some(it) }
        });
        if let Some((remainder, mask)) = tested.and_then(|it| Some((it, mask(body, it)?))) {
            let operands = [body.operands(remainder)[0], body.intern(mask)];
            let operands = body.add_list(&operands);
            body[remainder] = ValueData {
                op: Op::Binary(Binary::And),
                operands,
                checks: Checks::empty(),
                ..body[remainder]
            };
        }
    }
}

impl Lowering<'_, '_> {
    pub(super) fn divide(
        &mut self,
        op: Binary,
        kind: Kind,
        checks: Checks,
        dividend: Value,
        divisor: Value,
    ) -> Value {
        let constant = match (kind, self.e.body.constant(divisor)) {
            (Kind::Float, _) if op == Binary::Rem => {
                return self.call_runtime(symbol::FLOAT_REMAINDER, kind, &[dividend, divisor]);
            }
            (Kind::Double, _) if op == Binary::Rem => {
                return self.call_runtime(symbol::DOUBLE_REMAINDER, kind, &[dividend, divisor]);
            }
            (_, Some(Constant::Int(constant))) => constant.into(),
            (_, Some(Constant::Long(constant))) => constant,
            _ => 0,
        };
        if constant == 0 {
            if checks.contains(Checks::ZERO) {
                let zero = self.zero(kind);
                self.trap(signed(Condition::Eq), Helper::DivideByZero, &[divisor, zero]);
            }
            return self.e.binary(op, dividend, divisor);
        }
        let magnitude = self.divide_by(dividend, constant.unsigned_abs(), u32::from(kind.width()) * 32);
        let quotient = if constant < 0 { self.e.emit(Op::Negate, kind, &[magnitude]) } else { magnitude };
        if op == Binary::Div {
            return quotient;
        }
        let product = self.e.binary(Binary::Mul, quotient, divisor);
        self.e.binary(Binary::Sub, dividend, product)
    }

    fn shift(&mut self, op: Binary, value: Value, distance: u32) -> Value {
        let distance = self.e.int(distance as i32);
        self.e.binary(op, value, distance)
    }

    fn divide_by(&mut self, dividend: Value, divisor: u64, bits: u32) -> Value {
        if divisor == 1 {
            return dividend;
        }
        // -1 for a negative dividend, whose quotient must be rounded up.
        let sign = self.shift(Binary::Shr, dividend, bits - 1);
        if divisor.is_power_of_two() {
            let bias = self.shift(Binary::Ushr, sign, bits - divisor.ilog2());
            let biased = self.e.binary(Binary::Add, dividend, bias);
            return self.shift(Binary::Shr, biased, divisor.ilog2());
        }
        let (multiplier, distance) = reciprocal(divisor, bits);
        let factor = self.e.long(multiplier as i64);
        let rounded_down = if bits == 32 {
            let wide = self.e.emit(Op::Convert(Conversion::ToLong), Kind::Long, &[dividend]);
            let product = self.e.binary(Binary::Mul, wide, factor);
            let shifted = self.shift(Binary::Shr, product, bits + distance);
            self.e.emit(Op::Convert(Conversion::ToInt), Kind::Int, &[shifted])
        } else {
            let high = self.low(Low::MultiplyHigh, Kind::Long, &[dividend, factor]);
            // A multiplier with its top bit set was read as 2^64 less.
            let high =
                if (multiplier as i64) < 0 { self.e.binary(Binary::Add, high, dividend) } else { high };
            self.shift(Binary::Shr, high, distance)
        };
        self.e.binary(Binary::Sub, rounded_down, sign)
    }
}

#[cfg(test)]
mod tests {
    use super::reciprocal;

    #[test]
    fn reciprocals_divide_exactly_at_the_edges() {
        for bits in [32, 64] {
            let (least, most) = (-(1i128 << (bits - 1)), (1i128 << (bits - 1)) - 1);
            let divisors = (3..2000).chain([most, most - 1, most / 2 + 2, most / 3]);
            for divisor in divisors.filter(|&divisor| !(divisor as u64).is_power_of_two()) {
                let (multiplier, shift) = reciprocal(divisor as u64, bits);
                let last = most / divisor * divisor;
                for n in [
                    least,
                    least + 1,
                    -last,
                    1 - last,
                    -divisor,
                    -1,
                    0,
                    divisor - 1,
                    divisor,
                    last - 1,
                    last,
                    most,
                ] {
                    let quotient = ((n * i128::from(multiplier)) >> (bits + shift)) + i128::from(n < 0);
                    assert_eq!(quotient, n / divisor, "{n} / {divisor}");
                }
            }
        }
    }
}
