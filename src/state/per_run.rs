//! State that belongs to a run. Keys repeat from one log to the next, so none of it may carry over.

use super::open_run::OpenRun;
use super::store::WorkspaceStore;
use leptos::prelude::*;
use rustc_hash::FxHashMap;
use sublane_core::read::RunId;

/// A value for each open run.
pub(super) struct PerRun<T> {
    run_on_show: Memo<RunId>,
    store: WorkspaceStore,
    values: RwSignal<FxHashMap<RunId, T>>,
}

impl<T> Clone for PerRun<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for PerRun<T> {}

impl<T: Default + Send + Sync + 'static> PerRun<T> {
    pub fn new(run: OpenRun) -> Self {
        Self { run_on_show: run.id, store: run.store, values: RwSignal::default() }
    }

    /// Reads the value of the run on show.
    pub fn with<R>(self, read: impl FnOnce(&T) -> R) -> R {
        let values = self.values.read();
        match values.get(&self.run_on_show.get()) {
            Some(value) => read(value),
            None => read(&T::default()),
        }
    }

    pub fn update(self, change: impl FnOnce(&mut T)) {
        if let Some(run) = self.run_on_show.try_get_untracked() {
            self.update_for(run, change);
        }
    }

    /// The run need not be on show yet. The values of runs that have closed are dropped.
    pub fn update_for(self, run: RunId, change: impl FnOnce(&mut T)) {
        self.values.try_update(|values| {
            values.retain(|other, _| self.store.holds(*other));
            change(values.entry(run).or_default());
        });
    }
}
