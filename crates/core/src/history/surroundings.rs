//! Where the relatives of one log may lie.

use super::archives::starts_as_archive;
use super::head::{FileVerdict, LogHead, examine};
use crate::pace::Pace;
use crate::read::format::NearbyFolder;
use crate::read::formats;
use crate::read::source::File;
use serde::Serialize;

/// What is needed to find a log's relatives.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Surroundings {
    /// Empty if the log gives none.
    pub session_id: String,
    /// Where to look for the logs of its subagents, and of the sessions that it copied from.
    pub vicinities: Vec<NearbyFolder>,
}

impl Surroundings {
    /// Empty for an archive, and for a file that cannot be read.
    pub async fn of(file: &File, pace: &Pace<'_>) -> Self {
        let Ok(mut pieces) = file.source.open_start().await else { return Self::default() };
        if starts_as_archive(&mut pieces).await == Ok(true) {
            return Self::default();
        }
        let FileVerdict::Log(head) = examine(file, pieces, pace).await else { return Self::default() };
        let vicinities = folders_to_search(&head, &file.path);
        Self { session_id: head.id, vicinities }
    }
}

fn folders_to_search(head: &LogHead, path: &str) -> Vec<NearbyFolder> {
    let can_have_relatives = !head.id.is_empty() && !head.is_fragment && !head.is_stored;
    if !can_have_relatives {
        return Vec::new();
    }
    let Some(format) = formats::named(&head.agent) else { return Vec::new() };
    let mut folders = (format.relatives)(path);
    let own_folder = NearbyFolder::new(".", 0);
    folders.push(own_folder);
    folders
}
