//! Search and filters over the whole log. The work can stop and resume, so it never holds up the page.

mod filters;
mod needle;

pub use filters::Filters;
pub use needle::Needle;

use super::chain::critical_chain;
use super::tools::fingerprint;
use super::{IndexCheckpoint, Key, Run};
use crate::pace::Pace;
use crate::read::RunId;
use crate::snapshot::{Node, NodeId, Revision};
use needle::PayloadPiece;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;

/// How many bytes are searched between looks at the clock.
const BYTES_AT_ONCE: usize = 64 << 10;
/// Testing a node counts as searching this many bytes, besides those of its payloads.
const BYTES_PER_NODE: usize = 64;
/// A node with more bytes than this is searched after the others, a piece at a time.
const LARGE_NODE_BYTES: usize = 1 << 20;

/// What the filters' keys name in a snapshot.
#[derive(Clone, Copy, Default, PartialEq)]
struct FilterTargets {
    scope: Option<NodeId>,
    original_fingerprint: Option<u64>,
}

/// A piece of a large node that is still to be searched.
struct QueuedPiece {
    node: NodeId,
    piece: PayloadPiece,
}

#[derive(Default)]
pub struct Search {
    run: RunId,
    text: String,
    needle: Option<Needle>,
    filters: Filters,
    /// The changes and nodes that have been tested.
    seen: Revision,
    /// By node. One that has not been tested yet keeps the answer that its key had in the snapshot before.
    is_hit: Vec<bool>,
    sorted_chain: Vec<NodeId>,
    queued_pieces: VecDeque<QueuedPiece>,
    /// For each large node that is a hit, the piece that held the text.
    matching_pieces: FxHashMap<NodeId, PayloadPiece>,
    /// Calls whose logged length passes *Slower than*, but which were held.
    held: FxHashSet<NodeId>,
    /// As they were when the nodes were tested.
    targets: FilterTargets,
    /// The hits as positions in the outline, which are right as of `checkpoint`.
    positions: Vec<u32>,
    /// The key at each of `positions`.
    keys: Vec<Key>,
    checkpoint: IndexCheckpoint,
    /// The first position at which a hit has come or gone since `checkpoint`.
    stale_from: u32,
}

impl Search {
    pub fn new(text: &str, filters: Filters) -> Self {
        Self { text: text.into(), needle: Needle::new(text), filters, ..Self::default() }
    }

    /// Hits carry over from one snapshot to the next only within one run.
    pub fn of_run(self, run: RunId) -> Self {
        Self { run, ..self }
    }

    pub fn is_for(&self, run: RunId, text: &str, filters: &Filters) -> bool {
        self.run == run && self.text == text && self.filters == *filters
    }

    pub fn is_active(&self) -> bool {
        self.needle.is_some() || self.filters.any()
    }

    pub fn needle(&self) -> Option<&Needle> {
        self.needle.as_ref()
    }

    pub fn held_left_out(&self) -> usize {
        self.held.len()
    }

    /// Whether the last [`Search::advance`] stopped before the end of the run.
    pub fn has_work_left(&self) -> bool {
        self.seen.nodes < self.is_hit.len() || !self.queued_pieces.is_empty()
    }

    pub fn is_hit(&self, run: Run, id: NodeId) -> bool {
        self.seen.generation == run.snapshot.revision().generation && self.is_hit.get(id.index()) == Some(&true)
    }

    /// The words around the text in a hit. For a large node, only those near its first match.
    pub fn excerpts(&self, run: Run, id: NodeId, most: usize, margin: usize) -> Vec<String> {
        let Some(needle) = &self.needle else { return Vec::new() };
        if !self.is_hit(run, id) {
            return Vec::new();
        }
        if let Some(piece) = self.matching_pieces.get(&id) {
            return needle.excerpts(std::iter::once(piece.clone()), most, margin);
        }
        let node = run.node(id);
        if is_large(node) {
            return Vec::new();
        }
        needle.excerpts(needle.pieces_of_node(node), most, margin)
    }

    /// The hits found so far, in reading order. Those after a change that has not been caught up with are left out.
    pub fn positions(&self, run: Run) -> &[u32] {
        let first_changed = run.index.changed_since(self.checkpoint).unwrap_or(0);
        &self.positions[..self.hits_before(first_changed)]
    }

    fn hits_before(&self, position: u32) -> usize {
        self.positions.partition_point(|hit| *hit < position)
    }

    pub async fn run_to_end(mut self, run: Run<'_>, pace: &Pace<'_>) -> Self {
        self.advance(run, || pace.is_due());
        while self.has_work_left() {
            pace.pause().await;
            self.advance(run, || pace.is_due());
        }
        self
    }

    /// Tests more nodes, until all are done or `is_time_up` says to stop.
    pub fn advance(&mut self, run: Run, mut is_time_up: impl FnMut() -> bool) {
        let revision = run.snapshot.revision();
        if self.filters.on_chain && self.checkpoint != run.index.checkpoint() {
            self.sorted_chain = critical_chain(run, self.filters.scope(run));
            self.sorted_chain.sort_unstable();
            self.seen = Revision::default();
        }
        let targets = FilterTargets {
            scope: self.filters.scope(run),
            original_fingerprint: self.filters.original_call(run).map(fingerprint),
        };
        if targets != self.targets || self.seen.generation != revision.generation {
            self.targets = targets;
            self.start_over(run);
        }
        self.is_hit.resize(revision.nodes, false);
        self.test_touched_nodes(run, &mut is_time_up);
        self.search_queued_pieces(run, is_time_up);
        self.update_positions(run);
    }

    /// The old hits stay on show, by their keys, until their nodes are tested again.
    fn start_over(&mut self, run: Run) {
        let revision = run.snapshot.revision();
        self.seen = Revision { generation: revision.generation, ..Revision::default() };
        self.stale_from = 0;
        self.is_hit = vec![false; revision.nodes];
        self.held.clear();
        self.queued_pieces.clear();
        self.matching_pieces.clear();
        for key in &self.keys {
            if let Some(id) = run.outline().find(*key) {
                self.is_hit[id.index()] = true;
            }
        }
    }

    fn test_touched_nodes(&mut self, run: Run, mut is_time_up: impl FnMut() -> bool) {
        let neighbours = self.neighbours_of_changes(run);
        let touched = run.snapshot.touched_since(self.seen);
        let mut tested_nodes = self.seen.nodes;
        let mut bytes_searched = 0;
        for id in neighbours.into_iter().chain(touched) {
            let is_new = id.index() == tested_nodes;
            if is_new {
                // Only new nodes can be left for later: the changes have all been seen by now.
                if bytes_searched > BYTES_AT_ONCE {
                    bytes_searched = 0;
                    if is_time_up() {
                        break;
                    }
                }
                tested_nodes += 1;
            }
            let is_hit = self.test_node(run, id, &mut bytes_searched);
            self.update_held(run, id);
            if is_hit != self.is_hit[id.index()] {
                self.is_hit[id.index()] = is_hit;
                self.stale_from = self.stale_from.min(run.outline()[id].position);
            }
        }
        self.seen = Revision { nodes: tested_nodes, ..run.snapshot.revision() };
    }

    /// Whether a call was held, and what a span counts as, depend on the rest of its turn, and change with it.
    fn neighbours_of_changes(&self, run: Run) -> Vec<NodeId> {
        let depends_on_neighbours = self.filters.slower_than.is_some() || self.filters.part.is_some();
        if !depends_on_neighbours || self.seen.nodes == 0 {
            return Vec::new();
        }
        let outline = run.outline();
        let touched = run.snapshot.touched_since(self.checkpoint.revision);
        let mut turns: Vec<NodeId> = touched.map(|id| outline[id].turn).collect();
        turns.sort_unstable();
        turns.dedup();
        let nodes = turns.into_iter().flat_map(|turn| outline.within(Some(turn)));
        nodes.copied().filter(|id| id.index() < self.seen.nodes).collect()
    }

    /// Whether a node is a hit. A large one is queued instead, and is no hit until the text is found in it.
    fn test_node(&mut self, run: Run, id: NodeId, bytes_searched: &mut usize) -> bool {
        *bytes_searched += BYTES_PER_NODE;
        if !self.filters.accepts(run, id, &self.sorted_chain) {
            return false;
        }
        let Some(needle) = &self.needle else { return true };
        // The pieces of a node that has changed are out of date.
        if id.index() < self.seen.nodes {
            self.matching_pieces.remove(&id);
            self.queued_pieces.retain(|queued| queued.node != id);
        }
        let node = run.node(id);
        let tool = node.call().and_then(|call| call.name.as_deref());
        if tool.is_some_and(|tool| needle.is_in_bytes(tool.as_bytes())) {
            return true;
        }
        if is_large(node) {
            let pieces = needle.pieces_of_node(node);
            self.queued_pieces.extend(pieces.map(|piece| QueuedPiece { node: id, piece }));
            return false;
        }
        for piece in needle.pieces_of_node(node) {
            *bytes_searched += piece.len();
            if needle.is_in_piece(&piece) {
                return true;
            }
        }
        false
    }

    fn update_held(&mut self, run: Run, id: NodeId) {
        let Some(floor) = self.filters.slower_than else { return };
        if run.is_held(id) && run.node(id).span.length() > Some(floor) {
            self.held.insert(id);
        } else {
            self.held.remove(&id);
        }
    }

    fn search_queued_pieces(&mut self, run: Run, mut is_time_up: impl FnMut() -> bool) {
        let Some(needle) = &self.needle else { return };
        while let Some(QueuedPiece { node, piece }) = self.queued_pieces.pop_front() {
            if needle.is_in_piece(&piece) {
                self.queued_pieces.retain(|queued| queued.node != node);
                self.matching_pieces.insert(node, piece);
                self.is_hit[node.index()] = true;
                self.stale_from = self.stale_from.min(run.outline()[node].position);
            }
            if is_time_up() {
                break;
            }
        }
    }

    /// Lists the hits again, from the first position at which a row or a hit has changed.
    fn update_positions(&mut self, run: Run) {
        let outline = run.outline();
        let first_changed = run.index.changed_since(self.checkpoint).unwrap_or(0);
        let from = first_changed.min(self.stale_from);
        let kept = self.hits_before(from);
        self.positions.truncate(kept);
        self.keys.truncate(kept);
        for position in from..outline.end() {
            let id = outline.at(position);
            if self.is_hit.get(id.index()) == Some(&true) {
                self.positions.push(position);
                self.keys.push(outline[id].key);
            }
        }
        self.stale_from = u32::MAX;
        self.checkpoint = run.index.checkpoint();
    }
}

fn is_large(node: &Node) -> bool {
    let bytes: usize = node.texts().iter().map(|text| text.raw().len()).sum();
    bytes > LARGE_NODE_BYTES
}
