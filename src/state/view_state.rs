//! What the user has done to the run on show: selection, folds, search and filters. A session's components share it.

use super::open_run::{OpenRun, incremental};
use super::per_run::PerRun;
use super::timing::{BrowserClock, yield_to_browser};
use leptos::prelude::*;
use leptos::task::spawn_local;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use sublane_core::derive::cost::Prices;
use sublane_core::derive::search::{Filters, Search};
use sublane_core::derive::{Index, Key, Shape};
use sublane_core::pace::Pace;
use sublane_core::present::listed::Listed;
use sublane_core::present::place::{Panel, Place, Scale, Tab};
use sublane_core::present::row_list::Shown;
use sublane_core::present::scroll::{Goal, Request};
use sublane_core::read::RunId;

/// What a link leaves out.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Layout {
    pub folds: FxHashSet<Key>,
    /// Kept apart, so that an old fold cannot hide a match.
    pub folds_under_filter: FxHashSet<Key>,
}

#[derive(Clone, Copy)]
pub struct ViewState {
    pub run: OpenRun,
    places: PerRun<Place>,
    layouts: PerRun<Layout>,
    requests: PerRun<Option<Request>>,
    /// A preference, which stays from run to run.
    tab_choice: RwSignal<Tab>,
    /// The scale that the host wants each run to open on.
    asked_scale: RwSignal<Option<Scale>>,
    pub prices: RwSignal<Prices>,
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
    pub passes: Memo<Search>,
    /// What folds and filters leave of each tab's rows.
    shown: [Memo<Shown>; 2],
}

impl ViewState {
    /// `first_scale` chooses the scale of a run for which nobody has chosen one.
    pub(super) fn new(run: OpenRun, first_scale: fn(&Index) -> Scale) -> Self {
        let places = PerRun::<Place>::new(run);
        let layouts = PerRun::<Layout>::new(run);
        let tab_choice = RwSignal::<Tab>::default();
        let asked_scale = RwSignal::new(None);
        let query = Memo::new(move |_| places.with(|place| place.query.clone()));
        let filters = Memo::new(move |_| places.with(|place| place.filters.clone()));
        let is_filtering = Memo::new(move |_| filters.read().any());
        let passes = searching(run, move || (String::new(), filters.get()));
        let scale = Memo::new(move |_| {
            let chosen = places.with(|place| place.scale).or_else(|| asked_scale.get());
            match chosen {
                Some(scale) => scale,
                None if run.is_loading.get() => Scale::Dispatch,
                None => run.with(|run| first_scale(run.index)),
            }
        });
        let shown = Tab::ALL.map(|tab| {
            let shape = Memo::new(move |_| tab.shape(scale.get()));
            incremental(move |shown: &mut Shown| {
                let rows = run.rows(shape.get()).read();
                let passes = is_filtering.get().then(|| passes.read());
                *shown = run.with(|run| {
                    layouts.with(|layout| match passes {
                        Some(passes) => Shown::new(&rows, run, &layout.folds_under_filter, Some(passes.positions(run))),
                        None => Shown::new(&rows, run, &layout.folds, None),
                    })
                });
            })
        });
        Self {
            run,
            places,
            layouts,
            requests: PerRun::new(run),
            tab_choice,
            asked_scale,
            prices: RwSignal::default(),
            jumps: RwSignal::default(),
            tab: Memo::new(move |_| tab_choice.get()),
            scale,
            selected: Memo::new(move |_| places.with(|place| place.selected)),
            panel: Memo::new(move |_| places.with(|place| place.panel)),
            query,
            filters,
            is_filtering,
            hits: searching(run, move || (query.get(), Filters::default())),
            passes,
            shown,
        }
    }

    pub fn with_place<T>(self, read: impl FnOnce(&Place) -> T) -> T {
        self.places.with(read)
    }

    /// Nothing has chosen a place in the run.
    pub fn is_untouched(self) -> bool {
        self.request().is_none() && self.with_place(|place| *place == Place { scale: place.scale, ..Place::default() })
    }

    pub fn update_place(self, change: impl FnOnce(&mut Place)) {
        self.places.update(change);
    }

    /// Sets the place in a run that may still be loading. The lists scroll to its goal as soon as that has been read.
    pub fn set_place(self, run: RunId, place: Place, goal: Option<Goal>) {
        self.places.update_for(run, |known| *known = place);
        self.requests.update_for(run, |request| *request = goal.map(Request::from));
    }

    pub fn set_tab(self, tab: Tab) {
        self.tab_choice.try_set(tab);
    }

    /// For the run on show, and for each one after it. `None` leaves the choice to the run.
    pub fn ask_for_scale(self, scale: Option<Scale>) {
        self.asked_scale.try_set(scale);
        self.update_place(|place| place.scale = scale);
    }

    /// The scale, once the user, the host or the first sight of the Waterfall has chosen one.
    pub fn chosen_scale(self) -> Option<Scale> {
        self.with_place(|place| place.scale).or_else(|| self.asked_scale.get())
    }

    pub fn shape(self, tab: Tab) -> Shape {
        if tab == Tab::Trajectory { Shape::TRAJECTORY } else { tab.shape(self.scale.get()) }
    }

    pub fn with_list<T>(self, tab: Tab, read: impl FnOnce(Listed) -> T) -> T {
        let shown = self.shown[tab as usize].read();
        let rows = self.run.rows(self.shape(tab)).read();
        self.run.with(|run| read(Listed { run, rows: &rows, shown: &shown }))
    }

    pub fn layout(self) -> Layout {
        self.layouts.with(Layout::clone)
    }

    pub fn update_layout(self, change: impl FnOnce(&mut Layout)) {
        self.layouts.update(change);
    }

    pub(super) fn with_folds<T>(self, read: impl FnOnce(&FxHashSet<Key>) -> T) -> T {
        let is_filtering = self.is_filtering.get();
        self.layouts.with(|layout| read(if is_filtering { &layout.folds_under_filter } else { &layout.folds }))
    }

    pub fn is_folded(self, key: Key) -> bool {
        self.with_folds(|folds| folds.contains(&key))
    }

    pub(super) fn update_folds(self, change: impl FnOnce(&mut FxHashSet<Key>)) {
        let is_filtering = self.is_filtering.get_untracked();
        self.layouts
            .update(|layout| change(if is_filtering { &mut layout.folds_under_filter } else { &mut layout.folds }));
    }

    /// Asks every list of the session to scroll.
    pub fn scroll_to(self, goal: Goal) {
        self.requests.update(|request| *request = Some(goal.into()));
    }

    pub(super) fn request(self) -> Option<Request> {
        self.requests.with(Clone::clone)
    }
}

/// A search that follows the run. It does one slice of work each time, and is asked again until it is done.
fn searching(run: OpenRun, wanted: impl Fn() -> (String, Filters) + Send + Sync + 'static) -> Memo<Search> {
    let next_slice = Trigger::new();
    let wanted = Memo::new(move |_| (run.id.get(), wanted()));
    let search = Memo::new_owning(move |last: Option<Search>| {
        let (id, (text, filters)) = wanted.get();
        let mut search = last
            .filter(|last| last.is_for(id, &text, &filters))
            .unwrap_or_else(|| Search::new(&text, filters).of_run(id));
        if search.is_active() {
            next_slice.track();
            let pace = Pace::by(&BrowserClock);
            run.with(|run| search.advance(run, || pace.is_due()));
        }
        (search, true)
    });
    let is_due = StoredValue::new(false);
    Effect::new(move || {
        if search.read().has_work_left() && !is_due.get_value() {
            is_due.set_value(true);
            spawn_local(async move {
                yield_to_browser().await;
                if is_due.try_set_value(false).is_none() {
                    next_slice.notify();
                }
            });
        }
    });
    search
}
