//! Reads the text files that people write by hand or by a shell's `>`.

use std::path::Path;

use cortado_model::{Diagnostic, Result};

/// UTF-8, or UTF-16 with a byte-order mark, as PowerShell writes. Every line ends in `\n` or `\r\n`.
pub fn read_text(path: &Path) -> Result<String> {
    let bytes = std::fs::read(path).map_err(|error| Diagnostic::new(error).within(path.display()))?;
    let wide = |unit: fn([u8; 2]) -> u16| {
        let (pairs, rest) = bytes.as_chunks();
        let units = pairs.iter().map(|&pair| unit(pair));
        char::decode_utf16(units).collect::<Result<String, _>>().ok().filter(|_| rest.is_empty())
    };
    let text = match bytes[..] {
        [0xFF, 0xFE, ..] => wide(u16::from_le_bytes),
        [0xFE, 0xFF, ..] => wide(u16::from_be_bytes),
        _ => String::from_utf8(bytes).ok(),
    };
    let text = text.ok_or_else(|| Diagnostic::new("it is not UTF-8 text").within(path.display()))?;
    let text = text.trim_start_matches('\u{feff}');
    Ok(if text.contains('\n') { text.to_owned() } else { text.replace('\r', "\n") })
}
