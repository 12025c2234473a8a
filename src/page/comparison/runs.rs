//! The two runs of a comparison: the one on show, and the base that its place names.

use crate::page::address;
use crate::page::content::close_comparison;
use crate::page::open_session::open_session;
use leptos::prelude::*;
use std::sync::Arc;
use sublane::state::analysis::use_analysis;
use sublane::state::sources::UrlSource;
use sublane::state::timing::{BrowserClock, Task};
use sublane::state::{Screen, Viewer};
use sublane_core::Error;
use sublane_core::derive::cost::Prices;
use sublane_core::derive::{Index, Key, Run};
use sublane_core::error::error;
use sublane_core::history::{History, read_first};
use sublane_core::pace::Pace;
use sublane_core::present::comparison::{Comparison, ComparisonSide};
use sublane_core::present::place::{Panel, Place};
use sublane_core::present::table::SessionEntry;
use sublane_core::read::source::File;

// Indexes into a comparison's sides, and into every pair of figures that it gives.
pub(super) const BASE_SIDE: usize = 0;
pub(super) const OTHER_SIDE: usize = 1;

/// A run's id is its session's key, among sessions that were opened together, or else its URL.
#[derive(Clone, Copy)]
pub(super) struct ComparedRuns {
    screen: Screen,
    go_to_address: Callback<()>,
    base_id: Memo<Option<String>>,
    /// `None` while the runs are being read.
    pub comparison: RwSignal<Option<Result<Arc<Comparison>, Error>>>,
}

impl ComparedRuns {
    pub fn new(screen: Screen, go_to_address: Callback<()>) -> Self {
        let view = screen.view;
        let base_id = Memo::new(move |_| view.with_place(|place| place.base.clone()));
        let runs = Self { screen, go_to_address, base_id, comparison: RwSignal::new(None) };
        let prices = move || Some(view.prices.get());
        let shown_side =
            use_analysis(view.run, prices, async |run, prices, pace| ComparisonSide::of(run, prices, pace).await);
        let loaded_sides = runs.use_loaded_sides();
        runs.keep_compared(loaded_sides, shown_side);
        runs
    }

    /// Reads the sides again whenever the base or the prices change. The signal is `None` meanwhile.
    fn use_loaded_sides(self) -> ReadSignal<Option<Result<LoadedSides, Error>>> {
        let view = self.screen.view;
        let (loaded_sides, set_loaded_sides) = signal(None);
        // The effect keeps the task that it returns. Running again drops that task, which cancels it.
        Effect::new(move |_: Option<Option<Task>>| {
            set_loaded_sides.set(None);
            let base_id = self.base_id.get()?;
            if view.run.is_loading.get() {
                return None;
            }
            let loader = SideLoader {
                base_id,
                prices: view.prices.get(),
                history: Viewer::current().sessions.history.get(),
                shown_id: self.shown_run_id(),
                shown_run_inherits: untrack(|| view.run.with(|run| !run.snapshot.about.originals.is_empty())),
            };
            Some(Task::spawn(async move {
                let result = loader.load().await;
                set_loaded_sides.try_set(Some(result));
            }))
        });
        loaded_sides
    }

    /// Compares the sides again whenever either changes.
    fn keep_compared(
        self,
        loaded_sides: ReadSignal<Option<Result<LoadedSides, Error>>>,
        shown_side: ReadSignal<Option<Arc<ComparisonSide>>>,
    ) {
        let comparison = self.comparison;
        Effect::new(move |_: Option<Option<Task>>| match (loaded_sides.get(), shown_side.get()) {
            (Some(Ok(loaded)), Some(shown)) => Some(Task::spawn(async move {
                let sides = [loaded.base, loaded.other.unwrap_or(shown)];
                let compared = Comparison::of(sides, &Pace::with_clock(&BrowserClock)).await;
                comparison.try_set(Some(Ok(Arc::new(compared))));
            })),
            (Some(Err(error)), _) => {
                comparison.set(Some(Err(error)));
                None
            }
            _ => {
                comparison.set(None);
                None
            }
        });
    }

    /// The id of the run on show. A single local file has none.
    pub fn shown_run_id(self) -> Option<String> {
        let sessions = Viewer::current().sessions;
        match sessions.key(sessions.current_index.get()) {
            Some(key) => Some(key.to_string()),
            None => address::parameter("src"),
        }
    }

    /// The base's id, then the other's.
    pub fn ids(self) -> [Option<String>; 2] {
        [self.base_id.get(), self.shown_run_id()]
    }

    fn open_base(self, place: Place) {
        if let Some(id) = self.base_id.get_untracked() {
            open_session(self.screen, self.go_to_address, &SessionEntry::of_file(id, ""), place);
        }
    }

    pub fn swap(self) {
        self.open_base(Place { base: self.shown_run_id(), ..Place::default() });
    }

    pub fn close(self) {
        close_comparison(self.screen);
    }

    /// Leaves the comparison for a call in its own run.
    pub fn go_to_call(self, side: usize, key: Key) {
        if side == BASE_SIDE {
            self.open_base(Place { selected: Some(key), panel: Some(Panel::Inspector), ..Place::default() });
        } else {
            self.close();
            self.screen.view.go_to_and_inspect(Some(key));
        }
    }
}

/// The runs that were read for the comparison.
#[derive(Clone)]
struct LoadedSides {
    base: Arc<ComparisonSide>,
    /// The run on show, if it had to be read again because it may have inherited from the base.
    other: Option<Arc<ComparisonSide>>,
}

struct SideLoader {
    base_id: String,
    prices: Prices,
    history: Option<Arc<History>>,
    shown_id: Option<String>,
    shown_run_inherits: bool,
}

impl SideLoader {
    async fn load(&self) -> Result<LoadedSides, Error> {
        let base = self.load_side(&self.base_id, self.shown_id.as_deref()).await?;
        let other = match &self.shown_id {
            Some(shown_id) if self.shown_run_inherits => Some(self.load_side(shown_id, Some(&self.base_id)).await?),
            _ => None,
        };
        Ok(LoadedSides { base, other })
    }

    /// The run inherits nothing from its counterpart, since the two are counted apart.
    async fn load_side(&self, id: &str, counterpart_id: Option<&str>) -> Result<Arc<ComparisonSide>, Error> {
        let pace = Pace::with_clock(&BrowserClock);
        let is_session_key = Key::from_text(id).is_some();
        let document = if is_session_key {
            let history = self.history.as_deref().ok_or_else(base_not_open_error)?;
            let index = session_index(history, id).ok_or_else(base_not_open_error)?;
            let counterpart_index = counterpart_id.and_then(|id| session_index(history, id));
            let apart_from = counterpart_index.map(|index| &*history.sessions[index].head.id);
            history.read(index, apart_from, &pace).await?
        } else {
            let source = UrlSource { compared_with: counterpart_id.map(String::from), ..UrlSource::of(id) };
            read_first(vec![File::new(id, source)], &pace).await?
        };
        let snapshot = document.snapshot();
        let run = Run { snapshot, index: &Index::of(snapshot) };
        Ok(ComparisonSide::of(run, &self.prices, &pace).await)
    }
}

fn session_index(history: &History, id: &str) -> Option<usize> {
    let Key(key) = Key::from_text(id)?;
    history.index_of(key)
}

fn base_not_open_error() -> Error {
    error!(
        Unavailable,
        "The base run is not among the open files. Open both logs together.",
        "已打开的文件中没有基准运行。请同时打开两份日志。"
    )
}
