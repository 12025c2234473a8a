//! The critical chain: the run of calls and model requests that set the length. Each of them is a link.

use super::Run;
use super::figure::Figure;
use super::held::BACK_TO_BACK;
use super::siblings::later_siblings;
use super::tools::{duration_figure, work_figure};
use super::waits::nearest_turn;
use crate::pace::{Pace, run_without_pauses};
use crate::snapshot::{Instant, Interval, Length, NodeId, Span, Stamps};
use std::cmp::Reverse;

/// How many turns, starting with its own, a launch of background work is followed through.
const TURNS_FOLLOWED: usize = 1000;
/// Work that ends this soon after a turn begins is what woke that turn.
const WAKE_DELAY: Length = Length::from_milliseconds(150);

/// A call or a request that may be on the chain.
struct LinkCandidate {
    id: NodeId,
    interval: Interval,
}

/// The chain of a turn, a call or the session, in reading order.
pub fn critical_chain(run: Run, scope: Option<NodeId>) -> Vec<NodeId> {
    run_without_pauses(async |pace| paced_chain(run, scope, pace).await)
}

pub(super) async fn paced_chain(run: Run<'_>, scope: Option<NodeId>, pace: &Pace<'_>) -> Vec<NodeId> {
    let mut chain = Vec::new();
    if let Some(id) = scope
        && run.node(id).call().is_some()
        && is_timed(run, id)
        && !run.is_held(id)
    {
        chain.push(id);
    }
    let mut owners = match scope {
        Some(id) => vec![id],
        None => run.index.turns().iter().copied().filter(|turn| !run.node(*turn).inherited).collect(),
    };
    while let Some(owner) = owners.pop() {
        let is_request = |id: &NodeId| run.node(*id).request().is_some();
        let (requests, calls): (Vec<_>, Vec<_>) = direct_members(run, owner).into_iter().partition(is_request);
        let call_links = links_among(run, calls, pace).await;
        chain.extend(request_links(run, requests, &call_links, pace).await);
        for link in call_links {
            pace.tick().await;
            if is_timed(run, link) {
                chain.push(link);
            }
            let node = run.node(link);
            let is_left_running = node.background().is_some() && !was_awaited(run, link);
            if node.links.first_child.is_some() && !is_left_running {
                owners.push(link);
            }
        }
    }
    pace.pause_if_due().await;
    chain.sort_by_key(|id| run.outline()[*id].position);
    chain
}

/// A call may start while its reply is still being written, so requests are chained apart from calls. A request that
/// ran wholly beside a call of the chain did not set the length.
async fn request_links(run: Run<'_>, requests: Vec<NodeId>, call_links: &[NodeId], pace: &Pace<'_>) -> Vec<NodeId> {
    let call_intervals = call_links.iter().filter_map(|call| interval_on_chain(run, *call));
    let call_intervals = Interval::merged(call_intervals.collect(), 0);
    let mut links = links_among(run, requests, pace).await;
    links.retain(|request| {
        let measured = run.node(*request).span.measured();
        let is_beside_call = measured.is_some_and(|interval| is_strictly_inside_any(interval, &call_intervals));
        is_timed(run, *request) && !is_beside_call
    });
    links
}

/// `others` are in order and disjoint.
fn is_strictly_inside_any(interval: Interval, others: &[Interval]) -> bool {
    let begun_before = others.partition_point(|other| other.start() < interval.start());
    others[..begun_before].last().is_some_and(|other| interval.end() < other.end())
}

fn is_timed(run: Run, id: NodeId) -> bool {
    run.node(id).span.reason().is_none()
}

/// Whether the run waited for a call's background work: the agent was doing nothing else when that ended.
fn was_awaited(run: Run, call: NodeId) -> bool {
    let Some(background) = run.node(call).background() else { return false };
    let Some(work) = background.span.measured() else { return false };
    match turn_busy_at(run, call, work.end()) {
        Some(turn) => is_waiting_at(run, turn, work.end()),
        None => true,
    }
}

/// The call's own turn, or a later one, that was under way at an instant and was not woken then.
fn turn_busy_at(run: Run, call: NodeId, instant: Instant) -> Option<NodeId> {
    let own_turn = nearest_turn(call, run.snapshot)?;
    let turns = std::iter::once(own_turn).chain(later_siblings(run.snapshot, own_turn));
    let mut begun = turns.take(TURNS_FOLLOWED).take_while(|turn| run.node(*turn).span.start() <= Some(instant));
    begun.find(|turn| {
        let span = run.node(*turn).span;
        let was_awake = span.start().is_some_and(|start| start.shifted(WAKE_DELAY.nanoseconds()) < instant);
        was_awake && span.end().is_none_or(|end| instant < end)
    })
}

/// Whether a turn was in a call that waits for background work.
fn is_waiting_at(run: Run, turn: NodeId, instant: Instant) -> bool {
    run.index.waits.begun_by(turn, instant).any(|wait| {
        let Some(interval) = run.node(wait).span.measured() else { return false };
        if !interval.contains(instant) || interval.length() <= WAKE_DELAY {
            return false;
        }
        // A subagent's own wait lies beneath a step that may be long over.
        let step = run.snapshot.ancestors(wait).find(|id| run.node(*id).links.parent == Some(turn));
        run.node(step.unwrap_or(wait)).span.end() >= Some(instant)
    })
}

/// A parent's own sub-calls, or a turn's own calls and requests across its steps.
fn direct_members(run: Run, owner: NodeId) -> Vec<NodeId> {
    let outline = run.outline();
    let mut members = Vec::new();
    let mut position = outline[owner].position + 1;
    while position < outline[owner].end {
        let id = outline.at(position);
        let node = run.node(id);
        let is_member = node.can_have_sub_calls() || node.child().is_some() || node.request().is_some();
        if is_member && node.inherited == run.node(owner).inherited {
            members.push(id);
        }
        position = if is_member { outline[id].end } else { position + 1 };
    }
    members
}

fn interval_on_chain(run: Run, id: NodeId) -> Option<Interval> {
    let node = run.node(id);
    if was_awaited(run, id) {
        return node.work_span().measured();
    }
    match node.span {
        Span::Running(start) => Interval::new(start, Instant::LAST),
        // A parent of unknown timing is not on the chain, but the sub-calls beneath it can be.
        Span::Unknown { .. } => run.index.extent(id, None),
        Span::Measured(interval) => Some(interval),
    }
}

/// Walks back from the last end, each time to the member that ended last before this one began.
async fn links_among(run: Run<'_>, members: Vec<NodeId>, pace: &Pace<'_>) -> Vec<NodeId> {
    let mut candidates = Vec::new();
    for id in members {
        if (!run.is_held(id) || was_awaited(run, id))
            && let Some(interval) = interval_on_chain(run, id)
        {
            candidates.push(LinkCandidate { id, interval });
        }
        pace.tick().await;
    }
    // Among calls that end together, those that took no time come last, and before them the longest.
    candidates.sort_by_key(|candidate| {
        let interval = candidate.interval;
        (interval.end(), interval.length() == Length::ZERO, Reverse(interval.start()))
    });
    let slack = if run.snapshot.about.stamps == Stamps::InOrder { BACK_TO_BACK.nanoseconds() } else { 0 };
    let mut links = Vec::new();
    let mut chain_start = Instant::LAST;
    for LinkCandidate { id, interval } in candidates.into_iter().rev() {
        let ends_before = interval.end() <= chain_start;
        let is_back_to_back = interval.start() < chain_start && interval.end() <= chain_start.shifted(slack);
        if ends_before || is_back_to_back {
            links.push(id);
            chain_start = interval.start();
        }
    }
    links
}

/// A chain's measured calls and requests, longest first. Parents are left out: their time is their sub-calls', which say more.
pub fn longest_links(run: Run, chain: impl Iterator<Item = NodeId>) -> Vec<(Figure, NodeId)> {
    let mut links = Vec::new();
    for id in chain {
        let is_leaf = run.node(id).links.first_child.is_none();
        if is_leaf && let Some(time) = link_figure(run, id) {
            links.push((time, id));
        }
    }
    links.sort_by_key(|(time, id)| (Reverse(time.value), *id));
    links
}

/// How long the run waited for a link.
fn link_figure(run: Run, id: NodeId) -> Option<Figure> {
    if was_awaited(run, id) { work_figure(run, id) } else { duration_figure(run, id) }
}
