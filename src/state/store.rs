//! The signal that holds the workspace. The loader writes to it, and the index follows it.

use super::memos::incremental_memo;
use super::timing::{BrowserClock, next_paint};
use futures::future::LocalBoxFuture;
use leptos::prelude::*;
use std::sync::Arc;
use sublane_core::derive::{Index, Run};
use sublane_core::loader::{LoaderHost, PublishedState, Workspace};
use sublane_core::pace::Clock;
use sublane_core::read::RunId;
use sublane_core::snapshot::{Revision, Snapshot};

/// The workspace, and what its loader has published of it.
#[derive(Clone, Copy)]
pub struct WorkspaceStore {
    /// Changes at every step of a load, so only the index tracks it.
    workspace: RwSignal<Workspace>,
    /// Work that takes many slices shares the index, which is copied only if the run changes meanwhile.
    pub(super) index: Memo<Arc<Index>>,
    pub(super) published: RwSignal<PublishedState>,
    revision: Memo<Revision>,
}

impl WorkspaceStore {
    pub(super) fn new() -> Self {
        let workspace = RwSignal::new(Workspace::default());
        let published = RwSignal::new(workspace.read_untracked().published());
        let index = incremental_memo(move |index: &mut Arc<Index>| {
            let workspace = workspace.read();
            if index.checkpoint().revision != workspace.snapshot().revision() {
                Arc::make_mut(index).update(workspace.snapshot());
            }
        });
        let revision = Memo::new(move |_| published.read().revision);
        Self { workspace, index, published, revision }
    }

    /// Whether a run is still open, on show or not.
    pub(super) fn holds(self, run: RunId) -> bool {
        self.workspace.try_with_untracked(|workspace| workspace.holds(run)) == Some(true)
    }

    /// Reads the run on show, and tracks only its published revision.
    pub(super) fn with_run<T>(self, read: impl FnOnce(Run) -> T) -> T {
        self.revision.read();
        let index = self.index.read_untracked();
        let workspace = self.workspace.read_untracked();
        read(Run { snapshot: workspace.snapshot(), index: &index })
    }

    /// Reads the whole run, even while one of its subagents is shown alone.
    pub(super) fn with_whole_run<T>(self, read: impl FnOnce(&Snapshot) -> T) -> T {
        self.with_run(|_| read(self.workspace.read_untracked().document().snapshot()))
    }

    /// Whether the run on show was read from events. Tracks what [`Self::with_run`] does.
    pub(super) fn is_event_log(self) -> bool {
        self.with_run(|_| self.workspace.read_untracked().document().reader().is_event_log())
    }
}

impl Clock for WorkspaceStore {
    fn milliseconds(&self) -> f64 {
        BrowserClock.milliseconds()
    }

    fn pause(&self) -> LocalBoxFuture<'_, ()> {
        // Reading the index updates it slice by slice. Otherwise it would have all of a large file to do at once.
        self.index.try_read_untracked();
        BrowserClock.pause()
    }

    fn sleep(&self, milliseconds: u32) -> LocalBoxFuture<'_, ()> {
        BrowserClock.sleep(milliseconds)
    }
}

impl LoaderHost for WorkspaceStore {
    fn write<T>(&self, change: impl FnOnce(&mut Workspace) -> T) -> Option<T> {
        let (result, latest) = self.workspace.try_update(|workspace| {
            let result = change(workspace);
            workspace.refresh_subagent();
            (result, workspace.published())
        })?;
        if *self.published.try_read_untracked()? != latest {
            self.published.set(latest);
        }
        Some(result)
    }

    async fn wait_until_drawn(&self) {
        next_paint().await;
    }
}
