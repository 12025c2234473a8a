//! Tells messages apart: the person's, the model's, and those that Gemini CLI writes in their names or its own.

use super::content::{is_compaction_summary, is_context, texts_of};
use super::state::{Gemini, GeminiCompaction};
use crate::json::{JsonKind, Text, Value};
use crate::read::fields::date;
use crate::snapshot::{Body, Bound, Instant, Length, NodeId, NoteKind, Snapshot, Span};

/// Messages that are copied together are stamped within this of each other.
const COPIED_TOGETHER_WITHIN: Length = Length::from_milliseconds(1000);

/// What a message's stamp is the time of.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum StampMeaning {
    WhenSaid,
    /// The message was stamped when the history was rebuilt.
    WhenCopied,
}

pub(super) fn is_message_type(kind: &str) -> bool {
    matches!(kind, "user" | "gemini" | "info" | "warning" | "error")
}

pub(super) fn are_copied_together(earlier: Option<Instant>, later: Option<Instant>) -> bool {
    let Some(earlier) = earlier else { return false };
    let Some(later) = later else { return false };
    later.since(earlier).unwrap_or_default() <= COPIED_TOGETHER_WITHIN
}

impl Gemini {
    pub(super) fn read_message(&mut self, message: Value, stamp_meaning: StampMeaning, snapshot: &mut Snapshot) {
        let kind = message.get("type").string();
        let time = date(message.get("timestamp"));
        if !is_message_type(&kind) {
            snapshot.warnings.count_unknown_type(&kind);
            return;
        }
        let id = if message.get("id").exists() { message.get("id").hash() } else { message.json().hash() };
        let earlier_copy = self.messages.get(&id).copied();
        let is_new = earlier_copy.is_none();
        if is_new && self.is_restarted && !may_follow_compaction(&kind, message) {
            self.is_restarted = false;
            self.note_resume(snapshot);
        }

        let mut entry = earlier_copy.unwrap_or_default();
        if is_new || entry.is_dropped {
            entry.latest_node = self.latest_node();
            entry.is_dropped = false;
            self.history.push(id);
        }
        if kind == "gemini" && is_from_model(message) {
            self.read_reply(message, id, time, &mut entry, snapshot);
        } else if is_new {
            entry.node = self.read_other_message(&kind, message, stamp_meaning, time, snapshot);
        }
        entry.latest_node = entry.latest_node.max(entry.node);
        self.messages.insert(id, entry);
    }

    /// Reads a message that is not from the model. Returns its node if it is from the person.
    fn read_other_message(
        &mut self,
        kind: &str,
        message: Value,
        stamp_meaning: StampMeaning,
        time: Option<Instant>,
        snapshot: &mut Snapshot,
    ) -> Option<NodeId> {
        let texts = texts_of(message);
        self.compaction = self.compaction.filter(|compaction| are_copied_together(compaction.time, time));
        if let Some(compaction) = self.compaction {
            snapshot.edit_note(compaction.note, |note| note.parts.extend(texts));
        } else if kind == "user" && texts.first().is_some_and(is_compaction_summary) {
            self.read_compaction(texts, time, snapshot);
        } else if stamp_meaning == StampMeaning::WhenCopied || kind == "gemini" {
            self.add_context(texts, None, snapshot);
        } else if kind != "user" {
            self.read_notice(kind, texts, time, snapshot);
        } else if self.read_function_responses(message.get("content"), time, snapshot) {
            self.add_context(texts, None, snapshot);
        } else {
            return self.read_prompt(message, texts, time, snapshot);
        }
        None
    }

    fn read_compaction(&mut self, summary: Vec<Text>, time: Option<Instant>, snapshot: &mut Snapshot) {
        let holds_up_turn = self.is_restarted && self.is_mid_turn(snapshot);
        self.is_restarted = false;
        // The turn waited for the compaction from its last line on.
        let start = if holds_up_turn { self.transcript.last_stamp } else { None };
        let parent = self.parent_for_note(snapshot);
        let body = Body::note(NoteKind::Compaction, Text::default(), summary);
        let note = snapshot.add(Some(parent), Span::between(start, time), body);
        if holds_up_turn {
            snapshot.edit(note).bound = Bound::AtMost;
            self.extend_turn_to(time);
        }
        self.compaction = Some(GeminiCompaction { note, time });
    }
}

/// After a restart, a compaction writes its summary first, or first after the session's context. Any other message
/// shows a resume.
fn may_follow_compaction(kind: &str, message: Value) -> bool {
    kind == "user" && texts_of(message).first().is_some_and(|text| is_compaction_summary(text) || is_context(text))
}

/// What Gemini CLI writes in the model's name is a list of parts, with nothing of a request.
fn is_from_model(message: Value) -> bool {
    let has_request_field = ["model", "tokens", "toolCalls"].iter().any(|key| message.get(key).exists());
    has_request_field || message.get("content").kind() != JsonKind::List
}
