//! The loader, with the inputs that need no file to be read: snapshots, events, copies, cancelling and replay.

use super::host::LoaderHost;
use super::replay::{Playhead, ReplayCommand, Replayer};
use super::workspace::{Workspace, WorkspaceRun, stopped};
use crate::Error;
use crate::error::error;
use crate::pace::Pace;
use crate::read::RunId;
use crate::read::document::{Document, EventSide, check_events};
use crate::snapshot::{Snapshot, SubagentId};
use futures::channel::oneshot::{self, Receiver};

#[derive(Clone, Copy)]
pub struct Loader<H>(pub H);

impl<H: LoaderHost> Loader<H> {
    pub(super) fn host(&self) -> &H {
        &self.0
    }

    pub(super) fn new_pace(&self) -> Pace<'_> {
        Pace::with_clock(self.host())
    }

    /// Does nothing if the run is no longer open.
    pub(super) fn update_run(&self, run: RunId, change: impl FnOnce(&mut WorkspaceRun)) {
        self.host().write(|workspace| {
            if let Some(run) = workspace.run_mut(run) {
                change(run);
            }
        });
    }

    /// Stops a load. The rows that are already on show stay, as partial.
    pub fn cancel(&self, run: RunId) {
        let cause = error!(Stopped, "Loading was cancelled here.", "加载在此处被取消。");
        self.host().write(|workspace| workspace.finish_load(run, Err(cause)));
    }

    pub fn cancel_latest(&self) {
        let latest = self.host().write(|workspace| workspace.latest_load()).flatten();
        if let Some(run) = latest {
            self.cancel(run);
        }
    }

    /// Stops a load, and drops the inputs that wait for it.
    pub fn withdraw(&self, run: RunId) {
        self.host().write(|workspace| workspace.drop_inputs_waiting_for(run));
        self.cancel(run);
    }

    /// Shows a host's snapshot. Unless it is another run, the user's selection and scroll position are kept.
    pub fn set_snapshot(&self, json: &str, is_another_run: bool) -> Result<(), Error> {
        let document = match Document::of_host(json) {
            Ok(document) => document,
            Err(cause) => {
                if is_another_run {
                    self.refuse_run(cause.clone());
                }
                return Err(cause);
            }
        };
        if is_another_run {
            self.host().write(|workspace| workspace.enqueue_run(document));
        } else {
            self.host().write(|workspace| workspace.enqueue_snapshot(document));
        }
        Ok(())
    }

    /// Shows a newer state of the run on show, which has been read.
    pub fn show_snapshot(&self, snapshot: Snapshot) {
        self.host().write(|workspace| workspace.enqueue_snapshot(Document::of_snapshot(snapshot)));
    }

    /// Notes that a run was given and could not be opened, so that its events are not taken for the last one's.
    pub fn refuse_run(&self, cause: Error) {
        self.host().write(|workspace| workspace.enqueue_refused_run(cause));
    }

    /// Text that holds no event is refused at once. Otherwise the answer comes when the events have had their turn, and
    /// none comes if their run is replaced first.
    pub fn add_events(&self, side: EventSide, text: Vec<u8>) -> Result<Receiver<Result<(), Error>>, Error> {
        let answer = self.host().write(|workspace| {
            if workspace.latest_load().is_some() {
                check_events(&text, side, true)?;
            }
            Ok(workspace.enqueue_events(side, text))
        });
        answer.unwrap_or_else(|| {
            let (_, no_answer) = oneshot::channel();
            Ok(no_answer)
        })
    }

    /// The run or the subagent on show, once the inputs given so far are applied. Later ones do not change the copy.
    pub fn copy_snapshot(&self) -> impl Future<Output = Result<Snapshot, Error>> + use<H> {
        let copy = self.host().write(Workspace::enqueue_copy);
        async {
            let copy = copy.ok_or_else(stopped)?;
            copy.await.map_err(|_| stopped())
        }
    }

    /// Waits until the inputs given so far have been applied, refused or overtaken.
    pub fn settled(&self) -> impl Future<Output = ()> + use<H> {
        let reached = self.host().write(Workspace::enqueue_marker);
        async {
            if let Some(reached) = reached {
                let _ = reached.await;
            }
        }
    }

    /// Shows one subagent of a run alone or, with `None`, the whole run again. Returns the id that it is shown under.
    pub fn choose_subagent(&self, run: RunId, subagent: Option<SubagentId>) -> RunId {
        self.host().write(|workspace| workspace.choose_subagent(run, subagent)).unwrap_or(run)
    }

    /// Shows a message above the views, or takes it away.
    pub fn set_refusal(&self, refusal: Option<Error>) {
        self.host().write(|workspace| workspace.set_refusal(refusal));
    }

    /// Begins to replay the run on show, and returns how many records it has. `None` if it cannot be replayed.
    pub fn begin_replay(&self) -> Option<usize> {
        let record_count = self.host().write(|workspace| {
            let can_replay = workspace.latest_load().is_none() && workspace.published().subagent.is_none();
            workspace.replay = if can_replay { Replayer::of(workspace.document().reader()) } else { None };
            workspace.replay.as_ref().map(Replayer::record_count)
        });
        record_count.flatten()
    }

    /// `None` if the replay has ended.
    pub fn advance_replay(&self, command: ReplayCommand) -> Option<Playhead> {
        let playhead = self.host().write(|workspace| {
            let replay = workspace.replay.as_mut()?;
            Some(replay.advance(command, &self.new_pace()))
        });
        playhead.flatten()
    }

    pub fn end_replay(&self) {
        self.host().write(|workspace| workspace.replay = None);
    }
}
