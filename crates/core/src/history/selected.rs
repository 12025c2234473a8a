//! One session that a person has selected, by naming its log or from the table.

use super::cache::Cache;
use super::finder::Finder;
use super::opening::read_first;
use super::sessions::History;
use crate::Error;
use crate::pace::Pace;
use crate::read::document::Document;
use crate::read::source::{File, OutsideFacts};
use std::sync::Arc;

pub enum Chosen {
    /// A file whose neighbours are not known. The file may be an archive, or no log at all.
    Alone(File),
    /// The session at an index in a history.
    Among(Arc<History>, usize),
}

impl Chosen {
    /// The file is taken as it is: neighbours that are other states of its session are ignored.
    pub async fn named(file: File, neighbours: Vec<File>, cache: Cache, pace: &Pace<'_>) -> Self {
        if neighbours.is_empty() {
            return Self::Alone(file);
        }
        let mut files = vec![file.clone()];
        files.extend(neighbours);
        let mut finder = Finder::new(files, cache);
        while finder.unseen() > 0 {
            finder.look_at_next(pace).await;
        }
        finder.forget_other_files();
        finder.ignore_copies_of(&file);
        let history = finder.history(pace).await;
        match history.sessions.iter().position(|session| session.own_file().stamp == file.stamp) {
            Some(index) => Self::Among(Arc::new(history), index),
            None => Self::Alone(file),
        }
    }

    /// The session's own file, and then its subagents'.
    pub fn files(&self) -> &[File] {
        match self {
            Self::Alone(file) => std::slice::from_ref(file),
            Self::Among(history, index) => &history.sessions[*index].files,
        }
    }

    /// Empty unless the session is in a history.
    pub fn session_id(&self) -> &str {
        match self {
            Self::Alone(_) => "",
            Self::Among(history, index) => &history.sessions[*index].head.id,
        }
    }

    /// `apart_from` is the id of a session that it inherits nothing from. An error does not name its own file.
    pub async fn read(&self, apart_from: Option<&str>, pace: &Pace<'_>) -> Result<Document, Error> {
        match self {
            Self::Alone(file) => {
                let unnamed = File { path: String::new(), ..file.clone() };
                read_first(vec![unnamed], pace).await
            }
            Self::Among(history, index) => history.read(*index, apart_from, pace).await,
        }
    }

    pub async fn outside_facts(&self, apart_from: Option<&str>, pace: &Pace<'_>) -> OutsideFacts {
        let Self::Among(history, index) = self else { return OutsideFacts::default() };
        OutsideFacts {
            inheritance: history.inheritance(*index, apart_from, pace).await,
            warnings: history.sessions[*index].warnings.clone(),
        }
    }
}
