//! What the Time panel says of the session, a turn or a call. The figures hold keys, so they outlive their snapshot.

use super::details::long_name;
use super::findings::FindingLine;
use super::label::Label;
use super::payload::escape_controls;
use crate::derive::account::Account;
use crate::derive::chain::longest_links;
use crate::derive::cost::Prices;
use crate::derive::figure::Figure;
use crate::derive::findings::Diagnosis;
use crate::derive::models::{ModelTally, Speed, by_model};
use crate::derive::tools::{self, DurationTally};
use crate::derive::totals::Totals;
use crate::derive::{Key, Run};
use crate::pace::Pace;
use crate::phrase::Language;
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
pub struct TimeFigures {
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
    /// Some work ran beside other work. Otherwise the chain is every call and request, and says nothing.
    pub has_overlap: bool,
}

impl TimeFigures {
    pub async fn of(run: Run<'_>, scope: Option<Key>, prices: &Prices, language: Language, pace: &Pace<'_>) -> Self {
        let outline = run.outline();
        let scope = scope.and_then(|key| outline.find(key));
        let diagnosis = Diagnosis::of(run, scope, prices, pace).await;
        let totals = diagnosis.profile.totals;
        let findings = FindingLine::all_of(run, &diagnosis, language);
        let study = diagnosis.analysis;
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
        let has_overlap = has_work_off_chain(run, scope, study.chain.len());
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
            has_overlap,
        }
    }
}

fn longest_on_chain(run: Run, chain: &[NodeId], language: Language) -> Vec<ChainRow> {
    let longest = longest_links(run, chain.iter().copied()).into_iter().take(LONGEST_LISTED);
    longest
        .map(|(time, id)| ChainRow { name: long_name(run, id, language), time, key: run.outline()[id].key })
        .collect()
}

fn has_work_off_chain(run: Run, scope: Option<NodeId>, chain_length: usize) -> bool {
    let nodes = run.family(scope).map(|id| run.node(id));
    let work = nodes.filter(|node| node.call().is_some() || node.request().is_some() || node.child().is_some());
    let mut timed_work = work.filter(|node| node.span.reason().is_none());
    timed_work.clone().count() > chain_length || timed_work.any(|node| node.background().is_some())
}
