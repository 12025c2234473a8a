//! Builds gzip files and ZIP archives.

use flate2::write::{DeflateEncoder, GzEncoder};
use flate2::{Compression, Crc};
use std::io::Write;

pub fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Zip {
    /// Deflated, with sizes in a data descriptor after each file, as dsh and macOS write.
    Streamed,
    /// Deflated, with sizes in each file's header, as Windows writes.
    Sized,
    Stored,
    /// ZIP64.
    Wide,
}

/// Little-endian numbers, each with its width in bytes.
fn numbers(fields: &[(usize, usize)]) -> Vec<u8> {
    fields.iter().flat_map(|(value, width)| (*value as u128).to_le_bytes().into_iter().take(*width)).collect()
}

impl Zip {
    pub const ALL: [Self; 4] = [Self::Streamed, Self::Sized, Self::Stored, Self::Wide];

    pub fn of(self, files: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
        let mut archive = Vec::new();
        let mut directory = Vec::new();
        let is_streamed = self == Self::Streamed;
        let is_wide = self == Self::Wide;
        // ZIP64 fills a narrow field with ones, and gives the value elsewhere.
        let narrow = |value: usize| if is_wide { u32::MAX as usize } else { value };
        for (path, contents) in files {
            let contents = contents.as_ref();
            let mut checksum = Crc::new();
            let offset = archive.len();
            checksum.update(contents);
            let packed = if self == Self::Stored { contents.to_vec() } else { deflate(contents) };
            let method = if self == Self::Stored { 0 } else { 8 };
            let flags = if is_streamed { 8 } else { 0 };
            // The version needed, the flags, the method, and the time and date.
            let start = numbers(&[(45, 2), (flags, 2), (method, 2), (0, 4)]);
            let sizes =
                numbers(&[(checksum.sum() as usize, 4), (narrow(packed.len()), 4), (narrow(contents.len()), 4)]);
            // A time stamp comes before the ZIP64 field.
            let mut extra = numbers(&[(0x5455, 2), (5, 2), (1, 5)]);
            if is_wide {
                extra.extend(numbers(&[(1, 2), (24, 2), (contents.len(), 8), (packed.len(), 8), (offset, 8)]));
            }
            let lengths = numbers(&[(path.len(), 2), (extra.len(), 2)]);
            let name = path.as_bytes();
            let early_sizes = if is_streamed { &[0; 12][..] } else { &sizes };
            archive.extend([b"PK\x03\x04", &start[..], early_sizes, &lengths, name, &extra, &packed].concat());
            if is_streamed {
                archive.extend([b"PK\x07\x08", &sizes[..]].concat());
            }
            let header_offset = numbers(&[(0, 10), (narrow(offset), 4)]);
            directory
                .extend([b"PK\x01\x02\x2d\x03", &start[..], &sizes, &lengths, &header_offset, name, &extra].concat());
        }
        let count = files.len();
        let size = directory.len();
        let offset = archive.len();
        archive.extend(directory);
        if is_wide {
            let end = numbers(&[(44, 8), (45, 2), (45, 2), (0, 8), (count, 8), (count, 8), (size, 8), (offset, 8)]);
            let locator = numbers(&[(0, 4), (offset + size, 8), (1, 4)]);
            archive.extend([b"PK\x06\x06", &end[..], b"PK\x06\x07", &locator].concat());
        }
        let end = numbers(&[(0, 4), (narrow(count), 2), (narrow(count), 2), (size, 4), (narrow(offset), 4), (0, 2)]);
        [&archive[..], b"PK\x05\x06", &end].concat()
    }
}

fn deflate(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = DeflateEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn zeros_are_padding_after_the_last_gzip_member_and_damage_before_another() {
    let (first, second) = super::formats::CODEX.split_at(super::formats::CODEX.find('\n').unwrap() + 1);
    let first = gzip(first);
    let second = gzip(second);
    let report = super::support::report;
    let clean = report([&first[..], &second].concat());
    for zeros in [1, 2, 512, 300_000].map(|count| vec![0; count]) {
        assert_eq!(report([&first[..], &second, &zeros].concat()), clean);
        for damaged in [[&first[..], &zeros, &second].concat(), [&first[..], &second, &zeros, b"junk"].concat()] {
            let damaged = report(damaged);
            assert_eq!(damaged["rows"], clean["rows"]);
            assert!(damaged["warnings"].to_string().contains("gzip"));
        }
    }
}
