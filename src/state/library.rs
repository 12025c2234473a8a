//! The sessions that were opened together with the one on show.

use super::timing::{BrowserClock, Task};
use super::view_state::ViewState;
use crate::derive::account::Account;
use crate::derive::cost::Prices;
use crate::derive::{Index, Key, Run};
use crate::pace::{Clock, Pace};
use crate::present::overview::{self, Overview};
use crate::present::payload::inert;
use crate::present::place::{Panel, Place};
use crate::present::scroll::Goal;
use crate::present::table::Entry;
use crate::read::loader::Files;
use crate::read::sessions::Library;
use crate::snapshot::NodeId;
use leptos::prelude::*;
use leptos::task::spawn_local;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// How often the list hears of what has been read, in milliseconds.
const TELLING_INTERVAL: f64 = 200.0;

#[derive(Clone, Copy)]
pub(crate) struct Catalogue {
    view: StoredValue<ViewState>,
    pub library: Memo<Option<Arc<Library>>>,
    /// The place of the session on show.
    pub current: Memo<usize>,
    pub has_several_families: Memo<bool>,
    /// The id of the child whose call is selected once its parent has loaded.
    returning_from: StoredValue<Option<u64>>,
    entries: RwSignal<FxHashMap<usize, Arc<Entry>>>,
}

impl Catalogue {
    pub(super) fn new(view: ViewState) -> Self {
        let origin = view.run.watch(|published| published.origin.clone());
        let library = Memo::new_with_compare(
            move |_| origin.get().library.map(|(library, _)| library).filter(|library| library.sessions.len() > 1),
            |old, new| old.map(|old| old.as_ref().map(Arc::as_ptr)) != new.map(|new| new.as_ref().map(Arc::as_ptr)),
        );
        let current = Memo::new(move |_| origin.get().library.map_or(0, |(_, place)| place));
        let has_several_families = Memo::new(move |_| {
            library.read().iter().flat_map(|library| &library.sessions).filter(|session| session.heads_family()).count()
                > 1
        });
        let catalogue = Self {
            view: StoredValue::new(view),
            library,
            current,
            has_several_families,
            returning_from: StoredValue::default(),
            entries: RwSignal::default(),
        };
        Effect::new(move || {
            view.run.id.track();
            let child = (!view.run.is_loading.get()).then(|| catalogue.returning_from.write_value().take()).flatten();
            let call = |run: Run| {
                let is_child = |id: &NodeId| run.node(*id).child().is_some_and(|own| Some(own.id.hash()) == child);
                Some(run.outline()[run.node(run.family(None).find(is_child)?).links.parent?].key)
            };
            if let Some(call) = child.and_then(|_| untrack(|| view.run.with(call))) {
                untrack(|| view.select(call));
            }
        });
        // The table hides the run, so it does not open over a place that a link has named.
        Effect::watch(
            move || library.track(),
            move |_, _, _| match (has_several_families.get_untracked(), view.is_in_page.get_untracked()) {
                (true, false) => view.update_place(|place| place.panel = place.panel.or(Some(Panel::Sessions))),
                (true, true) if untrack(|| current.get() == 0 && view.is_untouched()) => {
                    view.update_place(|place| place.panel = Some(Panel::Table))
                }
                _ => {}
            },
            true,
        );
        Effect::new(move |_: Option<Option<Task>>| {
            catalogue.entries.set(FxHashMap::default());
            Some(Task::spawn(catalogue.survey(library.get()?, view.prices.get())))
        });
        catalogue
    }

    fn view(self) -> ViewState {
        self.view.get_value()
    }

    /// Reads the sessions one at a time, families first, and keeps only what the list says of them.
    async fn survey(self, library: Arc<Library>, prices: Prices) {
        let (pace, mut read, mut told_at) = (Pace::by(&BrowserClock), Vec::new(), 0.0);
        let mut places: Vec<usize> = (0..library.sessions.len()).collect();
        places.sort_by_key(|place| !library.sessions[*place].heads_family());
        for (place, session) in places.into_iter().map(|place| (place, &library.sessions[place])) {
            let mut entry =
                Entry { id: Key(session.key).to_string(), path: inert(&session.files[0].path), ..Entry::default() };
            match library.read(place, &pace).await {
                Ok(document) => {
                    let run = Run { snapshot: document.snapshot(), index: &Index::of(document.snapshot()) };
                    entry.overview = Overview::of(run, &Account::paced(run, None, &pace).await, &prices);
                }
                Err(error) => entry.error = Some(inert(&error.to_string())),
            }
            read.push((place, Arc::new(entry)));
            if BrowserClock.milliseconds() - told_at > TELLING_INTERVAL {
                self.entries.write().extend(read.drain(..));
                told_at = BrowserClock.milliseconds();
            }
        }
        self.entries.write().extend(read);
    }

    pub fn len(self) -> usize {
        self.library.read().as_ref().map_or(0, |library| library.sessions.len())
    }

    /// `None` until it has been read.
    pub fn entry(self, place: usize) -> Option<Arc<Entry>> {
        self.entries.read().get(&place).cloned()
    }

    /// The families that have been read, and how many there are.
    pub fn families(self) -> (Vec<Arc<Entry>>, usize) {
        let (library, entries) = (self.library.read(), self.entries.read());
        let sessions = library.iter().flat_map(|library| library.sessions.iter().enumerate());
        let heads: Vec<usize> =
            sessions.filter(|(_, session)| session.heads_family()).map(|(place, _)| place).collect();
        (heads.iter().filter_map(|place| entries.get(place).cloned()).collect(), heads.len())
    }

    /// The place of the session whose key is this text.
    pub fn place_of(self, key: &str) -> Option<usize> {
        let key = Key::from_text(key)?;
        self.library.read().as_ref()?.sessions.iter().position(|session| session.key == key.0)
    }

    pub fn parent(self, place: usize) -> Option<usize> {
        self.library.read().as_ref()?.sessions.get(place)?.parent
    }

    /// The key of the session on show, unless it is the first.
    pub fn current_key(self) -> Option<Key> {
        Some(Key(self
            .library
            .read()
            .as_ref()?
            .sessions
            .get(self.current.get())
            .filter(|_| self.current.get() > 0)?
            .key))
    }

    pub fn title(self, place: usize) -> Option<String> {
        let library = self.library.get()?;
        let session = library.sessions.get(place)?;
        let read = self.entry(place).map(|entry| entry.overview.title.clone());
        let title = read.unwrap_or_else(|| overview::title(&session.about));
        Some(if title.is_empty() { inert(&session.files[0].path) } else { title })
    }

    /// The listed session that a row stands for, if it is a child session or the call that started one.
    pub fn child_at(self, row: Option<Key>) -> Option<usize> {
        let id_of = |run: Run, id| {
            Some(run.node(id).child().or_else(|| run.node(run.node(id).links.first_child?).child())?.id.hash())
        };
        let id = self.view().run.with_node(row, id_of)??;
        self.library.read().as_ref()?.sessions.iter().position(|session| session.about.id.hash() == id)
    }

    pub fn open(self, session: usize, place: Place) {
        let Some(library) = self.library.get_untracked() else { return };
        let (run, opened) = self.view().run.loader().open(Files::Listed(library, session).into());
        let goal = place.selected.map(Goal::Row);
        self.view().set_place(run, place, goal);
        spawn_local(async { drop(opened.await) });
    }

    pub fn show(self, session: usize) {
        let panel = self.view().panel.get_untracked().filter(|panel| *panel == Panel::Sessions);
        self.open(session, Place { panel, ..Place::default() });
    }

    pub fn show_parent(self) {
        let (Some(library), Some(parent)) = (self.library.get(), self.parent(self.current.get())) else { return };
        self.returning_from.set_value(Some(library.sessions[self.current.get()].about.id.hash()));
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
