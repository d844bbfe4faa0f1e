//! Cuts a static library down to what a link can use. Rust adds hundreds of compiler intrinsics to each.

use std::collections::BTreeMap;

use object::read::archive::ArchiveFile;
use object::{Object, ObjectSymbol};

const HEADER_SIZE: usize = 60;

struct Member<'a> {
    bytes: &'a [u8],
    defines: Vec<&'a [u8]>,
    uses: Vec<&'a [u8]>,
}

impl<'a> Member<'a> {
    fn read(bytes: &'a [u8]) -> Self {
        let mut member = Self { bytes, defines: Vec::new(), uses: Vec::new() };
        let file = object::File::parse(bytes).expect("a member is an ELF object");
        for symbol in file.symbols().filter(|symbol| symbol.is_global()) {
            let list = if symbol.is_undefined() { &mut member.uses } else { &mut member.defines };
            list.push(symbol.name_bytes().expect("a symbol has a name"));
        }
        member
    }
}

/// Keeps the members whose names start with `root`, and those that they need.
pub fn keep_needed(library: &[u8], root: &str) -> Vec<u8> {
    let (mut members, mut kept) = (Vec::new(), Vec::new());
    for entry in ArchiveFile::parse(library).expect("the library is an archive").members() {
        let entry = entry.expect("the archive is whole");
        if entry.name().starts_with(root.as_bytes()) {
            kept.push(members.len());
        }
        members.push(Member::read(entry.data(library).expect("the archive is whole")));
    }
    assert!(!kept.is_empty(), "no member of the library is named {root}");

    let mut definers = BTreeMap::new();
    for (index, member) in members.iter().enumerate().rev() {
        definers.extend(member.defines.iter().map(|&name| (name, index)));
    }
    let mut next = 0;
    while let Some(&user) = kept.get(next) {
        for &definer in members[user].uses.iter().filter_map(|name| definers.get(name)) {
            if !kept.contains(&definer) {
                kept.push(definer);
            }
        }
        next += 1;
    }
    write(&kept.iter().map(|&index| &members[index]).collect::<Vec<_>>())
}

/// In the System V format, whose first member says where each symbol is.
fn write(members: &[&Member]) -> Vec<u8> {
    let symbols = || members.iter().flat_map(|member| &member.defines);
    let index_size = 4 + symbols().map(|name| 4 + name.len() + 1).sum::<usize>();
    let mut out = b"!<arch>\n".to_vec();
    let mut position = out.len() + HEADER_SIZE + index_size.next_multiple_of(2);

    let mut index = (symbols().count() as u32).to_be_bytes().to_vec();
    for member in members {
        index.extend((position as u32).to_be_bytes().repeat(member.defines.len()));
        position += HEADER_SIZE + member.bytes.len().next_multiple_of(2);
    }
    index.extend(symbols().flat_map(|name| name.iter().chain(&[0])));

    append(&mut out, "/", &index);
    for (number, member) in members.iter().enumerate() {
        append(&mut out, &format!("{number}.o/"), member.bytes);
    }
    out
}

fn append(out: &mut Vec<u8>, name: &str, bytes: &[u8]) {
    let (time, owner, group, mode) = (0, 0, 0, 644);
    out.extend(format!("{name:<16}{time:<12}{owner:<6}{group:<6}{mode:<8}{:<10}`\n", bytes.len()).bytes());
    out.extend(bytes);
    out.resize(out.len().next_multiple_of(2), b'\n');
}
