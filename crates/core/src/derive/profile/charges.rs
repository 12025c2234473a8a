//! The books that a profile is kept in while it is made: the frame of each call, and the charges so far.

use super::frames::{FrameId, FrameKind, Frames};
use super::naming::{CallName, one_line_start};
use super::polls::BackgroundCalls;
use super::tree::{Amount, ProfileMeasure, Tree};
use crate::derive::Run;
use crate::derive::calendar::{Calendar, Day, Zone};
use crate::derive::context::owning_agent;
use crate::pace::Pace;
use crate::snapshot::{Call, NodeId, Purpose};
use rustc_hash::FxHashMap;

/// A call that is nested deeper than this counts as the call around it.
const DEEPEST_NESTING: u32 = 6;

/// An amount that one frame is charged for one node.
#[derive(Clone, Copy, Debug)]
pub struct Charge {
    pub frame: FrameId,
    /// `None` for time in which nothing is logged, and for the parts of the setup that have no row.
    pub node: Option<NodeId>,
    pub day: Option<Day>,
    pub measure: ProfileMeasure,
    pub amount: Amount,
    /// The tokens were input, and not output.
    pub is_for_carrying: bool,
}

pub(super) struct Books<'a> {
    pub run: Run<'a>,
    pub scope: Option<NodeId>,
    pub frames: Frames,
    pub calendar: Calendar,
    pub charges: Vec<Charge>,
    /// By node: the frame of a call, or of the call that started a child session. The root for any other node.
    frame_by_node: Vec<FrameId>,
    /// The call in the background that each poll is of.
    polled_calls: FxHashMap<NodeId, NodeId>,
}

impl<'a> Books<'a> {
    pub async fn open(run: Run<'a>, scope: Option<NodeId>, zone: Option<Zone>, pace: &Pace<'_>) -> Self {
        let mut books = Self {
            run,
            scope,
            frames: Frames::default(),
            calendar: Calendar::new(zone),
            charges: Vec::new(),
            frame_by_node: vec![FrameId::ROOT; run.snapshot.len()],
            polled_calls: FxHashMap::default(),
        };
        let mut background_calls = BackgroundCalls::default();
        // A turn pays for carrying the calls before it, so those need their frames too.
        for &id in run.outline().order() {
            let node = run.node(id);
            if let Some(call) = node.call() {
                books.polled_calls.extend(background_calls.polled_by(call).map(|polled| (id, polled)));
                books.frame_by_node[id.index()] = books.add_call_frame(id, call);
                background_calls.note(id, node);
            } else if node.child().is_some() || node.can_have_sub_calls() {
                books.frame_by_node[id.index()] = books.add_container_frame(id);
            }
            pace.tick().await;
        }
        books
    }

    fn add_call_frame(&mut self, id: NodeId, call: &Call) -> FrameId {
        if let Some(polled) = self.polled_call(id) {
            return self.frame_of(polled);
        }
        let around = self.frame_around(id);
        if self.run.outline()[id].nesting >= DEEPEST_NESTING {
            return around;
        }
        let owner = owning_agent(self.run, id).and_then(|owner| self.run.node(owner).call());
        let is_of_program = owner.is_some_and(|owner| owner.purpose != Purpose::Subagent);
        let calls = if is_of_program { around } else { self.frames.group(around, FrameKind::Tools) };
        self.add_target(calls, CallName::of(self.run, id, call))
    }

    /// A child session that no call started has a frame of its own. Any other container takes the one around it.
    fn add_container_frame(&mut self, id: NodeId) -> FrameId {
        let around = self.frame_around(id);
        match self.run.node(id).child() {
            Some(child) if around == FrameId::ROOT => {
                let calls = self.frames.group(around, FrameKind::Tools);
                self.add_target(calls, CallName { group: FrameKind::Subagent, target: one_line_start(&child.label) })
            }
            _ => around,
        }
    }

    fn add_target(&mut self, parent: FrameId, name: CallName) -> FrameId {
        let group = self.frames.group(parent, name.group);
        self.frames.child(group, FrameKind::Target, &name.target)
    }

    /// For a call or a child session.
    pub fn frame_of(&self, id: NodeId) -> FrameId {
        self.frame_by_node[id.index()]
    }

    /// The frame of the program or subagent that a node is in, or else the root.
    pub fn frame_around(&self, id: NodeId) -> FrameId {
        owning_agent(self.run, id).map_or(FrameId::ROOT, |owner| self.frame_of(owner))
    }

    pub fn polled_call(&self, poll: NodeId) -> Option<NodeId> {
        self.polled_calls.get(&poll).copied()
    }

    pub async fn close(mut self, pace: &Pace<'_>) -> (Tree, Vec<Charge>) {
        let outline = self.run.outline();
        pace.pause_if_due().await;
        self.charges.sort_by_cached_key(|charge| charge.node.map(|id| outline[id].position));
        pace.pause_if_due().await;
        let mut tree = Tree::of_frames(self.frames);
        let mut counter = NodeCounter::new(&tree.frames);
        for charge in &self.charges {
            tree.add(charge.frame, charge.measure, charge.amount);
            for frame in counter.frames_to_count(charge, &tree.frames) {
                tree.add_count(frame, charge.measure, 1);
            }
            pace.tick().await;
        }
        (tree, self.charges)
    }
}

/// Counts each node once in each frame, given the charges in the order of their nodes.
pub(super) struct NodeCounter {
    /// By frame, and then by measure.
    last_counted: Vec<[Option<NodeId>; ProfileMeasure::ALL.len()]>,
}

impl NodeCounter {
    pub fn new(frames: &Frames) -> Self {
        Self { last_counted: vec![Default::default(); frames.ids().len()] }
    }

    /// The frames in which a charge's node is new. What a program or a subagent did is not counted around it.
    pub fn frames_to_count(&mut self, charge: &Charge, frames: &Frames) -> Vec<FrameId> {
        let mut new_in = Vec::new();
        for frame in frames.outwards(charge.frame) {
            let is_container = frame != charge.frame && frames[frame].kind == FrameKind::Target;
            let last = &mut self.last_counted[frame.index()][charge.measure as usize];
            if is_container || charge.node.is_none() || *last == charge.node {
                break;
            }
            *last = charge.node;
            new_in.push(frame);
        }
        new_in
    }
}
