//! The open runs, and the queue of inputs that are still to be applied to them.
//!
//! A run that is loading holds up the inputs after it, except for another run: that overtakes it once it has shown
//! that it can be read. Until then the earlier one goes on, so a wrong file costs nothing.

use super::replay::Replay;
use crate::error::error;
use crate::history::History;
use crate::read::RunId;
use crate::read::document::{Document, Progress, Side, Status};
use crate::snapshot::{Revision, Snapshot};
use crate::{Error, ErrorKind};
use futures::channel::oneshot::{self, Receiver, Sender};
use rustc_hash::FxHashMap;
use std::collections::VecDeque;
use std::sync::Arc;

/// A larger run is let go once another shows its first rows, so that two huge ones are never in memory together.
const LARGEST_KEPT: usize = 50_000;

/// Where a run came from.
#[derive(Clone, Default)]
pub struct Origin {
    /// The sessions that it was opened with, and its place among them.
    pub history: Option<(Arc<History>, usize)>,
}

impl PartialEq for Origin {
    fn eq(&self, other: &Self) -> bool {
        let identity = |origin: &Self| origin.history.as_ref().map(|(history, place)| (Arc::as_ptr(history), *place));
        identity(self) == identity(other)
    }
}

#[derive(Default)]
pub(super) struct Run {
    pub document: Document,
    pub origin: Origin,
    /// What the views are told of it while it loads. Each change costs a frame.
    pub told: Revision,
    pub is_followed: bool,
    /// Dropping it stops whatever reads its files again.
    pub reading: Option<Sender<()>>,
    /// Why following has nothing to read just now.
    pub waiting: Option<Error>,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Unseen,
    Showing,
    Read,
}

struct Arrival {
    run: RunId,
    stage: Stage,
    /// No later run may overtake it.
    insists: bool,
    /// Sent when it may begin to read.
    turn: Option<Sender<()>>,
    /// Dropping it stops the reading.
    _reading: Option<Sender<()>>,
}

enum Entry {
    Run(Arrival),
    /// A newer state of the run on show.
    Snapshot(Box<Document>),
    /// A run that could not be opened.
    Refused(Error),
    Events(Side, Vec<u8>, Sender<Result<(), Error>>),
    Copy(Sender<Snapshot>),
    /// It does nothing. Its sender is dropped once the inputs before it have had their turn.
    Marker(Sender<()>),
}

impl Entry {
    fn arrival(&self) -> Option<&Arrival> {
        if let Self::Run(arrival) = self { Some(arrival) } else { None }
    }

    fn replaces_run(&self) -> bool {
        matches!(self, Self::Snapshot(_) | Self::Run(Arrival { stage: Stage::Showing | Stage::Read, .. }))
    }
}

/// All that the views need to hear of. They are told when it changes, and not at every write.
#[derive(Clone, Default, PartialEq)]
pub struct Published {
    pub run: RunId,
    pub origin: Origin,
    pub revision: Revision,
    pub warnings: usize,
    pub status: Status,
    pub is_live: bool,
    pub is_followed: bool,
    pub is_replaying: bool,
    /// In tenths, if the size is known. It is of the latest run to be opened, which may not be on show yet.
    pub loading: Option<Option<u64>>,
    pub waiting: Option<Error>,
    pub refusal: Option<Error>,
}

pub struct Workspace {
    runs: FxHashMap<RunId, Run>,
    /// The run that all the inputs applied so far have made.
    current: RunId,
    last_id: RunId,
    queue: VecDeque<Entry>,
    /// The last run to be opened was refused, so events may be meant for that one and not for the one on show.
    adrift: Option<Error>,
    refusal: Option<Error>,
    pub(super) replay: Option<Replay>,
}

impl Default for Workspace {
    fn default() -> Self {
        let current = RunId::default();
        let runs = FxHashMap::from_iter([(current, Run::default())]);
        Self { runs, current, last_id: current, queue: VecDeque::new(), adrift: None, refusal: None, replay: None }
    }
}

impl Workspace {
    fn arrivals(&self) -> impl DoubleEndedIterator<Item = &Arrival> {
        self.queue.iter().filter_map(Entry::arrival)
    }

    pub fn shown(&self) -> RunId {
        self.arrivals().rfind(|arrival| arrival.stage == Stage::Showing).map_or(self.current, |arrival| arrival.run)
    }

    pub fn holds(&self, run: RunId) -> bool {
        self.runs.contains_key(&run)
    }

    /// The document of the run on show. In replay, the views show [`Workspace::snapshot`] in its place.
    pub fn document(&self) -> &Document {
        &self.runs[&self.shown()].document
    }

    /// What the views show.
    pub fn snapshot(&self) -> &Snapshot {
        self.replay.as_ref().and_then(Replay::snapshot).unwrap_or(self.document().snapshot())
    }

    pub fn published(&self) -> Published {
        let run = &self.runs[&self.shown()];
        let revision = self.snapshot().revision();
        let is_paced = run.document.progress().is_some() && run.told.generation == revision.generation;
        let loading = self.arrivals().rev().find_map(|arrival| self.runs[&arrival.run].document.progress());
        Published {
            run: self.shown(),
            origin: run.origin.clone(),
            revision: if is_paced { run.told } else { revision },
            warnings: self.snapshot().warnings.total,
            status: if loading.is_some() { Status::Loading } else { run.document.status() },
            is_live: run.document.is_live() || self.replay.as_ref().is_some_and(|replay| replay.snapshot().is_some()),
            is_followed: run.is_followed,
            is_replaying: self.replay.is_some(),
            loading: loading.map(|Progress { read, size }| Some((read * 10).checked_div(size?)?.min(10))),
            waiting: run.waiting.clone(),
            refusal: self.refusal.clone(),
        }
    }

    pub(super) fn run_mut(&mut self, run: RunId) -> Result<&mut Run, Error> {
        self.runs.get_mut(&run).ok_or_else(stopped)
    }

    pub(super) fn set_refusal(&mut self, refusal: Option<Error>) {
        self.refusal = refusal;
    }

    fn add_run(&mut self, document: Document) -> RunId {
        self.last_id = self.last_id.next();
        self.runs.insert(self.last_id, Run { document, ..Run::default() });
        self.last_id
    }

    fn add(&mut self, entry: Entry) {
        if matches!(entry, Entry::Run(_) | Entry::Snapshot(_)) {
            (self.refusal, self.replay) = (None, None);
        }
        self.queue.push_back(entry);
        self.advance();
    }

    /// Queues a run that is still to be read. Returns it, when it may begin, and when it must stop.
    pub(super) fn expect_run(&mut self, insists: bool) -> (RunId, Receiver<()>, Receiver<()>) {
        let run = self.add_run(Document::loading());
        let (turn, may_begin) = oneshot::channel();
        let (reading, must_stop) = oneshot::channel();
        self.add(Entry::Run(Arrival { run, stage: Stage::Unseen, insists, turn: Some(turn), _reading: Some(reading) }));
        (run, may_begin, must_stop)
    }

    pub(super) fn add_snapshot(&mut self, document: Document, is_another_run: bool) {
        if is_another_run {
            let run = self.add_run(document);
            self.add(Entry::Run(Arrival { run, stage: Stage::Read, insists: false, turn: None, _reading: None }));
        } else {
            self.add(Entry::Snapshot(Box::new(document)));
        }
    }

    pub(super) fn add_refused(&mut self, cause: Error) {
        self.add(Entry::Refused(cause));
    }

    pub(super) fn add_events(&mut self, side: Side, text: Vec<u8>) -> Receiver<Result<(), Error>> {
        let (reply, outcome) = oneshot::channel();
        self.add(Entry::Events(side, text, reply));
        outcome
    }

    pub(super) fn add_copy(&mut self) -> Receiver<Snapshot> {
        let (reply, copy) = oneshot::channel();
        self.add(Entry::Copy(reply));
        copy
    }

    pub(super) fn add_marker(&mut self) -> Receiver<()> {
        let (marker, reached) = oneshot::channel();
        self.add(Entry::Marker(marker));
        reached
    }

    fn place_of(&self, run: RunId) -> Option<usize> {
        self.queue
            .iter()
            .position(|entry| entry.arrival().is_some_and(|arrival| arrival.run == run && arrival.stage != Stage::Read))
    }

    fn set_stage(&mut self, place: usize, stage: Stage) {
        if let Entry::Run(arrival) = &mut self.queue[place] {
            arrival.stage = stage;
            if stage == Stage::Read {
                arrival._reading = None;
            }
        }
        self.advance();
    }

    /// Shows a run's first rows while the rest is read.
    pub(super) fn show(&mut self, run: RunId) {
        let Some(place) = self.place_of(run) else { return };
        if self.runs[&self.current].document.snapshot().len() > LARGEST_KEPT {
            self.runs.insert(self.current, Run::default());
        }
        self.replay = None;
        self.set_stage(place, Stage::Showing);
    }

    /// Ends a load. One that fails after its first rows gives way to the run before it, or else stays, as partial.
    pub(super) fn conclude(&mut self, run: RunId, outcome: Result<(), Error>) {
        let Some(place) = self.place_of(run) else { return };
        if let Err(cause) = outcome {
            let is_cancelled = cause.kind() == ErrorKind::Stopped;
            let has_fallback = !self.runs[&self.current].document.snapshot().is_empty();
            self.refusal = (!is_cancelled).then(|| cause.clone());
            if self.shown() != run || (has_fallback && !is_cancelled) {
                self.queue[place] = Entry::Refused(cause);
                return self.advance();
            }
            self.runs.entry(run).or_default().document.cut_short(cause);
        }
        self.set_stage(place, Stage::Read);
    }

    /// The latest run that is still loading.
    pub(super) fn loading(&self) -> Option<RunId> {
        self.arrivals().rfind(|arrival| arrival.stage != Stage::Read).map(|arrival| arrival.run)
    }

    /// Drops the inputs that wait for a run that is still loading.
    pub(super) fn drop_followers_of(&mut self, run: RunId) {
        let Some(place) = self.place_of(run) else { return };
        while matches!(self.queue.get(place + 1), Some(Entry::Events(..) | Entry::Copy(_))) {
            self.queue.remove(place + 1);
        }
    }

    /// Applies every input that nothing holds up, and lets go of the runs that are no longer wanted.
    fn advance(&mut self) {
        loop {
            let loading = self.queue.front().and_then(Entry::arrival).filter(|arrival| arrival.stage != Stage::Read);
            if loading.is_some() {
                let reach = self.queue.iter().position(|entry| entry.arrival().is_some_and(|arrival| arrival.insists));
                let within_reach = 0..reach.map_or(self.queue.len(), |place| place + 1);
                for entry in self.queue.range_mut(within_reach.clone()) {
                    if let Entry::Run(Arrival { turn, .. }) = entry
                        && let Some(turn) = turn.take()
                    {
                        let _ = turn.send(());
                    }
                }
                match self.queue.range(within_reach).rposition(Entry::replaces_run) {
                    Some(overtaking @ 1..) => drop(self.queue.drain(..overtaking)),
                    _ => break,
                }
            } else if let Some(entry) = self.queue.pop_front() {
                self.apply(entry);
            } else {
                break;
            }
        }
        let wanted: Vec<RunId> = self.arrivals().map(|arrival| arrival.run).chain([self.current]).collect();
        self.runs.retain(|run, _| wanted.contains(run));
    }

    fn apply(&mut self, entry: Entry) {
        match entry {
            Entry::Run(arrival) => (self.current, self.adrift, self.replay) = (arrival.run, None, None),
            Entry::Snapshot(document) => {
                self.runs.insert(self.current, Run { document: *document, ..Run::default() });
                self.adrift = None;
            }
            Entry::Marker(marker) => drop(marker),
            Entry::Refused(cause) => self.adrift = Some(cause),
            Entry::Copy(reply) => drop(reply.send(self.runs[&self.current].document.snapshot().clone())),
            Entry::Events(side, text, reply) => {
                // If nobody waits for the answer any more, the user is told.
                if let Err(Err(error)) = reply.send(self.apply_events(side, text)) {
                    self.refusal = Some(error);
                }
            }
        }
    }

    fn apply_events(&mut self, side: Side, text: Vec<u8>) -> Result<(), Error> {
        let current = &mut self.runs.entry(self.current).or_default().document;
        match self.adrift.clone().filter(|_| !current.owns(side, &text)) {
            None => current.add_events(side, text)?,
            Some(cause) => {
                let mut document = Document::default();
                document.add_events(side, text)?;
                // Without its header, the run's start was in the file that was refused.
                if document.snapshot().about.id.is_empty() {
                    document.cut_short(cause);
                }
                self.current = self.add_run(document);
            }
        }
        self.adrift = None;
        Ok(())
    }
}

pub(super) fn stopped() -> Error {
    error!(Stopped, "The download that it waited for was stopped.", "它所等待的下载已停止。")
}
