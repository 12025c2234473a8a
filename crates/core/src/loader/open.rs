//! Opens a run from files.

use super::host::LoaderHost;
use super::inputs::Loader;
use super::published::SessionInHistory;
use super::queue::LoadSignals;
use super::target::RunTarget;
use super::workspace::stopped;
use crate::history::{History, OpenedFiles};
use crate::pace::Pace;
use crate::read::RunId;
use crate::read::read_loop::{DocumentHolder, read_opened};
use crate::read::source::File;
use crate::{Error, ErrorKind};
use futures::channel::oneshot::Receiver;
use futures::future::{Either, select};
use std::pin::pin;
use std::sync::Arc;

/// What a run is read from.
pub enum RunSource {
    /// If the files hold several sessions, the key chooses one.
    FromFiles { files: Vec<File>, session_key: Option<u64> },
    /// The session at an index in a history.
    FromHistory { history: Arc<History>, index: usize },
}

pub struct OpenRequest {
    pub files: RunSource,
    /// The file is still being written, so an unfinished last line is no damage, and the file may not be there yet.
    pub may_grow: bool,
    /// The run is read through even if another is given meanwhile.
    pub cannot_be_overtaken: bool,
}

impl OpenRequest {
    pub fn of(file: File) -> Self {
        Self::from(RunSource::FromFiles { files: vec![file], session_key: None })
    }
}

impl From<RunSource> for OpenRequest {
    fn from(files: RunSource) -> Self {
        Self { files, may_grow: false, cannot_be_overtaken: false }
    }
}

/// A run that is queued, and has still to be read.
#[must_use]
pub struct PendingLoad<F> {
    pub run: RunId,
    /// A future that reads the run, and says whether it is open, as opposed to cancelled or overtaken.
    pub reading: F,
}

/// Cancels a load whose future is dropped, so that half a run is never taken for a whole one.
struct CancelOnDrop<H: LoaderHost> {
    loader: Loader<H>,
    run: RunId,
}

impl<H: LoaderHost> Drop for CancelOnDrop<H> {
    fn drop(&mut self) {
        self.loader.cancel(self.run);
    }
}

impl<H: LoaderHost> Loader<H> {
    /// Queues a run at once.
    pub fn open(&self, request: OpenRequest) -> PendingLoad<impl Future<Output = Result<bool, Error>> + use<H>> {
        let signals = self.host().write(|workspace| workspace.enqueue_load(request.cannot_be_overtaken));
        let run = signals.as_ref().map(|signals| signals.run).unwrap_or_default();
        let guard = CancelOnDrop { loader: self.clone(), run };
        let reading = async move {
            let loader = &guard.loader;
            let Some(signals) = signals else { return Ok(false) };
            loader.load(signals, request).await
        };
        PendingLoad { run, reading }
    }

    /// Reads a queued run when its turn comes. False if the run is not open afterwards.
    async fn load(&self, signals: LoadSignals, request: OpenRequest) -> Result<bool, Error> {
        let LoadSignals { run, may_begin, must_stop } = signals;
        let read = async {
            may_begin.await.map_err(|_| stopped())?;
            self.read(run, request).await
        };
        let Some(outcome) = until_stopped(must_stop, read).await else {
            let is_open = self.host().write(|workspace| workspace.holds(run));
            return Ok(is_open.unwrap_or(false));
        };
        let is_open = self.host().write(|workspace| {
            workspace.finish_load(run, outcome.clone());
            workspace.holds(run)
        });
        outcome?;
        Ok(is_open.unwrap_or(false))
    }

    async fn read(&self, run: RunId, request: OpenRequest) -> Result<(), Error> {
        let target = &mut RunTarget::for_loading(self.host().clone(), run);
        let pace = &self.new_pace();
        match request.files {
            RunSource::FromFiles { files, session_key } => {
                self.read_from_files(target, files, session_key, request.may_grow, pace).await
            }
            RunSource::FromHistory { history, index } => self.read_from_history(target, history, index, pace).await,
        }
    }

    async fn read_from_files(
        &self,
        target: &mut RunTarget<H>,
        files: Vec<File>,
        session_key: Option<u64>,
        may_grow: bool,
        pace: &Pace<'_>,
    ) -> Result<(), Error> {
        let growing_file = if may_grow { files.first().cloned() } else { None };
        let outcome = match OpenedFiles::of(files, pace).await {
            Ok(OpenedFiles::History(history)) => {
                let index = history.index_or_first(session_key);
                return self.read_from_history(target, Arc::new(history), index, pace).await;
            }
            Ok(OpenedFiles::Log(file, pieces)) => {
                let outcome = read_opened(target, &file, pieces, may_grow, pace).await;
                outcome.map_err(|error| error.about(&file.path))
            }
            Err(error) => {
                let Some(file) = growing_file else { return Err(error) };
                target.with(|document| Ok(document.add_file(&file, None, may_grow)))?;
                Err(error)
            }
        };
        // A growing file that is not there yet, or is still empty, is waited for.
        let waiting_cause = match outcome {
            Ok(()) => None,
            Err(error) if may_grow && is_temporary(&error) => Some(error),
            Err(error) => return Err(error),
        };
        self.end_loading(target.run, may_grow, waiting_cause);
        Ok(())
    }

    async fn read_from_history(
        &self,
        target: &mut RunTarget<H>,
        history: Arc<History>,
        index: usize,
        pace: &Pace<'_>,
    ) -> Result<(), Error> {
        let session = SessionInHistory { history: history.clone(), index };
        self.update_run(target.run, |run| run.origin.session = Some(session));
        let outcome = history.read_into(target, index, None, pace).await;
        outcome.map_err(|error| error.about(history.sessions[index].path()))?;
        // An archive does not grow.
        let may_grow = false;
        self.end_loading(target.run, may_grow, None);
        Ok(())
    }

    fn end_loading(&self, run: RunId, may_grow: bool, waiting_cause: Option<Error>) {
        self.update_run(run, |run| {
            run.document.end_loading(may_grow);
            run.waiting_cause = waiting_cause;
        });
    }
}

/// Does some work. `None` if the sender of `stop` is dropped first.
pub(super) async fn until_stopped<T>(stop: Receiver<()>, work: impl Future<Output = T>) -> Option<T> {
    match select(stop, pin!(work)).await {
        Either::Left(_) => None,
        Either::Right((outcome, _)) => Some(outcome),
    }
}

/// Whether trying again may mend an error.
pub(super) fn is_temporary(error: &Error) -> bool {
    matches!(error.kind(), ErrorKind::Unavailable | ErrorKind::Empty)
}
