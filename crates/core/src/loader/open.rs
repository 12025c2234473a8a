//! The inputs that a loader takes.

use super::replay::{Cue, Playhead, Replay};
use super::workspace::{Workspace, stopped};
use crate::error::error;
use crate::history::{Contents, History};
use crate::pace::{Clock, Pace};
use crate::read::RunId;
use crate::read::document::{Document, Side, check_events};
use crate::read::pour::{Desk, read_opened};
use crate::read::source::File;
use crate::snapshot::Snapshot;
use crate::{Error, ErrorKind};
use futures::channel::oneshot::Receiver;
use futures::future::{Either, select};
use std::pin::pin;
use std::sync::Arc;

/// Enough nodes to fill a screen.
const FIRST_SCREEN: usize = 100;
/// How often the views hear of a load's new rows, in milliseconds.
const TELLING_INTERVAL: f64 = 250.0;

/// What keeps the workspace, and gives the loader its time.
pub trait Host: Clock + Clone + 'static {
    /// `None` once the workspace is gone.
    fn write<T>(&self, change: impl FnOnce(&mut Workspace) -> T) -> Option<T>;

    /// Waits until what has been published is on the screen.
    async fn drawn(&self);
}

#[derive(Clone, Copy)]
pub struct Loader<H>(pub H);

pub enum Files {
    /// If they hold several sessions, the key chooses one.
    Given(Vec<File>, Option<u64>),
    Listed(Arc<History>, usize),
}

pub struct Opening {
    pub files: Files,
    /// The file is still being written, so its end is no tear, and it may not be there yet.
    pub may_grow: bool,
    /// It is read through even if another run is given meanwhile.
    pub insists: bool,
}

impl Opening {
    pub fn of(file: File) -> Self {
        Self::from(Files::Given(vec![file], None))
    }
}

impl From<Files> for Opening {
    fn from(files: Files) -> Self {
        Self { files, may_grow: false, insists: false }
    }
}

/// A run's document, where the workspace keeps it.
pub(super) struct Held<H> {
    pub host: H,
    pub run: RunId,
    /// When the views last heard of its rows. `None` until they have.
    pub told_at: Option<f64>,
}

impl<H: Host> Desk for Held<H> {
    fn with<T>(&mut self, work: impl FnOnce(&mut Document) -> Result<T, Error>) -> Result<T, Error> {
        self.host.write(|workspace| work(&mut workspace.run_mut(self.run)?.document)).unwrap_or_else(|| Err(stopped()))
    }

    async fn wants_more(&mut self) -> bool {
        let is_first = self.told_at.is_none();
        let is_due = match self.told_at {
            Some(told_at) => self.host.milliseconds() - told_at >= TELLING_INTERVAL,
            None => self.with(|document| Ok(document.snapshot().len() >= FIRST_SCREEN)) == Ok(true),
        };
        if is_due {
            self.host.write(|workspace| {
                if let Ok(run) = workspace.run_mut(self.run) {
                    run.told = run.document.snapshot().revision();
                }
                workspace.show(self.run);
            });
            if is_first {
                self.host.drawn().await;
            }
            self.told_at = Some(self.host.milliseconds());
        }
        true
    }
}

/// Cancels a load whose future is dropped, so that half a run is never taken for a whole one.
struct Abandoned<H: Host>(Loader<H>, RunId);

impl<H: Host> Drop for Abandoned<H> {
    fn drop(&mut self) {
        self.0.cancel(self.1);
    }
}

/// Does some work, unless the sender of `stop` is dropped first.
pub(super) async fn unless<T>(stop: Receiver<()>, work: impl Future<Output = T>) -> Option<T> {
    match select(stop, pin!(work)).await {
        Either::Left(_) => None,
        Either::Right((done, _)) => Some(done),
    }
}

impl<H: Host> Loader<H> {
    /// Queues a run at once. The future reads it, and says whether it is open, as opposed to cancelled or overtaken.
    pub fn open(&self, opening: Opening) -> (RunId, impl Future<Output = Result<bool, Error>> + use<H>) {
        let queued = self.0.write(|workspace| workspace.expect_run(opening.insists));
        let run = queued.as_ref().map(|(run, ..)| *run).unwrap_or_default();
        let guard = Abandoned(self.clone(), run);
        (run, async move {
            let (loader, Some((_, may_begin, must_stop))) = (&guard.0, queued) else { return Ok(false) };
            let read = async {
                may_begin.await.map_err(|_| stopped())?;
                loader.read(run, opening).await
            };
            let Some(outcome) = unless(must_stop, read).await else {
                return Ok(loader.0.write(|workspace| workspace.holds(run)) == Some(true));
            };
            let is_open = loader.0.write(|workspace| {
                workspace.conclude(run, outcome.clone());
                workspace.holds(run)
            });
            outcome.map(|()| is_open == Some(true))
        })
    }

    async fn read(&self, run: RunId, Opening { files, may_grow, .. }: Opening) -> Result<(), Error> {
        let mut desk = Held { host: self.0.clone(), run, told_at: None };
        let pace = Pace::by(&self.0);
        let (history, session) = match files {
            Files::Listed(history, session) => (history, session),
            Files::Given(files, key) => {
                let awaited = files.first().cloned().filter(|_| may_grow);
                match (Contents::of(files, &pace).await, awaited) {
                    (Ok(Contents::History(history)), _) => {
                        let session = history.find(key);
                        (Arc::new(history), session)
                    }
                    (Ok(Contents::Log(file, pieces)), _) => {
                        let outcome = read_opened(&mut desk, &file, pieces, may_grow, &pace).await;
                        return self.end_loading(run, outcome.map_err(|error| error.about(&file.path)), may_grow);
                    }
                    (Err(error), Some(file)) => {
                        desk.with(|document| Ok(document.add_file(&file, None, true)))?;
                        return self.end_loading(run, Err(error), true);
                    }
                    (Err(error), None) => return Err(error),
                }
            }
        };
        let origin = Some((history.clone(), session));
        self.0.write(|workspace| workspace.run_mut(run).map(|run| run.origin.history = origin));
        // An archive does not grow.
        let outcome = history.read_into(&mut desk, session, None, &pace).await;
        self.end_loading(run, outcome.map_err(|error| error.about(history.sessions[session].path())), false)
    }

    /// A growing file that is not there yet, or is still empty, is waited for.
    fn end_loading(&self, run: RunId, outcome: Result<(), Error>, may_grow: bool) -> Result<(), Error> {
        let waiting = match outcome {
            Err(error) if may_grow && is_passing(&error) => Some(error),
            outcome => outcome.map(|()| None)?,
        };
        self.0.write(|workspace| {
            if let Ok(run) = workspace.run_mut(run) {
                run.document.end_loading(may_grow);
                run.waiting = waiting;
            }
        });
        Ok(())
    }

    /// Stops a load. What it has shown so far stays, as partial.
    pub fn cancel(&self, run: RunId) {
        let cause = error!(Stopped, "Loading was cancelled here.", "加载在此处被取消。");
        self.0.write(|workspace| workspace.conclude(run, Err(cause)));
    }

    pub fn cancel_latest(&self) {
        if let Some(run) = self.0.write(|workspace| workspace.loading()).flatten() {
            self.cancel(run);
        }
    }

    /// Stops a load, and drops the inputs that wait for it.
    pub fn withdraw(&self, run: RunId) {
        self.0.write(|workspace| workspace.drop_followers_of(run));
        self.cancel(run);
    }

    /// Shows a host's snapshot. Unless it is another run, the user's place is kept.
    pub fn set_snapshot(&self, json: &str, is_another_run: bool) -> Result<(), Error> {
        let document = Document::of_host(json).inspect_err(|cause| {
            if is_another_run {
                self.refuse_run(cause.clone());
            }
        })?;
        self.0.write(|workspace| workspace.add_snapshot(document, is_another_run));
        Ok(())
    }

    /// Shows a newer state of the run on show, which has been read.
    pub fn show_snapshot(&self, snapshot: Snapshot) {
        self.0.write(|workspace| workspace.add_snapshot(Document::of_snapshot(snapshot), false));
    }

    /// Notes that a run was given and could not be opened, so that its events are not taken for the last one's.
    pub fn refuse_run(&self, cause: Error) {
        self.0.write(|workspace| workspace.add_refused(cause));
    }

    /// Text that holds no event is refused at once. Otherwise the answer comes when the events have had their turn, and
    /// none comes if their run is replaced first.
    pub fn add_events(&self, side: Side, text: Vec<u8>) -> Result<Receiver<Result<(), Error>>, Error> {
        let added = self.0.write(|workspace| {
            if workspace.loading().is_some() {
                check_events(&text, side, true)?;
            }
            Ok(workspace.add_events(side, text))
        });
        added.unwrap_or_else(|| Ok(futures::channel::oneshot::channel().1))
    }

    /// The whole run, once the inputs given so far are applied. Later ones do not change the copy.
    pub fn copy(&self) -> impl Future<Output = Result<Snapshot, Error>> + use<H> {
        let copy = self.0.write(Workspace::add_copy);
        async { copy.ok_or_else(stopped)?.await.map_err(|_| stopped()) }
    }

    /// Waits until the inputs given so far have been applied, refused or overtaken.
    pub fn settled(&self) -> impl Future<Output = ()> + use<H> {
        let reached = self.0.write(Workspace::add_marker);
        async {
            if let Some(reached) = reached {
                let _ = reached.await;
            }
        }
    }

    /// Shows a message above the views, or takes it away.
    pub fn set_refusal(&self, refusal: Option<Error>) {
        self.0.write(|workspace| workspace.set_refusal(refusal));
    }

    /// Begins to replay the run on show, and returns how many records it has. `None` if it cannot be replayed.
    pub fn begin_replay(&self) -> Option<usize> {
        self.0.write(|workspace| {
            workspace.replay =
                workspace.loading().is_none().then(|| Replay::of(workspace.document().reader())).flatten();
            workspace.replay.as_ref().map(Replay::length)
        })?
    }

    /// `None` if the replay has ended.
    pub fn advance_replay(&self, cue: Cue) -> Option<Playhead> {
        self.0.write(|workspace| Some(workspace.replay.as_mut()?.advance(cue, &Pace::by(&self.0))))?
    }

    pub fn end_replay(&self) {
        self.0.write(|workspace| workspace.replay = None);
    }
}

/// Whether trying again may mend it.
pub(super) fn is_passing(error: &Error) -> bool {
    matches!(error.kind(), ErrorKind::Unavailable | ErrorKind::Empty)
}
