//! What made the requests large or dear.

use super::finding::{Detail, Finding, FindingKind};
use crate::derive::Run;
use crate::derive::context::Conversation;
use crate::snapshot::NodeId;
use rustc_hash::FxHashMap;

/// A result fills the context if it adds this many tokens, and a tenth of the peak.
const LARGE_RESULT: u64 = 8000;

pub(super) fn findings(
    run: Run,
    scope: Option<NodeId>,
    conversations: &FxHashMap<Option<NodeId>, Conversation>,
) -> Vec<Finding> {
    let is_in_scope = |id: NodeId| run.outline().range(scope).contains(&run.outline()[id].position);
    let mut found = Vec::new();
    for conversation in conversations.values() {
        for reading in conversation.readings.iter().filter(|reading| reading.missed > 0 && is_in_scope(reading.request))
        {
            let detail = Detail::Missed(reading.missed, reading.pause);
            found.push(Finding { detail, ..Finding::new(FindingKind::CacheMiss, None, vec![reading.request]) });
        }
        let peak = conversation.peak().unwrap_or(0);
        let large = conversation.growth.iter().take_while(|growth| growth.tokens >= LARGE_RESULT.max(peak / 10));
        for growth in large.filter(|growth| run.node(growth.cause).call().is_some() && is_in_scope(growth.cause)) {
            let detail = Detail::Grown(growth.tokens, growth.is_estimate, peak);
            found.push(Finding { detail, ..Finding::new(FindingKind::Context, None, vec![growth.cause]) });
        }
    }
    found
}
