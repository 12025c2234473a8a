//! Which rows a view has, and which of them folds and filters leave on show.

use crate::derive::Mark;
use crate::derive::{Index, Key, Run, Shape};
use crate::snapshot::NodeId;
use rustc_hash::FxHashSet;

/// One view's rows, as positions in the outline.
#[derive(Default)]
pub struct RowList {
    shape: Shape,
    mark: Mark,
    positions: Vec<u32>,
}

impl RowList {
    /// Catches up with the index, keeping the rows before the first change.
    pub fn update(&mut self, index: &Index, shape: Shape) {
        let from = index.changed_since(self.mark).filter(|_| shape == self.shape).unwrap_or(0);
        self.positions.truncate(self.positions.partition_point(|position| *position < from));
        let outline = &index.outline;
        self.positions.extend(
            (from..outline.order().len() as u32).filter(|position| outline[outline.at(*position)].shape.has(shape)),
        );
        (self.shape, self.mark) = (shape, index.mark());
    }

    pub fn shape(&self) -> Shape {
        self.shape
    }

    pub fn positions(&self) -> &[u32] {
        &self.positions
    }
}

/// The node whose row stands for one in a list.
pub(crate) fn row_for(run: Run, list: Shape, id: NodeId) -> NodeId {
    run.lead(id).filter(|_| list == Shape::TRAJECTORY).unwrap_or(id)
}

/// A stretch of rows that a fold hides.
#[derive(Clone, Copy)]
struct Gap {
    start: usize,
    end: usize,
    /// How many rows are on show before it.
    shown_before: usize,
}

/// The rows on show. It holds only the gaps, so a fold costs the same however many rows it hides.
#[derive(Default)]
pub struct Shown {
    /// What a filter left of the list.
    filtered: Option<Vec<u32>>,
    gaps: Vec<Gap>,
    length: usize,
}

impl Shown {
    /// `matches` are the positions that a filter keeps, in order. Their ancestors are kept too.
    pub fn new(list: &RowList, run: Run, folds: &FxHashSet<Key>, matches: Option<&[u32]>) -> Self {
        let outline = run.outline();
        let filtered = matches.map(|matches| {
            let mut kept: Vec<u32> = Vec::new();
            let mut last_match = None;
            let rows = matches.iter().map(|position| outline[row_for(run, list.shape, outline.at(*position))].position);
            for position in rows.filter(|position| outline[outline.at(*position)].shape.has(list.shape)) {
                if Some(position) <= last_match {
                    continue;
                }
                let id = outline.at(position);
                let before = kept.len();
                // An ancestor at or before the last match is an ancestor of that one too, and is kept already.
                let fresh =
                    run.snapshot.ancestors(id).take_while(|ancestor| Some(outline[*ancestor].position) > last_match);
                kept.push(position);
                kept.extend(
                    fresh
                        .filter(|ancestor| outline[*ancestor].shape.has(list.shape))
                        .map(|ancestor| outline[ancestor].position),
                );
                kept[before..].reverse();
                last_match = Some(position);
            }
            kept
        });
        let rows = filtered.as_deref().unwrap_or(list.positions());
        // A step with no header keeps its first row.
        let folded =
            folds.iter().filter_map(|key| outline.find(*key)).map(|id| (id, &outline[row_for(run, list.shape, id)]));
        let folded =
            folded.filter(|(id, row)| row.shape.has(list.shape) && outline.range(Some(*id)).contains(&row.position));
        let mut folded: Vec<_> = folded.map(|(id, row)| (row.position, std::cmp::Reverse(outline[id].end))).collect();
        folded.sort_unstable();
        let mut gaps = Vec::new();
        let mut hidden = 0;
        let mut hidden_until = 0;
        for (position, std::cmp::Reverse(end)) in folded {
            if position >= hidden_until {
                hidden_until = end;
                let start = rows.partition_point(|row| *row <= position);
                let end = rows.partition_point(|row| *row < hidden_until);
                gaps.push(Gap { start, end, shown_before: start - hidden });
                hidden += end - start;
            }
        }
        Self { length: rows.len() - hidden, filtered, gaps }
    }

    pub fn len(&self) -> usize {
        self.length
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    fn rows<'a>(&'a self, list: &'a RowList) -> &'a [u32] {
        self.filtered.as_deref().unwrap_or(list.positions())
    }

    pub fn get(&self, list: &RowList, index: &Index, row: usize) -> Option<NodeId> {
        let passed = &self.gaps[..self.gaps.partition_point(|gap| gap.shown_before <= row)];
        let place = passed.last().map_or(row, |gap| gap.end + row - gap.shown_before);
        self.rows(list).get(place).map(|position| index.outline.at(*position))
    }

    /// The row that shows a node or, if none does, the nearest before it.
    pub fn nearest(&self, list: &RowList, index: &Index, id: NodeId) -> usize {
        let position = index.outline[id].position;
        let place = self.rows(list).partition_point(|row| *row <= position).saturating_sub(1);
        match self.gaps[..self.gaps.partition_point(|gap| gap.start <= place)].last() {
            Some(gap) if place < gap.end => gap.shown_before.saturating_sub(1),
            Some(gap) => gap.shown_before + place - gap.end,
            None => place,
        }
    }

    pub fn row_of(&self, list: &RowList, index: &Index, id: NodeId) -> Option<usize> {
        Some(self.nearest(list, index, id)).filter(|row| self.get(list, index, *row) == Some(id))
    }
}
