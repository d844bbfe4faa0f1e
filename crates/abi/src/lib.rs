//! What compiled code and the runtime agree on. The compiler writes these layouts and the runtime reads
//! them; neither sees the other.
//!
//! # Addresses
//!
//! An executable is static and not relocatable. Its code and static data lie below 2 GiB, so their
//! addresses fit 32 bits, and the heap lies above them. In registers and stack slots a reference is the
//! object's address. In objects and static fields it is four bytes: the address shifted right by
//! [`REFERENCE_SHIFT`]. Null is 0 in both.
//!
//! # Calls
//!
//! Java methods use the target's C convention, with the receiver first, but save no register for their
//! caller. One register that C code preserves always holds the [`ThreadHeader`]. Values narrower than an
//! int are passed and returned as ints, by native methods too. An int that Java code receives in a
//! register has a zero upper half, unless it is a native method's result.
//!
//! Before each call into the runtime, compiled code stores its stack pointer in [`ThreadHeader::java_sp`].
//! The runtime never calls Java code and returns: it starts a thread with one call, and raises an error by
//! dropping its own frames and jumping to a Java method, as if that had been called in its place.
//!
//! A native method `m` of `a/b/C` is the symbol that [`native_symbol`] names. It takes the method's
//! arguments and nothing more.

mod class;
mod frames;
mod image;
pub mod profile;

pub use class::{ClassHeader, class_flags};
pub use frames::{Handler, MethodRecord, Scope, Site, SiteData, encode_method};
pub use image::{Image, KnownClass, KnownField, KnownMethod, MethodEntry, MethodName, Span};

/// Nothing is mapped below this address, so an access this near to null faults.
pub const NULL_PAGE: u32 = 4096;
pub const TEXT_ADDRESS: u32 = 0x0800_0000;
pub const DATA_ADDRESS: u32 = 0x2000_0000;
/// The byte for an address is at `CARD_TABLE + (address >> CARD_SHIFT)`, static objects included. Storing
/// a reference in an object writes [`DIRTY_CARD`] for the very field or element, with no safepoint between.
pub const CARD_TABLE: u32 = 0x7000_0000;
pub const CARD_SHIFT: u32 = 9;
pub const DIRTY_CARD: u8 = 1;
/// A new object of at most this size needs no card marked until the next safepoint: it is young, or they are dirty.
pub const FRESH_OBJECT_SIZE: u32 = 256;
pub const HEAP_ADDRESS: u32 = 0x8000_0000;

/// On a 32-bit target the heap spans less than this. Compiled code asks for no more than this at once, so
/// that adding a size to an address cannot wrap.
pub const SMALL_HEAP_LIMIT: u32 = 0x3f00_0000;

/// Objects are aligned to, and a multiple of, 8 bytes.
pub const REFERENCE_SHIFT: u32 = 3;
pub const OBJECT_ALIGNMENT: u32 = 1 << REFERENCE_SHIFT;
pub const REFERENCE_SIZE: u32 = 4;

/// An object begins with the address of its class, not shifted, and then a word for its lock and
/// its hash, which is 0 while it has neither.
pub const CLASS_OFFSET: u32 = 0;
pub const LOCK_OFFSET: u32 = 4;
pub const OBJECT_HEADER_SIZE: u32 = 8;
pub const ARRAY_LENGTH_OFFSET: u32 = 8;
pub const ARRAY_DATA_OFFSET: u32 = 16;
/// As HotSpot. Compiled loops rely on it: a counter can step just past any length without wrapping.
pub const LONGEST_ARRAY: i32 = i32::MAX - 2;

/// The start of the runtime's record of a thread. `W` is the target's word.
#[repr(C)]
pub struct ThreadHeader<W> {
    /// Compiled code allocates by advancing the first, while it stays at or below the second. The memory
    /// between them is zero.
    pub allocation_top: W,
    pub allocation_end: W,
    /// A method that may recurse jumps to [`symbol::STACK_OVERFLOW`], before it makes its frame, if the
    /// stack pointer is below this. Frames may reach [`UNCHECKED_STACK`] bytes further.
    pub stack_limit: W,
    /// The stack pointer of the Java frame that called the runtime, as it was just before the call.
    pub java_sp: W,
    /// The `java.lang.Thread`, as an address.
    pub java_thread: W,
    /// Its first four bytes are not 0 when the thread must call [`symbol::POLL`].
    pub poll: W,
    /// The return address of that call, on targets where a call does not push it.
    pub java_pc: W,
    /// Its first four bytes are the [lock word](LOCK_OFFSET) of an object that only this thread has locked, once.
    /// No other thread changes such a word while this one is between two safepoints.
    pub thin_lock: W,
    /// Its first four bytes are 0 until there is a second thread. Until then locking needs no atomic instruction.
    pub has_company: W,
}

/// How far below [`ThreadHeader::stack_limit`] a frame, and then a leaf method's, may each reach.
pub const UNCHECKED_STACK: u32 = 16 * 1024;

/// The runtime's entry points, other than native methods. It also defines C's `main`.
pub mod symbol {
    /// The [`crate::Image`], which the compiler defines.
    pub const IMAGE: &str = "cortado_image";
    /// `(class, size: word, length: int) -> reference`. The length is ignored unless it is an array class.
    pub const ALLOCATE: &str = "cortado_allocate";
    /// `()`. It never throws.
    pub const POLL: &str = "cortado_poll";
    /// `(exception) -> !`, which may be null. A handler is entered with its frame's stack pointer, and the
    /// exception in the register of an integer result.
    pub const THROW: &str = "cortado_throw";
    /// Jumped to with the return address of a method's caller in place, and `java_sp` not set.
    pub const STACK_OVERFLOW: &str = "cortado_stack_overflow";
    /// `(object)`, which is not null.
    pub const MONITOR_ENTER: &str = "cortado_monitor_enter";
    pub const MONITOR_EXIT: &str = "cortado_monitor_exit";
    /// `(receivers: word, object)`, which may be null: [`crate::profile::Receivers::count`].
    pub const COUNT_RECEIVER: &str = "cortado_count_receiver";
    /// `(float, float) -> float` and `(double, double) -> double`: Java's `%`.
    pub const FLOAT_REMAINDER: &str = "cortado_float_remainder";
    pub const DOUBLE_REMAINDER: &str = "cortado_double_remainder";
    /// `(double) -> long`: Java's cast, for targets with no instruction for it.
    pub const DOUBLE_TO_LONG: &str = "cortado_double_to_long";
}

/// `Java_a_b_C_m`, with `_` for each `/` and `$`. An overloaded method may instead be that name followed
/// by `__` and a letter for each parameter: its descriptor's first, with `L` for arrays too.
pub fn native_symbol(class: &str, method: &str) -> String {
    format!("Java_{class}_{method}").replace(['/', '$'], "_")
}
