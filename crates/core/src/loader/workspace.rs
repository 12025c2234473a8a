//! The open runs, and how each queued input changes them.

use super::published::{LoadProgress, PublishedState, RunOrigin};
use super::queue::{InputQueue, LoadSignals, LoadStage, QueuedInput, QueuedRun};
use super::replay::Replayer;
use super::subagent_view::SubagentViews;
use crate::error::error;
use crate::read::RunId;
use crate::read::document::{Document, EventSide, ReadProgress, Status};
use crate::snapshot::{Revision, Snapshot, SubagentId};
use crate::{Error, ErrorKind};
use futures::channel::oneshot::{self, Receiver, Sender};
use rustc_hash::FxHashMap;

/// A run with more nodes is dropped once another shows its first rows, so two huge ones are never in memory together.
const MOST_NODES_KEPT: usize = 50_000;

#[derive(Default)]
pub(super) struct WorkspaceRun {
    pub document: Document,
    pub origin: RunOrigin,
    /// The revision that the views are given while the run loads. Each change costs a frame.
    published_revision: Revision,
    pub is_followed: bool,
    /// Dropping this sender stops whatever reads the run's files again.
    pub stop_on_drop: Option<Sender<()>>,
    /// Why following has nothing to read just now.
    pub waiting_cause: Option<Error>,
    subagents: SubagentViews,
}

impl WorkspaceRun {
    fn new(document: Document) -> Self {
        Self { document, ..Self::default() }
    }
}

pub struct Workspace {
    runs: FxHashMap<RunId, WorkspaceRun>,
    /// The run that all the inputs applied so far have made.
    current: RunId,
    last_id: RunId,
    queue: InputQueue<Self>,
    /// Why the last run to be opened was refused, if it was. Events may then be meant for that run, and not for the
    /// one on show.
    last_open_error: Option<Error>,
    /// The message above the views.
    refusal: Option<Error>,
    pub(super) replay: Option<Replayer>,
}

impl Default for Workspace {
    fn default() -> Self {
        let current = RunId::default();
        Self {
            runs: FxHashMap::from_iter([(current, WorkspaceRun::default())]),
            current,
            last_id: current,
            queue: InputQueue::new(),
            last_open_error: None,
            refusal: None,
            replay: None,
        }
    }
}

impl Workspace {
    /// The run on show, even if only one of its subagents is.
    pub fn shown(&self) -> RunId {
        let showing = self.queue.runs().rfind(|queued| queued.stage == LoadStage::Showing);
        showing.map_or(self.current, |queued| queued.run)
    }

    pub fn holds(&self, run: RunId) -> bool {
        self.runs.contains_key(&run) || self.runs.values().any(|open| open.subagents.has_view(run))
    }

    /// The document of the run on show. In replay, the views show [`Workspace::snapshot`] instead.
    pub fn document(&self) -> &Document {
        &self.runs[&self.shown()].document
    }

    /// What the views show.
    pub fn snapshot(&self) -> &Snapshot {
        match self.runs[&self.shown()].subagents.on_show() {
            Some(subagent) => &subagent.snapshot,
            None => self.replay_snapshot().unwrap_or(self.document().snapshot()),
        }
    }

    /// Asks for one subagent of a run alone, or for the whole run. Returns the id that it is then shown under.
    pub(super) fn choose_subagent(&mut self, run: RunId, subagent: Option<SubagentId>) -> RunId {
        let Some(open) = self.runs.get_mut(&run) else { return run };
        self.last_id = self.last_id.next();
        let view_id = open.subagents.choose(subagent, self.last_id);
        if view_id.is_some() {
            self.replay = None;
        }
        view_id.unwrap_or(run)
    }

    /// Brings the subagent on show up to date with its run. Call this after each change.
    pub fn refresh_subagent(&mut self) {
        let Some(run) = self.runs.get_mut(&self.shown()) else { return };
        if run.document.progress().is_none() {
            run.subagents.refresh(run.document.snapshot());
        }
    }

    fn replay_snapshot(&self) -> Option<&Snapshot> {
        self.replay.as_ref()?.snapshot()
    }

    fn current_snapshot(&self) -> &Snapshot {
        self.runs[&self.current].document.snapshot()
    }

    pub fn published(&self) -> PublishedState {
        let run = &self.runs[&self.shown()];
        let revision = self.snapshot().revision();
        let is_loading = run.document.progress().is_some();
        let is_throttled = is_loading && run.published_revision.generation == revision.generation;
        let latest_progress = self.queue.runs().rev().find_map(|queued| self.runs[&queued.run].document.progress());
        let subagent = run.subagents.on_show();
        PublishedState {
            run: subagent.map_or(self.shown(), |subagent| subagent.view_id),
            whole_run: self.shown(),
            subagent: subagent.map(|subagent| subagent.lineage),
            origin: run.origin.clone(),
            revision: if is_throttled { run.published_revision } else { revision },
            warning_count: self.snapshot().warnings.total,
            status: if latest_progress.is_some() { Status::Loading } else { run.document.status() },
            is_live: run.document.is_live() || self.replay_snapshot().is_some(),
            is_followed: run.is_followed,
            is_replaying: self.replay.is_some(),
            loading: latest_progress.map(|progress| LoadProgress { tenths_read: tenths_read(progress) }),
            waiting_cause: run.waiting_cause.clone(),
            refusal: self.refusal.clone(),
        }
    }

    /// The latest run that is still loading.
    pub(super) fn latest_load(&self) -> Option<RunId> {
        let latest = self.queue.runs().rfind(|queued| queued.is_loading())?;
        Some(latest.run)
    }

    pub(super) fn run_mut(&mut self, run: RunId) -> Option<&mut WorkspaceRun> {
        self.runs.get_mut(&run)
    }

    pub(super) fn set_refusal(&mut self, refusal: Option<Error>) {
        self.refusal = refusal;
    }

    fn add_run(&mut self, document: Document) -> RunId {
        self.last_id = self.last_id.next();
        self.runs.insert(self.last_id, WorkspaceRun::new(document));
        self.last_id
    }

    fn enqueue(&mut self, input: QueuedInput<Self>) {
        if matches!(input, QueuedInput::Run(_) | QueuedInput::Snapshot(_)) {
            self.refusal = None;
            self.replay = None;
        }
        self.queue.push(input);
        self.advance();
    }

    /// Queues a run that is still to be read.
    pub(super) fn enqueue_load(&mut self, cannot_be_overtaken: bool) -> LoadSignals {
        let run = self.add_run(Document::loading());
        let (queued, signals) = QueuedRun::unread(run, cannot_be_overtaken);
        self.enqueue(QueuedInput::Run(queued));
        signals
    }

    /// Queues another run, which has been read.
    pub(super) fn enqueue_run(&mut self, document: Document) {
        let run = self.add_run(document);
        self.enqueue(QueuedInput::Run(QueuedRun::finished(run)));
    }

    /// Queues a newer state of the run on show.
    pub(super) fn enqueue_snapshot(&mut self, document: Document) {
        self.enqueue(QueuedInput::Snapshot(Box::new(document)));
    }

    pub(super) fn enqueue_refused_run(&mut self, cause: Error) {
        self.enqueue(QueuedInput::Refused(cause));
    }

    pub(super) fn enqueue_events(&mut self, side: EventSide, text: Vec<u8>) -> Receiver<Result<(), Error>> {
        let (reply, outcome) = oneshot::channel();
        let apply = move |workspace: &mut Self| {
            let undelivered = reply.send(workspace.apply_events(side, text)).err();
            // If nobody waits for the answer any more, an error is shown to the user.
            if let Some(Err(error)) = undelivered {
                workspace.refusal = Some(error);
            }
        };
        self.enqueue(QueuedInput::Events(Box::new(apply)));
        outcome
    }

    pub(super) fn enqueue_copy(&mut self) -> Receiver<Snapshot> {
        let (reply, copy) = oneshot::channel();
        self.enqueue(QueuedInput::Copy(reply));
        copy
    }

    pub(super) fn enqueue_marker(&mut self) -> Receiver<()> {
        let (marker, reached) = oneshot::channel();
        self.enqueue(QueuedInput::Marker(marker));
        reached
    }

    pub(super) fn drop_inputs_waiting_for(&mut self, run: RunId) {
        self.queue.drop_inputs_waiting_for(run);
    }

    /// Shows the rows of a run that have been read, while the rest is read.
    pub(super) fn show_rows_so_far(&mut self, run: RunId) {
        if let Some(run) = self.run_mut(run) {
            run.published_revision = run.document.snapshot().revision();
        }
        let Some(position) = self.queue.position_of_load(run) else { return };
        if self.current_snapshot().len() > MOST_NODES_KEPT {
            self.runs.insert(self.current, WorkspaceRun::default());
        }
        self.replay = None;
        self.queue.set_stage(position, LoadStage::Showing);
        self.advance();
    }

    pub(super) fn finish_load(&mut self, run: RunId, outcome: Result<(), Error>) {
        let Some(position) = self.queue.position_of_load(run) else { return };
        match outcome {
            Ok(()) => self.queue.set_stage(position, LoadStage::Finished),
            Err(cause) => self.fail_load(run, position, cause),
        }
        self.advance();
    }

    /// A run whose first rows are on show stays, as partial, if it was cancelled or there is no run to go back to.
    fn fail_load(&mut self, run: RunId, position: usize, cause: Error) {
        let is_cancelled = cause.kind() == ErrorKind::Stopped;
        let has_earlier_run = !self.current_snapshot().is_empty();
        self.refusal = if is_cancelled { None } else { Some(cause.clone()) };
        let stays = self.shown() == run && (is_cancelled || !has_earlier_run);
        if stays {
            self.runs.entry(run).or_default().document.cut_short(cause);
            self.queue.set_stage(position, LoadStage::Finished);
        } else {
            self.queue.refuse(position, cause);
        }
    }

    /// Applies every input that nothing holds up, and drops the runs that are no longer needed.
    fn advance(&mut self) {
        while let Some(input) = self.queue.pop_ready() {
            self.apply(input);
        }
        let queued_runs: Vec<RunId> = self.queue.runs().map(|queued| queued.run).collect();
        self.runs.retain(|run, _| *run == self.current || queued_runs.contains(run));
    }

    fn apply(&mut self, input: QueuedInput<Self>) {
        match input {
            QueuedInput::Run(queued) => {
                self.current = queued.run;
                self.last_open_error = None;
                self.replay = None;
            }
            QueuedInput::Snapshot(document) => {
                self.runs.insert(self.current, WorkspaceRun::new(*document));
                self.last_open_error = None;
            }
            // Dropping the sender is the signal.
            QueuedInput::Marker(sender) => drop(sender),
            QueuedInput::Refused(cause) => self.last_open_error = Some(cause),
            QueuedInput::Copy(reply) => {
                let subagent = self.runs[&self.current].subagents.on_show();
                let snapshot = subagent.map_or(self.current_snapshot(), |subagent| &subagent.snapshot);
                let _ = reply.send(snapshot.clone());
            }
            QueuedInput::Events(apply) => apply(self),
        }
    }

    fn apply_events(&mut self, side: EventSide, text: Vec<u8>) -> Result<(), Error> {
        let current = &mut self.runs.entry(self.current).or_default().document;
        if let Some(cause) = &self.last_open_error
            && !current.owns_events(side, &text)
        {
            let document = document_of_refused_run(side, text, cause)?;
            self.current = self.add_run(document);
        } else {
            current.add_events(side, text)?;
        }
        self.last_open_error = None;
        Ok(())
    }
}

/// Begins a document with events whose run could not be opened, for this cause.
fn document_of_refused_run(side: EventSide, text: Vec<u8>, cause: &Error) -> Result<Document, Error> {
    let mut document = Document::default();
    document.add_events(side, text)?;
    // Without its header, the run's start was in the file that was refused.
    if document.snapshot().about.id.is_empty() {
        document.cut_short(cause.clone());
    }
    Ok(document)
}

/// `None` if the size is unknown or 0.
fn tenths_read(progress: ReadProgress) -> Option<u64> {
    let tenths = (progress.read * 10).checked_div(progress.size?)?;
    Some(tenths.min(10))
}

pub(super) fn stopped() -> Error {
    error!(Stopped, "The download that it waited for was stopped.", "它所等待的下载已停止。")
}
