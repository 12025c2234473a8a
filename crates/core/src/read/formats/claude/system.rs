//! What Claude Code says of its own work: compactions, hooks, and requests that are sent, fail and are tried again.

use super::background::end_background_work;
use super::state::{Claude, ConversationLine};
use super::stream::start_from_duration;
use crate::json::{JsonKind, Text, Value};
use crate::read::fields::parts;
use crate::snapshot::{Body, Bound, Instant, NodeId, NoteKind, Snapshot, Span};

impl Claude {
    pub(super) fn read_system(&mut self, line: ConversationLine, snapshot: &mut Snapshot) {
        let record = line.record;
        let texts: Vec<Text> = parts(record.get("content")).collect();
        match &*record.get("subtype").string() {
            "compact_boundary" => self.read_compaction(texts, line, snapshot),
            "api_error" | "api_retry" => self.read_api_error(texts, line, snapshot),
            "stop_hook_summary" | "turn_duration" => self.extend_turn_over_hooks(line),
            "task_notification" => {
                let id = record.get("tool_use_id").or(record.get("task_id"));
                let call = self.calls.launching_call(id.hash());
                end_background_work(call, &record.get("status").string(), None, line.time, snapshot);
            }
            _ if texts.is_empty() => {}
            _ => {
                self.add_system_note(NoteKind::Context, texts, Span::ended(line.time), line, snapshot);
            }
        }
    }

    fn add_system_note(
        &mut self,
        kind: NoteKind,
        texts: Vec<Text>,
        span: Span,
        line: ConversationLine,
        snapshot: &mut Snapshot,
    ) -> NodeId {
        let parent = self.current_parent(line, snapshot);
        let label = line.record.get("subtype").text();
        snapshot.add(Some(parent), span, Body::note(kind, label, texts))
    }

    fn read_compaction(&mut self, texts: Vec<Text>, line: ConversationLine, snapshot: &mut Snapshot) {
        let metadata = line.record.get("compactMetadata").or(line.record.get("compact_metadata"));
        let duration = metadata.get("durationMs").or(metadata.get("duration_ms"));
        let span = Span::between(start_from_duration(line.time, duration), line.time);
        if line.subagent.is_none() && (metadata.get("trigger").is("manual") || self.main.looks_finished(snapshot)) {
            self.end_turn(snapshot);
        }
        self.set_last_time(line, line.time);
        let note = self.add_system_note(NoteKind::Compaction, texts, span, line, snapshot);
        if self.is_stream {
            self.awaiting_totals.push(note);
        }
    }

    fn read_api_error(&mut self, mut texts: Vec<Text>, line: ConversationLine, snapshot: &mut Snapshot) {
        texts.extend(parts(error_message(line.record)));
        let failure = texts.first().cloned().unwrap_or_default();
        self.add_failed_request(failure, line, snapshot);
        let note = self.add_system_note(NoteKind::Retry, texts, Span::ended(line.time), line, snapshot);
        if self.is_retrying {
            self.retry_note = Some(note);
        }
    }

    fn add_failed_request(&mut self, failure: Text, line: ConversationLine, snapshot: &mut Snapshot) {
        // A line that is stamped before the last one was written late, and tells nothing of when the request ran.
        if line.time < self.last_time(line) {
            return;
        }
        let request = self.begin_request(line, Text::default(), snapshot);
        snapshot.settle(request, line.time);
        snapshot.fail_request(request, failure);
        self.set_last_time(line, line.time);
        if line.subagent.is_none() {
            self.is_retrying = true;
        }
    }

    /// Stop hooks are part of their turn.
    fn extend_turn_over_hooks(&mut self, line: ConversationLine) {
        let duration = line.record.get("durationMs");
        let began_in_turn = !duration.exists() || start_from_duration(line.time, duration) <= self.main.last_stamp;
        if line.subagent.is_none() && began_in_turn && self.main.tracker.open_turn().is_some() {
            self.main.last_stamp = self.main.last_stamp.max(line.time);
        }
    }

    /// Newer versions stamp each request as they send it. That also ends the wait to retry.
    pub(super) fn read_api_request(&mut self, record: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        if self.has_new_request_shape {
            self.has_new_request_shape = false;
        } else if let Some(time) = time {
            self.send_times.insert(record.get("id").hash(), time);
        }

        let source = record.get("querySource").string();
        let is_main = (source == "sdk" || source.starts_with("repl_main_thread")) && !record.get("agentId").exists();
        let is_retry = is_main && self.is_retrying && time >= self.main.last_stamp;
        if is_retry && let Some(note) = self.retry_note.take() {
            let wait_start = snapshot[note].span.end();
            snapshot.set_span(note, Span::between(wait_start, time));
            snapshot.edit(note).bound = Bound::AtMost;
        }
    }
}

/// The API's own message may be wrapped in up to three objects named `error`.
fn error_message(record: Value) -> Value {
    let outer = record.get("error").only(JsonKind::Object);
    let middle = outer.get("error").only(JsonKind::Object);
    let innermost = middle.get("error").only(JsonKind::Object).or(middle);
    innermost.get("message").or(outer.get("formatted")).or(outer.get("message")).or(record.get("error"))
}
