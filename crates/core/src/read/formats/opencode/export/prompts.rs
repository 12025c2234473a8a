//! An export's messages to the model: what a person typed, and what OpenCode wrote itself.

use super::{OpenCodeExport, created_at};
use crate::json::{JsonKind, Text, Value};
use crate::read::formats::opencode::calls::read_attachment;
use crate::snapshot::{Body, Instant, NoteKind, Snapshot};

/// What OpenCode itself writes this soon after a step goes on with the turn.
const MAX_GAP_NANOSECONDS: i64 = 1_000_000_000;

/// The parts of one user message, sorted by who wrote them.
#[derive(Default)]
struct UserMessageParts {
    typed: Vec<Text>,
    notes: Vec<Body>,
    is_automatic_compaction: bool,
}

impl OpenCodeExport {
    pub(super) fn read_prompt(&mut self, info: Value, parts: Value, snapshot: &mut Snapshot) {
        let time = created_at(info);
        let prompt = self.read_prompt_parts(info, parts, time, snapshot);
        let is_typed = !prompt.typed.is_empty();
        let may_continue = !is_typed && (prompt.is_automatic_compaction || self.follows_at_once(time));
        self.continue_or_begin_turn(may_continue, time, snapshot);
        let tracker = &mut self.steps.transcript.tracker;
        if is_typed {
            tracker.add_prompt(snapshot, time, Body::user(prompt.typed, None));
        }
        for note in prompt.notes {
            let node = tracker.add_prompt(snapshot, time, note);
            // The summary is written by the next reply, which has the compaction's tokens.
            if snapshot[node].is_note(NoteKind::Compaction) {
                snapshot.mark_tokens_elsewhere(node);
                self.compaction_awaiting_summary = Some(node);
            }
        }
    }

    fn read_prompt_parts(
        &mut self,
        info: Value,
        parts: Value,
        time: Option<Instant>,
        snapshot: &mut Snapshot,
    ) -> UserMessageParts {
        let mut prompt = UserMessageParts::default();
        if info.get("text").exists() {
            prompt.typed.push(info.get("text").text());
        }
        for part in parts.items() {
            match &*part.get("type").string() {
                "text" if part.get("synthetic").flag() => {
                    let text = part.get("text").text();
                    let is_notice = self.steps.subagents.read_notice_text(&text, time, snapshot);
                    let kind = if is_notice { NoteKind::Subagent } else { NoteKind::Context };
                    prompt.notes.push(Body::note(kind, Text::default(), vec![text]));
                }
                "text" => prompt.typed.push(part.get("text").text()),
                "subtask" => prompt.typed.push(part.get("prompt").text()),
                "compaction" => {
                    prompt.is_automatic_compaction = part.get("auto").flag();
                    prompt.notes.push(Body::note(NoteKind::Compaction, Text::default(), Vec::new()));
                }
                // A mention of an agent is in the text too.
                "agent" => {}
                _ => prompt.typed.push(read_attachment(part)),
            }
        }
        prompt
    }

    fn follows_at_once(&self, time: Option<Instant>) -> bool {
        let Some(last) = self.steps.transcript.last_stamp else { return false };
        time.is_some_and(|time| time <= last.shifted(MAX_GAP_NANOSECONDS))
    }

    /// Reads what OpenCode 2 tells the model, such as that background work is over.
    pub(super) fn read_notice(&mut self, notice: Value, snapshot: &mut Snapshot) {
        let time = created_at(notice);
        let metadata = notice.get("metadata").only(JsonKind::Object);
        self.steps.subagents.read_notice_metadata(metadata, time, snapshot);
        let may_continue = !metadata.get("notice").is("restart") && !self.steps.is_answered;
        self.continue_or_begin_turn(may_continue, time, snapshot);
        let kind = if metadata.get("source").is("subagent") { NoteKind::Subagent } else { NoteKind::Context };
        let note = Body::note(kind, Text::default(), vec![notice.get("text").text()]);
        self.steps.transcript.tracker.add_prompt(snapshot, time, note);
    }

    /// Begins a turn, unless one is open and `may_continue`.
    fn continue_or_begin_turn(&mut self, may_continue: bool, time: Option<Instant>, snapshot: &mut Snapshot) {
        if !may_continue || self.steps.transcript.tracker.open_turn().is_none() {
            // A prompt that was typed during a step waits for it.
            let start = if time.is_some() { time.max(self.steps.transcript.last_stamp) } else { None };
            self.steps.end_turn(snapshot);
            self.steps.transcript.begin_turn(snapshot, start);
            self.has_ended_early = false;
        }
        self.steps.is_answered = false;
    }
}
