//! The `--json` list: an entry for each row of the table, so that the entries can be summed.

use super::cache::Figures;
use super::grouping::Session;
use super::sessions::History;
use super::survey::{Listed, Survey, Surveyed, Wanted};
use crate::derive::cost::Prices;
use crate::pace::Pace;
use crate::read::source::File;
use crate::snapshot::Instant;
use serde::Serialize;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

/// The part of an entry that is about its file.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct FileFacts {
    path: String,
    modified: Option<String>,
    bytes: Option<u64>,
    /// For a subagent's log, the path of its parent's.
    #[serde(skip_serializing_if = "Option::is_none")]
    parent: Option<String>,
    /// For a copy, the path of the file that stands for it.
    #[serde(skip_serializing_if = "Option::is_none")]
    copy_of: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

struct Item {
    modified: Option<Instant>,
    facts: FileFacts,
    figures: Option<Arc<Figures>>,
}

impl Item {
    fn new(session: &Session, surveyed: Surveyed) -> Self {
        let file = session.own_file();
        let facts = FileFacts {
            path: file.path.clone(),
            modified: file.modified.map(Instant::to_rfc_3339),
            bytes: file.size,
            parent: None,
            copy_of: None,
            error: surveyed.figures.as_ref().err().map(ToString::to_string),
        };
        Self { modified: file.modified, facts, figures: surveyed.figures.ok() }
    }

    fn with(mut self, change: impl FnOnce(&mut FileFacts)) -> Self {
        change(&mut self.facts);
        self
    }

    /// The summary is cached as JSON, so the two objects are joined as text.
    fn to_json(&self) -> serde_json::Result<String> {
        let unreadable = serde_json::to_string(&Listed::default())?;
        let listed = self.figures.as_ref().and_then(|figures| figures.listed.as_ref()).unwrap_or(&unreadable);
        let facts = serde_json::to_string(&self.facts)?;
        Ok(format!("{},{}", &listed[..listed.len() - 1], &facts[1..]))
    }
}

/// The entries as JSON, the last written first. `on_progress` is told how many sessions are still to be read.
///
/// `with_all` adds the files that must not be summed with the rest: subagents' logs, and copies.
pub async fn entries(
    history: &Arc<History>,
    with_all: bool,
    prices: &Prices,
    on_progress: &dyn Fn(usize),
    pace: &Pace<'_>,
) -> impl Iterator<Item = serde_json::Result<String>> + use<> {
    let places = if with_all { (0..history.sessions.len()).collect() } else { history.families() };
    let mut survey = Survey::new(history.clone(), places, prices.clone(), Wanted::Summary);
    let mut by_place = BTreeMap::new();
    while let Some(surveyed) = survey.next(pace).await {
        on_progress(survey.unread());
        let place = surveyed.place;
        let session = &history.sessions[place];
        let mut item = Item::new(session, surveyed);
        if !session.heads_family() {
            item.facts.parent = session.parent.map(|parent| history.sessions[parent].path().into());
        }
        by_place.insert(place, item);
    }
    let mut items: Vec<Item> = by_place.into_values().collect();
    if with_all {
        for session in &history.sessions {
            for fragment in &session.fragments {
                let item = item_of_file(history, fragment, prices, pace).await;
                items.extend(item.map(|item| item.with(|facts| facts.parent = Some(session.path().into()))));
            }
            for (copy, original) in &session.copies {
                let item = item_of_file(history, copy, prices, pace).await;
                items.extend(item.map(|item| item.with(|facts| facts.copy_of = Some(original.clone()))));
            }
        }
    }
    items.sort_by_key(|item| Reverse(item.modified));
    items.into_iter().map(|item| item.to_json())
}

/// Of a file by itself.
async fn item_of_file(history: &History, file: &File, prices: &Prices, pace: &Pace<'_>) -> Option<Item> {
    let session = Session::of_file(file.clone());
    let alone = History { sessions: vec![session.clone()], cache: history.cache.clone(), ..History::default() };
    let surveyed = Survey::new(Arc::new(alone), vec![0], prices.clone(), Wanted::Summary).next(pace).await?;
    Some(Item::new(&session, surveyed))
}
