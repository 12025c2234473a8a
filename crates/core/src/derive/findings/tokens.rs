//! What made the requests large or dear.

use super::finding::{FindingDetail, FindingKind, ScopeFinding};
use crate::derive::Run;
use crate::derive::context::Conversation;
use crate::snapshot::NodeId;
use rustc_hash::FxHashMap;

/// A result fills the context only if it adds at least this many tokens.
const LARGE_RESULT_TOKENS: u64 = 8000;
/// The result must also add at least the peak divided by this.
const PEAK_DIVISOR: u64 = 10;

pub(super) fn token_findings(
    run: Run,
    scope: Option<NodeId>,
    conversations: &FxHashMap<Option<NodeId>, Conversation>,
) -> Vec<ScopeFinding> {
    let mut found = Vec::new();
    for conversation in conversations.values() {
        found.extend(cache_misses(run, scope, conversation));
        found.extend(large_results(run, scope, conversation));
    }
    found
}

fn cache_misses(run: Run, scope: Option<NodeId>, conversation: &Conversation) -> Vec<ScopeFinding> {
    let mut found = Vec::new();
    for reading in &conversation.readings {
        if reading.missed_tokens > 0 && run.outline().is_within(reading.request, scope) {
            let finding = ScopeFinding::new(FindingKind::CacheMiss, None, vec![reading.request]);
            let detail = FindingDetail::CacheMiss { tokens: reading.missed_tokens, pause: reading.pause };
            found.push(finding.with_detail(detail));
        }
    }
    found
}

fn large_results(run: Run, scope: Option<NodeId>, conversation: &Conversation) -> Vec<ScopeFinding> {
    let peak = conversation.peak().unwrap_or(0);
    let floor = LARGE_RESULT_TOKENS.max(peak / PEAK_DIVISOR);
    let mut found = Vec::new();
    for growth in conversation.growth.iter().take_while(|growth| growth.tokens >= floor) {
        if run.node(growth.cause).call().is_some() && run.outline().is_within(growth.cause, scope) {
            let finding = ScopeFinding::new(FindingKind::Context, None, vec![growth.cause]);
            let detail = FindingDetail::LargeResult { tokens: growth.tokens, is_estimate: growth.is_estimate, peak };
            found.push(finding.with_detail(detail));
        }
    }
    found
}
