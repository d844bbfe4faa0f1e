//! The zip format. Section numbers refer to PKWARE's APPNOTE.TXT.
//!
//! Reader and writer work on raw header fields, so that whatever an entry carries reaches the output.

mod extra;
mod member;
mod read;
mod time;
mod write;

use std::fs::Metadata;
use std::os::unix::fs::MetadataExt;

pub(crate) use member::Member;
pub(crate) use read::Archive;
pub(crate) use time::Time;
pub(crate) use write::{Packed, Writer};

/// A jmod is these bytes followed by a zip archive.
pub(crate) const JMOD_MAGIC: &[u8] = b"JM\x01\x00";
/// The section of a jmod that holds the module's classes and resources.
pub(crate) const JMOD_CLASSES: &[u8] = b"classes/";

const LOCAL_HEADER: &[u8] = b"PK\x03\x04";
const CENTRAL_HEADER: &[u8] = b"PK\x01\x02";
const END: &[u8] = b"PK\x05\x06";
const END64: &[u8] = b"PK\x06\x06";
const END64_LOCATOR: &[u8] = b"PK\x06\x07";
const LOCAL_HEADER_SIZE: usize = 30;

const STORED: u16 = 0;
const DEFLATED: u16 = 8;

const FLAG_ENCRYPTED: u16 = 1;
const FLAG_UTF8: u16 = 1 << 11;

const HOST_UNIX: u16 = 3;
const HOST_DARWIN: u16 = 19;

/// What the central directory says about an entry, apart from its name and its data.
#[derive(Clone)]
pub(crate) struct Attributes {
    pub stored: bool,
    made_by: u16,
    utf8: bool,
    dos_time: u32,
    internal: u16,
    external: u32,
    extra: Box<[u8]>,
    comment: Box<[u8]>,
}

impl Attributes {
    /// For content that has no time or mode of its own. The date is 1980-02-01, which is a valid DOS
    /// date in every time zone.
    pub fn timeless() -> Self {
        Self {
            stored: false,
            made_by: 20,
            utf8: true,
            dos_time: (2 << 5 | 1) << 16,
            internal: 0,
            external: 0,
            extra: Box::default(),
            comment: Box::default(),
        }
    }

    pub fn of_file(metadata: &Metadata, stored: bool) -> Self {
        let time = Time::from_unix(metadata.mtime(), metadata.mtime_nsec());
        Self {
            stored,
            made_by: HOST_UNIX << 8 | 20,
            dos_time: time.to_dos(),
            external: metadata.mode() << 16,
            extra: extra::exact_time(time).into(),
            ..Self::timeless()
        }
    }

    /// For the same content under another name.
    pub fn renamed(&self, name: &[u8]) -> Self {
        Self { utf8: self.utf8 || !name.is_ascii() && str::from_utf8(name).is_ok(), ..self.clone() }
    }

    /// For a new file of the same age.
    pub fn time_only(&self) -> Self {
        let extra = extra::modified(&self.extra).map(extra::exact_time).unwrap_or_default();
        Self { dos_time: self.dos_time, extra: extra.into(), ..Self::timeless() }
    }

    pub fn modified(&self) -> Time {
        extra::modified(&self.extra).unwrap_or_else(|| Time::from_dos(self.dos_time))
    }

    /// The Unix permissions, if there are any. A symbolic link's say nothing about access.
    pub fn permissions(&self) -> Option<u32> {
        const SYMBOLIC_LINK: u32 = 0o12;
        let mode = self.external >> 16;
        let is_unix = matches!(self.made_by >> 8, HOST_UNIX | HOST_DARWIN);
        (is_unix && mode & 0o777 != 0 && mode >> 12 != SYMBOLIC_LINK).then_some(mode & 0o777)
    }
}
