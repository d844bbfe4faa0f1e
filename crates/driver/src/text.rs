//! Reads the text files that people write by hand or by a shell's `>`.

use std::path::Path;

use cortado_model::{Diagnostic, Result};

/// The file as [`decode_text`] gives it, or an error if that is not exact.
pub fn read_text(path: &Path) -> Result<String> {
    let bytes = std::fs::read(path).map_err(|error| Diagnostic::new(error).within(path.display()))?;
    decode_text(bytes).map_err(|_| Diagnostic::new("it is not UTF-8 text").within(path.display()))
}

/// UTF-8, or UTF-16 with a byte-order mark, as PowerShell writes. Every line ends in `\n` or `\r\n`.
/// The error is the same text, with U+FFFD for what is malformed.
pub fn decode_text(bytes: Vec<u8>) -> Result<String, String> {
    let wide = |unit: fn([u8; 2]) -> u16| {
        let (pairs, rest) = bytes.as_chunks();
        let units = Vec::from_iter(pairs.iter().map(|&pair| unit(pair)));
        let exact = String::from_utf16(&units).ok().filter(|_| rest.is_empty());
        exact.ok_or_else(|| String::from_utf16_lossy(&units))
    };
    let tidy = |mut text: String| {
        text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
        if text.contains('\n') { text } else { text.replace('\r', "\n") }
    };
    let text = match bytes[..] {
        [0xFF, 0xFE, ..] => wide(u16::from_le_bytes),
        [0xFE, 0xFF, ..] => wide(u16::from_be_bytes),
        _ => String::from_utf8(bytes).map_err(|error| String::from_utf8_lossy(error.as_bytes()).into_owned()),
    };
    text.map(tidy).map_err(tidy)
}
