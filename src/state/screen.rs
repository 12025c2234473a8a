//! What each component has of its own: its language, its lists' places, and where the focus should be.

use super::library::Catalogue;
use super::studies::Studies;
use super::view_state::ViewState;
use super::viewport::Viewport;
use super::zoom::Zoom;
use crate::derive::Key;

use crate::phrase::{Language, Words};
use crate::present::cell::{Cell, Handled};

use crate::present::place::{Link, Place, Tab};

use leptos::prelude::*;
use rustc_hash::FxHashSet;
use std::fmt;
use std::sync::atomic::{AtomicU32, Ordering};

/// The parts that can be asked to take the focus.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Focus {
    Rows(Tab),
    Tab(Tab),
    Panel,
    Search,
    Filters,
    /// The page's table of sessions, and its search box.
    Sessions,
    SessionSearch,
    Comparison,
}

#[derive(Clone, Copy)]
pub(crate) struct ScreenId(u32);

impl ScreenId {
    fn new() -> Self {
        static LAST: AtomicU32 = AtomicU32::new(0);
        Self(LAST.fetch_add(1, Ordering::Relaxed))
    }
}

impl fmt::Display for ScreenId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "sublane-{}", self.0)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Screen {
    /// Begins the ids of its elements.
    pub id: ScreenId,
    pub view: ViewState,
    pub catalogue: Catalogue,
    pub language: Memo<Language>,
    /// The view that a component without tabs shows.
    pub alone: Option<Tab>,
    viewports: [Viewport; 2],
    pub zoom: Zoom,
    pub studies: Studies,
    /// The rows of a finding or of a program's line. They are lit while the selection is among them.
    group: RwSignal<FxHashSet<Key>>,
    /// The panel's width as the user has set it.
    pub panel_width: RwSignal<Option<f64>>,
    /// The part that should take the focus, as soon as it is drawn.
    pub focus: RwSignal<Option<Focus>>,
    /// A server lists the sessions that this one is among.
    pub is_listed: RwSignal<bool>,
    pub shows_filters: RwSignal<bool>,
    /// A passing message, such as that something was copied.
    pub announcement: RwSignal<Option<Words>>,
}

impl Screen {
    pub(super) fn new(view: ViewState, catalogue: Catalogue, language: Signal<Language>, alone: Option<Tab>) -> Self {
        let (viewports, language) = (Tab::ALL.map(|tab| Viewport::new(view, tab)), Memo::new(move |_| language.get()));
        Self {
            id: ScreenId::new(),
            view,
            catalogue,
            language,
            alone,
            viewports,
            zoom: Zoom::new(view, viewports[Tab::Waterfall as usize]),
            studies: Studies::new(view, language, alone.is_none()),
            group: RwSignal::default(),
            panel_width: RwSignal::default(),
            focus: RwSignal::default(),
            is_listed: RwSignal::default(),
            shows_filters: RwSignal::default(),
            announcement: RwSignal::default(),
        }
    }

    /// The screen that the calling component stands in.
    pub fn current() -> Self {
        expect_context()
    }

    pub fn tab(self) -> Tab {
        self.alone.unwrap_or_else(|| self.view.tab.get())
    }

    pub fn has_table(self) -> bool {
        self.is_listed.get() || (self.view.is_in_page.get() && self.catalogue.has_several_families.get())
    }

    pub fn viewport(self, tab: Tab) -> Viewport {
        self.viewports[tab as usize]
    }

    pub fn say(self, words: Words) -> &'static str {
        words.say(self.language.get())
    }

    /// A label that follows the language.
    pub fn words(self, english: &'static str, chinese: &'static str) -> impl Fn() -> &'static str + Copy + Send + Sync {
        move || self.say(Words(english, chinese))
    }

    pub fn announce(self, words: Words) {
        self.announcement.try_set(Some(words));
    }

    pub fn focus_on(self, part: Focus) {
        self.focus.set(Some(part));
    }

    pub fn focus_rows(self) {
        self.focus_on(Focus::Rows(untrack(|| self.tab())));
    }

    /// Where the user is.
    pub fn link(self) -> Link {
        let (view, tab) = (self.view, self.view.tab.get());
        let top = self.viewport(tab).window.read().top_key(view.run.is_live.get());
        Link { session: self.catalogue.current_key(), tab, top, place: view.with_place(Place::clone) }
    }

    /// Lights some rows and goes to the first or, if the selection is among them, to the next.
    pub fn go_through(self, rows: &[Key]) {
        let group: FxHashSet<Key> = rows.iter().copied().collect();
        let selected = self.view.selected.get_untracked().filter(|_| *self.group.read_untracked() == group);
        let next = rows.iter().skip_while(|key| Some(**key) != selected).nth(1).or(rows.first());
        self.group.set(group);
        if let Some(next) = next {
            self.view.go_to(*next);
        }
    }

    pub fn cell(self, tab: Tab, key: Key, is_sticky: bool) -> Cell {
        let view = self.view;
        let handled = Handled {
            is_folded: &|key| view.is_folded(key),
            selected: view.selected.get(),
            is_lit: self
                .group
                .with(|group| group.contains(&key) && view.selected.get().is_some_and(|key| group.contains(&key))),
            is_on_chain: self.studies.profile.read().as_ref().is_some_and(|profile| profile.chain.contains(&key)),
            is_sticky,
            hits: &view.hits.read(),
        };
        let cell = view
            .with_list(tab, |list| Some(Cell::of(list, list.run.outline().find(key)?, handled, self.language.get())));
        cell.unwrap_or_default()
    }
}
