//! Locks and hashes, with collections moving their objects.

use super::*;
use crate::heap::{self, Collection};
use crate::testing::{Kind, STATIC_FIELD, attached, class, get, set, with_heap};
use crate::{Array, Reference};

/// An object that every thread can find: a `byte[]` that holds a count.
fn shared() -> Object {
    get(Object::NULL, STATIC_FIELD)
}

fn count() -> Array<u8> {
    assert_eq!(shared().class(), class(Kind::Bytes));
    // SAFETY: just checked.
    unsafe { Array::from_object(shared()) }
}

fn with_shared(test: impl FnOnce()) {
    with_heap(|| {
        set(Object::NULL, STATIC_FIELD, Array::<u8>::new(1).unwrap().object());
        test();
    });
}

fn on_threads(count: u8, body: impl Fn(u8) + Sync) {
    blocking(|| {
        std::thread::scope(|scope| {
            for index in 0..count {
                let body = &body;
                scope.spawn(move || attached(|| body(index)));
            }
        });
    });
}

#[test]
fn a_hash_outlives_locking_and_moving() {
    with_shared(|| {
        cortado_monitor_enter(shared());
        let hash = identity_hash(shared());
        heap::collect(Collection::Minor);
        assert!(holds_lock(shared()));
        cortado_monitor_exit(shared());
        heap::collect(Collection::Major);
        assert_eq!(shared().lock_word().load(Relaxed), hash << TAG_BITS | HASHED);
    });
}

#[test]
fn a_lock_counts_more_entries_than_fit_a_header() {
    with_shared(|| {
        (0..3000).for_each(|_| cortado_monitor_enter(shared()));
        for _ in 0..3000 {
            assert!(holds_lock(shared()));
            cortado_monitor_exit(shared());
        }
        assert!(!holds_lock(shared()));
        assert!(
            exit_inflated(shared()).is_err()
                && notify(shared(), 1).is_err()
                && wait(shared(), None, true).is_err()
        );
    });
}

#[test]
fn a_lock_excludes() {
    with_shared(|| {
        on_threads(4, |_| {
            for step in 0..5000 {
                cortado_monitor_enter(shared());
                assert_eq!(count().get(0), 0);
                count().set(0, 1);
                if step % 50 == 0 {
                    heap::collect(Collection::Minor);
                }
                count().set(0, 0);
                cortado_monitor_exit(shared());
            }
        });
    });
}

#[test]
fn threads_take_turns_by_waiting() {
    with_shared(|| {
        on_threads(3, |index| {
            for _ in 0..80 {
                cortado_monitor_enter(shared());
                while count().get(0) % 3 != index {
                    assert_eq!(wait(shared(), None, true), Ok(true));
                }
                count().set(0, count().get(0) + 1);
                heap::collect(Collection::Major);
                notify(shared(), usize::MAX).unwrap();
                cortado_monitor_exit(shared());
            }
        });
        cortado_monitor_enter(shared());
        assert_eq!((count().get(0), wait(shared(), sync::deadline(1000), true)), (240, Ok(false)));
        cortado_monitor_exit(shared());
    });
}
