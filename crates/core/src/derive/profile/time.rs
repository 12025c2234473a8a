//! Charges each part of the time account to the calls and requests that the run was waiting for.

use super::charges::{Books, Charge};
use super::frames::{FrameId, FrameKind};
use super::model_time::phases;
use super::overlap::award;
use super::tree::{Amount, ProfileMeasure};
use crate::derive::Run;
use crate::derive::account::{Account, Claim, PART_COUNT, Part, PartTime, TimeByPart};
use crate::derive::context::owning_agent;
use crate::pace::Pace;
use crate::snapshot::{Bound, Instant, Interval, NodeId, Purpose};
use std::collections::BTreeMap;

/// How many of the calls around a node are asked whether the run waited for them.
const OWNERS_ASKED: usize = 16;

/// Something that time may be charged to.
#[derive(Clone, Copy)]
struct Payer {
    frame: FrameId,
    node: Option<NodeId>,
    bound: Bound,
    is_estimate: bool,
    /// The node's time is split further by what is beneath it.
    has_own_account: bool,
}

impl Payer {
    fn of_frame(frame: FrameId) -> Self {
        Self { frame, node: None, bound: Bound::Exact, is_estimate: false, has_own_account: false }
    }
}

/// Which of several things that run at once the run was waiting for. The fields are compared in order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    standing: Standing,
    /// False for a held call, which may have ended long before its stamp.
    has_true_end: bool,
    /// The end of the outermost call around it.
    outer_end: Instant,
    depth: usize,
    end: Instant,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Standing {
    /// A wait for work in the background, which says more than the wait does.
    Waiting,
    Background,
    Foreground,
}

pub(super) async fn charge_time(
    books: &mut Books<'_>,
    by_part: TimeByPart,
    part_bounds: [Bound; PART_COUNT],
    pace: &Pace<'_>,
) {
    // All of detached work is tool time in the scope's own account.
    let detached_bounds = [part_bounds[Part::Tools as usize]; PART_COUNT];
    for (node, time) in charge_parts(books, by_part, part_bounds, None, pace).await {
        let by_part = Account::of_detached_work(books.run, node, time, pace).await;
        charge_parts(books, by_part, detached_bounds, Some(node), pace).await;
    }
    // A call counts even if others took all of its time.
    for id in books.run.family(books.scope) {
        if books.run.node(id).call().is_some() && books.polled_call(id).is_none() {
            let start = books.run.node(id).span.stamps().map_or(Instant::ZERO, Interval::start);
            let payer = Payer { node: Some(id), ..Payer::of_frame(books.frame_of(id)) };
            charge_interval(books, payer, Interval::at(start), Bound::Exact);
        }
        pace.tick().await;
    }
}

/// `within` is the detached work whose account this is. Returns the time of the detached work that is still to be split.
async fn charge_parts(
    books: &mut Books<'_>,
    by_part: TimeByPart,
    part_bounds: [Bound; PART_COUNT],
    within: Option<NodeId>,
    pace: &Pace<'_>,
) -> BTreeMap<NodeId, Vec<Interval>> {
    let base = within.map_or(FrameId::ROOT, |id| books.frame_of(id));
    let mut detached_time: BTreeMap<NodeId, Vec<Interval>> = BTreeMap::new();
    for (part, PartTime { claims, intervals }) in Part::ALL.into_iter().zip(by_part) {
        if intervals.is_empty() {
            continue;
        }
        let is_own_time = within.is_some() && part == Part::Other;
        let part_frame = if is_own_time { base } else { books.frames.group(base, part.into()) };
        let mut contenders = Vec::new();
        let mut payers = Vec::new();
        for claim in claims {
            let rank = rank(books, claim);
            for (interval, mut payer) in payers_of(books, claim, part, part_frame) {
                if Some(claim.node) == within {
                    payer.frame = base;
                }
                contenders.push((interval, rank));
                payers.push(payer);
            }
            pace.tick().await;
        }
        for award in award(&intervals, &contenders, pace).await {
            let payer = award.winner.map_or(Payer::of_frame(part_frame), |index| payers[index]);
            match payer.node {
                Some(node) if payer.has_own_account && within.is_none() => {
                    detached_time.entry(node).or_default().push(award.interval);
                }
                _ => charge_interval(books, payer, award.interval, part_bounds[part as usize]),
            }
            pace.tick().await;
        }
    }
    detached_time
}

/// A request has a payer for each of its phases, and any other node has one.
fn payers_of(books: &mut Books, claim: Claim, part: Part, part_frame: FrameId) -> Vec<(Interval, Payer)> {
    let run = books.run;
    let id = claim.node;
    let frame = match part {
        Part::Model => return payers_of_request(books, claim, part_frame),
        Part::Tools => books.frame_of(id),
        Part::Program => books.frames.same_name(part_frame, books.frame_of(id)),
        Part::Person => frame_of_wait(books, id, part_frame),
        Part::Retry | Part::Compaction | Part::Unattributed | Part::Other => part_frame,
    };
    let payer = Payer {
        frame,
        node: Some(books.polled_call(id).unwrap_or(id)),
        bound: bound_of_claim(run, claim),
        is_estimate: false,
        has_own_account: claim.is_detached && run.node(id).links.first_child.is_some(),
    };
    vec![(claim.interval, payer)]
}

/// What is still running has taken at least its time so far.
fn bound_of_claim(run: Run, claim: Claim) -> Bound {
    let node = run.node(claim.node);
    let (span, bound) = if claim.is_detached {
        (node.work_span(), run.work_bound(claim.node))
    } else {
        (node.span, run.bound(claim.node))
    };
    if span.is_running() { Bound::AtLeast } else { bound }
}

fn payers_of_request(books: &mut Books, claim: Claim, model_frame: FrameId) -> Vec<(Interval, Payer)> {
    let mut payers = Vec::new();
    for phase in phases(books.run, claim.node, claim.interval) {
        let mut frame = books.frames.group(model_frame, phase.subject.kind);
        if let Some(call) = phase.subject.call {
            frame = books.frames.like_target(frame, books.frame_of(call));
        }
        let payer = Payer {
            node: Some(claim.node),
            bound: phase.bound,
            is_estimate: phase.is_estimate,
            ..Payer::of_frame(frame)
        };
        payers.push((phase.interval, payer));
    }
    payers
}

/// An approval goes by the call that it was for, and a question by its own.
fn frame_of_wait(books: &mut Books, id: NodeId, person_frame: FrameId) -> FrameId {
    let (kind, call) = match books.run.node(id).note() {
        Some(approval) => (FrameKind::Approval, approval.about),
        None => (FrameKind::Question, Some(id)),
    };
    let group = books.frames.group(person_frame, kind);
    match call {
        Some(call) => books.frames.same_name(group, books.frame_of(call)),
        None => group,
    }
}

fn rank(books: &Books, claim: Claim) -> Rank {
    let run = books.run;
    let mut rank = Rank {
        standing: standing(books, claim),
        has_true_end: claim.is_detached || !run.is_held(claim.node),
        outer_end: claim.interval.end(),
        depth: 0,
        end: claim.interval.end(),
    };
    for owner in owners(run, claim.node) {
        let node = run.node(owner);
        rank.depth += 1;
        rank.outer_end = node.work_span().end().unwrap_or(Instant::LAST);
        if node.background().is_some() {
            rank.standing = rank.standing.min(Standing::Background);
        }
    }
    rank
}

fn standing(books: &Books, claim: Claim) -> Standing {
    let run = books.run;
    let node = run.node(claim.node);
    let is_wait = node.call().is_some_and(|call| call.purpose == Purpose::Wait);
    let polls_command =
        books.polled_call(claim.node).is_some_and(|polled| run.node(polled).links.first_child.is_none());
    if is_wait && !polls_command {
        Standing::Waiting
    } else if claim.is_detached && node.background().is_some() {
        Standing::Background
    } else {
        Standing::Foreground
    }
}

/// The calls and child sessions that a node is in, the nearest first.
fn owners(run: Run<'_>, id: NodeId) -> impl Iterator<Item = NodeId> {
    std::iter::successors(owning_agent(run, id), move |owner| owning_agent(run, *owner)).take(OWNERS_ASKED)
}

/// Charges the time of each day apart.
fn charge_interval(books: &mut Books, payer: Payer, interval: Interval, part_bound: Bound) {
    let mut rest = Some(interval);
    while let Some(uncharged) = rest {
        let on_one_day = books.calendar.first_day_of(uncharged);
        books.charges.push(Charge {
            frame: payer.frame,
            node: payer.node,
            day: books.calendar.day_of(on_one_day.start()),
            measure: ProfileMeasure::Time,
            amount: Amount {
                value: on_one_day.length().nanoseconds() as f64,
                bound: payer.bound,
                is_estimate: payer.is_estimate,
                part_bound,
            },
            is_for_carrying: false,
        });
        rest = Interval::new(on_one_day.end(), uncharged.end()).filter(|rest| rest.start() < rest.end());
    }
}
