//! Extra fields (section 4.5): the tagged records that follow an entry's name in each of its headers.

use super::Time;
use crate::bytes::Cursor;

pub(super) const ZIP64: u16 = 0x0001;
/// Android's padding: the alignment in two bytes, then zeros.
pub(super) const ALIGNMENT: u16 = 0xD935;
/// What the plain zeros that other tools pad with look like.
const PADDING: u16 = 0x0000;
const NTFS: u16 = 0x000A;
const EXTENDED_TIMESTAMP: u16 = 0x5455;

/// Four reserved bytes, then the tag and size of the attribute that holds the three times.
const NTFS_TIMES: &[u8] = &[0, 0, 0, 0, 1, 0, 24, 0];

/// The fields up to the first malformed one.
pub(super) fn fields(extra: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    let mut input = Cursor(extra);
    std::iter::from_fn(move || {
        let (tag, length) = (input.le16()?, input.le16()?);
        Some((tag, input.take(length)?))
    })
}

pub(super) fn push(extra: &mut Vec<u8>, tag: u16, value: &[u8]) {
    extra.extend(tag.to_le_bytes());
    extra.extend((value.len() as u16).to_le_bytes());
    extra.extend(value);
}

/// Copies the fields that stay true when an entry moves or changes its size.
pub(super) fn push_lasting(extra: &mut Vec<u8>, original: &[u8]) {
    for (tag, value) in fields(original).filter(|(tag, _)| !matches!(*tag, ZIP64 | ALIGNMENT | PADDING)) {
        push(extra, tag, value);
    }
}

/// The time that `ZipEntry.getTime` prefers to the DOS time: that of the last field which has one.
pub(super) fn modified(extra: &[u8]) -> Option<Time> {
    let time = |(tag, value)| {
        let mut input = Cursor(value);
        match tag {
            EXTENDED_TIMESTAMP if input.byte()? & 1 != 0 => {
                Some(Time::from_unix((input.le32()? as i32).into(), 0))
            }
            NTFS => {
                input.take(4)?;
                input.expect(&NTFS_TIMES[4..])?;
                // Java writes the lowest number for a time that it does not have.
                Some(input.le64()? as i64).filter(|&ticks| ticks != i64::MIN).map(Time::from_ntfs)
            }
            _ => None,
        }
    };
    fields(extra).filter_map(time).last()
}

/// The smallest field that holds all of `time`. A class and its source may be milliseconds apart.
pub(super) fn exact_time(time: Time) -> Vec<u8> {
    if time.has_fraction() { ntfs_time(time) } else { whole_seconds(time) }
}

pub(super) fn whole_seconds(time: Time) -> Vec<u8> {
    let Ok(seconds) = i32::try_from(time.seconds()) else { return ntfs_time(time) };
    let mut extra = Vec::new();
    push(&mut extra, EXTENDED_TIMESTAMP, &[&[1][..], &seconds.to_le_bytes()].concat());
    extra
}

fn ntfs_time(time: Time) -> Vec<u8> {
    let (mut extra, ticks) = (Vec::new(), time.to_ntfs().to_le_bytes());
    push(&mut extra, NTFS, &[NTFS_TIMES, &ticks, &ticks, &ticks].concat());
    extra
}
