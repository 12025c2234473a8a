//! What the user has done to the run on show: selection, folds, search and filters. A session's components share it.

use super::memos::incremental_memo;
use super::open_run::OpenRun;
use super::per_run::PerRun;
use super::search::{use_filter_search, use_text_search};
use leptos::prelude::*;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use sublane_core::derive::cost::Prices;
use sublane_core::derive::search::{Filters, Search};
use sublane_core::derive::{Index, Key, Shape};
use sublane_core::present::place::{Link, Panel, Place, Scale, Tab};
use sublane_core::present::row_list::VisibleRows;
use sublane_core::present::row_lookup::RowLookup;
use sublane_core::present::scroll::{ScrollGoal, ScrollRequest};
use sublane_core::read::RunId;

/// The rows that the user has folded. A link does not hold them.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct FoldedRows {
    pub folds: FxHashSet<Key>,
    /// Kept apart, so that an old fold cannot hide a match.
    pub folds_under_filter: FxHashSet<Key>,
}

/// All that puts the user back at a place in a run.
#[derive(Clone, Default)]
pub struct SavedPlace {
    pub place: Place,
    pub folded: FoldedRows,
    pub goal: Option<ScrollGoal>,
}

impl SavedPlace {
    pub fn of_link(link: Link, folded: FoldedRows) -> Self {
        Self { goal: link.goal(), place: link.place, folded }
    }
}

impl From<Place> for SavedPlace {
    fn from(place: Place) -> Self {
        Self::of_link(Link { place, ..Link::default() }, FoldedRows::default())
    }
}

#[derive(Clone, Copy)]
pub struct ViewState {
    pub run: OpenRun,
    places: PerRun<Place>,
    folded_rows: PerRun<FoldedRows>,
    scroll_requests: PerRun<Option<ScrollRequest>>,
    /// A row that is to be brought into view, whatever hides it, once the run has loaded.
    wanted_rows: PerRun<Option<Key>>,
    /// A preference, which stays from run to run.
    chosen_tab: RwSignal<Tab>,
    /// The scale that the host wants each run to open on.
    host_scale: RwSignal<Option<Scale>>,
    pub prices: RwSignal<Prices>,
    /// The bar of filters is open, even if none is on.
    pub shows_filters: RwSignal<bool>,
    /// The run whose secrets the user has chosen to send. The choice does not pass to another run.
    pub(super) unmasked_run: RwSignal<Option<RunId>>,
    /// Counts the moves that Back should undo, as opposed to small steps.
    pub jumps: RwSignal<u32>,
    pub tab: Memo<Tab>,
    pub scale: Memo<Scale>,
    pub selected: Memo<Option<Key>>,
    pub panel: Memo<Option<Panel>>,
    pub query: Memo<String>,
    pub filters: Memo<Filters>,
    pub is_filtering: Memo<bool>,
    /// The rows that hold the search's text.
    pub hits: Memo<Search>,
    /// The rows that pass the filters.
    pub filter_matches: Memo<Search>,
    /// What folds and filters leave of each tab's rows.
    shown_rows: [Memo<VisibleRows>; 2],
}

impl ViewState {
    /// `first_scale` chooses the scale of a run for which nobody has chosen one.
    pub(super) fn new(run: OpenRun, first_scale: fn(&Index) -> Scale) -> Self {
        let places = PerRun::<Place>::new(run);
        let folded_rows = PerRun::<FoldedRows>::new(run);
        let chosen_tab = RwSignal::<Tab>::default();
        let host_scale = RwSignal::new(None);
        let query = Memo::new(move |_| places.with(|place| place.query.clone()));
        let filters = Memo::new(move |_| places.with(|place| place.filters.clone()));
        let is_filtering = Memo::new(move |_| filters.read().any());
        let filter_matches = use_filter_search(run, filters);
        let scale = Memo::new(move |_| match chosen_scale(places, host_scale) {
            Some(scale) => scale,
            None if run.is_loading.get() => Scale::Dispatch,
            None => run.with(|run| first_scale(run.index)),
        });
        let shown_rows = Tab::LISTS.map(|tab| {
            let shape = Memo::new(move |_| tab.shape(scale.get()));
            shown_rows_memo(run, shape, folded_rows, is_filtering, filter_matches)
        });
        let view = Self {
            run,
            places,
            folded_rows,
            scroll_requests: PerRun::new(run),
            wanted_rows: PerRun::new(run),
            chosen_tab,
            host_scale,
            prices: RwSignal::default(),
            shows_filters: RwSignal::default(),
            unmasked_run: RwSignal::default(),
            jumps: RwSignal::default(),
            tab: Memo::new(move |_| chosen_tab.get()),
            scale,
            selected: Memo::new(move |_| places.with(|place| place.selected)),
            panel: Memo::new(move |_| places.with(|place| place.panel)),
            query,
            filters,
            is_filtering,
            hits: use_text_search(run, query),
            filter_matches,
            shown_rows,
        };
        Effect::new(move || view.reveal_wanted_row());
        view
    }

    pub fn with_place<T>(self, read: impl FnOnce(&Place) -> T) -> T {
        self.places.with(read)
    }

    /// Whether the place in the run is still the default one, apart from its scale.
    pub fn is_untouched(self) -> bool {
        let is_default = |place: &Place| *place == Place { scale: place.scale, ..Place::default() };
        self.scroll_request().is_none() && self.with_place(is_default)
    }

    pub fn update_place(self, change: impl FnOnce(&mut Place)) {
        self.places.update(change);
    }

    /// Sets the place in a run that may still be loading. The lists scroll to its goal as soon as that has been read.
    pub fn set_place(self, run: RunId, saved: SavedPlace) {
        let SavedPlace { place, folded, goal } = saved;
        let wanted_row = if let Some(ScrollGoal::Row(key)) = goal { Some(key) } else { None };
        self.places.update_for(run, |stored| *stored = place);
        self.folded_rows.update_for(run, |stored| *stored = folded);
        self.wanted_rows.update_for(run, |stored| *stored = wanted_row);
        self.scroll_requests.update_for(run, |request| *request = goal.map(ScrollRequest::from));
    }

    pub fn saved_place(self, goal: Option<ScrollGoal>) -> SavedPlace {
        SavedPlace { place: self.with_place(Place::clone), folded: self.folded_rows(), goal }
    }

    fn reveal_wanted_row(self) {
        let Some(key) = self.wanted_rows.with(|key| *key) else { return };
        if self.run.is_loading.get() || self.run.with_node(Some(key), |_, _| ()).is_none() {
            return;
        }
        self.wanted_rows.update(|key| *key = None);
        untrack(|| {
            let is_hidden = self.with_list(self.tab.get(), |list| list.row_of(key).is_none());
            if is_hidden && self.selected.get() == Some(key) && self.tab.get() != Tab::Profile {
                self.reveal(key);
            }
        });
    }

    pub fn set_tab(self, tab: Tab) {
        self.chosen_tab.try_set(tab);
    }

    /// Sets the scale of the run on show, and of each one after it. `None` leaves the choice to the run.
    pub fn ask_for_scale(self, scale: Option<Scale>) {
        self.host_scale.try_set(scale);
        self.update_place(|place| place.scale = scale);
    }

    /// The scale, once the user, the host or the first sight of the Waterfall has chosen one.
    pub fn chosen_scale(self) -> Option<Scale> {
        chosen_scale(self.places, self.host_scale)
    }

    /// Only the Waterfall's shape tracks the scale.
    pub fn shape(self, tab: Tab) -> Shape {
        if tab == Tab::Waterfall { tab.shape(self.scale.get()) } else { Shape::TRAJECTORY }
    }

    pub fn with_list<T>(self, tab: Tab, read: impl FnOnce(RowLookup) -> T) -> T {
        let shown = self.shown_rows[tab.list_index()].read();
        let rows = self.run.rows(self.shape(tab)).read();
        self.run.with(|run| read(RowLookup { run, rows: &rows, shown: &shown }))
    }

    pub fn folded_rows(self) -> FoldedRows {
        self.folded_rows.with(FoldedRows::clone)
    }

    pub fn update_folded_rows(self, change: impl FnOnce(&mut FoldedRows)) {
        self.folded_rows.update(change);
    }

    /// Reads the folds that apply now, which depends on whether a filter is on.
    pub(super) fn with_folds<T>(self, read: impl FnOnce(&FxHashSet<Key>) -> T) -> T {
        let is_filtering = self.is_filtering.get();
        self.folded_rows.with(|folded| {
            let folds = if is_filtering { &folded.folds_under_filter } else { &folded.folds };
            read(folds)
        })
    }

    pub(super) fn is_folded(self, key: Key) -> bool {
        self.with_folds(|folds| folds.contains(&key))
    }

    pub(super) fn update_folds(self, change: impl FnOnce(&mut FxHashSet<Key>)) {
        let is_filtering = self.is_filtering.get_untracked();
        self.folded_rows.update(|folded| {
            let folds = if is_filtering { &mut folded.folds_under_filter } else { &mut folded.folds };
            change(folds);
        });
    }

    /// Asks every list of the session to scroll.
    pub fn scroll_to(self, goal: ScrollGoal) {
        self.scroll_requests.update(|request| *request = Some(goal.into()));
    }

    pub(super) fn scroll_request(self) -> Option<ScrollRequest> {
        self.scroll_requests.with(Clone::clone)
    }
}

fn chosen_scale(places: PerRun<Place>, host_scale: RwSignal<Option<Scale>>) -> Option<Scale> {
    places.with(|place| place.scale).or_else(|| host_scale.get())
}

fn shown_rows_memo(
    run: OpenRun,
    shape: Memo<Shape>,
    folded_rows: PerRun<FoldedRows>,
    is_filtering: Memo<bool>,
    filter_matches: Memo<Search>,
) -> Memo<VisibleRows> {
    incremental_memo(move |shown: &mut VisibleRows| {
        let rows = run.rows(shape.get()).read();
        let matches = is_filtering.get().then(|| filter_matches.read());
        *shown = run.with(|run| {
            folded_rows.with(|folded| match matches {
                Some(matches) => VisibleRows::new(&rows, run, &folded.folds_under_filter, Some(matches.positions(run))),
                None => VisibleRows::new(&rows, run, &folded.folds, None),
            })
        });
    })
}
