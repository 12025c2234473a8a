//! Builds steps from the parts of replies, for both of OpenCode's outputs.

use super::calls;
use super::fields::{OutputCounting, error_text, time_in_id, usage};
use super::open_step::OpenCodeStep;
use super::subagents::OpenCodeSubagents;
use crate::json::{JsonKind, Text, Value};
use crate::read::fields::{milliseconds, work_id};
use crate::read::transcript::{Transcript, add_upper_bounded, request_body};
use crate::snapshot::{
    Billing, Body, Bound, Instant, Interval, NoLengthReason, NodeId, NoteKind, Snapshot, Span, Stamps,
};

pub(super) const FORMAT_NAME: &str = "OpenCode";

pub(super) fn set_format(snapshot: &mut Snapshot) {
    snapshot.about.format = FORMAT_NAME.into();
    snapshot.about.stamps = Stamps::TrueSpans;
}

/// The model that a step asks. The default stands for a model that the log does not name.
#[derive(Clone, Default)]
pub(super) struct StepModel {
    pub id: Text,
    pub provider: Text,
}

#[derive(Default)]
pub(super) struct StepBuilder {
    pub transcript: Transcript,
    pub subagents: OpenCodeSubagents,
    open_step: Option<OpenCodeStep>,
    /// The last step left the model nothing to answer.
    pub is_answered: bool,
}

impl StepBuilder {
    pub fn has_open_step(&self) -> bool {
        self.open_step.is_some()
    }

    /// The open step's request.
    pub fn open_request(&self) -> Option<NodeId> {
        self.open_step.as_ref()?.request
    }

    /// Moves the transcript's last stamp on to `time`, if that is later.
    pub fn advance_to(&mut self, time: Option<Instant>) {
        self.transcript.last_stamp = self.transcript.last_stamp.max(time);
    }

    /// Ends the turn at its last stamp. With a step unfinished, OpenCode was killed some time after that.
    pub fn end_turn(&mut self, snapshot: &mut Snapshot) {
        if let Some(step) = self.open_step.take() {
            snapshot.edit(step.node).bound = Bound::AtLeast;
            if let Some(turn) = self.transcript.tracker.open_turn() {
                snapshot.edit(turn).bound = Bound::AtLeast;
            }
            snapshot.abandon_backgrounds();
        }
        self.transcript.end_turn(snapshot);
    }

    /// `model` is `None` if no model was asked.
    pub fn begin_step(&mut self, start: Option<Instant>, model: Option<StepModel>, snapshot: &mut Snapshot) {
        if self.has_open_step() {
            self.end_turn(snapshot);
        }
        let tracker = &mut self.transcript.tracker;
        if tracker.open_turn().is_none() {
            // A stream has no prompt, so its turn begins with its first step.
            tracker.start_turn(snapshot, None, Span::started(start));
        }
        let step = tracker.start_step(snapshot, None, None, Span::started(start));
        tracker.step_is_fresh = false;
        let request = model.map(|model| add_request(step, start, model, snapshot));
        self.transcript.last_stamp = start;
        self.is_answered = false;
        self.open_step = Some(OpenCodeStep::new(step, request));
    }

    /// Gives the open step's request its message's id. The id holds its own stamp, and is the same in both outputs.
    pub fn identify_request(&self, message_id: Value, snapshot: &mut Snapshot) {
        let Some(request) = self.open_request() else { return };
        let start = snapshot[request].span.start();
        let stamp = time_in_id(message_id, start).or(start);
        snapshot.set_work_id(request, work_id(message_id, stamp));
    }

    /// For OpenCode 2's export, which stamps the open step's request itself.
    pub fn time_request(&mut self, message: Value, snapshot: &mut Snapshot) {
        let time = message.get("time");
        let Some(step) = &mut self.open_step else { return };
        step.request_ends_at_calls = false;
        let Some(request) = step.request else { return };
        let first_token = milliseconds(time.get("firstToken"));
        snapshot.edit_request(request, |request| request.first_token = first_token);
        // A request that was refused or stopped has no end of its stream.
        let failed_at = if message.get("error").exists() { time.get("completed") } else { time.missing() };
        if let Some(end) = milliseconds(time.get("streamed").or(failed_at)) {
            snapshot.settle(request, Some(end));
            snapshot.edit(request).bound = Bound::Exact;
            self.advance_to(Some(end));
        }
    }

    /// Reads text, reasoning or a call into the open step.
    pub fn read_part(&mut self, kind: &str, part: Value, snapshot: &mut Snapshot) {
        let Some(step) = &mut self.open_step else { return };
        let time = part.get("time");
        let mut written_at = milliseconds(time.get("end").or(time.get("start")));
        let text = part.get("text").text();
        match kind {
            "tool" => {
                let call = calls::add_call(part, step.node, snapshot);
                self.subagents.track_call(part, call, snapshot);
                step.has_calls = true;
                step.request_ends_at_calls &= !calls::is_of_version_2_stream(part);
                step.was_refused |= snapshot[call].call().is_some_and(calls::was_refused);
                let span = snapshot[call].span;
                written_at = span.start();
                self.transcript.last_stamp = self.transcript.last_stamp.max(span.end());
            }
            "reasoning" => step.add_reasoning(text, snapshot),
            _ => step.add_text(text, written_at, snapshot),
        }
        if let Some(time) = written_at {
            step.mark_written(time, snapshot);
        }
        self.advance_to(written_at);
    }

    /// Takes back the ends that a later start of OpenCode 2 wrote for the open step's calls.
    pub fn undo_repair(&mut self, killed_after: Option<Instant>, snapshot: &mut Snapshot) {
        let Some(step) = &self.open_step else { return };
        let children = snapshot.children(Some(step.node));
        let calls: Vec<NodeId> = children.filter(|id| snapshot[*id].call().is_some()).collect();
        self.transcript.last_stamp = killed_after;
        for id in calls {
            let node = &snapshot[id];
            let was_repaired = node.call().is_some_and(|call| call.result.starts_with("Tool execution interrupted"));
            if was_repaired {
                let span = node.span.cut_short(NoLengthReason::Repaired);
                snapshot.set_span(id, span);
            }
            self.advance_to(snapshot[id].stamps().map(Interval::end));
        }
    }

    /// Adds a call to the step that has just ended.
    pub fn add_late_call(&mut self, part: Value, snapshot: &mut Snapshot) {
        let tracker = &mut self.transcript.tracker;
        let parent = tracker.last_step().unwrap_or_else(|| tracker.current_parent(snapshot));
        let call = calls::add_call(part, parent, snapshot);
        self.subagents.track_call(part, call, snapshot);
    }

    /// Gives the open step's request the `tokens` and the `cost` in `record`, unless it has tokens already.
    pub fn read_usage(&self, record: Value, counting: OutputCounting, snapshot: &mut Snapshot) {
        let Some(request) = self.open_request() else { return };
        if snapshot[request].usage().is_some() {
            return;
        }
        snapshot.edit_request(request, |request| {
            request.usage = usage(record.get("tokens"), counting);
            request.billing = Billing::logged(record.get("cost").number());
        });
    }

    pub fn finish_step(&mut self, reason: Value, end: Option<Instant>, snapshot: &mut Snapshot) {
        let Some(step) = self.open_step.take() else { return };
        let reached_limit = reason.is("length");
        if let Some(request) = step.request {
            if snapshot[request].span.end().is_none() {
                snapshot.settle(request, end);
            }
            if reached_limit {
                snapshot.edit_request(request, |request| request.reached_limit = true);
            }
        }
        if reached_limit || reason.is("content-filter") {
            self.add_note(NoteKind::Ending, reason.text(), Vec::new(), end, snapshot);
        }
        if step.was_refused && reason.exists() {
            self.add_note(NoteKind::Ending, "aborted".into(), Vec::new(), end, snapshot);
        }
        // Some providers say `stop` after calls too, and OpenCode goes on.
        let goes_on = reason.is("tool-calls") || (step.has_calls && step.request.is_some());
        self.is_answered = step.was_refused || !goes_on;
        self.transcript.tracker.end_step(snapshot, |span| span.settled(end));
        self.advance_to(end);
    }

    /// Ends the step, if there is one, in an error or an abort. An error counts as one failure: the request's, or else
    /// the note's.
    pub fn fail_step(&mut self, error: Value, end: Option<Instant>, snapshot: &mut Snapshot) {
        let request = self.open_request();
        let text = error_text(error);
        let fields = error.only(JsonKind::Object);
        let is_abort = fields.get("name").is("MessageAbortedError") || fields.get("type").is("aborted");
        if let Some(request) = request {
            if is_abort {
                snapshot.edit_request(request, |request| request.interrupted = true);
            } else {
                snapshot.fail_request(request, text.clone());
            }
        }
        let label = if is_abort { "aborted" } else { "error" };
        let note = self.add_note(NoteKind::Ending, label.into(), vec![text], end, snapshot);
        snapshot.edit_note(note, |note| note.failed = !is_abort && request.is_none());
        let no_reason = error.missing();
        self.finish_step(no_reason, end, snapshot);
        self.is_answered = true;
    }

    pub fn add_note(
        &mut self,
        kind: NoteKind,
        label: Text,
        parts: Vec<Text>,
        time: Option<Instant>,
        snapshot: &mut Snapshot,
    ) -> NodeId {
        let parent = self.transcript.tracker.current_parent(snapshot);
        snapshot.add(Some(parent), Span::ended(time), Body::note(kind, label, parts))
    }
}

fn add_request(step: NodeId, start: Option<Instant>, model: StepModel, snapshot: &mut Snapshot) -> NodeId {
    let node = add_upper_bounded(snapshot, step, start, request_body(model.id));
    snapshot.edit_request(node, |request| request.provider = model.provider);
    node
}
