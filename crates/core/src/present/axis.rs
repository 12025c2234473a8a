//! The clock scale: one time axis for the whole session, with the idle time between turns folded.

use super::commands::Way;
use super::duration;
use super::lane::{Bar, Fractions, drawn, within};
use crate::derive::Run;
use crate::snapshot::{Instant, Interval, Length, NodeId};

const NARROWEST_VIEW: f64 = 1e6;
/// A fold's width, and the most that all folds may take, as shares of the busy time.
const FOLD_SHARE: f64 = 0.06;
const ALL_FOLDS_SHARE: f64 = 0.3;

/// Time that is drawn to scale.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Stretch {
    time: Interval,
    /// The time in the stretches before it, in nanoseconds.
    elapsed: i64,
}

/// Places on the axis are nanoseconds from its start, with each fold counted as `fold` wide.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Axis {
    stretches: Vec<Stretch>,
    fold: f64,
}

/// The time that a turn's rows take up. What is filed under it long after its end must not keep the idle time unfolded.
fn busy_in(run: Run, turn: NodeId, now: Option<Instant>) -> Vec<Interval> {
    match (run.index.extent(turn, now), run.node(turn).span.length()) {
        (Some(extent), Some(length)) if extent.length() > length + length && !run.index.has_running(turn) => run
            .outline()
            .within(Some(turn))
            .iter()
            .filter(|id| run.node(**id).child().is_none() && run.node(**id).inherited == run.node(turn).inherited)
            .filter_map(|id| run.node(*id).stamps())
            .collect(),
        (extent, _) => extent.into_iter().collect(),
    }
}

impl Axis {
    pub fn of(run: Run, now: Option<Instant>) -> Self {
        let busy = Interval::merged(run.index.turns().iter().flat_map(|turn| busy_in(run, *turn, now)).collect(), 0);
        let total = (busy.iter().map(|time| time.length()).sum::<Length>().nanoseconds() as f64).max(NARROWEST_VIEW);
        let fold = total * FOLD_SHARE.min(ALL_FOLDS_SHARE / busy.len().max(1) as f64);
        let mut elapsed = 0;
        let stretches = Interval::merged(busy, fold as i64).into_iter().map(|time| {
            let stretch = Stretch { time, elapsed };
            elapsed += time.length().nanoseconds();
            stretch
        });
        Self { stretches: stretches.collect(), fold }
    }

    pub fn is_empty(&self) -> bool {
        self.stretches.is_empty()
    }

    pub fn end(&self) -> Instant {
        self.stretches.last().map_or(Instant::ZERO, |last| last.time.end())
    }

    fn length(&self) -> f64 {
        self.place(self.end()).max(NARROWEST_VIEW)
    }

    fn start_of(&self, stretch: usize) -> f64 {
        self.stretches[stretch].elapsed as f64 + stretch as f64 * self.fold
    }

    fn idle_after(&self, stretch: usize) -> Option<Length> {
        self.stretches.get(stretch + 1)?.time.start().since(self.stretches[stretch].time.end())
    }

    fn place(&self, instant: Instant) -> f64 {
        let Some(index) = self.stretches.partition_point(|stretch| stretch.time.start() <= instant).checked_sub(1)
        else {
            return 0.0;
        };
        let time = self.stretches[index].time;
        let into = (instant.nanoseconds() - time.start().nanoseconds()) as f64;
        let length = time.length().nanoseconds() as f64;
        if into <= length {
            return self.start_of(index) + into;
        }
        let squeeze = self.idle_after(index).map_or(1.0, |idle| self.fold / idle.nanoseconds() as f64);
        self.start_of(index) + length + (into - length) * squeeze
    }

    fn stretch_at(&self, place: f64) -> usize {
        let mut low = 0;
        let mut high = self.stretches.len();
        while high - low > 1 {
            let middle = low.midpoint(high);
            if self.start_of(middle) <= place { low = middle } else { high = middle }
        }
        low
    }

    /// The inverse of [`Axis::place`].
    fn instant(&self, place: f64) -> Instant {
        let index = self.stretch_at(place);
        let Some(Stretch { time, .. }) = self.stretches.get(index) else { return Instant::ZERO };
        let into = place - self.start_of(index);
        let length = time.length().nanoseconds() as f64;
        let spread = self.idle_after(index).map_or(1.0, |idle| idle.nanoseconds() as f64 / self.fold);
        time.start().shifted((into.min(length) + (into - length).max(0.0) * spread).round() as i64)
    }

    /// The part of the axis on screen. A zoom is kept as instants, so it stays put when the log grows at either end.
    pub fn view(&self, zoom: Option<Interval>, width: f64) -> View<'_> {
        let (from, to) = zoom.map_or((0.0, self.length()), |zoom| (self.place(zoom.start()), self.place(zoom.end())));
        let extent = within(to - from, NARROWEST_VIEW, self.length());
        View { axis: self, from: within(from, 0.0, self.length() - extent), extent, width: width.max(1.0) }
    }
}

#[derive(Clone, Copy)]
pub struct View<'a> {
    axis: &'a Axis,
    from: f64,
    extent: f64,
    /// In pixels.
    width: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Fold {
    pub bar: Bar,
    pub idle: Length,
}

impl View<'_> {
    fn pixel_at(self, place: f64) -> f64 {
        (place - self.from) / self.extent * self.width
    }

    pub fn pixel(self, instant: Instant) -> f64 {
        self.pixel_at(self.axis.place(instant))
    }

    pub fn width(self) -> f64 {
        self.width
    }

    pub fn nanoseconds_per_pixel(self) -> f64 {
        self.extent / self.width
    }

    /// An interval's share of the view, cut to it. `None` if it lies outside.
    pub fn fractions(self, time: Interval) -> Option<Fractions> {
        let left = self.pixel(time.start()) / self.width;
        let right = self.pixel(time.end()) / self.width;
        (right >= 0.0 && left <= 1.0)
            .then(|| Fractions { offset: left.max(0.0), width: right.min(1.0) - left.max(0.0) })
    }

    /// What a node covers. A running one reaches to the last that is known of its turn.
    pub fn time_of(run: Run, id: NodeId, now: Option<Instant>) -> Option<Interval> {
        drawn(run.node(id).work(), run.index.extent(run.outline()[id].turn, now)?.end())
    }

    /// A node's bar, if any of it is in view.
    pub fn bar(self, run: Run, id: NodeId, now: Option<Instant>) -> Option<Bar> {
        Some(self.fractions(Self::time_of(run, id, now)?)?.bar(run.node(id).work(), self.width))
    }

    /// The zoom that shows `extent` from `from`, kept inside the axis. `None` is the whole of it.
    fn zoom_to(self, from: f64, extent: f64) -> Option<Interval> {
        let from = from.min(self.axis.length() - extent).max(0.0);
        Interval::new(self.axis.instant(from), self.axis.instant(from + extent)).filter(|_| extent < self.axis.length())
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
        let from = self.axis.place(time.start());
        let to = self.axis.place(time.end());
        let extent = ((to - from) * 1.5).max(NARROWEST_VIEW);
        self.zoom_to((from + to - extent) / 2.0, extent)
    }

    /// The zoom that follows this one, to show `time`. It stays while it shows all of that and is not much too wide, and
    /// leaves room ahead, so that scrolling moves the axis seldom.
    pub fn following(self, current: Option<Interval>, time: Interval) -> Option<Interval> {
        let from = self.axis.place(time.start());
        let to = self.axis.place(time.end());
        let needed = (to - from).max(NARROWEST_VIEW);
        if from >= self.from - 1.0 && to <= self.from + self.extent + 1.0 && needed >= self.extent * 0.6 {
            return current;
        }
        let behind = if from < self.from { 0.15 } else { 0.02 };
        self.zoom_to(from - needed * behind, needed * 1.17)
    }

    /// The same width of view, moved to an interval that is out of it.
    pub fn moved_to(self, time: Interval) -> Option<Interval> {
        self.zoom_to(self.axis.place(time.start()) - self.extent * 0.2, self.extent)
    }

    /// The way that an interval lies, if none of it is in view.
    pub fn way_to(self, time: Interval) -> Option<Way> {
        self.fractions(time).is_none().then(|| if self.pixel(time.start()) < 0.0 { Way::Back } else { Way::On })
    }

    /// The whole axis, at this width.
    pub fn whole(self) -> Self {
        self.axis.view(None, self.width)
    }

    /// This view's share of the whole axis.
    pub fn share(self) -> Fractions {
        Fractions { offset: self.from / self.axis.length(), width: self.extent / self.axis.length() }
    }

    /// The folds in view. Those under a pixel wide are left to the turns' own titles.
    pub fn folds(self) -> Vec<Fold> {
        let axis = self.axis;
        let width = self.axis.fold / self.nanoseconds_per_pixel();
        let stretches =
            axis.stretch_at(self.from)..axis.stretches.len().min(axis.stretch_at(self.from + self.extent) + 1);
        let folds = stretches.take_while(|_| width >= 1.0).filter_map(|index| {
            let idle = axis.idle_after(index)?;
            let right = self.pixel_at(axis.start_of(index + 1));
            let left = (right - width).max(0.0);
            (left < self.width).then(|| Fold { bar: Bar { left, width: right.min(self.width) - left }, idle })
        });
        folds.collect()
    }

    /// Round times about `spacing` pixels apart, each with its pixel. They count from the start, with folds left out.
    pub fn ticks(self, spacing: f64) -> Vec<(f64, String)> {
        let stretches = &self.axis.stretches;
        let Some(first) = stretches.get(self.axis.stretch_at(self.from)) else { return Vec::new() };
        let step = round_step(spacing * self.nanoseconds_per_pixel());
        let into = (self.from - self.axis.start_of(self.axis.stretch_at(self.from))) as i64;
        let elapsed = first.elapsed + into.min(first.time.length().nanoseconds());
        let ticks = (elapsed / step..).map_while(|count| {
            let time = count.checked_mul(step)?;
            let folds_before = stretches.partition_point(|stretch| stretch.elapsed < time).saturating_sub(1);
            Some((self.pixel_at(time as f64 + folds_before as f64 * self.axis.fold), time))
        });
        let visible = ticks.take_while(|(pixel, _)| *pixel < self.width).filter(|(pixel, _)| *pixel >= 0.0);
        visible.map(|(pixel, time)| (pixel, duration::ruler(time))).collect()
    }
}

/// The least step of at least `nanoseconds` that a clock face would have.
fn round_step(nanoseconds: f64) -> i64 {
    let decimal = (4..10).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_i64.pow(power)));
    let seconds = [10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21_600, 43_200].into_iter();
    let clock = seconds.chain((0..16).map(|doublings| 86_400 << doublings)).map(|seconds: i64| seconds * 1_000_000_000);
    decimal.chain(clock).find(|step| *step as f64 >= nanoseconds).unwrap_or(i64::MAX)
}
