//! The table of sessions: which are listed, in what order, and their totals.

mod choices;
mod column;
mod entry;

pub use choices::TableChoices;
pub use column::SessionColumn;
pub use entry::{ProjectNames, SessionEntry, project_name};

use super::duration;
use super::hits::Hits;
use crate::derive::outcome::Outcome;
use crate::derive::totals::Totals;
use crate::phrase::Language;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// How many hits are listed under each session.
pub const HITS_LISTED: usize = 3;

/// A line of the table: a session, or one of that session's hits.
#[derive(Clone, Debug, PartialEq)]
pub struct TableLine {
    pub entry: Arc<SessionEntry>,
    /// The index of the hit. `None` on the session's own line.
    pub hit: Option<usize>,
}

impl TableLine {
    /// Whether two lines stand for the same session or hit, whatever the figures.
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.hit == other.hit && self.entry.id == other.entry.id
    }
}

pub fn lines(listed: &[Arc<SessionEntry>], hits: &FxHashMap<String, Hits>) -> Vec<TableLine> {
    let mut lines = Vec::new();
    for entry in listed {
        lines.push(TableLine { entry: entry.clone(), hit: None });
        let hit_count = hits.get(&entry.id).map_or(0, |hits| hits.first.len());
        for index in 0..hit_count {
            lines.push(TableLine { entry: entry.clone(), hit: Some(index) });
        }
    }
    lines
}

pub fn totals(listed: &[Arc<SessionEntry>]) -> Totals {
    listed.iter().map(|entry| entry.overview.totals).sum()
}

pub fn outcome_label(outcome: Option<Outcome>, language: Language) -> &'static str {
    match outcome {
        None => duration::DASH,
        Some(Outcome::Completed) => language.pick("completed", "已完成"),
        Some(Outcome::Unfinished) => language.pick("unfinished", "未结束"),
        Some(Outcome::Stopped) => language.pick("stopped", "已停止"),
        Some(Outcome::Crashed) => language.pick("crashed", "已崩溃"),
        Some(Outcome::Failed) => language.pick("failed", "失败"),
    }
}
