//! The critical chain: the run of calls and model requests that set the length.

use super::Run;
use super::account::observed;
use super::figure::Figure;
use super::held::BACK_TO_BACK;
use super::tools::{figure, work_figure};
use super::waits::nearest_turn;
use crate::pace::{Pace, at_once};
use crate::snapshot::{Instant, Interval, Length, NodeId, Span, Stamps};

/// The chain of a turn, a call or the session, in reading order.
pub fn critical_chain(run: Run, scope: Option<NodeId>) -> Vec<NodeId> {
    at_once(async |pace| paced_chain(run, scope, pace).await)
}

pub(crate) async fn paced_chain(run: Run<'_>, scope: Option<NodeId>, pace: &Pace<'_>) -> Vec<NodeId> {
    let outline = run.outline();
    let mut chain = Vec::new();
    let mut owners = scope.map_or_else(
        || run.index.turns().iter().copied().filter(|turn| !run.node(*turn).inherited).collect(),
        |id| vec![id],
    );
    chain.extend(scope.filter(|id| run.node(*id).call().is_some() && is_timed(run, *id) && run.holder(*id).is_none()));
    while let Some(owner) = owners.pop() {
        let (requests, calls): (Vec<_>, Vec<_>) =
            members(run, owner).into_iter().partition(|id| run.node(*id).request().is_some());
        let calls = links_among(run, calls, pace).await;
        // A call may start while its reply is still being written, so requests are chained apart. One that ran wholly
        // beside a call of the chain did not set the length.
        let covered = Interval::merged(calls.iter().filter_map(|call| time_on_chain(run, *call)).collect(), 0);
        let is_beside = |time: Interval| {
            let around = covered[..covered.partition_point(|call| call.start() < time.start())].last();
            around.is_some_and(|call| time.end() < call.end())
        };
        let requests = links_among(run, requests, pace).await.into_iter().filter(|request| is_timed(run, *request));
        chain.extend(requests.filter(|request| !run.node(*request).span.measured().is_some_and(is_beside)));
        for link in calls {
            pace.tick().await;
            chain.extend(is_timed(run, link).then_some(link));
            let is_left_running = run.node(link).background().is_some() && !was_awaited(run, link);
            owners.extend(run.node(link).links.first_child.filter(|_| !is_left_running).map(|_| link));
        }
    }
    pace.breathe().await;
    chain.sort_by_key(|id| outline[*id].position);
    chain
}

fn is_timed(run: Run, id: NodeId) -> bool {
    run.node(id).span.reason().is_none()
}

/// How many turns after its own a launch is followed through.
const TURNS_FOLLOWED: usize = 1000;
/// Work that ends this soon after a turn begins is what woke that turn.
const WAKING: Length = Length::from_milliseconds(150);

/// Whether the run waited for a call's background work: the agent was doing nothing else when that ended.
pub(crate) fn was_awaited(run: Run, call: NodeId) -> bool {
    let Some(end) = run.node(call).background().and_then(|background| background.span.measured()).map(Interval::end)
    else {
        return false;
    };
    let own_turn = nearest_turn(call, run.snapshot);
    let turns = std::iter::successors(own_turn, |turn| run.node(*turn).links.next).take(TURNS_FOLLOWED);
    let is_busy = |id: &NodeId| {
        let span = run.node(*id).span;
        span.start().is_some_and(|start| start.shifted(WAKING.nanoseconds()) < end)
            && span.end().is_none_or(|over| end < over)
    };
    let Some(turn) = turns.take_while(|turn| run.node(*turn).span.start() <= Some(end)).find(is_busy) else {
        return true;
    };
    // A subagent's own wait lies beneath a step that may be long over.
    let is_in_current_step = |wait: NodeId| {
        let step = run.snapshot.ancestors(wait).find(|id| run.node(*id).links.parent == Some(turn)).unwrap_or(wait);
        run.node(step).span.end() >= Some(end)
    };
    let is_waiting =
        |id: &NodeId| run.node(*id).span.measured().is_some_and(|wait| wait.contains(end) && wait.length() > WAKING);
    run.index.waits.begun_by(turn, end).filter(is_waiting).any(is_in_current_step)
}

/// A parent's own sub-calls, or a turn's own calls and requests across its steps.
fn members(run: Run, owner: NodeId) -> Vec<NodeId> {
    let outline = run.outline();
    let mut members = Vec::new();
    let mut position = outline[owner].position + 1;
    while position < outline[owner].end {
        let id = outline.at(position);
        let node = run.node(id);
        let is_member = node.dispatches() || node.child().is_some() || node.request().is_some();
        members.extend((is_member && node.inherited == run.node(owner).inherited).then_some(id));
        position = if is_member { outline[id].end } else { position + 1 };
    }
    members
}

fn time_on_chain(run: Run, id: NodeId) -> Option<Interval> {
    match run.node(id).span {
        _ if was_awaited(run, id) => run.node(id).work().measured(),
        Span::Running(start) => Interval::new(start, Instant::LAST),
        // A parent of unknown timing is not on the chain, but the sub-calls beneath it can be.
        Span::Unknown { .. } => run.index.extent(id, None),
        Span::Measured(_) => observed(run, id),
    }
}

/// Walks back from the last end, each time to the call that ended last before this one began.
async fn links_among(run: Run<'_>, members: Vec<NodeId>, pace: &Pace<'_>) -> Vec<NodeId> {
    let mut timed: Vec<(Interval, NodeId)> = Vec::new();
    for id in members {
        if run.holder(id).is_none() || was_awaited(run, id) {
            timed.extend(time_on_chain(run, id).map(|time| (time, id)));
        }
        pace.tick().await;
    }
    // Among calls that end together, those that took no time come last, and before them the longest.
    timed.sort_by_key(|(time, _)| (time.end(), time.length() == Length::ZERO, std::cmp::Reverse(time.start())));
    let slack = if run.snapshot.about.stamps == Stamps::InOrder { BACK_TO_BACK.nanoseconds() } else { 0 };
    let mut links = Vec::new();
    let mut began = Instant::LAST;
    for (time, id) in timed.into_iter().rev() {
        if time.end() <= began || (time.start() < began && time.end() <= began.shifted(slack)) {
            links.push(id);
            began = time.start();
        }
    }
    links
}

/// A chain's measured calls and requests, longest first. Parents are left out: their time is their sub-calls', which say more.
pub fn longest_links(run: Run, chain: impl Iterator<Item = NodeId>) -> Vec<(Figure, NodeId)> {
    let leaves = chain.filter(|id| run.node(*id).links.first_child.is_none());
    let mut links: Vec<_> = leaves.filter_map(|id| Some((link_figure(run, id)?, id))).collect();
    links.sort_by_key(|(figure, id)| (std::cmp::Reverse(figure.value), *id));
    links
}

/// How long the run waited for a link.
pub(crate) fn link_figure(run: Run, id: NodeId) -> Option<Figure> {
    if was_awaited(run, id) { work_figure(run, id) } else { figure(run, id) }
}
