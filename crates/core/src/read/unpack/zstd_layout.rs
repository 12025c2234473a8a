//! The layout of zstd frames and blocks, as far as it is read here and not by the decoder.

pub(super) const MAGIC: [u8; 4] = [0x28, 0xb5, 0x2f, 0xfd];
pub(super) const LONGEST_FRAME_HEADER_BYTES: usize = 18;
/// The magic number of a skippable frame, and then its length.
pub(super) const SKIPPABLE_HEADER_BYTES: usize = 8;
/// In the byte after a frame's magic number.
const HAS_CHECKSUM: u8 = 4;
const CHECKSUM_BYTES: usize = 4;
const BLOCK_HEADER_BYTES: usize = 3;
pub(super) const LARGEST_BLOCK_BYTES: usize = 128 << 10;
/// The type of a block that is one byte, repeated.
const RUN_LENGTH_BLOCK: usize = 1;
/// An empty last block and a checksum.
pub(super) const CLOSING_BLOCK: [u8; 7] = [1, 0, 0, 0, 0, 0, 0];
/// How far into a file with no known signature a frame is looked for.
const NEAR_START_BYTES: usize = 1024;

/// Whether bytes that are not text have a frame soon after their start.
pub(super) fn has_frame_near_start(bytes: &[u8]) -> bool {
    let start = &bytes[..bytes.len().min(NEAR_START_BYTES)];
    start.first() != Some(&b'{') && memchr::memmem::find(start, &MAGIC).is_some()
}

/// Whether the frame with this header ends in a checksum.
pub(super) fn has_checksum(header: &[u8]) -> bool {
    header[MAGIC.len()] & HAS_CHECKSUM != 0
}

/// If the bytes begin with the header of a skippable frame, how many bytes follow that header.
pub(super) fn skippable_length(bytes: &[u8]) -> Option<usize> {
    let [0x50..=0x5f, 0x2a, 0x4d, 0x18, a, b, c, d, ..] = *bytes else { return None };
    Some(u32::from_le_bytes([a, b, c, d]) as usize)
}

/// The block at the start, once all of it is there: with its header and, after a frame's last block, the checksum.
pub(super) fn first_block(bytes: &[u8], has_checksum: bool) -> Option<&[u8]> {
    let [low, middle, high] = *bytes.first_chunk::<BLOCK_HEADER_BYTES>()?;
    let header = u32::from_le_bytes([low, middle, high, 0]) as usize;
    let is_last = header & 1 == 1;
    let block_type = (header >> 1) & 0b11;
    let size = header >> 3;

    let content_length = if block_type == RUN_LENGTH_BLOCK {
        1
    } else if size > LARGEST_BLOCK_BYTES {
        // Such a size is damage, which the decoder reports without waiting for that many bytes.
        0
    } else {
        size
    };
    let checksum_length = if is_last && has_checksum { CHECKSUM_BYTES } else { 0 };
    bytes.get(..BLOCK_HEADER_BYTES + content_length + checksum_length)
}
