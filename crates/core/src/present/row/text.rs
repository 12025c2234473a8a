//! A row's name, and the text after the name.

use super::requests::HEADER_REACH;
use crate::derive::Run;
use crate::phrase::{Language, say};
use crate::present::payload::{ARGUMENT_CHARACTERS, MESSAGE_CHARACTERS, call_text, first_text, one_line};
use crate::snapshot::{Body, NodeId, NoteKind};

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
