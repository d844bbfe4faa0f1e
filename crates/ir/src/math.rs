//! Methods of the library that some processors have an instruction for.

use cortado_model::Kind;

use crate::Constant;

/// The operands all have one kind, which is also the result's unless that is a count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Math {
    /// Of an int or a long, as are the next two.
    BitCount,
    ReverseBytes,
    ReverseBits,
    /// Of a double, as are the next two.
    Floor,
    Ceiling,
    /// To the even neighbour, if both are as near.
    Nearest,
    /// `a * b + c`, rounded once. Of floats or doubles, as are the next two.
    FusedMultiplyAdd,
    /// NaN if either is, and -0.0 is less than 0.0.
    Minimum,
    Maximum,
}

macro_rules! of_reals {
    ($math:expr, $real:ty, $a:expr, $b:expr, $c:expr) => {{
        let [a, b, c] = [$a, $b, $c].map(<$real>::from_bits);
        let result = match $math {
            Math::FusedMultiplyAdd => a.mul_add(b, c),
            _ if a.is_nan() => a,
            _ if b.is_nan() => b,
            math if a.total_cmp(&b).is_lt() == (math == Math::Minimum) => a,
            _ => b,
        };
        result.to_bits()
    }};
}

impl Math {
    pub fn operand_count(self) -> usize {
        match self {
            Self::FusedMultiplyAdd => 3,
            Self::Minimum | Self::Maximum => 2,
            _ => 1,
        }
    }

    pub fn operand_kinds(self) -> &'static [Kind] {
        match self {
            Self::BitCount | Self::ReverseBytes | Self::ReverseBits => &[Kind::Int, Kind::Long],
            Self::Floor | Self::Ceiling | Self::Nearest => &[Kind::Double],
            Self::FusedMultiplyAdd | Self::Minimum | Self::Maximum => &[Kind::Double, Kind::Float],
        }
    }

    /// `None` if the operands do not suit.
    pub fn evaluate(self, operands: &[Constant]) -> Option<Constant> {
        use Constant::{Double, Float, Int, Long};
        let rounded = |bits, round: fn(f64) -> f64| Double(round(f64::from_bits(bits)).to_bits());
        if operands.len() != self.operand_count() {
            return None;
        }
        Some(match (self, operands) {
            (Self::BitCount, &[Int(a)]) => Int(a.count_ones() as i32),
            (Self::BitCount, &[Long(a)]) => Int(a.count_ones() as i32),
            (Self::ReverseBytes, &[Int(a)]) => Int(a.swap_bytes()),
            (Self::ReverseBytes, &[Long(a)]) => Long(a.swap_bytes()),
            (Self::ReverseBits, &[Int(a)]) => Int(a.reverse_bits()),
            (Self::ReverseBits, &[Long(a)]) => Long(a.reverse_bits()),
            (Self::Floor, &[Double(a)]) => rounded(a, f64::floor),
            (Self::Ceiling, &[Double(a)]) => rounded(a, f64::ceil),
            (Self::Nearest, &[Double(a)]) => rounded(a, f64::round_ties_even),
            (_, &[Float(a), Float(b @ c)] | &[Float(a), Float(b), Float(c)]) => {
                Float(of_reals!(self, f32, a, b, c))
            }
            (_, &[Double(a), Double(b @ c)] | &[Double(a), Double(b), Double(c)]) => {
                Double(of_reals!(self, f64, a, b, c))
            }
            _ => return None,
        })
    }
}
