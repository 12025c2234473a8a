//! Which rows a view has, and which of them folds and filters leave on show.

use super::row::request_or_self;
use crate::derive::{Index, IndexCheckpoint, Key, Run, Shape};
use crate::snapshot::NodeId;
use rustc_hash::FxHashSet;
use std::cmp::Reverse;

/// One view's rows, as positions in the outline.
#[derive(Default)]
pub struct RowList {
    shape: Shape,
    mark: IndexCheckpoint,
    positions: Vec<u32>,
}

impl RowList {
    /// Catches up with the index, keeping the rows before the first change.
    pub fn update(&mut self, index: &Index, shape: Shape) {
        let first_changed = if shape == self.shape { index.changed_since(self.mark).unwrap_or(0) } else { 0 };
        let unchanged_rows = self.positions.partition_point(|position| *position < first_changed);
        self.positions.truncate(unchanged_rows);
        let outline = &index.outline;
        let changed = first_changed..outline.order().len() as u32;
        self.positions.extend(changed.filter(|position| outline[outline.at(*position)].shape.has(shape)));
        self.shape = shape;
        self.mark = index.checkpoint();
    }

    pub fn shape(&self) -> Shape {
        self.shape
    }

    pub fn positions(&self) -> &[u32] {
        &self.positions
    }
}

/// The node whose row shows a node in a list. In the Trajectory, some steps and requests have no row of their own.
pub(crate) fn row_for(run: Run, list: Shape, id: NodeId) -> NodeId {
    if list == Shape::TRAJECTORY { run.stand_in_row(id).unwrap_or(id) } else { id }
}

/// The node whose row shows a filter's match. A request has a row of its own there, unless its reply shows its figures:
/// a call that stood in for it would look like the match.
pub(crate) fn row_for_match(run: Run, list: Shape, id: NodeId) -> Option<NodeId> {
    let row = row_for(run, list, id);
    if row != id && run.node(id).request().is_some() && request_or_self(run, row) != id {
        return Some(id);
    }
    run.outline()[row].shape.has(list).then_some(row)
}

/// A stretch of rows that a fold hides. `start` and `end` are indexes among the rows that the filter left.
#[derive(Clone, Copy)]
struct HiddenRows {
    start: usize,
    end: usize,
    /// How many rows are on show before the stretch.
    shown_before: usize,
}

/// A folded row. Both fields are positions in the outline.
struct FoldedRow {
    position: u32,
    /// The position after the last node that the fold hides.
    end: u32,
}

/// The rows on show. Folds are kept as gaps, so a fold costs the same however many rows it hides.
#[derive(Default)]
pub struct VisibleRows {
    /// What a filter left of the list.
    filtered: Option<Vec<u32>>,
    gaps: Vec<HiddenRows>,
    length: usize,
}

impl VisibleRows {
    /// `matches` are the positions that a filter keeps, in order. Their ancestors are kept too.
    pub fn new(list: &RowList, run: Run, folds: &FxHashSet<Key>, matches: Option<&[u32]>) -> Self {
        let filtered = matches.map(|matches| matches_with_ancestors(run, list.shape, matches));
        let rows = filtered.as_deref().unwrap_or(list.positions());
        let mut gaps = Vec::new();
        let mut hidden_count = 0;
        let mut hidden_until = 0;
        for fold in folded_rows(run, list.shape, folds) {
            let is_inside_other_fold = fold.position < hidden_until;
            if is_inside_other_fold {
                continue;
            }
            let start = rows.partition_point(|position| *position <= fold.position);
            let end = rows.partition_point(|position| *position < fold.end);
            gaps.push(HiddenRows { start, end, shown_before: start - hidden_count });
            hidden_count += end - start;
            hidden_until = fold.end;
        }
        Self { length: rows.len() - hidden_count, filtered, gaps }
    }

    pub fn len(&self) -> usize {
        self.length
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The positions of the rows that the filter left, hidden by a fold or not.
    fn positions<'a>(&'a self, list: &'a RowList) -> &'a [u32] {
        self.filtered.as_deref().unwrap_or(list.positions())
    }

    /// Whether a filter is on, and gives a node a row.
    pub fn filter_keeps(&self, index: &Index, id: NodeId) -> bool {
        let position = index.outline[id].position;
        self.filtered.as_ref().is_some_and(|positions| positions.binary_search(&position).is_ok())
    }

    pub fn get(&self, list: &RowList, index: &Index, row: usize) -> Option<NodeId> {
        let gaps_before = self.gaps.partition_point(|gap| gap.shown_before <= row);
        let unfolded_row = match self.gaps[..gaps_before].last() {
            Some(gap) => gap.end + row - gap.shown_before,
            None => row,
        };
        let position = self.positions(list).get(unfolded_row)?;
        Some(index.outline.at(*position))
    }

    /// The row that shows a node or, if none does, the nearest before it.
    pub fn nearest_row(&self, list: &RowList, index: &Index, id: NodeId) -> usize {
        let node_position = index.outline[id].position;
        let rows_up_to_node = self.positions(list).partition_point(|position| *position <= node_position);
        let unfolded_row = rows_up_to_node.saturating_sub(1);
        let gaps_begun = self.gaps.partition_point(|gap| gap.start <= unfolded_row);
        match self.gaps[..gaps_begun].last() {
            Some(gap) if unfolded_row < gap.end => gap.shown_before.saturating_sub(1),
            Some(gap) => gap.shown_before + unfolded_row - gap.end,
            None => unfolded_row,
        }
    }

    pub fn row_of(&self, list: &RowList, index: &Index, id: NodeId) -> Option<usize> {
        let row = self.nearest_row(list, index, id);
        let shows_node = self.get(list, index, row) == Some(id);
        shows_node.then_some(row)
    }
}

/// The positions of the rows that show the matches, and of those rows' ancestors, in order.
fn matches_with_ancestors(run: Run, list: Shape, matches: &[u32]) -> Vec<u32> {
    let outline = run.outline();
    let mut kept = Vec::new();
    let mut last_match = None;
    let mut rows: Vec<NodeId> =
        matches.iter().filter_map(|found| row_for_match(run, list, outline.at(*found))).collect();
    // The row that stands for a step comes after the step's request.
    rows.sort_by_key(|id| outline[*id].position);
    for id in rows {
        let position = outline[id].position;
        let is_kept_already = |position: u32| last_match.is_some_and(|last| position <= last);
        if is_kept_already(position) {
            continue;
        }
        let first_added = kept.len();
        kept.push(position);
        for ancestor in run.snapshot.ancestors(id) {
            let ancestor = &outline[ancestor];
            // An ancestor at or before the last match is an ancestor of that match too.
            if is_kept_already(ancestor.position) {
                break;
            }
            if ancestor.shape.has(list) {
                kept.push(ancestor.position);
            }
        }
        kept[first_added..].reverse();
        last_match = Some(position);
    }
    kept
}

/// The folds that have a row in a list, in order. Of two on one row, the one that hides more comes first.
fn folded_rows(run: Run, list: Shape, folds: &FxHashSet<Key>) -> Vec<FoldedRow> {
    let outline = run.outline();
    let mut folded = Vec::new();
    for key in folds {
        let Some(id) = outline.find(*key) else { continue };
        // A step with no header keeps its first row.
        let row = &outline[row_for(run, list, id)];
        if row.shape.has(list) && outline.range(Some(id)).contains(&row.position) {
            folded.push(FoldedRow { position: row.position, end: outline[id].end });
        }
    }
    folded.sort_unstable_by_key(|fold| (fold.position, Reverse(fold.end)));
    folded
}
