//! The list of a ZIP archive's files. dsh's export uses data descriptors, so sizes come from the central directory.
//!
//! A ZIP library wants to pull from a reader; entries here are pushed through the same resumable unpacker as any file.

use super::{Stored, limits};
use crate::Error;
use crate::phrase::{Phrase, phrase};
use crate::snapshot::Warnings;
use memchr::memmem;
use std::ops::Range;

const LOCAL_HEADER: &[u8] = b"PK\x03\x04";
const DIRECTORY_HEADER: &[u8] = b"PK\x01\x02";
const DIRECTORY_END: &[u8] = b"PK\x05\x06";
const DESCRIPTOR: &[u8] = b"PK\x07\x08";
/// Stands in a 32-bit field whose value is in the ZIP64 extra field.
const SEE_EXTRA: usize = u32::MAX as usize;

#[derive(Clone, Debug)]
pub(crate) struct Entry {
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

pub(crate) fn entries(archive: &[u8], warnings: &mut Warnings) -> Result<Vec<Entry>, Error> {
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
    skipped.into_iter().for_each(|message| warnings.skip(None, message));
    let other_files = entries.len().saturating_sub(1);
    entries.iter_mut().for_each(|entry| entry.stored.other_files = other_files);
    Ok(entries)
}

fn from_directory(archive: &[u8], skipped: &mut Vec<Phrase>) -> Option<Vec<Entry>> {
    let tail = archive.len().saturating_sub(70_000);
    let end = tail + memmem::rfind(&archive[tail..], DIRECTORY_END)?;
    let (mut count, mut at) = (number(archive, end + 10, 2)?, number(archive, end + 16, 4)?);
    if archive.get(end.saturating_sub(20)..)?.starts_with(b"PK\x06\x07") {
        let wide_end = archive.get(number(archive, end - 12, 8)?..)?;
        (count, at) = (number(wide_end, 32, 8)?, number(wide_end, 48, 8)?);
    }
    let mut entries = Vec::new();
    for _ in 0..count.min(limits::ARCHIVE_ENTRIES + 1) {
        let header = archive.get(at..).filter(|header| header.starts_with(DIRECTORY_HEADER))?;
        let (name_length, extra_length) = (number(header, 28, 2)?, number(header, 30, 2)?);
        let mut wide = wide_numbers(header.get(46 + name_length..46 + name_length + extra_length)?);
        let mut field = |at: usize| {
            number(header, at, 4).and_then(|value| if value == SEE_EXTRA { wide.next() } else { Some(value) })
        };
        let (unpacked, packed, local) = (field(24)?, field(20)?, field(42)?);
        let start = data_start(archive, local)?;
        let range = start..start.saturating_add(packed).min(archive.len());
        entries.extend(entry(&header[46..46 + name_length], &header[8..], range, unpacked, skipped));
        at += 46 + name_length + extra_length + number(header, 32, 2)?;
    }
    // Files that share their bytes would make a small archive endless work.
    entries.iter().try_fold(archive.len(), |left, entry| left.checked_sub(entry.range.len()))?;
    Some(entries)
}

/// The numbers in the ZIP64 extra field.
fn wide_numbers(mut extra: &[u8]) -> impl Iterator<Item = usize> {
    while number(extra, 0, 2).is_some_and(|id| id != 1) {
        extra = number(extra, 2, 2).and_then(|length| extra.get(4 + length..)).unwrap_or_default();
    }
    (0..3).map_while(move |index| number(extra, 4 + index * 8, 8))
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
        let (header, start) = (&archive[local..], data_start(archive, local).filter(|start| *start <= end)?);
        let packed = number(header, 18, 4).filter(|packed| *packed > 0);
        let descriptor = packed.is_none().then(|| memmem::rfind(&archive[start..end], DESCRIPTOR)).flatten();
        let end = packed.or(descriptor).map_or(end, |length| start.saturating_add(length).min(end));
        let mut found = entry(header.get(30..30 + number(header, 26, 2)?)?, &header[6..], start..end, 0, skipped)?;
        found.stored.checksum =
            descriptor.and_then(|_| number(archive, end + 4, 4)).map_or(found.stored.checksum, |sum| sum as u32);
        Some(found)
    };
    starts.iter().zip(ends).filter_map(read).collect()
}

/// `fields` begin at the flags, from where both kinds of header are laid out alike.
fn entry(name: &[u8], fields: &[u8], range: Range<usize>, unpacked: usize, skipped: &mut Vec<Phrase>) -> Option<Entry> {
    // Some Windows tools write backslashes.
    let path = String::from_utf8_lossy(name).replace('\\', "/");
    let (is_encrypted, method) = (number(fields, 0, 2)? & 1 == 1, number(fields, 2, 2)?);
    if is_encrypted {
        skipped.push(phrase!("{path} is encrypted; skipped.", "{path} 已加密，已跳过。"));
    } else if method != 0 && method != 8 {
        skipped.push(phrase!(
            "{path} is packed by ZIP method {method}, which is not read; skipped.",
            "{path} 使用不支持的 ZIP 压缩方式 {method}，已跳过。"
        ));
    } else {
        let stored = Stored { deflated: method == 8, checksum: number(fields, 8, 4)? as u32, other_files: 0 };
        return Some(Entry { path, range, stored, unpacked: unpacked as u64 });
    }
    None
}
