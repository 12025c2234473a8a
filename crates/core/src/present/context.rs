//! The chart of one conversation's requests, and the list beneath it.

use super::details::{long_name, short_name};
use super::money;
use super::ranking::RankedRow;
use super::row;
use crate::derive::context::{Conversation, RequestContext, owning_agent};
use crate::derive::cost::Prices;
use crate::derive::figure::Figure;
use crate::derive::totals::Totals;
use crate::derive::{Key, Run};
use crate::pace::Pace;
use crate::phrase::{Language, Words, count_with_noun, group_digits, say};
use crate::snapshot::{Body, NodeId, Usage};
use std::cmp::Reverse;

/// With more requests than this, each bar is the largest of several.
const MOST_BARS: usize = 400;
/// The length of the list beneath the chart.
const MOST_LISTED: usize = 8;
/// The chart has room for at least so many bars.
const FEWEST_BARS: usize = 16;
/// With more bars than this, there is no gap between them.
const MOST_SPACED_BARS: usize = 150;
/// On each side of a bar, as a share of its width.
const BAR_GAP: f64 = 0.1;
/// A context window more than this many times the tallest bar is left off the chart.
const LARGEST_WINDOW_RATIO: u64 = 4;
/// The share of the chart's width that a turn's number needs.
const TURN_MARK_WIDTH: f64 = 0.08;
pub const CHART_HEIGHT: f64 = 100.0;

/// How many of a call's first children are searched for a request.
const CHILDREN_SEARCHED: usize = 4;
/// How many levels of the tree, and how many siblings at each, are searched for the request that wrote a row.
const LEVELS_SEARCHED: usize = 3;
const SIBLINGS_SEARCHED: usize = 200;

/// One part of each bar.
#[derive(Clone, Copy)]
pub struct Band {
    pub name: &'static str,
    pub words: Words,
    pub count: fn(Usage) -> u64,
}

/// From the foot up.
pub const BANDS: [Band; 4] = [
    Band { name: "cache-read", words: Words("Cache read", "缓存读取"), count: |usage| usage.cache_read },
    Band { name: "cache-write", words: Words("Cache written", "缓存写入"), count: |usage| usage.cache_write },
    Band { name: "fresh", words: Words("Fresh", "未缓存"), count: |usage| usage.input },
    Band { name: "output", words: Words("Output", "输出"), count: |usage| usage.output },
];

/// One bar of the chart.
#[derive(Clone, Debug, PartialEq)]
pub struct ChartColumn {
    pub key: Key,
    /// The keys of the requests that the bar stands for.
    pub requests: Vec<Key>,
    /// Where in the run the request is, in words.
    pub location: String,
    pub usage: Option<Usage>,
    pub cost: Option<Figure<f64>>,
    pub missed: u64,
    pub follows_compaction: bool,
    pub turn: u32,
}

pub struct TurnMark {
    pub turn: u32,
    /// As a share of the chart's width.
    pub left: f64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Chart {
    /// The name of the subagent whose conversation this is.
    pub speaker: Option<String>,
    pub columns: Vec<ChartColumn>,
    pub requests: usize,
    pub peak: Option<u64>,
    pub window: Option<u64>,
    /// Each cache miss with its tokens, the largest first.
    pub misses: Vec<RankedRow>,
}

/// The conversation that a row is in or, for a call or a child session that has requests, the one inside it.
pub fn conversation_at(run: Run, id: NodeId) -> Option<NodeId> {
    if has_own_conversation(run, id) {
        return Some(id);
    }
    let owner = owning_agent(run, id).filter(|speaker| has_own_conversation(run, *speaker));
    owner.or(run.outline()[id].session)
}

fn has_own_conversation(run: Run, id: NodeId) -> bool {
    let node = run.node(id);
    if node.child().is_some() {
        return true;
    }
    let is_request = |child: NodeId| run.node(child).request().is_some();
    node.can_have_sub_calls() && run.snapshot.children(Some(id)).take(CHILDREN_SEARCHED).any(is_request)
}

/// The request that a row is, or was written by.
pub fn request_at(run: Run, id: NodeId) -> Option<NodeId> {
    let node = run.node(id);
    let start = if matches!(node.body, Body::Step { .. }) { node.links.last_child? } else { id };
    let outwards = std::iter::once(start).chain(run.snapshot.ancestors(start)).take(LEVELS_SEARCHED);
    let backwards_from = |id: NodeId| std::iter::successors(Some(id), |id| run.node(*id).links.previous);
    let mut candidates = outwards.flat_map(|id| backwards_from(id).take(SIBLINGS_SEARCHED));
    candidates.find(|id| run.node(*id).request().is_some())
}

impl Chart {
    pub async fn of(run: Run<'_>, speaker: Option<Key>, prices: &Prices, language: Language, pace: &Pace<'_>) -> Self {
        let speaker = speaker.and_then(|key| run.outline().find(key));
        let conversation = Conversation::all_in(run, speaker, pace).await.remove(&speaker).unwrap_or_default();
        let readings = &conversation.readings;
        let mut misses: Vec<_> = readings.iter().filter(|reading| reading.missed_tokens > 0).collect();
        misses.sort_by_key(|reading| Reverse(reading.missed_tokens));
        pace.pause_if_due().await;

        let requests_per_bar = readings.len().div_ceil(MOST_BARS).max(1);
        let columns =
            readings.chunks(requests_per_bar).filter_map(|chunk| ChartColumn::of(run, chunk, prices, language));
        Self {
            speaker: speaker.map(|id| speaker_name(run, id, language)),
            columns: columns.collect(),
            requests: readings.len(),
            peak: conversation.peak(),
            window: readings.iter().rev().find_map(|reading| run.node(reading.request).request()?.window),
            misses: misses.iter().take(MOST_LISTED).map(|miss| miss_line(run, miss, language)).collect(),
        }
    }

    /// The tokens at the top of the chart: the window, unless that would make the bars too short to read.
    fn top(&self) -> u64 {
        let heights = self.columns.iter().filter_map(|column| column.usage).map(Usage::total);
        let tallest = heights.max().unwrap_or(0).max(1);
        match self.window {
            Some(window) if window / LARGEST_WINDOW_RATIO <= tallest => window.max(tallest),
            _ => tallest,
        }
    }

    /// A bar is one unit wide.
    pub fn width(&self) -> f64 {
        self.columns.len().max(FEWEST_BARS) as f64
    }

    /// The y coordinate of the context window, if that is on the chart.
    pub fn window_y(&self) -> Option<f64> {
        let window = self.window?;
        let top = self.top();
        (window <= top).then(|| y_of(window, top))
    }

    /// The outline of each band, as an SVG path.
    pub fn bands(&self) -> [String; BANDS.len()] {
        let mut outlines = BANDS.map(|_| String::new());
        let top = self.top();
        let gap = if self.columns.len() > MOST_SPACED_BARS { 0.0 } else { BAR_GAP };
        for (index, column) in self.columns.iter().enumerate() {
            let Some(usage) = column.usage else { continue };
            let left = index as f64 + gap;
            let right = index as f64 + 1.0 - gap;
            let mut stacked = 0_u64;
            for (outline, band) in outlines.iter_mut().zip(BANDS) {
                let tokens = (band.count)(usage);
                if tokens == 0 {
                    continue;
                }
                let lower = y_of(stacked, top);
                stacked = stacked.saturating_add(tokens);
                let upper = y_of(stacked, top);
                *outline += &format!("M{left} {lower:.2}V{upper:.2}H{right}V{lower:.2}z");
            }
        }
        outlines
    }

    /// A line before each request that follows a compaction, as an SVG path.
    pub fn compactions(&self) -> String {
        let following = self.columns.iter().enumerate().filter(|(_, column)| column.follows_compaction);
        following.map(|(index, _)| format!("M{index} 0V{CHART_HEIGHT}")).collect()
    }

    /// The cost of each request as a line, in an SVG path. The dearest reaches the top.
    pub fn cost_line(&self) -> String {
        let Some(dearest) = self.dearest() else { return String::new() };
        let mut line = String::new();
        for (index, column) in self.columns.iter().enumerate() {
            let Some(cost) = column.cost else { continue };
            let follows_cost = index > 0 && self.columns[index - 1].cost.is_some();
            let level = CHART_HEIGHT * (1.0 - cost.value / dearest.value);
            line += &if follows_cost { format!("V{level:.2}h1") } else { format!("M{index} {level:.2}h1") };
        }
        line
    }

    /// The highest cost among the bars. `None` if none costs anything.
    pub fn dearest(&self) -> Option<Figure<f64>> {
        let costs = self.columns.iter().filter_map(|column| column.cost).filter(|cost| cost.value > 0.0);
        costs.max_by(|first, second| first.value.total_cmp(&second.value))
    }

    /// Where turns begin, as far as there is room for their numbers. None for a chart of one turn.
    pub fn turn_marks(&self) -> Vec<TurnMark> {
        let mut marks: Vec<TurnMark> = Vec::new();
        let mut last_turn = None;
        for (index, column) in self.columns.iter().enumerate() {
            let left = index as f64 / self.width();
            let has_room = marks.last().is_none_or(|mark| left - mark.left >= TURN_MARK_WIDTH)
                && left <= 1.0 - 2.0 * TURN_MARK_WIDTH;
            if last_turn.replace(column.turn) != Some(column.turn) && has_room {
                marks.push(TurnMark { turn: column.turn, left });
            }
        }
        if marks.len() > 1 { marks } else { Vec::new() }
    }

    pub fn top_label(&self, language: Language) -> String {
        let top = group_digits(self.top());
        if self.window == Some(self.top()) {
            say!(language, "{top}, the context window", "{top}（上下文窗口）")
        } else {
            top
        }
    }

    pub fn caption(&self, language: Language) -> String {
        let mut pieces = vec![count_with_noun(language, self.requests, "request", "次请求")];
        if let Some(peak) = self.peak.map(group_digits) {
            pieces.push(say!(language, "peak context {peak}", "上下文峰值 {peak}"));
        }
        if let Some(window) = self.window.map(group_digits) {
            pieces.push(say!(language, "window {window}", "窗口 {window}"));
        }
        if self.columns.len() < self.requests {
            pieces.push(language.pick("each bar is the largest of several", "每根柱为数次请求中最大的一次").into());
        }
        pieces.join(" · ")
    }
}

impl ChartColumn {
    /// Shows the reading with the largest cache miss, or else the largest input.
    fn of(run: Run, readings: &[RequestContext], prices: &Prices, language: Language) -> Option<Self> {
        let outline = run.outline();
        let shown = readings.iter().max_by_key(|reading| (reading.missed_tokens, reading.size))?;
        Some(Self {
            key: outline[shown.request].key,
            requests: readings.iter().map(|reading| outline[reading.request].key).collect(),
            location: request_location(run, shown.request, language),
            usage: shown.usage,
            cost: Totals::of_nodes(run, [shown.request].into_iter(), prices).cost(),
            missed: shown.missed_tokens,
            follows_compaction: readings.iter().any(|reading| reading.follows_compaction),
            turn: run.turn_number(shown.request),
        })
    }

    /// The request's location, and whether it missed the cache or follows a compaction.
    pub fn location_with_marks(&self, language: Language) -> String {
        let mut pieces = vec![self.location.as_str()];
        if self.missed > 0 {
            pieces.push(language.pick("cache miss", "缓存未命中"));
        }
        if self.follows_compaction {
            pieces.push(language.pick("after compaction", "压缩之后"));
        }
        pieces.join(" · ")
    }

    pub fn caption(&self, language: Language) -> String {
        let tokens = match self.usage {
            Some(usage) => row::format_usage(usage, language),
            None => language.pick("tokens not logged", "未记录用量").into(),
        };
        let mut pieces = vec![self.location_with_marks(language), tokens];
        if self.cost.is_some() {
            pieces.push(money::estimate(self.cost));
        }
        pieces.join(" · ")
    }
}

/// The y coordinate of a count of tokens, in a chart that reaches to `top` tokens.
fn y_of(tokens: u64, top: u64) -> f64 {
    CHART_HEIGHT * (1.0 - tokens as f64 / top as f64)
}

fn speaker_name(run: Run, id: NodeId, language: Language) -> String {
    if run.node(id).call().is_some() { short_name(run, id, language) } else { long_name(run, id, language) }
}

fn request_location(run: Run, request: NodeId, language: Language) -> String {
    row::request_location(run, request, language).trim_end().to_string()
}

fn miss_line(run: Run, miss: &RequestContext, language: Language) -> RankedRow {
    let name = request_location(run, miss.request, language);
    RankedRow { name, figure: group_digits(miss.missed_tokens), key: run.outline()[miss.request].key }
}
