//! What one row of the Waterfall draws, and the labels of the ruler above it.

use super::axis::View;
use super::commands::Way;
use super::coverage::LAYERS;
use super::lane::{Bar, DispatchLane, Paint, TurnScale};
use super::row::RowKind;
use super::{duration, explain};
use crate::derive::Run;
use crate::phrase::{Language, say};
use crate::snapshot::{Bound, Instant, Interval, NodeId, Timing};

pub const TICK_SPACING: f64 = 96.0;
/// About how wide a character of a label is.
const CHARACTER: f64 = 6.5;

pub type Layers = [Vec<Bar>; LAYERS.len()];

/// What a lane is measured against.
#[derive(Clone, Copy)]
pub enum Ruling<'a> {
    Dispatch { turns: TurnScale, budget: f64 },
    Clock(View<'a>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Drawing {
    /// The width of its lane, in pixels.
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
    /// Which way its bar lies, if it is out of view.
    pub beyond: Option<Way>,
    /// What lies beneath a folded row.
    pub summary: Option<Layers>,
}

impl Drawing {
    pub fn of(run: Run, id: NodeId, ruling: Ruling, now: Option<Instant>, language: Language) -> Self {
        let node = run.node(id);
        let is_on_clock = matches!(ruling, Ruling::Clock(_));
        let (DispatchLane { bar, title, caption }, waiting) = match ruling {
            Ruling::Dispatch { turns, budget } => (DispatchLane::of(run, id, turns, now, budget, language), None),
            Ruling::Clock(view) => {
                let waiting =
                    node.request().and_then(|request| Interval::new(node.span.start()?, request.first_token?));
                let share = waiting
                    .filter(|waiting| {
                        node.span.end().is_none_or(|end| waiting.end() <= end) && node.span.reason().is_none()
                    })
                    .and_then(|waiting| view.fractions(waiting));
                let lane = DispatchLane {
                    bar: view.bar(run, id, now),
                    title: explain::title(run, id, language),
                    caption: None,
                };
                (lane, share.map(|share| Bar { left: share.offset * view.width(), width: share.width * view.width() }))
            }
        };
        Self {
            width: match ruling {
                Ruling::Dispatch { budget, .. } => budget,
                Ruling::Clock(view) => view.width(),
            },
            bar,
            timing: if is_on_clock { node.work() } else { node.span }.timing(),
            is_turn: RowKind::of(run, id) == RowKind::Turn,
            paint: Paint::of(run, id),
            bound: if is_on_clock { run.work_bound(id) } else { run.bound(id) },
            title,
            waiting,
            caption,
            beyond: match ruling {
                Ruling::Clock(view) => View::time_of(run, id, now).and_then(|time| view.way_to(time)),
                Ruling::Dispatch { .. } => None,
            },
            summary: None,
        }
    }
}

/// Many bars as the outline of one SVG path, which keeps the number of elements down.
pub fn outline(bars: &[Bar], top: f64, height: f64) -> String {
    bars.iter().map(|Bar { left, width }| format!("M{left:.2} {top}h{width:.2}v{height}H{left:.2}z")).collect()
}

#[derive(Clone, Debug, PartialEq)]
pub struct RulerLabel {
    pub left: f64,
    pub text: String,
    pub is_idle: bool,
}

/// The labels that fit without touching. Those of folds go first.
pub fn ruler_labels(view: View, language: Language) -> Vec<RulerLabel> {
    let width = |text: &str| text.chars().count() as f64 * CHARACTER;
    let folds = view.folds().into_iter().filter(|fold| fold.bar.width >= 6.0).map(|fold| {
        let idle = duration::brief(fold.idle);
        let text = say!(language, "{idle} idle", "空闲 {idle}");
        RulerLabel { left: (fold.bar.left + (fold.bar.width - width(&text)) / 2.0).max(0.0), text, is_idle: true }
    });
    let ticks = view.ticks(TICK_SPACING).into_iter().map(|(pixel, text)| RulerLabel {
        left: pixel + 3.0,
        text,
        is_idle: false,
    });
    let right = |label: &RulerLabel| label.left + width(&label.text) + 4.0;
    let mut labels: Vec<RulerLabel> = Vec::new();
    for label in folds.chain(ticks).filter(|label| right(label) <= view.width() + 8.0) {
        if labels.iter().all(|other| right(&label) <= other.left || right(other) <= label.left) {
            labels.push(label);
        }
    }
    labels
}
