//! A subagent within a snapshot, and as a snapshot of its own.
//!
//! Some agents' subagents are child sessions. The work of others stands straight beneath the call that started them.

use super::copies::NodeCopies;
use super::{About, Body, Interval, NodeId, Purpose, Revision, Snapshot, Span, SubagentId};
use crate::json::Text;

impl Snapshot {
    /// `None` unless the node is a child session, or a call that holds a subagent's work.
    pub fn subagent_id(&self, id: NodeId) -> Option<SubagentId> {
        match &self[id].body {
            Body::Session(child) => Some(SubagentId(child.id.hash())),
            Body::Call(call) if call.purpose == Purpose::Subagent => {
                let first_child = self[id].links.first_child?;
                let holds_work = self[first_child].child().is_none();
                holds_work.then(|| SubagentId(call.id.hash()))
            }
            _ => None,
        }
    }

    /// The subagent that a node is, or started, or is a part of.
    pub fn subagent_at(&self, id: NodeId) -> Option<SubagentId> {
        let started_session = self[id].links.first_child.filter(|child| self[*child].child().is_some());
        let mut candidates = started_session.into_iter().chain([id]).chain(self.ancestors(id));
        candidates.find_map(|candidate| self.subagent_id(candidate))
    }

    /// Of a subagent and a fork's copy of it, this is the one that did the work.
    pub fn find_subagent(&self, subagent: SubagentId) -> Option<NodeId> {
        let found = self.ids_from(0).filter(|id| self.subagent_id(*id) == Some(subagent));
        found.min_by_key(|id| self[*id].inherited)
    }

    /// What its parent called a subagent's task.
    pub fn subagent_label(&self, subagent: NodeId) -> Text {
        if let Some(child) = self[subagent].child() {
            return child.label.clone();
        }
        let launch = self.child_sessions.launches.iter().find(|launch| launch.call == subagent);
        launch.map(|launch| launch.label.clone()).unwrap_or_default()
    }

    /// Whether a node, or any beneath it, has changed or come since a revision.
    pub fn has_changed_within(&self, top: NodeId, since: Revision) -> bool {
        let is_within = |id: NodeId| id == top || self.ancestors(id).any(|ancestor| ancestor == top);
        since.generation != self.revision().generation || self.touched_since(since).any(is_within)
    }

    /// A subagent as a snapshot of its own.
    pub fn extract_subagent(&self, subagent: NodeId) -> Self {
        let about = About {
            format: self.about.format.clone(),
            stamps: self.about.stamps,
            title: self.subagent_label(subagent),
            folder: self.about.folder.clone(),
            without_payloads: self.about.without_payloads,
            ..About::default()
        };
        let mut alone = Self { about, ..Self::default() };
        // A family has one list of warnings, so any loss may be the subagent's.
        alone.warnings.losses = self.warnings.losses;
        if self[subagent].child().is_some() {
            NodeCopies::default().copy_tree(self, Some(subagent), &mut alone, None);
        } else {
            self.copy_call_as_turn(subagent, &mut alone);
        }
        alone
    }

    fn copy_call_as_turn(&self, call: NodeId, alone: &mut Self) {
        let turn = alone.add(None, self[call].work_span(), Body::Turn { number: 1, counted: true });
        alone.edit(turn).bound = self[call].bound;
        NodeCopies::default().copy_tree(self, Some(call), alone, Some(turn));
        alone.group_into_steps(turn);
    }

    /// Each request begins a step.
    fn group_into_steps(&mut self, turn: NodeId) {
        let children: Vec<NodeId> = self.children(Some(turn)).collect();
        let groups: Vec<&[NodeId]> = children.chunk_by(|_, next| self[*next].request().is_none()).collect();
        let steps: Vec<&[NodeId]> = groups.into_iter().filter(|group| self[group[0]].request().is_some()).collect();
        for (number, members) in (1..).zip(steps) {
            let step = self.add(Some(turn), self.span_around(members), Body::Step { number });
            for member in members {
                self.move_under(*member, step);
            }
        }
    }

    fn span_around(&self, nodes: &[NodeId]) -> Span {
        let stamps = nodes.iter().filter_map(|id| self[*id].span.stamps()).reduce(Interval::joined);
        let start = stamps.map(Interval::start);
        if nodes.iter().any(|id| self[*id].span.is_running()) {
            Span::started(start)
        } else {
            Span::between(start, stamps.map(Interval::end))
        }
    }
}
