//! A session with its child sessions. Each is folded into a snapshot of its own, and those are copied into the one that
//! the views read, with each child beneath the call that started it.

use super::child_links::{ChildLink, ROOT, SessionToLink, link_family};
use super::format::Format;
use crate::snapshot::copies::NodeCopies;
use crate::snapshot::{Body, Bound, Child, NoLengthReason, NodeId, Role, Snapshot, Span, Warnings};
use rustc_hash::FxHashMap;

/// One session of a family.
#[derive(Default)]
pub(super) struct FamilyMember {
    /// `None` for the root, whose format the reader keeps.
    pub format: Option<Box<dyn Format>>,
    pub snapshot: Snapshot,
    copies: NodeCopies,
    /// Set once a child has been copied into the whole.
    shown: Option<ShownChild>,
    /// How many nodes are known not to be its first prompt.
    nodes_before_prompt: usize,
}

struct ShownChild {
    link: ChildLink,
    /// The node that stands for the child in the whole.
    node: NodeId,
}

#[derive(PartialEq)]
struct SessionExtent {
    span: Span,
    bound: Bound,
}

/// Sums up what linking looks at in a member. The links are worked out again only when one of these changes.
#[derive(PartialEq)]
struct LinkFingerprint {
    launches: usize,
    namings: usize,
    label_and_id_bytes: usize,
    has_nodes: bool,
    has_prompt: bool,
}

#[derive(Default)]
pub(super) struct SessionFamily {
    /// The root comes first.
    pub members: Vec<FamilyMember>,
    index_by_id: FxHashMap<u64, usize>,
    /// One for each member, as of when the links were last worked out.
    fingerprints: Vec<LinkFingerprint>,
    /// The children's links, with each parent before its children.
    links: Vec<ChildLink>,
}

impl FamilyMember {
    fn first_prompt(&mut self) -> Option<NodeId> {
        let is_own_prompt = |id: &NodeId| {
            let node = &self.snapshot[*id];
            !node.inherited && matches!(&node.body, Body::Message(message) if message.role == Role::User)
        };
        let unsearched = self.nodes_before_prompt..self.snapshot.len();
        let prompt = unsearched.map(NodeId::from_index).find(is_own_prompt);
        self.nodes_before_prompt = prompt.map_or(self.snapshot.len(), NodeId::index);
        prompt
    }

    fn fingerprint(&mut self) -> LinkFingerprint {
        let has_prompt = self.first_prompt().is_some();
        let snapshot = &self.snapshot;
        LinkFingerprint {
            launches: snapshot.child_sessions.launches.len(),
            namings: snapshot.child_sessions.named_children.len(),
            label_and_id_bytes: snapshot.about.label.raw().len() + snapshot.about.id.raw().len(),
            has_nodes: !snapshot.is_empty(),
            has_prompt,
        }
    }

    /// From the start of its first own turn to the end of its last. Between turns it was idle.
    fn extent(&self) -> SessionExtent {
        let turns = self.snapshot.children(None).map(|turn| &self.snapshot[turn]);
        let mut own_turns = turns.filter(|turn| !turn.inherited && turn.span.stamps().is_some());
        let Some(first) = own_turns.next() else {
            return SessionExtent { span: Span::unknown(NoLengthReason::NoTimes), bound: Bound::Exact };
        };
        let last_of_several = own_turns.last();
        let last = last_of_several.unwrap_or(first);
        let span = match last.span {
            Span::Running(_) => Span::started(first.span.start()),
            span => Span::between(first.span.start(), span.end()),
        };
        let bound = if last_of_several.is_some() { Bound::AtMost } else { first.bound };
        SessionExtent { span, bound }
    }

    /// Copies a child into `whole` for the first time, and returns the node that stands for it.
    fn show(&mut self, link: ChildLink, under: NodeId, whole: &mut Snapshot) -> NodeId {
        let id = self.snapshot.about.id.clone();
        let child = Child { id, label: link.label.clone(), is_inferred: link.is_inferred };
        let node = whole.add(Some(under), Span::ended(None), Body::Session(Box::new(child)));
        self.copies.copy_tree(&self.snapshot, None, whole, Some(node));
        self.shown = Some(ShownChild { link, node });
        node
    }
}

impl SessionFamily {
    /// Takes over from a root that was folded straight into `whole` so far.
    pub fn of(whole: &Snapshot) -> Self {
        let root = FamilyMember { snapshot: whole.clone(), ..FamilyMember::default() };
        Self { members: vec![root], ..Self::default() }
    }

    /// Returns the new member's index.
    pub fn add_member(&mut self) -> usize {
        self.members.push(FamilyMember::default());
        self.members.len() - 1
    }

    /// The index of the member whose id has this hash, which is added if there is none.
    pub fn member_with_id(&mut self, id: u64) -> usize {
        if let Some(&index) = self.index_by_id.get(&id) {
            return index;
        }
        let index = self.add_member();
        self.index_by_id.insert(id, index);
        index
    }

    /// Brings `whole` up to date with the members.
    pub fn copy_into(&mut self, whole: &mut Snapshot) {
        let has_new_links = self.update_links(&mut whole.warnings);
        let must_move = has_new_links && self.must_move_shown_child();
        if must_move || !self.can_copies_follow() {
            self.start_copies_afresh(whole);
        }
        let root = &mut self.members[ROOT];
        root.copies.catch_up(&root.snapshot, whole, None);
        whole.about = root.snapshot.about.clone();
        for index in 0..self.links.len() {
            self.copy_child(self.links[index].clone(), whole);
        }
    }

    /// Works the links out again if they may have changed, and says whether it did.
    fn update_links(&mut self, warnings: &mut Warnings) -> bool {
        let fingerprints: Vec<_> = self.members.iter_mut().map(FamilyMember::fingerprint).collect();
        if fingerprints == self.fingerprints {
            return false;
        }
        let mut sessions = Vec::new();
        for member in &mut self.members {
            let first_prompt = member.first_prompt();
            sessions.push(SessionToLink::new(&member.snapshot, first_prompt));
        }
        self.links = link_family(&sessions, warnings);
        self.fingerprints = fingerprints;
        true
    }

    /// Whether a child on show has lost its link, or a child that is new to the whole belongs before one on show.
    fn must_move_shown_child(&self) -> bool {
        let shown_members = || self.members.iter().filter(|member| member.shown.is_some());
        let unchanged_count = self.links.iter().filter(|link| self.is_shown(link)).count();
        if unchanged_count != shown_members().count() {
            return true;
        }
        let latest_shown = shown_members().filter_map(|member| member.snapshot.about.created).max();
        let mut new_links = self.links.iter().filter(|link| !self.is_shown(link));
        new_links.any(|link| self.members[link.child].snapshot.about.created < latest_shown)
    }

    fn is_shown(&self, link: &ChildLink) -> bool {
        self.members[link.child].shown.as_ref().is_some_and(|shown| shown.link == *link)
    }

    fn can_copies_follow(&self) -> bool {
        self.members.iter().enumerate().all(|(index, member)| {
            let is_copied = index == ROOT || member.shown.is_some();
            !is_copied || member.copies.can_follow(&member.snapshot)
        })
    }

    /// Leaves `whole` with a copy of the root alone.
    fn start_copies_afresh(&mut self, whole: &mut Snapshot) {
        whole.clear();
        for member in &mut self.members {
            member.copies = NodeCopies::default();
            member.shown = None;
        }
        let root = &mut self.members[ROOT];
        root.copies.copy_tree(&root.snapshot, None, whole, None);
    }

    fn copy_child(&mut self, link: ChildLink, whole: &mut Snapshot) {
        let Some(under) = self.members[link.parent].copies.copy_of(link.under) else { return };
        let member = &mut self.members[link.child];
        let node = match member.shown {
            Some(ShownChild { node, .. }) => {
                let has_changed = member.copies.catch_up(&member.snapshot, whole, Some(node));
                if !has_changed {
                    return;
                }
                node
            }
            None => member.show(link, under, whole),
        };
        let extent = member.extent();
        let shown_extent = SessionExtent { span: whole[node].span, bound: whole[node].bound };
        if extent != shown_extent {
            whole.set_span(node, extent.span);
            whole.edit(node).bound = extent.bound;
        }
    }
}
