//! A row as one list shows it.

use super::explain;
use super::listed::Listed;
use super::payload::inert;
use super::place::Tab;
use super::row::{Row, RowKind};
use super::{row, turn};
use crate::derive::search::{Needle, Search};
use crate::derive::{Key, Run, Shape};
use crate::phrase::{Language, counted, say};
use crate::snapshot::{Body, Length, NodeId, Timing};
use rustc_hash::FxHashSet;
use serde::Serialize;

const INDENT: f64 = 28.0;
/// Deeper rows stand at this level and say how deep they are.
const DEEPEST_INDENT: u32 = 12;

/// Text in pieces, each of which is a search hit or not.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Marked(pub Vec<(String, bool)>);

impl Marked {
    pub fn new(text: &str, needle: Option<&Needle>) -> Self {
        let mut pieces = Vec::new();
        let mut at = 0;
        for hit in needle.map(|needle| needle.ranges(text)).unwrap_or_default() {
            pieces.extend([(text[at..hit.start].to_string(), false), (text[hit.clone()].to_string(), true)]);
            at = hit.end;
        }
        pieces.push((text[at..].to_string(), false));
        pieces.retain(|(piece, _)| !piece.is_empty());
        Self(pieces)
    }

    fn has_hit(&self) -> bool {
        self.0.iter().any(|(_, is_hit)| *is_hit)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Tone {
    Plain,
    Hits,
    Odd,
    Exit,
    Failures,
    Failed,
}

/// What went wrong or is odd, in words, so that colour is never the only sign.
#[derive(Clone, Debug, PartialEq)]
pub struct Badge(pub Tone, pub String);

/// What the user has done to a row.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Handling {
    pub is_folded: bool,
    pub is_selected: bool,
    pub is_on_chain: bool,
    pub is_lit: bool,
}

/// The mark on a row for the step or the request before it, which has no row of its own.
#[derive(Clone, Debug, PartialEq)]
pub struct Preface {
    pub key: Key,
    pub step: Option<u32>,
    pub has_reasoning: bool,
    pub title: String,
    /// `None` if folding it would hide nothing.
    pub expanded: Option<bool>,
    pub is_selected: bool,
    pub is_hit: bool,
}

/// What the user has done to the run.
#[derive(Clone, Copy)]
pub struct Handled<'a> {
    pub folds: &'a FxHashSet<Key>,
    pub selected: Option<Key>,
    pub is_on_chain: bool,
    pub is_lit: bool,
    /// It stands above the list, away from its rows.
    pub is_sticky: bool,
    pub hits: &'a Search,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cell {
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
    /// A path's folders, and its name with the slash before it.
    pub path: [Marked; 2],
    pub error: Marked,
    /// Where the search's text is, if the row does not show it.
    pub excerpt: Marked,
    pub preface: Option<Preface>,
    pub badges: Vec<Badge>,
    /// What the duration's sign means.
    pub duration_title: Option<&'static str>,
}

impl Cell {
    pub fn of(list: Listed, id: NodeId, handled: Handled, language: Language) -> Self {
        let run = list.run;
        let shape = list.rows.shape();
        let key = list.run.outline()[id].key;
        let is_selected = handled.selected.and_then(|selected| list.shown_as(selected)) == Some(id);
        let handling = Handling {
            is_folded: handled.folds.contains(&key),
            is_selected,
            is_on_chain: handled.is_on_chain,
            is_lit: handled.is_lit,
        };
        let mut row = Row::describe(run, id, shape, language);
        let expanded = list.has_children(id).then_some(!handling.is_folded);
        let preface = (shape == Shape::TRAJECTORY).then(|| Preface::of(run, id, handled, language)).flatten();
        if row.kind == RowKind::Turn && (handling.is_folded || handled.is_sticky || shape != Shape::TRAJECTORY) {
            row.text = inert(&turn::prompt(run, id));
        }
        if row.kind == RowKind::Turn && handling.is_folded {
            row.aside = turn::deeds(run, id, language);
        } else if row.aside.is_empty() && preface.is_some() && row.kind != RowKind::Group {
            row.aside = row::model_time(run, requests_before(run, id), language).unwrap_or_default();
        }
        let folded_step = preface
            .as_ref()
            .filter(|preface| preface.expanded == Some(false))
            .and_then(|preface| run.outline().find(preface.key));
        let closed = folded_step.or(Some(id).filter(|_| expanded == Some(false)));
        let hit = [id]
            .into_iter()
            .chain(run.led_by(id).filter(|_| preface.is_some()))
            .find(|id| handled.hits.is_hit(run, *id));
        let needle = handled.hits.needle().filter(|_| hit.is_some());
        let (folders, name) = row.path.split_at(row.path.trim_end_matches('/').rfind(['/', '\\']).unwrap_or(0));
        let [name_shown, text, folders, name, error] =
            [&row.name, &row.text, folders, name, &row.error].map(|text| Marked::new(text, needle));
        let is_in_sight = [&name_shown, &folders, &name, &error].iter().any(|shown| shown.has_hit())
            || text.0.iter().take_while(|(_, is_hit)| !is_hit).map(|(piece, _)| piece.len()).sum::<usize>() < 60
                && text.has_hit();
        Self {
            handling,
            level: level(run, id, if shape == Shape::TRAJECTORY { Tab::Trajectory } else { Tab::Waterfall }),
            turn: run.turn_number(id),
            length: if row.is_background { run.node(id).work() } else { run.node(id).span }.length(),
            expanded,
            is_hit: needle.is_some(),
            name: name_shown,
            text,
            path: [folders, name],
            error,
            excerpt: hit
                .filter(|_| !is_in_sight)
                .map(|hit| excerpt(run, hit, handled.hits, language))
                .unwrap_or_default(),
            badges: closed
                .map(|closed| hidden(run, id, closed, handled.hits, language))
                .into_iter()
                .flatten()
                .chain(badges(&row, closed.is_some(), language))
                .collect(),
            preface,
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
    let place = &run.outline()[id];
    let node = run.node(id);
    let is_grouped = tab == Tab::Trajectory && (place.nesting > 0 || node.links.parent != Some(place.turn));
    if place.turn == id { 1 } else { 2 + u32::from(is_grouped) + place.nesting }
}

fn requests_before(run: Run<'_>, row: NodeId) -> impl Iterator<Item = NodeId> {
    run.led_by(row).filter(move |id| run.node(*id).request().is_some())
}

impl Preface {
    fn of(run: Run, row: NodeId, handled: Handled, language: Language) -> Option<Self> {
        // While a step has only its request, its header stands for that.
        let own = run.node(row).links.first_child.filter(|request| run.lead(*request) == Some(row));
        let led: Vec<NodeId> = run.led_by(row).chain(own).collect();
        let first = *led.last()?;
        let outline = run.outline();
        let step = if let Body::Step { number } = run.node(first).body { Some(number) } else { None };
        let has_reasoning =
            led.iter().any(|id| run.node(*id).request().is_some_and(|request| !request.reasoning.is_empty()));
        let is_inside_call = run.node(first).links.parent.is_some_and(|parent| run.node(parent).dispatches());
        let said = [
            step.map(|number| say!(language, "Step {number}", "步骤 {number}")),
            row::figures(run, requests_before(run, row), language),
            has_reasoning.then(|| language.pick("with reasoning", "含推理").into()),
        ];
        (step.is_some() || has_reasoning || is_inside_call).then(|| Self {
            key: outline[first].key,
            step,
            has_reasoning,
            title: said.into_iter().flatten().collect::<Vec<_>>().join(" · "),
            expanded: (outline[first].end > outline[row].position + 1 && step.is_some())
                .then(|| !handled.folds.contains(&outline[first].key)),
            is_selected: led.iter().any(|id| Some(outline[*id].key) == handled.selected),
            is_hit: led.iter().any(|id| handled.hits.is_hit(run, *id)),
        })
    }
}

fn excerpt(run: Run, id: NodeId, hits: &Search, language: Language) -> Marked {
    match hits.excerpts(run, id, 1, 10).pop() {
        Some(words) => Marked::new(&inert(&words.replace(['\n', '\t', '\r'], " ")), hits.needle()),
        None => Marked(vec![(language.pick("match inside", "内有匹配").into(), true)]),
    }
}

/// What the fold of `closed` hides after its row.
fn hidden(run: Run, row: NodeId, closed: NodeId, hits: &Search, language: Language) -> impl Iterator<Item = Badge> {
    let outline = run.outline();
    let found = hits.positions(run);
    let before = |position: u32| found.partition_point(|hit| *hit < position);
    let matches = before(outline[closed].end) - before(outline[row].position + 1);
    let calls =
        outline.calls_beneath(closed).saturating_sub(usize::from(closed != row && run.node(row).call().is_some()));
    let failures = if closed == row {
        0
    } else {
        outline.failures_beneath(closed) - usize::from(run.node(row).failed()) - outline.failures_beneath(row)
    };
    let calls = match RowKind::of(run, closed) {
        _ if calls == 0 => None,
        RowKind::Turn => None,
        RowKind::Tool | RowKind::Sub => Some(counted(language, calls, "sub-call", "个子调用")),
        _ if closed != row => Some(say!(language, "+{calls} more", "另有 {calls} 个")),
        _ => Some(counted(language, calls, "call", "个调用")),
    };
    let badges = [
        (Tone::Hits, (matches > 0).then(|| say!(language, "{matches} found inside", "内有 {matches} 个匹配"))),
        (Tone::Plain, calls),
        (Tone::Failures, (failures > 0).then(|| say!(language, "{failures} more failed", "另有 {failures} 个失败"))),
    ];
    badges.into_iter().filter_map(|(tone, text)| Some(Badge(tone, text?)))
}

fn badges(row: &Row, is_folded: bool, language: Language) -> Vec<Badge> {
    let failures = row.failures_beneath;
    let depth = row.nesting;
    let is_cell = row.number.is_some();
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
        (Tone::Exit, row.exit_code.map(|code| say!(language, "exit {code}", "退出码 {code}"))),
        (
            Tone::Failures,
            (failures > 0 && (is_folded || is_cell)).then(|| say!(language, "{failures} failed", "{failures} 个失败")),
        ),
        (Tone::Failed, row.failed.then(|| language.pick("✕ failed", "✕ 失败").into())),
    ];
    badges.into_iter().filter_map(|(tone, text)| Some(Badge(tone, text?))).collect()
}
