//! A row's state, and the pieces of it that both views draw.

use super::Session;
use super::browser::pixels;
use super::dom::element;
use super::place::Tab;
use super::reactive::Derived;
use crate::derive::row::{Row, RowKind};
use crate::derive::search::Needle;
use crate::derive::{Key, Run};
use crate::phrase::{Language, counted, say};
use crate::snapshot::{Length, NodeId};
use leptos::prelude::*;
use std::ops::Range;

const INDENT: f64 = 28.0;
/// Deeper rows stand at this level and say how deep they are.
const DEEPEST_INDENT: u32 = 12;

/// The keys of the critical chain, in order of key, while it is being shown.
pub(super) type Marks = Derived<Vec<Key>>;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Cell {
    pub row: Row,
    pub language: Language,
    level: u32,
    turn: u32,
    length: Option<Length>,
    /// `None` if there is nothing beneath it.
    pub expanded: Option<bool>,
    selected: bool,
    on_chain: bool,
    has_own_log: bool,
    is_hit: bool,
    name_hits: Vec<Range<usize>>,
    text_hits: Vec<Range<usize>>,
}

impl Cell {
    pub fn describe(session: Session, tab: Tab, key: Key, marks: Marks) -> Self {
        let (language, shape, search) = (session.language(), session.shape(tab), session.search.read());
        let describe = |list: super::listed::Listed| {
            let (run, id) = (list.run, list.run.outline().find(key)?);
            let row = Row::describe(run, id, shape, language);
            let needle = search.needle().filter(|_| search.is_hit(run, id));
            Some(Self {
                language,
                level: level(run, id, tab),
                turn: run.turn_number(id),
                length: run.node(id).span.length(),
                expanded: list.has_children(id).then(|| !session.is_folded(key)),
                selected: session.selected.get() == Some(key),
                on_chain: marks.read().binary_search(&key).is_ok(),
                has_own_log: session.library.read().children_of(key).next().is_some(),
                is_hit: needle.is_some(),
                name_hits: hits(needle, &row.name),
                text_hits: hits(needle, &row.text),
                row,
            })
        };
        session.with_list(tab, describe).unwrap_or_default()
    }

    pub fn attributes(&self, tab: Tab) -> [(&'static str, Option<String>); 16] {
        let (row, is_cell) = (&self.row, tab == Tab::Trajectory && self.row.number.is_some());
        let flag = |is_set: bool| is_set.then(String::new);
        let sort = match row.kind {
            RowKind::Turn => "turn",
            RowKind::Group => "group",
            RowKind::Note | RowKind::Request => "note",
            _ => "cell",
        };
        [
            ("data-row", Some(sort.into())),
            ("data-kind", row.kind.cell_name().filter(|_| is_cell).map(Into::into)),
            ("data-index", row.number.filter(|_| is_cell).map(|number| number.to_string())),
            ("data-timing", row.timing.filter(|_| is_cell && row.kind != RowKind::Message).map(Into::into)),
            ("data-duration-ms", self.length.filter(|_| is_cell).map(crate::derive::duration::milliseconds)),
            ("data-at-most", flag(is_cell && row.at_most)),
            ("data-turn", (row.kind == RowKind::Turn).then(|| self.turn.to_string())),
            ("data-subspan", flag(tab == Tab::Waterfall && row.kind == RowKind::Sub)),
            ("data-failed", flag(row.failed)),
            ("data-inherited", flag(row.inherited)),
            ("data-hit", flag(self.is_hit)),
            ("data-critical", flag(self.on_chain)),
            ("aria-level", Some(self.level.to_string())),
            ("aria-selected", Some(self.selected.to_string())),
            ("aria-expanded", self.expanded.map(|expanded| expanded.to_string())),
            (
                "aria-description",
                self.on_chain.then(|| self.language.pick("on the critical chain", "位于关键链上").into()),
            ),
        ]
    }

    pub fn number(&self) -> AnyView {
        span("sl-number", self.row.number.map(|number| format!("#{number}")).unwrap_or_default())
    }

    /// The indent and the fold control. `step` is the share of a full indent that each level takes.
    pub fn twisty(&self, step: f64) -> AnyView {
        let indent = pixels(f64::from(self.row.nesting.min(DEEPEST_INDENT)) * INDENT * step);
        let class = if self.expanded.is_some() { "sl-twisty" } else { "sl-leaf" };
        element("span", class).set("aria-hidden", "true").set("style:margin-left", indent).into_any()
    }

    pub fn label(&self) -> AnyView {
        let part =
            |class, text: &str, hits| element("span", class).child_if((!text.is_empty()).then(|| marked(text, hits)));
        element("span", "sl-label")
            .child(part("sl-name", &self.row.name, &self.name_hits))
            .child(part("sl-text", &self.row.text, &self.text_hits))
            .into_any()
    }

    /// What went wrong or is odd, in words, so that colour is never the only sign.
    pub fn badges(&self) -> Vec<AnyView> {
        let (row, language) = (&self.row, self.language);
        let (calls, failures, depth) = (row.calls_beneath, row.failures_beneath, row.nesting);
        let is_folded = self.expanded == Some(false);
        let count = |english, chinese| counted(language, calls, english, chinese);
        let badges = [
            (
                "sl-chip",
                row.inherited.then(|| language.pick("inherited", "继承").into()).filter(|_| row.kind == RowKind::Turn),
            ),
            ("sl-chip", (depth > DEEPEST_INDENT).then(|| say!(language, "level {depth}", "第 {depth} 层"))),
            ("sl-chip", self.has_own_log.then(|| language.pick("has a log", "有独立日志").into())),
            ("sl-chip sl-odd", row.oddity.map(Into::into)),
            (
                "sl-chip",
                (is_folded && calls > 0).then(|| {
                    if row.number.is_some() { count("sub-call", "个子调用") } else { count("call", "个调用") }
                }),
            ),
            ("sl-chip sl-exit", row.exit_code.map(|code| say!(language, "exit {code}", "退出码 {code}"))),
            (
                "sl-chip sl-failures",
                (failures > 0 && (is_folded || row.number.is_some()))
                    .then(|| say!(language, "{failures} failed", "{failures} 个失败")),
            ),
            ("sl-chip sl-failed", row.failed.then(|| language.pick("✕ failed", "✕ 失败").into())),
        ];
        badges.into_iter().filter_map(|(class, text)| Some(span(class, text?))).collect()
    }

    pub fn duration(&self) -> AnyView {
        let title = match self.row.timing {
            Some("running") => Some(self.language.pick("running", "运行中")),
            Some("unknown") => Some(self.language.pick("duration unknown", "时长未知")),
            _ => self.row.at_most.then(|| self.language.pick("at most", "至多")),
        };
        element("span", "sl-duration").set("title", title).child(self.row.duration.clone()).into_any()
    }
}

fn level(run: Run, id: NodeId, tab: Tab) -> u32 {
    let (place, node) = (&run.outline()[id], run.node(id));
    let is_grouped = tab == Tab::Trajectory && (place.nesting > 0 || node.links.parent != Some(place.turn));
    if place.turn == id { 1 } else { 2 + u32::from(is_grouped) + place.nesting }
}

pub(super) fn hits(needle: Option<&Needle>, text: &str) -> Vec<Range<usize>> {
    needle.map(|needle| needle.ranges(text)).unwrap_or_default()
}

pub(crate) fn span(class: &'static str, text: String) -> AnyView {
    element("span", class).child(text).into_any()
}

/// Text with its hits marked. It is only ever set as text.
pub(super) fn marked(text: &str, hits: &[Range<usize>]) -> AnyView {
    if hits.is_empty() {
        return text.to_string().into_any();
    }
    let (mut pieces, mut at) = (Vec::new(), 0);
    for hit in hits {
        pieces.extend((at < hit.start).then(|| text[at..hit.start].to_string().into_any()));
        pieces.push(element("mark", "").child(text[hit.clone()].to_string()).into_any());
        at = hit.end;
    }
    pieces.extend((at < text.len()).then(|| text[at..].to_string().into_any()));
    pieces.into_any()
}
