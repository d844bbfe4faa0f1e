//! Places the items of a file, section by section. Code comes first, where its offsets are short in class data, and
//! every later item follows those that it points to.

use cortado_model::{Result, bail};
use hashbrown::HashMap;

use super::class::{EncodedClass, Member, Target};
use super::code::DEBUG_OFFSET;
use super::output::{Output, Put};
use super::pools::Rows;
use crate::Api;
use crate::format::{ENDIAN_TAG, HEADER_SIZE, header, section};

/// All but the signature and the checksum.
pub(super) fn file(classes: &[EncodedClass], rows: &Rows, api: Api) -> Result<Vec<u8>> {
    let mut out = Output::default();
    let items: usize = classes.iter().map(|class| class.bytes.len() + 16 * class.members.len() + 64).sum();
    let strings: usize = rows.strings.iter().map(|text| text.bytes.len() + 8).sum();
    out.bytes.reserve(
        items + strings + 8 * (rows.fields.len() + rows.methods.len() + 4 * rows.protos.len()) + 512,
    );
    out.table(section::HEADER, 1);
    let strings = out.table(section::STRINGS, rows.strings.len());
    let types = out.table(section::TYPES, rows.types.len());
    let protos = out.table(section::PROTOS, rows.protos.len());
    let members = out.table(section::FIELDS, rows.fields.len());
    out.table(section::METHODS, rows.methods.len());
    let definitions = out.table(section::CLASSES, classes.len());
    let call_sites = out.table(section::CALL_SITES, classes.iter().map(|class| class.call_sites.len()).sum());
    let handles = out.table(section::METHOD_HANDLES, rows.handles.len());
    let data = out.bytes.len();
    out.set_row(types, rows.types.iter().copied());
    let member_rows = rows.fields.iter().chain(&rows.methods);
    out.set_row(members, member_rows.flat_map(|&[owner, name, ty]| [owner | ty << 16, name]));
    out.set_row(handles, rows.handles.iter().flatten().copied());

    let mut code = code_and_debug_info(&mut out, classes).into_iter();
    for (row, (result, parameters, shorty)) in rows.protos.iter().enumerate() {
        let parameters = type_list(&mut out, parameters);
        out.set_row(protos + 12 * row, [*shorty, *result, parameters]);
    }
    let interfaces: Vec<u32> = classes.iter().map(|class| type_list(&mut out, &class.interfaces)).collect();
    for (row, text) in rows.strings.iter().enumerate() {
        let offset = out.item(section::STRING_DATA, |out| {
            out.uleb(text.utf16_len);
            out.extend_from_slice(text.bytes);
            out.push(0);
        });
        out.set_row(strings + 4 * row, [offset]);
    }
    let directories = annotations(&mut out, classes);
    let values = encoded_arrays(&mut out, classes, call_sites);
    for (row, class) in classes.iter().enumerate() {
        let data = class_data(&mut out, &class.members, &mut code);
        let EncodedClass { ty, flags, superclass, source_file, .. } = *class;
        let words =
            [ty, flags, superclass, interfaces[row], source_file, directories[row], data, values[row]];
        out.set_row(definitions + 32 * row, words);
    }
    finish(out, data as u32, api)
}

fn type_list(out: &mut Output, types: &[u32]) -> u32 {
    if types.is_empty() {
        return 0;
    }
    out.shared_item(section::TYPE_LISTS, |out| {
        out.u32(types.len() as u32);
        types.iter().for_each(|&ty| out.u16(ty as u16));
    })
}

/// Returns the offset of each code item, in the order of the members that have one.
fn code_and_debug_info(out: &mut Output, classes: &[EncodedClass]) -> Vec<u32> {
    let members = classes.iter().flat_map(|class| class.members.iter().map(move |member| (class, member)));
    let methods: Vec<(&EncodedClass, &Member)> =
        members.filter(|(_, member)| !member.code.is_empty()).collect();
    let (debug_section, debug_ends) = debug_info(&methods);
    let largest_early = largest_early_code(&methods, out.bytes.len());
    let (mut offsets, mut debug_fields) = (vec![0; methods.len()], Vec::with_capacity(methods.len()));
    for is_early in [true, false] {
        for (position, &(class, member)) in methods.iter().enumerate() {
            if is_early != (member.code.len() <= largest_early) {
                continue;
            }
            let write = |out: &mut Vec<u8>| {
                let start = out.len();
                out.extend_from_slice(class.item(&member.code));
                out.set_u32(start + DEBUG_OFFSET, debug_ends[position]);
            };
            offsets[position] = match member.may_share_code {
                true => out.shared_item(section::CODE, write),
                false => out.item(section::CODE, write),
            };
            debug_fields.extend(debug_ends[position].checked_sub(1).map(|debug| (offsets[position], debug)));
        }
    }
    let base = out.bytes.len() as u32;
    for (code, debug) in debug_fields {
        out.bytes.set_u32(code as usize + DEBUG_OFFSET, base.wrapping_add(debug));
    }
    out.append(&debug_section);
    offsets
}

/// The section on its own, and for each method one more than its offset there, or zero.
fn debug_info(methods: &[(&EncodedClass, &Member)]) -> (Output, Vec<u32>) {
    // A VM stops reading at the address that it looks for, so the longest program of a family serves all.
    let mut longest: HashMap<(u32, u8), (&[u8], u32)> = HashMap::new();
    for &(class, member) in methods {
        if let Some(family) = member.debug_family {
            let (program, _) = longest.entry(family).or_default();
            *program = std::cmp::max_by_key(*program, class.item(&member.debug), |program| program.len());
        }
    }
    let mut out = Output::default();
    let mut add =
        |program: &[u8]| out.shared_item(section::DEBUG_INFO, |out| out.extend_from_slice(program)) + 1;
    let place = |&(class, member): &(&EncodedClass, &Member)| match member
        .debug_family
        .and_then(|family| longest.get_mut(&family))
    {
        Some((program, placed @ 0)) => {
            *placed = add(program);
            *placed
        }
        Some((_, placed)) => *placed,
        None if member.debug.is_empty() => 0,
        None => add(class.item(&member.debug)),
    };
    let offsets = methods.iter().map(place).collect();
    (out, offsets)
}

/// An offset takes a byte more in class data from 2^14 on, and again from 2^21. If the code runs past such a point,
/// the items up to this size go before the others, so that most offsets are below it.
fn largest_early_code(methods: &[(&EncodedClass, &Member)], start: usize) -> usize {
    let sizes = methods.iter().map(|(_, member)| member.code.len().next_multiple_of(4));
    let code = start..start + sizes.clone().sum::<usize>();
    let Some(point) = [1 << 21, 1 << 14].into_iter().find(|point| code.contains(point)) else {
        return usize::MAX;
    };
    let mut sizes: Vec<usize> = sizes.collect();
    sizes.sort_unstable();
    let mut end = start;
    let is_past = |size: &usize| {
        end += size;
        end >= point
    };
    sizes.into_iter().find(is_past).unwrap_or(usize::MAX)
}

/// Returns the offset of each class's directory.
fn annotations(out: &mut Output, classes: &[EncodedClass]) -> Vec<u32> {
    fn offset_list(out: &mut Output, kind: u16, offsets: &[u32]) -> u32 {
        if offsets.is_empty() {
            return 0;
        }
        out.shared_item(kind, |out| {
            [offsets.len() as u32].iter().chain(offsets).for_each(|&word| out.u32(word))
        })
    }
    // Each step turns the offsets of a class's items into those of the items that list them.
    let mut offsets: Vec<Vec<u32>> = vec![Vec::new(); classes.len()];
    for (class, offsets) in classes.iter().zip(&mut offsets) {
        let item =
            |span| out.shared_item(section::ANNOTATIONS, |out| out.extend_from_slice(class.item(span)));
        *offsets = class.annotations.iter().map(item).collect();
    }
    for (class, offsets) in classes.iter().zip(&mut offsets) {
        let set = |span| offset_list(out, section::ANNOTATION_SETS, &offsets[span]);
        *offsets = class.sets.iter().cloned().map(set).collect();
    }
    for (class, offsets) in classes.iter().zip(&mut offsets) {
        let entries = class.annotated.iter().map(|(target, _, sets)| match target {
            Target::Parameters => offset_list(out, section::ANNOTATION_SET_LISTS, &offsets[sets.clone()]),
            _ => offsets[sets.start],
        });
        *offsets = entries.collect();
    }
    classes.iter().zip(&offsets).map(|(class, offsets)| directory(out, class, offsets)).collect()
}

fn directory(out: &mut Output, class: &EncodedClass, offsets: &[u32]) -> u32 {
    let Some(&(first, ..)) = class.annotated.first() else { return 0 };
    let own = usize::from(first == Target::Class);
    out.shared_item(section::ANNOTATION_DIRECTORIES, |out| {
        out.u32(if own == 1 { offsets[0] } else { 0 });
        for target in [Target::Field, Target::Method, Target::Parameters] {
            out.u32(class.annotated.iter().filter(|entry| entry.0 == target).count() as u32);
        }
        for (&(_, index, _), &offset) in class.annotated.iter().zip(offsets).skip(own) {
            out.u32(index);
            out.u32(offset);
        }
    })
}

/// Fills the table of call sites, whose offsets must increase, and returns the offset of each class's static values.
fn encoded_arrays(out: &mut Output, classes: &[EncodedClass], table: usize) -> Vec<u32> {
    let sites = classes.iter().flat_map(|class| class.call_sites.iter().map(|span| class.item(span)));
    for (row, site) in sites.enumerate() {
        let offset = out.item(section::ENCODED_ARRAYS, |out| out.extend_from_slice(site));
        out.set_row(table + 4 * row, [offset]);
    }
    let values = classes.iter().map(|class| match class.item(&class.static_values) {
        [] => 0,
        values => out.shared_item(section::ENCODED_ARRAYS, |out| out.extend_from_slice(values)),
    });
    values.collect()
}

fn class_data(out: &mut Output, members: &[Member], code: &mut impl Iterator<Item = u32>) -> u32 {
    if members.is_empty() {
        return 0;
    }
    out.item(section::CLASS_DATA, |out| {
        let mut counts = [0; 4];
        members.iter().for_each(|member| counts[usize::from(member.list)] += 1);
        counts.into_iter().for_each(|count| out.uleb(count));
        let mut previous = [0; 4];
        for member in members {
            out.uleb(member.index - std::mem::replace(&mut previous[usize::from(member.list)], member.index));
            out.uleb(member.flags);
            if member.list >= 2 {
                out.uleb(if member.code.is_empty() { 0 } else { code.next().expect("each was placed") });
            }
        }
    })
}

/// Adds the map, and fills in the header.
fn finish(mut out: Output, data: u32, api: Api) -> Result<Vec<u8>> {
    let map = out.item(section::MAP, |_| {});
    out.bytes.u32(out.sections.len() as u32);
    for entry in std::mem::take(&mut out.sections) {
        [entry.kind.into(), entry.count, entry.offset].into_iter().for_each(|word| out.bytes.u32(word));
        if let section::STRINGS..=section::CLASSES = entry.kind {
            out.set_row(header::TABLES + 8 * usize::from(entry.kind - 1), [entry.count, entry.offset]);
        }
    }
    let Ok(size) = u32::try_from(out.bytes.len()) else { bail!("a DEX file cannot be larger than 4 GB") };
    out.bytes[..8].copy_from_slice(format!("dex\n{:03}\0", api.dex_version()).as_bytes());
    out.set_row(header::FILE_SIZE, [size, HEADER_SIZE as u32, ENDIAN_TAG, 0, 0, map]);
    out.set_row(HEADER_SIZE - 8, [size - data, data]);
    Ok(out.bytes)
}
