//! The run on show, with the memos that derive its rows and its time axis from the workspace.

use super::memos::incremental_memo;
use super::store::WorkspaceStore;
use super::timing::BrowserClock;
use gloo_timers::callback::Interval;
use leptos::prelude::*;
use std::sync::Arc;
use sublane_core::Error;
use sublane_core::derive::{Index, Key, Run, Shape};
use sublane_core::export::Export;
use sublane_core::loader::{Loader, PublishedState};
use sublane_core::pace::{Clock, Pace};
use sublane_core::present::axis::Axis;
use sublane_core::present::coverage::Coverage;
use sublane_core::present::row_list::RowList;
use sublane_core::read::RunId;
use sublane_core::secrets::Secrets;
use sublane_core::snapshot::{Instant, Length, NodeId, Snapshot, SubagentId};

/// A session whose last timestamp is older than this is not really live, and the clock must not stretch its lanes.
const STALE_AFTER: Length = Length::from_milliseconds(3_600_000);
const TICK_MILLISECONDS: u32 = 100;

/// A copy of a run, which later events do not change.
pub(crate) struct FrozenRun {
    snapshot: Snapshot,
    index: Arc<Index>,
}

impl FrozenRun {
    pub fn as_run(&self) -> Run<'_> {
        Run { snapshot: &self.snapshot, index: &self.index }
    }

    /// Returns how many different secrets were masked.
    pub async fn prepare_to_send(&mut self, secrets: Secrets, pace: &Pace<'_>) -> usize {
        secrets.apply(&mut self.snapshot, pace).await
    }
}

pub struct WrittenExport {
    pub file_name: String,
    pub masked_secrets: usize,
}

#[derive(Clone, Copy)]
pub struct OpenRun {
    pub(super) store: WorkspaceStore,
    pub id: Memo<RunId>,
    pub is_live: Memo<bool>,
    pub is_loading: Memo<bool>,
    pub is_replaying: Memo<bool>,
    trajectory_rows: Memo<RowList>,
    dispatch_lanes: Memo<RowList>,
    clock_lanes: Memo<RowList>,
    pub coverage: Memo<Coverage>,
    pub axis: Memo<Axis>,
    /// How far a running lane reaches: the playhead in replay, the clock while live, and nothing for a file.
    pub now: Memo<Option<Instant>>,
    playhead: RwSignal<Option<Instant>>,
}

impl OpenRun {
    pub(super) fn new() -> Self {
        let store = WorkspaceStore::new();
        let playhead = RwSignal::new(None);
        let is_replaying = Memo::new(move |_| store.published.read().is_replaying);
        let is_live = Memo::new(move |_| store.published.read().is_live);
        let clock = use_ticking_clock(store, is_live);
        let now = Memo::new(move |_| if is_replaying.get() { playhead.get() } else { clock.get() });
        Self {
            store,
            id: Memo::new(move |_| store.published.read().run),
            is_live,
            is_replaying,
            is_loading: Memo::new(move |_| store.published.read().loading.is_some()),
            trajectory_rows: row_list_memo(store, Shape::TRAJECTORY),
            dispatch_lanes: row_list_memo(store, Shape::DISPATCH),
            clock_lanes: row_list_memo(store, Shape::CLOCK),
            coverage: incremental_memo(move |coverage: &mut Coverage| store.with_run(|run| coverage.update(run))),
            axis: axis_memo(store, now),
            now,
            playhead,
        }
    }

    pub fn loader(self) -> Loader<WorkspaceStore> {
        Loader(self.store)
    }

    /// A memo of something that the loader publishes.
    pub fn published_memo<T: PartialEq + Send + Sync + 'static>(
        self,
        read: impl Fn(&PublishedState) -> T + Send + Sync + 'static,
    ) -> Memo<T> {
        Memo::new(move |_| read(&self.store.published.read()))
    }

    /// `None` once the session is gone.
    pub fn try_published<T>(self, read: impl FnOnce(&PublishedState) -> T) -> Option<T> {
        self.store.published.try_with(read)
    }

    pub fn with<T>(self, read: impl FnOnce(Run) -> T) -> T {
        self.store.with_run(read)
    }

    /// Reads the whole run, even while one of its subagents is shown alone.
    pub fn with_whole_run<T>(self, read: impl FnOnce(&Snapshot) -> T) -> T {
        self.store.with_whole_run(read)
    }

    /// Shows one subagent of the run alone or, with `None`, the whole run. Returns the id that it is shown under.
    pub fn choose_subagent(self, subagent: Option<SubagentId>) -> RunId {
        let whole_run = untrack(|| self.try_published(|published| published.whole_run));
        self.loader().choose_subagent(whole_run.unwrap_or_default(), subagent)
    }

    /// Reads the node that a key names, if it is in the snapshot.
    pub fn with_node<T>(self, key: Option<Key>, read: impl FnOnce(Run, NodeId) -> T) -> Option<T> {
        self.with(|run| {
            let id = run.outline().find(key?)?;
            Some(read(run, id))
        })
    }

    pub(super) fn rows(self, shape: Shape) -> Memo<RowList> {
        if shape == Shape::DISPATCH {
            self.dispatch_lanes
        } else if shape == Shape::CLOCK {
            self.clock_lanes
        } else {
            self.trajectory_rows
        }
    }

    /// Whether a run is still open, on show or not.
    pub fn holds(self, run: RunId) -> bool {
        self.store.holds(run)
    }

    pub fn can_replay(self) -> bool {
        let is_whole_run = self.store.published.read().subagent.is_none();
        is_whole_run && !self.is_loading.get() && self.store.is_event_log()
    }

    /// The run as it is on show.
    pub(crate) fn freeze_now(self) -> FrozenRun {
        untrack(|| {
            let snapshot = self.with(|run| run.snapshot.clone());
            FrozenRun { snapshot, index: self.store.index.get() }
        })
    }

    /// The whole run, once the inputs given so far are applied.
    fn freeze_after_inputs(self) -> impl Future<Output = Result<FrozenRun, Error>> + use<> {
        let copy = self.loader().copy_snapshot();
        async move {
            let snapshot = copy.await?;
            let index = self.index_of(&snapshot);
            Ok(FrozenRun { snapshot, index })
        }
    }

    /// Shares the index on show if that is of the same revision, and otherwise builds one.
    fn index_of(self, snapshot: &Snapshot) -> Arc<Index> {
        match self.store.index.try_get_untracked() {
            Some(index) if index.checkpoint().revision == snapshot.revision() => index,
            _ => Arc::new(Index::of(snapshot)),
        }
    }

    /// Writes the whole run as one text.
    pub fn export(self, export: Export, secrets: Secrets) -> impl Future<Output = Result<String, Error>> + use<> {
        let frozen = self.freeze_after_inputs();
        async move {
            let mut frozen = frozen.await?;
            let pace = Pace::with_clock(&BrowserClock);
            frozen.prepare_to_send(secrets, &pace).await;
            export.collect_text(frozen.as_run(), &pace).await
        }
    }

    /// Writes the whole run a piece at a time.
    pub async fn stream(
        self,
        export: Export,
        secrets: Secrets,
        on_piece: &mut dyn FnMut(&[u8]),
    ) -> Result<WrittenExport, Error> {
        let mut frozen = self.freeze_after_inputs().await?;
        let pace = Pace::with_clock(&BrowserClock);
        let masked_secrets = frozen.prepare_to_send(secrets, &pace).await;
        let run = frozen.as_run();
        export.stream(run, on_piece, &pace).await;
        Ok(WrittenExport { file_name: export.file_name(run), masked_secrets })
    }

    pub fn set_playhead(self, time: Option<Instant>) {
        self.playhead.set(time);
    }
}

/// An axis is fitted afresh to another run, and while a run loads or replays. After that it only grows.
fn axis_memo(store: WorkspaceStore, now: Memo<Option<Instant>>) -> Memo<Axis> {
    let settled_run = Memo::new(move |_| {
        let published = store.published.read();
        let is_settled = published.loading.is_none() && !published.is_replaying;
        is_settled.then_some(published.run)
    });
    let last_settled_run = StoredValue::new(None);
    Memo::new(move |last: Option<&Axis>| {
        let run_id = settled_run.get();
        let continues = run_id.is_some() && run_id == last_settled_run.get_value();
        last_settled_run.set_value(run_id);
        store.with_run(|run| match last {
            Some(last) if continues => last.continued(run, now.get()),
            _ => Axis::of(run, now.get()),
        })
    })
}

fn row_list_memo(store: WorkspaceStore, shape: Shape) -> Memo<RowList> {
    incremental_memo(move |rows: &mut RowList| store.with_run(|run| rows.update(run.index, shape)))
}

/// The time, while something in a live run is running.
fn use_ticking_clock(store: WorkspaceStore, is_live: Memo<bool>) -> ReadSignal<Option<Instant>> {
    let (clock, set_clock) = signal(None);
    let is_running = Memo::new(move |_| is_live.get() && store.with_run(|run| run.index.is_running()));
    let tick = move || {
        set_clock.try_set(now_unless_stale(store));
    };
    // The timer lives as the effect's value, and stops when that is replaced or dropped.
    Effect::new(move |_: Option<Option<Interval>>| {
        set_clock.set(None);
        is_running.get().then(|| Interval::new(TICK_MILLISECONDS, tick))
    });
    clock
}

fn now_unless_stale(store: WorkspaceStore) -> Option<Instant> {
    let latest = store.index.try_with_untracked(|index| index.latest_stamp()).flatten()?;
    let now = Instant::from_milliseconds(BrowserClock.milliseconds())?;
    let age = now.since(latest)?;
    (age < STALE_AFTER).then_some(now)
}
