//! Summaries of what is smaller than a pixel, for the overview and for folded rows.
//!
//! A tree over the outline holds, for each block of rows, the time that it covers and its widest gap. A block with no gap
//! as wide as a pixel is drawn whole, so drawing costs the same for a million rows as for a thousand.

use super::axis::View;
use super::lane::{Bar, Paint};
use crate::derive::Mark;
use crate::derive::Run;
use crate::derive::account::{Part, RETRY_REACH};
use crate::snapshot::{Interval, NodeId, NoteKind};
use std::ops::Range;

const BRANCHING: usize = 16;
/// Failures are kept apart, so that no amount of other work can hide one.
pub const LAYERS: [Paint; 6] =
    [Paint::Model, Paint::Tools, Paint::Person, Paint::Retry, Paint::Compaction, Paint::Failed];
const FAILURES: usize = LAYERS.len() - 1;

#[derive(Clone, Copy)]
struct Cover {
    time: Interval,
    /// No stretch inside `time` that is longer than this, in nanoseconds, is uncovered.
    widest_gap: i64,
}

type Covers = [Option<Cover>; LAYERS.len()];

impl Cover {
    fn at(time: Interval) -> Self {
        Self { time, widest_gap: 0 }
    }

    fn joined(self, next: Self) -> Self {
        let gap =
            self.time.start().max(next.time.start()).nanoseconds() - self.time.end().min(next.time.end()).nanoseconds();
        Self { time: self.time.joined(next.time), widest_gap: gap.max(self.widest_gap).max(next.widest_gap) }
    }
}

/// Gives each layer that a row is on, with its cover there.
fn each_cover_of(run: Run, id: NodeId, mut take: impl FnMut(usize, Cover)) {
    let node = run.node(id);
    // A parent would paint over the gaps between its sub-calls.
    if let Some(time) = node.work().measured().filter(|_| node.links.first_child.is_none()) {
        let paint = match Part::of(run, id, None) {
            Some(Part::Model) => Paint::Model,
            Some(Part::Tools | Part::Program) => Paint::Tools,
            Some(Part::Retry) => Paint::Retry,
            _ => Paint::of(run, id),
        };
        if let Some(layer) = LAYERS[..FAILURES].iter().position(|layer| *layer == paint) {
            take(layer, Cover::at(time));
        }
    }
    if node.failed()
        && let Some(instant) = node.span.end().or(node.span.start())
    {
        take(FAILURES, Cover::at(Interval::at(instant)));
    }
}

#[derive(Default)]
pub struct Coverage {
    mark: Mark,
    /// The lowest level covers `BRANCHING` rows to a block, and each next one `BRANCHING` blocks.
    levels: Vec<Vec<Covers>>,
}

impl Coverage {
    /// Catches up with the index, redoing only the blocks that hold a changed row.
    pub fn update(&mut self, run: Run) {
        let outline = run.outline();
        let from = run.index.changed_since(self.mark);
        let changed = from.map(|_| {
            run.snapshot.touched_since(self.mark.revision).take_while(|id| id.index() < self.mark.revision.nodes)
        });
        let mut changed: Vec<usize> = changed.into_iter().flatten().map(|id| outline[id].position as usize).collect();
        // A retry changes the layer of the failed request before it, which the journal does not name.
        let fresh = from.map_or(&[][..], |from| &outline.order()[from as usize..]);
        for retry in fresh.iter().filter(|id| run.node(**id).is_note(NoteKind::Retry)) {
            let earlier = std::iter::successors(run.node(*retry).links.previous, |id| run.node(*id).links.previous);
            changed.extend(earlier.take(RETRY_REACH).map(|id| outline[id].position as usize));
        }
        changed.sort_unstable();
        let mut from = from.unwrap_or(0) as usize;
        let mut length = outline.order().len();
        let mut level = 0;
        while length > 1 || level == 0 {
            let below = length;
            let blocks = length.div_ceil(BRANCHING);
            if level == self.levels.len() {
                self.levels.push(Vec::new());
            }
            from = (from / BRANCHING).min(self.levels[level].len());
            changed.iter_mut().for_each(|block| *block /= BRANCHING);
            changed.dedup();
            self.levels[level].resize(blocks, Covers::default());
            for block in changed.iter().copied().filter(|block| *block < from).chain(from..blocks) {
                let members = block * BRANCHING..below.min((block + 1) * BRANCHING);
                let mut covers = Covers::default();
                for member in members {
                    self.each_cover(run, level, member, |layer, next| {
                        covers[layer] = Some(covers[layer].map_or(next, |all| all.joined(next)));
                    });
                }
                self.levels[level][block] = covers;
            }
            (length, level) = (blocks, level + 1);
        }
        self.levels.truncate(level);
        self.mark = run.index.mark();
    }

    /// At height 0 a row's, and above that a block's.
    fn each_cover(&self, run: Run, height: usize, member: usize, mut take: impl FnMut(usize, Cover)) {
        if height == 0 {
            return each_cover_of(run, run.outline().order()[member], take);
        }
        for (layer, cover) in self.levels[height - 1][member].iter().enumerate() {
            if let Some(cover) = cover {
                take(layer, *cover);
            }
        }
    }

    /// For each layer, the runs of pixels that the rows at these positions touch.
    pub fn summary(&self, run: Run, positions: Range<u32>, view: View) -> [Vec<Bar>; LAYERS.len()] {
        let first = positions.start as usize;
        let last = positions.end as usize;
        let columns = view.width().ceil() as usize;
        let mut touched = vec![0_u8; columns];
        let mut pending = vec![(self.levels.len(), 0, u8::MAX)];
        while let Some((height, member, layers)) = pending.pop() {
            let rows = BRANCHING.pow(height as u32);
            let start = member * rows;
            let end = run.outline().order().len().min((member + 1) * rows);
            if start.max(first) >= end.min(last) {
                continue;
            }
            let mut unsettled = 0;
            self.each_cover(run, height, member, |layer, cover| {
                let bit = 1 << layer;
                let Some(share) = (layers & bit != 0).then(|| view.fractions(cover.time)).flatten() else { return };
                let column = |share: f64| ((share * view.width()) as usize).min(columns - 1);
                let spanned = &mut touched[column(share.offset)..=column(share.offset + share.width)];
                // Both ends of a cover are covered, so a gap can hide only the columns between them, or an end out of view.
                let has_both_ends = share.offset > 0.0 && share.offset + share.width < 1.0;
                let is_known = has_both_ends && spanned.iter().skip(1).rev().skip(1).all(|column| column & bit != 0);
                if start >= first
                    && end <= last
                    && (is_known || (cover.widest_gap as f64) < view.nanoseconds_per_pixel())
                {
                    spanned.iter_mut().for_each(|column| *column |= bit);
                } else {
                    unsettled |= bit;
                }
            });
            if height > 0 && unsettled != 0 {
                pending.extend((0..BRANCHING).map(|child| (height - 1, member * BRANCHING + child, unsettled)));
            }
        }
        std::array::from_fn(|layer| {
            let mut bars: Vec<Bar> = Vec::new();
            for column in (0..columns).filter(|column| touched[*column] & 1 << layer != 0).map(|column| column as f64) {
                match bars.last_mut().filter(|bar| bar.left + bar.width >= column) {
                    Some(bar) => bar.width = column + 1.0 - bar.left,
                    None => bars.push(Bar { left: column, width: 1.0 }),
                }
            }
            bars
        })
    }
}
