//! `jdk.internal.cortado.Bytes`: loops over long arrays, written so that they are vectorized.

use cortado_abi::ARRAY_DATA_OFFSET;

use crate::object::{Array, Object, Reference};

/// How many elements are tested at once.
const CHUNK: usize = 32;

/// `count` elements from `start`, of an array of any primitive type that is seen as one of `T`. Another thread's
/// writes to it may change what the caller computes, but not which memory that touches.
fn elements<'a, T>(array: Object, start: i32, count: i32) -> &'a mut [T] {
    let (start, count) = (start as u32 as usize, count as u32 as usize);
    // SAFETY: only its length is used.
    let length = unsafe { Array::<u8>::from_object(array) }.len();
    assert!(start + count <= (length << array.class().element_shift()) / size_of::<T>());
    let first = (array.address() + ARRAY_DATA_OFFSET as usize) as *mut T;
    // SAFETY: the range is inside the array, and no caller allocates or blocks.
    unsafe { std::slice::from_raw_parts_mut(first.add(start), count) }
}

/// How many of the first elements have none of the bits of `mask`.
fn clear_length<T: Copy + Into<u16>>(elements: &[T], mask: u16) -> usize {
    let is_clear = |chunk: &&[T; CHUNK]| chunk.iter().fold(0, |bits, &it| bits | it.into()) & mask == 0;
    let whole = elements.as_chunks().0.iter().take_while(is_clear).count() * CHUNK;
    whole + elements[whole..].iter().take_while(|&&it| it.into() & mask == 0).count()
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Bytes_asciiLength(bytes: Object, start: i32, count: i32) -> i32 {
    let bytes = elements::<u8>(bytes, start, count);
    if bytes.is_ascii() { count } else { clear_length(bytes, 0x80) as i32 }
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Bytes_widen(
    source: Object,
    start: i32,
    target: Object,
    target_start: i32,
    count: i32,
) {
    let (source, target) =
        (elements::<u8>(source, start, count), elements::<u16>(target, target_start, count));
    target.iter_mut().zip(source).for_each(|(wide, byte)| *wide = (*byte).into());
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Bytes_narrow(
    source: Object,
    start: i32,
    target: Object,
    target_start: i32,
    count: i32,
    most: i32,
) -> i32 {
    let (source, target) =
        (elements::<u16>(source, start, count), elements::<u8>(target, target_start, count));
    let length = clear_length(source, !most as u16);
    target.iter_mut().zip(&source[..length]).for_each(|(byte, wide)| *byte = *wide as u8);
    length as i32
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Bytes_search(
    text: Object,
    start: i32,
    end: i32,
    pattern: Object,
    count: i32,
) -> i32 {
    let found = memchr::memmem::find(elements(text, start, end - start), elements(pattern, 0, count));
    found.map_or(-1, |index| start + index as i32)
}
