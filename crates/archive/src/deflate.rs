//! Deflate and zlib streams, with one compressor and one decompressor for each thread.

use std::cell::RefCell;

use cortado_model::{Result, bail};
use libdeflater::{CompressionLvl, Compressor, DecompressionError, Decompressor};

/// The fastest level that gives jars about as small as `jar`'s. `docs/archives.md` has the figures.
const LEVEL: i32 = 5;
/// A DEX file is a single stream of megabytes, which threads cannot share and which all else waits for.
const DEX_LEVEL: i32 = 1;

/// A match of 258 bytes takes at least two bits (RFC 1951, section 3.2.5).
pub(crate) const MAX_RATIO: u64 = 1032;

thread_local! {
    static COMPRESSOR: RefCell<Compressor> = compressor(LEVEL);
    static DEX_COMPRESSOR: RefCell<Compressor> = compressor(DEX_LEVEL);
    static DECOMPRESSOR: RefCell<Decompressor> = RefCell::new(Decompressor::new());
}

fn compressor(level: i32) -> RefCell<Compressor> {
    RefCell::new(Compressor::new(CompressionLvl::new(level).expect("the level is within 0 to 12")))
}

pub(crate) fn is_dex(data: &[u8]) -> bool {
    data.starts_with(b"dex\n")
}

/// A raw stream (RFC 1951).
pub fn deflate(data: &[u8]) -> Vec<u8> {
    let compressor = if is_dex(data) { &DEX_COMPRESSOR } else { &COMPRESSOR };
    compressor.with_borrow_mut(|compressor| {
        let mut stream = vec![0; compressor.deflate_compress_bound(data.len())];
        let length = compressor.deflate_compress(data, &mut stream).expect("the buffer has the bound's size");
        stream.truncate(length);
        stream
    })
}

pub(crate) fn inflate(stream: &[u8], size: u64) -> Result<Vec<u8>> {
    expand(stream, size, Decompressor::deflate_decompress)
}

pub(crate) fn inflate_zlib(stream: &[u8], size: u64) -> Result<Vec<u8>> {
    expand(stream, size, Decompressor::zlib_decompress)
}

fn expand(
    stream: &[u8],
    size: u64,
    decompress: impl Fn(&mut Decompressor, &[u8], &mut [u8]) -> Result<usize, DecompressionError>,
) -> Result<Vec<u8>> {
    // The declared size may be false, so the buffer grows only once the stream has filled it.
    let mut room = size.min((stream.len() as u64 * 16).max(1 << 20));
    loop {
        let mut data = Vec::new();
        match usize::try_from(room) {
            Ok(room) if data.try_reserve_exact(room).is_ok() => data.resize(room, 0),
            _ => bail!("its {size} bytes do not fit in memory"),
        }
        match DECOMPRESSOR.with_borrow_mut(|decompressor| decompress(decompressor, stream, &mut data)) {
            Ok(length) if length as u64 == size => return Ok(data),
            Ok(length) => bail!("corrupt: it inflates to {length} bytes, not the declared {size}"),
            Err(DecompressionError::BadData) => bail!("corrupt: the compressed data is invalid or cut short"),
            Err(DecompressionError::InsufficientSpace) if room < size => room = size.min(room * 4),
            Err(DecompressionError::InsufficientSpace) => {
                bail!("corrupt: it inflates to more than the declared {size} bytes")
            }
        }
    }
}
