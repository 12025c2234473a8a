//! What a summary says of a run: its figures, findings and failures, and what it leaves out.

use crate::derive::Run;
use crate::derive::account::Account;
use crate::derive::calendar::Zone;
use crate::derive::cost::Prices;
use crate::derive::figure::Figure;
use crate::derive::findings::Diagnosis;
use crate::derive::tool_sums::{ToolSum, tool_sums};
use crate::pace::Pace;
use crate::phrase::{Language, count_with_noun, group_digits, say};
use crate::present::date;
use crate::present::details::{long_name, short_name};
use crate::present::findings::FindingLine;
use crate::present::label::{LABEL_CHARACTERS, error_line};
use crate::present::overview::Overview;
use crate::present::part_shares::{PartShare, part_shares};
use crate::present::payload::one_line;
use crate::present::{duration, explain, inherited, money, table, totals};
use crate::snapshot::{Body, Length, NodeId, Purpose, Warnings};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;

const TOOLS_LISTED: usize = 3;
const FAILURES_LISTED: usize = 7;
const NAME_CHARACTERS: usize = 100;
const TOOL_NAME_CHARACTERS: usize = 40;
const ERROR_CHARACTERS: usize = 160;

/// A run's summary. The texts hold words of the log unquoted, so the code that writes them out must quote them.
#[derive(Clone, Debug, PartialEq)]
pub struct RunSummary {
    pub language: Language,
    pub title: String,
    /// The agent, model, date, outcome and folder, where they are known.
    pub about: Vec<String>,
    /// Each figure's name and value.
    pub figures: Vec<(&'static str, String)>,
    pub findings: Vec<String>,
    /// The latest failures, in the order of the run.
    pub failures: Vec<FailureGroup>,
    pub failure_count: Figure<u64>,
    /// What could not be read, and what the figures leave out.
    pub gaps: Vec<String>,
}

/// The failures that have one tool and one reason, named after the last of them.
#[derive(Clone, Debug, PartialEq)]
pub struct FailureGroup {
    pub name: String,
    pub reason: String,
    pub count: usize,
}

impl RunSummary {
    pub async fn of(run: Run<'_>, prices: &Prices, zone: Zone, language: Language, pace: &Pace<'_>) -> Self {
        let diagnosis = Diagnosis::of(run, None, prices, pace).await;
        let account = &diagnosis.profile.account;
        let overview = Overview::of(run, account, prices);
        let findings = FindingLine::all_of(run, &diagnosis, language);
        Self {
            language,
            title: title_or_id(&overview.title, &overview.session_id, language),
            about: about(&overview, zone, language),
            figures: figures(run, &overview, account, prices, language),
            findings: findings.into_iter().map(|finding| finding.text).collect(),
            failures: latest_failures(run, language),
            failure_count: overview.totals.failures(),
            gaps: gaps(run, &overview, language),
        }
    }
}

pub(super) fn title_or_id(title: &str, id: &str, language: Language) -> String {
    if !title.is_empty() {
        title.into()
    } else if !id.is_empty() {
        say!(language, "Untitled session {id}", "未命名的会话 {id}")
    } else {
        language.pick("Untitled run", "未命名的运行").into()
    }
}

pub(super) fn shortened(text: &str, characters: usize) -> String {
    one_line(&text.into(), characters)
}

/// What a call or a request says went wrong. Empty for any other row, whose name says that already.
pub(super) fn failure_reason(run: Run, id: NodeId) -> String {
    match &run.node(id).body {
        Body::Call(call) if call.is_error => error_line(run, call),
        Body::Request(request) => one_line(&request.failure, LABEL_CHARACTERS),
        _ => String::new(),
    }
}

fn about(overview: &Overview, zone: Zone, language: Language) -> Vec<String> {
    let mut facts = vec![overview.agent.clone(), overview.model.clone()];
    if let Some(date) = overview.date {
        facts.push(date::minute(date, zone));
    }
    if overview.outcome.is_some() {
        facts.push(table::outcome_label(overview.outcome, language).into());
    }
    facts.push(overview.project.clone());
    facts.retain(|fact| !fact.is_empty());
    facts
}

fn figures(
    run: Run,
    overview: &Overview,
    account: &Account,
    prices: &Prices,
    language: Language,
) -> Vec<(&'static str, String)> {
    let mut figures = vec![
        (language.pick("Time", "时间"), time_text(overview, account, language)),
        (language.pick("Spent on", "去向"), parts_text(overview, account, language)),
        (language.pick("Calls", "调用"), calls_text(run, overview, language)),
        (language.pick("Tools", "工具"), longest_tools_text(&tool_sums(run), language)),
        (language.pick("Tokens", "用量"), tokens_text(overview, language)),
        (language.pick("Cost", "费用"), cost_text(overview, prices, language)),
    ];
    figures.retain(|(_, value)| !value.is_empty());
    figures
}

fn time_text(overview: &Overview, account: &Account, language: Language) -> String {
    let Some(time) = overview.totals.time() else { return language.pick("unknown", "未知").into() };
    let length = duration::bounded(time.value, time.bound);
    if account.idle == Length::ZERO {
        return length;
    }
    let idle = duration::brief(account.idle);
    say!(language, "{length}, leaving out {idle} idle between turns", "{length}，不含轮次之间空闲的 {idle}")
}

/// The parts of the wall time, the largest first.
fn parts_text(overview: &Overview, account: &Account, language: Language) -> String {
    let mut shares = part_shares(account, &overview.totals);
    shares.sort_by_key(|share| Reverse(share.time.value));
    let mut pieces = Vec::new();
    for PartShare { part, time, percent } in shares {
        let name = explain::part(part).say(language);
        let length = duration::bounded(time.value, time.bound);
        pieces.push(format!("{name} {length} ({percent})"));
    }
    pieces.join(" · ")
}

fn calls_text(run: Run, overview: &Overview, language: Language) -> String {
    let calls = totals::count(Some(overview.totals.calls()));
    if !has_subagents(run) {
        return calls;
    }
    say!(
        language,
        "{calls} (subagents count here, and in tokens, cost and failures)",
        "{calls}（含子智能体；用量、费用和失败同此）"
    )
}

fn has_subagents(run: Run) -> bool {
    run.family(None).any(|id| {
        let node = run.node(id);
        // Some agents log a subagent's work straight beneath its call, with no session of its own.
        let is_launch = node.call().is_some_and(|call| call.purpose == Purpose::Subagent);
        node.child().is_some() || (is_launch && node.links.first_child.is_some())
    })
}

fn longest_tools_text(tools: &[ToolSum], language: Language) -> String {
    let mut pieces: Vec<String> = tools.iter().take(TOOLS_LISTED).map(|tool| tool_text(tool, language)).collect();
    let more = tools.len() - pieces.len();
    if more > 0 {
        pieces.push(say!(language, "{more} more", "另有 {more} 种"));
    }
    pieces.join(" · ")
}

/// `bash ×4 35.3s`
fn tool_text(tool: &ToolSum, language: Language) -> String {
    let name = if tool.name.is_empty() {
        language.pick("unnamed", "未命名").into()
    } else {
        shortened(&tool.name, TOOL_NAME_CHARACTERS)
    };
    let calls = group_digits(tool.calls as u64);
    let time = match tool.time.figure() {
        Some(time) => duration::bounded(time.value, time.bound),
        None => explain::DURATION_UNKNOWN.say(language).into(),
    };
    format!("{name} ×{calls} {time}")
}

fn tokens_text(overview: &Overview, language: Language) -> String {
    let tokens = overview.totals.tokens();
    if tokens.is_none() {
        return language.pick("not logged", "未记录").into();
    }
    let tokens = totals::count(tokens);
    say!(language, "{tokens}", "{tokens} 个 token")
}

fn cost_text(overview: &Overview, prices: &Prices, language: Language) -> String {
    let basis = money::basis(&overview.totals, prices, language);
    let cost = overview.totals.cost();
    if cost.is_none() {
        return basis;
    }
    let cost = money::estimate(cost);
    say!(language, "{cost}. {basis}", "{cost}。{basis}")
}

/// Failures with the same key are one [`FailureGroup`].
#[derive(PartialEq, Eq, Hash)]
struct FailureKey {
    /// A call's tool, or else the row's name.
    source: String,
    reason: String,
}

impl FailureKey {
    fn of(run: Run, id: NodeId, language: Language) -> Self {
        let reason = failure_reason(run, id);
        let source = match &run.node(id).body {
            Body::Call(call) if !reason.is_empty() => call.name.as_deref().unwrap_or_default().into(),
            Body::Request(_) if !reason.is_empty() => short_name(run, id, language),
            _ => long_name(run, id, language),
        };
        Self { source, reason }
    }
}

/// The latest are kept, since a run has often got over the earlier ones.
fn latest_failures(run: Run, language: Language) -> Vec<FailureGroup> {
    let outline = run.outline();
    let latest_first = outline.failures().iter().rev().map(|position| outline.at(*position));
    let mut groups: Vec<FailureGroup> = Vec::new();
    let mut index_by_key: FxHashMap<FailureKey, usize> = FxHashMap::default();
    for id in latest_first.filter(|id| !run.node(*id).inherited) {
        let key = FailureKey::of(run, id, language);
        if let Some(index) = index_by_key.get(&key) {
            groups[*index].count += 1;
        } else if groups.len() < FAILURES_LISTED {
            let reason = shortened(&key.reason, ERROR_CHARACTERS);
            let name_characters = if reason.is_empty() { ERROR_CHARACTERS } else { NAME_CHARACTERS };
            let name = shortened(&long_name(run, id, language), name_characters);
            index_by_key.insert(key, groups.len());
            groups.push(FailureGroup { name, reason, count: 1 });
        }
    }
    groups.reverse();
    groups
}

fn gaps(run: Run, overview: &Overview, language: Language) -> Vec<String> {
    let mut gaps = Vec::new();
    if run.snapshot.warnings.total > 0 {
        gaps.push(warnings_text(&run.snapshot.warnings, language));
    }
    gaps.extend(totals::why_not_whole(&overview.totals, language));
    if let Some(originals) = &overview.copied_from {
        gaps.push(inherited::explanation(originals, language));
    }
    gaps
}

fn warnings_text(warnings: &Warnings, language: Language) -> String {
    let count = count_with_noun(language, warnings.total, "warning", "条警告");
    let mut text = say!(language, "Reading gave {count}; see --json.", "读取时有 {count}，可用 --json 查看。");
    if let Some(warning) = warnings.kept.first() {
        let first = shortened(warning.message_with_line().say(language), ERROR_CHARACTERS);
        text += &say!(language, " The first: {first}", "第一条：{first}");
    }
    text
}
