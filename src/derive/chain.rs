//! The critical chain: the run of calls that set the length.

use super::Run;
use super::account::observed;
use super::held::BACK_TO_BACK;
use super::tools::{Figure, figure};
use crate::snapshot::{Instant, Interval, Length, NodeId, Span, Stamps};

/// The chain of a turn, a call or the session, in reading order.
pub(crate) fn critical_chain(run: Run, scope: Option<NodeId>) -> Vec<NodeId> {
    let outline = run.outline();
    let mut chain = Vec::new();
    let mut owners = scope.map_or_else(
        || run.index.turns().iter().copied().filter(|turn| !run.node(*turn).inherited).collect(),
        |id| vec![id],
    );
    chain.extend(scope.filter(|id| run.node(*id).call().is_some() && is_timed(run, *id) && run.holder(*id).is_none()));
    while let Some(owner) = owners.pop() {
        for link in links_among(run, members(run, owner)) {
            chain.extend(is_timed(run, link).then_some(link));
            owners.extend(run.node(link).links.first_child.map(|_| link));
        }
    }
    chain.sort_by_key(|id| outline[*id].position);
    chain
}

fn is_timed(run: Run, id: NodeId) -> bool {
    run.node(id).span.reason().is_none()
}

/// A parent's own sub-calls, or a turn's own calls across its steps.
fn members(run: Run, owner: NodeId) -> Vec<NodeId> {
    let (outline, mut members) = (run.outline(), Vec::new());
    let mut position = outline[owner].position + 1;
    while position < outline[owner].end {
        let id = outline.at(position);
        let is_member = run.node(id).dispatches();
        members.extend(is_member.then_some(id));
        position = if is_member { outline[id].end } else { position + 1 };
    }
    members
}

/// Walks back from the last end, each time to the call that ended last before this one began.
fn links_among(run: Run, members: Vec<NodeId>) -> Vec<NodeId> {
    let time_of = |id: NodeId| match run.node(id).span {
        Span::Running(start) => Interval::new(start, Instant::LAST),
        // A parent of unknown timing is not on the chain, but the sub-calls beneath it can be.
        Span::Unknown { .. } => run.index.extent(id, None),
        Span::Measured(_) => observed(run, id),
    };
    let mut timed: Vec<(Interval, NodeId)> =
        members.into_iter().filter(|id| run.holder(*id).is_none()).filter_map(|id| Some((time_of(id)?, id))).collect();
    // Among calls that end together, those that took no time come last, and before them the longest.
    timed.sort_by_key(|(time, _)| (time.end(), time.length() == Length::ZERO, std::cmp::Reverse(time.start())));
    let slack = if run.snapshot.about.stamps == Stamps::InOrder { BACK_TO_BACK.nanoseconds() } else { 0 };
    let (mut links, mut began) = (Vec::new(), Instant::LAST);
    for (time, id) in timed.into_iter().rev() {
        if time.end() <= began || (time.start() < began && time.end() <= began.shifted(slack)) {
            links.push(id);
            began = time.start();
        }
    }
    links
}

/// A chain's measured calls, longest first. Parents are left out: their time is their sub-calls', which say more.
pub(crate) fn longest_links(run: Run, chain: impl Iterator<Item = NodeId>) -> Vec<(Figure, NodeId)> {
    let leaves = chain.filter(|id| run.node(*id).links.first_child.is_none());
    let mut links: Vec<_> = leaves.filter_map(|id| Some((figure(run, id)?, id))).collect();
    links.sort_by_key(|(figure, id)| (std::cmp::Reverse(figure.length), *id));
    links
}
