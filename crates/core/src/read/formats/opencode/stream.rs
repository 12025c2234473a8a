//! `opencode run --format json`: a line for each part as it ends. It has no prompt, and names no model.

use super::fields::made_at;
use super::replies::{Replies, describe};
use crate::Error;
use crate::json::{Kind, Text, Value};
use crate::phrase::phrase;
use crate::read::fields::milliseconds;
use crate::read::format::Format;
use crate::snapshot::{Instant, NodeId, NoteKind, Snapshot, Span};
use rustc_hash::FxHashSet;

#[derive(Default)]
pub(super) struct Stream {
    replies: Replies,
    /// The message that the open step is of.
    message: u64,
    parts_seen: FxHashSet<u64>,
    /// If the last line was an error: when it was written, and the request that it failed.
    error: Option<(Instant, Option<NodeId>)>,
}

impl Format for Stream {
    fn read(&mut self, record: Value, line: u32, snapshot: &mut Snapshot) -> Result<(), Error> {
        let kind = record.get("type").name();
        let part = record.get("part");
        let time = self.stamp(record);
        if snapshot.about.format.is_empty() {
            describe(snapshot);
            (snapshot.about.id, snapshot.about.created) = (record.get("sessionID").text(), time);
        }
        let last_error = self.error.take();
        match &*kind {
            // OpenCode 2 writes a failed request's start after its error.
            "step_start" if last_error.is_some_and(|(written, _)| time < Some(written)) => {
                if let Some((_, Some(request))) = last_error {
                    fill_in_start(request, made_at(part.get("messageID"), time).or(time), snapshot);
                }
            }
            // What OpenCode tells the model after an automatic compaction. The turn goes on.
            "text" if part.get("metadata").only(Kind::Object).get("compaction_continue").flag() => {
                self.replies.transcript.ledger.reopen_turn(snapshot);
                self.replies.is_answered = false;
                self.replies.add_note(
                    NoteKind::Context,
                    Text::default(),
                    vec![part.get("text").text()],
                    None,
                    snapshot,
                );
            }
            "error" => self.read_error(record.get("error"), time, snapshot),
            "step_start" | "step_finish" | "tool_use" | "text" | "reasoning" => {
                // Pruning a result writes its call again, long after its step.
                if part.get("state").get("time").get("compacted").exists() {
                    return Ok(());
                }
                let id = part.get("partID").or(part.get("id"));
                if !id.exists() || self.parts_seen.insert(id.hash()) {
                    self.read_part(&kind, part, time, snapshot);
                } else if !snapshot.expects_repeats {
                    let message = || phrase!("A part whose id is repeated; skipped.", "该部分的 id 重复，已跳过。");
                    snapshot.warnings.skip_without_loss(Some(line), message);
                }
            }
            kind => snapshot.warnings.pass_over(kind),
        }
        if self.replies.is_answered {
            self.replies.end_turn(snapshot);
        }
        Ok(())
    }

    fn is_event_log(&self) -> bool {
        true
    }

    fn stamp(&self, record: Value) -> Option<Instant> {
        milliseconds(record.get("timestamp"))
    }

    fn goes_on_with(&self, record: Value, snapshot: &Snapshot) -> Option<bool> {
        let id = record.get("sessionID");
        id.exists().then(|| id.hash() == snapshot.about.id.hash())
    }
}

impl Stream {
    fn read_part(&mut self, kind: &str, part: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        let message = part.get("messageID");
        let is_same = std::mem::replace(&mut self.message, message.hash()) == message.hash();
        if kind == "tool_use" && is_same && !self.replies.is_open() {
            // An abort tells of its calls after its error.
            return self.replies.add_late_call(part, snapshot);
        }
        if !is_same && part.get("tool").is("task") && part.get("state").get("input").get("command").exists() {
            // A slash command starts its subagent in a step that asks no model, and has no other line.
            self.replies.begin(made_at(message, time), None, snapshot);
            self.replies.read_part("tool", part, snapshot);
            self.replies.finish(part.missing(), time, snapshot);
            self.replies.is_answered = false;
            return;
        }
        if !is_same || !self.replies.is_open() {
            // `step_start` is written when the reply begins to arrive. The message was made before the model was asked.
            let made = made_at(message, time).filter(|_| !is_same);
            self.replies.begin(made.or(self.last_in_turn()), Some(Default::default()), snapshot);
            self.replies.identify(message, snapshot);
        }
        match kind {
            "step_start" => {}
            "step_finish" => {
                self.replies.count(part, false, snapshot);
                self.replies.finish(part.get("reason"), time, snapshot);
            }
            "tool_use" => self.replies.read_part("tool", part, snapshot),
            _ => self.replies.read_part(kind, part, snapshot),
        }
    }

    /// The model was asked no earlier than the step before ended.
    fn last_in_turn(&self) -> Option<Instant> {
        let transcript = &self.replies.transcript;
        transcript.ledger.open_turn().and(transcript.last).filter(|_| !self.replies.is_open())
    }

    fn read_error(&mut self, error: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        let name = error.only(Kind::Object).get("name");
        let has_status = error.only(Kind::Object).get("status").exists();
        if !self.replies.is_open() && (has_status || name.is("APIError") || name.is("ContextOverflowError")) {
            self.replies.begin(self.last_in_turn(), Some(Default::default()), snapshot);
        }
        self.error = time.map(|time| (time, self.replies.request()));
        self.replies.fail(error, time, snapshot);
        self.replies.transcript.last = time;
    }
}

/// Gives a start to a request, and to the step and turn that began with it.
fn fill_in_start(request: NodeId, start: Option<Instant>, snapshot: &mut Snapshot) {
    let around: Vec<NodeId> = [request].into_iter().chain(snapshot.ancestors(request)).collect();
    for id in around {
        if snapshot[id].span.start().is_none() {
            snapshot.set_span(id, Span::between(start, snapshot[id].span.end()));
        }
    }
}
