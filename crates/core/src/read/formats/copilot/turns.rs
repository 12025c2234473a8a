//! Turns and steps. What Copilot calls a turn is a step, and nothing marks a turn's end.

use super::state::{Copilot, CopilotEvent, MAIN_AGENT};
use crate::json::Text;
use crate::read::fields::parts;
use crate::snapshot::{Body, Bound, Length, NoteKind, Snapshot, Span};

/// What comes this soon after a final reply goes on with its turn, since nobody was waited for.
const MAX_GAP_AFTER_REPLY: Length = Length::from_milliseconds(1000);
/// Between the steps of a turn that is not finished, a longer silence shows that the turn had stopped.
const MAX_GAP_BETWEEN_STEPS: Length = Length::from_milliseconds(60_000);

impl Copilot {
    pub(super) fn read_prompt(&mut self, event: CopilotEvent, snapshot: &mut Snapshot) {
        let data = event.data;
        let source = data.get("source");
        let attachments = data.get("attachments").items().map(|attachment| attachment.json());
        let texts = parts(data.get("content")).chain(attachments).collect();
        if let Some(launch) = self.agents[event.agent].parent {
            let note = Body::note(NoteKind::Subagent, Text::default(), texts);
            snapshot.add(Some(launch), Span::ended(event.time), note);
            self.mark_active(event);
            return;
        }
        let is_autopilot = data.get("isAutopilotContinuation").flag();
        let is_typed =
            !is_autopilot && (!source.exists() || source.is("user") || source.string().starts_with("command-"));
        if is_typed && !data.get("delivery").is("steering") {
            self.begin_turn(event, snapshot);
        } else {
            self.begin_turn_if_idle(event, snapshot);
        }
        let body = if is_typed {
            Body::user(texts, None)
        } else {
            let label = if is_autopilot { "autopilot".into() } else { source.text() };
            Body::note(NoteKind::Context, label, texts)
        };
        self.transcript.tracker.add_prompt(snapshot, event.time, body);
    }

    fn begin_turn(&mut self, event: CopilotEvent, snapshot: &mut Snapshot) {
        self.end_turn(snapshot);
        self.transcript.begin_turn(snapshot, event.time);
        self.mark_active(event);
    }

    pub(super) fn begin_turn_if_idle(&mut self, event: CopilotEvent, snapshot: &mut Snapshot) {
        if !event.is_from_main_agent() {
            return;
        }
        let transcript = &self.transcript;
        let is_between_steps = !self.is_in_step && transcript.tracker.last_step().is_some();
        let had_finished = self.is_finished && transcript.is_silent_for(MAX_GAP_AFTER_REPLY, event.time);
        let had_stopped = is_between_steps && transcript.is_silent_for(MAX_GAP_BETWEEN_STEPS, event.time);
        if had_finished || had_stopped || transcript.tracker.open_turn().is_none() {
            self.begin_turn(event, snapshot);
        }
    }

    pub(super) fn end_turn(&mut self, snapshot: &mut Snapshot) {
        // An unfinished step went on for some time after its last event.
        let is_step_unfinished = self.is_in_step && !self.is_finished;
        if is_step_unfinished && let Some(turn) = self.transcript.tracker.open_turn() {
            if let Some(step) = self.transcript.tracker.open_step() {
                snapshot.edit(step).bound = Bound::AtLeast;
            }
            snapshot.edit(turn).bound = Bound::AtLeast;
        }
        self.transcript.end_turn(snapshot);
        let main_agent = &mut self.agents[MAIN_AGENT];
        main_agent.awaits_reply = false;
        main_agent.request = None;
        main_agent.open_call_count = 0;
        self.is_in_step = false;
        self.is_finished = false;
    }

    pub(super) fn start_step(&mut self, event: CopilotEvent, snapshot: &mut Snapshot) {
        if event.is_from_main_agent() {
            self.begin_turn_if_idle(event, snapshot);
            self.transcript.begin_step(snapshot, event.time);
            self.is_in_step = true;
            self.is_finished = false;
        }
        let agent = &mut self.agents[event.agent];
        agent.awaits_reply = true;
        agent.request = None;
        agent.open_call_count = 0;
        self.mark_active(event);
    }

    /// The step's node stays open, since an error that ended the step is logged after this event.
    pub(super) fn end_step(&mut self, event: CopilotEvent) {
        if event.is_from_main_agent() && self.is_in_step {
            self.is_in_step = false;
            self.transcript.last_stamp = event.time;
        }
    }

    /// Copilot is no longer running, and nor is anything that it started.
    pub(super) fn end_all_work(&mut self, snapshot: &mut Snapshot) {
        self.end_turn(snapshot);
        snapshot.abandon_backgrounds();
        if let Some(compaction) = self.agents[MAIN_AGENT].open_compaction.take() {
            snapshot.abandon(compaction);
        }
    }

    pub(super) fn abort(&mut self, event: CopilotEvent, snapshot: &mut Snapshot) {
        if self.agents[event.agent].awaits_reply {
            let request = self.add_bounded_request(event, snapshot);
            snapshot.edit_request(request, |request| request.interrupted = true);
        }
        let reason = event.data.get("reason").payload();
        self.end_turn_early("aborted", reason, event, snapshot);
    }

    pub(super) fn read_error(&mut self, event: CopilotEvent, snapshot: &mut Snapshot) {
        let message = event.data.get("message").payload();
        if !self.agents[event.agent].awaits_reply {
            let label = event.data.get("errorType").text();
            let note = self.add_context_note(label, message, event, snapshot);
            snapshot.edit_note(note, |note| note.failed = true);
            return;
        }
        let request = self.add_bounded_request(event, snapshot);
        snapshot.fail_request(request, message.clone());
        self.end_turn_early("error", message, event, snapshot);
    }

    fn end_turn_early(&mut self, label: &str, text: Text, event: CopilotEvent, snapshot: &mut Snapshot) {
        if !event.is_from_main_agent() || self.is_finished {
            return;
        }
        let Some(turn) = self.transcript.tracker.open_turn() else { return };
        let note = Body::note(NoteKind::Ending, label.into(), vec![text]);
        snapshot.add(Some(turn), Span::ended(event.time), note);
        self.mark_active(event);
        // What still ran ends with the turn, whose own end is known.
        if let Some(step) = self.transcript.tracker.open_step() {
            snapshot.abandon_beneath(step);
        }
        self.is_in_step = false;
        self.end_turn(snapshot);
    }

    pub(super) fn rewind(&mut self, snapshot: &mut Snapshot) {
        self.end_turn(snapshot);
        let parent = self.transcript.tracker.current_parent(snapshot);
        let note = Body::note(NoteKind::Rewound, Text::default(), Vec::new());
        snapshot.add(Some(parent), Span::ended(None), note);
    }
}
