//! Lengths in words. A length is rounded before its unit is picked, so there is no false zero and no `59m 60s`.

use crate::derive::figure::Figure;
use crate::snapshot::{Bound, Length, Span};

const MILLISECOND: i64 = 1_000_000;
const SECOND: i64 = 1000 * MILLISECOND;
pub const MINUTE: Length = Length::from_milliseconds(60_000);
pub const DASH: &str = "—";

/// In whole units. Halves are rounded up, and a bound outward, so that it still holds.
fn rounded(length: Length, unit: i64, bound: Bound) -> i64 {
    let added = match bound {
        Bound::AtMost => unit - 1,
        Bound::AtLeast => 0,
        Bound::Exact | Bound::About => unit / 2,
    };
    length.nanoseconds().saturating_add(added) / unit
}

/// Writes a whole number of some fraction of a unit, with no digit lost and no trailing zero. `unit` is a power of ten.
pub(crate) fn write_decimal(count: i64, unit: i64) -> String {
    let whole = count / unit;
    let fraction = count % unit;
    let digits = unit.ilog10() as usize;
    let written = format!("{whole}.{fraction:0digits$}");
    written.trim_end_matches('0').trim_end_matches('.').into()
}

/// Writes a count of the small unit, 60 of which make the large one: `6m 45s`, `3h`.
fn two_units(count: i64, large_unit: char, small_unit: char) -> String {
    let whole = count / 60;
    let rest = count % 60;
    if rest == 0 { format!("{whole}{large_unit}") } else { format!("{whole}{large_unit} {rest}{small_unit}") }
}

/// `<1ms`, `12ms`, `0.8s`, `35.3s`, `6m 45s`, `3h 2m`.
pub fn brief(length: Length) -> String {
    bounded(length, Bound::Exact)
}

/// [`brief`], with the sign of its bound.
pub fn bounded(length: Length, bound: Bound) -> String {
    format!("{}{}", sign(bound), without_sign(length, bound))
}

/// [`bounded`], for where words say the bound.
pub(crate) fn without_sign(length: Length, bound: Bound) -> String {
    if length.nanoseconds() < MILLISECOND {
        match bound {
            Bound::Exact => return "<1ms".into(),
            Bound::AtLeast => return format!("{}ms", milliseconds(length)),
            Bound::AtMost | Bound::About => {}
        }
    }
    let whole_milliseconds = rounded(length, MILLISECOND, bound);
    if whole_milliseconds < 100 {
        return format!("{}ms", whole_milliseconds.max(1));
    }
    let tenths = rounded(length, SECOND / 10, bound);
    if tenths < 60 * 10 {
        return format!("{}s", write_decimal(tenths, 10));
    }
    let seconds = rounded(length, SECOND, bound);
    if seconds < 60 * 60 {
        return two_units(seconds, 'm', 's');
    }
    let minutes = rounded(length, 60 * SECOND, bound);
    two_units(minutes, 'h', 'm')
}

/// [`bounded`], or a dash.
pub fn of(figure: Option<Figure>) -> String {
    figure.map_or(DASH.into(), |figure| bounded(figure.value, figure.bound))
}

pub fn sign(bound: Bound) -> &'static str {
    match bound {
        Bound::Exact => "",
        Bound::AtMost => "≤",
        Bound::AtLeast => "≥",
        Bound::About => "~",
    }
}

/// A Trajectory cell's duration: `+0.8s`, `≤2s`, or a dash for what was not measured.
pub fn cell(span: Span, bound: Bound) -> String {
    match span.length() {
        None => DASH.into(),
        Some(length) if bound != Bound::Exact || length.nanoseconds() < MILLISECOND => bounded(length, bound),
        Some(length) => format!("+{}", brief(length)),
    }
}

/// A hover title's duration: `4ms`, `0.05s`, `1.80s`, `6m 45s`. Words beside it say if it is a bound.
pub fn title(length: Length, bound: Bound) -> String {
    let hundredths = rounded(length, SECOND / 100, bound);
    let is_under_a_minute = hundredths < 60 * 100;
    if is_under_a_minute && rounded(length, MILLISECOND, bound) >= 10 {
        format!("{}.{:02}s", hundredths / 100, hundredths % 100)
    } else {
        without_sign(length, bound)
    }
}

/// In milliseconds, with no unit.
pub fn milliseconds(length: Length) -> String {
    write_decimal(length.nanoseconds(), MILLISECOND)
}

/// Every digit that is known, in milliseconds.
pub fn exact(length: Length) -> String {
    milliseconds(length) + " ms"
}

/// Every digit below a minute, and from there [`bounded`].
pub fn precise(length: Length, bound: Bound) -> String {
    if length < MINUTE {
        format!("{} {}", sign(bound), exact(length)).trim_start().into()
    } else {
        bounded(length, bound)
    }
}

/// Whole percentages that add up to 100: those that lose most by rounding down get the rest.
pub fn percentages(lengths: &[Length]) -> Vec<u32> {
    let whole = lengths.iter().copied().sum::<Length>();
    let shares: Vec<f64> = lengths.iter().map(|length| length.share_of(whole) * 100.0).collect();
    let mut percentages: Vec<u32> = shares.iter().map(|share| *share as u32).collect();
    let mut by_loss: Vec<usize> = (0..shares.len()).filter(|index| shares[*index] > 0.0).collect();
    by_loss.sort_by(|first, second| shares[*second].fract().total_cmp(&shares[*first].fract()));
    let missing = 100_u32.saturating_sub(percentages.iter().sum());
    for index in by_loss.into_iter().take(missing as usize) {
        percentages[index] += 1;
    }
    percentages
}

/// A ruler's label. Every digit is kept, so that neighbours differ at any zoom.
pub fn ruler(nanoseconds: i64) -> String {
    if nanoseconds == 0 {
        return "0".into();
    }
    if nanoseconds < SECOND {
        return format!("{}ms", write_decimal(nanoseconds, MILLISECOND));
    }
    let all_minutes = nanoseconds / (60 * SECOND);
    let hours = all_minutes / 60;
    let minutes = all_minutes % 60;
    let rest = nanoseconds % (60 * SECOND);
    let mut parts = Vec::new();
    if hours > 0 {
        parts.push(format!("{hours}h"));
    }
    if minutes > 0 {
        parts.push(format!("{minutes}m"));
    }
    if rest > 0 {
        parts.push(format!("{}s", write_decimal(rest, SECOND)));
    }
    parts.join(" ")
}
