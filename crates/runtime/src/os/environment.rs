//! The environment, and the facts about the machine and the user that become system properties.

use std::ffi::CStr;

use super::accounts::{accounts, read_table};
use super::locale::Locale;
use super::until_nul;
use crate::{Array, Object, throwing};

/// Names and values, in order.
fn variables() -> impl Iterator<Item = (&'static [u8], &'static [u8])> {
    unsafe extern "C" {
        static environ: *const *const libc::c_char;
    }
    // SAFETY: it is a list of C strings that ends in null, and nothing in an executable changes it.
    let entries = (0..).map_while(|index| unsafe {
        let entry = *environ.add(index);
        (!entry.is_null()).then(|| CStr::from_ptr(entry).to_bytes())
    });
    entries.filter_map(|entry| {
        let equals = entry.iter().position(|&byte| byte == b'=')?;
        Some((&entry[..equals], &entry[equals + 1..]))
    })
}

fn variable(name: &[u8]) -> Option<&'static [u8]> {
    variables().find(|pair| pair.0 == name).map(|pair| pair.1)
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Posix_environment() -> Array<Object> {
    throwing(|| Array::of_byte_arrays(&variables().flat_map(<[_; 2]>::from).collect::<Vec<_>>()))
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Posix_variable(name: Array<u8>) -> Array<u8> {
    throwing(|| variable(&name.to_vec()).map_or(Ok(Array::NULL), Array::from_slice))
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Posix_describeError(number: i32) -> Array<u8> {
    let mut buffer = [0u8; 128];
    // SAFETY: the buffer has that size.
    unsafe { libc::strerror_r(number, buffer.as_mut_ptr().cast(), buffer.len()) };
    throwing(|| Array::from_slice(until_nul(&buffer)))
}

/// In the order of the constants in `Platform`.
#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Platform_facts() -> Array<Object> {
    // SAFETY: the structure is arrays of characters, which the call fills.
    let (system, user) = unsafe {
        let mut system: libc::utsname = std::mem::zeroed();
        libc::uname(&raw mut system);
        (system, libc::getuid())
    };
    let release = system.release.map(|character| character.to_ne_bytes()[0]);
    let word_size = if cfg!(target_pointer_width = "64") { "64" } else { "32" };
    let [format, display] = Locale::chosen(|name| str::from_utf8(variable(name.as_bytes())?).ok());

    throwing(|| {
        // A user who is known only to another name service still has these variables.
        let table = read_table(false);
        let [name, home] = match accounts(&table).find(|account| account.id == user) {
            Some(account) => [account.name, account.home],
            None => [b"USER", b"HOME"].map(|name| variable(name).unwrap_or(b"?")),
        };
        let mut facts = vec![name, home, until_nul(&release)];
        facts.extend([crate::arch::NAME, word_size, format.encoding()].map(str::as_bytes));
        for locale in [display, format] {
            facts.extend([locale.language(), locale.script(), locale.country()].map(str::as_bytes));
        }
        Array::of_byte_arrays(&facts)
    })
}
