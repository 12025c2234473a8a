//! How the rows and the clock follow each other.

use super::axis::AxisView;
use super::row_lookup::RowLookup;
use crate::derive::Key;
use crate::snapshot::{Instant, Interval, NodeId};
use std::ops::RangeInclusive;

/// The time that some rows take up. A row whose children go on out of sight is left out, or their bars would be tiny.
pub fn time_of_rows(list: RowLookup, rows: RangeInclusive<usize>, now: Option<Instant>) -> Option<Interval> {
    let outline = list.run.outline();
    let next = list.node_at(rows.end() + 1);
    let ends_in_sight = |id: &NodeId| next.is_none_or(|next| outline[next].position >= outline[*id].end);
    let ids = rows.filter_map(|row| list.node_at(row)).filter(ends_in_sight);
    let times = ids.filter_map(|id| AxisView::time_of(list.run, id, now));
    times.reduce(Interval::joined)
}

/// The first row with no children that overlaps `time` or, failing that, the first of any kind.
pub fn first_row_in(list: RowLookup, time: Interval) -> Option<Key> {
    let run = list.run;
    let outline = run.outline();
    let overlaps = |stamps: Interval| stamps.start() <= time.end() && stamps.end() >= time.start();
    let turns = run.index.turns().iter().filter(|turn| run.index.extent(**turn, None).is_some_and(overlaps));
    let mut first_parent = None;
    for &id in turns.flat_map(|turn| outline.within(Some(*turn))) {
        let node = run.node(id);
        let is_listed = outline[id].shape.has(list.rows.shape());
        if !is_listed || !node.stamps().is_some_and(overlaps) {
            continue;
        }
        if node.links.first_child.is_none() {
            return Some(outline[id].key);
        }
        first_parent = first_parent.or(Some(outline[id].key));
    }
    first_parent
}
