//! One session that the command is asked about.

use crate::files::{DiskFile, files_of};
use crate::folders::SessionCache;
use crate::jobs::jobs_json;
use crate::open_log::OpenLog;
use sublane_core::history::feed::unread_entry;
use sublane_core::history::location::Location;
use sublane_core::history::{SelectedSession, Surroundings};
use sublane_core::pace::run_without_pauses;
use sublane_core::present::overview::title_or_prompt;
use wasm_bindgen::prelude::*;

/// A log's `Surroundings`, as JSON.
#[wasm_bindgen(js_name = surroundingsOf)]
pub fn surroundings_of(log: DiskFile) -> Result<String, JsError> {
    let surroundings = run_without_pauses(async |pace| Surroundings::of(&log.into(), pace).await);
    Ok(serde_json::to_string(&surroundings)?)
}

/// A session that has been found, with its relatives, and not yet read.
#[wasm_bindgen]
pub struct ChosenSession(pub(crate) SelectedSession);

#[wasm_bindgen]
impl ChosenSession {
    /// The session in a log that is named. Its relatives are looked for among the neighbours.
    #[wasm_bindgen(constructor)]
    pub fn new(log: DiskFile, neighbours: Vec<DiskFile>, cache: &SessionCache) -> Self {
        let log = log.into();
        let neighbours = files_of(neighbours);
        Self(run_without_pauses(async |pace| SelectedSession::named(log, neighbours, cache.0.clone(), pace).await))
    }

    /// One of the sessions in an archive, by the `pathInArchive` of a `LastSession`.
    #[wasm_bindgen(js_name = inArchive)]
    pub fn in_archive(archive: DiskFile, path: &str) -> Result<Self, JsError> {
        let session = run_without_pauses(async |pace| SelectedSession::in_archive(archive.into(), path, pace).await)?;
        Ok(Self(session))
    }

    /// `apart_from` is the id of a session that this one inherits nothing from.
    pub fn open(&self, apart_from: Option<String>) -> Result<OpenLog, JsError> {
        let document = run_without_pauses(async |pace| self.0.read(apart_from.as_deref(), pace).await)?;
        Ok(OpenLog::of(document.into_snapshot()))
    }

    #[wasm_bindgen(js_name = sessionId)]
    pub fn session_id(&self) -> String {
        self.0.session_id().into()
    }

    /// The `Location` of the session's own log, and then those of its subagents' logs, as JSON.
    pub fn locations(&self) -> Result<String, JsError> {
        let locations: Vec<_> = self.0.files().iter().map(Location::of).collect();
        Ok(serde_json::to_string(&locations)?)
    }

    /// The jobs that would spare `outsideFacts` its reading. There may be more once these are done.
    #[wasm_bindgen(js_name = outsideJobs)]
    pub fn outside_jobs(&self) -> Result<String, JsError> {
        jobs_json(&self.0.inheritance_jobs())
    }

    /// What the files around the session show, as JSON for the page.
    #[wasm_bindgen(js_name = outsideFacts)]
    pub fn outside_facts(&self, apart_from: Option<String>) -> Result<String, JsError> {
        let facts = run_without_pauses(async |pace| self.0.outside_facts(apart_from.as_deref(), pace).await);
        Ok(serde_json::to_string(&facts)?)
    }
}

/// The query string that opens a single log in the page. With `must_check` the log is read first, and may be refused.
#[wasm_bindgen(js_name = pageQueryOf)]
pub fn page_query_of(log: DiskFile, must_check: bool) -> Result<String, JsError> {
    let file = log.into();
    let mut entry = unread_entry(0, &file);
    if must_check {
        let session = ChosenSession(SelectedSession::LoneFile(file));
        let open_log = session.open(None)?;
        entry.overview.title = title_or_prompt(open_log.run().snapshot);
    }
    Ok(entry.page_query())
}
