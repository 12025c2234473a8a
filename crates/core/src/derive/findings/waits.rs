//! Waits on a person, retries and compactions.

use super::causes::{Cause, Causes};
use super::finding::{FindingDetail, FindingKind, ScopeFinding};
use crate::derive::context::is_pruning;
use crate::derive::profile::{FrameKind, ProfileMeasure};
use crate::pace::Pace;
use crate::snapshot::NoteKind;

pub(super) async fn waits(causes: &Causes<'_>, pace: &Pace<'_>) -> Vec<ScopeFinding> {
    let mut found = Vec::new();
    for kind in [FrameKind::Approval, FrameKind::Question] {
        found.extend(waits_on_person(causes, kind, pace).await);
    }
    if let Some(mut retries) = causes.time_finding(FindingKind::Retry, Cause::of_kind(FrameKind::Retry), pace).await {
        retries.nodes.sort_by_key(|id| causes.run.outline()[*id].position);
        found.push(retries);
    }
    found.push(compactions(causes));
    found
}

async fn waits_on_person(causes: &Causes<'_>, kind: FrameKind, pace: &Pace<'_>) -> Option<ScopeFinding> {
    let finding = causes.time_finding(FindingKind::Person, Cause::of_kind(kind), pace).await?;
    let targets = causes.targets(kind, ProfileMeasure::Time).len();
    let largest = causes.largest_target(kind, ProfileMeasure::Time);
    Some(finding.with_detail(FindingDetail::Group { kind, targets, largest }))
}

fn compactions(causes: &Causes) -> ScopeFinding {
    let run = causes.run;
    let mut nodes: Vec<_> = run.family(causes.scope).filter(|id| run.node(*id).is_note(NoteKind::Compaction)).collect();
    nodes.retain(|id| !is_pruning(run.node(*id)));
    let amounts = causes.amounts(Cause::of_kind(FrameKind::Compaction));
    ScopeFinding::new(FindingKind::Compaction, amounts.time.time_figure(), nodes).with_spent(amounts.spent.value)
}
