//! What the Time panel says of the session, a turn or a call. It holds keys, so it outlives its snapshot.

use super::details::short_name;
use super::label::Label;
use super::payload::inert;
use super::row::total_usage;
use crate::derive::account::Account;
use crate::derive::chain::{critical_chain, longest_links};
use crate::derive::tools::{self, Figure, Tally};
use crate::derive::{Key, Run};
use crate::phrase::{Language, counted, say};
use crate::snapshot::Usage;
use rustc_hash::FxHashSet;

const LONGEST_LISTED: usize = 5;
const REPEATS_LISTED: usize = 12;

#[derive(Clone, PartialEq)]
pub(crate) struct TallyLine {
    pub tally: Tally,
    pub first: Key,
    pub slowest: Option<(Figure, Key)>,
    /// The first call, on one line.
    pub text: String,
}

#[derive(Clone, Default, PartialEq)]
pub(crate) struct Profile {
    pub account: Account,
    pub chain: FxHashSet<Key>,
    /// The chain's longest calls.
    pub longest: Vec<(String, Figure, Key)>,
    pub tools: Vec<TallyLine>,
    pub repeats: Vec<TallyLine>,
    pub unlisted_repeats: usize,
    pub usage: Option<Usage>,
    /// How many child sessions the tokens include, and how many requests logged none.
    pub children: usize,
    pub unlogged: usize,
}

impl Profile {
    pub fn remarks_on_tokens(&self, language: Language) -> Vec<String> {
        let (children, requests) = (
            counted(language, self.children, "child session", "个子会话"),
            counted(language, self.unlogged, "request", "次请求"),
        );
        let remarks = [
            (self.children > 0).then(|| say!(language, "This includes {children}.", "其中包含 {children}。")),
            (self.unlogged > 0 && self.usage.is_some()).then(|| {
                say!(language, "The tokens of {requests} are not logged with them.", "{requests}未随附 token 用量。")
            }),
        ];
        remarks.into_iter().flatten().collect()
    }

    pub fn of(run: Run, scope: Option<Key>, language: Language) -> Self {
        let (outline, scope) = (run.outline(), scope.and_then(|key| run.outline().find(key)));
        let line = |tally: Tally| TallyLine {
            first: outline[tally.first].key,
            slowest: tally.slowest.map(|(figure, id)| (figure, outline[id].key)),
            text: inert(&Label::of(run, tally.first).after(&tally.name)),
            tally,
        };
        let (chain, repeats) = (critical_chain(run, scope), tools::repeated(run, scope));
        let longest = longest_links(run, chain.iter().copied()).into_iter().take(LONGEST_LISTED);

        Self {
            account: Account::of(run, scope),
            longest: longest
                .map(|(figure, id)| {
                    (inert(&Label::of(run, id).after(&short_name(run, id, language))), figure, outline[id].key)
                })
                .collect(),
            chain: chain.iter().map(|id| outline[*id].key).collect(),
            tools: tools::by_tool(run, scope).into_iter().map(line).collect(),
            unlisted_repeats: repeats.len().saturating_sub(REPEATS_LISTED),
            repeats: repeats.into_iter().take(REPEATS_LISTED).map(line).collect(),
            usage: total_usage(run, run.family(scope)),
            children: run.family(scope).filter(|id| run.node(*id).child().is_some() && Some(*id) != scope).count(),
            unlogged: run
                .family(scope)
                .filter(|id| run.node(*id).request().is_some_and(|request| request.usage.is_none()))
                .count(),
        }
    }
}
