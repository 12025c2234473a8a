//! Where bars go on the dispatch scale. Lanes store times; fractions are worked out only when asked for.

use super::row::RowKind;
use super::{duration, explain};
use crate::derive::Run;
use crate::derive::account::Part;
use crate::phrase::{Language, counted, say};
use crate::snapshot::{Instant, Interval, NodeId, Span};
use serde::Serialize;

const THINNEST_BAR: f64 = 4.0;
/// An unknown span has no width of its own. Its mark is wide enough to look hollow.
const UNKNOWN_MARK: f64 = 10.0;

/// Like `f64::clamp`, but `least` wins if the two cross, as they do in a view with no room.
pub fn within(value: f64, least: f64, most: f64) -> f64 {
    value.min(most).max(least)
}

/// What a bar's colour says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Paint {
    #[default]
    Turn,
    Model,
    Tools,
    Program,
    Person,
    Retry,
    Compaction,
    Failed,
}

impl Paint {
    pub const ALL: [Self; 8] = [
        Self::Turn,
        Self::Model,
        Self::Tools,
        Self::Program,
        Self::Person,
        Self::Retry,
        Self::Compaction,
        Self::Failed,
    ];

    pub fn of(run: Run, id: NodeId) -> Self {
        match Part::of(run, id, None) {
            _ if run.node(id).failed() => Self::Failed,
            Some(Part::Model) => Self::Model,
            Some(Part::Tools) => Self::Tools,
            Some(Part::Program) => Self::Program,
            Some(Part::Person) => Self::Person,
            Some(Part::Retry) => Self::Retry,
            Some(Part::Compaction) => Self::Compaction,
            None if run.node(id).child().is_some() => Self::Tools,
            _ => Self::Turn,
        }
    }
}

/// A share of a window.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fractions {
    pub offset: f64,
    pub width: f64,
}

/// A stretch in pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bar {
    pub left: f64,
    pub width: f64,
}

impl Fractions {
    /// Scales into a budget. A thin bar is widened and kept inside; the fractions themselves are untouched.
    pub fn bar(self, span: Span, budget: f64) -> Bar {
        let width =
            (self.width * budget).max(if span.reason().is_some() { UNKNOWN_MARK } else { THINNEST_BAR }).min(budget);
        Bar { left: within(self.offset * budget, 0.0, budget - width), width }
    }
}

/// What a span covers when drawn: a running one reaches to `until`, and an unknown one is its one known time.
pub fn drawn(span: Span, until: Instant) -> Option<Interval> {
    match span {
        Span::Measured(interval) => Some(interval),
        Span::Running(start) => Interval::new(start, until.max(start)),
        Span::Unknown { start, end, .. } => start.or(end).map(Interval::at),
    }
}

/// A sub-call's share of its parent's dispatch window.
pub fn fractions(run: Run, id: NodeId, now: Option<Instant>) -> Option<Fractions> {
    let node = run.node(id);
    let window = run.index.window(run.index.window_owner(id, run.snapshot)?, now)?;
    let lane = drawn(node.span, window.end())?;
    let whole = window.length().nanoseconds().max(1) as f64;
    Some(Fractions {
        offset: lane.start().since(window.start())?.nanoseconds() as f64 / whole,
        width: lane.length().nanoseconds() as f64 / whole,
    })
}

/// The length of a parent's window, for its caption. It comes from stamps alone: `now` was never observed.
pub(crate) fn window_caption(run: Run, parent: NodeId, language: Language) -> Option<String> {
    let length = run.index.extent(parent, None)?.length();
    let so_far = if run.index.has_running(parent) { language.pick(" so far", "（至今）") } else { "" };
    // One lone stamp is a place, not a length.
    let first_is_measured =
        run.snapshot.children(Some(parent)).next().is_some_and(|first| run.node(first).span.measured().is_some());
    let window = (length.nanoseconds() > 0 || first_is_measured).then(|| duration::brief(length))?;
    Some(say!(language, "window {window}{so_far}", "窗口 {window}{so_far}"))
}

/// A turn's bar on the dispatch scale.
#[derive(Clone, Debug, PartialEq)]
pub struct TurnBar {
    pub width: f64,

    pub title: String,
}

/// What turn bars are measured against. Times and counts are never mixed on one scale.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TurnScale {
    Nanoseconds(f64),
    Nodes(usize),
}

fn nodes_in(run: Run, turn: NodeId) -> usize {
    let outline = run.outline();
    let sub_calls = run.index.sub_calls_in(turn);
    (outline.number_in(None, outline.at(outline[turn].end - 1)) - outline[turn].number) as usize - sub_calls
}

impl TurnScale {
    pub fn of(run: Run) -> Self {
        let turns = run.index.turns();
        if turns.iter().any(|turn| run.index.turn_bar(*turn, run.snapshot).is_some()) {
            return Self::Nanoseconds(run.index.longest_turn(run.snapshot).nanoseconds().max(1) as f64);
        }
        Self::Nodes(turns.iter().map(|turn| nodes_in(run, *turn)).fold(1, usize::max))
    }

    pub fn bar(self, run: Run, turn: NodeId, language: Language) -> TurnBar {
        let nodes = counted(language, nodes_in(run, turn), "node", "个节点");
        let calls = counted(
            language,
            run.outline().calls_beneath(turn) - run.index.sub_calls_in(turn) - run.index.child_calls_in(turn),
            "call",
            "个调用",
        );
        let title = format!("{} · {nodes} · {calls}", explain::title(run, turn, language));
        match self {
            Self::Nanoseconds(longest) => {
                let length = run.index.turn_bar(turn, run.snapshot).map(Interval::length);
                TurnBar { width: length.unwrap_or_default().nanoseconds() as f64 / longest, title }
            }
            Self::Nodes(most) => TurnBar {
                width: nodes_in(run, turn) as f64 / most as f64,

                title: say!(language, "{title} · sized by node count, not by time", "{title} · 宽度按节点数而非时间"),
            },
        }
    }
}

/// What a row shows on the dispatch scale.
#[derive(Default)]
pub struct DispatchLane {
    pub bar: Option<Bar>,
    pub title: String,
    /// A parent's window, in words.
    pub caption: Option<String>,
}

impl DispatchLane {
    pub fn of(run: Run, id: NodeId, turns: TurnScale, now: Option<Instant>, budget: f64, language: Language) -> Self {
        let span = run.node(id).span;
        let from_start = |width| Fractions { offset: 0.0, width };
        let kind = RowKind::of(run, id);
        if kind == RowKind::Turn {
            let TurnBar { width, title, .. } = turns.bar(run, id, language);
            return Self { bar: Some(from_start(width).bar(span, budget)), title, caption: None };
        }
        let title = explain::title(run, id, language);
        let caption = window_caption(run, id, language);
        if run.index.window_owner(id, run.snapshot).is_none() {
            return Self { title, caption, ..Self::default() };
        }
        // With no time at all there is no place either, and the hollow mark stands at the start.
        let bar = fractions(run, id, now).unwrap_or(from_start(0.0)).bar(span, budget);
        let title = caption.map(|window| format!("{title} · {window}")).unwrap_or(title);
        Self { bar: Some(bar), title, ..Self::default() }
    }
}
