//! What a person has given: one log, or the history in an archive, a folder or several files.

use super::cache::Cache;
use super::finder::Finder;
use super::sessions::History;
use crate::pace::Pace;
use crate::phrase::{Phrase, phrase};
use crate::read::archive::is_archive;
use crate::read::document::Document;
use crate::read::limits;
use crate::read::pour::read_opened;
use crate::read::source::{File, Pieces, WHOLE};
use crate::snapshot::Warnings;
use crate::{Error, ErrorKind};

pub enum Contents {
    /// A lone file, opened and not yet read.
    Log(File, Pieces<'static>),
    /// Its first session is a log that can be read.
    History(History),
}

impl Contents {
    pub async fn of(files: Vec<File>, pace: &Pace<'_>) -> Result<Self, Error> {
        if let [file] = &files[..] {
            return Self::of_file(file, pace).await.map_err(|error| error.about(&file.path));
        }
        if files.len() > limits::ARCHIVE_ENTRIES {
            return Err(limits::too_many(limits::ARCHIVE_ENTRIES, "files", "个文件"));
        }
        Self::found_by(Finder::new(files, Cache::default()), pace).await
    }

    async fn of_file(file: &File, pace: &Pace<'_>) -> Result<Self, Error> {
        let mut pieces = file.source.open(WHOLE).await?;
        if !is_archive(pieces.peek(4).await?) {
            return Ok(Self::Log(file.clone(), pieces));
        }
        Self::found_by(Finder::in_archive(file, pieces).await?, pace).await
    }

    async fn found_by(mut finder: Finder, pace: &Pace<'_>) -> Result<Self, Error> {
        finder.look_at_all(pace).await?;
        let history = finder.history(pace).await;
        let cause = match history.sessions.first() {
            Some(first) => match &first.damage {
                Some(damage) => Some(damage.about(first.path())),
                None => return Ok(Self::History(history)),
            },
            None => history.strangers.first().cloned(),
        };
        Err(no_log_among(cause.map(|cause| cause.message).unwrap_or_default()))
    }
}

/// Reads a log or, of an archive or several files, the first session.
pub async fn read_first(files: Vec<File>, pace: &Pace<'_>) -> Result<Document, Error> {
    let history = match Contents::of(files, pace).await? {
        Contents::History(history) => history,
        Contents::Log(file, pieces) => {
            let mut document = Document::default();
            read_opened(&mut document, &file, pieces, false, pace).await?;
            return Ok(document);
        }
    };
    let mut document = history.read(0, None, pace).await.map_err(|error| error.about(history.sessions[0].path()))?;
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
    let mut document = Document::default();
    let pieces = bytes.chunks(limits::PIECE_BYTES).map(|piece| Ok(piece.to_vec()));
    let pieces = Pieces::new(futures::stream::iter(pieces), None);
    read_opened(&mut document, &File::in_memory("", Vec::new()), pieces, false, pace).await.map(|()| document)
}

/// The refusal for files among which there is no log. It gives the first file's own cause.
fn no_log_among(Phrase { english, chinese }: Phrase) -> Error {
    let Phrase { english, chinese } =
        phrase!("There is no log among these files. {english}", "这些文件中没有日志。{chinese}");
    ErrorKind::Unrecognised.saying(Phrase { english: english.trim_end().into(), chinese })
}
