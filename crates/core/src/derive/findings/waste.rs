//! Work that need not have taken its time: calls in a row, loops, and errors that recur.

use super::finding::{Detail, Finding, FindingKind, Scale};
use crate::derive::figure::Figure;
use crate::derive::held::BACK_TO_BACK;
use crate::derive::tools::{covered, figure, fingerprint};
use crate::derive::{Run, Shape, failure};
use crate::hash::mix;
use crate::pace::Pace;
use crate::read::formats;
use crate::read::vocabulary::Action;
use crate::snapshot::{Body, Bound, Interval, Length, Node, NodeId, NoteKind, Purpose, Role, Stamps};
use rustc_hash::{FxHashMap, FxHashSet};

/// So many identical calls are a loop if their results are the same too, and so many whatever their results.
const LOOP_WITH_ONE_RESULT: usize = 3;
const LOOP: usize = 5;

fn overlaps(earlier: Interval, later: Interval) -> bool {
    earlier.end().since(later.start()) > Some(BACK_TO_BACK)
}

/// The tools that the agent is known to run side by side, or is seen to in this run.
fn parallel_tools(run: Run<'_>) -> impl Fn(NodeId) -> bool {
    let about = &run.snapshot.about;
    let mut seen = FxHashSet::default();
    // A written line's stamp says when a call was asked for, and not when it began.
    for node in run.family(None).map(|id| run.node(id)).filter(|_| about.stamps != Stamps::WrittenLines) {
        let before = node.links.previous.map(|id| run.node(id));
        if let Some((call, other)) = node.call().zip(before.and_then(|before| before.call()))
            && call.name == other.name
            && before
                .and_then(|before| before.span.measured())
                .zip(node.span.measured())
                .is_some_and(|(first, second)| overlaps(first, second))
        {
            seen.extend(call.name.as_deref());
        }
    }
    let is_described = about.stamps != Stamps::TrueSpans || formats::own_vocabulary(&about.format).is_some();
    let known: FxHashSet<_> = run
        .snapshot
        .tool_names()
        .into_iter()
        .filter(|name| {
            let vocabulary = formats::vocabulary(&about.format, name);
            (is_described && vocabulary.runs_in_parallel(name))
                || (seen.contains(&**name) && (!is_described || vocabulary.action(name) == Action::Other))
        })
        .collect();
    move |id| {
        run.node(id).call().is_some_and(|call| {
            call.purpose != Purpose::Wait && call.name.as_ref().is_some_and(|name| known.contains(name))
        })
    }
}

/// Stretches of one agent's or one program's calls, each of which began after the last had ended.
pub(super) async fn serial(run: Run<'_>, scope: Option<NodeId>, scale: Scale, pace: &Pace<'_>) -> Vec<Finding> {
    let is_parallel = parallel_tools(run);
    let mut found = Vec::new();
    let mut stretches: FxHashMap<NodeId, Vec<NodeId>> = FxHashMap::default();
    let mut close = |calls: Vec<NodeId>| found.extend(saving(run, calls, scale));
    for id in run.members(scope) {
        let node = run.node(id);
        let is_typed = matches!(&node.body, Body::Message(message) if message.role == Role::User);
        let is_sub_call = run.outline()[id].shape.has(Shape::SUB_CALL);
        let owner = run
            .snapshot
            .ancestors(id)
            .take(2)
            .find(|owner| is_sub_call || matches!(run.node(*owner).body, Body::Turn { .. }));
        let Some(owner) = owner.filter(|_| node.call().is_some() || is_typed) else { continue };
        let stretch = stretches.entry(owner).or_default();
        let time = node.span.measured().filter(|_| is_parallel(id) && !node.failed() && node.background().is_none());
        let last = stretch.last().and_then(|last| run.node(*last).span.measured());
        let is_beside_last = last.zip(node.span.measured()).is_some_and(|(last, time)| overlaps(last, time));
        let can_join = time.is_some() && !is_beside_last && run.holder(id).is_none() && run.bound(id) != Bound::AtLeast;
        if can_join {
            stretch.push(id);
        } else {
            stretch.truncate(stretch.len() - usize::from(is_beside_last));
            close(std::mem::take(stretch));
        }
        pace.tick().await;
    }
    stretches.into_values().for_each(close);
    found
}

fn saving(run: Run, calls: Vec<NodeId>, scale: Scale) -> Option<Finding> {
    let all = covered(run, calls.get(..).filter(|calls| calls.len() > 1)?)?;
    let longest = calls.iter().filter_map(|id| figure(run, *id)).max()?;
    let saved = Length::from_nanoseconds((all.value.nanoseconds() - longest.value.nanoseconds()).max(0) as u64);
    // The same call again and again waits for something to change.
    let is_varied = || {
        calls.iter().take(100).filter_map(|id| run.node(*id).call()).map(fingerprint).collect::<FxHashSet<_>>().len()
            > 1
    };
    (scale.is_notable(saved) && (run.snapshot.about.without_payloads || is_varied())).then(|| Finding {
        detail: Detail::Shortened(all, longest),
        ..Finding::new(FindingKind::Serial, Some(Figure { value: saved, bound: Bound::AtMost }), calls.clone())
    })
}

pub(super) async fn repeats(run: Run<'_>, identical: &[Vec<NodeId>], pace: &Pace<'_>) -> Vec<Finding> {
    let mut found = Vec::new();
    for calls in identical.iter().filter(|calls| calls.len() >= LOOP_WITH_ONE_RESULT) {
        let result = |id: &NodeId| run.node(*id).call().map(|call| &call.result);
        let is_same = calls.iter().all(|id| {
            result(id) == result(&calls[0])
                && run.node(*id).span.reason().is_none_or(|_| !result(id).is_some_and(|result| result.is_empty()))
        });
        if (is_same || calls.len() >= LOOP) && !calls.iter().all(|id| run.node(*id).failed()) {
            let detail = if is_same { Detail::SameResult } else { Detail::None };
            found.push(Finding { detail, ..Finding::new(FindingKind::Repeat, covered(run, calls), calls.clone()) });
        }
        pace.tick().await;
    }
    found
}

/// A call that ends this soon before its turn is aborted was ended by that.
const ABORTING: Length = Length::from_milliseconds(150);

fn was_cancelled(run: Run, call: NodeId) -> bool {
    if run.node(call).details().is_some_and(|details| details.error_name.raw() == b"cancelled") {
        return true;
    }
    let last = run.node(run.outline()[call].turn).links.last_child.map(|id| run.node(id));
    let is_abort =
        |node: &&Node| node.note().is_some_and(|note| note.kind == NoteKind::Ending && note.label.raw() == b"aborted");
    let abort = last.filter(is_abort).and_then(|last| last.span.end());
    abort.zip(run.node(call).span.end()).is_some_and(|(abort, end)| end.shifted(ABORTING.nanoseconds()) >= abort)
}

/// Calls of one tool that failed for the same reason.
pub(super) async fn failures(run: Run<'_>, scope: Option<NodeId>, pace: &Pace<'_>) -> Vec<Finding> {
    let mut groups: FxHashMap<u64, Vec<NodeId>> = FxHashMap::default();
    for (id, call) in run.members(scope).filter_map(|id| Some((id, run.node(id).call().filter(|call| call.is_error)?)))
    {
        // A call that was cancelled or cut off has no error of its own.
        if let Some(line) =
            failure::reason(run, call).filter(|_| !run.node(id).was_cut_off() && !was_cancelled(run, id))
        {
            let hash = |text: &str| crate::hash::of_bytes(text.as_bytes());
            groups.entry(mix(hash(call.name.as_deref().unwrap_or_default()), hash(&line))).or_default().push(id);
        }
        pace.tick().await;
    }
    let recurring = groups.into_values().filter(|calls| calls.len() > 1);
    recurring.map(|calls| Finding::new(FindingKind::Failure, covered(run, &calls), calls)).collect()
}
