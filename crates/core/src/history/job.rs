//! Work on some files that another thread can do. Most jobs only fill the cache, so no result depends on who did them.

use super::figures::SurveyDetail;
use super::session::HistorySession;
use crate::phrase::Language;
use crate::read::paths::{is_named_as_packed, is_read_whole};
use crate::read::source::File;
use crate::snapshot::{Inheritance, Warnings};
use serde::{Deserialize, Serialize};

/// Looking at a file's first lines costs about as much as reading this many bytes.
const LOOK_BYTES: u64 = 16 << 10;
const SMALL_FILE_BYTES: u64 = 256 << 10;
/// About how many times larger a packed log is once it is unpacked.
const USUAL_PACKING_RATIO: u64 = 10;

/// Work for another thread.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Job {
    pub files: Vec<JobFile>,
    /// About how much text is to be read.
    pub text_bytes: u64,
    /// The files have grown, so whoever read them last need read only what was added.
    pub has_grown: bool,
    /// The one file is looked at and then read through, so its content is worth keeping.
    pub is_read_twice: bool,
    /// What to do, for the engine alone to read.
    pub order: String,
}

/// A file as it was when it was listed.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct JobFile {
    pub path: String,
    /// In milliseconds since 1970.
    pub modified: i64,
    pub bytes: u64,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Order {
    pub task: Task,
    /// What is known to be wrong with the session before it is read.
    pub warnings: Option<Warnings>,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Task {
    /// Finds out what one file is. With a detail, it works out the figures too, as if the file were a whole family.
    Look {
        detail: Option<SurveyDetail>,
    },
    /// The work in one file's own steps.
    Steps,
    /// The work of a session with its subagents.
    Work,
    Figures {
        detail: SurveyDetail,
        inheritance: Option<Inheritance>,
    },
    /// Its answer is the hits, which are not cached.
    Search {
        text: String,
        most_hits: usize,
        language: Language,
    },
}

impl Job {
    /// A small file is read through at once. If it then proves to have relatives, little was lost.
    pub(super) fn to_look_at(file: &File, detail: Option<SurveyDetail>) -> Option<Self> {
        let detail = detail.filter(|_| unpacked_bytes(file) <= SMALL_FILE_BYTES);
        Self::of_file(file, Task::Look { detail })
    }

    pub(super) fn of_file(file: &File, task: Task) -> Option<Self> {
        Self::new(std::slice::from_ref(file), &Order { task, warnings: None })
    }

    pub(super) fn of_session(session: &HistorySession, task: Task) -> Option<Self> {
        if session.damage.is_some() {
            return None;
        }
        let warnings = (session.warnings.total > 0).then(|| session.warnings.clone());
        Self::new(&session.files, &Order { task, warnings })
    }

    /// `None` unless another thread can open all the files.
    fn new(files: &[File], order: &Order) -> Option<Self> {
        let text_bytes = |file: &File| match order.task {
            Task::Look { detail: None } if !is_read_whole(&file.path) => LOOK_BYTES,
            _ => LOOK_BYTES + unpacked_bytes(file),
        };
        Some(Self {
            files: files.iter().map(JobFile::of).collect::<Option<_>>()?,
            text_bytes: files.iter().map(text_bytes).sum(),
            has_grown: false,
            is_read_twice: matches!(order.task, Task::Look { detail: Some(_) }),
            order: serde_json::to_string(order).ok()?,
        })
    }
}

impl JobFile {
    fn of(file: &File) -> Option<Self> {
        if !file.source.is_plain_file() {
            return None;
        }
        let modified = file.modified?.timestamp().as_millisecond();
        Some(Self { path: file.path.clone(), modified, bytes: file.size? })
    }
}

/// A guess, from the file's name.
fn unpacked_bytes(file: &File) -> u64 {
    let ratio = if is_named_as_packed(&file.path) { USUAL_PACKING_RATIO } else { 1 };
    file.size.unwrap_or(0) * ratio
}
