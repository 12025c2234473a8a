//! Tokens. A request's can be in `token_count`, many times over, and in `token_usage_record` too.

use super::state::{Codex, Counts, Source};
use crate::json::{Text, Value};
use crate::snapshot::{Body, Bound, Instant, NodeId, NoteKind, Snapshot, Span, Usage};

/// How many requests apart the two accounts of one request may stand.
const PAIRING_REACH: usize = 4;

impl Counts {
    fn is_new(&mut self, source: Source, usage: Usage) -> bool {
        let twin = self.unpaired.iter().position(|(other, known)| *other != source && *known == usage);
        match twin {
            Some(twin) => drop(self.unpaired.drain(..=twin)),
            None => self.unpaired.push((source, usage)),
        }
        self.unpaired.drain(..self.unpaired.len().saturating_sub(PAIRING_REACH));
        twin.is_none()
    }
}

/// Codex's input includes the cached tokens.
fn usage(usage: Value) -> Option<Usage> {
    let count = |name: &str| usage.get(name).whole().unwrap_or(0);
    let cache_read = count("cached_input_tokens");
    let cache_write = count("cache_write_input_tokens");
    let input = count("input_tokens").saturating_sub(cache_read).saturating_sub(cache_write);
    let output = count("output_tokens");
    let reasoning = count("reasoning_output_tokens");
    // All zeros stand for a full context or an estimate, and for no request.
    Some(Usage { input, cache_read, cache_write, output, reasoning, ..Usage::default() })
        .filter(|usage| usage.total() > 0)
}

impl Codex {
    pub(super) fn read_count(&mut self, info: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        self.window = info.get("model_context_window").whole().or(self.window);
        let total = usage(info.get("total_token_usage"));
        let last = usage(info.get("last_token_usage"));
        let has_moved = total.is_none() || std::mem::replace(&mut self.counts.total, total) != total;
        let Some(last) = last.filter(|last| has_moved && self.counts.is_new(Source::Count, *last)) else { return };
        let writes_late = self.writes_late();
        let uncounted = self.reply.filter(|reply| snapshot[reply.request].usage().is_none());
        let request = match uncounted.filter(|reply| !(writes_late && (reply.has_result || !reply.is_open))) {
            Some(reply) => reply.request,
            None if self.turn.aborted.is_some()
                || (self.has_task_events && self.transcript.ledger.open_turn().is_none()) =>
            {
                self.add_usage_note(last, time, snapshot);
                return;
            }
            None => {
                let mut reply = self.begin_reply(snapshot);
                snapshot.settle(reply.request, time);
                reply.has_ended = writes_late;
                (self.reply, self.transcript.last) = (Some(reply), time);
                reply.request
            }
        };
        self.charge(request, last, snapshot);
    }

    /// It is written as a response ends.
    pub(super) fn read_usage_record(&mut self, record: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        let response = record.get("response_id");
        let is_repeat = response.exists() && !self.counts.responses.insert(response.hash());
        let usage = usage(record.get("usage")).filter(|usage| !is_repeat && self.counts.is_new(Source::Record, *usage));
        let Some(usage) = usage else { return };
        let answered_by = record.get("model").text();
        match self.reply.filter(|reply| snapshot[reply.request].usage().is_none()) {
            Some(reply) => {
                if reply.is_open && self.turn.aborted.is_none() {
                    self.request_of_item(time, snapshot);
                    self.close_reply();
                }
                self.charge(reply.request, usage, snapshot);
                snapshot.edit_request(reply.request, |request| request.model = answered_by.or(request.model.clone()));
            }
            None => {
                let note = self.add_usage_note(usage, time, snapshot);
                snapshot.edit_note(note, |note| note.model = answered_by.or(note.model.clone()));
                self.counts.apart = Some((note, response.hash()));
            }
        }
    }

    fn charge(&self, request: NodeId, usage: Usage, snapshot: &mut Snapshot) {
        snapshot.edit_request(request, |request| (request.usage, request.window) = (Some(usage), self.window));
    }

    fn add_usage_note(&mut self, usage: Usage, time: Option<Instant>, snapshot: &mut Snapshot) -> NodeId {
        let place = self.transcript.ledger.here(snapshot);
        let note =
            snapshot.add(Some(place), Span::ended(time), Body::note(NoteKind::Usage, Text::default(), Vec::new()));
        snapshot.edit_note(note, |note| {
            note.usage = Some(usage);
            note.model = self.model.clone();
            note.provider = self.provider.clone();
            note.billing = self.billing;
        });
        note
    }

    pub(super) fn read_compaction(&mut self, compacted: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        let response = compacted.get("compaction_response_id");
        let summary = compacted.get("message");
        let is_in_task = self.has_task_events && self.transcript.ledger.open_turn().is_some();
        match self.counts.apart.take().filter(|(_, id)| response.exists() && *id == response.hash()) {
            // Its request wrote no item, and was made no earlier than the last line.
            Some((note, _)) => {
                let parts = crate::read::fields::parts(summary).collect();
                snapshot.edit_note(note, |note| (note.kind, note.parts) = (NoteKind::Compaction, parts));
                snapshot.set_span(note, Span::between(self.transcript.last.filter(|_| is_in_task), time));
                snapshot.edit(note).bound = Bound::AtMost;
                snapshot.reshape();
            }
            None => {
                let note = self.add_note(NoteKind::Compaction, Text::default(), summary, Span::ended(time), snapshot);
                // Its summary was logged as a reply, which has the tokens and the time.
                let is_logged = response.exists() && self.counts.responses.contains(&response.hash());
                if let Some(reply) = self.reply.filter(|_| is_logged) {
                    snapshot.mark_tokens_elsewhere(note);
                    snapshot.set_span(note, Span::between(snapshot[reply.request].span.start(), time));
                    snapshot.edit(note).bound = Bound::AtMost;
                }
            }
        }
        self.close_reply();
        if is_in_task {
            self.transcript.last = time;
        }
    }
}
