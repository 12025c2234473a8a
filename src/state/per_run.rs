//! State that belongs to a run. Keys repeat from one log to the next, so none of it may carry over.

use super::open_run::OpenRun;
use crate::read::loader::RunId;
use leptos::prelude::*;
use rustc_hash::FxHashMap;

pub(super) struct PerRun<T> {
    run: OpenRun,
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
        Self { run, values: RwSignal::default() }
    }

    /// Reads the value of the run on show.
    pub fn with<R>(self, read: impl FnOnce(&T) -> R) -> R {
        read(self.values.read().get(&self.run.id.get()).unwrap_or(&T::default()))
    }

    pub fn update(self, change: impl FnOnce(&mut T)) {
        if let Some(run) = self.run.id.try_get_untracked() {
            self.update_for(run, change);
        }
    }

    /// The run need not be on show yet.
    pub fn update_for(self, run: RunId, change: impl FnOnce(&mut T)) {
        self.values.try_update(|values| {
            values.retain(|other, _| self.run.holds(*other));
            change(values.entry(run).or_default());
        });
    }
}
