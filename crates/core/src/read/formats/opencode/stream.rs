//! `opencode run --format json`: a line for each part as it ends. The stream has no prompt, and names no model.

use super::fields::{OutputCounting, time_in_id};
use super::steps::{StepBuilder, StepModel, set_format};
use crate::Error;
use crate::json::{JsonKind, Text, Value};
use crate::phrase::phrase;
use crate::read::fields::milliseconds;
use crate::read::format::Format;
use crate::snapshot::{Instant, NodeId, NoteKind, Snapshot, Span};
use rustc_hash::FxHashSet;

#[derive(Default)]
pub(super) struct OpenCodeStream {
    steps: StepBuilder,
    /// The hash of the id of the message that the last part belongs to.
    last_message: u64,
    parts_seen: FxHashSet<u64>,
    /// Set only while the last line was an error.
    last_error: Option<StreamErrorLine>,
}

#[derive(Clone, Copy)]
struct StreamErrorLine {
    written_at: Instant,
    failed_request: Option<NodeId>,
}

impl Format for OpenCodeStream {
    fn read(&mut self, record: Value, line: u32, snapshot: &mut Snapshot) -> Result<(), Error> {
        let kind = record.get("type").string();
        let part = record.get("part");
        let time = self.stamp(record);
        if snapshot.about.format.is_empty() {
            set_format(snapshot);
            snapshot.about.id = record.get("sessionID").text();
            snapshot.about.created = time;
        }
        let last_error = self.last_error.take();
        let is_before_last_error = last_error.is_some_and(|error| time < Some(error.written_at));
        match &*kind {
            // OpenCode 2 writes a failed request's start after its error.
            "step_start" if is_before_last_error => {
                if let Some(request) = last_error.and_then(|error| error.failed_request) {
                    let start = time_in_id(part.get("messageID"), time).or(time);
                    fill_in_start(request, start, snapshot);
                }
            }
            "text" if follows_compaction(part) => self.continue_after_compaction(part, snapshot),
            "error" => self.read_error(record.get("error"), time, snapshot),
            "step_start" | "step_finish" | "tool_use" | "text" | "reasoning" => {
                // Pruning a result writes its call again, long after its step.
                let is_pruned = part.get("state").get("time").get("compacted").exists();
                if is_pruned {
                    return Ok(());
                }
                self.read_part_once(&kind, part, time, line, snapshot);
            }
            kind => snapshot.warnings.count_unknown_type(kind),
        }
        if self.steps.is_answered {
            self.steps.end_turn(snapshot);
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

impl OpenCodeStream {
    fn continue_after_compaction(&mut self, part: Value, snapshot: &mut Snapshot) {
        self.steps.transcript.tracker.reopen_turn(snapshot);
        self.steps.is_answered = false;
        let text = part.get("text").text();
        self.steps.add_note(NoteKind::Context, Text::default(), vec![text], None, snapshot);
    }

    /// Reads a part, unless one with the same id has been read.
    fn read_part_once(&mut self, kind: &str, part: Value, time: Option<Instant>, line: u32, snapshot: &mut Snapshot) {
        let id = part.get("partID").or(part.get("id"));
        let is_new = !id.exists() || self.parts_seen.insert(id.hash());
        if is_new {
            self.read_part(kind, part, time, snapshot);
        } else if !snapshot.expects_repeats {
            let message = || phrase!("A part whose id is repeated; skipped.", "该部分的 id 重复，已跳过。");
            snapshot.warnings.skip_without_loss(Some(line), message);
        }
    }

    fn read_part(&mut self, kind: &str, part: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        let message_id = part.get("messageID");
        let message_hash = message_id.hash();
        let is_new_message = message_hash != self.last_message;
        self.last_message = message_hash;
        if kind == "tool_use" && !is_new_message && !self.steps.has_open_step() {
            // An abort logs its calls after its error.
            self.steps.add_late_call(part, snapshot);
            return;
        }
        if is_new_message && is_slash_command(part) {
            self.read_slash_command(part, time, snapshot);
            return;
        }
        if is_new_message || !self.steps.has_open_step() {
            // `step_start` is written when the reply begins to arrive. The message was made before the model was asked.
            let made_at = if is_new_message { time_in_id(message_id, time) } else { None };
            let start = made_at.or(self.previous_step_end());
            self.steps.begin_step(start, Some(StepModel::default()), snapshot);
            self.steps.identify_request(message_id, snapshot);
        }
        match kind {
            "step_start" => {}
            "step_finish" => {
                self.steps.read_usage(part, OutputCounting::WithoutReasoning, snapshot);
                self.steps.finish_step(part.get("reason"), time, snapshot);
            }
            "tool_use" => self.steps.read_part("tool", part, snapshot),
            _ => self.steps.read_part(kind, part, snapshot),
        }
    }

    /// A slash command starts its subagent in a step that asks no model, and has no other line.
    fn read_slash_command(&mut self, part: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        let start = time_in_id(part.get("messageID"), time);
        self.steps.begin_step(start, None, snapshot);
        self.steps.read_part("tool", part, snapshot);
        let no_reason = part.missing();
        self.steps.finish_step(no_reason, time, snapshot);
        self.steps.is_answered = false;
    }

    /// When the open turn's last step ended, if it has. The model was asked no earlier than that.
    fn previous_step_end(&self) -> Option<Instant> {
        let transcript = &self.steps.transcript;
        let is_between_steps = transcript.tracker.open_turn().is_some() && !self.steps.has_open_step();
        if is_between_steps { transcript.last_stamp } else { None }
    }

    fn read_error(&mut self, error: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        if !self.steps.has_open_step() && is_from_provider(error) {
            self.steps.begin_step(self.previous_step_end(), Some(StepModel::default()), snapshot);
        }
        let failed_request = self.steps.open_request();
        self.last_error = time.map(|written_at| StreamErrorLine { written_at, failed_request });
        self.steps.fail_step(error, time, snapshot);
        self.steps.transcript.last_stamp = time;
    }
}

/// Whether a text is what OpenCode tells the model after an automatic compaction, so that the turn goes on.
fn follows_compaction(part: Value) -> bool {
    part.get("metadata").only(JsonKind::Object).get("compaction_continue").flag()
}

fn is_slash_command(part: Value) -> bool {
    part.get("tool").is("task") && part.get("state").get("input").get("command").exists()
}

/// Whether an error is the answer to a request, which shows that the model was asked.
fn is_from_provider(error: Value) -> bool {
    let fields = error.only(JsonKind::Object);
    let name = fields.get("name");
    fields.get("status").exists() || name.is("APIError") || name.is("ContextOverflowError")
}

/// Gives a start to a request, and to the step and turn that began with it.
fn fill_in_start(request: NodeId, start: Option<Instant>, snapshot: &mut Snapshot) {
    let nodes: Vec<NodeId> = std::iter::once(request).chain(snapshot.ancestors(request)).collect();
    for id in nodes {
        let span = snapshot[id].span;
        if span.start().is_none() {
            snapshot.set_span(id, Span::between(start, span.end()));
        }
    }
}
