//! The collector, on graphs that are built by hand.

use super::*;
use crate::testing::{HEAP_LIMIT, Kind, LEFT, RIGHT, STATIC_FIELD, VALUE};
use crate::testing::{attached, class, get, set, static_node, with_heap};
use crate::{Array, Handle, new_string, string_text};

fn new(kind: Kind) -> Object {
    allocate(class(kind), 0).unwrap()
}

fn node(value: u32) -> Object {
    let node = new(Kind::Node);
    assert_eq!((get(node, LEFT), get(node, RIGHT), value_of(node)), (Object::NULL, Object::NULL, 0));
    // SAFETY: a node has this field.
    unsafe { *((node.address() + VALUE) as *mut u32) = value };
    node
}

fn value_of(node: Object) -> u32 {
    assert_eq!(node.class(), class(Kind::Node));
    // SAFETY: a node has this field.
    unsafe { *((node.address() + VALUE) as *const u32) }
}

fn reference(kind: Kind, referent: &Handle<Object>) -> Handle<Object> {
    let reference = new(kind);
    set(reference, VALUE, referent.get());
    Handle::new(reference)
}

fn pending() -> Vec<Object> {
    let non_null = |object: Object| Some(object).filter(|object| !object.is_null());
    std::iter::successors(non_null(take_pending_references()), |&each| non_null(get(each, LEFT))).collect()
}

/// Changes a graph at random among much garbage, and compares it with a copy in Rust.
fn churn(seed: u32, steps: u32) {
    const SLOTS: usize = 3000;
    let table = Handle::new(Array::<Object>::new(SLOTS).unwrap());
    let (mut model, mut state) = (vec![None::<(u32, Option<u32>)>; SLOTS], seed);
    let mut random = move || {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        state as usize >> 8
    };
    for step in 1..=steps {
        let (index, fresh) = (random() % SLOTS, node(step));
        match (random() % 3, &mut model[index]) {
            (0, Some((_, child))) => {
                set(table.get().get(index), RIGHT, fresh);
                *child = Some(step);
            }
            (1, entry) => {
                table.get().set(index, fresh);
                *entry = Some((step, None));
            }
            _ => {
                let length = if step % 5000 == 0 { 3 << 20 } else { random() % 2000 };
                let garbage = Array::<u8>::new(length).unwrap();
                assert!(garbage.to_vec().iter().all(|&byte| byte == 0));
                garbage.write(0, &vec![0xff; length]);
            }
        }
        if step % 7001 == 0 {
            collect(Collection::Major);
        }
    }
    let present = |object: Object| Some(object).filter(|object| !object.is_null());
    for (index, expected) in model.into_iter().enumerate() {
        let found = present(table.get().get(index));
        assert_eq!(found.map(|node| (value_of(node), present(get(node, RIGHT)).map(value_of))), expected);
    }
}

#[test]
fn a_changing_graph_survives() {
    with_heap(|| churn(1, 200_000));
}

#[test]
fn threads_share_the_heap() {
    with_heap(|| {
        let threads: Vec<_> =
            (0..3).map(|seed| std::thread::spawn(move || attached(|| churn(seed, 50_000)))).collect();
        threads.into_iter().for_each(|thread| blocking(|| thread.join()).unwrap());
    });
}

#[test]
fn stress_finds_nothing_wrong() {
    with_heap(|| {
        stress::INTERVAL.store(3, Relaxed);
        churn(2, 4000);
        stress::INTERVAL.store(0, Relaxed);
    });
}

#[test]
fn static_fields_and_objects_are_roots() {
    with_heap(|| {
        node(0);
        set(Object::NULL, STATIC_FIELD, node(1));
        set(static_node(), RIGHT, node(2));
        for collection in [Collection::Minor, Collection::Minor, Collection::Major] {
            collect(collection);
            assert_eq!([get(Object::NULL, STATIC_FIELD), get(static_node(), RIGHT)].map(value_of), [1, 2]);
        }
    });
}

#[test]
fn a_full_heap_is_an_error_that_can_be_recovered_from() {
    with_heap(|| {
        let mut kept = Vec::new();
        let error = loop {
            match Array::<u8>::new(1000) {
                Ok(array) => kept.push(Handle::new(array)),
                Err(error) => break error,
            }
        };
        assert_eq!(error, ErrorKind::HeapExhausted.into());
        assert!((HEAP_LIMIT * 95 / 100..HEAP_LIMIT).contains(&(kept.len() * 1000)));
        Thread::current().uses_reserve.store(true, Relaxed);
        assert!(Array::<u8>::new(200_000).is_ok());
        Thread::current().uses_reserve.store(false, Relaxed);
        drop(kept);
        assert!(Array::<u8>::new(HEAP_LIMIT * 9 / 10).is_ok());
        assert!(Array::<u8>::new(HEAP_LIMIT).is_err());
        assert!(Array::<Object>::new(i32::MAX as usize).is_err());
    });
}

#[test]
fn references_are_cleared_in_order_of_strength() {
    for collection in [Collection::Minor, Collection::Major] {
        with_heap(|| {
            let referent = Handle::new(node(7));
            let [weak, finalizer, phantom] =
                [Kind::Weak, Kind::Final, Kind::Phantom].map(|kind| reference(kind, &referent));
            drop(referent);
            collect(collection);
            assert_eq!(pending(), [finalizer.get(), weak.get()]);
            assert!(get(weak.get(), VALUE).is_null());
            collect(Collection::Major);
            assert_eq!((pending(), value_of(get(phantom.get(), VALUE))), (vec![], 7));
            set(finalizer.get(), VALUE, Object::NULL);
            collect(Collection::Major);
            assert_eq!((pending(), get(phantom.get(), VALUE)), (vec![phantom.get()], Object::NULL));
        });
    }
}

#[test]
fn a_soft_reference_is_cleared_only_as_a_last_resort() {
    with_heap(|| {
        let referent = Handle::new(node(7));
        let [soft, weak] = [Kind::Soft, Kind::Weak].map(|kind| reference(kind, &referent));
        drop(referent);
        [Collection::Minor, Collection::Major].into_iter().for_each(collect);
        assert_eq!([&soft, &weak].map(|reference| value_of(get(reference.get(), VALUE))), [7, 7]);
        assert!(Array::<u8>::new(HEAP_LIMIT).is_err());
        assert_eq!([&soft, &weak].map(|reference| get(reference.get(), VALUE)), [Object::NULL; 2]);
    });
}

#[test]
fn strings_keep_their_text() {
    with_heap(|| {
        for text in ["", "café", "€ and 😀"] {
            assert_eq!(string_text(new_string(text).unwrap()), text);
        }
    });
}
