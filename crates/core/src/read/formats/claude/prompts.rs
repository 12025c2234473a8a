//! Lines in the user's role: what a person typed, what Claude Code wrote for them, and where turns end.

use super::background::{TASK_NOTIFICATION, between_tags, opens_with_tag};
use super::state::{Claude, ConversationLine};
use crate::json::{JsonKind, Text, Value};
use crate::read::fields::parts;
use crate::snapshot::{Body, Bound, Instant, Length, NoteKind, Snapshot, Span};

const SLASH_COMMAND: &str = "<command-";
const INTERRUPTED: &str = "[Request interrupted";
/// How the texts begin that are not a person's own words.
const GENERATED_OPENINGS: [&str; 6] =
    [SLASH_COMMAND, "<local-command-", "<bash-", TASK_NOTIFICATION, "<system-reminder>", INTERRUPTED];
/// How the texts begin that Claude Code writes only while no turn is running.
const BETWEEN_TURNS_OPENINGS: [&str; 5] =
    [SLASH_COMMAND, "<local-command-", "<bash-", TASK_NOTIFICATION, "Continue from where you left off."];
/// The flags of a line that no person typed.
const GENERATED_FLAGS: [&str; 3] = ["isMeta", "isCompactSummary", "isSynthetic"];
/// How many bytes at the start of a text are compared with the openings.
const OPENING_BYTES: usize = 60;
/// With no call open, a turn that is silent for longer than this has stopped.
const LONGEST_SILENCE: Length = Length::from_milliseconds(60_000);

/// How each part of a message begins, decoded once for the many tests of it.
struct PartOpenings {
    starts: Vec<String>,
}

impl PartOpenings {
    fn new(parts: &[Text]) -> Self {
        let starts = parts.iter().map(|part| part.start(OPENING_BYTES).trim_start().into()).collect();
        Self { starts }
    }

    fn has(&self, opening: &str) -> bool {
        self.starts.iter().any(|start| start.starts_with(opening))
    }

    fn are_all_generated(&self) -> bool {
        let is_generated = |start: &String| GENERATED_OPENINGS.iter().any(|opening| start.starts_with(opening));
        self.starts.iter().all(is_generated)
    }
}

impl Claude {
    pub(super) fn read_user(&mut self, line: ConversationLine, snapshot: &mut Snapshot) {
        let content = line.record.get("message").get("content");
        *self.user_line_counts.entry(line.subagent).or_default() += 1;

        let mut has_results = false;
        for block in content.only(JsonKind::List).items() {
            if block.only(JsonKind::Object).get("type").is("tool_result") {
                has_results = true;
                self.read_call_result(block, line, snapshot);
            }
        }
        if has_results {
            return;
        }

        let parts: Vec<Text> = parts(content).collect();
        self.read_task_notifications(&parts, line.time, snapshot);
        if let Some(index) = line.subagent {
            let subagent = &mut self.subagents[index];
            subagent.has_ended = parts.iter().any(|part| part.start(OPENING_BYTES).starts_with(INTERRUPTED));
            subagent.add_note(parts, line.time, snapshot);
            subagent.last_time = line.time;
        } else {
            self.read_main_user_text(parts, line, snapshot);
        }
    }

    fn read_task_notifications(&self, parts: &[Text], time: Option<Instant>, snapshot: &mut Snapshot) {
        for part in parts {
            self.calls.read_task_notification(part, time, snapshot);
        }
    }

    fn read_main_user_text(&mut self, parts: Vec<Text>, line: ConversationLine, snapshot: &mut Snapshot) {
        let openings = PartOpenings::new(&parts);
        snapshot.about.awaits_reply = openings.has(TASK_NOTIFICATION);
        let is_interruption = openings.has(INTERRUPTED);
        if is_interruption {
            // An interruption ends the reply, whatever that said would follow.
            self.expects_call = false;
        }
        if is_typed_prompt(line.record, &openings) {
            self.begin_turn_with_prompt(parts, line.time, snapshot);
        } else if is_interruption && self.main.tracker.open_turn().is_some() && !self.has_stalled(line.time, snapshot) {
            self.add_interruption(parts, line.time, snapshot);
        } else {
            self.add_context(parts, &openings, line.time, snapshot);
        }
    }

    fn begin_turn_with_prompt(&mut self, parts: Vec<Text>, time: Option<Instant>, snapshot: &mut Snapshot) {
        self.end_turn(snapshot);
        self.main.begin_turn(snapshot, time);
        self.main.tracker.add_prompt(snapshot, time, Body::user(with_commands_as_typed(parts), None));
        self.pending_command = None;
    }

    fn add_interruption(&mut self, parts: Vec<Text>, time: Option<Instant>, snapshot: &mut Snapshot) {
        let parent = self.main.tracker.current_parent(snapshot);
        snapshot.add(Some(parent), Span::ended(time), Body::note(NoteKind::Ending, Text::default(), parts));
        self.main.last_stamp = time;
        self.is_interrupted = true;
    }

    /// Adds text that Claude Code wrote in the user's role, and ends the turn if the text shows that it is over.
    fn add_context(
        &mut self,
        parts: Vec<Text>,
        openings: &PartOpenings,
        time: Option<Instant>,
        snapshot: &mut Snapshot,
    ) {
        if openings.has("Stop hook feedback") {
            self.main.last_stamp = time;
        } else if BETWEEN_TURNS_OPENINGS.iter().any(|opening| openings.has(opening))
            || self.is_interrupted
            || self.main.looks_finished(snapshot)
            || self.has_stalled(time, snapshot)
        {
            self.end_turn(snapshot);
        }
        if self.main.tracker.open_turn().is_none() {
            self.main.last_stamp = time;
        }

        let body = Body::note(NoteKind::Context, Text::default(), parts);
        let note = self.main.tracker.add_prompt(snapshot, time, body);
        if openings.has(SLASH_COMMAND) {
            self.pending_command = Some(note);
        } else if openings.has("<local-command-std") || openings.has(TASK_NOTIFICATION) {
            self.pending_command = None;
        }
    }

    /// Whether the turn has long been silent by `time`, with nothing running.
    fn has_stalled(&self, time: Option<Instant>, snapshot: &Snapshot) -> bool {
        if !self.main.is_silent_for(LONGEST_SILENCE, time) {
            return false;
        }
        let Some(step) = self.main.tracker.open_step() else { return true };
        !snapshot.children(Some(step)).any(|id| snapshot[id].span.is_running())
    }

    pub(super) fn end_turn(&mut self, snapshot: &mut Snapshot) {
        // The model was asked, and the log does not say for how long.
        let lacks_reply = self.main.tracker.last_step().is_none() || self.expects_call;
        if lacks_reply && let Some(turn) = self.main.tracker.open_turn() {
            snapshot.edit(turn).bound = Bound::AtLeast;
        }
        self.main.end_turn(snapshot);
        self.is_retrying = false;
        self.retry_note = None;
        self.is_interrupted = false;
        self.expects_call = false;
    }

    /// What a resume writes is stamped at the resume, and is no work.
    pub(super) fn note_resume(&mut self, line: ConversationLine, snapshot: &mut Snapshot) {
        if line.subagent.is_some() {
            return;
        }
        self.end_turn(snapshot);
        snapshot.abandon_backgrounds();
        self.main.last_stamp = line.time;
        self.pending_command = None;
        snapshot.about.awaits_reply = false;
    }

    /// The model is answering, so a slash command before the answer was a prompt.
    pub(super) fn take_command_as_prompt(&mut self, snapshot: &mut Snapshot) {
        let Some(command) = self.pending_command.take() else { return };
        let parts = snapshot[command].note().map(|note| note.parts.clone()).unwrap_or_default();
        snapshot.edit(command).body = Body::user(with_commands_as_typed(parts), None);
        snapshot.start_new_generation();
    }

    /// What is typed in mid-turn is attached to the next request.
    pub(super) fn read_attachment(&mut self, line: ConversationLine, snapshot: &mut Snapshot) {
        let attachment = line.record.get("attachment").only(JsonKind::Object);
        if !attachment.get("type").is("queued_command") {
            return;
        }
        let parts: Vec<Text> = parts(attachment.get("prompt")).collect();
        self.read_task_notifications(&parts, line.time, snapshot);
        let is_typed = is_typed_attachment(attachment, &parts);
        if let Some(index) = line.subagent {
            self.subagents[index].add_note(parts, line.time, snapshot);
            return;
        }
        let body =
            if is_typed { Body::user(parts, None) } else { Body::note(NoteKind::Context, Text::default(), parts) };
        self.main.tracker.add_prompt(snapshot, line.time, body);
    }
}

fn is_typed_prompt(record: Value, openings: &PartOpenings) -> bool {
    if GENERATED_FLAGS.iter().any(|flag| record.get(flag).flag()) {
        return false;
    }
    // A command that prompts the model has its message first, and one that does not has its name first.
    openings.has("<command-message>") || !openings.are_all_generated()
}

fn is_typed_attachment(attachment: Value, parts: &[Text]) -> bool {
    let mode = attachment.get("commandMode");
    let origin = attachment.get("origin").only(JsonKind::Object).get("kind");
    (mode.is("prompt") || !mode.exists())
        && (origin.is("human") || !origin.exists())
        && !attachment.get("isMeta").flag()
        && !parts.iter().any(|part| opens_with_tag(part, TASK_NOTIFICATION))
}

/// Replaces the tags in which a slash command is logged with its name and arguments.
fn with_commands_as_typed(mut parts: Vec<Text>) -> Vec<Text> {
    for part in &mut parts {
        if !opens_with_tag(part, SLASH_COMMAND) {
            continue;
        }
        let text = part.to_string();
        if let Some(name) = between_tags(&text, "command-name") {
            let arguments = between_tags(&text, "command-args").unwrap_or_default();
            *part = format!("{name} {arguments}").trim_end().into();
        }
    }
    parts
}
