//! Assigns the slices of a Chrome trace to tracks.
//!
//! Slices on one track must nest, or Perfetto drops them. So a slice goes beneath its parent only where it fits.

use crate::snapshot::{Instant, Interval, NodeId};

/// How many tracks are tried for one that is free, before a new one is begun.
const TRACKS_TRIED: usize = 64;

#[derive(Clone, Copy)]
struct OpenSlice {
    node: NodeId,
    time: Interval,
}

pub(super) struct Tracks {
    /// The slices open on each track, outermost first.
    open: Vec<Vec<OpenSlice>>,
    /// The tracks whose outermost slice ends.
    reusable: Vec<usize>,
    /// For each node, the track of its latest slice.
    by_node: Vec<Option<usize>>,
}

impl Tracks {
    pub fn new(node_count: usize) -> Self {
        Self { open: Vec::new(), reusable: Vec::new(), by_node: vec![None; node_count] }
    }

    /// Returns the slice's track. Slices must be given in the order of their starts.
    pub fn assign(&mut self, node: NodeId, parent: Option<NodeId>, time: Interval) -> usize {
        let track = parent
            .and_then(|parent| self.track_beneath(parent, time))
            .or_else(|| self.free_track(time.start()))
            .unwrap_or_else(|| self.add_track(time));
        self.open[track].push(OpenSlice { node, time });
        self.by_node[node.index()] = Some(track);
        track
    }

    /// The parent's track, if a slice would lie directly inside the parent there.
    fn track_beneath(&mut self, parent: NodeId, time: Interval) -> Option<usize> {
        let track = self.by_node[parent.index()]?;
        let open = &mut self.open[track];
        close_ended(open, time.start());
        let innermost = open.last()?;
        (innermost.node == parent && fits(time, innermost.time)).then_some(track)
    }

    fn free_track(&mut self, now: Instant) -> Option<usize> {
        let first_tried = self.reusable.len().saturating_sub(TRACKS_TRIED);
        for &track in &self.reusable[first_tried..] {
            let open = &mut self.open[track];
            close_ended(open, now);
            if open.is_empty() {
                return Some(track);
            }
        }
        None
    }

    fn add_track(&mut self, outermost: Interval) -> usize {
        let track = self.open.len();
        self.open.push(Vec::new());
        if outermost.end() != Instant::LAST {
            self.reusable.push(track);
        }
        track
    }
}

fn close_ended(open: &mut Vec<OpenSlice>, now: Instant) {
    let still_open = open.partition_point(|slice| slice.time.end() > now);
    open.truncate(still_open);
}

/// Of slices that start together, Perfetto opens the complete ones first. An unended one would then be closed along
/// with its own child, and show that child's duration.
fn fits(inner: Interval, outer: Interval) -> bool {
    let would_close_outer =
        inner.start() == outer.start() && outer.end() == Instant::LAST && inner.end() != Instant::LAST;
    inner.end() <= outer.end() && !would_close_outer
}
