//! The sessions that were opened together with the one on show. Each is known by its index in their [`History`].

use super::memos::pointer_memo;
use super::timing::local_zone;
use super::timing::{BrowserClock, Task};
use super::view_state::{SavedPlace, ViewState};
use leptos::prelude::*;
use leptos::task::spawn_local;
use rustc_hash::FxHashMap;
use std::sync::Arc;
use sublane_core::derive::cost::Prices;
use sublane_core::derive::{Key, Run};
use sublane_core::history::{FigureMaker, History, Survey, SurveyDetail};
use sublane_core::loader::{PendingLoad, RunSource};
use sublane_core::pace::{Clock, Pace};
use sublane_core::present::payload::escape_controls;
use sublane_core::present::place::{Panel, Place};
use sublane_core::present::scroll::ScrollGoal;
use sublane_core::present::table::SessionEntry;
use sublane_core::snapshot::{NodeId, SubagentId};

/// How often the entries that have been read are added to the list.
const PUBLISH_INTERVAL_MILLISECONDS: f64 = 200.0;

#[derive(Clone, Copy)]
pub struct OpenSessions {
    view: StoredValue<ViewState>,
    /// `None` unless there are several sessions.
    pub history: Memo<Option<Arc<History>>>,
    /// The index of the session on show.
    pub current_index: Memo<usize>,
    pub has_several_families: Memo<bool>,
    /// The hash of the id of the child whose call is selected once its parent has loaded.
    returning_from: StoredValue<Option<u64>>,
    /// The user's place in each session that was left for another, by the session's key.
    left_places: StoredValue<FxHashMap<Key, SavedPlace>>,
    /// By each session's index.
    entries: RwSignal<FxHashMap<usize, Arc<SessionEntry>>>,
    /// How many families do not have their final figures yet.
    pub unread_families: RwSignal<usize>,
}

impl OpenSessions {
    pub(super) fn new(view: ViewState) -> Self {
        let origin = view.run.published_memo(|published| published.origin.clone());
        let history = pointer_memo(move || {
            let history = origin.get().session?.history;
            (history.sessions.len() > 1).then_some(history)
        });
        let current_index = Memo::new(move |_| origin.get().session.map_or(0, |session| session.index));
        let has_several_families =
            Memo::new(move |_| history.get().is_some_and(|history| history.family_indexes().len() > 1));
        let sessions = Self {
            view: StoredValue::new(view),
            history,
            current_index,
            has_several_families,
            returning_from: StoredValue::default(),
            left_places: StoredValue::default(),
            entries: RwSignal::default(),
            unread_families: RwSignal::default(),
        };
        sessions.select_call_on_return(view);
        sessions.keep_entries_read(view);
        sessions
    }

    /// After [`Self::show_parent`], selects the call that started the child.
    fn select_call_on_return(self, view: ViewState) {
        Effect::new(move || {
            view.run.id.track();
            if view.run.is_loading.get() {
                return;
            }
            let Some(child_hash) = self.returning_from.write_value().take() else { return };
            untrack(|| {
                if let Some(call) = view.run.with(|run| call_that_started(run, child_hash)) {
                    view.select(call);
                }
            });
        });
    }

    /// Reads every session's entry, and again whenever the sessions or the prices change.
    fn keep_entries_read(self, view: ViewState) {
        Effect::new(move |_: Option<Option<Task>>| {
            self.entries.set(FxHashMap::default());
            let history = self.history.get()?;
            self.unread_families.set(history.family_indexes().len());
            Some(Task::spawn(self.read_all_entries(history, view.prices.get())))
        });
    }

    /// Calls back each time that several families of sessions have been opened together.
    pub fn on_several_opened(self, callback: impl Fn() + 'static) {
        let on_history_change = move |_: &(), _: Option<&()>, _| {
            if self.has_several_families.get_untracked() {
                untrack(&callback);
            }
        };
        Effect::watch(move || self.history.track(), on_history_change, true);
    }

    fn view(self) -> ViewState {
        self.view.get_value()
    }

    /// The families come first, since the table waits for them.
    async fn read_all_entries(self, history: Arc<History>, prices: Prices) {
        let all = 0..history.sessions.len();
        let (families, subagents) = all.partition(|index| history.sessions[*index].is_family_root());
        self.read_entries(&history, families, &prices, |unread| self.unread_families.set(unread)).await;
        self.read_entries(&history, subagents, &prices, |_| {}).await;
    }

    /// `on_progress` is given how many are still to be read.
    async fn read_entries(
        self,
        history: &Arc<History>,
        indexes: Vec<usize>,
        prices: &Prices,
        on_progress: impl Fn(usize),
    ) {
        let pace = Pace::with_clock(&BrowserClock);
        let maker = FigureMaker::new(prices.clone(), local_zone);
        let mut survey = Survey::new(history.clone(), indexes, maker, SurveyDetail::Row);
        let mut unpublished = Vec::new();
        let mut published_at = 0.0;
        while let Some(surveyed) = survey.next(&pace).await {
            let session = &history.sessions[surveyed.session_index];
            let blank_entry = SessionEntry::of_file(Key(session.key).to_string(), session.path());
            let entry = surveyed.fill_in(blank_entry);
            unpublished.push((surveyed.session_index, Arc::new(entry)));
            let is_due = BrowserClock.milliseconds() - published_at > PUBLISH_INTERVAL_MILLISECONDS;
            if survey.unread() == 0 || is_due {
                self.entries.write().extend(unpublished.drain(..));
                on_progress(survey.unread());
                published_at = BrowserClock.milliseconds();
            }
        }
    }

    pub fn count(self) -> usize {
        self.history.get().map_or(0, |history| history.sessions.len())
    }

    /// `None` until the session has been read.
    pub fn entry(self, index: usize) -> Option<Arc<SessionEntry>> {
        self.entries.read().get(&index).cloned()
    }

    /// The entries of the families that have been read.
    pub fn families(self) -> Vec<Arc<SessionEntry>> {
        let indexes = self.history.get().map(|history| history.family_indexes()).unwrap_or_default();
        let entries = self.entries.read();
        indexes.iter().filter_map(|index| entries.get(index).cloned()).collect()
    }

    /// The index of the session whose key is this text.
    pub fn index_of(self, key: &str) -> Option<usize> {
        let history = self.history.get()?;
        let Key(key) = Key::from_text(key)?;
        history.index_of(key)
    }

    pub fn parent(self, index: usize) -> Option<usize> {
        self.history.get()?.sessions.get(index)?.parent
    }

    pub fn key(self, index: usize) -> Option<Key> {
        let history = self.history.get()?;
        let session = history.sessions.get(index)?;
        Some(Key(session.key))
    }

    /// The key of the session on show, unless it is the first.
    pub fn current_key(self) -> Option<Key> {
        let index = self.current_index.get();
        if index > 0 { self.key(index) } else { None }
    }

    pub fn title(self, index: usize) -> Option<String> {
        let history = self.history.get()?;
        let session = history.sessions.get(index)?;
        let title = match self.entry(index) {
            Some(entry) => entry.overview.title.clone(),
            None => session.head.title.clone(),
        };
        Some(if title.is_empty() { escape_controls(session.path()) } else { title })
    }

    pub fn open(self, index: usize, subagent: Option<SubagentId>, saved: SavedPlace) {
        let Some(history) = self.history.get_untracked() else { return };
        untrack(|| self.remember_place());
        let view = self.view();
        let loader = view.run.loader();
        let source = RunSource::FromHistory { history, index };
        let PendingLoad { run: run_id, reading } = loader.open(source.into());
        view.set_place(loader.choose_subagent(run_id, subagent), saved);
        spawn_local(async move {
            let _ = reading.await;
        });
    }

    fn remember_place(self) {
        let view = self.view();
        let shows_whole_session = view.run.try_published(|published| published.subagent.is_none()) == Some(true);
        if let Some(key) = self.key(self.current_index.get())
            && shows_whole_session
        {
            let goal = view.selected.get().map(ScrollGoal::Row);
            self.left_places.write_value().insert(key, view.saved_place(goal));
        }
    }

    /// Opens a session at its start. Of the panels, only the list of sessions stays open.
    pub fn show(self, index: usize) {
        let panel = self.view().panel.get_untracked().filter(|panel| *panel == Panel::Sessions);
        self.open(index, None, Place { panel, ..Place::default() }.into());
    }

    /// Opens the parent as it was left or, if no row was selected there, at the call that started this session.
    pub fn show_parent(self) {
        let index = self.current_index.get();
        let Some(history) = self.history.get() else { return };
        let Some(parent) = self.parent(index) else { return };
        let left_place = self.key(parent).and_then(|key| self.left_places.read_value().get(&key).cloned());
        let mut saved = left_place.unwrap_or_default();
        saved.place.shows_table = false;
        if saved.place.selected.is_none() {
            self.returning_from.set_value(history.sessions[index].head.key);
        }
        self.open(parent, None, saved);
    }
}

fn call_that_started(run: Run, child_hash: u64) -> Option<Key> {
    let is_that_child = |id: &NodeId| run.node(*id).child().is_some_and(|child| child.id.hash() == child_hash);
    let child = run.family(None).find(is_that_child)?;
    let call = run.node(child).links.parent?;
    Some(run.outline()[call].key)
}
