//! What the inspector says of one node.

use super::payload::{ARGUMENT_CHARACTERS, argument, inert, one_line};
use super::row::{RowKind, number, requests_of, total_usage, words};
use super::{duration, explain};
use crate::derive::{Key, Run, Shape};
use crate::json::{Encoding, Text};
use crate::phrase::{Language, Words, grouped, say};
use crate::snapshot::{Body, Instant, NodeId, Purpose, Span};
use serde::Serialize;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Details {
    pub title: String,
    pub duration: String,
    pub sentences: Vec<String>,
    pub facts: Vec<(&'static str, String)>,
    pub holder: Option<Key>,
    pub has_account: bool,
}

/// Whether a node can have a time account of its own.
pub(crate) fn has_account(run: Run, id: NodeId) -> bool {
    let node = run.node(id);
    node.links.parent.is_none()
        || node.child().is_some()
        || node.call().is_some_and(|call| node.links.first_child.is_some() || call.purpose == Purpose::Program)
}

/// A short name for a row: `#4 bash`, `Turn 2`.
pub(crate) fn short_name(run: Run, id: NodeId, language: Language) -> String {
    let (name, _) = words(run, id, Shape::CLOCK, language);
    let name = if name.is_empty() {
        RowKind::of(run, id).tag(language).into()
    } else {
        inert(&one_line(&name.as_str().into(), ARGUMENT_CHARACTERS))
    };
    if run.outline()[id].shape.has(Shape::NUMBERED) { format!("#{} {name}", number(run, id)) } else { name }
}

/// The node whose time, tokens and reasoning go with this one: for a reply, the request that wrote it.
fn timed(run: Run, id: NodeId) -> NodeId {
    if let Body::Message(message) = &run.node(id).body { message.request.unwrap_or(id) } else { id }
}

impl Details {
    pub fn of(run: Run, id: NodeId, is_live: bool, language: Language) -> Self {
        let timed = timed(run, id);
        let (node, span) = (run.node(timed), run.node(timed).span);
        let duration = match span {
            _ if !node.lasts() => String::new(),
            Span::Measured(interval) => {
                format!("{} {}", duration::sign(run.bound(timed)), duration::exact(interval.length()))
                    .trim_start()
                    .into()
            }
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
        let facts = facts(run, timed, language)
            .into_iter()
            .filter_map(|(names, value)| Some((language.pick(names.0, names.1), inert(&value?))));
        Self {
            title: short_name(run, id, language),
            duration,
            sentences,
            facts: facts.collect(),
            holder,
            has_account: has_account(run, id),
        }
    }
}

type Fact = ((&'static str, &'static str), Option<String>);

fn facts(run: Run, id: NodeId, language: Language) -> Vec<Fact> {
    let (node, span) = (run.node(id), run.node(id).span);
    let stamp = |instant: Instant| {
        let milliseconds = duration::write_decimal(instant.nanoseconds(), 1_000_000);
        if instant.is_date() {
            format!("{}\n{milliseconds}", instant.to_rfc_3339())
        } else {
            format!("{milliseconds} ms")
        }
    };
    let text = |text: &Text| (!text.is_empty()).then(|| one_line(text, 200));
    let (call, request) = (node.call(), node.request());
    let details = call.and_then(|call| call.details.as_deref());
    let first_token = node.first_token_wait().map(duration::exact);
    let usage = match node.body {
        Body::Step { .. } => total_usage(run, requests_of(run, id)),
        _ => total_usage(run, run.family(Some(id)).take(if node.links.parent.is_some() { usize::MAX } else { 1 })),
    };
    let holds_tokens = usage.is_some() && node.usage().is_none() && !matches!(node.body, Body::Step { .. });
    let count = |count: fn(crate::snapshot::Usage) -> u64| usage.map(count).filter(|count| *count > 0).map(grouped);
    let (beneath, failed) = (run.outline().calls_beneath(id), run.outline().failures_beneath(id));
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
        (("Input tokens", "输入 token"), usage.map(|usage| grouped(usage.input))),
        (("Read from cache", "缓存读取"), count(|usage| usage.cache_read)),
        (("Written to cache", "缓存写入"), count(|usage| usage.cache_write)),
        (("Output tokens", "输出 token"), usage.map(|usage| grouped(usage.output))),
        (("Of those, reasoning", "其中推理"), count(|usage| usage.reasoning)),
    ]
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum SectionKind {
    Program,
    Arguments,
    Result,
    Replacement,
    Text,
    Failure,
    Reasoning,
    Attributes,
}

impl SectionKind {
    pub fn label(self) -> Words {
        match self {
            Self::Program => Words("Program", "程序"),
            Self::Arguments => Words("Arguments", "参数"),
            Self::Result => Words("Result", "结果"),
            Self::Replacement => Words("Later pruned to", "后被裁剪为"),
            Self::Text => Words("Text", "文本"),
            Self::Failure => Words("Failure", "失败原因"),
            Self::Reasoning => Words("Reasoning", "推理"),
            Self::Attributes => Words("Attributes", "属性"),
        }
    }

    pub fn copy_label(self) -> Words {
        match self {
            Self::Program => Words("Copy program", "复制程序"),
            Self::Arguments => Words("Copy arguments", "复制参数"),
            Self::Result => Words("Copy result", "复制结果"),
            _ => Words("Copy text", "复制文本"),
        }
    }
}

/// One payload of a node.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Section {
    pub kind: SectionKind,
    pub parts: Vec<Text>,
}

impl Section {
    pub fn all_of(run: Run, id: NodeId) -> Vec<Self> {
        let mut sections = match &run.node(id).body {
            Body::Call(call) => {
                let program = (call.purpose == Purpose::Program).then(|| {
                    argument(call, "code", true).or(if looks_like_json(&call.arguments) {
                        Text::default()
                    } else {
                        call.arguments.clone()
                    })
                });
                let replacement = call.details.as_ref().map(|details| details.replacement.clone());
                vec![
                    (SectionKind::Program, program.into_iter().collect()),
                    (SectionKind::Arguments, vec![call.arguments.clone()]),
                    (SectionKind::Result, call.results().cloned().collect()),
                    (SectionKind::Replacement, replacement.unwrap_or_default()),
                    (SectionKind::Attributes, call.details.iter().map(|details| details.attributes.clone()).collect()),
                ]
            }
            Body::Message(message) => vec![(SectionKind::Text, message.parts.clone())],
            Body::Note(note) => vec![(SectionKind::Text, note.parts.clone())],
            _ => Vec::new(),
        };
        let is_step = matches!(run.node(id).body, Body::Step { .. });
        let request = if is_step { requests_of(run, id).last() } else { Some(timed(run, id)) };
        if let Some(request) = request.and_then(|id| run.node(id).request()) {
            sections.extend([
                (SectionKind::Failure, vec![request.failure.clone()]),
                (SectionKind::Reasoning, vec![request.reasoning.clone()]),
            ]);
        }
        sections.iter_mut().for_each(|(_, parts)| parts.retain(|part| !part.is_empty()));
        sections.into_iter().filter(|(_, parts)| !parts.is_empty()).map(|(kind, parts)| Self { kind, parts }).collect()
    }

    /// Changes whenever what it shows does.
    pub fn fingerprint(&self) -> u64 {
        self.parts.iter().fold(self.kind as u64, |all, part| crate::hash::mix(all, crate::hash::of_bytes(part.raw())))
    }

    pub fn has_json(&self) -> bool {
        self.kind != SectionKind::Program && self.parts.iter().any(looks_like_json)
    }

    /// What copying gives.
    pub fn as_logged(&self) -> String {
        self.parts.iter().map(Text::to_string).collect::<Vec<_>>().join("\n")
    }
}

pub(crate) fn looks_like_json(text: &Text) -> bool {
    let ends_so = matches!(text.raw().last(), Some(b'}' | b']' | b'n' | b' '));
    text.encoding == Encoding::Json || (ends_so && text.start(32).trim_start().starts_with(['{', '[']))
}
