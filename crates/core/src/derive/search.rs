//! Search and filters over the whole log. The work can stop and resume, so it never holds up the page.

use super::account::{Part, belongs_to, possible};
use super::index::Mark;
pub use super::needle::Needle;
use super::needle::Piece;
use super::{Key, Run, tools};

use crate::pace::Pace;
use crate::read::RunId;
use crate::snapshot::{Length, NodeId, Revision};

use rustc_hash::{FxHashMap, FxHashSet};

use std::collections::VecDeque;

/// Filters hide the rows that do not pass. Search text alone only marks them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Filters {
    pub failures: bool,
    pub exits: bool,
    pub tool: Option<String>,
    pub slower_than: Option<Length>,
    /// The rest are what a figure of the time account leads to.
    pub part: Option<Part>,
    pub same_as: Option<Key>,
    pub on_chain: bool,
    pub with_tokens: bool,
    pub model: Option<String>,
    pub within: Option<Key>,
}

impl Filters {
    pub fn any(&self) -> bool {
        *self != Self::default()
    }
}

/// So many bytes are searched between looks at the clock.
const BYTES_AT_ONCE: usize = 64 << 10;
/// A node with more bytes than this is searched after the others, a piece at a time.
const LARGE_NODE: usize = 1 << 20;

#[derive(Default)]
pub struct Search {
    run: RunId,
    text: String,
    needle: Option<Needle>,
    filters: Filters,
    /// The changes and nodes that have been looked at.
    seen: Revision,
    /// For a node that has not been looked at, what its key's node was in the snapshot before.
    is_hit: Vec<bool>,
    chain: Vec<NodeId>,
    /// What is still to be searched of large nodes, and the piece of each that held the text.
    unsearched: VecDeque<(NodeId, Piece)>,
    found_in: FxHashMap<NodeId, Piece>,
    /// Calls whose logged length passes *Slower than*, but which were held.
    held: FxHashSet<NodeId>,
    /// What `within` and `same_as` named when the nodes were looked at: the scope, and the call's fingerprint.
    named: (Option<NodeId>, Option<u64>),
    /// The hits as positions in the outline, which are right as of `mark`.
    positions: Vec<u32>,
    keys: Vec<Key>,
    mark: Mark,
    /// The first position at which a hit has come or gone since `mark`.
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

    /// Whether it stopped before the end of the run as that last was.
    pub fn has_work_left(&self) -> bool {
        self.seen.nodes < self.is_hit.len() || !self.unsearched.is_empty()
    }

    pub fn is_hit(&self, run: Run, id: NodeId) -> bool {
        self.seen.generation == run.snapshot.revision().generation && self.is_hit.get(id.index()) == Some(&true)
    }

    /// The words around the text in a hit. Of a large one, only those near its first place.
    pub fn excerpts(&self, run: Run, id: NodeId, most: usize, margin: usize) -> Vec<String> {
        let Some(needle) = self.needle.as_ref().filter(|_| self.is_hit(run, id)) else { return Vec::new() };
        match self.found_in.get(&id) {
            Some(piece) => needle.excerpts([piece.clone()].into_iter(), most, margin),
            None => needle.excerpts(needle.pieces_of(run.node(id)).take_while(|_| !is_large(run, id)), most, margin),
        }
    }

    /// The hits found so far, in reading order. Those after a change that has not been caught up with are left out.
    pub fn positions(&self, run: Run) -> &[u32] {
        let valid = run.index.changed_since(self.mark).unwrap_or(0);
        &self.positions[..self.positions.partition_point(|position| *position < valid)]
    }

    pub async fn finished(mut self, run: Run<'_>, pace: &Pace<'_>) -> Self {
        self.advance(run, || pace.is_due());
        while self.has_work_left() {
            pace.pause().await;
            self.advance(run, || pace.is_due());
        }
        self
    }

    /// Looks at more nodes, until all are done or `is_time_up` says so.
    pub fn advance(&mut self, run: Run, mut is_time_up: impl FnMut() -> bool) {
        let revision = run.snapshot.revision();
        let outline = run.outline();
        if self.filters.on_chain && self.mark != run.index.mark() {
            self.chain = super::chain::critical_chain(run, self.filters.within.and_then(|key| outline.find(key)));
            self.chain.sort_unstable();
            self.seen = Revision::default();
        }
        let find = |key: Option<Key>| outline.find(key?);
        let original = find(self.filters.same_as).and_then(|id| run.node(id).call());
        let named = (find(self.filters.within), original.map(tools::fingerprint));
        if std::mem::replace(&mut self.named, named) != named || self.seen.generation != revision.generation {
            (self.seen, self.stale_from) = (Revision { generation: revision.generation, ..Revision::default() }, 0);
            self.is_hit = vec![false; revision.nodes];
            self.held.clear();
            self.unsearched.clear();
            self.found_in.clear();
            for id in self.keys.iter().filter_map(|key| outline.find(*key)) {
                self.is_hit[id.index()] = true;
            }
        }
        self.is_hit.resize(revision.nodes, false);
        let mut looked_at = self.seen.nodes;
        let mut work = 0;
        for id in self.neighbours_of_changes(run).into_iter().chain(run.snapshot.touched_since(self.seen)) {
            if id.index() == looked_at {
                // Only new nodes can be left for later: the changes have all been seen by now.
                if work > BYTES_AT_ONCE && std::mem::take(&mut work) > 0 && is_time_up() {
                    break;
                }
                looked_at += 1;
            }
            let is_hit = self.matches(run, id, &mut work);
            if let Some(floor) = self.filters.slower_than {
                match run.holder(id).is_some() && run.node(id).span.length() > Some(floor) {
                    true => self.held.insert(id),
                    false => self.held.remove(&id),
                };
            }
            if std::mem::replace(&mut self.is_hit[id.index()], is_hit) != is_hit {
                self.stale_from = self.stale_from.min(outline[id].position);
            }
        }
        self.seen = Revision { nodes: looked_at, ..revision };
        self.search_large(run, is_time_up);
        let from =
            run.index.changed_since(self.mark).unwrap_or(0).min(std::mem::replace(&mut self.stale_from, u32::MAX));
        self.positions.truncate(self.positions.partition_point(|position| *position < from));
        let is_hit = |position: &u32| self.is_hit.get(outline.at(*position).index()) == Some(&true);
        self.keys.truncate(self.positions.len());
        self.positions.extend((from..outline.order().len() as u32).filter(is_hit));
        self.keys.extend(self.positions[self.keys.len()..].iter().map(|position| outline[outline.at(*position)].key));
        self.mark = run.index.mark();
    }

    fn search_large(&mut self, run: Run, mut is_time_up: impl FnMut() -> bool) {
        while let Some((needle, (id, piece))) = self.needle.as_ref().zip(self.unsearched.pop_front()) {
            if needle.is_in_piece(&piece) {
                self.unsearched.retain(|(other, _)| *other != id);
                self.found_in.insert(id, piece);
                self.is_hit[id.index()] = true;
                self.stale_from = self.stale_from.min(run.outline()[id].position);
            }
            if is_time_up() {
                break;
            }
        }
    }

    /// Whether a call was held, and what a span counts as, depend on the rest of its turn, and change with it.
    fn neighbours_of_changes(&self, run: Run) -> Vec<NodeId> {
        if self.filters.slower_than.is_none() && self.filters.part.is_none() || self.seen.nodes == 0 {
            return Vec::new();
        }
        let outline = run.outline();
        let mut turns: Vec<NodeId> =
            run.snapshot.touched_since(self.mark.revision).map(|id| outline[id].turn).collect();
        turns.sort_unstable();
        turns.dedup();
        let nodes = turns.into_iter().flat_map(|turn| outline.within(Some(turn)));
        nodes.copied().filter(|id| id.index() < self.seen.nodes).collect()
    }

    fn matches(&mut self, run: Run, id: NodeId, work: &mut usize) -> bool {
        *work += 64;
        let node = run.node(id);
        let passes = self.passes_filters(run, id);
        let Some(needle) = self.needle.as_ref().filter(|_| passes) else { return passes };
        // What was learnt of it before it changed no longer holds.
        if id.index() < self.seen.nodes {
            self.found_in.remove(&id);
            self.unsearched.retain(|(other, _)| *other != id);
        }
        if node.call().and_then(|call| call.name.as_deref()).is_some_and(|name| needle.is_in(name.as_bytes())) {
            return true;
        }
        if is_large(run, id) {
            self.unsearched.extend(needle.pieces_of(node).map(|piece| (id, piece)));
            return false;
        }
        needle.pieces_of(node).inspect(|piece| *work += piece.len()).any(|piece| needle.is_in_piece(&piece))
    }

    fn passes_filters(&self, run: Run, id: NodeId) -> bool {
        let filters = &self.filters;
        let node = run.node(id);
        let outline = run.outline();
        let call = node.call();
        let scope = filters.within.and_then(|key| outline.find(key));
        let went_wrong = (filters.failures && node.failed())
            || (filters.exits && call.is_some_and(|call| call.exit_code().is_some()));
        let is_in_part = |part: Part| match (part, Part::of(run, id, scope)) {
            (Part::Other, _) => node.links.parent.is_none() || Some(id) == scope,
            (Part::Unattributed, own) => own.is_some() && possible(run, id).is_some(),
            (Part::Tools, _) if node.child().is_some() => true,
            (_, own) => own == Some(part) && node.span.reason().is_none(),
        };
        let is_same = |key: Key| {
            let other = outline.find(key).and_then(|other| run.node(other).call());
            call.zip(other).is_some_and(|(call, other)| {
                call.name == other.name && tools::fingerprint(call) == tools::fingerprint(other)
            })
        };
        (went_wrong || !(filters.failures || filters.exits))
            && belongs_to(run, id, scope)
            && filters.tool.as_deref().is_none_or(|tool| call.is_some_and(|call| call.name.as_deref().unwrap_or_default() == tool))
            // A held call is not known to be slow.
            && filters.slower_than.is_none_or(|floor| (call.is_some() || node.request().is_some()) && node.work().length() > Some(floor) && run.holder(id).is_none())
            && filters.model.as_deref().is_none_or(|model| node.request().is_some_and(|request| request.model.start(200) == model))
            && filters.part.is_none_or(is_in_part)
            && filters.same_as.is_none_or(is_same)
            && (!filters.with_tokens || node.usage().is_some())
            && (!filters.on_chain || self.chain.binary_search(&id).is_ok())
    }
}

fn is_large(run: Run, id: NodeId) -> bool {
    run.node(id).texts().iter().map(|text| text.raw().len()).sum::<usize>() > LARGE_NODE
}
