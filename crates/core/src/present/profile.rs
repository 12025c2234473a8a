//! What the Time panel says of the session, a turn or a call. It holds keys, so it outlives its snapshot.

use super::details::long_name;
use super::findings::FindingLine;
use super::label::Label;
use super::payload::inert;
use crate::derive::account::Account;
use crate::derive::chain::longest_links;
use crate::derive::cost::Prices;
use crate::derive::figure::Figure;
use crate::derive::findings::Study;
use crate::derive::models::{ModelTally, Speed, by_model};
use crate::derive::tools::{self, Tally};
use crate::derive::totals::Totals;
use crate::derive::{Key, Run};
use crate::pace::Pace;
use crate::phrase::{Language, counted, say};
use rustc_hash::FxHashSet;

const LONGEST_LISTED: usize = 5;
const REPEATS_LISTED: usize = 12;
const MODELS_LISTED: usize = 12;

#[derive(Clone, PartialEq)]
pub struct TallyLine {
    pub tally: Tally,
    pub calls: Figure<u64>,
    pub failures: Figure<u64>,
    pub first: Key,
    pub slowest: Option<(Figure, Key)>,
    /// The first call, on one line.
    pub text: String,
}

#[derive(Clone, PartialEq)]
pub struct ModelLine {
    pub tally: Tally,
    pub requests: Figure<u64>,
    pub first_token: Option<Figure>,
    pub speed: Option<Speed>,
    pub cost: Option<Figure<f64>>,
}

#[derive(Clone, Default, PartialEq)]
pub struct Profile {
    pub findings: Vec<FindingLine>,
    pub account: Account,
    pub chain: FxHashSet<Key>,
    pub requests_on_chain: usize,
    /// The chain's longest calls and requests.
    pub longest: Vec<(String, Figure, Key)>,
    pub models: Vec<ModelLine>,
    pub tools: Vec<TallyLine>,
    pub repeats: Vec<TallyLine>,
    pub unlisted_repeats: usize,
    pub totals: Totals,
    /// How many child sessions the totals include.
    pub children: usize,
}

impl Profile {
    pub async fn of(run: Run<'_>, scope: Option<Key>, prices: &Prices, language: Language, pace: &Pace<'_>) -> Self {
        let outline = run.outline();
        let scope = scope.and_then(|key| run.outline().find(key));
        let study = Study::of(run, scope, pace).await;
        let totals = Totals::of_family(run, scope, &study.account, prices);
        pace.breathe().await;
        let lacks_work = totals.gaps.lacks_work();
        let bounded = |tally: Tally| Tally { time: tally.time.map(|time| time.at_least_if(lacks_work)), ..tally };
        let line = |tally: Tally| TallyLine {
            calls: totals.count_figure(tally.calls as u64),
            failures: totals.count_figure(tally.failures as u64),
            first: outline[tally.first].key,
            slowest: tally.slowest.map(|(figure, id)| (figure, outline[id].key)),
            text: inert(&Label::of(run, tally.first).after(&tally.name)),
            tally: bounded(tally),
        };
        let model = |ModelTally { tally, requests, first_token, speed }| ModelLine {
            requests: totals.count_figure(tally.calls as u64),
            tally: bounded(tally),
            first_token,
            speed,
            cost: Totals::of_nodes(run, requests.into_iter(), prices).cost().map(|cost| cost.at_least_if(lacks_work)),
        };
        let findings = FindingLine::all_of(run, &study, language, pace).await;
        let repeats = tools::repeated(run, &study.identical, pace).await;
        let tools = tools::by_tool(run, scope, pace).await;
        pace.breathe().await;
        let longest = longest_links(run, study.chain.iter().copied()).into_iter().take(LONGEST_LISTED);
        let longest = longest.map(|(figure, id)| (long_name(run, id, language), figure, outline[id].key)).collect();
        pace.breathe().await;
        let models = by_model(run, scope).into_iter().take(MODELS_LISTED).map(model).collect();
        pace.breathe().await;
        let chain = study.chain.iter().map(|id| outline[*id].key).collect();
        pace.breathe().await;
        Self {
            findings,
            account: study.account,
            longest,
            chain,
            requests_on_chain: study.chain.iter().filter(|id| run.node(**id).request().is_some()).count(),
            models,
            tools: tools.into_iter().take(1000).map(line).collect(),
            unlisted_repeats: repeats.len().saturating_sub(REPEATS_LISTED),
            repeats: repeats.into_iter().take(REPEATS_LISTED).map(line).collect(),
            totals,
            children: run.family(scope).filter(|id| run.node(*id).child().is_some() && Some(*id) != scope).count(),
        }
    }

    pub fn remark_on_children(&self, language: Language) -> Option<String> {
        let children = counted(language, self.children, "child session", "个子会话");
        (self.children > 0).then(|| say!(language, "This includes {children}.", "其中包含 {children}。"))
    }
}
