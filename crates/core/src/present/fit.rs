//! How the rows and the clock follow each other.

use super::axis::View;
use super::listed::Listed;
use crate::derive::{Key, Run};
use crate::snapshot::{Instant, Interval, NodeId};
use std::ops::RangeInclusive;

/// The time that some rows take up. A row whose own rows go on out of sight is left out, or it would make slivers of them.
pub fn time_of_rows(list: Listed, rows: RangeInclusive<usize>, now: Option<Instant>) -> Option<Interval> {
    let outline = list.run.outline();
    let next = list.node_at(rows.end() + 1);
    let is_whole = |id: &NodeId| next.is_none_or(|next| outline[next].position >= outline[*id].end);
    let ids = rows.filter_map(|row| list.node_at(row)).filter(is_whole);
    ids.filter_map(|id| View::time_of(list.run, id, now)).reduce(Interval::joined)
}

/// The first row that begins in a stretch of time or, failing that, runs through it.
pub fn first_row_in(list: Listed, time: Interval) -> Option<Key> {
    let run: Run = list.run;
    let touches = |stamps: Interval| stamps.start() <= time.end() && stamps.end() >= time.start();
    let turns = run.index.turns().iter().filter(|turn| run.index.extent(**turn, None).is_some_and(touches));
    let listed = turns
        .flat_map(|turn| run.outline().within(Some(*turn)))
        .filter(|id| run.outline()[**id].shape.has(list.rows.shape()));
    let mut touching = listed.filter(|id| run.node(**id).stamps().is_some_and(touches));
    let is_leaf = |id: &&NodeId| run.node(**id).links.first_child.is_none();
    touching.clone().find(is_leaf).or_else(|| touching.next()).map(|id| run.outline()[*id].key)
}
