//! A row's name, and the text after the name.

use super::requests::MAX_HEADER_CHILDREN;
use crate::derive::Run;
use crate::derive::written::{has_reasoned, written_by};
use crate::json::Text;
use crate::phrase::{Language, say};
use crate::present::payload::{
    ARGUMENT_CHARACTERS, MESSAGE_CHARACTERS, NameAndText, call_name_and_text, first_text, one_line, with_separator,
};
use crate::snapshot::{Body, NodeId, NoteKind, Request};

pub fn name_and_text(run: Run, id: NodeId, language: Language) -> NameAndText {
    match &run.node(id).body {
        Body::Turn { number, .. } => {
            NameAndText { name: say!(language, "Turn {number}", "第 {number} 轮"), text: String::new() }
        }
        Body::Step { number } => {
            let name = say!(language, "Step {number}", "步骤 {number}");
            NameAndText { name, text: with_separator(step_text(run, id, language)) }
        }
        Body::Session(child) => {
            let name = language.pick("Subagent", "子智能体");
            NameAndText { name: name.into(), text: with_separator(one_line(&child.label, MESSAGE_CHARACTERS)) }
        }
        Body::Prompt => NameAndText { name: language.pick("Message", "消息").into(), text: String::new() },
        Body::Message(message) => {
            NameAndText { name: String::new(), text: first_text(message.parts.iter(), MESSAGE_CHARACTERS) }
        }
        Body::Call(call) => call_name_and_text(call),
        Body::Request(request) => {
            NameAndText { name: request_name(request, language).into(), text: with_separator(request_text(request)) }
        }
        Body::Note(note) => {
            let label = one_line(&note.label, ARGUMENT_CHARACTERS);
            let name = note_name(note.kind, &label, language).into();
            NameAndText { name, text: note_text(note.kind, label, &note.parts, language) }
        }
    }
}

fn request_name(request: &Request, language: Language) -> &'static str {
    if request.failed {
        language.pick("Request failed", "请求失败")
    } else if request.interrupted {
        language.pick("Reply interrupted", "回复被中断")
    } else {
        language.pick("Model", "模型")
    }
}

fn request_text(request: &Request) -> String {
    if request.failed {
        one_line(&request.failure, MESSAGE_CHARACTERS)
    } else if request.interrupted {
        one_line(&request.reasoning, MESSAGE_CHARACTERS)
    } else {
        one_line(&request.model, ARGUMENT_CHARACTERS)
    }
}

/// `reasoning, reply, bash×2`. `None` unless the node is a request that went well and wrote something.
pub(super) fn what_request_wrote(run: Run, id: NodeId, language: Language) -> Option<String> {
    let request = run.node(id).request().filter(|request| !request.failed && !request.interrupted)?;
    let mut pieces: Vec<String> = Vec::new();
    if has_reasoned(request) {
        pieces.push(language.pick("reasoning", "推理").into());
    }
    if written_by(run, id).take(MAX_HEADER_CHILDREN).any(|written| run.node(written).call().is_none()) {
        pieces.push(language.pick("reply", "回复").into());
    }
    pieces.push(tools_called(run, written_by(run, id)));
    pieces.retain(|piece| !piece.is_empty());
    (!pieces.is_empty()).then(|| with_separator(pieces.join(language.pick(", ", "、"))))
}

fn note_name(kind: NoteKind, label: &str, language: Language) -> &str {
    match kind {
        NoteKind::Context => language.pick("Context", "上下文"),
        NoteKind::Retry => language.pick("Wait to retry", "等待重试"),
        NoteKind::Compaction => language.pick("Compaction", "上下文压缩"),
        NoteKind::Approval => language.pick("Approval", "审批"),
        NoteKind::Ending => language.pick("Turn ended", "本轮结束"),
        NoteKind::MissingParent => language.pick("parent not in this log", "父调用不在此日志中"),
        NoteKind::Discarded => language.pick("Discarded text", "已丢弃的文本"),
        NoteKind::Subagent => language.pick("Subagent", "子智能体"),
        NoteKind::Usage => language.pick("Tokens", "Token 用量"),
        NoteKind::Rewound => language.pick("Rewound", "已回退"),
        NoteKind::Operation => label,
    }
}

fn note_text(kind: NoteKind, label: String, parts: &[Text], language: Language) -> String {
    match kind {
        NoteKind::Operation => String::new(),
        NoteKind::Rewound => with_separator(rewound_to(&label, language)),
        _ => {
            let text = first_text(parts.iter(), MESSAGE_CHARACTERS);
            with_separator(label) + &with_separator(text)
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

/// A step's tools or, if it wrote nothing, why.
fn step_text(run: Run, step: NodeId, language: Language) -> String {
    match only_completed_request(run, step) {
        Some(request) if request.reached_limit => language.pick("cut off while reasoning", "推理中被截断").into(),
        Some(_) => language.pick("wrote no text and no call", "未输出文本或调用").into(),
        None => tools_called(run, run.snapshot.children(Some(step))),
    }
}

/// A step's request, if that is all the step holds, and it ended without failing or being interrupted.
fn only_completed_request(run: Run<'_>, step: NodeId) -> Option<&Request> {
    let child = run.node(run.node(step).links.first_child?);
    if child.links.next.is_some() || child.span.end().is_none() {
        return None;
    }
    child.request().filter(|request| !request.failed && !request.interrupted)
}

/// How often a step calls one tool.
struct ToolCallCount<'a> {
    name: &'a str,
    calls: usize,
}

/// `bash×6 read`
fn tools_called(run: Run, mut nodes: impl Iterator<Item = NodeId>) -> String {
    let mut tools: Vec<ToolCallCount> = Vec::new();
    for id in nodes.by_ref().take(MAX_HEADER_CHILDREN) {
        let Some(call) = run.node(id).call() else { continue };
        let Some(name) = call.name.as_deref() else { continue };
        match tools.iter_mut().find(|tool| tool.name == name) {
            Some(tool) => tool.calls += 1,
            None => tools.push(ToolCallCount { name, calls: 1 }),
        }
    }
    let more = if nodes.next().is_some() { "+" } else { "" };
    let describe =
        |ToolCallCount { name, calls }| if calls == 1 { name.into() } else { format!("{name}×{calls}{more}") };
    let line = tools.into_iter().map(describe).collect::<Vec<_>>().join(" ");
    one_line(&line.as_str().into(), MESSAGE_CHARACTERS)
}
