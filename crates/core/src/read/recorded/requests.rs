//! Gives requests their recorded times, and adds the failed tries that a log leaves out.

use super::times::{RecordedRequest, RecordedTimes};
use crate::json::Text;
use crate::snapshot::{Body, Bound, Instant, Interval, Length, NodeId, NoteKind, Request, Snapshot, Span};

/// A request's span closes a little before or after its reply is logged.
const STAMP_SLACK: Length = Length::from_milliseconds(150);

pub(super) fn retime_requests(times: &RecordedTimes, root_id: u64, snapshot: &mut Snapshot) {
    // Some agents give a subagent's requests the id of the first session.
    let own_id = snapshot.about.id.hash();
    let has_own = times.requests.iter().any(|recorded| recorded.session_id == own_id);
    let session_id = if has_own { own_id } else { root_id };
    // A failed try under a shared id may be any subagent's.
    let is_usable = |recorded: &&RecordedRequest| recorded.session_id == session_id && (has_own || !recorded.failed);
    let tries: Vec<RecordedRequest> = times.requests.iter().filter(is_usable).copied().collect();
    for id in snapshot.ids() {
        if let Some(recorded) = only_match(&tries, id, snapshot) {
            retime(&tries, recorded, id, snapshot);
        }
    }
}

fn ending_between(tries: &[RecordedRequest], earliest: Instant, latest: Instant) -> &[RecordedRequest] {
    let up_to_latest = &tries[..tries.partition_point(|recorded| recorded.span.interval.end() <= latest)];
    &up_to_latest[up_to_latest.partition_point(|recorded| recorded.span.interval.end() < earliest)..]
}

/// The try that a logged request is. `None` if none fits it, or several do.
fn only_match(tries: &[RecordedRequest], id: NodeId, snapshot: &Snapshot) -> Option<RecordedRequest> {
    let node = &snapshot[id];
    let request = node.request().filter(|request| !request.interrupted)?;
    let end = node.span.end()?;
    let slack = STAMP_SLACK.nanoseconds();
    let fits = |recorded: &&RecordedRequest| {
        let has_same_id = recorded.response_id.is_none_or(|id| request.response_id == Some(id));
        let starts_in_time = Some(recorded.span.interval.start().shifted(slack)) >= node.span.start();
        has_same_id && starts_in_time && recorded.failed == request.failed
    };
    let mut fitting = ending_between(tries, end.shifted(-slack), end.shifted(slack)).iter().filter(fits);
    fitting.next().filter(|_| fitting.next().is_none()).copied()
}

/// The log's span and the recorded one each hold the true one, so it lies in what they share.
fn retime(tries: &[RecordedRequest], recorded: RecordedRequest, id: NodeId, snapshot: &mut Snapshot) {
    let logged = snapshot[id].span;
    let interval = recorded.span.interval;
    // Claude Code, whose tries have ids, stamps a request's start in its log some milliseconds late.
    let logged_start = logged.start().filter(|_| recorded.response_id.is_none());
    let start = logged_start.map_or(interval.start(), |start| start.max(interval.start()));
    let end = logged.end().map_or(interval.end(), |end| end.min(interval.end()));
    let Some(shared) = Interval::new(start, end) else { return };
    let was_exact = logged.measured().is_some() && snapshot[id].bound == Bound::Exact;
    let bound = if was_exact { Bound::Exact } else { recorded.span.bound };
    let logged_first_token = snapshot[id].request().and_then(|request| request.first_token);
    let first_token = recorded.first_token.or(logged_first_token).filter(|token| shared.contains(*token));
    if logged.measured() == Some(shared) && snapshot[id].bound == bound && first_token == logged_first_token {
        return;
    }
    if let Some(first_start) = logged.start().filter(|start| *start <= shared.start()) {
        add_failed_tries(tries, first_start, shared.start(), id, snapshot);
    }
    snapshot.set_span(id, Span::Measured(shared));
    snapshot.edit(id).bound = bound;
    snapshot.edit_request(id, |request| request.first_token = first_token);
}

/// Adds the tries that failed between two instants before a request, each with the wait after it.
fn add_failed_tries(tries: &[RecordedRequest], from: Instant, until: Instant, id: NodeId, snapshot: &mut Snapshot) {
    let is_failed_try = |recorded: &&RecordedRequest| recorded.failed && recorded.span.interval.start() >= from;
    let failed: Vec<&RecordedRequest> = ending_between(tries, from, until).iter().filter(is_failed_try).collect();
    let next_starts = failed.iter().skip(1).map(|next| next.span.interval.start()).chain([until]);
    let parent = snapshot[id].links.parent;
    let model = snapshot[id].request().map(|request| request.model.clone()).unwrap_or_default();
    for (recorded, next_start) in failed.iter().zip(next_starts) {
        let interval = recorded.span.interval;
        let body = Body::Request(Box::new(Request { model: model.clone(), failed: true, ..Request::default() }));
        let request = snapshot.insert(parent, Some(id), Span::Measured(interval), body);
        snapshot.edit(request).bound = recorded.span.bound;
        let wait = Span::between(Some(interval.end()), Some(next_start));
        let retry = snapshot.insert(parent, Some(id), wait, Body::note(NoteKind::Retry, Text::default(), Vec::new()));
        for added in [request, retry] {
            snapshot.edit(added).inherited = snapshot[id].inherited;
        }
    }
}
