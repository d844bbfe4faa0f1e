//! Stack traces. Taking one copies return addresses; they are turned into source positions on demand.

use cortado_abi::MethodName;

use crate::frames::{Call, Caller, return_addresses};
use crate::image::{self, Class, image};
use crate::thread::Thread;

/// As HotSpot's `MaxJavaStackTraceDepth`.
pub const MAX_DEPTH: usize = 1024;
/// Room for the frames that a trace leaves out.
pub const MAX_CAPTURED: usize = MAX_DEPTH + 64;

/// A frame as the source has it: one compiled frame holds several if calls were inlined.
#[derive(Clone, Copy)]
pub struct Position {
    /// None for a method that traces leave out.
    pub class: Option<Class>,
    /// The address of a big-endian `u16` length and modified UTF-8.
    pub name_address: u32,
    pub line: Option<u16>,
}

impl Position {
    pub fn new(method: u32, line: Option<u16>) -> Self {
        // SAFETY: that is the type of the span's items.
        let name = &unsafe { image::items::<MethodName>(image().method_names) }[method as usize];
        // SAFETY: the compiler wrote the address of a class.
        let class = (name.class != 0).then(|| unsafe { Class::at(name.class) });
        Self { class, name_address: name.name, line }
    }

    pub fn name(&self) -> &'static [u8] {
        let start = self.name_address as usize as *const u8;
        if start.is_null() {
            return b"";
        }
        // SAFETY: the name follows its length.
        unsafe { std::slice::from_raw_parts(start.add(2), u16::from_be_bytes(*start.cast()).into()) }
    }
}

/// Innermost first.
pub fn positions(call: Call) -> impl Iterator<Item = Position> {
    let mut next = Some((call.site.scope, call.site.line));
    std::iter::from_fn(move || {
        let (scope, line) = next?;
        let scope = call.method.record.scope(scope);
        next = scope.caller;
        Some(Position::new(scope.method, line))
    })
}

/// The thread is the current one or is stopped. Code lies below 2 GiB, so an address fits a Java `int`.
pub fn capture(thread: &Thread, limit: usize) -> Vec<i32> {
    let mut addresses = Vec::with_capacity(64);
    // SAFETY: the thread is in a call of the runtime.
    addresses.extend(
        unsafe { return_addresses(Caller::innermost(thread)) }.take(limit).map(|address| address as i32),
    );
    addresses
}

/// For the trace of a throwable, this leaves out the frames that were making it.
pub fn decode(addresses: &[i32], throwable: Option<Class>) -> impl Iterator<Item = Position> {
    let making = move |name: &'static [u8]| {
        move |position: &Position| {
            position.name() == name && throwable.zip(position.class).is_some_and(|(own, of)| own.extends(of))
        }
    };
    let calls = addresses.iter().filter_map(|&address| Call::returning_to(address as usize));
    let shown = calls.flat_map(positions).filter(|position| position.class.is_some());
    shown.skip_while(making(b"fillInStackTrace")).skip_while(making(b"<init>"))
}
