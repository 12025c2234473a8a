//! The two runs of a comparison: the one on show, and the base that its place names.

use crate::page::address::parameter;
use crate::page::open_session::open_session;
use leptos::prelude::*;
use std::sync::Arc;
use sublane::state::Screen;
use sublane::state::analysis::analysed;
use sublane::state::sources::Address;
use sublane::state::timing::{BrowserClock, Task};
use sublane_core::Error;
use sublane_core::derive::cost::Prices;
use sublane_core::derive::{Index, Key, Run};
use sublane_core::error::error;
use sublane_core::history::{History, read_first};
use sublane_core::pace::Pace;
use sublane_core::present::comparison::{Comparison, Side};
use sublane_core::present::place::{Panel, Place};
use sublane_core::present::table::Entry;
use sublane_core::read::source::File;

#[derive(Clone, Copy)]
pub(super) struct Pair {
    screen: Screen,
    arrive: Callback<()>,
    base_id: Memo<Option<String>>,
    /// `None` while the runs are being read.
    pub comparison: RwSignal<Option<Result<Arc<Comparison>, Error>>>,
}

fn base_is_not_open() -> Error {
    error!(
        Unavailable,
        "The base run is not among the open files. Open both logs together.",
        "已打开的文件中没有基准运行。请同时打开两份日志。"
    )
}

/// Reads the run that `id` names: a session's key in the history, or else an address. It inherits nothing from its
/// counterpart, since the two are counted apart.
async fn read_side(
    id: &str,
    counterpart: Option<&str>,
    history: Option<&History>,
    prices: &Prices,
) -> Result<Arc<Side>, Error> {
    let pace = Pace::by(&BrowserClock);
    let document = match Key::from_text(id) {
        None => {
            let address = Address { compared_with: counterpart.map(Into::into), ..Address::of(id) };
            read_first(vec![File::new(id, address)], &pace).await?
        }
        Some(key) => {
            let found = history.and_then(|history| Some((history, history.place_of(key.0)?)));
            let (history, place) = found.ok_or_else(base_is_not_open)?;
            let counterpart = counterpart.and_then(Key::from_text).and_then(|key| history.place_of(key.0));
            let apart_from = counterpart.map(|counterpart| &*history.sessions[counterpart].head.id);
            history.read(place, apart_from, &pace).await?
        }
    };
    let snapshot = document.snapshot();
    Ok(Side::of(Run { snapshot, index: &Index::of(snapshot) }, prices, &pace).await)
}

/// The runs that were read for the comparison.
#[derive(Clone)]
struct ReadSides {
    base: Arc<Side>,
    /// The run on show, if it had to be read again because it may have inherited from the base.
    other: Option<Arc<Side>>,
}

impl Pair {
    pub fn new(screen: Screen, arrive: Callback<()>) -> Self {
        let view = screen.view;
        let base_id = Memo::new(move |_| view.with_place(|place| place.base.clone()));
        let comparison = RwSignal::new(None);
        let pair = Self { screen, arrive, base_id, comparison };
        let shown = analysed(
            view.run,
            move || Some(view.prices.get()),
            async |run, prices, pace| Side::of(run, prices, pace).await,
        );
        let read = RwSignal::new(None::<Result<ReadSides, Error>>);
        Effect::new(move |_: Option<Option<Task>>| {
            read.set(None);
            let base_id = base_id.get().filter(|_| !view.run.is_loading.get())?;
            let prices = view.prices.get();
            let history = screen.sessions.history.get();
            let own_id = pair.own_id();
            let inherits = untrack(|| view.run.with(|run| !run.snapshot.about.originals.is_empty()));
            let read_sides = async move {
                let base = read_side(&base_id, own_id.as_deref(), history.as_deref(), &prices).await?;
                let other = match own_id {
                    Some(id) if inherits => Some(read_side(&id, Some(&base_id), history.as_deref(), &prices).await?),
                    _ => None,
                };
                Ok(ReadSides { base, other })
            };
            Some(Task::spawn(async move { drop(read.try_set(Some(read_sides.await))) }))
        });
        Effect::new(move |_: Option<Option<Task>>| match (read.get(), shown.get()) {
            (Some(Ok(read)), Some(shown)) => Some(Task::spawn(async move {
                let sides = [read.base, read.other.unwrap_or(shown)];
                comparison.try_set(Some(Ok(Arc::new(Comparison::of(sides, &Pace::by(&BrowserClock)).await))));
            })),
            (read, _) => {
                comparison.set(read.and_then(Result::err).map(Err));
                None
            }
        });
        pair
    }

    /// How a place would name the run on show. One local file has no such name.
    pub fn own_id(self) -> Option<String> {
        let sessions = self.screen.sessions;
        sessions.key(sessions.current.get()).map(|key| key.to_string()).or_else(|| parameter("src"))
    }

    fn open_base(self, place: Place) {
        if let Some(id) = self.base_id.get_untracked() {
            open_session(self.screen, self.arrive, &Entry::of_file(id, ""), place);
        }
    }

    pub fn swap(self) {
        self.open_base(Place { base: self.own_id(), ..Place::default() });
    }

    pub fn close(self) {
        self.screen.view.update_place(|place| place.base = None);
    }

    /// Leaves the comparison for a call in its own run.
    pub fn go_to(self, is_in_base: bool, key: Key) {
        if is_in_base {
            return self.open_base(Place { selected: Some(key), panel: Some(Panel::Inspector), ..Place::default() });
        }
        self.close();
        self.screen.view.look_at(Some(key));
    }
}
