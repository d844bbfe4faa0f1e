//! A mapping file and, after a zero byte, a stack trace to retrace with it.
#![no_main]

use cortado_mapping::{Mapping, RetraceOptions, partitions, retrace, verify_hash};
use cortado_model::Result;

libfuzzer_sys::fuzz_target!(init: cortado_fuzz::start(), |bytes: &[u8]| cortado_fuzz::bounded(|| read(bytes)));

fn read(bytes: &[u8]) -> Result<()> {
    let input = String::from_utf8_lossy(bytes);
    let mut parts = input.splitn(3, '\0');
    let (text, trace) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
    _ = verify_hash(text);
    let mapping = Mapping::parse(text)?;
    partitions(text)?;
    let options = RetraceOptions {
        regex: parts.next().map(str::to_owned),
        is_verbose: bytes.len() & 1 != 0,
        all_class_names: bytes.len() & 2 != 0,
    };
    retrace(&mapping, trace, &options).map(drop)
}
