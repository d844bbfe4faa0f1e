//! Start-up: the options that come before the program's arguments, and the first thread.

use std::sync::OnceLock;

use cortado_abi::KnownMethod;

use crate::object::Object;
use crate::thread::{Thread, stack};
use crate::{arch, heap, image, signals};

#[derive(Debug, Default, PartialEq)]
pub struct Options<'a> {
    max_heap: Option<usize>,
    stack_size: Option<usize>,
    /// Each is what followed `-D`.
    pub properties: Vec<&'a [u8]>,
    pub arguments: Vec<&'a [u8]>,
}

static OPTIONS: OnceLock<Options> = OnceLock::new();

pub fn options() -> &'static Options<'static> {
    OPTIONS.get_or_init(Options::default)
}

/// A number of bytes, or of KiB, MiB or GiB.
fn parse_size(text: &[u8]) -> Option<usize> {
    let (digits, shift) = match text.split_last()? {
        (b'k' | b'K', digits) => (digits, 10),
        (b'm' | b'M', digits) => (digits, 20),
        (b'g' | b'G', digits) => (digits, 30),
        _ => (text, 0),
    };
    let digits = str::from_utf8(digits).ok().filter(|digits| !digits.starts_with('+'))?;
    digits.parse::<usize>().ok()?.checked_mul(1 << shift)
}

fn size_option(word: &[u8], what: &str, smallest: usize, largest: usize) -> Result<usize, String> {
    parse_size(&word["-Xmx".len()..]).filter(|size| (smallest..=largest).contains(size)).ok_or_else(|| {
        let (word, smallest) = (String::from_utf8_lossy(word), smallest >> 10);
        let (largest, unit) =
            if largest.is_multiple_of(1 << 30) { (largest >> 30, 'g') } else { (largest >> 20, 'm') };
        format!(
            "invalid {what}: {word} (expected a size from {smallest}k to {largest}{unit}, with k, m or g)"
        )
    })
}

fn parse<'a>(words: impl Iterator<Item = &'a [u8]>) -> Result<Options<'a>, String> {
    let (mut options, mut words) = (Options::default(), words.peekable());
    while let Some(&word) = words.peek() {
        if word.starts_with(b"-Xmx") {
            options.max_heap = Some(size_option(word, "maximum heap size", heap::SMALLEST, heap::LARGEST)?);
        } else if word.starts_with(b"-Xss") {
            options.stack_size = Some(size_option(word, "thread stack size", 1 << 10, stack::LARGEST)?);
        } else if let Some(property) = word.strip_prefix(b"-D").filter(|property| !property.is_empty()) {
            if property.starts_with(b"=") {
                return Err(format!(
                    "invalid property: {} (expected -Dname=value)",
                    String::from_utf8_lossy(word)
                ));
            }
            options.properties.push(property);
        } else {
            break;
        }
        words.next();
    }
    options.arguments = words.collect();
    Ok(options)
}

fn stress_interval() -> Result<usize, String> {
    let Some(value) = std::env::var_os("CORTADO_GC_STRESS").filter(|value| !value.is_empty()) else {
        return Ok(0);
    };
    let interval = value.to_str().and_then(|value| value.parse().ok());
    interval.ok_or_else(|| format!("invalid CORTADO_GC_STRESS: {} (expected a number)", value.display()))
}

/// `Support.main` ends the process, so this returns only if the program cannot start.
#[cfg_attr(test, expect(dead_code, reason = "tests have a main of their own"))]
fn run(words: impl Iterator<Item = &'static [u8]>) -> Result<(), String> {
    #[cfg(target_arch = "x86_64")]
    arch::check_processor()?;
    let parsed = parse(words)?;
    let options = OPTIONS.get_or_init(|| parsed);
    heap::reserve(options.max_heap, stress_interval()?)?;
    signals::install();
    crate::os::raise_descriptor_limit();
    crate::profile::start()?;
    options.stack_size.into_iter().for_each(stack::set_default_size);
    let size = stack::usable_size(0);
    let top = stack::map(size).ok_or("cannot reserve the main thread's stack: try a smaller -Xss")?;
    let thread = Thread::attach();
    thread.set_stack(top, size);
    // SAFETY: the method takes nothing, and catches everything.
    unsafe { arch::call_java(Object::NULL, image::method(KnownMethod::Main), thread, top) };
    Ok(())
}

#[cfg(not(test))]
#[unsafe(no_mangle)]
unsafe extern "C" fn main(count: std::ffi::c_int, words: *const *const std::ffi::c_char) -> std::ffi::c_int {
    // SAFETY: C passes that many strings, which last as long as the process.
    let word = |index| unsafe { std::ffi::CStr::from_ptr(*words.add(index)) }.to_bytes();
    if let Err(message) = run((1..count as usize).map(word)) {
        eprintln!("error: {message}");
    }
    1
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parsed(line: &str) -> Result<Options<'_>, String> {
        parse(line.split(' ').map(str::as_bytes))
    }

    #[test]
    fn options_end_at_the_first_other_word() {
        let expected = Options {
            max_heap: Some(64 << 20),
            stack_size: Some(512 << 10),
            properties: vec![b"a=b=c", b"flag"],
            arguments: vec![b"-D", b"-Xmx1g"],
        };
        assert_eq!(parsed("-Xmx1G -Da=b=c -Xss512k -Xmx64m -Dflag -D -Xmx1g"), Ok(expected));
    }

    #[test]
    fn a_bad_value_is_named() {
        for word in ["-Xmx", "-Xmxm", "-Xmx12q", "-Xmx-1g", "-Xmx+1g", "-Xmx1k", "-Xmx99g", "-Xss2g", "-D=1"]
        {
            assert!(parsed(word).is_err_and(|message| message.contains(word)), "{word}");
        }
        assert_eq!(parse_size(b"18446744073709551615g"), None);
    }
}
