//! What the compiler left in the executable: classes, methods and static roots.

use std::ops::Range;

use cortado_abi::{ClassHeader, KnownClass, KnownField, KnownMethod, REFERENCE_SHIFT, Span, class_flags};

use crate::object::{Object, array_size, string_text};

#[cfg(not(test))]
pub fn image() -> &'static cortado_abi::Image {
    unsafe extern "C" {
        safe static cortado_image: cortado_abi::Image;
    }
    &cortado_image
}

#[cfg(test)]
pub use crate::testing::image;

/// # Safety
/// The span is one of the image's, and `T` is the type of its items.
pub unsafe fn items<T>(span: Span) -> &'static [T] {
    if span.count == 0 {
        return &[];
    }
    // SAFETY: by the caller's promise.
    unsafe { std::slice::from_raw_parts(span.start as usize as *const T, span.count as usize) }
}

pub fn class(known: KnownClass) -> Class {
    Class(image().classes[known as usize])
}

pub fn field(known: KnownField) -> usize {
    image().fields[known as usize] as usize
}

pub fn method(known: KnownMethod) -> usize {
    image().methods_to_call[known as usize] as usize
}

/// The address of a class, which never moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Class(u32);

const ANY_REFERENCE: u32 = class_flags::SOFT_REFERENCE
    | class_flags::WEAK_REFERENCE
    | class_flags::FINAL_REFERENCE
    | class_flags::PHANTOM_REFERENCE;

/// Reads one field that never changes. Java code writes others meanwhile, so no `&ClassHeader` may exist.
macro_rules! header {
    ($class:expr, $field:ident) => {
        // SAFETY: a class begins with its header.
        unsafe { (*($class.0 as usize as *const ClassHeader)).$field }
    };
}

impl Class {
    /// # Safety
    /// `address` is that of a class.
    pub unsafe fn at(address: u32) -> Self {
        Self(address)
    }

    /// From a `java.lang.Class`.
    pub fn from_object(object: Object) -> Self {
        debug_assert!(object.class() == class(KnownClass::String).object().class());
        Self(object.address() as u32)
    }

    pub fn address(self) -> u32 {
        self.0
    }

    pub fn object(self) -> Object {
        // SAFETY: a class is an object.
        unsafe { Object::at(self.0 as usize) }
    }

    /// Whether it has any of these [`class_flags`].
    pub fn has(self, flags: u32) -> bool {
        let own = header!(self, flags);
        own & flags != 0
    }

    pub fn is_array(self) -> bool {
        self.has(class_flags::ARRAY)
    }

    /// Whether it extends `java.lang.ref.Reference`.
    pub fn is_reference(self) -> bool {
        self.has(ANY_REFERENCE)
    }

    /// For an array class, log2 of the size of an element.
    pub fn element_shift(self) -> u32 {
        header!(self, instance_size)
    }

    /// The size of an instance. Only an array class asks for the length.
    #[inline(always)]
    pub fn size_of(self, length: impl FnOnce() -> usize) -> usize {
        let size = header!(self, instance_size);
        if self.is_array() { array_size(length(), size) } else { size as usize }
    }

    /// For a class that is no array: where an instance has references, other than a referent.
    pub fn reference_offsets(self) -> &'static [u32] {
        let map = header!(self, reference_map) as usize as *const u32;
        // SAFETY: the map is a count and then that many offsets.
        unsafe { std::slice::from_raw_parts(map.add(1), *map as usize) }
    }

    pub fn component(self) -> Self {
        debug_assert!(self.is_array());
        Self(header!(self, component_type) << REFERENCE_SHIFT)
    }

    /// As `Class.getName`, unless the compiler left names out.
    pub fn name(self) -> String {
        let offset = Some(field(KnownField::ClassName)).filter(|&offset| offset != 0);
        // SAFETY: that is a field of every class.
        let name = offset.map(|offset| unsafe { Object::load(self.0 as usize + offset) });
        name.filter(|&name| name != Object::NULL).map_or_else(|| format!("{:#x}", self.0), string_text)
    }

    /// As `other.isAssignableFrom(self)`.
    pub fn is_subtype(mut self, mut other: Self) -> bool {
        while self != other && self.is_array() && other.is_array() {
            (self, other) = (self.component(), other.component());
        }
        if self == other
            || self.has(class_flags::PRIMITIVE)
            || other.has(class_flags::PRIMITIVE | class_flags::ARRAY)
        {
            return self == other;
        }
        if !other.has(class_flags::INTERFACE) {
            return self.extends(other);
        }
        let bit = header!(other, interface_bit);
        // SAFETY: every class has a bit for every interface.
        let byte = unsafe { *((self.0 + bit / 8) as usize as *const u8) };
        byte >> (bit % 8) & 1 != 0
    }

    /// `other` is no interface or array.
    pub fn extends(self, other: Self) -> bool {
        let subtypes: Range<u32> = header!(other, type_id)..header!(other, last_subtype_id) + 1;
        subtypes.contains(&header!(self, type_id))
    }
}
