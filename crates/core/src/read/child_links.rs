//! Which call started which child session. No child names its call, so the parent's log is believed where it names the
//! child, and otherwise the link is inferred from the prompt, the label and the time.

use crate::json::Text;
use crate::phrase::phrase;
use crate::snapshot::{Instant, Launch, MAX_FAMILY_DEPTH, NamedChild, NodeId, Snapshot, Warning, Warnings};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;

/// The index of the root session in a family.
pub(super) const ROOT: usize = 0;
/// A child may be stamped this much before its call.
const ROUNDING_NANOSECONDS: i64 = 5_000_000;

/// What linking needs of one session of a family.
pub(super) struct SessionToLink<'a> {
    snapshot: &'a Snapshot,
    /// Of the text of its first prompt.
    prompt_hash: Option<u64>,
}

impl<'a> SessionToLink<'a> {
    pub fn new(snapshot: &'a Snapshot, first_prompt: Option<NodeId>) -> Self {
        let prompt_hash = first_prompt.and_then(|prompt| snapshot[prompt].texts().first().map(|text| text.hash()));
        Self { snapshot, prompt_hash }
    }

    fn id_hash(&self) -> u64 {
        self.snapshot.about.id.hash()
    }

    fn created(&self) -> Option<Instant> {
        self.snapshot.about.created
    }
}

/// Where a child session is shown. `parent` and `child` are indices into the family.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct ChildLink {
    pub parent: usize,
    pub child: usize,
    /// The parent's call or, if none fits, its turn at the time.
    pub under: NodeId,
    pub label: Text,
    pub is_inferred: bool,
}

/// A session whose children are still to be linked.
struct PendingParent {
    index: usize,
    depth: usize,
}

/// The links of all sessions but the root. Each parent comes before its children.
pub(super) fn link_family(family: &[SessionToLink], warnings: &mut Warnings) -> Vec<ChildLink> {
    let mut unlinked = children_by_parent_id(family);
    let mut links = Vec::new();
    let mut parents = VecDeque::from([PendingParent { index: ROOT, depth: 0 }]);
    while let Some(parent) = parents.pop_front()
        && parent.depth < MAX_FAMILY_DEPTH
    {
        let children = unlinked.remove(&family[parent.index].id_hash()).unwrap_or_default();
        for link in link_children(family, parent.index, &children) {
            parents.push_back(PendingParent { index: link.child, depth: parent.depth + 1 });
            links.push(link);
        }
    }

    let message = phrase!(
        "Some child sessions are not shown: they name each other as parents, or lie over {MAX_FAMILY_DEPTH} levels deep.",
        "部分子会话未显示：它们互为父会话，或嵌套超过 {MAX_FAMILY_DEPTH} 层。"
    );
    warnings.withdraw(&Warning { message: message.clone(), line: None, skipped: true });
    if !unlinked.is_empty() {
        warnings.skip(None, message);
    }
    links
}

/// The sessions that have any nodes, oldest first, under the hash of their parent's id.
fn children_by_parent_id(family: &[SessionToLink]) -> FxHashMap<u64, Vec<usize>> {
    let mut children: Vec<usize> = (ROOT + 1..family.len()).collect();
    children.retain(|child| !family[*child].snapshot.is_empty());
    children.sort_by_key(|child| family[*child].created());

    let known_ids: FxHashSet<u64> = family.iter().map(SessionToLink::id_hash).collect();
    let mut by_parent_id: FxHashMap<u64, Vec<usize>> = FxHashMap::default();
    for child in children {
        let named_id = family[child].snapshot.about.parent_session.hash();
        // A window of live events may lack the root's header.
        let parent_id = if known_ids.contains(&named_id) { named_id } else { family[ROOT].id_hash() };
        by_parent_id.entry(parent_id).or_default().push(child);
    }
    by_parent_id
}

fn link_children(family: &[SessionToLink], parent: usize, children: &[usize]) -> Vec<ChildLink> {
    let snapshot = family[parent].snapshot;
    let namings = namings_by_child_id(snapshot);
    let naming_of = |child: usize| namings.get(&family[child].id_hash());

    let mut calls: Vec<Option<NodeId>> = children.iter().map(|child| naming_of(*child)?.call).collect();
    let named_calls = namings.values().filter_map(|naming| naming.call).collect();
    let mut matcher = LaunchMatcher::new(snapshot, named_calls);
    for rule in MatchRule::STRONGEST_FIRST {
        for (&child, call) in children.iter().zip(&mut calls) {
            if call.is_none() {
                *call = matcher.take_call(&family[child], rule);
            }
        }
    }

    let mut links = Vec::new();
    for (&child, call) in children.iter().zip(calls) {
        let about = &family[child].snapshot.about;
        let Some(under) = call.or_else(|| turn_at(snapshot, about.created)) else { continue };
        let naming = naming_of(child);
        let label = match naming {
            Some(naming) if !naming.label.is_empty() => naming.label.clone(),
            _ => about.label.clone(),
        };
        let is_inferred = naming.is_none_or(|naming| naming.is_inferred);
        links.push(ChildLink { parent, child, under, label, is_inferred });
    }
    links
}

/// For each child that the parent's log gives a call: the first naming that is not inferred, or else the last.
fn namings_by_child_id(parent: &Snapshot) -> FxHashMap<u64, &NamedChild> {
    let mut namings = FxHashMap::default();
    for naming in parent.child_sessions.named_children.iter().filter(|naming| naming.call.is_some()) {
        let best = namings.entry(naming.child.hash()).or_insert(naming);
        if best.is_inferred {
            *best = naming;
        }
    }
    namings
}

/// What a child must have in common with a call for the two to be linked.
#[derive(Clone, Copy)]
enum MatchRule {
    PromptAndTime,
    LabelAndTime,
    Time,
    Prompt,
}

impl MatchRule {
    const STRONGEST_FIRST: [Self; 4] = [Self::PromptAndTime, Self::LabelAndTime, Self::Time, Self::Prompt];
}

/// Finds, among a parent's launches, the call that started a child which the parent does not name.
struct LaunchMatcher<'a> {
    parent: &'a Snapshot,
    launches: Vec<&'a Launch>,
    launches_by_prompt: FxHashMap<u64, Vec<&'a Launch>>,
    /// The calls that have a child already.
    taken_calls: FxHashSet<NodeId>,
}

impl<'a> LaunchMatcher<'a> {
    fn new(parent: &'a Snapshot, taken_calls: FxHashSet<NodeId>) -> Self {
        let launches: Vec<&Launch> = parent.child_sessions.launches.iter().collect();
        let mut launches_by_prompt: FxHashMap<u64, Vec<&Launch>> = FxHashMap::default();
        for &launch in &launches {
            launches_by_prompt.entry(launch.prompt.hash()).or_default().push(launch);
        }
        Self { parent, launches, launches_by_prompt, taken_calls }
    }

    /// The first free call that fits the child by this rule.
    fn take_call(&mut self, child: &SessionToLink, rule: MatchRule) -> Option<NodeId> {
        let candidates = match rule {
            MatchRule::PromptAndTime | MatchRule::Prompt => self.launches_by_prompt.get(&child.prompt_hash?)?,
            MatchRule::LabelAndTime | MatchRule::Time => &self.launches,
        };
        let call = candidates.iter().find(|launch| self.fits(launch, child, rule))?.call;
        self.taken_calls.insert(call);
        Some(call)
    }

    /// Tests all of the rule but the prompt, by which the candidates were chosen.
    fn fits(&self, launch: &Launch, child: &SessionToLink, rule: MatchRule) -> bool {
        if !launch.starts_many && self.taken_calls.contains(&launch.call) {
            return false;
        }
        let label = &child.snapshot.about.label;
        let time_fits = || was_open(self.parent, launch.call, child.created());
        match rule {
            MatchRule::PromptAndTime | MatchRule::Time => time_fits(),
            MatchRule::LabelAndTime => time_fits() && !label.is_empty() && label.bytes() == launch.label.bytes(),
            MatchRule::Prompt => true,
        }
    }
}

fn was_open(snapshot: &Snapshot, call: NodeId, time: Option<Instant>) -> bool {
    let span = snapshot[call].work_span();
    let Some(time) = time else { return false };
    let Some(start) = span.start() else { return false };
    start.shifted(-ROUNDING_NANOSECONDS) <= time && span.end().is_none_or(|end| time <= end)
}

/// The last turn that had begun at this time, or else the first turn.
fn turn_at(snapshot: &Snapshot, time: Option<Instant>) -> Option<NodeId> {
    let had_begun = |turn: &NodeId| time.is_none() || snapshot[*turn].span.start() <= time;
    let last_begun = snapshot.children(None).take_while(had_begun).last();
    last_begun.or_else(|| snapshot.children(None).next())
}
