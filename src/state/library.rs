//! The sessions that were opened together with the one on show.

use super::timing::BrowserClock;
use super::view_state::ViewState;
use crate::Error;
use crate::derive::{Index, Key, Run};
use crate::pace::Pace;
use crate::present::overview::{self, Overview};
use crate::present::payload::inert;
use crate::present::place::{Panel, Place};
use crate::present::scroll::Goal;
use crate::read::loader::Files;
use crate::read::sessions::Library;
use leptos::prelude::*;
use leptos::task::spawn_local;
use std::sync::Arc;

/// What is learnt of a session by reading it through.
#[derive(Clone, Default)]
pub(crate) struct Learnt {
    pub overview: Option<Result<Overview, Error>>,
}

#[derive(Clone, Copy)]
pub(crate) struct Catalogue {
    view: ViewState,
    pub library: Memo<Option<Arc<Library>>>,
    /// The place of the session on show.
    pub current: Memo<usize>,
    learnt: RwSignal<Vec<Learnt>>,
}

impl Catalogue {
    pub(super) fn new(view: ViewState) -> Self {
        let origin = view.run.watch(|published| published.origin.clone());
        let library = Memo::new_with_compare(
            move |_| origin.get().library.map(|(library, _)| library).filter(|library| library.sessions.len() > 1),
            |old, new| old.map(|old| old.as_ref().map(Arc::as_ptr)) != new.map(|new| new.as_ref().map(Arc::as_ptr)),
        );
        let current = Memo::new(move |_| origin.get().library.map_or(0, |(_, place)| place));
        let catalogue = Self { view, library, current, learnt: RwSignal::default() };
        Effect::new(move || {
            let library = library.get();
            catalogue.learnt.set(vec![Learnt::default(); library.as_ref().map_or(0, |library| library.sessions.len())]);
            if let Some(library) = library {
                if library.sessions.iter().filter(|session| session.parent.is_none()).count() > 1 {
                    view.update_place(|place| place.panel = place.panel.or(Some(Panel::Sessions)));
                }
                spawn_local(catalogue.survey(library));
            }
        });
        catalogue
    }

    /// Reads the sessions one at a time, and keeps only what the list says of them.
    async fn survey(self, library: Arc<Library>) {
        let pace = Pace::by(&BrowserClock);
        for place in 0..library.sessions.len() {
            let document = library.read(place, &pace).await;
            if !self.library.try_get_untracked().flatten().is_some_and(|open| Arc::ptr_eq(&open, &library)) {
                return;
            }
            let overview = |snapshot| Overview::of(Run { snapshot, index: &Index::of(snapshot) });
            self.learnt.write()[place].overview =
                Some(document.as_ref().map(|document| overview(document.snapshot())).map_err(Error::clone));
        }
    }

    pub fn len(self) -> usize {
        self.library.read().as_ref().map_or(0, |library| library.sessions.len())
    }

    pub fn learnt(self, place: usize) -> Learnt {
        self.learnt.read().get(place).cloned().unwrap_or_default()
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
        let read = self.learnt(place).overview.and_then(|overview| Some(overview.ok()?.title));
        let title = read.unwrap_or_else(|| overview::title(&session.about));
        Some(if title.is_empty() { inert(&session.files[0].path) } else { title })
    }

    /// The listed session that a row stands for, if it is a child session or the call that started one.
    pub fn child_at(self, row: Option<Key>) -> Option<usize> {
        let id_of = |run: Run, id| {
            Some(run.node(id).child().or_else(|| run.node(run.node(id).links.first_child?).child())?.id.hash())
        };
        let id = self.view.run.with_node(row, id_of)??;
        self.library.read().as_ref()?.sessions.iter().position(|session| session.about.id.hash() == id)
    }

    pub fn open(self, session: usize, place: Place) {
        let Some(library) = self.library.get_untracked() else { return };
        let (run, opened) = self.view.run.loader().open(Files::Listed(library, session).into());
        let goal = place.selected.map(Goal::Row);
        self.view.set_place(run, place, goal);
        spawn_local(async { drop(opened.await) });
    }

    pub fn show(self, session: usize) {
        let panel = self.view.panel.get_untracked().filter(|panel| *panel == Panel::Sessions);
        self.open(session, Place { panel, ..Place::default() });
    }

    pub fn show_parent(self) {
        if let Some(parent) = self.parent(self.current.get()) {
            self.show(parent);
        }
    }

    /// Opens the selected child session by itself or, failing that, this session's parent.
    pub fn show_relative(self) {
        match self.child_at(self.view.selected.get()) {
            Some(child) => self.show(child),
            None => self.show_parent(),
        }
    }
}
