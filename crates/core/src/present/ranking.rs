//! The rows that a figure stands for, with the largest first.

use super::details::long_name;
use super::duration;
use crate::derive::search::{Filters, Search};
use crate::derive::tools::work_figure;
use crate::derive::{Key, Run};
use crate::pace::Pace;
use crate::phrase::{Language, group_digits};
use crate::snapshot::{Length, NodeId};
use std::cmp::Reverse;

const ROWS_LISTED: usize = 10;

/// A row in a list of the largest, with the figure that it is listed for.
#[derive(Clone, Debug, PartialEq)]
pub struct RankedRow {
    pub name: String,
    pub figure: String,
    pub key: Key,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ranking {
    pub rows: Vec<RankedRow>,
    /// How many smaller rows are left out.
    pub unlisted: usize,
}

impl Ranking {
    pub async fn of(run: Run<'_>, filters: &Filters, language: Language, pace: &Pace<'_>) -> Self {
        let search = Search::new("", filters.clone()).run_to_end(run, pace).await;
        let mut nodes: Vec<NodeId> = search.positions(run).iter().map(|position| run.outline().at(*position)).collect();
        let largest_first = |id: &NodeId| (Reverse(RankedSize::of(run, *id, filters)), *id);
        let more = nodes.len().saturating_sub(ROWS_LISTED);
        if more > 0 {
            nodes.select_nth_unstable_by_key(ROWS_LISTED, largest_first);
            nodes.truncate(ROWS_LISTED);
        }
        nodes.sort_by_key(largest_first);
        let row = |id: NodeId| RankedRow {
            name: long_name(run, id, language),
            figure: figure_text(run, id, filters),
            key: run.outline()[id].key,
        };
        Self { rows: nodes.into_iter().map(row).collect(), unlisted: more }
    }
}

/// What rows are ranked by. The fields are compared in order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct RankedSize {
    tokens: Option<u64>,
    /// False for a held call, which is not known to be large.
    is_own_time: bool,
    length: Option<Length>,
}

impl RankedSize {
    fn of(run: Run, id: NodeId, filters: &Filters) -> Self {
        Self {
            tokens: ranked_tokens(run, id, filters),
            is_own_time: run.holder(id).is_none(),
            length: run.node(id).work_span().length(),
        }
    }
}

/// A row's tokens, if the ranking is by tokens.
fn ranked_tokens(run: Run, id: NodeId, filters: &Filters) -> Option<u64> {
    Some(filters.tokens?.count(run.node(id).usage()?))
}

fn figure_text(run: Run, id: NodeId, filters: &Filters) -> String {
    if let Some(tokens) = ranked_tokens(run, id, filters) {
        return group_digits(tokens);
    }
    match work_figure(run, id) {
        Some(time) => duration::bounded(time.value, time.bound),
        None => duration::DASH.into(),
    }
}
