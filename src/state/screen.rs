//! What each component has of its own: its language, its lists' scroll positions, and where the focus should be.

use super::view_state::ViewState;
use super::viewport::Viewport;
use super::zoom::Zoom;
use leptos::prelude::*;
use rustc_hash::FxHashSet;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use sublane_core::derive::Key;
use sublane_core::phrase::{Language, Phrase, Words};
use sublane_core::present::cell::{Cell, CellContext};
use sublane_core::present::drawing::Drawing;
use sublane_core::present::place::Tab;
use sublane_core::present::row_lookup::RowLookup;
use sublane_core::present::scroll::ScrollGoal;

/// The parts that can be asked to take the focus.
#[derive(Clone, Copy, PartialEq)]
pub enum FocusTarget {
    Rows(Tab),
    Tab(Tab),
    Panel,
    Search,
    Filters,
}

#[derive(Clone, Copy, PartialEq)]
pub enum RowPlacement {
    InList,
    /// Stays at the top of the list while the rows beneath it scroll.
    Sticky,
}

/// Begins the ids of a component's elements, so that those of two components differ.
#[derive(Clone, Copy)]
pub struct ScreenId(u32);

impl ScreenId {
    fn new() -> Self {
        static NEXT: AtomicU32 = AtomicU32::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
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

/// The state of one component on the page.
///
/// Each closure that captures a `Screen` holds a copy, and a view is built on the stack. To keep it small, its fields
/// do not each hold a copy of the [`ViewState`].
#[derive(Clone, Copy)]
pub struct Screen {
    pub id: ScreenId,
    pub view: ViewState,
    pub language: Memo<Language>,
    /// The view that the component shows.
    pub tab: Signal<Tab>,
    viewports: [Viewport; 2],
    pub zoom: Zoom,
    /// The rows that are marked as the critical chain.
    pub(super) chain: RwSignal<FxHashSet<Key>>,
    /// The rows of a finding or of a program's line, which are highlighted while the selection is among them.
    row_group: RwSignal<FxHashSet<Key>>,
    /// The part that should take the focus, as soon as it is drawn.
    pub focus: RwSignal<Option<FocusTarget>>,
    /// A passing message, such as that something was copied.
    pub announcement: RwSignal<Option<Phrase>>,
}

impl Screen {
    pub fn new(view: ViewState, language: Signal<Language>, tab: Signal<Tab>) -> Self {
        let viewports = Tab::LISTS.map(|tab| Viewport::new(view, tab));
        let language = Memo::new(move |_| language.get());
        Self {
            id: ScreenId::new(),
            view,
            language,
            tab,
            viewports,
            zoom: Zoom::new(view, viewports[Tab::Waterfall.list_index()]),
            chain: RwSignal::default(),
            row_group: RwSignal::default(),
            focus: RwSignal::default(),
            announcement: RwSignal::default(),
        }
    }

    /// The screen that the calling component stands in.
    pub fn current() -> Self {
        expect_context()
    }

    pub fn viewport(self, tab: Tab) -> Viewport {
        self.viewports[tab.list_index()]
    }

    pub fn say(self, words: Words) -> &'static str {
        words.say(self.language.get())
    }

    /// Words that follow the language. The closure captures only the language, not the whole `Screen`.
    pub fn label(self, words: Words) -> impl Fn() -> &'static str + Copy + Send + Sync {
        move || words.say(self.language.get())
    }

    pub fn words(self, english: &'static str, chinese: &'static str) -> impl Fn() -> &'static str + Copy + Send + Sync {
        self.label(Words(english, chinese))
    }

    pub fn announce(self, message: impl Into<Phrase>) {
        self.announcement.try_set(Some(message.into()));
    }

    pub fn focus_on(self, part: FocusTarget) {
        self.focus.set(Some(part));
    }

    pub fn focus_rows(self) {
        self.focus_on(FocusTarget::Rows(self.tab.get_untracked()));
    }

    /// The goal that brings the list on show back to where it is now.
    pub fn goal_to_return(self) -> Option<ScrollGoal> {
        self.viewport(self.tab.get()).window.read().goal_to_return()
    }

    /// The other view shows what the user was looking at: the tail, or else the selected row.
    pub fn show_tab(self, tab: Tab) {
        let view = self.view;
        if tab == view.tab.get() {
            return;
        }
        if tab == Tab::Profile {
            return view.set_tab(tab);
        }
        if view.run.is_live.get() && self.goal_to_return() == Some(ScrollGoal::Tail) {
            self.viewport(tab).scroll_to(ScrollGoal::Tail);
        } else if let Some(selected) = view.selected.get() {
            self.viewport(tab).scroll_to(ScrollGoal::Row(selected));
        }
        view.set_tab(tab);
    }

    /// Highlights some rows and goes to the first or, if they are highlighted already, to the one after the selection.
    pub fn go_to_next_in_group(self, rows: &[Key]) {
        let group: FxHashSet<Key> = rows.iter().copied().collect();
        let mut next = rows.first();
        if let Some(selected) = self.view.selected.get_untracked()
            && *self.row_group.read_untracked() == group
            && let Some(index) = rows.iter().position(|key| *key == selected)
        {
            next = rows.get(index + 1).or(rows.first());
        }
        self.row_group.set(group);
        if let Some(next) = next {
            self.view.go_to(*next);
        }
    }

    /// Describes rows together, because reading the state costs more than describing one row.
    pub fn describe_rows(self, tab: Tab, keys: &[Key], placement: RowPlacement) -> Vec<Arc<ShownRow>> {
        let view = self.view;
        let language = self.language.get();
        let selected = view.selected.get();
        let group = self.row_group.read();
        let chain = self.chain.read();
        let hits = view.hits.read();
        let is_group_selected = selected.is_some_and(|key| group.contains(&key));
        let drawings = if tab == Tab::Waterfall { self.zoom.drawings(keys, language) } else { Vec::new() };
        let mut drawings = drawings.into_iter();

        let mut describe = |list: RowLookup, folds: &FxHashSet<Key>, key: Key| {
            let row_state = CellContext {
                folds,
                selected,
                is_lit: is_group_selected && group.contains(&key),
                is_on_chain: chain.contains(&key),
                is_sticky: placement == RowPlacement::Sticky,
                hits: &hits,
            };
            let cell = match list.run.outline().find(key) {
                Some(id) => Cell::of(list, id, row_state, language),
                None => Cell::default(),
            };
            let drawing = drawings.next().flatten();
            Arc::new(ShownRow { key, cell, drawing, language })
        };
        view.with_list(tab, |list| {
            view.with_folds(|folds| keys.iter().map(|key| describe(list, folds, *key)).collect())
        })
    }
}
