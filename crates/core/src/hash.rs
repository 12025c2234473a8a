//! The hash behind row keys. Links hold those keys, so its results must never change.

const INCREMENT: u64 = 0x2545_f491_4f6c_dd1d;
const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;

/// Folds one number into a hash.
#[inline]
pub(crate) fn mix(hash: u64, value: u64) -> u64 {
    let combined = hash.rotate_left(23) ^ value;
    let spread = combined.wrapping_add(INCREMENT).wrapping_mul(MULTIPLIER);
    spread ^ (spread >> 29)
}

pub fn of_bytes(bytes: &[u8]) -> u64 {
    let (words, rest) = bytes.as_chunks::<8>();
    let mut hash = bytes.len() as u64;
    for word in words {
        hash = mix(hash, u64::from_le_bytes(*word));
    }
    let mut last_word = 0;
    for byte in rest {
        last_word = last_word << 8 | u64::from(*byte);
    }
    mix(hash, last_word)
}
