//! The machine's time zone.

use sublane_core::snapshot::Instant;

/// How many seconds the machine's clock is ahead of UTC at an instant.
pub(crate) fn utc_offset_seconds(instant: Instant) -> i32 {
    let milliseconds = (instant.nanoseconds() / 1_000_000) as f64;
    let minutes_behind = js_sys::Date::new(&milliseconds.into()).get_timezone_offset();
    (minutes_behind * -60.0) as i32
}
