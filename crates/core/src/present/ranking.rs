//! The rows that a figure stands for, with the largest first.

use super::details::long_name;
use super::duration;
use crate::derive::search::{Filters, Search};
use crate::derive::tools::work_figure;
use crate::derive::{Key, Run};
use crate::pace::Pace;
use crate::phrase::{Language, grouped};
use crate::snapshot::NodeId;

const LISTED: usize = 10;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ranking {
    /// Each row's name and figure.
    pub rows: Vec<(String, String, Key)>,
    pub more: usize,
}

impl Ranking {
    pub async fn of(run: Run<'_>, filters: &Filters, language: Language, pace: &Pace<'_>) -> Self {
        let search = Search::new("", filters.clone()).finished(run, pace).await;
        let mut rows: Vec<NodeId> = search.positions(run).iter().map(|position| run.outline().at(*position)).collect();
        let tokens = |id: NodeId| run.node(id).usage().filter(|_| filters.with_tokens).map(|usage| usage.total());
        // A held call is not known to be large.
        let size =
            |id: &NodeId| std::cmp::Reverse((tokens(*id), run.holder(*id).is_none(), run.node(*id).work().length()));
        let more = rows.len().saturating_sub(LISTED);
        if more > 0 {
            rows.select_nth_unstable_by_key(LISTED, |id| (size(id), *id));
            rows.truncate(LISTED);
        }
        rows.sort_by_key(|id| (size(id), *id));
        let time = |id| {
            work_figure(run, id).map_or(duration::DASH.into(), |figure| duration::bounded(figure.value, figure.bound))
        };
        let line = |id: NodeId| {
            (long_name(run, id, language), tokens(id).map_or_else(|| time(id), grouped), run.outline()[id].key)
        };
        Self { rows: rows.into_iter().map(line).collect(), more }
    }
}
