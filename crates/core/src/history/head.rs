//! What the first lines of a log say of its session.

use crate::Error;
use crate::ErrorKind;
use crate::pace::Pace;
use crate::present::overview;
use crate::read::archive::is_archive;
use crate::read::document::Document;
use crate::read::format::Vicinity;
use crate::read::formats;
use crate::read::paths::is_named_as_log;
use crate::read::pour::{Desk, read_main};
use crate::read::source::{File, Pieces, file_name};
use crate::snapshot::{About, Instant};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Head {
    /// Its format's first name, since the first lines may not show which agent wrote it.
    pub agent: String,
    /// Empty if the log gives none.
    pub id: String,
    /// A hash of the id in the first lines, by which links name the session.
    pub key: Option<u64>,
    pub parent_id: String,
    pub title: String,
    /// A hash of its working folder.
    pub project: u64,
    pub created: Option<Instant>,
    pub is_subagent: bool,
    /// The file holds only a subagent's lines, and belongs inside the session with the same id.
    pub is_fragment: bool,
    /// The file is a stored snapshot, which holds its whole family.
    pub is_stored: bool,
}

/// What a file turned out to be.
#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Verdict {
    Log(Head),
    Damaged(Error),
    /// It is no log, for this cause.
    Stranger(Error),
}

impl Head {
    fn of(about: &About, path: &str) -> Self {
        let format = formats::named(&about.format);
        let named_id = format.and_then(|format| (format.id_in_name)(file_name(path)));
        Self {
            agent: format.map_or(&*about.format, |format| format.name).into(),
            id: named_id.filter(|_| !about.is_fragment).map_or_else(|| about.id.to_string(), Into::into),
            key: (!about.id.is_empty()).then(|| about.id.hash()),
            parent_id: about.parent_session.to_string(),
            title: overview::title(about),
            project: about.folder.hash(),
            created: about.created,
            is_subagent: about.is_subagent,
            is_fragment: about.is_fragment,
            is_stored: about.is_stored,
        }
    }

    /// Whether it says that another session's agent started it.
    pub fn is_offshoot(&self) -> bool {
        self.is_subagent || self.is_fragment
    }
}

/// Reads the start of a file that has been opened, and is no archive.
pub(super) async fn judge(file: &File, pieces: Pieces<'_>, pace: &Pace<'_>) -> Verdict {
    let mut start = Start(Document::default());
    let Err(error) = read_main(&mut start, file, pieces, false, pace).await else {
        return Verdict::Log(Head::of(&start.0.snapshot().about, &file.path));
    };
    let is_other_json = start.0.reader().has_only_strangers();
    let is_other_file =
        matches!(error.kind(), ErrorKind::Unrecognised | ErrorKind::Empty) && !is_named_as_log(&file.path);
    if is_other_json || is_other_file { Verdict::Stranger(error) } else { Verdict::Damaged(error) }
}

/// What is needed to find a log's relatives.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Surroundings {
    /// Empty if the log gives none.
    pub session_id: String,
    /// Where to look for the logs of its subagents, and of the sessions that it copied from.
    pub vicinities: Vec<Vicinity>,
}

impl Surroundings {
    /// Empty for an archive, and for a file that cannot be read.
    pub async fn of(file: &File, pace: &Pace<'_>) -> Self {
        let Ok(mut pieces) = file.source.open_start().await else { return Self::default() };
        if pieces.peek(4).await.is_ok_and(is_archive) {
            return Self::default();
        }
        let Verdict::Log(head) = judge(file, pieces, pace).await else { return Self::default() };
        let mut vicinities = Vec::new();
        let can_have_relatives = !head.id.is_empty() && !head.is_fragment && !head.is_stored;
        if can_have_relatives && let Some(format) = formats::named(&head.agent) {
            vicinities = (format.relatives)(&file.path);
            vicinities.push(Vicinity::new(".", 0));
        }
        Self { session_id: head.id, vicinities }
    }
}

/// Just enough of a file to know whose it is.
struct Start(Document);

impl Desk for Start {
    fn with<T>(&mut self, work: impl FnOnce(&mut Document) -> Result<T, Error>) -> Result<T, Error> {
        work(&mut self.0)
    }

    /// A child's label comes a few events after the header.
    async fn wants_more(&mut self) -> bool {
        let reader = self.0.reader();
        let about = &self.0.snapshot().about;
        let lacks_id = about.id.is_empty() && reader.records_folded() <= 50;
        let lacks_label = !about.parent_session.is_empty() && about.label.is_empty() && reader.records_folded() <= 2000;
        !reader.knows_format() || lacks_id || lacks_label
    }
}
