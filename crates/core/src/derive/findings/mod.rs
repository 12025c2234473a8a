//! What made a session, a turn or a call slow or costly: a short list, with the most time first. No rule guesses.

mod finding;
mod ranking;
mod repeats;
mod serial;
mod slow;
mod tokens;

pub use finding::{FindingDetail, FindingKind, ScopeFinding};

use super::Run;
use super::account::Account;
use super::context::Conversation;
use super::{chain, tools};
use crate::pace::Pace;
use crate::snapshot::NodeId;
use finding::ScopeTime;
use rustc_hash::FxHashMap;

/// What several figures of one scope are made from.
pub struct ScopeAnalysis {
    pub scope: Option<NodeId>,
    pub account: Account,
    pub chain: Vec<NodeId>,
    /// The groups of calls that have the same tool and arguments.
    pub identical_calls: Vec<Vec<NodeId>>,
    pub conversations: FxHashMap<Option<NodeId>, Conversation>,
}

impl ScopeAnalysis {
    pub async fn of(run: Run<'_>, scope: Option<NodeId>, pace: &Pace<'_>) -> Self {
        // A turn's first request builds on the turn before it, so a turn needs the whole session's conversations.
        let conversation_scope = if run.includes_children(scope) { scope } else { None };
        let conversations = Conversation::all_in(run, conversation_scope, pace).await;
        Self { conversations, ..Self::without_context(run, scope, pace).await }
    }

    /// Leaves out the conversations, which a summary does not need.
    pub async fn without_context(run: Run<'_>, scope: Option<NodeId>, pace: &Pace<'_>) -> Self {
        let account = Account::paced(run, scope, pace).await;
        let chain = chain::paced_chain(run, scope, pace).await;
        let groups = tools::identical_groups(run, scope, pace).await;
        Self { scope, account, chain, identical_calls: groups, conversations: FxHashMap::default() }
    }

    pub async fn findings(&self, run: Run<'_>, pace: &Pace<'_>) -> Vec<ScopeFinding> {
        let scope = self.scope;
        let scope_time = ScopeTime { wall: self.account.wall.unwrap_or_default() };
        let mut found = slow::long_waits(run, scope, scope_time, pace).await;
        found.extend(slow::long_links(run, scope, &self.chain, scope_time, pace).await);
        found.extend(serial::serial_calls(run, scope, scope_time, pace).await);
        found.extend(repeats::loops(run, &self.identical_calls, pace).await);
        found.extend(repeats::recurring_failures(run, scope, pace).await);
        found.extend(tokens::token_findings(run, scope, &self.conversations));
        ranking::most_important(run, found, scope_time)
    }
}
