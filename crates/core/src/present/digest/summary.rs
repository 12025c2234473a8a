//! What a summary says of a run: its figures, findings and failures, and what it leaves out.

use crate::derive::Run;
use crate::derive::account::{Account, Part};
use crate::derive::cost::Prices;
use crate::derive::figure::Figure;
use crate::derive::findings::Study;
use crate::derive::tool_sums::ToolSum;
use crate::pace::Pace;
use crate::phrase::{Language, counted, grouped, say};
use crate::present::date::{self, Zone};
use crate::present::details::{long_name, short_name};
use crate::present::findings::FindingLine;
use crate::present::label::{LABEL_CHARACTERS, error_line};
use crate::present::overview::Overview;
use crate::present::payload::one_line;
use crate::present::{duration, explain, inherited, money, table, totals};
use crate::snapshot::{Body, Length, NodeId, Purpose};
use rustc_hash::FxHashMap;

const TOOLS_LISTED: usize = 3;
const FAILURES_LISTED: usize = 7;
const NAME_CHARACTERS: usize = 100;
const ERROR_CHARACTERS: usize = 160;

/// Its texts hold words of the log as they were logged. Whatever writes them quotes them.
#[derive(Clone, Debug, PartialEq)]
pub struct Digest {
    pub language: Language,
    pub title: String,
    /// The agent, model, date, outcome and folder, where they are known.
    pub about: Vec<String>,
    pub figures: Vec<(&'static str, String)>,
    pub findings: Vec<String>,
    /// The latest, in the order of the run.
    pub failures: Vec<Failure>,
    pub failure_count: Figure<u64>,
    /// What could not be read, and what the figures leave out.
    pub gaps: Vec<String>,
}

/// The last of the failures that have one tool and one reason.
#[derive(Clone, Debug, PartialEq)]
pub struct Failure {
    pub name: String,
    pub reason: String,
    pub count: usize,
}

impl Digest {
    pub async fn of(run: Run<'_>, prices: &Prices, zone: Zone, language: Language, pace: &Pace<'_>) -> Self {
        let study = Study::of(run, None, pace).await;
        let overview = Overview::of(run, &study.account, prices);
        let findings = FindingLine::all_of(run, &study, language, pace).await;
        let about = [
            overview.agent.clone(),
            overview.model.clone(),
            overview.date.map(|date| date::minute(date, zone)).unwrap_or_default(),
            overview.outcome.map_or("", |outcome| table::outcome(Some(outcome), language)).into(),
            overview.project.clone(),
        ];
        Self {
            language,
            title: title_or_id(&overview.title, &overview.session_id, language),
            about: about.into_iter().filter(|fact| !fact.is_empty()).collect(),
            figures: figures(run, &overview, &study.account, prices, language),
            findings: findings.into_iter().map(|finding| finding.text).collect(),
            failures: latest_failures(run, language),
            failure_count: overview.totals.failures(),
            gaps: gaps(run, &overview, language),
        }
    }
}

pub(super) fn title_or_id(title: &str, id: &str, language: Language) -> String {
    match (title, id) {
        ("", "") => language.pick("Untitled run", "未命名的运行").into(),
        ("", _) => say!(language, "Untitled session {id}", "未命名的会话 {id}"),
        _ => title.into(),
    }
}

pub(super) fn cut(text: &str, characters: usize) -> String {
    one_line(&text.into(), characters)
}

/// What a call or a request says went wrong. The name of any other row says it already.
pub(super) fn reason(run: Run, id: NodeId) -> String {
    match &run.node(id).body {
        Body::Call(call) if call.is_error => error_line(run, call),
        Body::Request(request) => one_line(&request.failure, LABEL_CHARACTERS),
        _ => String::new(),
    }
}

fn figures(
    run: Run,
    overview: &Overview,
    account: &Account,
    prices: &Prices,
    language: Language,
) -> Vec<(&'static str, String)> {
    let tokens = totals::count(overview.totals.tokens());
    let cost = money::estimate(overview.totals.cost());
    let basis = money::basis(&overview.totals, prices, language);
    let tools = &overview.tools;
    let calls = totals::count(Some(overview.totals.calls()));
    // Some agents log a subagent's work straight beneath its call, with no session of its own.
    let has_subagents = run.family(None).map(|id| run.node(id)).any(|node| {
        let is_launch = node.call().is_some_and(|call| call.purpose == Purpose::Subagent);
        node.child().is_some() || (is_launch && node.links.first_child.is_some())
    });
    let figures = [
        (language.pick("Time", "时间"), time(overview, account, language)),
        (language.pick("Spent on", "去向"), parts(account, language)),
        (
            language.pick("Calls", "调用"),
            match has_subagents {
                false => calls,
                true => say!(
                    language,
                    "{calls} (subagents count here, and in tokens, cost and failures)",
                    "{calls}（含子智能体；用量、费用和失败同此）"
                ),
            },
        ),
        (language.pick("Tools", "工具"), longest_tools(tools, language)),
        (
            language.pick("Tokens", "用量"),
            overview.totals.tokens().map_or(language.pick("not logged", "未记录").into(), |_| {
                say!(language, "{tokens}", "{tokens} 个 token")
            }),
        ),
        (
            language.pick("Cost", "费用"),
            if overview.totals.cost().is_some() {
                say!(language, "{cost}. {basis}", "{cost}。{basis}")
            } else {
                basis
            },
        ),
    ];
    figures.into_iter().filter(|(_, value)| !value.is_empty()).collect()
}

fn time(overview: &Overview, account: &Account, language: Language) -> String {
    let length = duration::of(overview.totals.time());
    let idle = duration::brief(account.idle);
    match overview.totals.time() {
        None => language.pick("unknown", "未知").into(),
        Some(_) if account.idle == Length::ZERO => length,
        Some(_) => {
            say!(language, "{length}, leaving out {idle} idle between turns", "{length}，不含轮次之间空闲的 {idle}")
        }
    }
}

/// The parts of the wall time, the largest first.
fn parts(account: &Account, language: Language) -> String {
    let percentages = duration::percentages(&account.parts);
    let mut parts: Vec<_> =
        Part::ALL.into_iter().zip(account.parts).filter(|(_, length)| *length > Length::ZERO).collect();
    parts.sort_by_key(|(_, length)| std::cmp::Reverse(*length));
    let said = |(part, length): (Part, Length)| {
        let name = explain::part(part).say(language);
        let length = duration::brief(length);
        match percentages[part as usize] {
            0 => format!("{name} {length} (<1%)"),
            percent => format!("{name} {length} ({percent}%)"),
        }
    };
    parts.into_iter().map(said).collect::<Vec<_>>().join(" · ")
}

fn longest_tools(tools: &[ToolSum], language: Language) -> String {
    let said = |tool: &ToolSum| {
        let name =
            if tool.name.is_empty() { language.pick("unnamed", "未命名").into() } else { cut(&tool.name, 40) };
        let calls = grouped(tool.calls as u64);
        let time = tool.time.figure();
        let time = time.map_or(language.pick("duration unknown", "时长未知").into(), |_| duration::of(time));
        format!("{name} ×{calls} {time}")
    };
    let more = tools.len().saturating_sub(TOOLS_LISTED);
    let rest = (more > 0).then(|| say!(language, "{more} more", "另有 {more} 种"));
    tools.iter().take(TOOLS_LISTED).map(said).chain(rest).collect::<Vec<_>>().join(" · ")
}

/// The latest are kept, since a run has often got over the earlier ones.
fn latest_failures(run: Run, language: Language) -> Vec<Failure> {
    let failed = run.outline().failures().iter().map(|position| run.outline().at(*position));
    let mut failures = Vec::<Failure>::new();
    let mut places = FxHashMap::<_, usize>::default();
    for id in failed.rev().filter(|id| !run.node(*id).inherited) {
        let line = reason(run, id);
        let kind = match &run.node(id).body {
            Body::Call(call) if !line.is_empty() => call.name.as_deref().unwrap_or_default().into(),
            Body::Request(_) if !line.is_empty() => short_name(run, id, language),
            _ => long_name(run, id, language),
        };
        let key = (kind, line);
        if let Some(place) = places.get(&key) {
            failures[*place].count += 1;
        } else if failures.len() < FAILURES_LISTED {
            let name = long_name(run, id, language);
            let reason = cut(&key.1, ERROR_CHARACTERS);
            let name = cut(&name, if reason.is_empty() { ERROR_CHARACTERS } else { NAME_CHARACTERS });
            places.insert(key, failures.len());
            failures.push(Failure { name, reason, count: 1 });
        }
    }
    failures.reverse();
    failures
}

fn gaps(run: Run, overview: &Overview, language: Language) -> Vec<String> {
    let warnings = &run.snapshot.warnings;
    let count = counted(language, warnings.total, "warning", "条警告");
    let first = warnings.kept.first().map(|warning| cut(warning.with_line().say(language), ERROR_CHARACTERS));
    let first = first.map(|first| say!(language, " The first: {first}", "第一条：{first}")).unwrap_or_default();
    let gaps = [
        (warnings.total > 0).then(|| {
            say!(language, "Reading gave {count}; see --json.{first}", "读取时有 {count}，可用 --json 查看。{first}")
        }),
        totals::why_not_whole(&overview.totals, language),
        overview.copied_from.as_ref().map(|originals| inherited::explanation(originals, language)),
    ];
    gaps.into_iter().flatten().collect()
}
