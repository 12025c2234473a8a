//! Dates, in the reader's own time.

use crate::snapshot::Instant;
use jiff::tz::Offset;

/// How many seconds the reader's clock is ahead of UTC at an instant.
pub type Zone = fn(Instant) -> i32;

fn local_time(instant: Instant, zone: Zone) -> jiff::civil::DateTime {
    let offset = Offset::from_seconds(zone(instant)).unwrap_or(Offset::UTC);
    offset.to_datetime(instant.timestamp())
}

/// `2026-03-01 14:05`
pub fn minute(instant: Instant, zone: Zone) -> String {
    let time = local_time(instant, zone);
    format!("{} {:02}:{:02}", time.date(), time.hour(), time.minute())
}

/// `2026-03-01 14:05:09.120`
pub(crate) fn millisecond(instant: Instant, zone: Zone) -> String {
    let time = local_time(instant, zone);
    format!("{}:{:02}.{:03}", minute(instant, zone), time.second(), time.millisecond())
}
