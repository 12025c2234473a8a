//! What made a session, a turn or a call slow or costly: a short list, with the most time first. No rule guesses.

mod finding;
mod slow;
mod tokens;
mod waste;

pub use finding::FindingKind;
pub use finding::{Detail, Finding};

use super::Run;
use super::account::Account;
use super::context::Conversation;
use super::{chain, tools};
use crate::pace::Pace;
use crate::snapshot::NodeId;
use finding::Scale;
use rustc_hash::FxHashMap;
use std::cmp::Reverse;

const MOST_OF_A_KIND: usize = 3;
const MOST_TIMED: usize = 6;
/// Those that explain tokens or errors more than time have places of their own.
const MOST_OTHERS: usize = 4;

/// What several figures of one scope are made from.
pub struct Study {
    pub scope: Option<NodeId>,
    pub account: Account,
    pub chain: Vec<NodeId>,
    pub identical: Vec<Vec<NodeId>>,
    pub conversations: FxHashMap<Option<NodeId>, Conversation>,
}

impl Study {
    pub async fn of(run: Run<'_>, scope: Option<NodeId>, pace: &Pace<'_>) -> Self {
        // A turn's first request builds on the turn before it.
        let conversations = Conversation::all_in(run, scope.filter(|_| run.opens_children(scope)), pace).await;
        Self { conversations, ..Self::without_context(run, scope, pace).await }
    }

    /// Enough for a summary.
    pub async fn without_context(run: Run<'_>, scope: Option<NodeId>, pace: &Pace<'_>) -> Self {
        let account = Account::paced(run, scope, pace).await;
        let chain = chain::paced_chain(run, scope, pace).await;
        Self {
            scope,
            account,
            chain,
            identical: tools::identical(run, scope, pace).await,
            conversations: FxHashMap::default(),
        }
    }

    pub async fn findings(&self, run: Run<'_>, pace: &Pace<'_>) -> Vec<Finding> {
        let scale = Scale(self.account.wall.unwrap_or_default());
        let mut found = slow::waits(run, self.scope, scale, pace).await;
        found.extend(slow::links(run, self.scope, &self.chain, scale, pace).await);
        found.extend(waste::serial(run, self.scope, scale, pace).await);
        found.extend(waste::repeats(run, &self.identical, pace).await);
        found.extend(waste::failures(run, self.scope, pace).await);
        found.extend(tokens::findings(run, self.scope, &self.conversations));
        // What outlives its scope does not explain that scope's length.
        found.retain(|finding| finding.time.is_none_or(|time| time.value <= scale.0));
        found.sort_by_cached_key(|finding| {
            let size = if let Detail::Missed(tokens, _) | Detail::Grown(tokens, ..) = finding.detail {
                tokens
            } else {
                finding.nodes.len() as u64
            };
            let notable = finding.time.map(|time| time.value).filter(|length| scale.is_notable(*length));
            (Reverse(notable), finding.kind as u8, Reverse(size), run.outline()[finding.nodes[0]].position)
        });
        let mut of_kind = FxHashMap::default();
        let mut others_of_kind = FxHashMap::default();
        let mut timed = 0;
        let mut others = 0;
        found.retain(|finding| {
            let is_timed = finding.time.is_some_and(|time| scale.is_notable(time.value));
            let (kinds, count, most_of_kind, most) = match is_timed {
                true => (&mut of_kind, &mut timed, MOST_OF_A_KIND, MOST_TIMED),
                false => (&mut others_of_kind, &mut others, 1, MOST_OTHERS),
            };
            let listed = kinds.entry(finding.kind).or_insert(0);
            let is_kept = *listed < most_of_kind && *count < most;
            (*listed, *count) = (*listed + usize::from(is_kept), *count + usize::from(is_kept));
            is_kept
        });
        found
    }
}
