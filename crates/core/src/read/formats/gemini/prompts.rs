//! What a person typed, and the context that Gemini CLI sends with it.

use super::content::{SYSTEM_OPENING, is_context, opens_with_any};
use super::state::Gemini;
use crate::json::{Text, Value};
use crate::read::fields::parts;
use crate::snapshot::{Body, Instant, NodeId, NoteKind, Snapshot};

/// What stands before the working folder in the session's context.
const FOLDER_LABELS: [&str; 2] = ["**Workspace Directories:**\n  - ", "working in the directory: "];
/// How many bytes at the start of the context are searched for the working folder.
const CONTEXT_BYTES: usize = 4000;

impl Gemini {
    /// Returns the node of the person's message, unless there is only context or a slash command.
    pub(super) fn read_prompt(
        &mut self,
        message: Value,
        texts: Vec<Text>,
        time: Option<Instant>,
        snapshot: &mut Snapshot,
    ) -> Option<NodeId> {
        let (mut context, mut typed): (Vec<_>, Vec<_>) = texts.into_iter().partition(is_context);
        if snapshot.about.folder.is_empty() {
            snapshot.about.folder = context.iter().find_map(working_folder).unwrap_or_default();
        }
        let displayed = message.get("displayContent");
        if displayed.exists() {
            // `content` then has the files and commands that the typed text stands for.
            context.extend(typed);
            typed = parts(displayed).collect();
        }

        let Some(first_typed) = typed.first() else {
            if context.iter().any(|text| opens_with_any(text, &[SYSTEM_OPENING])) {
                self.extend_turn_to(time);
            }
            self.add_context(context, None, snapshot);
            return None;
        };
        self.end_turn(snapshot);
        let is_command = context.is_empty() && opens_with_any(first_typed, &["/", "?"]);
        if is_command {
            self.pending_command = self.add_context(typed, time, snapshot);
            self.transcript.last_stamp = time;
            return None;
        }
        self.transcript.begin_turn(snapshot, time);
        let prompt = self.transcript.tracker.add_prompt(snapshot, time, Body::user(typed, None));
        self.add_context(context, time, snapshot);
        Some(prompt)
    }

    /// Adds nothing if there are no texts.
    pub(super) fn add_context(
        &mut self,
        texts: Vec<Text>,
        time: Option<Instant>,
        snapshot: &mut Snapshot,
    ) -> Option<NodeId> {
        if texts.is_empty() {
            return None;
        }
        let note = Body::note(NoteKind::Context, Text::default(), texts);
        Some(self.transcript.tracker.add_prompt(snapshot, time, note))
    }

    /// The model is answering, so a slash command before the answer was a prompt.
    pub(super) fn take_command_as_prompt(&mut self, snapshot: &mut Snapshot) {
        let Some(command) = self.pending_command.take() else { return };
        let parts = snapshot[command].note().map(|note| note.parts.clone()).unwrap_or_default();
        snapshot.edit(command).body = Body::user(parts, None);
        snapshot.start_new_generation();
    }
}

/// The first folder that the session's context names.
fn working_folder(context: &Text) -> Option<Text> {
    let start = context.start(CONTEXT_BYTES);
    let (_, after_label) = FOLDER_LABELS.iter().find_map(|label| start.split_once(label))?;
    after_label.lines().next().map(Text::from)
}
