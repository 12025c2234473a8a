//! The list of a ZIP archive's files. dsh's export uses data descriptors, so sizes come from the central directory.
//!
//! Entries are pushed through the same resumable unpacker as any file.

use super::limits;
use super::unpack::Stored;
use crate::Error;
use crate::phrase::{Phrase, phrase};
use crate::snapshot::Warnings;
use memchr::memmem;
use rawzip::{CompressionMethod, ZipArchive};
use std::ops::Range;

const LOCAL_HEADER: &[u8] = b"PK\x03\x04";
const DIRECTORY_END: &[u8] = b"PK\x05\x06";
const DESCRIPTOR: &[u8] = b"PK\x07\x08";

#[derive(Clone, Debug)]
pub struct Entry {
    pub path: String,
    pub range: Range<usize>,
    pub stored: Stored,
    pub unpacked: u64,
}

pub(crate) fn is_archive(start: &[u8]) -> bool {
    start.starts_with(LOCAL_HEADER) || start.starts_with(DIRECTORY_END)
}

/// A little-endian number. One too large for this machine saturates, and then fails a bounds check.
fn number(bytes: &[u8], at: usize, width: usize) -> Option<usize> {
    let value =
        bytes.get(at..at.checked_add(width)?)?.iter().rev().fold(0_u64, |value, byte| value << 8 | u64::from(*byte));
    Some(usize::try_from(value).unwrap_or(usize::MAX))
}

pub fn entries(archive: &[u8], warnings: &mut Warnings) -> Result<Vec<Entry>, Error> {
    let mut skipped = Vec::new();
    let mut entries = from_directory(archive, &mut skipped).unwrap_or_else(|| {
        skipped = vec![phrase!(
            "The archive's directory is torn or damaged. Its files were found by their own headers.",
            "压缩包的目录被截断或已损坏。已根据各文件头找出其中的文件。"
        )];
        from_local_headers(archive, &mut skipped)
    });
    if entries.len() + skipped.len() > limits::ARCHIVE_ENTRIES {
        return Err(limits::too_many(limits::ARCHIVE_ENTRIES, "archive entries", "个压缩包条目"));
    }
    // A session that lacks one of these files shows that by itself.
    for message in skipped {
        warnings.skip_without_loss(None, || message);
    }
    let other_files = entries.len().saturating_sub(1);
    entries.iter_mut().for_each(|entry| entry.stored.other_files = other_files);
    Ok(entries)
}

fn from_directory(archive: &[u8], skipped: &mut Vec<Phrase>) -> Option<Vec<Entry>> {
    let directory = ZipArchive::from_slice(archive).ok()?;
    let mut entries = Vec::new();
    for header in directory.entries().take(limits::ARCHIVE_ENTRIES + 1) {
        let header = header.ok()?;
        let (start, end) = directory.get_entry(header.wayfinder()).ok()?.compressed_data_range();
        let found = Header {
            name: header.file_path().as_bytes(),
            is_encrypted: header.flags().is_encrypted(),
            method: header.compression_method(),
            checksum: header.crc32(),
        };
        entries.extend(found.entry(start as usize..end as usize, header.uncompressed_size_hint(), skipped));
    }
    // Files that share their bytes would make a small archive endless work.
    entries.iter().try_fold(archive.len(), |left, entry| left.checked_sub(entry.range.len()))?;
    Some(entries)
}

fn data_start(archive: &[u8], local: usize) -> Option<usize> {
    let header = archive.get(local..)?;
    Some(local + 30 + number(header, 26, 2)? + number(header, 28, 2)?).filter(|start| *start <= archive.len())
}

/// For an archive that was cut short: each file reaches to the next header.
fn from_local_headers(archive: &[u8], skipped: &mut Vec<Phrase>) -> Vec<Entry> {
    let starts: Vec<usize> = memmem::find_iter(archive, LOCAL_HEADER).take(limits::ARCHIVE_ENTRIES + 1).collect();
    let ends = starts.iter().skip(1).copied().chain([archive.len()]);
    let read = |(&local, end): (&usize, usize)| {
        let header = &archive[local..];
        let start = data_start(archive, local).filter(|start| *start <= end)?;
        let packed = number(header, 18, 4).filter(|packed| *packed > 0);
        let descriptor = packed.is_none().then(|| memmem::rfind(&archive[start..end], DESCRIPTOR)).flatten();
        let end = packed.or(descriptor).map_or(end, |length| start.saturating_add(length).min(end));
        let logged_after = descriptor.and_then(|_| number(archive, end + 4, 4));
        let found = Header {
            name: header.get(30..30 + number(header, 26, 2)?)?,
            is_encrypted: number(header, 6, 2)? & 1 == 1,
            method: CompressionMethod::new(number(header, 8, 2)? as u16),
            checksum: logged_after.or(number(header, 14, 4))? as u32,
        };
        found.entry(start..end, 0, skipped)
    };
    starts.iter().zip(ends).filter_map(read).collect()
}

/// What the directory and a file's own header both say.
struct Header<'a> {
    name: &'a [u8],
    is_encrypted: bool,
    method: CompressionMethod,
    checksum: u32,
}

impl Header<'_> {
    fn entry(self, range: Range<usize>, unpacked: u64, skipped: &mut Vec<Phrase>) -> Option<Entry> {
        // Some Windows tools write backslashes.
        let path = String::from_utf8_lossy(self.name).replace('\\', "/");
        let method = self.method.as_u16();
        let deflated = self.method == CompressionMethod::DEFLATE;
        if self.is_encrypted {
            skipped.push(phrase!("{path} is encrypted; skipped.", "{path} 已加密，已跳过。"));
        } else if !deflated && self.method != CompressionMethod::STORE {
            skipped.push(phrase!(
                "{path} is packed by ZIP method {method}, which is not read; skipped.",
                "{path} 使用不支持的 ZIP 压缩方式 {method}，已跳过。"
            ));
        } else {
            let stored = Stored { deflated, checksum: self.checksum, other_files: 0 };
            return Some(Entry { path, range, stored, unpacked });
        }
        None
    }
}
