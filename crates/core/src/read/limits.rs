//! The sizes past which an input is refused. `docs/formats.md` states them.

use crate::Error;
use crate::error::error;
use crate::phrase::{Phrase, group_digits};

pub(super) const MEBIBYTE: u64 = 1 << 20;
/// The size of the pieces in which input is best read.
pub const PIECE_BYTES: usize = 256 << 10;
pub const UNPACKED_BYTES: u64 = 1536 * MEBIBYTE;
pub(crate) const LINE_BYTES: usize = 256 << 20;
const NODES: usize = 4_000_000;
pub(crate) const SPANS: usize = 2_000_000;
pub const ARCHIVE_ENTRIES: usize = 20_000;
pub(crate) const PACKING_LAYERS: usize = 4;
pub(crate) const DAMAGED_FRAMES: usize = 1000;
pub(crate) const ZSTD_WINDOW_BYTES: u64 = 128 * MEBIBYTE;
/// Real logs pack about 5 to 30 times. The ratio only applies past the allowance, so a small file is never refused.
const PACKING_RATIO: u64 = 400;
const RATIO_ALLOWANCE: u64 = 64 * MEBIBYTE;
/// How many files over the ratio are skipped before the rest are not tried. Finding each one out takes work.
pub(crate) const FILES_OVER_RATIO: usize = 20;
/// How many lines may pass before one must be of a known format.
pub(crate) const UNRECOGNISED_LINES: usize = 10_000;

pub(crate) fn check_size(unpacked: u64) -> Result<(), Error> {
    if unpacked <= UNPACKED_BYTES {
        return Ok(());
    }
    let limit = group_digits(UNPACKED_BYTES / MEBIBYTE);
    Err(error!(
        TooLarge,
        "The log is over the size limit of {limit} MiB unpacked.", "日志解压后超过 {limit} MiB 的大小上限。"
    ))
}

pub(super) fn check_node_count(count: usize) -> Result<(), Error> {
    if count <= NODES {
        return Ok(());
    }
    Err(too_many(NODES, "calls and messages", "个调用和消息"))
}

/// The files of an archive share the allowance, or else many small ones would add up to a huge one.
pub(crate) fn check_ratio(packed: u64, unpacked: u64, other_files: usize) -> Result<(), Error> {
    let allowance = RATIO_ALLOWANCE / (other_files as u64 + 1);
    if unpacked <= allowance || unpacked / PACKING_RATIO <= packed {
        return Ok(());
    }
    Err(over_ratio())
}

pub(crate) fn over_ratio() -> Error {
    error!(
        TooLarge,
        "The file unpacks to more than {PACKING_RATIO} times its size, which is over the limit on unpacked size.",
        "文件解压后超过自身大小的 {PACKING_RATIO} 倍，超出解压大小上限。"
    )
}

pub(crate) fn line_too_long(line: u32) -> Error {
    let limit = LINE_BYTES as u64 / MEBIBYTE;
    error!(
        TooLarge,
        "Line {line} is over the line length limit of {limit} MiB.", "第 {line} 行超过 {limit} MiB 的行长上限。"
    )
}

pub(crate) fn nothing_recognised(refusal: Error) -> Error {
    let Phrase { english, chinese } = refusal.message;
    let limit = group_digits(UNRECOGNISED_LINES as u64);
    error!(Unrecognised, "{english} Only the first {limit} lines were tried.", "{chinese}只尝试了前 {limit} 行。")
}

/// The refusal for more than `limit` of something.
pub(crate) fn too_many(limit: usize, english: &str, chinese: &str) -> Error {
    let limit = group_digits(limit as u64);
    error!(TooLarge, "The input is over the limit of {limit} {english}.", "输入超过 {limit} {chinese}的上限。")
}

pub(crate) fn out_of_memory() -> Error {
    error!(
        TooLarge,
        "There is not enough memory to open this log. Close other tabs, or open a smaller part of it.",
        "内存不足，无法打开此日志。请关闭其他标签页，或只打开其中一部分。"
    )
}

pub(crate) fn reserve(bytes: &mut Vec<u8>, more: usize) -> Result<(), Error> {
    bytes.try_reserve(more).map_err(|_| out_of_memory())
}

/// Grows WebAssembly's memory in one step, if there is room. In a large memory, each step makes V8 collect its garbage.
pub fn grow_memory_for(bytes: u64) {
    if bytes <= UNPACKED_BYTES {
        let _ = check_headroom(bytes as usize);
    }
}

/// A memory that is larger than the log may have room for it in pieces, which one step would pass over.
pub(crate) fn grow_memory_for_log(log_bytes: u64) {
    if log_bytes > memory_bytes() {
        grow_memory_for(log_bytes);
    }
}

#[cfg(target_arch = "wasm32")]
fn memory_bytes() -> u64 {
    const PAGE_BYTES: u64 = 64 << 10;
    core::arch::wasm32::memory_size(0) as u64 * PAGE_BYTES
}

/// Only WebAssembly's memory has to be grown.
#[cfg(not(target_arch = "wasm32"))]
fn memory_bytes() -> u64 {
    u64::MAX
}

/// Makes sure that `bytes` could be allocated. A failed allocation aborts WebAssembly, so reading stops while there is
/// still room for the small allocations, which cannot report failure.
pub(crate) fn check_headroom(bytes: usize) -> Result<(), Error> {
    let mut probe = Vec::new();
    reserve(&mut probe, bytes)?;
    std::hint::black_box(&probe);
    Ok(())
}
