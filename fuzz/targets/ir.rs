//! The IR's text: the parser, the checker, and printing, which must give text that can be read again.
#![no_main]

use cortado_ir::{Expect, check_with, parse};
use cortado_model::Result;

libfuzzer_sys::fuzz_target!(init: cortado_fuzz::start(), |text: &str| cortado_fuzz::bounded(|| read(text)));

fn read(text: &str) -> Result<()> {
    for body in parse(text)?.bodies {
        let printed = body.to_string();
        let strict =
            Expect { split_critical_edges: true, preheaders: true, covered_monitors: true, native: true };
        _ = check_with(&body, strict).map_err(|violations| violations.to_string());
        if check_with(&body, Expect::default()).map_err(|violations| violations.to_string()).is_ok() {
            parse(&printed).unwrap_or_else(|error| panic!("{error}\n{printed}"));
        }
    }
    Ok(())
}
