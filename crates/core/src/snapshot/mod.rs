//! The data that both views read: one tree of turns, steps, messages, calls and their dispatches.
//!
//! Nodes are only ever added, and each change is noted in a journal, so that derivations redo only what changed.

mod abandon;
mod about;
mod background;
mod billing;
mod body;
mod call;
mod child_sessions;
pub(crate) mod copies;
mod edit;
pub mod host;
mod inheritance;
mod links;
mod node;
mod paged;
mod picture;
mod span;
mod subagent;
mod time;
mod usage;
mod warnings;
mod work_id;

pub use about::{About, Inheritance, OriginalSession, Setup, SetupKind, Stamps};
pub use billing::{Billing, ServiceTier};
pub use body::{Block, BlockKind, Body, Child, NoteKind, Request, Role};
pub use call::{Background, BackgroundEnding, Call, Purpose, Retiming, Stop};
pub use child_sessions::{ChildSessions, Launch, NamedChild, SubagentId};
pub use links::{Links, NodeId};
pub use node::Node;
pub use paged::PagedVec;
pub use picture::is_picture;
pub use span::{Bound, NoLengthReason, Span, Timing};
pub use time::{Instant, Interval, Length};
pub use usage::{TokenKind, Usage};
pub use warnings::{Warning, Warnings};
pub use work_id::WorkId;

use rustc_hash::FxHashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// What a stored snapshot calls itself. Users keep those files, so the serde names in this folder never change.
pub(crate) const STORED_FORMAT: &str = "sublane-snapshot";
pub(crate) const STORED_VERSION: u64 = 2;
/// How many child sessions may be nested one inside another.
pub(crate) const MAX_FAMILY_DEPTH: usize = 100;

/// A clone shares its pages with the original, and so costs little.
#[derive(Clone)]
pub struct Snapshot {
    nodes: PagedVec<Node>,
    /// The links of the tree's root, which is no node. Its children are the turns.
    root: Links,
    /// Nodes changed after they were added, in order.
    journal: PagedVec<NodeId>,
    /// Changes whenever the journal cannot describe what has happened.
    generation: u64,
    tool_names: FxHashSet<Arc<str>>,
    pub about: About,
    pub warnings: Warnings,
    pub child_sessions: ChildSessions,
    /// Marks the nodes being added as inherited.
    pub inheriting: bool,
    /// Events come from a host, whose pages and reconnections overlap, so a repeat is no fault.
    pub expects_repeats: bool,
}

fn next_generation() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(0);
    LAST.fetch_add(1, Ordering::Relaxed) + 1
}

impl Default for Snapshot {
    fn default() -> Self {
        Self {
            nodes: PagedVec::default(),
            root: Links::default(),
            journal: PagedVec::default(),
            generation: next_generation(),
            tool_names: FxHashSet::default(),
            about: About::default(),
            warnings: Warnings::default(),
            child_sessions: ChildSessions::default(),
            inheriting: false,
            expects_repeats: false,
        }
    }
}

impl std::ops::Index<NodeId> for Snapshot {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.index()]
    }
}

/// How far a snapshot has come. Equal revisions mean equal nodes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Revision {
    pub generation: u64,
    pub nodes: usize,
    pub changes: usize,
}

impl Snapshot {
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn revision(&self) -> Revision {
        Revision { generation: self.generation, nodes: self.len(), changes: self.journal.len() }
    }

    /// The older nodes changed since a revision of this generation, then the new ones.
    pub fn touched_since(&self, revision: Revision) -> impl Iterator<Item = NodeId> + Clone {
        let changed = (revision.changes..self.journal.len()).map(|entry| self.journal[entry]);
        let changed_older = changed.filter(move |id| id.index() < revision.nodes);
        changed_older.chain(self.ids_from(revision.nodes))
    }

    /// The ids of the nodes that are here now, in the order in which they were added.
    pub fn ids(&self) -> impl Iterator<Item = NodeId> + use<> {
        (0..self.len()).map(NodeId::from_index)
    }

    /// The ids from an index on, in the order in which their nodes were added.
    fn ids_from(&self, first_index: usize) -> impl Iterator<Item = NodeId> + Clone {
        (first_index..self.len()).map(NodeId::from_index)
    }

    /// Declares a change that the journal cannot describe, so that derivations start over.
    pub fn start_new_generation(&mut self) {
        self.generation = next_generation();
    }

    /// Drops the nodes, for a reader that builds them anew.
    pub fn clear(&mut self) {
        let about = std::mem::take(&mut self.about);
        let warnings = std::mem::take(&mut self.warnings);
        *self = Self { about, warnings, expects_repeats: self.expects_repeats, ..Self::default() };
    }

    /// A node's children, or the turns.
    pub fn children(&self, parent: Option<NodeId>) -> impl Iterator<Item = NodeId> {
        let first = match parent {
            Some(parent) => self[parent].links.first_child,
            None => self.root.first_child,
        };
        std::iter::successors(first, |child| self[*child].links.next)
    }

    /// The node's parent, then that one's, up to its turn.
    pub fn ancestors(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(self[id].links.parent, |ancestor| self[*ancestor].links.parent)
    }

    /// A node's links, or the root's.
    fn links_mut(&mut self, id: Option<NodeId>) -> &mut Links {
        match id {
            Some(id) => &mut self.nodes[id.index()].links,
            None => &mut self.root,
        }
    }

    pub fn add(&mut self, parent: Option<NodeId>, span: Span, body: Body) -> NodeId {
        self.insert(parent, None, span, body)
    }

    /// Adds a node before one of the parent's children, or after them all.
    pub fn insert(&mut self, parent: Option<NodeId>, before: Option<NodeId>, span: Span, body: Body) -> NodeId {
        let id = NodeId::from_index(self.len());
        let node = Node { links: Links::default(), span, bound: Bound::Exact, inherited: self.inheriting, body };
        self.nodes.push(node);
        self.link(id, parent, before);
        id
    }

    fn link(&mut self, id: NodeId, parent: Option<NodeId>, next: Option<NodeId>) {
        let previous = match next {
            Some(_) => self.links_mut(next).previous.replace(id),
            None => self.links_mut(parent).last_child.replace(id),
        };
        match previous {
            Some(_) => self.links_mut(previous).next = Some(id),
            None => self.links_mut(parent).first_child = Some(id),
        }
        let links = self.links_mut(Some(id));
        links.parent = parent;
        links.previous = previous;
        links.next = next;
    }

    /// Takes a node out of its parent's list of children.
    fn unlink(&mut self, id: NodeId) {
        let Links { parent, previous, next, .. } = self[id].links;
        match previous {
            Some(_) => self.links_mut(previous).next = next,
            None => self.links_mut(parent).first_child = next,
        }
        match next {
            Some(_) => self.links_mut(next).previous = previous,
            None => self.links_mut(parent).last_child = previous,
        }
    }

    /// Moves a node, with all beneath it, to the end of a parent that must not be beneath it.
    pub fn move_under(&mut self, id: NodeId, new_parent: NodeId) {
        self.unlink(id);
        self.link(id, Some(new_parent), None);
        self.start_new_generation();
    }

    /// A tool's name, shared with every other call of it. `None` for an empty one.
    pub fn intern_tool_name(&mut self, name: &str) -> Option<Arc<str>> {
        if let Some(known) = self.tool_names.get(name) {
            return Some(known.clone());
        }
        if name.is_empty() {
            return None;
        }
        let name = Arc::<str>::from(name);
        self.tool_names.insert(name.clone());
        Some(name)
    }

    pub fn tool_names(&self) -> Vec<Arc<str>> {
        let mut names: Vec<_> = self.tool_names.iter().cloned().collect();
        names.sort_unstable();
        names
    }
}
