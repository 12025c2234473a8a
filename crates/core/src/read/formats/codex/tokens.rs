//! Tokens and compactions. A request's tokens can be in `token_count`, many times over, and in `token_usage_record` too.

use super::state::{Codex, CodexTokens, CodexUsageNote, UnpairedUsage, UsageLineKind};
use crate::json::{Text, Value};
use crate::read::fields::parts;
use crate::snapshot::{Body, Bound, Instant, NodeId, NoteKind, Snapshot, Span, Usage};

/// How many requests apart the two lines that log one request's tokens may stand.
const MOST_UNPAIRED: usize = 4;

impl CodexTokens {
    /// Pairs a usage with an equal one from the other kind of line. If there is none, returns false and keeps the usage.
    fn try_pair(&mut self, kind: UsageLineKind, usage: Usage) -> bool {
        let partner = self.unpaired.iter().position(|earlier| earlier.kind != kind && earlier.usage == usage);
        if let Some(index) = partner {
            self.unpaired.drain(..=index);
            return true;
        }
        self.unpaired.push(UnpairedUsage { kind, usage });
        if self.unpaired.len() > MOST_UNPAIRED {
            self.unpaired.remove(0);
        }
        false
    }
}

fn parse_usage(counts: Value) -> Option<Usage> {
    let count = |name: &str| counts.get(name).whole().unwrap_or(0);
    let cache_read = count("cached_input_tokens");
    let cache_write = count("cache_write_input_tokens");
    // Codex's input includes the cached tokens.
    let input = count("input_tokens").saturating_sub(cache_read).saturating_sub(cache_write);
    let output = count("output_tokens");
    let reasoning = count("reasoning_output_tokens");
    let usage = Usage { input, cache_read, cache_write, output, reasoning, ..Usage::default() };
    // All zeros stand for a full context or an estimate, and for no request.
    (usage.total() > 0).then_some(usage)
}

impl Codex {
    pub(super) fn read_token_count(&mut self, info: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        self.context_window = info.get("model_context_window").whole().or(self.context_window);
        let total = parse_usage(info.get("total_token_usage"));
        let usage = parse_usage(info.get("last_token_usage"));
        if total.is_some() {
            if total == self.tokens.running_total {
                return;
            }
            self.tokens.running_total = total;
        }
        let Some(usage) = usage else { return };
        let is_counted = self.tokens.try_pair(UsageLineKind::TokenCount, usage);
        if is_counted {
            return;
        }

        let is_between_tasks = self.has_task_events && !self.has_open_turn();
        if let Some(request) = self.request_awaiting_count(snapshot) {
            self.set_usage(request, usage, snapshot);
        } else if self.turn.aborted.is_some() || is_between_tasks {
            self.add_usage_note(usage, time, snapshot);
        } else {
            let request = self.begin_reply_at_count(time, snapshot);
            self.set_usage(request, usage, snapshot);
        }
    }

    fn request_awaiting_count(&self, snapshot: &Snapshot) -> Option<NodeId> {
        let reply = self.reply_without_tokens(snapshot)?;
        // Where replies are written late, a count comes ahead of its own reply's items.
        let is_for_next_reply = self.writes_replies_late() && (reply.has_result || !reply.is_open);
        if is_for_next_reply { None } else { Some(reply.request) }
    }

    /// Begins a reply of which only the tokens have been written, and returns its request.
    fn begin_reply_at_count(&mut self, time: Option<Instant>, snapshot: &mut Snapshot) -> NodeId {
        let mut reply = self.begin_reply(snapshot);
        snapshot.settle(reply.request, time);
        reply.has_ended = self.writes_replies_late();
        self.reply = Some(reply);
        self.transcript.last_stamp = time;
        reply.request
    }

    /// A `token_usage_record` is written as a response ends.
    pub(super) fn read_usage_record(&mut self, record: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        let response_id = record.get("response_id");
        let is_repeat = response_id.exists() && !self.tokens.response_ids.insert(response_id.hash());
        let Some(usage) = parse_usage(record.get("usage")) else { return };
        if is_repeat {
            return;
        }
        let is_counted = self.tokens.try_pair(UsageLineKind::UsageRecord, usage);
        if is_counted {
            return;
        }

        let model = record.get("model").text();
        if let Some(reply) = self.reply_without_tokens(snapshot) {
            if reply.is_open && self.turn.aborted.is_none() {
                self.add_item_to_reply(time, snapshot);
                self.close_reply();
            }
            self.set_usage(reply.request, usage, snapshot);
            snapshot.edit_request(reply.request, |request| request.model = model.or(request.model.clone()));
        } else {
            let node = self.add_usage_note(usage, time, snapshot);
            snapshot.edit_note(node, |note| note.model = model.or(note.model.clone()));
            self.tokens.latest_note = Some(CodexUsageNote { node, response_id: response_id.hash() });
        }
    }

    fn set_usage(&self, request: NodeId, usage: Usage, snapshot: &mut Snapshot) {
        snapshot.edit_request(request, |request| {
            request.usage = Some(usage);
            request.window = self.context_window;
        });
    }

    fn add_usage_note(&mut self, usage: Usage, time: Option<Instant>, snapshot: &mut Snapshot) -> NodeId {
        let body = Body::note(NoteKind::Usage, Text::default(), Vec::new());
        let node = self.add_node(Span::ended(time), body, snapshot);
        snapshot.edit_note(node, |note| {
            note.usage = Some(usage);
            note.model = self.model.clone();
            note.provider = self.provider.clone();
            note.billing = self.billing;
        });
        node
    }

    pub(super) fn read_compaction(&mut self, compaction: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        let response_id = compaction.get("compaction_response_id");
        let summary = compaction.get("message");
        let is_in_task = self.has_task_events && self.has_open_turn();
        if let Some(usage_note) = self.tokens.latest_note.take()
            && response_id.exists()
            && usage_note.response_id == response_id.hash()
        {
            // The compaction's request wrote no item, and was made no earlier than the last line.
            let start = if is_in_task { self.transcript.last_stamp } else { None };
            turn_into_compaction(usage_note.node, summary, Span::between(start, time), snapshot);
        } else {
            self.add_compaction(summary, response_id, time, snapshot);
        }
        self.close_reply();
        if is_in_task {
            self.transcript.last_stamp = time;
        }
    }

    fn add_compaction(&mut self, summary: Value, response_id: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        let note = self.add_note(NoteKind::Compaction, Text::default(), summary, time, snapshot);
        let is_logged_as_reply = response_id.exists() && self.tokens.response_ids.contains(&response_id.hash());
        if is_logged_as_reply && let Some(reply) = self.reply {
            // The reply that wrote the summary has the tokens and the time.
            snapshot.mark_tokens_elsewhere(note);
            let start = snapshot[reply.request].span.start();
            snapshot.set_span(note, Span::between(start, time));
            snapshot.edit(note).bound = Bound::AtMost;
        }
    }
}

fn turn_into_compaction(usage_note: NodeId, summary: Value, span: Span, snapshot: &mut Snapshot) {
    snapshot.edit_note(usage_note, |note| {
        note.kind = NoteKind::Compaction;
        note.parts = parts(summary).collect();
    });
    snapshot.set_span(usage_note, span);
    snapshot.edit(usage_note).bound = Bound::AtMost;
    snapshot.start_new_generation();
}
