//! Work by day, project, model or agent, as JSON or CSV.

use super::json::compact_number;
use super::report::{Cost, TokenTotals};
use super::summary::{cost, token_totals};
use crate::derive::profile::set::{SetProfile, WorkGroup, WorkKey};
use crate::names::name_of;
use crate::present::quoting::plain_line;
use crate::snapshot::Bound;
use serde::Serialize;
use std::collections::BTreeMap;

const CSV_FIGURES: &str = "sessions,wallMs,wallAtLeast,input,cacheRead,cacheWrite,output,tokensAtLeast,usd,usdAtLeast";
/// A spreadsheet takes a cell that begins with one of these for a formula.
const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct WorkRow {
    #[serde(flatten)]
    keys: BTreeMap<&'static str, Option<String>>,
    sessions: usize,
    #[serde(serialize_with = "compact_number")]
    wall_ms: Option<f64>,
    wall_at_least: bool,
    tokens: TokenTotals,
    tokens_at_least: bool,
    cost: Cost,
}

impl WorkRow {
    fn of(group: &WorkGroup, keys: &[WorkKey]) -> Self {
        let time = group.totals.time();
        Self {
            keys: keys.iter().map(|key| (name_of(key), group.label.value(*key))).collect(),
            sessions: group.sessions,
            wall_ms: time.map(|time| time.value.milliseconds()),
            wall_at_least: time.is_some_and(|time| time.bound == Bound::AtLeast),
            tokens: token_totals(&group.totals),
            tokens_at_least: group.totals.gaps.lacks_tokens(),
            cost: cost(&group.totals),
        }
    }

    /// In the order of [`CSV_FIGURES`]. What is unknown is empty.
    fn figure_cells(&self) -> Vec<String> {
        let TokenTotals { input, cache_read, cache_write, output, .. } = self.tokens;
        let mut cells = vec![self.sessions.to_string(), cell_of(self.wall_ms), self.wall_at_least.to_string()];
        cells.extend([input, cache_read, cache_write, output].map(cell_of));
        cells.extend([self.tokens_at_least.to_string(), cell_of(self.cost.usd), self.cost.at_least.to_string()]);
        cells
    }
}

pub fn json(set: &SetProfile, keys: &[WorkKey]) -> serde_json::Result<String> {
    let rows: Vec<WorkRow> = set.groups(keys).iter().map(|group| WorkRow::of(group, keys)).collect();
    serde_json::to_string(&rows)
}

pub fn csv(set: &SetProfile, keys: &[WorkKey]) -> String {
    let headings: Vec<&str> = keys.iter().map(name_of).chain([CSV_FIGURES]).collect();
    let mut lines = headings.join(",") + "\n";
    for group in set.groups(keys) {
        let mut cells: Vec<String> =
            keys.iter().map(|key| text_cell(&group.label.value(*key).unwrap_or_default())).collect();
        cells.extend(WorkRow::of(&group, keys).figure_cells());
        lines += &(cells.join(",") + "\n");
    }
    lines
}

fn cell_of(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// Text of a log, on one line, which no spreadsheet evaluates.
fn text_cell(text: &str) -> String {
    let mut line = plain_line(text);
    if line.starts_with(FORMULA_STARTS) {
        line.insert(0, '\'');
    }
    // Some spreadsheets split at semicolons.
    if line.contains([',', ';', '"']) { format!("\"{}\"", line.replace('"', "\"\"")) } else { line }
}
