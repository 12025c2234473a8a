//! The innermost loop of reading: most of a log's bytes are inside strings.

/// The place of the first quote, backslash or control byte at or after `at`, or the length if there is none.
#[inline]
pub(super) fn string_stop(bytes: &[u8], mut at: usize) -> usize {
    while let Some(chunk) = bytes.get(at..).and_then(<[u8]>::first_chunk::<16>) {
        let stop = first_stop(chunk);
        if stop < 16 {
            return at + stop;
        }
        at += 16;
    }
    while bytes.get(at).is_some_and(|byte| !matches!(byte, b'"' | b'\\' | 0..0x20)) {
        at += 1;
    }
    at
}

#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
#[inline]
fn first_stop(chunk: &[u8; 16]) -> usize {
    use core::arch::wasm32::{u8x16_bitmask, u8x16_eq, u8x16_lt, u8x16_splat, v128_load, v128_or};
    // SAFETY: the reference covers the 16 bytes read, and WebAssembly loads need no alignment.
    let lanes = unsafe { v128_load(chunk.as_ptr().cast()) };
    let marks = v128_or(u8x16_eq(lanes, u8x16_splat(b'"')), u8x16_eq(lanes, u8x16_splat(b'\\')));
    u8x16_bitmask(v128_or(marks, u8x16_lt(lanes, u8x16_splat(0x20)))).trailing_zeros() as usize
}

#[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
#[inline]
fn first_stop(chunk: &[u8; 16]) -> usize {
    const ONES: u128 = u128::MAX / 255;
    let word = u128::from_le_bytes(*chunk);
    // Subtracting sets a byte's top bit when it was below the bound. Borrows only spoil bytes after the first such.
    let below = |word: u128, bound: u128| word.wrapping_sub(ONES * bound) & !word & (ONES * 0x80);
    let marks = below(word ^ (ONES * 0x22), 1) | below(word ^ (ONES * 0x5c), 1) | below(word, 0x20);
    marks.trailing_zeros() as usize / 8
}
