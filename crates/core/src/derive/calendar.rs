//! Days, by the reader's own clock.

use super::Run;
use crate::hash::mix;
use crate::snapshot::{Instant, Interval, NodeId};
use jiff::civil::{Date, DateTime};
use jiff::tz::Offset;
use serde::{Deserialize, Serialize};
use std::fmt;

const NANOSECONDS_PER_SECOND: i64 = 1_000_000_000;
const NANOSECONDS_PER_DAY: i64 = 86_400 * NANOSECONDS_PER_SECOND;
/// From 2024 to 2031, counted from 1970.
const DAYS_SAMPLED: std::ops::Range<i64> = 19_723..22_280;
/// How many of a node's ancestors are asked for a stamp.
const ANCESTORS_ASKED: usize = 8;

/// How many seconds the reader's clock is ahead of UTC at an instant.
pub type Zone = fn(Instant) -> i32;

pub fn local_time(instant: Instant, zone: Zone) -> DateTime {
    let offset = Offset::from_seconds(zone(instant)).unwrap_or(Offset::UTC);
    offset.to_datetime(instant.timestamp())
}

/// Zones whose clocks agree week by week have the same hash.
pub fn zone_hash(zone: Zone) -> u64 {
    let instants = DAYS_SAMPLED.step_by(7).map(|day| Instant::ZERO.shifted(day * NANOSECONDS_PER_DAY));
    instants.fold(0, |hash, instant| mix(hash, zone(instant) as u64))
}

/// A date, as a count of days since 1970.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Day(pub i32);

impl Day {
    /// `None` for a stamp that counts from some local zero.
    pub fn of(instant: Instant, zone: Zone) -> Option<Self> {
        let local = instant.shifted(i64::from(zone(instant)) * NANOSECONDS_PER_SECOND);
        instant.is_date().then_some(Self((local.nanoseconds() / NANOSECONDS_PER_DAY) as i32))
    }

    /// Reads `2026-03-01`.
    pub fn parse(text: &str) -> Option<Self> {
        let date: Date = text.parse().ok()?;
        let midnight = Offset::UTC.to_timestamp(date.into()).ok()?;
        let day = Self((midnight.as_nanosecond() / i128::from(NANOSECONDS_PER_DAY)) as i32);
        (date.to_string() == text).then_some(day)
    }

    /// The midnight at which the day ends, where clocks are so many seconds ahead of UTC.
    fn end_at_offset(self, offset_seconds: i32) -> Instant {
        let in_utc = (i64::from(self.0) + 1).saturating_mul(NANOSECONDS_PER_DAY);
        Instant::ZERO.shifted(in_utc.saturating_sub(i64::from(offset_seconds) * NANOSECONDS_PER_SECOND))
    }
}

impl fmt::Display for Day {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let midnight = jiff::Timestamp::from_second(i64::from(self.0) * 86_400).unwrap_or_default();
        Offset::UTC.to_datetime(midnight).date().fmt(formatter)
    }
}

/// From one day to another, with both. Either end may be open.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct DayRange {
    pub since: Option<Day>,
    pub until: Option<Day>,
}

impl DayRange {
    pub fn is_unlimited(self) -> bool {
        self == Self::default()
    }

    /// Whether any day from the first to the last is in the range.
    pub fn overlaps(self, first: Option<Day>, last: Option<Day>) -> bool {
        let latest_start = first.max(self.since).filter(|_| first.is_some());
        self.contains(latest_start) && latest_start <= last
    }

    /// Work with no date is only in the unlimited range.
    pub fn contains(self, day: Option<Day>) -> bool {
        let Some(day) = day else { return self.is_unlimited() };
        self.since.is_none_or(|since| since <= day) && self.until.is_none_or(|until| day <= until)
    }
}

/// When a node's work was done: its end, or else the nearest stamp around it, or else the run's last.
pub(super) fn stamp_of_node(run: Run, id: NodeId) -> Option<Instant> {
    let mut outwards = std::iter::once(id).chain(run.snapshot.ancestors(id).take(ANCESTORS_ASKED));
    let nearest = outwards.find_map(|nearby| run.node(nearby).span.stamps());
    nearest.map(|stamps| stamps.end()).or(run.index.latest_stamp())
}

/// Finds the days of stamps that mostly come in order, and seldom asks the zone.
pub(super) struct Calendar {
    /// With no zone, nothing has a day.
    zone: Option<Zone>,
    latest: Option<RestOfDay>,
}

#[derive(Clone, Copy)]
struct RestOfDay {
    day: Day,
    from: Instant,
    end: Instant,
}

impl Calendar {
    pub fn new(zone: Option<Zone>) -> Self {
        Self { zone, latest: None }
    }

    pub fn day_of(&mut self, instant: Instant) -> Option<Day> {
        self.rest_of_day(instant).map(|rest| rest.day)
    }

    /// The part of an interval that lies on its first day.
    pub fn first_day_of(&mut self, interval: Interval) -> Interval {
        let Some(rest) = self.rest_of_day(interval.start()) else { return interval };
        Interval::new(interval.start(), interval.end().min(rest.end)).unwrap_or(interval)
    }

    fn rest_of_day(&mut self, instant: Instant) -> Option<RestOfDay> {
        let zone = self.zone?;
        if self.latest.is_none_or(|rest| !(rest.from..rest.end).contains(&instant)) {
            let day = Day::of(instant, zone)?;
            // The clocks may change before midnight, or at it.
            let by_offset_now = day.end_at_offset(zone(instant));
            let by_offset_then = day.end_at_offset(zone(by_offset_now));
            let end = if Day::of(by_offset_then, zone) > Some(day) { by_offset_then } else { by_offset_now };
            self.latest = Some(RestOfDay { day, from: instant, end: end.max(instant.shifted(1)) });
        }
        self.latest
    }
}
