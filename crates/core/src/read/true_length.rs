//! Calls whose length the log gives, and whose start it does not.

use crate::snapshot::{Bound, Interval, Length, NodeId, Retiming, Snapshot};

/// Stamps and lengths are each cut to the millisecond.
const ROUNDING: Length = Length::from_milliseconds(2);
/// A result that is written this soon after the one before it may have waited for that one.
const RELEASE: Length = Length::from_milliseconds(50);

/// Gives a settled call its own length, inside its logged span. A length that does not fit there is not used.
pub fn apply(call: NodeId, length: Length, snapshot: &mut Snapshot) {
    let Some(logged) = snapshot[call].span.measured().filter(|logged| length <= logged.length() + ROUNDING) else {
        return;
    };
    let nanoseconds = length.min(logged.length()).nanoseconds();
    // A wait for permission comes before the work, and a wait for an earlier result after it.
    let start = if was_held(call, logged, snapshot) { logged.start() } else { logged.end().shifted(-nanoseconds) };
    if let Some(span) = Interval::new(start, start.shifted(nanoseconds)) {
        snapshot.retime(call, span, Bound::Exact, Retiming::Length);
    }
}

fn was_held(call: NodeId, logged: Interval, snapshot: &Snapshot) -> bool {
    let previous = snapshot[call].links.previous.map(|id| &snapshot[id]).filter(|node| node.call().is_some());
    let released = previous.and_then(|node| node.logged_span().end());
    released.and_then(|released| logged.end().since(released)).is_some_and(|delay| delay <= RELEASE)
}
