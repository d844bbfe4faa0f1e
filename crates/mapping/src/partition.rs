//! Splits a mapping by class, in the layout of R8's `--partition-map-output`, so that a service can retrace a
//! frame without reading the rest.

use std::collections::BTreeSet;

use cortado_model::Result;
use hashbrown::HashMap;

use crate::{Mapping, VERSION};

/// The name and the content of each entry of the archive.
pub fn partitions(text: &str) -> Result<Vec<(Vec<u8>, Vec<u8>)>> {
    let mapping = Mapping::parse(text)?;
    let mut sections: Vec<Vec<&str>> = Vec::new();
    for line in text.trim_start_matches('\u{feff}').lines() {
        if !line.trim().starts_with('#') && line.trim().ends_with(':') {
            sections.push(Vec::new());
        }
        sections.last_mut().into_iter().for_each(|section| section.push(line));
    }
    let positions: HashMap<&str, usize> =
        mapping.classes.iter().map(|class| class.original).zip(0..).collect();
    let mut entries = Vec::new();
    for (position, class) in mapping.classes.iter().enumerate() {
        let mut lines = sections[position].clone();
        // The frames of inlined code need the source files of their classes.
        let holders = class.members.iter().filter_map(|member| positions.get(member.holder?).copied());
        for holder in BTreeSet::from_iter(holders) {
            if holder != position && mapping.classes[holder].source_file.is_some() {
                let (header, rest) = (sections[holder][0], &sections[holder][1..]);
                lines.push(header);
                lines.extend(rest.iter().take_while(|line| line.trim().starts_with('#')));
            }
        }
        entries.push((class.name.into(), (lines.join("\n") + "\n").into()));
    }
    // The first two bytes say that an entry has the name of its class in the output.
    entries.push((b"METADATA".into(), [b"\0\0", VERSION.as_bytes()].concat()));
    Ok(entries)
}
