//! `jdk.internal.cortado.Memory`, and the collector as `Runtime` and the reference handler see it.

use std::sync::atomic::Ordering::{Relaxed, Release};
use std::sync::atomic::fence;

use cortado_abi::{KnownClass, OBJECT_HEADER_SIZE, class_flags};

use crate::error::throwing;
use crate::handle::Handle;
use crate::heap::{self, Collection};
use crate::image::{self, Class, image};
use crate::monitor;
use crate::object::{Array, Object, Reference};
use crate::thread::Thread;

const HEADER: usize = OBJECT_HEADER_SIZE as usize;

/// Copies all but the header, whose hash and lock belong to the original.
///
/// # Safety
/// Both objects have `size` bytes, laid out alike.
unsafe fn copy_body(original: Object, copy: Object, size: usize) {
    let (from, to) = ((original.address() + HEADER) as *const u8, (copy.address() + HEADER) as *mut u8);
    // SAFETY: by the caller's promise.
    unsafe { to.copy_from_nonoverlapping(from, size - HEADER) };
    // The copy's final fields are frozen before it can be published (JLS 17.5).
    fence(Release);
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Memory_identityHashCode(object: Object) -> i32 {
    if object.is_null() { 0 } else { monitor::identity_hash(object) as i32 }
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Memory_allocate(class: Object, length: i32) -> Object {
    throwing(|| heap::allocate(Class::from_object(class), length as usize))
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Memory_length(array: Array<u8>) -> i32 {
    array.len() as i32
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Memory_copy(original: Object) -> Object {
    throwing(|| {
        let (class, size) = (original.class(), original.size());
        // SAFETY: its class says so.
        let length = if class.is_array() { unsafe { Array::<u8>::from_object(original) }.len() } else { 0 };
        let original = Handle::new(original);
        let copy = heap::allocate(class, length)?;
        // SAFETY: they have one class and one length.
        unsafe { copy_body(original.get(), copy, size) };
        if !class.is_array() || class.has(class_flags::HOLDS_REFERENCES) {
            heap::dirty_cards(copy.address()..copy.address() + size);
        }
        Ok(copy)
    })
}

/// A copy of `Object[]` whose references are all null.
#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Memory_newArrayClass() -> Object {
    let model = image::class(KnownClass::ObjectArray).object();
    Java_jdk_internal_cortado_Memory_copyClass(model, image().array_class_size)
}

/// A copy of one of the image's classes, of `size` bytes, whose references are all null.
#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Memory_copyClass(model: Object, size: u32) -> Object {
    throwing(|| {
        let size = size as usize;
        let address = heap::allocate_class(size)?;
        // SAFETY: the memory is new, and as large as the model.
        unsafe {
            *(address as *mut u32) = model.class().address();
            let class = Object::at(address);
            copy_body(model, class, size);
            heap::strong_slots(class, |slot| slot.set(Object::NULL));
            Ok(class)
        }
    })
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Memory_isSubtype(class: Object, other: Object) -> i32 {
    Class::from_object(class).is_subtype(Class::from_object(other)).into()
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Memory_useReserve(allowed: i32) -> i32 {
    Thread::current().uses_reserve.swap(allowed != 0, Relaxed).into()
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Memory_collect() {
    heap::collect(Collection::Major);
}

#[unsafe(no_mangle)]
extern "C" fn Java_java_lang_Runtime_maxMemory(_: Object) -> i64 {
    heap::usage().limit as i64
}

#[unsafe(no_mangle)]
extern "C" fn Java_java_lang_Runtime_totalMemory(_: Object) -> i64 {
    heap::usage().total as i64
}

#[unsafe(no_mangle)]
extern "C" fn Java_java_lang_Runtime_freeMemory(_: Object) -> i64 {
    let usage = heap::usage();
    (usage.total - usage.used) as i64
}

#[unsafe(no_mangle)]
extern "C" fn Java_java_lang_ref_PendingReferences_exist() -> i32 {
    heap::has_pending_references().into()
}

#[unsafe(no_mangle)]
extern "C" fn Java_java_lang_ref_PendingReferences_await() {
    heap::await_pending_references();
}

#[unsafe(no_mangle)]
extern "C" fn Java_java_lang_ref_PendingReferences_take() -> Object {
    heap::take_pending_references()
}
