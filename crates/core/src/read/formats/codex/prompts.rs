//! Tells what a person typed from what Codex put in the prompt. Both have the user's role.
//!
//! Each text is shown at once, as its content suggests, and is corrected when Codex says what was typed.

use super::state::{Codex, CodexPrompts, are_written_together};
use crate::json::{JsonKind, Text, Value};
use crate::read::fields::parts;
use crate::snapshot::{Body, Instant, NoLengthReason, NodeId, NoteKind, Snapshot, Span};

const INJECTED_TAGS: &[&str] = &[
    "INSTRUCTIONS",
    "collaboration_mode",
    "hook_prompt",
    "permissions",
    "recommended_plugins",
    "skill",
    "turn_aborted",
    "user_action",
    "user_shell_command",
];
const INJECTED_TAG_ENDINGS: &[&str] = &["_context", "_instructions", "_notification"];
/// How many bytes at the start of a text are searched for its opening tag.
const OPENING_TAG_BYTES: usize = 64;

impl CodexPrompts {
    pub fn clear(&mut self) {
        *self = Self::default();
    }
}

impl Codex {
    pub(super) fn read_prompt(&mut self, item: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        let parts: Vec<Text> = parts(item.get("content")).collect();
        let role = item.get("role");
        let has_user_role = role.is("user");
        if has_user_role
            && let Some(announced) = self.prompts.announced.take()
            && joined(&parts).contains(&announced)
        {
            // The text was added when it was announced.
            return;
        }

        let is_notification = self.read_subagent_notification(&parts, time, snapshot);
        let is_between_turns = !self.has_open_turn() || (!self.has_task_events && self.has_answered());
        let may_be_typed = has_user_role && (is_between_turns || !self.turn.has_typed_text);
        let body = if may_be_typed && !all_look_injected(&parts) {
            self.begin_or_join_turn(time, snapshot);
            Body::user(parts, None)
        } else {
            let kind = if is_notification { NoteKind::Subagent } else { NoteKind::Context };
            Body::note(kind, role.text(), parts)
        };
        let node = self.transcript.tracker.add_prompt(snapshot, time, body);
        if has_user_role {
            self.prompts.unconfirmed.push(node);
        }
    }

    /// Whether a prompt that is written at `time` belongs to the turn that is under way.
    fn joins_open_turn(&self, time: Option<Instant>) -> bool {
        if !self.has_open_turn() {
            return false;
        }
        self.has_task_events || (are_written_together(self.transcript.last_stamp, time) && !self.has_answered())
    }

    /// Makes ready for a prompt that is written at `time`.
    pub(super) fn begin_or_join_turn(&mut self, time: Option<Instant>, snapshot: &mut Snapshot) {
        if self.joins_open_turn(time) {
            self.close_reply();
            self.transcript.last_stamp = time;
        } else {
            self.prompts.clear();
            self.begin_turn(time, snapshot);
        }
    }

    /// Reads the event that says that a person typed `content`. The turn's other texts in that role were injected.
    pub(super) fn confirm_prompt(&mut self, content: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        let texts = typed_texts(content);
        let typed = joined(&texts);
        let mut unconfirmed = std::mem::take(&mut self.prompts.unconfirmed);
        let turn_before = self.transcript.tracker.open_turn();
        if let Some(index) = find_typed(&typed, &unconfirmed, snapshot) {
            let node = unconfirmed.remove(index);
            if !is_message(node, snapshot) {
                self.show_as_typed(node, snapshot);
            }
        } else if typed.is_empty() {
            return;
        } else {
            self.begin_or_join_turn(time, snapshot);
            self.transcript.tracker.add_prompt(snapshot, time, Body::user(texts, None));
            self.prompts.announced = Some(typed);
        }

        self.turn.has_typed_text = true;
        if turn_before == self.transcript.tracker.open_turn() {
            for node in unconfirmed {
                show_as_injected(node, snapshot);
            }
        }
    }

    fn show_as_typed(&mut self, note: NodeId, snapshot: &mut Snapshot) {
        let span = snapshot[note].span;
        let message = Body::user(parts_of(note, snapshot).to_vec(), None);
        let begins_turn = !self.joins_open_turn(span.end());
        self.begin_or_join_turn(span.end(), snapshot);
        if begins_turn && let Some(turn) = self.transcript.tracker.open_turn() {
            snapshot.move_under(note, turn);
        }

        let parent = snapshot[note].links.parent;
        let is_in_group = parent.is_some_and(|parent| matches!(snapshot[parent].body, Body::Prompt));
        if is_in_group {
            snapshot.edit(note).body = message;
        } else {
            // A message must stand in a group, so the note's node becomes that group.
            snapshot.edit(note).body = Body::Prompt;
            snapshot.set_span(note, Span::unknown(NoLengthReason::StartNotLogged));
            snapshot.add(Some(note), span, message);
        }
        snapshot.start_new_generation();
    }
}

fn show_as_injected(node: NodeId, snapshot: &mut Snapshot) {
    if is_message(node, snapshot) {
        let parts = parts_of(node, snapshot).to_vec();
        snapshot.edit(node).body = Body::note(NoteKind::Context, "user".into(), parts);
        snapshot.start_new_generation();
    }
}

/// `content` is a string, or a list of parts of which only the texts are kept.
fn typed_texts(content: Value) -> Vec<Text> {
    let listed = content.only(JsonKind::List).items().map(|part| part.only(JsonKind::Object).get("text"));
    let texts = listed.chain([content]).map(|text| text.only(JsonKind::String).text());
    texts.filter(|text| !text.is_empty()).collect()
}

/// The index of the latest candidate that holds the typed text.
fn find_typed(typed: &str, candidates: &[NodeId], snapshot: &Snapshot) -> Option<usize> {
    let exact = candidates.iter().rposition(|id| joined(parts_of(*id, snapshot)) == typed);
    if exact.is_some() {
        return exact;
    }
    // Pictures and an editor's context can stand around the typed text.
    candidates.iter().rposition(|id| {
        let parts = parts_of(*id, snapshot);
        !all_look_injected(parts) && joined(parts).contains(typed)
    })
}

fn all_look_injected(parts: &[Text]) -> bool {
    parts.iter().all(looks_injected)
}

fn looks_injected(part: &Text) -> bool {
    let start = part.start(OPENING_TAG_BYTES);
    let start = start.trim_start();
    if start.starts_with("# AGENTS.md instructions") {
        return true;
    }
    let Some(after_bracket) = start.strip_prefix('<') else { return false };
    let tag = after_bracket.split(['>', ' ']).next().unwrap_or_default();
    INJECTED_TAGS.contains(&tag) || INJECTED_TAG_ENDINGS.iter().any(|ending| tag.ends_with(ending))
}

fn joined(parts: &[Text]) -> String {
    parts.iter().map(Text::to_string).collect()
}

fn is_message(id: NodeId, snapshot: &Snapshot) -> bool {
    matches!(snapshot[id].body, Body::Message(_))
}

fn parts_of(id: NodeId, snapshot: &Snapshot) -> &[Text] {
    match &snapshot[id].body {
        Body::Message(message) => &message.parts,
        Body::Note(note) => &note.parts,
        _ => &[],
    }
}
