//! Sleeping until another thread changes a word. Nothing here knows of Java state.

use std::ptr;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// A panic ends the process, so poison means nothing.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Sleeps if the word is `expected`. It may return for no reason.
pub fn wait(word: &AtomicU32, expected: u32, timeout: Option<Duration>) {
    let timeout = timeout.map(|timeout| libc::timespec {
        tv_sec: timeout.as_secs().min(i32::MAX as u64) as _,
        tv_nsec: timeout.subsec_nanos() as _,
    });
    let timeout = timeout.as_ref().map_or(ptr::null(), ptr::from_ref);
    let operation = libc::FUTEX_WAIT | libc::FUTEX_PRIVATE_FLAG;
    // SAFETY: both pointers outlive the call.
    unsafe { libc::syscall(libc::SYS_futex, word.as_ptr(), operation, expected, timeout) };
}

/// Wakes one thread that sleeps on the word. A signal handler may call this.
pub fn wake(word: &AtomicU32) {
    // SAFETY: the kernel only uses the address as a key.
    unsafe { libc::syscall(libc::SYS_futex, word.as_ptr(), libc::FUTEX_WAKE | libc::FUTEX_PRIVATE_FLAG, 1) };
}

/// When a wait of `nanos` ends. A negative one never does.
pub fn deadline(nanos: i64) -> Option<Instant> {
    Instant::now().checked_add(Duration::from_nanos(u64::try_from(nanos).ok()?))
}

/// A flag that any thread sets and one thread waits for.
#[derive(Default)]
pub struct Permit(AtomicU32);

const ABSENT: u32 = 0;
const PRESENT: u32 = 1;
const AWAITED: u32 = 2;

impl Permit {
    pub const fn new() -> Self {
        Self(AtomicU32::new(ABSENT))
    }

    pub fn give(&self) {
        if self.0.swap(PRESENT, SeqCst) == AWAITED {
            wake(&self.0);
        }
    }

    pub fn try_take(&self) -> bool {
        self.0.swap(ABSENT, SeqCst) == PRESENT
    }

    /// False if the deadline came first.
    pub fn take(&self, deadline: Option<Instant>) -> bool {
        while self.0.compare_exchange(ABSENT, AWAITED, SeqCst, SeqCst) != Err(PRESENT) {
            let timeout = deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
            if timeout == Some(Duration::ZERO) {
                break;
            }
            wait(&self.0, AWAITED, timeout);
        }
        self.try_take()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_permit_is_taken_once() {
        let permit = Permit::new();
        std::thread::scope(|scope| {
            scope.spawn(|| permit.give());
            assert!(permit.take(None));
        });
        let start = Instant::now();
        assert!(!permit.take(deadline(2_000_000)));
        assert!(start.elapsed() >= Duration::from_millis(2));
    }
}
