//! Turns instants into positions on the axis, and back.

use crate::derive::Run;
use crate::snapshot::{Instant, Interval, Length, NodeId};

/// In nanoseconds.
pub(super) const NARROWEST_VIEW: f64 = 1e6;
/// A fold's width, as a share of the busy time.
const FOLD_SHARE: f64 = 0.06;
/// The most that all folds together may take, as a share of the busy time.
const ALL_FOLDS_SHARE: f64 = 0.3;
/// The most that a fold may take, as a share of the mean step. It is then thin in a view of a few steps too.
const STEP_SHARE: f64 = 0.3;
/// How many times as wide as a fitted fold a kept one may be.
const MOST_KEPT_WIDENING: f64 = 3.0;

/// Time that is drawn to scale.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Stretch {
    time: Interval,
    /// The time in the earlier stretches, in nanoseconds.
    elapsed: i64,
}

/// A position on the axis is in nanoseconds from its start, with each fold counted as `fold_width`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Axis {
    stretches: Vec<Stretch>,
    pub(super) fold_width: f64,
    /// True also if the idle time is too short to be folded.
    has_idle_time: bool,
}

impl Axis {
    pub fn of(run: Run, now: Option<Instant>) -> Self {
        let busy = busy_time(run, now);
        let busy_length: Length = busy.iter().map(|time| time.length()).sum();
        let share_by_folds = ALL_FOLDS_SHARE / busy.len().max(1) as f64;
        let share_by_steps = STEP_SHARE / run.outline().counts.steps.max(1) as f64;
        let fold_share = FOLD_SHARE.min(share_by_folds).min(share_by_steps);
        let fold_width = (busy_length.nanoseconds() as f64).max(NARROWEST_VIEW) * fold_share;
        Self::with_fold_width(busy, fold_width)
    }

    /// The axis of a later state of the same run. Once it has two turns, its folds keep their width, so that finished
    /// bars do not move. They are fitted again only if the run has another start, or they have become far too wide.
    pub fn continued(&self, run: Run, now: Option<Instant>) -> Self {
        let fitted = Self::of(run, now);
        let has_same_start = self.time().map(Interval::start) == fitted.time().map(Interval::start);
        if self.has_idle_time && has_same_start && self.fold_width <= fitted.fold_width * MOST_KEPT_WIDENING {
            Self::with_fold_width(busy_time(run, now), self.fold_width)
        } else {
            fitted
        }
    }

    fn with_fold_width(busy: Vec<Interval>, fold_width: f64) -> Self {
        let has_idle_time = busy.len() > 1;
        let mut stretches = Vec::new();
        let mut elapsed = 0;
        for time in Interval::merged(busy, fold_width as i64) {
            stretches.push(Stretch { time, elapsed });
            elapsed += time.length().nanoseconds();
        }
        Self { stretches, fold_width, has_idle_time }
    }

    /// From the first stamp to the last.
    pub fn time(&self) -> Option<Interval> {
        Interval::new(self.stretches.first()?.time.start(), self.end())
    }

    pub fn is_empty(&self) -> bool {
        self.stretches.is_empty()
    }

    pub fn end(&self) -> Instant {
        self.stretches.last().map_or(Instant::ZERO, |last| last.time.end())
    }

    pub(super) fn length(&self) -> f64 {
        self.position_of(self.end()).max(NARROWEST_VIEW)
    }

    pub(super) fn stretch_start(&self, index: usize) -> f64 {
        self.stretches[index].elapsed as f64 + index as f64 * self.fold_width
    }

    /// `None` if no stretch follows the one at `index`.
    pub(super) fn idle_after(&self, index: usize) -> Option<Length> {
        let next = self.stretches.get(index + 1)?;
        next.time.start().since(self.stretches[index].time.end())
    }

    /// The index of the last stretch that starts at or before a position, or else 0.
    pub(super) fn stretch_index_at(&self, position: f64) -> usize {
        let mut low = 0;
        let mut high = self.stretches.len();
        while high - low > 1 {
            let middle = low.midpoint(high);
            if self.stretch_start(middle) <= position {
                low = middle;
            } else {
                high = middle;
            }
        }
        low
    }

    pub(super) fn position_of(&self, instant: Instant) -> f64 {
        let started = self.stretches.partition_point(|stretch| stretch.time.start() <= instant);
        let Some(index) = started.checked_sub(1) else { return 0.0 };
        let time = self.stretches[index].time;
        let offset = (instant.nanoseconds() - time.start().nanoseconds()) as f64;
        let length = time.length().nanoseconds() as f64;
        if offset <= length {
            return self.stretch_start(index) + offset;
        }
        let fold_scale = self.idle_after(index).map_or(1.0, |idle| self.fold_width / idle.nanoseconds() as f64);
        self.stretch_start(index) + length + (offset - length) * fold_scale
    }

    /// The inverse of [`Axis::position_of`].
    pub(super) fn instant_at(&self, position: f64) -> Instant {
        let index = self.stretch_index_at(position);
        let Some(Stretch { time, .. }) = self.stretches.get(index) else { return Instant::ZERO };
        let offset = position - self.stretch_start(index);
        let length = time.length().nanoseconds() as f64;
        let idle_scale = self.idle_after(index).map_or(1.0, |idle| idle.nanoseconds() as f64 / self.fold_width);
        let in_stretch = offset.min(length);
        let in_fold = (offset - length).max(0.0) * idle_scale;
        time.start().shifted((in_stretch + in_fold).round() as i64)
    }

    /// The nanoseconds before a position, with folds left out. `None` if the axis is empty.
    pub(super) fn elapsed_at(&self, position: f64) -> Option<i64> {
        let index = self.stretch_index_at(position);
        let stretch = self.stretches.get(index)?;
        let offset = (position - self.stretch_start(index)) as i64;
        Some(stretch.elapsed + offset.min(stretch.time.length().nanoseconds()))
    }

    /// The inverse of [`Axis::elapsed_at`].
    pub(super) fn position_of_elapsed(&self, elapsed: i64) -> f64 {
        let folds_before = self.stretches.partition_point(|stretch| stretch.elapsed < elapsed).saturating_sub(1);
        elapsed as f64 + folds_before as f64 * self.fold_width
    }
}

fn busy_time(run: Run, now: Option<Instant>) -> Vec<Interval> {
    let of_turns = run.index.turns().iter().flat_map(|turn| busy_intervals(run, *turn, now));
    Interval::merged(of_turns.collect(), 0)
}

/// The time that a turn's rows take up. A row filed under the turn long after its end must not keep idle time unfolded.
fn busy_intervals(run: Run, turn: NodeId, now: Option<Instant>) -> Vec<Interval> {
    let Some(extent) = run.index.extent(turn, now) else { return Vec::new() };
    let turn_node = run.node(turn);
    let has_late_rows = turn_node.span.length().is_some_and(|length| extent.length() > length + length);
    if !has_late_rows || run.index.has_running(turn) {
        return vec![extent];
    }
    let nodes = run.outline().within(Some(turn)).iter().map(|id| run.node(*id));
    let own_nodes = nodes.filter(|node| node.child().is_none() && node.inherited == turn_node.inherited);
    own_nodes.filter_map(|node| node.stamps()).collect()
}
