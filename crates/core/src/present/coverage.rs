//! Summaries of what is smaller than a pixel, for the overview and for folded rows.
//!
//! A tree over the outline holds, for each block of rows, the time that it covers and its widest gap. A block with no gap
//! as wide as a pixel is drawn whole, so drawing costs the same for a million rows as for a thousand.

use super::axis::AxisView;
use super::lane::{Bar, BarFractions, Paint};
use crate::derive::account::{Part, RETRY_REACH};
use crate::derive::{IndexCheckpoint, Run};
use crate::snapshot::{Interval, NodeId, NoteKind};
use std::ops::{Range, RangeInclusive};

const BRANCHING: usize = 16;
/// Failures are kept apart, so that no amount of other work can hide one.
pub const LAYERS: [Paint; 6] =
    [Paint::Model, Paint::Tools, Paint::Person, Paint::Retry, Paint::Compaction, Paint::Failed];
const FAILURE_LAYER: usize = LAYERS.len() - 1;

/// A set of layers, with a bit for each.
type LayerBits = u8;

/// The time that some rows cover on one layer.
#[derive(Clone, Copy)]
struct Cover {
    time: Interval,
    /// No gap inside `time` is longer than this, in nanoseconds.
    widest_gap: i64,
}

type Covers = [Option<Cover>; LAYERS.len()];

impl Cover {
    fn without_gaps(time: Interval) -> Self {
        Self { time, widest_gap: 0 }
    }

    fn joined(self, next: Self) -> Self {
        let later_start = self.time.start().max(next.time.start());
        let earlier_end = self.time.end().min(next.time.end());
        let gap = later_start.nanoseconds() - earlier_end.nanoseconds();
        Self { time: self.time.joined(next.time), widest_gap: gap.max(self.widest_gap).max(next.widest_gap) }
    }
}

/// Visits each layer that a row is on, with the row's cover there.
fn each_cover_of_row(run: Run, id: NodeId, mut visit: impl FnMut(usize, Cover)) {
    let node = run.node(id);
    // A parent would paint over the gaps between its sub-calls.
    if node.links.first_child.is_none()
        && let Some(time) = node.work_span().measured()
        && let Some(layer) = work_layer(run, id)
    {
        visit(layer, Cover::without_gaps(time));
    }
    if node.failed()
        && let Some(instant) = node.span.end().or(node.span.start())
    {
        visit(FAILURE_LAYER, Cover::without_gaps(Interval::at(instant)));
    }
}

fn work_layer(run: Run, id: NodeId) -> Option<usize> {
    let paint = match Part::of(run, id, None) {
        Some(Part::Model) => Paint::Model,
        Some(Part::Tools | Part::Program) => Paint::Tools,
        Some(Part::Retry) => Paint::Retry,
        _ => Paint::of(run, id),
    };
    LAYERS[..FAILURE_LAYER].iter().position(|layer| *layer == paint)
}

#[derive(Default)]
pub struct Coverage {
    mark: IndexCheckpoint,
    /// The lowest level covers `BRANCHING` rows to a block, and each next one `BRANCHING` blocks.
    levels: Vec<Vec<Covers>>,
}

/// A block or, at height 0, a row that a summary has yet to visit.
struct PendingBlock {
    height: usize,
    index: usize,
    /// The layers that the enclosing blocks could not draw whole.
    layers: LayerBits,
}

impl Coverage {
    /// Catches up with the index, redoing only the blocks that hold a changed row.
    pub fn update(&mut self, run: Run) {
        let first_moved = run.index.changed_since(self.mark);
        let mut changed = first_moved.map(|first| self.changed_positions(run, first as usize)).unwrap_or_default();
        let mut redo_from = first_moved.unwrap_or(0) as usize;
        let mut members_below = run.outline().order().len();
        let mut level = 0;
        while members_below > 1 || level == 0 {
            if level == self.levels.len() {
                self.levels.push(Vec::new());
            }
            redo_from = (redo_from / BRANCHING).min(self.levels[level].len());
            for index in &mut changed {
                *index /= BRANCHING;
            }
            changed.dedup();

            let blocks = members_below.div_ceil(BRANCHING);
            self.levels[level].resize(blocks, Covers::default());
            let changed_earlier = changed.iter().copied().filter(|block| *block < redo_from);
            for block in changed_earlier.chain(redo_from..blocks) {
                let members = block * BRANCHING..members_below.min((block + 1) * BRANCHING);
                self.levels[level][block] = self.joined_covers(run, level, members);
            }
            members_below = blocks;
            level += 1;
        }
        self.levels.truncate(level);
        self.mark = run.index.checkpoint();
    }

    /// The positions of the old rows that have changed since the last update, in order.
    fn changed_positions(&self, run: Run, first_moved: usize) -> Vec<usize> {
        let outline = run.outline();
        let position_of = |id: NodeId| outline[id].position as usize;
        let revision = self.mark.revision;
        let touched = run.snapshot.touched_since(revision).take_while(|id| id.index() < revision.nodes);
        let mut positions: Vec<usize> = touched.map(position_of).collect();
        // A retry changes the layer of the failed request before it, which the journal does not name.
        for id in &outline.order()[first_moved..] {
            let node = run.node(*id);
            if node.is_note(NoteKind::Retry) {
                let earlier = std::iter::successors(node.links.previous, |id| run.node(*id).links.previous);
                positions.extend(earlier.take(RETRY_REACH).map(position_of));
            }
        }
        positions.sort_unstable();
        positions
    }

    fn joined_covers(&self, run: Run, height: usize, members: Range<usize>) -> Covers {
        let mut covers = Covers::default();
        for index in members {
            self.each_cover(run, height, index, |layer, next| {
                covers[layer] = Some(covers[layer].map_or(next, |so_far| so_far.joined(next)));
            });
        }
        covers
    }

    /// Visits the covers of a row at height 0, and above that the covers of a block.
    fn each_cover(&self, run: Run, height: usize, index: usize, mut visit: impl FnMut(usize, Cover)) {
        if height == 0 {
            each_cover_of_row(run, run.outline().order()[index], visit);
            return;
        }
        for (layer, cover) in self.levels[height - 1][index].iter().enumerate() {
            if let Some(cover) = cover {
                visit(layer, *cover);
            }
        }
    }

    /// For each layer, bars over the pixels that the rows at these positions touch.
    pub fn summary(&self, run: Run, positions: Range<u32>, view: AxisView) -> [Vec<Bar>; LAYERS.len()] {
        let wanted = positions.start as usize..positions.end as usize;
        let mut columns = PixelColumns::new(view);
        let mut pending = vec![PendingBlock { height: self.levels.len(), index: 0, layers: LayerBits::MAX }];
        while let Some(PendingBlock { height, index, layers }) = pending.pop() {
            let rows_per_block = BRANCHING.pow(height as u32);
            let start = index * rows_per_block;
            let end = run.outline().order().len().min((index + 1) * rows_per_block);
            if start.max(wanted.start) >= end.min(wanted.end) {
                continue;
            }
            let is_all_wanted = start >= wanted.start && end <= wanted.end;
            let mut layers_left = 0;
            self.each_cover(run, height, index, |layer, cover| {
                let bit = 1 << layer;
                if layers & bit == 0 {
                    return;
                }
                let Some(share) = view.fractions(cover.time) else { return };
                if is_all_wanted && columns.can_draw_whole(cover, share, bit) {
                    columns.draw(share, bit);
                } else {
                    layers_left |= bit;
                }
            });
            if height > 0 && layers_left != 0 {
                for child in index * BRANCHING..(index + 1) * BRANCHING {
                    pending.push(PendingBlock { height: height - 1, index: child, layers: layers_left });
                }
            }
        }
        std::array::from_fn(|layer| columns.bars(1 << layer))
    }
}

/// The layers that have been drawn on each column of pixels in a view.
struct PixelColumns<'a> {
    view: AxisView<'a>,
    drawn: Vec<LayerBits>,
}

impl<'a> PixelColumns<'a> {
    fn new(view: AxisView<'a>) -> Self {
        Self { view, drawn: vec![0; view.width().ceil() as usize] }
    }

    fn spanned_by(&self, share: BarFractions) -> RangeInclusive<usize> {
        let column_at = |fraction: f64| ((fraction * self.view.width()) as usize).min(self.drawn.len() - 1);
        column_at(share.offset)..=column_at(share.offset + share.width)
    }

    /// Whether the gaps in a cover make no difference to what is drawn.
    fn can_draw_whole(&self, cover: Cover, share: BarFractions, layer: LayerBits) -> bool {
        if (cover.widest_gap as f64) < self.view.nanoseconds_per_pixel() {
            return true;
        }
        // Both ends of a cover are covered, so a gap can hide only the columns between them, or an end out of view.
        let shows_both_ends = share.offset > 0.0 && share.offset + share.width < 1.0;
        let mut between_ends = self.drawn[self.spanned_by(share)].iter().skip(1).rev().skip(1);
        shows_both_ends && between_ends.all(|column| column & layer != 0)
    }

    fn draw(&mut self, share: BarFractions, layer: LayerBits) {
        let spanned = self.spanned_by(share);
        for column in &mut self.drawn[spanned] {
            *column |= layer;
        }
    }

    /// Joins the neighbouring columns of one layer.
    fn bars(&self, layer: LayerBits) -> Vec<Bar> {
        let mut bars: Vec<Bar> = Vec::new();
        for (index, column) in self.drawn.iter().enumerate() {
            if column & layer == 0 {
                continue;
            }
            let left = index as f64;
            match bars.last_mut() {
                Some(bar) if bar.left + bar.width >= left => bar.width = left + 1.0 - bar.left,
                _ => bars.push(Bar { left, width: 1.0 }),
            }
        }
        bars
    }
}
