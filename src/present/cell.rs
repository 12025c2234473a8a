//! A row as one list shows it.

use super::explain;
use super::listed::Listed;
use super::place::Tab;
use super::row::{Row, RowKind};
use crate::derive::search::Needle;
use crate::derive::{Run, Shape};
use crate::phrase::{Language, counted, say};
use crate::snapshot::{Length, NodeId, Timing};
use serde::Serialize;

const INDENT: f64 = 28.0;
/// Deeper rows stand at this level and say how deep they are.
const DEEPEST_INDENT: u32 = 12;

/// Text in pieces, each of which is a search hit or not.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Marked(pub Vec<(String, bool)>);

impl Marked {
    pub fn new(text: &str, needle: Option<&Needle>) -> Self {
        let (mut pieces, mut at) = (Vec::new(), 0);
        for hit in needle.map(|needle| needle.ranges(text)).unwrap_or_default() {
            pieces.extend([(text[at..hit.start].to_string(), false), (text[hit.clone()].to_string(), true)]);
            at = hit.end;
        }
        pieces.push((text[at..].to_string(), false));
        pieces.retain(|(piece, _)| !piece.is_empty());
        Self(pieces)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Tone {
    Plain,
    Odd,
    Exit,
    Failures,
    Failed,
}

/// What went wrong or is odd, in words, so that colour is never the only sign.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Badge(pub Tone, pub String);

/// What the user has done to a row.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Handling {
    pub is_folded: bool,
    pub is_selected: bool,
    pub is_on_chain: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Cell {
    pub row: Row,
    pub handling: Handling,
    pub level: u32,
    pub turn: u32,
    pub length: Option<Length>,
    /// `None` if there is nothing beneath it.
    pub expanded: Option<bool>,
    pub is_hit: bool,
    pub name: Marked,
    pub text: Marked,
    pub badges: Vec<Badge>,
    /// What the duration's sign means.
    pub duration_title: Option<&'static str>,
}

impl Cell {
    /// `needle` is given if the row is a hit.
    pub fn of(
        list: Listed,
        id: NodeId,
        shape: Shape,
        handling: Handling,
        needle: Option<&Needle>,
        language: Language,
    ) -> Self {
        let (run, row) = (list.run, Row::describe(list.run, id, shape, language));
        let expanded = list.has_children(id).then_some(!handling.is_folded);
        Self {
            handling,
            level: level(run, id, if shape == Shape::TRAJECTORY { Tab::Trajectory } else { Tab::Waterfall }),
            turn: run.turn_number(id),
            length: if row.is_background { run.node(id).work() } else { run.node(id).span }.length(),
            expanded,
            is_hit: needle.is_some(),
            name: Marked::new(&row.name, needle),
            text: Marked::new(&row.text, needle),
            badges: badges(&row, expanded == Some(false), language),
            duration_title: match row.timing {
                Some(Timing::Running) => Some(language.pick("running", "运行中")),
                Some(Timing::Unknown) => Some(language.pick("duration unknown", "时长未知")),
                _ => explain::bound(row.bound).map(|words| words.say(language)),
            },
            row,
        }
    }

    /// In pixels.
    pub fn indent(&self) -> f64 {
        f64::from(self.row.nesting.min(DEEPEST_INDENT)) * INDENT
    }
}

fn level(run: Run, id: NodeId, tab: Tab) -> u32 {
    let (place, node) = (&run.outline()[id], run.node(id));
    let is_grouped = tab == Tab::Trajectory && (place.nesting > 0 || node.links.parent != Some(place.turn));
    if place.turn == id { 1 } else { 2 + u32::from(is_grouped) + place.nesting }
}

fn badges(row: &Row, is_folded: bool, language: Language) -> Vec<Badge> {
    let (calls, failures, depth, is_cell) =
        (row.calls_beneath, row.failures_beneath, row.nesting, row.number.is_some());
    let hidden = || {
        if is_cell {
            counted(language, calls, "sub-call", "个子调用")
        } else {
            counted(language, calls, "call", "个调用")
        }
    };
    let badges = [
        (Tone::Plain, (row.inherited && row.kind == RowKind::Turn).then(|| language.pick("inherited", "继承").into())),
        (Tone::Plain, (depth > DEEPEST_INDENT).then(|| say!(language, "level {depth}", "第 {depth} 层"))),
        (Tone::Plain, row.is_background.then(|| language.pick("in the background", "后台运行").into())),
        (
            Tone::Odd,
            match row.missing_logs {
                0 => None,
                1 => Some(language.pick("log missing", "缺少日志").into()),
                count => Some(say!(language, "{count} logs missing", "缺少 {count} 份日志")),
            },
        ),
        (Tone::Exit, row.stopped.map(|stop| explain::stop(stop).say(language).into())),
        (Tone::Odd, row.oddity.map(Into::into)),
        (Tone::Plain, (is_folded && calls > 0).then(hidden)),
        (Tone::Exit, row.exit_code.map(|code| say!(language, "exit {code}", "退出码 {code}"))),
        (
            Tone::Failures,
            (failures > 0 && (is_folded || is_cell)).then(|| say!(language, "{failures} failed", "{failures} 个失败")),
        ),
        (Tone::Failed, row.failed.then(|| language.pick("✕ failed", "✕ 失败").into())),
    ];
    badges.into_iter().filter_map(|(tone, text)| Some(Badge(tone, text?))).collect()
}
