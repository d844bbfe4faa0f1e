//! Reads and edits `META-INF/MANIFEST.MF`. Edits add or remove whole attributes, so all other bytes stay,
//! with their line breaks and their wrapping.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::{Component, Path, PathBuf};

const MULTI_RELEASE: &str = "Multi-Release";
/// In bytes (JAR File Specification, "Notes on Manifest and Signature Files").
const LINE_LIMIT: usize = 72;

/// The text of a manifest, and the attributes of its main section.
pub struct Manifest(Vec<u8>);

impl Manifest {
    pub fn new(text: &[u8]) -> Self {
        Self(text.to_vec())
    }

    pub fn is_named(entry: &[u8]) -> bool {
        is_manifest(entry)
    }

    pub fn get(&self, name: &str) -> Option<String> {
        main_attribute(&self.0, name).map(|value| String::from_utf8_lossy(&value).into_owned())
    }

    pub fn set(&mut self, name: &str, value: &str) {
        self.0 = with_main_attribute(&self.0, name, value);
    }

    /// The names of the main section's attributes.
    pub fn names(&self) -> Vec<String> {
        let main_section = items(&self.0).take_while(|item| is_complete_attribute(item));
        main_section.map(|item| String::from_utf8_lossy(name(item)).into_owned()).collect()
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.0
    }
}

/// Java finds the manifest in any letter case.
pub(crate) fn is_manifest(name: &[u8]) -> bool {
    name.eq_ignore_ascii_case(b"META-INF/MANIFEST.MF")
}

pub(crate) fn is_multi_release(manifest: &[u8]) -> bool {
    main_attribute(manifest, MULTI_RELEASE).is_some_and(|value| value.eq_ignore_ascii_case(b"true"))
}

pub(crate) fn with_multi_release(manifest: &[u8]) -> Vec<u8> {
    with_main_attribute(manifest, MULTI_RELEASE, "true")
}

/// The attribute ends the main section, and is the only one of its name there.
fn with_main_attribute(manifest: &[u8], name: &str, value: &str) -> Vec<u8> {
    let mut items: Vec<&[u8]> = items(manifest).collect();
    let rest = items.split_off(items.iter().take_while(|item| is_complete_attribute(item)).count());
    let uses_lf = items.first().is_some_and(|item| item.ends_with(b"\n") && !item.ends_with(b"\r\n"));
    let attribute = wrapped(&format!("{name}: {value}"), if uses_lf { "\n" } else { "\r\n" });
    items.retain(|item| !is_named(item, name));
    items.push(attribute.as_bytes());
    [items, rest].concat().concat()
}

fn wrapped(mut attribute: &str, line_break: &str) -> String {
    let mut text = String::new();
    while !attribute.is_empty() {
        let indent = if text.is_empty() { "" } else { " " };
        let (line, rest) = attribute.split_at(attribute.floor_char_boundary(LINE_LIMIT - indent.len()));
        text.extend([indent, line, line_break]);
        attribute = rest;
    }
    text
}

/// Removes the digests of entries, and the sections that held nothing else.
pub(crate) fn without_digests(manifest: &[u8]) -> Vec<u8> {
    let is_digest = |item: &[u8]| {
        name(item).to_ascii_lowercase().ends_with(b"-digest") || is_named(item, "Digest-Algorithms")
    };
    let items: Vec<&[u8]> = items(manifest).collect();
    let mut sections = items.split_inclusive(|item| is_blank(item));
    let mut result = sections.next().unwrap_or_default().concat();
    for section in sections {
        let kept: Vec<&[u8]> = section.iter().copied().filter(|item| !is_digest(item)).collect();
        if kept.len() == section.len() || kept.iter().any(|item| !is_blank(item) && !is_named(item, "Name")) {
            result.extend(kept.concat());
        }
    }
    result
}

/// The local files that `Class-Path` names, for a manifest in the archive at the absolute path `jar`.
/// Each comes with whether it is to be a folder, which a final slash decides.
pub(crate) fn class_path(manifest: &[u8], jar: &Path) -> Vec<(PathBuf, bool)> {
    let value = main_attribute(manifest, "Class-Path").unwrap_or_default();
    let urls = value.split(u8::is_ascii_whitespace).filter(|url| !url.is_empty());
    urls.filter_map(|url| {
        let relative = PathBuf::from(OsString::from_vec(unescape(local_path(url)?)?));
        // URLs are resolved as text, so `..` does not see symbolic links.
        let mut path = jar.parent()?.to_owned();
        for component in relative.components() {
            match component {
                Component::ParentDir => drop(path.pop()),
                Component::CurDir => {}
                component => path.push(component),
            }
        }
        Some((path, matches!(url.rsplit(|&byte| byte == b'/').next()?, b"" | b"." | b"..")))
    })
    .collect()
}

/// The path in a relative or `file:` URL, unless it is on another host.
fn local_path(url: &[u8]) -> Option<&[u8]> {
    let path = match url.iter().position(|byte| b":/".contains(byte)) {
        Some(colon) if url[colon] == b':' => {
            url[..colon].eq_ignore_ascii_case(b"file").then_some(&url[colon + 1..])?
        }
        _ => url,
    };
    let Some(host_and_path) = path.strip_prefix(b"//") else { return Some(path) };
    Some(host_and_path.strip_prefix(b"localhost").unwrap_or(host_and_path))
        .filter(|path| path.starts_with(b"/"))
}

fn unescape(url: &[u8]) -> Option<Vec<u8>> {
    let mut parts = url.split(|&byte| byte == b'%');
    let mut path = parts.next()?.to_vec();
    for part in parts {
        let (digits, rest) = part.split_at_checked(2)?;
        path.push(u8::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()?);
        path.extend(rest);
    }
    Some(path)
}

/// The value with its continuation lines joined. The last of several counts, as in `java.util.jar`.
fn main_attribute(manifest: &[u8], wanted: &str) -> Option<Vec<u8>> {
    let main_section = items(manifest).take_while(|item| is_complete_attribute(item));
    let value = main_section.filter(|item| is_named(item, wanted)).last()?.get(wanted.len() + 1..)?;
    let lines = value.split(is_line_break).map(|line| line.strip_prefix(b" ").unwrap_or(line));
    Some(lines.flatten().copied().collect())
}

/// Cuts a manifest into blank lines and attributes, each with its continuation lines and line breaks.
fn items(mut rest: &[u8]) -> impl Iterator<Item = &[u8]> {
    let line_length = |text: &[u8]| match text.iter().position(is_line_break) {
        Some(end) => end + if text[end..].starts_with(b"\r\n") { 2 } else { 1 },
        None => text.len(),
    };
    std::iter::from_fn(move || {
        let mut end = line_length(rest);
        while !is_blank(rest) && rest.get(end) == Some(&b' ') {
            end += line_length(&rest[end..]);
        }
        rest.split_off(..end).filter(|item| !item.is_empty())
    })
}

fn is_line_break(byte: &u8) -> bool {
    matches!(byte, b'\r' | b'\n')
}

fn is_blank(item: &[u8]) -> bool {
    item.first().is_some_and(is_line_break)
}

/// Java ignores a last line that has no line break.
fn is_complete_attribute(item: &[u8]) -> bool {
    !is_blank(item) && item.last().is_some_and(is_line_break)
}

fn name(item: &[u8]) -> &[u8] {
    item.split(|&byte| byte == b':').next().unwrap_or(item)
}

fn is_named(item: &[u8], wanted: &str) -> bool {
    name(item).eq_ignore_ascii_case(wanted.as_bytes())
}
