//! Lengths in words. Each rounds first and picks its unit after, so there is no false zero and no `59m 60s`.

use crate::snapshot::{Length, Span};

const MILLISECOND: i64 = 1_000_000;
const SECOND: i64 = 1000 * MILLISECOND;
pub(crate) const DASH: &str = "—";

/// In whole units, with halves rounded up.
fn rounded(length: Length, unit: i64) -> i64 {
    length.nanoseconds().saturating_add(unit / 2) / unit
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

/// `<1ms`, `12ms`, `0.8s`, `235.3s`, `12m 5s`, `3h 2m`.
pub(crate) fn brief(length: Length) -> String {
    let (milliseconds, tenths, seconds) =
        (rounded(length, MILLISECOND), rounded(length, SECOND / 10), rounded(length, SECOND));
    match () {
        () if length.nanoseconds() < MILLISECOND => "<1ms".into(),
        () if milliseconds < 100 => format!("{milliseconds}ms"),
        () if tenths < 6000 && tenths % 10 == 0 => format!("{}s", tenths / 10),
        () if tenths < 6000 => format!("{}.{}s", tenths / 10, tenths % 10),
        () if seconds < 3600 => two_units(seconds, 60, 'm', 's'),
        () => two_units(rounded(length, 60 * SECOND), 60, 'h', 'm'),
    }
}

/// [`brief`], with `≤` if it is a bound.
pub(crate) fn bounded(length: Length, at_most: bool) -> String {
    if at_most { format!("≤{}", brief(length).trim_start_matches('<')) } else { brief(length) }
}

/// A Trajectory cell's duration: `+0.8s`, `≤2s`, or a dash for what was not measured.
pub(crate) fn cell(span: Span, at_most: bool) -> String {
    match span.length() {
        None => DASH.into(),
        Some(length) if at_most || length.nanoseconds() < MILLISECOND => bounded(length, at_most),
        Some(length) => format!("+{}", brief(length)),
    }
}

/// A hover title's duration: `4ms`, `0.05s`, `1.80s`.
pub(crate) fn title(length: Length) -> String {
    let hundredths = rounded(length, SECOND / 100);
    if rounded(length, MILLISECOND) < 10 {
        brief(length)
    } else {
        format!("{}.{:02}s", hundredths / 100, hundredths % 100)
    }
}

/// In milliseconds, with no unit.
pub(crate) fn milliseconds(length: Length) -> String {
    write_decimal(length.nanoseconds(), MILLISECOND)
}

/// Every digit that is known, in milliseconds.
pub(crate) fn exact(length: Length) -> String {
    milliseconds(length) + " ms"
}

/// A ruler's label. It keeps every digit, so that neighbours differ at any zoom.
pub(crate) fn ruler(nanoseconds: i64) -> String {
    if nanoseconds < SECOND {
        return if nanoseconds == 0 { "0".into() } else { format!("{}ms", write_decimal(nanoseconds, MILLISECOND)) };
    }
    let (minutes, rest) = (nanoseconds / (60 * SECOND), nanoseconds % (60 * SECOND));
    let parts = [
        (minutes >= 60).then(|| format!("{}h", minutes / 60)),
        (minutes % 60 > 0).then(|| format!("{}m", minutes % 60)),
        (rest > 0).then(|| format!("{}s", write_decimal(rest, SECOND))),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
}
