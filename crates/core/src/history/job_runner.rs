//! Does jobs, on the thread that they were sent to.

use super::cache::Cache;
use super::copies::work_in_steps;
use super::figures::{FigureMaker, SurveyDetail};
use super::finder::LogFinder;
use super::growing::GrowingSessions;
use super::job::{Order, Task};
use super::session::HistorySession;
use super::sessions::{History, SearchQuery};
use super::survey::Survey;
use crate::Error;
use crate::pace::Pace;
use crate::read::document::Document;
use crate::read::source::File;
use std::sync::Arc;

pub struct JobRunner {
    maker: FigureMaker,
    growing: GrowingSessions,
}

impl JobRunner {
    pub fn new(maker: FigureMaker) -> Self {
        Self { maker, growing: GrowingSessions::default() }
    }

    /// The answer is for [`Cache::add`] or, of a search, for [`History::search`].
    pub async fn run(&mut self, order: &str, files: Vec<File>, has_grown: bool, pace: &Pace<'_>) -> Option<Vec<u8>> {
        let Order { task, warnings } = serde_json::from_str(order).ok()?;
        let own_file = files.first()?.clone();
        let cache = Cache::default();
        let session = HistorySession { files, warnings: warnings.unwrap_or_default(), ..HistorySession::default() };
        let history = Arc::new(History { sessions: vec![session], cache: cache.clone(), ..History::default() });
        match task {
            Task::Look { detail } => self.look_at(own_file, detail, &cache, pace).await,
            Task::Steps => {
                work_in_steps(&own_file, &cache, pace).await;
            }
            Task::Work => {
                history.work(0, pace).await;
            }
            Task::Figures { detail, inheritance } => {
                let (document, outcome) = self.read(&history, has_grown, pace).await;
                let mut survey =
                    Survey::new(history, Vec::new(), self.maker.clone(), detail).with_inheritance(inheritance);
                // The figures, or the error, are in the cache.
                let _ = survey.cache_figures(0, document, outcome, pace).await;
            }
            Task::Search { text, most_hits, language } => {
                let hits = history.search(0, &SearchQuery::new(&text, most_hits, language), None, pace).await;
                return postcard::to_stdvec(&hits).ok();
            }
        }
        cache.to_answer()
    }

    async fn look_at(&self, file: File, detail: Option<SurveyDetail>, cache: &Cache, pace: &Pace<'_>) {
        let mut finder = LogFinder::new(vec![file], cache.clone());
        finder.look_at_all(pace).await;
        let Some(detail) = detail else { return };
        let history = finder.history(pace).await;
        if matches!(&history.sessions[..], [only] if !only.head.is_subagent_or_fragment()) {
            let survey = Survey::new(Arc::new(history), Vec::new(), self.maker.clone(), detail);
            survey.with_inheritance(None).result_of(0, pace).await;
        }
    }

    async fn read(&mut self, history: &History, has_grown: bool, pace: &Pace<'_>) -> (Document, Result<(), Error>) {
        if has_grown && let Some(document) = self.growing.read(&history.sessions[0], pace).await {
            history.cache.update(history.sessions[0].own_file().fingerprint, |entry| entry.is_provisional = true);
            return (document, Ok(()));
        }
        let mut document = Document::default();
        let outcome = history.read_as_logged(&mut document, 0, pace).await;
        (document, outcome)
    }
}
