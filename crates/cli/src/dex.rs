//! `cortado dex`.

use cortado_driver::Api;

/// A minor version, as in `36.1`, adds nothing that we rely on.
pub fn parse_level(text: &str) -> Option<Api> {
    let (major, minor) = text.trim().split_once('.').unwrap_or((text.trim(), "0"));
    minor.parse::<u32>().ok().and(major.parse().ok()).filter(|&level| level > 0).map(Api)
}
