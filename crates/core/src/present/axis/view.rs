//! The part of the axis that is on screen: its pixels, its ticks, and the zoom that each gesture leads to.

use super::positions::{Axis, NARROWEST_VIEW};
use crate::derive::Run;
use crate::present::commands::MoveDirection;
use crate::present::duration;
use crate::present::lane::{Bar, BarFractions, clamp_or_least, drawn_interval};
use crate::snapshot::{Instant, Interval, Length, NodeId};

/// The extent of a view that is fitted to an interval, as a multiple of that interval.
const FITTED_EXTENT: f64 = 1.5;
/// The share of the view that stands before an interval that it was moved to.
const MOVED_MARGIN: f64 = 0.2;
/// A following view is too wide if its interval fills less of it than this.
const FOLLOWING_LEAST_FILL: f64 = 0.6;
/// The extent of a following view, as a multiple of its interval.
const FOLLOWING_EXTENT: f64 = 1.17;
/// The room before that interval, as a share of it, when the view moves back.
const FOLLOWING_MARGIN_BACK: f64 = 0.15;
/// The same room when the view moves forward.
const FOLLOWING_MARGIN_FORWARD: f64 = 0.02;

/// A round time on the axis.
#[derive(Debug)]
pub struct AxisTick {
    pub pixel: f64,
    pub label: String,
}

/// The part of the axis that is on screen.
#[derive(Clone, Copy)]
pub struct AxisView<'a> {
    axis: &'a Axis,
    /// The position on the axis of the left edge.
    from: f64,
    /// From the left edge to the right, in the axis's units.
    extent: f64,
    /// In pixels.
    width: f64,
}

/// Idle time, and the bar that it is folded into.
#[derive(Clone, Debug, PartialEq)]
pub struct IdleFold {
    pub bar: Bar,
    pub idle: Length,
}

impl Axis {
    /// A zoom is kept as instants, so that it stays put when the log grows at either end.
    pub fn view(&self, zoom: Option<Interval>, width: f64) -> AxisView<'_> {
        let from = zoom.map_or(0.0, |zoom| self.position_of(zoom.start()));
        let to = zoom.map_or_else(|| self.length(), |zoom| self.position_of(zoom.end()));
        let extent = clamp_or_least(to - from, NARROWEST_VIEW, self.length());
        let from = clamp_or_least(from, 0.0, self.length() - extent);
        AxisView { axis: self, from, extent, width: width.max(1.0) }
    }
}

impl AxisView<'_> {
    fn pixel_at(self, position: f64) -> f64 {
        (position - self.from) / self.extent * self.width
    }

    pub fn pixel(self, instant: Instant) -> f64 {
        self.pixel_at(self.axis.position_of(instant))
    }

    pub fn width(self) -> f64 {
        self.width
    }

    pub fn nanoseconds_per_pixel(self) -> f64 {
        self.extent / self.width
    }

    /// An interval's share of the view, cut at the edges. `None` if the interval is out of view.
    pub fn fractions(self, time: Interval) -> Option<BarFractions> {
        let left = self.pixel(time.start()) / self.width;
        let right = self.pixel(time.end()) / self.width;
        let is_in_view = right >= 0.0 && left <= 1.0;
        let offset = left.max(0.0);
        is_in_view.then(|| BarFractions { offset, width: right.min(1.0) - offset })
    }

    /// The time that a node covers. A running node reaches to the last that is known of its turn.
    pub fn time_of(run: Run, id: NodeId, now: Option<Instant>) -> Option<Interval> {
        let turn_extent = run.index.extent(run.outline()[id].turn, now)?;
        drawn_interval(run.node(id).work_span(), turn_extent.end())
    }

    /// A node's bar, if any of it is in view.
    pub fn bar(self, run: Run, id: NodeId, now: Option<Instant>) -> Option<Bar> {
        let time = Self::time_of(run, id, now)?;
        let fractions = self.fractions(time)?;
        Some(fractions.bar(run.node(id).work_span(), self.width))
    }

    /// The zoom that shows `extent` from `from`, kept inside the axis. `None` is the whole axis.
    fn zoom_to(self, from: f64, extent: f64) -> Option<Interval> {
        if extent >= self.axis.length() {
            return None;
        }
        let from = from.min(self.axis.length() - extent).max(0.0);
        Interval::new(self.axis.instant_at(from), self.axis.instant_at(from + extent))
    }

    /// Magnifies about a pixel, which stays where it is.
    pub fn zoomed(self, factor: f64, pixel: f64) -> Option<Interval> {
        let extent = (self.extent / factor).max(NARROWEST_VIEW);
        self.zoom_to(self.from + (self.extent - extent) * pixel / self.width, extent)
    }

    pub fn panned(self, pixels: f64) -> Option<Interval> {
        self.zoom_to(self.from + pixels * self.nanoseconds_per_pixel(), self.extent)
    }

    /// Shows what lies between two pixels.
    pub fn between(self, left: f64, right: f64) -> Option<Interval> {
        let extent = ((right - left).abs() * self.nanoseconds_per_pixel()).max(NARROWEST_VIEW);
        self.zoom_to(self.from + left.min(right) * self.nanoseconds_per_pixel(), extent)
    }

    /// Centres on a share of the whole axis.
    pub fn centred(self, share: f64) -> Option<Interval> {
        self.zoom_to(share * self.axis.length() - self.extent / 2.0, self.extent)
    }

    /// Shows an interval with a margin.
    pub fn fitted(self, time: Interval) -> Option<Interval> {
        let from = self.axis.position_of(time.start());
        let to = self.axis.position_of(time.end());
        let extent = ((to - from) * FITTED_EXTENT).max(NARROWEST_VIEW);
        self.zoom_to((from + to - extent) / 2.0, extent)
    }

    /// The zoom that follows `time`. The current zoom is kept while it shows all of `time` and is not much too wide.
    /// A new zoom leaves room ahead, so that scrolling seldom moves the axis.
    pub fn following(self, current: Option<Interval>, time: Interval) -> Option<Interval> {
        let from = self.axis.position_of(time.start());
        let to = self.axis.position_of(time.end());
        let needed = (to - from).max(NARROWEST_VIEW);
        let shows_all = from >= self.from - 1.0 && to <= self.from + self.extent + 1.0;
        if shows_all && needed >= self.extent * FOLLOWING_LEAST_FILL {
            return current;
        }
        let margin = if from < self.from { FOLLOWING_MARGIN_BACK } else { FOLLOWING_MARGIN_FORWARD };
        self.zoom_to(from - needed * margin, needed * FOLLOWING_EXTENT)
    }

    /// The same width of view, moved to an interval that is out of it.
    pub fn moved_to(self, time: Interval) -> Option<Interval> {
        self.zoom_to(self.axis.position_of(time.start()) - self.extent * MOVED_MARGIN, self.extent)
    }

    /// The direction in which an interval lies, if none of it is in view.
    pub fn direction_to(self, time: Interval) -> Option<MoveDirection> {
        if self.fractions(time).is_some() {
            None
        } else if self.pixel(time.start()) < 0.0 {
            Some(MoveDirection::Back)
        } else {
            Some(MoveDirection::Forward)
        }
    }

    /// The whole axis, at this width.
    pub fn whole(self) -> Self {
        self.axis.view(None, self.width)
    }

    /// This view's share of the whole axis.
    pub fn share(self) -> BarFractions {
        BarFractions { offset: self.from / self.axis.length(), width: self.extent / self.axis.length() }
    }

    /// The folds in view. Folds under a pixel wide are left to the turns' own titles.
    pub fn folds(self) -> Vec<IdleFold> {
        let width = self.axis.fold_width / self.nanoseconds_per_pixel();
        if width < 1.0 {
            return Vec::new();
        }
        let first = self.axis.stretch_index_at(self.from);
        let last = self.axis.stretch_index_at(self.from + self.extent);
        let mut folds = Vec::new();
        for index in first..=last {
            let Some(idle) = self.axis.idle_after(index) else { continue };
            let right = self.pixel_at(self.axis.stretch_start(index + 1));
            let left = (right - width).max(0.0);
            if left < self.width {
                let bar = Bar { left, width: right.min(self.width) - left };
                folds.push(IdleFold { bar, idle });
            }
        }
        folds
    }

    /// Round times about `spacing` pixels apart, counted from the start with folds left out.
    pub fn ticks(self, spacing: f64) -> Vec<AxisTick> {
        let Some(elapsed) = self.axis.elapsed_at(self.from) else { return Vec::new() };
        let step = round_step(spacing * self.nanoseconds_per_pixel());
        let times = (elapsed / step..).map_while(|count| count.checked_mul(step));
        let ticks = times.map(|time| (self.pixel_at(self.axis.position_of_elapsed(time)), time));
        let visible = ticks.take_while(|(pixel, _)| *pixel < self.width).filter(|(pixel, _)| *pixel >= 0.0);
        visible.map(|(pixel, time)| AxisTick { pixel, label: duration::ruler(time) }).collect()
    }
}

/// The least step of at least `nanoseconds` that a clock face would have.
fn round_step(nanoseconds: f64) -> i64 {
    const SECOND: i64 = 1_000_000_000;
    const SECONDS_IN_A_DAY: i64 = 86_400;
    const CLOCK_STEPS_IN_SECONDS: [i64; 13] = [10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21_600, 43_200];

    // From 10 µs to 5 s.
    let decimal_steps = (4..10).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_i64.pow(power)));
    let day_steps = (0..16).map(|doublings| SECONDS_IN_A_DAY << doublings);
    let clock_steps = CLOCK_STEPS_IN_SECONDS.into_iter().chain(day_steps).map(|seconds| seconds * SECOND);
    decimal_steps.chain(clock_steps).find(|step| *step as f64 >= nanoseconds).unwrap_or(i64::MAX)
}
