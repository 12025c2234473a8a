//! Dates, in the reader's own time.

use crate::derive::calendar::{Zone, local_time};
use crate::snapshot::Instant;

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
