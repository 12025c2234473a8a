//! What made the requests dear, apart from the calls.

use super::causes::{Cause, Causes};
use super::finding::{FindingDetail, FindingKind, MissCauses, ScopeFinding};
use crate::derive::Run;
use crate::derive::context::{Conversation, RequestContext, owning_agent};
use crate::derive::cost::price;
use crate::derive::profile::{FrameId, FrameKind, ProfileMeasure};
use crate::pace::Pace;
use crate::snapshot::{Length, NodeId};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;

/// Most providers keep a cache for this long, and for longer only at a higher price.
const CACHE_LIFE: Length = Length::from_milliseconds(300_000);
const LONG_CACHE_LIFE: Length = Length::from_milliseconds(3_600_000);
/// A part of the setup is named if it is this share of it.
const NAMED_SETUP_SHARE: f64 = 0.1;

pub(super) async fn token_findings(
    causes: &Causes<'_>,
    conversations: &FxHashMap<Option<NodeId>, Conversation>,
    pace: &Pace<'_>,
) -> Vec<ScopeFinding> {
    let mut found = vec![cache_misses(causes, conversations)];
    found.extend(setup(causes, pace).await);
    found.extend(carried_turns(causes));
    for kind in [FrameKind::Prompt, FrameKind::Reply] {
        let finding = causes.spending_finding(FindingKind::Context, Cause::of_kind(kind), pace).await;
        found.extend(finding.map(|finding| finding.with_detail(FindingDetail::Content(kind))));
    }
    found
}

async fn setup(causes: &Causes<'_>, pace: &Pace<'_>) -> Option<ScopeFinding> {
    let finding = causes.spending_finding(FindingKind::Setup, Cause::of_kind(FrameKind::Setup), pace).await?;
    let tree = &causes.profile.tree;
    let tokens_of = |frame: FrameId| tree.total(frame, ProfileMeasure::Tokens).value;
    let root_setup = tree.frames.find_group(FrameId::ROOT, FrameKind::Setup);
    let largest_part = root_setup.and_then(|setup| {
        let part =
            tree.frames.children(setup).max_by(|first, second| tokens_of(*first).total_cmp(&tokens_of(*second)))?;
        let share = tokens_of(part) / tokens_of(setup);
        (share >= NAMED_SETUP_SHARE).then_some((tree.frames[part].kind, share))
    });
    Some(finding.with_detail(FindingDetail::Setup { tokens: causes.profile.setup_tokens, largest_part }))
}

fn carried_turns(causes: &Causes) -> Option<ScopeFinding> {
    let carried = causes.profile.carried?;
    let measure = causes.scope_size.spending_measure;
    let finding = ScopeFinding::new(FindingKind::Carried, None, vec![carried.best_turn]);
    let detail = FindingDetail::Carried { saving: carried.saving.in_measure(measure) };
    Some(finding.with_spent(carried.total.in_measure(measure)).with_detail(detail))
}

fn cache_misses(causes: &Causes, conversations: &FxHashMap<Option<NodeId>, Conversation>) -> ScopeFinding {
    let run = causes.run;
    let readings = conversations.values().flat_map(|conversation| &conversation.readings);
    let is_miss_in_scope =
        |reading: &&RequestContext| reading.missed_tokens > 0 && run.outline().is_within(reading.request, causes.scope);
    let mut misses: Vec<&RequestContext> = readings.filter(is_miss_in_scope).collect();
    misses.sort_by_key(|miss| (Reverse(miss.missed_tokens), miss.request));
    let mut miss_causes = MissCauses::default();
    for miss in &misses {
        add_likely_cause(run, miss, &mut miss_causes);
    }
    let tokens = misses.iter().fold(0_u64, |sum, miss| sum.saturating_add(miss.missed_tokens));
    let spent = misses.iter().map(|miss| spent_on_miss(causes, miss)).sum();
    let finding = ScopeFinding::new(FindingKind::CacheMiss, None, misses.iter().map(|miss| miss.request).collect());
    finding.with_spent(spent).with_detail(FindingDetail::CacheMisses { tokens, causes: miss_causes })
}

/// What the missed tokens cost beyond reading them from the cache.
fn spent_on_miss(causes: &Causes, miss: &RequestContext) -> f64 {
    let tokens = miss.missed_tokens as f64;
    if causes.scope_size.spending_measure != ProfileMeasure::Cost {
        return tokens;
    }
    let rates = price(causes.run, miss.request, causes.prices).and_then(|price| price.rates).unwrap_or_default();
    tokens * (rates.uncached(miss.usage.unwrap_or_default()) - rates.cache_read).max(0.0)
}

fn add_likely_cause(run: Run, miss: &RequestContext, causes: &mut MissCauses) {
    let is_kept_long = miss.usage.is_some_and(|usage| usage.cache_write_hour > 0);
    let cache_life = if is_kept_long { LONG_CACHE_LIFE } else { CACHE_LIFE };
    if miss.follows_other_model {
        causes.model_changes += 1;
    } else if let Some(pause) = miss.pause.filter(|pause| *pause >= cache_life) {
        causes.pauses += 1;
        causes.shortest_pause = Some(causes.shortest_pause.map_or(pause, |shortest| shortest.min(pause)));
    } else if miss.follows_other_effort {
        causes.effort_changes += 1;
    } else if follows_new_setup(run, miss.request) {
        causes.setup_changes += 1;
    }
}

/// Whether the tools or the system prompt changed in a request's turn.
fn follows_new_setup(run: Run, request: NodeId) -> bool {
    let setups = &run.snapshot.about.setups;
    let turn = run.turn_number(request);
    let is_change = |index: usize| setups[..index].iter().any(|earlier| earlier.kind == setups[index].kind);
    owning_agent(run, request).is_none()
        && (0..setups.len()).any(|index| setups[index].turn == turn && is_change(index))
}
