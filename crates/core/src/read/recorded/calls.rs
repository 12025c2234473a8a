//! Gives calls their recorded times, with their approvals and hooks apart.

use super::times::{RecordedCall, RecordedTimes};
use crate::json::Text;
use crate::read::true_length::lies_inside;
use crate::snapshot::{Body, Bound, Interval, NodeId, NoteKind, Purpose, Snapshot, Span};
use rustc_hash::FxHashSet;

const HOOK_LABEL: &str = "hook";
/// How many of the calls that began before a hook are tried for the one that it ran in.
const CALLS_TRIED: usize = 64;

/// Each call with the hash of its id.
fn calls_of(snapshot: &Snapshot) -> Vec<(NodeId, u64)> {
    snapshot.ids().filter_map(|id| Some((id, snapshot[id].call()?.id.hash()))).collect()
}

/// The span that the log shows a call to have run in. If the call's own is too short, that is its parent's.
fn logged_bounds(call: NodeId, snapshot: &Snapshot) -> Option<Interval> {
    let node = &snapshot[call];
    let own = node.logged_span().measured()?;
    let has_outgrown_log = !lies_inside(node.span.measured()?, own);
    let is_too_short = node.bound == Bound::AtLeast || has_outgrown_log;
    let around = node.links.parent.and_then(|parent| snapshot[parent].logged_span().measured());
    if is_too_short { Some(own.joined(around?)) } else { Some(own) }
}

pub(super) fn retime_calls(times: &RecordedTimes, snapshot: &mut Snapshot) {
    for (call, call_id) in calls_of(snapshot) {
        let mut recorded = times.calls.get(&call_id).into_iter().flatten();
        if let Some(RecordedCall { span, retiming }) = recorded.find(|recorded| is_better(recorded, call, snapshot)) {
            snapshot.retime(call, span.interval, span.bound, *retiming);
        }
    }
}

/// Whether a recorded time fits a call, and says more than the call's present one.
fn is_better(recorded: &RecordedCall, call: NodeId, snapshot: &Snapshot) -> bool {
    let node = &snapshot[call];
    let RecordedCall { span, retiming } = *recorded;
    let is_used = node.details().is_some_and(|details| details.logged.is_some() && details.retiming == retiming);
    let Some(length) = node.span.length() else { return false };
    let agrees = match (node.bound, span.bound) {
        (Bound::AtLeast, _) => span.interval.length() >= length,
        (_, Bound::Exact) => true,
        (bound, _) => bound != Bound::Exact && span.interval.length() < length,
    };
    !is_used && agrees && logged_bounds(call, snapshot).is_some_and(|logged| lies_inside(span.interval, logged))
}

pub(super) fn add_approvals(times: &RecordedTimes, snapshot: &mut Snapshot) {
    let approved: FxHashSet<NodeId> = snapshot.ids().filter_map(|id| snapshot[id].note()?.about).collect();
    for (call, call_id) in calls_of(snapshot) {
        let Some(recorded) = times.approvals.get(&call_id).filter(|_| !approved.contains(&call)) else { continue };
        let Some(bounds) = logged_bounds(outermost_program(call, snapshot), snapshot) else { continue };
        let mut fitting: Vec<_> = recorded.iter().filter(|span| lies_inside(span.interval, bounds)).collect();
        fitting.sort_by_key(|span| std::cmp::Reverse(span.interval.start()));
        fitting.dedup_by_key(|span| span.interval);
        for span in fitting {
            let tool = snapshot[call].call().and_then(|call| call.name.as_deref()).unwrap_or_default();
            let body = Body::note(NoteKind::Approval, Text::default(), vec![tool.into()]);
            let note = add_note_after(call, span.interval, body, snapshot);
            snapshot.edit_note(note, |note| note.about = Some(call));
            snapshot.edit(note).bound = span.bound;
        }
    }
}

/// Not every agent says which call a hook was for, so it stands by the last to begin of those that it ran in.
pub(super) fn add_hooks(times: &RecordedTimes, snapshot: &mut Snapshot) {
    let session_id = snapshot.about.id.hash();
    let is_hook = |id: &NodeId| snapshot[*id].is_note(NoteKind::Operation);
    let mut shown: FxHashSet<_> = snapshot.ids().filter(is_hook).filter_map(|id| snapshot[id].span.start()).collect();
    let logged = |(call, _): (NodeId, u64)| Some((logged_bounds(call, snapshot)?, call));
    let mut calls: Vec<(Interval, NodeId)> = calls_of(snapshot).into_iter().filter_map(logged).collect();
    calls.sort_by_key(|(span, _)| span.start());
    for hook in times.hooks.iter().filter(|hook| hook.session_id == session_id) {
        let begun = calls.partition_point(|(span, _)| span.start() < hook.interval.end());
        let mut latest_first = calls[..begun].iter().rev().take(CALLS_TRIED);
        let Some((_, call)) = latest_first.find(|(span, _)| lies_inside(hook.interval, *span)) else { continue };
        if shown.insert(hook.interval.start()) {
            let body = Body::note(NoteKind::Operation, HOOK_LABEL.into(), Vec::new());
            add_note_after(*call, hook.interval, body, snapshot);
        }
    }
}

/// The call itself, if no program dispatched it.
fn outermost_program(call: NodeId, snapshot: &Snapshot) -> NodeId {
    let is_program = |id: &NodeId| snapshot[*id].call().is_some_and(|call| call.purpose == Purpose::Program);
    snapshot.ancestors(call).take_while(is_program).last().unwrap_or(call)
}

/// A program has only calls beneath it, so a sub-call's note comes after its program.
fn add_note_after(call: NodeId, interval: Interval, body: Body, snapshot: &mut Snapshot) -> NodeId {
    let earlier = outermost_program(call, snapshot);
    let links = snapshot[earlier].links;
    let note = snapshot.insert(links.parent, links.next, Span::Measured(interval), body);
    snapshot.edit(note).inherited = snapshot[earlier].inherited;
    note
}
