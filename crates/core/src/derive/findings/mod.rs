//! What made a session, a turn or a call slow or costly: a short list of causes, the largest first. No rule guesses.

mod calls;
mod causes;
mod finding;
mod model;
mod ranking;
mod repeats;
mod scope_size;
mod serial;
mod subagents;
mod tokens;
mod waits;

pub use finding::{FindingDetail, FindingKind, MissCauses, ScopeFinding, TargetAmount};
pub use scope_size::ScopeSize;

use super::Run;
use super::account::Account;
use super::context::Conversation;
use super::cost::Prices;
use super::profile::Profile;
use super::{chain, tools};
use crate::pace::Pace;
use crate::snapshot::NodeId;
use causes::Causes;
use rustc_hash::FxHashMap;

/// What the summary of a scope is made from.
pub struct ScopeAnalysis {
    pub account: Account,
    pub chain: Vec<NodeId>,
    /// The groups of calls that have the same tool and arguments.
    pub identical_calls: Vec<Vec<NodeId>>,
}

impl ScopeAnalysis {
    pub async fn of(run: Run<'_>, scope: Option<NodeId>, pace: &Pace<'_>) -> Self {
        Self::with_account(run, scope, Account::paced(run, scope, pace).await, pace).await
    }

    async fn with_account(run: Run<'_>, scope: Option<NodeId>, account: Account, pace: &Pace<'_>) -> Self {
        let chain = chain::paced_chain(run, scope, pace).await;
        let identical_calls = tools::identical_groups(run, scope, pace).await;
        Self { account, chain, identical_calls }
    }
}

/// A scope's findings, with all that they are made from.
pub struct Diagnosis {
    pub analysis: ScopeAnalysis,
    pub conversations: FxHashMap<Option<NodeId>, Conversation>,
    pub profile: Profile,
    pub scope_size: ScopeSize,
    pub findings: Vec<ScopeFinding>,
}

impl Diagnosis {
    pub async fn of(run: Run<'_>, scope: Option<NodeId>, prices: &Prices, pace: &Pace<'_>) -> Self {
        let profile = Profile::of(run, scope, prices, pace).await;
        let analysis = ScopeAnalysis::with_account(run, scope, profile.account.clone(), pace).await;
        // A turn's first request builds on the turn before it, so a turn needs the whole session's conversations.
        let conversation_scope = if run.includes_children(scope) { scope } else { None };
        let conversations = Conversation::all_in(run, conversation_scope, pace).await;
        let causes = Causes::of(run, scope, &profile, prices, pace).await;

        let mut found = waits::waits(&causes, pace).await;
        found.extend(model::model_findings(&causes, pace).await);
        found.extend(calls::slow_and_costly_calls(&causes, pace).await);
        found.extend(subagents::subagents(&causes, pace).await);
        found.extend(tokens::token_findings(&causes, &conversations, pace).await);
        found.extend(serial::serial_calls(run, scope, causes.scope_size, pace).await);
        found.extend(repeats::repeats(&causes, &analysis.identical_calls, pace).await);
        let scope_size = causes.scope_size;
        let findings = ranking::most_important(run, found, scope_size);
        Self { analysis, conversations, profile, scope_size, findings }
    }
}
