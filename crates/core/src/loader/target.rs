//! Reads into a document that the workspace keeps, and shows its rows as they come.

use super::host::LoaderHost;
use super::workspace::stopped;
use crate::Error;
use crate::read::RunId;
use crate::read::document::Document;
use crate::read::read_loop::DocumentHolder;

/// Enough nodes to fill a screen.
const FIRST_SCREEN_NODES: usize = 100;
/// How often a load's new rows are published.
const PUBLISH_MILLISECONDS: f64 = 250.0;

/// When the rows that have been read are next published.
#[derive(Clone, Copy, PartialEq)]
enum PublishSchedule {
    /// Once there are enough to fill a screen.
    AtFirstScreen,
    /// At an interval after this time.
    After(f64),
    /// The run is not loading, so its changes are published without being asked for.
    Never,
}

/// A run's document, where the workspace keeps it.
pub(super) struct RunTarget<H> {
    host: H,
    pub run: RunId,
    schedule: PublishSchedule,
}

impl<H: LoaderHost> RunTarget<H> {
    pub fn for_loading(host: H, run: RunId) -> Self {
        Self { host, run, schedule: PublishSchedule::AtFirstScreen }
    }

    pub fn for_following(host: H, run: RunId) -> Self {
        Self { host, run, schedule: PublishSchedule::Never }
    }

    fn is_due(&mut self) -> bool {
        match self.schedule {
            PublishSchedule::AtFirstScreen => {
                let nodes = self.with(|document| Ok(document.snapshot().len()));
                nodes.is_ok_and(|nodes| nodes >= FIRST_SCREEN_NODES)
            }
            PublishSchedule::After(time) => self.host.milliseconds() - time >= PUBLISH_MILLISECONDS,
            PublishSchedule::Never => false,
        }
    }

    async fn publish(&mut self) {
        self.host.write(|workspace| workspace.show_rows_so_far(self.run));
        if self.schedule == PublishSchedule::AtFirstScreen {
            self.host.wait_until_drawn().await;
        }
        self.schedule = PublishSchedule::After(self.host.milliseconds());
    }
}

impl<H: LoaderHost> DocumentHolder for RunTarget<H> {
    fn with<T>(&mut self, work: impl FnOnce(&mut Document) -> Result<T, Error>) -> Result<T, Error> {
        let outcome = self.host.write(|workspace| {
            let run = workspace.run_mut(self.run).ok_or_else(stopped)?;
            work(&mut run.document)
        });
        outcome.unwrap_or_else(|| Err(stopped()))
    }

    async fn wants_more(&mut self) -> bool {
        if self.is_due() {
            self.publish().await;
        }
        true
    }
}
