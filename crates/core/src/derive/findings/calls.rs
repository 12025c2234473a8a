//! The calls that took the most time, and those whose arguments and results cost the most.

use super::causes::{Cause, Causes};
use super::finding::{FindingDetail, FindingKind, ScopeFinding};
use crate::derive::profile::{FrameKind, ProfileMeasure};
use crate::pace::Pace;

/// Subagents have a rule of their own.
const CALL_KINDS: [FrameKind; 6] =
    [FrameKind::Command, FrameKind::Read, FrameKind::Edit, FrameKind::Search, FrameKind::Web, FrameKind::Other];
/// A target stands out if it has this share of its kind, and those that do have most of it.
const STANDING_OUT_SHARE: f64 = 0.2;
const MOST_OF_KIND_SHARE: f64 = 0.6;
/// One call stands out among those of its target if it took this share of their time.
const MOST_OF_TARGET_SHARE: f64 = 0.8;

pub(super) async fn slow_and_costly_calls(causes: &Causes<'_>, pace: &Pace<'_>) -> Vec<ScopeFinding> {
    let mut found = Vec::new();
    for kind in CALL_KINDS {
        found.extend(findings_of_kind(causes, kind, ProfileMeasure::Time, pace).await);
        found.extend(findings_of_kind(causes, kind, causes.scope_size.spending_measure, pace).await);
    }
    found
}

/// One finding for all the calls of a kind, unless some targets stand out.
async fn findings_of_kind(
    causes: &Causes<'_>,
    kind: FrameKind,
    measure: ProfileMeasure,
    pace: &Pace<'_>,
) -> Vec<ScopeFinding> {
    let Some(of_all) = finding(causes, Cause::of_kind(kind), measure, pace).await else { return Vec::new() };
    let targets = causes.targets(kind, measure);
    let total: f64 = targets.iter().map(|(_, amount)| amount.value).sum();
    let mut standing_out = Vec::new();
    let mut share_standing_out = 0.0;
    for (target, amount) in targets.iter().take_while(|(_, amount)| amount.value >= total * STANDING_OUT_SHARE) {
        if let Some(finding) = finding(causes, Cause { kind, target: Some(target) }, measure, pace).await {
            standing_out.push(finding.with_detail(FindingDetail::Target { kind, name: target.to_string() }));
            share_standing_out += amount.value / total;
        }
    }
    if share_standing_out >= MOST_OF_KIND_SHARE {
        return standing_out;
    }
    let largest = causes.largest_target(kind, measure);
    vec![of_all.with_detail(FindingDetail::Group { kind, targets: targets.len(), largest })]
}

async fn finding(
    causes: &Causes<'_>,
    cause: Cause<'_>,
    measure: ProfileMeasure,
    pace: &Pace<'_>,
) -> Option<ScopeFinding> {
    if measure != ProfileMeasure::Time {
        return causes.spending_finding(FindingKind::Context, cause, pace).await;
    }
    let mut finding = causes.time_finding(FindingKind::Call, cause, pace).await?;
    if cause.target.is_some()
        && let Some(slowest) = causes.nodes(cause, measure, pace).await.first()
        && slowest.amount.value >= causes.amounts(cause).time.value * MOST_OF_TARGET_SHARE
    {
        finding = ScopeFinding::new(FindingKind::Call, slowest.amount.time_figure(), vec![slowest.node]);
    }
    // That a call took its own time explains nothing.
    let is_only_scope = causes.scope.is_some_and(|scope| finding.nodes == [scope]);
    (!is_only_scope).then_some(finding)
}
