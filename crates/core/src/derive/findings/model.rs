//! What the model's time went on.

use super::causes::{Cause, Causes};
use super::finding::{FindingDetail, FindingKind, ScopeFinding};
use crate::derive::Run;
use crate::derive::account::Part;
use crate::derive::profile::{Amount, FrameKind, ProfileMeasure};
use crate::derive::siblings::later_siblings;
use crate::derive::tools::{covered_time, duration_figure};
use crate::derive::written::{lone_call_of, written_by};
use crate::pace::Pace;
use crate::snapshot::{Length, NodeId};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;

/// Any model takes a few seconds, so less than this is not slow.
const SLOW_WRITING: Length = Length::from_milliseconds(3000);
/// A request stands out if it took this share of the scope, and this many times as long as any other.
const STANDING_OUT_SHARE: f64 = 0.1;
const STANDING_OUT_FACTOR: f64 = 2.0;
const QUICK_CALL: Length = Length::from_milliseconds(1000);
/// A request that wrote more tokens than this did more than make a call.
const BRIEF_OUTPUT: u64 = 500;
/// Fewer requests than this are no habit.
const FEWEST_ROUND_TRIPS: usize = 8;
/// How many siblings of a step are searched for the next request.
const STEPS_SEARCHED: usize = 8;

pub(super) async fn model_findings(causes: &Causes<'_>, pace: &Pace<'_>) -> Vec<ScopeFinding> {
    let run = causes.run;
    let requests: Vec<NodeId> = run.family(causes.scope).filter(|id| run.node(*id).request().is_some()).collect();
    let mut found = vec![reasoning(causes, pace).await, cut_offs(causes, &requests)];
    pace.pause_if_due().await;
    found.extend(round_trips(causes, &requests));
    pace.pause_if_due().await;
    let slowest = slowest_request(causes, &requests);
    for kind in [FrameKind::Arguments, FrameKind::Reply, FrameKind::FirstToken, FrameKind::Unsplit] {
        found.extend(writing(causes, kind, slowest.as_ref(), pace).await);
    }
    found.extend(slowest);
    found
}

async fn reasoning(causes: &Causes<'_>, pace: &Pace<'_>) -> ScopeFinding {
    let cause = Cause::of_kind(FrameKind::Reasoning);
    let amounts = causes.amounts(cause);
    let measure = if amounts.time.value > 0.0 { ProfileMeasure::Time } else { causes.scope_size.spending_measure };
    let requests = causes.nodes(cause, measure, pace).await;
    let mut by_effort: FxHashMap<String, f64> = FxHashMap::default();
    for charged in &requests {
        let effort = causes.run.node(charged.node).request().map(|request| request.effort.to_string());
        *by_effort.entry(effort.unwrap_or_default()).or_default() += charged.amount.value;
    }
    let main_effort = by_effort.into_iter().max_by(|first, second| first.1.total_cmp(&second.1));
    let detail = FindingDetail::Reasoning { effort: main_effort.map(|(effort, _)| effort).unwrap_or_default() };
    let nodes = requests.iter().map(|charged| charged.node).collect();
    let finding = ScopeFinding::new(FindingKind::Reasoning, amounts.time.time_figure(), nodes);
    finding.with_spent(amounts.spent.value).with_detail(detail)
}

/// A finding for the whole time and cost of some requests.
fn of_requests(causes: &Causes, kind: FindingKind, requests: Vec<NodeId>) -> ScopeFinding {
    let spent = causes.spent_by(requests.iter().copied());
    ScopeFinding::new(kind, covered_time(causes.run, &requests), requests).with_spent(spent)
}

fn reached_limit(run: Run, id: NodeId) -> bool {
    run.node(id).request().is_some_and(|request| request.reached_limit)
}

fn cut_offs(causes: &Causes, requests: &[NodeId]) -> ScopeFinding {
    let run = causes.run;
    let cut: Vec<NodeId> = requests.iter().copied().filter(|id| reached_limit(run, *id)).collect();
    let detail = FindingDetail::CutOff {
        wrote_nothing: cut.iter().all(|id| written_by(run, *id).next().is_none()),
        was_asked_again: cut.iter().all(|id| has_later_request(run, *id)),
    };
    of_requests(causes, FindingKind::CutOff, cut).with_detail(detail)
}

/// Whether another request follows one in its turn, or beneath its subagent's call.
fn has_later_request(run: Run, request: NodeId) -> bool {
    let Some(parent) = run.node(request).links.parent else { return false };
    let later_steps = later_siblings(run.snapshot, parent).take(STEPS_SEARCHED);
    let in_later_steps =
        later_steps.filter(|_| run.node(parent).call().is_none()).flat_map(|step| run.snapshot.children(Some(step)));
    later_siblings(run.snapshot, request).chain(in_later_steps).any(|id| run.node(id).request().is_some())
}

fn round_trips(causes: &Causes, requests: &[NodeId]) -> Option<ScopeFinding> {
    let run = causes.run;
    let is_quick = |call: NodeId| {
        let node = run.node(call);
        run.outline().calls_beneath(call) <= 1 && node.work_span().length().is_some_and(|length| length <= QUICK_CALL)
    };
    let is_brief = |id: &NodeId| run.node(*id).usage().is_none_or(|usage| usage.output <= BRIEF_OUTPUT);
    let mut trips: Vec<NodeId> = requests.iter().copied().filter(is_brief).collect();
    trips.retain(|id| lone_call_of(run, *id).is_some_and(is_quick));
    let detail = FindingDetail::RoundTrips { all_requests: requests.len() };
    (trips.len() >= FEWEST_ROUND_TRIPS).then(|| of_requests(causes, FindingKind::RoundTrips, trips).with_detail(detail))
}

/// The request that stands out, with what most of its time went on.
fn slowest_request(causes: &Causes, requests: &[NodeId]) -> Option<ScopeFinding> {
    let run = causes.run;
    let is_plain = |id: &NodeId| Part::of(run, *id, causes.scope) == Some(Part::Model) && !reached_limit(run, *id);
    let mut timed: Vec<_> =
        requests.iter().copied().filter(is_plain).filter_map(|id| Some((duration_figure(run, id)?, id))).collect();
    timed.sort_by_key(|(time, _)| Reverse(time.value));
    let (time, id) = *timed.first()?;
    let is_far_ahead = timed.get(1).is_none_or(|(next, _)| time.value.share_of(next.value) >= STANDING_OUT_FACTOR);
    if time.value < SLOW_WRITING || time.value.share_of(causes.scope_size.wall) < STANDING_OUT_SHARE || !is_far_ahead {
        return None;
    }
    let charges = causes.profile.charges.iter();
    let mut by_kind: FxHashMap<FrameKind, Amount> = FxHashMap::default();
    for charge in charges.filter(|charge| charge.node == Some(id) && charge.measure == ProfileMeasure::Time) {
        *by_kind.entry(causes.cause_of(charge).kind).or_default() += charge.amount;
    }
    // A request that has no time in the profile ran beside what the run waited for.
    let (kind, part) = by_kind.into_iter().max_by(|first, second| first.1.value.total_cmp(&second.1.value))?;
    let detail = FindingDetail::OneRequest { kind, part: part.time_figure()? };
    Some(ScopeFinding::new(FindingKind::Request, Some(time), vec![id]).with_detail(detail))
}

/// All the time that went on one kind of writing, unless the slowest request has most of that.
async fn writing(
    causes: &Causes<'_>,
    kind: FrameKind,
    slowest: Option<&ScopeFinding>,
    pace: &Pace<'_>,
) -> Option<ScopeFinding> {
    let finding = causes.time_finding(FindingKind::Request, Cause::of_kind(kind), pace).await?;
    let total = finding.time?.value;
    let is_of_slowest = slowest.is_some_and(|slowest| match slowest.detail {
        _ if slowest.nodes == finding.nodes => true,
        FindingDetail::OneRequest { kind: its_kind, part } => its_kind == kind && part.value.share_of(total) > 0.5,
        _ => false,
    });
    (total >= SLOW_WRITING && !is_of_slowest).then(|| finding.with_detail(FindingDetail::Content(kind)))
}
