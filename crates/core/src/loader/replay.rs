//! Replay: a second document, into which a log's events are folded again at the pace at which they were written.

use crate::pace::Pace;
use crate::read::Reader;
use crate::snapshot::{Instant, Length, Snapshot};

/// However long the log was silent, replay waits no longer than this, in milliseconds.
const LONGEST_WAIT: f64 = 2000.0;
/// The wait between events that have no times, in milliseconds.
const UNTIMED_WAIT: f64 = 120.0;
/// How many records are folded between two looks at the clock.
const RECORDS_PER_CLOCK_CHECK: usize = 64;

/// What the player asks for.
#[derive(Clone, Copy)]
pub struct ReplayCommand {
    /// How many records must be folded at once.
    pub position: usize,
    /// `None` while paused.
    pub speed: Option<f64>,
    /// Milliseconds since the last command.
    pub elapsed: f64,
}

/// How far a replay has come.
pub struct Playhead {
    /// How many records are folded. Fewer than the command asked for, if the slice of time ran out first.
    pub position: usize,
    pub time: Option<Instant>,
}

#[derive(Default)]
pub(super) struct Replayer {
    reader: Reader,
    /// What the records are folded into.
    snapshot: Snapshot,
    /// Stays on show during a move backwards, which folds the log again from its start.
    before_rewind: Option<Snapshot>,
    record_count: usize,
    last_stamp: Option<Instant>,
    /// Milliseconds waited since the last record.
    waited: f64,
}

impl Replayer {
    /// `None` unless the original was read from a log of events.
    pub fn of(original: &Reader) -> Option<Self> {
        if !original.is_event_log() {
            return None;
        }
        let (reader, snapshot) = original.rewound(Vec::new()).ok()?;
        Some(Self { reader, snapshot, record_count: original.records_folded(), ..Self::default() })
    }

    pub fn record_count(&self) -> usize {
        self.record_count
    }

    fn position(&self) -> usize {
        self.reader.records_folded()
    }

    fn is_at_end(&self) -> bool {
        self.position() >= self.record_count
    }

    /// `None` at the end, where the run itself is shown.
    pub fn snapshot(&self) -> Option<&Snapshot> {
        if self.is_at_end() {
            return None;
        }
        Some(self.before_rewind.as_ref().unwrap_or(&self.snapshot))
    }

    pub fn advance(&mut self, command: ReplayCommand, pace: &Pace) -> Playhead {
        if command.position < self.position() {
            self.rewind();
        }
        if command.speed.is_some() {
            self.waited += command.elapsed;
        }
        let time = self.fold(command, pace);
        if self.position() >= command.position {
            self.before_rewind = None;
        }
        Playhead { position: self.position(), time: if self.is_at_end() { None } else { time } }
    }

    fn rewind(&mut self) {
        let Ok((reader, snapshot)) = self.reader.rewound(Vec::new()) else { return };
        let shown = self.before_rewind.take().unwrap_or_else(|| std::mem::take(&mut self.snapshot));
        *self =
            Self { reader, snapshot, before_rewind: Some(shown), record_count: self.record_count, ..Self::default() };
    }

    /// Folds up to the command's position at once, and at its speed what is due after that. Returns the time reached.
    fn fold(&mut self, command: ReplayCommand, pace: &Pace) -> Option<Instant> {
        while let Ok(Some((stamp, _))) = self.reader.peek(&mut self.snapshot) {
            if self.position() < command.position {
                self.waited = 0.0;
            } else {
                let wait = self.wait_before(stamp, command.speed.unwrap_or(1.0));
                let is_paused = command.speed.is_none();
                if is_paused || self.waited < wait {
                    return self.time_during_wait(stamp, wait);
                }
                self.waited -= wait;
            }
            self.last_stamp = stamp.or(self.last_stamp);
            let is_folded = self.reader.fold_one(&mut self.snapshot) == Ok(true);
            if !is_folded {
                break;
            }
            if self.position().is_multiple_of(RECORDS_PER_CLOCK_CHECK) && pace.is_due() {
                break;
            }
        }
        self.last_stamp
    }

    /// The logged time from the last record to the next: 0 if either has no stamp, or the clock stepped back.
    fn gap_to(&self, next_stamp: Option<Instant>) -> Length {
        match (self.last_stamp, next_stamp) {
            (Some(last), Some(next)) => next.since(last).unwrap_or_default(),
            _ => Length::default(),
        }
    }

    /// How many milliseconds to wait before the next record.
    fn wait_before(&self, next_stamp: Option<Instant>, speed: f64) -> f64 {
        let silence = if next_stamp.is_some() { self.gap_to(next_stamp).milliseconds() } else { UNTIMED_WAIT };
        (silence / speed).min(LONGEST_WAIT)
    }

    /// The time in the log that is as far through the gap as the replay is through its wait.
    fn time_during_wait(&self, next_stamp: Option<Instant>, wait: f64) -> Option<Instant> {
        let last_stamp = self.last_stamp?;
        let share_waited = (self.waited / wait.max(1.0)).min(1.0);
        let nanoseconds_passed = self.gap_to(next_stamp).nanoseconds() as f64 * share_waited;
        Some(last_stamp.shifted(nanoseconds_passed as i64))
    }
}
