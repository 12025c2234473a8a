//! The newest session of a project, found without reading the older ones.

use super::figures::{FigureMaker, SurveyDetail};
use super::sessions::History;
use super::survey::Survey;
use crate::derive::cost::Prices;
use crate::pace::Pace;
use crate::present::overview::Overview;
use crate::snapshot::Instant;
use std::cmp::Reverse;
use std::sync::Arc;

/// The working folders whose sessions are a project's.
pub struct ProjectFolders {
    /// This folder and all beneath it.
    pub root: String,
    /// These folders themselves, for a project whose root is not known.
    pub parents: Vec<String>,
}

pub struct NewestSession {
    pub session_index: usize,
    pub overview: Overview,
}

impl ProjectFolders {
    fn include(&self, folder: &str) -> bool {
        is_within_folder(folder, &self.root) || self.parents.iter().any(|parent| parent == folder)
    }
}

pub(super) fn is_within_folder(folder: &str, outer: &str) -> bool {
    folder.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', '\\']))
}

/// The session that was last active, in a project or in any. One that cannot be read, or did no work, is passed over.
pub async fn newest_session(
    history: &Arc<History>,
    project: Option<&ProjectFolders>,
    pace: &Pace<'_>,
) -> Option<NewestSession> {
    let is_in_project = |folder: &str| project.is_none_or(|project| project.include(folder));
    let mut indexes = history.family_indexes();
    indexes.retain(|index| {
        let folder = &history.sessions[*index].head.project;
        folder.is_empty() || is_in_project(folder)
    });
    indexes.sort_by_key(|index| Reverse(last_written(history, *index)));
    // Neither prices nor days matter here.
    let maker = FigureMaker::new(Prices::default(), |_| 0);
    let mut survey = Survey::new(history.clone(), indexes.clone(), maker, SurveyDetail::Row);
    let mut newest: Option<NewestSession> = None;
    for session_index in indexes {
        // No session was active after its files were last written.
        let latest_activity = newest.as_ref().and_then(|newest| newest.overview.last_active);
        if newest.is_some() && last_written(history, session_index) <= latest_activity {
            break;
        }
        let Ok(figures) = survey.next(pace).await?.figures else { continue };
        let overview = &figures.overview;
        let is_newer = newest.is_none() || overview.last_active > latest_activity;
        if is_newer && overview.totals.has_work() && is_in_project(&overview.project) {
            newest = Some(NewestSession { session_index, overview: overview.clone() });
        }
    }
    newest
}

fn last_written(history: &History, index: usize) -> Option<Instant> {
    history.sessions[index].files.iter().filter_map(|file| file.modified).max()
}
