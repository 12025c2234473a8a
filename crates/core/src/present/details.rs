//! What the inspector says of one node.

use super::date::{self, Zone};
use super::label::{Label, error_line};
use super::payload::{ARGUMENT_CHARACTERS, inert, one_line};
use super::row::{RowKind, number, request_place, requests_of, speed, timed, words};
use super::{duration, explain, money, totals};
use crate::derive::cost::Prices;
use crate::derive::figure::Figure;
use crate::derive::models::Speed;
use crate::derive::totals::Totals;
use crate::derive::{Key, Run, Shape};
use crate::json::Text;
use crate::phrase::{Language, grouped, say};
use crate::read::vocabulary::Action;
use crate::snapshot::{Body, Instant, NodeId, Purpose, Span};

#[derive(Clone, Debug, PartialEq)]
pub struct Details {
    pub title: String,
    pub duration: String,
    /// A call's readable line.
    pub label: String,
    /// What went wrong, which comes before all else.
    pub error: Option<String>,
    pub sentences: Vec<String>,
    pub facts: Vec<(&'static str, String)>,
    pub holder: Option<Key>,
    pub has_account: bool,
}

/// Whether a node can have a time account of its own.
pub fn has_account(run: Run, id: NodeId) -> bool {
    let node = run.node(id);
    node.links.parent.is_none()
        || node.child().is_some()
        || node.call().is_some_and(|call| node.links.first_child.is_some() || call.purpose == Purpose::Program)
}

/// A row's short name with its label or, for a request, its place.
pub(crate) fn long_name(run: Run, id: NodeId, language: Language) -> String {
    let name = short_name(run, id, language);
    inert(&match &run.node(id).body {
        Body::Request(_) => format!("{name} · {}", request_place(run, id, language).trim_end()),
        Body::Call(_) => Label::of(run, id).after(&name),
        _ => format!("{name} {}", one_line(&words(run, id, language).1.as_str().into(), ARGUMENT_CHARACTERS)),
    })
}

/// A short name for a row: `#4 bash`, `Turn 2`.
pub fn short_name(run: Run, id: NodeId, language: Language) -> String {
    let (name, _) = words(run, id, language);
    let name = if name.is_empty() {
        RowKind::of(run, id).tag(language).into()
    } else {
        inert(&one_line(&name.as_str().into(), ARGUMENT_CHARACTERS))
    };
    if run.outline()[id].shape.has(Shape::NUMBERED) { format!("#{} {name}", number(run, id)) } else { name }
}

impl Details {
    pub fn of(run: Run, id: NodeId, is_live: bool, zone: Zone, prices: &Prices, language: Language) -> Self {
        let timed = timed(run, id);
        let node = run.node(timed);
        let span = run.node(timed).work();
        let duration = match span {
            _ if !node.lasts() => String::new(),
            Span::Measured(interval) => duration::precise(interval.length(), run.work_bound(timed)),
            Span::Running(_) => language.pick("running", "运行中").into(),
            Span::Unknown { .. } => language.pick("duration unknown", "时长未知").into(),
        };
        let mut sentences = if node.lasts() { explain::timing(run, timed, is_live, language) } else { Vec::new() };
        if timed != id {
            sentences.insert(
                0,
                language
                    .pick("This is the time of the request that wrote it.", "这是生成该消息的请求所用的时间。")
                    .into(),
            );
        }
        let holder = run.holder(id).map(|holder| run.outline()[holder].key);
        let facts = facts(run, timed, zone, prices, language)
            .into_iter()
            .filter_map(|(names, value)| Some((language.pick(names.0, names.1), inert(&value?))));
        Self {
            title: short_name(run, id, language),
            // A command is shown whole just below.
            label: Some(inert(&Label::of(run, id).after("")))
                .filter(|_| {
                    node.call().is_some_and(|call| !matches!(run.meaning(call).1, Action::Command | Action::Other))
                })
                .unwrap_or_default(),
            error: node
                .call()
                .filter(|call| call.is_error)
                .map(|call| inert(&error_line(run, call)))
                .filter(|line| !line.is_empty()),
            duration,
            sentences,
            facts: facts.collect(),
            holder,
            has_account: has_account(run, id),
        }
    }
}

type Fact = ((&'static str, &'static str), Option<String>);

fn facts(run: Run, id: NodeId, zone: Zone, prices: &Prices, language: Language) -> Vec<Fact> {
    let node = run.node(id);
    let span = run.node(id).span;
    let stamp = |instant: Instant| {
        let milliseconds = duration::write_decimal(instant.nanoseconds(), 1_000_000);
        if instant.is_date() {
            format!("{}\n{}\n{milliseconds}", date::millisecond(instant, zone), instant.to_rfc_3339())
        } else {
            format!("{milliseconds} ms")
        }
    };
    let text = |text: &Text| (!text.is_empty()).then(|| one_line(text, 200));
    let call = node.call();
    let request = node.request();
    let details = call.and_then(|call| call.details.as_deref());
    let first_token = node.first_token_wait().map(|wait| duration::precise(wait, node.bound));
    let sums = match node.body {
        Body::Step { .. } => Totals::of_nodes(run, requests_of(run, id), prices),
        _ => Totals::of_nodes(run, run.family(Some(id)), prices),
    };
    let usage = sums.tokens();
    let tokens = sums.tokens_by_kind();
    let holds_tokens = usage.is_some() && node.usage().is_none() && !matches!(node.body, Body::Step { .. });
    let count_if_any =
        |count: Option<Figure<u64>>| count.is_some_and(|count| count.value > 0).then(|| totals::count(count));
    let beneath = run.outline().calls_beneath(id);
    let failed = run.outline().failures_beneath(id);
    vec![
        (("Status", "状态"), node.failed().then(|| language.pick("✕ failed", "✕ 失败").into())),
        (
            ("Error", "错误"),
            details.and_then(|details| {
                [text(&details.error_name), text(&details.error_code), text(&details.error_reason)]
                    .into_iter()
                    .flatten()
                    .reduce(|name, code| format!("{name} · {code}"))
            }),
        ),
        (("Exit code", "退出码"), call.and_then(|call| call.exit_code()).map(|code| code.to_string())),
        (
            ("Exactly", "精确时长"),
            node.work().length().filter(|length| *length >= duration::MINUTE).map(duration::exact),
        ),
        (("Start", "开始"), span.start().map(stamp)),
        (("First token", "首个 token"), first_token.map(|wait| say!(language, "after {wait}", "{wait} 之后"))),
        (if node.lasts() { ("End", "结束") } else { ("Written", "写入时间") }, span.end().map(stamp)),
        (("Calls inside", "内含调用"), (beneath > 0).then(|| grouped(beneath as u64))),
        (("Failures inside", "内含失败"), (failed > 0).then(|| grouped(failed as u64))),
        (("Call id", "调用 ID"), call.and_then(|call| text(&call.id))),
        (("Model", "模型"), request.and_then(|request| text(&request.model))),
        (("Label", "标签"), node.note().and_then(|note| text(&note.label))),
        (
            ("Tokens", "Token 用量"),
            match (usage, request) {
                (None, Some(_)) => Some(language.pick("not logged", "未记录").into()),
                _ => holds_tokens.then(|| language.pick("of all that ran beneath it", "含其下运行的全部内容").into()),
            },
        ),
        (("Input tokens", "输入 token"), usage.map(|_| totals::count(tokens.input))),
        (("Read from cache", "缓存读取"), count_if_any(tokens.cache_read)),
        (("Written to cache", "缓存写入"), count_if_any(tokens.cache_write)),
        (("Output tokens", "输出 token"), usage.map(|_| totals::count(tokens.output))),
        (("Of those, reasoning", "其中推理"), count_if_any(tokens.reasoning)),
        (("Tokens a second", "每秒 token 数"), Speed::of(run, &[id]).map(speed)),
        (
            ("Cost", "费用"),
            usage.map(|_| format!("{}\n{}", money::estimate(sums.cost()), money::explanation(&sums, prices, language))),
        ),
    ]
}
