//! The run on show: a signal holds the workspace, and memos derive the index and the rows from it.

use super::timing::{BrowserClock, painted};
use futures::future::LocalBoxFuture;
use gloo_timers::callback::Interval;
use leptos::prelude::*;
use std::sync::Arc;
use sublane_core::Error;
use sublane_core::derive::{Index, Key, Run, Shape};
use sublane_core::export::Export;
use sublane_core::loader::{Host, Loader, Published, Workspace};
use sublane_core::pace::{Clock, Pace};
use sublane_core::present::axis::Axis;
use sublane_core::present::coverage::Coverage;
use sublane_core::present::row_list::RowList;
use sublane_core::read::RunId;
use sublane_core::snapshot::{Instant, Length, NodeId, Revision, Snapshot};

/// A session whose last stamp is older than this is not really live, and the clock must not stretch its picture.
const STALE: Length = Length::from_milliseconds(3_600_000);
const TICK_MILLISECONDS: u32 = 100;

/// A memo whose value is brought up to date in place, at a cost that follows the change.
pub(super) fn incremental<T: Default + Send + Sync + 'static>(
    update: impl Fn(&mut T) + Send + Sync + 'static,
) -> Memo<T> {
    Memo::new_owning(move |last: Option<T>| {
        let mut value = last.unwrap_or_default();
        update(&mut value);
        (value, true)
    })
}

/// The workspace, and what its loader has published of it.
#[derive(Clone, Copy)]
pub struct Store {
    /// Only the index follows this, which changes at every step of a load.
    workspace: RwSignal<Workspace>,
    /// Work that takes many slices shares it, and it is copied only if the run changes meanwhile.
    index: Memo<Arc<Index>>,
    published: RwSignal<Published>,
    revision: Memo<Revision>,
}

impl Store {
    fn new() -> Self {
        let workspace = RwSignal::new(Workspace::default());
        let published = RwSignal::new(workspace.read_untracked().published());
        let index = incremental(move |index: &mut Arc<Index>| {
            let workspace = workspace.read();
            if index.mark().revision != workspace.snapshot().revision() {
                Arc::make_mut(index).update(workspace.snapshot());
            }
        });
        Self { workspace, index, published, revision: Memo::new(move |_| published.read().revision) }
    }

    /// Whether a run is still open, on show or not.
    pub fn holds(self, run: RunId) -> bool {
        self.workspace.try_with_untracked(|workspace| workspace.holds(run)) == Some(true)
    }

    fn with_run<T>(self, read: impl FnOnce(Run) -> T) -> T {
        self.revision.read();
        let index = self.index.read_untracked();
        read(Run { snapshot: self.workspace.read_untracked().snapshot(), index: &index })
    }
}

impl Clock for Store {
    fn milliseconds(&self) -> f64 {
        BrowserClock.milliseconds()
    }

    fn pause(&self) -> LocalBoxFuture<'_, ()> {
        // The index keeps up slice by slice, or it would have all of a large file to do at once.
        self.index.try_read_untracked();
        BrowserClock.pause()
    }

    fn sleep(&self, milliseconds: u32) -> LocalBoxFuture<'_, ()> {
        BrowserClock.sleep(milliseconds)
    }
}

impl Host for Store {
    fn write<T>(&self, change: impl FnOnce(&mut Workspace) -> T) -> Option<T> {
        let (result, latest) = self.workspace.try_update(|workspace| (change(workspace), workspace.published()))?;
        if *self.published.try_read_untracked()? != latest {
            self.published.set(latest);
        }
        Some(result)
    }

    async fn drawn(&self) {
        painted().await;
    }
}

#[derive(Clone, Copy)]
pub struct OpenRun {
    pub(super) store: Store,
    pub id: Memo<RunId>,
    pub is_live: Memo<bool>,
    pub is_loading: Memo<bool>,
    /// The Trajectory's rows, and the Waterfall's lanes on each scale.
    lists: [(Shape, Memo<RowList>); 3],
    pub coverage: Memo<Coverage>,
    pub axis: Memo<Axis>,
    /// How far a running lane reaches: the playhead in replay, the clock while live, and nothing for a file.
    pub now: Memo<Option<Instant>>,
    playhead: RwSignal<Option<Instant>>,
}

impl OpenRun {
    pub(super) fn new() -> Self {
        let store = Store::new();
        let playhead = RwSignal::new(None);
        let is_replaying = Memo::new(move |_| store.published.read().is_replaying);
        let is_live = Memo::new(move |_| store.published.read().is_live);
        let clock = ticking_clock(store, is_live);
        let now = Memo::new(move |_| if is_replaying.get() { playhead.get() } else { clock.get() });
        let list =
            |shape| (shape, incremental(move |rows: &mut RowList| store.with_run(|run| rows.update(run.index, shape))));
        Self {
            store,
            id: Memo::new(move |_| store.published.read().run),
            is_live,
            is_loading: Memo::new(move |_| store.published.read().loading.is_some()),
            lists: [Shape::TRAJECTORY, Shape::DISPATCH, Shape::CLOCK].map(list),
            coverage: incremental(move |coverage: &mut Coverage| store.with_run(|run| coverage.update(run))),
            axis: Memo::new(move |_| store.with_run(|run| Axis::of(run, now.get()))),
            now,
            playhead,
        }
    }

    pub fn loader(self) -> Loader<Store> {
        Loader(self.store)
    }

    /// A memo of something that the loader publishes.
    pub fn watch<T: PartialEq + Send + Sync + 'static>(
        self,
        read: impl Fn(&Published) -> T + Send + Sync + 'static,
    ) -> Memo<T> {
        Memo::new(move |_| read(&self.store.published.read()))
    }

    /// `None` once the session is gone.
    pub fn try_published<T>(self, read: impl FnOnce(&Published) -> T) -> Option<T> {
        self.store.published.try_with(read)
    }

    pub fn with<T>(self, read: impl FnOnce(Run) -> T) -> T {
        self.store.with_run(read)
    }

    /// Reads the node that a key names, if it is in the snapshot.
    pub fn with_node<T>(self, key: Option<Key>, read: impl FnOnce(Run, NodeId) -> T) -> Option<T> {
        self.with(|run| Some(read(run, run.outline().find(key?)?)))
    }

    pub(super) fn rows(self, shape: Shape) -> Memo<RowList> {
        self.lists.iter().find(|(listed, _)| *listed == shape).unwrap_or(&self.lists[0]).1
    }

    pub fn holds(self, run: RunId) -> bool {
        self.store.holds(run)
    }

    pub fn can_replay(self) -> bool {
        !self.is_loading.get()
            && self.with(|_| self.store.workspace.read_untracked().document().reader().is_event_log())
    }

    /// The run as it is on show. Later events do not change the copy.
    pub(super) fn copy(self) -> (Snapshot, Arc<Index>) {
        untrack(|| (self.with(|run| run.snapshot.clone()), self.store.index.get()))
    }

    /// The whole run, once the inputs given so far are applied. Later ones do not change it.
    fn frozen(self) -> impl Future<Output = Result<(Snapshot, Arc<Index>), Error>> + use<> {
        let copy = self.loader().copy();
        async move {
            let snapshot = copy.await?;
            let is_of_copy = |index: &Arc<Index>| (index.mark().revision == snapshot.revision()).then(|| index.clone());
            let index = self
                .store
                .index
                .try_with_untracked(is_of_copy)
                .flatten()
                .unwrap_or_else(|| Index::of(&snapshot).into());
            Ok((snapshot, index))
        }
    }

    /// Writes the whole run as one text.
    pub fn export(self, export: Export) -> impl Future<Output = Result<String, Error>> + use<> {
        let frozen = self.frozen();
        async move {
            let (snapshot, index) = frozen.await?;
            export.gather(Run { snapshot: &snapshot, index: &index }, &Pace::by(&BrowserClock)).await
        }
    }

    /// Writes the whole run a piece at a time, and gives the name for its file.
    pub async fn stream(self, export: Export, take: &mut dyn FnMut(&[u8])) -> Result<String, Error> {
        let (snapshot, index) = self.frozen().await?;
        let run = Run { snapshot: &snapshot, index: &index };
        export.stream(run, take, &Pace::by(&BrowserClock)).await;
        Ok(export.file_name(run))
    }

    pub fn set_playhead(self, time: Option<Instant>) {
        self.playhead.set(time);
    }
}

/// The time, while something in a live run is running.
fn ticking_clock(store: Store, is_live: Memo<bool>) -> ReadSignal<Option<Instant>> {
    let (clock, set_clock) = signal(None);
    let is_running = Memo::new(move |_| is_live.get() && store.with_run(|run| run.index.is_running()));
    let tick = move || {
        let latest = store.index.try_with_untracked(|index| index.latest()).flatten();
        let is_fresh = |now: &Instant| latest.and_then(|latest| now.since(latest)).is_some_and(|age| age < STALE);
        set_clock.try_set(Instant::from_milliseconds(BrowserClock.milliseconds()).filter(is_fresh));
    };
    // The timer lives as the effect's value, and stops when that is replaced or dropped.
    Effect::new(move |_: Option<Option<Interval>>| {
        set_clock.set(None);
        is_running.get().then(|| Interval::new(TICK_MILLISECONDS, tick))
    });
    clock
}
