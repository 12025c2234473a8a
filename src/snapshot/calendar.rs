//! Instants as dates, in RFC 3339. A date library would outweigh these two functions many times.

use super::Instant;

const SECOND: i64 = 1_000_000_000;
const DAYS_BEFORE_MONTH: [i64; 12] = [0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334];

/// Days from 1970 to the first of a month, which counts from 1.
fn days_to(year: i64, month: usize) -> i64 {
    let leap_years = |last: i64| last / 4 - last / 100 + last / 400;
    (year - 1970) * 365 + leap_years(year - i64::from(month <= 2)) - leap_years(1969) + DAYS_BEFORE_MONTH[month - 1]
}

impl Instant {
    pub fn from_rfc_3339(text: &[u8]) -> Option<Self> {
        let number = |digits: &[u8]| {
            digits.iter().try_fold(0, |sum, digit| digit.is_ascii_digit().then(|| sum * 10 + i64::from(digit - b'0')))
        };
        let field = |at: usize, range: std::ops::RangeInclusive<i64>| {
            number(text.get(at..at + 2)?).filter(|value| range.contains(value))
        };
        let days = days_to(number(text.get(..4)?)?, field(5, 1..=12)? as usize) + field(8, 1..=31)? - 1;
        let seconds = days * 86_400 + field(11, 0..=23)? * 3600 + field(14, 0..=59)? * 60 + field(17, 0..=60)?;
        let rest = text[19..].strip_prefix(b".").unwrap_or(&text[19..]);
        let (fraction, zone) = rest.split_at(rest.iter().take_while(|byte| byte.is_ascii_digit()).count());
        let fraction = &fraction[..fraction.len().min(9)];
        let offset = match zone {
            [b'Z' | b'z'] => 0,
            [sign @ (b'+' | b'-'), _, _, b':', _, _] => {
                (number(&zone[1..3])? * 3600 + number(&zone[4..])? * 60) * if *sign == b'+' { 1 } else { -1 }
            }
            _ => return None,
        };
        let fraction = number(fraction)? * 10_i64.pow(9 - fraction.len() as u32);
        Self::from_nanoseconds((seconds - offset).checked_mul(SECOND)?.checked_add(fraction)?.try_into().ok()?)
    }

    /// In UTC, with every digit that is not a trailing zero past the milliseconds.
    pub fn to_rfc_3339(self) -> String {
        let (seconds, fraction) = (self.nanoseconds() / SECOND, self.nanoseconds() % SECOND);
        let days = seconds / 86_400;
        let year = (1970..=1970 + days / 365).rev().find(|year| days_to(*year, 1) <= days).unwrap_or(1970);
        let month = (1..=12).rev().find(|month| days_to(year, *month) <= days).unwrap_or(1);
        let day = days - days_to(year, month) + 1;
        let (hour, minute, second) = (seconds / 3600 % 24, seconds / 60 % 60, seconds % 60);
        let fraction = format!("{fraction:09}");
        let fraction = fraction.strip_suffix("000000").or(fraction.strip_suffix("000")).unwrap_or(&fraction);
        format!("{year}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}.{fraction}Z")
    }
}
