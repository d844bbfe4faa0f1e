//! Class files as one run of bytes that can be searched in place. The build script uses this file too.
//!
//! It starts with little-endian `u32`s: the number of classes, then where each name and each class starts, in
//! order of name, then where the last class ends.

use std::path::Path;
use std::{fs, io};

/// Packs the class files under `root`, named as their paths from there.
pub fn pack_folder(root: &Path) -> io::Result<Vec<u8>> {
    let (mut classes, mut folders) = (Vec::new(), vec![(root.to_owned(), String::new())]);
    while let Some((folder, package)) = folders.pop() {
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            let name = format!("{package}{}", entry.file_name().to_string_lossy());
            if let Some(name) = name.strip_suffix(".class") {
                classes.push([name.as_bytes().to_vec(), fs::read(entry.path())?]);
            } else if entry.file_type()?.is_dir() {
                folders.push((entry.path(), name + "/"));
            }
        }
    }
    classes.sort();

    let mut out = (classes.len() as u32).to_le_bytes().to_vec();
    let mut position = 4 * (2 * classes.len() + 2);
    for piece in classes.iter().flatten() {
        out.extend((position as u32).to_le_bytes());
        position += piece.len();
    }
    out.extend((position as u32).to_le_bytes());
    classes.iter().flatten().for_each(|piece| out.extend(piece));
    Ok(out)
}

pub fn find<'a>(pack: &'a [u8], name: &[u8]) -> Option<&'a [u8]> {
    let number = |index: usize| u32::from_le_bytes(pack.as_chunks().0[index]) as usize;
    let piece = |index: usize| &pack[number(index + 1)..number(index + 2)];
    let (mut low, mut high) = (0, number(0));
    while low < high {
        let middle = low.midpoint(high);
        match piece(2 * middle).cmp(name) {
            std::cmp::Ordering::Less => low = middle + 1,
            std::cmp::Ordering::Equal => return Some(piece(2 * middle + 1)),
            std::cmp::Ordering::Greater => high = middle,
        }
    }
    None
}
