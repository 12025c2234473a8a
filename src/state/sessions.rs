//! The sessions that were opened together with the one on show.

use super::timing::{BrowserClock, Task};
use super::view_state::ViewState;
use leptos::prelude::*;
use leptos::task::spawn_local;
use rustc_hash::FxHashMap;
use std::sync::Arc;
use sublane_core::derive::cost::Prices;
use sublane_core::derive::{Key, Run};
use sublane_core::history::{History, Survey, Wanted};
use sublane_core::loader::Files;
use sublane_core::pace::{Clock, Pace};
use sublane_core::present::payload::inert;
use sublane_core::present::place::{Panel, Place};
use sublane_core::present::scroll::Goal;
use sublane_core::present::table::Entry;
use sublane_core::snapshot::NodeId;

/// How often the list hears of what has been read, in milliseconds.
const TELLING_INTERVAL: f64 = 200.0;

#[derive(Clone, Copy)]
pub struct OpenSessions {
    view: StoredValue<ViewState>,
    /// `None` unless there are several sessions.
    pub history: Memo<Option<Arc<History>>>,
    /// The place of the session on show.
    pub current: Memo<usize>,
    pub has_several_families: Memo<bool>,
    /// The id of the child whose call is selected once its parent has loaded.
    returning_from: StoredValue<Option<u64>>,
    /// By each session's place.
    entries: RwSignal<FxHashMap<usize, Arc<Entry>>>,
    /// How many families do not have their final figures yet.
    pub unread_families: RwSignal<usize>,
}

impl OpenSessions {
    pub(super) fn new(view: ViewState) -> Self {
        let origin = view.run.watch(|published| published.origin.clone());
        let history = Memo::new_with_compare(
            move |_| origin.get().history.map(|(history, _)| history).filter(|history| history.sessions.len() > 1),
            |old, new| old.map(|old| old.as_ref().map(Arc::as_ptr)) != new.map(|new| new.as_ref().map(Arc::as_ptr)),
        );
        let current = Memo::new(move |_| origin.get().history.map_or(0, |(_, place)| place));
        let has_several_families =
            Memo::new(move |_| history.get().is_some_and(|history| history.families().len() > 1));
        let sessions = Self {
            view: StoredValue::new(view),
            history,
            current,
            has_several_families,
            returning_from: StoredValue::default(),
            entries: RwSignal::default(),
            unread_families: RwSignal::default(),
        };
        Effect::new(move || {
            view.run.id.track();
            let child = (!view.run.is_loading.get()).then(|| sessions.returning_from.write_value().take()).flatten();
            let call = |run: Run| {
                let is_child = |id: &NodeId| run.node(*id).child().is_some_and(|own| Some(own.id.hash()) == child);
                Some(run.outline()[run.node(run.family(None).find(is_child)?).links.parent?].key)
            };
            if let Some(call) = child.and_then(|_| untrack(|| view.run.with(call))) {
                untrack(|| view.select(call));
            }
        });
        Effect::new(move |_: Option<Option<Task>>| {
            sessions.entries.set(FxHashMap::default());
            let history = history.get()?;
            sessions.unread_families.set(history.families().len());
            Some(Task::spawn(sessions.read_all(history, view.prices.get())))
        });
        sessions
    }

    /// Calls back each time that several families of sessions have been opened together.
    pub fn on_several_opened(self, callback: impl Fn() + 'static) {
        let call_back = move |_: &(), _: Option<&()>, _| {
            if self.has_several_families.get_untracked() {
                untrack(&callback);
            }
        };
        Effect::watch(move || self.history.track(), call_back, true);
    }

    fn view(self) -> ViewState {
        self.view.get_value()
    }

    /// The families come first, since the table waits for them.
    async fn read_all(self, history: Arc<History>, prices: Prices) {
        let (families, subagents) =
            (0..history.sessions.len()).partition(|place| history.sessions[*place].heads_family());
        self.read(&history, families, &prices, |unread| self.unread_families.set(unread)).await;
        self.read(&history, subagents, &prices, |_| {}).await;
    }

    /// `on_progress` is told how many are still to be read.
    async fn read(self, history: &Arc<History>, places: Vec<usize>, prices: &Prices, on_progress: impl Fn(usize)) {
        let pace = Pace::by(&BrowserClock);
        let mut survey = Survey::new(history.clone(), places, prices.clone(), Wanted::Row);
        let mut untold = Vec::new();
        let mut told_at = 0.0;
        while let Some(surveyed) = survey.next(&pace).await {
            let session = &history.sessions[surveyed.place];
            let entry = surveyed.fill_in(Entry::of_file(Key(session.key).to_string(), session.path()));
            untold.push((surveyed.place, Arc::new(entry)));
            if survey.unread() == 0 || BrowserClock.milliseconds() - told_at > TELLING_INTERVAL {
                self.entries.write().extend(untold.drain(..));
                on_progress(survey.unread());
                told_at = BrowserClock.milliseconds();
            }
        }
    }

    pub fn count(self) -> usize {
        self.history.get().map_or(0, |history| history.sessions.len())
    }

    /// `None` until it has been read.
    pub fn entry(self, place: usize) -> Option<Arc<Entry>> {
        self.entries.read().get(&place).cloned()
    }

    /// Those that have been read.
    pub fn families(self) -> Vec<Arc<Entry>> {
        let places = self.history.get().map(|history| history.families()).unwrap_or_default();
        let entries = self.entries.read();
        places.iter().filter_map(|place| entries.get(place).cloned()).collect()
    }

    /// The place of the session whose key is this text.
    pub fn place_of(self, key: &str) -> Option<usize> {
        self.history.get()?.place_of(Key::from_text(key)?.0)
    }

    pub fn parent(self, place: usize) -> Option<usize> {
        self.history.get()?.sessions.get(place)?.parent
    }

    pub fn key(self, place: usize) -> Option<Key> {
        Some(Key(self.history.get()?.sessions.get(place)?.key))
    }

    /// The key of the session on show, unless it is the first.
    pub fn current_key(self) -> Option<Key> {
        let current = self.current.get();
        if current > 0 { self.key(current) } else { None }
    }

    pub fn title(self, place: usize) -> Option<String> {
        let history = self.history.get()?;
        let session = history.sessions.get(place)?;
        let title = self.entry(place).map_or_else(|| session.head.title.clone(), |entry| entry.overview.title.clone());
        Some(if title.is_empty() { inert(session.path()) } else { title })
    }

    /// The listed session that a row stands for, if it is a child session or the call that started one.
    pub fn child_at(self, row: Option<Key>) -> Option<usize> {
        let id_of = |run: Run, id| {
            Some(run.node(id).child().or_else(|| run.node(run.node(id).links.first_child?).child())?.id.hash())
        };
        let id = self.view().run.with_node(row, id_of)??;
        self.history.get()?.sessions.iter().position(|session| session.head.key == Some(id))
    }

    pub fn open(self, session: usize, place: Place) {
        let Some(history) = self.history.get_untracked() else { return };
        let (run, opened) = self.view().run.loader().open(Files::Listed(history, session).into());
        let goal = place.selected.map(Goal::Row);
        self.view().set_place(run, place, goal);
        spawn_local(async { drop(opened.await) });
    }

    pub fn show(self, session: usize) {
        let panel = self.view().panel.get_untracked().filter(|panel| *panel == Panel::Sessions);
        self.open(session, Place { panel, ..Place::default() });
    }

    pub fn show_parent(self) {
        let (Some(history), Some(parent)) = (self.history.get(), self.parent(self.current.get())) else { return };
        self.returning_from.set_value(history.sessions[self.current.get()].head.key);
        self.show(parent);
    }

    /// Opens the selected child session by itself or, failing that, this session's parent.
    pub fn show_relative(self) {
        match self.child_at(self.view().selected.get()) {
            Some(child) => self.show(child),
            None => self.show_parent(),
        }
    }
}
