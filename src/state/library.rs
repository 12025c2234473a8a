//! The sessions that were opened together with the one on show.

use super::timing::BrowserClock;
use super::view_state::ViewState;
use crate::Error;
use crate::derive::{Index, Key, Run};
use crate::pace::Pace;
use crate::present::overview::{self, Origin, Overview};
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
    /// The call that started it.
    pub origin: Option<Origin>,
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
            let mut learnt = self.learnt.write();
            learnt[place].overview = Some(document.map(|document| {
                let run = Run { snapshot: document.snapshot(), index: &Index::of(document.snapshot()) };
                let children = library.sessions.iter().enumerate().filter(|(_, child)| child.parent == Some(place));
                let (places, abouts): (Vec<_>, Vec<_>) = children.map(|(child, found)| (child, &found.about)).unzip();
                for (child, origin) in places.into_iter().zip(overview::origins(run, &abouts)) {
                    learnt[child].origin = origin;
                }
                Overview::of(run)
            }));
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

    /// The sessions that a call of the one on show started.
    pub fn children_of(self, call: Key) -> Vec<usize> {
        let is_child = |place: &usize| {
            self.parent(*place) == Some(self.current.get())
                && self.learnt(*place).origin.is_some_and(|origin| origin.call == call)
        };
        (0..self.len()).filter(is_child).collect()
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
            let selected = self.learnt(self.current.get()).origin.map(|origin| origin.call);
            self.open(parent, Place { selected, panel: selected.map(|_| Panel::Inspector), ..Place::default() });
        }
    }

    /// Goes to the child that the selected call started or, failing that, back to the call that started this session.
    pub fn show_relative(self) {
        match self.view.selected.get().and_then(|call| self.children_of(call).first().copied()) {
            Some(child) => self.show(child),
            None => self.show_parent(),
        }
    }
}
