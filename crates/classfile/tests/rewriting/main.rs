//! The reader and the writer, judged by the JVM's verifier and by what `javap` shows of their output.
//! The assertions leave slots and block order free, so that both can be tuned.

/// An assertion that shows the method when it fails.
macro_rules! ensure {
    ($method:expr, $condition:expr) => {
        assert!($condition, "`{}` does not hold in\n{}", stringify!($condition), $method.text)
    };
}

mod afresh;
mod class;
mod code;
mod harness;
mod inputs;
mod limits;
mod listing;
mod oddities;
