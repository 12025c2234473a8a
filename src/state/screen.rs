//! What each component has of its own: its language, its lists' places, and where the focus should be.

use super::analysis::analysed;
use super::library::Catalogue;
use super::view_state::ViewState;
use super::viewport::Viewport;
use super::zoom::Zoom;
use crate::derive::Key;
use crate::derive::account::Account;
use crate::phrase::{Language, Words};
use crate::present::cell::{Cell, Handled};
use crate::present::diff::FileLine;
use crate::present::headline::Headline;
use crate::present::place::{Panel, Tab};
use crate::present::profile::Profile;
use leptos::prelude::*;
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
    /// Worked out while the Time panel is open, or the chain is being shown.
    pub profile: ReadSignal<Option<Profile>>,
    pub headline: ReadSignal<Option<Headline>>,
    /// Worked out while their panel is open.
    pub changes: ReadSignal<Option<Vec<FileLine>>>,
    /// The panel's width as the user has set it.
    pub panel_width: RwSignal<Option<f64>>,
    /// The part that should take the focus, as soon as it is drawn.
    pub focus: RwSignal<Option<Focus>>,
    pub shows_filters: RwSignal<bool>,
    /// A passing message, such as that something was copied.
    pub announcement: RwSignal<Option<Words>>,
}

impl Screen {
    pub(super) fn new(view: ViewState, catalogue: Catalogue, language: Signal<Language>, alone: Option<Tab>) -> Self {
        let (viewports, language) = (Tab::ALL.map(|tab| Viewport::new(view, tab)), Memo::new(move |_| language.get()));
        let question = move || {
            let is_wanted = alone.is_none() && (view.panel.get() == Some(Panel::Time) || view.filters.read().on_chain);
            is_wanted.then(|| (view.with_place(|place| place.scope), language.get()))
        };
        Self {
            id: ScreenId::new(),
            view,
            catalogue,
            language,
            alone,
            viewports,
            zoom: Zoom::new(view, viewports[Tab::Waterfall as usize]),
            profile: analysed(view.run, question, async |run, (scope, language), _| {
                Profile::of(run, *scope, *language)
            }),
            headline: analysed(view.run, || Some(()), async |run, (), _| Headline::of(run, &Account::of(run, None))),
            changes: analysed(
                view.run,
                move || (view.panel.get() == Some(Panel::Changes)).then_some(()),
                async |run, (), pace| FileLine::all_of(run, pace).await,
            ),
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

    pub fn cell(self, tab: Tab, key: Key, is_sticky: bool) -> Cell {
        let view = self.view;
        let handled = Handled {
            is_folded: &|key| view.is_folded(key),
            selected: view.selected.get(),
            is_on_chain: self.profile.read().as_ref().is_some_and(|profile| profile.chain.contains(&key)),
            is_sticky,
            hits: &view.hits.read(),
        };
        let cell = view
            .with_list(tab, |list| Some(Cell::of(list, list.run.outline().find(key)?, handled, self.language.get())));
        cell.unwrap_or_default()
    }
}
