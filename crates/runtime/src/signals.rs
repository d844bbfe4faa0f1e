//! Signals: those that Java code handles, and crashes, which print the Java frames.

use std::ffi::{c_int, c_void};
use std::fmt;
use std::io::Write;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU32};

use crate::arch;
use crate::frames::{Call, Caller, Method, return_addresses};
use crate::image::Class;
use crate::sync::Permit;
use crate::thread::{Thread, blocking};
use crate::trace::{Position, positions};

const CRASHES: [c_int; 5] = [libc::SIGSEGV, libc::SIGBUS, libc::SIGILL, libc::SIGFPE, libc::SIGABRT];
/// The call that raises one of these fails too, and Java code makes an exception of that.
pub const IGNORED: [c_int; 2] = [libc::SIGPIPE, libc::SIGXFSZ];
const FRAMES_SHOWN: usize = 40;

/// How often each signal has arrived and not yet been handed to Java code.
static PENDING: [AtomicU32; 65] = [const { AtomicU32::new(0) }; _];
static ARRIVED: Permit = Permit::new();

/// Returns the handler that it replaces.
fn set_handler(signal: c_int, handler: usize, flags: c_int) -> Option<usize> {
    // SAFETY: zero is a valid `sigaction`, and each caller's handler has the type that its flags say.
    unsafe {
        let [mut new, mut old]: [libc::sigaction; 2] = std::mem::zeroed();
        (new.sa_sigaction, new.sa_flags) = (handler, flags);
        (libc::sigaction(signal, &new, &mut old) == 0).then_some(old.sa_sigaction)
    }
}

pub fn install() {
    for signal in IGNORED {
        set_handler(signal, libc::SIG_IGN, 0);
    }
    for signal in CRASHES {
        set_handler(signal, crashed as *const () as usize, libc::SA_SIGINFO);
    }
}

/// What `jdk.internal.misc.Signal` calls a handler, beside `SIG_DFL` and `SIG_IGN`.
const JAVA_HANDLER: usize = 2;

/// As `Signal.handle0`: the handler that was replaced, or None if the signal cannot be handled.
pub fn handle(signal: c_int, handler: usize) -> Option<usize> {
    if CRASHES.contains(&signal) || handler > JAVA_HANDLER {
        return None;
    }
    let own = arrived as *const () as usize;
    let old = set_handler(signal, if handler == JAVA_HANDLER { own } else { handler }, libc::SA_RESTART)?;
    // What `nohup` or a shell's `&` made the process ignore stays ignored, as on HotSpot.
    if old == libc::SIG_IGN && [libc::SIGHUP, libc::SIGINT, libc::SIGTERM].contains(&signal) {
        set_handler(signal, libc::SIG_IGN, 0);
    }
    Some(if old == own { JAVA_HANDLER } else { old })
}

extern "C" fn arrived(signal: c_int) {
    PENDING[signal as usize].fetch_add(1, SeqCst);
    ARRIVED.give();
}

/// Waits for a signal that Java code handles. One thread calls this.
pub fn next() -> c_int {
    loop {
        if let Some(signal) = PENDING.iter().position(|count| count.load(SeqCst) != 0) {
            PENDING[signal].fetch_sub(1, SeqCst);
            return signal as c_int;
        }
        blocking(|| ARRIVED.take(None));
    }
}

fn report(line: fmt::Arguments) {
    // There is nowhere left to report a failure to.
    let _ = writeln!(std::io::stderr(), "{line}");
}

/// Ends the process because the runtime or the compiler broke a rule.
pub fn fatal(message: fmt::Arguments) -> ! {
    report(format_args!("fatal error: {message}"));
    std::process::abort()
}

/// Where compiled code goes on, if the access at `pc` was its check for null.
fn null_trap(pc: usize, address: usize) -> Option<usize> {
    let method = Method::containing(pc).filter(|_| address < cortado_abi::NULL_PAGE as usize)?;
    Some(method.code + method.record.trap_of_fault((pc - method.code) as u32)? as usize)
}

/// Unless it is a null check, the signal's default action ends the process after this, or during it if the stack
/// is damaged.
extern "C" fn crashed(signal: c_int, info: &libc::siginfo_t, context: *mut c_void) {
    static REPORTING: AtomicBool = AtomicBool::new(false);
    // SAFETY: the kernel passes a context, and an address for these signals.
    let (context, address) = unsafe { (&mut *context.cast(), info.si_addr()) };
    let (pc, sp, link) = arch::interrupted_at(context);
    // A signal that a process sent has a code of at most 0.
    if signal == libc::SIGSEGV
        && info.si_code > 0
        && let Some(trap) = null_trap(pc, address as usize)
    {
        return arch::resume_at(context, trap);
    }
    set_handler(signal, libc::SIG_DFL, 0);
    if !REPORTING.swap(true, SeqCst) {
        report(format_args!("fatal signal {signal} at {pc:#x}, address {address:p}"));
        report_frames(pc, sp, link);
    }
    // SAFETY: it is delivered when this handler returns.
    unsafe { libc::raise(signal) };
}

fn report_frames(pc: usize, sp: usize, link: Option<usize>) {
    let caller = match Method::containing(pc) {
        Some(method) => {
            report_position(Position::new(method.record.scope(0).method, None));
            Some(match link.filter(|_| method.record.frame_size == 0) {
                Some(pc) => Caller { sp, pc },
                // SAFETY: a guess, as below.
                None => unsafe { Caller::of(&method, sp) },
            })
        }
        None => Thread::try_current().and_then(Caller::innermost),
    };
    // SAFETY: this is a guess, right outside prologues and epilogues. The process is ending either way.
    let calls = unsafe { return_addresses(caller) }.filter_map(Call::find);
    calls.flat_map(positions).take(FRAMES_SHOWN).for_each(report_position);
}

fn report_position(position: Position) {
    let class = position.class.map_or_else(|| "?".into(), Class::name);
    let line = position.line.map_or(String::new(), |line| format!(":{line}"));
    report(format_args!("\tat {class}.{}{line}", String::from_utf8_lossy(position.name())));
}
