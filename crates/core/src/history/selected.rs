//! One session that a person has chosen, by naming its log or from the table.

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
    /// A file with nothing known around it. It may be an archive, or no log at all.
    Alone(File),
    /// The session at a place in a history.
    Among(Arc<History>, usize),
}

impl Chosen {
    /// The file is taken as it is: neighbours that are other states of its session are ignored.
    pub async fn named(file: File, neighbours: Vec<File>, cache: Cache, pace: &Pace<'_>) -> Self {
        if neighbours.is_empty() {
            return Self::Alone(file);
        }
        let mut finder = Finder::new([vec![file.clone()], neighbours].concat(), cache);
        while finder.unseen() > 0 {
            finder.look_at_next(pace).await;
        }
        finder.forget_other_files();
        finder.ignore_copies_of(&file);
        let history = finder.history(pace).await;
        match history.sessions.iter().position(|session| session.own_file().stamp == file.stamp) {
            Some(place) => Self::Among(Arc::new(history), place),
            None => Self::Alone(file),
        }
    }

    /// Its own, and then its subagents'.
    pub fn files(&self) -> &[File] {
        match self {
            Self::Alone(file) => std::slice::from_ref(file),
            Self::Among(history, place) => &history.sessions[*place].files,
        }
    }

    /// Empty unless it is among other sessions.
    pub fn session_id(&self) -> &str {
        match self {
            Self::Alone(_) => "",
            Self::Among(history, place) => &history.sessions[*place].head.id,
        }
    }

    /// `apart_from` is the id of a session that it inherits nothing from. An error does not name its own file.
    pub async fn read(&self, apart_from: Option<&str>, pace: &Pace<'_>) -> Result<Document, Error> {
        match self {
            Self::Alone(file) => read_first(vec![File { path: String::new(), ..file.clone() }], pace).await,
            Self::Among(history, place) => history.read(*place, apart_from, pace).await,
        }
    }

    pub async fn outside_facts(&self, apart_from: Option<&str>, pace: &Pace<'_>) -> OutsideFacts {
        let Self::Among(history, place) = self else { return OutsideFacts::default() };
        OutsideFacts {
            inheritance: history.inheritance(*place, apart_from, pace).await,
            warnings: history.sessions[*place].warnings.clone(),
        }
    }
}
