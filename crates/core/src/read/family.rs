//! A session with its child sessions. Each is folded into a snapshot of its own, and those are copied into the one that
//! the views read, with each child beneath the call that started it.

use super::format::Format;
use super::kinship::{Link, Relative, links};
use crate::snapshot::copies::Copies;
use crate::snapshot::{Body, Bound, Child, NodeId, Reason, Role, Snapshot, Span};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub(super) struct Member {
    /// The root's is the reader's own.
    pub format: Option<Box<dyn Format>>,
    pub snapshot: Snapshot,
    copies: Copies,
    /// How it is linked, and the node that stands for it.
    place: Option<(Link, NodeId)>,
    /// How many nodes are known not to be its first prompt.
    before_prompt: usize,
}

#[derive(Default)]
pub(super) struct Family {
    /// The root comes first.
    pub members: Vec<Member>,
    by_id: FxHashMap<u64, usize>,
    /// What the links were last worked out from.
    evidence: Vec<[usize; 4]>,
    /// The children's links, with each parent before its children.
    links: Vec<Link>,
}

impl Member {
    fn first_prompt(&mut self) -> Option<NodeId> {
        let is_prompt = |id: &NodeId| {
            let node = &self.snapshot[*id];
            !node.inherited && matches!(&node.body, Body::Message(message) if message.role == Role::User)
        };
        let found = (self.before_prompt..self.snapshot.len()).map(NodeId::from_index).find(is_prompt);
        self.before_prompt = found.map_or(self.snapshot.len(), NodeId::index);
        found
    }

    /// From the start of its first own turn to the end of its last. Between turns it was idle.
    fn extent(&self) -> (Span, Bound) {
        let turns = self.snapshot.children(None).map(|turn| &self.snapshot[turn]);
        let own: Vec<_> = turns.filter(|turn| !turn.inherited && turn.span.stamps().is_some()).collect();
        let (Some(first), Some(last)) = (own.first(), own.last()) else {
            return (Span::unknown(Reason::NoTimes), Bound::Exact);
        };
        let span = match last.span {
            Span::Running(_) => Span::started(first.span.start()),
            span => Span::between(first.span.start(), span.end()),
        };
        (span, if own.len() > 1 { Bound::AtMost } else { last.bound })
    }
}

impl Family {
    /// Takes over from a root that was folded straight into `whole` so far.
    pub fn of(whole: &Snapshot) -> Self {
        Self { members: vec![Member { snapshot: whole.clone(), ..Member::default() }], ..Self::default() }
    }

    pub fn add_member(&mut self) -> usize {
        self.members.push(Member::default());
        self.members.len() - 1
    }

    pub fn member_with_id(&mut self, id: u64) -> usize {
        let member = self.by_id.get(&id).copied().unwrap_or_else(|| self.add_member());
        *self.by_id.entry(id).or_insert(member)
    }

    /// Brings `whole` up to date with the members.
    pub fn join(&mut self, whole: &mut Snapshot) {
        let has_moved = self.link_again(whole);
        let is_copied = |(place, member): &(usize, &Member)| *place == 0 || member.place.is_some();
        let mut copied = self.members.iter().enumerate().filter(is_copied);
        if has_moved || copied.any(|(_, member)| !member.copies.can_follow(&member.snapshot)) {
            whole.clear();
            for member in &mut self.members {
                (member.copies, member.place) = (Copies::default(), None);
            }
            let Member { copies, snapshot, .. } = &mut self.members[0];
            copies.copy_tree(snapshot, None, whole, None);
        }
        let Member { copies, snapshot, .. } = &mut self.members[0];
        copies.catch_up(snapshot, whole, None);
        whole.about = snapshot.about.clone();
        for place in 0..self.links.len() {
            self.copy_child(self.links[place].clone(), whole);
        }
    }

    /// True if a child that is on show must move.
    fn link_again(&mut self, whole: &mut Snapshot) -> bool {
        let prompts: Vec<_> = self.members.iter_mut().map(Member::first_prompt).collect();
        let describe = |(Member { snapshot, .. }, prompt): (&Member, &Option<NodeId>)| {
            let named = snapshot.about.label.raw().len() + snapshot.about.id.raw().len();
            let progress = usize::from(!snapshot.is_empty()) + usize::from(prompt.is_some());
            [snapshot.offspring.launches.len(), snapshot.offspring.namings.len(), named, progress]
        };
        let evidence: Vec<_> = self.members.iter().zip(&prompts).map(describe).collect();
        if evidence == self.evidence {
            return false;
        }
        let relatives = self.members.iter().zip(prompts).map(|(member, prompt)| Relative::of(&member.snapshot, prompt));
        (self.links, self.evidence) = (links(&relatives.collect::<Vec<_>>(), &mut whole.warnings), evidence);
        let shown = || self.members.iter().filter(|member| member.place.is_some());
        let latest = shown().map(|member| member.snapshot.about.created).max().flatten();
        let stays = |link: &&Link| self.members[link.child].place.as_ref().is_some_and(|(known, _)| known == *link);
        let comes_last = |link: &Link| self.members[link.child].snapshot.about.created >= latest;
        self.links.iter().filter(stays).count() != shown().count()
            || self.links.iter().any(|link| !stays(&link) && !comes_last(link))
    }

    fn copy_child(&mut self, link: Link, whole: &mut Snapshot) {
        let Some(under) = self.members[link.parent].copies.of(link.under) else { return };
        let member = &mut self.members[link.child];
        let node = match member.place {
            Some((_, node)) if member.copies.catch_up(&member.snapshot, whole, Some(node)) => node,
            Some(_) => return,
            None => {
                let id = member.snapshot.about.id.clone();
                let label = link.label.clone();
                let body = Body::Session(Box::new(Child { id, label, is_inferred: link.is_inferred }));
                let node = whole.add(Some(under), Span::ended(None), body);
                member.copies.copy_tree(&member.snapshot, None, whole, Some(node));
                member.place = Some((link, node));
                node
            }
        };
        let (span, bound) = member.extent();
        if (span, bound) != (whole[node].span, whole[node].bound) {
            whole.set_span(node, span);
            whole.edit(node).bound = bound;
        }
    }
}
