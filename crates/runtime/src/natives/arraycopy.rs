//! `System.arraycopy`, with HotSpot's messages.

use cortado_abi::{ARRAY_DATA_OFFSET, class_flags};

use crate::error::{Error, ErrorKind, throwing};
use crate::heap;
use crate::image::Class;
use crate::object::{Array, Object, Reference};

/// An array, and where in it to start.
#[derive(Clone, Copy)]
struct Place {
    array: Object,
    start: i32,
}

impl Place {
    /// Its class is an array class.
    fn elements(self) -> Array<Object> {
        // SAFETY: only the length is used, unless the elements are references.
        unsafe { Array::from_object(self.array) }
    }

    fn has_room(self, length: i32) -> bool {
        (self.start | length) >= 0 && self.start as usize + length as usize <= self.elements().len()
    }
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Memory_arraycopy(
    source: Object,
    source_start: i32,
    target: Object,
    target_start: i32,
    length: i32,
) {
    let (from, to) =
        (Place { array: source, start: source_start }, Place { array: target, start: target_start });
    let alike = !source.is_null() && !target.is_null() && source.class() == target.class();
    if alike && source.class().is_array() && from.has_room(length) && to.has_room(length) {
        move_elements(from, to, length);
    } else {
        copy_unlike(from, to, length);
    }
}

/// Both places have room, and the target may hold the source's elements.
#[inline(always)]
fn move_elements(from: Place, to: Place, length: i32) {
    let class = to.array.class();
    let shift = class.element_shift();
    let address =
        |place: Place| place.array.address() + ARRAY_DATA_OFFSET as usize + ((place.start as usize) << shift);
    let (target, bytes) = (address(to), (length as usize) << shift);
    if class.has(class_flags::HOLDS_REFERENCES) && bytes != 0 {
        heap::dirty_cards(target..target + bytes);
    }
    // Racing readers must see whole elements. x86-64's C library moves them so. AArch64's uses wide unaligned
    // accesses, which promise too little to trust with references, and 32-bit ARM's may move single bytes.
    let (source, is_arm32) = (address(from), cfg!(target_arch = "arm"));
    let holds_references = cfg!(target_arch = "aarch64") && class.has(class_flags::HOLDS_REFERENCES);
    // SAFETY: both ranges are in bounds, and aligned as their elements.
    unsafe {
        if holds_references || is_arm32 && shift >= 2 {
            move_whole::<u32>(source, target, bytes);
        } else if is_arm32 && shift == 1 {
            move_whole::<u16>(source, target, bytes);
        } else if cfg!(target_arch = "x86_64") && bytes <= 32 {
            match bytes {
                16.. => move_ends::<u128>(source, target, bytes),
                8.. => move_ends::<u64>(source, target, bytes),
                4.. => move_ends::<u32>(source, target, bytes),
                2.. => move_ends::<u16>(source, target, bytes),
                1 => move_ends::<u8>(source, target, bytes),
                0 => {}
            }
        } else {
            (target as *mut u8).copy_from(source as *const u8, bytes);
        }
    }
}

/// As `memmove`, without its call, for one to two `T`s' worth of bytes.
///
/// # Safety
/// Both ranges are valid.
#[inline(always)]
unsafe fn move_ends<T>(source: usize, target: usize, bytes: usize) {
    let offsets = [0, bytes - size_of::<T>()];
    // SAFETY: by the caller's promise.
    unsafe {
        let ends = offsets.map(|offset| ((source + offset) as *const T).read_unaligned());
        offsets
            .into_iter()
            .zip(ends)
            .for_each(|(offset, end)| ((target + offset) as *mut T).write_unaligned(end));
    }
}

/// As `memmove`, with one access for each `T`.
///
/// # Safety
/// Both ranges are valid and aligned.
unsafe fn move_whole<T>(source: usize, target: usize, bytes: usize) {
    let indices = 0..bytes / size_of::<T>();
    // SAFETY: by the caller's promise.
    let copy = |index| unsafe {
        (target as *mut T).add(index).write_volatile((source as *const T).add(index).read_volatile());
    };
    if target <= source { indices.for_each(copy) } else { indices.rev().for_each(copy) }
}

#[inline(never)]
fn copy_unlike(from: Place, to: Place, length: i32) {
    throwing(|| copy_checked(from, to, length));
}

fn store_error(message: std::fmt::Arguments) -> Error {
    Error::new(ErrorKind::ArrayStore, format!("arraycopy: {message}"))
}

fn element_name(array: Class) -> String {
    if array.has(class_flags::HOLDS_REFERENCES) { "object array".into() } else { array.component().name() }
}

fn copy_checked(from: Place, to: Place, length: i32) -> Result<(), Error> {
    let (source, target) = (from.array.non_null()?.class(), to.array.non_null()?.class());
    for (class, role) in [(source, "source"), (target, "destination")] {
        if !class.is_array() {
            return Err(store_error(format_args!("{role} type {} is not an array", class.name())));
        }
    }
    let mismatch = |from, to| store_error(format_args!("type mismatch: can not copy {from}[] into {to}[]"));
    if source != target && ![source, target].iter().all(|class| class.has(class_flags::HOLDS_REFERENCES)) {
        return Err(mismatch(element_name(source), element_name(target)));
    }
    if !from.has_room(length) || !to.has_room(length) {
        return Err(bounds_error(from, to, length));
    }
    if source.is_subtype(target) {
        move_elements(from, to, length);
        return Ok(());
    }
    let (given, wanted) = (source.component(), target.component());
    for index in 0..length as usize {
        let element = from.elements().get(from.start as usize + index);
        if element.is_null() || element.class().is_subtype(wanted) {
            to.elements().set(to.start as usize + index, element);
        } else if wanted.is_subtype(given) {
            let (given, wanted) = (given.name(), wanted.name());
            return Err(store_error(format_args!(
                "element type mismatch: can not cast one of the elements of {given}[] to the type of the \
                 destination array, {wanted}"
            )));
        } else {
            return Err(mismatch(given.name(), wanted.name()));
        }
    }
    Ok(())
}

#[cold]
fn bounds_error(from: Place, to: Place, length: i32) -> Error {
    let outside = |what: &str, place: Place, offset: i32| {
        let (index, name) = (i64::from(place.start) + i64::from(offset), element_name(place.array.class()));
        format!("arraycopy: {what} index {index} out of bounds for {name}[{}]", place.elements().len())
    };
    let message = if from.start < 0 {
        outside("source", from, 0)
    } else if to.start < 0 {
        outside("destination", to, 0)
    } else if length < 0 {
        format!("arraycopy: length {length} is negative")
    } else if !from.has_room(length) {
        outside("last source", from, length)
    } else {
        outside("last destination", to, length)
    };
    Error::new(ErrorKind::ArrayIndexOutOfBounds, message)
}
