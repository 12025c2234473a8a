//! Lines in a person's name: what they typed, what was written for them, and where turns end.

use super::background::tagged;
use super::state::{Claude, Line};
use crate::json::{Kind, Text};
use crate::read::fields::parts;
use crate::snapshot::{Body, Bound, Length, NoteKind, Snapshot, Span};

/// What Claude Code writes in a person's name only while no turn is running.
const BETWEEN_TURNS: [&str; 5] =
    ["<command-", "<local-command-", "<bash-", "<task-notification>", "Continue from where you left off."];
const INTERRUPTED: &str = "[Request interrupted";
/// With no call open, a turn that is silent for this long has stopped.
const SILENCE: Length = Length::from_milliseconds(60_000);

impl Claude {
    pub(super) fn read_user(&mut self, line: Line, snapshot: &mut Snapshot) {
        let record = line.record;
        let content = line.record.get("message").get("content");
        *self.inputs.entry(line.agent).or_default() += 1;
        let results =
            content.only(Kind::List).items().filter(|block| block.only(Kind::Object).get("type").is("tool_result"));
        if results.clone().next().is_some() {
            return results.for_each(|block| self.settle_call(block, line, snapshot));
        }
        let parts: Vec<Text> = parts(content).collect();
        parts.iter().for_each(|part| self.calls.read_notice(part, line.time, snapshot));
        if let Some(agent) = line.agent {
            self.agents[agent].has_ended = parts.iter().any(|part| part.start(60).starts_with(INTERRUPTED));
            let note = Body::note(NoteKind::Subagent, Text::default(), parts);
            snapshot.add(Some(self.agents[agent].parent), Span::ended(line.time), note);
            return self.agents[agent].last = line.time;
        }
        let starts: Vec<String> = parts.iter().map(|part| part.start(60).trim_start().into()).collect();
        let begins = |words: &str| starts.iter().any(|start| start.starts_with(words));
        let is_echo = |start: &String| {
            BETWEEN_TURNS[..4].iter().chain(&["<system-reminder>", INTERRUPTED]).any(|echo| start.starts_with(echo))
        };
        snapshot.about.awaits_reply = begins("<task-notification>");
        // An interrupt ends the reply, whatever it had promised.
        self.promises_call &= !begins(INTERRUPTED);
        let is_flagged = ["isMeta", "isCompactSummary", "isSynthetic"].iter().any(|flag| record.get(flag).flag());
        // A command that prompts the model has its message first, and one that does not has its name first.
        if !is_flagged && (begins("<command-message>") || !starts.iter().all(is_echo)) {
            self.end_turn(snapshot);
            self.main.begin_turn(snapshot, line.time);
            self.main.ledger.add_prompt(snapshot, line.time, Body::user(as_typed(parts), None));
            return self.command = None;
        }
        if begins(INTERRUPTED) && self.main.ledger.open_turn().is_some() && !self.is_long_silent(line, snapshot) {
            let place = self.main.ledger.here(snapshot);
            snapshot.add(Some(place), Span::ended(line.time), Body::note(NoteKind::Ending, Text::default(), parts));
            self.main.last = line.time;
            self.is_interrupted = true;
            return;
        }
        if begins("Stop hook feedback") {
            self.main.last = line.time;
        } else if BETWEEN_TURNS.iter().any(|words| begins(words))
            || self.is_interrupted
            || self.main.looks_finished(snapshot)
            || self.is_long_silent(line, snapshot)
        {
            self.end_turn(snapshot);
        }
        if self.main.ledger.open_turn().is_none() {
            self.main.last = line.time;
        }
        let note =
            self.main.ledger.add_prompt(snapshot, line.time, Body::note(NoteKind::Context, Text::default(), parts));
        if begins("<command-") || begins("<local-command-std") || begins("<task-notification>") {
            self.command = begins("<command-").then_some(note);
        }
    }

    fn is_long_silent(&self, line: Line, snapshot: &Snapshot) -> bool {
        let mut said = self.main.ledger.open_step().into_iter().flat_map(|step| snapshot.children(Some(step)));
        line.time.zip(self.main.last).and_then(|(time, last)| time.since(last)) > Some(SILENCE)
            && !said.any(|id| snapshot[id].span.is_running())
    }

    pub(super) fn end_turn(&mut self, snapshot: &mut Snapshot) {
        // The model was asked, and the log does not say for how long.
        let lacks_reply = self.main.ledger.last_step().is_none() || self.promises_call;
        if lacks_reply && let Some(turn) = self.main.ledger.open_turn() {
            snapshot.edit(turn).bound = Bound::AtLeast;
        }
        self.main.end_turn(snapshot);
        (self.is_retrying, self.retry) = (false, None);
        self.is_interrupted = false;
        self.promises_call = false;
    }

    /// What a resume writes is stamped at the resume, and is no work.
    pub(super) fn note_restart(&mut self, line: Line, snapshot: &mut Snapshot) {
        if line.agent.is_none() {
            self.end_turn(snapshot);
            snapshot.abandon_backgrounds();
            (self.main.last, self.command) = (line.time, None);
            snapshot.about.awaits_reply = false;
        }
    }

    /// The model is answering, so a slash command before it was a prompt.
    pub(super) fn take_command_as_prompt(&mut self, snapshot: &mut Snapshot) {
        if let Some(note) = self.command.take() {
            let parts = snapshot[note].note().map(|note| note.parts.clone()).unwrap_or_default();
            snapshot.edit(note).body = Body::user(as_typed(parts), None);
            snapshot.reshape();
        }
    }

    /// What is typed in mid-turn is attached to the next request.
    pub(super) fn read_attachment(&mut self, line: Line, snapshot: &mut Snapshot) {
        let attachment = line.record.get("attachment").only(Kind::Object);
        if !attachment.get("type").is("queued_command") {
            return;
        }
        let parts: Vec<Text> = parts(attachment.get("prompt")).collect();
        parts.iter().for_each(|part| self.calls.read_notice(part, line.time, snapshot));
        let mode = attachment.get("commandMode");
        let origin = attachment.get("origin").only(Kind::Object).get("kind");
        let is_typed = (mode.is("prompt") || !mode.exists())
            && (origin.is("human") || !origin.exists())
            && !attachment.get("isMeta").flag()
            && !parts.iter().any(|part| part.start(40).trim_start().starts_with("<task-notification>"));
        if let Some(agent) = line.agent {
            let note = Body::note(NoteKind::Subagent, Text::default(), parts);
            snapshot.add(Some(self.agents[agent].parent), Span::ended(line.time), note);
        } else {
            let body =
                if is_typed { Body::user(parts, None) } else { Body::note(NoteKind::Context, Text::default(), parts) };
            self.main.ledger.add_prompt(snapshot, line.time, body);
        }
    }
}

/// A slash command reads as it was typed.
fn as_typed(mut parts: Vec<Text>) -> Vec<Text> {
    for part in parts.iter_mut().filter(|part| part.start(40).trim_start().starts_with("<command-")) {
        let text = part.to_string();
        if let Some(name) = tagged(&text, "command-name") {
            *part = format!("{name} {}", tagged(&text, "command-args").unwrap_or_default()).trim_end().into();
        }
    }
    parts
}
