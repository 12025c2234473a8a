//! Each finding as one plain sentence, with its figure and what to change.

use super::details::short_name;
use super::duration::{bounded, brief};
use super::label::{Label, error_line};
use super::payload::{inert, one_line};
use super::row::{request_place, speed};
use crate::derive::figure::Figure;
use crate::derive::findings::{Detail, Finding, FindingKind, Study};
use crate::derive::models::Speed;
use crate::derive::{Key, Run};
use crate::pace::Pace;
use crate::phrase::{Language, counted, grouped, say};
use crate::snapshot::{Body, Bound, Length, NodeId, NoteKind, Stamps};

/// A reply of this many tokens is long.
const LONG_OUTPUT: u64 = 500;
/// Most providers keep a cache for this long.
const CACHE_LIFE: Length = Length::from_milliseconds(300_000);

#[derive(Clone, Debug, PartialEq)]
pub struct FindingLine {
    pub kind: FindingKind,
    pub text: String,
    pub rows: Vec<Key>,
}

impl FindingLine {
    pub async fn all_of(run: Run<'_>, study: &Study, language: Language, pace: &Pace<'_>) -> Vec<Self> {
        study.findings(run, pace).await.iter().map(|finding| Self::of(run, finding, language)).collect()
    }

    fn of(run: Run, finding: &Finding, language: Language) -> Self {
        let rows = finding.nodes.iter().map(|id| run.outline()[*id].key).collect();
        Self { kind: finding.kind, text: inert(&sentence(run, finding, language)), rows }
    }
}

pub fn nothing_found(language: Language) -> &'static str {
    language.pick(
        "Nothing stands out: no long wait, loop, recurring error or cache miss.",
        "没有异常：未发现长时间等待、循环、重复错误或缓存未命中。",
    )
}

fn time(figure: Figure, language: Language) -> String {
    let length = bounded(figure.value, figure.bound);
    let length = length.trim_start_matches(['≤', '≥', '~']);
    match figure.bound {
        Bound::Exact => say!(language, "{length}", " {length}"),
        Bound::AtMost => say!(language, "at most {length}", "至多 {length}"),
        Bound::AtLeast => say!(language, "at least {length}", "至少 {length}"),
        Bound::About => say!(language, "about {length}", "约 {length}"),
    }
}

fn times(count: usize, language: Language) -> String {
    if count == 1 { language.pick("once", "1 次").into() } else { counted(language, count, "time", "次") }
}

/// `#4 bash (npm test)`
fn named(run: Run, id: NodeId, language: Language) -> String {
    let label =
        run.node(id).child().map_or_else(|| Label::of(run, id).after("").as_str().into(), |child| child.label.clone());
    let name = short_name(run, id, language);
    let label = one_line(&label, 48);
    if label.is_empty() { name } else { say!(language, "{name} ({label})", "{name}（{label}）") }
}

pub fn sentence(run: Run, finding: &Finding, language: Language) -> String {
    let first = finding.nodes[0];
    let count = grouped(finding.nodes.len() as u64);
    let name = named(run, first, language);
    let took = finding.time.map(|figure| time(figure, language));
    let taking = took.as_ref().map(|took| say!(language, ", taking {took}", "，耗时{took}")).unwrap_or_default();
    let took = took.unwrap_or_default();
    match (finding.kind, finding.detail) {
        (FindingKind::Person, _) if run.node(first).call().is_some() => {
            let name = short_name(run, first, language);
            say!(language, "The run waited {took} for a person to answer {name}.", "等待用户回应 {name} 用了{took}。")
        }
        (FindingKind::Person, _) => {
            let call = finding
                .nodes
                .get(1)
                .map_or(language.pick("a call", "一个调用").into(), |call| named(run, *call, language));
            say!(
                language,
                "The run waited {took} for a person to approve {call}; allowing it beforehand would save that.",
                "等待用户批准 {call} 用了{took}；预先授权可省去这段时间。"
            )
        }
        (FindingKind::Request, _) => slow_request(run, first, &took, language),
        (FindingKind::Subagent, Detail::Outlasted(others, lead)) => {
            let others = counted(language, others, "other", "个");
            let lead = time(lead, language);
            say!(
                language,
                "{name} took {took}, and went on for {lead} after the {others} beside it had ended; a smaller share of the work would end it sooner.",
                "{name} 耗时{took}，在并行的其余 {others}结束后又持续了{lead}；减少它分到的工作可更早结束。"
            )
        }
        (FindingKind::Subagent, _) => {
            say!(language, "The run waited {took} for a subagent, {name}.", "等待 {name} 的子智能体用了{took}。")
        }
        (FindingKind::Serial, Detail::Shortened(all, longest)) => {
            let first = short_name(run, first, language);
            let last = short_name(run, finding.nodes[finding.nodes.len() - 1], language);
            let [all, longest] = [all, longest].map(|figure| bounded(figure.value, figure.bound));
            say!(
                language,
                "{count} calls, {first} to {last}, ran one after another; if independent, {all} becomes {longest}, which saves {took}.",
                "{first} 至 {last} 共 {count} 个调用依次运行；若彼此独立，{all} 可变为 {longest}，节省{took}。"
            )
        }
        (FindingKind::Repeat, Detail::SameResult) => {
            say!(
                language,
                "{name} was called {count} times with the same arguments and the same result{taking}.",
                "{name} 以相同参数调用了 {count} 次，结果也相同{taking}。"
            )
        }
        (FindingKind::Repeat, _) => say!(
            language,
            "{name} was called {count} times with the same arguments{taking}.",
            "{name} 以相同参数调用了 {count} 次{taking}。"
        ),
        (FindingKind::Retry, _) => {
            let tries = times(
                finding.nodes.iter().filter(|id| run.node(**id).is_note(NoteKind::Retry)).count().max(1),
                language,
            );
            let cause = finding
                .nodes
                .iter()
                .find_map(|id| Some(one_line(&run.node(*id).request()?.failure, 60)))
                .filter(|cause| !cause.is_empty());
            let cause = cause.map(|cause| say!(language, " ({cause})", "（{cause}）")).unwrap_or_default();
            say!(
                language,
                "A failed request{cause} was tried again {tries}{taking}.",
                "请求失败{cause}后重试了 {tries}{taking}。"
            )
        }
        (FindingKind::Compaction, _) => {
            let times = times(finding.nodes.len(), language);
            say!(
                language,
                "The context was compacted {times}{taking}; smaller results would put that off.",
                "上下文压缩了 {times}{taking}；缩小结果可推迟压缩。"
            )
        }
        (FindingKind::Failure, _) => {
            let name = short_name(run, first, language);
            let error = run.node(first).call().map(|call| error_line(run, call)).unwrap_or_default();
            let error = one_line(&error.as_str().into(), 80);
            say!(
                language,
                "{name} failed with the same error {count} times{taking}: {error}",
                "{name} 以同一错误失败了 {count} 次{taking}：{error}"
            )
        }
        (_, Detail::Missed(tokens, pause)) => {
            let request = request_name(run, first, language);
            let tokens = grouped(tokens);
            let pause = pause.filter(|pause| *pause >= CACHE_LIFE).map(brief);
            let pause = pause
                .map(|pause| say!(language, ", after a pause of {pause}", "，此前停顿了 {pause}"))
                .unwrap_or_default();
            say!(
                language,
                "{request} missed the cache for {tokens} tokens that had been sent before{pause}.",
                "{request}有 {tokens} 个此前已发送的 token 未命中缓存{pause}。"
            )
        }
        (_, Detail::Grown(tokens, is_estimate, peak)) => {
            let tokens = grouped(tokens);
            let peak = grouped(peak);
            let sign = if is_estimate { "~" } else { "" };
            say!(
                language,
                "{name} added {sign}{tokens} tokens to a context that peaked at {peak}; a narrower call would spare every later request.",
                "{name} 使上下文增加了 {sign}{tokens} 个 token（峰值 {peak}）；缩小调用范围可减轻此后每次请求。"
            )
        }
        _ if run.node(first).background().is_some() => say!(
            language,
            "The run waited for the background work of {name}, which took {took}.",
            "运行等待了 {name} 的后台工作，其耗时{took}。"
        ),
        _ if run.at_most(first) => say!(
            language,
            "{name} took {took}, including any wait for permission.",
            "{name} 耗时{took}（含可能的授权等待）。"
        ),
        _ => say!(language, "{name} took {took}, and the run waited for it.", "{name} 耗时{took}，运行在等待它。"),
    }
}

/// A step has one request, and an agent that logs no steps has many.
fn request_name(run: Run, request: NodeId, language: Language) -> String {
    let place = request_place(run, request, language);
    match run.node(request).links.parent.map(|parent| &run.node(parent).body) {
        Some(Body::Step { .. }) => say!(language, "The request of {place}", "{place}的请求"),
        _ => say!(language, "A request of {place}", "{place}的一次请求"),
    }
}

fn at_speed(found: Speed, language: Language) -> String {
    let rate = speed(found);
    match rate.strip_prefix('≥') {
        Some(rate) => say!(language, " at {rate} or more a second", "（每秒至少 {rate} 个）"),
        None => say!(language, " at {rate} a second", "（每秒 {rate} 个）"),
    }
}

fn slow_request(run: Run, request: NodeId, took: &str, language: Language) -> String {
    let node = run.node(request);
    let name = request_name(run, request, language);
    let late = node.first_token_wait().filter(|wait| node.span.length().is_some_and(|all| wait.share_of(all) >= 0.5));
    let why = match (late.map(|wait| super::duration::bounded(wait, run.bound(request))), node.usage()) {
        (Some(wait), _) => {
            say!(language, ", with {wait} of that before its first token", "，其中 {wait} 在等待首个 token")
        }
        (None, Some(usage)) if usage.output >= LONG_OUTPUT => {
            let tokens = grouped(usage.output);
            let rate = Speed::of(run, &[request]);
            let rate = rate.map(|rate| at_speed(rate, language)).unwrap_or_default();
            match usage.reasoning * 2 > usage.output {
                true => say!(
                    language,
                    " to write {tokens} tokens{rate}, mostly reasoning; a lower effort would end it sooner",
                    "，输出了 {tokens} 个 token{rate}，多为推理；降低推理强度可更早结束"
                ),
                false => say!(
                    language,
                    " to write {tokens} tokens{rate}; a shorter output would end it sooner",
                    "，输出了 {tokens} 个 token{rate}；缩短输出可更早结束"
                ),
            }
        }
        // A line may be written while its reply is still streaming, with the count so far.
        (None, Some(usage)) if usage.output > 0 && run.snapshot.about.stamps != Stamps::WrittenLines => {
            let tokens = counted(language, usage.output as usize, "token", "个 token");
            say!(language, " and wrote {tokens}", "，输出了 {tokens}")
        }
        _ => String::new(),
    };
    say!(language, "{name} took {took}{why}.", "{name}耗时{took}{why}。")
}
