//! The profile of the sessions in a history, or of one log.

use super::figures::{FigureMaker, SurveyDetail};
use super::filter::SessionFilter;
use super::sessions::History;
use super::survey::Survey;
use crate::derive::Run;
use crate::derive::cost::Prices;
use crate::derive::profile::session::SessionProfile;
use crate::derive::profile::set::{SetMember, SetProfile};
use crate::pace::Pace;
use crate::present::overview::Overview;
use crate::present::project::short_names;
use crate::present::table::ProjectNames;
use crate::{Error, ErrorKind};
use std::sync::Arc;

/// The profile of some sessions, and why others cannot be read.
pub struct ProfiledSessions {
    pub set: SetProfile,
    /// Each names its file.
    pub errors: Vec<Error>,
}

/// `on_progress` is given how many sessions are still to be read.
pub async fn profile_of_history(
    history: &Arc<History>,
    filter: &SessionFilter,
    prices: &Prices,
    on_progress: &dyn Fn(usize),
    pace: &Pace<'_>,
) -> ProfiledSessions {
    let maker = FigureMaker::new(prices.clone(), filter.zone);
    let survey = Survey::new(history.clone(), history.family_indexes(), maker, SurveyDetail::Profile);
    let results = survey.read_all(on_progress, pace).await;
    let read = || results.iter().filter_map(|result| result.figures.as_ref().ok());
    let projects = short_names(read().map(|figures| figures.overview.project.as_str()));
    let mut profiled = ProfiledSessions { set: SetProfile::of_days(filter.days), errors: Vec::new() };
    for figures in read().filter(|figures| filter.is_of_project(&figures.overview.project)) {
        match figures.profile.as_ref().and_then(|packed| packed.value.unpack()) {
            Some(profile) => profiled.set.add(member_of(&figures.overview, &projects), &profile),
            None => profiled.set.add_unreadable_log(),
        }
    }
    for result in &results {
        if let Err(error) = &result.figures
            && error.kind() != ErrorKind::Empty
        {
            profiled.set.add_unreadable_log();
            profiled.errors.push(error.clone().about(history.sessions[result.session_index].path()));
        }
    }
    profiled
}

pub async fn set_of_one(run: Run<'_>, filter: &SessionFilter, prices: &Prices, pace: &Pace<'_>) -> SetProfile {
    let (by_day, whole) = SessionProfile::of(run, prices, filter.zone, pace).await;
    let overview = Overview::of(run, &whole.account, prices);
    let mut set = SetProfile::of_days(filter.days);
    if filter.is_of_project(&overview.project) {
        set.add(member_of(&overview, &short_names([overview.project.as_str()].into_iter())), &by_day);
    }
    set
}

pub fn member_of(overview: &Overview, projects: &ProjectNames) -> SetMember {
    let project = projects.get(&overview.project).cloned().unwrap_or_default();
    SetMember { project, agent: overview.agent.clone(), totals: overview.totals }
}
