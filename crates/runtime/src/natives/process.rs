//! The process as a whole: its arguments, its signals and its end.

use std::ffi::c_int;
use std::sync::OnceLock;

use crate::error::throwing;
use crate::object::{Array, Object, string_text};
use crate::{launch, signals};

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Launch_propertyBytes() -> Array<Object> {
    throwing(|| Array::of_byte_arrays(&launch::options().properties))
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Launch_argumentBytes() -> Array<Object> {
    throwing(|| Array::of_byte_arrays(&launch::options().arguments))
}

#[unsafe(no_mangle)]
extern "C" fn Java_java_lang_Shutdown_halt0(status: i32) -> ! {
    // SAFETY: nothing is buffered outside Java, and other threads may still be using what `exit` destroys.
    unsafe { libc::_exit(status) }
}

#[unsafe(no_mangle)]
extern "C" fn Java_java_lang_Runtime_availableProcessors(_: Object) -> i32 {
    // It reads the files of control groups.
    static COUNT: OnceLock<usize> = OnceLock::new();
    *COUNT.get_or_init(|| std::thread::available_parallelism().map_or(1, usize::from)) as i32
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_misc_Unsafe_getLoadAverage0(
    _: Object,
    averages: Array<f64>,
    count: i32,
) -> i32 {
    // SAFETY: `pointer` checks that there is room.
    unsafe { libc::getloadavg(averages.pointer(0, count as usize), count) }
}

macro_rules! identity {
    ($($symbol:ident = $function:ident,)*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $symbol() -> i64 {
            // SAFETY: it has no precondition.
            unsafe { libc::$function() }.into()
        }
    )*};
}

identity! {
    Java_jdk_internal_misc_VM_getuid = getuid,
    Java_jdk_internal_misc_VM_geteuid = geteuid,
    Java_jdk_internal_misc_VM_getgid = getgid,
    Java_jdk_internal_misc_VM_getegid = getegid,
}

/// By number, from 1. Linux numbers them alike on every processor that we support.
const SIGNAL_NAMES: &str = "HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM STKFLT CHLD \
                            CONT STOP TSTP TTIN TTOU URG XCPU XFSZ VTALRM PROF WINCH IO PWR SYS";

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_misc_Signal_findSignal0(name: Object) -> c_int {
    let name = string_text(name);
    SIGNAL_NAMES.split(' ').position(|known| known == name).map_or(-1, |index| index as c_int + 1)
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_misc_Signal_setHandler(signal: c_int, handler: i64) -> i64 {
    signals::handle(signal, handler as usize).map_or(-1, |old| old as i64)
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_misc_Signal_next() -> c_int {
    signals::next()
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_misc_Signal_raise0(signal: c_int) {
    // SAFETY: it has no precondition.
    unsafe { libc::raise(signal) };
}
