//! `jdk.internal.cortado.Traces`, and `Reflection.getCallerClass`.

use cortado_abi::class_flags;

use crate::error::throwing;
use crate::frames::frames;
use crate::handle::Handle;
use crate::image::Class;
use crate::object::{Array, Object, Reference};
use crate::thread::{Thread, World};
use crate::trace::{self, MAX_CAPTURED, MAX_DEPTH, Position, positions};

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Traces_capture(whole: i32) -> Array<i32> {
    let limit = if whole != 0 { usize::MAX } else { MAX_CAPTURED };
    throwing(|| Array::from_slice(&trace::capture(Thread::current(), limit)))
}

/// Null if the thread is not running.
#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Traces_captureOther(java_thread: Object) -> Array<i32> {
    throwing(|| {
        let java_thread = Handle::new(java_thread);
        let world = World::stop();
        let thread = world.threads().find(|thread| thread.java_thread() == java_thread.get());
        let addresses = thread.map(|thread| trace::capture(thread, MAX_CAPTURED));
        drop(world);
        addresses.map_or(Ok(Array::NULL), |addresses| Array::from_slice(&addresses))
    })
}

/// For each frame: the address of its class, that of its method's name, and its line or -1.
#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Traces_decode(
    addresses: Array<i32>,
    throwable: Object,
    whole: i32,
) -> Array<i32> {
    throwing(|| {
        let (addresses, class) = (addresses.to_vec(), (!throwable.is_null()).then(|| throwable.class()));
        let numbers = |Position { class, name_address, line }| {
            [class.map_or(0, Class::address) as i32, name_address as i32, line.map_or(-1, i32::from)]
        };
        let positions =
            trace::decode(&addresses, class).take(if whole != 0 { usize::MAX } else { MAX_DEPTH });
        Array::from_slice(&positions.flat_map(numbers).collect::<Vec<_>>())
    })
}

/// In modified UTF-8.
#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Traces_nameBytes(name_address: u32) -> Array<u8> {
    throwing(|| Array::from_slice(Position { class: None, name_address, line: None }.name()))
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_reflect_Reflection_getCallerClass() -> Object {
    let shown = frames(Thread::current()).flat_map(|frame| positions(frame.call));
    let mut callers = shown.filter_map(|position| Some((position.class?, position.name()))).skip(1);
    // A method that was called by reflection sees the caller of `Method.invoke`.
    let caller = callers.find(|&(class, name)| class.has(class_flags::PROGRAM) || name != b"invoke");
    caller.map_or(Object::NULL, |(class, _)| class.object())
}
