//! What a format must say of itself, and do.

use super::vocabulary::Vocabulary;
use crate::Error;
use crate::json::{JsonKind, Skim, Value};
use crate::phrase::{Phrase, phrase};
use crate::snapshot::{Instant, NodeId, Snapshot, Warnings, WorkId};

/// How much of a mistyped value its warning quotes.
const QUOTED_VALUE_BYTES: usize = 40;

/// A format's entry in the registry.
pub struct Registration {
    /// For the message that lists the agents whose logs are read. Empty for a format that is no agent's.
    pub name: &'static str,
    /// Another agent that writes the same format, and whose sessions go by its own name.
    pub other_name: Option<&'static str>,
    /// Recognises the format by the content of one record.
    pub recognise: fn(Value) -> Option<Box<dyn Format>>,
    /// A file's rank, from its name. Of the files in one folder that have a rank, only the highest is current.
    pub rank: fn(&str) -> Option<u64>,
    /// The name of the file that replaces one of this name, if it is in the same folder.
    pub successor: fn(&str) -> Option<String>,
    /// The files that people, or a recogniser, would mistake for this format.
    pub look_alikes: &'static [LookAlike],
    pub vocabulary: Vocabulary,
    pub homes: &'static [Home],
    pub database: Option<Database>,
    /// From the path of a session's file: the other folders that may hold the logs of its subagents, or of sessions that
    /// it copied from.
    pub relatives: fn(&str) -> Vec<NearbyFolder>,
    /// The session's id, if a file of this name has it in its name. This id overrides the one in the first lines.
    pub id_in_name: fn(&str) -> Option<&str>,
    /// A subagent is a session of its own, as opposed to more work of the session that started it.
    pub has_child_sessions: bool,
    /// The agent starts subagents of its own with no call, so one with no call is no sign of a lost record.
    pub has_side_agents: bool,
    /// The folders, beside a session's file of this name, that hold attachments and never a session.
    pub attachments: fn(&str) -> &'static [&'static str],
}

impl Registration {
    pub const fn new(name: &'static str, recognise: fn(Value) -> Option<Box<dyn Format>>) -> Self {
        Self {
            name,
            other_name: None,
            recognise,
            rank: |_| None,
            successor: |_| None,
            look_alikes: &[],
            vocabulary: Vocabulary::NONE,
            homes: &[],
            database: None,
            relatives: |_| Vec::new(),
            id_in_name: |_| None,
            has_child_sessions: false,
            has_side_agents: false,
            attachments: |_| &[],
        }
    }
}

/// Recognises a kind of file that is not read by one of its records, and gives its refusal: its name, and what to open in its place. Every
/// look-alike is tried before any recogniser.
pub type LookAlike = fn(Value) -> Option<Phrase>;

/// A folder in which an agent keeps its logs.
#[derive(Clone, Copy, serde::Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Home {
    /// The variable that names the agent's own folder.
    pub variable: &'static str,
    /// Where in the user's home that is without the variable. `None` if it is then not used.
    pub usual: Option<&'static str>,
    /// Within that.
    pub logs: &'static str,
    /// Only its databases are opened, since the other files in it hold keys.
    pub is_for_databases: bool,
}

impl Home {
    pub const fn new(variable: &'static str, usual: &'static str, logs: &'static str) -> Self {
        Self { variable, usual: Some(usual), logs, is_for_databases: false }
    }

    /// A folder that the person has chosen, by a variable that names it whole.
    pub const fn named_by(variable: &'static str) -> Self {
        Self { variable, usual: None, logs: "", is_for_databases: false }
    }
}

/// An SQLite file in which an agent keeps its sessions. Only the command reads one, and by these queries alone.
#[derive(serde::Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Database {
    /// A regular expression for the file's name.
    pub name: &'static str,
    /// A session that several have is read from the first.
    pub schemas: &'static [Schema],
}

/// One way in which sessions are laid out in tables.
#[derive(serde::Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Schema {
    /// The table that shows it.
    pub table: &'static str,
    /// Gives each session's `id`, when it was `modified`, in milliseconds since 1970, and about how many `bytes` it has.
    pub sessions: &'static str,
    /// Each takes `$id`, and gives rows of one `record`, as JSON or as zstd. Together they are that session's log.
    pub records: &'static [&'static str],
}

/// A folder, from the one that holds a session's file, and how many levels beneath it to look.
#[derive(serde::Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct NearbyFolder {
    pub folder: String,
    pub depth: u32,
    /// Files whose names sort before this are passed over.
    pub first_name: String,
}

impl NearbyFolder {
    pub fn new(folder: impl Into<String>, depth: u32) -> Self {
        Self { folder: folder.into(), depth, first_name: String::new() }
    }
}

/// An event of a child session, which came wrapped in a live event.
pub struct ForwardedEvent<'a> {
    pub session_id: Value<'a>,
    pub event: Value<'a>,
}

/// Reads the records of one session.
pub trait Format: Send + Sync {
    /// Folds one record into the snapshot. An error refuses the whole input.
    fn read(&mut self, record: Value, line: u32, snapshot: &mut Snapshot) -> Result<(), Error>;

    /// Called when the records that follow are from another of the session's files.
    fn enter(&mut self, _path: &str) {}

    /// Whether a subagent's file is more of this session, as opposed to a session of its own.
    fn reads_subagents_itself(&self) -> bool {
        false
    }

    /// `Some` if a live event only wraps an event of a child session.
    fn forwarded<'a>(&self, _record: Value<'a>) -> Option<ForwardedEvent<'a>> {
        None
    }

    /// Called when the records run out, for a format whose records come in no useful order. More may follow.
    fn flush(&mut self, _snapshot: &mut Snapshot) {}

    /// Whether the records are events in order, which can be replayed.
    fn is_event_log(&self) -> bool {
        false
    }

    /// When an event was written.
    fn stamp(&self, _record: Value) -> Option<Instant> {
        None
    }

    /// The identity of the request or compaction that a record begins. A format that has several to a record, or that
    /// learns it later, sets it on the node itself.
    fn work_id(&self, _record: Value) -> Option<WorkId> {
        None
    }

    /// Whether a record goes on from those read so far. `None` if the record does not show either way.
    fn goes_on_with(&self, _record: Value, _snapshot: &Snapshot) -> Option<bool> {
        None
    }
}

/// Gives a record's identity to the requests and compactions that it added after the first `known_nodes`.
pub(crate) fn identify_new_work(format: &dyn Format, record: Value, known_nodes: usize, snapshot: &mut Snapshot) {
    for id in (known_nodes..snapshot.len()).map(NodeId::from_index) {
        if snapshot[id].asks_model() && snapshot[id].work_id().is_none() {
            snapshot.set_work_id(id, format.work_id(record));
        }
    }
}

/// Turns each value that a reader found to be of the wrong type into a warning that names the field.
pub(crate) fn report_mistyped(skim: &Skim, line: Option<u32>, warnings: &mut Warnings) {
    for mistyped in skim.take_mistyped() {
        warnings.skip_lazily(line, || mistyped_message(mistyped.value, mistyped.wanted));
    }
}

fn mistyped_message(value: Value, wanted: JsonKind) -> Phrase {
    let Phrase { english, chinese } = match wanted {
        JsonKind::Number => phrase!("a number in range", "有效范围内的数字"),
        JsonKind::String => phrase!("a valid string", "有效的字符串"),
        JsonKind::Boolean => phrase!("true or false", "布尔值"),
        JsonKind::List => phrase!("a list", "列表"),
        JsonKind::Object | JsonKind::Absent => phrase!("an object", "对象"),
    };
    let path = value.path();
    let found = value.json().quotation(QUOTED_VALUE_BYTES);
    phrase!("`{path}` should be {english}, but is {found}", "`{path}` 应为{chinese}，实际为 {found}")
}
