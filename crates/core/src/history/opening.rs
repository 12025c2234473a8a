//! What a person has given: one log, or the history in an archive, a folder or several files.

use super::archives::starts_as_archive;
use super::cache::Cache;
use super::finder::LogFinder;
use super::sessions::History;
use crate::pace::Pace;
use crate::phrase::{Phrase, phrase};
use crate::read::archive::is_archive;
use crate::read::document::Document;
use crate::read::limits;
use crate::read::read_loop::read_opened;
use crate::read::source::{File, Pieces, WHOLE};
use crate::snapshot::Warnings;
use crate::{Error, ErrorKind};

pub enum OpenedFiles {
    /// A lone file, opened and not yet read.
    Log(File, Pieces<'static>),
    /// The history's first session is a log that can be read.
    History(History),
}

impl OpenedFiles {
    pub async fn of(files: Vec<File>, pace: &Pace<'_>) -> Result<Self, Error> {
        if let [file] = &files[..] {
            return Self::of_file(file, pace).await.map_err(|error| error.about(&file.path));
        }
        if files.len() > limits::ARCHIVE_ENTRIES {
            return Err(limits::too_many(limits::ARCHIVE_ENTRIES, "files", "个文件"));
        }
        let finder = LogFinder::new(files, Cache::default());
        Self::found_by(finder, pace).await
    }

    async fn of_file(file: &File, pace: &Pace<'_>) -> Result<Self, Error> {
        let mut pieces = file.source.open(WHOLE).await?;
        if !starts_as_archive(&mut pieces).await? {
            return Ok(Self::Log(file.clone(), pieces));
        }
        let finder = LogFinder::in_archive(file, pieces).await?;
        Self::found_by(finder, pace).await
    }

    async fn found_by(mut finder: LogFinder, pace: &Pace<'_>) -> Result<Self, Error> {
        finder.look_at_all_within_limit(pace).await?;
        let history = finder.history(pace).await;
        let Some(first) = history.sessions.first() else {
            let cause = history.non_logs.first().map(|error| error.message.clone());
            return Err(no_log_among(cause.unwrap_or_default()));
        };
        if let Some(damage) = &first.damage {
            return Err(no_log_among(damage.about(first.path()).message));
        }
        Ok(Self::History(history))
    }
}

/// Reads a log or, of an archive or several files, the first session.
pub async fn read_first(files: Vec<File>, pace: &Pace<'_>) -> Result<Document, Error> {
    match OpenedFiles::of(files, pace).await? {
        OpenedFiles::Log(file, pieces) => read_log(&file, pieces, pace).await,
        OpenedFiles::History(history) => read_first_session(&history, pace).await,
    }
}

async fn read_log(file: &File, pieces: Pieces<'_>, pace: &Pace<'_>) -> Result<Document, Error> {
    let mut document = Document::default();
    read_opened(&mut document, file, pieces, false, pace).await?;
    Ok(document)
}

async fn read_first_session(history: &History, pace: &Pace<'_>) -> Result<Document, Error> {
    let path = history.sessions[0].path();
    let mut document = history.read(0, None, pace).await.map_err(|error| error.about(path))?;
    // No table is shown, so the other logs that cannot be read are named here.
    let mut warnings = Warnings::default();
    for session in &history.sessions {
        if let Some(damage) = &session.damage {
            warnings.skip_without_loss(None, || damage.message.about(session.path()));
        }
    }
    document.warn(warnings);
    Ok(document)
}

/// [`read_first`], for bytes that are all here. Only an archive is copied whole.
pub(crate) async fn read_bytes(bytes: &[u8], pace: &Pace<'_>) -> Result<Document, Error> {
    limits::check_size(bytes.len() as u64)?;
    if is_archive(bytes) {
        return read_first(vec![File::in_memory("", bytes.to_vec())], pace).await;
    }
    let chunks = bytes.chunks(limits::PIECE_BYTES).map(|chunk| Ok(chunk.to_vec()));
    let pieces = Pieces::new(futures::stream::iter(chunks), None);
    let placeholder = File::in_memory("", Vec::new());
    read_log(&placeholder, pieces, pace).await
}

/// The error for files among which there is no log. `cause` is the first file's own.
fn no_log_among(cause: Phrase) -> Error {
    let Phrase { english, chinese } = cause;
    let mut message = phrase!("There is no log among these files. {english}", "这些文件中没有日志。{chinese}");
    message.english = message.english.trim_end().into();
    ErrorKind::Unrecognised.with_message(message)
}
