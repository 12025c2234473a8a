//! True times that were recorded beside a log, by `sublane record` or by the dsh plugin. They make its bounds exact.
//!
//! A time is used only where it fits what the log has. Applying the same times again changes nothing.

mod calls;
mod requests;
mod times;

pub(super) use times::{RecordedTimes, is_first_record};

use crate::snapshot::Snapshot;

/// `root_id` is the hash of the id of the family's first session.
pub(super) fn apply(times: &RecordedTimes, root_id: u64, snapshot: &mut Snapshot) {
    if times.is_empty() {
        return;
    }
    requests::retime_requests(times, root_id, snapshot);
    calls::retime_calls(times, snapshot);
    calls::add_approvals(times, snapshot);
    calls::add_hooks(times, snapshot);
}
