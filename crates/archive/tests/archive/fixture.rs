//! Builds archives without the crate's writer, takes its output apart, and runs the JDK's tools.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, SystemTime};

use cortado_archive::{Bundle, Written, default_jdk};
use cortado_model::Result;
use libdeflater::{CompressionLvl, Compressor, crc32};
use tempfile::TempDir;

pub const MANIFEST: &str = "META-INF/MANIFEST.MF";
pub const MULTI_RELEASE: &str = "Manifest-Version: 1.0\r\nMulti-Release: true\r\n\r\n";
/// 2020-02-29 12:34:56.
pub const DOS_TIME: u32 = (40 << 9 | 2 << 5 | 29) << 16 | 12 << 11 | 34 << 5 | 28;
pub const UNIX_TIME: u64 = 1_582_979_696;
pub const DESCRIPTOR: u16 = 8;

macro_rules! bytes {
    ($($number:expr),+) => { [$(&$number.to_le_bytes()[..]),+].concat() };
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Item {
    pub name: String,
    pub flags: u16,
    pub method: u16,
    pub time: u32,
    pub crc: u32,
    pub size: u32,
    pub mode: u32,
    pub data: Vec<u8>,
    pub local_extra: Vec<u8>,
    pub extra: Vec<u8>,
}

pub fn stored(name: &str, content: impl AsRef<[u8]>) -> Item {
    let data = content.as_ref().to_vec();
    Item {
        name: name.into(),
        time: DOS_TIME,
        crc: crc32(&data),
        size: data.len() as u32,
        data,
        ..Item::default()
    }
}

pub fn deflated(name: &str, content: impl AsRef<[u8]>) -> Item {
    let mut data = vec![0; content.as_ref().len() + 1000];
    let length =
        Compressor::new(CompressionLvl::best()).deflate_compress(content.as_ref(), &mut data).unwrap();
    data.truncate(length);
    Item { method: 8, data, ..stored(name, content) }
}

pub fn zip(items: &[Item]) -> Vec<u8> {
    zip_with(items, "", false)
}

pub fn zip_with(items: &[Item], comment: &str, zip64: bool) -> Vec<u8> {
    let (mut file, mut directory) = (Vec::new(), Vec::new());
    for item in items {
        let (offset, name) = (file.len() as u32, item.name.as_bytes());
        let head = bytes!(20u16, item.flags, item.method, item.time);
        let sizes = bytes!(item.crc, item.data.len() as u32, item.size);
        let deferred = item.flags & DESCRIPTOR != 0;
        let lengths = bytes!(name.len() as u16, item.local_extra.len() as u16);
        let local_sizes = if deferred { &[0; 12] } else { &sizes[..] };
        file.extend(
            [b"PK\x03\x04", &head[..], local_sizes, &lengths, name, &item.local_extra, &item.data].concat(),
        );
        if deferred {
            file.extend([b"PK\x07\x08", &sizes[..]].concat());
        }
        let (sizes, wide, offset) = if zip64 {
            let wide = bytes!(1u16, 24u16, item.size as u64, item.data.len() as u64, offset as u64);
            (bytes!(item.crc, u64::MAX), wide, u32::MAX)
        } else {
            (sizes, Vec::new(), offset)
        };
        let extra = [&wide[..], &item.extra].concat();
        let rest = bytes!(name.len() as u16, extra.len() as u16, 0u32, 0u16, item.mode << 16, offset);
        directory.extend([b"PK\x01\x02\x14\x03", &head[..], &sizes, &rest, name, &extra].concat());
    }
    let (count, size, offset) = (items.len() as u64, directory.len() as u64, file.len() as u64);
    file.extend(directory);
    let mut totals = bytes!(count as u16, count as u16, size as u32, offset as u32);
    if zip64 {
        file.extend(bytes!(0x0606_4B50u32, 44u64, 45u16, 45u16, 0u64, count, count, size, offset));
        file.extend(bytes!(0x0706_4B50u32, 0u32, offset + size, 1u32));
        totals.fill(0xFF);
    }
    [&file[..], b"PK\x05\x06\0\0\0\0", &totals, &bytes!(comment.len() as u16), comment.as_bytes()].concat()
}

/// The entries of an archive without zip64 records, and the offset of each one's data.
pub fn unzip(path: &Path) -> (Vec<Item>, Vec<usize>) {
    let file = fs::read(path).unwrap();
    let number = |at: usize, width: usize| file[at..at + width].iter().rfold(0, |n, &b| n << 8 | b as usize);
    let end = file.windows(4).rposition(|window| window == b"PK\x05\x06").unwrap();
    let mut at = number(end + 16, 4);
    let read_entry = |_| {
        let (name, extra, local) = (number(at + 28, 2), number(at + 30, 2), number(at + 42, 4));
        assert_eq!(file[local + 4..local + 28], file[at + 6..at + 30], "the two headers differ");
        let data = local + 30 + name + number(local + 28, 2);
        let item = Item {
            name: String::from_utf8(file[at + 46..][..name].to_vec()).unwrap(),
            flags: number(at + 8, 2) as u16,
            method: number(at + 10, 2) as u16,
            time: number(at + 12, 4) as u32,
            crc: number(at + 16, 4) as u32,
            size: number(at + 24, 4) as u32,
            mode: number(at + 40, 2) as u32,
            data: file[data..][..number(at + 20, 4)].to_vec(),
            local_extra: file[local + 30 + name..data].to_vec(),
            extra: file[at + 46 + name..][..extra].to_vec(),
        };
        at += 46 + name + extra;
        (item, data)
    };
    (0..number(end + 10, 2)).map(read_entry).unzip()
}

/// The start of a class file, with a long constant before the name.
pub fn class(name: &[u8]) -> Vec<u8> {
    let head = b"\xCA\xFE\xBA\xBE\0\0\0\x34\0\x05\x05longlong\x07\0\x04\x01\0";
    [head, &[name.len() as u8][..], name, b"\0\x21\0\x03"].concat()
}

pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn file(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    pub fn jar(&self, name: &str, entries: &[(&str, &str)]) -> PathBuf {
        self.file(name, zip(&Vec::from_iter(entries.iter().map(|(name, text)| deflated(name, text)))))
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn list(&self, folder: &str) -> Vec<String> {
        let files = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> = files.map(|file| file.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub fn try_open(&self, inputs: &[&str]) -> Result<Bundle> {
        Bundle::open(&Vec::from_iter(inputs.iter().map(|name| self.path(name))))
    }

    pub fn open(&self, inputs: &[&str]) -> Bundle {
        self.try_open(inputs).unwrap()
    }

    pub fn copy(&self, input: &str, output: &str) -> Result<Written> {
        self.try_open(&[input])?.write(&self.path(output), |_| Ok(None))
    }

    /// Appends `!` to every class.
    pub fn change(&self, input: &str, output: &str) -> Written {
        let bundle = self.open(&[input]);
        bundle.write(&self.path(output), |index| Ok(Some([&*bundle.read(index)?, b"!"].concat()))).unwrap()
    }

    /// A message without the scratch folder's path.
    pub fn text(&self, message: impl ToString) -> String {
        message.to_string().replace(self.path("").to_str().unwrap(), "")
    }

    /// Runs a tool of the JDK in the scratch folder, and returns what it prints.
    pub fn run(&self, tool: &str, arguments: &str) -> String {
        let mut command = Command::new(jdk().join("bin").join(tool));
        let output = command.args(arguments.split(' ')).current_dir(self.path("")).output();
        let output = output.unwrap_or_else(|error| panic!("this test needs the JDK's `{tool}`: {error}"));
        let [stdout, stderr] = [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
        assert!(output.status.success(), "{tool} {arguments} failed:\n{stdout}{stderr}");
        stdout
    }

    /// Has Java read a jar in every way, and returns lines of each entry's name and time.
    pub fn list_with_java(&self, jar: &str, preamble: usize) -> Vec<String> {
        self.file("List.java", include_str!("List.java"));
        let listing = self.run("java", &format!("-Duser.timezone=UTC List.java {jar} {preamble}"));
        listing.lines().map(String::from).collect()
    }
}

pub fn jdk() -> PathBuf {
    default_jdk().expect("this test needs a JDK: set JAVA_HOME or put `java` on PATH")
}

pub fn names(bundle: &Bundle) -> Vec<&str> {
    bundle.entries().iter().map(|entry| str::from_utf8(entry.name()).unwrap()).collect()
}

pub fn content(bundle: &Bundle, name: &str) -> String {
    let index = names(bundle).iter().position(|found| *found == name).expect(name);
    String::from_utf8(bundle.read(index).unwrap().into()).unwrap()
}

pub fn at_millis(millis: u64) -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::from_millis(millis)
}
