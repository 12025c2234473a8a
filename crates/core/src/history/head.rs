//! What the first lines of a log say of its session.

use crate::pace::Pace;
use crate::present::overview;
use crate::read::document::Document;
use crate::read::formats;
use crate::read::paths::is_named_as_log;
use crate::read::read_loop::{DocumentHolder, read_main};
use crate::read::source::{File, Pieces, file_name};
use crate::snapshot::{About, Instant};
use crate::{Error, ErrorKind};
use serde::{Deserialize, Serialize};

/// How many records are read in search of a session's id.
const RECORDS_READ_FOR_ID: usize = 50;
/// How many are read in search of a child's label, which comes some events after the header.
const RECORDS_READ_FOR_LABEL: usize = 2000;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct LogHead {
    /// The first name of the log's format, since the first lines may not show which agent wrote it.
    pub agent: String,
    /// Empty if the log gives none.
    pub id: String,
    /// A hash of the id in the first lines, by which links name the session.
    pub key: Option<u64>,
    pub parent_id: String,
    pub title: String,
    /// Its working folder. Empty if the first lines do not give it.
    pub project: String,
    pub created: Option<Instant>,
    pub is_subagent: bool,
    /// The file holds only a subagent's lines, and belongs inside the session with the same id.
    pub is_fragment: bool,
    /// The file is a stored snapshot, which holds its whole family.
    pub is_stored: bool,
}

/// What a file turned out to be.
#[derive(Clone, Serialize, Deserialize)]
pub(super) enum FileVerdict {
    Log(LogHead),
    /// Recorded times of the sessions with these ids.
    Times(Vec<String>),
    Damaged(Error),
    /// The file is no log, for this cause.
    NotALog(Error),
}

impl LogHead {
    fn of(about: &About, path: &str) -> Self {
        let format = formats::named(&about.format);
        let id_in_name = format.and_then(|format| (format.id_in_name)(file_name(path)));
        let id = match id_in_name {
            Some(id) if !about.is_fragment => id.into(),
            _ => about.id.to_string(),
        };
        Self {
            agent: format.map_or(&*about.format, |format| format.name).into(),
            id,
            key: (!about.id.is_empty()).then(|| about.id.hash()),
            parent_id: about.parent_session.to_string(),
            title: overview::title(about),
            project: about.folder.to_string(),
            created: about.created,
            is_subagent: about.is_subagent,
            is_fragment: about.is_fragment,
            is_stored: about.is_stored,
        }
    }

    /// Whether the log says that another session's agent started it.
    pub fn is_subagent_or_fragment(&self) -> bool {
        self.is_subagent || self.is_fragment
    }
}

/// Reads the start of a file that has been opened, and is no archive.
pub(super) async fn examine(file: &File, pieces: Pieces<'_>, pace: &Pace<'_>) -> FileVerdict {
    let mut start = LogStart::default();
    let outcome = read_main(&mut start, file, pieces, false, pace).await;
    let Err(error) = outcome else {
        let about = &start.document.snapshot().about;
        return FileVerdict::Log(LogHead::of(about, &file.path));
    };
    if let Some(session_ids) = start.document.reader().timed_sessions() {
        // The dsh plugin names each file after its session.
        let id_in_name = file_name(&file.path).split(".jsonl").next().map(String::from);
        return FileVerdict::Times(session_ids.iter().cloned().chain(id_in_name).collect());
    }
    let is_other_json = start.document.reader().has_only_unknown_records();
    let is_other_file =
        matches!(error.kind(), ErrorKind::Unrecognised | ErrorKind::Empty) && !is_named_as_log(&file.path);
    if is_other_json || is_other_file { FileVerdict::NotALog(error) } else { FileVerdict::Damaged(error) }
}

/// Takes just enough of a file to know whose log it is.
#[derive(Default)]
struct LogStart {
    document: Document,
}

impl DocumentHolder for LogStart {
    fn with<T>(&mut self, work: impl FnOnce(&mut Document) -> Result<T, Error>) -> Result<T, Error> {
        work(&mut self.document)
    }

    async fn wants_more(&mut self) -> bool {
        let reader = self.document.reader();
        let about = &self.document.snapshot().about;
        let records = reader.records_folded();
        let is_child = !about.parent_session.is_empty();
        let awaits_id = about.id.is_empty() && records <= RECORDS_READ_FOR_ID;
        let awaits_label = is_child && about.label.is_empty() && records <= RECORDS_READ_FOR_LABEL;
        !reader.knows_format() || awaits_id || awaits_label
    }
}
