//! What only `stream-json` has: the `result` line that ends each turn and totals its tokens.

use super::cost::parse_billing;
use super::state::{Claude, ClaudeSpending};
use super::tokens::parse_usage;
use crate::json::{Text, Value};
use crate::read::fields::{length, parts};
use crate::snapshot::{Billing, Body, Instant, NodeId, NoteKind, ServiceTier, Snapshot, Span};

/// What one model's totals have grown by since the last result.
struct SpendingOnModel {
    model: Text,
    spending: ClaudeSpending,
}

/// A transcript written at a terminal has `session_id` too, but beside `sessionId`.
pub(super) fn is_stream_record(record: Value) -> bool {
    record.get("session_id").exists() && !record.get("sessionId").exists()
}

/// The start of something that ended at `end`, by the length that Claude Code timed.
pub(super) fn start_from_duration(end: Option<Instant>, milliseconds: Value) -> Option<Instant> {
    let end = end?;
    let duration = length(milliseconds)?;
    Some(end.shifted(-duration.nanoseconds()))
}

impl Claude {
    /// A stream's replies have only the counts at their start. The turn's `result` has the true ones.
    pub(super) fn defer_tokens_to_result(&mut self, request: NodeId, counts: Value) {
        self.awaiting_totals.push(request);
        let billing = parse_billing(counts);
        if billing.tier != ServiceTier::Standard || billing.is_regional {
            self.billing_for_totals = billing;
        }
    }

    pub(super) fn read_stream_result(&mut self, result: Value, snapshot: &mut Snapshot) {
        let parent = self.main.tracker.current_parent(snapshot);
        self.add_usage_notes(result, parent, snapshot);
        if result.get("is_error").flag() || result.get("subtype").string().starts_with("error") {
            add_error_note(result, parent, snapshot);
        }

        self.expects_call = false;
        let turn = self.main.tracker.open_turn();
        let end = self.main.last_stamp;
        self.end_turn(snapshot);
        // A stream has no prompt, so only the duration tells when the turn began.
        let start = start_from_duration(end, result.get("duration_ms"));
        if let Some(turn) = turn
            && start.is_some()
        {
            snapshot.set_span(turn, Span::between(start, end));
        }
        self.main.last_stamp = None;
    }

    fn add_usage_notes(&mut self, result: Value, parent: NodeId, snapshot: &mut Snapshot) {
        let by_model = self.spending_by_model(result);
        if !by_model.is_empty() {
            for id in self.awaiting_totals.drain(..) {
                snapshot.mark_tokens_elsewhere(id);
            }
        }
        let Billing { tier, is_regional, .. } = std::mem::take(&mut self.billing_for_totals);
        for SpendingOnModel { model, spending } in by_model {
            let body = Body::note(NoteKind::Usage, model.clone(), Vec::new());
            let note = snapshot.add(Some(parent), Span::ended(None), body);
            snapshot.edit_note(note, |note| {
                note.usage = Some(spending.usage);
                note.billing = Billing { tier, is_regional, ..spending.billing(&model) };
                note.model = model;
            });
        }
    }

    fn spending_by_model(&mut self, result: Value) -> Vec<SpendingOnModel> {
        let mut by_model = Vec::new();
        for counts in result.get("modelUsage").fields() {
            let spending = self.update_running_total(counts);
            by_model.push(SpendingOnModel { model: counts.key(), spending });
        }
        if let Some(usage) = parse_usage(result.get("usage"))
            && by_model.is_empty()
        {
            let spending = ClaudeSpending { usage, ..ClaudeSpending::default() };
            by_model.push(SpendingOnModel { model: Text::default(), spending });
        }
        by_model
    }
}

fn add_error_note(result: Value, parent: NodeId, snapshot: &mut Snapshot) {
    let texts = parts(result.get("result").or(result.get("errors"))).collect();
    let body = Body::note(NoteKind::Ending, result.get("subtype").text(), texts);
    let note = snapshot.add(Some(parent), Span::ended(None), body);
    // A request that failed counts as the failure already.
    let is_failed_request = |id: NodeId| snapshot[id].request().is_some_and(|request| request.failed);
    let has_failed_request = snapshot.children(Some(parent)).any(is_failed_request);
    snapshot.edit_note(note, |note| note.failed = !has_failed_request);
}
