//! What goes into the model's prompt: a person's messages, added context, the system prompt and the tools.

use super::event::DshEvent;
use super::state::Dsh;
use crate::json::JsonKind;
use crate::read::fields::parts;
use crate::snapshot::{Body, NoteKind, SetupKind, Snapshot};

/// Who may have written a message, going by its event's type.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum PromptAuthor {
    PersonOrAgent,
    Agent,
}

impl Dsh {
    pub(super) fn read_prompt(&mut self, event: DshEvent, author: PromptAuthor, snapshot: &mut Snapshot) {
        let message = event.data.get("message").only(JsonKind::Object).or(event.data);
        let source = message.get("source").only(JsonKind::Object);
        let content = parts(message.get("content")).collect();
        self.tools.launches.read_notice(message, event.time, snapshot);
        let source_is_person = source.get("kind").is("user") || !source.exists();
        let body = if author == PromptAuthor::PersonOrAgent && source_is_person && !event.replaces() {
            let sequence_in_thousandths = event.sequence.map(|sequence| sequence.saturating_mul(1000));
            Body::user(content, sequence_in_thousandths)
        } else {
            let label = source.get("plugin").or(source.get("kind")).payload();
            Body::note(NoteKind::Context, label, content)
        };
        self.tracker.add_prompt(snapshot, event.time, body);
    }

    pub(super) fn read_system_message(&mut self, event: DshEvent, snapshot: &mut Snapshot) {
        let prompt = parts(event.message().get("content")).next().unwrap_or_default();
        snapshot.about.add_setup(SetupKind::System, self.tracker.turn_number(), prompt);
        self.read_prompt(event, PromptAuthor::Agent, snapshot);
    }

    pub(super) fn read_request_header(&mut self, event: DshEvent, snapshot: &mut Snapshot) {
        let header = event.data.get("header");
        let turn = self.tracker.turn_number();
        snapshot.about.add_setup(SetupKind::System, turn, header.get("system").payload());
        snapshot.about.add_setup(SetupKind::Tools, turn, header.get("tools").payload());
        self.requests.set_model(header.get("config"), snapshot);
    }
}
