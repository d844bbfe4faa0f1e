//! Clocks.

const NANOS_PER_SECOND: i64 = 1_000_000_000;

/// Seconds and nanoseconds. With 32-bit words, the upper half of the second is padding.
pub(super) type Timespec = [i64; 2];

// With 32-bit words, the functions of these names count seconds in 32 bits, which ends in 2038.
unsafe extern "C" {
    #[cfg_attr(target_pointer_width = "32", link_name = "__clock_gettime64")]
    fn clock_gettime(clock: libc::clockid_t, time: *mut Timespec) -> i32;
    #[cfg_attr(target_pointer_width = "32", link_name = "__localtime64_r")]
    fn localtime_r(seconds: *const i64, local: *mut libc::tm) -> *mut libc::tm;
    #[cfg_attr(target_pointer_width = "32", link_name = "__utimensat64")]
    pub(super) fn utimensat(at: i32, path: *const libc::c_char, times: *const Timespec, flags: i32) -> i32;
    #[cfg_attr(target_pointer_width = "32", link_name = "__futimens64")]
    pub(super) fn futimens(fd: i32, times: *const Timespec) -> i32;
}

fn now(clock: libc::clockid_t) -> (i64, i64) {
    let mut time = [0; 2];
    // SAFETY: it fills the structure.
    unsafe { clock_gettime(clock, &raw mut time) };
    (time[0], (time[1] as i32).into())
}

/// 0 for a clock that does not exist.
pub fn clock_nanos(clock: libc::clockid_t) -> i64 {
    let (seconds, nanos) = now(clock);
    seconds * NANOS_PER_SECOND + nanos
}

#[unsafe(no_mangle)]
extern "C" fn Java_java_lang_System_nanoTime() -> i64 {
    clock_nanos(libc::CLOCK_MONOTONIC)
}

#[unsafe(no_mangle)]
extern "C" fn Java_java_lang_System_currentTimeMillis() -> i64 {
    let (seconds, nanos) = now(libc::CLOCK_REALTIME);
    seconds * 1000 + nanos / 1_000_000
}

/// The nanoseconds since `base` seconds after the epoch, or -1 if that is 2^32 seconds away or more.
#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_misc_VM_getNanoTimeAdjustment(base: i64) -> i64 {
    let (seconds, nanos) = now(libc::CLOCK_REALTIME);
    if seconds.abs_diff(base) >= 1 << 32 { -1 } else { (seconds - base) * NANOS_PER_SECOND + nanos }
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Posix_zoneOffset() -> i32 {
    let seconds = now(libc::CLOCK_REALTIME).0;
    // SAFETY: the structure may be all zero, and the call fills it.
    crate::blocking(|| unsafe {
        let mut local: libc::tm = std::mem::zeroed();
        localtime_r(&raw const seconds, &raw mut local);
        local.tm_gmtoff as i32
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_adjustment_counts_from_its_base_while_that_is_near() {
        let base = Java_java_lang_System_currentTimeMillis() / 1000 - 1024;
        let seconds = Java_jdk_internal_misc_VM_getNanoTimeAdjustment(base) / NANOS_PER_SECOND;
        assert!((1024..1100).contains(&seconds), "{seconds}");
        for far in [base - (1 << 32), i64::MIN, i64::MAX] {
            assert_eq!(Java_jdk_internal_misc_VM_getNanoTimeAdjustment(far), -1);
        }
    }
}
