//! Turns and steps. What Copilot calls a turn is a step, and nothing marks a turn's end.

use super::state::{Copilot, Event, MAIN};
use crate::json::Text;
use crate::read::fields::parts;
use crate::snapshot::{Body, Bound, Length, NodeId, NoteKind, Snapshot, Span};

/// What comes this soon after the last reply follows on from it, with nobody waited for.
const AT_ONCE: Length = Length::from_milliseconds(1000);
/// Between the steps of a turn that is not finished, a longer silence shows that it had stopped.
const SILENCE: Length = Length::from_milliseconds(60_000);

impl Copilot {
    pub(super) fn read_prompt(&mut self, event: Event, snapshot: &mut Snapshot) {
        let data = event.data;
        let source = event.data.get("source");
        let attachments = data.get("attachments").items().map(|attachment| attachment.json());
        let texts = parts(data.get("content")).chain(attachments).collect();
        if let Some(parent) = self.agents[event.agent].parent {
            snapshot.add(Some(parent), Span::ended(event.time), Body::note(NoteKind::Subagent, Text::default(), texts));
            return self.advance(event);
        }
        let is_autopilot = data.get("isAutopilotContinuation").flag();
        let is_typed =
            !is_autopilot && (!source.exists() || source.is("user") || source.name().starts_with("command-"));
        if is_typed && !data.get("delivery").is("steering") {
            self.begin_turn(event, snapshot);
        } else {
            self.wake(event, snapshot);
        }
        let label = if is_autopilot { "autopilot".into() } else { source.text() };
        let body = if is_typed { Body::user(texts, None) } else { Body::note(NoteKind::Context, label, texts) };
        self.transcript.ledger.add_prompt(snapshot, event.time, body);
    }

    fn begin_turn(&mut self, event: Event, snapshot: &mut Snapshot) {
        self.end_turn(snapshot);
        self.transcript.begin_turn(snapshot, event.time);
        self.advance(event);
    }

    /// Begins a turn if the agent was at rest.
    pub(super) fn wake(&mut self, event: Event, snapshot: &mut Snapshot) {
        let is_between_steps = !self.is_in_step && self.transcript.ledger.last_step().is_some();
        let was_idle = (self.is_finished && self.transcript.is_silent_for(AT_ONCE, event.time))
            || (is_between_steps && self.transcript.is_silent_for(SILENCE, event.time));
        if event.agent == MAIN && (was_idle || self.transcript.ledger.open_turn().is_none()) {
            self.begin_turn(event, snapshot);
        }
    }

    pub(super) fn end_turn(&mut self, snapshot: &mut Snapshot) {
        // The step went on for some time after its last event.
        if let Some(turn) = self.transcript.ledger.open_turn().filter(|_| self.is_in_step && !self.is_finished) {
            for id in self.transcript.ledger.open_step().into_iter().chain([turn]) {
                snapshot.edit(id).bound = Bound::AtLeast;
            }
        }
        self.transcript.end_turn(snapshot);
        let main = &mut self.agents[MAIN];
        (main.is_asking, main.request, main.open_calls) = (false, None, 0);
        (self.is_in_step, self.is_finished) = (false, false);
    }

    pub(super) fn start_step(&mut self, event: Event, snapshot: &mut Snapshot) {
        if event.agent == MAIN {
            self.wake(event, snapshot);
            self.transcript.begin_step(snapshot, event.time);
            (self.is_in_step, self.is_finished) = (true, false);
        }
        let agent = &mut self.agents[event.agent];
        (agent.is_asking, agent.request, agent.open_calls) = (true, None, 0);
        self.advance(event);
    }

    /// The step stays open, since an error that ended it is logged after this.
    pub(super) fn end_step(&mut self, event: Event) {
        if event.agent == MAIN && std::mem::take(&mut self.is_in_step) {
            self.transcript.last = event.time;
        }
    }

    /// Copilot is no longer running, and nor is anything that it started.
    pub(super) fn stop(&mut self, snapshot: &mut Snapshot) {
        self.end_turn(snapshot);
        snapshot.abandon_backgrounds();
        if let Some(compaction) = self.agents[MAIN].compaction.take() {
            snapshot.abandon(compaction);
        }
    }

    pub(super) fn abort(&mut self, event: Event, snapshot: &mut Snapshot) {
        if self.agents[event.agent].is_asking {
            let request = self.add_request(event, snapshot);
            snapshot.edit_request(request, |request| request.interrupted = true);
        }
        self.end_early("aborted", event.data.get("reason").payload(), event, snapshot);
    }

    pub(super) fn read_error(&mut self, event: Event, snapshot: &mut Snapshot) {
        let message = event.data.get("message").payload();
        if !self.agents[event.agent].is_asking {
            let note = self.add_remark(event.data.get("errorType").text(), message, event, snapshot);
            return snapshot.edit_note(note, |note| note.failed = true);
        }
        let request = self.add_request(event, snapshot);
        snapshot.edit_request(request, |request| (request.failed, request.failure) = (true, message.clone()));
        self.end_early("error", message, event, snapshot);
    }

    fn end_early(&mut self, label: &str, text: Text, event: Event, snapshot: &mut Snapshot) {
        if let Some(turn) = self.transcript.ledger.open_turn().filter(|_| event.agent == MAIN && !self.is_finished) {
            snapshot.add(Some(turn), Span::ended(event.time), Body::note(NoteKind::Ending, label.into(), vec![text]));
            self.advance(event);
            // What still ran ends with the turn, whose own end is known.
            if let Some(step) = self.transcript.ledger.open_step() {
                snapshot.abandon_beneath(step);
            }
            self.is_in_step = false;
            self.end_turn(snapshot);
        }
    }

    pub(super) fn rewind(&mut self, snapshot: &mut Snapshot) {
        self.end_turn(snapshot);
        let place = self.transcript.ledger.here(snapshot);
        snapshot.add(Some(place), Span::ended(None), Body::note(NoteKind::Rewound, Text::default(), Vec::new()));
    }

    pub(super) fn start_compaction(&mut self, event: Event, snapshot: &mut Snapshot) {
        self.agents[event.agent].compaction = Some(self.add_compaction(Span::started(event.time), event, snapshot));
    }

    pub(super) fn end_compaction(&mut self, event: Event, snapshot: &mut Snapshot) {
        let data = event.data;
        let started = self.agents[event.agent].compaction.take();
        let note = started.unwrap_or_else(|| self.add_compaction(Span::ended(None), event, snapshot));
        snapshot.settle(note, event.time);
        // Between steps, the next one waited for it.
        if event.agent == MAIN && !self.is_in_step && snapshot[note].span.start() >= self.transcript.last {
            self.advance(event);
        }
        self.count_compaction(note, data.get("compactionTokensUsed"), snapshot);
        let texts = parts(data.get("summaryContent").or(data.get("error"))).collect();
        snapshot.edit_note(note, |note| (note.parts, note.failed) = (texts, data.get("success").raw() == b"false"));
    }

    fn add_compaction(&mut self, span: Span, event: Event, snapshot: &mut Snapshot) -> NodeId {
        if event.agent == MAIN && self.is_finished && !self.is_in_step {
            self.end_turn(snapshot);
        }
        let place = self.place(event, snapshot);
        let note = snapshot.add(Some(place), span, Body::note(NoteKind::Compaction, Text::default(), Vec::new()));
        self.untotalled.push(note);
        note
    }
}
