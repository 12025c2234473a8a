//! The `--json` list: an entry for each row of the table, so that the entries can be summed.

use super::cache::SessionFigures;
use super::figures::{FigureMaker, SessionFacts, SurveyDetail};
use super::filter::SessionFilter;
use super::session::HistorySession;
use super::sessions::History;
use super::survey::{Survey, SurveyResult};
use crate::derive::cost::Prices;
use crate::pace::Pace;
use crate::read::source::File;
use crate::snapshot::Instant;
use serde::Serialize;
use std::cmp::Reverse;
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
    /// For a copy, the path of its original.
    #[serde(skip_serializing_if = "Option::is_none")]
    copy_of: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

struct ListItem {
    modified: Option<Instant>,
    facts: FileFacts,
    figures: Option<Arc<SessionFigures>>,
}

impl ListItem {
    fn new(session: &HistorySession, result: SurveyResult) -> Self {
        let file = session.own_file();
        let facts = FileFacts {
            path: file.path.clone(),
            modified: file.modified.map(Instant::to_rfc_3339),
            bytes: file.size,
            parent: None,
            copy_of: None,
            error: result.figures.as_ref().err().map(ToString::to_string),
        };
        Self { modified: file.modified, facts, figures: result.figures.ok() }
    }

    /// The session's facts are cached as JSON, so the two objects are joined as text.
    fn to_json(&self) -> serde_json::Result<String> {
        let no_facts = serde_json::to_string(&SessionFacts::default())?;
        let cached_facts = self.figures.as_ref().and_then(|figures| figures.listed.as_ref());
        let session_facts = cached_facts.unwrap_or(&no_facts);
        let file_facts = serde_json::to_string(&self.facts)?;
        let without_closing_brace = &session_facts[..session_facts.len() - 1];
        let without_opening_brace = &file_facts[1..];
        Ok(format!("{without_closing_brace},{without_opening_brace}"))
    }
}

/// The entries as JSON, the last written first. `on_progress` is given how many sessions are still to be read.
///
/// `with_all` adds the files that must not be summed with the rest: subagents' logs, and copies.
pub async fn entries(
    history: &Arc<History>,
    with_all: bool,
    filter: &SessionFilter,
    prices: &Prices,
    on_progress: &dyn Fn(usize),
    pace: &Pace<'_>,
) -> impl Iterator<Item = serde_json::Result<String>> + use<> {
    let maker = FigureMaker::new(prices.clone(), filter.zone);
    let survey = Survey::new(history.clone(), history.listed_indexes(with_all), maker.clone(), SurveyDetail::Summary);
    let results = survey.read_all(on_progress, pace).await;
    let mut items: Vec<ListItem> = results.into_iter().map(|result| item_of_session(history, result)).collect();
    if with_all {
        for session in &history.sessions {
            items.extend(items_of_other_files(history, session, &maker, pace).await);
        }
    }
    // A log that cannot be read may be of any day and project.
    items.retain(|item| item.figures.as_ref().is_none_or(|figures| filter.accepts(&figures.overview)));
    items.sort_by_key(|item| Reverse(item.modified));
    items.into_iter().map(|item| item.to_json())
}

fn item_of_session(history: &History, result: SurveyResult) -> ListItem {
    let session = &history.sessions[result.session_index];
    let mut item = ListItem::new(session, result);
    if !session.is_family_root() {
        item.facts.parent = session.parent.map(|parent| history.sessions[parent].path().into());
    }
    item
}

/// The items of a session's fragments and copies.
async fn items_of_other_files(
    history: &History,
    session: &HistorySession,
    maker: &FigureMaker,
    pace: &Pace<'_>,
) -> Vec<ListItem> {
    let mut items = Vec::new();
    for fragment in &session.fragments {
        if let Some(mut item) = item_of_file(history, fragment, maker, pace).await {
            item.facts.parent = Some(session.path().into());
            items.push(item);
        }
    }
    for copy in &session.copies {
        if let Some(mut item) = item_of_file(history, &copy.file, maker, pace).await {
            item.facts.copy_of = Some(copy.original_path.clone());
            items.push(item);
        }
    }
    items
}

/// Reads a file by itself, as the only session of a history.
async fn item_of_file(history: &History, file: &File, maker: &FigureMaker, pace: &Pace<'_>) -> Option<ListItem> {
    let session = HistorySession::of_file(file.clone());
    let alone = History { sessions: vec![session.clone()], cache: history.cache.clone(), ..History::default() };
    let mut survey = Survey::new(Arc::new(alone), vec![0], maker.clone(), SurveyDetail::Summary);
    let result = survey.next(pace).await?;
    Some(ListItem::new(&session, result))
}
