//! Replay: a second document, into which a log's events are folded again at the pace at which they were written.

use crate::pace::Pace;
use crate::read::Reader;
use crate::snapshot::{Instant, Snapshot};

/// However long the log was silent, replay waits no longer than this, in milliseconds.
const LONGEST_WAIT: f64 = 2000.0;
/// The wait between events that have no times.
const UNTIMED_WAIT: f64 = 120.0;

/// What the player asks for.
#[derive(Clone, Copy)]
pub struct Cue {
    /// How many records must be folded at once.
    pub position: usize,
    /// `None` while paused.
    pub speed: Option<f64>,
    /// Milliseconds since the last cue.
    pub elapsed: f64,
}

pub struct Playhead {
    /// How many records are folded. It is short of the cue's if the slice ran out first.
    pub position: usize,
    pub time: Option<Instant>,
}

#[derive(Default)]
pub(super) struct Replay {
    reader: Reader,
    folding: Snapshot,
    /// What stays on show while a move backwards is folded out of sight.
    held: Option<Snapshot>,
    length: usize,
    last_stamp: Option<Instant>,
    /// Milliseconds waited since the last record.
    waited: f64,
}

impl Replay {
    pub fn of(original: &Reader) -> Option<Self> {
        let (reader, folding) = original.again(Vec::new()).ok().filter(|_| original.is_event_log())?;
        Some(Self { reader, folding, length: original.records_folded(), ..Self::default() })
    }

    pub fn length(&self) -> usize {
        self.length
    }

    /// `None` at the end, where the run itself is shown.
    pub fn snapshot(&self) -> Option<&Snapshot> {
        (self.reader.records_folded() < self.length).then(|| self.held.as_ref().unwrap_or(&self.folding))
    }

    pub fn advance(&mut self, cue: Cue, pace: &Pace) -> Playhead {
        if cue.position < self.reader.records_folded()
            && let Ok((reader, folding)) = self.reader.again(Vec::new())
        {
            let shown = self.held.take().unwrap_or_else(|| std::mem::take(&mut self.folding));
            *self = Self { reader, folding, held: Some(shown), length: self.length, ..Self::default() };
        }
        self.waited += cue.speed.map_or(0.0, |_| cue.elapsed);
        let time = self.fold(cue, pace);
        let position = self.reader.records_folded();
        if position >= cue.position {
            self.held = None;
        }
        Playhead { position, time: time.filter(|_| position < self.length) }
    }

    /// Folds up to the cue's position at once, and at its speed what is due after that. Returns the time reached.
    fn fold(&mut self, Cue { position, speed, .. }: Cue, pace: &Pace) -> Option<Instant> {
        while let Ok(Some((stamp, _))) = self.reader.peek(&mut self.folding) {
            if self.reader.records_folded() < position {
                self.waited = 0.0;
            } else {
                let gap = stamp.zip(self.last_stamp).map(|(stamp, last)| stamp.since(last).unwrap_or_default());
                let silence = gap.map_or(if stamp.is_some() { 0.0 } else { UNTIMED_WAIT }, |gap| gap.milliseconds());
                let wait = (silence / speed.unwrap_or(1.0)).min(LONGEST_WAIT);
                if speed.is_none() || self.waited < wait {
                    let passed = gap.unwrap_or_default().nanoseconds() as f64 * (self.waited / wait.max(1.0)).min(1.0);
                    return self.last_stamp.map(|last| last.shifted(passed as i64));
                }
                self.waited -= wait;
            }
            self.last_stamp = stamp.or(self.last_stamp);
            let is_folded = self.reader.fold_one(&mut self.folding) == Ok(true);
            if !is_folded || (self.reader.records_folded().is_multiple_of(64) && pace.is_due()) {
                break;
            }
        }
        self.last_stamp
    }
}
