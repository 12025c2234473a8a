//! Tells what a person typed from what Codex put in the prompt. Both have the user's role.
//!
//! Each is shown at once, as its text suggests, and put right when Codex says what was typed.

use super::state::{Codex, Prompts, is_burst};
use crate::json::{Kind, Text, Value};
use crate::read::fields::parts;
use crate::snapshot::{Body, Instant, NodeId, NoteKind, Reason, Snapshot, Span};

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

impl Prompts {
    pub fn forget(&mut self) {
        *self = Self::default();
    }
}

fn looks_injected(part: &Text) -> bool {
    let start = part.start(64);
    let start = start.trim_start();
    let tag = start.strip_prefix('<').and_then(|rest| rest.split(['>', ' ']).next());
    start.starts_with("# AGENTS.md instructions")
        || tag.is_some_and(|tag| {
            INJECTED_TAGS.contains(&tag) || INJECTED_TAG_ENDINGS.iter().any(|end| tag.ends_with(end))
        })
}

fn joined<'a>(parts: impl IntoIterator<Item = &'a Text>) -> String {
    parts.into_iter().map(Text::to_string).collect()
}

fn is_message(id: NodeId, snapshot: &Snapshot) -> bool {
    matches!(snapshot[id].body, Body::Message(_))
}

fn parts_of(id: NodeId, snapshot: &Snapshot) -> Vec<Text> {
    match &snapshot[id].body {
        Body::Message(message) => message.parts.clone(),
        Body::Note(note) => note.parts.clone(),
        _ => Vec::new(),
    }
}

impl Codex {
    pub(super) fn read_prompt(&mut self, item: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        let (parts, role): (Vec<Text>, _) = (parts(item.get("content")).collect(), item.get("role"));
        if role.is("user") && self.prompts.awaited.take().is_some_and(|typed| joined(&parts).contains(&typed)) {
            return;
        }
        let is_notice = self.read_notification(&parts, time, snapshot);
        let is_between_turns =
            self.transcript.ledger.open_turn().is_none() || (!self.has_task_events && self.has_answered());
        let may_be_typed = role.is("user") && (is_between_turns || !self.turn.has_typed_text);
        let body = if may_be_typed && !parts.iter().all(looks_injected) {
            self.make_way_for_prompt(time, snapshot);
            Body::user(parts, None)
        } else {
            Body::note(if is_notice { NoteKind::Subagent } else { NoteKind::Context }, role.text(), parts)
        };
        let node = self.transcript.ledger.add_prompt(snapshot, time, body);
        if role.is("user") {
            self.prompts.unconfirmed.push(node);
        }
    }

    /// Begins a turn, unless the text joins one that is under way. True if it began one.
    pub(super) fn make_way_for_prompt(&mut self, time: Option<Instant>, snapshot: &mut Snapshot) -> bool {
        let transcript = &self.transcript;
        let joins = transcript.ledger.open_turn().is_some()
            && (self.has_task_events || (is_burst(transcript.last, time) && !self.has_answered()));
        if joins {
            self.close_reply();
            self.transcript.last = time;
        } else {
            self.prompts.forget();
            self.begin_turn(time, snapshot);
        }
        !joins
    }

    /// Reads Codex's word that a person typed this. The turn's other texts in that role were injected.
    pub(super) fn confirm_prompt(&mut self, content: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        let texts = content.only(Kind::List).items().map(|part| part.only(Kind::Object).get("text"));
        let texts: Vec<Text> = texts.chain([content]).map(|text| text.only(Kind::String).text()).collect();
        let typed = joined(&texts);
        let mut others = std::mem::take(&mut self.prompts.unconfirmed);
        let text_of = |id: &NodeId| joined(&parts_of(*id, snapshot));
        // Pictures and an editor's context can stand around the typed text.
        let place = others.iter().rposition(|id| text_of(id) == typed).or_else(|| {
            let is_plain = |id: &NodeId| !parts_of(*id, snapshot).iter().all(looks_injected);
            others.iter().rposition(|id| is_plain(id) && text_of(id).contains(&typed))
        });
        let turn = self.transcript.ledger.open_turn();
        match place.map(|place| others.remove(place)) {
            Some(node) if is_message(node, snapshot) => {}
            Some(node) => self.show_as_typed(node, snapshot),
            None if typed.is_empty() => return,
            None => {
                self.make_way_for_prompt(time, snapshot);
                let parts = texts.into_iter().filter(|text| !text.is_empty()).collect();
                self.transcript.ledger.add_prompt(snapshot, time, Body::user(parts, None));
                self.prompts.awaited = Some(typed);
            }
        }
        self.turn.has_typed_text = true;
        if turn == self.transcript.ledger.open_turn() {
            for id in others {
                if is_message(id, snapshot) {
                    snapshot.edit(id).body = Body::note(NoteKind::Context, "user".into(), parts_of(id, snapshot));
                    snapshot.reshape();
                }
            }
        }
    }

    fn show_as_typed(&mut self, note: NodeId, snapshot: &mut Snapshot) {
        let span = snapshot[note].span;
        let message = Body::user(parts_of(note, snapshot), None);
        if self.make_way_for_prompt(span.end(), snapshot)
            && let Some(turn) = self.transcript.ledger.open_turn()
        {
            snapshot.move_under(note, turn);
        }
        if snapshot[note].links.parent.is_some_and(|parent| matches!(snapshot[parent].body, Body::Prompt)) {
            snapshot.edit(note).body = message;
        } else {
            // A message stands in a group, which takes the note's place.
            snapshot.edit(note).body = Body::Prompt;
            snapshot.set_span(note, Span::unknown(Reason::StartNotLogged));
            snapshot.add(Some(note), span, message);
        }
        snapshot.reshape();
    }
}
