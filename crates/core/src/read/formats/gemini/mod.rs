//! Gemini CLI's sessions: a header and then messages and changes, one to a line, or from older versions one object.

mod calls;
mod history;
mod look_alikes;
mod messages;
mod state;
mod vocabulary;

use crate::Error;
use crate::json::{Kind, Value};
use crate::read::fields::date;
use crate::read::format::{Format, Home, Registration, Vicinity};
use crate::read::source::file_name;
use crate::read::transcript;
use crate::snapshot::{Instant, Snapshot};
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
    let has = |key: &str| record.get(key).exists();
    let is_message = matches!(&*record.get("type").name(), "user" | "gemini" | "info" | "warning" | "error")
        && ["id", "timestamp"].iter().all(|key| record.get(key).kind() == Kind::String)
        && has("content");
    let sets = |key: &&str| record.get("$set").get(key).exists();
    let is_change = has("$rewindTo") || has("$patch") || ["lastUpdated", "sessionId"].iter().any(sets);
    (is_header(record) || is_message || is_change).then(|| Box::<Gemini>::default() as Box<dyn Format>)
}

fn is_header(record: Value) -> bool {
    record.get("sessionId").exists() && record.get("projectHash").exists()
}

/// Subagents lie in a folder named by the session's whole id, of which the file's name has only the start.
fn relatives(path: &str) -> Vec<Vicinity> {
    if file_name(path).starts_with("session-") { vec![Vicinity::new(".", 1)] } else { Vec::new() }
}

/// Resuming a session of one object copies it into a file of lines, and leaves the old one.
fn successor(name: &str) -> Option<String> {
    (name.starts_with("session-") && name.ends_with(".json")).then(|| format!("{name}l"))
}

impl Format for Gemini {
    fn read(&mut self, record: Value, _: u32, snapshot: &mut Snapshot) -> Result<(), Error> {
        transcript::describe(snapshot, NAME);
        let [changes, patch, rewound] = ["$set", "$patch", "$rewindTo"].map(|key| record.get(key));
        if changes.exists() {
            self.read_changes(changes, snapshot);
        } else if patch.exists() {
            self.read_patch(patch, snapshot);
        } else if rewound.exists() {
            self.rewind(rewound, snapshot);
        } else if is_header(record) {
            self.read_header(record, snapshot);
        } else {
            self.read_message(record, false, snapshot);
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
        let own = record.get("timestamp").or(record.get("startTime")).or(record.get("$set").get("lastUpdated"));
        record.get("toolCalls").items().map(|call| date(call.get("timestamp"))).fold(date(own), Option::max)
    }
}

impl Gemini {
    fn read_header(&mut self, header: Value, snapshot: &mut Snapshot) {
        let about = &mut snapshot.about;
        if about.id.is_empty() {
            (about.id, about.created) = (header.get("sessionId").text(), date(header.get("startTime")));
            about.is_subagent = header.get("kind").is("subagent");
        }
        read_description(header, snapshot);
        for message in header.get("messages").items() {
            self.read_message(message, false, snapshot);
        }
    }

    fn read_changes(&mut self, changes: Value, snapshot: &mut Snapshot) {
        read_description(changes, snapshot);
        // A resume or a compaction sets the id. Only a subagent that has finished sets its summary.
        if changes.get("sessionId").exists() {
            if std::mem::replace(&mut self.is_restarted, true) {
                self.resume(snapshot);
            }
        } else if snapshot.about.is_subagent && changes.get("summary").exists() {
            self.end_turn(snapshot);
        }
        if changes.get("messages").only(Kind::List).exists() {
            self.replace_history(changes, snapshot);
        }
    }
}

fn read_description(fields: Value, snapshot: &mut Snapshot) {
    let about = &mut snapshot.about;
    // A subagent's summary is its answer.
    if fields.get("summary").exists() && !about.is_subagent {
        about.title = fields.get("summary").text();
    }
    if about.folder.is_empty() {
        about.folder = fields.get("directories").first().text();
    }
}
