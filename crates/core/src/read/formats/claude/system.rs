//! What Claude Code says of its own work: compactions, failed requests, hooks, and a stream's result.

use super::background::end_work;
use super::replies::usage;
use super::state::{Claude, Line, Spent};
use crate::json::{Kind, Text, Value};
use crate::read::fields::{length, parts};
use crate::snapshot::{Billing, Body, Bound, Instant, NoteKind, Snapshot, Span};

/// The start of something that ended at `end`, by the length that Claude Code timed.
fn began(end: Option<Instant>, milliseconds: Value) -> Option<Instant> {
    Some(end?.shifted(-length(milliseconds)?.nanoseconds()))
}

impl Claude {
    pub(super) fn read_system(&mut self, line: Line, snapshot: &mut Snapshot) {
        let record = line.record;
        let subtype = line.record.get("subtype");
        let mut span = Span::ended(line.time);
        let mut texts = parts(record.get("content")).collect::<Vec<_>>();
        let kind = match &*subtype.name() {
            "compact_boundary" => {
                let facts = record.get("compactMetadata").or(record.get("compact_metadata"));
                span = Span::between(began(line.time, facts.get("durationMs").or(facts.get("duration_ms"))), line.time);
                if line.agent.is_none() && (facts.get("trigger").is("manual") || self.main.looks_finished(snapshot)) {
                    self.end_turn(snapshot);
                }
                *self.last(line) = line.time;
                NoteKind::Compaction
            }
            "api_error" | "api_retry" => {
                let error = record.get("error").only(Kind::Object);
                let inner = error.get("error").only(Kind::Object);
                let cause = inner.get("error").only(Kind::Object).or(inner).get("message");
                let cause = cause.or(error.get("formatted")).or(error.get("message"));
                texts.extend(parts(cause.or(record.get("error"))));
                self.fail_try(line, texts.first().cloned().unwrap_or_default(), snapshot);
                NoteKind::Retry
            }
            // Stop hooks are part of their turn.
            "stop_hook_summary" | "turn_duration" => {
                let is_of_turn =
                    !record.get("durationMs").exists() || began(line.time, record.get("durationMs")) <= self.main.last;
                if line.agent.is_none() && is_of_turn && self.main.ledger.open_turn().is_some() {
                    self.main.last = self.main.last.max(line.time);
                }
                return;
            }
            "task_notification" => {
                let call = self.calls.launched(record.get("tool_use_id").or(record.get("task_id")).hash());
                return end_work(call, &record.get("status").name(), None, line.time, snapshot);
            }
            _ if texts.is_empty() => return,
            _ => NoteKind::Context,
        };
        let place = self.place(line, snapshot);
        let note = snapshot.add(Some(place), span, Body::note(kind, subtype.text(), texts));
        if kind == NoteKind::Compaction && self.is_stream {
            self.untotalled.push(note);
        }
        self.retry = Some(note).filter(|_| kind == NoteKind::Retry && self.is_retrying).or(self.retry);
    }

    /// Newer versions stamp each request as they send it. That also ends the wait to retry.
    pub(super) fn read_asking(&mut self, record: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        if !std::mem::take(&mut self.has_new_shape) {
            self.sent.extend(time.map(|time| (record.get("id").hash(), time)));
        }
        let source = record.get("querySource").name();
        let is_main = (source == "sdk" || source.starts_with("repl_main_thread")) && !record.get("agentId").exists();
        if let Some(retry) = self.retry.take_if(|_| is_main && self.is_retrying && time >= self.main.last) {
            snapshot.set_span(retry, Span::between(snapshot[retry].span.end(), time));
            snapshot.edit(retry).bound = Bound::AtMost;
        }
    }

    /// A line that is stamped before the last one was written late, and tells nothing of when the try ran.
    fn fail_try(&mut self, line: Line, failure: Text, snapshot: &mut Snapshot) {
        if line.time >= *self.last(line) {
            let request = self.begin_request(line, Text::default(), snapshot);
            snapshot.settle(request, line.time);
            snapshot.edit_request(request, |request| (request.failed, request.failure) = (true, failure));
            *self.last(line) = line.time;
            self.is_retrying |= line.agent.is_none();
        }
    }

    /// The last line of a turn in a stream.
    pub(super) fn read_result(&mut self, result: Value, snapshot: &mut Snapshot) {
        let place = self.main.ledger.here(snapshot);
        let by_model = result.get("modelUsage").fields().map(|counts| (counts.key(), self.added_to_total(counts)));
        let mut spent: Vec<_> = by_model.collect();
        if let Some(usage) = usage(result.get("usage")).filter(|_| spent.is_empty()) {
            spent.push((Text::default(), Spent { usage, ..Spent::default() }));
        }
        if !spent.is_empty() {
            for id in self.untotalled.drain(..) {
                snapshot.mark_tokens_elsewhere(id);
            }
        }
        let Billing { tier, is_regional, .. } = std::mem::take(&mut self.untotalled_billing);
        for (model, spent) in spent {
            let note =
                snapshot.add(Some(place), Span::ended(None), Body::note(NoteKind::Usage, model.clone(), Vec::new()));
            snapshot.edit_note(note, |note| {
                note.usage = Some(spent.usage);
                note.billing = Billing { tier, is_regional, ..spent.billing(&model.start(100)) };
                note.model = model;
            });
        }
        if result.get("is_error").flag() || result.get("subtype").name().starts_with("error") {
            let texts = parts(result.get("result").or(result.get("errors"))).collect();
            let note = snapshot.add(
                Some(place),
                Span::ended(None),
                Body::note(NoteKind::Ending, result.get("subtype").text(), texts),
            );
            // The request that failed may have said so already.
            let is_counted =
                snapshot.children(Some(place)).any(|id| snapshot[id].request().is_some_and(|request| request.failed));
            snapshot.edit_note(note, |note| note.failed = !is_counted);
        }
        self.promises_call = false;
        let turn = self.main.ledger.open_turn();
        let end = self.main.last;
        self.end_turn(snapshot);
        // A stream has no prompt, so only this tells when the turn began.
        if let Some((turn, start)) = turn.zip(began(end, result.get("duration_ms"))) {
            snapshot.set_span(turn, Span::between(Some(start), end));
        }
        self.main.last = None;
    }
}
