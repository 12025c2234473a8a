//! Where bars go on the Waterfall's Dispatch scale, on which each parent's sub-calls fill the same width. Lanes store
//! times; fractions are worked out only when asked for.

use super::row::RowKind;
use super::{duration, explain};
use crate::derive::Run;
use crate::derive::account::Part;
use crate::phrase::{Language, count_with_noun, say};
use crate::snapshot::{Instant, Interval, NodeId, Span};
use serde::Serialize;

/// In pixels.
const MIN_BAR_WIDTH: f64 = 4.0;
/// An unknown span has no width of its own. Its mark is wide enough to look hollow.
const UNKNOWN_MARK_WIDTH: f64 = 10.0;

/// Like `f64::clamp`, but `least` wins if the two cross, as they do in a view with no room.
pub fn clamp_or_least(value: f64, least: f64, most: f64) -> f64 {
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
        let node = run.node(id);
        if node.failed() {
            return Self::Failed;
        }
        match Part::of(run, id, None) {
            Some(Part::Model) => Self::Model,
            Some(Part::Tools) => Self::Tools,
            Some(Part::Program) => Self::Program,
            Some(Part::Person) => Self::Person,
            Some(Part::Retry) => Self::Retry,
            Some(Part::Compaction) => Self::Compaction,
            None if node.child().is_some() => Self::Tools,
            _ => Self::Turn,
        }
    }
}

/// A bar's start and width, as fractions of a window of time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BarFractions {
    pub offset: f64,
    pub width: f64,
}

/// A bar's start and width, in pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bar {
    pub left: f64,
    pub width: f64,
}

impl BarFractions {
    /// Scales to a lane's width. A thin bar is widened and kept inside; the fractions themselves are untouched.
    pub fn bar(self, span: Span, lane_width: f64) -> Bar {
        let min_width = if span.reason().is_some() { UNKNOWN_MARK_WIDTH } else { MIN_BAR_WIDTH };
        let width = (self.width * lane_width).max(min_width).min(lane_width);
        let left = clamp_or_least(self.offset * lane_width, 0.0, lane_width - width);
        Bar { left, width }
    }

    fn from_start(width: f64) -> Self {
        Self { offset: 0.0, width }
    }
}

/// What a span covers when drawn: a running one reaches to `until`, and an unknown one is its one known time.
pub fn drawn_interval(span: Span, until: Instant) -> Option<Interval> {
    match span {
        Span::Measured(interval) => Some(interval),
        Span::Running(start) => Interval::new(start, until.max(start)),
        Span::Unknown { start, end, .. } => start.or(end).map(Interval::at),
    }
}

/// A sub-call's share of its parent's dispatch window.
pub fn dispatch_fractions(run: Run, id: NodeId, now: Option<Instant>) -> Option<BarFractions> {
    let owner = run.index.window_owner(id, run.snapshot)?;
    let window = run.index.window(owner, now)?;
    let interval = drawn_interval(run.node(id).span, window.end())?;
    let delay = interval.start().since(window.start())?;
    let window_nanoseconds = window.length().nanoseconds().max(1) as f64;
    Some(BarFractions {
        offset: delay.nanoseconds() as f64 / window_nanoseconds,
        width: interval.length().nanoseconds() as f64 / window_nanoseconds,
    })
}

/// The length of a parent's window, for its caption. Only logged stamps count, since `now` was never observed.
pub(crate) fn window_caption(run: Run, parent: NodeId, language: Language) -> Option<String> {
    let length = run.index.extent(parent, None)?.length();
    let first_child = run.snapshot.children(Some(parent)).next();
    let first_is_measured = first_child.is_some_and(|child| run.node(child).span.measured().is_some());
    // One lone stamp is an instant, not a length.
    let has_length = length.nanoseconds() > 0 || first_is_measured;
    if !has_length {
        return None;
    }
    let window = duration::brief(length);
    let so_far = if run.index.has_running(parent) { language.pick(" so far", "（至今）") } else { "" };
    Some(say!(language, "window {window}{so_far}", "窗口 {window}{so_far}"))
}

/// A turn's bar on the dispatch scale.
#[derive(Clone, Debug, PartialEq)]
pub struct TurnBar {
    /// As a fraction of the widest turn's.
    pub width: f64,
    pub title: String,
}

/// What turn bars are measured against. Times and counts are never mixed on one scale.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TurnScale {
    Nanoseconds(f64),
    Nodes(usize),
}

/// How many numbered rows a turn has, apart from its sub-calls.
fn node_count(run: Run, turn: NodeId) -> usize {
    let outline = run.outline();
    let last_node = outline.at(outline[turn].end - 1);
    let numbered_rows = outline.number_in(None, last_node) - outline[turn].number;
    numbered_rows as usize - run.index.sub_calls_in(turn)
}

impl TurnScale {
    pub fn of(run: Run) -> Self {
        let turns = run.index.turns();
        let any_is_timed = turns.iter().any(|turn| run.index.turn_bar(*turn, run.snapshot).is_some());
        if any_is_timed {
            let longest = run.index.longest_turn(run.snapshot);
            return Self::Nanoseconds(longest.nanoseconds().max(1) as f64);
        }
        let most_nodes = turns.iter().map(|turn| node_count(run, *turn)).fold(1, usize::max);
        Self::Nodes(most_nodes)
    }

    pub fn bar(self, run: Run, turn: NodeId, language: Language) -> TurnBar {
        let node_count = node_count(run, turn);
        let nodes = count_with_noun(language, node_count, "node", "个节点");
        let call_count =
            run.outline().calls_beneath(turn) - run.index.sub_calls_in(turn) - run.index.child_calls_in(turn);
        let calls = count_with_noun(language, call_count, "call", "个调用");
        let title = format!("{} · {nodes} · {calls}", explain::title(run, turn, language));
        match self {
            Self::Nanoseconds(longest) => {
                let length = run.index.turn_bar(turn, run.snapshot).map(Interval::length).unwrap_or_default();
                TurnBar { width: length.nanoseconds() as f64 / longest, title }
            }
            Self::Nodes(most) => TurnBar {
                width: node_count as f64 / most as f64,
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
    pub fn of(
        run: Run,
        id: NodeId,
        turn_scale: TurnScale,
        now: Option<Instant>,
        lane_width: f64,
        language: Language,
    ) -> Self {
        let span = run.node(id).span;
        if RowKind::of(run, id) == RowKind::Turn {
            let TurnBar { width, title } = turn_scale.bar(run, id, language);
            let bar = BarFractions::from_start(width).bar(span, lane_width);
            return Self { bar: Some(bar), title, caption: None };
        }
        let title = explain::title(run, id, language);
        let caption = window_caption(run, id, language);
        if run.index.window_owner(id, run.snapshot).is_none() {
            return Self { bar: None, title, caption };
        }
        // A call with no time at all has no position either, so its hollow mark stands at the start.
        let fractions = dispatch_fractions(run, id, now).unwrap_or(BarFractions::from_start(0.0));
        let title = match caption {
            Some(caption) => format!("{title} · {caption}"),
            None => title,
        };
        Self { bar: Some(fractions.bar(span, lane_width)), title, caption: None }
    }
}
