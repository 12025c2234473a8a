//! One session that a person has selected, by naming its log or from the table.

use super::cache::Cache;
use super::finder::LogFinder;
use super::job::Job;
use super::opening::read_first;
use super::sessions::History;
use crate::pace::Pace;
use crate::phrase::phrase;
use crate::read::document::Document;
use crate::read::source::{File, OutsideFacts};
use crate::{Error, ErrorKind};
use std::sync::Arc;

pub enum SelectedSession {
    /// A file whose neighbours are not known. The file may be an archive, or no log at all.
    LoneFile(File),
    /// The session at an index in a history.
    InHistory(Arc<History>, usize),
}

impl SelectedSession {
    /// The file is taken as it is: neighbours that are other states of its session are ignored.
    pub async fn named(file: File, neighbours: Vec<File>, cache: Cache, pace: &Pace<'_>) -> Self {
        if neighbours.is_empty() {
            return Self::LoneFile(file);
        }
        let mut files = vec![file.clone()];
        files.extend(neighbours);
        let mut finder = LogFinder::new(files, cache);
        finder.look_at_all(pace).await;
        finder.forget_other_files();
        finder.ignore_copies_of(&file);
        let history = finder.history(pace).await;
        match history.sessions.iter().position(|session| session.own_file().fingerprint == file.fingerprint) {
            Some(index) => Self::InHistory(Arc::new(history), index),
            None => Self::LoneFile(file),
        }
    }

    /// One of the sessions in an archive. `path` is the archive's own, and then that of the log inside it.
    pub async fn in_archive(archive: File, path: &str, pace: &Pace<'_>) -> Result<Self, Error> {
        let mut finder = LogFinder::new(vec![archive], Cache::default());
        finder.look_at_all(pace).await;
        let history = finder.history(pace).await;
        let index = history.sessions.iter().position(|session| session.path() == path);
        let message = phrase!("The archive no longer holds {path}.", "压缩包中已没有 {path}。");
        let index = index.ok_or(ErrorKind::Unavailable.with_message(message))?;
        Ok(Self::InHistory(Arc::new(history), index))
    }

    /// The session's own file, and then its subagents'.
    pub fn files(&self) -> &[File] {
        match self {
            Self::LoneFile(file) => std::slice::from_ref(file),
            Self::InHistory(history, index) => &history.sessions[*index].files,
        }
    }

    /// Empty unless the session is in a history.
    pub fn session_id(&self) -> &str {
        match self {
            Self::LoneFile(_) => "",
            Self::InHistory(history, index) => &history.sessions[*index].head.id,
        }
    }

    /// `apart_from` is the id of a session that it inherits nothing from. An error does not name its own file.
    pub async fn read(&self, apart_from: Option<&str>, pace: &Pace<'_>) -> Result<Document, Error> {
        match self {
            Self::LoneFile(file) => {
                let unnamed = File { path: String::new(), ..file.clone() };
                read_first(vec![unnamed], pace).await
            }
            Self::InHistory(history, index) => history.read(*index, apart_from, pace).await,
        }
    }

    /// See [`History::inheritance_jobs`].
    pub fn inheritance_jobs(&self) -> Vec<Option<Job>> {
        match self {
            Self::LoneFile(_) => Vec::new(),
            Self::InHistory(history, index) => history.inheritance_jobs(*index),
        }
    }

    pub async fn outside_facts(&self, apart_from: Option<&str>, pace: &Pace<'_>) -> OutsideFacts {
        let Self::InHistory(history, index) = self else { return OutsideFacts::default() };
        OutsideFacts {
            inheritance: history.inheritance(*index, apart_from, pace).await,
            warnings: history.sessions[*index].warnings.clone(),
        }
    }
}
