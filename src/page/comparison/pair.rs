//! The two runs of a comparison: the one on show, and the base that its place names.

use crate::derive::cost::Prices;
use crate::derive::{Index, Key, Run};
use crate::pace::Pace;
use crate::page::address::parameter;
use crate::page::listing::open_session;
use crate::present::comparison::{Comparison, Side};
use crate::present::place::{Panel, Place};
use crate::read::sessions::{Library, read_first};
use crate::read::source::File;
use crate::state::Screen;
use crate::state::analysis::analysed;
use crate::state::sources::Address;
use crate::state::timing::{BrowserClock, Task};
use crate::{Error, error::error};
use leptos::prelude::*;
use std::sync::Arc;

#[derive(Clone, Copy)]
pub(super) struct Pair {
    screen: Screen,
    arrive: Callback<()>,
    base_id: Memo<Option<String>>,
    /// `None` while the runs are being read.
    pub comparison: RwSignal<Option<Result<Arc<Comparison>, Error>>>,
}

async fn read_base(id: &str, listed: Option<(Arc<Library>, usize)>, prices: &Prices) -> Result<Arc<Side>, Error> {
    let pace = Pace::by(&BrowserClock);
    let document = match listed {
        Some((library, place)) => library.read(place, &pace).await?,
        None if Key::from_text(id).is_some() => {
            return Err(error!(
                Unavailable,
                "The base run is not among the open files. Open both logs together.",
                "已打开的文件中没有基准运行。请同时打开两份日志。"
            ));
        }
        None => read_first(vec![File::new(id, Address::of(id))], &pace).await?,
    };
    let snapshot = document.snapshot();
    Ok(Side::of(Run { snapshot, index: &Index::of(snapshot) }, prices, &pace).await)
}

impl Pair {
    pub fn new(screen: Screen, arrive: Callback<()>) -> Self {
        let (view, catalogue) = (screen.view, screen.catalogue);
        let base_id = Memo::new(move |_| view.with_place(|place| place.base.clone()));
        let (base, comparison) = (RwSignal::new(None), RwSignal::new(None));
        let other = analysed(
            view.run,
            move || Some(view.prices.get()),
            async |run, prices, pace| Side::of(run, prices, pace).await,
        );
        Effect::new(move |_: Option<Option<Task>>| {
            base.set(None);
            let (id, prices) = (base_id.get().filter(|_| !view.run.is_loading.get())?, view.prices.get());
            let listed = catalogue.library.get().zip(catalogue.place_of(&id));
            Some(Task::spawn(async move { drop(base.try_set(Some(read_base(&id, listed, &prices).await))) }))
        });
        Effect::new(move |_: Option<Option<Task>>| match (base.get(), other.get()) {
            (Some(Ok(base)), Some(other)) => Some(Task::spawn(async move {
                comparison.try_set(Some(Ok(Arc::new(Comparison::of([base, other], &Pace::by(&BrowserClock)).await))));
            })),
            (base, _) => {
                comparison.set(base.and_then(Result::err).map(Err));
                None
            }
        });
        Self { screen, arrive, base_id, comparison }
    }

    /// How a place would name the run on show. One local file has no such name.
    pub fn own_id(self) -> Option<String> {
        let catalogue = self.screen.catalogue;
        let listed =
            catalogue.library.get().and_then(|library| Some(library.sessions.get(catalogue.current.get())?.key));
        listed.map(|key| Key(key).to_string()).or_else(|| parameter("src"))
    }

    fn open_base(self, place: Place) {
        if let Some(id) = self.base_id.get_untracked() {
            open_session(self.screen, self.arrive, &id, false, place);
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
