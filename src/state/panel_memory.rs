//! What the user has opened in a run's panels, kept while they are closed.

use super::open_run::OpenRun;
use super::per_run::PerRun;
use leptos::prelude::*;
use rustc_hash::FxHashMap;
use std::any::Any;

#[derive(Clone, Copy)]
pub struct PanelMemory(PerRun<FxHashMap<String, Box<dyn Any + Send + Sync>>>);

impl PanelMemory {
    pub(super) fn new(run: OpenRun) -> Self {
        Self(PerRun::new(run))
    }

    /// The signal of this name in the run on show, which is made the first time.
    pub fn signal<T: Send + Sync + 'static>(self, name: String, initial: T) -> RwSignal<T> {
        let mut signal = ArcRwSignal::new(initial);
        self.0.update(|signals| {
            let kept = signals.entry(name).or_insert_with(|| Box::new(signal.clone()));
            if let Some(kept) = kept.downcast_ref::<ArcRwSignal<T>>() {
                signal = kept.clone();
            }
        });
        signal.into()
    }
}
