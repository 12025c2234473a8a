//! The innermost loop of reading: most of a log's bytes are inside strings.

const CHUNK_BYTES: usize = 16;
/// The bytes below this are control characters.
const FIRST_PRINTABLE: u8 = 0x20;

/// The position of the first quote, backslash or control byte at or after `at`, or the length if there is none.
#[inline]
pub(super) fn string_stop(bytes: &[u8], mut at: usize) -> usize {
    while let Some(chunk) = bytes.get(at..).and_then(<[u8]>::first_chunk::<CHUNK_BYTES>) {
        let stop = first_stop(chunk);
        if stop < CHUNK_BYTES {
            return at + stop;
        }
        at += CHUNK_BYTES;
    }
    while bytes.get(at).is_some_and(|byte| !matches!(*byte, b'"' | b'\\' | 0..FIRST_PRINTABLE)) {
        at += 1;
    }
    at
}

/// The position of the first stop in a chunk. With no stop, it is at least the chunk's length.
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
#[inline]
fn first_stop(chunk: &[u8; CHUNK_BYTES]) -> usize {
    use core::arch::wasm32::{u8x16_bitmask, u8x16_eq, u8x16_lt, u8x16_splat, v128_load, v128_or};
    // SAFETY: the reference covers the 16 bytes read, and WebAssembly loads need no alignment.
    let lanes = unsafe { v128_load(chunk.as_ptr().cast()) };
    let quotes = u8x16_eq(lanes, u8x16_splat(b'"'));
    let backslashes = u8x16_eq(lanes, u8x16_splat(b'\\'));
    let controls = u8x16_lt(lanes, u8x16_splat(FIRST_PRINTABLE));
    let stops = v128_or(v128_or(quotes, backslashes), controls);
    u8x16_bitmask(stops).trailing_zeros() as usize
}

/// The same without SIMD, by arithmetic on the chunk as one number.
#[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
#[inline]
fn first_stop(chunk: &[u8; CHUNK_BYTES]) -> usize {
    /// A 1 in every byte.
    const ONES: u128 = u128::MAX / 255;
    const TOP_BITS: u128 = ONES * 0x80;
    const QUOTES: u128 = ONES * b'"' as u128;
    const BACKSLASHES: u128 = ONES * b'\\' as u128;
    // Subtracting sets a byte's top bit when it was below the bound. Borrows only spoil bytes after the first such.
    let bytes_below = |word: u128, bound: u8| word.wrapping_sub(ONES * u128::from(bound)) & !word & TOP_BITS;

    let word = u128::from_le_bytes(*chunk);
    let quotes = bytes_below(word ^ QUOTES, 1);
    let backslashes = bytes_below(word ^ BACKSLASHES, 1);
    let controls = bytes_below(word, FIRST_PRINTABLE);
    (quotes | backslashes | controls).trailing_zeros() as usize / 8
}
