//! What the Time panel says of the session, a turn or a call. A profile holds keys, so it outlives its snapshot.

use super::details::long_name;
use super::findings::FindingLine;
use super::label::Label;
use super::payload::escape_controls;
use crate::derive::account::Account;
use crate::derive::chain::longest_links;
use crate::derive::cost::Prices;
use crate::derive::figure::Figure;
use crate::derive::findings::ScopeAnalysis;
use crate::derive::models::{ModelTally, Speed, by_model};
use crate::derive::tools::{self, DurationTally};
use crate::derive::totals::Totals;
use crate::derive::{Key, Run};
use crate::pace::Pace;
use crate::phrase::{Language, count_with_noun, say};
use crate::snapshot::NodeId;
use rustc_hash::FxHashSet;

const LONGEST_LISTED: usize = 5;
const REPEATS_LISTED: usize = 12;
const MODELS_LISTED: usize = 12;
const TOOLS_LISTED: usize = 1000;

/// The slowest of a line's calls. The fields are compared in order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct SlowestCall {
    pub time: Figure,
    pub key: Key,
}

/// A line of the table of tools, or of repeated calls.
#[derive(Clone, PartialEq)]
pub struct TallyLine {
    pub tally: DurationTally,
    pub calls: Figure<u64>,
    pub failures: Figure<u64>,
    pub first: Key,
    pub slowest: Option<SlowestCall>,
    /// The first call, on one line.
    pub text: String,
}

impl TallyLine {
    fn of(run: Run, tally: DurationTally, totals: &Totals) -> Self {
        let outline = run.outline();
        let label = Label::of(run, tally.first).line_after(&tally.name);
        Self {
            calls: totals.count_figure(tally.calls as u64),
            failures: totals.count_figure(tally.failures as u64),
            first: outline[tally.first].key,
            slowest: tally.slowest.map(|(time, id)| SlowestCall { time, key: outline[id].key }),
            text: escape_controls(&label),
            tally: with_bounded_time(tally, totals),
        }
    }
}

/// A line of the table of models.
#[derive(Clone, PartialEq)]
pub struct ModelLine {
    pub tally: DurationTally,
    pub requests: Figure<u64>,
    pub first_token: Option<Figure>,
    pub speed: Option<Speed>,
    pub cost: Option<Figure<f64>>,
}

impl ModelLine {
    fn of(run: Run, model: ModelTally, totals: &Totals, prices: &Prices) -> Self {
        let cost = Totals::of_nodes(run, model.requests.into_iter(), prices).cost();
        Self {
            requests: totals.count_figure(model.tally.calls as u64),
            tally: with_bounded_time(model.tally, totals),
            first_token: model.first_token,
            speed: model.speed,
            cost: cost.map(|cost| cost.at_least_if(totals.gaps.lacks_work())),
        }
    }
}

/// Where the log lacks some work, a tally's time is only a lower bound.
fn with_bounded_time(tally: DurationTally, totals: &Totals) -> DurationTally {
    let time = tally.time.map(|time| time.at_least_if(totals.gaps.lacks_work()));
    DurationTally { time, ..tally }
}

/// A call or a request on the critical chain.
#[derive(Clone, PartialEq)]
pub struct ChainRow {
    pub name: String,
    pub time: Figure,
    pub key: Key,
}

#[derive(Clone, Default, PartialEq)]
pub struct TimeProfile {
    pub findings: Vec<FindingLine>,
    pub account: Account,
    /// The rows on the critical chain.
    pub chain: FxHashSet<Key>,
    pub requests_on_chain: usize,
    /// The chain's longest calls and requests.
    pub longest: Vec<ChainRow>,
    pub models: Vec<ModelLine>,
    pub tools: Vec<TallyLine>,
    pub repeats: Vec<TallyLine>,
    pub unlisted_repeats: usize,
    pub totals: Totals,
    /// How many child sessions the totals include.
    pub children: usize,
}

impl TimeProfile {
    pub async fn of(run: Run<'_>, scope: Option<Key>, prices: &Prices, language: Language, pace: &Pace<'_>) -> Self {
        let outline = run.outline();
        let scope = scope.and_then(|key| outline.find(key));
        let study = ScopeAnalysis::of(run, scope, pace).await;
        let totals = Totals::of_family(run, scope, &study.account, prices);
        pace.pause_if_due().await;
        let findings = FindingLine::all_of(run, &study, language, pace).await;
        let repeats = tools::tally_identical(run, &study.identical_calls, pace).await;
        let tools = tools::by_tool(run, scope, pace).await;
        pace.pause_if_due().await;
        let longest = longest_on_chain(run, &study.chain, language);
        pace.pause_if_due().await;
        let listed_models = by_model(run, scope).into_iter().take(MODELS_LISTED);
        let models = listed_models.map(|model| ModelLine::of(run, model, &totals, prices)).collect();
        pace.pause_if_due().await;
        let chain = study.chain.iter().map(|id| outline[*id].key).collect();
        pace.pause_if_due().await;
        let tally_line = |tally: DurationTally| TallyLine::of(run, tally, &totals);
        Self {
            findings,
            account: study.account,
            longest,
            chain,
            requests_on_chain: study.chain.iter().filter(|id| run.node(**id).request().is_some()).count(),
            models,
            tools: tools.into_iter().take(TOOLS_LISTED).map(tally_line).collect(),
            unlisted_repeats: repeats.len().saturating_sub(REPEATS_LISTED),
            repeats: repeats.into_iter().take(REPEATS_LISTED).map(tally_line).collect(),
            totals,
            children: child_session_count(run, scope),
        }
    }

    pub fn remark_on_children(&self, language: Language) -> Option<String> {
        if self.children == 0 {
            return None;
        }
        let children = count_with_noun(language, self.children, "child session", "个子会话");
        Some(say!(language, "This includes {children}.", "其中包含 {children}。"))
    }
}

fn longest_on_chain(run: Run, chain: &[NodeId], language: Language) -> Vec<ChainRow> {
    let longest = longest_links(run, chain.iter().copied()).into_iter().take(LONGEST_LISTED);
    longest
        .map(|(time, id)| ChainRow { name: long_name(run, id, language), time, key: run.outline()[id].key })
        .collect()
}

/// A scope that is itself a child session is not counted.
fn child_session_count(run: Run, scope: Option<NodeId>) -> usize {
    run.family(scope).filter(|id| run.node(*id).child().is_some() && Some(*id) != scope).count()
}
