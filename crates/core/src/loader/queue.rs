//! The inputs that are still to be applied to the open runs.
//!
//! A run that is loading holds up the inputs after it, except for another run: that overtakes it once it has shown
//! that it can be read. Until then the earlier one goes on, so a wrong file costs nothing.

use crate::Error;
use crate::read::RunId;
use crate::read::document::Document;
use crate::snapshot::Snapshot;
use futures::channel::oneshot::{self, Receiver, Sender};
use std::collections::VecDeque;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum LoadStage {
    /// None of the run's rows is on show yet.
    Hidden,
    /// The first rows are on show, while the rest is read.
    Showing,
    Finished,
}

pub(super) struct QueuedRun {
    pub run: RunId,
    pub stage: LoadStage,
    cannot_be_overtaken: bool,
    /// Sent when reading may begin.
    begin_signal: Option<Sender<()>>,
    /// Dropping this sender stops the reading.
    _stop_on_drop: Option<Sender<()>>,
}

/// What the reader of a queued run waits on.
pub(super) struct LoadSignals {
    pub run: RunId,
    pub may_begin: Receiver<()>,
    pub must_stop: Receiver<()>,
}

impl QueuedRun {
    /// A run that needs no reading.
    pub fn finished(run: RunId) -> Self {
        Self { run, stage: LoadStage::Finished, cannot_be_overtaken: false, begin_signal: None, _stop_on_drop: None }
    }

    pub fn unread(run: RunId, cannot_be_overtaken: bool) -> (Self, LoadSignals) {
        let (begin_signal, may_begin) = oneshot::channel();
        let (stop_on_drop, must_stop) = oneshot::channel();
        let queued = Self {
            run,
            stage: LoadStage::Hidden,
            cannot_be_overtaken,
            begin_signal: Some(begin_signal),
            _stop_on_drop: Some(stop_on_drop),
        };
        (queued, LoadSignals { run, may_begin, must_stop })
    }

    pub fn is_loading(&self) -> bool {
        self.stage != LoadStage::Finished
    }
}

/// `Target` is what the inputs are applied to.
pub(super) enum QueuedInput<Target> {
    Run(QueuedRun),
    /// A newer state of the run on show.
    Snapshot(Box<Document>),
    /// A run that could not be opened.
    Refused(Error),
    /// Adds events to the run. It is a closure so that a program which adds none links no reader.
    Events(Box<dyn FnOnce(&mut Target) + Send + Sync>),
    /// A request for a copy of the run's snapshot.
    Copy(Sender<Snapshot>),
    /// Changes nothing. The sender is dropped once the inputs before the marker have had their turn.
    Marker(Sender<()>),
}

impl<Target> QueuedInput<Target> {
    fn as_run(&self) -> Option<&QueuedRun> {
        if let Self::Run(queued) = self { Some(queued) } else { None }
    }

    fn replaces_run(&self) -> bool {
        match self {
            Self::Snapshot(_) => true,
            Self::Run(queued) => queued.stage != LoadStage::Hidden,
            _ => false,
        }
    }
}

pub(super) struct InputQueue<Target> {
    inputs: VecDeque<QueuedInput<Target>>,
}

impl<Target> InputQueue<Target> {
    pub fn new() -> Self {
        Self { inputs: VecDeque::new() }
    }

    pub fn push(&mut self, input: QueuedInput<Target>) {
        self.inputs.push_back(input);
    }

    pub fn runs(&self) -> impl DoubleEndedIterator<Item = &QueuedRun> {
        self.inputs.iter().filter_map(QueuedInput::as_run)
    }

    /// `None` unless the run is still loading.
    pub fn position_of_load(&self, run: RunId) -> Option<usize> {
        let is_wanted = |queued: &QueuedRun| queued.run == run && queued.is_loading();
        self.inputs.iter().position(|input| input.as_run().is_some_and(is_wanted))
    }

    pub fn set_stage(&mut self, position: usize, stage: LoadStage) {
        let QueuedInput::Run(queued) = &mut self.inputs[position] else { return };
        queued.stage = stage;
        if stage == LoadStage::Finished {
            queued._stop_on_drop = None;
        }
    }

    pub fn refuse(&mut self, position: usize, cause: Error) {
        self.inputs[position] = QueuedInput::Refused(cause);
    }

    /// Drops the events and the requests for copies that wait for a run that is still loading.
    pub fn drop_inputs_waiting_for(&mut self, run: RunId) {
        let Some(position) = self.position_of_load(run) else { return };
        let next = position + 1;
        while matches!(self.inputs.get(next), Some(QueuedInput::Events(_) | QueuedInput::Copy(_))) {
            self.inputs.remove(next);
        }
    }

    /// The next input, unless a load holds it up. Loads that may begin are begun, and overtaken inputs are dropped.
    pub fn pop_ready(&mut self) -> Option<QueuedInput<Target>> {
        while self.is_held_up() {
            let contenders = self.contender_count();
            self.begin_loads(contenders);
            let replacement = self.inputs.range(..contenders).rposition(QueuedInput::replaces_run);
            // The input at the front is the load itself, which overtakes nothing.
            let replacement_index = replacement.filter(|index| *index > 0)?;
            self.inputs.drain(..replacement_index);
        }
        self.inputs.pop_front()
    }

    fn is_held_up(&self) -> bool {
        self.inputs.front().and_then(QueuedInput::as_run).is_some_and(QueuedRun::is_loading)
    }

    /// How many inputs may overtake those before them: all, up to and with the first run that cannot be overtaken.
    fn contender_count(&self) -> usize {
        let is_barrier = |input: &QueuedInput<Target>| input.as_run().is_some_and(|queued| queued.cannot_be_overtaken);
        match self.inputs.iter().position(is_barrier) {
            Some(barrier) => barrier + 1,
            None => self.inputs.len(),
        }
    }

    fn begin_loads(&mut self, input_count: usize) {
        for input in self.inputs.range_mut(..input_count) {
            if let QueuedInput::Run(queued) = input
                && let Some(begin_signal) = queued.begin_signal.take()
            {
                let _ = begin_signal.send(());
            }
        }
    }
}
