//! Gemini CLI's sessions: a header and then messages and changes, one to a line, or from older versions one object.

mod calls;
mod content;
mod history;
mod look_alikes;
mod messages;
mod notices;
mod prompts;
mod replies;
mod results;
mod state;
mod vocabulary;

use crate::Error;
use crate::json::{JsonKind, Value};
use crate::read::fields::date;
use crate::read::format::{Format, Home, NearbyFolder, Registration};
use crate::read::source::file_name;
use crate::read::transcript;
use crate::snapshot::{Instant, Snapshot};
use messages::{StampMeaning, is_message_type};
use state::Gemini;

const NAME: &str = "Gemini CLI";

pub(super) const FORMAT: Registration = Registration {
    vocabulary: vocabulary::VOCABULARY,
    // The variable stands for the user's home, and not for `.gemini`. The second folder is used in macOS's sandbox.
    homes: &[Home::new("GEMINI_CLI_HOME", "", ".gemini/tmp"), Home::new("GEMINI_CLI_HOME", "", ".cache/.gemini/tmp")],
    relatives,
    has_child_sessions: true,
    successor,
    look_alikes: look_alikes::LOOK_ALIKES,
    ..Registration::new(NAME, recognise)
};

fn recognise(record: Value) -> Option<Box<dyn Format>> {
    let is_message = is_message(record);
    let is_change = is_change(record);
    if is_header(record) || is_message || is_change { Some(Box::<Gemini>::default()) } else { None }
}

fn is_message(record: Value) -> bool {
    is_message_type(&record.get("type").string())
        && record.get("id").kind() == JsonKind::String
        && record.get("timestamp").kind() == JsonKind::String
        && record.get("content").exists()
}

fn is_change(record: Value) -> bool {
    let has = |key: &str| record.get(key).exists();
    let sets = |key: &str| record.get("$set").get(key).exists();
    has("$rewindTo") || has("$patch") || sets("lastUpdated") || sets("sessionId")
}

fn is_header(record: Value) -> bool {
    record.get("sessionId").exists() && record.get("projectHash").exists()
}

/// Subagents lie in a folder named by the session's whole id, of which the file's name has only the start.
fn relatives(path: &str) -> Vec<NearbyFolder> {
    if file_name(path).starts_with("session-") { vec![NearbyFolder::new(".", 1)] } else { Vec::new() }
}

/// Resuming a session of one object copies it into a file of lines, and leaves the old one.
fn successor(name: &str) -> Option<String> {
    (name.starts_with("session-") && name.ends_with(".json")).then(|| format!("{name}l"))
}

impl Format for Gemini {
    fn read(&mut self, record: Value, _line_number: u32, snapshot: &mut Snapshot) -> Result<(), Error> {
        transcript::set_format(snapshot, NAME);
        let changes = record.get("$set");
        let patch = record.get("$patch");
        let rewind_target = record.get("$rewindTo");
        if changes.exists() {
            self.read_changes(changes, snapshot);
        } else if patch.exists() {
            self.read_patch(patch, snapshot);
        } else if rewind_target.exists() {
            self.rewind(rewind_target, snapshot);
        } else if is_header(record) {
            self.read_header(record, snapshot);
        } else {
            self.read_message(record, StampMeaning::WhenSaid, snapshot);
        }
        Ok(())
    }

    fn flush(&mut self, snapshot: &mut Snapshot) {
        self.transcript.flush(snapshot);
    }

    fn is_event_log(&self) -> bool {
        true
    }

    /// A message that is written again keeps its first stamp, and its calls have the later one.
    fn stamp(&self, record: Value) -> Option<Instant> {
        let own_stamp = record.get("timestamp").or(record.get("startTime")).or(record.get("$set").get("lastUpdated"));
        let calls = record.get("toolCalls").items();
        let mut latest = date(own_stamp);
        for call in calls {
            latest = latest.max(date(call.get("timestamp")));
        }
        latest
    }
}

impl Gemini {
    fn read_header(&mut self, header: Value, snapshot: &mut Snapshot) {
        let about = &mut snapshot.about;
        if about.id.is_empty() {
            about.id = header.get("sessionId").text();
            about.created = date(header.get("startTime"));
            about.is_subagent = header.get("kind").is("subagent");
        }
        read_title_and_folder(header, snapshot);
        for message in header.get("messages").items() {
            self.read_message(message, StampMeaning::WhenSaid, snapshot);
        }
    }

    fn read_changes(&mut self, changes: Value, snapshot: &mut Snapshot) {
        read_title_and_folder(changes, snapshot);
        // A resume or a compaction sets the id. Only a subagent that has finished sets its summary.
        if changes.get("sessionId").exists() {
            if self.is_restarted {
                self.note_resume(snapshot);
            }
            self.is_restarted = true;
        } else if snapshot.about.is_subagent && changes.get("summary").exists() {
            self.end_turn(snapshot);
        }
        if changes.get("messages").kind() == JsonKind::List {
            self.replace_history(changes, snapshot);
        }
    }
}

fn read_title_and_folder(fields: Value, snapshot: &mut Snapshot) {
    let about = &mut snapshot.about;
    // A subagent's summary is its answer.
    if fields.get("summary").exists() && !about.is_subagent {
        about.title = fields.get("summary").text();
    }
    if about.folder.is_empty() {
        about.folder = fields.get("directories").first().text();
    }
}
