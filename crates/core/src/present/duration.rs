//! Lengths in words. Each rounds first and picks its unit after, so there is no false zero and no `59m 60s`.

use crate::derive::figure::Figure;
use crate::snapshot::{Bound, Length, Span};

const MILLISECOND: i64 = 1_000_000;
const SECOND: i64 = 1000 * MILLISECOND;
pub const MINUTE: Length = Length::from_milliseconds(60_000);
pub const DASH: &str = "—";

/// In whole units. Halves are rounded up, and a bound outward, so that it still holds.
fn rounded(length: Length, unit: i64, bound: Bound) -> i64 {
    let lift = match bound {
        Bound::AtMost => unit - 1,
        Bound::AtLeast => 0,
        Bound::Exact | Bound::About => unit / 2,
    };
    length.nanoseconds().saturating_add(lift) / unit
}

/// Writes a whole number of some fraction of a unit, with no digit lost and no trailing zero. `unit` is a power of ten.
pub(crate) fn write_decimal(count: i64, unit: i64) -> String {
    let written = format!("{}.{:02$}", count / unit, count % unit, unit.ilog10() as usize);
    written.trim_end_matches('0').trim_end_matches('.').into()
}

fn two_units(count: i64, per_large: i64, large: char, small: char) -> String {
    match (count / per_large, count % per_large) {
        (whole, 0) => format!("{whole}{large}"),
        (whole, rest) => format!("{whole}{large} {rest}{small}"),
    }
}

/// `<1ms`, `12ms`, `0.8s`, `35.3s`, `6m 45s`, `3h 2m`.
pub fn brief(length: Length) -> String {
    bounded(length, Bound::Exact)
}

/// [`brief`], with the sign of its bound.
pub fn bounded(length: Length, bound: Bound) -> String {
    let [milliseconds, tenths, seconds, minutes] =
        [MILLISECOND, SECOND / 10, SECOND, 60 * SECOND].map(|unit| rounded(length, unit, bound));
    let figure = match bound {
        Bound::Exact if length.nanoseconds() < MILLISECOND => "<1ms".into(),
        Bound::AtLeast if length.nanoseconds() < MILLISECOND => format!("{}ms", self::milliseconds(length)),
        _ if milliseconds < 100 => format!("{}ms", milliseconds.max(1)),
        _ if tenths < 600 => format!("{}s", write_decimal(tenths, 10)),
        _ if seconds < 3600 => two_units(seconds, 60, 'm', 's'),
        _ => two_units(minutes, 60, 'h', 'm'),
    };
    format!("{}{figure}", sign(bound))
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
    match rounded(length, SECOND / 100, bound) {
        hundredths if hundredths < 6000 && rounded(length, MILLISECOND, bound) >= 10 => {
            format!("{}.{:02}s", hundredths / 100, hundredths % 100)
        }
        _ => bounded(length, bound).trim_start_matches(sign(bound)).into(),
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
    let mut losers: Vec<usize> = (0..shares.len()).filter(|place| shares[*place] > 0.0).collect();
    losers.sort_by(|first, second| shares[*second].fract().total_cmp(&shares[*first].fract()));
    let missing = 100_u32.saturating_sub(percentages.iter().sum());
    losers.into_iter().take(missing as usize).for_each(|place| percentages[place] += 1);
    percentages
}

/// A ruler's label. It keeps every digit, so that neighbours differ at any zoom.
pub fn ruler(nanoseconds: i64) -> String {
    if nanoseconds < SECOND {
        return if nanoseconds == 0 { "0".into() } else { format!("{}ms", write_decimal(nanoseconds, MILLISECOND)) };
    }
    let minutes = nanoseconds / (60 * SECOND);
    let rest = nanoseconds % (60 * SECOND);
    let parts = [
        (minutes >= 60).then(|| format!("{}h", minutes / 60)),
        (minutes % 60 > 0).then(|| format!("{}m", minutes % 60)),
        (rest > 0).then(|| format!("{}s", write_decimal(rest, SECOND))),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
}
