//! What is known of when something ran, and how exactly.

use super::{Instant, Interval, Length};
use serde::{Deserialize, Serialize};

/// Why a span has no length.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum NoLengthReason {
    StartNotLogged,
    /// The model asked for the call, and no start has been seen so far.
    NotStarted,
    NeverSettled,
    /// Crash repair wrote the end, with a stamp that it borrowed.
    Repaired,
    NeverRan,
    ClockSteppedBack,
    EndNotLogged,
    NoTimes,
    /// The stamps were written when the history was copied.
    Copied,
}

/// What is known of when something ran.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Timing {
    /// Both ends were seen, in order.
    Measured,
    /// The start was seen, and no end yet.
    Running,
    /// Anything else.
    Unknown,
}

/// How a measured length compares with the true one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Bound {
    #[default]
    Exact,
    AtMost,
    AtLeast,
    /// A sum of upper and lower bounds, which is neither.
    About,
}

impl Bound {
    /// The bound of a sum.
    pub fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Exact, bound) | (bound, Self::Exact) => bound,
            (first, second) if first == second => first,
            _ => Self::About,
        }
    }

    /// The bound of what is left when an amount with this bound is subtracted.
    pub(crate) fn opposite(self) -> Self {
        match self {
            Self::AtMost => Self::AtLeast,
            Self::AtLeast => Self::AtMost,
            bound => bound,
        }
    }
}

/// When something ran. Only a measured span has a length.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Span {
    Measured(Interval),
    Running(Instant),
    Unknown { reason: NoLengthReason, start: Option<Instant>, end: Option<Instant> },
}

impl Span {
    pub const fn unknown(reason: NoLengthReason) -> Self {
        Self::Unknown { reason, start: None, end: None }
    }

    pub fn started(start: Option<Instant>) -> Self {
        start.map_or(Self::unknown(NoLengthReason::NoTimes), Self::Running)
    }

    /// A span of which only the end was seen; also a message, which has one stamp.
    pub fn ended(end: Option<Instant>) -> Self {
        Self::between(None, end)
    }

    pub fn between(start: Option<Instant>, end: Option<Instant>) -> Self {
        // An end of zero is always a placeholder. So is a start of zero, unless the end counts from a local zero too.
        let end = end.filter(|end| *end != Instant::ZERO);
        let counts_from_local_zero = end.is_some_and(|end| !end.is_date());
        let start = start.filter(|start| *start != Instant::ZERO || counts_from_local_zero);
        if let Some(start) = start
            && let Some(end) = end
            && let Some(interval) = Interval::new(start, end)
        {
            return Self::Measured(interval);
        }
        let reason = match (start, end) {
            (Some(_), Some(_)) => NoLengthReason::ClockSteppedBack,
            (Some(_), None) => NoLengthReason::EndNotLogged,
            (None, Some(_)) => NoLengthReason::StartNotLogged,
            (None, None) => NoLengthReason::NoTimes,
        };
        Self::Unknown { reason, start, end }
    }

    pub fn settled(self, end: Option<Instant>) -> Self {
        Self::between(self.start(), end)
    }

    /// The span with its end given up on.
    pub fn cut_short(self, reason: NoLengthReason) -> Self {
        let start = self.start().filter(|start| *start != Instant::ZERO);
        Self::Unknown { reason, start, end: None }
    }

    pub fn start(self) -> Option<Instant> {
        match self {
            Self::Measured(interval) => Some(interval.start()),
            Self::Running(start) => Some(start),
            Self::Unknown { start, .. } => start,
        }
    }

    pub fn end(self) -> Option<Instant> {
        match self {
            Self::Measured(interval) => Some(interval.end()),
            Self::Running(_) => None,
            Self::Unknown { end, .. } => end,
        }
    }

    pub fn measured(self) -> Option<Interval> {
        if let Self::Measured(interval) = self { Some(interval) } else { None }
    }

    pub fn length(self) -> Option<Length> {
        self.measured().map(Interval::length)
    }

    pub fn is_running(self) -> bool {
        matches!(self, Self::Running(_))
    }

    pub fn reason(self) -> Option<NoLengthReason> {
        if let Self::Unknown { reason, .. } = self { Some(reason) } else { None }
    }

    /// From the earliest to the latest stamp seen, whatever their order.
    pub fn stamps(self) -> Option<Interval> {
        let start = self.start().map(Interval::at);
        let end = self.end().map(Interval::at);
        Interval::join_optional(start, end)
    }

    pub fn timing(self) -> Timing {
        match self {
            Self::Measured(_) => Timing::Measured,
            Self::Running(_) => Timing::Running,
            Self::Unknown { .. } => Timing::Unknown,
        }
    }
}
