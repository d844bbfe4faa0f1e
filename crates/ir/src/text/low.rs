//! The lowered operations, with their printer beside their parser.

use std::fmt::{self, Display};

use cortado_model::{Classes, Kind, Result};

use super::tokens::Tokens;
use super::vocabulary::{CONDITIONS, meaning, word_for};
use super::{literal, members};
use crate::Math;
use crate::low::{Base, Comparison, Index, Location, Low, Order, Scalar};

const PLAIN: &[(&str, Low)] = &[
    ("image_root", Low::ImageRoot),
    ("call_indirect", Low::CallIndirect),
    ("poll", Low::Poll),
    ("allocate", Low::Allocate),
    ("keep_alive", Low::KeepAlive),
    ("zero_extend", Low::ZeroExtend),
    ("reinterpret", Low::Reinterpret),
    ("multiply_high", Low::MultiplyHigh),
    ("square_root", Low::SquareRoot),
    ("abs", Low::Abs),
    ("bit_count", Low::Math(Math::BitCount)),
    ("reverse_bytes", Low::Math(Math::ReverseBytes)),
    ("reverse_bits", Low::Math(Math::ReverseBits)),
    ("floor", Low::Math(Math::Floor)),
    ("ceiling", Low::Math(Math::Ceiling)),
    ("nearest", Low::Math(Math::Nearest)),
    ("fused_multiply_add", Low::Math(Math::FusedMultiplyAdd)),
    ("minimum", Low::Math(Math::Minimum)),
    ("maximum", Low::Math(Math::Maximum)),
    ("leading_zeros", Low::LeadingZeros),
    ("trailing_zeros", Low::TrailingZeros),
];

const SCALARS: &[(&str, Scalar)] = &[
    ("byte", Scalar::Byte),
    ("char", Scalar::Char),
    ("short", Scalar::Short),
    ("int", Scalar::Int),
    ("long", Scalar::Long),
    ("float", Scalar::Float),
    ("double", Scalar::Double),
    ("ref", Scalar::Reference),
    ("static_ref", Scalar::StaticReference),
    ("word_ref", Scalar::WordReference),
];

const BASES: &[(&str, Base)] =
    &[("object", Base::Object), ("address", Base::Address), ("thread", Base::Thread)];

/// [`Index::None`] has no word.
const INDICES: &[(&str, Index)] = &[("element", Index::Element), ("bytes", Index::Bytes)];

const ORDERS: &[(&str, Order)] = &[
    ("immutable", Order::Immutable),
    ("plain", Order::Plain),
    ("acquire", Order::Acquire),
    ("release", Order::Release),
    ("volatile", Order::Volatile),
];

fn word<T: PartialEq>(table: &[(&'static str, T)], item: T) -> &'static str {
    word_for(table, item).expect("the table is complete")
}

pub(super) fn operation(low: Low) -> impl Display {
    fmt::from_fn(move |f| match low {
        Low::Load(at) => write!(f, "load({})", location(at)),
        Low::Store(at) => write!(f, "store({})", location(at)),
        Low::CompareExchange(at) => write!(f, "compare_exchange({})", location(at)),
        Low::Exchange(at) => write!(f, "exchange({})", location(at)),
        Low::FetchAdd(at) => write!(f, "fetch_add({})", location(at)),
        Low::Fence(order) => write!(f, "fence {}", word(ORDERS, order)),
        Low::StaticAddress(field) => write!(f, "static_address {}", members::field(field)),
        Low::Call(method) => write!(f, "call {}", members::method(method, false)),
        Low::CallRuntime(name) => write!(f, "call_runtime {}", literal::name(name.bytes())),
        Low::Trap(test, method) => write!(f, "trap {} {}", comparison(test), members::method(method, false)),
        Low::CallIf(test, method) => {
            write!(f, "call_if {} {}", comparison(test), members::method(method, false))
        }
        Low::Kernel(number) => write!(f, "kernel {number}"),
        _ => f.write_str(word(PLAIN, low)),
    })
}

/// Reads what follows `word`. `None` if that names no lowered operation.
pub(super) fn parse_operation(word: &str, tokens: &mut Tokens, classes: &dyn Classes) -> Result<Option<Low>> {
    Ok(Some(match word {
        "load" => Low::Load(parse_location(tokens)?),
        "store" => Low::Store(parse_location(tokens)?),
        "compare_exchange" => Low::CompareExchange(parse_location(tokens)?),
        "exchange" => Low::Exchange(parse_location(tokens)?),
        "fetch_add" => Low::FetchAdd(parse_location(tokens)?),
        "fence" => Low::Fence(tokens.one_of("an order such as `release`", ORDERS)?),
        "static_address" => Low::StaticAddress(members::parse_field(tokens, classes)?),
        "call" => Low::Call(members::parse_method(tokens, false)?),
        "call_runtime" => Low::CallRuntime(tokens.name("a symbol", Some)?),
        "trap" => Low::Trap(parse_comparison(tokens)?, members::parse_method(tokens, false)?),
        "call_if" => Low::CallIf(parse_comparison(tokens)?, members::parse_method(tokens, false)?),
        _ => return Ok(meaning(PLAIN, word)),
    }))
}

fn location(Location { base, index, scalar, order, offset }: Location) -> impl Display {
    fmt::from_fn(move |f| {
        write!(f, "{} {} ", word(SCALARS, scalar), word(BASES, base))?;
        let order = (order != Order::Plain).then(|| word(ORDERS, order));
        word_for(INDICES, index).iter().chain(&order).try_for_each(|word| write!(f, "{word} "))?;
        offset.fmt(f)
    })
}

fn parse_location(tokens: &mut Tokens) -> Result<Location> {
    tokens.expect('(')?;
    let location = Location {
        scalar: tokens.one_of("a scalar such as `int` or `ref`", SCALARS)?,
        base: tokens.one_of("`object`, `address` or `thread`", BASES)?,
        index: tokens.take_word(|word| meaning(INDICES, word)).unwrap_or(Index::None),
        order: tokens.take_word(|word| meaning(ORDERS, word)).unwrap_or(Order::Plain),
        offset: tokens.expect_with("an offset", |word| word.parse().ok())?,
    };
    tokens.expect(')')?;
    Ok(location)
}

fn comparison(Comparison { condition, is_unsigned }: Comparison) -> impl Display {
    let prefix = if is_unsigned { "unsigned " } else { "" };
    fmt::from_fn(move |f| write!(f, "{prefix}{}", word(CONDITIONS, condition)))
}

fn parse_comparison(tokens: &mut Tokens) -> Result<Comparison> {
    let is_unsigned = tokens.eat_word("unsigned");
    Ok(Comparison { condition: tokens.one_of("a condition such as `lt`", CONDITIONS)?, is_unsigned })
}

/// The kind of a result that is written without one.
pub(super) fn implied_kind(low: Low) -> Kind {
    match low {
        Low::Load(at) | Low::CompareExchange(at) | Low::Exchange(at) | Low::FetchAdd(at) => at.scalar.kind(),
        Low::Call(method) => method.proto.result.kind,
        Low::ImageRoot | Low::Allocate => Kind::Reference,
        Low::StaticAddress(_) | Low::ZeroExtend | Low::MultiplyHigh => Kind::Long,
        Low::SquareRoot | Low::Abs => Kind::Double,
        Low::Math(math) => math.operand_kinds()[0],
        Low::LeadingZeros | Low::TrailingZeros => Kind::Int,
        _ => Kind::Void,
    }
}
