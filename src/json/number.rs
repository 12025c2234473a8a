//! Decimal numbers. The standard parser and printer would add 20 KB to the download, for digits that no stamp has.

/// Reads a number written as in JSON. It is exact up to 15 digits, and within a rounding step or two past that.
pub(crate) fn parse_decimal(text: &[u8]) -> Option<f64> {
    let (sign, text) = text.strip_prefix(b"-").map_or((1.0, text), |rest| (-1.0, rest));
    let mut halves = text.splitn(2, |byte| matches!(byte, b'e' | b'E'));
    let digits = halves.next().filter(|digits| digits.iter().any(u8::is_ascii_digit))?;
    let mut exponent = halves.next().map_or(Some(0), |text| str::from_utf8(text).ok()?.parse::<i32>().ok())?;
    let (mut whole, mut is_fraction) = (0_u64, false);
    for byte in digits {
        match byte {
            b'.' if !is_fraction => is_fraction = true,
            b'0'..=b'9' if whole < u64::MAX / 10 => {
                whole = whole * 10 + u64::from(byte - b'0');
                exponent = exponent.saturating_sub(is_fraction.into());
            }
            b'0'..=b'9' => exponent = exponent.saturating_add((!is_fraction).into()),
            _ => return None,
        }
    }
    let scale = (0..exponent.unsigned_abs().min(308)).fold(1.0, |scale, _| scale * 10.0);
    Some(sign * if exponent < 0 { whole as f64 / scale } else { whole as f64 * scale })
}

/// Writes a whole number of some fraction of a unit, with no digit lost and no trailing zero. `unit` is a power of ten.
pub(crate) fn write_decimal(count: i64, unit: i64) -> String {
    let (sign, count, unit) = (if count < 0 { "-" } else { "" }, count.unsigned_abs(), unit.unsigned_abs());
    let fraction = format!("{:0width$}", count % unit, width = unit.ilog10() as usize);
    format!("{sign}{}.{fraction}", count / unit).trim_end_matches('0').trim_end_matches('.').into()
}

/// Writes a number to at most two decimals.
pub(crate) fn hundredths(value: f64) -> String {
    write_decimal((value * 100.0).round() as i64, 100)
}
