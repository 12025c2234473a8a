//! Which call started which child session. No child names its call, so the parent's word is taken where it gives one,
//! and otherwise the link is inferred from the prompt, the label and the time.

use crate::json::Text;
use crate::phrase::phrase;
use crate::snapshot::{DEEPEST_FAMILY, Instant, Launch, NodeId, Snapshot, Warning, Warnings};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;

/// A child may be stamped this much before its call, in nanoseconds.
const ROUNDING: i64 = 5_000_000;

pub(super) struct Relative<'a> {
    snapshot: &'a Snapshot,
    prompt: Option<u64>,
}

impl<'a> Relative<'a> {
    pub fn of(snapshot: &'a Snapshot, prompt: Option<NodeId>) -> Self {
        Self { snapshot, prompt: prompt.and_then(|prompt| Some(snapshot[prompt].texts().first()?.hash())) }
    }

    fn created(&self) -> Option<Instant> {
        self.snapshot.about.created
    }
}

/// Sessions are given by their places in the family.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Link {
    pub parent: usize,
    pub child: usize,
    /// The parent's call or, if none fits, its turn at the time.
    pub under: NodeId,
    pub label: Text,
    pub is_inferred: bool,
}

/// The links of all but the first session, which is the root. Each parent comes before its children.
pub(super) fn links(family: &[Relative], warnings: &mut Warnings) -> Vec<Link> {
    let mut oldest_first: Vec<usize> = (1..family.len()).filter(|place| !family[*place].snapshot.is_empty()).collect();
    oldest_first.sort_by_key(|place| family[*place].created());
    let id_of = |place: usize| family[place].snapshot.about.id.hash();
    let ids: FxHashSet<u64> = (0..family.len()).map(id_of).collect();
    let mut by_parent: FxHashMap<u64, Vec<usize>> = FxHashMap::default();
    for place in oldest_first {
        // A window of live events may lack the root's header.
        let parent = Some(family[place].snapshot.about.parent_session.hash()).filter(|parent| ids.contains(parent));
        by_parent.entry(parent.unwrap_or(id_of(0))).or_default().push(place);
    }
    let mut links = Vec::new();
    let mut parents = VecDeque::from([(0, 0)]);
    while let Some((parent, depth)) = parents.pop_front().filter(|(_, depth)| *depth < DEEPEST_FAMILY) {
        let found = link_children(family, parent, &by_parent.remove(&id_of(parent)).unwrap_or_default());
        parents.extend(found.iter().map(|link| (link.child, depth + 1)));
        links.extend(found);
    }
    let message = phrase!(
        "Some child sessions are not shown: they name each other as parents, or lie over {DEEPEST_FAMILY} levels deep.",
        "部分子会话未显示：它们互为父会话，或嵌套超过 {DEEPEST_FAMILY} 层。"
    );
    warnings.withdraw(&Warning { message: message.clone(), line: None, skipped: true });
    if !by_parent.is_empty() {
        warnings.skip(None, message);
    }
    links
}

/// What a child can have in common with the call that started it, the most telling first.
#[derive(Clone, Copy)]
enum Sign {
    PromptAndTime,
    LabelAndTime,
    Time,
    Prompt,
}

fn link_children(family: &[Relative], parent: usize, children: &[usize]) -> Vec<Link> {
    let snapshot = family[parent].snapshot;
    let mut namings: FxHashMap<u64, _> = FxHashMap::default();
    for naming in snapshot.offspring.namings.iter().filter(|naming| naming.call.is_some()) {
        let known = namings.entry(naming.child.hash()).or_insert(naming);
        *known = if known.is_inferred { naming } else { known };
    }
    let named = |child: usize| namings.get(&family[child].snapshot.about.id.hash());
    let mut calls: Vec<Option<NodeId>> = children.iter().map(|child| named(*child)?.call).collect();
    let mut taken: FxHashSet<NodeId> = namings.values().filter_map(|naming| naming.call).collect();
    let mut by_prompt: FxHashMap<u64, Vec<&Launch>> = FxHashMap::default();
    for launch in &snapshot.offspring.launches {
        by_prompt.entry(launch.prompt.hash()).or_default().push(launch);
    }
    let all: Vec<&Launch> = snapshot.offspring.launches.iter().collect();
    for sign in [Sign::PromptAndTime, Sign::LabelAndTime, Sign::Time, Sign::Prompt] {
        for (child, call) in
            children.iter().map(|child| &family[*child]).zip(&mut calls).filter(|(_, call)| call.is_none())
        {
            let candidates = match sign {
                Sign::PromptAndTime | Sign::Prompt => child.prompt.and_then(|prompt| by_prompt.get(&prompt)),
                Sign::LabelAndTime | Sign::Time => Some(&all),
            };
            let fits = |launch: &&&Launch| {
                let label = &child.snapshot.about.label;
                (launch.starts_many || !taken.contains(&launch.call))
                    && (matches!(sign, Sign::Prompt) || was_open(snapshot, launch.call, child.created()))
                    && (!matches!(sign, Sign::LabelAndTime)
                        || (!label.is_empty() && label.bytes() == launch.label.bytes()))
            };
            *call = candidates.into_iter().flatten().find(fits).map(|launch| launch.call);
            taken.extend(*call);
        }
    }
    let link = |(&child, call): (&usize, Option<NodeId>)| {
        let about = &family[child].snapshot.about;
        let naming = named(child);
        Some(Link {
            parent,
            child,
            under: call.or_else(|| turn_at(snapshot, about.created))?,
            label: naming.map(|naming| naming.label.clone()).unwrap_or_default().or(about.label.clone()),
            is_inferred: naming.is_none_or(|naming| naming.is_inferred),
        })
    };
    children.iter().zip(calls).filter_map(link).collect()
}

fn was_open(snapshot: &Snapshot, call: NodeId, time: Option<Instant>) -> bool {
    let span = snapshot[call].work();
    let (Some(time), Some(start)) = (time, span.start()) else { return false };
    start.shifted(-ROUNDING) <= time && span.end().is_none_or(|end| time <= end)
}

fn turn_at(snapshot: &Snapshot, time: Option<Instant>) -> Option<NodeId> {
    let begun = snapshot.children(None).take_while(|turn| time.is_none() || snapshot[*turn].span.start() <= time);
    begun.last().or_else(|| snapshot.children(None).next())
}
