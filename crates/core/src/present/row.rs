//! What one row says. Only rows on screen are ever described.

use super::duration;
use super::label::{Label, error_line};
use super::payload::{ARGUMENT_CHARACTERS, MESSAGE_CHARACTERS, call_text, first_text, inert, one_line};
use crate::derive::changes::LineCounts;
use crate::derive::models::Speed;
use crate::derive::tools::figure;
use crate::derive::totals::Totals;
use crate::derive::{Run, Shape};
use crate::phrase::{Language, counted, grouped, say};
use crate::snapshot::{Body, Bound, NodeId, NoteKind, Reason, Role, Span, Stop, Timing, Usage};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RowKind {
    Turn,
    Group,
    User,
    Message,
    Tool,
    Sub,
    /// A child session.
    Child,
    Request,
    #[default]
    Note,
}

/// What a numbered row is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum CellKind {
    /// What a person wrote.
    User,
    /// What the model wrote.
    Message,
    /// A call that the model made.
    Tool,
    /// A call that another call made.
    Subtool,
}

impl RowKind {
    pub fn of(run: Run, id: NodeId) -> Self {
        match &run.node(id).body {
            Body::Turn { .. } if run.outline()[id].session.is_none() => Self::Turn,
            Body::Session(_) => Self::Child,
            Body::Turn { .. } | Body::Step { .. } | Body::Prompt => Self::Group,
            Body::Message(message) if message.role == Role::User => Self::User,
            Body::Message(_) => Self::Message,
            Body::Call(_) if run.outline()[id].shape.has(Shape::SUB_CALL) => Self::Sub,
            Body::Call(_) => Self::Tool,
            Body::Request(_) => Self::Request,
            Body::Note(_) => Self::Note,
        }
    }

    pub fn cell(self) -> Option<CellKind> {
        match self {
            Self::User => Some(CellKind::User),
            Self::Message => Some(CellKind::Message),
            Self::Tool => Some(CellKind::Tool),
            Self::Sub => Some(CellKind::Subtool),
            _ => None,
        }
    }

    pub fn tag(self, language: Language) -> &'static str {
        match self {
            Self::User => language.pick("User", "用户"),
            Self::Message => language.pick("Message", "消息"),
            Self::Tool => language.pick("Tool", "工具"),
            Self::Sub => language.pick("Sub", "子调用"),
            _ => "",
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Row {
    pub kind: RowKind,
    /// `5`, or `5.2` in the child session of that call.
    pub number: Option<String>,
    /// How many calls it lies beneath.
    pub nesting: u32,
    /// A tool's name, or a header's or note's caption.
    pub name: String,
    pub text: String,
    /// A call's file, which follows its text, and the lines that it changed.
    pub path: String,
    pub changed: Option<LineCounts>,
    /// Why a call failed.
    pub error: String,
    /// Quiet figures: tokens, a step's tools, a parent's window.
    pub aside: String,
    pub duration: String,
    /// `None` for what takes no time.
    pub timing: Option<Timing>,
    pub bound: Bound,
    /// Its time is that of the background work that it launched.
    pub is_background: bool,
    pub stopped: Option<Stop>,
    pub missing_logs: usize,
    pub failed: bool,
    pub exit_code: Option<i32>,

    pub failures_beneath: usize,
    /// A remark on how it was logged, such as that it outlives its parent.
    pub oddity: Option<&'static str>,
    pub inherited: bool,
}

impl Row {
    /// `list` is the one that the row is shown in.
    pub fn describe(run: Run, id: NodeId, list: Shape, language: Language) -> Self {
        let node = run.node(id);
        let outline = run.outline();
        let kind = RowKind::of(run, id);
        let (name, text) = words(run, id, language);
        let call = node.call().filter(|call| call.name.is_some());
        let label = call.map_or_else(|| Label { text, ..Label::default() }, |_| Label::of(run, id));
        // A reply shows the time and tokens of the request that wrote it.
        let timed = Some(timed(run, id)).filter(|id| run.node(*id).lasts());
        // A dispatch window holds a sub-call's own two stamps.
        let is_background = node.background().is_some() && !(list == Shape::DISPATCH && kind == RowKind::Sub);
        let (span, bound) = match timed {
            Some(_) if is_background => (Some(node.work()), run.work_bound(id)),
            _ => (timed.map(|id| run.node(id).span), timed.map_or(Bound::Exact, |id| run.bound(id))),
        };
        let is_header = matches!(kind, RowKind::Turn | RowKind::Group | RowKind::Child);
        let duration = match span {
            Some(Span::Measured(interval)) if is_header || list != Shape::TRAJECTORY => {
                duration::bounded(interval.length(), bound)
            }
            Some(span) => duration::cell(span, bound),
            None if kind == RowKind::Message => duration::DASH.into(),
            None => String::new(),
        };
        let aside = match kind {
            RowKind::Message | RowKind::Request => {
                timed.and_then(|id| run.node(id).usage()).map(|usage| tokens(usage, language))
            }
            RowKind::Group => figures(run, requests_of(run, id), language),
            RowKind::Note => node.usage().map(|usage| tokens(usage, language)),
            _ => None,
        };
        Self {
            kind,
            number: outline[id].shape.has(Shape::NUMBERED).then(|| number(run, id)),
            nesting: outline[id].nesting,
            name: inert(&one_line(&name.as_str().into(), ARGUMENT_CHARACTERS)),
            text: inert(&label.text),
            path: inert(&label.path),
            changed: label.changed,
            error: call.filter(|call| call.is_error).map(|call| inert(&error_line(run, call))).unwrap_or_default(),
            aside: aside.unwrap_or_default(),
            duration,
            timing: span.map(Span::timing),
            bound,
            is_background,
            stopped: node.details().and_then(|details| details.stopped),
            missing_logs: run.missing_logs(id),
            failed: node.failed(),
            exit_code: node.call().and_then(|call| call.exit_code()),

            failures_beneath: outline.failures_beneath(id),
            oddity: oddity(run, id, language)
                .or_else(|| has_inferred_calls(run, id).then(|| language.pick("nesting inferred", "嵌套关系为推断"))),
            inherited: node.inherited,
        }
    }
}

/// The node whose time, tokens and reasoning go with this one: for a reply, the request that wrote it.
pub fn timed(run: Run, id: NodeId) -> NodeId {
    if let Body::Message(message) = &run.node(id).body { message.request.unwrap_or(id) } else { id }
}

/// A cell's number. In a child session it follows its call's, and a call's second child has a letter: `5.2`, `5b.2`.
pub fn number(run: Run, id: NodeId) -> String {
    let mut number = run.outline()[id].number.to_string();
    for session in std::iter::successors(run.outline()[id].session, |session| run.outline()[*session].session) {
        let earlier = std::iter::successors(run.node(session).links.previous, |id| run.node(*id).links.previous);
        let letter = match earlier.take_while(|id| run.node(*id).child().is_some()).count() {
            0 => String::new(),
            ordinal @ ..26 => char::from(b'a' + ordinal as u8).into(),
            ordinal => format!("({})", ordinal + 1),
        };
        let call = run.node(session).links.parent.filter(|parent| run.node(*parent).call().is_some());
        number = format!("{}{letter}.{number}", call.map_or("?".into(), |call| run.outline()[call].number.to_string()));
    }
    number
}

/// `turn 2, step 5`, or the call that a request was made inside.
pub(crate) fn request_place(run: Run, request: NodeId, language: Language) -> String {
    let turn = run.turn_number(request);
    let call =
        run.snapshot.ancestors(request).take(4).find(|id| run.node(*id).call().is_some()).map(|call| number(run, call));
    match (call, run.node(request).links.parent.map(|parent| &run.node(parent).body)) {
        (Some(call), Some(Body::Step { number })) => {
            say!(language, "step {number} inside #{call}", "#{call} 内步骤 {number} ")
        }
        (Some(call), _) => say!(language, "the agent of #{call}", "#{call} 的智能体"),
        (None, Some(Body::Step { number })) => {
            say!(language, "turn {turn}, step {number}", "第 {turn} 轮步骤 {number} ")
        }
        (None, _) => say!(language, "turn {turn}", "第 {turn} 轮"),
    }
}

/// A row's name and the text after it.
pub fn words(run: Run, id: NodeId, language: Language) -> (String, String) {
    let node = run.node(id);
    let after = |text: String| if text.is_empty() { text } else { format!(" · {text}") };
    match &node.body {
        Body::Turn { number, .. } => (say!(language, "Turn {number}", "第 {number} 轮"), String::new()),
        Body::Step { number } => {
            (say!(language, "Step {number}", "步骤 {number}"), after(step_text(run, id, language)))
        }
        Body::Session(child) => {
            (language.pick("Subagent", "子智能体").into(), after(one_line(&child.label, MESSAGE_CHARACTERS)))
        }
        Body::Prompt => (language.pick("Message", "消息").into(), String::new()),
        Body::Message(message) => (String::new(), first_text(message.parts.iter(), MESSAGE_CHARACTERS)),
        Body::Call(call) => call_text(call),
        Body::Request(request) if request.failed => {
            (language.pick("Request failed", "请求失败").into(), after(one_line(&request.failure, MESSAGE_CHARACTERS)))
        }
        Body::Request(request) if request.interrupted => (
            language.pick("Reply interrupted", "回复被中断").into(),
            after(one_line(&request.reasoning, MESSAGE_CHARACTERS)),
        ),
        Body::Request(request) => {
            (language.pick("Model", "模型").into(), after(one_line(&request.model, ARGUMENT_CHARACTERS)))
        }
        Body::Note(note) => {
            let label = one_line(&note.label, ARGUMENT_CHARACTERS);
            let name = match note.kind {
                NoteKind::Context => language.pick("Context", "上下文"),
                NoteKind::Retry => language.pick("Wait to retry", "等待重试"),
                NoteKind::Compaction => language.pick("Compaction", "上下文压缩"),
                NoteKind::Approval => language.pick("Approval", "审批"),
                NoteKind::Ending => language.pick("Turn ended", "本轮结束"),
                NoteKind::MissingParent => language.pick("parent not in this log", "父调用不在此日志中"),
                NoteKind::Discarded => language.pick("Discarded text", "已丢弃的文本"),
                NoteKind::Subagent => language.pick("Subagent", "子智能体"),
                NoteKind::Usage => language.pick("Tokens", "Token 用量"),
                NoteKind::Rewound => {
                    return (language.pick("Rewound", "已回退").into(), after(rewound_to(&label, language)));
                }
                NoteKind::Operation => return (label, String::new()),
            };
            (name.into(), after(label) + &after(first_text(note.parts.iter(), MESSAGE_CHARACTERS)))
        }
    }
}

fn rewound_to(turn: &str, language: Language) -> String {
    match turn {
        "" => String::new(),
        "0" => language.pick("to the start; all above was abandoned", "回到开头；以上内容已放弃").into(),
        _ => say!(language, "into turn {turn}; what followed was abandoned", "回到第 {turn} 轮；其后的内容已放弃"),
    }
}

/// How many of a step's children its header looks at. A header must stay cheap even over a flat trace.
const HEADER_REACH: usize = 500;

/// A step's tools or, if it wrote nothing, why.
fn step_text(run: Run, step: NodeId, language: Language) -> String {
    let only = run.node(step).links.first_child.map(|id| run.node(id)).filter(|first| first.links.next.is_none());
    let ended = only.filter(|node| node.span.end().is_some()).and_then(|node| node.request());
    match ended.filter(|request| !request.failed && !request.interrupted) {
        Some(request) if request.reached_limit => language.pick("cut off while reasoning", "推理中被截断").into(),
        Some(_) => language.pick("wrote no text and no call", "未输出文本或调用").into(),
        None => step_tools(run, step),
    }
}

/// `bash×6 read`
fn step_tools(run: Run, step: NodeId) -> String {
    let mut children = run.snapshot.children(Some(step));
    let mut counts: Vec<(&str, usize)> = Vec::new();
    for name in children.by_ref().take(HEADER_REACH).filter_map(|child| run.node(child).call()?.name.as_deref()) {
        match counts.iter_mut().find(|(known, _)| *known == name) {
            Some((_, count)) => *count += 1,
            None => counts.push((name, 1)),
        }
    }
    let more = if children.next().is_some() { "+" } else { "" };
    let tools =
        counts.iter().map(|(name, count)| if *count == 1 { (*name).into() } else { format!("{name}×{count}{more}") });
    one_line(&tools.collect::<Vec<_>>().join(" ").as_str().into(), MESSAGE_CHARACTERS)
}

pub(crate) fn requests_of(run: Run<'_>, step: NodeId) -> impl Iterator<Item = NodeId> {
    run.snapshot.children(Some(step)).take(HEADER_REACH).filter(move |child| run.node(*child).request().is_some())
}

pub(crate) fn model_time(run: Run, requests: impl Iterator<Item = NodeId>, language: Language) -> Option<String> {
    let figures: Vec<_> =
        requests.map(|request| figure(run, request)).collect::<Option<_>>().filter(|all: &Vec<_>| !all.is_empty())?;
    let bound = figures.iter().fold(Bound::Exact, |bound, figure| bound.and(figure.bound));
    let time = duration::bounded(figures.iter().map(|figure| figure.value).sum(), bound);
    Some(say!(language, "model {time}", "模型 {time}"))
}

/// The time and the tokens of a step's requests.
pub fn figures(run: Run, requests: impl Iterator<Item = NodeId>, language: Language) -> Option<String> {
    let requests: Vec<NodeId> = requests.collect();
    let model = model_time(run, requests.iter().copied(), language);
    let usage = Totals::tokens_of_nodes(run, requests.iter().copied()).map(|tokens| {
        let count = counted(language, usize::try_from(tokens.value).unwrap_or(usize::MAX), "token", "token");
        format!("{}{count}", duration::sign(tokens.bound))
    });
    [model, usage].into_iter().flatten().reduce(|first, second| format!("{first} · {second}"))
}

pub fn speed(Speed { rate, is_at_least }: Speed) -> String {
    if is_at_least { format!("≥{}", grouped(rate as u64)) } else { grouped(rate.round() as u64) }
}

pub fn tokens(usage: Usage, language: Language) -> String {
    let input = grouped(usage.input);
    let output = grouped(usage.output);
    let reasoning = grouped(usage.reasoning);
    let reasoning = if usage.reasoning > 0 {
        say!(language, " · {reasoning} reasoning", " · 推理 {reasoning}")
    } else {
        String::new()
    };
    if !usage.has_input() {
        return say!(language, "{output} out{reasoning}", "输出 {output}{reasoning}");
    }
    let if_any = |count: u64| (count > 0).then(|| grouped(count));
    let read = if_any(usage.cache_read).map(|read| say!(language, " + {read} cached", " + 缓存 {read}"));
    let written = if_any(usage.cache_write).map(|written| say!(language, " + {written} written", " + 写入 {written}"));
    let cached = read.unwrap_or_default() + &written.unwrap_or_default();
    say!(language, "{input} in{cached} · {output} out{reasoning}", "输入 {input}{cached} · 输出 {output}{reasoning}")
}

/// It is said once, on the parent.
fn has_inferred_calls(run: Run, id: NodeId) -> bool {
    run.snapshot
        .children(Some(id))
        .take(8)
        .any(|child| run.node(child).details().is_some_and(|details| details.parent_inferred))
}

/// A remark on a call that was logged oddly. It is drawn as logged all the same.
pub(crate) fn oddity(run: Run, id: NodeId, language: Language) -> Option<&'static str> {
    let node = run.node(id);
    if node.span.reason() == Some(Reason::ClockSteppedBack) {
        return Some(language.pick("clock stepped back", "时钟回拨"));
    }
    if node.child().is_some_and(|child| child.is_inferred) {
        return Some(language.pick("link inferred", "关联为推断"));
    }
    let parent = run.node(node.links.parent?);
    let _ = node.call()?;
    let span = node.logged_span();
    let around = parent.background().map_or(parent.logged_span(), |work| work.span);
    parent.call()?;
    let is_before =
        |first: Option<_>, second: Option<_>| first.zip(second).is_some_and(|(first, second)| first < second);
    match (is_before(span.start(), around.start()), is_before(around.end(), span.end())) {
        (true, true) => Some(language.pick("starts before and outlives its parent", "早于父调用开始且晚于其结束")),
        (true, false) => Some(language.pick("starts before its parent", "早于父调用开始")),
        (false, true) => Some(language.pick("outlives its parent", "晚于父调用结束")),
        (false, false) => None,
    }
}
