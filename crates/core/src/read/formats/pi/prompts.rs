//! What goes into the model's prompt: a person's messages, added context, the system prompt and the tools.

use super::openclaw;
use super::state::Pi;
use crate::json::{Text, Value};
use crate::read::fields::parts;
use crate::snapshot::{Body, Instant, NoteKind, SetupKind, Snapshot};

impl Pi {
    pub(super) fn read_prompt(&mut self, message: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        self.begin_turn(time, snapshot);
        let mut texts: Vec<Text> = parts(message.get("content")).collect();
        let mut context = None;
        if let Some(first) = texts.first_mut()
            && let Some(split) = openclaw::split_prompt(first)
        {
            *first = split.typed;
            context = Some(split.context);
            snapshot.about.format = openclaw::NAME.into();
        }
        self.transcript.tracker.add_prompt(snapshot, time, Body::user(texts, None));
        if let Some(context) = context {
            self.add_context(Text::default(), vec![context], time, snapshot);
        }
    }

    /// The first system message is the whole prompt. Later ones only change parts of it.
    pub(super) fn read_system_message(&mut self, message: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        let content = parts(message.get("content"));
        let sections = message.get("sections").fields().flat_map(parts);
        let mut texts: Vec<Text> = content.chain(sections).collect();
        let tools = message.get("toolsAdded");
        if self.has_system_prompt {
            if tools.exists() {
                texts.push(tools.json());
            }
            self.add_context("system".into(), texts, time, snapshot);
            return;
        }
        self.has_system_prompt = true;
        let paragraphs: Vec<String> = texts.iter().map(Text::to_string).collect();
        let prompt = paragraphs.join("\n\n");
        let turn = self.transcript.tracker.turn_number();
        snapshot.about.add_setup(SetupKind::System, turn, prompt.as_str().into());
        if tools.exists() {
            snapshot.about.add_setup(SetupKind::Tools, turn, tools.json());
        }
    }

    pub(super) fn read_custom_message(&mut self, message: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        let label = message.get("customType").text();
        let texts = parts(message.get("content")).collect();
        self.add_context(label, texts, time, snapshot);
    }

    pub(super) fn add_context(
        &mut self,
        label: Text,
        texts: Vec<Text>,
        time: Option<Instant>,
        snapshot: &mut Snapshot,
    ) {
        self.end_turn_if_finished(time, snapshot);
        self.transcript.tracker.add_prompt(snapshot, time, Body::note(NoteKind::Context, label, texts));
    }
}
