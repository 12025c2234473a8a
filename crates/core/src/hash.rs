//! The hash behind row keys. Links hold those keys, so its results must never change.

/// Folds one number into a hash.
#[inline]
pub(crate) fn mix(hash: u64, value: u64) -> u64 {
    let spread = (hash.rotate_left(23) ^ value).wrapping_add(0x2545_f491_4f6c_dd1d).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    spread ^ (spread >> 29)
}

pub fn of_bytes(bytes: &[u8]) -> u64 {
    let (words, rest) = bytes.as_chunks::<8>();
    let hash = words.iter().fold(bytes.len() as u64, |hash, word| mix(hash, u64::from_le_bytes(*word)));
    mix(hash, rest.iter().fold(0, |word, byte| word << 8 | u64::from(*byte)))
}
