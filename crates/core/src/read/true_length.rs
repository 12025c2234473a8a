//! Fits what is known of a call's true time into its logged span.

use crate::snapshot::{Bound, Interval, Length, NodeId, Retiming, Snapshot};

/// Stamps and lengths are each cut to the millisecond.
const ROUNDING: Length = Length::from_milliseconds(2);
/// A result that is written this soon after the one before it may have waited for that one.
const RELEASE_DELAY: Length = Length::from_milliseconds(50);

/// Gives a settled call its own length, inside its logged span. A length that does not fit there is not used.
pub fn apply(call: NodeId, length: Length, snapshot: &mut Snapshot) {
    let Some(logged) = snapshot[call].span.measured() else { return };
    if length > logged.length() + ROUNDING {
        return;
    }
    let nanoseconds = length.min(logged.length()).nanoseconds();
    // A wait for permission comes before the work, and a wait for an earlier result after it.
    let start = if waited_for_previous_call(call, logged, snapshot) {
        logged.start()
    } else {
        logged.end().shifted(-nanoseconds)
    };
    if let Some(span) = Interval::new(start, start.shifted(nanoseconds)) {
        snapshot.retime(call, span, Bound::Exact, Retiming::Length);
    }
}

fn waited_for_previous_call(call: NodeId, logged: Interval, snapshot: &Snapshot) -> bool {
    let Some(previous_id) = snapshot[call].links.previous else { return false };
    let previous = &snapshot[previous_id];
    if previous.call().is_none() {
        return false;
    }
    let Some(previous_end) = previous.logged_span().end() else { return false };
    logged.end().since(previous_end).is_some_and(|delay| delay <= RELEASE_DELAY)
}

/// Whether a true span fits a logged one, whose stamps are whole milliseconds.
pub fn lies_inside(time: Interval, logged: Interval) -> bool {
    let earliest = logged.start().shifted(-ROUNDING.nanoseconds());
    let latest = logged.end().shifted(ROUNDING.nanoseconds());
    time.start() >= earliest && time.end() <= latest
}
