//! Results do not depend on threads.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread::sleep;
use std::time::Duration;

use cortado_model::Diagnostic;
use rayon::prelude::*;

use crate::fixture::*;

fn classes(scratch: &Scratch, item: fn(&str, String) -> Item) -> cortado_archive::Bundle {
    let items = (0..200).map(|n| item(&format!("C{n}.class"), n.to_string().repeat(n)));
    scratch.file("in.jar", zip(&Vec::from_iter(items)));
    scratch.open(&["in.jar"])
}

fn on_threads<T: Send>(count: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(count).build().unwrap().install(work)
}

#[test]
fn bytes_are_the_same_on_any_number_of_threads() {
    let scratch = Scratch::new();
    let bundle = classes(&scratch, deflated);
    let transform = |index| Ok(Some(bundle.read(index)?.par_iter().map(|byte| byte + 1).collect()));
    let [one, many] = [1, 8].map(|threads| {
        on_threads(threads, || bundle.write(&scratch.path("out.jar"), transform)).unwrap();
        scratch.read("out.jar")
    });
    assert_eq!(one, many);
}

#[test]
fn the_error_of_the_lowest_index_is_returned() {
    let scratch = Scratch::new();
    let bundle = classes(&scratch, stored);
    let transform = |index| {
        sleep(Duration::from_millis(if index == 50 { 30 } else { 0 }));
        if index < 50 { Ok(None) } else { Err(Diagnostic::new(index)) }
    };
    for output in ["out.jar", "out"] {
        let error = on_threads(4, || bundle.write(&scratch.path(output), transform)).unwrap_err();
        assert_eq!(error, Diagnostic::new(50));
    }
    assert_eq!(scratch.list(""), ["in.jar"]);
}

#[test]
fn results_do_not_pile_up_behind_a_slow_class() {
    let scratch = Scratch::new();
    let bundle = classes(&scratch, stored);
    let started = AtomicUsize::new(0);
    let transform = |index| {
        started.fetch_add(1, Ordering::Relaxed);
        if index == 0 {
            sleep(Duration::from_millis(100));
            assert!(started.load(Ordering::Relaxed) < 50);
        }
        Ok(Some(Vec::with_capacity(1 << 20)))
    };
    on_threads(4, || bundle.write(&scratch.path("out.jar"), transform)).unwrap();
    assert_eq!(names(&scratch.open(&["out.jar"])), names(&bundle));
}
