//! The table of sessions that the command serves.

use crate::chosen::ChosenSession;
use crate::folders::SessionFinder;
use crate::jobs::jobs_json;
use crate::prices::PriceTable;
use crate::profile::Narrowing;
use std::sync::Arc;
use sublane_core::history::SearchQuery;
use sublane_core::history::feed::Feed;
use sublane_core::history::location::SessionLink;
use sublane_core::pace::run_without_pauses;
use sublane_core::phrase::Language;
use sublane_core::present::table::HITS_LISTED;
use wasm_bindgen::prelude::*;

/// The table's rows, which are worked out one at a time while the page asks for those that have changed.
#[wasm_bindgen]
pub struct SessionFeed(Feed);

/// A search that the page has asked for.
#[wasm_bindgen]
pub struct TableQuery(SearchQuery);

#[wasm_bindgen]
impl TableQuery {
    #[wasm_bindgen(constructor)]
    pub fn new(text: &str, language: &str) -> Self {
        let language = Language::from_tag(language).unwrap_or_default();
        Self(SearchQuery::new(text, HITS_LISTED, language))
    }
}

#[wasm_bindgen]
impl SessionFeed {
    #[wasm_bindgen(constructor)]
    pub fn new(prices: &PriceTable, narrowing: &Narrowing) -> Self {
        Self(Feed::new(prices.0.clone(), narrowing.filter()))
    }

    /// Lists the sessions that a finder has found. `unseen_files` is how many more files it was not given.
    pub fn list(&mut self, finder: &SessionFinder, unseen_files: usize) {
        if unseen_files == 0 {
            finder.0.forget_other_files();
        }
        let history = run_without_pauses(async |pace| finder.0.history(pace).await);
        self.0.set_history(Arc::new(history), unseen_files);
    }

    /// The `SessionLink` of each of the first rows, as JSON.
    #[wasm_bindgen(js_name = firstRows)]
    pub fn first_rows(&mut self, count: usize) -> Result<String, JsError> {
        let links: Vec<SessionLink> = run_without_pauses(async |pace| {
            let rows = self.0.read_first_rows(count, pace).await;
            rows.iter().map(|row| SessionLink::new(&row.entry, row.file.modified)).collect()
        });
        Ok(serde_json::to_string(&links)?)
    }

    /// A job for each coming call of `readNext`.
    pub fn jobs(&mut self) -> Result<String, JsError> {
        jobs_json(&self.0.jobs())
    }

    #[wasm_bindgen(js_name = isReading)]
    pub fn is_reading(&self) -> bool {
        self.0.is_reading()
    }

    /// Works out one more row's figures.
    #[wasm_bindgen(js_name = readNext)]
    pub fn read_next(&mut self) {
        run_without_pauses(async |pace| self.0.read_next(pace).await);
    }

    /// The rows that have changed since the page last asked, as JSON.
    #[wasm_bindgen(js_name = changesAfter)]
    pub fn changes_after(&self, after: usize) -> Result<String, JsError> {
        Ok(serde_json::to_string(&self.0.changes_after(after))?)
    }

    /// The numbers of the rows in a stretch of the changes.
    pub fn changed(&self, after: usize, until: usize) -> Vec<usize> {
        self.0.changed_rows(after, until)
    }

    #[wasm_bindgen(js_name = searchJobs)]
    pub fn search_jobs(&self, numbers: &[usize], query: &TableQuery) -> Result<String, JsError> {
        let jobs: Vec<_> = numbers.iter().map(|number| self.0.search_job(*number, &query.0)).collect();
        jobs_json(&jobs)
    }

    #[wasm_bindgen(js_name = profileJobs)]
    pub fn profile_jobs(&mut self, numbers: &[usize]) -> Result<String, JsError> {
        jobs_json(&self.0.profile_jobs(numbers))
    }

    /// A row's hits, as JSON for the page. `answer` is that of its job.
    pub fn search(&self, number: usize, query: &TableQuery, answer: Option<Vec<u8>>) -> Result<String, JsError> {
        let hits = run_without_pauses(async |pace| self.0.search(number, &query.0, answer.as_deref(), pace).await);
        Ok(serde_json::to_string(&hits)?)
    }

    /// A row's profile, as JSON for the page.
    pub fn profile(&mut self, number: usize) -> Result<String, JsError> {
        let profile = run_without_pauses(async |pace| self.0.profile(number, pace).await);
        Ok(serde_json::to_string(&profile)?)
    }

    /// Nothing if there is no such row.
    pub fn session(&self, number: usize) -> Option<ChosenSession> {
        self.0.session(number).map(ChosenSession)
    }
}
