//! Java objects as Rust values. Each is an address, good until its thread next allocates or blocks.

use std::marker::PhantomData;
use std::sync::atomic::{AtomicU32, Ordering::Release, fence};

use cortado_abi::{
    ARRAY_DATA_OFFSET, ARRAY_LENGTH_OFFSET, KnownClass, KnownField, OBJECT_ALIGNMENT, REFERENCE_SHIFT,
};

use crate::error::{Error, ErrorKind};
use crate::handle::Handle;
use crate::heap;
use crate::image::{self, Class};

/// Any reference, or null.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Object(usize);

/// An array, or null. A `byte[]` is an `Array<u8>`, a `char[]` an `Array<u16>`, and any array of references
/// an `Array<Object>`. An access through null or out of bounds is a panic, so check first.
#[repr(transparent)]
pub struct Array<T>(Object, PhantomData<T>);

pub trait Reference: Copy {
    fn object(self) -> Object;

    /// # Safety
    /// The object is null or of this type.
    unsafe fn from_object(object: Object) -> Self;

    fn is_null(self) -> bool {
        self.object() == Object::NULL
    }

    /// A `NullPointerException` for null.
    fn non_null(self) -> Result<Self, Error> {
        if self.is_null() { Err(ErrorKind::NullPointer.into()) } else { Ok(self) }
    }
}

/// What the runtime can make arrays of.
pub trait Element {
    const ARRAY_CLASS: KnownClass;
}

/// What an array holds just as Rust would.
pub trait Primitive: Copy + Default {}

impl Element for u8 {
    const ARRAY_CLASS: KnownClass = KnownClass::ByteArray;
}
impl Element for i32 {
    const ARRAY_CLASS: KnownClass = KnownClass::IntArray;
}
impl Element for i64 {
    const ARRAY_CLASS: KnownClass = KnownClass::LongArray;
}
impl Element for Object {
    const ARRAY_CLASS: KnownClass = KnownClass::ObjectArray;
}
impl Primitive for u8 {}
impl Primitive for u16 {}
impl Primitive for i32 {}
impl Primitive for i64 {}
impl Primitive for f64 {}

impl Reference for Object {
    fn object(self) -> Object {
        self
    }

    unsafe fn from_object(object: Object) -> Self {
        object
    }
}

impl Object {
    pub const NULL: Self = Self(0);

    /// # Safety
    /// `address` is 0 or that of an object.
    pub(crate) unsafe fn at(address: usize) -> Self {
        Self(address)
    }

    pub(crate) fn address(self) -> usize {
        self.0
    }

    pub(crate) fn class(self) -> Class {
        assert!(!self.is_null());
        // SAFETY: an object begins with the address of its class.
        unsafe { Class::at(*(self.0 as *const u32)) }
    }

    /// The second word of the header, for its lock and its hash.
    pub(crate) fn lock_word(self) -> &'static AtomicU32 {
        debug_assert!(!self.is_null());
        // SAFETY: every object has one, which only the collector changes other than atomically.
        unsafe { AtomicU32::from_ptr((self.0 + 4) as *mut u32) }
    }

    /// In bytes.
    pub(crate) fn size(self) -> usize {
        let class = self.class();
        // SAFETY: the class says that it is an array.
        class.size_of(|| unsafe { Array::<u8>::from_object(self) }.len())
    }

    /// # Safety
    /// `address` is that of a field or element that holds a reference.
    pub(crate) unsafe fn load(address: usize) -> Self {
        // SAFETY: by the caller's promise.
        Self((unsafe { *(address as *const u32) } as usize) << REFERENCE_SHIFT)
    }

    /// # Safety
    /// `address` is that of a field or element that may hold this reference.
    pub(crate) unsafe fn store(self, address: usize) {
        // SAFETY: by the caller's promise.
        unsafe { *(address as *mut u32) = (self.0 >> REFERENCE_SHIFT) as u32 };
        heap::dirty_card(address);
    }
}

/// The size of an array whose elements have `1 << shift` bytes.
pub(crate) fn array_size(length: usize, shift: u32) -> usize {
    (ARRAY_DATA_OFFSET as usize + (length << shift)).next_multiple_of(OBJECT_ALIGNMENT as usize)
}

impl<T> Clone for Array<T> {
    fn clone(&self) -> Self {
        *self
    }
}
impl<T> Copy for Array<T> {}

impl<T> Reference for Array<T> {
    fn object(self) -> Object {
        self.0
    }

    unsafe fn from_object(object: Object) -> Self {
        Self(object, PhantomData)
    }
}

impl<T> Array<T> {
    pub const NULL: Self = Self(Object::NULL, PhantomData);

    pub fn len(self) -> usize {
        assert!(!self.is_null());
        // SAFETY: it is an array.
        unsafe { *((self.0.0 + ARRAY_LENGTH_OFFSET as usize) as *const u32) as usize }
    }

    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// The address of `count` elements of `size` bytes from `index`.
    fn elements(self, index: usize, count: usize, size: usize) -> usize {
        assert!(index <= self.len() && count <= self.len() - index);
        self.0.0 + ARRAY_DATA_OFFSET as usize + index * size
    }
}

impl<T: Element> Array<T> {
    /// Of zeros or nulls. This may collect.
    pub fn new(length: usize) -> Result<Self, Error> {
        heap::allocate(image::class(T::ARRAY_CLASS), length).map(|object| Self(object, PhantomData))
    }
}

impl<T: Element + Primitive> Array<T> {
    /// This may collect.
    pub fn from_slice(elements: &[T]) -> Result<Self, Error> {
        Self::new(elements.len()).inspect(|array| array.write(0, elements))
    }
}

impl<T: Primitive> Array<T> {
    /// A pointer to `count` elements from `index`, for code that neither allocates nor blocks.
    pub fn pointer(self, index: usize, count: usize) -> *mut T {
        self.elements(index, count, size_of::<T>()) as *mut T
    }

    pub fn get(self, index: usize) -> T {
        // SAFETY: `pointer` checks the bounds.
        unsafe { *self.pointer(index, 1) }
    }

    pub fn set(self, index: usize, value: T) {
        self.write(index, &[value]);
    }

    /// Fills `buffer` with the elements from `index`.
    pub fn read(self, index: usize, buffer: &mut [T]) {
        // SAFETY: `pointer` checks the bounds.
        unsafe { self.pointer(index, buffer.len()).copy_to(buffer.as_mut_ptr(), buffer.len()) }
    }

    pub fn write(self, index: usize, elements: &[T]) {
        // SAFETY: `pointer` checks the bounds.
        unsafe { self.pointer(index, elements.len()).copy_from(elements.as_ptr(), elements.len()) }
    }

    pub fn to_vec(self) -> Vec<T> {
        let mut elements = vec![T::default(); self.len()];
        self.read(0, &mut elements);
        elements
    }
}

impl Array<Object> {
    pub fn get(self, index: usize) -> Object {
        // SAFETY: `elements` checks the bounds.
        unsafe { Object::load(self.elements(index, 1, 4)) }
    }

    /// The array's class must allow the value, as an `Object[]` does.
    pub fn set(self, index: usize, value: impl Reference) {
        // SAFETY: `elements` checks the bounds.
        unsafe { value.object().store(self.elements(index, 1, 4)) }
    }

    /// An `Object[]` of `byte[]`. This may collect.
    pub fn of_byte_arrays(items: &[impl AsRef<[u8]>]) -> Result<Self, Error> {
        let array = Handle::new(Self::new(items.len())?);
        for (index, item) in items.iter().enumerate() {
            let bytes = Array::from_slice(item.as_ref())?;
            array.get().set(index, bytes);
        }
        Ok(array.get())
    }
}

const UTF16: u8 = 1;

/// This may collect.
pub fn new_string(text: &str) -> Result<Object, Error> {
    let (bytes, coder) = match text.chars().map(u8::try_from).collect::<Result<Vec<_>, _>>() {
        Ok(latin1) => (latin1, 0),
        Err(_) => (text.encode_utf16().flat_map(u16::to_ne_bytes).collect(), UTF16),
    };
    let value = Handle::new(Array::from_slice(&bytes)?);
    let string = heap::allocate(image::class(KnownClass::String), 0)?;
    // SAFETY: these are the fields of a new string.
    unsafe {
        value.get().object().store(string.0 + image::field(KnownField::StringValue));
        *((string.0 + image::field(KnownField::StringCoder)) as *mut u8) = coder;
    }
    // They are final (JLS 17.5).
    fence(Release);
    Ok(string)
}

/// The text of a `String` that is not null, with U+FFFD for a lone surrogate.
pub fn string_text(string: Object) -> String {
    assert!(string.class() == image::class(KnownClass::String));
    // SAFETY: these are the fields of a string.
    let (bytes, coder) = unsafe {
        let value = Object::load(string.0 + image::field(KnownField::StringValue));
        let coder = *((string.0 + image::field(KnownField::StringCoder)) as *const u8);
        (Array::<u8>::from_object(value).to_vec(), coder)
    };
    if coder != UTF16 {
        return bytes.into_iter().map(char::from).collect();
    }
    let units = bytes.as_chunks().0.iter().map(|&pair| u16::from_ne_bytes(pair));
    char::decode_utf16(units).map(|unit| unit.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}
