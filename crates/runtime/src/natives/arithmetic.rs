//! Operations for which compiled code has no instruction. Rust's `%` truncates as Java's does.

#[unsafe(no_mangle)]
extern "C" fn cortado_float_remainder(dividend: f32, divisor: f32) -> f32 {
    dividend % divisor
}

#[unsafe(no_mangle)]
extern "C" fn cortado_double_remainder(dividend: f64, divisor: f64) -> f64 {
    dividend % divisor
}

/// Rust's cast saturates and takes NaN to 0, as Java's does.
#[unsafe(no_mangle)]
extern "C" fn cortado_double_to_long(value: f64) -> i64 {
    value as i64
}
