//! The `cortado` command as users meet it: arguments, statuses, messages and archives.

mod archives;
mod bad_input;
mod builds;
mod compatibility;
mod debugging;
mod dex;
mod dex_input;
mod fixtures;
mod help;
mod inspection;
mod limits;
mod native;
mod native_library;
mod options;
mod profiles;
mod reports;
mod rules;
mod safe_outputs;
mod shrink;
#[path = "../toolchain/mod.rs"]
mod toolchain;
mod verifier;
