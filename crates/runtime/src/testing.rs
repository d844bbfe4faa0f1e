//! An image with a few classes and no code, so that tests can use the heap and monitors.

use std::sync::{Mutex, OnceLock};

use cortado_abi::class_flags::{
    ARRAY, FINAL_REFERENCE, HOLDS_REFERENCES, PHANTOM_REFERENCE, SOFT_REFERENCE, WEAK_REFERENCE,
};
use cortado_abi::{ClassHeader, DATA_ADDRESS, Image, KnownClass, KnownField, Span};

use crate::heap;
use crate::image::Class;
use crate::object::Object;
use crate::sync;
use crate::thread::Thread;

pub const HEAP_LIMIT: usize = 16 << 20;

/// The fields of a node. A reference has them too, as `discovered`, `next` and its referent.
pub const LEFT: usize = 8;
pub const RIGHT: usize = 12;
pub const VALUE: usize = 16;

const CLASS_SIZE: u32 = 64;
const MAPS: u32 = DATA_ADDRESS + 0x800;
const NO_REFERENCES: u32 = MAPS;
const ONE_REFERENCE: u32 = MAPS + 4;
const TWO_REFERENCES: u32 = MAPS + 12;
/// A static field.
pub const STATIC_FIELD: usize = DATA_ADDRESS as usize + 0x900;
const MUTABLE_OBJECTS: u32 = DATA_ADDRESS + 0x908;
/// A static node, whose header and fields are on different cards.
const STATIC_NODE: u32 = DATA_ADDRESS + 0xc00 - 8;

#[derive(Clone, Copy)]
pub enum Kind {
    Class,
    String,
    Bytes,
    Objects,
    Node,
    Soft,
    Weak,
    Final,
    Phantom,
}

/// Flags, size and reference map, in the order of [`Kind`].
const CLASSES: [(u32, u32, u32); 9] = [
    (0, CLASS_SIZE, NO_REFERENCES),
    (0, 16, ONE_REFERENCE),
    (ARRAY, 0, 0),
    (ARRAY | HOLDS_REFERENCES, 2, 0),
    (0, 24, TWO_REFERENCES),
    (SOFT_REFERENCE, 24, TWO_REFERENCES),
    (WEAK_REFERENCE, 24, TWO_REFERENCES),
    (FINAL_REFERENCE, 24, TWO_REFERENCES),
    (PHANTOM_REFERENCE, 24, TWO_REFERENCES),
];

pub fn class(kind: Kind) -> Class {
    // SAFETY: `build` puts it there.
    unsafe { Class::at(DATA_ADDRESS + kind as u32 * CLASS_SIZE) }
}

pub fn static_node() -> Object {
    // SAFETY: `build` puts it there.
    unsafe { Object::at(STATIC_NODE as usize) }
}

fn build() -> Image {
    let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_FIXED_NOREPLACE;
    let start = DATA_ADDRESS as usize as *mut libc::c_void;
    // SAFETY: the mapping is new, all that is written lies in it, and zero is a valid image.
    let mut image: Image = unsafe {
        assert_eq!(libc::mmap(start, 4096, libc::PROT_READ | libc::PROT_WRITE, flags, -1, 0), start);
        for (index, (flags, size, map)) in CLASSES.into_iter().enumerate() {
            let header = &mut *start.byte_add(index * CLASS_SIZE as usize).cast::<ClassHeader>();
            (header.flags, header.instance_size, header.reference_map) = (flags, size, map);
            header.object_header[0] = class(Kind::Class).address();
        }
        *(MAPS as usize as *mut [u32; 6]) = [0, 1, LEFT as u32, 2, LEFT as u32, RIGHT as u32];
        *(MUTABLE_OBJECTS as usize as *mut u32) = STATIC_NODE;
        *(STATIC_NODE as usize as *mut u32) = class(Kind::Node).address();
        std::mem::zeroed()
    };
    image.static_references = Span { start: STATIC_FIELD as u32, count: 1 };
    image.mutable_objects = Span { start: MUTABLE_OBJECTS, count: 1 };
    image.classes[KnownClass::String as usize] = class(Kind::String).address();
    image.classes[KnownClass::ByteArray as usize] = class(Kind::Bytes).address();
    image.classes[KnownClass::ObjectArray as usize] = class(Kind::Objects).address();
    for (field, offset) in [
        (KnownField::StringValue, LEFT),
        (KnownField::StringCoder, RIGHT),
        (KnownField::Discovered, LEFT),
        (KnownField::NextReference, RIGHT),
        (KnownField::Referent, VALUE),
    ] {
        image.fields[field as usize] = offset as u32;
    }
    heap::reserve(Some(HEAP_LIMIT), 0).expect("a test's executable is mapped high");
    image
}

pub fn image() -> &'static Image {
    static IMAGE: OnceLock<Image> = OnceLock::new();
    IMAGE.get_or_init(build)
}

pub fn get(object: Object, offset: usize) -> Object {
    // SAFETY: tests pass the offsets of references.
    unsafe { Object::load(object.address() + offset) }
}

pub fn set(object: Object, offset: usize, value: Object) {
    // SAFETY: tests pass the offsets of references.
    unsafe { value.store(object.address() + offset) }
}

/// Runs `body` as a thread of the runtime.
pub fn attached<T>(body: impl FnOnce() -> T) -> T {
    struct Attachment;
    impl Drop for Attachment {
        fn drop(&mut self) {
            Thread::detach();
        }
    }
    image();
    Thread::attach();
    let _attachment = Attachment;
    body()
}

/// Runs a test with the heap to itself, and leaves no root behind.
pub fn with_heap(test: impl FnOnce()) {
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = sync::lock(&TURN);
    attached(|| {
        test();
        heap::take_pending_references();
        set(Object::NULL, STATIC_FIELD, Object::NULL);
        [LEFT, RIGHT].into_iter().for_each(|field| set(static_node(), field, Object::NULL));
        heap::collect(heap::Collection::LastResort);
    });
}
