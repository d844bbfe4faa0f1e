//! Tests of the container, judged by smali, dexdump and ART's verifier where they can be.

mod bad_input;
mod fixture;
mod jumbo;
mod limits;
mod round_trip;
mod sharing;
