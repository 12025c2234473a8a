//! Reads a JSON value as a number.

use super::parse::JsonKind;
use super::value::Value;

/// So many digits always fit in a `u64`.
const MOST_DIGITS: usize = 19;
/// The first number that has more than [`MOST_DIGITS`].
const WHOLE_LIMIT: f64 = 1e19;

impl Value<'_> {
    pub fn number(self) -> Option<f64> {
        self.token_of_kind(JsonKind::Number)?;
        let source = str::from_utf8(self.raw()).ok()?;
        source.parse().ok()
    }

    /// A number written as plain digits, the commonest sort.
    #[inline]
    pub fn digits(self) -> Option<u64> {
        parse_digits(self.raw())
    }

    /// A whole number that is not negative, also when written as `3.0`.
    pub fn whole(self) -> Option<u64> {
        self.token_of_kind(JsonKind::Number)?;
        if let Some(whole) = self.digits() {
            return Some(whole);
        }
        match self.number() {
            Some(number) if number.fract() == 0.0 && (0.0..WHOLE_LIMIT).contains(&number) => Some(number as u64),
            _ => self.rejected(JsonKind::Number),
        }
    }

    /// A whole number that may be quoted, as 64-bit numbers often are.
    pub fn whole_or_quoted(self) -> Option<u64> {
        if self.kind() != JsonKind::String {
            return self.whole();
        }
        parse_digits(&self.string_bytes()).or_else(|| self.rejected(JsonKind::Number))
    }

    /// A whole number that fits in 32 bits.
    pub fn whole_u32(self) -> Option<u32> {
        let whole = self.whole()?;
        u32::try_from(whole).ok().or_else(|| self.rejected(JsonKind::Number))
    }
}

#[inline]
fn parse_digits(bytes: &[u8]) -> Option<u64> {
    if bytes.is_empty() || bytes.len() > MOST_DIGITS {
        return None;
    }
    let mut number = 0;
    for byte in bytes {
        let digit = byte.wrapping_sub(b'0');
        if digit > 9 {
            return None;
        }
        number = number * 10 + u64::from(digit);
    }
    Some(number)
}
