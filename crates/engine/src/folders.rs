//! What the command asks about many logs at once: where they are kept, which sessions they are, and which hold a text.

use crate::files::{DiskFile, files_of};
use crate::groups::RunGroup;
use crate::jobs::jobs_json;
use crate::open_log::{Sink, format_hits};
use crate::prices::PriceTable;
use crate::profile::{Narrowing, ProfiledWork};
use crate::wording::Wording;
use crate::zone::utc_offset_seconds;
use std::sync::Arc;
use sublane_core::derive::totals::Totals;
use sublane_core::history::newest::{NewestSession, ProjectFolders, newest_session};
use sublane_core::history::profiles::profile_of_history;
use sublane_core::history::{Cache, History, LogFinder, SearchQuery, Survey, SurveyDetail, list};
use sublane_core::names::from_name;
use sublane_core::pace::run_without_pauses;
use sublane_core::present::comparison::groups::GroupRun;
use sublane_core::present::date;
use sublane_core::read::formats::FORMATS;
use sublane_core::read::source::File;
use sublane_core::read::{limits, paths};
use wasm_bindgen::prelude::*;

/// The `--json` list is written in pieces of about this size.
const LIST_PIECE_BYTES: usize = 64 << 10;
/// About how much memory a listing takes, for each byte of its cache and for each file.
const MEMORY_PER_SAVED_BYTE: u64 = 2;
const MEMORY_PER_FILE: u64 = 16 << 10;

/// Each agent's `Home`, as JSON.
#[wasm_bindgen]
pub fn homes() -> Result<String, JsError> {
    let homes: Vec<_> = FORMATS.iter().flat_map(|format| format.homes).collect();
    Ok(serde_json::to_string(&homes)?)
}

/// Each agent's `Database`, as JSON.
#[wasm_bindgen]
pub fn databases() -> Result<String, JsError> {
    let databases: Vec<_> = FORMATS.iter().flat_map(|format| &format.database).collect();
    Ok(serde_json::to_string(&databases)?)
}

/// The most bytes that a log may have.
#[wasm_bindgen(js_name = largestLogBytes)]
pub fn largest_log_bytes() -> f64 {
    limits::UNPACKED_BYTES as f64
}

#[wasm_bindgen(js_name = mayBeLog)]
pub fn may_be_log(name: &str) -> bool {
    paths::may_be_log(name)
}

/// The folders, beside a file of this name, that hold attachments and never a session.
#[wasm_bindgen(js_name = attachmentsOf)]
pub fn attachments_of(name: &str) -> Vec<String> {
    let folders = FORMATS.iter().flat_map(|format| (format.attachments)(name));
    folders.map(|folder| folder.to_string()).collect()
}

/// Leaves out each name that is of an older version of another log in the list.
#[wasm_bindgen(js_name = currentLogs)]
pub fn current_logs(mut names: Vec<String>) -> Vec<String> {
    paths::keep_current(&mut names, String::clone);
    names
}

#[wasm_bindgen]
pub struct SessionCache(pub(crate) Cache);

#[wasm_bindgen]
impl SessionCache {
    #[wasm_bindgen(constructor)]
    pub fn new(saved: &[u8]) -> Self {
        limits::grow_memory_for(saved.len() as u64 * MEMORY_PER_SAVED_BYTE);
        Self(Cache::load(saved))
    }

    /// Takes in a job's answer.
    pub fn add(&self, answer: &[u8]) {
        self.0.add(answer);
    }

    /// The bytes to store. Nothing if the cache has not changed.
    pub fn save(&self) -> Option<Vec<u8>> {
        self.0.save()
    }
}

#[wasm_bindgen]
pub struct SessionFinder(pub(crate) LogFinder);

#[wasm_bindgen]
impl SessionFinder {
    /// The files that the cache does not know are looked at in the order given.
    #[wasm_bindgen(constructor)]
    pub fn new(files: Vec<DiskFile>, cache: &SessionCache) -> Self {
        limits::grow_memory_for(files.len() as u64 * MEMORY_PER_FILE);
        Self(LogFinder::new(files_of(files), cache.0.clone()))
    }

    /// How many files are still to be looked at.
    pub fn unseen(&self) -> usize {
        self.0.unseen_count()
    }

    #[wasm_bindgen(js_name = lookJobs)]
    pub fn look_jobs(&self, detail: Option<String>) -> Result<String, JsError> {
        let detail = detail.as_deref().map(detail_named).transpose()?;
        jobs_json(&self.0.look_jobs(detail))
    }

    #[wasm_bindgen(js_name = copyJobs)]
    pub fn copy_jobs(&self) -> Result<String, JsError> {
        jobs_json(&self.0.copy_jobs())
    }

    #[wasm_bindgen(js_name = lookAtNext)]
    pub fn look_at_next(&mut self) {
        run_without_pauses(async |pace| self.0.look_at_next(pace).await);
    }

    /// The sessions that were found. Call this once every file has been looked at.
    pub fn sessions(&self) -> Sessions {
        self.0.forget_other_files();
        let history = run_without_pauses(async |pace| self.0.history(pace).await);
        Sessions { families: history.family_indexes(), history: Arc::new(history) }
    }
}

/// The sessions that a finder has found, to search or to list.
#[wasm_bindgen]
pub struct Sessions {
    history: Arc<History>,
    /// For each row of the table, the index of its session in the history.
    families: Vec<usize>,
}

/// The session that `--last` means.
#[wasm_bindgen(getter_with_clone)]
pub struct LastSession {
    #[wasm_bindgen(readonly)]
    pub path: String,
    /// If `path` is an archive's: that path, and then the log's own inside it.
    #[wasm_bindgen(readonly, js_name = pathInArchive)]
    pub path_in_archive: Option<String>,
    /// Its agent and its last activity. Its title is left out, since that may hold a secret.
    #[wasm_bindgen(readonly)]
    pub description: String,
    #[wasm_bindgen(readonly, js_name = isOfProject)]
    pub is_of_project: bool,
}

/// What `--search` looks for, and how its hits are written.
#[wasm_bindgen]
pub struct SessionQuery {
    query: SearchQuery,
    text: String,
    wording: Wording,
}

#[wasm_bindgen]
impl SessionQuery {
    #[wasm_bindgen(constructor)]
    pub fn new(text: String, wording: Wording) -> Self {
        Self { query: SearchQuery::new(&text, usize::MAX, wording.language()), text, wording }
    }
}

#[wasm_bindgen]
impl Sessions {
    #[wasm_bindgen(js_name = familyCount)]
    pub fn family_count(&self) -> usize {
        self.families.len()
    }

    /// For each family, the last written first: the path of its log, or of the archive that holds that.
    #[wasm_bindgen(js_name = familyPaths)]
    pub fn family_paths(&self) -> Vec<String> {
        let files = self.families.iter().map(|index| self.history.sessions[*index].own_file());
        files.map(path_on_disk).collect()
    }

    /// The jobs that would put the figures in the cache.
    #[wasm_bindgen(js_name = figureJobs)]
    pub fn figure_jobs(&self, detail: &str, with_all: bool, prices: &PriceTable) -> Result<String, JsError> {
        let detail = detail_named(detail)?;
        let indexes = self.history.listed_indexes(with_all);
        jobs_json(&Survey::new(self.history.clone(), indexes, prices.figure_maker(), detail).jobs())
    }

    /// A job for each family.
    #[wasm_bindgen(js_name = searchJobs)]
    pub fn search_jobs(&self, query: &SessionQuery) -> Result<String, JsError> {
        let jobs: Vec<_> = self.families.iter().map(|index| self.history.search_job(*index, &query.query)).collect();
        jobs_json(&jobs)
    }

    /// What `--search` prints of a family, if it holds the text. `family` is its index in `familyPaths`.
    pub fn search(
        &self,
        family: usize,
        query: &SessionQuery,
        answer: Option<Vec<u8>>,
    ) -> Result<Option<String>, JsError> {
        let index = self.families[family];
        let hits =
            run_without_pauses(async |pace| self.history.search(index, &query.query, answer.as_deref(), pace).await)?;
        format_hits(&hits, &query.text, self.history.sessions[index].path(), &query.wording)
    }

    /// The session that was last active: of those that worked in a project's folders, or else of all.
    pub fn newest(&self, project_root: String, project_parents: Vec<String>) -> Option<LastSession> {
        let project = ProjectFolders { root: project_root, parents: project_parents };
        let find = |project| run_without_pauses(async |pace| newest_session(&self.history, project, pace).await);
        let of_project = find(Some(&project));
        let is_of_project = of_project.is_some();
        let NewestSession { session_index, overview } = of_project.or_else(|| find(None))?;
        let last_active = overview.last_active.map(|instant| date::minute(instant, utc_offset_seconds));
        let facts: Vec<String> = [Some(overview.agent), last_active].into_iter().flatten().collect();
        let file = self.history.sessions[session_index].own_file();
        let path_in_archive = file.in_archive.is_some().then(|| file.path.clone());
        Some(LastSession { path: path_on_disk(file), path_in_archive, description: facts.join(", "), is_of_project })
    }

    /// Each family as a run. One that cannot be read has unknown figures, and `on_error` is told its path and why.
    pub fn group(&self, prices: &PriceTable, on_progress: &js_sys::Function, on_error: &js_sys::Function) -> RunGroup {
        let survey = Survey::new(self.history.clone(), self.families.clone(), prices.figure_maker(), SurveyDetail::Row);
        let results = run_without_pauses(async |pace| survey.read_all(&progress_to(on_progress), pace).await);
        let mut runs = Vec::new();
        for result in results {
            let name = self.history.sessions[result.session_index].path().to_string();
            let totals = match result.figures {
                Ok(figures) => figures.overview.totals,
                Err(error) => {
                    let _ = on_error.call2(&JsValue::NULL, &name.as_str().into(), &error.to_string().into());
                    Totals::of_unreadable_log()
                }
            };
            runs.push(GroupRun { name, totals });
        }
        RunGroup(runs)
    }

    /// `on_error` is told of each log that cannot be read.
    pub fn work(
        &self,
        narrowing: &Narrowing,
        prices: &PriceTable,
        on_progress: &js_sys::Function,
        on_error: &js_sys::Function,
    ) -> ProfiledWork {
        let filter = narrowing.filter();
        let on_progress = progress_to(on_progress);
        let profiled = run_without_pauses(async |pace| {
            profile_of_history(&self.history, &filter, &prices.0, &on_progress, pace).await
        });
        for error in profiled.errors {
            let _ = on_error.call1(&JsValue::NULL, &error.to_string().into());
        }
        profiled.set.into()
    }

    /// Writes the `--json` list. `on_progress` is told how many sessions are still to be read.
    pub fn list(
        &self,
        with_all: bool,
        narrowing: &Narrowing,
        prices: &PriceTable,
        on_progress: &js_sys::Function,
        sink: &Sink,
    ) -> Result<(), JsValue> {
        let on_progress = progress_to(on_progress);
        let entries = run_without_pauses(async |pace| {
            list::entries(&self.history, with_all, &narrowing.filter(), &prices.0, &on_progress, pace).await
        });
        let mut piece = String::from("[");
        for (index, entry) in entries.enumerate() {
            if index > 0 {
                piece.push(',');
            }
            piece += &entry.map_err(JsError::from)?;
            if piece.len() >= LIST_PIECE_BYTES {
                sink.write(piece.as_bytes())?;
                piece.clear();
            }
        }
        piece.push(']');
        sink.write(piece.as_bytes())
    }
}

fn detail_named(name: &str) -> Result<SurveyDetail, JsError> {
    from_name(name).ok_or_else(|| JsError::new(&format!("There is no detail {name}.")))
}

fn progress_to(callback: &js_sys::Function) -> impl Fn(usize) {
    move |unread| {
        let _ = callback.call1(&JsValue::NULL, &unread.into());
    }
}

/// A file's own path, or that of the archive that holds it.
fn path_on_disk(file: &File) -> String {
    match &file.in_archive {
        Some(entry) => entry.archive_path.clone(),
        None => file.path.clone(),
    }
}
