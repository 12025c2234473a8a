//! Time, in types that make a false one hard to write.

use serde::{Deserialize, Serialize};
use std::iter::Sum;
use std::num::NonZeroU64;
use std::ops::{Add, AddAssign, Range};

const NANOSECONDS_PER_MILLISECOND: i64 = 1_000_000;

/// A stamp that was seen: nanoseconds since 1970. The number is stored plus one, which makes `Option<Instant>` free.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Instant(NonZeroU64);

/// A stretch of time in nanoseconds. Never negative.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Length(i64);

impl Instant {
    pub const ZERO: Self = Self(NonZeroU64::MIN);
    pub const LAST: Self = Self(NonZeroU64::MIN.saturating_add(i64::MAX as u64));

    pub fn from_nanoseconds(nanoseconds: u64) -> Option<Self> {
        let instant = Self(NonZeroU64::MIN.saturating_add(nanoseconds));
        (instant <= Self::LAST).then_some(instant)
    }

    /// Keeps microseconds: a float of epoch milliseconds holds nothing finer.
    pub fn from_milliseconds(milliseconds: f64) -> Option<Self> {
        if milliseconds.is_nan() || milliseconds < 0.0 {
            return None;
        }
        let microseconds = (milliseconds * 1e3).round() as u64;
        Self::from_nanoseconds(microseconds.checked_mul(1000)?)
    }

    pub fn from_rfc_3339(text: &[u8]) -> Option<Self> {
        let stamp = jiff::fmt::temporal::DateTimeParser::new().parse_timestamp(text).ok()?;
        let nanoseconds = u64::try_from(stamp.as_nanosecond()).ok()?;
        Self::from_nanoseconds(nanoseconds)
    }

    /// In UTC, to the millisecond at least.
    pub fn to_rfc_3339(self) -> String {
        let nanoseconds = self.nanoseconds();
        let decimals = if nanoseconds % NANOSECONDS_PER_MILLISECOND == 0 {
            3
        } else if nanoseconds % 1000 == 0 {
            6
        } else {
            9
        };
        format!("{:.decimals$}", self.timestamp())
    }

    pub fn timestamp(self) -> jiff::Timestamp {
        jiff::Timestamp::from_nanosecond(self.nanoseconds().into()).unwrap_or_default()
    }

    pub fn nanoseconds(self) -> i64 {
        (self.0.get() - 1) as i64
    }

    /// How long after `earlier` this is, or `None` if it is before.
    pub fn since(self, earlier: Self) -> Option<Length> {
        (self >= earlier).then(|| Length(self.nanoseconds() - earlier.nanoseconds()))
    }

    /// For geometry and tolerances. Never for a time that is shown as observed.
    pub fn shifted(self, nanoseconds: i64) -> Self {
        let shifted = self.nanoseconds().saturating_add(nanoseconds).max(0);
        Self(NonZeroU64::MIN.saturating_add(shifted as u64))
    }

    /// Whether this is a date (after 1973) and not a count from some local zero.
    pub fn is_date(self) -> bool {
        const MARCH_1973: i64 = 100_000_000_000_000_000;
        self.nanoseconds() > MARCH_1973
    }

    /// Whether this would be a date from 2020 to 2050, had its milliseconds been seconds.
    pub fn is_date_in_seconds(self) -> bool {
        const SECONDS_FROM_2020_TO_2050: Range<i64> = 1_577_836_800..2_524_608_000;
        let milliseconds = self.nanoseconds() / NANOSECONDS_PER_MILLISECOND;
        SECONDS_FROM_2020_TO_2050.contains(&milliseconds)
    }
}

impl Length {
    pub const ZERO: Self = Self(0);

    pub const fn from_milliseconds(milliseconds: u32) -> Self {
        Self(milliseconds as i64 * NANOSECONDS_PER_MILLISECOND)
    }

    pub fn from_nanoseconds(nanoseconds: u64) -> Self {
        Self(i64::try_from(nanoseconds).unwrap_or(i64::MAX))
    }

    pub fn from_fractional_milliseconds(milliseconds: f64) -> Option<Self> {
        if !milliseconds.is_finite() || milliseconds < 0.0 {
            return None;
        }
        let nanoseconds = (milliseconds * 1e6).round();
        Some(Self(nanoseconds as i64))
    }

    pub const fn nanoseconds(self) -> i64 {
        self.0
    }

    pub fn share_of(self, whole: Self) -> f64 {
        self.0 as f64 / whole.0.max(1) as f64
    }

    pub fn milliseconds(self) -> f64 {
        self.0 as f64 / 1e6
    }
}

impl Add for Length {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl AddAssign for Length {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sum for Length {
    fn sum<I: Iterator<Item = Self>>(lengths: I) -> Self {
        lengths.fold(Self::ZERO, Add::add)
    }
}

/// Two instants in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    start: Instant,
    end: Instant,
}

impl Interval {
    pub const ALL: Self = Self { start: Instant::ZERO, end: Instant::LAST };

    pub fn new(start: Instant, end: Instant) -> Option<Self> {
        (start <= end).then_some(Self { start, end })
    }

    pub fn at(instant: Instant) -> Self {
        Self { start: instant, end: instant }
    }

    pub fn start(self) -> Instant {
        self.start
    }

    pub fn end(self) -> Instant {
        self.end
    }

    pub fn length(self) -> Length {
        Length(self.end.nanoseconds() - self.start.nanoseconds())
    }

    pub fn contains(self, instant: Instant) -> bool {
        (self.start..=self.end).contains(&instant)
    }

    /// The shortest interval that holds both.
    pub fn joined(self, other: Self) -> Self {
        Self { start: self.start.min(other.start), end: self.end.max(other.end) }
    }

    /// The shortest interval that holds whichever of the two there are.
    pub fn join_optional(first: Option<Self>, second: Option<Self>) -> Option<Self> {
        match (first, second) {
            (Some(first), Some(second)) => Some(first.joined(second)),
            _ => first.or(second),
        }
    }

    /// The intervals in order of time, with those that overlap or lie within `slack` nanoseconds joined.
    pub fn merged(mut intervals: Vec<Self>, slack: i64) -> Vec<Self> {
        intervals.sort_by_key(|interval| interval.start);
        intervals.dedup_by(|next, kept| {
            let touches = next.start <= kept.end.shifted(slack);
            if touches {
                *kept = kept.joined(*next);
            }
            touches
        });
        intervals
    }
}
