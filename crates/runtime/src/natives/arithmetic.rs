//! Operations for which compiled code has no instruction.

/// The remainder of two floats is exact, so that of the same numbers as doubles equals it.
#[unsafe(no_mangle)]
extern "C" fn cortado_float_remainder(dividend: f32, divisor: f32) -> f32 {
    cortado_double_remainder(dividend.into(), divisor.into()) as f32
}

/// Rust's `%` truncates as Java's does, but is slow. Scripting languages take it of whole numbers all the time.
#[unsafe(no_mangle)]
extern "C" fn cortado_double_remainder(dividend: f64, divisor: f64) -> f64 {
    const EXACT: f64 = (1u64 << 62) as f64;
    let whole =
        |real: f64| Some(real.abs() as i64).filter(|&it| real.abs() < EXACT && it as f64 == real.abs());
    match (whole(dividend), whole(divisor)) {
        (Some(a), Some(b @ 1..)) => ((a % b) as f64).copysign(dividend),
        _ if dividend.abs() < divisor.abs() => dividend,
        _ => dividend % divisor,
    }
}

/// Rust's cast saturates and takes NaN to 0, as Java's does.
#[unsafe(no_mangle)]
extern "C" fn cortado_double_to_long(value: f64) -> i64 {
    value as i64
}
