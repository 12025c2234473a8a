//! The list of a ZIP archive's files. dsh's export uses data descriptors, so sizes come from the central directory.
//!
//! Entries are pushed through the same resumable unpacker as any file.

use super::limits;
use super::unpack::ZipPacking;
use crate::Error;
use crate::phrase::{Phrase, phrase};
use crate::snapshot::Warnings;
use memchr::memmem;
use rawzip::{CompressionMethod, ZipArchive};
use std::ops::Range;

/// How many of a file's first bytes [`is_archive`] needs.
pub(super) const SIGNATURE_BYTES: usize = 4;
const LOCAL_HEADER: &[u8] = b"PK\x03\x04";
const DIRECTORY_END: &[u8] = b"PK\x05\x06";
const DESCRIPTOR: &[u8] = b"PK\x07\x08";

// Where the fields of a local header lie.
const FLAGS_OFFSET: usize = 6;
const METHOD_OFFSET: usize = 8;
const CHECKSUM_OFFSET: usize = 14;
const PACKED_SIZE_OFFSET: usize = 18;
const NAME_LENGTH_OFFSET: usize = 26;
const EXTRA_LENGTH_OFFSET: usize = 28;
const NAME_OFFSET: usize = 30;
const ENCRYPTED_FLAG: u16 = 1;

#[derive(Clone, Debug)]
pub struct ZipEntry {
    pub path: String,
    /// Where its packed bytes lie in the archive.
    pub range: Range<usize>,
    pub packing: ZipPacking,
    /// 0 if the archive's directory cannot be read.
    pub unpacked_size: u64,
}

pub(crate) fn is_archive(start: &[u8]) -> bool {
    start.starts_with(LOCAL_HEADER) || start.starts_with(DIRECTORY_END)
}

pub fn entries(archive: &[u8], warnings: &mut Warnings) -> Result<Vec<ZipEntry>, Error> {
    let ZipListing { mut entries, problems } =
        ZipListing::from_directory(archive).unwrap_or_else(|| ZipListing::from_local_headers(archive));
    if entries.len() + problems.len() > limits::ARCHIVE_ENTRIES {
        return Err(limits::too_many(limits::ARCHIVE_ENTRIES, "archive entries", "个压缩包条目"));
    }
    // A session that lacks one of these files shows that by itself.
    for message in problems {
        warnings.skip_without_loss(None, || message);
    }
    let other_files = entries.len().saturating_sub(1);
    for entry in &mut entries {
        entry.packing.other_files = other_files;
    }
    Ok(entries)
}

/// What the directory and a file's own header both say.
struct ZipHeader<'a> {
    name: &'a [u8],
    is_encrypted: bool,
    method: CompressionMethod,
    checksum: u32,
    range: Range<usize>,
    unpacked_size: u64,
}

#[derive(Default)]
struct ZipListing {
    entries: Vec<ZipEntry>,
    /// A warning for each file that is skipped, and for a directory that cannot be read.
    problems: Vec<Phrase>,
}

impl ZipListing {
    fn from_directory(archive: &[u8]) -> Option<Self> {
        let directory = ZipArchive::from_slice(archive).ok()?;
        let mut listing = Self::default();
        for header in directory.entries().take(limits::ARCHIVE_ENTRIES + 1) {
            let header = header.ok()?;
            let file = directory.get_entry(header.wayfinder()).ok()?;
            let (start, end) = file.compressed_data_range();
            listing.add(ZipHeader {
                name: header.file_path().as_bytes(),
                is_encrypted: header.flags().is_encrypted(),
                method: header.compression_method(),
                checksum: header.crc32(),
                range: start as usize..end as usize,
                unpacked_size: header.uncompressed_size_hint(),
            });
        }
        // Files that share their bytes would make a small archive endless work.
        let mut unclaimed_bytes = archive.len();
        for entry in &listing.entries {
            unclaimed_bytes = unclaimed_bytes.checked_sub(entry.range.len())?;
        }
        Some(listing)
    }

    /// For an archive that was cut short: each file reaches to the next header.
    fn from_local_headers(archive: &[u8]) -> Self {
        let mut listing = Self::default();
        listing.problems.push(phrase!(
            "The archive's directory is torn or damaged. Its files were found by their own headers.",
            "压缩包的目录被截断或已损坏。已根据各文件头找出其中的文件。"
        ));
        let starts: Vec<usize> = memmem::find_iter(archive, LOCAL_HEADER).take(limits::ARCHIVE_ENTRIES + 1).collect();
        for (index, &start) in starts.iter().enumerate() {
            let next_start = starts.get(index + 1).copied().unwrap_or(archive.len());
            if let Some(header) = read_local_header(archive, start, next_start) {
                listing.add(header);
            }
        }
        listing
    }

    fn add(&mut self, header: ZipHeader) {
        // Some Windows tools write backslashes.
        let path = String::from_utf8_lossy(header.name).replace('\\', "/");
        let deflated = header.method == CompressionMethod::DEFLATE;
        if header.is_encrypted {
            self.problems.push(phrase!("{path} is encrypted; skipped.", "{path} 已加密，已跳过。"));
        } else if !deflated && header.method != CompressionMethod::STORE {
            let method = header.method.as_u16();
            self.problems.push(phrase!(
                "{path} is packed by ZIP method {method}, which is not read; skipped.",
                "{path} 使用不支持的 ZIP 压缩方式 {method}，已跳过。"
            ));
        } else {
            let packing = ZipPacking { deflated, checksum: header.checksum, other_files: 0 };
            self.entries.push(ZipEntry { path, range: header.range, packing, unpacked_size: header.unpacked_size });
        }
    }
}

/// Reads the local header at `start`. The file's data ends no later than `next_start`.
fn read_local_header(archive: &[u8], start: usize, next_start: usize) -> Option<ZipHeader<'_>> {
    let header = &archive[start..];
    let name_end = NAME_OFFSET + usize::from(read_u16(header, NAME_LENGTH_OFFSET)?);
    let data_start = start + name_end + usize::from(read_u16(header, EXTRA_LENGTH_OFFSET)?);
    let mut data = archive.get(data_start..next_start)?;
    let mut checksum = read_u32(header, CHECKSUM_OFFSET)?;
    let packed_size = read_u32(header, PACKED_SIZE_OFFSET)? as usize;

    if packed_size > 0 {
        data = &data[..packed_size.min(data.len())];
    } else if let Some(descriptor_offset) = memmem::rfind(data, DESCRIPTOR) {
        // A writer that streams gives the size and the checksum after the data, in a descriptor.
        data = &data[..descriptor_offset];
        let checksum_start = data_start + descriptor_offset + DESCRIPTOR.len();
        checksum = read_u32(archive, checksum_start).unwrap_or(checksum);
    }
    Some(ZipHeader {
        name: header.get(NAME_OFFSET..name_end)?,
        is_encrypted: read_u16(header, FLAGS_OFFSET)? & ENCRYPTED_FLAG != 0,
        method: CompressionMethod::new(read_u16(header, METHOD_OFFSET)?),
        checksum,
        range: data_start..data_start + data.len(),
        unpacked_size: 0,
    })
}

fn read_u16(bytes: &[u8], at: usize) -> Option<u16> {
    Some(u16::from_le_bytes(*bytes.get(at..)?.first_chunk()?))
}

fn read_u32(bytes: &[u8], at: usize) -> Option<u32> {
    Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?))
}
