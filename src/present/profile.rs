//! What the Time panel says of the session, a turn or a call. It holds keys, so it outlives its snapshot.

use super::details::long_name;
use super::findings::FindingLine;
use super::label::Label;
use super::payload::inert;
use super::row::total_usage;
use crate::derive::account::Account;
use crate::derive::chain::longest_links;
use crate::derive::cost::{Cost, Prices};
use crate::derive::findings::Study;
use crate::derive::models::{ModelTally, Speed, by_model};
use crate::derive::tools::{self, Figure, Tally};
use crate::derive::{Key, Run};
use crate::pace::Pace;
use crate::phrase::{Language, counted, say};
use crate::snapshot::{Bound, Length, Usage};
use rustc_hash::FxHashSet;

const LONGEST_LISTED: usize = 5;
const REPEATS_LISTED: usize = 12;
const MODELS_LISTED: usize = 12;

#[derive(Clone, PartialEq)]
pub(crate) struct TallyLine {
    pub tally: Tally,
    pub first: Key,
    pub slowest: Option<(Figure, Key)>,
    /// The first call, on one line.
    pub text: String,
}

#[derive(Clone, PartialEq)]
pub(crate) struct ModelLine {
    pub tally: Tally,
    pub first_token: Option<Length>,
    pub speed: Option<Speed>,
    pub cost: Cost,
}

#[derive(Clone, Default, PartialEq)]
pub(crate) struct Profile {
    pub findings: Vec<FindingLine>,
    pub account: Account,
    /// How the account's wall time stands to the true one.
    pub bound: Bound,
    pub chain: FxHashSet<Key>,
    pub requests_on_chain: usize,
    /// The chain's longest calls and requests.
    pub longest: Vec<(String, Figure, Key)>,
    pub models: Vec<ModelLine>,
    pub tools: Vec<TallyLine>,
    pub repeats: Vec<TallyLine>,
    pub unlisted_repeats: usize,
    pub usage: Option<Usage>,
    pub cost: Cost,
    /// How many child sessions the tokens include, and how many requests logged none.
    pub children: usize,
    pub unlogged: usize,
}

impl Profile {
    pub async fn of(run: Run<'_>, scope: Option<Key>, prices: &Prices, language: Language, pace: &Pace<'_>) -> Self {
        let (outline, scope) = (run.outline(), scope.and_then(|key| run.outline().find(key)));
        let line = |tally: Tally| TallyLine {
            first: outline[tally.first].key,
            slowest: tally.slowest.map(|(figure, id)| (figure, outline[id].key)),
            text: inert(&Label::of(run, tally.first).after(&tally.name)),
            tally,
        };
        let model = |ModelTally { tally, requests, first_token, speed }| ModelLine {
            tally,
            first_token,
            speed,
            cost: Cost::of(run, requests.into_iter(), prices),
        };
        let study = Study::of(run, scope, pace).await;
        let findings = FindingLine::all_of(run, &study, language, pace).await;
        let (repeats, tools) =
            (tools::repeated(run, &study.identical, pace).await, tools::by_tool(run, scope, pace).await);
        pace.breathe().await;
        let longest = longest_links(run, study.chain.iter().copied()).into_iter().take(LONGEST_LISTED);
        let longest = longest.map(|(figure, id)| (long_name(run, id, language), figure, outline[id].key)).collect();
        pace.breathe().await;
        let models = by_model(run, scope).into_iter().take(MODELS_LISTED).map(model).collect();
        pace.breathe().await;
        let (usage, cost) = (total_usage(run, run.family(scope)), Cost::of(run, run.family(scope), prices));
        pace.breathe().await;
        let chain = study.chain.iter().map(|id| outline[*id].key).collect();
        pace.breathe().await;
        Self {
            findings,
            bound: if study.account.is_partial {
                Bound::AtLeast
            } else {
                scope.map_or(Bound::Exact, |scope| run.work_bound(scope))
            },
            account: study.account,
            longest,
            chain,
            requests_on_chain: study.chain.iter().filter(|id| run.node(**id).request().is_some()).count(),
            models,
            tools: tools.into_iter().take(1000).map(line).collect(),
            unlisted_repeats: repeats.len().saturating_sub(REPEATS_LISTED),
            repeats: repeats.into_iter().take(REPEATS_LISTED).map(line).collect(),
            usage,
            cost,
            children: run.family(scope).filter(|id| run.node(*id).child().is_some() && Some(*id) != scope).count(),
            unlogged: run
                .family(scope)
                .filter(|id| run.node(*id).request().is_some_and(|request| request.usage.is_none()))
                .count(),
        }
    }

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
}
