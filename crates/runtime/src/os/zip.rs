//! zlib, for `jdk.internal.cortado.Zlib`.
//!
//! Bytes are an array and an index, or null and an address. zlib works on an array where it lies, so the
//! collector waits for each call, as HotSpot's does.

use std::ffi::{CStr, c_ulong, c_void};
use std::ptr::null_mut;

use libz_sys as z;

use super::pointer;
use crate::{Array, Reference, throwing};

fn bytes(array: Array<u8>, start: i64, length: i32) -> *mut u8 {
    if array.is_null() { pointer(start) } else { array.pointer(start as usize, length as usize) }
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Zlib_crc(crc: i32, array: Array<u8>, start: i64, length: i32) -> i32 {
    // SAFETY: Java code owns the bytes.
    unsafe { z::crc32(crc as u32 as c_ulong, bytes(array, start, length), length as u32) as i32 }
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Zlib_adler(
    adler: i32,
    array: Array<u8>,
    start: i64,
    length: i32,
) -> i32 {
    // SAFETY: Java code owns the bytes.
    unsafe { z::adler32(adler as u32 as c_ulong, bytes(array, start, length), length as u32) as i32 }
}

extern "C" fn allocate(_: *mut c_void, count: u32, size: u32) -> *mut c_void {
    // SAFETY: it takes no memory.
    unsafe { libc::malloc(count as usize * size as usize) }
}

unsafe extern "C" fn free(_: *mut c_void, memory: *mut c_void) {
    // SAFETY: zlib frees only what it allocated.
    unsafe { libc::free(memory) }
}

/// Returns a stream that `initialize` accepted, given zlib's version and the stream's size, or its error.
fn open(initialize: impl FnOnce(*mut z::z_stream, *const libc::c_char, i32) -> i32) -> i64 {
    let mut stream = Box::new(z::z_stream {
        next_in: null_mut(),
        avail_in: 0,
        total_in: 0,
        next_out: null_mut(),
        avail_out: 0,
        total_out: 0,
        msg: null_mut(),
        state: null_mut(),
        zalloc: allocate,
        zfree: free,
        opaque: null_mut(),
        data_type: 0,
        adler: 0,
        reserved: 0,
    });
    // SAFETY: it returns a constant.
    match initialize(&raw mut *stream, unsafe { z::zlibVersion() }, size_of::<z::z_stream>() as i32) {
        z::Z_OK => Box::into_raw(stream) as usize as i64,
        error => error.into(),
    }
}

fn window_bits(raw: i32) -> i32 {
    if raw != 0 { -15 } else { 15 }
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Zlib_openInflater(raw: i32) -> i64 {
    // SAFETY: the stream is new.
    open(|stream, version, size| unsafe { z::inflateInit2_(stream, window_bits(raw), version, size) })
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Zlib_openDeflater(level: i32, strategy: i32, raw: i32) -> i64 {
    const MEMORY_LEVEL: i32 = 8;
    // SAFETY: the stream is new.
    open(|stream, version, size| unsafe {
        z::deflateInit2_(
            stream,
            level,
            z::Z_DEFLATED,
            window_bits(raw),
            MEMORY_LEVEL,
            strategy,
            version,
            size,
        )
    })
}

/// Runs `step` on the bytes given, and returns its status. The stream then says how many are left.
fn run(
    stream: i64,
    input: (*mut u8, i32),
    output: (*mut u8, i32),
    step: impl FnOnce(*mut z::z_stream) -> i32,
) -> i32 {
    let stream: *mut z::z_stream = pointer(stream);
    // SAFETY: the stream is open, and Java code holds its lock.
    unsafe {
        ((*stream).next_in, (*stream).avail_in) = (input.0, input.1 as u32);
        ((*stream).next_out, (*stream).avail_out) = (output.0, output.1 as u32);
    }
    step(stream)
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Zlib_inflate(
    stream: i64,
    input: Array<u8>,
    input_start: i64,
    input_length: i32,
    output: Array<u8>,
    output_start: i64,
    output_length: i32,
) -> i32 {
    let input = (bytes(input, input_start, input_length), input_length);
    let output = (bytes(output, output_start, output_length), output_length);
    // SAFETY: the stream is open, and Java code owns the bytes.
    run(stream, input, output, |stream| unsafe { z::inflate(stream, z::Z_SYNC_FLUSH) })
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Zlib_deflate(
    stream: i64,
    input: Array<u8>,
    input_start: i64,
    input_length: i32,
    output: Array<u8>,
    output_start: i64,
    output_length: i32,
    flush: i32,
    change: i32,
) -> i32 {
    let input = (bytes(input, input_start, input_length), input_length);
    let output = (bytes(output, output_start, output_length), output_length);
    // SAFETY: the stream is open, and Java code owns the bytes.
    run(stream, input, output, |stream| unsafe {
        if change & 1 != 0 {
            z::deflateParams(stream, change >> 3, change >> 1 & 3)
        } else {
            z::deflate(stream, flush)
        }
    })
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Zlib_inputLeft(stream: i64) -> i32 {
    // SAFETY: the stream is open.
    unsafe { (*pointer::<z::z_stream>(stream)).avail_in as i32 }
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Zlib_outputLeft(stream: i64) -> i32 {
    // SAFETY: the stream is open.
    unsafe { (*pointer::<z::z_stream>(stream)).avail_out as i32 }
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Zlib_checksum(stream: i64) -> i32 {
    // SAFETY: the stream is open.
    unsafe { (*pointer::<z::z_stream>(stream)).adler as i32 }
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Zlib_lastError(stream: i64) -> Array<u8> {
    // SAFETY: the stream is open, and its message is null or a constant.
    let message = unsafe {
        let text = (*pointer::<z::z_stream>(stream)).msg;
        (!text.is_null()).then(|| CStr::from_ptr(text))
    };
    throwing(|| message.map_or(Ok(Array::NULL), |message| Array::from_slice(message.to_bytes())))
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Zlib_setInflaterDictionary(
    stream: i64,
    array: Array<u8>,
    start: i64,
    length: i32,
) -> i32 {
    // SAFETY: the stream is open, and Java code owns the bytes.
    unsafe { z::inflateSetDictionary(pointer(stream), bytes(array, start, length), length as u32) }
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Zlib_setDeflaterDictionary(
    stream: i64,
    array: Array<u8>,
    start: i64,
    length: i32,
) -> i32 {
    // SAFETY: the stream is open, and Java code owns the bytes.
    unsafe { z::deflateSetDictionary(pointer(stream), bytes(array, start, length), length as u32) }
}

#[unsafe(no_mangle)]
extern "C" fn Java_java_util_zip_Inflater_reset(stream: i64) {
    // SAFETY: the stream is open.
    unsafe { z::inflateReset(pointer(stream)) };
}

#[unsafe(no_mangle)]
extern "C" fn Java_java_util_zip_Deflater_reset(stream: i64) {
    // SAFETY: the stream is open.
    unsafe { z::deflateReset(pointer(stream)) };
}

#[unsafe(no_mangle)]
extern "C" fn Java_java_util_zip_Inflater_end(stream: i64) {
    // SAFETY: `open` boxed the stream, and it is not used again.
    unsafe {
        z::inflateEnd(pointer(stream));
        drop(Box::<z::z_stream>::from_raw(pointer(stream)));
    }
}

#[unsafe(no_mangle)]
extern "C" fn Java_java_util_zip_Deflater_end(stream: i64) {
    // SAFETY: `open` boxed the stream, and it is not used again.
    unsafe {
        z::deflateEnd(pointer(stream));
        drop(Box::<z::z_stream>::from_raw(pointer(stream)));
    }
}
