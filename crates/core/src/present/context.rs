//! The chart of one conversation's requests, and the lists beneath it.

use super::details::{long_name, short_name};
use super::money;
use super::row::{self, request_place};
use crate::derive::context::{Conversation, Reading, speaker};
use crate::derive::cost::Prices;
use crate::derive::figure::Figure;
use crate::derive::totals::Totals;
use crate::derive::{Key, Run};

use crate::pace::Pace;
use crate::phrase::{Language, Words, counted, grouped, say};

use crate::snapshot::{Body, NodeId, Usage};

/// With more requests than this, each bar is the largest of several.
const MOST_BARS: usize = 400;
const LISTED: usize = 8;
/// The chart has room for at least so many bars.
const FEWEST_BARS: usize = 16;
pub const CHART_HEIGHT: f64 = 100.0;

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

#[derive(Clone, Debug, PartialEq)]
pub struct Column {
    pub key: Key,
    /// The keys of the requests that it stands for.
    pub requests: Vec<Key>,
    pub place: String,
    pub usage: Option<Usage>,
    pub cost: Option<Figure<f64>>,
    pub missed: u64,
    pub follows_compaction: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Chart {
    /// The subagent that it is of.
    pub speaker: Option<String>,
    pub columns: Vec<Column>,
    pub requests: usize,
    pub peak: Option<u64>,
    pub window: Option<u64>,
    /// Each one's place and tokens, the largest first.
    pub misses: Vec<(String, String, Key)>,
    pub growth: Vec<(String, String, Key)>,
}

/// The conversation that a row is in or, for a call or a child session that has requests, the one inside it.
pub fn conversation_at(run: Run, id: NodeId) -> Option<NodeId> {
    let has_own = |id: &NodeId| {
        let node = run.node(*id);
        node.child().is_some()
            || (node.dispatches()
                && run.snapshot.children(Some(*id)).take(4).any(|id| run.node(id).request().is_some()))
    };
    Some(id).filter(has_own).or_else(|| speaker(run, id).filter(has_own)).or(run.outline()[id].session)
}

/// The request that a row is, or was written by.
pub fn request_at(run: Run, id: NodeId) -> Option<NodeId> {
    let last = if matches!(run.node(id).body, Body::Step { .. }) { run.node(id).links.last_child? } else { id };
    let before = |id: NodeId| std::iter::successors(Some(id), |id| run.node(*id).links.previous).take(200);
    let outwards = [last].into_iter().chain(run.snapshot.ancestors(last)).take(3);
    outwards.flat_map(before).find(|id| run.node(*id).request().is_some())
}

impl Chart {
    pub async fn of(run: Run<'_>, speaker: Option<Key>, prices: &Prices, language: Language, pace: &Pace<'_>) -> Self {
        let outline = run.outline();
        let speaker = speaker.and_then(|key| run.outline().find(key));
        let conversation = Conversation::all_in(run, speaker, pace).await.remove(&speaker).unwrap_or_default();
        let readings = &conversation.readings;
        let place = |id: NodeId| request_place(run, id, language).trim_end().to_string();
        let column = |some: &[Reading]| {
            let shown = some.iter().max_by_key(|reading| (reading.missed, reading.size))?;
            Some(Column {
                key: outline[shown.request].key,
                requests: some.iter().map(|reading| outline[reading.request].key).collect(),
                place: place(shown.request),
                usage: shown.usage,
                cost: Totals::of_nodes(run, [shown.request].into_iter(), prices).cost(),
                missed: shown.missed,
                follows_compaction: some.iter().any(|reading| reading.follows_compaction),
            })
        };
        let mut misses: Vec<_> = readings.iter().filter(|reading| reading.missed > 0).collect();
        misses.sort_by_key(|reading| std::cmp::Reverse(reading.missed));
        let growth = conversation.growth.iter().take(LISTED).map(|growth| {
            let tokens = format!("{}{}", if growth.is_estimate { "~" } else { "" }, grouped(growth.tokens));
            (long_name(run, growth.cause, language), tokens, outline[growth.cause].key)
        });
        pace.breathe().await;
        Self {
            speaker: speaker.map(|id| {
                if run.node(id).call().is_some() { short_name(run, id, language) } else { long_name(run, id, language) }
            }),
            columns: readings.chunks(readings.len().div_ceil(MOST_BARS).max(1)).filter_map(column).collect(),
            requests: readings.len(),
            peak: conversation.peak(),
            window: readings.iter().rev().find_map(|reading| run.node(reading.request).request()?.window),
            misses: misses
                .iter()
                .take(LISTED)
                .map(|miss| (place(miss.request), grouped(miss.missed), outline[miss.request].key))
                .collect(),
            growth: growth.collect(),
        }
    }

    /// The tokens at the top of the chart: the window, unless that would make slivers of the bars.
    fn top(&self) -> u64 {
        let tallest = self.columns.iter().filter_map(|column| column.usage).map(Usage::total).max().unwrap_or(0).max(1);
        self.window.filter(|window| *window / 4 <= tallest).unwrap_or(0).max(tallest)
    }

    /// A bar is one unit wide.
    pub fn width(&self) -> f64 {
        self.columns.len().max(FEWEST_BARS) as f64
    }

    fn level(tokens: u64, top: u64) -> f64 {
        CHART_HEIGHT * (1.0 - tokens as f64 / top as f64)
    }

    pub fn window_level(&self) -> Option<f64> {
        self.window.filter(|window| *window <= self.top()).map(|window| Self::level(window, self.top()))
    }

    /// The outline of each band, as an SVG path.
    pub fn bands(&self) -> [String; BANDS.len()] {
        let mut outlines = BANDS.map(|_| String::new());
        let top = self.top();
        let gap = if self.columns.len() > 150 { 0.0 } else { 0.1 };
        for (place, usage) in
            self.columns.iter().enumerate().filter_map(|(place, column)| Some((place as f64, column.usage?)))
        {
            let mut below = 0_u64;
            for (outline, band) in outlines.iter_mut().zip(BANDS).filter(|(_, band)| (band.count)(usage) > 0) {
                let foot = Self::level(below, top);
                below = below.saturating_add((band.count)(usage));
                *outline += &format!(
                    "M{0} {foot:.2}V{1:.2}H{2}V{foot:.2}z",
                    place + gap,
                    Self::level(below, top),
                    place + 1.0 - gap
                );
            }
        }
        outlines
    }

    /// A line before each request that follows a compaction, as an SVG path.
    pub fn compactions(&self) -> String {
        let following = self.columns.iter().enumerate().filter(|(_, column)| column.follows_compaction);
        following.map(|(place, _)| format!("M{place} 0V{CHART_HEIGHT}")).collect()
    }

    pub fn top_label(&self, language: Language) -> String {
        let top = grouped(self.top());
        match self.window {
            Some(window) if window == self.top() => say!(language, "{top}, the context window", "{top}（上下文窗口）"),
            _ => top,
        }
    }

    pub fn caption(&self, language: Language) -> String {
        let pieces = [
            Some(counted(language, self.requests, "request", "次请求")),
            self.peak.map(grouped).map(|peak| say!(language, "peak context {peak}", "上下文峰值 {peak}")),
            self.window.map(grouped).map(|window| say!(language, "window {window}", "窗口 {window}")),
            (self.columns.len() < self.requests)
                .then(|| language.pick("each bar is the largest of several", "每根柱为数次请求中最大的一次").into()),
        ];
        pieces.into_iter().flatten().collect::<Vec<_>>().join(" · ")
    }
}

impl Column {
    pub fn marked_place(&self, language: Language) -> String {
        let marks = [
            (self.missed > 0).then_some(language.pick("cache miss", "缓存未命中")),
            self.follows_compaction.then_some(language.pick("after compaction", "压缩之后")),
        ];
        marks.into_iter().flatten().fold(self.place.clone(), |place, mark| format!("{place} · {mark}"))
    }

    pub fn caption(&self, language: Language) -> String {
        let tokens = self
            .usage
            .map_or(language.pick("tokens not logged", "未记录用量").into(), |usage| row::tokens(usage, language));
        let cost = self.cost.map(|_| format!(" · {}", money::estimate(self.cost))).unwrap_or_default();
        format!("{} · {tokens}{cost}", self.marked_place(language))
    }
}
