//! What one row of the Waterfall draws, and the labels of the ruler above it.

use super::axis::{AxisView, IdleFold};
use super::commands::MoveDirection;
use super::coverage::LAYERS;
use super::lane::{Bar, DispatchLane, Paint, TurnScale};
use super::row::RowKind;
use super::{duration, explain};
use crate::derive::Run;
use crate::phrase::{Language, say};
use crate::snapshot::{Bound, Instant, Interval, Node, NodeId, Timing};

// These widths are in pixels.
pub const TICK_SPACING: f64 = 96.0;
/// About how wide a character of a label is.
const CHARACTER_WIDTH: f64 = 6.5;
const NARROWEST_LABELLED_FOLD: f64 = 6.0;
const GAP_AFTER_TICK: f64 = 3.0;
const GAP_AFTER_LABEL: f64 = 4.0;
/// How far a label, with its gap, may reach past the ruler's end.
const LABEL_OVERHANG: f64 = 8.0;

/// The bars of each of the [`LAYERS`].
pub type Layers = [Vec<Bar>; LAYERS.len()];

/// What a lane is measured against.
#[derive(Clone, Copy)]
pub enum LaneScale<'a> {
    Dispatch { turns: TurnScale, budget: f64 },
    Clock(AxisView<'a>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Drawing {
    /// The width of the lane, in pixels.
    pub width: f64,
    pub bar: Option<Bar>,
    pub timing: Timing,
    pub is_turn: bool,
    pub paint: Paint,
    pub bound: Bound,
    pub title: String,
    /// The part of a request before its first token.
    pub waiting: Option<Bar>,
    /// A parent's window, in words.
    pub caption: Option<String>,
    /// The direction in which the bar lies, if it is out of view.
    pub out_of_view: Option<MoveDirection>,
    /// What lies beneath a folded row.
    pub summary: Option<Layers>,
}

impl Drawing {
    pub fn of(run: Run, id: NodeId, ruling: LaneScale, now: Option<Instant>, language: Language) -> Self {
        match ruling {
            LaneScale::Dispatch { turns, budget } => {
                let lane = DispatchLane::of(run, id, turns, now, budget, language);
                Self::on_dispatch_scale(run, id, lane, budget)
            }
            LaneScale::Clock(view) => Self::on_clock_scale(run, id, view, now, language),
        }
    }

    fn on_dispatch_scale(run: Run, id: NodeId, lane: DispatchLane, width: f64) -> Self {
        Self {
            width,
            bar: lane.bar,
            timing: run.node(id).span.timing(),
            is_turn: RowKind::of(run, id) == RowKind::Turn,
            paint: Paint::of(run, id),
            bound: run.bound(id),
            title: lane.title,
            waiting: None,
            caption: lane.caption,
            out_of_view: None,
            summary: None,
        }
    }

    fn on_clock_scale(run: Run, id: NodeId, view: AxisView, now: Option<Instant>, language: Language) -> Self {
        let node = run.node(id);
        Self {
            width: view.width(),
            bar: view.bar(run, id, now),
            timing: node.work_span().timing(),
            is_turn: RowKind::of(run, id) == RowKind::Turn,
            paint: Paint::of(run, id),
            bound: run.work_bound(id),
            title: explain::title(run, id, language),
            waiting: first_token_bar(node, view),
            caption: None,
            out_of_view: AxisView::time_of(run, id, now).and_then(|time| view.direction_to(time)),
            summary: None,
        }
    }
}

/// The part of a request's bar before its first token.
fn first_token_bar(node: &Node, view: AxisView) -> Option<Bar> {
    let first_token = node.request()?.first_token?;
    let wait = Interval::new(node.span.start()?, first_token)?;
    let outlasts_request = node.span.end().is_some_and(|end| wait.end() > end);
    if outlasts_request || node.span.reason().is_some() {
        return None;
    }
    let share = view.fractions(wait)?;
    Some(Bar { left: share.offset * view.width(), width: share.width * view.width() })
}

/// Many bars as the outline of one SVG path, which keeps the number of elements down.
pub fn bars_path(bars: &[Bar], top: f64, height: f64) -> String {
    bars.iter().map(|Bar { left, width }| format!("M{left:.2} {top}h{width:.2}v{height}H{left:.2}z")).collect()
}

#[derive(Clone, Debug, PartialEq)]
pub struct RulerLabel {
    pub left: f64,
    pub text: String,
    pub is_idle: bool,
}

impl RulerLabel {
    /// Centred on the fold.
    fn of_fold(fold: &IdleFold, language: Language) -> Self {
        let idle = duration::brief(fold.idle);
        let text = say!(language, "{idle} idle", "空闲 {idle}");
        let left = fold.bar.left + (fold.bar.width - text_width(&text)) / 2.0;
        Self { left: left.max(0.0), text, is_idle: true }
    }

    fn of_tick(pixel: f64, text: String) -> Self {
        Self { left: pixel + GAP_AFTER_TICK, text, is_idle: false }
    }

    fn right(&self) -> f64 {
        self.left + text_width(&self.text) + GAP_AFTER_LABEL
    }

    fn is_clear_of(&self, other: &Self) -> bool {
        self.right() <= other.left || other.right() <= self.left
    }
}

fn text_width(text: &str) -> f64 {
    text.chars().count() as f64 * CHARACTER_WIDTH
}

/// The labels that fit without touching. The labels of folds are placed first.
pub fn ruler_labels(view: AxisView, language: Language) -> Vec<RulerLabel> {
    let wide_folds = view.folds().into_iter().filter(|fold| fold.bar.width >= NARROWEST_LABELLED_FOLD);
    let fold_labels = wide_folds.map(|fold| RulerLabel::of_fold(&fold, language));
    let tick_labels = view.ticks(TICK_SPACING).into_iter().map(|tick| RulerLabel::of_tick(tick.pixel, tick.label));
    let mut labels = Vec::new();
    for label in fold_labels.chain(tick_labels) {
        let is_on_ruler = label.right() <= view.width() + LABEL_OVERHANG;
        if is_on_ruler && labels.iter().all(|other| label.is_clear_of(other)) {
            labels.push(label);
        }
    }
    labels
}
