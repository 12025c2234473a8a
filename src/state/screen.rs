//! What each component has of its own: its language, its lists' places, and where the focus should be.

use super::sessions::OpenSessions;
use super::studies::Studies;
use super::view_state::ViewState;
use super::viewport::Viewport;
use super::zoom::Zoom;
use leptos::prelude::*;
use rustc_hash::FxHashSet;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use sublane_core::derive::Key;
use sublane_core::phrase::{Language, Words};
use sublane_core::present::cell::{Cell, Handled};
use sublane_core::present::drawing::Drawing;
use sublane_core::present::place::{Link, Place, Tab};

/// The parts that can be asked to take the focus.
#[derive(Clone, Copy, PartialEq)]
pub enum Focus {
    Rows(Tab),
    Tab(Tab),
    Panel,
    Search,
    Filters,
}

#[derive(Clone, Copy)]
pub struct ScreenId(u32);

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

/// All that one row on screen is drawn from.
#[derive(PartialEq)]
pub struct ShownRow {
    pub key: Key,
    pub cell: Cell,
    pub drawing: Option<Drawing>,
    pub language: Language,
}

/// Each closure that captures it holds a copy, and a view is built on the stack. So its parts do not each hold the [`ViewState`].
#[derive(Clone, Copy)]
pub struct Screen {
    /// Begins the ids of its elements.
    pub id: ScreenId,
    pub view: ViewState,
    pub sessions: OpenSessions,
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
    pub shows_filters: RwSignal<bool>,
    /// A passing message, such as that something was copied.
    pub announcement: RwSignal<Option<Words>>,
}

impl Screen {
    pub(super) fn new(view: ViewState, sessions: OpenSessions, language: Signal<Language>, alone: Option<Tab>) -> Self {
        let viewports = Tab::ALL.map(|tab| Viewport::new(view, tab));
        let language = Memo::new(move |_| language.get());
        Self {
            id: ScreenId::new(),
            view,
            sessions,
            language,
            alone,
            viewports,
            zoom: Zoom::new(view, viewports[Tab::Waterfall as usize]),
            studies: Studies::new(view, language, alone.is_none()),
            group: RwSignal::default(),
            panel_width: RwSignal::default(),
            focus: RwSignal::default(),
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

    pub fn viewport(self, tab: Tab) -> Viewport {
        self.viewports[tab as usize]
    }

    pub fn say(self, words: Words) -> &'static str {
        words.say(self.language.get())
    }

    /// Words that follow the language. It captures the language alone.
    pub fn label(self, words: Words) -> impl Fn() -> &'static str + Copy + Send + Sync {
        move || words.say(self.language.get())
    }

    pub fn words(self, english: &'static str, chinese: &'static str) -> impl Fn() -> &'static str + Copy + Send + Sync {
        self.label(Words(english, chinese))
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
        let view = self.view;
        let tab = self.view.tab.get();
        let top = self.viewport(tab).window.read().top_key(view.run.is_live.get());
        Link { session: self.sessions.current_key(), tab, top, place: view.with_place(Place::clone) }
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

    /// Describes rows together, because reading the state costs more than describing one row.
    pub fn rows(self, tab: Tab, keys: &[Key], is_sticky: bool) -> Vec<Arc<ShownRow>> {
        let view = self.view;
        let language = self.language.get();
        let selected = self.view.selected.get();
        let group = self.group.read();
        let profile = self.studies.profile.read();
        let hits = view.hits.read();
        let mut drawings = (tab == Tab::Waterfall).then(|| self.zoom.drawings(keys, language)).into_iter().flatten();
        view.with_list(tab, |list| {
            view.with_folds(|folds| {
                let describe = |&key: &Key| {
                    let handled = Handled {
                        folds,
                        selected,
                        is_lit: group.contains(&key) && selected.is_some_and(|key| group.contains(&key)),
                        is_on_chain: profile.as_ref().is_some_and(|profile| profile.chain.contains(&key)),
                        is_sticky,
                        hits: &hits,
                    };
                    let cell = list.run.outline().find(key).map(|id| Cell::of(list, id, handled, language));
                    Arc::new(ShownRow {
                        key,
                        cell: cell.unwrap_or_default(),
                        drawing: drawings.next().flatten(),
                        language,
                    })
                };
                keys.iter().map(describe).collect()
            })
        })
    }
}
